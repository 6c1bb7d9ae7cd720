"""One metric applied to a whole run: each candidate's interval, and the paired differences."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.engine.plan import Plan
from assess_core.inference.estimates import AUC_METHODS, Estimate, estimate, uses_influence
from assess_core.inference.held_out import HeldOut, scheme_obstacle
from assess_core.inference.intervals import (
    holm,
    interval_within,
    logit_interval,
    skewed_interval,
    t_quantile,
    two_sided_p,
    unseen_share,
    wilson_interval,
)
from assess_core.inference.spread import method_of
from assess_core.memory import remembered
from assess_core.metrics.types import MetricType
from assess_core.parameters import check_level
from assess_core.resampling import AllRows, Bootstrap

_ROUNDING = 1e-12
_PAIRS_KEPT = 10_000


@dataclass(frozen=True)
class Difference:
    """One candidate's figure less another's."""

    value: float
    se: float
    df: float

    @property
    def p_value(self) -> float:
        return two_sided_p(self.value, self.se, self.df)

    def margin(self, level: float) -> float:
        return t_quantile(self.df, level) * self.se


@dataclass(frozen=True, eq=False)
class Evidence:
    plan: Plan
    held_out: Mapping[str, HeldOut]
    metric: MetricType
    method: str | None = None
    """A key of AUC_METHODS; None where the splits decide."""

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {
            name: estimate(held_out, self.metric, self.method) for name, held_out in self.held_out.items()
        }

    @cached_property
    def sizes(self) -> dict[str, tuple[float, int]]:
        """Sorts the candidates from the simplest."""
        return {name: each.candidate.size(self.plan.data) for name, each in self.held_out.items()}

    @cached_property
    def ranked(self) -> list[str]:
        """The candidates that have a figure, from the best; the simpler of equals comes first."""
        metric = self.metric
        merits = {
            name: metric.sign * each.value if metric.target is None else -abs(each.value - metric.target)
            for name, each in self.estimates.items()
        }
        defined = (name for name, merit in merits.items() if not math.isnan(merit))
        return sorted(defined, key=lambda name: (-merits[name], self.sizes[name]))

    @property
    def n_tested(self) -> int:
        return len(self.plan.splits.test.distinct)

    @property
    def figure_name(self) -> str:
        """Such as 'held-out AUC'."""
        scheme, noun = self.plan.scheme, self.metric.noun
        if isinstance(scheme, AllRows) or not (self.plan.models or self.plan.data.roles.fold):
            return noun
        if isinstance(scheme, Bootstrap) and scheme.estimator != "out_of_bag":
            return f"{scheme.estimator.replace('optimism', 'optimism-corrected')} {noun}"
        return f"held-out {noun}"

    @property
    def contenders(self) -> list[str]:
        """The ranked candidates, without the baseline."""
        return [name for name in self.ranked if name not in self.baselines]

    @property
    def method_text(self) -> str:
        """How the intervals are made, to follow 'by'."""
        data, splits = self.plan.data, self.plan.splits
        if not uses_influence(self.plan, self.metric):
            return method_of(splits)
        method = AUC_METHODS[self.method] if self.method else "the influence of each tested row"
        if data.units is not None:
            method += f", taking each {'set of copied rows' if data.groups is None else 'group'} as one"
        if len(splits) > 1 and (self.plan.models or self.plan.data.roles.fold):
            method += ", allowing for the noise that the fits share"
        return method

    def interval(self, estimate: Estimate, level: float) -> tuple[float, float]:
        if estimate.spread is None:
            return math.nan, math.nan
        metric, half_width = self.metric, t_quantile(estimate.spread.df, level) * estimate.se
        if self.method in ("delong", "hanley_mcneil") and half_width > _ROUNDING:
            return max(estimate.value - half_width, metric.low), min(estimate.value + half_width, metric.high)
        if not math.isfinite(metric.high - metric.low):
            return skewed_interval(
                estimate.value, estimate.se, estimate.spread, level, metric.low, metric.high
            )
        within = logit_interval if self.method == "logit" else interval_within
        lower, upper = within(estimate.value, half_width * (half_width > _ROUNDING), metric.low, metric.high)
        # A few rows cannot show a figure to be closer than this to either end of its range.
        # Groups that differ at all have had their say in the variance.
        n_rows = self._effective_rows if half_width <= _ROUNDING else self._rows_behind_a_figure
        n_rows = max(n_rows * (estimate.share_of_rows or 1), 1)
        if estimate.share_of_rows is not None:
            # Among few rows the variance is itself a poor guess, and Wilson's interval needs none.
            ends = wilson_interval(estimate.value, n_rows, level)
            lower, upper = min(lower, ends[0]), max(upper, ends[1])
        room = unseen_share(n_rows, level) * (metric.high - metric.low)
        return min(lower, metric.high - room), max(upper, metric.low + room)

    def difference(self, first: Estimate, second: Estimate, *, identical: bool = False) -> Difference:
        value = first.value - second.value
        if first.spread is None or second.spread is None:
            return Difference(value, math.nan, math.nan)
        value = value if abs(value) > _ROUNDING * abs(first.value) else 0.0
        spread, span = first.spread.less(second.spread), self.metric.high - self.metric.low
        se, df = float(spread.se), spread.df
        if se < _ROUNDING and not identical and math.isfinite(span):
            # Rows that show no variation at all still cannot rule out a rare disagreement.
            se = span * unseen_share(self._effective_rows, 0.95) / t_quantile(df, 0.95)
        return Difference(value, se * (se >= _ROUNDING * abs(first.value)), df)

    def between(self, model: str, other: str) -> Difference:
        gap = self._between(*sorted((model, other)))
        return gap if model <= other else replace(gap, value=0.0 - gap.value)

    @remembered(_PAIRS_KEPT)
    def _between(self, model: str, other: str) -> Difference:
        identical = self._are_twins(self.held_out[model], self.held_out[other])
        return self.difference(self.estimates[model], self.estimates[other], identical=identical)

    def _are_twins(self, first: HeldOut, second: HeldOut) -> bool:
        """Whether they predict alike or, for a ranking, put the rows of every test part in the same order."""
        if np.array_equal(first.predictions.test, second.predictions.test):
            return True
        plan = self.plan
        if not self.metric.ranks or not plan.data.traits.has_event or not plan.splits.traits.has_curves:
            return False
        return all(
            np.array_equal(one.ranking().levels, other.ranking().levels)
            for one, other in zip(first.tests, second.tests, strict=True)
        )

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        check_level(level)
        rows = [
            (estimate.value, *self.interval(estimate, level), self.held_out[name].apparent_value(self.metric))
            for name, estimate in self.estimates.items()
        ]
        index = pd.Index(list(self.estimates), name="model")
        return pd.DataFrame(rows, index=index, columns=["estimate", "lower", "upper", "apparent"])

    def differences(self, level: float = 0.95) -> pd.DataFrame:
        check_level(level)
        rows = []
        for model, other in itertools.combinations(self.estimates, 2):
            difference = self.between(model, other)
            margin = difference.margin(level)
            rows.append(
                (
                    model,
                    other,
                    difference.value,
                    difference.value - margin,
                    difference.value + margin,
                    difference.p_value,
                )
            )
        table = pd.DataFrame(rows, columns=["model", "other", "difference", "lower", "upper", "p_value"])
        return table.assign(p_adjusted=holm(table["p_value"].to_numpy(float)))

    def adjusted_p(self, model: str, other: str) -> float:
        return self._adjusted[frozenset((model, other))]

    @cached_property
    def _adjusted(self) -> dict[frozenset[str], float]:
        rows = self.differences()[["model", "other", "p_adjusted"]].itertuples(index=False)
        return {frozenset(pair): p for *pair, p in rows}

    def per_split(self) -> pd.DataFrame:
        values = {name: held_out.per_split(self.metric) for name, held_out in self.held_out.items()}
        return pd.DataFrame(values, index=pd.Index(self.plan.splits.labels, name="split"))

    @property
    def notes(self) -> list[str]:
        """Why a figure or an interval is missing, and what to beware of in one."""
        if obstacle := scheme_obstacle(self.plan, self.metric):
            return [obstacle]
        notes = [f"{name} {estimate.note}." for name, estimate in self.estimates.items() if estimate.note]
        return [*notes, *self._method_notes, *self._small_parts_notes, *self._paradox_notes]

    @cached_property
    def baselines(self) -> list[str]:
        return [item.name for item in self.plan.candidates if item.traits.ignores_predictors]

    @property
    def _method_notes(self) -> list[str]:
        return (
            []
            if self.metric.influence
            else [f"The intervals of {self.metric.noun} are by {self.method_text}."]
        )

    @property
    def _small_parts_notes(self) -> list[str]:
        direction, enough = self.metric.small_part_bias
        if self.plan.splits.traits.pools_rows or self._rows_in_a_test_part >= enough:
            return []
        return [
            f"{self.metric.label} comes out too {direction} on test parts as small as these, and the "
            "intervals do not allow for that. Fewer folds or a larger test share lessen the bias."
        ]

    @property
    def _paradox_notes(self) -> list[str]:
        counts_calls = (
            self.metric.counts_calls and self.metric.shows_a_signal and not self.metric.higher_is_better
        )
        if not counts_calls or self.plan.splits.traits.has_fixed_test_rows:
            return []
        return [
            f"{name} does worse here than it would on new rows: the classes are nearly level, so holding "
            "out rows of one makes another the majority."
            for name in self.baselines
            if self.estimates[name].value > self.held_out[name].apparent_value(self.metric) + 0.05
        ]

    @property
    def _effective_rows(self) -> float:
        return max(self._rows_behind_a_figure * self._units_per_row, 1)

    @cached_property
    def _rows_behind_a_figure(self) -> float:
        """For a ranking, as many as two equal classes would need."""
        data, tested = self.plan.data, self.plan.splits.test.distinct
        if not self.metric.ranks:
            return len(tested)
        fewest = np.unique(data.target.codes[tested], return_counts=True)[1].min()
        return max(float(4 * fewest * (1 - fewest / len(tested))), 1)

    @property
    def _rows_in_a_test_part(self) -> float:
        """The independent rows of the rarest class."""
        rarest = self.plan.data.target.counts.min() / self.plan.data.n_rows
        return float(self.plan.splits.test.sizes.mean() * rarest * self._units_per_row)

    @cached_property
    def _units_per_row(self) -> float:
        """A group, or a set of copies, counts as one independent row."""
        units = self.plan.data.units
        if units is None:
            return 1
        tested = self.plan.splits.test.distinct
        return len(np.unique(units[tested])) / len(tested)
