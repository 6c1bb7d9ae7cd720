"""The parts of dates in SQL, from the days since 1970."""

from collections.abc import Mapping, Sequence

import pandas as pd

from assess_core.data.date_parts import SECONDS_IN_A_DAY, DatePart
from assess_core.study.sql.query import Query, case

_A_MONDAY = "2024-01-01"
_OFFSET = 357_003
"""The days from a Monday before the year 1000 to 1970, so that no remainder is negative."""


def parts_of_dates(query: Query, parts: Sequence[DatePart], days: Mapping[str, str]) -> dict[str, str]:
    """For each part, the name of its number or label."""
    return query.stage("parts of dates", {part.name: _written(query, part, days) for part in parts})


def _written(query: Query, part: DatePart, days: Mapping[str, str]) -> str:
    if part.since:
        seconds = f"ROUND(({days[part.column]} - {days[part.since]}) * {SECONDS_IN_A_DAY})"
        return f"({query.real(seconds)} / {SECONDS_IN_A_DAY})"
    # To the millisecond, since a fraction of a day is inexact.
    seconds = f"(ROUND({days[part.column]} * {SECONDS_IN_A_DAY * 1000}) / 1000)"
    whole_days = f"CAST(FLOOR({seconds} / {SECONDS_IN_A_DAY}) AS INTEGER)"
    if part.kind == "hour":
        return query.real(f"FLOOR({seconds} / 3600) - 24 * {whole_days}")
    if part.kind == "day of the year":
        return query.real(query.dialect.day_of_the_year.format(whole_days))
    if part.kind == "weekday":
        number = f"({whole_days} + {_OFFSET}) % 7"
        labels = pd.date_range(_A_MONDAY, periods=7).day_name()
    else:
        number = f"{query.dialect.month.format(whole_days)} - 1"
        labels = pd.date_range(_A_MONDAY, periods=12, freq="MS").month_name()
    return case((f"{number} = {place}", query.text(label)) for place, label in enumerate(labels))
