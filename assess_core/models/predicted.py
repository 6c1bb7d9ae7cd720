"""Predictions that were made in another tool."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, as_numbers, is_number, lacking
from assess_core.data.arguments import column_name
from assess_core.data.columns import within_reach
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.models.types import UNDECLARED, ModelType
from assess_core.outcomes import Prediction
from assess_core.outcomes.outcome import Form
from assess_core.wording import quoted

ROUNDING = 1e-6


@dataclass(frozen=True)
class Predicted:
    """A model's predictions, made elsewhere. With a `fold` role, each is judged in the fold that held it out.

    Parameters
    ----------
    source : a column with the event's probability, a number or a label; or each class's column of
        probabilities, by class.
    name : the model's name in tables and charts; by default the column's.
    labels : a column of the classes that the model itself called. They are judged unless a threshold is set.
    fold : a column of the model's own folds, where they are not those of the `fold` role.

    Examples
    --------
    >>> rows = {"obs": ["no", "yes"] * 20, "p": [0.2, 0.7, 0.6, 0.5] * 10}
    >>> assess(Dataset(pd.DataFrame(rows), "obs"), [Predicted("p", name="boost")]).summary()
    """

    source: str | Mapping[Any, str]
    _: KW_ONLY
    name: str = ""
    labels: str | None = None
    fold: str | None = None
    is_fitted: ClassVar[bool] = False
    higher_is_positive: ClassVar[bool] = True
    refit_obstacle: ClassVar[None] = None
    traits: ClassVar[ModelType] = UNDECLARED

    def __post_init__(self) -> None:
        source = self.source
        if isinstance(source, Mapping):
            source = {as_label(label): column_name(column) for label, column in source.items()}
        object.__setattr__(self, "source", source if isinstance(source, dict) else column_name(source))
        if not self.columns:
            raise InputError(
                "Predicted takes a column, or one for each class, as in {'A': 'p_a', 'B': 'p_b'}."
            )
        object.__setattr__(self, "name", str(self.name or ", ".join(self.columns)))

    def __hash__(self) -> int:
        return hash((self.columns, self.name))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.source.values()) if isinstance(self.source, Mapping) else (self.source,)

    @property
    def all_columns(self) -> tuple[str, ...]:
        return (*self.columns, *filter(None, (self.labels, self.fold)))

    def size(self, data: Dataset) -> tuple[float, int]:
        """Unknown, so no other is preferred as simpler, and nor is this."""
        return 1, 1

    def oriented(self, values: Any) -> Any:
        return values

    def is_refitted(self, data: Dataset) -> bool:
        return data.folds is not None

    def form(self, data: Dataset) -> Form:
        return _form(data, self)

    def values(self, data: Dataset) -> Floats:
        """For the rows in use. A case is NaN if any of its rows lacks a prediction."""
        every = self.in_every_row(data)
        values = every[data.rows]
        if data.folds is not None:
            values[data.folds.rows[lacking(every[data.folds.cells])]] = np.nan
        return values

    def in_every_row(self, data: Dataset) -> Floats:
        """For all of the frame."""
        return _in_every_row(data, self)

    def read(self, frame: pd.DataFrame, data: Dataset) -> Floats:
        """A table's predictions, in the shape of a fitted model's. A label is a probability of 1."""
        if isinstance(self.source, Mapping):
            chances = self.as_given(frame, data)
            with np.errstate(all="ignore"):
                totals = chances.sum(axis=1, keepdims=True)
                chances = np.where(np.abs(totals - 1) < 1e-12, chances, chances / totals)
            chances[~np.isfinite(chances).all(axis=1) | (chances < 0).any(axis=1)] = np.nan
            return data.target.from_chances(chances)
        cells = frame[self.source]
        if (form := self.form(data)) == "label":
            codes = data.outcomes_in(cells)[:, None]
            is_class = np.where(np.isnan(codes), np.nan, codes == np.arange(data.target.n_strata))
            return data.target.from_chances(is_class)
        if form == "score":
            return within_reach(pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan))
        values = _numbers(cells)
        return values.clip(0, 1) if form == "probability" and _are_chances(values) else values

    def as_given(self, frame: pd.DataFrame, data: Dataset) -> Floats:
        """A column for each class, before the rows are made to sum to 1."""
        assert isinstance(self.source, Mapping)
        codes = data.outcomes_in(pd.Series(list(self.source)))
        if strange := [label for label, code in zip(self.source, codes, strict=True) if np.isnan(code)]:
            raise InputError(
                f"{self.name} predicts {quoted(strange)}, but the classes are {quoted(data.classes)}."
            )
        chances = np.zeros((len(frame), data.target.n_strata))
        for column, code in zip(self.columns, codes.astype(int), strict=True):
            chances[:, code] += _numbers(frame[column])
        absent = np.setdiff1d(np.arange(data.target.n_strata), codes).astype(int)
        if len(absent) and data.target.n_equations > 1:
            raise InputError(
                f"{self.name} has no column for {quoted(data.classes[code] for code in absent)}. Add it."
            )
        chances[:, absent] = 1 - chances.sum(axis=1, keepdims=True)
        return chances


@remembered(64)
def _in_every_row(data: Dataset, predicted: Predicted) -> Floats:
    predicted.form(data)
    return predicted.read(data.frame, data)


@remembered(64)
def _form(data: Dataset, predicted: Predicted) -> Form:
    data.require(predicted.all_columns)
    if data.outcome in predicted.columns:
        raise InputError(f"'{data.outcome}' is the outcome, so it cannot be a prediction too.")
    if isinstance(predicted.source, Mapping):
        data.target.require(Prediction.CLASSES, f"A column for each class, as {predicted.name} has,")
        return "probability"
    cells = data.frame[predicted.source]
    numbers = _numbers(cells)
    is_numeric = 2 * np.isfinite(numbers).sum() > cells.count()
    if data.target.offers(Prediction.MEAN):
        if not is_numeric:
            raise InputError(f"'{predicted.source}' holds no numbers, so it cannot predict '{data.outcome}'.")
        return "number"
    distinct = pd.Series(cells.dropna().unique())
    is_whole = not is_numeric or not (numbers[np.isfinite(numbers)] % 1).any()
    if is_whole and len(distinct) <= 2 * data.target.n_strata + 50 * (not is_numeric):
        known = data.outcomes_in(distinct)
        if not is_numeric or 2 * np.isfinite(known).sum() > len(known):
            return "label"
    if data.target.n_equations > 1 or not is_numeric:
        raise InputError(
            f"'{predicted.source}' does not hold the labels of '{data.outcome}'. For probabilities of "
            f"{data.target.n_strata} classes, give a column for each."
        )
    return "probability" if _are_chances(numbers[data.wanted]) else "score"


def _numbers(cells: "pd.Series") -> Floats:
    return as_numbers(cells if is_number(cells) else pd.to_numeric(cells, errors="coerce"))


def _are_chances(values: Floats) -> bool:
    return not (np.abs(values - 0.5) > 0.5 + ROUNDING).any()
