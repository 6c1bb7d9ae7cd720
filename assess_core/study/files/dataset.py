"""A dataset in a study: the roles as given, and everything that was resolved from them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from assess_core.cells import as_label
from assess_core.data.arguments import COLUMN_ROLES, PROPOSED, Roles
from assess_core.data.checks.finding import Finding, Fix
from assess_core.data.dataset import Dataset
from assess_core.data.date_parts import dates_among, possible_names
from assess_core.data.source import Source
from assess_core.outcomes import KINDS, Outcome, TimeToEvent
from assess_core.study.files import frame
from assess_core.study.files.archive import Reader, Writer, expect
from assess_core.study.files.manifest import Applied, Requested, StoredData, StoredOutcome

_ROWS, _ORIGINALS = "rows.parquet", "originals.parquet"
_LABELS = ("group", "copy", "unit")


def write(archive: Writer, data: Dataset) -> StoredData:
    whole = {"row": data.rows, "group": data.groups, "copy": data.copies, "unit": data.units}
    real = {"outcome": data.target.values, "time": data.times, "weight": data.weights}
    columns, settings = data.target.stored()
    real |= columns
    archive.table(
        _ROWS,
        {name: values.astype(np.int32) for name, values in whole.items() if values is not None}
        | {name: values for name, values in real.items() if values is not None},
    )
    roles = data.roles
    event, censored = (None if each is None else as_label(each) for each in (roles.positive, roles.censored))
    return StoredData(
        columns=frame.write(archive, data.frame),
        first_test_row=data.first_test_row,
        outcome=StoredOutcome(data.outcome, data.kind, data.classes, tuple(data.outcome_notes), **settings),
        roles={role: getattr(roles, role) for role in COLUMN_ROLES},
        predictors=data.predictors,
        set_aside_columns={name: str(reason) for name, reason in data.set_aside_columns.items()},
        set_aside_rows=data.set_aside_rows,
        requested=Requested(
            event, roles.named_kind, roles.exclude, roles.keep, roles.as_is, censored, roles.order
        ),
        mends=roles.mends,
        mend_notes=tuple(data.mend_notes),
        originals=frame.write(archive, data.originals, _ORIGINALS) if data.originals.size else [],
        applied=[_describe(finding, finding.fix) for finding in data.applied if finding.fix],
        date_parts=tuple(data.parts.values()),
    )


def _describe(finding: Finding, fix: Fix) -> Applied:
    return Applied(
        finding.code,
        finding.message,
        finding.columns,
        finding.rows,
        fix.label,
        fix.columns,
        fix.role if fix.role in ("group", "exposure") else None,
        fix.mends,
        fix.kind,
        fix.order,
    )


def _finding(stored: Applied) -> Finding:
    fix = Fix(
        stored.label,
        stored.fix_columns,
        stored.role,
        mends=stored.mends,
        kind=stored.kind,
        order=stored.order,
    )
    return Finding(stored.code, "info", stored.message, stored.columns, stored.rows, fix, done=stored.message)


def _as_asked(roles: Roles, applied: list[Applied]) -> Roles:
    """Without the fixes that were made unasked."""
    added = {mend for each in applied for mend in each.mends}
    undone: dict[str, Any] = {each.role: None for each in applied if each.role}
    if any(each.kind for each in applied):
        undone |= {"kind": PROPOSED, "order": ()}
    return replace(roles, **undone, mends=tuple(mend for mend in roles.mends if mend not in added))


def read(archive: Reader, stored: StoredData, source: Source | None) -> Dataset:
    table = frame.read(archive, stored.columns)
    originals = frame.read(archive, stored.originals, _ORIGINALS) if stored.originals else table[[]]
    roles = _read_roles(stored)
    _check_table(stored, roles, table, originals)
    columns = archive.numbers(_ROWS, len(table) - sum(stored.set_aside_rows.values()))
    _check_rows(columns, roles, len(table))
    labels = {name: columns[name].astype(np.intp) for name in _LABELS if name in columns}
    return Dataset.restored(
        frame=table,
        source=source,
        originals=originals,
        mend_notes=list(stored.mend_notes),
        roles=roles,
        asked=_as_asked(roles, stored.applied),
        applied=tuple(map(_finding, stored.applied)),
        first_test_row=stored.first_test_row,
        rows=columns["row"].astype(np.intp),
        set_aside_rows=stored.set_aside_rows,
        set_aside_columns=stored.set_aside_columns,
        predictors=stored.predictors,
        parts={part.name: part for part in stored.date_parts},
        target=_read_outcome(stored.outcome, columns),
        follow_up=stored.outcome.follow_up,
        outcome_notes=list(stored.outcome.notes),
        groups=labels.get("group"),
        copies=labels.get("copy"),
        units=labels.get("unit"),
        times=columns.get("time"),
        weights=columns.get("weight"),
    )


def _read_roles(stored: StoredData) -> Roles:
    asked = stored.requested
    special: dict[str, Any] = {role: stored.roles.get(role) for role in COLUMN_ROLES}
    return Roles(
        outcome=stored.outcome.column,
        positive=asked.event,
        exclude=asked.exclude,
        keep=asked.keep,
        kind=asked.kind,
        mends=stored.mends,
        censored=asked.censored,
        order=asked.order,
        as_is=asked.as_is,
        **special,
    )


def _check_table(stored: StoredData, roles: Roles, table: pd.DataFrame, originals: pd.DataFrame) -> None:
    named = {*roles.special, *roles.exclude, *roles.keep, *stored.predictors, *stored.set_aside_columns}
    named |= {*originals.columns, *(name for mend in stored.mends for name in mend.columns)}
    named |= {name for each in stored.applied for name in each.columns}
    # A part of a date can be excluded or kept even where it was not made.
    named -= possible_names(table) - set(stored.predictors)
    named |= {name for part in stored.date_parts for name in (part.name, *part.sources)}
    expect(named <= set(table.columns), "a column that study.json names is not in the table")
    expect(all(row < len(table) for each in stored.applied for row in each.rows), "a finding names no row")
    dated = {name for part in stored.date_parts for name in part.sources}
    expect(dated <= set(dates_among(table)), "a part is taken from a column that holds no dates")
    expect(len(originals) == len(table), f"{_ORIGINALS} does not match the table")
    expect(roles.outcome not in stored.predictors, "the outcome is among the predictors")
    expect((stored.first_test_row or 0) < len(table), "the test file starts outside the table")


def _check_rows(columns: dict[str, np.ndarray], roles: Roles, n_in_table: int) -> None:
    expect({"row", "outcome"} <= columns.keys(), f"{_ROWS} lacks a column")
    expect(all(np.isfinite(values).all() for values in columns.values()), f"{_ROWS} lacks a value")
    rows = columns["row"].astype(np.intp)
    expect(
        len(rows) and rows[0] >= 0 and rows[-1] < n_in_table and (np.diff(rows) > 0).all(),
        "the rows in use are not rows of the table",
    )
    for role in ("group", "time", "weight", "exposure"):
        expect((role in columns) == (getattr(roles, role) is not None), f"{_ROWS} contradicts the {role}")
    expect("weight" not in columns or columns["weight"].min() > 0, "a weight is not positive")
    for name in (each for each in _LABELS if each in columns):
        expect(0 <= columns[name].min() <= columns[name].max() < len(rows), f"a {name} is out of range")


def _read_outcome(stored: StoredOutcome, columns: dict[str, np.ndarray]) -> Outcome:
    expect(stored.kind in KINDS, "the kind of outcome is unknown")
    is_followed = stored.follow_up is not None and {"follow_up", "status"} <= columns.keys()
    expect(is_followed == (stored.kind == TimeToEvent.kind), "the follow-up does not match the outcome")
    outcome = KINDS[stored.kind].restored(stored, columns)
    expect(outcome.is_sound(), "the outcomes do not match the classes")
    return outcome
