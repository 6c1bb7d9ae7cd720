"""Fitting one of a plan's models again, on all rows or on one training part."""

from collections.abc import Mapping
from typing import Any

from sklearn.pipeline import Pipeline

from assess_core.data.dataset import Dataset
from assess_core.engine.fitter import Fitter, reason_for
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.plan import Plan
from assess_core.engine.problem import Problem
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.resampling.splits import Split


def training_split(plan: Plan) -> Split:
    if len(plan.splits) > 1:
        raise InputError(
            "fit_on='training' needs one test set, such as a test file or a holdout. These splits judge a "
            "way of fitting, and no single fit."
        )
    return plan.splits[0]


def fitter_for(plan: Plan, data: Dataset, model: Model) -> Fitter:
    if reason := model.refit_obstacle:
        raise InputError(reason)
    return Fitter(Problem.of(data, [model], plan.seed, forward=plan.splits.traits.is_ordered))


def fitted(fitter: Fitter, model: Model, split: Split | None = None) -> tuple[Pipeline, Mapping[str, Any]]:
    try:
        with one_quiet_thread():
            return fitter.pipeline(model, split)
    except (InputError, MemoryError):
        raise
    # An estimator may raise anything.
    except Exception as error:
        reason = reason_for(error).rstrip(".")
        raise InputError(f"{model.name} cannot be refitted: {reason}. Choose another model.") from error
