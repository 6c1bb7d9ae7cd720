"""The pipeline that is handed over, whose `predict` makes the study's calls."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from assess_core.arrays import Floats, Indices
from assess_core.errors import InputError
from assess_core.portable import Portable
from assess_core.preparation.encoders import Encoder
from assess_core.preparation.steps import Preparation
from assess_core.wording import counted


@dataclass(frozen=True)
class CutOff(Portable):
    """The likeliest of the event's classes from the threshold up, and below it that of the others."""

    events: tuple[int, ...]
    threshold: float

    def __call__(self, values: Floats) -> Indices:
        if values.ndim == 1:  # A score for the second of two classes.
            return (values >= self.threshold).astype(int)
        is_flagged = values[:, list(self.events)].sum(axis=1).clip(max=1) >= self.threshold
        is_allowed = np.isin(np.arange(values.shape[1]), self.events) == is_flagged[:, None]
        return np.asarray(np.where(is_allowed, values, -np.inf).argmax(axis=1))


@dataclass(frozen=True)
class LeastCost(Portable):
    """The class with the least expected cost; the first of equals."""

    costs: tuple[tuple[float, ...], ...]
    """True classes down, and calls across."""

    def __call__(self, values: Floats) -> Indices:
        return np.asarray((values @ np.array(self.costs)).round(12).argmin(axis=1))


class FinalPipeline(Portable, Pipeline):  # type: ignore[misc]
    """A scikit-learn pipeline. With classes, `predict` gives positions in `class_names_`, by `rule_`."""

    rule_: CutOff | LeastCost | None = None
    exposure_: Preparation | None = None
    """Reads the column by which each row's rate is multiplied."""

    def predict(self, X: Any, **params: Any) -> Any:
        if self.exposure_ is not None:
            ((name, exposures),) = self.exposure_(X).items()
            if n_wrong := int((~(exposures > 0)).sum()):
                raise InputError(
                    f"'{name}' is blank, zero or less in {counted(n_wrong, 'row')}. Correct them."
                )
            return super().predict(X, **params) * exposures.to_numpy(float)
        if self.rule_ is None:
            return super().predict(X, **params)
        for method in ("predict_proba", "decision_function"):
            if hasattr(self, method):
                return self.rule_(getattr(self, method)(X, **params).astype(float))
        return self.rule_(super().predict(X, **params))


def as_step(description: Preparation | Encoder) -> Any:
    return FunctionTransformer(description, feature_names_out=description.names)
