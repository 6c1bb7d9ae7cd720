"""Why the ranges of a study, or of a scored file, claim no coverage."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtr

from assess_core.analyses.blocks import Study
from assess_core.analyses.cohort.trial import Trial
from assess_core.analyses.ranges.intervals import ranges_for
from assess_core.data.checks.finding import Finding
from assess_core.wording import percent

_BY_CHANCE = 0.001
_SHORTFALL_THAT_MATTERS = 0.05


def drifting(study: Study) -> str:
    return (
        f"The errors of {study.model} change with '{study.data.roles.time}', so the ranges may hold fewer "
        "outcomes than intended. They are widened in case the change goes on. Refit often, or use a model "
        "that follows it."
    )


def about_the_ranges(trial: Trial) -> Iterator[Finding]:
    """At most one finding."""
    study = trial.developed
    if (coverage := study.given.coverage) is None:
        return
    if ranges_for(study.sample, coverage).drift.is_clear:
        yield Finding("no_coverage", "warning", drifting(study))
    elif reason := _missed(trial, coverage) or _extrapolated(trial):
        yield Finding("no_coverage", "warning", f"{reason}, so the ranges cannot be relied on here.")


def _missed(trial: Trial, coverage: float) -> str | None:
    if (rows := trial.labelled) is None:
        return None
    lower, upper = ranges_for(trial.developed.sample, coverage).around(rows.predicted)
    held = rows.mean((lower <= rows.observed) & (rows.observed <= upper))
    if not _falls_short(held, rows.n_units, coverage):
        return None
    return f"Only {percent(held)} of this file's outcomes lie between lower and upper"


def _extrapolated(trial: Trial) -> str | None:
    """Only splits that go forward in time have tried the model beyond the values that it knows."""
    data = trial.final.data
    if trial.developed.result.plan.splits.traits.is_ordered or not trial.developed.candidate.is_fitted:
        return None
    for name, values in trial.matched.inputs.select_dtypes("number").items():
        known = data.column(str(name)).values
        if not len(known := known[~np.isnan(known)]):
            continue
        beyond = float(((values < known.min()) | (values > known.max())).mean())
        # A new row is the least or the greatest as often as any other.
        if _falls_short(1 - beyond, len(values), 1 - 2 / (len(known) + 1)):
            return f"In {percent(beyond)} of the rows, '{name}' is beyond every value in the study"
    return None


def _falls_short(share: float, n_rows: int, expected: float) -> bool:
    is_beyond_chance = bdtr(round(share * n_rows), n_rows, expected) < _BY_CHANCE
    return bool(is_beyond_chance and share < expected - _SHORTFALL_THAT_MATTERS)
