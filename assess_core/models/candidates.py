"""What is compared: models to fit, and scores that already exist."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.data.arguments import column_name, names
from assess_core.data.columns import n_coefficients, within_reach
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.catalogue import CATALOGUE, RESHAPING
from assess_core.models.libraries import is_booster
from assess_core.models.predicted import Predicted
from assess_core.models.stand_ins import AbsentEstimator, holds_unstorable
from assess_core.models.types import UNDECLARED, ModelType
from assess_core.outcomes import Outcome, Prediction
from assess_core.outcomes.links import LOG
from assess_core.preparation.encoding import Predictors
from assess_core.wording import unknown

MEMBERS = "members"
"""The parameter of a blend that holds its members' keys."""


@dataclass(frozen=True)
class Model:
    """A model to fit in every training part.

    Parameters
    ----------
    estimator : a catalogue key, or any scikit-learn estimator.
    name : its name in tables and charts; by default the key, or the estimator's class.
    columns : its predictors; by default all of the dataset's.
    params : values for the catalogue's parameters, or for any parameter of the scikit-learn estimator.
    tune : True to choose among the catalogue's grid inside each training part, or a grid of one's own.
    select : keep only this many encoded columns, chosen inside each training part by their F statistic.
    preprocess : False gives the estimator the raw columns as a DataFrame. That is the default for a
        pipeline that starts with a ColumnTransformer.
    log_outcome : fit to the logarithm of a positive outcome. Predictions come back in its own units,
        corrected so that they estimate the mean.

    Examples
    --------
    >>> assess(example("heart"), ["lda", Model("lda", name="Age alone", columns=["age"])]).differences()
    """

    estimator: Any
    _: KW_ONLY
    name: str = ""
    columns: Sequence[str] | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    tune: bool | Mapping[str, Sequence[Any]] = False
    select: int | None = None
    preprocess: bool | None = None
    log_outcome: bool = False
    is_fitted: ClassVar[bool] = True
    higher_is_positive: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if isinstance(self.estimator, str):
            if self.estimator not in CATALOGUE:
                raise InputError(unknown("model", self.estimator, CATALOGUE))
        elif isinstance(self.estimator, type) or not hasattr(self.estimator, "get_params"):
            raise InputError(
                f"{self.estimator!r} is not a model. Give a catalogue key, such as 'logistic', or a "
                "scikit-learn estimator, such as LogisticRegression()."
            )
        if self.select is not None and not (isinstance(self.select, Integral) and self.select >= 1):
            raise InputError(f"select must be a whole number of columns, 1 or more, not {self.select!r}.")
        if self.traits.has_points and (self.select or self.preprocess is False):
            raise InputError(
                "A points card chooses and bands its own predictors. Set its 'predictors' instead."
            )
        self._check_tuning()
        declared = self.traits.parameters
        params = {
            name: value
            if name not in declared or (value is None and name in RESHAPING)
            else declared[name].checked(name, value)
            for name, value in (self.params or {}).items()
        }
        default_name = self.estimator if self.type else type(self.estimator).__name__
        object.__setattr__(self, "params", params)
        object.__setattr__(self, "name", str(self.name or default_name))
        object.__setattr__(self, "columns", None if self.columns is None else names(self.columns))

    def _check_tuning(self) -> None:
        grids = self.tune.values() if isinstance(self.tune, Mapping) else None
        if grids is None:
            is_usable = isinstance(self.tune, bool | np.bool_) and (self.type is not None or not self.tune)
        else:
            is_usable = all(pd.api.types.is_list_like(grid) and len(grid) for grid in grids)
        if not is_usable:
            raise InputError(
                "tune must be True, for a model of the catalogue, or the values to try for each parameter, "
                f"such as {{'alpha': [1, 10]}}; not {self.tune!r}."
            )

    @property
    def type(self) -> ModelType | None:
        """The catalogue entry; None for an estimator of the user's own."""
        return CATALOGUE[self.estimator] if isinstance(self.estimator, str) else None

    @property
    def traits(self) -> ModelType:
        return self.type or UNDECLARED

    @property
    def key(self) -> str | None:
        return self.type.key if self.type else None

    @property
    def settings(self) -> dict[str, Any]:
        """The catalogue's parameters, with their defaults filled in."""
        return {name: self.params.get(name, item.default) for name, item in self.traits.parameters.items()}

    @property
    def reshaping(self) -> dict[str, int]:
        """The settings, away from their defaults, that change the columns before the estimator sees them."""
        return {
            name: value
            for name, value in self.settings.items()
            if name in RESHAPING and value not in (None, RESHAPING[name].default)
        }

    @property
    def estimator_params(self) -> dict[str, Any]:
        """The parameters that go straight to scikit-learn."""
        return {name: value for name, value in self.params.items() if name not in self.settings}

    @property
    def grid(self) -> list[dict[str, Any]]:
        """The settings among which tuning chooses; empty without tuning."""
        if isinstance(self.tune, Mapping):
            grids = dict(self.tune)
        else:
            declared = self.traits.parameters if self.tune else {}
            grids = {
                name: item.grid for name, item in declared.items() if item.grid and name not in self.params
            }
        choices = itertools.product(*grids.values()) if grids else ()
        return [dict(zip(grids, values, strict=True)) for values in choices]

    @property
    def variants(self) -> list["Model"]:
        """The model at each point of its grid; itself, without tuning."""
        return [self.with_params(params) for params in self.grid] or [self]

    @property
    def stages(self) -> list[list[dict[str, Any]]]:
        """The grid in parts. That of a boosted model of the catalogue has one for each number of rounds."""
        if self.tune is not True or not self.traits.is_boosted:
            return [self.grid]
        rounds = next(iter(self.traits.parameters))
        return [list(points) for _, points in itertools.groupby(self.grid, lambda point: point.get(rounds))]

    @property
    def learns_weights(self) -> bool:
        """A blend does, until its parameters hold them."""
        return self.traits.is_blend and self.params.keys() <= {MEMBERS}

    @property
    def is_tuned(self) -> bool:
        return bool(self.grid) or self.learns_weights

    @property
    def is_plain_baseline(self) -> bool:
        """Whether its predictions are the training means, which need no estimator."""
        return self.traits.ignores_predictors and not self.params and not self.grid

    @property
    def maximises_likelihood(self) -> bool:
        """Freely, on columns that were fixed in advance."""
        is_adapted = self.estimator_params or self.select or self.grid or self.reshaping.keys() - {"degree"}
        return self.traits.has_likelihood and not (is_adapted or self.log_outcome)

    @property
    def gives_probabilities(self) -> bool:
        """For an outcome of classes."""
        if self.type is not None or not self.params or self.refit_obstacle:
            return self.type is not None or hasattr(self.estimator, "predict_proba")
        from sklearn.base import clone

        known = {name: value for name, value in self.params.items() if name in self.estimator.get_params()}
        return hasattr(clone(self.estimator).set_params(**known), "predict_proba")

    @property
    def takes_codes(self) -> bool:
        """Whether it is given numbers with their gaps, and one column of codes for each category."""
        is_native = self.traits.is_native or (is_booster(self.estimator) and self.preprocess is None)
        return is_native and not (self.select or self.takes_raw_columns)

    @property
    def needs_category_types(self) -> bool:
        """Whether, of raw columns, it takes pandas' categories but refuses text."""
        is_boosted = self.traits.is_boosted or is_booster(self.estimator)
        return is_boosted or hasattr(self.estimator, "categorical_features")

    @property
    def takes_raw_columns(self) -> bool:
        if self.traits.is_naive or self.traits.is_blend:
            return True
        if self.preprocess is not None:
            return not self.preprocess
        steps = getattr(self.estimator, "steps", None)
        return bool(steps and hasattr(steps[0][1], "transformers"))

    @property
    def reads_words(self) -> bool:
        """A card can list labels, but not thousands of words."""
        return not (self.traits.has_points or self.traits.is_naive)

    def worded_columns(self, data: Dataset) -> list[str]:
        predictors = Predictors.of(data, self.columns or ())
        return [column.name for column in predictors.worded] if self.reads_words else []

    def predicts_by_a_product(self, outcome: Outcome) -> bool:
        """Whether its terms add up to the logarithm of its prediction, if they add up at all."""
        return self.log_outcome or outcome.link is LOG

    def size(self, data: Dataset) -> tuple[float, int]:
        """Sorts candidates from the simplest: by the numbers that the fit holds, then by their columns."""
        columns = [data.column(name) for name in self.columns or ()]
        width = self.fitted_width(n_coefficients(columns))
        # A tuned model may come out as large as any on its grid.
        points = ({**self.settings, **point} for point in self.grid or [{}])
        settings = ({name: value for name, value in each.items() if value is not None} for each in points)
        return max(self.traits.size(data.n_rows, width, each) for each in settings), len(columns)

    @property
    def refit_obstacle(self) -> str | None:
        """Why a model from a study cannot be fitted again, if it cannot."""
        if isinstance(self.estimator, AbsentEstimator):
            return self.estimator.obstacle
        if holds_unstorable([self.params, self.tune]):
            return (
                f"A parameter of '{self.name}' was a Python object, which a study file cannot hold, so the "
                "model cannot be fitted again. Choose another model, or fit it in Python."
            )
        return self.library_obstacle

    @property
    def library_obstacle(self) -> str | None:
        """Why its library, or that of a blend's member, cannot be used here."""
        members = (CATALOGUE[key] for key in self.params.get(MEMBERS, ()) if self.traits.is_blend)
        return next(filter(None, (each.obstacle for each in (self.traits, *members))), None)

    def is_refitted(self, data: Dataset) -> bool:
        """Whether each split's predictions come from a fit of their own."""
        return True

    def oriented(self, values: Any) -> Any:
        return values

    def fitted_width(self, n_columns: int) -> int:
        """About how many columns reach the estimator, after any selection and reshaping."""
        asked = self.reshaping
        widened = min(n_columns, self.select or n_columns) * asked.pop("degree", 1)
        return min([widened, *asked.values()])

    def with_params(self, params: Mapping[str, Any]) -> "Model":
        """The untuned model at one point of its grid."""
        return replace(self, params={**self.params, **params}, tune=False)


@dataclass(frozen=True)
class Score:
    """A column that already scores the rows. Nothing is fitted, and no score is flipped unasked.

    Parameters
    ----------
    column : the column. For a numeric outcome it holds predictions.
    higher_is_positive : False where a lower value points to the event.
    is_probability : whether the values are probabilities, which Brier and log loss need.
    name : its name in tables and charts; by default the column's.

    Examples
    --------
    >>> assess(example("markers"), [Score("radius"), Score("texture")]).verdict().text
    """

    column: str
    _: KW_ONLY
    higher_is_positive: bool = True
    is_probability: bool = False
    name: str = ""
    is_fitted: ClassVar[bool] = False
    refit_obstacle: ClassVar[None] = None
    traits: ClassVar[ModelType] = UNDECLARED

    def __post_init__(self) -> None:
        object.__setattr__(self, "column", column_name(self.column))
        object.__setattr__(self, "name", str(self.name or self.column))

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def size(self, data: Dataset) -> tuple[float, int]:
        return 1, 1

    def is_refitted(self, data: Dataset) -> bool:
        return False

    def oriented(self, values: Any) -> Any:
        """Values on the scale where higher means the event. Applied twice, it gives them back."""
        if self.higher_is_positive:
            return values
        return 1 - values if self.is_probability else -values

    def values(self, data: Dataset) -> Floats:
        data.require([self.column])
        data.target.require(Prediction.ONE_VALUE, "One score")
        if self.column == data.outcome:
            raise InputError(f"'{self.column}' is the outcome, so it cannot be a score too.")
        values = self.read(data.series(self.column).to_frame(), data)
        if self.is_probability and ((values < 0) | (values > 1)).any():
            span = f"{np.nanmin(values):g} to {np.nanmax(values):g}"
            raise InputError(
                f"'{self.column}' runs from {span}, so it is not a probability. Use it as a score."
            )
        oriented: Floats = self.oriented(within_reach(values))
        return oriented

    def read(self, frame: pd.DataFrame, data: Dataset) -> Floats:
        """A table's scores as numbers."""
        values = data.target.scores_in(frame[self.column], data.frame[self.column].dtype)
        if values is None:
            raise InputError(
                f"The score '{self.column}' holds text. A score must be a number in every row: merge ordered "
                "labels into 1, 2, 3, and read the column as a number."
            )
        return values


Ready = Score | Predicted
"""What needs no fit."""
Candidate = Model | Ready
"""Callers ask either for its traits, columns, direction and size, and whether it is fitted."""


def as_candidates(models: Iterable[Any]) -> list[Candidate]:
    """A key or an estimator becomes a Model, and a lone model counts as a list of one."""
    is_lone = isinstance(models, str) or hasattr(models, "fit") or not isinstance(models, Iterable)
    given = [models] if is_lone else models
    return [item if isinstance(item, Candidate) else Model(item) for item in given]
