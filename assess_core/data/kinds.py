"""What each kind of outcome allows, declared once."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["binary", "multiclass", "numeric"]
MAX_CLASSES = 50


@dataclass(frozen=True)
class OutcomeTraits:
    label: str
    n_classes: range
    default_metric: str
    squared_loss: str
    """The metric that tuning minimises, and that bias and variance add up to."""
    plain_model: str
    """The unpenalised model with a likelihood."""
    has_event: bool = False
    """Whether one prediction a row ranks an event against the other rows."""
    per_class: bool = False
    """Whether a prediction has a column for each class."""

    @property
    def has_classes(self) -> bool:
        """Whether rows fall into strata, and predictions are chances."""
        return 0 not in self.n_classes


KINDS: dict[Kind, OutcomeTraits] = {
    "binary": OutcomeTraits("two classes", range(2, 3), "auc", "brier", "logistic", has_event=True),
    "multiclass": OutcomeTraits(
        "three or more classes", range(3, MAX_CLASSES + 1), "auc", "brier", "logistic", per_class=True
    ),
    "numeric": OutcomeTraits("a number", range(1), "rmse", "rmse", "linear"),
}
EVERY_KIND = tuple(KINDS)
CLASSES = tuple(kind for kind, traits in KINDS.items() if traits.has_classes)
