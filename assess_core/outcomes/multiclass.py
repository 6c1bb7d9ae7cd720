"""Three or more classes, in no order."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.errors import InputError
from assess_core.outcomes.binary import Binary
from assess_core.outcomes.classes import Classes, labelled, read_classes
from assess_core.outcomes.outcome import Form, LeakStrengths, OutcomeOptions, Prediction
from assess_core.wording import counted


@dataclass(frozen=True, eq=False)
class Multiclass(Classes):
    kind = "multiclass"
    label, gives = "three or more classes", Prediction.CHANCES
    metrics: ClassVar[tuple[str, ...]] = (
        "auc",
        "brier",
        "log_loss",
        "accuracy",
        "balanced_accuracy",
        "f1",
        "mcc",
    )
    leak_strengths, may_be_obvious = LeakStrengths(0.99, 0.88, 0.5), True

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        codes, classes, notes = read_classes(column)
        if len(classes) == 2 or options.positive is not None:
            raise InputError(
                f"An outcome of the kind '{cls.kind}' needs three or more classes and no event class."
            )
        return cls(codes.astype(float), tuple(classes), str(column.name)), notes

    def is_sound(self) -> bool:
        return len(self.classes) > 2 and super().is_sound()

    @property
    def possible_events(self) -> list[str]:
        """From the rarest."""
        return [self.classes[at] for at in np.argsort(self.counts, kind="stable")]

    def as_event(self, at: int) -> Binary:
        is_event = np.isin(self.values, self.flagged_with(at))
        return Binary(is_event.astype(float), self._names_of_the_sides(self.classes[at]), self.name)

    def _names_of_the_sides(self, label: str) -> tuple[str, str]:
        return f"not {label}", label

    def risks(self, predicted: Floats, at: int) -> Floats:
        return np.asarray(predicted[..., self.flagged_with(at)].sum(axis=-1).clip(max=1))

    @property
    def perfect(self) -> Floats:
        return np.eye(len(self.classes))[self.codes]

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.classes),)

    def from_scores(self, scores: Floats) -> Floats:
        """Each class has a score."""
        odds = np.exp(scores - scores.max(axis=0))
        return np.asarray((odds / odds.sum(axis=0)).T)

    def predict(self, fitted: Any, x: Any) -> Floats:
        return np.asarray(fitted.predict_proba(x), float)

    def loss(self, predicted: Floats) -> Floats:
        """Summed over the classes."""
        return np.asarray(((predicted - self.perfect) ** 2).sum(axis=1))

    def _chance_given(self, predicted: Floats) -> Floats:
        return np.asarray(predicted[np.arange(len(predicted)), self.codes])

    def prediction_columns(self, predicted: Floats) -> dict[str, Floats]:
        return {f"p({label})": predicted[:, place] for place, label in enumerate(self.classes)}

    def scored_columns(self, predicted: Floats, form: Form) -> dict[str, Any]:
        chances = {f"probability_{label}": predicted[:, place] for place, label in enumerate(self.classes)}
        likeliest = labelled(self.classes, predicted.argmax(axis=1), predicted)
        return {**chances, f"predicted_{self.name}": likeliest}

    @classmethod
    def choice_words(cls, n_labels: int) -> str:
        return f"{n_labels} classes"

    def question(self) -> str:
        return f"{self.name} (one of {len(self.classes)} classes, in {counted(len(self.values), 'row')})"

    def subject(self, cases: str) -> str:
        return f"{self.name}, one of {len(self.classes)} classes"

    def effect_words(self) -> tuple[str, str]:
        return "Odds ratio", "what the odds of the class are multiplied by"

    def usage(self, form: Form) -> list[str]:
        return [
            "predicted = pd.DataFrame(model.predict_proba(frame), columns=model.class_names_)",
            "calls = [model.class_names_[position] for position in model.predict(frame)]",
        ]

    def default_meaning(self, cases: str) -> str:
        return (
            f"The AUC is how often the model ranks {cases} of two classes the right way round: 0.5 is "
            "guessing, and 1 is perfect."
        )
