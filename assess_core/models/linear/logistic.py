"""Logistic regression, with or without a ridge penalty, on many training parts at once.

Each part starts from the fit to all rows and steps with one fixed inverse Hessian. That start has seen the
test outcomes, so it is trusted only once the steps have vanished, at the part's own unique optimum. A part
that is slow to get there, as a separated one is, is fitted afresh from zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.special import expit

from assess_core.arrays import Floats, Indices
from assess_core.models.estimators import VANISHING_PENALTY
from assess_core.models.linear.design import Basis, Design, Part, blocks, solve

Counts = NDArray[np.float32]
"""How often each row trains each part, shape (parts, rows)."""

_CONVERGED = 1e-16
"""For the squared Newton decrement, which bounds every fitted value's error in standard errors."""
_MOST_SHARED_STEPS = 30
_MOST_NEWTON_STEPS = 200


@dataclass(frozen=True, eq=False)
class Start:
    """The fit to all rows."""

    coefficients: Floats
    curvature: Floats
    """Each row's weight in the Hessian."""
    hessian: Floats
    separates_all: bool


def basis_for(part: Part, alpha: float | None) -> Basis | None:
    return part.independent if alpha is None else part.all_levels


def fit_all_rows(design: Design, y: Floats, alpha: float | None) -> Start | None:
    coefficients = newton(design.whole, y, alpha)
    if coefficients is None:
        return None
    eta = design.z @ coefficients
    curvature = expit(eta) * expit(-eta) * (1 if design.weights is None else design.weights)
    separates_all = alpha is None and bool(((eta > 0) == (y == 1)).all())
    return Start(coefficients, curvature, design.gram(None, curvature), separates_all)


def fit(parts: Sequence[Part], y: Floats, alpha: float | None, start: Start | None) -> list[Floats | None]:
    """Coefficients on z for each part. `alpha` is the ridge penalty, or None for none."""
    solved = {} if start is None or start.separates_all else _from_start(parts, y, alpha, start)
    return [solved[index] if index in solved else newton(part, y, alpha) for index, part in enumerate(parts)]


def newton(part: Part, y: Floats, alpha: float | None) -> Floats | None:
    """Damped Newton steps from zero, which see nothing but the training rows."""
    basis, design = basis_for(part, alpha), part.design
    if basis is None:
        return None
    rows = slice(None) if part is design.whole else part.train
    z, sign = design.z[rows], 2 * y[rows] - 1
    weights = np.ones(len(z)) if design.weights is None else design.weights[rows]
    penalty = _penalty(part, basis, alpha)
    beta, margin = np.zeros(len(penalty)), np.zeros(len(z))
    loss = weights.sum() * np.log(2)
    for _ in range(_MOST_NEWTON_STEPS):
        wrong = expit(-margin)
        gradient = basis.map.T @ ((weights * sign * wrong) @ z) - penalty * beta
        root = np.sqrt(weights * wrong * (1 - wrong))
        scaled = (z[block] * root[block, None] for block in blocks(len(z), design.width))
        factor = _factor(basis, sum((x.T @ x for x in scaled), start=np.zeros(1)), penalty)
        if factor is None:
            return None
        step = solve(factor, gradient)
        decrement = gradient @ step
        if decrement < _CONVERGED:
            return basis.map @ (beta + step)
        change = sign * (z @ (basis.map @ step))
        for size in 0.5 ** np.arange(40):
            trial = beta + size * step
            trial_loss = weights @ _softplus(-margin - size * change) + penalty @ trial**2 / 2
            if trial_loss <= loss * (1 + 1e-12):
                break
        beta, margin, loss = trial, margin + size * change, trial_loss
    return None


def separating_columns(design: Design, start: Start) -> Indices:
    """The columns of z whose coefficients the likelihood does not hold back."""
    basis = design.whole.independent
    factor = None if basis is None else _factor(basis, start.hessian, _penalty(design.whole, basis, None))
    if basis is None or factor is None:
        return np.empty(0, int)
    variances = lapack.dpotri(factor, lower=1)[0].diagonal()[1:]
    variances_at_best = lapack.dpotri(basis.factor, lower=1)[0].diagonal()
    columns: Indices = basis.columns[1:][variances > 1e6 * variances_at_best]
    return columns


def _from_start(parts: Sequence[Part], y: Floats, alpha: float | None, start: Start) -> dict[int, Floats]:
    """The coefficients of the parts that converge from the start, by their position."""
    design = parts[0].design
    bases, factors, penalties = {}, {}, {}
    for index, part in enumerate(parts):
        if (basis := basis_for(part, alpha)) is not None:
            penalty = _penalty(part, basis, alpha)
            factor = _factor(basis, part.restricted(start.hessian, start.curvature), penalty)
            if factor is not None:
                bases[index], factors[index], penalties[index] = basis, factor, penalty
    # Padded to one width, with the padding held at zero, so that all parts step together.
    shape = (len(bases), design.width)
    maps, roots = np.zeros((*shape, design.width)), np.zeros((*shape, design.width))
    beta, penalty = np.zeros(shape), np.zeros(shape)
    counts: Counts = np.empty((len(bases), design.n_rows), np.float32)
    for slot, (index, basis) in enumerate(bases.items()):
        width = len(basis.columns)
        maps[slot, :, :width], penalty[slot, :width] = basis.map, penalties[index]
        roots[slot, :width, :width] = lapack.dtrtri(factors[index], lower=1)[0]
        beta[slot, :width] = _nearest(parts[index], basis, start.coefficients)
        counts[slot] = np.bincount(parts[index].train, minlength=design.n_rows)
    converged, beta = _iterate(design, y, counts, maps, roots, penalty, beta)
    coefficients = _apply(maps, beta)
    return {index: coefficients[slot] for slot, index in enumerate(bases) if converged[slot]}


def _nearest(part: Part, basis: Basis, coefficients: Floats) -> Floats:
    """Coefficients in a part's basis that give its training rows (nearly) the same scores."""
    gram = basis.map.T @ part.gram
    normal = gram @ basis.map
    normal[np.diag_indices_from(normal)] *= 1 + 1e-9
    nearest: Floats = lapack.dposv(normal, gram @ coefficients, lower=1)[1]
    return nearest


def _iterate(
    design: Design, y: Floats, counts: Counts, maps: Floats, roots: Floats, penalty: Floats, beta: Floats
) -> tuple[Floats, Floats]:
    """Quasi-Newton (BFGS) steps in coordinates where each part's starting Hessian is the identity."""
    converged, active = np.zeros(len(beta), bool), np.ones(len(beta), bool)
    history: list[tuple[Floats, Floats, Floats]] = []
    previous = step = np.zeros_like(beta)
    for iteration in range(_MOST_SHARED_STEPS):
        slope = np.zeros_like(beta)
        slope[active] = _loss_gradient(design, y, counts, _apply(maps, beta), np.flatnonzero(active))
        gradient = _apply(roots, _apply(maps.mT, slope) + penalty * beta) * active[:, None]
        if iteration:
            curvature = _dot(gradient - previous, step)
            history.append(
                (step, gradient - previous, (curvature > 0) / np.where(curvature > 0, curvature, 1))
            )
        step = -_two_loops(gradient, history)
        size = np.maximum(_dot(gradient, gradient), _dot(step, step))[:, 0]
        beta = beta + _apply(roots.mT, step)
        converged |= active & (size < _CONVERGED)
        # Giving up early on a slow part only sends it to `newton` sooner.
        active &= ~converged & (size < 1e5 * 0.2**iteration)
        previous = gradient
        if not active.any():
            break
    return converged, beta


def _two_loops(gradient: Floats, history: list[tuple[Floats, Floats, Floats]]) -> Floats:
    """The BFGS inverse Hessian times the gradient (Nocedal 1980)."""
    direction, shares = gradient.copy(), []
    for step, change, scale in reversed(history):
        shares.append(scale * _dot(step, direction))
        direction -= shares[-1] * change
    for (step, change, scale), share in zip(history, reversed(shares), strict=True):
        direction += step * (share - scale * _dot(change, direction))
    return direction


def _loss_gradient(
    design: Design, y: Floats, counts: Counts, coefficients: Floats, chosen: Indices
) -> Floats:
    """The gradient on z of the chosen parts' negative log-likelihoods, shape (chosen, columns)."""
    negated = -coefficients[chosen]
    gradient = np.zeros_like(negated)
    for rows in blocks(design.n_rows, design.width + 2 * len(chosen)):
        z = design.z[rows]
        residual = negated @ z.T
        np.exp(residual, out=residual)
        residual += 1
        np.reciprocal(residual, out=residual)
        residual -= y[rows]
        residual *= counts[chosen, rows]
        if design.weights is not None:
            residual *= design.weights[rows]
        gradient += residual @ z
    return gradient


def _penalty(part: Part, basis: Basis, alpha: float | None) -> Floats:
    """For each coefficient, against a loss whose weights average 1 over the training rows."""
    penalty = np.full(len(basis.columns), (alpha or VANISHING_PENALTY) * part.weight / len(part.train))
    penalty[0] = 0
    return penalty


def _factor(basis: Basis, hessian: Floats, penalty: Floats) -> Floats | None:
    factor, failed = lapack.dpotrf(basis.map.T @ hessian @ basis.map + np.diag(penalty), lower=1)
    return None if failed else factor


def _softplus(values: Floats) -> Floats:
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))


def _apply(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[:, :, None])[:, :, 0]


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.vecdot(left, right)[:, None]
    return products
