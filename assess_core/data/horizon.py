"""A table's follow-up, read as the time to an event, with any predictors on which its censoring depends."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, as_numbers, is_known, is_number, numbers_in
from assess_core.data.arguments import Roles
from assess_core.data.columns import CategoricalColumn, Column, mostly_numbers, terms_in
from assess_core.data.mends import retyped
from assess_core.errors import InputError
from assess_core.outcomes.follow_up import FollowUp, proposed_horizon, statuses
from assess_core.outcomes.hazards import EVENT, PartialLikelihood
from assess_core.outcomes.time_to_event import TimeToEvent
from assess_core.reading.account import Account
from assess_core.wording import counted, listed

if TYPE_CHECKING:
    from assess_core.data.dataset import Dataset

FEWEST_FOLLOWED = 5
_YEAR_2200 = 84_000
_MOST_TERMS = 12
_BEARS_ON_THE_EVENT = 2
"""In standard errors. A column that says nothing of the event cannot bias its risk."""
TELLS_THE_TIME = 0.75
_MOST_EVENTS_RANKED, _FEWEST_VALUES_RANKED = 2000, 25
_LARGEST_SHORTFALL, _MOST_OUT_OF_REACH = 0.1, 0.2
_CHANCE, _SMALLEST_SHIFT = 0.01, 0.005


def follow_up_of(frame: pd.DataFrame, roles: Roles) -> FollowUp | None:
    """With whatever the roles leave open guessed from the frame."""
    if (horizon := roles.horizon) is None:
        return None
    name, column, end = roles.outcome, horizon.column, float(horizon.value)
    if column == name:
        raise InputError(f"'{name}' is the outcome. With a horizon, the outcome is the status or the date.")
    if roles.named_kind not in (None, "binary", TimeToEvent.kind) or roles.exposure or roles.order:
        raise InputError(
            f"A horizon makes the outcome {TimeToEvent.label}. Leave out the horizon, or else the kind, "
            "the exposure and the order."
        )
    if not holds_dates(frame[column]):
        times = numbers_in(frame[column])
        if len(texts := frame[column][np.isnan(times) & is_known(frame[column])]) and not is_number(texts):
            raise InputError(
                f"The time of follow-up '{column}' holds text in {counted(len(texts), 'row')}, such as "
                f"'{texts.iloc[0]}'. Read it as a number, or leave those rows out."
            )
        return FollowUp(column, end, *statuses(frame[name], times, roles.positive, roles.censored))
    if not holds_dates(frame[name]):
        raise InputError(f"'{column}' holds dates, so '{name}' must hold the date of the event, or a blank.")
    last_day = as_label(roles.censored or _latest_day(frame[name], frame[column]))
    return FollowUp(column, end, name, last_day, is_dated=True)


def read_time_to_event(data: "Dataset", follow_up: FollowUp) -> tuple[TimeToEvent, list[str]]:
    """Of the rows in use, with a note on how it was read."""
    cells = {name: data.series(name) for name in data.timing_columns}
    times, status = times_and_statuses(follow_up, data.series(data.outcome), cells)
    outcome = TimeToEvent.of(data.outcome, follow_up, times, status, data.weights)
    _check_horizon(outcome)
    outcome = with_dependent_censoring(outcome, map(data.column, data.predictors), data.weights)
    return outcome, [f"'{data.outcome}' {follow_up.reading}."]


def for_another_file(follow_up: FollowUp, roles: Roles, cells: Mapping[str, "pd.Series"]) -> FollowUp:
    """Its follow-up ends on a day of its own, unless a column says when."""
    if not follow_up.is_dated or follow_up.censored in cells:
        return follow_up
    return replace(follow_up, censored=_latest_day(cells[roles.outcome], cells[follow_up.column]))


def _latest_day(*columns: "pd.Series") -> str:
    """A placeholder such as 9999-12-31 is no day on which anything happened."""
    days = np.concatenate([as_numbers(as_dates(column)) for column in columns])
    return str(pd.Timestamp(math.ceil(np.nanmax(days[~(days > _YEAR_2200)], initial=0)), unit="D").date())


def holds_dates(column: "pd.Series") -> bool:
    if is_number(column) or column.dtype.kind == "M":
        return not is_number(column)
    some = column[is_known(column)].head(50).astype(str)
    return len(some) > 0 and bool(some.str.match(r"\d{4}-\d\d-\d\d").all()) and not mostly_numbers(column)


def as_dates(column: "pd.Series") -> "pd.Series":
    if column.dtype.kind == "M" or not is_known(column).any():
        return pd.to_datetime(column.where(is_known(column)))
    return retyped(column, "date", Account())


def times_and_statuses(
    follow_up: FollowUp, outcome: "pd.Series", cells: "Mapping[str, pd.Series] | pd.DataFrame"
) -> tuple[Floats, Floats]:
    """`cells` has the other columns by the study's names."""
    if not follow_up.is_dated:
        return follow_up.read(outcome, cells)
    dates = {name: as_dates(cells[name]) for name in (follow_up.column, follow_up.censored) if name in cells}
    return follow_up.read(as_dates(outcome), dates)


def negative_words(follow_up: FollowUp) -> str:
    return (
        f"an end before the start in '{follow_up.column}'"
        if follow_up.is_dated
        else f"a negative time in '{follow_up.column}'"
    )


def check_times(follow_up: FollowUp, times: Floats, rows: np.ndarray) -> None:
    if len(wrong := rows[times < 0]):
        raise InputError(
            f"There is {negative_words(follow_up)} in {counted(len(wrong), 'row')} "
            f"({listed(wrong + 1, most=5)}). Correct them, or leave them out."
        )


def _check_horizon(outcome: TimeToEvent) -> None:
    follow_up, times = outcome.follow_up, outcome.times
    n_followed, proposed = int((times > follow_up.horizon).sum()), proposed_horizon(times, follow_up.unit)
    span = (
        f"Follow-up runs from {times.min():,.10g} to {times.max():,.10g}: try a horizon of {proposed:,.10g}."
    )
    if outcome.is_lost.any() and n_followed < FEWEST_FOLLOWED:
        raise InputError(
            f"Of {counted(len(times), 'row')}, {n_followed or 'none'} {'is' if n_followed < 2 else 'are'} "
            f"followed past {outcome.when}, so the risk by then is not known. {span}"
        )
    if not outcome.known_counts.all():
        raise InputError(
            f"By {outcome.when}, {'every' if outcome.counts[1] else 'no'} row has had the event. {span}"
        )


def with_dependent_censoring(
    outcome: TimeToEvent, columns: Iterable[Column], weights: Floats | None
) -> TimeToEvent:
    """It is modelled where it depends on predictors of the event beyond chance, and that moves the risk."""
    if outcome.is_lost.sum() < 2 * FEWEST_FOLLOWED or outcome.why_unknown:
        return outcome
    names, x = _predictors_of_the_event(outcome, columns)
    if not names:
        return outcome
    modelled = outcome.with_censoring_by(x, (), weights)
    censoring = modelled.censoring(None)
    without = PartialLikelihood(censoring.sets, np.zeros(len(x)))
    is_dependent = 2 * (censoring.likelihood.value - without.value) > _chi_squared_point(len(names))
    if not is_dependent or abs(modelled.risk(weights) - outcome.risk(weights)) < _SMALLEST_SHIFT:
        return outcome
    gradient, information = without.slopes(censoring.x)
    strengths = np.abs(gradient) / np.sqrt(np.maximum(information.diagonal(), 1e-12))
    telling = (
        names[place] for place in np.argsort(-strengths) if strengths[place] >= min(3, strengths.max())
    )
    # Where some kinds of row are never followed to the horizon, no weights can make up for them.
    shortfall = abs(np.average(modelled.weights, weights=weights) - 1)
    is_sound = shortfall <= _LARGEST_SHORTFALL and censoring.share_out_of_reach <= _MOST_OUT_OF_REACH
    return outcome.with_censoring_by(x if is_sound else x[:, :0], tuple(dict.fromkeys(telling)), weights)


def correlation_with_the_time(outcome: TimeToEvent, column: Column) -> float:
    """By rank. Only the events count, since for the others the year of entry gives their time."""
    rows = np.flatnonzero(outcome.status == EVENT)[:_MOST_EVENTS_RANKED]
    values = pd.Series(column.values[rows])
    if isinstance(column, CategoricalColumn) or values.nunique() < _FEWEST_VALUES_RANKED:
        return 0
    is_known = values.notna().to_numpy()
    times = pd.Series(outcome.times[rows][is_known]).rank()
    return float(np.corrcoef(times, values[is_known].rank())[0, 1]) if times.nunique() > 1 else 0


def _predictors_of_the_event(outcome: TimeToEvent, columns: Iterable[Column]) -> tuple[list[str], Floats]:
    """The strongest terms by their log-rank statistics, standardised, each with its column's name."""
    sets = outcome.risk_sets()
    expected = sets.so_far(sets.hazards)
    found: list[tuple[float, str, Floats]] = []
    for column in columns:
        if abs(correlation_with_the_time(outcome, column)) >= TELLS_THE_TIME:
            continue
        for term in (each for each in terms_in(column) if np.ptp(each) > 0):
            centred = term - np.average(term, weights=expected)
            spread = math.sqrt(centred**2 @ expected)
            strength = abs(centred @ (sets.is_event - expected)) / spread if spread else 0
            if strength >= _BEARS_ON_THE_EVENT:
                found.append((float(strength), column.name, (term - term.mean()) / term.std()))
        found = sorted(found, key=lambda each: -each[0])[:_MOST_TERMS]
    return [name for _, name, _ in found], np.array([term for *_, term in found]).T


def _chi_squared_point(df: int) -> float:
    """By Wilson and Hilferty (1931), since a table is read before SciPy is loaded."""
    return df * (1 - 2 / (9 * df) + NormalDist().inv_cdf(1 - _CHANCE) * math.sqrt(2 / (9 * df))) ** 3
