"""How much the fitted model owes to the rows that happened to be drawn (Riley and Collins 2023)."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.refitting import in_order
from assess_core.arrays import Floats, Indices
from assess_core.assessment import Assessment
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.refit import fitter_for
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.models import fitting
from assess_core.models.candidates import Model
from assess_core.resampling.splits import Split
from assess_core.study.final_model import FinalModel
from assess_core.wording import duration

N_RESAMPLES = 200
MOST_ROWS = 5000
_FEWEST_RESAMPLES = 40
"""With fewer, even the lowest and the highest would not span 95% of a row's predictions."""
_USUAL_SECONDS, _MOST_SECONDS_UNASKED = 60, 600
_TASK_SECONDS = 0.2


@dataclass(frozen=True, eq=False)
class Refits:
    rows: Indices
    """Positions in the frame of the rows that were predicted."""
    original: Floats
    """The final model's predictions for them."""
    values: Floats
    """One set of predictions for each refit that succeeded."""
    chosen: "pd.Series | None"
    """The share of refits that use each predictor, for a model that chooses among them."""
    tuned: Counter[str]


def seconds_for(result: Assessment, name: str) -> float:
    each = _seconds_each(result, name)
    return each * _affordable(each)


def usual_resamples(result: Assessment, name: str) -> int:
    """Fewer for a slow fit. It goes by the estimated time, so it is the same on every machine."""
    each = _seconds_each(result, name)
    if each * _FEWEST_RESAMPLES > _MOST_SECONDS_UNASKED:
        raise InputError(
            f"Refitting {name} {_FEWEST_RESAMPLES} times takes {duration(each * _FEWEST_RESAMPLES)} on one "
            f"core. Use a quicker model or a sample of the rows, or ask for n_resamples={_FEWEST_RESAMPLES}."
        )
    return _affordable(each)


def _affordable(seconds_each: float) -> int:
    return int(np.clip(_USUAL_SECONDS / seconds_each, _FEWEST_RESAMPLES, N_RESAMPLES))


def _seconds_each(result: Assessment, name: str) -> float:
    model = result.runs[name].candidate
    assert isinstance(model, Model)
    return fit_seconds(fitter_for(result.plan, result.data, model).problem, model, result.data.n_rows)


@remembered(2)
def refits(final: FinalModel, n_resamples: int, *, runtime: Runtime | None = None) -> Refits:
    model, data, plan = final.candidate, final.data, final.result.plan
    assert isinstance(model, Model)
    fitter, each = fitter_for(plan, data, model), _seconds_each(final.result, model.name)
    rows = np.sort(np.random.default_rng(plan.seed).permutation(data.n_rows)[:MOST_ROWS])
    size = max(int(_TASK_SECONDS / each), 1)
    tasks = [range(start, min(start + size, n_resamples)) for start in range(0, n_resamples, size)]
    is_native = fitter.problem.is_fast(model) or model.traits.frees_the_interpreter
    seconds = [each * len(task) for task in tasks]
    finished = (runtime or Runtime()).map(_refit, (fitter, model, rows), tasks, seconds, is_native=is_native)
    fits = [fit for of_a_task in in_order(finished) for fit in of_a_task]
    if len(fits) < n_resamples / 2:
        raise InputError(f"{model.name} failed on most resamples, which is itself a sign of too few rows.")
    values, used, tuned = zip(*fits, strict=True)
    chosen = pd.Series({name: np.mean([name in each for each in used]) for name in final.columns})
    return Refits(
        data.rows[rows],
        final.rates(data.frame.iloc[data.rows[rows]]),
        np.array(values),
        chosen.sort_values(ascending=False, kind="stable") if _chooses(model) else None,
        Counter(filter(None, tuned)),
    )


def _chooses(model: Model) -> bool:
    is_stepwise = "forward_steps" in model.reshaping and "degree" not in model.reshaping
    return bool(model.select or model.traits.is_sparse or is_stepwise) and not model.takes_raw_columns


def _refit(shared: tuple[Fitter, Model, Indices], numbers: range) -> list[tuple[Floats, set[str], str]]:
    fitter, model, rows = shared
    problem, fits = fitter.problem, []
    units = np.arange(problem.n_rows) if problem.units is None else problem.units
    for number in numbers:
        drawn = np.random.default_rng([problem.seed, number]).integers(units.max() + 1, size=units.max() + 1)
        train = np.repeat(np.arange(problem.n_rows), np.bincount(drawn, minlength=len(drawn))[units])
        if len(np.unique(problem.target.codes[train])) < problem.target.n_strata:
            continue
        # An estimator may raise anything, and the caller counts the refits that are lacking.
        with one_quiet_thread(), suppress(Exception):
            values, used, tuned = _one_fit(fitter, model, Split(number, problem.n_rows, rows, train))
            fits.append((values, used, ", ".join(f"{name} = {value}" for name, value in tuned.items())))
    return fits


def _one_fit(fitter: Fitter, model: Model, split: Split) -> tuple[Floats, set[str], Mapping[str, Any]]:
    """The predictions, the predictors that were chosen, and what tuning chose."""
    if not _chooses(model):
        ((fit,),) = fitter.fit([model], [split])
        if fit.values is None:
            raise ValueError(fit.error)
        return fitter.problem.target.take(split.predicted).rates(fit.values), set(), fit.chosen
    steps, prepared, tuned = fitter.steps(model, split)
    sources, last = np.array(prepared.sources), fitting.innermost(steps)
    if "select" in steps.named_steps:
        sources = sources[steps["select"].get_support()]
    if "forward_steps" in steps.named_steps and "degree" not in steps.named_steps:
        sources = sources[steps["forward_steps"].transformers[0][2]]
    if model.traits.is_sparse:
        parts = getattr(last, "estimators_", [last])
        weights = [each.feature_importances_ if model.traits.has_rules else each.coef_ for each in parts]
        sources = sources[np.vstack(weights).any(axis=0)]
    return fitter.problem.target.predict(steps, prepared.predicted), set(sources), tuned
