"""Three or more grades in an order, from the lowest. An event is a grade or any above it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.errors import InputError
from assess_core.outcomes.labels import as_value, class_codes
from assess_core.outcomes.multiclass import Multiclass
from assess_core.outcomes.orders import usual_order
from assess_core.outcomes.outcome import Form, OutcomeOptions, Prediction
from assess_core.wording import counted, quoted


@dataclass(frozen=True, eq=False)
class Ordinal(Multiclass):
    kind, label, gives = "ordinal", "ordered grades", Prediction.CHANCES | Prediction.GRADES
    metrics = ("ranked_probability", "weighted_kappa", "auc", "log_loss", "accuracy")
    subgroup_metrics = ("ranked_probability", "weighted_kappa", "sensitivity", "specificity", "events")
    cohort_metrics = ("ranked_probability", "weighted_kappa", "calibration_slope", "observed_expected")
    fit_loss, plain_model, may_be_obvious = "ranked_probability", "proportional_odds", False
    usual_models = ("baseline", "proportional_odds", "logistic", "ridge")

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        unordered, notes = super().read(column, options)
        name, classes, codes = unordered.name, unordered.classes, unordered.codes
        order = options.order or usual_order(column, classes)
        if order is None:
            order = classes
            notes.append(
                f"No order is known for '{name}', so its grades are in that of the alphabet. Set it."
            )
        if len({*map(as_value, order)}) < len(order):
            raise InputError(f"The order of '{name}' names a grade twice. Name each once, from the lowest.")
        places = class_codes(pd.Series(classes), list(enumerate(order)))
        if strangers := [label for label, place in zip(classes, places, strict=True) if np.isnan(place)]:
            rows = counted(int(np.isnan(places)[codes].sum()), "row")
            raise InputError(
                f"'{name}' is {quoted(strangers, most=4)} in {rows}, which is not among the grades "
                f"{quoted(order, most=8)}. Add each such grade, or leave those rows out."
            )
        used, firsts, ranks = np.unique(places, return_index=True, return_inverse=True)
        if len(used) < 3:
            raise InputError(
                f"Ordered grades need three or more, and '{name}' has two. Predict it as two classes."
            )
        if unused := [label for place, label in enumerate(order) if place not in used]:
            notes.append(f"No row has the grade {quoted(unused)}, so no model can predict it.")
        return cls(ranks[codes].astype(float), tuple(classes[each] for each in firsts), name), notes

    @property
    def grades(self) -> tuple[str, ...]:
        return self.classes

    @property
    def possible_events(self) -> list[str]:
        """From the cut that halves the rows most evenly. Every row has the lowest grade or above."""
        below = self.counts.cumsum()[:-1] / len(self.values)
        return [self.classes[at + 1] for at in np.argsort(np.abs(below - 0.5), kind="stable")]

    def flagged_with(self, at: int) -> list[int]:
        return list(range(at, len(self.classes)))

    def _names_of_the_sides(self, label: str) -> tuple[str, str]:
        return f"below {label}", self.event_words(label)

    def misfits(self, predicted: Floats) -> Floats:
        """The mean Brier score of the events 'this grade or above'."""
        gaps = (predicted - self.perfect).cumsum(axis=1)[:, :-1]
        return np.asarray((gaps**2).mean(axis=1))

    # Words

    @classmethod
    def choice_words(cls, n_labels: int) -> str:
        return f"{n_labels} ordered grades"

    @property
    def state(self) -> str:
        return f"has {self._grades}"

    @property
    def _grades(self) -> str:
        return f"{len(self.classes)} grades from '{self.classes[0]}' to '{self.classes[-1]}'"

    def question(self) -> str:
        return f"{self.name} ({self._grades}, in {counted(len(self.values), 'row')})"

    def subject(self, cases: str) -> str:
        return f"{self.name}, one of {self._grades}"

    def model_output_name(self, form: Form, at: int) -> str:
        return self.event_words(self.prediction_name(form, at))

    def event_words(self, label: str) -> str:
        return f"{label} or above"

    def of_stratum(self, code: int) -> str:
        return f" of grade '{self.classes[code]}'"

    def default_meaning(self, cases: str) -> str:
        return (
            "The ranked probability score is the squared error of the chances of each grade or above: 0 is "
            "perfect, and a miss by several grades costs more than a miss by one."
        )
