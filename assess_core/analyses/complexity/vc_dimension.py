"""Measuring a classifier's VC dimension by how well it fits random labels (Vapnik, Levin and LeCun 1994)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from assess_core.analyses.refitting import in_order, lone_model
from assess_core.arrays import Floats, Indices
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.plan import MAX_SEED
from assess_core.engine.problem import Problem
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.fitting import check_buildable
from assess_core.outcomes import Binary, Prediction
from assess_core.parameters import Parameter
from assess_core.preparation.encoding import Predictors
from assess_core.resampling.splits import Split
from assess_core.wording import with_interval

_A, _B, _K = 0.16, 1.2, 0.14928
_RATIOS = np.array([0.8, 1.3, 2, 3.5, 6, 12, 25])
"""The sizes of a half, as multiples of a first guess at h."""
_SMALLEST_HALF, _LARGEST_HALF, _PILOT_HALF = 4, 1500, 300
_PILOT_TRIALS = 4
FAMILY_TRIALS = 15
_FEWEST_ROWS = 40
_POOR_FIT = 0.08
_TRIALS = Parameter("Trials", "Sets of random labels at each size.", 20, 2, 1000)
_SEED = Parameter("Seed", "Fixes every number.", 0, 0, MAX_SEED)
_ONE_FIT_SECONDS = 0.003


@dataclass(frozen=True, eq=False)
class MeasuredDimension:
    """An effective capacity on these predictors, and not a guarantee."""

    h: float
    """Infinite for a model that fitted the random labels at every size."""
    lower: float
    upper: float
    """A 95% interval for the luck of the trials alone."""
    table: pd.DataFrame
    """A row for each size n of a half: gap, its standard error se, and the fitted value of Phi(n / h)."""
    note: str
    """What to beware of; empty if nothing."""

    @property
    def text(self) -> str:
        if not math.isfinite(self.h):
            return self.note
        return f"The measured h is {with_interval(self.h, self.lower, self.upper)}. {self.note}".strip()


@dataclass(frozen=True)
class _Trials:
    model: Model
    half: int
    count: int
    seed: tuple[int, ...]


def measure_vc_dimension(
    data: Dataset, model: Any, *, n_trials: int = 50, seed: int = 0, runtime: Runtime | None = None
) -> MeasuredDimension:
    """How many rows' worth of pure noise a classifier can learn, on this table's predictors.

    Parameters
    ----------
    data : the table. Its outcome must be classes, but gives way to two random ones.
    model : a catalogue key, a `Model` or a scikit-learn classifier.
    n_trials : sets of random labels at each of seven sample sizes.
    seed : fixes every number, whatever the workers.
    runtime : where to run, and how to follow or cancel the run.

    Examples
    --------
    >>> measure_vc_dimension(example("heart"), Model("lda", columns=["age", "sex"]), n_trials=5)
    """
    return measure_each(data, [lone_model(data, model)], n_trials, seed, runtime or Runtime())[0]


def measuring_obstacle(data: Dataset) -> str | None:
    if reason := data.target.obstacle(Prediction.CLASSES, "Measuring the VC dimension"):
        return reason
    if data.target.weights is not None:
        return "The VC dimension is measured on random classes, which censored rows do not have."
    if len(_distinct_rows(data)) < _FEWEST_ROWS:
        return f"Measuring the VC dimension needs at least {_FEWEST_ROWS} distinct rows. Add rows."
    return None


def measure_each(
    data: Dataset, models: Sequence[Model], n_trials: int, seed: int, runtime: Runtime
) -> list[MeasuredDimension]:
    """A pilot guesses each h, and the sizes are then spread around that guess."""
    if reason := measuring_obstacle(data):
        raise InputError(reason)
    n_trials, seed = int(_TRIALS.checked("n_trials", n_trials)), int(_SEED.checked("seed", seed))
    for model in models:
        check_buildable(model, Binary(np.arange(100.0) % 2))
    rows = np.random.default_rng(seed).permutation(_distinct_rows(data))[: 4 * _LARGEST_HALF]
    problem = _on_rows(Problem.of(data, models, seed), rows, np.zeros(len(rows)))
    largest = min(len(rows) // 2, _LARGEST_HALF)

    def run(tasks: list[_Trials], stage: Runtime) -> list[Floats]:
        seconds = [task.count * trial_seconds(problem, task.model, task.half) for task in tasks]
        return in_order(stage.map(_gaps, problem, tasks, seconds))

    pilot = min(largest, _PILOT_HALF)
    pilots = run([_Trials(model, pilot, _PILOT_TRIALS, (seed,)) for model in models], runtime.stage(0, 0.1))
    sizes = [_sizes(_fit_h(np.array([pilot]), gaps.mean(keepdims=True)), largest) for gaps in pilots]
    # All models meet the same rows and labels at any one size.
    tasks = [
        _Trials(model, half, n_trials, (seed, half))
        for model, halves in zip(models, sizes, strict=True)
        for half in halves.tolist()
    ]
    gaps = iter(run(tasks, runtime.stage(0.1, 1)))
    return [_measured(halves, np.array([next(gaps) for _ in halves]), seed) for halves in sizes]


def fit_count(n_trials: int) -> int:
    """For one model."""
    return _PILOT_TRIALS + len(_RATIOS) * n_trials


def trial_seconds(problem: Problem, model: Model, half: int) -> float:
    return _ONE_FIT_SECONDS + fit_seconds(problem, model, 2 * half)


def expected_gap(ratio: ArrayLike) -> Floats:
    """Phi(n / h): the largest gap in error rate that a family can open between two halves of n rows."""
    t = np.maximum(np.asarray(ratio, float), 0.5)
    log = np.log(2 * t) + 1
    phi = _A * log / (t - _K) * (1 + np.sqrt(1 + _B * (t - _K) / log))
    return np.where(np.asarray(ratio) < 0.5, 1.0, phi)


def _distinct_rows(data: Dataset) -> Indices:
    return np.arange(data.n_rows) if data.copies is None else np.unique(data.copies, return_index=True)[1]


def _on_rows(problem: Problem, rows: Indices, labels: Floats) -> Problem:
    """The problem of fitting two-class labels to some rows, all of equal weight."""
    predictors = {
        names: Predictors(tuple(replace(each, values=each.values[rows]) for each in old.columns), len(rows))  # type: ignore[arg-type]
        for names, old in problem.predictors.items()
    }
    target, raw = Binary(labels), problem.raw.iloc[rows]
    return replace(problem, predictors=predictors, target=target, weights=None, units=None, raw=raw)


def _gaps(problem: Problem, trials: _Trials) -> Floats:
    model, half, rng = trials.model, trials.half, np.random.default_rng(trials.seed)
    problem = replace(problem, predictors={tuple(model.columns or ()): problem.predictors_of(model)})
    gaps, flipped = list[float](), np.arange(2 * half) < half
    while len(gaps) < trials.count:
        labels = rng.random(2 * half) < 0.5
        taught = labels ^ flipped
        if not 3 <= taught.sum() <= 2 * half - 3:
            continue
        if model.is_plain_baseline:
            called = np.full(2 * half, taught.mean() >= 0.5)
        else:
            drawn = _on_rows(
                problem, rng.choice(problem.n_rows, 2 * half, replace=False), taught.astype(float)
            )
            fit = Fitter(drawn).fit([model], [Split.apparent(2 * half)])[0][0]
            if fit.values is None:
                return np.full(trials.count, np.nan)
            called = fit.values >= (0.5 if model.gives_probabilities or set(fit.values) <= {0, 1} else 0)
        wrong = called != labels
        gaps.append(wrong[flipped].mean() - wrong[~flipped].mean())
    return np.array(gaps)


def _sizes(guess: float, largest: int) -> Indices:
    """Past the rows at hand, the sizes are squeezed in below the largest."""
    wanted = np.nan_to_num(guess, nan=10, posinf=largest) * _RATIOS
    if wanted[-1] > largest:
        wanted = np.geomspace(min(wanted[0], largest / 4), largest, len(wanted))
    return np.unique(np.clip(np.round(wanted), _SMALLEST_HALF, largest).astype(int))


def _fit_h(halves: Indices, gaps: Floats) -> float:
    return float(_fit_many(halves, gaps[None])[0]) if np.isfinite(gaps).all() else math.nan


def _fit_many(halves: Indices, gaps: Floats) -> Floats:
    """The least-squares h for each row of `gaps`. From twice the largest size up, every h fits alike."""
    grid = np.geomspace(0.5, 2 * halves.max(), 2000)
    curves = expected_gap(halves / grid[:, None])
    best = np.argmin((curves**2).sum(axis=1) - 2 * gaps @ curves.T, axis=1)
    return np.where(grid[best] > 1.9 * halves.max(), np.inf, grid[best])


def _measured(halves: Indices, gaps: Floats, seed: int) -> MeasuredDimension:
    """`gaps` has shape (sizes, trials), with NaN at a size where the model could not be fitted."""
    fitted = ~np.isnan(gaps[:, 0])
    halves, gaps, n_trials = halves[fitted], gaps[fitted], gaps.shape[1]
    means = gaps.mean(axis=1)
    table = pd.DataFrame(
        {"gap": means, "se": gaps.std(axis=1, ddof=1) / math.sqrt(n_trials)}, index=pd.Index(halves, name="n")
    )
    if len(halves) < 2:
        note = "The model could not be fitted to random labels at two or more sizes."
        return MeasuredDimension(math.nan, math.nan, math.nan, table.assign(fitted=math.nan), note)
    h = _fit_h(halves, means)
    draws = np.random.default_rng(seed).integers(n_trials, size=(400, *gaps.shape))
    again = _fit_many(halves, np.take_along_axis(gaps[None], draws, axis=2).mean(axis=2))
    lower, upper = np.quantile(again, [0.025, 0.975], method="nearest")
    table["fitted"] = expected_gap(halves / h)
    misfit = math.sqrt(max(((table["gap"] - table["fitted"]) ** 2 - table["se"] ** 2).mean(), 0))
    note = ""
    if math.isinf(h):
        note = f"It fitted random labels on up to {2 * halves.max():,} rows, so h is too large to measure."
    elif misfit > _POOR_FIT:
        note = "Its capacity changes with the number of rows, so one h describes it only roughly."
    return MeasuredDimension(h, float(lower), float(upper), table, note)
