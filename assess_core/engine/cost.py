"""How many fits a plan needs, and roughly how long they take."""

import math
from dataclasses import dataclass

from assess_core.engine.executors import POOL_START_SECONDS, available_cores
from assess_core.engine.plan import Plan
from assess_core.engine.problem import Problem
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE
from assess_core.resampling.inner import INNER_FOLDS
from assess_core.resampling.splits import Splits
from assess_core.wording import counted, duration

SLOW_SECONDS = 60


@dataclass(frozen=True)
class Cost:
    n_fits: int
    work_seconds: float
    """Spread over the cores, and without starting any worker."""
    text: str
    warnings: tuple[str, ...]
    """One for each model that is slow on its own."""


def cost_of(plan: Plan, *, workers: int | None = None, earlier: Plan | None = None) -> Cost:
    """`earlier` is a plan that has been run, whose fits on the same splits are not made again."""
    done = earlier.models if earlier and plan.has_splits_of(earlier) else []
    models, splits = [model for model in plan.models if model not in done], plan.splits
    problem, cores = Problem.of(plan.data, models, plan.seed), workers or available_cores()
    seconds = {model.name: run_seconds(problem, model, splits) / cores for model in models}
    warnings = tuple(
        f"{model.name} alone takes {duration(seconds[model.name])} on {plan.data.n_rows:,} rows. "
        f"{_remedy(model)}"
        for model in models
        if seconds[model.name] > SLOW_SECONDS
    )
    n_fits = (len(splits) + 1) * sum(1 + INNER_FOLDS * len(model.grid) for model in models)
    total = sum(seconds.values())
    wall = total + POOL_START_SECONDS if total > POOL_START_SECONDS else total * cores
    work = f"{counted(n_fits, 'fit')}, in {duration(wall)}" if n_fits else "there is nothing new to fit"
    text = f"{counted(len(plan.candidates), 'model')}, judged by {plan.description}: {work}."
    return Cost(n_fits, total, text, warnings)


def has_closed_form(problem: Problem, model: Model, splits: Splits) -> bool:
    """Whether all of a model's leave-one-out fits come from one."""
    one_row_each = splits.traits.pools_rows and splits.train is None and len(splits.test.rows) == len(splits)
    return (
        one_row_each
        and model.traits.has_closed_leave_one_out
        and problem.is_fast(model)
        and problem.weights is None
    )


def run_seconds(problem: Problem, model: Model, splits: Splits) -> float:
    """On one core, with the fit to all rows."""
    n_fits = 4 if model.is_plain_baseline or has_closed_form(problem, model, splits) else len(splits) + 1
    return n_fits * fit_seconds(problem, model, int(splits.train_sizes.mean()))


def fit_seconds(problem: Problem, model: Model, n_train: int) -> float:
    if model.grid:
        variants = [model.with_params(params) for params in model.grid]
        inner = sum(fit_seconds(problem, variant, n_train * 4 // 5) for variant in variants)
        return inner * (INNER_FOLDS + 1 / len(variants))
    width = problem.predictors_of(model).width
    if problem.is_fast(model):
        steps = 3 if model.traits.fast_fits[problem.target.kind] == "logistic" else 1
        return steps * (2e-4 + n_train * width * (1.5e-9 + 8e-12 * width) + 1e-10 * width**3)
    # An unknown estimator is taken to cost as much as a forest, which errs towards cancellable workers.
    typical = model if model.type else Model("forest")
    fitting = CATALOGUE[typical.estimator].seconds(n_train, model.fitted_width(width), typical.settings)
    n_fits = math.prod(problem.target.shape) if model.traits.fits_each_class else 1
    return 1e-8 * n_train * width + fitting * n_fits


def _remedy(model: Model) -> str:
    if model.traits.is_quadratic:
        return "Its time grows with the square of the rows; gradient boosting is as flexible and far quicker."
    return f"{'Turn its tuning off, use' if model.grid else 'Use'} fewer splits, or leave it out."
