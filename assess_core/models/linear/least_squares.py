"""Least squares and ridge from a training part's moments, and least squares' leave-one-out form."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

from assess_core.arrays import Floats
from assess_core.models.linear.design import Basis, Design, Part, blocks, solve
from assess_core.models.linear.lda import NEARLY_SINGULAR


def fit(part: Part, y: Floats) -> Floats | None:
    """Coefficients on z."""
    basis = part.independent
    if basis is None or basis.smallest_pivot < NEARLY_SINGULAR:
        return None
    mean, products = _centred_products(part, basis, basis.means, y)
    slopes = solve(basis.factor, products)
    coefficients: Floats = basis.map @ np.concatenate([[mean - basis.means @ slopes], slopes])
    return coefficients


def ridge_path(part: Part, y: Floats, alphas: Sequence[float]) -> Floats:
    """Coefficients on z for every penalty, from one decomposition; shape (penalties, columns)."""
    basis = part.all_levels
    means, scatter = part.scatter(basis)
    mean, products = _centred_products(part, basis, means, y)
    eigenvalues, directions = np.linalg.eigh(scatter)
    penalties = np.array(alphas)[:, None] * part.weight / len(part.train)
    slopes = (products @ directions / (eigenvalues + penalties)) @ directions.T
    path: Floats = np.column_stack([mean - slopes @ means, slopes]) @ basis.map.T
    return path


def leave_one_out(design: Design, y: Floats) -> Floats | None:
    """Each row's prediction from a fit without it, y - e / (1 - h); NaN where the leverage h is 1."""
    basis, coefficients = design.whole.independent, fit(design.whole, y)
    if basis is None or coefficients is None:
        return None
    whiten = solve_triangular(basis.factor, basis.map[:, 1:].T, lower=True).T
    centre = solve_triangular(basis.factor, basis.means, lower=True)
    distances = [
        ((design.z[rows] @ whiten - centre) ** 2).sum(axis=1) for rows in blocks(len(y), design.width)
    ]
    remaining = 1 - 1 / len(y) - np.concatenate(distances)
    remaining[remaining < 1e-6] = np.nan
    predictions: Floats = y - (y - design.z @ coefficients) / remaining
    return predictions


def _centred_products(part: Part, basis: Basis, means: Floats, y: Floats) -> tuple[float, Floats]:
    """The outcome's weighted mean, and its centred cross-products with the columns."""
    origin = y[part.train].mean()
    sums = basis.map.T @ part.sums((y - origin)[:, None])[:, 0]
    return origin + sums[0] / part.weight, sums[1:] - means * sums[0]
