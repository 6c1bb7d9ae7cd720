"""A model's held-out figures at other horizons, on the same splits."""

from dataclasses import replace

import numpy as np
import pandas as pd

from assess_core.analyses.follow_up.curves import time_to_event
from assess_core.analyses.measures import with_limits
from assess_core.assessment import Assessment, carry_out
from assess_core.engine.runtime import Runtime
from assess_core.inference.estimates import FEWEST_OF_A_CLASS
from assess_core.memory import remembered
from assess_core.outcomes import TimeToEvent
from assess_core.outcomes.follow_up import proposed_horizon
from assess_core.wording import round_number

KEYS = ("auc", "brier")
_N_HORIZONS = 5


def other_horizons(outcome: TimeToEvent) -> list[float]:
    """Round times, up to the latest at which enough rows are followed."""
    own = outcome.follow_up.horizon
    last = max(own, proposed_horizon(outcome.times, outcome.follow_up.unit))
    step = round_number(last / _N_HORIZONS)
    spaced = [
        float(f"{each:.10g}") for each in np.arange(step, last * 1.0001, step) if abs(each - own) > step / 3
    ]
    return sorted([own, *spaced])


@remembered(2)
def across_horizons(
    result: Assessment, name: str, level: float, *, runtime: Runtime | None = None
) -> pd.DataFrame:
    """A row for each. A model is refitted for each, and a ready prediction only ranks at the others."""
    data, plan = result.data, result.plan.with_only([name])
    outcome, is_fitted = time_to_event(data.target), result.runs[name].candidate.is_fitted
    horizons, rows = other_horizons(outcome), {}
    for place, horizon in enumerate(horizons):
        there, is_own = result, horizon == outcome.follow_up.horizon
        if not is_own:
            moved = outcome.at_horizon(horizon, data.weights)
            if moved.known_counts.min() < FEWEST_OF_A_CLASS:
                continue
            stage = runtime and runtime.stage(place / len(horizons), (place + 1) / len(horizons))
            there = carry_out(replace(plan, data=data.with_outcomes(moved)), stage)
        rows[horizon] = {"risk": time_to_event(there.data.target).risk(data.weights)}
        for key in KEYS if is_fitted or is_own else KEYS[:1]:
            figures = there.evidence(key).estimates[name].interval(level)
            rows[horizon] |= zip(with_limits(key), figures, strict=True)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("horizon")
