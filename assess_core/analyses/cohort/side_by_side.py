"""A cohort's figures beside the internal ones, and whether the model does there as was expected."""

import math
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from assess_core.analyses.cohort.trial import Trial
from assess_core.analyses.threshold.costs import benefits_at, decision_curve
from assess_core.inference.differences import unpaired
from assess_core.inference.estimates import estimate
from assess_core.inference.intervals import Interval
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.types import MetricType

Standing = Literal["worse", "better", "consistent", "unknown"]
_RATES = ("sensitivity", "specificity", "precision")
_POINTS_APART = 3


@dataclass(frozen=True)
class AgainstExpectation:
    """The metric that judged the models, or one that suits other rows better, there and here."""

    metric: MetricType
    found: Interval
    expected: Interval
    standing: Standing
    note: str | None
    """Why there is no figure."""


@remembered(1)
def against_expectation(trial: Trial) -> AgainstExpectation:
    study = trial.developed
    metric, expected = study.evidence.metric, study.expected.interval
    if metric.key == study.data.target.metrics[0] and (key := study.measures.for_other_rows) != metric.key:
        metric, expected = METRICS[key], study.measures.interval(key)
    here = estimate(trial.external.whole, metric)
    found = here.interval(study.level)
    gap = unpaired(found, expected).times(metric.sign)
    standing: Standing = ("consistent", "better", "worse")[gap.side_of(0)]
    is_known = trial.is_a_test and not math.isnan(gap.lower)
    return AgainstExpectation(metric, found, expected, standing if is_known else "unknown", here.note)


@remembered(1)
def side_by_side(trial: Trial) -> pd.DataFrame:
    """A row for each metric: estimate, lower and upper in the cohort, and the same inside the study."""
    outside, inside, against = trial.external, trial.developed.measures, against_expectation(trial)
    keys = outside.available(outside.whole.outcome.cohort_metrics)
    keys += ["net_benefit"] if outside.risk is not None else []
    keys += _RATES if outside.event.calls is not None else []
    rows = {against.metric.key: (*against.found, *against.expected)}
    rows |= {key: (*outside.interval(key), *inside.interval(key)) for key in keys if key not in rows}
    columns = [*Interval._fields, "internal", "internal_lower", "internal_upper"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="metric"), columns)


def benefit_curves(trial: Trial) -> pd.DataFrame:
    """The cohort's decision curve with its band, beside flagging all and the internal curve."""
    sample, level = trial.external.population, trial.developed.level
    curve = decision_curve(sample).iloc[::_POINTS_APART].reset_index(drop=True)
    risks = curve["risk"].to_numpy()
    at_each = (estimate(sample, METRICS["net_benefit"].with_options(threshold=risk)) for risk in risks)
    band = pd.DataFrame([each.interval(level) for each in at_each])
    internal = benefits_at(trial.developed.measures.population, risks)["model"]
    return pd.concat([curve["risk"], band, curve["all"]], axis=1).assign(internal=internal)
