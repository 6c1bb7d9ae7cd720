"""The folds in which another tool held each case out. Under repeats, a case has a row in each."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import as_label
from assess_core.data.headings import in_words

REPEATS = "a case that an earlier row has, and that is judged in this row's fold too"
_NAMES_A_CASE = re.compile(r"row( ?(index|ids?|num|number))?|(case|sample|obs)( id)?|id|index|idx")


@dataclass(frozen=True, eq=False)
class Folds:
    """An entry for each time that a case was held out, in the order of the splits and then of the cases."""

    cells: Indices
    """The entry's position in the frame."""
    rows: Indices
    """Its case, as a position among the rows in use."""
    splits: Indices
    doubled: Indices
    """The frame's rows that give a case again in one fold. Only the first of them is an entry."""

    @classmethod
    def of(cls, labels: "pd.Series", cells: Indices, rows: Indices) -> "Folds":
        codes = in_order(labels.iloc[cells])
        _, firsts = np.unique(codes * (rows.max() + 1) + rows, return_index=True)
        codes, kept = codes[firsts], rows[firsts]
        splits = _by_repeat(np.split(kept, np.flatnonzero(np.diff(codes)) + 1))[codes]
        order = np.argsort(splits, kind="stable")
        return cls(cells[firsts][order], kept[order], splits[order], np.delete(cells, firsts))

    def same_as(self, rows: Indices, splits: Indices) -> bool:
        return np.array_equal(self.rows, rows) and np.array_equal(self.splits, splits)


def names_a_case(name: str) -> bool:
    """As caret's rowIndex, tidymodels' .row and mlr3's row_ids do."""
    return bool(_NAMES_A_CASE.fullmatch(in_words(name)))


def case_column(frame: pd.DataFrame, outcome: str, fold: str, group: str | None) -> str | None:
    """A column whose values come once in a fold, in several folds, and always with one outcome."""
    for name in (name for name in frame.columns if name == group or names_a_case(name)):
        if name in (outcome, fold) or frame[name].isna().any() or frame[name].is_unique:
            continue
        is_once_in_a_fold = not frame.duplicated([name, fold]).any()
        if is_once_in_a_fold and frame.groupby(name)[outcome].nunique().max() == 1:
            return name
    return None


def case_labels(frame: pd.DataFrame, case: str | None) -> Indices:
    """For each row. One without an ID is a case of its own."""
    own = np.arange(len(frame))
    codes = own if case is None else pd.factorize(frame[case])[0]
    return np.where(codes < 0, len(own) + own, codes)


def in_order(labels: "pd.Series") -> Indices:
    """Each label's place from 0, with Fold2 before Fold10."""
    codes, names = pd.factorize(labels, use_na_sentinel=False)
    return np.asarray(np.argsort(np.argsort([_in_natural_order(as_label(name)) for name in names]))[codes])


def repeat_in(folds: "pd.Series") -> Indices | None:
    """Where the folds' own labels name it, as caret's Fold3.Rep2 does."""
    codes, labels = pd.factorize(folds, use_na_sentinel=False)
    found = pd.Series(labels.astype(str)).str.extract(r"(?i)rep(?:eat|etition)?\D?(\d+)")[0]
    return np.asarray(pd.factorize(found)[0][codes]) if found.notna().all() else None


def _in_natural_order(label: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), label)


def _by_repeat(tests: list[Indices]) -> Indices:
    """Each fold's place, once those that share no case are put together."""
    tested: list[np.ndarray] = []
    repeats, n_rows = [], max(rows.max() for rows in tests) + 1
    for rows in tests:
        # Only the latest are tried, since hundreds of bootstrap samples would each try all before them.
        open_ones = (at for at in range(max(len(tested) - 100, 0), len(tested)) if not tested[at][rows].any())
        if (repeat := next(open_ones, len(tested))) == len(tested):
            tested.append(np.zeros(n_rows, bool))
        tested[repeat][rows] = True
        repeats.append(repeat)
    return np.argsort(np.argsort(repeats, kind="stable"))
