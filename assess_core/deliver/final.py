"""The chosen model, refitted on all rows: resampling judges a recipe, and the final fit uses every row."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from assess_core.arrays import Floats
from assess_core.assessment import Assessment
from assess_core.data.dataset import Dataset
from assess_core.deliver.intake import intake
from assess_core.deliver.provenance import changed_libraries
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.plan import Plan
from assess_core.engine.problem import Problem
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.models import fitting
from assess_core.models.candidates import Candidate, Model, Ready
from assess_core.models.coding import category_types
from assess_core.wording import listed

_SAME_PREDICTION = 1e-3


@dataclass(frozen=True, eq=False)
class FinalModel:
    result: Assessment
    candidate: Candidate
    pipeline: Pipeline | None
    """None for an existing score, which needs no fit."""
    tuned: Mapping[str, Any] = field(default_factory=dict)
    cautions: tuple[str, ...] = ()
    """Where the refit may not be the model that the study assessed."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.candidate.columns or ())

    @property
    def description(self) -> str:
        name, data = self.candidate.name, self.result.data
        if self.pipeline is None:
            return f"{name} was made elsewhere, so nothing is fitted."
        settings = listed(f"{setting} = {value}" for setting, value in self.tuned.items())
        tuning = f" Tuning on those rows chose {settings}." if settings else ""
        both = "" if data.first_test_row is None else ", those of the test file included"
        return f"{name} is refitted on all {data.n_rows:,} rows{both}.{tuning}"

    def predict(self, frame: pd.DataFrame) -> Floats:
        """Numbers, values for the event, or a probability for each class. A score stays on its own scale."""
        if isinstance(self.candidate, Ready):
            return self.candidate.read(frame, self.result.data)
        with one_quiet_thread():
            return fitting.predict(self.pipeline, frame, self.result.data.kind)

    def as_pickle(self) -> bytes:
        """The pipeline, for `pickle.load` or `joblib.load`. This package itself never loads one."""
        return pickle.dumps(self.pipeline)


@remembered(16)
def fit_final(result: Assessment, name: str, *, runtime: Runtime | None = None) -> FinalModel:
    """Raises InputError where the model cannot be fitted again."""
    result.require(name)
    candidate = result.held_out[name].candidate
    if isinstance(candidate, Ready):
        return FinalModel(result, candidate, None)
    fitter = fitter_for(result.plan, result.data, candidate)
    seconds = fit_seconds(fitter.problem, candidate, result.data.n_rows)
    ((_, (pipeline, tuned)),) = (runtime or Runtime(workers=1)).map(fitted, fitter, [candidate], [seconds])
    if "prepare" in pipeline.named_steps:
        first = intake(fitter.problem.predictors_of(candidate), result.data)
        pipeline = Pipeline([("read", first), *pipeline.steps])
    elif candidate.columns:
        first = FunctionTransformer(pd.DataFrame.filter, kw_args={"items": list(candidate.columns)})
        if candidate.needs_category_types:
            types = category_types(fitter.problem.predictors_of(candidate), result.data.frame)
            first = make_pipeline(first, FunctionTransformer(pd.DataFrame.astype, kw_args={"dtype": types}))
        pipeline = Pipeline([("read", first), *pipeline.steps])
    # The estimator knows the classes only by number.
    pipeline.class_names_ = list(result.data.classes)
    unchecked = FinalModel(result, candidate, pipeline)
    return FinalModel(result, candidate, pipeline, tuned, tuple(_cautions(unchecked)))


def fitter_for(plan: Plan, data: Dataset, model: Model) -> Fitter:
    if reason := model.refit_obstacle:
        raise InputError(reason)
    return Fitter(Problem.of(data, [model], plan.seed, forward=plan.splits.traits.is_ordered))


def fitted(fitter: Fitter, model: Model) -> tuple[Pipeline, Mapping[str, Any]]:
    try:
        with one_quiet_thread():
            return fitter.pipeline(model)
    except (InputError, MemoryError):
        raise
    # An estimator may raise anything.
    except Exception as error:
        reason = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(f"{model.name} cannot be refitted: {reason}. Choose another model.") from error


def _cautions(final: FinalModel) -> list[str]:
    result, cautions = final.result, []
    if changed := changed_libraries(result):
        cautions.append(f"Library versions have changed since the study was run: {listed(changed)}.")
    stored = result.predictions[final.candidate.name].apparent
    gap = np.abs(final.predict(result.data.frame.iloc[result.data.rows]) - stored).max()
    scale = 1 if result.data.classes else result.data.target.values.std()
    if gap > _SAME_PREDICTION * scale:
        cautions.append(
            f"On the study's own rows, the refit's values differ from the stored ones by up to {gap:.2g}. "
            "Run the assessment again before relying on its figures."
        )
    elif changed and not np.isnan(gap):
        cautions[0] += " The refit still gives the stored predictions for the study's own rows."
    return cautions
