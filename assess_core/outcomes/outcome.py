"""What every kind of outcome can do. The abstract methods are the checklist for a new one."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_numbers, is_number
from assess_core.errors import InputError
from assess_core.outcomes.links import Link
from assess_core.outcomes.prediction import NEEDS_IN_WORDS, Form, Prediction
from assess_core.outcomes.words import OutcomeWords

__all__ = ["Form", "Kind", "LeakStrengths", "Outcome", "OutcomeOptions", "Prediction"]

Kind = str
"""A key of `KINDS`, such as "binary"."""
Choice = TypeVar("Choice")


@dataclass(frozen=True, eq=False)
class OutcomeOptions:
    """What a Dataset was told about its outcome, besides the column and the kind."""

    positive: object = None
    order: Sequence[str] = ()
    exposure: "pd.Series | None" = None


class LeakStrengths(NamedTuple):
    """The strengths from which a column is remarked on."""

    suspect: float
    suspect_alone: float
    """For one that falls short of perfection by under a third of what the next one does."""
    dominant: float


@dataclass(frozen=True, eq=False)
class Outcome(OutcomeWords):
    """The outcome of some rows."""

    values: Floats
    """Each row's number, or its position in `classes`."""
    classes: tuple[str, ...] = ()
    name: str = "outcome"
    """Of its column."""

    kind: ClassVar[Kind]
    gives: ClassVar[Prediction]
    link: ClassVar[Link]
    metrics: ClassVar[tuple[str, ...]]
    """Those of the table of metrics, from the default."""
    subgroup_metrics: ClassVar[tuple[str, ...]]
    """Those that segments show, from the one that says most."""
    cohort_metrics: ClassVar[tuple[str, ...]]
    """The same for cohorts, centres and periods."""
    squared_loss: ClassVar[str]
    """The metric that bias and variance add up to."""
    fit_loss: ClassVar[str]
    """The metric of `misfits`, which tuning minimises. It rewards both ranking and calibration."""
    level_metric: ClassVar[str]
    """The metric that shows whether predictions are too high or too low on the whole."""
    practical_loss: ClassVar[str]
    """The metric that says what the model's mistakes come to, in the user's own units."""
    strength_metric: ClassVar[str]
    """The metric that says how strong a signal is, whatever the outcome's units."""
    plain_model: ClassVar[str]
    """The unpenalised model with a likelihood."""
    usual_models: ClassVar[tuple[str, ...]]
    """Those that the default plan sets beside an additive and a boosted one."""
    leak_strengths: ClassVar[LeakStrengths]
    may_be_obvious: ClassVar[bool] = False
    """Kinds of thing, such as species, often can be told apart without error. Events seldom can."""
    has_a_likelihood: ClassVar[bool] = True
    takes_an_exposure: ClassVar[bool] = False
    task: ClassVar[Literal["classifier", "regressor"]]
    """The sort of scikit-learn estimator that is fitted to it."""

    # What needs it

    @classmethod
    def offers(cls, needs: Prediction) -> bool:
        return bool(cls.gives & needs)

    def obstacle(self, needs: Prediction, subject: str = "This") -> str | None:
        """Why something that needs such predictions cannot have them, if it cannot."""
        if self.offers(needs):
            return None
        return f"{subject} is for {NEEDS_IN_WORDS[needs]}, and '{self.name}' {self.state}."

    def require(self, needs: Prediction, subject: str) -> None:
        if reason := self.obstacle(needs, subject):
            raise InputError(reason)

    # Its rows

    @classmethod
    @abstractmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        """From a column without missing values, with notes on what was assumed."""

    @abstractmethod
    def read_like(self, cells: "pd.Series", own_cells: "pd.Series") -> Floats:
        """Another file's outcomes, coded as these are, which came from `own_cells`. NaN if not understood."""

    def of_other_rows(self, values: Floats, exposures: Floats | None) -> Self:
        """Such as a second file's."""
        return replace(self, values=values)

    def scores_in(self, cells: "pd.Series", own_type: Any) -> Floats | None:
        """An existing score's values, or None for text. `own_type` is that of the table's column."""
        return as_numbers(cells) if is_number(cells) or cells.dtype.kind == "M" else None

    @abstractmethod
    def is_sound(self) -> bool:
        """Whether what a study file stored can be an outcome of this kind."""

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        """What a study file keeps besides its values and classes: columns of the rows, and settings."""
        return {}, {}

    @classmethod
    def restored(cls, stored: Any, columns: Mapping[str, Floats]) -> Self:
        return cls(columns["outcome"].astype(float), stored.classes, stored.column)

    def take(self, rows: Indices | Mask | slice) -> Self:
        return replace(self, values=self.values[rows])

    @property
    @abstractmethod
    def codes(self) -> Indices:
        """The stratum of each row, from 0."""

    @property
    def n_strata(self) -> int:
        return max(len(self.classes), 1)

    @cached_property
    def counts(self) -> Indices:
        """The rows in each stratum."""
        return np.bincount(self.codes, minlength=self.n_strata)

    @property
    def event(self) -> str | None:
        """The class that its predictions rank against the other."""
        return None

    @property
    def grades(self) -> tuple[str, ...]:
        """The classes, if they have an order."""
        return ()

    @property
    def possible_events(self) -> list[str]:
        """Of three or more classes, those that can be flagged, from the one that is by default."""
        return []

    def flagged_with(self, at: int) -> list[int]:
        """The classes that make up the event at `at`."""
        return [at]

    def as_event(self, at: int) -> "Outcome":
        """The outcome that takes one value a row: of several classes, whether it is the event at `at`."""
        return self

    def risks(self, predicted: Floats, at: int) -> Floats:
        """The predictions of `as_event`."""
        return predicted

    @property
    def sides(self) -> tuple[Floats, Floats]:
        """What each row adds to the two axes of a Gini's curve: to what happened, and to the rest."""
        return self.values, 1 - self.values

    @property
    def bulk(self) -> Floats | float:
        """How much of its stratum's side each row holds, which is its hold on a ranking's figure."""
        return 1

    # Exposure

    def exposed(self, rates: Floats) -> Floats:
        """These rows' predictions, from those for one unit of exposure, which is what a model gives."""
        return rates

    def rates(self, predicted: Floats) -> Floats:
        """The way back."""
        return predicted

    def are_rates(self, given: Floats) -> bool:
        """Whether predictions of these rows that were made elsewhere are for one unit of exposure."""
        return False

    def per_unit(self, sampling: Floats | None) -> tuple[Floats, Any]:
        """Each row's perfect rate, and its weight if there is any. Their mean is the baseline's rate."""
        return self.perfect, self.weighted(sampling)

    # Rows whose outcome is not known

    @property
    def weights(self) -> Floats | None:
        """By which the other rows stand in for them. None where every outcome is known."""
        return None

    def weighted(self, sampling: Floats | None) -> Any:
        """These weights and any sampling weights together."""
        if sampling is None or self.weights is None:
            return self.weights if sampling is None else sampling
        return sampling * self.weights

    def on_their_own(self, weights: Floats | None) -> Self:
        """With those weights learnt afresh, from these rows alone."""
        return self

    def with_the_weights_learnt(self, influences: Floats, weights: Floats | None) -> Floats:
        """The rows' influences on a figure, with what they have through those weights."""
        return influences

    @property
    def known_counts(self) -> Indices:
        """The rows in each stratum whose outcome is known."""
        if self.weights is None:
            return self.counts
        return np.bincount(self.codes[self.weights > 0], minlength=self.n_strata)

    @property
    def why_unknown(self) -> str | None:
        """Why no rows can stand in for them, if none can."""
        return None

    @property
    def rows_for_each_known(self) -> float:
        return 1

    @property
    def as_recorded(self) -> "Outcome":
        """What the table's column says, which a leak would repeat."""
        return self

    # Fitting

    def for_a_fit(
        self, weights: Floats | None, *, of_hazards: bool
    ) -> "tuple[Outcome, Mask | slice, Floats | None]":
        """What a model learns from these rows: the outcome, of which rows, and their weights."""
        return self, slice(None), weights

    @property
    def perfect(self) -> Floats:
        """The predictions that would make no error."""
        return self.values

    def from_chances(self, chances: Floats) -> Floats:
        """What a prediction keeps of a column for each class."""
        return chances

    def from_scores(self, scores: Floats) -> Floats:
        """Predictions, from a linear model's scores, shape (equations, rows)."""
        return np.asarray(self.link.back(scores[0]))

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one row's prediction."""
        return ()

    @property
    def n_equations(self) -> int:
        """Of a linear model."""
        return max(self.n_strata - 1, 1)

    @property
    @abstractmethod
    def to_fit(self) -> Floats | Indices:
        """As an estimator takes it."""

    @abstractmethod
    def scores(self, fitted: Any, x: Any) -> Floats:
        """What a fitted linear model says of some rows, on the link's scale."""

    @property
    def rows_for_each_value(self) -> float:
        """How many rows a leaf needs for each one whose outcome is more than a plain zero."""
        return 1

    def lowest_prediction(self, weights: Floats | None) -> float | None:
        """For a model that knows no better than to go below it."""
        return None

    def estimator(self, *, classifier: Choice, regressor: Choice) -> Choice:
        return {"classifier": classifier, "regressor": regressor}[self.task]

    @abstractmethod
    def predict(self, fitted: Any, x: Any) -> Floats:
        """What a fitted estimator says of some rows, for one unit of any exposure."""

    @property
    def predicts_probabilities(self) -> bool:
        return self.form_of(is_probability=True) == "probability"

    @abstractmethod
    def form_of(self, *, is_probability: bool, is_label: bool = False) -> Form: ...

    # Judging

    def loss(self, predicted: Floats) -> Floats:
        """Each row's squared error."""
        return (predicted - self.values) ** 2

    def misfits(self, predicted: Floats) -> Floats:
        """Each row's share of the `fit_loss`."""
        return self.loss(predicted)

    def is_all_but_certain(self, predicted: Floats, within: float) -> Mask:
        """Whether a row's prediction has come so near to a limit that it rules something out."""
        return np.zeros(len(predicted), bool)

    def overdispersion(self, predicted: Floats, n_parameters: float) -> float:
        """How many times as much the rows vary about such a fit as its likelihood allows. At least 1."""
        return 1

    @property
    def caution(self) -> str:
        """What to beware of in any interval on these rows."""
        return ""

    @abstractmethod
    def log_losses(self, predicted: Floats) -> Floats:
        """Minus each row's log likelihood."""

    def log_likelihood(self, predicted: Floats, design: Floats) -> float:
        """Of the plain linear model, which has this design and these predictions."""
        return -float(self.log_losses(predicted).sum())

    @property
    def n_for_bic(self) -> int:
        return len(self.values)

    @abstractmethod
    def dispersion(self, residuals: Floats, df: int) -> tuple[float, float]:
        """What a linear fit's variances are multiplied by, and the degrees of freedom of that figure."""

    @abstractmethod
    def n_parameters(self, rank: Any) -> Any:
        """Of a linear model whose design has this rank, as R counts them."""

    @abstractmethod
    def regression(self, design: Floats, offset: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The coefficients on the link's scale, and their slopes in each row's weight. NaN if none exist."""

    @abstractmethod
    def crossed(self, predicted: Floats, weights: Floats) -> tuple[Self, Floats, Floats]:
        """Every outcome paired with every prediction, and the pairs' weights."""

    @abstractmethod
    def unit(self, predicted: Floats) -> float:
        """What counts as a large change in such predictions, on the link's scale."""

    @abstractmethod
    def strength(self, bins: Indices, ranks: Indices | None) -> float:
        """How well a column with these bins and ranks predicts it alone, from about 0 to 1."""

    @abstractmethod
    def chance_of_strength(self, strength: float) -> float:
        """That a column of noise reaches it."""

    @abstractmethod
    def size_inputs(self) -> dict[str, float]:
        """What `sample_size` needs to know of it."""

    # Tables

    @property
    @abstractmethod
    def observed(self) -> np.ndarray:
        """Each row's outcome as a user would write it."""

    @property
    def fates(self) -> tuple[Indices, list[str]]:
        """For the account of rows: each row's place among some clauses, of which there may be none."""
        return self.codes, self.strata_names

    def prediction_columns(self, predicted: Floats) -> dict[str, Floats]:
        """For a table of held-out predictions."""
        return {"predicted": predicted}

    @abstractmethod
    def scored_columns(self, predicted: Floats, form: Form) -> dict[str, Any]:
        """For a scored file."""
