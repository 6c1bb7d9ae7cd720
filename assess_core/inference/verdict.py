"""The answer: which model to use, what to expect of it, the most that it can lose, and what is still open."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from assess_core.inference.cautions import cautions, runs_backwards
from assess_core.inference.contest import Contest, above_the_baseline, contest_of
from assess_core.inference.doubt import Doubt
from assess_core.inference.estimates import Estimate
from assess_core.inference.evidence import Evidence, held_out_estimate
from assess_core.inference.model_run import yardstick
from assess_core.inference.selection import Rule, after_selection, allowance, expectation
from assess_core.models.candidates import Score
from assess_core.wording import decimals_for, figure, listed, p_value_text, rows_needed, with_interval

Standing = Literal["best", "as good", "unclear", "worse"]
STANDING_LABELS: dict[Standing, str] = {
    "best": "Best figure",
    "as good": "As good as the best",
    "unclear": "May be as good",
    "worse": "Ruled out",
}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    """`best` and `recommended` are None where no model has a figure."""

    best: str | None
    recommended: str | None
    headline: str
    details: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    standings: dict[str, Standing] = field(default_factory=dict)
    """How each ranked model stands to the best, from the best down."""
    negligible: float = math.nan
    beats_baseline: bool = False
    loss_bound: float = math.nan
    """The most that the recommended model can be behind the truly best of these, at the level."""
    rows_to_settle: float | None = None
    """About how many tested rows would leave no model open, if the gaps stay. None if none is open."""
    naive_rival: str | None = None
    """The forecast from earlier outcomes that a model had to beat, where it does better than a constant."""
    given_up: str = ""
    """A sentence on what the recommended model loses by being simpler than the best."""

    @property
    def baseline(self) -> str:
        """What a model had to beat, in words."""
        if self.naive_rival:
            return f"{self.naive_rival}, which only repeats earlier outcomes"
        return "the baseline, which ignores the predictors"

    @property
    def not_shown_to_differ(self) -> list[str]:
        """The models that the best is not shown to beat by a difference that matters."""
        return self.standing("as good", "unclear")

    @property
    def text(self) -> str:
        return " ".join([self.headline, *self.details, *self.cautions])

    def standing(self, *wanted: Standing) -> list[str]:
        return [name for name, standing in self.standings.items() if standing in wanted]

    def __str__(self) -> str:
        return self.text


class _ToBeat(NamedTuple):
    estimate: Estimate
    naive: str | None = None
    """Its name, where it is a forecast from earlier outcomes."""


def _to_beat(signal: Evidence) -> _ToBeat:
    """A constant prediction or, where it does better, one that repeats earlier outcomes."""
    # A marker's threshold means nothing for the baseline, which then calls the commonest class.
    has_scores = not all(run.predictions.is_probability for run in signal.runs.values())
    threshold = None if has_scores else signal.metric.options.threshold
    metric = signal.metric.with_options(threshold=threshold, thresholds=())
    constant = held_out_estimate(yardstick(signal.plan), metric, signal.method)
    naive = next((name for name in signal.ranked if signal.runs[name].candidate.traits.is_naive), None)
    if naive is None or metric.sign * (signal.estimates[naive].value - constant.value) <= 0:
        return _ToBeat(constant)
    return _ToBeat(signal.estimates[naive], naive)


def verdict_on(
    evidence: Evidence, signal: Evidence, negligible: float | None, level: float, cases: str
) -> Verdict:
    """`signal` is the evidence on which a model must beat the baseline."""
    rule = Rule.of(evidence, negligible, level)
    if not rule.names:
        headline = f"The {evidence.figure_name} is undefined for every model."
        return Verdict(None, None, headline, cautions=tuple(evidence.notes))
    contest, best, choice = contest_of(evidence, level), rule.names[0], rule.recommended
    to_beat = _to_beat(signal)
    with_signal = above_the_baseline(signal, to_beat.estimate, level)
    standings = _standings(evidence, contest, rule.negligible, best in with_signal)
    unclear = (name for name, standing in standings.items() if standing == "unclear")
    growth = [contest.growth_to_settle(name, rule.negligible) for name in unclear]
    verdict = Verdict(
        best,
        choice,
        "",
        cautions=cautions(evidence, rule, choice),
        standings=standings,
        negligible=rule.negligible,
        beats_baseline=bool(with_signal),
        loss_bound=contest.distance(choice)[2],
        rows_to_settle=float(f"{max(growth) * evidence.n_tested:.2g}") if growth else None,
        naive_rival=to_beat.naive,
        given_up=_given_up(evidence, best, choice),
    )
    headline = _headline(evidence, verdict, signal.metric.noun)
    details = [_lead(evidence, level)]
    if verdict.beats_baseline:
        details += _prospects(evidence, verdict, negligible, level, cases)
    else:
        details += _without_a_signal(evidence, choice)
    details += _gap_between_two(evidence, verdict, level)
    if warning := _unfair_to_a_score(evidence, level):
        headline, details = warning, [f"As the scores stand: {headline}", *details]
    return replace(verdict, headline=headline, details=tuple(details))


def nearest_the_target(evidence: Evidence, overall: Verdict, noun: str, level: float) -> Verdict:
    """For a metric whose best value is a target. `overall` is the verdict by the loss called `noun`."""
    metric = evidence.metric
    if not evidence.contenders:
        return Verdict(
            None, None, f"The {metric.noun} is undefined for every model.", cautions=tuple(evidence.notes)
        )
    best = evidence.contenders[0]
    ends = {name: evidence.estimates[name].interval(level) for name in evidence.contenders}
    off = [name for name, interval in ends.items() if interval.side_of(metric.target or 0)]
    shown = with_interval(*ends[best], level=level)
    return replace(
        overall,
        best=best,
        headline=f"{best} has the {metric.noun} nearest to {metric.target:g}: {shown}.",
        details=(
            f"{listed(off)} {'is' if len(off) == 1 else 'are'} shown to be off."
            if off
            else "No model is shown to be off.",
            f"A model can be calibrated and useless, so this picks no winner. By the {noun}: "
            f"{overall.headline}",
        ),
        standings={name: "best" if name == best else "worse" if name in off else "unclear" for name in ends},
        loss_bound=math.nan,
        rows_to_settle=None,
    )


def with_scores_alone(verdict: Verdict, alone: Evidence, level: float) -> Verdict:
    """Adds the usual comparison of the two best existing scores. `alone` judges them on all rows."""
    if len(alone.ranked) < 2 or runs_backwards(alone) or not (lead := _lead_of_the_best(alone, level)):
        return verdict
    sentence = f"Existing scores need no splits: on all {alone.plan.data.n_rows:,} rows, {lead}"
    return replace(verdict, details=(*verdict.details, sentence))


def with_doubt(verdict: Verdict, doubt: Doubt) -> Verdict:
    """A question that changes the answer comes before it."""
    if not doubt.changes_the_answer:
        return replace(verdict, details=(*verdict.details, doubt.text))
    return replace(verdict, headline=doubt.text, details=(f"If so: {verdict.headline}", *verdict.details))


def _unfair_to_a_score(evidence: Evidence, level: float) -> str | None:
    """A headline, where a score so plainly runs backwards that no ranking with it should be acted on."""
    if len(evidence.contenders) < 2:
        return None
    ends = evidence.metric.low + evidence.metric.high
    for name in runs_backwards(evidence)[::-1]:
        estimate = evidence.estimates[name]
        if estimate.interval(level).upper < ends / 2 and isinstance(evidence.runs[name].candidate, Score):
            act = "Reverse" if evidence.runs[name].candidate.higher_is_positive else "Stop reversing"
            return (
                f"{act} {name} before you choose: it runs backwards, and the other way round its "
                f"{evidence.metric.noun} is {figure(ends - estimate.value, estimate.decimals(level))}."
            )
    return None


def _standings(
    evidence: Evidence, contest: Contest, negligible: float, has_signal: bool
) -> dict[str, Standing]:
    standings: dict[str, Standing] = {contest.names[0]: "best"}
    for place, name in list(enumerate(contest.names))[1:]:
        lead, margin = contest.leads[place, 0], contest.pair_margins[place, 0]
        # The test for a signal decides on the baseline, so that the headline and the standings agree.
        is_out = has_signal and lead > margin if name in evidence.baselines else contest.is_ruled_out[place]
        standings[name] = "as good" if lead + margin <= negligible else "worse" if is_out else "unclear"
    return standings


def _headline(evidence: Evidence, verdict: Verdict, noun: str) -> str:
    contenders, choice = evidence.contenders, verdict.recommended
    if not contenders:
        return f"Only {verdict.baseline}, has a figure for {evidence.metric.noun}."
    if not verdict.beats_baseline:
        subject = f"{contenders[0]} is not" if len(contenders) == 1 else "No model is"
        return f"{subject} shown to beat {verdict.baseline}, on {noun}."
    out = [name for name in verdict.standing("worse") if name in contenders]
    as_good, unclear = (
        [name for name in verdict.standing(each) if name != choice] for each in ("as good", "unclear")
    )
    clauses = [
        f"{listed(names, most=_MOST_NAMED)} {one if len(names) == 1 else several}"
        for names, one, several in (
            (out, "is ruled out", "are ruled out"),
            (as_good, "is as good", "are as good"),
            (unclear, "may be as good", "may be as good"),
        )
        if names
    ]
    opening = (
        f"Use {choice}."
        if choice == verdict.best
        else f"Use {choice}: it is as good as {verdict.best}, and simpler."
    )
    if not clauses and choice == verdict.best:
        return f"{opening} It beats {verdict.baseline}."
    return f"{opening} {'; '.join(clauses)}." if clauses else opening


def _without_a_signal(evidence: Evidence, choice: str) -> list[str]:
    """What to do where no model is shown to beat the baseline."""
    if evidence.runs[choice].candidate.traits.is_naive:
        return [f"Forecast with {choice} until there are more rows or better predictors."]
    if choice not in evidence.baselines:
        return [f"More rows or better predictors are needed. If a model must be named, it is {choice}."]
    if len(evidence.ranked) > 1:
        return ["Use none of the models: more rows or better predictors are needed."]
    return []


def _given_up(evidence: Evidence, best: str, choice: str) -> str:
    if not (gap := abs(evidence.between(best, choice).value) if choice != best else 0):
        return ""
    places = max(decimals_for(0, gap) - 1, 0)
    return f"Against {best}, {choice} gives up {figure(gap, places)} of {evidence.metric.noun}."


def _lead(evidence: Evidence, level: float) -> str:
    best, noun = evidence.ranked[0], evidence.figure_name
    shown = with_interval(*evidence.estimates[best].interval(level), level=level)
    if len(evidence.ranked) == 1:
        return f"The {noun} of {best} is {shown}."
    if tied := [name for name in evidence.ranked[1:] if evidence.between(best, name).value == 0]:
        return f"{listed([best, *tied])} share the best {noun}, {shown}."
    return f"{best} has the best {noun}, {shown}."


def _gap_between_two(evidence: Evidence, verdict: Verdict, level: float) -> list[str]:
    """For a single comparison, and for markers, whose users look for DeLong's test."""
    are_markers = not evidence.plan.models and evidence.method is not None
    is_wanted = len(evidence.ranked) == 2 or (len(evidence.ranked) > 2 and are_markers)
    # Small test parts can handicap the baseline, which then trails even a model without signal.
    if not is_wanted or (evidence.ranked[1] in evidence.baselines and not verdict.beats_baseline):
        return []
    return list(filter(None, [_lead_of_the_best(evidence, level)]))


def _lead_of_the_best(evidence: Evidence, level: float) -> str | None:
    first, second = evidence.ranked[:2]
    gap = evidence.between(first, second)
    if not gap.se > 0:
        return None
    size, margin = abs(gap.value), gap.margin(level)
    test = " by DeLong's test" if evidence.method not in (None, "bootstrap") else ""
    lead = with_interval(size, size - margin, size + margin, level=level)
    return f"{first} leads {second} by {lead}; {p_value_text(gap.p_value)}{test}."


def _prospects(
    evidence: Evidence, verdict: Verdict, negligible: float | None, level: float, cases: str
) -> list[str]:
    """What to expect, the most that the choice can lose, and what would settle the rest."""
    picked = after_selection(evidence, negligible, level)
    sentences = []
    if not math.isnan(picked.estimate):
        expected = expectation(evidence, (picked.estimate, picked.lower, picked.upper), level, cases)
        whose = expected if picked.model == verdict.best else f"With {picked.model}, e{expected[1:]}"
        sentences = [whose, allowance(evidence, picked)]
    sentences.append(verdict.given_up)
    if verdict.loss_bound > 0:
        places = decimals_for(0, verdict.loss_bound)
        most = figure(math.ceil(verdict.loss_bound * 10**places) / 10**places, places)
        sentences.append(
            f"With {level * 100:g}% confidence, {verdict.recommended} is at most {most} behind whichever of "
            "these models is truly best."
        )
    if verdict.rows_to_settle and verdict.loss_bound <= verdict.negligible:
        sentences.append("That is negligible, so more rows would not make a better choice.")
    elif (rows := verdict.rows_to_settle) and not math.isnan(rows):
        unclear, now = listed(verdict.standing("unclear"), most=_MOST_NAMED), evidence.n_tested
        further = "" if evidence.plan.data.groups is None else ", in further groups"
        sentences.append(
            f"To rule out {unclear}, or show that the gap is under {verdict.negligible:g}, would take "
            f"{rows_needed(rows, now)} {cases} instead of {now:,}{further}."
        )
    return list(filter(None, sentences))
