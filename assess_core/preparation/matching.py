"""Applying a model's preparation to a new table, with an account of what in it is unlike the study's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.cells import as_labels, as_numbers
from assess_core.data.checks.finding import Finding, Severity, first_rows
from assess_core.data.cleaning import cleaned
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend, mended, rows_left_out
from assess_core.errors import InputError
from assess_core.preparation.steps import (
    AsText,
    Clean,
    Parse,
    Preparation,
    Recipe,
    Respell,
    columns_by_name,
)
from assess_core.wording import cell_value, counted, quoted

_FAR_OUTSIDE = 0.25
"""A number is remarked on once it lies beyond the study's range by this share of that range."""


@dataclass(eq=False)
class Matched:
    frame: pd.DataFrame
    """The file, mended as the study's table was."""
    left_out: Mask
    """The rows that meet a condition by which the study left rows out."""
    inputs: pd.DataFrame
    """The model's columns, under the study's names, types and spellings."""
    remarks: "pd.Series"
    findings: list[Finding] = field(default_factory=list)
    n_misfits: int = 0
    """The cells that the model cannot use as they are: missing, unreadable or unseen."""

    def remark(self, rows: Mask, text: str) -> None:
        earlier = self.remarks[rows]
        self.remarks[rows] = (earlier + "; ").where(earlier != "", "") + text

    def report(self, code: str, severity: Severity, message: str, column: str, rows: Mask) -> None:
        self.findings.append(Finding(code, severity, message, (column,), first_rows(np.flatnonzero(rows))))


def match(
    frame: pd.DataFrame, preparation: Preparation, data: Dataset, mends: Sequence[Mend], *, is_fitted: bool
) -> Matched:
    """`data` holds the rows that the model knows. Raises InputError where a predictor cannot be made."""
    index, frame = frame.index, frame.reset_index(drop=True)
    remarks = pd.Series("", index=index, dtype="str")
    matched = Matched(frame.copy(deep=False), np.zeros(len(frame), bool), pd.DataFrame(), remarks)
    located = preparation.located(frame)
    if renamed := [str(cells.name) for recipe, cells in located if cells.name != recipe.source]:
        message = (
            f"{quoted(renamed)}: matched to the study's columns, whose names differ only in case or spaces."
        )
        matched.findings.append(Finding("column_spelling", "info", message, tuple(renamed)))
    inputs, changed = {}, {mend.changes for mend in mends}
    for recipe, cells in located:
        known, values = data.column(recipe.name), _applied(recipe, cells, mends, matched)
        if recipe.name in changed:
            matched.frame[cells.name if recipe.name == recipe.source else recipe.name] = values
        if isinstance(last := recipe.steps[-1], Respell):
            _unseen(values, last, recipe.name, matched)
        elif values.dtype.kind != "M" and not isinstance(last, AsText):
            numbers = as_numbers(values)
            _out_of_range(numbers, known, matched)
            values = pd.Series(numbers) if is_fitted else values.astype(float)  # Infinity can rank a row.
        if recipe.name == data.roles.exposure:
            _unexposed(~(values > 0).to_numpy(), recipe.name, matched)
        else:
            _gaps(values.isna().to_numpy(), known, is_fitted, matched)
        inputs[recipe.name] = values
    matched.inputs = preparation.assembled(inputs, index)
    for gap in (part.name for part in preparation.parts if part.since):
        _out_of_range(as_numbers(matched.inputs[gap]), data.column(gap), matched)
    _mend_the_rest([mend for mend in mends if mend.changes not in inputs], matched)
    matched.frame = matched.frame.set_axis(index)
    return matched


def _applied(recipe: Recipe, cells: "pd.Series", mends: Sequence[Mend], matched: Matched) -> "pd.Series":
    for step, before, after in recipe.trace(cells):
        if isinstance(step, Parse) and len(unread := step.unread(before, after)):
            problem = step.complaint(recipe.source, unread)
            if not (after.count() or step.drops_words):
                raise InputError(f"{problem}. Correct that column.")
            message = f"{problem} in {counted(len(unread), 'row')}, where it counts as missing."
            matched.report("not_a_number", "warning", message, recipe.name, cells.index.isin(unread.index))
        elif isinstance(step, Respell):
            _respelt(as_labels(before), after, recipe.name, matched)
        elif isinstance(step, Clean):
            mend = Mend(step.kind, recipe.source, step.value, step.into)
            _, count = cleaned(before, step.kind, step.value, step.into)
            message = f"As in the study, {mend} ({counted(count, 'row')})."
            if mend in mends:
                matched.findings.append(Finding("mended", "info", message))
    return after


def _mend_the_rest(of_the_study: Sequence[Mend], matched: Matched) -> None:
    """Those of other columns. Rows that were left out by number belong to the study's file alone."""
    names_in_file = columns_by_name(matched.frame, [mend.column for mend in of_the_study if mend.column])
    mends = [
        replace(mend, column=names_in_file[mend.column])
        for mend in of_the_study
        if mend.column in names_in_file
    ]
    (matched.frame,), notes = mended([matched.frame], mends)
    matched.findings += [Finding("mended", "info", f"As in the study, {note}") for note in notes]
    for mend in mends:
        if mend.kind == "leave_out" and (rows := rows_left_out(matched.frame, mend)).any():
            message = (
                f"The study left out rows with {mend.rule}, and this file has {rows.sum():,}. They are "
                "scored, but the expected performance does not cover them."
            )
            matched.report("left_out_of_study", "warning", message, mend.column, rows)
            matched.remark(rows, f"the study left out {mend.rule}")
            matched.left_out |= rows


def _respelt(before: "pd.Series", after: "pd.Series", name: str, matched: Matched) -> None:
    if (rows := (after.notna() & (before != after)).to_numpy()).any():
        written = before[rows].drop_duplicates()
        known = after[written.index]
        message = f"In '{name}', {quoted(written, most=4)} matched the study's {quoted(known, most=4)}."
        matched.report("category_spelling", "info", message, name, rows)


def _unseen(labels: "pd.Series", step: Respell, name: str, matched: Matched) -> None:
    if len(unseen := step.unseen(labels)):
        rows = labels.index.isin(unseen.index)
        message = (
            f"{step.complaint(name, unseen)}, in {counted(len(unseen), 'row')}. Such rows are scored, but "
            "less reliably."
        )
        matched.report("unseen_category", "warning", message, name, rows)
        matched.remark(rows, f"unseen category in {name}")
        matched.n_misfits += len(unseen)


def _out_of_range(values: Floats, known: Column, matched: Matched) -> None:
    present = known.values[~np.isnan(known.values)]
    if len(present):
        low, high = present.min(), present.max()
        room = _FAR_OUTSIDE * (high - low)
        if (outside := (values < low - room) | (values > high + room)).any():
            message = (
                f"'{known.name}' is far outside the study's range ({cell_value(low)} to {cell_value(high)}) "
                f"in {counted(int(outside.sum()), 'row')}, where the model can only extrapolate."
            )
            matched.report(
                "out_of_range", "warning" if outside.mean() > 0.01 else "info", message, known.name, outside
            )
            matched.remark(outside, f"{known.name} out of range")


def _unexposed(rows: Mask, name: str, matched: Matched) -> None:
    if rows.any():
        message = (
            f"The exposure '{name}' is blank, zero or less in {counted(int(rows.sum()), 'row')}, so they "
            "have no prediction."
        )
        matched.report("no_exposure", "warning", message, name, rows)
        matched.remark(rows, f"no exposure in {name}")


def _gaps(rows: Mask, known: Column, is_fitted: bool, matched: Matched) -> None:
    matched.n_misfits += int(rows.sum())
    had_gaps = None in known.levels if isinstance(known, CategoricalColumn) else np.isnan(known.values).any()
    if had_gaps or not rows.any():
        return
    if is_fitted:
        fate = "and never was in the study. Such rows are scored, but less reliably"
    else:
        fate = "so they have no score"
    message = f"'{known.name}' is missing in {counted(int(rows.sum()), 'row')}, {fate}."
    matched.report("new_missing", "warning", message, known.name, rows)
    matched.remark(rows, f"{known.name} missing")
