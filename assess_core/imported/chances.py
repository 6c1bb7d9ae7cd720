"""Columns of probabilities that belong together, and the class of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.imported.clues import SURE, Draft, SampledColumn, evidence, indicators, side_by_side
from assess_core.outcomes.classes import MAX_CLASSES

ColumnSet = tuple[SampledColumn, ...]
_MOST_SEARCHED, _ROWS = 200, 400
_LOOSE = 0.011
"""How far rounding takes the typical sum from 1."""


def summing_to_one(draft: Draft) -> list[ColumnSet]:
    """Or to 100. Neighbours are tried first, since a tool may write one of a set's columns twice."""
    left = [each for each in draft.free if _could_be_in_a_set(each)][-_MOST_SEARCHED:]
    sets: list[ColumnSet] = []
    for search in (_neighbours, _anywhere):
        for first in list(left):
            if first in left and (found := search(first, left)):
                sets.append(found)
                left = [each for each in left if each not in found]
    return sets


def _could_be_in_a_set(column: SampledColumn) -> bool:
    """Columns of 0 and 1 that sum to 1 are usually a category's dummies."""
    if not len(values := column.known) or not (column.has_fractions or column.is_plainly_marked):
        return False
    return bool(values.min() >= 0 and np.median(values) <= 100)


def _neighbours(first: SampledColumn, left: list[SampledColumn]) -> ColumnSet:
    run = left[left.index(first) :][:MAX_CLASSES]
    sums = _some_rows(run).cumsum(axis=1)
    # A class that is never likely leaves the sum near 1 without its column, so the closest run wins.
    misses = [_miss(sums[:, last]) for last in range(1, len(run))]
    return tuple(run[: int(np.argmin(misses)) + 2]) if misses and min(misses) < _LOOSE else ()


def _anywhere(first: SampledColumn, left: list[SampledColumn]) -> ColumnSet:
    """Of all columns, only a set's own can add up to what one of them leaves of 1."""
    if not (others := [each for each in left if each is not first]):
        return ()
    from scipy.optimize import nnls

    values = _some_rows([first, *others])
    for whole in (1, 100) if len(values) else ():
        belongs = np.append(True, nnls(values[:, 1:], whole - values[:, 0])[0] > 0.5)
        if belongs.sum() > 1 and _miss(values[:, belongs].sum(axis=1)) < _LOOSE:
            members = [each for each, is_in in zip([first, *others], belongs, strict=True) if is_in]
            return tuple(sorted(members, key=left.index))
    return ()


def _some_rows(columns: Sequence[SampledColumn]) -> Floats:
    values = side_by_side(columns)[:: max(len(columns[0].cells) // _ROWS, 1)]
    return np.nan_to_num(values[np.isfinite(values[:, 0])], posinf=0)


def _miss(sums: Floats) -> float:
    """A few faulty rows do not spoil a set."""
    misses = (np.sort(np.abs(sums / whole - 1))[: max(int(0.8 * len(sums)), 1)] for whole in (1, 100))
    return min(float(each.mean()) for each in misses) if len(sums) else np.inf


def named_after(classes: Sequence[str], columns: Sequence[SampledColumn]) -> Iterator[ColumnSet]:
    """A column for each class under one prefix, as models of one class against the rest give."""
    by_prefix = defaultdict[str, list[SampledColumn]](list)
    for column in (each for each in columns if each.has_fractions):
        if label := class_in(column.name, classes):
            by_prefix[_letters(column.name).removesuffix(_letters(label))].append(column)
    return (tuple(each) for each in by_prefix.values() if classes_by_name(tuple(each), classes))


def classes_by_name(columns: ColumnSet, classes: Sequence[str]) -> list[str | None] | None:
    """Each column's class, if the names give every class once. A column may be for one that no row has."""
    for from_the_end in (True, False):
        labels = [class_in(each.name, classes, from_the_end=from_the_end) for each in columns]
        given = [label for label in labels if label is not None]
        if sorted(given) == sorted(classes) and 2 * len(given) > len(columns):
            return labels
    return None


def class_in(name: str, classes: Sequence[str], *, from_the_end: bool = True) -> str | None:
    """R turns what it cannot have in a name into dots, so at last only letters and digits are compared."""
    name = re.sub(r"(?<=\d)\.0\b", "", name).casefold().rstrip(")")
    has = str.endswith if from_the_end else str.startswith
    longest_first = sorted(classes, key=len, reverse=True)
    exact = (label for label in longest_first if has(name, label.casefold()))
    loose = (label for label in longest_first if _letters(label) and has(_letters(name), _letters(label)))
    return next(exact, None) or next(loose, None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def classes_by_values(chances: Floats, codes: Indices) -> tuple[Indices, bool]:
    """Each column's class, and whether it is sure: no two columns could as well be swapped."""
    from scipy.optimize import linear_sum_assignment

    observed = indicators(codes, chances.shape[1])
    agreement = np.nan_to_num(chances).T @ np.nan_to_num(observed)
    found: Indices = linear_sum_assignment(agreement, maximize=True)[1]
    observed = observed[:, found]
    is_sure = all(
        evidence(chances[:, one] - chances[:, other], observed[:, one] - observed[:, other]) > SURE
        for one in range(len(found))
        for other in range(one)
    )
    return found, is_sure


def as_shares(columns: ColumnSet) -> Floats:
    values = side_by_side(columns)
    with np.errstate(all="ignore"):
        return np.asarray(values / values.sum(axis=1, keepdims=True))


def shared_name(columns: ColumnSet) -> str:
    """The whole words with which all of their names begin, or else end."""
    pieces = [re.split(r"([\W_])", each.name) for each in columns]
    start, end = "".join(_shared(pieces)), "".join(_shared([each[::-1] for each in pieces])[::-1])
    return start if re.search(r"[^\W_]", start) else end if re.search(r"[^\W\d_]", end) else ""


def _shared(pieces: list[list[str]]) -> list[str]:
    return [each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*pieces, strict=False))]


def is_a_cut_of(values: Floats, codes: Indices) -> bool:
    """Whether two labels are a threshold's calls, in either direction."""
    low, high = (values[(codes == code) & np.isfinite(values)] for code in (0, 1))
    return len(low) > 0 and len(high) > 0 and bool(low.max() <= high.min() or high.max() <= low.min())


def is_a_confidence_in(values: Floats, codes: Indices, n_classes: int) -> bool:
    """It is never under an even share or, with two classes and a cut-off of its own, never under that."""
    lowest = [each.min() for code in range(n_classes) if len(each := values[(codes == code) & (values >= 0)])]
    if not lowest or (n_classes == 2 and is_a_cut_of(values, codes)):
        return False
    return bool(np.mean(lowest) >= 1 / n_classes - 1e-3)
