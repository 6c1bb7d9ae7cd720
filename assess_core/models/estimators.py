"""The scikit-learn estimator behind each catalogue entry.

Only scikit-learn's own classes appear, so that a final model loads without this package. They are
imported where they are used, so that reading the catalogue does not load scikit-learn.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from assess_core.arrays import Indices
from assess_core.data.kinds import KINDS, Kind

VANISHING_PENALTY = 1e-10
"""Leaves a maximum-likelihood fit unchanged to ten digits, and gives separated classes a finite one."""
_WIDEST_FOR_NEWTON = 1000


@dataclass(frozen=True)
class Training:
    """What a builder may know of the rows that its estimator will be fitted on."""

    kind: Kind
    n_rows: int
    n_columns: int
    inner_splits: Callable[[int], list[tuple[Indices, Indices]]]
    """(folds) -> splits of the training rows that keep groups and copies together."""

    @property
    def numeric(self) -> bool:
        return not KINDS[self.kind].has_classes


def baseline(training: Training) -> Any:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    return DummyRegressor() if training.numeric else DummyClassifier(strategy="prior")


def linear(training: Training) -> Any:
    from sklearn.linear_model import LinearRegression

    # The default tolerance drops directions that a polynomial of high degree needs.
    return LinearRegression(tol=1e-10)


def lda(training: Training) -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis()


def logistic(training: Training) -> Any:
    return ridge(training, alpha=VANISHING_PENALTY)


def ridge(training: Training, *, alpha: float) -> Any:
    from sklearn.linear_model import LogisticRegression, Ridge

    if training.numeric:
        return Ridge(alpha=alpha)
    if training.n_columns > min(training.n_rows, _WIDEST_FOR_NEWTON):
        return LogisticRegression(C=1 / alpha, tol=1e-8, max_iter=5000)
    return LogisticRegression(C=1 / alpha, solver="newton-cholesky", tol=1e-10, max_iter=1000)


def lasso(training: Training, *, alpha: float) -> Any:
    from sklearn.linear_model import Lasso, LogisticRegression

    if training.numeric:
        return _on_standard_outcome(Lasso(alpha=alpha, max_iter=20_000))
    # liblinear penalises the intercept too; a large scaling makes that penalty slight.
    model = LogisticRegression(
        C=1 / (alpha * training.n_rows), l1_ratio=1, solver="liblinear", intercept_scaling=10, max_iter=1000
    )
    return _one_against_rest(model, training)


def pls(training: Training, *, n_components: int) -> Any:
    from sklearn.cross_decomposition import PLSRegression
    from sklearn.ensemble import VotingRegressor
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = PLSRegression(min(n_components, training.n_columns, training.n_rows - 1), scale=False)
    if training.numeric:
        return model
    # A vote of one turns the PLS prediction into a column, which the logistic step makes a probability.
    scored = make_pipeline(VotingRegressor([("pls", model)]), LogisticRegression(C=100))
    return _one_against_rest(scored, training)


def naive_bayes(training: Training) -> Any:
    from sklearn.naive_bayes import GaussianNB

    # Without this floor, a rare category has almost no variance and outvotes every other column.
    return GaussianNB(var_smoothing=0.03)


def qda(training: Training, *, shrinkage: float) -> Any:
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    return QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage, tol=1e-12)


def tree(training: Training, **params: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    return (DecisionTreeRegressor if training.numeric else DecisionTreeClassifier)(**params)


def knn(training: Training, *, n_neighbors: int) -> Any:
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

    estimator = KNeighborsRegressor if training.numeric else KNeighborsClassifier
    return estimator(min(n_neighbors, training.n_rows))


def forest(training: Training, **params: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    if training.numeric:
        return RandomForestRegressor(max_features=1 / 3, **params)
    return RandomForestClassifier(**params)


def boosting(training: Training, **params: float) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    estimator = HistGradientBoostingRegressor if training.numeric else HistGradientBoostingClassifier
    return estimator(early_stopping=False, min_samples_leaf=min(20, training.n_rows // 10 + 1), **params)


def svm(training: Training, **params: float | str) -> Any:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.svm import SVC, SVR

    if training.numeric:
        return _on_standard_outcome(SVR(**params))
    return CalibratedClassifierCV(SVC(**params), cv=training.inner_splits(3), ensemble=False)


def neural_net(training: Training, *, hidden_units: int, alpha: float) -> Any:
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    network = (MLPRegressor if training.numeric else MLPClassifier)(
        hidden_layer_sizes=(hidden_units,), alpha=alpha, learning_rate_init=0.01, tol=1e-3, max_iter=1000
    )
    return _on_standard_outcome(network) if training.numeric else network


def _on_standard_outcome(regressor: Any) -> Any:
    """So that a penalty means the same whatever the outcome's units."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler

    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)


def _one_against_rest(classifier: Any, training: Training) -> Any:
    from sklearn.multiclass import OneVsRestClassifier

    return OneVsRestClassifier(classifier) if KINDS[training.kind].per_class else classifier
