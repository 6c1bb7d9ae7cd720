"""LDA from a training part's moments, with divisor n and refitted priors, and its leave-one-out form."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import softmax

from assess_core.arrays import Floats, Indices
from assess_core.models.linear.design import Design, Part, blocks, solve

NEARLY_SINGULAR = 1e-7
"""Below about this, scikit-learn drops a direction of the covariance, so the fit is left to it."""


def fit(part: Part, members: Floats) -> Floats | None:
    """Coefficients on z of each class's log posterior, up to a constant; shape (columns, classes).

    `members` marks the class of each row, shape (rows, classes).
    """
    basis = part.independent
    if basis is None or basis.smallest_pivot < NEARLY_SINGULAR:
        return None
    sums = basis.map.T @ part.sums(members)
    sizes = sums[0]
    if sizes.min() <= 0:
        return None
    offsets = sums[1:] / sizes - basis.means[:, None]
    # The within-class scatter is the total less offsets diag(sizes) offsets', so Woodbury's identity
    # reuses the total's factor. The eigenvalues of `unexplained` are 1 - the squared canonical correlations.
    root = np.sqrt(sizes)
    by_total = solve(basis.factor, offsets * root)
    unexplained, directions = np.linalg.eigh(np.eye(len(sizes)) - (offsets * root).T @ by_total)
    if unexplained[0] < NEARLY_SINGULAR:
        return None
    slopes = part.weight * by_total @ (directions / unexplained) @ directions.T / root
    intercepts = np.log(sizes) - (slopes * (offsets / 2 + basis.means[:, None])).sum(axis=0)
    coefficients: Floats = basis.map @ np.vstack([intercepts, slopes])
    return coefficients


def leave_one_out(design: Design, codes: Indices, members: Floats) -> Floats | None:
    """Each row's posteriors from a fit without it, shape (rows, classes), by Sherman and Morrison.

    A row that alone holds up a direction, such as the only one of its category, gets NaN.
    """
    whole, n = design.whole, design.n_rows
    basis = whole.independent
    if basis is None or fit(whole, members) is None:
        return None
    sums = basis.map.T @ whole.sums(members)
    sizes, means = sums[0], sums[1:] / sums[0]
    offsets = means - basis.means[:, None]
    within = np.linalg.cholesky(basis.factor @ basis.factor.T - (offsets * sizes) @ offsets.T)
    whiten = solve_triangular(within, basis.map[:, 1:].T, lower=True).T
    centres = solve_triangular(within, means, lower=True).T
    between = centres[:, None, :] - centres
    posteriors = np.empty((n, len(sizes)))
    for rows in blocks(n, design.width):
        own, is_own = codes[rows], members[rows] > 0
        residual = design.z[rows] @ whiten - centres[own]
        length = np.einsum("ij,ij->i", residual, residual)[:, None]
        along = residual @ centres.T
        along = along[is_own][:, None] - along
        inflation = (sizes / np.maximum(sizes - 1, 1e-300))[own, None]
        remaining = 1 - inflation * length
        remaining[remaining < 1e-6] = np.nan
        to_others = (
            length + 2 * along + (between**2).sum(axis=2)[own] + inflation * (length + along) ** 2 / remaining
        )
        distances = np.where(is_own, inflation**2 * length / remaining, to_others)
        posteriors[rows] = softmax(np.log(sizes - is_own) - (n - 1) * distances / 2, axis=1)
    return posteriors
