"""A new file that has outcomes, set against the performance that the study expected."""

import math
from dataclasses import dataclass, replace

from assess_core.analyses.calibration.faults import miscalibration
from assess_core.analyses.calibration.recalibration import calibration_there
from assess_core.analyses.cohort.side_by_side import Standing, against_expectation
from assess_core.analyses.cohort.trial import Trial
from assess_core.analyses.writing import sentences
from assess_core.inference.differences import unpaired
from assess_core.inference.intervals import Interval
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.types import MetricType
from assess_core.wording import counted, listed, percent, with_interval

_STANDINGS: dict[Standing, str] = {
    "unknown": "That is too little to judge by",
    "consistent": "That is within chance of what was expected",
    "better": "That is better than expected, by more than chance explains",
    "worse": "That is worse than expected, by more than chance explains",
}
_STRICTER = 0.99
"""The level and the slope share what the metric leaves of a 5% chance of a false alarm."""


@dataclass(frozen=True)
class Promise:
    estimate: float
    lower: float
    upper: float
    n_rows: int
    standing: Standing
    """By the metric that judged the models."""
    is_miscalibrated: bool
    is_broken: bool
    """Whether the metric, or the calibration, is worse than in the study by more than chance explains."""
    reason: str
    """For `is_broken`, as a clause."""
    text: str


def promise_of(trial: Trial) -> Promise | None:
    """None where the file has no outcomes."""
    if trial.labelled is None:
        return None
    against, level, n_rows = against_expectation(trial), trial.developed.level, trial.labelled.n_rows
    if math.isnan(against.found.estimate):
        text = f"On this file {trial.developed.model} {against.note}."
    else:
        now, then = (with_interval(*each, level=level) for each in (against.found, against.expected))
        judged = (
            _STANDINGS[against.standing]
            if trial.are_new
            else "That is no test, since the rows are not all new"
        )
        text = (
            f"On the {counted(n_rows, 'row')} with an outcome, the {against.metric.noun} is {now}; the study "
            f"expected {then}. {judged}."
        )
    is_off = trial.are_new and bool(miscalibration(trial.external))
    text = sentences(text, is_off and calibration_there(trial), _at_the_cut_off(trial))
    slipped = _slipped_calibration(trial) if is_off and against.standing != "worse" else None
    metric, found, expected = slipped or (against.metric, against.found, against.expected)
    now, then = (with_interval(*each, level=level) for each in (found, expected))
    reason = f"the {metric.noun} is {now} on {counted(n_rows, 'row')}, and the study expected {then}."
    is_broken = against.standing == "worse" or slipped is not None
    return Promise(*against.found, n_rows, against.standing, is_off, is_broken, reason, text)


def _slipped_calibration(trial: Trial) -> tuple[MetricType, Interval, Interval] | None:
    """A fit to few rows is itself a little off, so the study's own uncertainty is allowed for."""
    now, then = trial.external, trial.developed.measures
    level = now.population.outcome.level_metric
    keys = (level if fault.repair == "intercept" else "calibration_slope" for fault in miscalibration(now))
    for key in dict.fromkeys(keys):
        change = unpaired(*(replace(each, level=_STRICTER).interval(key) for each in (now, then)))
        if change.side_of(0):
            return METRICS[key], now.interval(key), then.interval(key)
    return None


def _at_the_cut_off(trial: Trial) -> str:
    """A ranking can hold while the scale moves under the threshold, so the calls are reported too."""
    if not trial.developed.makes_calls:
        return ""
    outside, inside = trial.external, trial.developed.measures
    phrases = (
        f"{rate} is {percent(outside.estimate(rate).value)} of {counted(int(n_rows), 'row')} "
        f"(expected {percent(inside.estimate(rate).value)})"
        for rate, n_rows in zip(("sensitivity", "specificity"), outside.event.class_rows[::-1], strict=True)
        if n_rows
    )
    return f"At the cut-off, {listed(phrases)}."
