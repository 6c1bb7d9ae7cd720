"""Passes over the same cases, from one file or several, as one table with a row for each case and repeat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import as_labels, as_numbers, is_number
from assess_core.data.folds import in_order
from assess_core.errors import InputError
from assess_core.imported.passes import Pass
from assess_core.imported.structure import combined
from assess_core.models.predicted import Predicted
from assess_core.outcomes.labels import as_value
from assess_core.wording import counted, listed, quoted, unused


def as_one(passes: Sequence[Pass]) -> tuple[Pass, list[str]]:
    """With notes. A case that only some passes have stays, without the others' predictions."""
    if len(passes) == 1:
        return passes[0], []
    passes = _under_common_names(passes)
    first, case = passes[0], str(passes[0].case)
    rows_of, notes = _lined_up(passes)
    columns = [
        each.rows.reindex(rows).reset_index(drop=True) for each, rows in zip(passes, rows_of, strict=True)
    ]
    table = _first_known(columns, rows_of, skip=first.fold)
    for each, own in zip(passes[1:], columns[1:], strict=True):
        if first.outcome in own:
            _require_one_outcome(table[first.outcome], own[first.outcome], table[case], each.file)
    folds = [own[each.fold] if each.fold else None for each, own in zip(passes, columns, strict=True)]
    table, models = _with_folds(table, passes, folds)
    fold = next((each.fold for each in passes if each.fold), None)
    return Pass(first.file, table, models, case, fold, first.outcome), notes


def _with_folds(
    table: pd.DataFrame, passes: Sequence[Pass], folds: "list[pd.Series | None]"
) -> tuple[pd.DataFrame, tuple[Predicted, ...]]:
    """The table takes the finest folds, so that any model's own can be numbered among them."""
    shared = max((each for each in folds if each is not None), key=lambda each: each.nunique(), default=None)
    models = list[Predicted]()
    for each, own in zip(passes, folds, strict=True):
        if shared is None or own is None:
            models += each.models
        elif _part_alike(shared, own):
            table[each.fold] = shared = shared.fillna(own) if shared.hasnans else shared
            models += each.models
        else:
            name = unused(f"{each.models[0].name}: fold", table.columns)
            table[name] = own
            models += (replace(model, fold=model.fold or name) for model in each.models)
    return table, tuple(models)


def _under_common_names(passes: Sequence[Pass]) -> list[Pass]:
    """The case, the fold and the outcome go by one name, and each model and its columns by their own."""
    first, named = passes[0], list[Pass]()
    fold = next((each.fold for each in passes if each.fold), None)
    taken, titles = set[str](), list[str]()
    for each in passes:
        if each.case is None:
            raise InputError(
                f"{each.file} cannot be joined, since each file needs a column of IDs, such as 'id'."
            )
        names = {each.case: first.case, each.fold: fold, each.outcome: first.outcome}
        own = [column for model in each.models for column in model.all_columns]
        names |= {column: unused(column, [*taken, *each.rows.columns]) for column in own if column in taken}
        renaming = {old: new for old, new in names.items() if old and new}
        models = []
        for model in each.models:
            titles.append(unused(model.name, titles))
            models.append(_renamed(model, titles[-1], renaming))
        rows = each.rows.rename(columns=renaming)
        taken |= set(rows.columns)
        named.append(Pass(each.file, rows, tuple(models), first.case, each.fold and fold, first.outcome))
    return named


def _renamed(model: Predicted, name: str, columns: dict[str, str]) -> Predicted:
    def new(column: str) -> str:
        return columns.get(column, column)

    source = model.source
    return Predicted(
        new(source) if isinstance(source, str) else {label: new(each) for label, each in source.items()},
        name=name,
        labels=model.labels and new(model.labels),
        fold=model.fold and new(model.fold),
    )


def _lined_up(passes: Sequence[Pass]) -> tuple[list[Indices], list[str]]:
    """For each row of the table, each pass's row, or -1. A case's first repeats meet, then its second."""
    ids = [each.rows[each.case] for each in passes]
    ids = ids if all(map(is_number, ids)) else [as_labels(each) for each in ids]
    codes, distinct = pd.factorize(pd.concat(ids, ignore_index=True), use_na_sentinel=False)
    cases, n_cases = np.split(codes, np.cumsum([len(each) for each in ids])[:-1]), len(distinct)
    n_first = cases[0].max() + 1
    for each, own in zip(passes, cases, strict=True):
        if own.min() >= n_first:
            raise InputError(
                f"{each.file} shares no value of '{each.case}' with the table, so they cannot be joined."
                if each.file != passes[0].file
                else f"The models of {each.file} predicted different cases, so they cannot be compared."
            )
    turns = [_turns(each, own) for each, own in zip(passes, cases, strict=True)]
    # A file without folds has one prediction for all repeats of a case.
    stands_for_all = [not (each.fold or own.any()) for each, own in zip(passes, turns, strict=True)]
    depths = [int(own.max()) + 1 for own in turns]
    typical = [round(len(own) / np.count_nonzero(own == 0)) for own in turns]
    counts = [count for count, is_single in zip(typical, stands_for_all, strict=True) if not is_single]
    is_uneven = len(set(counts)) > 1
    depth = min(counts) if is_uneven else max(depths)
    keys = [own + n_cases * turn for own, turn in zip(cases, turns, strict=True)]
    places = pd.unique(np.concatenate([key[turn < depth] for key, turn in zip(keys, turns, strict=True)]))
    rows_of = []
    for key, is_single in zip(keys, stands_for_all, strict=True):
        row = np.full(n_cases * max(depths), -1)
        row[key] = np.arange(len(key))
        rows_of.append(row[places % n_cases if is_single else places])
    note = f"The models have {listed(sorted(set(counts)))} repeats, so each is judged on its first {depth}."
    return rows_of, [note] if is_uneven else []


def _turns(each: Pass, cases: Indices) -> Indices:
    """How many times each row's case has come before, in the order of the folds."""
    if np.bincount(cases).max() == 1:
        return np.zeros(len(cases), np.intp)
    order = np.argsort(in_order(each.rows[each.fold]), kind="stable") if each.fold else np.arange(len(cases))
    turns = np.empty(len(cases), np.intp)
    turns[order] = pd.Series(order).groupby(cases[order]).cumcount()
    return turns


def _first_known(columns: list[pd.DataFrame], rows_of: list[Indices], skip: str | None) -> pd.DataFrame:
    """Each column from the first pass that has it and the row."""
    table: dict[str, pd.Series] = {}
    has_gaps = bool((rows_of[0] < 0).any())
    for own in columns:
        for name in own.columns:
            if name not in table:
                table[name] = own[name]
            elif has_gaps and name != skip:
                table[name] = table[name].where(table[name].notna(), own[name])
    return pd.DataFrame(table)


def _part_alike(first: "pd.Series", second: "pd.Series") -> bool:
    """Whether two columns of folds divide the rows in the same way, under whatever labels."""
    if first.equals(second):
        return True
    both = pd.DataFrame({"first": first, "second": second}).dropna()
    return bool(
        combined(both, ["first", "second"]).max() + 1 == both["first"].nunique() == both["second"].nunique()
    )


def _require_one_outcome(first: "pd.Series", second: "pd.Series", cases: "pd.Series", name: str) -> None:
    if first.equals(second):
        return
    if is_number(first) and is_number(second):
        differs = ~np.isclose(as_numbers(first), as_numbers(second), rtol=1e-5)
    else:
        keys = (
            each.map({label: as_value(label) for label in each.dropna().unique()}) for each in (first, second)
        )
        differs = np.not_equal(*(each.to_numpy(object) for each in keys))
    if (differs := differs & first.notna().to_numpy() & second.notna().to_numpy()).any():
        raise InputError(
            f"In {name}, {counted(int(differs.sum()), 'row has', 'rows have')} another outcome than the "
            f"same case has elsewhere ({quoted(as_labels(cases[differs].head(3)))}). Check that the IDs "
            "name the same cases: R counts from 1, and Python from 0."
        )
