"""A weighted mean of fitted pipelines. It travels inside a downloaded model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from assess_core.arrays import Floats
from assess_core.portable import Portable


class Blend(Portable, BaseEstimator):  # type: ignore[misc]
    """scikit-learn's voting estimators would fit their members again."""

    def __init__(self, members: Mapping[str, Any], weights: Mapping[str, float]) -> None:
        self.members, self.weights = members, weights

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any) -> None:
        raise TypeError("A blend is fitted by running the study again, which also learns its weights.")

    def _mean(self, method: str, X: Any) -> Floats:
        shares = (self.weights[name] * getattr(member, method)(X) for name, member in self.members.items())
        return np.asarray(sum(shares), float)


class BlendedRegressor(RegressorMixin, Blend):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        return self._mean("predict", X)


class BlendedClassifier(ClassifierMixin, Blend):  # type: ignore[misc]
    @property
    def classes_(self) -> Any:
        return next(iter(self.members.values())).classes_

    def predict_proba(self, X: Any) -> Floats:
        return self._mean("predict_proba", X)

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
