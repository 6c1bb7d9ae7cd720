"""Counts and amounts: numbers of zero or more, which grow in step with any exposure.

A model learns the rate for one unit of exposure. A row's prediction is that rate times its own exposure.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import is_number, numbers_in
from assess_core.errors import InputError
from assess_core.outcomes.association import with_a_number
from assess_core.outcomes.follow_up import unit_of
from assess_core.outcomes.links import LOG, newton_regression
from assess_core.outcomes.numeric import Numeric
from assess_core.outcomes.outcome import Form, OutcomeOptions, Prediction
from assess_core.wording import counted, three_digits

USUAL_POWER = 1.5
_LOWEST_SHARE = 0.001
"""Of the mean rate. A prediction of zero would make the deviance infinite."""
_BITS_OF_A_RATE = 30
_VARIED_EXPOSURE = 0.3
"""As the standard deviation of its log. With less, only their total tells rates from predictions."""
_LONG_TAIL = 5
"""The largest value over the typical one above zero."""
_FEWEST_BEHIND_THE_VARIANCE, _LOWEST_TAIL_INDEX = 10, 1.8
"""Below either, intervals covered too seldom in the coverage study."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Amount(Numeric):
    exposures: Floats
    """All 1 where no column gives them."""
    exposure: str | None = None
    """That column's name."""
    is_mostly_zero: bool = False
    """The rows above zero are then a stratum, as events are."""

    kind = "amount"
    label, gives, link = "an amount", Prediction.MEAN | Prediction.RATE, LOG
    power: ClassVar[float] = USUAL_POWER
    """The variance goes with this power of the mean (Tweedie 1984)."""
    metrics = ("deviance", "gini", "observed_expected", "calibration_slope", "rmse")
    subgroup_metrics = ("observed_expected", "gini", "deviance")
    # A deviance falls with the exposures, so it cannot say whether a model does as well on other rows.
    cohort_metrics = ("gini", "observed_expected", "calibration_slope", "deviance")
    fit_loss, practical_loss, level_metric = "deviance", "deviance", "observed_expected"
    plain_model, usual_models = "tweedie", ("baseline", "tweedie", "ridge")
    has_a_likelihood, takes_an_exposure = False, True

    @classmethod
    def of(cls, values: Floats, name: str, exposures: Floats | None, exposure: str | None) -> Self:
        return cls(
            values,
            name=name,
            exposures=np.ones(len(values)) if exposures is None else exposures,
            exposure=exposure,
            is_mostly_zero=bool(np.mean(values == 0) > 0.5),
        )

    @classmethod
    def objection_to(cls, column: "pd.Series") -> str | None:
        if is_number(column) and (n_negative := int((column < 0).sum())):
            return (
                f"'{column.name}' is negative in {counted(n_negative, 'row')}, which a count or an amount "
                "cannot be. Correct those rows, leave them out, or predict it as a number."
            )
        return super().objection_to(column)

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        values, name, exposure = cls._checked_values(column, options), str(column.name), options.exposure
        if exposure is None:
            return cls.of(values, name, None, None), []
        return cls.of(values, name, _checked_exposures(exposure), str(exposure.name)), []

    def read_like(self, cells: "pd.Series", own_cells: "pd.Series") -> Floats:
        values = super().read_like(cells, own_cells)
        return np.where(values < 0, np.nan, values)

    def of_other_rows(self, values: Floats, exposures: Floats | None) -> Self:
        return replace(
            self, values=values, exposures=np.ones(len(values)) if exposures is None else exposures
        )

    def is_sound(self) -> bool:
        return super().is_sound() and bool(self.values.min() >= 0 and self.exposures.min() > 0)

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        columns = {"exposure": self.exposures} if self.exposure else {}
        return columns, {"exposure": self.exposure}

    @classmethod
    def restored(cls, stored: Any, columns: Mapping[str, Floats]) -> Self:
        return cls.of(columns["outcome"], stored.column, columns.get("exposure"), stored.exposure)

    # Its rows

    def take(self, rows: Indices | Mask | slice) -> Self:
        return self.of_other_rows(self.values[rows], self.exposures[rows])

    @property
    def n_strata(self) -> int:
        return 2 if self.is_mostly_zero else 1

    @cached_property
    def codes(self) -> Indices:
        return ((self.values > 0) & self.is_mostly_zero).astype(np.intp)

    @property
    def sides(self) -> tuple[Floats, Floats]:
        return self.values, self.exposures

    @property
    def bulk(self) -> Floats:
        return np.where(self.codes == self.n_strata - 1, self.values, self.exposures)

    def exposed(self, rates: Floats) -> Floats:
        return rates * self.exposures

    def rates(self, predicted: Floats) -> Floats:
        """Rounded, or equal rates would come apart by the last digits of their exposures."""
        fractions, exponents = np.frexp(predicted / self.exposures)
        return np.asarray(np.ldexp(np.round(fractions * 2**_BITS_OF_A_RATE), exponents - _BITS_OF_A_RATE))

    def per_unit(self, sampling: Floats | None) -> tuple[Floats, Floats]:
        return self.values / self.exposures, self.exposures * (1 if sampling is None else sampling)

    def are_rates(self, given: Floats) -> bool:
        """Predictions for a row's own exposure grow in step with it."""
        usable = given > 0
        logs = np.log(self.exposures[usable])
        if self.exposure is None or len(logs) < 2:
            return False
        if logs.std() > _VARIED_EXPOSURE:
            return bool(np.polyfit(logs, np.log(given[usable]), 1)[0] < 0.5)
        totals = np.array([given[usable] @ self.exposures[usable], given[usable].sum()])
        return bool(np.abs(np.log(totals / self.values.sum())).argmin() == 0)

    def mean_rate(self, sampling: Floats | None = None) -> float:
        rates, weights = self.per_unit(sampling)
        return float(np.average(rates, weights=weights))

    # Fitting

    def for_a_fit(self, weights: Floats | None, *, of_hazards: bool) -> tuple[Self, slice, Floats | None]:
        rates, exposed = self.per_unit(weights)
        return self.of_other_rows(rates, None), slice(None), exposed if self.exposure else weights

    @property
    def rows_for_each_value(self) -> float:
        return len(self.values) / max(int(np.count_nonzero(self.values)), 1)

    def lowest_prediction(self, weights: Floats | None) -> float:
        return _LOWEST_SHARE * self.mean_rate(weights)

    def scores(self, fitted: Any, x: Any) -> Floats:
        return np.log(self.predict(fitted, x))

    # Judging

    def deviances(self, predicted: Floats, power: float) -> Floats:
        """Of each row's rate, times its exposure. NaN where a prediction is impossible."""
        observed, rates = self.values / self.exposures, predicted / self.exposures
        rates = np.where((rates > 0) | ((rates == 0) & (observed == 0)), rates, np.nan)
        ratios = np.divide(observed, rates, out=np.ones(len(rates)), where=observed > 0)
        if power == 1:
            halves = observed * np.log(ratios) - observed + rates
        else:
            own, fitted = observed ** (2 - power), rates ** (2 - power)
            halves = (own - fitted * ratios * (observed > 0)) / (1 - power) - (own - fitted) / (2 - power)
        return np.asarray(2 * halves * self.exposures)

    def misfits(self, predicted: Floats) -> Floats:
        return self.deviances(predicted, self.power)

    def log_losses(self, predicted: Floats) -> Floats:
        """Up to the dispersion and a constant."""
        return self.misfits(predicted) / 2

    def is_all_but_certain(self, predicted: Floats, within: float) -> Mask:
        return predicted < within * float(self.values.mean())

    def n_parameters(self, rank: Floats) -> Floats:
        return rank

    def regression(self, design: Floats, offset: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Of the log rate. Poisson's equations make the predicted total equal the observed one."""
        if not (scale := self.values.mean()) > 0:
            return np.full(design.shape[1], np.nan), design * np.nan
        # The fit starts from the right total, since Newton's steps are short where a rate is far too high.
        offset = offset + np.log(self.exposures / scale)
        start = -math.log(np.average(np.exp(offset), weights=weights))
        return newton_regression(LOG, self.values / scale, design, offset, weights, start)

    def crossed(self, predicted: Floats, weights: Floats) -> tuple[Self, Floats, Floats]:
        """Each outcome keeps its exposure, and meets every predicted rate."""
        outcomes, rates, pairs = super().crossed(self.rates(predicted), weights)
        return outcomes, outcomes.exposed(rates), pairs

    def unit(self, predicted: Floats) -> float:
        return 1

    def strength(self, bins: Indices, ranks: Indices | None) -> float:
        return with_a_number(self.values / self.exposures, bins, ranks)

    @cached_property
    def caution(self) -> str:
        if not _has_a_heavy_tail(self.values):
            return ""
        return (
            f"A few very large values of '{self.name}', up to {three_digits(self.values.max())}, decide much "
            "of these figures, so their intervals may be too narrow. Cap the largest values, or add rows."
        )

    # Words

    @property
    def per(self) -> str:
        """To follow a rate."""
        return f"per {unit_of(self.exposure) or f'unit of {self.exposure}'}" if self.exposure else "per row"

    @property
    def rate_name(self) -> str:
        return f"{self.name} {self.per}" if self.exposure else self.name

    @property
    def state(self) -> str:
        return f"is {self.label}" + (f", with the exposure {self.exposure}" if self.exposure else "")

    def question(self) -> str:
        mean = f"{three_digits(self.mean_rate())} {self.per}"
        return f"{self.name} ({self.label} that averages {mean}, in {counted(len(self.values), 'row')})"

    def prediction_name(self, form: Form, at: int) -> str:
        return f"prediction of {self.name}"

    def model_output_name(self, form: Form, at: int) -> str:
        return f"prediction of {self.rate_name}"

    def leaf_words(self, means: Floats) -> dict[str, str]:
        return {f"Mean {self.rate_name}": three_digits(means[0])}

    def effect_words(self) -> tuple[str, str]:
        return "Rate ratio", f"what the mean of {self.name} {self.per} is multiplied by"

    def usage(self, form: Form) -> list[str]:
        remark = f"  # For each row's own {self.exposure!r}." if self.exposure else ""
        return [f"predicted = model.predict(frame){remark}"]

    @property
    def what_is_ruled_out(self) -> str:
        return "a value above zero"

    def of_stratum(self, code: int) -> str:
        return f" with {self.name} {'above' if code else 'at'} zero" if self.is_mostly_zero else ""

    @property
    def strata_names(self) -> list[str]:
        return [f"{self.name} is zero", f"{self.name} is above zero"] if self.is_mostly_zero else []

    @property
    def method_words(self) -> list[str]:
        family = "Poisson's" if self.power == 1 else f"Tweedie's with a power of {self.power:g}"
        rates = f"Models were fitted to {self.name} {self.per}, weighted by that exposure."
        return [
            f"Unless another power is named, the deviance is {family}.",
            *([rates] if self.exposure else []),
        ]

    def default_meaning(self, cases: str) -> str:
        return f"The deviance is how badly the predictions of {self.name} fit: the lower, the better."


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Amount):
    kind, label, power, has_a_likelihood = "count", "a count", 1, True
    plain_model, usual_models = "poisson", ("baseline", "poisson", "ridge")

    @classmethod
    def objection_to(cls, column: "pd.Series") -> str | None:
        if objection := super().objection_to(column):
            return objection
        if n_fractions := np.count_nonzero(column.to_numpy(float) % 1):
            return (
                f"'{column.name}' is not a whole number in {counted(int(n_fractions), 'row')}, so it is no "
                "count. Predict it as an amount."
            )
        return None

    def log_losses(self, predicted: Floats) -> Floats:
        from scipy.special import gammaln, xlogy

        return np.asarray(predicted - xlogy(self.values, predicted) + gammaln(self.values + 1))

    def overdispersion(self, predicted: Floats, n_parameters: float) -> float:
        """Pearson's, as in R's quasipoisson."""
        pearson = float((self.loss(predicted) / predicted).sum())
        return max(pearson / max(len(self.values) - n_parameters, 1), 1)


def _checked_exposures(column: "pd.Series") -> Floats:
    exposures = numbers_in(column)
    if n_wrong := int((~(exposures > 0)).sum()):
        problem = "is zero or less" if is_number(column) else "is not a number above zero"
        raise InputError(
            f"The exposure '{column.name}' {problem} in {counted(n_wrong, 'row')}, where nothing can have "
            f"happened. Correct those rows, or leave them out by the rule '{column.name} <= 0'."
        )
    return exposures


def _has_a_heavy_tail(values: Floats) -> bool:
    """Whether a few rows make up the variance, or Hill's (1975) index says that such rows are due."""
    above = np.sort(values[values > 0])[::-1] / values.max()
    if len(above) < 2 or np.median(above) > 1 / _LONG_TAIL:
        return False
    if (above**2).sum() ** 2 < _FEWEST_BEHIND_THE_VARIANCE * (above**4).sum():
        return True
    top = above[: min(max(round(2 * math.sqrt(len(above))), 30), len(above) // 2) + 1]
    return bool(np.log(top[:-1] / top[-1]).mean() > 1 / _LOWEST_TAIL_INDEX)
