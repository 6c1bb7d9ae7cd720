"""One file as the passes of its models over the cases, each with columns of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import as_label, as_labels, numbers_in
from assess_core.data.folds import in_order, repeat_in
from assess_core.errors import InputError
from assess_core.imported.layout import PREDICTIONS, Layout, Use
from assess_core.imported.proposal import judged_rows
from assess_core.imported.structure import combined
from assess_core.models.predicted import Predicted
from assess_core.outcomes.labels import class_codes
from assess_core.wording import counted, quoted, unused


@dataclass(frozen=True, eq=False)
class Pass:
    """The rows that one or more models predicted together."""

    file: str
    rows: pd.DataFrame
    models: tuple[Predicted, ...]
    case: str | None
    fold: str | None
    outcome: str | None


@dataclass(frozen=True)
class TwoClasses:
    """Those of an outcome that has two, as the columns of each model are read for them."""

    other: str
    event: str
    is_timed: bool = False


def passes_of(
    file: str, frame: pd.DataFrame, layout: Layout, two: TwoClasses | None
) -> tuple[list[Pass], list[str]]:
    """With notes on what was assumed."""
    rows, notes = judged_rows(frame, layout), []
    if len(rows) < len(frame):
        notes.append(f"{counted(len(frame) - len(rows), 'row')} of other parts are not judged.")
    naming = layout.columns("model", "setting")
    blocks, repeats = combined(rows, naming), _repeats(rows, layout)
    rows, fold = _with_one_column_of_folds(rows, layout)
    if (case := layout.column("case")) is None and (blocks.any() or repeats is not None):
        case = unused("case", rows.columns)
        rows = rows.assign(**{case: _numbered_cases(file, rows, layout, blocks, repeats) + 1})
        notes.append(f"{file} has no IDs, so its cases were matched by their order and their outcomes.")
    passes, order = [], np.argsort(blocks, kind="stable")
    kept = rows.drop(columns=[*naming, *layout.columns("part")])
    for places in np.split(order, np.bincount(blocks).cumsum()[:-1]):
        own = kept.take(places).reset_index(drop=True) if blocks.any() else kept
        title = _title(rows.iloc[places[0]], layout)
        own, models = _with_models(own, layout, title, PurePath(file).stem, two)
        passes.append(Pass(file, own, models, case, fold, layout.column("outcome")))
    return passes, notes


def _title(row: "pd.Series", layout: Layout) -> str:
    names = [as_label(row[name]) for name in layout.columns("model") if pd.notna(row[name])]
    settings = [f"{name}={_short(row[name])}" for name in layout.columns("setting") if pd.notna(row[name])]
    if len(names) == 1 and names[0].isdecimal():
        names = [f"{layout.column('model')} {names[0]}"]
    return " ".join([*names, ", ".join(settings)]).strip()


def _short(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _with_one_column_of_folds(rows: pd.DataFrame, layout: Layout) -> tuple[pd.DataFrame, str | None]:
    fold, repeat = layout.column("fold"), layout.column("repeat")
    if fold is None or repeat is None:
        return rows, fold
    together = as_labels(rows[repeat]) + ", " + as_labels(rows[fold])
    return rows.assign(**{fold: together}).drop(columns=repeat), fold


# Files without IDs


def _repeats(rows: pd.DataFrame, layout: Layout) -> Indices | None:
    """Each row's repeat, where no ID shows it."""
    fold, repeat = layout.column("fold"), layout.column("repeat")
    if layout.column("case") or not (fold or repeat):
        return None
    if repeat or not fold:
        return combined(rows, layout.columns("repeat"))
    if not (count := layout.uses[fold].value):
        return repeat_in(rows[fold])
    places = in_order(rows[fold])
    if not count.isdecimal() or not int(count) or (places.max() + 1) % int(count):
        raise InputError(f"The {places.max() + 1} folds of '{fold}' cannot be {count} equal repeats.")
    return places // ((places.max() + 1) // int(count)) if int(count) > 1 else None


def _numbered_cases(
    file: str, rows: pd.DataFrame, layout: Layout, blocks: Indices, repeats: Indices | None
) -> Indices:
    """By their order where the outcomes bear that out, and otherwise by their values."""
    runs = blocks if repeats is None else blocks * (repeats.max() + 1) + repeats
    outcome, fold = layout.columns("outcome"), layout.columns("fold")
    by_order = pd.Series(runs).groupby(runs).cumcount().to_numpy()
    if _agree(by_order, combined(rows, outcome)) and (repeats is None or not _is_sorted(rows, fold, runs)):
        return by_order
    if repeats is None and fold:
        within = rows.groupby([runs, *fold], dropna=False).cumcount()
        by_fold = combined(pd.DataFrame({"fold": rows[fold[0]], "place": within}), ["fold", "place"])
        if _agree(by_fold, combined(rows, outcome)):
            return by_fold
    kinds = combined(rows, [*outcome, *_steady(rows.drop(columns=list(layout.uses)), runs)])
    if repeats is None and np.bincount(kinds).max() > 0.2 * len(rows):
        raise InputError(
            f"The models of {file} have their rows in different orders, and no column says which rows are "
            "the same case. Add a column of IDs."
        )
    # Cases that look alike are matched from the lowest prediction up, so that repeats narrow no interval.
    first = rows[layout.columns(*PREDICTIONS)[0]]
    ranks = pd.Series(pd.factorize(first, sort=True)[0]).groupby([runs, kinds]).rank(method="first")
    return combined(pd.DataFrame({"kind": kinds, "rank": ranks}), ["kind", "rank"])


def _agree(cases: Indices, outcomes: Indices) -> bool:
    return bool(pd.Series(outcomes).groupby(cases).nunique().max() == 1)


def _is_sorted(rows: pd.DataFrame, fold: list[str], runs: Indices) -> bool:
    """Rows that come fold by fold are in another order in each repeat, whatever their outcomes."""
    return bool(fold) and bool(rows[fold[0]].groupby(runs).is_monotonic_increasing.all())


def _steady(rows: pd.DataFrame, runs: Indices) -> list[str]:
    """The columns that have the same values in each run, as those that describe the cases do."""
    return [
        name
        for name in rows.columns
        if pd.util.hash_pandas_object(rows[name], index=False).groupby(runs).sum().nunique() == 1
    ]


# Each model's columns


def _with_models(
    rows: pd.DataFrame, layout: Layout, title: str, stem: str, two: TwoClasses | None
) -> tuple[pd.DataFrame, tuple[Predicted, ...]]:
    """In a long file, each model's columns take its name."""
    models, columns = list[Predicted](), dict[str, "pd.Series"]()
    for own, uses in layout.models.items():
        name = f"{title} {own}".strip() if title and len(layout.models) > 1 else title or own or stem
        held = _held(name, rows, uses, two)
        taken = [*(each for each in rows.columns if each not in uses), *columns]
        names = {
            what: str(cells.name) if cells.name and not title else unused(_heading(name, what), taken)
            for what, cells in held.items()
        }
        columns |= {names[what]: cells for what, cells in held.items()}
        labels = names.pop(_LABELS, None)
        source = names.get(_ALONE) or names or labels
        assert source is not None
        models.append(Predicted(source, name=name, labels=labels if names else None))
    return rows.drop(columns=layout.columns(*PREDICTIONS)).assign(**columns), tuple(models)


_ALONE, _LABELS = "\0alone", "\0labels"
"""Beside the classes, the keys of a model's one column of numbers and of its labels."""


def _heading(model: str, what: str) -> str:
    return {_ALONE: model, _LABELS: f"{model}: label"}.get(what, f"{model}: p({what})")


def _held(
    model: str, rows: pd.DataFrame, uses: Mapping[str, Use], two: TwoClasses | None
) -> "dict[str, pd.Series]":
    """A column that is worked out from others has no name."""
    labels = [rows[name] for name, use in uses.items() if use.role == "label"]
    numbers = {name: use for name, use in uses.items() if use.role != "label"}
    by_class = {use.value: rows[name] for name, use in numbers.items() if use.role == "probability"}
    if len(labels) > 1 or (len(numbers) > 1 and len(by_class) < len(numbers)):
        raise InputError(f"{quoted(uses)} cannot all be one model's. Give each model its own name.")
    held = {_LABELS: labels[0]} if labels else {}
    if len(numbers) > 1 and np.mean([numbers_in(each) < 0 for each in by_class.values()]) > 0.1:
        raise InputError(
            f"{quoted(numbers)} hold negative numbers, so they are no probabilities. If they are logits, "
            "apply the softmax function and save the file again."
        )
    if len(numbers) != 1:
        return by_class | held
    ((column, use),) = numbers.items()
    if use.role == "confidence" and not labels:
        raise InputError(
            f"'{column}' is the confidence of {model} in its label. Say which column holds that."
        )
    if two is None:
        if use.role in ("probability", "score"):
            raise InputError(f"'{column}' is the only column of {model}, which suits only two classes.")
        # The confidence in one of several classes says nothing of the others.
        return held if use.role == "confidence" else {_ALONE: rows[column]}
    cells = rows[column]
    if use.role == "confidence":
        codes = class_codes(labels[0], [(0, two.other), (1, two.event)])
        cells = pd.Series(np.abs(1 - codes - numbers_in(cells)))
        use = replace(use, role="probability", value=two.event)
    is_of_the_event = class_codes(pd.Series([use.value]), [(0, two.other), (1, two.event)])[0]
    if np.isnan(is_of_the_event):
        raise InputError(
            f"'{column}' cannot be for '{use.value}': the classes are '{two.other}' and '{two.event}'."
        )
    values = numbers_in(cells)
    are_chances = use.role == "probability" and not (np.abs(values - 0.5) > 0.5).any()
    if are_chances and not two.is_timed:
        return {use.value: cells} | held
    return {_ALONE: cells if is_of_the_event else pd.Series(are_chances - values)} | held
