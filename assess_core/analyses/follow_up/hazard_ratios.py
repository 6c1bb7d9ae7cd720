"""A Cox model's variances, and whether its hazards are proportional (Grambsch and Therneau 1994)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from assess_core.analyses.follow_up.curves import time_to_event
from assess_core.arrays import Floats
from assess_core.memory import remembered
from assess_core.outcomes.hazards import PartialLikelihood
from assess_core.preparation.terms import terms_of
from assess_core.study.final_model import FinalModel

ALL_TOGETHER = "All together"


def log_hazards(pipeline: Any, x: Floats) -> Floats:
    """For encoded columns."""
    for _, step in pipeline.steps[1:-1]:
        x = step.transform(x)
    return np.asarray(pipeline[-1].log_hazard(x))


@remembered(1)
def at_the_fit(final: FinalModel) -> tuple[PartialLikelihood, Floats]:
    """The event's partial likelihood, and the encoded columns."""
    data, x = final.data, final.encoded()
    scores = log_hazards(final.pipeline, x)
    return PartialLikelihood(time_to_event(data.target).risk_sets(data.weights), scores), x - x.mean(axis=0)


def slopes(final: FinalModel) -> tuple[Floats, Callable[[], Floats]]:
    """The information, and each row's gradient."""
    likelihood, x = at_the_fit(final)
    return likelihood.slopes(x)[1], partial(likelihood.residuals, x)


def proportional_hazards(final: FinalModel) -> pd.DataFrame:
    """The score test of a changing effect, for each predictor and for all, as in R's cox.zph."""
    likelihood, x = at_the_fit(final)
    sets = likelihood.sets
    assert final.pipeline is not None
    # Time is measured by Kaplan and Meier's curve, so that a few late events do not decide.
    counted = time_to_event(final.data.target).risk_sets()
    clock = (1 - np.cumprod(np.append(1, 1 - counted.hazards))[:-1])[sets.moment_of]
    clock -= clock.mean()
    plain = likelihood.slopes(x)[1]
    gradient, mixed = likelihood.slopes(x, clock)
    squared = likelihood.slopes(x, clock**2)[1]
    left = squared - mixed @ np.linalg.pinv(plain, rcond=1e-10, hermitian=True) @ mixed
    sources = np.array([term.column for term in terms_of(final.pipeline["prepare"])])
    members = {name: sources == name for name in final.columns if name in sources}
    rows = {}
    for name, own in (members | {ALL_TOGETHER: np.ones(len(sources), bool)}).items():
        block = left[np.ix_(own, own)]
        statistic = gradient[own] @ np.linalg.pinv(block, rcond=1e-10, hermitian=True) @ gradient[own]
        df = np.linalg.matrix_rank(block, rtol=1e-10, hermitian=True)
        rows[name] = statistic, df, chdtrc(max(df, 1), statistic)
    return pd.DataFrame(
        list(rows.values()), pd.Index(list(rows), name="predictor"), ["chi_squared", "df", "p_value"]
    )
