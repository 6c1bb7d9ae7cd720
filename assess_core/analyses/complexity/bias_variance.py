"""Squared loss split into variance and the rest, from pairs of fits on disjoint halves of a training part.

Two fits f and g on separate rows are independent, so on a row that neither has seen (f - g)^2 / 2 is unbiased
for the variance, and (y - f)(y - g) for noise + bias^2. The two add up to the fits' mean squared error.
Refits on overlapping rows would agree too well, and understate the variance.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from assess_core.analyses.complexity.sweep import Sweep
from assess_core.analyses.refitting import quick_scheme
from assess_core.engine.plan import Plan
from assess_core.engine.run import run_plan
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.resampling.splits import RowSets, Splits
from assess_core.resampling.units import Units, scarcity

_FEWEST_PAIRS = 10


@dataclass(frozen=True, eq=False)
class BiasVariance:
    table: pd.DataFrame
    """A row for each member: noise_and_bias (noise + bias^2), variance and total. NaN if a fit failed;
    the first also where the fits are too unstable to split their error."""
    n_train: int
    """The rows behind each fit. The figures describe models of this size."""
    n_pairs: int


def bias_variance(sweep: Sweep, runtime: Runtime | None = None) -> BiasVariance:
    plan = paired_halves(sweep.plan)
    data, tests = plan.data, plan.splits.test
    predictions = run_plan(plan, runtime)
    first = tests.owners % 2 == 0
    rows = tests.rows[first]
    outcome = data.target.take(rows)
    weights = outcome.weighted(None if data.weights is None else data.weights[rows])
    parts = []
    for model in sweep.members.values():
        f, g = predictions[model.name].test[first], predictions[model.name].test[~first]
        losses = (outcome.loss(f) + outcome.loss(g)) / 2
        gaps = ((f - g) ** 2).reshape(len(rows), -1).sum(axis=1) / 2
        total, variance = (np.average(each, weights=weights) for each in (losses, gaps))
        # Wild fits leave the rest as a small difference of two huge sums, which may even be negative.
        is_lost = variance > max(total - variance, 1e-12 * data.target.values.var()) and (
            total - variance < 2 * (losses - gaps).std() / np.sqrt(len(rows))
        )
        parts.append((np.nan if is_lost else max(total - variance, 0), variance, total))
    index = pd.Index(list(sweep.members), name=sweep.family.key)
    table = pd.DataFrame(parts, index=index, columns=["noise_and_bias", "variance", "total"])
    return BiasVariance(table, round(plan.splits.train_sizes.mean()), len(tests) // 2)


def paired_halves(plan: Plan) -> Plan:
    """Splits 2i and 2i + 1 test the same rows, and train on the two halves of the others."""
    data, splits = plan.data, plan.splits
    if not splits.traits.has_plain_parts:
        splits = quick_scheme(data).split(data, plan.seed)
    # Whole repeats, so that no row is tested more often than another.
    n_pairs = splits.per_repeat * -(-_FEWEST_PAIRS // splits.per_repeat)
    tests, trains, rng = [], [], np.random.default_rng(plan.seed)
    for pair in range(n_pairs):
        split = splits[pair % len(splits)]
        units = Units.within(split.train, data.target, data.units)
        # Stratified halves would hide the variance that comes from the class shares.
        half = units.with_every_class(2, partial(units.folds, 2, rng, stratify=False))
        if half is None:
            raise InputError(
                f"Bias and variance need two fits on separate rows, but {scarcity(data, Units.of(data))}. "
                "Add such rows."
            )
        tests += [split.test, split.test]
        trains += [split.train[half == side] for side in (0, 1)]
    return replace(plan, splits=Splits("holdouts", data.n_rows, RowSets.of(tests), RowSets.of(trains)))
