"""Telling rows that were copied from rows that repeat by nature."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.data.columns import Column

_MOST_COPIES = 10


def find_copies(columns: Sequence[Column], outcome: Floats) -> Indices | None:
    """A label for each row, shared by its copies; None where no row is a copy.

    Equal rows count as copies when chance explains under a tenth of the equal pairs, and their outcomes
    differ under a fifth as often as other rows' do. With a few categorical columns neither holds.
    """
    n_rows = len(outcome)
    rows, pattern = _repeated_rows([column.values for column in columns], n_rows)
    if not columns or len(rows) == 0:
        return None
    in_block = _in_natural_block(pattern, outcome[rows], n_rows)
    others = np.ones(n_rows, bool)
    others[rows[in_block]] = False
    rows, pattern = rows[~in_block], pattern[~in_block]
    if len(rows) == 0:
        return None
    equal_pairs, all_pairs = _pairs(pattern), _pairs_of(int(others.sum()))
    match_by_chance = np.prod([_pairs(_codes(column.values[others])) / all_pairs for column in columns])
    pattern = _joined(pattern, outcome[rows])
    # Where events are rare, any two rows mostly agree.
    differ_by_chance = 1 - _pairs(_codes(outcome[others])) / all_pairs
    differ = 1 - _pairs(pattern) / equal_pairs
    if match_by_chance * all_pairs > 0.1 * equal_pairs or differ > min(0.2 * differ_by_chance, 0.1):
        return None
    labels = np.arange(n_rows)
    labels[rows] = n_rows + pattern
    return _codes(labels)


def find_conflicts(columns: Sequence[Column], classes: Indices) -> Indices:
    """Rows that are equal in every column but not in class, where chance and nature cannot explain it."""
    rows, pattern = _repeated_rows([column.values for column in columns], len(classes))
    few = np.bincount(pattern)[pattern] <= _MOST_COPIES
    rows, pattern = rows[few], pattern[few]
    if not columns or len(rows) == 0:
        return rows[:0]
    with_class = _joined(pattern, classes[rows])
    conflicts, all_pairs = _pairs(pattern) - _pairs(with_class), _pairs_of(len(classes))
    # Rows that repeat by nature are alike, so they differ in class less often than any two rows do.
    differ_by_chance = 1 - _pairs(classes) / all_pairs
    if conflicts < 0.7 * differ_by_chance * _pairs(pattern):
        return rows[:0]
    match_by_chance = np.prod([_pairs(_codes(column.values)) / all_pairs for column in columns])
    if match_by_chance * all_pairs > 0.2 * conflicts:
        return rows[:0]
    mixed: Indices = rows[np.bincount(with_class)[with_class] < np.bincount(pattern)[pattern]]
    return mixed


def joined_sets(first: Indices | None, second: Indices | None) -> Indices | None:
    """Labels under which rows are together if either labelling, or a chain of both, puts them together."""
    if first is None or second is None:
        return second if first is None else first
    from scipy.sparse import coo_array, csgraph

    n_rows = len(first)
    links = coo_array((np.ones(n_rows), (first, n_rows + second)), shape=(2 * n_rows, 2 * n_rows))
    return _codes(csgraph.connected_components(links, directed=False)[1][first])


def _in_natural_block(pattern: Indices, outcome: Floats, n_rows: int) -> Mask:
    """Rows among so many equal ones, such as all the empty rows, that they would hide real copies."""
    sizes, with_outcome = np.bincount(pattern)[pattern], _joined(pattern, outcome)
    is_mixed = np.bincount(with_outcome)[with_outcome] < sizes
    in_block: Mask = (sizes > _MOST_COPIES) & (is_mixed | (sizes > n_rows / 20))
    return in_block


def _repeated_rows(columns: Sequence[Floats | Indices], n_rows: int) -> tuple[Indices, Indices]:
    """The rows that equal another in every column, and a label for each set of equal rows."""
    rows = np.arange(n_rows)
    pattern: Indices = np.zeros(n_rows, np.intp)
    for values in columns:
        pattern = _joined(pattern, values[rows])
        repeated = np.bincount(pattern)[pattern] > 1
        rows, pattern = rows[repeated], pattern[repeated]
        if len(rows) == 0:
            break
    return rows, pattern


def _codes(values: Floats | Indices) -> Indices:
    return pd.factorize(values, use_na_sentinel=False)[0]


def _joined(pattern: Indices, values: Floats | Indices) -> Indices:
    codes = _codes(values)
    return _codes(pattern * (codes.max() + 1) + codes) if pattern.any() else codes


def _pairs_of(count: float | Floats) -> float:
    return float(np.sum(count * (count - 1) / 2))


def _pairs(labels: Indices) -> float:
    return _pairs_of(np.bincount(labels).astype(float))
