"""The estimators for counts and amounts. Each has a log link or a Poisson loss, so no rate is negative."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from assess_core.models.estimators import VANISHING_PENALTY, Training
from assess_core.outcomes import Amount

_PENALTY_ON_A_LEAF = 50


def regression(training: Training, *, alpha: float = VANISHING_PENALTY, power: float | None = None) -> Any:
    """The penalty is set against the total deviance over the dispersion, so it suits any units."""
    from sklearn.linear_model import TweedieRegressor

    is_large = training.is_too_wide_for_newton
    model = TweedieRegressor(
        power=power or _amount(training).power,
        link="log",
        alpha=alpha * _dispersion(training) / training.n_rows,
        solver="lbfgs" if is_large else "newton-cholesky",
        tol=1e-8 if is_large else 1e-10,
        max_iter=5000,
    )
    return _on_the_relative_rate(model, training)


def additive(training: Training, *, alpha: float, flexibility: float) -> Any:
    """The flexibility acts on the columns, in `splines.py`."""
    return regression(training, alpha=alpha)


def with_the_loss(
    build: Callable[..., Any],
    parameter: str,
    poisson: str = "poisson",
    tweedie: str = "poisson",
    *,
    penalty: str = "",
) -> Callable[..., Any]:
    """From the builder of a regressor of trees. The Tweedie losses have our usual power by default.

    `penalty` names a booster's ridge penalty on its leaves, without which it chases the few large values.
    """

    def of_rates(training: Training, **params: Any) -> Any:
        own: dict[str, Any] = {parameter: poisson if _amount(training).power == 1 else tweedie}
        own |= {penalty: _PENALTY_ON_A_LEAF * _dispersion(training)} if penalty else {}
        return _on_the_relative_rate(build(training, **params).set_params(**own), training)

    return of_rates


def _on_the_relative_rate(regressor: Any, training: Training) -> Any:
    """So that no tolerance or smallest step depends on the units of the outcome or of the exposure."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import FunctionTransformer

    mean = np.float64(_mean_rate(training))
    there, back = partial(np.multiply, 1 / mean), partial(np.multiply, mean)
    units = FunctionTransformer(there, back, check_inverse=False)
    return TransformedTargetRegressor(regressor, transformer=units, check_inverse=False)


def _dispersion(training: Training) -> float:
    relative = training.outcome.values / _mean_rate(training)
    return float(np.average((relative - 1) ** 2, weights=training.weights))


def _mean_rate(training: Training) -> float:
    if not (mean := _amount(training).mean_rate(training.weights)):
        raise ValueError("The outcome is zero in every training row.")
    return mean


def _amount(training: Training) -> Amount:
    assert isinstance(training.outcome, Amount)
    return training.outcome
