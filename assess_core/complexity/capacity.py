"""How much a model fitted to all rows could have learnt: its rank, or what stands for its VC dimension."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular
from sklearn.metrics.pairwise import pairwise_kernels

from assess_core.arrays import Floats
from assess_core.complexity.bounds import margin_dimension
from assess_core.complexity.families import UNPENALISED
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
    if model.key == "baseline":
        return Capacity(1)
    if model.key in UNPENALISED:
        x, selected = _design(problem, model)
        independent, triangle = _independent(x)
        separated = model.key == "logistic" and _is_separated(independent, triangle, apparent)
        return Capacity(len(triangle), separated, selected)
    return Capacity(math.nan if problem.target.kind == "multiclass" else _proxy(fitter, model, apparent))


def _proxy(fitter: Fitter, model: Model, apparent: Floats) -> float:
    problem, settings = fitter.problem, model.settings
    if model.key == "ridge":
        curvature = apparent * (1 - apparent) if problem.target.classes else np.ones(len(apparent))
        return _effective_parameters(_design(problem, model)[0], curvature, settings["alpha"])
    if model.key == "pls":
        return float(min(settings["n_components"], problem.predictors_of(model).width) + 1)
    if model.key == "knn":
        return float(max(problem.n_rows / settings["n_neighbors"], 1))
    if model.key == "boosting":
        return float(settings["max_iter"] * (settings["max_leaf_nodes"] - 1) + 1)
    pipeline = fitter.pipeline(model)[0]
    estimator = getattr(pipeline[-1], "regressor_", pipeline[-1])
    if model.key == "tree":
        return float(estimator.get_n_leaves())
    if model.key == "lasso":
        return float(np.count_nonzero(estimator.coef_) + 1)
    if not problem.target.classes:
        return math.nan
    svc = estimator.calibrated_classifiers_[0].estimator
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
    prepared, target = prepared.without_reference if model.key in UNPENALISED else prepared, problem.target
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


def _effective_parameters(x: Floats, curvature: Floats, alpha: float) -> float:
    """The trace of ridge's hat matrix, with the free intercept."""
    centred = (x - curvature @ x / curvature.sum()) * np.sqrt(curvature)[:, None]
    gram = centred.T @ centred if len(x) >= x.shape[1] else centred @ centred.T
    eigenvalues = np.maximum(np.linalg.eigvalsh(gram), 0)
    return float(1 + (eigenvalues / (eigenvalues + alpha)).sum())
