"""What a model may learn from dates: the parts that recur, and the gaps between two dates.

The date itself would let a shuffled split interpolate between neighbours, which later rows will not allow.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from assess_core.cells import as_numbers, is_number, real_dates
from assess_core.portable import Portable
from assess_core.wording import listed

PartKind = Literal["hour", "weekday", "month", "day of the year", "gap"]
SECONDS_IN_A_DAY = 86_400
_CYCLES: dict[PartKind, int] = {"hour": 2, "weekday": 14, "month": 330, "day of the year": 350}
"""The days that the dates must span. Within less, a part would only stand for the date itself."""
_SEASON_DAYS = (1, 7, 364, 365.25)
"""In days. A year of 52 weeks keeps the weekday."""
_ROWS_FOR_A_LEVEL = 5
_MOST_DATES_TO_PAIR = 4
_ROWS_COMPARED = 2000
_OF_BIRTH = re.compile(r"(?i)birth|born|(?<![a-z])dob(?![a-z])")


@dataclass(frozen=True)
class DatePart(Portable):
    """A study file stores these fields."""

    kind: PartKind
    column: str
    since: str | None = None
    """For a gap, the earlier date."""

    @property
    def name(self) -> str:
        return f"days from {self.since} to {self.column}" if self.since else f"{self.kind} of {self.column}"

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.column, self.since) if self.since else (self.column,)

    @property
    def is_yearly(self) -> bool:
        return self.kind in ("month", "day of the year")

    @property
    def follows_the_calendar(self) -> bool:
        """Whether a few days' rows must differ in it from a study's."""
        return self.kind not in ("hour", "gap")

    def __call__(self, frame: "Mapping[str, pd.Series] | pd.DataFrame") -> "pd.Series":
        dates = real_dates(frame[self.column])
        if self.since:
            days = as_numbers(dates) - as_numbers(frame[self.since])
            whole_seconds = np.round(days * SECONDS_IN_A_DAY)
            return pd.Series(whole_seconds / SECONDS_IN_A_DAY, dates.index, name=self.name)
        if self.kind in ("weekday", "month"):
            labels = dates.dt.day_name() if self.kind == "weekday" else dates.dt.month_name()
            return pd.Series(labels, dtype="str", name=self.name)
        numbers = dates.dt.hour if self.kind == "hour" else dates.dt.day_of_year
        return pd.Series(numbers, dtype=float, name=self.name)


def is_of_birth(name: str) -> bool:
    """Such a date stands for an age, and not for when the row arose."""
    return bool(_OF_BIRTH.search(name))


def seasons_for(step: float) -> list[float]:
    """The lengths in days, from the shortest, of the seasons that rows so many days apart can show."""
    return [days for days in _SEASON_DAYS if days > 1.5 * step]


def dates_among(frame: pd.DataFrame) -> list[str]:
    return [name for name, dtype in frame.dtypes.items() if dtype.kind == "M" and isinstance(name, str)]


def possible_names(frame: pd.DataFrame) -> set[str]:
    """Of every part that the frame's dates could give."""
    return {part.name for part in _possible(frame)}


def without_parts(frame: pd.DataFrame) -> pd.DataFrame:
    """A dataset's own frame, given to another, holds parts that a file to score will not."""
    made = (part for part in _possible(frame) if part.name in frame)
    return frame.drop(columns=[part.name for part in made if part(frame).equals(frame[part.name])])


def useful_parts(frame: pd.DataFrame, dates: Sequence[str]) -> dict[DatePart, "pd.Series"]:
    """Those of the `dates` that vary and that the frame does not hold already, with their values."""
    dates = [name for name in dates if real_dates(frame[name]).nunique() > 1]
    recurring = (part for name in dates if not is_of_birth(name) for part in _recurring(frame[name]))
    parts = {part: part(frame) for part in (*recurring, *_gaps(frame, dates)) if part.name not in frame}
    if not parts:
        return {}
    step = len(frame) // _ROWS_COMPARED + 1
    others = [cells for _, cells in frame.iloc[::step].drop(columns=dates_among(frame)).items()]
    return {
        part: values
        for part, values in parts.items()
        if _varies_enough(part, values) and not any(_repeats(values.iloc[::step], each) for each in others)
    }


def in_a_sentence(column: str, parts: Sequence[DatePart]) -> str:
    """What models see of one date."""
    own = [f"days since '{part.since}'" if part.since else part.kind for part in parts]
    return f"Of '{column}', models see the {listed(own, most=len(own))}."


def _possible(frame: pd.DataFrame) -> Iterator[DatePart]:
    dates = dates_among(frame)
    yield from (DatePart(kind, name) for name in dates for kind in _CYCLES)
    yield from (DatePart("gap", *pair) for pair in itertools.permutations(dates, 2))


def _recurring(dates: "pd.Series") -> Iterator[DatePart]:
    known = real_dates(dates).dropna()
    span = (known.max() - known.min()) / pd.Timedelta(days=1)
    # Monthly rows are dated on the first or the last day, whose weekday says nothing.
    is_monthly = known.dt.day.nunique() == 1 or known.dt.is_month_end.all()
    for kind, cycle in _CYCLES.items():
        if span >= cycle and (kind == "month" or not is_monthly):
            yield DatePart(kind, str(dates.name))


def _gaps(frame: pd.DataFrame, dates: Sequence[str]) -> Iterator[DatePart]:
    """Between every two of a few dates, and otherwise from each to the next."""
    middles = {name: np.nanmedian(as_numbers(frame[name])) for name in dates}
    ordered = sorted(dates, key=middles.__getitem__)
    few = len(ordered) <= _MOST_DATES_TO_PAIR
    for earlier, later in itertools.combinations(ordered, 2) if few else itertools.pairwise(ordered):
        yield DatePart("gap", later, earlier)


def _varies_enough(part: DatePart, values: "pd.Series") -> bool:
    n_values = values.nunique()
    if part.kind in ("weekday", "month"):
        return 1 < n_values <= values.count() / _ROWS_FOR_A_LEVEL
    # Midnight falls in two hours of universal time, where the clocks change.
    return n_values > (2 if part.kind == "hour" else 1)


def _repeats(part: "pd.Series", other: "pd.Series") -> bool:
    """Whether it is the same number, or the same category under any coding."""
    if is_number(part):
        return is_number(other) and np.array_equal(as_numbers(part), as_numbers(other), equal_nan=True)
    return np.array_equal(pd.factorize(part)[0], pd.factorize(other.astype("str"))[0])
