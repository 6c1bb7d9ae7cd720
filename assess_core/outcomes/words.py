"""What every kind of outcome says of itself, and of its predictions."""

from abc import ABC, abstractmethod
from typing import ClassVar

from assess_core.arrays import Floats
from assess_core.outcomes.prediction import Form


class OutcomeWords(ABC):
    name: str
    classes: tuple[str, ...]
    label: ClassVar[str]
    """The kind, to follow 'Predict it as'."""
    predictions_name: ClassVar[str]

    @classmethod
    def choice_words(cls, n_labels: int) -> str:
        """For choosing this kind, for a column that has several labels."""
        return cls.label

    @property
    @abstractmethod
    def state(self) -> str:
        """What it is, to follow its name."""

    def describe(self) -> str:
        """As a clause."""
        return f"the outcome {self.name} {self.state}"

    @abstractmethod
    def question(self) -> str:
        """With its counts, to follow 'Predicting'."""

    @abstractmethod
    def subject(self, cases: str) -> str:
        """To follow 'it predicts'."""

    @abstractmethod
    def prediction_name(self, form: Form, at: int) -> str:
        """What one prediction is called."""

    def model_output_name(self, form: Form, at: int) -> str:
        """The same for the event at `at`, and for one unit of any exposure."""
        return self.prediction_name(form, at)

    @abstractmethod
    def default_meaning(self, cases: str) -> str:
        """Its default metric, for a reader who knows no statistics."""

    @abstractmethod
    def strength_words(self, strength: float) -> str: ...

    @abstractmethod
    def leaf_words(self, means: Floats) -> dict[str, str]:
        """What a tree says of the rows in a leaf, under headings."""

    @abstractmethod
    def effect_words(self) -> tuple[str, str]:
        """What a linear model's effect of a step is called, and what it means."""

    @abstractmethod
    def usage(self, form: Form) -> list[str]:
        """The lines of Python that get predictions and calls for `frame` from a downloaded `model`."""

    @property
    def method_words(self) -> list[str]:
        """The sentences that a paper's methods need about it."""
        return []

    @property
    def rate_name(self) -> str:
        """What a model predicts for one unit of any exposure."""
        return self.name

    def event_words(self, label: str) -> str:
        """For one of `possible_events`, which is given as it should be written."""
        return f"{label} against the rest"

    @property
    def what_is_ruled_out(self) -> str:
        """By a prediction that is all but certain."""
        return "a class"

    def of_stratum(self, code: int) -> str:
        """To follow a count of rows."""
        return ""

    @property
    def strata_names(self) -> list[str]:
        """Each stratum, as a clause; empty where there is only one."""
        return [f"{self.name} is '{label}'" for label in self.classes]

    @abstractmethod
    def write(self, prediction: float) -> str:
        """One that is in the outcome's own terms."""
