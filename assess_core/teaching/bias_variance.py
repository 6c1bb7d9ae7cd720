"""Polynomials and ridge fitted to many fresh samples of a known truth, so that every term can be seen."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.polynomial.legendre import legvander

from assess_core.arrays import Floats

N_SAMPLES = 200
MAX_DEGREE = 12
GRID = (np.arange(80) + 0.5) / 40 - 1
PENALTIES = (0, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000)
RIDGE_PREDICTORS = 20


def true_function(x: Floats) -> Floats:
    return np.sin(4 * x + 0.6) + 0.5 * x


@dataclass(frozen=True, eq=False)
class Polynomials:
    x: Floats
    y: Floats
    """Like `x`, shape (samples, rows)."""
    noise: float
    curves: Floats
    """The fits on GRID, shape (samples, grid, degrees)."""
    training: Floats
    test: Floats
    """Mean squared errors, shape (samples, degrees). The test rows have their own noise."""
    mean_fit: Floats
    """Shape (grid, degrees). The noise averages out exactly, so it is taken from fits without any."""
    variance: Floats
    """By degree: that of the fits without noise, plus what the noise adds in expectation."""

    @cached_property
    def terms(self) -> pd.DataFrame:
        """By degree. `total` is the sum of the three terms, and `test` is measured apart from them."""
        bias = ((self.mean_fit - true_function(GRID)[:, None]) ** 2).mean(axis=0)
        table = _terms(self.noise**2, bias, self.variance)
        return table.assign(training=self.training.mean(axis=0), test=self.test.mean(axis=0)).rename_axis(
            "degree"
        )


@lru_cache(maxsize=16)
def polynomials(n_rows: int, noise: float, seed: int) -> Polynomials:
    """Least squares of every degree. Each sample has one x in each of `n_rows` equal stretches of -1 to 1."""
    rng = np.random.default_rng(seed)
    x = (np.arange(n_rows) + rng.random((N_SAMPLES, n_rows))) * 2 / n_rows - 1
    y = true_function(x) + noise * rng.standard_normal(x.shape)
    design = np.ascontiguousarray(legvander(x, MAX_DEGREE))
    # In an orthonormal basis, each degree adds one term to the fit below it.
    to_orthonormal = np.linalg.inv(np.linalg.cholesky(design.mT @ design)).mT
    effects = y[:, None] @ design @ to_orthonormal
    basis = legvander(GRID, MAX_DEGREE) @ to_orthonormal
    curves = (basis * effects).cumsum(axis=2)
    noiseless = (basis * (true_function(x)[:, None] @ design @ to_orthonormal)).cumsum(axis=2)
    variance = noiseless.var(axis=0).mean(axis=0) + noise**2 * (basis**2).mean(axis=(0, 1)).cumsum()
    training = ((y**2).sum(axis=1)[:, None] - (effects[:, 0] ** 2).cumsum(axis=1)) / n_rows
    fresh = true_function(GRID) + noise * rng.standard_normal((N_SAMPLES, len(GRID)))
    test = ((curves - fresh[..., None]) ** 2).mean(axis=1)
    return Polynomials(x, y, noise, curves, training, test, noiseless.mean(axis=0), variance)


@dataclass(frozen=True, eq=False)
class RidgeFits:
    truth: Floats
    slopes: Floats
    """Shape (samples, penalties, predictors). The first penalty is 0, which is least squares."""
    terms: pd.DataFrame
    x: Floats
    y: Floats
    """Like `x`, of the first sample."""


@lru_cache(maxsize=16)
def ridge_fits(n_rows: int, correlation: float, seed: int) -> RidgeFits:
    """Ridge on standardised predictors, as the catalogue's; the noise has variance 1."""
    rng, width = np.random.default_rng(seed), RIDGE_PREDICTORS
    covariance = correlation ** np.abs(np.subtract.outer(np.arange(width), np.arange(width)))
    truth = 0.35 * np.cos(np.linspace(0, 2 * np.pi, width))
    x = rng.standard_normal((N_SAMPLES // 2, n_rows, width)) @ np.linalg.cholesky(covariance).T
    y = x @ truth + rng.standard_normal(x.shape[:2])
    means, scales = x.mean(axis=1, keepdims=True), x.std(axis=1, keepdims=True)
    z = (x - means) / scales
    eigenvalues, directions = np.linalg.eigh(z.mT @ z)
    shrunk = y[:, None] @ z @ directions / (eigenvalues[:, None] + np.array(PENALTIES)[:, None])
    slopes = shrunk @ directions.mT / scales
    intercepts = y.mean(axis=1)[:, None] - (slopes * means).sum(axis=2)
    off, scatter = slopes.mean(axis=0) - truth, slopes - slopes.mean(axis=0)
    bias = (off @ covariance * off).sum(axis=1) + intercepts.mean(axis=0) ** 2
    variance = (scatter @ covariance * scatter).sum(axis=2).mean(axis=0) + intercepts.var(axis=0)
    # The mean of finitely many fits has some variance of its own, which would pass for bias.
    spurious = np.minimum(variance / (len(x) - 1), bias)
    terms = _terms(1, bias - spurious, variance + spurious).set_axis(pd.Index(PENALTIES, name="penalty"))
    return RidgeFits(truth, slopes, terms, x[0].copy(), y[0].copy())


def _terms(noise: float, bias: Floats, variance: Floats) -> pd.DataFrame:
    return pd.DataFrame(
        {"noise": noise, "bias²": bias, "variance": variance, "total": noise + bias + variance}
    )


@dataclass(frozen=True, eq=False)
class Twins:
    """Regressions on two correlated predictors, of which only the first has an effect, of 1."""

    slopes: Floats
    """Shape (samples, 2)."""
    rmse: Floats
    """On new rows. The noise alone gives 1."""

    @property
    def blames_wrong_one(self) -> float:
        return float((self.slopes[:, 1] > self.slopes[:, 0]).mean())


def twins(n_rows: int, correlation: float, seed: int) -> Twins:
    rng, covariance = np.random.default_rng(seed), np.array([[1, correlation], [correlation, 1]])
    x = rng.standard_normal((N_SAMPLES, n_rows, 2)) @ np.linalg.cholesky(covariance).T
    y = x[..., :1] + rng.standard_normal((N_SAMPLES, n_rows, 1))
    slopes = np.linalg.solve(x.mT @ x, x.mT @ y)[..., 0].astype(float)
    off = slopes - [1, 0]
    return Twins(slopes, np.sqrt(1 + (off @ covariance * off).sum(axis=1)))
