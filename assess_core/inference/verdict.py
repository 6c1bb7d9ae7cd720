"""The answer in plain words: which model is best, by how much, and which to use."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from assess_core.inference.curves import RocCurve, crossing
from assess_core.inference.estimates import Estimate
from assess_core.inference.evidence import Evidence
from assess_core.inference.intervals import holm
from assess_core.inference.selection import Rule, chosen_on_validation, recommended
from assess_core.models.candidates import simplicity
from assess_core.resampling import AllRows
from assess_core.resampling.units import Units
from assess_core.wording import counted, listed, with_interval

Standing = Literal["best", "as good", "unclear", "worse"]
STANDING_LABELS: dict[Standing, str] = {
    "best": "Best figure",
    "as good": "As good as the best",
    "unclear": "Too few rows to tell",
    "worse": "Worse than the best",
}
FEWEST_TO_RANK = 10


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
        *_advice(evidence, standings, choice, beats_baseline),
    ]
    cautions = [
        *_few_events(evidence),
        *_reversed(evidence),
        *_crossings(evidence, curve_of),
        *_other_choice(evidence, rule, choice),
        *evidence.notes,
    ]
    headline = _headline(evidence, standings, choice, beats_baseline, signal[0].metric.noun)
    return Verdict(
        best, choice, headline, tuple(details), tuple(cautions), standings, rule.negligible, beats_baseline
    )


def _standings(
    evidence: Evidence, negligible: float, level: float, best_has_signal: bool
) -> dict[str, Standing]:
    best, table = evidence.ranked[0], evidence.differences(level)
    adjusted = {
        frozenset(pair): p for *pair, p in table[["model", "other", "p_adjusted"]].itertuples(index=False)
    }
    standings: dict[str, Standing] = {best: "best"}
    for name in evidence.ranked[1:]:
        gap = evidence.between(best, name)
        if abs(gap.value) + gap.margin(level) <= negligible:
            standings[name] = "as good"
        elif name in evidence.baselines:
            # The test for a signal decides, so that the headline and the standings cannot disagree.
            standings[name] = "worse" if best_has_signal and gap.p_value < 1 - level else "unclear"
        else:
            standings[name] = "worse" if adjusted[frozenset((best, name))] < 1 - level else "unclear"
    return standings


def _contenders(evidence: Evidence) -> list[str]:
    return [name for name in evidence.ranked if name not in evidence.baselines]


def _above_baseline(evidence: Evidence, baseline: Estimate, level: float) -> list[str]:
    """Holm's adjustment allows for every model having had its chance."""
    names = _contenders(evidence)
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
    best, contenders = evidence.ranked[0], _contenders(evidence)
    rivals = [name for name, standing in standings.items() if standing in ("as good", "unclear")]
    if not contenders:
        return f"Only the baseline, which ignores the predictors, has a figure for {evidence.metric.noun}."
    if not beats_baseline:
        subject = f"{contenders[0]} is not" if len(contenders) == 1 else "No model is"
        return f"{subject} shown to beat the baseline, which ignores the predictors, on {noun}."
    if len(contenders) == 1 and not rivals:
        return f"{best} beats the baseline, which ignores the predictors."
    if not rivals:
        ranked = " that could be ranked" * (len(standings) < len(evidence.estimates))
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
    return f"{best} {verb} is not shown to be better than {listed(unclear, most=4, last='or')}."


def _simpler(evidence: Evidence, choice: str) -> str:
    """Of equally simple models, the rule takes the first."""
    ranks = {item.name: simplicity(item) for item in evidence.plan.candidates}
    return "simpler" if ranks[choice] < ranks[evidence.ranked[0]] else "as simple"


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"


def _level_with_best(evidence: Evidence) -> list[str]:
    return [name for name in evidence.ranked[1:] if evidence.between(evidence.ranked[0], name).value == 0]


def _lead(evidence: Evidence, noun: str, level: float) -> str:
    best = evidence.ranked[0]
    found = evidence.estimates[best]
    figure = with_interval(found.value, *evidence.interval(found, level), level=level)
    if len(evidence.ranked) == 1:
        return f"The {noun} of {best} is {figure}."
    if tied := _level_with_best(evidence):
        return f"{listed([best, *tied])} share the best {noun}, {figure}."
    return f"{best} has the best {noun}, {figure}."


def _advice(
    evidence: Evidence, standings: dict[str, Standing], choice: str, beats_baseline: bool
) -> list[str]:
    """What the headline leaves unsaid about the choice."""
    if len(evidence.ranked) == 1:
        return []
    if not beats_baseline:
        if choice in evidence.baselines:
            return ["On this evidence, none of the models is worth using in place of the baseline."]
        return [f"{choice} is recommended only if a model must be named."]
    if choice != evidence.ranked[0]:
        return [f"{choice} is {_simpler(evidence, choice)}."] if len(standings) == 2 else []
    return [f"If one must be chosen, use {choice}."] if "unclear" in standings.values() else []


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
    if as_good:
        sentences.append(f"{_are(as_good)} as good as the best, to within {negligible:g}.")
    return sentences


def _few_events(evidence: Evidence) -> list[str]:
    data = evidence.plan.data
    units = Units.within(np.unique(evidence.plan.splits.test.rows), data.target, data.units)
    counts = np.pad(units.holding, (0, max(len(data.classes) - units.n_classes, 0)))
    if counts.min() >= FEWEST_TO_RANK:
        return []
    tested = counted(int(counts.min()), "tested row" if data.groups is None else "tested group")
    if not data.classes:
        return [f"With only {tested}, there are too few to rank models; treat every figure as rough."]
    rare = f"{tested} of class '{data.classes[counts.argmin()]}'"
    return [f"With only {rare}, there are too few events to rank models; treat every figure as rough."]


def _other_choice(evidence: Evidence, rule: Rule, choice: str) -> list[str]:
    if evidence.plan.splits.layout != "three_way":
        return []
    chosen = chosen_on_validation(evidence, rule)
    times = np.bincount(chosen, minlength=len(rule.names))
    if times[rule.names.index(choice)] == times.max():
        return []
    return [
        f"The validation rows chose {rule.names[times.argmax()]}{' most often' * (len(chosen) > 1)}. "
        f"Preferring {choice} for its test figure gives the test rows a say, so that figure flatters it."
    ]


def _reversed(evidence: Evidence) -> list[str]:
    if evidence.metric.key not in ("auc", "gini"):
        return []
    chance, hints = (evidence.metric.low + evidence.metric.high) / 2, []
    for name in runs_backwards(evidence):
        score = evidence.held_out[name].score
        is_reversed = score is not None and not score.higher_is_positive
        hints.append(
            f"The {evidence.metric.noun} of {name} is under {chance:g}: in these rows its "
            f"{'higher' if is_reversed else 'lower'} values go with the event. If it is meant to run that "
            f"way, {'do not reverse it' if is_reversed else 'reverse it'}."
        )
    return hints


def runs_backwards(evidence: Evidence) -> list[str]:
    """The existing scores that rank the classes the wrong way round, on an AUC or a Gini."""
    chance = (evidence.metric.low + evidence.metric.high) / 2
    return [
        name
        for name in evidence.ranked
        if evidence.held_out[name].score and evidence.estimates[name].value < chance
    ]


def _crossings(evidence: Evidence, curve_of: Callable[[str], RocCurve | None]) -> list[str]:
    contenders = _contenders(evidence)
    if evidence.plan.data.kind != "binary" or not evidence.metric.ranks or len(contenders) < 2:
        return []
    leader, cautions = curve_of(contenders[0]), []
    for name in contenders[1:]:
        rival = curve_of(name)
        if leader and rival and (rates := crossing(leader, rival)):
            cautions.append(
                f"The ROC curves of {contenders[0]} and {name} cross: the first leads at a false positive "
                f"rate near {rates[0]:.0%}, the second near {rates[1]:.0%}. "
                "Which is better depends on the cut-off."
            )
    return cautions
