"""How far a new file's columns and predictions have moved: the population stability index (PSI)."""

import math

import numpy as np
import pandas as pd
from scipy.special import chdtri

from assess_core.arrays import Floats, Indices
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import CategoricalColumn, Column, as_numbers
from assess_core.deliver.final import FinalModel
from assess_core.deliver.scoring.matching import Matched
from assess_core.wording import quoted

MODERATE, LARGE = 0.1, 0.25
PREDICTIONS = "(the predictions)"
FEWEST_ROWS = 20
_FALSE_ALARMS = 0.01
_MOST_LEVELS = 20
_OTHER_UNITS = 5


def psi(before: Indices, after: Indices) -> float:
    """The sum of (a - b) ln(a / b) over the bins' shares. A bin that one side lacks counts as half a row."""
    used = (before + after) > 0
    b, a = (np.maximum(counts[used], 0.5) / counts.sum() for counts in (before, after))
    return float(((a - b) * np.log(a / b)).sum())


def drift(final: FinalModel, matched: Matched, predicted: Floats) -> tuple[pd.DataFrame, list[Finding]]:
    data, findings = final.result.data, []
    counts = [(name, _counts(data.column(name), matched.inputs[name])) for name in final.columns]
    if final.pipeline is not None and final.columns:
        counts.insert(0, (PREDICTIONS, _prediction_counts(final, predicted)))
    table = pd.DataFrame(
        [(name, psi(*pair), _change(*pair, len(counts))) for name, pair in counts],
        columns=["column", "psi", "change"],
    ).sort_values("psi", ascending=False, kind="stable", ignore_index=True)
    for name, change in zip(table["column"], table["change"], strict=True):
        if name in final.columns and change != "little" and (factor := _units(data.column(name), matched)):
            message = (
                f"'{name}' is typically {factor} in the study. If its units differ, these scores are wrong."
            )
            findings.append(Finding("other_units", "error", message, (name,)))
    for change in ("large", "moderate"):
        if len(moved := table[table["change"] == change]):
            names = quoted(moved["column"]).replace(f"'{PREDICTIONS}'", "the predictions")
            message = (
                f"There is a {change} shift from the study's rows in {names} "
                f"(PSI up to {moved['psi'].max():.2f}), so the promised performance may not hold."
            )
            findings.append(Finding("drift", "warning", message, tuple(moved["column"])))
    return table, findings


def _change(before: Indices, after: Indices, n_columns: int) -> str:
    """A shift counts only beyond chance, under which PSI is chi-squared times (1/n + 1/m) (Yurdakul 2018)."""
    value, df = psi(before, after), max(int(np.count_nonzero(before + after)) - 1, 1)
    chance = chdtri(df, _FALSE_ALARMS / n_columns) * (1 / before.sum() + 1 / after.sum())
    if after.sum() < FEWEST_ROWS or MODERATE <= value <= chance:
        return "too few rows to tell"
    return "little" if value < MODERATE else "moderate" if value < LARGE else "large"


def _counts(known: Column, column: "pd.Series") -> tuple[Indices, Indices]:
    if not isinstance(known, CategoricalColumn):
        return _binned(known.values, as_numbers(column))
    before = np.bincount(known.values, minlength=len(known.levels))
    found = column.value_counts().to_dict() | {None: int(column.isna().sum())}
    after = np.array([found.get(level, 0) for level in known.levels])
    common = np.argsort(-before, kind="stable")[:_MOST_LEVELS]
    return (
        np.append(before[common], before.sum() - before[common].sum()),
        np.append(after[common], len(column) - after[common].sum()),
    )


def _binned(before: Floats, after: Floats) -> tuple[Indices, Indices]:
    """Bins end at the study's deciles, and missing values have their own."""
    present = before[~np.isnan(before)]
    edges = (
        np.unique(np.sort(present)[(len(present) - 1) * np.arange(1, 10) // 10]) if len(present) else present
    )
    if len(edges) and edges[-1] == present.max() > present.min():
        # The last edge would have nothing above it, and would hide what lies below.
        edges = np.unique([*edges[:-1], present[present < edges[-1]].max()])

    def counts(values: Floats) -> Indices:
        bins = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
        return np.bincount(bins, minlength=len(edges) + 2)

    return counts(before), counts(after)


def _prediction_counts(final: FinalModel, predicted: Floats) -> tuple[Indices, Indices]:
    """Against the nearer of the study's two sets of predictions.

    A forest is too sure of its own rows, and the trees of other splits have other leaves.
    """
    stored, rows = final.result.predictions[final.candidate.name], final.result.plan.splits.test.rows
    references = [stored.test[np.unique(rows, return_index=True)[1]], stored.apparent]
    if predicted.ndim == 2:
        width = predicted.shape[1]
        before, after = (
            np.bincount(each.argmax(axis=1), minlength=width) for each in (references[0], predicted)
        )
        return before, after
    pairs = (_binned(each.round(9), predicted.round(9)) for each in references)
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
