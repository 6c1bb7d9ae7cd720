"""A dataset in a study: the roles as given, and everything that was resolved from them."""

from typing import Any, cast

import numpy as np

from assess_core.data.columns import as_label
from assess_core.data.dataset import Dataset, Roles
from assess_core.data.outcome import KINDS, MAX_CLASSES, Kind, Target
from assess_core.deliver.study import frame
from assess_core.deliver.study.archive import Reader, Writer, expect
from assess_core.deliver.study.values import Record

_ROLES = ("group", "time", "weight", "segment", "identifier")


def write(archive: Writer, data: Dataset) -> dict[str, Any]:
    whole = {"row": data.rows, "group": data.groups, "copy": data.copies, "unit": data.units}
    real = {"outcome": data.target.values, "time": data.times, "weight": data.weights}
    archive.table(
        "rows.parquet",
        {name: values.astype(np.int32) for name, values in whole.items() if values is not None}
        | {name: values for name, values in real.items() if values is not None},
    )
    roles = data.roles
    return {
        "columns": frame.write(archive, data.frame),
        "first_test_row": data.first_test_row,
        "outcome": {
            "column": data.outcome,
            "kind": data.kind,
            "classes": list(data.classes),
            "notes": list(data.outcome_notes),
        },
        "roles": {role: getattr(roles, role) for role in _ROLES},
        "predictors": list(data.predictors),
        "set_aside_columns": data.set_aside_columns,
        "set_aside_rows": data.set_aside_rows,
        "requested": {
            "event": None if roles.positive is None else as_label(roles.positive),
            "kind": roles.kind,
            "exclude": list(roles.exclude),
            "keep": list(roles.keep),
        },
    }


def read(archive: Reader, stored: Record) -> Dataset:
    table, roles = frame.read(archive, stored.records("columns")), _read_roles(stored)
    predictors, first_test_row = stored.items("predictors", str), stored.optional("first_test_row", int)
    aside_columns, aside_rows = (
        stored.mapping("set_aside_columns", str),
        stored.mapping("set_aside_rows", int),
    )
    named = {*roles.special, *roles.exclude, *roles.keep, *predictors, *aside_columns}
    expect(named <= set(table.columns), "a column that study.json names is not in the table")
    expect(roles.outcome not in predictors, "the outcome is among the predictors")
    expect(
        first_test_row is None or 0 < first_test_row < len(table), "the test file starts outside the table"
    )
    columns = archive.numbers("rows.parquet", len(table) - sum(aside_rows.values()))
    expect({"row", "outcome"} <= columns.keys(), "rows.parquet lacks a column")
    rows = columns["row"].astype(np.intp)
    expect(
        len(rows) and rows[0] >= 0 and rows[-1] < len(table) and (np.diff(rows) > 0).all(),
        "the rows in use are not rows of the table",
    )
    expect(all(np.isfinite(values).all() for values in columns.values()), "rows.parquet lacks a value")
    for role in ("group", "time", "weight"):
        expect(
            (role in columns) == (getattr(roles, role) is not None), f"rows.parquet contradicts the {role}"
        )
    expect("weight" not in columns or columns["weight"].min() > 0, "a weight is not positive")
    labels = {name: columns[name].astype(np.intp) for name in ("group", "copy", "unit") if name in columns}
    for name, values in labels.items():
        expect(0 <= values.min() <= values.max() < len(rows), f"a {name} is out of range")
    return Dataset.restored(
        frame=table,
        roles=roles,
        first_test_row=first_test_row,
        rows=rows,
        set_aside_rows=aside_rows,
        set_aside_columns=aside_columns,
        predictors=predictors,
        target=_read_target(stored.record("outcome"), columns["outcome"].astype(float)),
        outcome_notes=list(stored.record("outcome").items("notes", str)),
        groups=labels.get("group"),
        copies=labels.get("copy"),
        units=labels.get("unit"),
        times=columns.get("time"),
        weights=columns.get("weight"),
    )


def _read_roles(stored: Record) -> Roles:
    requested, roles = stored.record("requested"), stored.record("roles")
    kind = requested.optional("kind", str)
    return Roles(
        stored.record("outcome").get("column", str),
        requested.optional("event", str),
        requested.items("exclude", str),
        requested.items("keep", str),
        None if kind is None else _kind(kind),
        **{role: roles.optional(role, str) for role in _ROLES},
    )


def _read_target(stored: Record, values: np.ndarray) -> Target:
    kind, classes = _kind(stored.get("kind", str)), stored.items("classes", str)
    fewest, most = {"numeric": (0, 0), "binary": (2, 2), "multiclass": (3, MAX_CLASSES)}[kind]
    expect(fewest <= len(set(classes)) == len(classes) <= most, "the classes do not suit the kind of outcome")
    expect(
        not classes or np.array_equal(np.unique(values), np.arange(len(classes))),
        "the outcomes do not match the classes",
    )
    return Target(kind, values, classes)


def _kind(text: str) -> Kind:
    expect(text in KINDS, "the kind of outcome is unknown")
    return cast(Kind, text)
