"""The answer in plain words: which model is best, by how much, and which to use."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from assess_core.inference.cautions import cautions, runs_backwards
from assess_core.inference.curves import RocCurve
from assess_core.inference.estimates import Estimate
from assess_core.inference.evidence import Evidence
from assess_core.inference.intervals import holm
from assess_core.inference.selection import Rule, recommended
from assess_core.resampling import AllRows
from assess_core.wording import figure, listed, p_value_text, with_interval

Standing = Literal["best", "as good", "unclear", "worse"]
STANDING_LABELS: dict[Standing, str] = {
    "best": "Best figure",
    "as good": "As good as the best",
    "unclear": "Too few rows to tell",
    "worse": "Worse than the best",
}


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

    @property
    def not_shown_to_differ(self) -> list[str]:
        """The models that the best is not shown to beat by a difference that matters."""
        return [name for name, standing in self.standings.items() if standing in ("as good", "unclear")]

    @property
    def text(self) -> str:
        return " ".join([self.headline, *self.details, *self.cautions])

    def __str__(self) -> str:
        return self.text


def verdict(
    evidence: Evidence,
    signal: tuple[Evidence, Estimate],
    curve_of: Callable[[str], RocCurve | None],
    negligible: float | None = None,
    level: float = 0.95,
) -> Verdict:
    """`signal` is the evidence that sets the models against the baseline, with the baseline's estimate."""
    rule = Rule.of(evidence, negligible, level)
    noun = f"{'' if isinstance(evidence.plan.scheme, AllRows) else 'held-out '}{evidence.metric.noun}"
    if not rule.names:
        return Verdict(
            None, None, f"The {noun} is undefined for every model.", cautions=tuple(evidence.notes)
        )
    best, choice = evidence.ranked[0], recommended(evidence, rule)
    above_baseline = _above_baseline(*signal, level)
    standings = _standings(evidence, rule.negligible, level, best in above_baseline)
    beats_baseline = bool(above_baseline)
    details = [
        _lead(evidence, noun, level),
        *_comparisons(evidence, standings, rule.negligible, level, beats_baseline),
        *_advice(evidence, standings, choice, beats_baseline, level),
    ]
    headline = _headline(evidence, standings, choice, beats_baseline, signal[0].metric.noun)
    if warning := _unfair_to_a_score(evidence, level):
        headline, details = warning, [f"As the scores stand: {headline}", *details]
    return Verdict(
        best,
        choice,
        headline,
        tuple(details),
        cautions(evidence, rule, choice, curve_of),
        standings,
        rule.negligible,
        beats_baseline,
    )


def with_scores_alone(found: Verdict, alone: Evidence, level: float) -> Verdict:
    """Adds the sharper comparison of the two best existing scores. `alone` judges them on all rows."""
    if len(alone.ranked) < 2 or runs_backwards(alone):
        return found
    first, second = alone.ranked[:2]
    gap = alone.between(first, second)
    if math.isnan(gap.se):
        return found
    lead = with_interval(gap.value, gap.value - gap.margin(level), gap.value + gap.margin(level), level=level)
    test = "DeLong's test" if alone.method else "a bootstrap"
    sentence = (
        f"Existing scores need no splits, and are compared more sharply on all {alone.plan.data.n_rows:,} "
        f"rows: there {first} less {second} is {lead}; {p_value_text(gap.p_value)} by {test}, unadjusted."
    )
    return replace(found, details=(*found.details, sentence))


def _unfair_to_a_score(evidence: Evidence, level: float) -> str | None:
    """A headline, where a score so plainly runs backwards that no ranking with it should be acted on."""
    if len(evidence.contenders) < 2:
        return None
    ends = evidence.metric.low + evidence.metric.high
    for name in runs_backwards(evidence)[::-1]:
        found = evidence.estimates[name]
        if evidence.interval(found, level)[1] < ends / 2:
            act = "Reverse" if evidence.held_out[name].candidate.higher_is_positive else "Stop reversing"
            return (
                f"{act} {name} before you choose: it runs backwards, and the other way round its "
                f"{evidence.metric.noun} is {figure(ends - found.value)}."
            )
    return None


def _standings(
    evidence: Evidence, negligible: float, level: float, best_has_signal: bool
) -> dict[str, Standing]:
    best = evidence.ranked[0]
    standings: dict[str, Standing] = {best: "best"}
    for name in evidence.ranked[1:]:
        gap = evidence.between(best, name)
        if abs(gap.value) + gap.margin(level) <= negligible:
            standings[name] = "as good"
        elif name in evidence.baselines:
            # The test for a signal decides, so that the headline and the standings cannot disagree.
            standings[name] = "worse" if best_has_signal and gap.p_value < 1 - level else "unclear"
        else:
            standings[name] = "worse" if evidence.adjusted_p(best, name) < 1 - level else "unclear"
    return standings


def _above_baseline(evidence: Evidence, baseline: Estimate, level: float) -> list[str]:
    """Holm's adjustment allows for every model having had its chance."""
    names = evidence.contenders
    gaps = [evidence.difference(evidence.estimates[name], baseline) for name in names]
    adjusted = holm(np.array([gap.p_value for gap in gaps]))
    return [
        name
        for name, gap, p in zip(names, gaps, adjusted, strict=True)
        if evidence.metric.sign * gap.value > 0 and p < 1 - level
    ]


def _headline(
    evidence: Evidence, standings: dict[str, Standing], choice: str, beats_baseline: bool, noun: str
) -> str:
    best, contenders = evidence.ranked[0], evidence.contenders
    rivals = [name for name, standing in standings.items() if standing in ("as good", "unclear")]
    if not contenders:
        return f"Only the baseline, which ignores the predictors, has a figure for {evidence.metric.noun}."
    if not beats_baseline:
        subject = f"{contenders[0]} is not" if len(contenders) == 1 else "No model is"
        return f"{subject} shown to beat the baseline, which ignores the predictors, on {noun}."
    if len(contenders) == 1 and not rivals:
        return f"{best} beats the baseline, which ignores the predictors."
    if not rivals:
        ranked = " that could be ranked" if len(standings) < len(evidence.estimates) else ""
        others = listed(list(standings)[1:]) if len(standings) < 4 else f"every other model{ranked}"
        return f"Use {best}: it is better than {others}."
    unclear = [name for name in rivals if standings[name] == "unclear"]
    if len(standings) == 2:
        ending = "." if unclear else f" by a difference that matters. Use {choice}."
        return f"Neither {best} nor {rivals[0]} is shown to be better{ending}"
    if choice != best:
        return f"Use {choice}: it is as good as {best}, the best, and {_simpler(evidence, choice)}."
    if not unclear:
        return f"Use {best}: it has the best figure, though {_are(rivals)} as good."
    verb = "shares the lead, and" if _level_with_best(evidence) else "leads, but"
    return f"{best} {verb} is not shown to be better than {listed(rivals, most=4, last='or')}."


def _simpler(evidence: Evidence, choice: str) -> str:
    """Of equally simple models, the rule takes the first."""
    ranks = {item.name: item.simplicity for item in evidence.plan.candidates}
    return "simpler" if ranks[choice] < ranks[evidence.ranked[0]] else "as simple"


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"


def _level_with_best(evidence: Evidence) -> list[str]:
    return [name for name in evidence.ranked[1:] if evidence.between(evidence.ranked[0], name).value == 0]


def _lead(evidence: Evidence, noun: str, level: float) -> str:
    best = evidence.ranked[0]
    shown = _figure_of(evidence, best, level)
    if len(evidence.ranked) == 1:
        return f"The {noun} of {best} is {shown}."
    if tied := _level_with_best(evidence):
        return f"{listed([best, *tied])} share the best {noun}, {shown}."
    return f"{best} has the best {noun}, {shown}."


def _advice(
    evidence: Evidence, standings: dict[str, Standing], choice: str, beats_baseline: bool, level: float
) -> list[str]:
    """What the headline leaves unsaid about the choice."""
    if len(evidence.ranked) == 1:
        return []
    if not beats_baseline:
        if choice in evidence.baselines:
            return ["On this evidence, none of the models is worth using in place of the baseline."]
        return [f"{choice} is recommended only if a model must be named."]
    if choice != evidence.ranked[0]:
        if len(standings) == 2:
            return [f"{choice} is {_simpler(evidence, choice)}."]
        return [f"{choice} has {_figure_of(evidence, choice, level)}."]
    if "unclear" not in standings.values():
        return []
    ranks = {item.name: item.simplicity for item in evidence.plan.candidates}
    simplest = min(
        (name for name in evidence.contenders if standings[name] != "worse"), key=ranks.__getitem__
    )
    if len(standings) > 2 and ranks[simplest] < ranks[choice]:
        return [f"If one must be chosen, use {choice}; the simplest not shown to be worse is {simplest}."]
    return [f"If one must be chosen, use {choice}."]


def _figure_of(evidence: Evidence, name: str, level: float) -> str:
    found = evidence.estimates[name]
    return with_interval(found.value, *evidence.interval(found, level), level=level)


def _comparisons(
    evidence: Evidence, standings: dict[str, Standing], negligible: float, level: float, beats_baseline: bool
) -> list[str]:
    best = evidence.ranked[0]
    worse, as_good, unclear = (
        [name for name, standing in standings.items() if standing == wanted]
        for wanted in ("worse", "as good", "unclear")
    )
    # These sentences follow the lead, whose subject is the best model unless several share the figure.
    subject, target = (best, best) if _level_with_best(evidence) else ("It", "it")
    sentences = []
    if len(standings) == 2:
        gap = evidence.between(best, evidence.ranked[1])
        size, margin = abs(gap.value), gap.margin(level)
        lead = with_interval(size, size - margin, size + margin, level=level)
        # Small test parts can handicap the baseline, which then trails even a model without signal.
        handicapped = bool(unclear) and size > margin
        if (margin or size) and not handicapped:
            opening = f"It leads {evidence.ranked[1]} by" if size else "Their difference is"
            sentences.append(f"{opening} {lead}.")
    elif worse and not (beats_baseline and len(worse) == len(standings) - 1):
        sentences.append(f"{subject} is better than {listed(worse)}.")
    if unclear:
        told = (
            "them apart"
            if len(standings) == 2 and sentences
            else f"{target} from {listed(unclear, last='or')}"
        )
        sentences.append(
            f"There are too few rows to tell {told}: a difference above {negligible:g} is not ruled out."
        )
    gaps = {name: evidence.between(best, name) for name in unclear if name not in evidence.baselines}
    if lost := [name for name, gap in gaps.items() if gap.p_value < 1 - level]:
        sentences.append(
            f"Its lead over {listed(lost, most=4)} would count in a single comparison, but could be luck "
            f"among {math.comb(len(standings), 2)} pairs."
        )
    if as_good:
        sentences.append(f"{_are(as_good)} as good as the best, to within {negligible:g}.")
    return sentences
