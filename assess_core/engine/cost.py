"""How many fits a plan needs, and roughly how much time and memory they take."""

import math
import os
from dataclasses import dataclass

import psutil

from assess_core.engine.container import allowed_memory
from assess_core.engine.executors import POOL_START_SECONDS, available_cores
from assess_core.engine.plan import Plan, Sketch
from assess_core.engine.problem import Problem
from assess_core.engine.questions import questions_about
from assess_core.engine.runtime import needs_processes
from assess_core.errors import InputError
from assess_core.models.blending import members_of, with_members
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.effort import effort_of
from assess_core.resampling.inner import INNER_FOLDS
from assess_core.resampling.outline import Outline
from assess_core.wording import counted, duration, memory_size

_SLOW_SECONDS = 60
_SLOW_FOR_THOROUGH_SECONDS = 600
MEMORY_VARIABLE = "ASSESS_MAX_MEMORY_GB"
_HEAVY_SHARE_OF_MEMORY = 0.25
_SHARE_OF_STAGES = 0.9
"""Of the work in a boosted model's grid, whose longest fits are often not needed."""
_PROCESS_BYTES = 2.5e8
_BYTES_FOR_A_LETTER = 70
_BYTES_TO_JUDGE_A_PREDICTION = 60
"""Its outcome, its rank and its influence are kept beside it."""


@dataclass(frozen=True)
class Cost:
    n_fits: int
    work_seconds: float
    """Of the fits, spread over the cores, and without starting any worker."""
    seconds: float
    """Until the verdict."""
    peak_bytes: float
    text: str
    warnings: tuple[str, ...]

    def require_room(self) -> None:
        if self.peak_bytes > (limit := memory_limit()):
            raise InputError(
                f"This plan needs {memory_size(self.peak_bytes)} of memory, and there is "
                f"{memory_size(limit)}. Use fewer repeats, models or columns, or a sample of the rows."
            )


def memory_limit() -> float:
    setting = os.environ.get(MEMORY_VARIABLE)
    if not setting:
        return min(float(psutil.virtual_memory().total), allowed_memory())
    try:
        return float(setting) * 1e9
    except ValueError:
        raise InputError(f"{MEMORY_VARIABLE} must be a number of gigabytes, not {setting!r}.") from None


def cost_of(sketch: Sketch, *, workers: int | None = None, earlier: Plan | None = None) -> Cost:
    """`earlier` is a plan that has been run, whose fits on the same splits are not made again.

    While a question about the table is open, the models are fitted both ways.
    """
    plan, outline = sketch.start, sketch.outline
    done = earlier.models if earlier and sketch.has_splits_of(earlier) else []
    models = with_members([model for model in plan.models if model not in done])
    problem, cores = Problem.of(plan.data, models, plan.seed), workers or available_cores()
    seconds = {model.name: run_seconds(problem, model, outline) / cores for model in models}
    slow = [model for model in models if not (model.is_plain_baseline or problem.is_fast(model))]
    in_processes = needs_processes(
        cores * sum(seconds[model.name] for model in slow),
        max((fit_seconds(problem, model, outline.n_train) for model in slow), default=0),
        is_native=all(model.traits.frees_the_interpreter for model in slow),
    )
    work = sum(seconds.values())
    both_ways = bool(questions_about(plan))
    # Threads wait for each other wherever a fit returns to Python.
    fitting = work + POOL_START_SECONDS if in_processes else work * cores**0.5
    wall = fitting + _judging_seconds(plan, outline) + work * both_ways
    peak = _peak_bytes(sketch, problem, models, cores, in_processes)
    fits_in_a_split = sum(1 + INNER_FOLDS * len(model.grid) for model in models)
    n_fits = (1 + both_ways) * (outline.count + 1) * fits_in_a_split
    warnings = (*_time_warnings(plan, models, seconds, wall), *_memory_warnings(peak))
    return Cost(n_fits, work, wall, peak, _text(sketch, n_fits, wall, peak), warnings)


def _text(sketch: Sketch, n_fits: int, seconds: float, peak_bytes: float) -> str:
    opening = f"{counted(len(sketch.start.candidates), 'model')}, judged by {sketch.description}"
    if not n_fits:
        return f"{opening}: there is nothing new to fit."
    memory = f" and {memory_size(peak_bytes)} of memory" if peak_bytes > 1e9 else ""
    return f"{opening}: {counted(n_fits, 'fit')}, in {duration(seconds)}{memory}."


def _time_warnings(plan: Plan, models: list[Model], seconds: dict[str, float], in_all: float) -> list[str]:
    limit = _SLOW_FOR_THOROUGH_SECONDS if effort_of(plan.candidates) == "thorough" else _SLOW_SECONDS
    warnings = [
        f"{model.name} alone takes {duration(seconds[model.name])} on {plan.data.n_rows:,} rows. "
        f"{_remedy(model)}"
        for model in models
        if seconds[model.name] > limit
    ]
    if in_all > limit and not warnings:
        return [f"This run takes {duration(in_all)}. Fewer splits or models would shorten it."]
    return warnings


def _memory_warnings(peak_bytes: float) -> list[str]:
    if peak_bytes <= _HEAVY_SHARE_OF_MEMORY * (limit := memory_limit()):
        return []
    return [
        f"This run needs {memory_size(peak_bytes)} of memory, and there is {memory_size(limit)} in "
        "all. Close other programs, or use fewer repeats or columns."
    ]


def has_closed_form(problem: Problem, model: Model, outline: Outline) -> bool:
    """Whether all of a model's leave-one-out fits come from one."""
    return (
        outline.leaves_out_single_rows
        and model.traits.has_closed_leave_one_out
        and problem.is_fast(model)
        and problem.weights is None
    )


def run_seconds(problem: Problem, model: Model, outline: Outline) -> float:
    """On one core, with the fit to all rows."""
    n_fits = 4 if model.is_plain_baseline or has_closed_form(problem, model, outline) else outline.count + 1
    return n_fits * fit_seconds(problem, model, outline.n_train)


def fit_seconds(problem: Problem, model: Model, n_train: int) -> float:
    if model.traits.is_blend:
        return sum(fit_seconds(problem, member, n_train) for member in members_of(model).values())
    if model.grid:
        inner = sum(fit_seconds(problem, variant, n_train * 4 // 5) for variant in model.variants)
        reached = _SHARE_OF_STAGES if model.stages[1:] else 1
        return reached * inner * (INNER_FOLDS + 1 / len(model.grid))
    width, n_classes = problem.width_of(model), math.prod(problem.target.shape)
    if problem.is_fast(model):
        steps = 3 if model.traits.fast_fit(problem.target) == "logistic" else 1
        return steps * (4e-4 + n_train * (5e-8 + width * (1.5e-9 + 8e-12 * width)) + 1e-10 * width**3)
    # An unknown estimator is taken to cost as much as a forest, which errs towards cancellable workers.
    typical = model if model.type else Model("forest")
    fitting = CATALOGUE[typical.estimator].seconds(n_train, model.fitted_width(width), typical.settings)
    fitting *= 3 if model.log_outcome and not model.traits.is_linear else 1
    n_texts = len(problem.predictors_of(model).worded)
    # Models share the weights of the words, so each is charged a part.
    preparing = 1e-8 * n_train * width + n_texts * n_classes * (0.01 + 4e-5 * n_train)
    return preparing + fitting * math.pow(n_classes, model.traits.growth_with_classes)


def _judging_seconds(plan: Plan, outline: Outline) -> float:
    """The checks, and each candidate's figures and intervals."""
    data, n_classes = plan.data, math.prod(plan.data.target.shape)
    checks = 0.2 + 1e-7 * data.n_rows * len(data.predictors) + 5e-4 * len(data.predictors)
    splits = outline.count if plan.splits.traits.has_curves else 1
    each = 3e-4 * splits + 3e-7 * (outline.n_tested + data.n_rows)
    return checks + len(plan.candidates) * n_classes * each


def _peak_bytes(
    sketch: Sketch, problem: Problem, models: list[Model], cores: int, in_processes: bool
) -> float:
    data, outline = sketch.start.data, sketch.outline
    n_candidates, n_classes = len(sketch.start.candidates), math.prod(data.target.shape)
    table = 8 * data.frame.size
    predicted = outline.n_tested + outline.n_extra + data.n_rows
    stored = 4 * (predicted + outline.n_listed_to_train) + 8 * n_candidates * predicted * n_classes
    judging = (n_candidates + 1) * outline.n_tested * (_BYTES_TO_JUDGE_A_PREDICTION + 20 * n_classes)
    encoded = {model.name: 8 * data.n_rows * problem.width_of(model) for model in models}
    # The fast fits share one encoding. The others make their own, and their estimators copy it.
    fast = max((2 * encoded[model.name] for model in models if problem.is_fast(model)), default=0)
    slow = max((2 * encoded[model.name] for model in models if not problem.is_fast(model)), default=0)
    workers = cores * (slow + (_PROCESS_BYTES + 2 * table) * in_processes)
    texts = {column for model in models for column in problem.predictors_of(model).worded}
    letters = sum(len(text or "") for column in texts for text in column.levels)
    return _PROCESS_BYTES + table + stored + _BYTES_FOR_A_LETTER * letters + max(judging, fast + workers)


def _remedy(model: Model) -> str:
    if model.traits.is_quadratic:
        return "Its time grows with the square of the rows; gradient boosting is as flexible and far quicker."
    return f"{'Turn its tuning off, use' if model.grid else 'Use'} fewer splits, or leave it out."
