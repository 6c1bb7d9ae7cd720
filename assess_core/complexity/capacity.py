"""How much a model fitted to all rows could have learnt: its rank, or what stands for its VC dimension."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import qr, solve_triangular
from sklearn.metrics.pairwise import pairwise_kernels

from assess_core.arrays import Floats
from assess_core.complexity.bounds import margin_dimension
from assess_core.engine.fitter import Fitter
from assess_core.engine.problem import Problem
from assess_core.models.candidates import Model
from assess_core.models.preprocessing import prepare
from assess_core.models.reshaping import reshape
from assess_core.resampling.splits import NO_ROWS

_ALIASED = 1e-9
_FLAT_LIKELIHOOD = 1e-7
_ROWS_PER_BLOCK = 1000


@dataclass(frozen=True)
class Capacity:
    h: float
    """For an unpenalised linear model, the rank of its design with the intercept."""
    separated: bool = False
    """Whether a logistic likelihood rises for ever along some direction."""
    selected: tuple[str, ...] = ()
    """The predictors that forward selection took, in its order."""


def capacity_of(fitter: Fitter, fitted: tuple[Model, Floats]) -> Capacity:
    """For a model and its predictions from the fit to all rows."""
    (model, apparent), problem = fitted, fitter.problem
    if np.isnan(apparent).any():
        return Capacity(math.nan)
    if model.traits.ignores_predictors:
        return Capacity(1)
    if model.traits.is_plain_linear:
        x, selected = _design(problem, model)
        independent, triangle = _independent(x)
        can_separate = model.traits.has_likelihood and bool(problem.target.classes)
        return Capacity(
            len(triangle), can_separate and _is_separated(independent, triangle, apparent), selected
        )
    if model.traits.capacity is None or problem.target.traits.per_class:
        return Capacity(math.nan)
    return Capacity(float(MEASURES[model.traits.capacity](fitter, model, apparent)))


def _estimator(fitter: Fitter, model: Model) -> Any:
    last = fitter.pipeline(model)[0][-1]
    return getattr(last, "regressor_", last)


def _margin_dimension(fitter: Fitter, model: Model, apparent: Floats) -> float:
    problem = fitter.problem
    if not problem.target.classes:
        return math.nan
    pipeline = fitter.pipeline(model)[0]
    svc = pipeline[-1].calibrated_classifiers_[0].estimator
    x = pipeline[:-1].transform(problem.predictors_of(model).frame(np.arange(problem.n_rows)))
    if svc.kernel == "linear":
        radius = np.linalg.norm(x - x.mean(axis=0), axis=1).max()
        return float(margin_dimension(radius, 1 / np.linalg.norm(svc.coef_), x.shape[1]))
    # The Gaussian kernel puts every row on the unit sphere of a space without end.
    gamma = {"scale": 1 / (x.shape[1] * x.var()), "auto": None}.get(svc.gamma, svc.gamma)
    vectors, dual = svc.support_vectors_, svc.dual_coef_[0]
    runs = (slice(start, start + _ROWS_PER_BLOCK) for start in range(0, len(dual), _ROWS_PER_BLOCK))
    norm = sum(dual[run] @ pairwise_kernels(vectors[run], vectors, "rbf", gamma=gamma) @ dual for run in runs)
    return float(margin_dimension(1, 1 / np.sqrt(max(norm, 1e-300)), math.inf))


def _design(problem: Problem, model: Model) -> tuple[Floats, tuple[str, ...]]:
    """The columns that the estimator is fitted on, and the predictors behind any that were selected."""
    prepared = prepare(problem.predictors_of(model), np.arange(problem.n_rows), NO_ROWS)
    prepared, target = (
        prepared.without_reference if model.traits.is_plain_linear else prepared,
        problem.target,
    )
    steps, x = reshape(model.reshaping, prepared.train, target.values, problem.weights, target.kind)
    kept = steps[0][1].transformers[0][2] if steps and steps[0][0] == "forward_steps" else ()
    return x, tuple(dict.fromkeys(prepared.sources[column] for column in kept))


def _independent(x: Floats) -> tuple[Floats, Floats]:
    """A largest independent set among the constant and the columns, and the R of its QR decomposition."""
    x = np.column_stack([np.ones(len(x)), x])
    triangle, order = qr(x, mode="raw", pivoting=True)[1:]
    pivots = np.abs(triangle.diagonal())
    rank = int((pivots > _ALIASED * pivots[0]).sum())
    return x[:, order[:rank]], np.asarray(triangle[:rank, :rank], float)


def _is_separated(x: Floats, triangle: Floats, probabilities: Floats) -> bool:
    """Whether the likelihood has all but no curvature in some direction of an orthonormal basis."""
    p = probabilities if probabilities.ndim == 2 else np.column_stack([1 - probabilities, probabilities])
    if p.min() > 10 * _FLAT_LIKELIHOOD:
        return False
    basis, others = solve_triangular(triangle, x.T, trans="T").T, range(1, p.shape[1])
    hessian = np.block([[(basis.T * p[:, j] * ((j == k) - p[:, k])) @ basis for k in others] for j in others])
    return bool(np.linalg.eigvalsh(hessian)[0] < _FLAT_LIKELIHOOD)


def _effective_parameters(fitter: Fitter, model: Model, apparent: Floats) -> float:
    """The trace of ridge's hat matrix, with the free intercept."""
    x, alpha = _design(fitter.problem, model)[0], model.settings["alpha"]
    curvature = apparent * (1 - apparent) if fitter.problem.target.classes else np.ones(len(apparent))
    centred = (x - curvature @ x / curvature.sum()) * np.sqrt(curvature)[:, None]
    gram = centred.T @ centred if len(x) >= x.shape[1] else centred @ centred.T
    eigenvalues = np.maximum(np.linalg.eigvalsh(gram), 0)
    return float(1 + (eigenvalues / (eigenvalues + alpha)).sum())


MEASURES: dict[str, Callable[[Fitter, Model, Floats], float]] = {
    "effective_parameters": _effective_parameters,
    "margin": _margin_dimension,
    "components": lambda fitter, model, _: (
        min(model.settings["n_components"], fitter.problem.predictors_of(model).width) + 1
    ),
    "neighbourhoods": lambda fitter, model, _: max(fitter.problem.n_rows / model.settings["n_neighbors"], 1),
    "splits": lambda _, model, __: model.settings["max_iter"] * (model.settings["max_leaf_nodes"] - 1) + 1,
    "leaves": lambda fitter, model, _: _estimator(fitter, model).get_n_leaves(),
    "coefficients": lambda fitter, model, _: int(np.count_nonzero(_estimator(fitter, model).coef_)) + 1,
}
