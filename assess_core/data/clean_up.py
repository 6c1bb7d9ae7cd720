"""The one frame of a Dataset: its tables mended and stacked, with the parts of their dates."""

from typing import NamedTuple

import pandas as pd

from assess_core.data import date_parts
from assess_core.data.arguments import Roles
from assess_core.data.frames import require_columns, stacked, with_test_rows
from assess_core.data.mends import mended
from assess_core.errors import InputError


class CleanTable(NamedTuple):
    """Each field becomes an attribute of the Dataset."""

    frame: pd.DataFrame
    originals: pd.DataFrame
    mend_notes: list[str]
    first_test_row: int | None
    parts: dict[str, date_parts.DatePart]


def cleaned_up(frames: list[pd.DataFrame], roles: Roles) -> CleanTable:
    """`frames` holds the main table and any test table."""
    changed = list(dict.fromkeys(mend.column for mend in roles.mends if mend.changes == mend.column))
    originals = stacked([each.filter(changed) for each in frames])
    (frame, *tests), notes = mended(frames, roles.mends)
    _check_roles(frame, roles)
    first_test_row = len(frame) if tests else None
    if tests:
        frame = with_test_rows(frame, tests[0], roles.outcome, roles.exclude)
    parts = _parts_of_dates(frame, roles)
    if parts:
        frame = pd.concat([frame, *parts.values()], axis=1)
    require_columns(frame.columns, roles.special)
    return CleanTable(frame, originals, notes, first_test_row, {part.name: part for part in parts})


def _check_roles(frame: pd.DataFrame, roles: Roles) -> None:
    # What was said of a date's part stands even while the date itself is ignored.
    possible = date_parts.possible_names(frame)
    named = (name for name in (*roles.special, *roles.exclude, *roles.keep) if name not in possible)
    require_columns(frame.columns, [*named, roles.outcome])
    if roles.special.count(roles.outcome) > 1:
        raise InputError(f"'{roles.outcome}' is the outcome, so it cannot have another role too.")


def _parts_of_dates(frame: pd.DataFrame, roles: Roles) -> dict[date_parts.DatePart, "pd.Series"]:
    # The dates of follow-up tell the outcome.
    timing_columns = (roles.horizon.column, roles.censored) if roles.horizon else ()
    unusable = [*roles.exclude, *timing_columns, roles.outcome, roles.group, roles.identifier, roles.fold]
    dates = [name for name in date_parts.dates_among(frame) if name not in unusable]
    return date_parts.useful_parts(frame, dates) if dates else {}
