"""Section 4 of Saporta and Niang (2006): LDA against logistic regression on a mailing list."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import pandas as pd

from assess_core.assessment import Assessment, assess
from assess_core.data.dataset import Dataset
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.examples import example
from assess_core.inference.differences import Difference
from assess_core.inference.intervals import t_quantile
from assess_core.inference.verdict import Verdict
from assess_core.metrics.auc_variance import hanley_mcneil_se
from assess_core.metrics.formulas import called
from assess_core.models.candidates import Model, Score
from assess_core.outcomes import Prediction
from assess_core.resampling import AllRows, RepeatedHoldout

PUBLISHED_AUC = {"LDA": 0.829, "Logistic": 0.830}
"""Quoted from the paper's Table 1. Its data are not ours to ship, and it does not list its 69 variables."""
PUBLISHED_CLASS_SIZE = 1079
MODELS = (Model("lda", name="LDA"), Model("logistic", name="Logistic"))
_ONE_CORE = Runtime(workers=1)


def table_one(level: float = 0.95) -> pd.DataFrame:
    """The paper's standard errors and intervals, from its two AUCs by Hanley and McNeil's formula."""
    auc = pd.Series(PUBLISHED_AUC)
    se = auc.map(lambda value: hanley_mcneil_se(value, PUBLISHED_CLASS_SIZE, PUBLISHED_CLASS_SIZE))
    half = t_quantile(math.inf, level) * se
    return pd.DataFrame({"estimate": auc, "se": se, "lower": auc - half, "upper": auc + half})


@cache
def direct_mail() -> Dataset:
    return example("direct_mail")


def obstacle(data: Dataset) -> str | None:
    """Why the case study cannot be followed on this table."""
    if reason := data.target.obstacle(Prediction.RISK, "The case study"):
        return reason
    return None if data.predictors else "The case study fits models, so it needs at least one predictor."


def ten_splits(data: Dataset, n_splits: int, test_size: float, seed: int, runtime: Runtime) -> Assessment:
    if reason := obstacle(data):
        raise InputError(reason)
    result = assess(data, MODELS, RepeatedHoldout(n_splits, test_size), seed=seed, runtime=runtime)
    if len(result.failures):
        model, _, error = result.failures.iloc[0]
        raise InputError(f"{model} cannot be fitted to this table: {error}")
    return result


def resubstitution(fitted: Assessment) -> Assessment:
    """The fits to all rows, judged as fixed scores on those same rows: what Table 1 does."""
    data = fitted.data
    columns = {name: each.apparent for name, each in fitted.predictions.items()}
    roles = {"group": data.groups, "weight": data.weights}
    given = {role: values for role, values in roles.items() if values is not None}
    names: dict[str, Any] = {role: role for role in given}
    scored = Dataset(
        pd.DataFrame({"outcome": data.target.codes, **columns, **given}), "outcome", 1, columns, **names
    )
    return assess(scored, [Score(name, is_probability=True) for name in columns], AllRows())


def agreement(fitted: Assessment, threshold: float) -> float:
    """The share of the rows that the two models call alike."""
    lda, logistic = (called(each.apparent, threshold) for each in fitted.predictions.values())
    return float((lda == logistic).mean())


@lru_cache(maxsize=16)
def simulated_splits(n_splits: int, test_size: float, seed: int) -> Assessment:
    return ten_splits(direct_mail(), n_splits, test_size, seed, _ONE_CORE)


@cache
def simulated_resubstitution() -> Assessment:
    return resubstitution(simulated_splits(10, 0.3, 0))


@dataclass(frozen=True, eq=False)
class Razor:
    result: Assessment
    verdict: Verdict
    loss: Difference
    """The full model's AUC less the small one's."""


def razor(n_columns: int, negligible: float, seed: int) -> Razor:
    """LDA on the simulated table's first columns against LDA on all of them."""
    result = _small_and_full(n_columns, seed)
    return Razor(result, result.verdict(negligible=negligible), result.evidence().between("Full", "Small"))


@lru_cache(maxsize=16)
def _small_and_full(n_columns: int, seed: int) -> Assessment:
    data = direct_mail()
    models = [Model("lda", name="Full"), Model("lda", name="Small", columns=data.predictors[:n_columns])]
    return assess(data, models, RepeatedHoldout(), seed=seed, runtime=_ONE_CORE)
