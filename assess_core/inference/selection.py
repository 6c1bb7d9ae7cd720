"""The rule that recommends a model, and what to expect of the model that it picks."""

import math
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.errors import InputError
from assess_core.inference.estimates import Estimate, from_splits
from assess_core.inference.evidence import Evidence
from assess_core.inference.spread import over_splits
from assess_core.parameters import check_level

_DRAWS = 4000


@dataclass(frozen=True, eq=False)
class Rule:
    """The best model, unless a simpler one is within the negligible difference by its interval."""

    names: list[str]
    """From the simplest."""
    sign: int
    margins: Floats
    """Half the width of each pair's interval."""
    negligible: float

    @classmethod
    def of(cls, evidence: Evidence, negligible: float | None, level: float) -> "Rule":
        check_level(level)
        names = evidence.by_simplicity
        margins = np.zeros((len(names), len(names)))
        for row, column in zip(*np.triu_indices(len(names), 1), strict=True):
            margins[row, column] = margins[column, row] = evidence.between(names[row], names[column]).margin(
                level
            )
        return cls(names, evidence.metric.sign, margins, negligible_for(evidence, negligible))

    def choose(self, figures: Floats) -> Indices:
        """The position of the chosen model in each row of `figures`, shape (draws, models)."""
        merit = self.sign * figures
        best = merit.argmax(axis=1)
        shortfall = merit.max(axis=1, keepdims=True) - merit + self.margins[best]
        chosen: Indices = (shortfall <= self.negligible).argmax(axis=1)
        return chosen


@dataclass(frozen=True)
class AfterSelection:
    """What to expect on new rows of the recommended model, allowing for its having been picked."""

    model: str | None
    """The recommended model or, after a single three-way split, the one that its validation part chose."""
    estimate: float
    lower: float
    upper: float
    held_out: float
    apparent: float
    times_chosen: dict[str, float]
    """The share of the three-way splits, or of the perturbed comparisons, that chose each model."""


def negligible_for(evidence: Evidence, negligible: float | None) -> float:
    if negligible is not None:
        if not (isinstance(negligible, Real) and 0 <= negligible < math.inf):
            raise InputError(f"The negligible difference must be zero or more, not {negligible!r}.")
        return negligible
    if evidence.metric.negligible is not None:
        return evidence.metric.negligible
    return float(f"{evidence.estimates[evidence.ranked[0]].value / 100:.2g}") if evidence.ranked else 0.0


def recommended(evidence: Evidence, rule: Rule) -> str:
    figures = np.array([[evidence.estimates[name].value for name in rule.names]])
    return rule.names[int(rule.choose(figures)[0])]


def after_selection(
    evidence: Evidence, negligible: float | None = None, level: float = 0.95
) -> AfterSelection:
    rule = Rule.of(evidence, negligible, level)
    if not rule.names:
        return AfterSelection(None, math.nan, math.nan, math.nan, math.nan, math.nan, {})
    model = recommended(evidence, rule)
    own = evidence.estimates[model]
    if evidence.plan.splits.traits.has_validation:
        chosen = chosen_on_validation(evidence, rule)
        if len(chosen) == 1:
            model = rule.names[chosen[0]]
            found = own = evidence.estimates[model]
        else:
            tested = evidence.per_split()[rule.names].to_numpy()[np.arange(len(chosen)), chosen]
            found = from_splits(evidence.held_out[model], evidence.metric, tested)
        lower, upper = evidence.interval(found, level)
    else:
        found, chosen = _by_fission(evidence, rule, own)
        # The baseline owes nothing to luck, however badly the others happened to do.
        found = own if model in evidence.baselines else found
        # The correction is itself uncertain, so the interval reaches over both figures.
        ends = [*evidence.interval(found, level), *evidence.interval(own, level)]
        lower, upper = min(ends), max(ends)
    shares = np.bincount(chosen, minlength=len(rule.names)) / max(len(chosen), 1)
    apparent = evidence.held_out[model].apparent_value(evidence.metric)
    return AfterSelection(
        model,
        found.value,
        lower,
        upper,
        own.value,
        apparent,
        dict(zip(rule.names, shares.tolist(), strict=True)),
    )


def chosen_on_validation(evidence: Evidence, rule: Rule) -> Indices:
    """The position in `rule.names` of the model that each three-way split chooses."""
    metric, numbers = evidence.metric, range(len(evidence.plan.splits))
    held_out = [evidence.held_out[name] for name in rule.names]
    return rule.choose(
        np.array([[each.oriented(metric)(each.extra(n)) for each in held_out] for n in numbers])
    )


def _by_fission(evidence: Evidence, rule: Rule, own: Estimate) -> tuple[Estimate, Indices]:
    """Data fission (Leiner and others, 2023), on the models' estimates.

    With noise e that has the estimates' own covariance, figure + e/2 and figure - 2e are uncorrelated. So
    the rule chooses on the first, and the second judges the choice without having had a say in it.
    """
    estimates, metric, splits = (
        [evidence.estimates[name] for name in rule.names],
        evidence.metric,
        evidence.plan.splits,
    )
    if len(estimates) == 1:
        return own, np.zeros(1, int)
    spreads = [found.spread for found in estimates]
    if splits.traits.is_widened_by_repeats:
        # The interval's weight on the repeats is set for the worst case, and would correct too much.
        spreads = [
            over_splits(evidence.held_out[name].per_split(metric), splits, repeat_weight=1)
            for name in rule.names
        ]
    deviations = np.array([spread.deviations for spread in spreads if spread is not None])
    if len(deviations) < len(estimates):
        return Estimate(math.nan), np.zeros(0, int)
    rng = np.random.default_rng(evidence.plan.seed)
    noise = rng.multivariate_normal(
        np.zeros(len(estimates)), deviations @ deviations.T, _DRAWS // 2, method="eigh", check_valid="ignore"
    )
    noise, figures = np.vstack([noise, -noise]), np.array([found.value for found in estimates])
    chosen = rule.choose(figures + noise / 2)
    value = float((figures - 2 * noise)[np.arange(_DRAWS), chosen].mean())
    return replace(own, value=float(np.clip(value, metric.low, metric.high))), chosen
