"""The risk over time, for all rows and for groups of held-out risk."""

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.bins import quantile_bins
from assess_core.data.dataset import Dataset
from assess_core.inference.estimates import estimate
from assess_core.inference.intervals import Interval
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Outcome, TimeToEvent
from assess_core.outcomes.hazards import incidence
from assess_core.wording import round_number

GROUP_NAMES = {
    1: ("All rows",),
    2: ("Lower risk", "Higher risk"),
    3: ("Low risk", "Middle risk", "High risk"),
}
_EVENTS_FOR_THREE_GROUPS = 45
_POINTS = 150


def time_to_event(outcome: Outcome) -> TimeToEvent:
    """For an analysis that needs hazards."""
    assert isinstance(outcome, TimeToEvent)
    return outcome


def risk_of(sample: Sample, level: float) -> Interval:
    return (
        Interval(np.nan)
        if sample.outcome.why_unknown
        else estimate(sample, METRICS["events"]).interval(level)
    )


def overall_risk(data: Dataset, level: float) -> pd.DataFrame:
    """One row. `unadjusted` is Kaplan and Meier's, or Aalen and Johansen's, whatever censoring depends on."""
    outcome = time_to_event(data.target)
    everyone = Sample(outcome, np.zeros(data.n_rows), data.weights, groups=data.units)
    plain = outcome.with_censoring_by(outcome.censoring_x[:, :0], (), data.weights)
    figures = risk_of(everyone, level)._asdict() | {"unadjusted": plain.risk(data.weights)}
    return pd.DataFrame([figures], pd.Index([outcome.follow_up.horizon], name="horizon"))


def risk_groups(sample: Sample) -> dict[str, Sample]:
    """Of equally many rows, by each row's first held-out prediction."""
    first = sample.first
    bins = quantile_bins(first.predicted, 3 if first.class_rows[1] >= _EVENTS_FOR_THREE_GROUPS else 2)
    # The rows of a constant model differ only by their folds.
    bins = bins * (not sample.origin.candidate.traits.ignores_predictors)
    present = np.unique(bins)
    return {
        name: first.part(bins == each) for name, each in zip(GROUP_NAMES[len(present)], present, strict=True)
    }


def end_of_the_chart(outcome: TimeToEvent) -> float:
    """Few rows are followed beyond it."""
    return max(float(np.quantile(outcome.times, 0.95)), outcome.follow_up.horizon)


def curves(groups: dict[str, Sample], end: float) -> pd.DataFrame:
    """A row for each group and time: the risk by then. A curve stops with its group's last row."""
    tables = []
    for name, sample in groups.items():
        outcome = time_to_event(sample.outcome)
        moments, risks = incidence(outcome.times, outcome.status, sample.row_weights)
        times = np.union1d(
            np.linspace(0, min(end, outcome.times.max()), _POINTS), _few(moments[moments <= end])
        )
        by_then = np.append(0, risks)[np.searchsorted(moments, times, side="right")]
        tables.append(pd.DataFrame({"group": name, "time": times, "risk": by_then}))
    return pd.concat(tables, ignore_index=True)


def _few(moments: Floats) -> Floats:
    return moments if len(moments) <= _POINTS else moments[:0]


def numbers_at_risk(groups: dict[str, Sample], end: float) -> pd.DataFrame:
    """A row for each group, and a column for each of a few round times."""
    times = np.arange(0, end * 1.0001, round_number(end / 5))
    counts = [(time_to_event(each.outcome).times[:, None] >= times).sum(axis=0) for each in groups.values()]
    return pd.DataFrame(counts, pd.Index(list(groups), name="group"), [f"{time:.10g}" for time in times])


def by_group(groups: dict[str, Sample], level: float) -> pd.DataFrame:
    """A row for each group: rows, events by the horizon, the mean predicted risk, and the observed one."""
    rows = [
        (
            len(each),
            int(each.class_rows[1]),
            np.average(each.predicted, weights=each.row_weights) if each.is_probability else np.nan,
            *risk_of(each, level),
        )
        for each in groups.values()
    ]
    return pd.DataFrame(
        rows, pd.Index(list(groups), name="group"), ["rows", "events", "predicted", *Interval._fields]
    )
