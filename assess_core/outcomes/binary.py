"""Two classes, of which the second is the event."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.errors import InputError
from assess_core.outcomes.classes import Classes, read_classes
from assess_core.outcomes.labels import as_value, class_key
from assess_core.outcomes.outcome import Form, LeakStrengths, OutcomeOptions, Prediction
from assess_core.wording import counted, quoted

_EVENT_WORDS = frozenset(
    "1 yes true t positive pos bad default fraud churn event disease present malignant dead died "  # noqa: SIM905
    "case oui ja si sí".split()
)
_DENIAL = re.compile(r"(no|not|non|none|never|did not|false|negative|absent|benign|healthy|control)(\b|_)")


@dataclass(frozen=True, eq=False)
class Binary(Classes):
    classes: tuple[str, ...] = ("0", "1")

    kind = "binary"
    label, gives = "two classes", Prediction.RISK
    metrics: ClassVar[tuple[str, ...]] = (
        "auc",
        "brier",
        "log_loss",
        "calibration_slope",
        "observed_expected",
        "balanced_accuracy",
        "f1",
    )
    leak_strengths = LeakStrengths(0.96, 0.84, 0.5)

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        name = str(column.name)
        codes, classes, notes = read_classes(column)
        if options.positive is not None:
            event = _find_event(name, classes, options.positive)
        elif len(classes) == 2:
            event = _guess_event(classes, np.bincount(codes))
            notes.append(f"The event class was not given, so '{classes[event]}' is taken as the event.")
        else:
            raise InputError(
                f"The outcome '{name}' has {len(classes)} classes. Name the event class to judge it against "
                "the rest."
            )
        others = classes[:event] + classes[event + 1 :]
        if len(others) > 1:
            notes.append(f"'{classes[event]}' is the event; {quoted(others)} together form the other class.")
        other = others[0] if len(others) == 1 else f"not {classes[event]}"
        return cls((codes == event).astype(float), (other, classes[event]), name), notes

    def is_sound(self) -> bool:
        return len(self.classes) == 2 and super().is_sound()

    @property
    def event(self) -> str:
        return self.classes[1]

    def from_chances(self, chances: Floats) -> Floats:
        return chances[:, 1]

    def predict(self, fitted: Any, x: Any) -> Floats:
        if hasattr(fitted, "predict_proba"):
            return np.asarray(fitted.predict_proba(x), float)[:, 1]
        scores = fitted.decision_function(x) if hasattr(fitted, "decision_function") else fitted.predict(x)
        return np.asarray(scores, float).ravel()

    def _chance_given(self, predicted: Floats) -> Floats:
        return np.where(self.values == 1, predicted, 1 - predicted)

    def scored_columns(self, predicted: Floats, form: Form) -> dict[str, Any]:
        return {f"probability_{self.event}" if form == "probability" else "model_score": predicted}

    @classmethod
    def choice_words(cls, n_labels: int) -> str:
        return "one class against the rest" if n_labels > 2 else cls.label

    def describe(self) -> str:
        return f"the event is {self.name} = {self.event} ({self.counts[1]:,} rows, {self._share:.1%})"

    def question(self) -> str:
        rows = counted(len(self.values), "row")
        return (
            f"whether {self.name} is '{self.event}' ({self.counts[1]:,} of {rows}, {100 * self._share:.3g}%)"
        )

    @property
    def _share(self) -> float:
        return float(self.values.mean())

    def subject(self, cases: str) -> str:
        return f"which {cases} have {self.name} = {self.event}"

    def effect_words(self) -> tuple[str, str]:
        return "Odds ratio", f"what the odds of {self.name} = {self.event} are multiplied by"

    def usage(self, form: Form) -> list[str]:
        chances = f"predicted = model.predict_proba(frame)[:, 1]  # The chance of {self.event!r}."
        calls = "flagged = model.predict(frame) == 1  # At the study's cut-off."
        return [chances, calls] if form == "probability" else [calls]

    def default_meaning(self, cases: str) -> str:
        return (
            f"The AUC is how often the model ranks {cases} with {self.name} = {self.event} above the others: "
            "0.5 is guessing, and 1 is perfect."
        )


def _guess_event(classes: list[str], counts: Indices) -> int:
    named = named_event(classes)
    return int(counts[0] >= counts[1]) if named is None else named


def named_event(classes: Sequence[str]) -> int | None:
    """Which of two classes is named like the event, if either is."""
    named = [index for index, label in enumerate(classes) if class_key(label) in _EVENT_WORDS]
    # "1" is the usual event beside "0", but says nothing beside "2".
    if len(named) == 1 and "2" not in classes:
        return named[0]
    denied = [index for index, label in enumerate(classes) if _DENIAL.match(class_key(label))]
    return 1 - denied[0] if len(denied) == 1 else None


def _find_event(name: str, classes: list[str], positive: object) -> int:
    for spell in (class_key, as_value):
        keys = [spell(label) for label in classes]
        if spell(positive) in keys:
            return keys.index(spell(positive))
    raise InputError(f"The outcome '{name}' has no class '{positive}'. Its classes are {quoted(classes)}.")
