"""A frozen model period by period, and whether it has changed for good from some period on."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from assess_core.analyses.blocks import Study
from assess_core.analyses.calibration.faults import SLIGHT
from assess_core.analyses.cohort.drift import PREDICTIONS
from assess_core.analyses.cohort.periods import as_times, periods_of, span_text
from assess_core.analyses.cohort.trial import Trial, trial_of, trial_on_the_rest
from assess_core.analyses.measures import Measures, parts_of, supporting, table_of
from assess_core.arrays import Floats, Indices
from assess_core.data.psi import FEWEST_ROWS, Shift, binned, counts_of, shift
from assess_core.errors import InputError
from assess_core.inference.normal_scale import on_a_normal_scale
from assess_core.memory import remembered
from assess_core.metrics.types import MetricType
from assess_core.preparation.steps import columns_by_name

REFERENCE = "Development"
_MOST_PERIODS = 12
_ROWS_IN_A_PERIOD, _EVENTS_IN_A_PERIOD = 60, 20
_DEVELOPMENT_SHARE = 1 / 3
_FALSE_ALARMS = 0.025
"""For each of the two questions: whether performance fell, and whether the level moved."""
_SMALLEST_SHARE = 0.02
"""Of a figure that has no negligible difference of its own. A smaller change is not worth a word."""


@dataclass(frozen=True)
class Change:
    metric: MetricType
    since: str
    before: float
    after: float
    """Each is the mean of its periods' figures, weighted by their rows."""
    predictions_rose: bool
    """Against the outcomes."""


@dataclass(frozen=True, eq=False)
class Timeline:
    trial: Trial
    column: str
    developed_on: str | None
    """The span of the first rows, where the model was refitted on those."""
    names: list[str]
    """Of the periods."""
    n_undated: int
    shifts: pd.DataFrame
    """A row for each period and column: period, column, psi, change and limit."""
    periods: pd.DataFrame | None = None
    """None without outcomes."""
    changes: tuple[Change, ...] = ()
    is_tested: bool = False
    drifted_in: str | None = None
    """The name of a file without outcomes, where the shifts are its own and the periods the study's."""


def time_columns(study: Study) -> list[str]:
    """The columns that could date the rows, from the likeliest."""
    frames = [study.data.frame, *([study.cohort.frame] if study.cohort else [])]
    dates = (str(name) for frame in frames for name, kind in frame.dtypes.items() if kind.kind == "M")
    return list(dict.fromkeys(filter(None, [study.given.period, study.data.roles.time, *dates])))


def time_obstacle(study: Study) -> str | None:
    column = study.given.period or study.data.roles.time
    if column is None:
        return "This needs a column of dates: give one the time role, or name it as the period."
    return (
        None if column in study.data.frame or _in_the_cohort(study, column) else f"No table has '{column}'."
    )


def check_period(study: Study) -> None:
    """Raises InputError where the column that was named cannot make periods. It fits nothing."""
    if reason := time_obstacle(study):
        raise InputError(reason)
    column = str(study.given.period)
    if study.cohort and _in_the_cohort(study, column):
        frame = study.cohort.frame
        as_times(frame[columns_by_name(frame, [column])[column]])
    else:
        _first_times(study, column)


@remembered(1)
def timeline(study: Study) -> Timeline:
    """Over the cohort, if that is dated. Without its outcomes, only the study's own rows can show decay."""
    column = str(study.given.period or study.data.roles.time)
    if not _in_the_cohort(study, column):
        return _over_the_study(study, column)
    line = followed(trial_of(study), column, None)
    if line.periods is None and column in study.data.frame:
        with suppress(InputError):  # The drift still stands.
            own = _over_the_study(study, column)
            return replace(own, shifts=line.shifts, drifted_in=line.trial.cohort.name)
    return line


def _first_times(study: Study, column: str) -> "pd.Series":
    times = as_times(study.data.series(column)).reset_index(drop=True)
    first: pd.Series = times[times <= times.quantile(_DEVELOPMENT_SHARE, interpolation="lower")]
    if len(first) == times.count():
        raise InputError(f"'{column}' has too few distinct values to make periods.")
    return first


def _over_the_study(study: Study, column: str) -> Timeline:
    """The model is frozen on the first third of the rows."""
    first = _first_times(study, column)
    try:
        trial = trial_on_the_rest(study, first.index.to_numpy())
    except InputError as error:
        raise InputError(f"The model cannot be developed on the first third of the rows. {error}") from None
    return followed(trial, column, span_text(first.min(), first.max()))


def followed(trial: Trial, column: str, span: str | None) -> Timeline:
    frame = trial.matched.frame
    codes, names = periods_of(as_times(frame[columns_by_name(frame, [column])[column]]), _most_periods(trial))
    return replace(over_periods(trial, column, codes, names), developed_on=span)


def over_periods(trial: Trial, column: str, codes: Indices, names: list[str]) -> Timeline:
    """`codes` has each row's position in `names`, or -1."""
    dated = Timeline(trial, column, None, names, int((codes < 0).sum()), _shifts(trial, column, codes, names))
    if trial.labelled is None:
        return dated
    parts = {REFERENCE: trial.developed.measures}
    parts |= trial.external.divided(lambda sample: parts_of(sample, codes, names))
    usable = {key: supporting(parts, key) for key in watched(trial.external)}
    changes = tuple(filter(None, (_change(each, key) for key, each in usable.items())))
    table = table_of(parts, trial.external.available(trial.external.whole.outcome.cohort_metrics), "period")
    return replace(
        dated, periods=table, changes=changes, is_tested=all(len(each) > 1 for each in usable.values())
    )


def watched(measures: Measures) -> list[str]:
    """One figure of performance and, where there is one, one of the predictions' level."""
    level = measures.event.outcome.level_metric
    keys = [measures.for_other_rows]
    if level not in keys and level in measures.available([level]):
        keys.append(level)
    return keys


def _in_the_cohort(study: Study, column: str) -> bool:
    return bool(study.cohort and columns_by_name(study.cohort.frame, [column]))


def _most_periods(trial: Trial) -> int:
    most = len(trial.values) // _ROWS_IN_A_PERIOD
    if trial.labelled is not None:
        most = min(most, int(trial.external.event.class_rows.min()) // _EVENTS_IN_A_PERIOD)
    return min(max(most, 2), _MOST_PERIODS)


def _shifts(trial: Trial, dated_by: str, codes: Indices, names: list[str]) -> pd.DataFrame:
    data, pairs = trial.final.data, {}
    usual = trial.developed.measures.population.first.predicted.round(9)
    # A tree's or a forest's refit gives other values than its folds did, so its own are a second yardstick.
    own = trial.as_judged(trial.developed.result.predictions[trial.developed.model].apparent).round(9)
    predicted = trial.as_judged(trial.values).round(9)
    for code, name in enumerate(names):
        rows = codes == code
        if rows.sum() < FEWEST_ROWS:
            continue
        if trial.final.candidate.is_fitted and trial.final.columns:
            pairs[name, PREDICTIONS] = [binned(each, predicted[rows]) for each in (usual, own)]
        for column in (each for each in trial.final.watched_columns if each != dated_by):
            pairs[name, column] = [counts_of(data.column(column), trial.matched.inputs[column][rows])]
    shifts = ((*key, *min(shift(*pair, len(pairs)) for pair in each)) for key, each in pairs.items())
    return pd.DataFrame(shifts, columns=["period", "column", *Shift._fields])


def _change(usable: dict[str, Measures], key: str) -> Change | None:
    if len(usable) < 2:
        return None
    found = [part.estimate(key) for part in usable.values()]
    samples = [part.population for part in usable.values()]
    metric, first = found[0].metric, samples[0]
    sizes = [each.n_rows for each in samples]
    direction = -metric.sign if metric.picks_winner else 0
    step = change_point(np.array([on_a_normal_scale(each) for each in found]), sizes, direction)
    if step is None:
        return None
    # The test moves a figure such as an O/E of 0 off the end of its scale, so its means are not quoted.
    place, tested_before, tested_after = step
    values = [each.value for each in found]
    before, after = (
        float(np.average(values[side], weights=sizes[side])) for side in (slice(place), slice(place, None))
    )
    if metric.picks_winner:
        smallest = metric.negligible or _SMALLEST_SHARE * before
    else:
        smallest = SLIGHT * (before if metric.target else first.outcome.unit(first.predicted))
    errors = [each.mean(each.predicted - each.observed) for each in samples]
    rose = bool(np.mean(errors[place:]) > np.mean(errors[:place]))
    size = (after - before) * np.sign(tested_after - tested_before)
    return Change(metric, list(usable)[place], before, after, rose) if size >= smallest else None


def change_point(figures: Floats, sizes: Sequence[int], direction: int) -> tuple[int, float, float] | None:
    """The first period after the clearest step, with the figures on both sides, if it is beyond chance.

    `figures` has each period's figure and standard error. Every place is tried, under Bonferroni's
    correction. `direction` is the sign that counts, or 0 for both.
    """
    centres, errors = figures.T
    n, steps = np.array(sizes, float), []
    jumps = np.diff(centres) ** 2 / (errors[1:] ** 2 + errors[:-1] ** 2)
    for place in range(1, len(n)):
        sides = slice(place), slice(place, None)
        before, after = (np.average(centres[side], weights=n[side]) for side in sides)
        variance = sum((n[side] ** 2 @ errors[side] ** 2) / n[side].sum() ** 2 for side in sides)
        # Periods that scatter by more than their rows explain need a larger step. The scatter is read
        # from neighbours, since around the two means a second step would pass for it, and hide the first.
        scatter = np.delete(jumps, place - 1).sum() / max(len(n) - 2, 1)
        z = (after - before) / math.sqrt(variance * max(scatter, 1))
        steps.append((direction * z if direction else abs(z), place, before, after))
    z, place, before, after = max(steps)
    if z < -ndtri(_FALSE_ALARMS / len(steps) / (1 if direction else 2)):
        return None
    return place, float(before), float(after)
