"""How far a new file's columns and predictions have moved from the study's."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.assessment import Assessment
from assess_core.cells import as_numbers
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.data.psi import FEWEST_ROWS, Shift, binned, counts_of, psi, shift
from assess_core.preparation.matching import Matched
from assess_core.study.final_model import FinalModel
from assess_core.wording import quoted

PREDICTIONS = "(the predictions)"
_OTHER_UNITS = 5


def drift(
    final: FinalModel, matched: Matched, predicted: Floats, like: Assessment
) -> tuple[pd.DataFrame, list[Finding]]:
    """`like` has the predictions to compare with."""
    data, findings = final.data, []
    counts = [(name, counts_of(data.column(name), matched.inputs[name])) for name in final.watched_columns]
    if final.candidate.is_fitted and final.columns:
        counts.insert(0, (PREDICTIONS, _prediction_counts(like, final.candidate.name, predicted)))
    table = pd.DataFrame(
        [(name, *shift(*pair, len(counts))) for name, pair in counts], columns=["column", *Shift._fields]
    ).sort_values("psi", ascending=False, kind="stable", ignore_index=True)
    for name, change in zip(table["column"], table["change"], strict=True):
        if name in final.columns and change != "little" and (factor := _units(data.column(name), matched)):
            message = (
                f"'{name}' is typically {factor} in the study. If its units differ, these scores are wrong."
            )
            findings.append(Finding("other_units", "error", message, (name,)))
    for change in ("large", "moderate"):
        if len(moved := table[table["change"] == change]):
            names = shifted_names(moved["column"], most=8)
            message = (
                f"There is a {change} shift from the study's rows in {names} "
                f"(PSI up to {moved['psi'].max():.2f}), so the expected performance may not hold."
            )
            findings.append(Finding("drift", "warning", message, tuple(moved["column"])))
    return table, findings


def shifted_names(columns: Iterable[str], *, most: int = 5) -> str:
    return quoted(columns, most=most).replace(f"'{PREDICTIONS}'", "the predictions")


def _prediction_counts(result: Assessment, name: str, predicted: Floats) -> tuple[Indices, Indices]:
    """Against the nearer of the study's two sets of predictions.

    A forest is too sure of its own rows, and the trees of other splits have other leaves.
    """
    stored, rows = result.predictions[name], result.plan.splits.test.rows
    references = [stored.test[np.unique(rows, return_index=True)[1]], stored.apparent]
    if predicted.ndim == 2:
        width = predicted.shape[1]
        before, after = (
            np.bincount(each.argmax(axis=1), minlength=width) for each in (references[0], predicted)
        )
        return before, after
    pairs = (binned(each.round(9), predicted.round(9)) for each in references)
    return min(pairs, key=lambda pair: psi(*pair))


def _units(known: Column, matched: Matched) -> str | None:
    """How a column's typical size compares, where it has moved so far that its units may differ."""
    if isinstance(known, CategoricalColumn):
        return None
    before, after = (np.abs(values) for values in (known.values, as_numbers(matched.inputs[known.name])))
    before, after = before[before > 0], after[after > 0]
    if not len(before) or not len(after):
        return None
    ratio = float(np.median(after) / np.median(before))
    if len(after) < FEWEST_ROWS:
        # A few rows show it only by all lying far beyond anything in the study.
        differs = after.min() > _OTHER_UNITS * before.max() or _OTHER_UNITS * after.max() < before.min()
    else:
        differs = abs(math.log(ratio)) > math.log(_OTHER_UNITS)
    size = float(f"{max(ratio, 1 / ratio):.2g}")
    return f"{size:,.10g} times {'larger' if ratio > 1 else 'smaller'} than" if differs else None
