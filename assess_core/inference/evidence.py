"""One metric applied to a whole run: each candidate's interval, and the paired differences."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.engine.plan import Plan
from assess_core.inference.bootstrap import corrected
from assess_core.inference.differences import Difference, paired
from assess_core.inference.estimates import AUC_METHODS, Estimate, estimate, uses_influence
from assess_core.inference.intervals import holm
from assess_core.inference.model_run import ModelRun, scheme_obstacle, yardstick
from assess_core.inference.spread import method_of
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.parameters import check_level
from assess_core.resampling import AllRows, Bootstrap

_PAIRS_KEPT = 10_000


@dataclass(frozen=True, eq=False)
class Evidence:
    plan: Plan
    runs: Mapping[str, ModelRun]
    metric: MetricType
    method: str | None = None
    """A key of AUC_METHODS; None where the splits decide."""

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: held_out_estimate(run, self.metric, self.method) for name, run in self.runs.items()}

    @cached_property
    def sizes(self) -> dict[str, tuple[float, int]]:
        """Sorts the candidates from the simplest."""
        return {name: each.candidate.size(self.plan.data) for name, each in self.runs.items()}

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
    def rows(self) -> Sample:
        """The tested rows, which all models share."""
        return yardstick(self.plan).held_out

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
        if not uses_influence(self.rows, self.metric) or splits.traits.tests_pairs:
            return method_of(splits)
        method = AUC_METHODS[self.method] if self.method else "the influence of each tested row"
        if data.units is not None:
            method += f", taking each {'set of copied rows' if data.groups is None else 'group'} as one"
        if len(splits) > 1 and (self.plan.models or self.plan.data.roles.fold):
            method += ", allowing for variation from refitting"
        return method

    def between(self, model: str, other: str) -> Difference:
        gap = self._between(*sorted((model, other)))
        return gap if model <= other else replace(gap, value=0.0 - gap.value)

    @remembered(_PAIRS_KEPT)
    def _between(self, model: str, other: str) -> Difference:
        identical = self._are_twins(self.runs[model], self.runs[other])
        return paired(self.estimates[model], self.estimates[other], identical=identical)

    def _are_twins(self, first: ModelRun, second: ModelRun) -> bool:
        """Whether they predict alike or, for a ranking, put the rows of every test part in the same order."""
        one, other = first.held_out, second.held_out
        if self.metric.counts_calls and not np.array_equal(one.labels, other.labels):  # type: ignore[arg-type]
            return False
        if self.metric.ranks and not np.array_equal(one.splits, other.splits):  # type: ignore[arg-type]
            return False
        if np.array_equal(first.predictions.test, second.predictions.test):
            return True
        plan = self.plan
        if not self.metric.ranks or self.rows.predicted.ndim > 1 or not plan.splits.traits.has_curves:
            return False
        return all(
            np.array_equal(ours.ranking().levels, theirs.ranking().levels)
            for ours, theirs in zip(one.by_split.values(), other.by_split.values(), strict=True)
        )

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        check_level(level)
        rows = [
            (*estimate.interval(level), self.runs[name].apparent_value(self.metric))
            for name, estimate in self.estimates.items()
        ]
        index = pd.Index(list(self.estimates), name="model")
        return pd.DataFrame(rows, index=index, columns=["estimate", "lower", "upper", "apparent"])

    def differences(self, level: float = 0.95) -> pd.DataFrame:
        check_level(level)
        rows = []
        for model, other in itertools.combinations(self.estimates, 2):
            difference = self.between(model, other)
            rows.append((model, other, *difference.interval(level), difference.p_value))
        table = pd.DataFrame(rows, columns=["model", "other", "difference", "lower", "upper", "p_value"])
        return with_adjusted_p(table)

    def adjusted_p(self, model: str, other: str) -> float:
        return self._adjusted[frozenset((model, other))]

    @cached_property
    def _adjusted(self) -> dict[frozenset[str], float]:
        rows = self.differences()[["model", "other", "p_adjusted"]].itertuples(index=False)
        return {frozenset(pair): p for *pair, p in rows}

    def per_split(self) -> pd.DataFrame:
        values = {name: run.per_split(self.metric) for name, run in self.runs.items()}
        return pd.DataFrame(values, index=pd.Index(self.plan.splits.labels, name="split"))

    @property
    def notes(self) -> list[str]:
        """Why a figure or an interval is missing, and what to beware of in one."""
        if obstacle := scheme_obstacle(self.plan, self.metric):
            return [obstacle]
        notes = [f"{name} {estimate.note}." for name, estimate in self.estimates.items() if estimate.note]
        return [*notes, *self._method_notes, *self._paradox_notes]

    @cached_property
    def baselines(self) -> list[str]:
        return [item.name for item in self.plan.candidates if item.traits.is_baseline]

    @property
    def _method_notes(self) -> list[str]:
        if self.metric.influence:
            return []
        return [f"The intervals of {self.metric.noun} are by {self.method_text}."]

    @property
    def _paradox_notes(self) -> list[str]:
        metric = self.metric
        counts_errors = metric.counts_calls and metric.shows_a_signal and not metric.higher_is_better
        if not counts_errors or self.plan.splits.traits.has_fixed_test_rows:
            return []
        return [
            f"{name} does worse here than it would on new rows: the classes are nearly level, so holding "
            "out rows of one makes another the majority."
            for name in self.baselines
            if self.estimates[name].value > self.runs[name].apparent_value(self.metric) + 0.05
        ]


def with_adjusted_p(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.assign(p_adjusted=holm(pairs["p_value"].to_numpy(float)))


def held_out_estimate(run: ModelRun, metric: MetricType, method: str | None = None) -> Estimate:
    """A model's figure in the main table."""
    if scheme_obstacle(run.plan, metric):
        return Estimate(metric)
    if run.failure:
        return Estimate(metric, note=run.failure)
    return corrected(run.held_out, estimate(run.held_out, metric, method))
