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
from assess_core.inference.selection import Rule, recommended
from assess_core.models.candidates import Model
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
    if not rule.names:
        return Verdict(
            None, None, f"No model has a held-out {evidence.metric.noun}.", cautions=tuple(evidence.notes)
        )
    best, choice = evidence.ranked[0], recommended(evidence, rule)
    standings = _standings(evidence, rule.negligible, level)
    beats_baseline = _beats_baseline(*signal, level)
    found, noun = evidence.estimates[best], evidence.metric.noun
    figure = with_interval(found.value, *evidence.interval(found, level), level=level)
    if len(standings) == 1:
        lead = f"{best} has a held-out {noun} of {figure}."
    else:
        lead = f"{best} has the best held-out {noun}, {figure}."
    details = [lead, *_comparisons(evidence, standings, rule.negligible, level)]
    if choice != best:
        details.append(f"{choice} is recommended, as the simplest model that is as good as the best.")
    elif len(standings) > 1:
        details.append(
            f"{choice} is recommended{'' if beats_baseline else ' only if a model must be named'}."
        )
    cautions = [
        *_few_events(evidence),
        *_reversed(evidence),
        *_crossings(evidence, curve_of),
        *evidence.notes,
    ]
    headline = _headline(evidence, standings, choice, beats_baseline, signal[0].metric.noun)
    return Verdict(
        best, choice, headline, tuple(details), tuple(cautions), standings, rule.negligible, beats_baseline
    )


def _standings(evidence: Evidence, negligible: float, level: float) -> dict[str, Standing]:
    best, table = evidence.ranked[0], evidence.differences(level)
    adjusted = {
        frozenset(pair): p for *pair, p in table[["model", "other", "p_adjusted"]].itertuples(index=False)
    }
    standings: dict[str, Standing] = {best: "best"}
    for name in evidence.ranked[1:]:
        gap = evidence.between(best, name)
        if abs(gap.value) + gap.margin(level) <= negligible:
            standings[name] = "as good"
        else:
            standings[name] = "worse" if adjusted[frozenset((best, name))] < 1 - level else "unclear"
    return standings


def _contenders(evidence: Evidence) -> list[str]:
    baselines = {
        item.name for item in evidence.plan.candidates if isinstance(item, Model) and item.key == "baseline"
    }
    return [name for name in evidence.ranked if name not in baselines]


def _beats_baseline(evidence: Evidence, baseline: Estimate, level: float) -> bool:
    """Holm's adjustment allows for every model having had its chance."""
    gaps = [evidence.difference(evidence.estimates[name], baseline) for name in _contenders(evidence)]
    adjusted = holm(np.array([gap.p_value for gap in gaps]))
    return any(
        evidence.metric.sign * gap.value > 0 and p < 1 - level for gap, p in zip(gaps, adjusted, strict=True)
    )


def _headline(
    evidence: Evidence, standings: dict[str, Standing], choice: str, beats_baseline: bool, noun: str
) -> str:
    best, contenders = evidence.ranked[0], _contenders(evidence)
    rivals = [name for name, standing in standings.items() if standing in ("as good", "unclear")]
    if not beats_baseline:
        subject = f"{contenders[0]} is not" if len(contenders) == 1 else "No model is"
        return f"{subject} shown to beat the baseline, which ignores the predictors, on {noun}."
    if len(contenders) == 1 and not rivals:
        return f"{best} beats the baseline, which ignores the predictors."
    if not rivals:
        others = listed(list(standings)[1:]) if len(standings) < 4 else "every other model"
        return f"Use {best}: it is better than {others}."
    if len(standings) == 2:
        return f"Neither {best} nor {rivals[0]} is shown to be better{_simpler(choice, best, standings)}"
    if choice != best:
        return f"Use {choice}: it is as good as {best}, the best, and simpler."
    return f"{best} leads, but is not shown to be better than {listed(rivals, most=4)}."


def _simpler(choice: str, best: str, standings: dict[str, Standing]) -> str:
    if "as good" not in standings.values():
        return "."
    return f" by a difference that matters. Use {choice}{', the simpler' * (choice != best)}."


def _comparisons(
    evidence: Evidence, standings: dict[str, Standing], negligible: float, level: float
) -> list[str]:
    best = evidence.ranked[0]
    worse, as_good, unclear = (
        [name for name, standing in standings.items() if standing == wanted]
        for wanted in ("worse", "as good", "unclear")
    )
    sentences = []
    if len(standings) == 2:
        gap = evidence.between(best, evidence.ranked[1])
        size, margin = abs(gap.value), gap.margin(level)
        lead = with_interval(size, size - margin, size + margin, level=level)
        sentences.append(f"It leads {evidence.ranked[1]} by {lead}.")
    elif worse:
        sentences.append(f"It is better than {listed(worse)}.")
    if as_good:
        verb = "is" if len(as_good) == 1 else "are"
        sentences.append(f"{listed(as_good)} {verb} as good as {best}, to within {negligible:g}.")
    if unclear:
        sentences.append(
            f"There are too few rows to tell {best} from {listed(unclear)}: "
            f"no difference is shown, but one above {negligible:g} is not ruled out."
        )
    return sentences


def _few_events(evidence: Evidence) -> list[str]:
    data = evidence.plan.data
    if not data.classes:
        return []
    counts = np.bincount(
        data.target.codes[np.unique(evidence.plan.splits.test.rows)], minlength=len(data.classes)
    )
    if counts.min() >= FEWEST_TO_RANK:
        return []
    rare = f"{counted(int(counts.min()), 'tested row')} of class '{data.classes[counts.argmin()]}'"
    return [f"With only {rare}, there are too few events to rank models; treat every figure as rough."]


def _reversed(evidence: Evidence) -> list[str]:
    if evidence.metric.key not in ("auc", "gini"):
        return []
    chance, hints = (evidence.metric.low + evidence.metric.high) / 2, []
    for name in runs_backwards(evidence):
        hints.append(
            f"{name} is under {chance:g}, so its lower values go with the event. If it is meant to run that "
            "way, reverse it (higher_is_positive=False)."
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
