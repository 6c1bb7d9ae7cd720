"""A permutation test against 'no signal': the whole comparison again, on shuffled outcomes."""

import math
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import Plan
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence
from assess_core.inference.model_run import runs_by_name
from assess_core.metrics.types import MetricType
from assess_core.wording import counted, figure, p_value_text

MOST_PERMUTATIONS = 10_000


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """The best of the tested models, against the best of them on each shuffle."""

    model: str
    metric: MetricType
    observed: float
    shuffled: Floats
    decimals: int
    """Those that the interval of the observed figure supports."""

    @property
    def as_good(self) -> int:
        return int((self.metric.sign * (self.shuffled - self.observed) >= -1e-12).sum())

    @property
    def p_value(self) -> float:
        return (1 + self.as_good) / (1 + len(self.shuffled))

    @property
    def text(self) -> str:
        observed = figure(self.observed, self.decimals)
        return (
            f"{self.as_good:,} of {counted(len(self.shuffled), 'shuffle')} of the outcome did as well as the "
            f"{self.metric.noun} of {self.model}, {observed} ({p_value_text(self.p_value)})."
        )


def permutation_test(
    evidence: Evidence, model: str | None, n_permutations: int, runtime: Runtime
) -> PermutationTest:
    """Tests one model or, if none is named, the best of all, allowing for its having been picked."""
    if evidence.metric.target is not None:
        raise InputError("A permutation test needs a metric with a better and a worse direction.")
    if not (isinstance(n_permutations, Integral) and 1 <= n_permutations <= MOST_PERMUTATIONS):
        raise InputError(f"n_permutations must be from 1 to {MOST_PERMUTATIONS:,}, not {n_permutations!r}.")
    names = [name for name in evidence.ranked if model in (None, name)]
    if not names:
        raise InputError(f"There is no held-out {evidence.metric.noun} to test. {' '.join(evidence.notes)}")
    plan = evidence.plan.with_only(names)
    seconds = [cost_of(plan.sketch, workers=1).work_seconds + 0.02] * n_permutations
    shuffled = np.full(n_permutations, np.nan)
    results = runtime.map(_best_when_shuffled, (plan, evidence.metric), range(n_permutations), seconds)
    for number, value in results:
        shuffled[number] = value
    if np.isnan(shuffled).all():
        raise InputError(
            "No shuffle of the outcome could be assessed under this scheme. Use cross-validation."
        )
    best = evidence.estimates[names[0]]
    assessed = shuffled[~np.isnan(shuffled)]
    return PermutationTest(names[0], evidence.metric, best.value, assessed, best.decimals())


def _best_when_shuffled(shared: tuple[Plan, MetricType], number: int) -> float:
    from assess_core.engine.run import run_plan

    plan, metric = shared
    donors = _shuffled(plan, np.random.default_rng([plan.seed, number + 1]))
    data = plan.data.with_outcomes(plan.data.target.take(donors))
    if plan.data.weights is not None:
        # The part of a weight that undoes oversampling belongs to the class, and moves with it.
        before = plan.data.target
        of_class = np.bincount(before.codes, plan.data.weights) / before.counts
        data.weights = plan.data.weights / of_class[before.codes] * of_class[data.target.codes]
    try:
        # Stratified splits depend on the outcome, so they are made again.
        plan = replace(plan, data=data, splits=plan.scheme.split(data, plan.seed))
    except InputError:
        return math.nan
    runs = runs_by_name(plan, run_plan(plan, Runtime(workers=1)))
    evidence = Evidence(plan, runs, metric)
    return evidence.estimates[evidence.ranked[0]].value if evidence.ranked else math.nan


def _shuffled(plan: Plan, rng: np.random.Generator) -> Indices:
    """Whose outcome each row gets. It stays in its own file or period, whose level is no signal."""
    data, tests = plan.data, plan.splits.test
    blocks = np.zeros(data.n_rows, int)
    if data.first_test_row is not None:
        blocks[data.rows >= data.first_test_row] = 1
    elif plan.splits.traits.is_ordered:
        blocks[tests.rows] = tests.owners + 1
    donors = np.arange(data.n_rows)
    for block in np.unique(blocks):
        rows = np.flatnonzero(blocks == block)
        donors[rows] = _dealt(rows, None if data.units is None else data.units[rows], rng)
    return donors


def _dealt(values: Indices, labels: Indices | None, rng: np.random.Generator) -> Indices:
    """At random, in a way that keeps the likeness of rows within a group."""
    if labels is None:
        return rng.permutation(values)
    units = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(units)
    starts = np.cumsum(sizes) - sizes
    # Each group takes another's outcomes, shuffled, and cut short or repeated to fit its own size.
    order = np.lexsort((rng.random(len(units)), units))
    donors = rng.permutation(len(sizes))[units]
    places = pd.Series(units).groupby(units).cumcount().to_numpy()
    dealt: Indices = values[order[starts[donors] + places % sizes[donors]]]
    return dealt
