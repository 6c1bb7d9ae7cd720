"""What a model of the catalogue declares of itself."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from assess_core.data.dataset import Dataset
from assess_core.data.series import has_seasons
from assess_core.models.libraries import library_obstacle
from assess_core.outcomes import Outcome, Prediction
from assess_core.parameters import Parameter

Params = Mapping[str, Any]


@dataclass(frozen=True)
class ModelType:
    key: str
    label: str
    explanation: str
    build: Callable[..., Any]
    """(Training, **parameters) -> an unfitted scikit-learn estimator."""
    seconds: Callable[[int, int, Params], float]
    """(rows, encoded columns, parameters) -> rough time of one scikit-learn fit on one core."""
    needs: Prediction = Prediction.ANY
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    drops_reference: bool = False
    """Whether each category's commonest level is left out of the encoding."""
    takes_weights: bool = True
    _: KW_ONLY
    ignores_predictors: bool = False
    is_naive: bool = False
    """Whether it only repeats earlier outcomes, and so is a baseline too."""
    is_seasonal: bool = False
    is_blend: bool = False
    is_linear: bool = False
    """Whether its score is a weighted sum of the encoded columns."""
    is_penalised: bool = False
    has_likelihood: bool = False
    """Whether it maximises the likelihood of the outcome, without a penalty."""
    has_rules: bool = False
    has_points: bool = False
    is_sparse: bool = False
    """Whether its fit leaves some columns out altogether."""
    memorises: bool = False
    """Whether it is meant to fit its own rows far better than new ones."""
    uses_spread_within_classes: bool = False
    fast_fits: Mapping[Prediction, str] = field(default_factory=dict)
    """For each sort of prediction, the fit in `linear/fast.py` that gives the same numbers sooner."""
    has_closed_leave_one_out: bool = False
    growth_with_classes: float = 0
    """Its time goes with this power of the number of classes, from three up."""
    has_splines: bool = False
    is_boosted: bool = False
    package: str | None = None
    """The library beyond scikit-learn that it needs."""
    is_native: bool = False
    """Whether it takes categories and gaps as they are."""
    rounds_the_outcome: bool = False
    """Whether its library loses a numeric outcome that is tiny, or far from zero."""
    frees_the_interpreter: bool = False
    """Whether its fits run side by side in threads."""
    is_quadratic: bool = False
    """Whether its time grows with the square of the rows."""
    capacity: str | None = None
    """What stands for its VC dimension: a key of `complexity.capacity.MEASURES`."""
    builds: Mapping[Prediction, Callable[..., Any]] = field(default_factory=dict)
    """In place of `build`, for an outcome that gives such predictions."""
    shares_slopes: bool = False
    """Whether one slope for each column serves all the classes."""
    is_quasi: bool = False
    """Whether the likelihood that it maximises is known only up to a constant."""
    size: Callable[[int, int, Params], float] = lambda rows, columns, params: math.inf
    """(rows, encoded columns, parameters) -> about how many numbers the fitted model holds."""

    @property
    def is_plain_linear(self) -> bool:
        return self.is_linear and not self.is_penalised

    @property
    def is_baseline(self) -> bool:
        return self.ignores_predictors or self.is_naive

    @property
    def gains_from_tuning(self) -> bool:
        return (self.is_boosted or self.is_penalised) and any(each.grid for each in self.parameters.values())

    def fast_fit(self, outcome: Outcome) -> str | None:
        """None of them takes weights for censoring."""
        suited = (fit for needs, fit in self.fast_fits.items() if outcome.offers(needs))
        return next(suited, None) if outcome.weights is None else None

    def build_for(self, outcome: Outcome) -> Callable[..., Any]:
        return next((build for needs, build in self.builds.items() if outcome.offers(needs)), self.build)

    def lacks(self, data: Dataset) -> str | None:
        """What it needs of a table besides the kind of outcome, where that is absent."""
        if self.is_naive and (data.times is None or data.follow_up):
            return "a column with the time role, and an outcome that is known at that time"
        if self.is_seasonal and not has_seasons(data):
            return "a time column of dates that cover two seasons, such as two weeks of days"
        return None

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be fitted on this machine."""
        return library_obstacle(self.package)


UNDECLARED = ModelType("", "", "A score, or an estimator of the user's own.", NotImplemented, NotImplemented)
