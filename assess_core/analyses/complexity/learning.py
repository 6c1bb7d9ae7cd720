"""Would more rows help? One model, fitted on growing shares of each training part."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.refitting import lone_model, quick_scheme, without_test_file
from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import Plan, make_plan
from assess_core.engine.run import run_plan
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.estimates import checked_method
from assess_core.inference.evidence import Evidence
from assess_core.inference.model_run import ModelRun, form_obstacle, yardstick
from assess_core.metrics.options import configured
from assess_core.metrics.types import MetricType
from assess_core.resampling.splits import RowSets, Split
from assess_core.resampling.units import Units
from assess_core.wording import with_interval

SHARES = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
_MOST_SHARES = 50
_FEWEST_UNITS_OF_A_CLASS = 3


def learning_curve(
    data: Dataset,
    model: Any,
    scheme: Any = None,
    *,
    shares: Iterable[float] = SHARES,
    seed: int = 0,
    runtime: Runtime | None = None,
) -> "LearningCurve":
    """Training and held-out performance as the training rows grow. Every size is tested on the same rows.

    Parameters
    ----------
    data : the table and its outcome.
    model : a catalogue key, a `Model` or a scikit-learn estimator.
    scheme : as for `complexity_curve`, but neither a bootstrap nor a leave-out scheme.
    shares : the shares of each training part to fit on, as whole groups. The whole part is always added.
    seed : fixes every number, whatever the workers.
    runtime : where to run, and how to follow or cancel the run.

    Examples
    --------
    >>> learning_curve(example("heart"), "lda")
    """
    chosen, runtime, asked = lone_model(data, model), runtime or Runtime(), list(shares)
    if len(asked) > _MOST_SHARES or not all(
        isinstance(each, Real) and 0 < float(each) <= 1 for each in asked
    ):
        raise InputError(f"shares must be at most {_MOST_SHARES} numbers above 0 and up to 1, such as 0.5.")
    data = without_test_file(data) if scheme is None else data
    plan = make_plan(data, [chosen], quick_scheme(data) if scheme is None else scheme, seed=seed)
    if not plan.splits.traits.has_plain_parts:
        raise InputError("A learning curve needs cross-validation or a holdout. Choose such a scheme.")
    rng = np.random.default_rng(seed)
    queues = [(split.train, _places(data, split, rng)) for split in plan.splits]
    sizes: dict[int, RowSets] = {}
    for share in sorted({*asked, 1.0}):
        trains = RowSets.of([train[places <= share] for train, places in queues])
        sizes[round(trains.sizes.mean())] = trains
    if len(sizes) < 2:
        raise InputError("A learning curve needs at least two sizes. Give a smaller share, or add rows.")
    held_out = {}
    for place, (size, trains) in enumerate(sizes.items()):
        splits = replace(plan.splits, train=trains, extra=trains)
        stage = runtime.stage(place / len(sizes), (place + 1) / len(sizes))
        predictions = run_plan(replace(plan, splits=splits), stage)[chosen.name]
        # The whole training parts stay in place, so that all sizes share one correction and can be paired.
        held_out[size] = ModelRun(
            replace(plan, splits=replace(plan.splits, extra=trains)), chosen, predictions
        )
    return LearningCurve(plan, held_out)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """`metric` is a key such as "auc"; by default the Brier score, or the RMSE for a numeric outcome."""

    plan: Plan
    runs: dict[int, ModelRun]
    """By the mean number of training rows, from the fewest."""

    def summary(self, metric: str | None = None, *, level: float = 0.95) -> pd.DataFrame:
        """A row for each number of training rows: estimate, lower, upper and training."""
        evidence = self._evidence(metric)
        table = evidence.summary(level).drop(columns="apparent")
        table["training"] = [_on_training_rows(each, evidence.metric) for each in self.runs.values()]
        return table.set_axis(pd.Index(list(self.runs), name="rows"))

    def text(self, metric: str | None = None, *, level: float = 0.95) -> str:
        """Whether more rows would help, judged by what the last doubling gained."""
        if self.plan.models[0].is_plain_baseline:
            return "Not this model, which ignores the predictors. More rows might still reveal a weak signal."
        evidence = self._evidence(metric)
        *smaller, full = self.runs
        half = min(smaller, key=lambda size: abs(size - full / 2))
        found, noun = evidence.between(str(full), str(half)), evidence.metric.noun
        if math.isnan(found.se):
            reason = evidence.estimates[str(full)].note or evidence.estimates[str(half)].note
            return f"There is no telling, since the model {reason}."
        gain = found.interval(level).times(evidence.metric.sign)
        negligible = evidence.metric.negligible or math.inf
        if not evidence.metric.higher_is_better:
            # With rare events a loss is small to begin with, and so is any gain that matters.
            share = 2 * evidence.metric.negligible_share
            negligible = min(negligible, share * evidence.estimates[str(full)].value)
        change = with_interval(*gain, level=level)
        step = f"From {half:,} to {full:,} training rows, the gain in {noun} is {change}"
        if gain.upper <= negligible:
            return f"Hardly. {step}, so the curve has levelled off. Better predictors would do more."
        if gain.lower > 0:
            return f"Probably yes. {step}. Each further doubling usually gains less than the last."
        return f"It is not clear. {step}, which could be nothing or could be worth having."

    def metric(self, key: str | None = None) -> MetricType:
        """The metric's description. Internal."""
        return configured(key or self.plan.data.target.fit_loss, self.plan.data.target)

    def _evidence(self, key: str | None) -> Evidence:
        metric = self.metric(key)
        by_name = {str(size): each for size, each in self.runs.items()}
        return Evidence(
            self.plan, by_name, metric, checked_method(yardstick(self.plan).held_out, metric, None)
        )


def _places(data: Dataset, split: Split, rng: np.random.Generator) -> Floats:
    """Each training row's place, from 0 to 1, in a queue of whole units that keeps the classes' shares."""
    units = Units.within(split.train, data.target, data.units)
    places = np.empty(units.count)
    for members in units.shuffled(rng, stratify=True):
        places[members] = (np.arange(len(members)) + 0.5) / len(members)
        places[members[:_FEWEST_UNITS_OF_A_CLASS]] = 0
    return places[units.rows(np.arange(units.count))]


def _on_training_rows(held_out: ModelRun, metric: MetricType) -> float:
    if held_out.failure or form_obstacle(held_out.held_out, metric):
        return math.nan
    return float(np.mean([metric(held_out.extra(split)) for split in range(len(held_out.plan.splits))]))
