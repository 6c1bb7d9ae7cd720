"""The one rule for calling predictions miscalibrated: off beyond chance, and by enough to matter."""

import math
from enum import StrEnum

from assess_core.analyses.measures import Measures
from assess_core.wording import listed

SLIGHT = 0.1
"""A smaller error in the slope does not matter. Nor does one in the level, in log odds or in RMSEs."""


class Fault(StrEnum):
    """From the gravest."""

    REVERSED = "the wrong way round"
    TOO_HIGH = "too high"
    TOO_LOW = "too low"
    TOO_EXTREME = "too extreme"
    TOO_TIMID = "too close to the average"

    @property
    def repair(self) -> str:
        """The key of the recalibration that corrects it."""
        return "intercept" if self in (Fault.TOO_HIGH, Fault.TOO_LOW) else "slope"


def miscalibration(measures: Measures) -> list[Fault]:
    if not measures.population.has_a_scale:
        return []
    return sorted(filter(None, [_of_the_level(measures), _of_the_slope(measures)]), key=list(Fault).index)


def predictions_of(measures: Measures) -> str:
    """Such as 'probabilities'."""
    return measures.event.outcome.predictions_name + measures.about("calibration_slope")


def faults_text(measures: Measures) -> str:
    """Such as 'probabilities are too high'. Empty where they are not shown to be off."""
    faults = miscalibration(measures)
    return f"{predictions_of(measures)} are {listed(faults)}" if faults else ""


def _of_the_level(measures: Measures) -> Fault | None:
    sample = measures.population
    outcome = sample.outcome
    if measures.shortage(outcome.level_metric):
        return None
    shift = measures.interval("calibration_intercept")
    side = shift.side_of(0) * (abs(shift.estimate) > SLIGHT * outcome.unit(sample.predicted))
    if math.isnan(shift.estimate):  # With one class there is no intercept.
        side = measures.interval("observed_expected").side_of(1)
    return {-1: Fault.TOO_HIGH, 1: Fault.TOO_LOW}.get(side)


def _of_the_slope(measures: Measures) -> Fault | None:
    slope = measures.interval("calibration_slope")
    if measures.shortage("calibration_slope") or abs(slope.estimate - 1) <= SLIGHT:
        return None
    if slope.upper < 0:
        return Fault.REVERSED
    return {-1: Fault.TOO_EXTREME, 1: Fault.TOO_TIMID}.get(slope.side_of(1))
