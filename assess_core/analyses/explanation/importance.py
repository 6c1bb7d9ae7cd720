"""Permutation importance (Breiman 2001): what a model loses on held-out rows when predictors are shuffled."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.explanation.correlated import correlated_groups
from assess_core.analyses.explanation.encoded import Encoded
from assess_core.analyses.explanation.shuffling import Shuffler
from assess_core.analyses.refitting import in_order, plain_folds
from assess_core.arrays import Floats, Indices
from assess_core.assessment import Assessment
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.plan import Plan
from assess_core.engine.refit import fitted, fitter_for
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.intervals import t_quantile
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.models.candidates import Model
from assess_core.resampling.layouts import SHARED_TRAINING
from assess_core.resampling.splits import Split

_MOST_SPLITS = 5
_MOST_TEST_ROWS = 2000
_MOST_SHUFFLES = 5
_ROWS_SHUFFLED = 4000


@dataclass(frozen=True, eq=False)
class Importances:
    groups: list[list[str]]
    losses: Floats
    errors: Floats
    """Standard errors. All three run from the most important."""
    n_splits: int
    n_rows: int

    @property
    def predictors(self) -> list[str]:
        return [name for group in self.groups for name in group]

    def table(self, level: float) -> pd.DataFrame:
        margins = t_quantile(math.inf, level) * self.errors
        figures = {"loss": self.losses, "lower": self.losses - margins, "upper": self.losses + margins}
        return pd.DataFrame(figures, pd.Index([" + ".join(group) for group in self.groups], name="predictor"))


def _model(result: Assessment, name: str) -> Model:
    """With the settings of the final model, which is the one to be explained."""
    return result.settled(next(model for model in result.plan.models if model.name == name))


def seconds_for(result: Assessment, name: str) -> float:
    model = _model(result, name)
    problem = fitter_for(result.plan, result.data, model).problem
    fit, on_a_sample = (
        fit_seconds(problem, model, rows) for rows in (problem.n_rows, min(problem.n_rows, _MOST_TEST_ROWS))
    )
    return _MOST_SPLITS * (0.05 + fit + len(model.columns or ()) * (2e-3 + on_a_sample / 8))


@remembered(2)
def importances(
    result: Assessment, name: str, metric: MetricType, *, runtime: Runtime | None = None
) -> Importances:
    """The model is fitted once in each of a few splits, and never asked about its own rows."""
    plan = result.plan
    model, splits = _model(result, name), _splits(plan)
    groups = correlated_groups(plan.data, model.columns or ())
    shared = plan, fitter_for(plan, plan.data, model), model, metric, groups
    seconds = [seconds_for(result, name) / _MOST_SPLITS] * len(splits)
    is_native = model.traits.frees_the_interpreter
    runtime = runtime or Runtime(workers=1)
    by_split = np.array(in_order(runtime.map(_losses, shared, splits, seconds, is_native=is_native)))
    losses, variances = by_split[~np.isnan(by_split[:, 0]).any(axis=1)].transpose(1, 0, 2)
    if not len(losses):
        raise InputError(
            f"No test part gives the {metric.noun}, so there is no importance. Choose another metric."
        )
    variance = variances.mean(axis=0)
    if len(losses) > 1:
        variance = np.maximum(SHARED_TRAINING * variance, losses.var(axis=0, ddof=1))
    order = np.argsort(-losses.mean(axis=0), kind="stable")
    n_rows = sum(min(len(split.test), _MOST_TEST_ROWS) for split in splits)
    errors = np.sqrt(variance / len(losses))
    return Importances(
        [groups[at] for at in order], losses.mean(axis=0)[order], errors[order], len(losses), n_rows
    )


def _splits(plan: Plan) -> list[Split]:
    if plan.splits.traits.has_fixed_test_rows:
        return list(plan.splits)[-_MOST_SPLITS:]
    return list(plain_folds(plan.data, _MOST_SPLITS).split(plan.data, plan.seed))


def _some_rows(test: Indices, data: Dataset, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """An equal allowance for each class, so that a rare one is kept, and the weights that undo it."""
    codes = data.target.codes
    classes = [rng.permutation(test[codes[test] == code]) for code in np.unique(codes[test])]
    taken = [members[: _MOST_TEST_ROWS // len(classes)] for members in classes]
    rows, sizes = np.concatenate(taken), np.array([len(some) for some in taken])
    weights = np.repeat([len(members) for members in classes] / sizes, sizes)
    return rows, weights if data.weights is None else weights * data.weights[rows]


def _losses(shared: tuple[Plan, Fitter, Model, MetricType, list[list[str]]], split: Split) -> Floats:
    """Each group's loss and, from the rows' influence, its variance."""
    plan, fitter, model, metric, groups = shared
    data, rng = plan.data, np.random.default_rng([plan.seed, split.number])
    rows, weights = _some_rows(split.test, data, rng)
    columns = list(model.columns or ())
    pipeline, outcome = fitted(fitter, model, split)[0], data.target.take(rows)
    units = np.arange(len(rows)) if data.units is None else data.units[rows]

    def judged(values: Floats) -> tuple[float, Floats]:
        assert metric.influence is not None
        samples = [
            Sample(outcome, outcome.exposed(each), weights)
            for each in values.reshape(-1, len(rows), *values.shape[1:])
        ]
        merit = float(np.mean([metric(each) for each in samples]))
        terms = (
            [0 * weights]
            if math.isnan(merit)
            else [metric.influence(each, metric.options) for each in samples]
        )
        return merit, np.mean(terms, axis=0)

    with one_quiet_thread():
        own = Encoded.of(pipeline, data.frame.iloc[data.rows[rows]], columns)
        n_shuffles = int(np.clip(_ROWS_SHUFFLED // len(rows), 1, _MOST_SHUFFLES))
        intact = own.take(np.tile(np.arange(len(rows)), n_shuffles))
        whole, terms = judged(outcome.predict(own.steps, own.x))
        # Drawn by weight, so that a column keeps the spread that it has among all test rows.
        others = own.take(rng.choice(len(rows), len(intact), p=weights / weights.sum()))
        shuffler, losses = Shuffler(model, outcome, intact, others), []
        places = {name: place for place, name in enumerate(columns)}
        for group in groups:
            merit, changed = judged(shuffler.predict(np.array([places[name] for name in group])))
            losses.append((metric.sign * (whole - merit), (np.bincount(units, terms - changed) ** 2).sum()))
    return np.array(losses).T
