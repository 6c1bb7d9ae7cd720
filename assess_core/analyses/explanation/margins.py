"""The half-widths of the intervals of a regression's coefficients, with a sentence on their method."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.inference.intervals import t_quantile
from assess_core.models.candidates import Model

_MOST_LEFT_OUT = 50
_SINGULAR = 1e-10
_SEPARATED_SE = 100
"""On the scale of the log odds, per standard deviation or level. Only separation gives one so large."""


def from_the_information(
    information: Floats, gradients: Callable[[], Floats], contrasts: Floats, data: Dataset, level: float
) -> tuple[Floats, str]:
    """`gradients` gives each row's, for the sandwich variance that weights and groups need."""
    directions = contrasts @ _covariance(information)
    se = model_se = np.sqrt(np.abs((directions * contrasts).sum(axis=1)))
    df, method = math.inf, "Wald's"
    if data.weights is not None or data.units is not None:
        units = np.arange(data.n_rows) if data.units is None else data.units
        sums = pd.DataFrame(gradients()).groupby(units).sum().to_numpy()
        df, method = max(len(sums) - 1, 1), "Wald's, from the sandwich variance"
        se = np.linalg.norm(sums @ directions.T, axis=0) * math.sqrt(len(sums) / df)
    withheld = model_se > _SEPARATED_SE * np.abs(contrasts).sum(axis=1)
    return np.where(withheld, np.nan, t_quantile(df, level) * se), _method(method, withheld)


def of_several_classes(x: Floats, beta: Floats, contrasts: Any, level: float) -> tuple[Floats, str]:
    """Wald's half-widths, a row for each class but the reference."""
    p = softmax(np.column_stack([x @ beta, np.zeros(len(x))]), axis=1)
    others = range(beta.shape[1])
    information = np.block([[(x.T * p[:, j] * ((j == k) - p[:, k])) @ x for k in others] for j in others])
    covariance = _covariance(information).reshape(*beta.shape[::-1] * 2)
    dense = contrasts.toarray()
    se = np.sqrt(np.abs([((dense @ covariance[j, :, j]) * dense).sum(axis=1) for j in others]))
    withheld = se > _SEPARATED_SE * np.abs(dense).sum(axis=1)
    return np.where(withheld, np.nan, t_quantile(math.inf, level) * se), _method("Wald's", withheld)


def _covariance(information: Floats) -> Floats:
    """The slight ridge gives a collinear or separating term a huge variance, by which it is known."""
    return np.asarray(np.linalg.inv(information + 1e-8 * np.eye(len(information))))


def _method(method: str, withheld: Any) -> str:
    note = f"The intervals are {method}, and do not allow for the selection of the model."
    if withheld.any():
        note += " A term without one is collinear with others or separates the classes: ignore its value."
    return note


def of_one_equation(
    x: Floats, beta: Floats, contrasts: Any, data: Dataset, model: Model, level: float
) -> tuple[Floats, str]:
    """Wald's half-widths; from the sandwich variance where the rows have weights or groups.

    Counts and amounts always have weights, so their intervals never rest on Poisson's variance.
    """
    (observed, given), link = data.target.per_unit(data.weights), data.target.link
    weights, mean = np.ones(len(x)) if given is None else given, link.back(x @ beta)
    residuals = (np.log(observed) if model.log_outcome else observed) - mean
    if power := model.settings.get("power"):
        weights = weights * (mean / np.average(mean, weights=weights)) ** (1 - power)
    spectrum, axes = np.linalg.eigh(x.T @ x)
    spanned = axes[:, spectrum > _SINGULAR * spectrum[-1]]
    aliased = np.abs(contrasts @ axes[:, spectrum <= _SINGULAR * spectrum[-1]]).sum(axis=1)
    x, directions, df = x @ spanned, contrasts @ spanned, len(x) - spanned.shape[1]
    if df < 1:
        return np.full(len(directions), np.nan), "There are too few rows for intervals."
    curvature = weights * np.maximum(link.slope(mean), 1e-12)
    inverse = np.linalg.inv((x.T * curvature) @ x)
    size = np.abs(contrasts).sum(axis=1)
    model_se = np.sqrt(np.abs(((directions @ inverse) * directions).sum(axis=1)))
    if given is None and data.units is None:
        dispersion, its_df = data.target.dispersion(residuals, df)
        se = model_se * math.sqrt(dispersion)
        quantile = t_quantile(its_df, level)
        method = "Wald's"
    else:
        units = np.arange(len(x)) if data.units is None else data.units
        scores = pd.DataFrame(x * (weights * residuals)[:, None]).groupby(units).sum().to_numpy()
        if is_few := 1 < len(scores) <= _MOST_LEFT_OUT:
            # A large group pulls the fit towards itself, which hides its residuals unless it is left out.
            rests = ((x.T * (curvature * (units != unit))) @ x for unit in range(len(scores)))
            shifts = np.array(
                [np.linalg.lstsq(rest, own, rcond=1e-9)[0] for rest, own in zip(rests, scores, strict=True)]
            )
        else:
            shifts = scores @ inverse * math.sqrt(len(scores) / max(len(scores) - 1, 1))
        se = np.linalg.norm(directions @ shifts.T, axis=1)
        quantile = t_quantile(len(scores) - 1, level)
        method = f"Wald's, from the {'jackknife' if is_few else 'sandwich'} variance"
    withheld = (aliased > 1e-6 * size) | (link.is_bounded & (model_se > _SEPARATED_SE * size))
    return np.where(withheld, np.nan, quantile * se), _method(method, withheld)
