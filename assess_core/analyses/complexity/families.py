"""Each nested family of models, described once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.models.catalogue import CATALOGUE
from assess_core.wording import counted

CapacityKind = Literal["exact", "proxy", "measured"]
UNPENALISED = tuple(key for key, model in CATALOGUE.items() if model.is_plain_linear)
_MOST_MEMBERS = 20
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Limits:
    """How much the table allows."""

    n_rows: int
    """In the smallest training part."""
    n_predictors: int
    width: int
    """Encoded columns, without each category's reference level."""

    @property
    def columns(self) -> int:
        """The most columns worth fitting without a penalty."""
        return max(min(self.width, self.n_rows // 2, _MOST_COLUMNS), 1)


@dataclass(frozen=True)
class Family:
    key: str
    label: str
    explanation: str
    axis: str
    models: tuple[str, ...]
    """The catalogue keys that it can vary. The first that suits the outcome is the default."""
    parameter: str | None
    """The model's parameter that it varies; None where it varies the columns."""
    phrase: Callable[[float], str]
    """A member, to follow 'with'."""
    values: Callable[[Limits], Sequence[float]]
    capacity: str
    """What stands for the VC dimension, to follow 'h is'."""
    capacity_kind: CapacityKind = "proxy"
    simpler_when_larger: bool = False
    logarithmic: bool = False
    fixed: Mapping[str, int] = field(default_factory=dict)
    """Settings that let the family show its whole range, unless the model has its own."""

    @property
    def has_fixed_order(self) -> bool:
        """Whether the members were nested before anyone saw the outcome."""
        return self.key != "forward"

    def default_model(self, data: Dataset) -> str:
        plain = data.target.plain_model
        return plain if plain in self.models else self.models[0]


def _counts(first: int, last: int, most: int = _MOST_MEMBERS) -> list[int]:
    """Every whole number or, if they are too many, a choice that is densest at the start."""
    if last - first < most:
        return list(range(first, last + 1))
    steps = np.arange(most)
    return [
        int(count)
        for count in first + steps + np.round((last - first - steps[-1]) * (steps / steps[-1]) ** 3)
    ]


def _ladder(low: float, high: float, rungs: Sequence[float]) -> list[float]:
    """Round numbers that are evenly spread on a log scale."""
    values = (float(f"{rung}e{power}") for power in range(-6, 10) for rung in rungs)
    return [value for value in values if low <= value <= high]


def _whole(values: Sequence[float]) -> list[int]:
    return sorted({round(value) for value in values})


def _count_of(noun: str, plural: str | None = None) -> Callable[[float], str]:
    return lambda value: counted(int(value), noun, plural)


def _penalty(value: float) -> str:
    return f"penalty {value:,.10g}"


_HYPERPLANE = "the number of independent columns plus one, as for any hyperplane"
_FAMILIES = (
    Family(
        "variables",
        "Number of variables, in a given order",
        "Adds the predictors one after another, in an order that you fix beforehand.",
        "Variables",
        UNPENALISED,
        None,
        _count_of("variable"),
        lambda limits: _counts(0, min(limits.n_predictors, limits.columns)),
        _HYPERPLANE,
        "exact",
    ),
    Family(
        "forward",
        "Number of variables, by forward selection",
        "Adds the most useful column at each step, choosing anew in every split. Each category's level "
        "is a column, and so is the flag for a number's missing values.",
        "Selected columns",
        UNPENALISED,
        "forward_steps",
        _count_of("selected column"),
        lambda limits: _counts(0, min(limits.columns, 60), 16),
        "the number of selected columns plus one, which leaves out the search among all the others",
    ),
    Family(
        "degree",
        "Polynomial degree",
        "Lets the effect of each numeric predictor bend more and more. Degree 1 is a straight line.",
        "Polynomial degree",
        UNPENALISED,
        "degree",
        lambda value: f"degree {value:g}",
        lambda limits: range(
            1, int(np.clip(min(limits.n_rows // 2, _MOST_COLUMNS) // limits.width, 2, 8)) + 1
        ),
        _HYPERPLANE,
        "exact",
    ),
    Family(
        "ridge",
        "Ridge penalty",
        "Shrinks every coefficient towards zero. The smaller the penalty, the more complex the model.",
        "Ridge penalty",
        ("ridge",),
        "alpha",
        _penalty,
        lambda limits: _ladder(limits.n_rows / 2e4, 50 * limits.n_rows, (1, 3)),
        "the effective number of parameters that the penalty leaves",
        simpler_when_larger=True,
        logarithmic=True,
    ),
    Family(
        "lasso",
        "Lasso penalty",
        "Sets weak coefficients to zero. The smaller the penalty, the more columns stay.",
        "Lasso penalty",
        ("lasso",),
        "alpha",
        _penalty,
        lambda limits: _ladder(0.001, 0.5, (1, 2, 5)),
        "the number of coefficients that are not zero plus one, which leaves out the search for them",
        simpler_when_larger=True,
        logarithmic=True,
    ),
    Family(
        "pls",
        "PLS components",
        "Builds a few combinations of the predictors that follow the outcome, and fits on those.",
        "PLS components",
        ("pls",),
        "n_components",
        _count_of("component"),
        lambda limits: range(1, min(limits.columns, 10) + 1),
        "the number of components plus one, which is too low since the components follow the outcome",
    ),
    Family(
        "principal_components",
        "Principal components",
        "Fits on the few directions in which the predictors vary most.",
        "Principal components",
        UNPENALISED,
        "principal_components",
        _count_of("principal component"),
        lambda limits: _counts(1, min(limits.columns, 60), 12),
        "the number of components plus one, as if they had been fixed beforehand",
    ),
    Family(
        "tree",
        "Tree size",
        "Grows one decision tree to more and more leaves.",
        "Leaves",
        ("tree",),
        "max_leaf_nodes",
        _count_of("leaf", "leaves"),
        lambda limits: [
            leaves
            for leaves in (2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256)
            if leaves <= max(limits.n_rows / 8, 4)
        ],
        "the number of leaves, which leaves out the search for the splits",
        logarithmic=True,
        fixed={"min_samples_leaf": 1},
    ),
    Family(
        "knn",
        "Nearest neighbours",
        "Averages the most similar rows. The fewer the neighbours, the more complex the model.",
        "Neighbours",
        ("knn",),
        "n_neighbors",
        _count_of("neighbour"),
        lambda limits: _whole(_ladder(1, min(max(limits.n_rows / 2, 2), 500), (1, 2, 3, 5))),
        "the number of rows divided by the number of neighbours",
        simpler_when_larger=True,
        logarithmic=True,
    ),
    Family(
        "svm",
        "SVM margin",
        "A higher cost narrows the margin, so the fit follows the rows more closely.",
        "Cost",
        ("svm",),
        "C",
        lambda value: f"cost {value:,.10g}",
        lambda limits: _ladder(0.01, 100, (1, 3)),
        "Vapnik's R²/D² + 1 for the fitted margin D and the data's radius R, which is an upper bound only "
        "if no row lies inside the margin",
        logarithmic=True,
    ),
    Family(
        "boosting",
        "Boosting rounds",
        "Adds small trees one by one, each correcting those before it.",
        "Boosting rounds",
        ("boosting",),
        "max_iter",
        _count_of("round"),
        lambda limits: _whole(_ladder(2, 500, (1, 2, 5))),
        "the number of splits that the trees may make plus one, which ignores their shrinkage",
        logarithmic=True,
    ),
)
FAMILIES = {family.key: family for family in _FAMILIES}
