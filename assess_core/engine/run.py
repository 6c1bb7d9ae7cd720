"""Running a plan: sharing its fits out as tasks and gathering their predictions."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from assess_core.arrays import Floats
from assess_core.engine.cost import fit_seconds, has_closed_form
from assess_core.engine.fitter import Fitter
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.notes import fit_notes
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions, baseline_predictions, score_predictions
from assess_core.engine.problem import Problem
from assess_core.engine.runtime import Runtime
from assess_core.engine.tuning import Fit, Tuning
from assess_core.models.blending import members_among, with_members
from assess_core.models.candidates import Model
from assess_core.models.fitting import check_buildable
from assess_core.resampling.splits import Split, Splits

_TASK_SECONDS = 0.25
_MOST_SPLITS_PER_TASK = 52
_FAST_CELLS_PER_TASK = 6_000_000


@dataclass(frozen=True, eq=False)
class Task:
    models: tuple[Model, ...]
    splits: tuple[Split, ...]
    seconds: float


def run_plan(
    plan: Plan,
    runtime: Runtime | None = None,
    *,
    fast: bool = True,
    so_far: Callable[[dict[str, Predictions], float], None] | None = None,
) -> dict[str, Predictions]:
    """Every candidate's predictions, by name. `fast=False` leaves every fit to scikit-learn.

    Whenever a model finishes before others, `so_far` gets all that have, and the seconds of work left.
    """
    data, splits, runtime = plan.data, plan.splits, runtime or Runtime()
    for model in plan.models:
        check_buildable(model, data.target)
    asked = [model for model in plan.models if not model.is_plain_baseline]
    blends = [model for model in asked if model.learns_weights]
    members = {blend.name: members_among(blend, asked) for blend in blends}
    blended = {member.name for of_blend in members.values() for member in of_blend.values()}
    fitted = with_members(asked)
    fitter = Fitter(Problem.of(data, asked, plan.seed, forward=splits.traits.is_ordered, fast=fast))
    stores = {model.name: _Store(fitter.problem, splits, model.name in blended) for model in fitted}
    with one_quiet_thread():
        quick, slow = _tasks(fitter, fitted, splits, stores)
        done = _without_a_fit(plan)
        waiting = Counter(model.name for task in (*quick, *slow) for model in task.models)
        seconds_left = _seconds(quick + slow)
        for task, fits in _results(fitter, quick, slow, runtime):
            n_done = len(done)
            seconds_left -= task.seconds
            for model, row in zip(task.models, fits, strict=True):
                stores[model.name].add(task.splits, row)
                waiting[model.name] -= 1
                if not waiting[model.name] and model in asked:
                    done[model.name] = stores[model.name].finish(fitter, model)
            if so_far and n_done < len(done) < len(plan.candidates):
                so_far(dict(done), seconds_left)
        for blend in blends:
            own = {key: stores[member.name] for key, member in members[blend.name].items()}
            done[blend.name] = _blend_from_stores(fitter, blend, splits, own)
    runtime.report(1)
    return {item.name: done[item.name] for item in plan.candidates}


def _without_a_fit(plan: Plan) -> dict[str, Predictions]:
    scores = {score.name: score_predictions(score, plan.data, plan.splits) for score in plan.scores}
    baselines = (model for model in plan.models if model.is_plain_baseline)
    return scores | {model.name: baseline_predictions(plan.data, plan.splits) for model in baselines}


def _results(
    fitter: Fitter, quick: list[Task], slow: list[Task], runtime: Runtime
) -> Iterator[tuple[Task, list[list[Fit]]]]:
    """The quick tasks and then the slow ones, each on the executor that suits them."""
    if runtime.scheduler:  # One batch, so that the data goes to each worker once.
        quick, slow = [], quick + slow
    turn = _seconds(quick) / (_seconds(quick + slow) or 1)
    for tasks, stage in ((quick, runtime.stage(0, turn)), (slow, runtime.stage(turn, 1))):
        seconds = [task.seconds for task in tasks]
        is_native = all(model.traits.frees_the_interpreter for task in tasks for model in task.models)
        results = stage.map(_run_task, fitter, tasks, seconds, in_blas=tasks is quick, is_native=is_native)
        for position, fits in results:
            yield tasks[position], fits


def _seconds(tasks: Sequence[Task]) -> float:
    return sum(task.seconds for task in tasks)


def _blend_from_stores(
    fitter: Fitter, blend: Model, splits: Splits, members: dict[str, "_Store"]
) -> Predictions:
    """Its members have been fitted in tasks of their own, so it needs no further fit."""
    store = _Store(fitter.problem, splits, keeps_fits=False)
    for split in (Split.apparent(splits.n_rows), *splits):
        fits = {key: member.fits[split.number] for key, member in members.items()}
        store.add([split], [Tuning(fitter.problem, split).blended(blend, fits)])
    return store.finish(fitter, blend)


def _run_task(fitter: Fitter, task: Task) -> list[list[Fit]]:
    return fitter.fit(task.models, task.splits)


def _tasks(
    fitter: Fitter, models: list[Model], splits: Splits, stores: dict[str, "_Store"]
) -> tuple[list[Task], list[Task]]:
    """The fast tasks and the others. They do not depend on the workers, so neither does any number."""
    problem, together = fitter.problem, defaultdict(list)
    for model in models:
        numbers: Sequence[int] = range(len(splits))
        if has_closed_form(problem, model, splits.outline):
            values = fitter.fast_fits(model).leave_one_out(model)
            numbers = numbers if values is None else stores[model.name].add_rows(values)
        together[model.columns, problem.is_one_fast_fit(model), numbers].append(model)
    quick: list[Task] = []
    slow: list[list[Task]] = []
    n_train = splits.outline.n_train
    for (_, is_quick, numbers), group in together.items():
        to_fit = [Split.apparent(problem.n_rows), *(splits[number] for number in numbers)]
        if is_quick:
            quick += _shared_out(problem, group, to_fit, n_train)
        else:
            batches = _sharing_preparation(problem, group, n_train)
            slow += [_shared_out(problem, batch, to_fit, n_train) for batch in batches]
    # The quickest models go first, so that there is something to show soon, and to keep after a cancel.
    slow.sort(key=_seconds)
    return quick, [task for tasks in slow for task in tasks]


def _shared_out(problem: Problem, models: list[Model], splits: list[Split], n_train: int) -> list[Task]:
    """Fast fits take as many splits at once as memory allows, and others a fraction of a second's worth."""
    seconds = sum(fit_seconds(problem, model, n_train) for model in models)
    if problem.is_one_fast_fit(models[0]):
        size = _FAST_CELLS_PER_TASK / max(problem.n_rows, problem.predictors_of(models[0]).width ** 2)
    else:
        size = _TASK_SECONDS / seconds
    n_tasks = math.ceil(len(splits) / int(np.clip(size, 1, _MOST_SPLITS_PER_TASK)))
    runs = np.array_split(np.arange(len(splits)), n_tasks)
    return [Task(tuple(models), tuple(splits[place] for place in run), seconds * len(run)) for run in runs]


def _sharing_preparation(problem: Problem, models: list[Model], n_train: int) -> list[list[Model]]:
    """Models share a split's preprocessing, except those that need none or dwarf it."""
    preparing = 1e-3 + 1e-8 * n_train * problem.predictors_of(models[0]).width
    alone = [model.takes_codes or fit_seconds(problem, model, n_train) > 30 * preparing for model in models]
    sharing = [model for model, is_alone in zip(models, alone, strict=True) if not is_alone]
    singles = [[model] for model, is_alone in zip(models, alone, strict=True) if is_alone]
    return [*singles, sharing] if sharing else singles


class _Store:
    """Gathers one model's fits, in whatever order they arrive."""

    def __init__(self, problem: Problem, splits: Splits, keeps_fits: bool) -> None:
        """A blend needs its members' fits whole."""
        self.splits, self.keeps_fits = splits, keeps_fits
        self.fits: dict[int, Fit] = {}
        sizes = (len(splits.test.rows), len(splits.extra_rows), splits.n_rows)
        self.test, self.extra, self.apparent = (
            np.full((size, *problem.target.shape), np.nan) for size in sizes
        )
        self.remarks: dict[int, Fit] = {}

    def add(self, splits: Sequence[Split], fits: Sequence[Fit]) -> None:
        for split, fit in zip(splits, fits, strict=True):
            if self.keeps_fits:
                self.fits[split.number] = fit
            if fit.error or fit.chosen or not fit.converged:
                self.remarks[split.number] = replace(fit, values=None, inner=None)
            if fit.values is None:
                continue
            if split.number < 0:
                self.apparent[:] = fit.values
                continue
            self.test[self.splits.test.span(split.number)] = fit.values[: len(split.test)]
            if self.splits.extra is not None:
                self.extra[self.splits.extra.span(split.number)] = fit.values[len(split.test) :]

    def add_rows(self, values: Floats) -> tuple[int, ...]:
        """Store closed-form leave-one-out predictions, and return the splits that they leave open."""
        self.test[:] = values[self.splits.test.rows]
        return tuple(np.flatnonzero(np.isnan(self.test.reshape(len(self.test), -1)[:, 0])).tolist())

    def finish(self, fitter: Fitter, model: Model) -> Predictions:
        remarks = sorted(self.remarks.items())
        return Predictions(
            self.test,
            self.extra,
            self.apparent,
            is_probability=fitter.problem.target.predicts_probabilities and model.gives_probabilities,
            failures={number: fit.error for number, fit in remarks if fit.error},
            unconverged=tuple(number for number, fit in remarks if not fit.converged),
            chosen={number: fit.chosen for number, fit in remarks if fit.chosen},
            notes=fit_notes(fitter, model, self.apparent, int(self.splits.train_sizes.min())),
        )
