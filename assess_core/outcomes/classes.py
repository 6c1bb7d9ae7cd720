"""What outcomes of classes share, however many they have."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_label, as_labels, as_numbers, is_number, lacking
from assess_core.errors import InputError
from assess_core.outcomes.association import RESTATES, log_choose, with_a_class
from assess_core.outcomes.labels import class_codes, class_key, spelling_variants
from assess_core.outcomes.links import LOGIT, newton_regression
from assess_core.outcomes.outcome import Form, Outcome
from assess_core.wording import percent, quoted

MAX_CLASSES = 50
_SMALLEST_PROBABILITY = np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Classes(Outcome):
    link, predictions_name, practical_loss = LOGIT, "probabilities", "cost"
    squared_loss, fit_loss, level_metric, strength_metric = "brier", "brier", "observed_expected", "auc"
    subgroup_metrics: ClassVar[tuple[str, ...]] = (
        "auc",
        "sensitivity",
        "specificity",
        "precision",
        "flagged",
        "events",
        "predicted",
    )
    cohort_metrics: ClassVar[tuple[str, ...]] = (
        "auc",
        "calibration_slope",
        "observed_expected",
        "calibration_intercept",
        "brier",
    )
    plain_model, task = "logistic", "classifier"
    usual_models: ClassVar[tuple[str, ...]] = ("baseline", "lda", "logistic", "ridge")

    def read_like(self, cells: "pd.Series", own_cells: "pd.Series") -> Floats:
        # The table's own labels count too, since several of them may form one class.
        firsts = np.flatnonzero(~own_cells.duplicated().to_numpy())
        own = zip(self.codes[firsts], own_cells.iloc[firsts], strict=True)
        return class_codes(cells, [*enumerate(self.classes), *own])

    def scores_in(self, cells: "pd.Series", own_type: Any) -> Floats | None:
        """Infinity and ordered categories can rank classes."""
        if isinstance(own_type, pd.CategoricalDtype) and own_type.ordered:
            places = {as_label(level): place for place, level in enumerate(own_type.categories, 1)}
            return as_numbers(as_labels(cells).map(places))
        return (
            cells.to_numpy(float, na_value=np.nan) if is_number(cells) else super().scores_in(cells, own_type)
        )

    def is_sound(self) -> bool:
        are_distinct = len(set(self.classes)) == len(self.classes) <= MAX_CLASSES
        return are_distinct and np.array_equal(np.unique(self.values), np.arange(len(self.classes)))

    @cached_property
    def codes(self) -> Indices:
        return self.values.astype(np.intp)

    @property
    def to_fit(self) -> Indices:
        return self.codes

    def scores(self, fitted: Any, x: Any) -> Floats:
        return np.asarray(fitted.decision_function(x), float)

    def form_of(self, *, is_probability: bool, is_label: bool = False) -> Form:
        return "label" if is_label else "probability" if is_probability else "score"

    def log_losses(self, predicted: Floats) -> Floats:
        return np.asarray(-np.log(np.maximum(self._chance_given(predicted), _SMALLEST_PROBABILITY)))

    @abstractmethod
    def _chance_given(self, predicted: Floats) -> Floats:
        """To what happened in each row."""

    def is_all_but_certain(self, predicted: Floats, within: float) -> Mask:
        chances = predicted.reshape(len(predicted), -1)
        return np.asarray(np.minimum(chances, 1 - chances).min(axis=1) < within)

    def dispersion(self, residuals: Floats, df: int) -> tuple[float, float]:
        return 1, math.inf

    def n_parameters(self, rank: Floats) -> Floats:
        return rank * self.n_equations

    def regression(self, design: Floats, offset: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Logistic. It is for one event against the rest."""
        if not np.ptp(self.values):
            return np.full(design.shape[1], np.nan), design * np.nan
        return newton_regression(LOGIT, self.values, design, offset, weights)

    def crossed(self, predicted: Floats, weights: Floats) -> tuple[Self, Floats, Floats]:
        outcomes = np.repeat(np.arange(float(self.n_strata)), len(predicted))
        pairs = np.outer(np.bincount(self.codes, weights, self.n_strata), weights).ravel()
        return replace(self, values=outcomes), np.concatenate([predicted] * self.n_strata), pairs

    def unit(self, predicted: Floats) -> float:
        return 1

    def strength(self, bins: Indices, ranks: Indices | None) -> float:
        """Twice the AUC less one, for the event or averaged over the classes."""
        events = [1] if self.event else range(self.n_strata)
        return float(np.mean([with_a_class(self.codes == event, bins, ranks) for event in events]))

    def chance_of_strength(self, strength: float) -> float:
        n_rows, typical = len(self.values), int(np.sort(self.counts)[(self.n_strata - 1) // 2])
        if strength >= RESTATES:
            return 2 * math.exp(-log_choose(n_rows, typical))
        z = strength * math.sqrt(3 * typical * (n_rows - typical) / (n_rows + 1))
        return math.erfc(z / math.sqrt(2))

    def size_inputs(self) -> dict[str, float]:
        """Of several classes, the rarest stands for the event."""
        return {"prevalence": float(self.counts[1] if self.event else self.counts.min()) / len(self.values)}

    @property
    def observed(self) -> np.ndarray:
        return np.array(self.classes)[self.codes]

    @property
    def state(self) -> str:
        return f"has {len(self.classes)} classes"

    def prediction_name(self, form: Form, at: int) -> str:
        return f"chance of {class_name(self.name, self.classes[at])}" if form == "probability" else "score"

    def write(self, prediction: float) -> str:
        return percent(prediction)

    def leaf_words(self, means: Floats) -> dict[str, str]:
        shares = zip(self.classes, means, strict=True)
        return {f"Share '{label}'": f"{share:.0%}" for label, share in shares if self.event in (None, label)}

    def strength_words(self, strength: float) -> str:
        return f"an AUC of {(1 + strength) / 2:.{2 + (strength > 0.94)}f}"

    def of_stratum(self, code: int) -> str:
        return f" of class '{self.classes[code]}'"


def read_classes(column: "pd.Series") -> tuple[Indices, list[str], list[str]]:
    """Each row's code, the classes in sorted order under their commonest spellings, and notes."""
    codes, distinct = pd.factorize(column)
    labels = [as_label(value) for value in distinct]
    commonest: dict[str, str] = {}
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        commonest.setdefault(class_key(labels[code]), labels[code].strip())
    positions = {key: position for position, key in enumerate(sorted(commonest))}
    classes = [commonest[key] for key in positions]
    _check_class_count(str(column.name), classes)
    notes = [f"{quoted(each)} are taken as spellings of one class." for each in spelling_variants(labels)]
    return np.array([positions[class_key(label)] for label in labels])[codes], classes, notes


def _check_class_count(name: str, classes: list[str]) -> None:
    if len(classes) == 1:
        raise InputError(
            f"The outcome '{name}' has only one class, '{classes[0]}', so there is nothing to predict. "
            "Choose another column, or add rows of the other class."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The outcome '{name}' has {len(classes):,} classes ({quoted(classes, most=3)}), and the limit "
            f"is {MAX_CLASSES}. Choose another column or, if it should be a number, leave out the event "
            "class and correct the cells that hold text."
        )


def class_name(column: str, label: str) -> str:
    """For a sentence. A label such as 1 or yes means nothing without its column."""
    is_an_answer = label.casefold() in ("yes", "no", "true", "false")
    is_a_code = len(label) < 2 or not label.strip("-.0123456789")
    return f"{column} = {label}" if is_an_answer or is_a_code else f"'{label}'"


def labelled(labels: tuple[str, ...], codes: Indices, predicted: Floats) -> "pd.Series":
    """A column of calls. A row without a prediction has none."""
    return pd.Series(np.array(labels)[codes], dtype="str").mask(lacking(predicted))
