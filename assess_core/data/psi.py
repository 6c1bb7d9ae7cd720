"""How far a column has moved between two sets of rows: the population stability index (PSI)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtri

from assess_core.arrays import Floats, Indices
from assess_core.cells import as_labels, as_numbers
from assess_core.data.columns import CategoricalColumn, Column, is_free_text

MODERATE, LARGE = 0.1, 0.25
FEWEST_ROWS = 20
_FALSE_ALARMS = 0.01
_MOST_LEVELS = 20
_HEAVIER_TAIL = 1.2
"""With few rows in a bin, simulated PSIs reach up to a fifth further than the chi-squared law says."""


class Shift(NamedTuple):
    psi: float
    change: str
    """"little", "moderate", "large" or "too few rows to tell"."""
    limit: float
    """A PSI beyond it is neither slight nor chance."""


def psi(before: Indices, after: Indices) -> float:
    """The sum of (a - b) ln(a / b) over the bins' shares. A bin that one side lacks counts as half a row."""
    used = (before + after) > 0
    b, a = (np.maximum(counts[used], 0.5) / counts.sum() for counts in (before, after))
    return float(((a - b) * np.log(a / b)).sum())


def shift(before: Indices, after: Indices, n_tests: int) -> Shift:
    """By chance alone, PSI is chi-squared times (1/n + 1/m) (Yurdakul 2018)."""
    value, df = psi(before, after), max(int(np.count_nonzero(before + after)) - 1, 1)
    chance = _HEAVIER_TAIL * float(chdtri(df, _FALSE_ALARMS / n_tests) * (1 / before.sum() + 1 / after.sum()))
    change = "little" if value < MODERATE else "moderate" if value < LARGE else "large"
    if after.sum() < FEWEST_ROWS or MODERATE <= value <= chance:
        change = "too few rows to tell"
    return Shift(value, change, max(MODERATE, chance))


def counts_of(known: Column, column: "pd.Series") -> tuple[Indices, Indices]:
    if not isinstance(known, CategoricalColumn):
        return binned(known.values, as_numbers(column))
    if is_free_text(known):
        return binned(*text_lengths(known, column))
    before = np.bincount(known.values, minlength=len(known.levels))
    counts = column.value_counts().to_dict() | {None: int(column.isna().sum())}
    after = np.array([counts.get(level, 0) for level in known.levels])
    common = np.argsort(-before, kind="stable")[:_MOST_LEVELS]
    return (
        np.append(before[common], before.sum() - before[common].sum()),
        np.append(after[common], len(column) - after[common].sum()),
    )


def text_lengths(known: CategoricalColumn, column: "pd.Series") -> tuple[Floats, Floats]:
    """Texts never recur, but their lengths can be compared."""
    lengths = as_numbers(pd.Series(known.levels, dtype="str").str.len())
    return lengths[known.values], as_numbers(as_labels(column).str.len())


def binned(before: Floats, after: Floats) -> tuple[Indices, Indices]:
    """Bins end at the earlier rows' deciles, and missing values have their own."""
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
