"""A number, predicted by its mean."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.cells import is_number, numbers_in
from assess_core.errors import InputError
from assess_core.outcomes.association import with_a_number
from assess_core.outcomes.links import IDENTITY
from assess_core.outcomes.outcome import Form, LeakStrengths, Outcome, OutcomeOptions, Prediction
from assess_core.wording import counted, three_digits

_MOST_CROSSED = 1000


@dataclass(frozen=True, eq=False)
class Numeric(Outcome):
    kind = "numeric"
    label, gives, link = "a number", Prediction.MEAN | Prediction.NUMBER, IDENTITY
    metrics: ClassVar[tuple[str, ...]] = ("rmse", "mae", "mape", "r2", "calibration_slope", "bias")
    subgroup_metrics: ClassVar[tuple[str, ...]] = ("rmse", "mae", "bias")
    cohort_metrics: ClassVar[tuple[str, ...]] = ("rmse", "calibration_slope", "bias", "mae")
    squared_loss, fit_loss, level_metric, strength_metric = "rmse", "rmse", "bias", "r2"
    plain_model, task = "linear", "regressor"
    usual_models = ("baseline", "linear", "ridge")
    leak_strengths = LeakStrengths(0.99, 0.93, 0.8)
    predictions_name, practical_loss = "predictions", "mae"

    @classmethod
    def objection_to(cls, column: "pd.Series") -> str | None:
        """Why a column cannot be of this kind, if it cannot."""
        if is_number(column):
            return None
        return f"The outcome '{column.name}' holds text, so it cannot be predicted as {cls.label}."

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        return cls(cls._checked_values(column, options), name=str(column.name)), []

    @classmethod
    def _checked_values(cls, column: "pd.Series", options: OutcomeOptions) -> Floats:
        if objection := cls.objection_to(column):
            raise InputError(objection)
        if options.positive is not None:
            raise InputError(f"An outcome that is {cls.label} has no event class. Leave the event class out.")
        values = column.to_numpy(float)
        if values.min() == values.max():
            raise InputError(
                f"'{column.name}' is {values[0]:g} in every row, so there is nothing to predict."
            )
        return values

    def read_like(self, cells: "pd.Series", own_cells: "pd.Series") -> Floats:
        return numbers_in(cells)

    def is_sound(self) -> bool:
        return not self.classes

    @cached_property
    def codes(self) -> Indices:
        return np.zeros(len(self.values), np.intp)

    @property
    def to_fit(self) -> Floats:
        return self.values

    def predict(self, fitted: Any, x: Any) -> Floats:
        return np.asarray(fitted.predict(x), float).ravel()

    def scores(self, fitted: Any, x: Any) -> Floats:
        return self.predict(fitted, x)

    def form_of(self, *, is_probability: bool, is_label: bool = False) -> Form:
        return "number"

    def log_losses(self, predicted: Floats) -> Floats:
        """For normal errors, at the variance that makes them likeliest."""
        squares = self.loss(predicted)
        variance = float(squares.mean()) or math.nan
        return (math.log(2 * math.pi * variance) + squares / variance) / 2

    def dispersion(self, residuals: Floats, df: int) -> tuple[float, float]:
        return float(residuals @ residuals) / df, df

    def n_parameters(self, rank: Floats) -> Floats:
        """The variance counts too."""
        return rank + 1

    def regression(self, design: Floats, offset: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Least squares."""
        bread = np.linalg.pinv((design.T * weights) @ design)
        coefficients = bread @ (design.T @ (weights * (self.values - offset)))
        residuals = self.values - offset - design @ coefficients
        return coefficients, (design * residuals[:, None]) @ bread

    def crossed(self, predicted: Floats, weights: Floats) -> tuple[Self, Floats, Floats]:
        """Past a thousand rows, evenly spaced ones stand in."""
        step = math.ceil(len(weights) / _MOST_CROSSED)
        outcomes = np.argsort(self.values)[step // 2 :: step]
        predictions = np.argsort(predicted)[step // 2 :: step]
        pairs = np.outer(weights[outcomes], weights[predictions]).ravel()
        repeated = np.tile(predicted[predictions], len(outcomes))
        return self.take(np.repeat(outcomes, len(predictions))), repeated, pairs

    def unit(self, predicted: Floats) -> float:
        return math.sqrt(self.loss(predicted).mean())

    def strength(self, bins: Indices, ranks: Indices | None) -> float:
        return with_a_number(self.values, bins, ranks)

    def chance_of_strength(self, strength: float) -> float:
        """By Fisher's z, which needs a few rows."""
        n_rows = len(self.values)
        z = math.atanh(min(strength, 1 - 1e-9)) * math.sqrt(n_rows - 3) if n_rows > 8 else 0
        return math.erfc(z / math.sqrt(2))

    def size_inputs(self) -> dict[str, float]:
        """With negative values, a tenth of the mean is no useful margin."""
        if self.values.min() < 0:
            return {}
        relative = self.values / self.values.max()  # Only their ratio counts, and huge squares overflow.
        return {"mean": float(relative.mean()), "sd": float(relative.std(ddof=1))}

    @property
    def observed(self) -> Floats:
        return self.values

    def scored_columns(self, predicted: Floats, form: Form) -> dict[str, Any]:
        return {f"predicted_{self.name}": predicted}

    @property
    def state(self) -> str:
        return f"is {self.label}"

    def question(self) -> str:
        return f"{self.name} ({self.label}, in {counted(len(self.values), 'row')})"

    def subject(self, cases: str) -> str:
        return self.name

    def prediction_name(self, form: Form, at: int) -> str:
        return f"predicted {self.name}"

    def write(self, prediction: float) -> str:
        return three_digits(prediction)

    def leaf_words(self, means: Floats) -> dict[str, str]:
        return {f"Mean {self.name}": three_digits(means[0])}

    def effect_words(self) -> tuple[str, str]:
        return "Change", f"how much {self.name} grows"

    def usage(self, form: Form) -> list[str]:
        return ["predicted = model.predict(frame)"]

    def strength_words(self, strength: float) -> str:
        return f"a rank correlation of {strength:.{2 + (strength > 0.97)}f}"

    def default_meaning(self, cases: str) -> str:
        return f"The RMSE is the typical size of an error in {self.name}, with large errors counting most."
