"""The maximised likelihood of a plain linear model, and the number of its free parameters."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.engine.problem import Problem
from assess_core.engine.tuning import Fit
from assess_core.models.candidates import Model
from assess_core.models.reshaping import reshape
from assess_core.outcomes import Outcome
from assess_core.preparation.encoding import prepare
from assess_core.resampling.splits import NO_ROWS

_ALIASED = 1e-9
_FLAT_LIKELIHOOD = 1e-7
_EXACT_FIT = 1e-20


@dataclass(frozen=True)
class Capacity:
    h: float
    """For an unpenalised linear model, the rank of its design with the intercept."""
    separated: bool = False
    """Whether a logistic likelihood rises for ever along some direction."""
    selected: tuple[str, ...] = ()
    """The predictors that forward selection took, in its order."""
    has_effects: bool = False
    """Whether a large category's columns were made from the outcome. Each of its levels then counts in h."""
    log_likelihood: float | None = None
    """Of a model that maximises it."""
    shares_slopes: bool = False

    def n_parameters(self, outcome: Outcome) -> float:
        """With shared slopes, only the intercepts are as many as the equations."""
        if self.shares_slopes:
            return float(outcome.n_parameters(1) + self.h - 1)
        return float(outcome.n_parameters(self.h))


def linear_capacity(problem: Problem, model: Model, apparent: Floats) -> Capacity:
    x, selected = design_of(problem, model)
    independent, triangle = _independent(x)
    separated = model.traits.has_likelihood and _is_separated(
        problem.target, model, independent, triangle, apparent
    )
    predictors = problem.predictors_of(model)
    n_levels = sum(len(each.levels) for each in predictors.categorical if each.name in predictors.large)
    reached = problem.target.log_likelihood(apparent, independent) if model.traits.has_likelihood else None
    return Capacity(
        h=len(triangle) + n_levels,
        separated=separated,
        selected=selected,
        has_effects=bool(predictors.large),
        log_likelihood=reached,
        shares_slopes=model.traits.shares_slopes,
    )


def why_no_likelihood(data: Dataset, model: Model) -> str | None:
    """For a model that would otherwise maximise one."""
    if model.traits.is_quasi or not data.target.has_a_likelihood:
        return "Tweedie's likelihood has no closed form, so only the deviance is known."
    if data.weights is not None:
        return "With sampling weights the fit has no true likelihood."
    if data.groups is not None:
        return f"A likelihood assumes independent rows, and those of one '{data.roles.group}' are not."
    return None


def maximum(data: Dataset, fit: Fit, capacity: Capacity) -> tuple[float, str]:
    """The log likelihood, or NaN and the reason."""
    if fit.values is None:
        return math.nan, f"The fit failed: {fit.error}"
    if capacity.has_effects:
        return math.nan, "The effects of a large category are shrunk, so the likelihood is not maximised."
    if capacity.separated:
        return math.nan, "Some rows are told apart perfectly (separation), so the likelihood has no maximum."
    if not fit.converged:
        return math.nan, "The fit stopped before it reached the likelihood's maximum."
    target = data.target
    if target.loss(fit.values).mean() <= _EXACT_FIT * target.values.var() or capacity.h >= data.n_rows:
        return math.nan, "The rows are fitted exactly, so the likelihood has no maximum."
    if capacity.log_likelihood is None:
        return target.log_likelihood(fit.values, np.ones((data.n_rows, 1))), ""
    return capacity.log_likelihood, ""


def design_of(problem: Problem, model: Model) -> tuple[Floats, tuple[str, ...]]:
    """The columns that the estimator is fitted on, and the predictors behind any that were selected."""
    prepared = prepare(problem.predictors_of(model), np.arange(problem.n_rows), NO_ROWS)
    prepared = prepared.without_reference if model.traits.is_plain_linear else prepared
    steps, x = reshape(model.reshaping, prepared.train, problem.target, problem.weights)
    kept = steps[0][1].transformers[0][2] if steps and steps[0][0] == "forward_steps" else ()
    return x, tuple(dict.fromkeys(prepared.sources[column] for column in kept))


def _independent(x: Floats) -> tuple[Floats, Floats]:
    """A largest independent set among the constant and the columns, and the R of its QR decomposition."""
    x = np.column_stack([np.ones(len(x)), x])
    triangle, order = qr(x, mode="raw", pivoting=True)[1:]
    pivots = np.abs(triangle.diagonal())
    rank = int((pivots > _ALIASED * pivots[0]).sum())
    return x[:, order[:rank]], np.asarray(triangle[:rank, :rank], float)


def _is_separated(outcome: Outcome, model: Model, x: Floats, triangle: Floats, fitted: Floats) -> bool:
    """Whether the likelihood has all but no curvature in some direction of an orthonormal basis."""
    if not outcome.is_all_but_certain(fitted, 10 * _FLAT_LIKELIHOOD).any():
        return False
    basis = solve_triangular(triangle, x.T, trans="T").T
    if fitted.ndim == 1:
        hessian = (basis.T * outcome.link.slope(fitted)) @ basis
    elif model.traits.shares_slopes:
        hessian = (basis.T * (1 - fitted.max(axis=1))) @ basis
    else:
        p, others = fitted, range(1, fitted.shape[1])
        hessian = np.block(
            [[(basis.T * p[:, j] * ((j == k) - p[:, k])) @ basis for k in others] for j in others]
        )
    return bool(np.linalg.eigvalsh(hessian)[0] < _FLAT_LIKELIHOOD)
