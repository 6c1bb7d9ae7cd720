"""The splits in a study: the rows themselves, so that no random generator is ever asked for them again."""

from dataclasses import replace
from typing import Any, cast, get_args

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.deliver.study.archive import Reader, Writer, expect
from assess_core.deliver.study.values import Damage, Record
from assess_core.engine.plan import Plan
from assess_core.errors import InputError
from assess_core.parameters import parameters_of
from assess_core.resampling import SCHEMES, Bootstrap, Scheme
from assess_core.resampling.given import Given
from assess_core.resampling.splits import Layout, RowSets, Splits


def write(archive: Writer, plan: Plan) -> dict[str, Any]:
    splits = plan.splits
    scheme = plan.scheme if getattr(plan.scheme, "key", None) in SCHEMES else Given()
    parts = {"test": splits.test, "train": splits.train, "extra": splits.extra}
    for part, sets in parts.items():
        if sets is not None:
            columns = {
                "split": sets.owners.astype(np.int32),
                "row": plan.data.rows.astype(np.int32)[sets.rows],
            }
            archive.table(f"splits/{part}.parquet", columns)
    return {
        "scheme": scheme.key,
        "settings": {name: getattr(scheme, name) for name in parameters_of(scheme)},
        "given": isinstance(scheme, Given)
        or (isinstance(scheme, Bootstrap) and scheme.resamples is not None),
        "layout": splits.layout,
        "count": len(splits),
        "repeats": int(splits.n_repeats),
        "stratified": bool(splits.stratified),
        "parts": [part for part, sets in parts.items() if sets is not None],
        "notes": list(splits.notes),
    }


def read(archive: Reader, stored: Record, data: Dataset) -> tuple[Scheme, Splits]:
    layout, count, repeats = stored.get("layout", str), stored.get("count", int), stored.get("repeats", int)
    parts = stored.items("parts", str)
    expect(layout in get_args(Layout), "the layout of the splits is unknown")
    expect(1 <= repeats <= count and count % repeats == 0, "the splits do not divide into their repeats")
    expect(layout != "single" or count == 1, "a single split is expected")
    expect(layout != "five_by_two" or (count, repeats) == (10, 5), "five repeats of two folds are expected")
    needed = {"test", "train", "extra"} if layout in ("bootstrap", "three_way") else {"test"}
    expect(needed <= set(parts) <= {*needed, "train"}, "the parts of the splits do not suit their layout")
    sets = {part: _read_sets(archive, part, count, data) for part in set(parts)}
    expect(layout != "pairs" or (sets["test"].sizes == 2).all(), "a pair does not hold two rows")
    splits = Splits(
        cast(Layout, layout),
        data.n_rows,
        sets["test"],
        sets.get("train"),
        sets.get("extra"),
        n_repeats=repeats,
        stratified=stored.get("stratified", bool),
        notes=stored.items("notes", str),
    )
    return _read_scheme(stored, splits, data), splits


def _read_sets(archive: Reader, part: str, count: int, data: Dataset) -> RowSets:
    columns = archive.numbers(f"splits/{part}.parquet")
    expect(columns.keys() == {"split", "row"}, f"the {part} parts lack a column")
    owners, rows = columns["split"], columns["row"]
    expect(
        len(owners) and (owners[0], owners[-1]) == (0, count - 1) and np.isin(np.diff(owners), (0, 1)).all(),
        f"the {part} parts do not match the number of splits",
    )
    expect(0 <= rows.min() <= rows.max() < len(data.frame), "a split holds a row that is not in the table")
    in_use = np.full(len(data.frame), -1, np.int32)
    in_use[data.rows] = np.arange(data.n_rows)
    sets = RowSets(in_use[rows], np.searchsorted(owners, np.arange(count + 1)))
    expect(sets.rows.min() >= 0, "a split holds a row that was set aside")
    return sets


def _read_scheme(stored: Record, splits: Splits, data: Dataset) -> Scheme:
    key, settings = stored.get("scheme", str), stored.get("settings", dict)
    if key == Given.key:
        return Given()
    expect(key in SCHEMES, "the scheme is unknown")
    expect(settings.keys() <= parameters_of(SCHEMES[key]).keys(), "the scheme has an unknown setting")
    try:
        scheme = SCHEMES[key](**settings)
    except InputError as error:
        raise Damage(str(error)) from error
    expect(isinstance(scheme, Bootstrap) == (splits.layout == "bootstrap"), "the layout is not the scheme's")
    if isinstance(scheme, Bootstrap) and stored.get("given", bool):
        return replace(scheme, resamples=[data.rows[split.train].tolist() for split in splits])
    return scheme
