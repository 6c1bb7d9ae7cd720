"""AIC, AIC3, BIC and likelihood-ratio tests, where a likelihood and a count of parameters exist."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from assess_core.analyses.complexity import bounds
from assess_core.analyses.complexity.capacity import capacity_of
from assess_core.analyses.complexity.families import FAMILIES
from assess_core.analyses.complexity.sweep import member
from assess_core.analyses.refitting import check_dataset, in_order, lone_model, without_test_file
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.problem import Problem
from assess_core.engine.runtime import Runtime
from assess_core.engine.tuning import Fit
from assess_core.errors import InputError
from assess_core.inference.likelihood import Capacity, maximum, why_no_likelihood
from assess_core.models.candidates import Model
from assess_core.resampling.splits import Split

_OVERDISPERSED = 1.25


def information_criteria(
    data: Dataset, model: Any = None, *, columns: Iterable[str] | None = None, runtime: Runtime | None = None
) -> pd.DataFrame:
    """AIC and BIC as the predictors are added one by one, each model being fitted to all rows.

    Parameters
    ----------
    data : the table and its outcome.
    model : an unpenalised regression, such as "logistic"; by default the one that suits the outcome.
    columns : the predictors, in an order fixed before looking at the outcome; by default the dataset's.
    runtime : where to run, and how to follow or cancel the run.

    Returns
    -------
    A row for each prefix of the columns, the empty one first: k, log_likelihood, aic, bic, aic3,
    bic_posterior, p_value (the likelihood-ratio test against the row above), added (the column) and note.
    Where a likelihood has no maximum, the figures are NaN and the note says why.

    Examples
    --------
    >>> information_criteria(example("auto"), columns=["weight", "horsepower"])
    """
    family = FAMILIES["variables"]
    check_dataset(data)
    base = lone_model(data, family.default_model(data) if model is None else model, columns)
    data = without_test_file(data)
    if reason := likelihood_obstacle(data, base):
        raise InputError(reason)
    names = base.columns or ()
    models = [member(family, base, size) for size in range(len(names) + 1)]
    problem = Problem.of(data, models, 0)
    seconds = [3 * fit_seconds(problem, each, data.n_rows) for each in models]
    finished = (runtime or Runtime()).map(_fit_all_rows, Fitter(problem), models, seconds, in_blas=True)
    fits, capacities = zip(*in_order(finished), strict=True)
    table = criteria_table(data, fits, capacities, tests=base.reshaping.keys() <= {"degree"})
    table.insert(len(table.columns) - 1, "added", ["", *names])
    return table.rename_axis("variables")


def likelihood_obstacle(data: Dataset, model: Model) -> str | None:
    """Why AIC and BIC do not exist here, if they do not."""
    instead = "Go by the held-out error instead."
    if model.traits.is_penalised:
        return (
            f"AIC and BIC count freely fitted parameters, and '{model.name}' shrinks its coefficients, so it "
            f"has no such count. {instead}"
        )
    if not model.traits.has_likelihood or model.estimator_params or model.select or model.grid:
        return (
            f"AIC and BIC need a maximised likelihood of the outcome and a count of parameters, which "
            f"'{model.name}' lacks: only a plain regression has both. {instead}"
        )
    if model.log_outcome:
        return (
            f"'{model.name}' is fitted on the log scale, where AIC and BIC cannot be compared with "
            f"others. {instead}"
        )
    reason = why_no_likelihood(data, model)
    return reason and f"{reason} So AIC and BIC do not apply. {instead}"


def criteria_table(
    data: Dataset, fits: Sequence[Fit], capacities: Sequence[Capacity], *, tests: bool
) -> pd.DataFrame:
    """For nested fits to all rows, from the simplest. `tests` is False if the data chose the order."""
    k = np.array([capacity.n_parameters(data.target) for capacity in capacities])
    fullest = fits[-1].values
    spread = 1 if fullest is None else data.target.overdispersion(fullest, k[-1])
    maxima = [maximum(data, fit, capacity) for fit, capacity in zip(fits, capacities, strict=True)]
    log_likelihood = np.array([value for value, _ in maxima])
    bics = bounds.bic(log_likelihood, k, data.target.n_for_bic)
    gain = np.maximum(2 * np.diff(log_likelihood, prepend=np.nan), 0)
    df = np.diff(k, prepend=np.nan)
    return pd.DataFrame(
        {
            "k": k if np.isnan(k).any() else k.astype(int),
            "log_likelihood": log_likelihood,
            "aic": bounds.aic(log_likelihood, k),
            "bic": bics,
            "aic3": bounds.aic3(log_likelihood, k),
            "bic_posterior": bics if np.isnan(bics).all() else bounds.bic_posterior(bics),
            "p_value": np.where((df > 0) & tests, chdtrc(np.maximum(df, 1), gain / spread), np.nan),
            "note": [*(note for _, note in maxima[:-1]), maxima[-1][1] or _overdispersed(spread)],
        }
    )


def _overdispersed(spread: float) -> str:
    if not spread >= _OVERDISPERSED:
        return ""
    return (
        f"The counts vary {spread:.1f} times as much as Poisson's do. The tests allow for that, but AIC and "
        "BIC do not, and so favour too many predictors."
    )


def _fit_all_rows(fitter: Fitter, model: Model) -> tuple[Fit, Capacity]:
    target, n = fitter.problem.target, fitter.problem.n_rows
    if model.is_plain_baseline:
        rates, weights = target.per_unit(None)
        mean = np.average(rates, axis=0, weights=weights)
        return Fit(target.exposed(np.broadcast_to(mean, (n, *target.shape)))), Capacity(1)
    fit = fitter.fit([model], [Split.apparent(n)])[0][0]
    return fit, Capacity(math.nan) if fit.values is None else capacity_of(fitter, (model, fit.values))
