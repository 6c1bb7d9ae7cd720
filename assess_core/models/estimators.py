"""The scikit-learn estimator behind each catalogue entry.

Only the libraries' own classes appear, and those that a download carries, so that a final model loads
without this package. They are imported where they are used, so that reading the catalogue does not load
scikit-learn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from assess_core.arrays import Floats, Indices
from assess_core.outcomes import Numeric, Outcome, TimeToEvent
from assess_core.outcomes.hazards import VANISHING_HAZARD_PENALTY

VANISHING_PENALTY = 1e-10
"""Leaves a maximum-likelihood fit unchanged to ten digits, and gives separated classes a finite one."""
_MOST_COEFFICIENTS_FOR_NEWTON = 1000
_MOST_CLASSES_FOR_NEWTON = 7
"""Its Hessian has a block for each pair of classes."""


@dataclass(frozen=True)
class Training:
    """What a builder may know of the rows that its estimator will be fitted on."""

    outcome: Outcome
    n_columns: int
    inner_splits: Callable[[int], list[tuple[Indices, Indices]]]
    """(folds) -> splits of the training rows that keep groups and copies together."""
    n_coded: int = 0
    """The last columns, which hold the codes of categories."""
    rank: Callable[[], int] = lambda: 1
    """Of the centred columns."""
    weights: Floats | None = None

    @property
    def n_rows(self) -> int:
        return len(self.outcome.values)

    @property
    def is_too_wide_for_newton(self) -> bool:
        n_equations = self.outcome.n_equations
        is_large = self.n_columns * n_equations > _MOST_COEFFICIENTS_FOR_NEWTON
        return is_large or n_equations >= _MOST_CLASSES_FOR_NEWTON or self.n_columns > self.n_rows


def baseline(training: Training) -> Any:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    return training.outcome.estimator(classifier=DummyClassifier, regressor=DummyRegressor)()


def naive(training: Training, *, seasonal: bool) -> Any:
    from assess_core.models.naive_model import NaiveClassifier, NaiveRegressor

    return training.outcome.estimator(classifier=NaiveClassifier, regressor=NaiveRegressor)(seasonal)


def linear(training: Training) -> Any:
    from sklearn.linear_model import LinearRegression

    # The default tolerance drops directions that a polynomial of high degree needs.
    return LinearRegression(tol=1e-10)


def lda(training: Training) -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis()


def logistic(training: Training) -> Any:
    return _ridge_logistic(training, VANISHING_PENALTY)


def ridge(training: Training, *, alpha: float) -> Any:
    from sklearn.linear_model import Ridge

    return training.outcome.estimator(classifier=_ridge_logistic(training, alpha), regressor=Ridge(alpha))


def _ridge_logistic(training: Training, alpha: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    if training.is_too_wide_for_newton:
        return LogisticRegression(C=1 / alpha, tol=1e-8, max_iter=5000)
    return LogisticRegression(C=1 / alpha, solver="newton-cholesky", tol=1e-10, max_iter=1000)


def additive(training: Training, *, alpha: float, flexibility: float) -> Any:
    """The flexibility acts on the columns, in `splines.py`."""
    from sklearn.linear_model import RidgeCV

    # A number with little noise needs a far weaker penalty than classes ever do.
    regressor = RidgeCV([alpha / 1000, alpha / 100, alpha / 10, alpha])
    return training.outcome.estimator(classifier=_ridge_logistic(training, alpha), regressor=regressor)


def proportional_odds(training: Training) -> Any:
    from assess_core.models.ordinal_model import ProportionalOdds

    return ProportionalOdds(VANISHING_PENALTY)


def points(training: Training, **params: int) -> Any:
    from assess_core.models.points_model import PointsCard

    return PointsCard(training.n_coded, **params)


def cox(training: Training, *, alpha: float = VANISHING_HAZARD_PENALTY, booster: Any = None) -> Any:
    from assess_core.models.hazard_model import HazardModel

    assert isinstance(training.outcome, TimeToEvent)
    return HazardModel(training.outcome.follow_up.horizon, alpha, booster)


def additive_cox(training: Training, *, alpha: float, flexibility: float) -> Any:
    return cox(training, alpha=alpha)


def boosted_hazards(build: Callable[..., Any], **poisson_loss: str) -> Callable[..., Any]:
    """From the builder of a boosted regressor."""

    def of_hazards(training: Training, **params: Any) -> Any:
        regressor = build(replace(training, outcome=Numeric(training.outcome.values)), **params)
        return cox(training, booster=regressor.set_params(**poisson_loss))

    return of_hazards


def lasso(training: Training, *, alpha: float) -> Any:
    from sklearn.linear_model import Lasso, LogisticRegression

    # liblinear penalises the intercept too; a large scaling makes that penalty slight.
    model = LogisticRegression(
        C=1 / (alpha * training.n_rows), l1_ratio=1, solver="liblinear", intercept_scaling=10, max_iter=1000
    )
    return training.outcome.estimator(
        classifier=_one_against_rest(model, training),
        regressor=_on_standard_outcome(Lasso(alpha=alpha, max_iter=20_000)),
    )


def pls(training: Training, *, n_components: int) -> Any:
    from sklearn.cross_decomposition import PLSRegression
    from sklearn.ensemble import VotingRegressor
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    # A component beyond the rank would be made of rounding errors.
    model = PLSRegression(max(min(n_components, training.rank(), training.n_rows - 1), 1), scale=False)
    # A vote of one turns the PLS prediction into a column, which the logistic step makes a probability.
    scored = make_pipeline(VotingRegressor([("pls", model)]), LogisticRegression(C=100))
    return training.outcome.estimator(classifier=_one_against_rest(scored, training), regressor=model)


def naive_bayes(training: Training) -> Any:
    from sklearn.naive_bayes import GaussianNB

    # Without this floor, a rare category has almost no variance and outvotes every other column.
    return GaussianNB(var_smoothing=0.03)


def qda(training: Training, *, shrinkage: float) -> Any:
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    return QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage, tol=1e-12)


def tree(training: Training, **params: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    estimator = training.outcome.estimator(classifier=DecisionTreeClassifier, regressor=DecisionTreeRegressor)
    return estimator(**params)


def knn(training: Training, *, n_neighbors: int) -> Any:
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

    estimator = training.outcome.estimator(classifier=KNeighborsClassifier, regressor=KNeighborsRegressor)
    return estimator(min(n_neighbors, training.n_rows))


def forest(training: Training, **params: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    regressor = partial(RandomForestRegressor, max_features=1 / 3)
    return training.outcome.estimator(classifier=RandomForestClassifier, regressor=regressor)(**params)


def boosting(training: Training, **params: float) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    estimator = training.outcome.estimator(
        classifier=HistGradientBoostingClassifier, regressor=HistGradientBoostingRegressor
    )
    return estimator(early_stopping=False, min_samples_leaf=min(20, training.n_rows // 10 + 1), **params)


def leaves_for(n_rows: int, asked: int) -> int:
    """0 asks for trees that suit the table."""
    return asked or min(max(round(math.sqrt(n_rows) / 6), 8), 63)


def _smallest_leaf(training: Training) -> int:
    usual = min(20, training.n_rows // 40 + 2)
    return min(round(usual * training.outcome.rows_for_each_value), max(training.n_rows // 20, usual))


def lightgbm(training: Training, *, num_leaves: int, **params: Any) -> Any:
    from lightgbm import LGBMClassifier, LGBMRegressor

    return training.outcome.estimator(classifier=LGBMClassifier, regressor=LGBMRegressor)(
        num_leaves=max(leaves_for(training.n_rows, num_leaves), 2),
        min_child_samples=_smallest_leaf(training),
        # Its own defaults never split a category on fewer than 200 rows.
        min_data_per_group=10,
        # It never sets apart a level with fewer rows than this.
        cat_smooth=_smallest_leaf(training),
        max_bin=63 if training.n_rows < 10_000 else 255,
        # Otherwise it times both layouts, and the faster one decides the last digits.
        force_col_wise=True,
        deterministic=True,
        verbose=-1,
        **params,
    )


def xgboost(training: Training, *, max_leaves: int, **params: Any) -> Any:
    from xgboost import XGBClassifier, XGBRegressor

    # A classifier weighs a row by p(1 - p), which is at most 1/4.
    row_weight = training.outcome.estimator(classifier=1 / 8, regressor=1.0)
    return training.outcome.estimator(classifier=XGBClassifier, regressor=XGBRegressor)(
        max_leaves=max(leaves_for(training.n_rows, max_leaves), 2),
        grow_policy="lossguide",
        min_child_weight=_smallest_leaf(training) * row_weight,
        enable_categorical=True,
        **params,
    )


def catboost(training: Training, **params: Any) -> Any:
    from catboost import CatBoostClassifier, CatBoostRegressor

    return training.outcome.estimator(classifier=CatBoostClassifier, regressor=CatBoostRegressor)(
        border_count=96 if training.n_rows < 10_000 else 254,
        thread_count=1,
        allow_writing_files=False,
        allow_const_label=True,
        verbose=False,
        **params,
    )


def svm(training: Training, **params: float | str) -> Any:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.svm import SVC, SVR

    def classifier() -> Any:
        return CalibratedClassifierCV(SVC(**params), cv=training.inner_splits(3), ensemble=False)

    def regressor() -> Any:
        return _on_standard_outcome(SVR(**params))

    return training.outcome.estimator(classifier=classifier, regressor=regressor)()


def neural_net(training: Training, *, hidden_units: int, alpha: float) -> Any:
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    settings = {"alpha": alpha, "learning_rate_init": 0.01, "tol": 1e-3, "max_iter": 1000}
    return training.outcome.estimator(
        classifier=MLPClassifier(hidden_layer_sizes=(hidden_units,), **settings),
        regressor=_on_standard_outcome(MLPRegressor(hidden_layer_sizes=(hidden_units,), **settings)),
    )


def _on_standard_outcome(regressor: Any) -> Any:
    """So that a penalty means the same whatever the outcome's units."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler

    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)


def _one_against_rest(classifier: Any, training: Training) -> Any:
    from sklearn.multiclass import OneVsRestClassifier

    return OneVsRestClassifier(classifier) if training.outcome.n_equations > 1 else classifier
