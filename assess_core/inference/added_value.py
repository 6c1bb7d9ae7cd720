"""What further columns add to a model: the likelihood-ratio test, beside the held-out changes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
from scipy.special import chdtrc

from assess_core.data.dataset import Dataset
from assess_core.engine.problem import Problem
from assess_core.engine.tuning import Fit
from assess_core.inference.evidence import Evidence
from assess_core.inference.likelihood import Capacity, linear_capacity, maximum, why_no_likelihood
from assess_core.inference.model_run import ModelRun
from assess_core.models.candidates import Candidate, Model
from assess_core.wording import counted, p_value_text, quoted, uncapitalised


class RatioTest(NamedTuple):
    statistic: float = math.nan
    df: float = math.nan
    p_value: float = math.nan
    reason: str | None = None

    @property
    def text(self) -> str:
        if self.reason:
            return f"There is no likelihood-ratio test. {self.reason}"
        freedom = counted(int(self.df), "degree") + " of freedom"
        figures = f"chi-squared {self.statistic:,.2f} on {freedom}, {p_value_text(self.p_value)}"
        return f"The likelihood-ratio test gives {figures}."


@dataclass(frozen=True, eq=False, repr=False)
class AddedValue:
    statistic: float
    df: float
    p_value: float
    """Of the likelihood-ratio test. NaN where `reason` says why there is none."""
    reason: str | None
    changes: pd.DataFrame
    """A row for each metric: small, large, change, lower, upper and p_value, all held out."""
    text: str

    def __repr__(self) -> str:
        return self.text


def ratio_test(data: Dataset, large: ModelRun, small: ModelRun) -> RatioTest:
    """From the fits to all rows."""
    if reason := _not_nested(data, large.candidate, small.candidate):
        return RatioTest(reason=reason)
    values, ranks = [], []
    for each in (large, small):
        model, predictions = each.candidate, each.predictions
        assert isinstance(model, Model)
        error = predictions.apparent_failure
        fit = Fit(None if error else predictions.apparent, error, -1 not in predictions.unconverged)
        capacity = Capacity(1)
        if model.columns and not error:
            capacity = linear_capacity(Problem.of(data, [model], 0), model, predictions.apparent)
        value, note = maximum(data, fit, capacity)
        if note:
            return RatioTest(reason=f"In {model.name}, {uncapitalised(note)}")
        values.append(value)
        ranks.append(capacity.n_parameters(data.target))
    spread = data.target.overdispersion(large.predictions.apparent, ranks[0])
    statistic = max(2 * (values[0] - values[1]), 0) / spread
    df = ranks[0] - ranks[1]
    if df <= 0:
        return RatioTest(reason=f"What {large.candidate.name} adds is a combination of the other columns.")
    return RatioTest(statistic, df, float(chdtrc(df, statistic)))


def held_out_changes(evidences: Iterable[Evidence], large: str, small: str, level: float) -> pd.DataFrame:
    rows = {}
    for evidence in evidences:
        gap = evidence.between(large, small)
        values = [evidence.estimates[name].value for name in (small, large)]
        if not math.isnan(gap.value):
            rows[evidence.metric.key] = (*values, *gap.interval(level), gap.p_value)
    columns = ["small", "large", "change", "lower", "upper", "p_value"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="metric"), columns)


def _not_nested(data: Dataset, large: Candidate, small: Candidate) -> str | None:
    for model in (large, small):
        if not (isinstance(model, Model) and (model.is_plain_baseline or model.maximises_likelihood)):
            return (
                "It compares nested regressions with no penalty, tuning or selection, "
                f"and {model.name} is not one."
            )
    assert isinstance(large, Model) and isinstance(small, Model)
    columns, fewer = (set(model.columns or ()) for model in (large, small))
    degree, lower = (model.reshaping.get("degree", 1) for model in (large, small))
    if columns <= fewer and degree <= lower:
        return f"{large.name} adds nothing to {small.name}. Name the larger of two nested models first."
    if extra := sorted(fewer - columns):
        return f"The models are not nested: {small.name} uses {quoted(extra)}, and {large.name} does not."
    if lower > degree:
        return f"The models are not nested: {small.name} has higher powers than {large.name}."
    if small.columns and small.key != large.key:
        return f"The models are not nested: {large.name} and {small.name} are different regressions."
    return why_no_likelihood(data, large)
