"""Running a plan: sharing its fits out as tasks and gathering their predictions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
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
    fitted = with_members(asked)
    blends = {model.name: members_among(model, asked) for model in asked if model.learns_weights}
    members = {member.name for each in blends.values() for member in each.values()}
    fitter = Fitter(Problem.of(data, asked, plan.seed, forward=splits.traits.is_ordered, fast=fast))
    stores = {model.name: _Store(fitter.problem, splits, model.name in members) for model in fitted}
    with one_quiet_thread():
        quick, slow = _tasks(fitter, fitted, splits, stores)
        if runtime.scheduler:  # One batch, so that the data goes to each worker once.
            quick, slow = [], quick + slow
        done = {score.name: score_predictions(score, data, splits) for score in plan.scores} | {
            model.name: baseline_predictions(data, splits) for model in plan.models if model not in asked
        }
        waiting = Counter(model.name for task in (*quick, *slow) for model in task.models)
        left = sum(task.seconds for task in (*quick, *slow))
        turn = sum(task.seconds for task in quick) / (left or 1)
        for tasks, stage in ((quick, runtime.stage(0, turn)), (slow, runtime.stage(turn, 1))):
            seconds = [task.seconds for task in tasks]
            is_native = all(model.traits.frees_the_interpreter for task in tasks for model in task.models)
            results = stage.map(
                _run_task, fitter, tasks, seconds, in_blas=tasks is quick, is_native=is_native
            )
            for position, fits in results:
                task, n_done = tasks[position], len(done)
                left -= task.seconds
                for model, row in zip(task.models, fits, strict=True):
                    stores[model.name].add(task.splits, row)
                    waiting[model.name] -= 1
                    if not waiting[model.name] and model in asked:
                        done[model.name] = stores[model.name].finish(fitter, model)
                if so_far and n_done < len(done) < len(plan.candidates):
                    so_far(dict(done), left)
        for blend in (model for model in asked if model.name in blends):
            own = {key: stores[member.name] for key, member in blends[blend.name].items()}
            done[blend.name] = _blended(fitter, blend, splits, own)
    runtime.report(1)
    return {item.name: done[item.name] for item in plan.candidates}


def _blended(fitter: Fitter, blend: Model, splits: Splits, members: dict[str, "_Store"]) -> Predictions:
    """It needs no fit of its own."""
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
        together[model.columns, problem.is_fast(model) and not model.grid, numbers].append(model)
    quick: list[Task] = []
    slow: list[list[Task]] = []
    n_train = splits.outline.n_train
    for (_, is_quick, numbers), group in together.items():
        each = [Split.apparent(problem.n_rows), *(splits[number] for number in numbers)]
        for batch in [group] if is_quick else _sharing_preparation(problem, group, n_train):
            seconds = sum(fit_seconds(problem, model, n_train) for model in batch)
            if is_quick:
                size = _FAST_CELLS_PER_TASK / max(problem.n_rows, problem.predictors_of(batch[0]).width ** 2)
            else:
                size = _TASK_SECONDS / seconds
            n_tasks = -(-len(each) // int(np.clip(size, 1, _MOST_SPLITS_PER_TASK)))
            tasks = [
                Task(tuple(batch), tuple(each[place] for place in run), seconds * len(run))
                for run in np.array_split(np.arange(len(each)), n_tasks)
            ]
            quick.extend(tasks) if is_quick else slow.append(tasks)
    # The quickest models go first, so that there is something to show soon, and to keep after a cancel.
    slow.sort(key=lambda tasks: sum(task.seconds for task in tasks))
    return quick, [task for tasks in slow for task in tasks]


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
        sizes = (len(splits.test.rows), 0 if splits.extra is None else len(splits.extra.rows), splits.n_rows)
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
