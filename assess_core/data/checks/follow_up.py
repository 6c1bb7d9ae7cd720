"""Recognising time-to-event data, and proposing its horizon."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, as_numbers, is_number
from assess_core.data.arguments import Roles
from assess_core.data.checks.finding import Finding, Fix, ignoring, known_in_time
from assess_core.data.checks.strength import auc, sample_rows
from assess_core.data.dataset import Dataset
from assess_core.data.headings import in_words
from assess_core.data.horizon import as_dates, holds_dates
from assess_core.data.mends import Mend
from assess_core.errors import InputError
from assess_core.outcomes import TimeToEvent
from assess_core.outcomes.follow_up import FollowUp, proposed_horizon, statuses, unit_of
from assess_core.outcomes.hazards import CENSORED, EVENT
from assess_core.outcomes.labels import as_value
from assess_core.wording import three_digits

_NAMES_FOLLOW_UP = re.compile(r"follow ?up|fu ?(time|days|months)|surv|time to|\b(os|pfs|dfs|rfs)\b")
_NAMES_A_TIME = re.compile(r"time\b|\b(days|weeks|months|tenure)\b")
_NAMES_ONLY_A_TIME = re.compile(r"(fu|os|pfs|dfs|rfs|[rdpst])? ?(time|days|weeks|months)")
_NAMES_A_STATUS = re.compile(r"(\w* ?)(status|stat|state|event|cens\w*|dead|death|died)")
_FEWEST_ROWS = 15
_MOST_ENDED_UNNAMED = 4
_LARGEST_SHARE = 2
"""A column that stays under this is far likelier a share or a ratio than a time."""
_MOST_STEPS_BACK = 3
_MOST_AT_ONE_TIME, _FEWEST_LATE_EVENTS = 0.25, 0.15


def follow_up_time(data: Dataset) -> Iterator[Finding]:
    """It is applied where the column's name agrees with its values, and otherwise asked about."""
    rows = data.rows[sample_rows(data.target, len(data.predictors))]
    labels, suspects = data.frame[data.outcome].iloc[rows], {}
    for name in (*data.own_predictors, *data.roles.exclude):
        if name == data.outcome or name not in data.frame or not is_number(data.frame[name]):
            continue
        times = as_numbers(data.frame[name])[rows]
        if not _could_be_times(times):
            continue
        with suppress(InputError):  # The outcome has too many classes to be a status.
            follow_up = FollowUp(name, 1, *statuses(labels, times, None, None))
            is_another = data.roles.positive is not None and as_label(data.roles.positive) != follow_up.event
            if is_another and not _predicts_the_censored(data, follow_up):
                follow_up = FollowUp(name, 1, *statuses(labels, times, data.roles.positive, None))
            status = follow_up.read(labels, {name: pd.Series(times)})[1]
            ended, censored = (times[(status == each) & ~np.isnan(times)] for each in (EVENT, CENSORED))
            if separation := _as_follow_up(in_words(name), in_words(data.outcome), ended, censored):
                suspects[name] = (*_goes_with(name, data.outcome), separation), follow_up, ended, censored
    if suspects:
        yield _finding(data, *max(suspects.values(), key=lambda suspect: suspect[0])[1:])


def _predicts_the_censored(data: Dataset, follow_up: FollowUp) -> bool:
    """As when the user has named 'alive' as the event."""
    return data.roles.positive is not None and as_value(data.roles.positive) == as_value(follow_up.censored)


def _goes_with(name: str, outcome: str) -> tuple[bool, bool]:
    """Of several times, death goes with dtime and not rtime, or else with one called follow-up."""
    words = in_words(name)
    return _is_named_as_follow_up(words) and name[:1] == outcome[:1], bool(_NAMES_FOLLOW_UP.search(words))


def _could_be_times(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    if len(known) <= 2 * _FEWEST_ROWS or known.min() < 0 or known.max() <= _LARGEST_SHARE:
        return False
    return len(np.unique(known)) >= 10


def follow_up_columns(data: Dataset) -> list[str]:
    """Those that could hold the times, or the start dates, from the likeliest."""
    frame = data.frame.drop(columns=[data.outcome, *data.parts])
    if not data.has_labels:
        return [name for name in frame.columns if holds_dates(frame[name])]
    hints = (_NAMES_ONLY_A_TIME.fullmatch, _NAMES_FOLLOW_UP.search, _NAMES_A_TIME.search)
    numbers = (name for name in frame.select_dtypes("number").columns if frame[name].min() >= 0)
    usable = dict.fromkeys([*data.timing_columns, *numbers])
    return sorted(usable, key=lambda name: [not hint(in_words(name)) for hint in hints])


def horizon_for(frame: pd.DataFrame, roles: Roles, column: str) -> Mend:
    """The latest round time to which enough rows are followed, of every kind. `frame` is already mended."""
    if not holds_dates(frame[column]):
        times, unit = as_numbers(frame[column]), unit_of(column)
    else:
        starts, ends = (as_numbers(as_dates(frame[name])) for name in (column, roles.outcome))
        times, unit = np.nan_to_num(ends, nan=np.nanmax([starts, ends])) - starts, "day"
    horizons = [proposed_horizon(times, unit)]
    for _ in range(_MOST_STEPS_BACK):
        horizons.append(proposed_horizon(np.minimum(times, horizons[-1]), unit))
    mends = [Mend("horizon", column, as_label(horizon)) for horizon in horizons]
    plain = replace(roles, kind=None, exposure=None, order=(), as_is=(Roles.EVERYTHING,))
    with suppress(InputError):  # Whoever reads the table with the horizon says what is wrong.
        for mend in mends:
            target = Dataset(frame, **replace(plain, mends=(mend,)).arguments).target
            if isinstance(target, TimeToEvent) and not target.is_out_of_reach:
                return mend
    return mends[0]


def _as_follow_up(words: str, status: str, ended: Floats, censored: Floats) -> float:
    """The AUC of the time, if it has the shape of follow-up, or else 0.

    Events cut it short, so they begin at once and thin out. The rest run on until the study ends.
    """
    if len(ended) < _FEWEST_ROWS or not len(censored):
        return 0
    is_named, is_a_time = _NAMES_FOLLOW_UP.search(words), _NAMES_A_TIME.search(words)
    separation = auc(censored, ended)
    ties = np.unique(ended, return_counts=True)[1]
    # A term that was agreed in advance, as a loan's is, falls on a few round values.
    is_spread_out = len(ties) >= 10 and ties.max() < _MOST_AT_ONE_TIME * len(ended)
    if _is_named_as_follow_up(words) and _NAMES_A_STATUS.fullmatch(status) and is_spread_out:
        return separation
    if len(censored) < _FEWEST_ROWS:
        return 0
    # Beside a rare class, any measure that is higher there has much this shape.
    if len(ended) > _MOST_ENDED_UNNAMED * len(censored) and not (is_named or is_a_time):
        return 0
    end = censored.max()
    if ended.mean() >= censored.mean() or ended.min() > 0.1 * end or len(np.unique(ended)) < 10:
        return 0
    typical, high = np.quantile(censored, [0.5, 0.9])
    runs_to_an_end = end <= 1.35 * high and typical >= 0.4 * end and np.quantile(ended, 0.98) <= end
    thins_out = np.median(ended) <= 0.5 * end and np.quantile(ended, 0.1) <= 0.2 * typical
    # Where people join over many years, follow-up has no common end, and only the name tells.
    if not (is_named or (thins_out and (runs_to_an_end or is_a_time) and _keeps_coming(ended, censored))):
        return 0
    chance = 4 * np.sqrt((1 / len(ended) + 1 / len(censored)) / 12)
    needed = 0.55 if is_named else 0.65 if is_a_time else 0.72
    return separation if separation >= max(0.5 + chance, needed) else 0


def _keeps_coming(ended: Floats, censored: Floats) -> bool:
    """Events go on in the later half of all the time at risk. Beside a mere measure, they all lie low."""
    times = np.sort(np.concatenate([ended, censored]))
    at_risk_by_then = times.cumsum() + times * np.arange(len(times))[::-1]
    halfway = times[np.searchsorted(at_risk_by_then, at_risk_by_then[-1] / 2)]
    return bool(np.mean(ended > halfway) >= _FEWEST_LATE_EVENTS)


def _is_named_as_follow_up(words: str) -> bool:
    return bool(_NAMES_ONLY_A_TIME.fullmatch(words) or _NAMES_FOLLOW_UP.search(words))


def _finding(data: Dataset, follow_up: FollowUp, ended: Floats, censored: Floats) -> Finding:
    name = follow_up.column
    message = (
        f"'{name}' looks like the time of follow-up: it is typically {three_digits(np.median(ended))} where "
        f"{data.outcome} is '{follow_up.event}', and {three_digits(np.median(censored))} where it is "
        f"'{follow_up.censored}'. Such a row may only have been followed too briefly (censored), so the "
        "probabilities hold for no fixed period."
    )
    if _predicts_the_censored(data, follow_up):
        message += f" With '{follow_up.event}' as the event, its risk by a horizon can be predicted."
        question, fix = (known_in_time(name), ignoring(name)) if name in data.predictors else ("", None)
        return Finding("follow_up_time", "warning", message, (name,), fix=fix, question=question)
    horizon = horizon_for(data.frame.iloc[data.rows], data.roles, name)
    when = follow_up.written(float(horizon.value))
    fix = Fix(f"Predict the event by {when}", (name,), mends=(horizon,))
    finding = Finding("follow_up_time", "warning", message, (name,), fix=fix)
    if name not in data.predictors:
        return finding
    if _is_named_as_follow_up(in_words(name)) and name not in data.roles.keep:
        done = f"'{name}' is the time of follow-up, so the risk by {when} is predicted, from every row."
        return replace(finding, done=done)
    return replace(finding, question=known_in_time(name))


def dated_events(frame: pd.DataFrame, roles: Roles) -> Finding | None:
    """For an outcome of dates: follow-up starts at the latest other date that comes before it."""
    outcome = roles.outcome
    if not holds_dates(frame[outcome]):
        return None
    ends, gaps = as_numbers(as_dates(frame[outcome])), {}
    for name in (name for name in frame.columns.drop(outcome) if holds_dates(frame[name])):
        starts = as_numbers(as_dates(frame[name]))
        if np.isnan(starts).mean() <= 0.1:
            lengths = (ends - starts)[~np.isnan(ends - starts)]
            if len(lengths) and (lengths > 0).mean() > 0.8:
                gaps[name] = np.median(lengths)
    if not gaps:
        return None
    horizon = horizon_for(frame, roles, start := min(gaps, key=gaps.__getitem__))
    done = f"'{outcome}' holds dates, so its risk within {horizon.value} days of '{start}' is predicted."
    fix = Fix(f"Predict the event by {horizon.value} days", (start,), mends=(horizon,))
    return Finding("follow_up_time", "warning", done, (start,), fix=fix, done=done)
