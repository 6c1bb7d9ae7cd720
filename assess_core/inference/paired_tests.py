"""Classical tests between two models: McNemar's on one test set, and Alpaydin's on 5x2 folds."""

import itertools

import numpy as np
import pandas as pd
from scipy.special import bdtr, fdtrc

from assess_core.engine.plan import Plan
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence, with_adjusted_p
from assess_core.inference.model_run import oriented
from assess_core.metrics.formulas import errors
from assess_core.outcomes import Prediction


def mcnemar_obstacle(plan: Plan) -> str | None:
    data = plan.data
    if reason := data.target.obstacle(Prediction.CLASSES, "McNemar's test"):
        return reason
    if len(plan.splits) > 1:
        return "McNemar's test needs one test set. Use Holdout or a test file."
    if data.target.weighted(data.weights) is not None or data.units is not None:
        return "McNemar's test needs independent, unweighted rows. Use the paired differences instead."
    return None


def mcnemar(evidence: Evidence) -> pd.DataFrame:
    """The exact test on the rows that only one of two models gets right. `evidence` is of the error rate."""
    if obstacle := mcnemar_obstacle(evidence.plan):
        raise InputError(obstacle)
    right = {}
    for name in (name for name in evidence.runs if name in evidence.ranked):
        sample = evidence.runs[name].held_out
        right[name] = errors(sample, oriented(sample, evidence.metric).options) == 0
    rows = []
    for model, other in itertools.combinations(right, 2):
        wins = int((right[model] & ~right[other]).sum())
        losses = int((right[other] & ~right[model]).sum())
        one_sided = float(bdtr(min(wins, losses), wins + losses, 0.5))
        rows.append((model, other, wins, losses, min(2 * one_sided, 1.0)))
    columns = ["model", "other", "only_model_right", "only_other_right", "p_value"]
    return with_adjusted_p(pd.DataFrame(rows, columns=columns))


def f_test(evidence: Evidence) -> pd.DataFrame:
    """Alpaydin's (1999) combined F test, on 10 and 5 degrees of freedom."""
    if evidence.plan.splits.traits.shape != (10, 5):
        raise InputError("The F test needs the FiveByTwo scheme.")
    values, rows = evidence.per_split(), []
    for model, other in itertools.combinations(values.columns, 2):
        gaps = (values[model] - values[other]).to_numpy().reshape(5, 2)
        total, within = (gaps**2).sum(), 2 * gaps.var(axis=1, ddof=1).sum()
        f = total / within if within else np.inf if total else 0.0
        rows.append((model, other, f, float(fdtrc(10, 5, f))))
    return with_adjusted_p(pd.DataFrame(rows, columns=["model", "other", "f", "p_value"]))
