"""The series in a table with a time role, such as each shop's daily sales."""

import itertools

import numpy as np
import pandas as pd

from assess_core.data.dataset import Dataset
from assess_core.data.date_parts import seasons_for
from assess_core.memory import remembered

_FEWEST_TIMES = 4
_MOST_CANDIDATES = 8
_MOST_REPEATS = 0.02
_DAYS_TO_TELL_A_TREND = 1000
_NOTICEABLE_TREND, _CHANCE = 0.1, 0.001
_UNEVEN = 0.15
"""Months differ in length by less."""


@remembered(1)
def series_columns(data: Dataset) -> tuple[str, ...] | None:
    """The fewest columns under which each time comes once. None where the rows form no regular series."""
    if data.times is None or not _is_regular(data.times):
        return None
    n_times = len(np.unique(data.times))
    most_series = data.n_rows / min(_FEWEST_TIMES, n_times)
    roles = data.roles
    others = {*roles.special, *roles.exclude, *data.parts} - {roles.segment, roles.identifier}
    counts = {name: data.series(name).nunique() for name in data.frame.columns if name not in others}
    candidates = sorted((name for name in counts if 1 < counts[name] <= most_series), key=counts.__getitem__)
    # With fewer values than there are rows at one time, a column needs a second.
    alone = [(name,) for name in candidates if counts[name] >= (1 - _MOST_REPEATS) * data.n_rows / n_times]
    pairs = itertools.combinations(candidates[:_MOST_CANDIDATES], 2)
    for columns in ((), *alone[:_MOST_CANDIDATES], *pairs):
        keys = pd.DataFrame({place: data.series(name).to_numpy() for place, name in enumerate(columns)})
        is_few = not columns or len(keys.drop_duplicates()) <= most_series
        if is_few and keys.assign(time=data.times).duplicated().mean() <= _MOST_REPEATS:
            return columns
    return None


def has_seasons(data: Dataset) -> bool:
    """Whether its times are dates, closer than a year, over two weeks at least."""
    if data.times is None or data.frame[str(data.roles.time)].dtype.kind != "M":
        return False
    times = np.unique(data.times)
    step = float(np.median(np.diff(times))) if len(times) > 1 else np.inf
    return any(np.ptp(times) >= 2 * days for days in seasons_for(step))


@remembered(1)
def has_a_trend(data: Dataset) -> bool:
    """Whether the later rows' outcomes differ from the earlier ones', beyond what the seasons could explain.

    A slope that is only noise, or that cannot be told from the time of year, runs wild when it is extended.
    """
    if data.times is None or data.frame[str(data.roles.time)].dtype.kind != "M":
        return False
    own = (part for part in data.parts.values() if part.column == data.roles.time)
    if any(part.is_yearly for part in own) and np.ptp(data.times) < _DAYS_TO_TELL_A_TREND:
        return False
    rows = np.random.default_rng(0).permutation(data.n_rows)
    is_later = data.times[rows] > np.median(data.times)
    change = data.target.take(rows).strength(is_later.astype(int), None)
    return change >= _NOTICEABLE_TREND and data.target.chance_of_strength(change) < _CHANCE


def _is_regular(times: np.ndarray) -> bool:
    steps = np.diff(np.unique(times))
    return len(steps) >= _FEWEST_TIMES - 1 and (np.abs(steps / np.median(steps) - 1) < _UNEVEN).mean() >= 0.6
