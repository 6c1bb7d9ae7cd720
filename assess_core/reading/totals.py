"""Rows that hold totals or averages of the others, found by their arithmetic whatever their label."""

import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask

NAMES_A_TOTAL = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|average|mean"
    r"|summe|gesamt|totaal|totale|total général|somme|suma)( ?\(.*\))?:?"
)
_MOST_COLUMNS = 16
_MOST_EDGE_ROWS = 6
_LONGEST_GROUP = 5_000
_FEWEST_SUMMED = 3
_CHANCE = 1e-5
_NEIGHBOURS = 3
_POWERS_OF_TEN = 10.0 ** np.arange(9)
# A total may have been taken before its terms were rounded.
_SLACK_OF_A_SUM = 1e-4


def summary_rows(frame: pd.DataFrame) -> Indices:
    """Positions of subtotals, of a block of statistics at either end, or of a total that was sorted in.

    A last row that is labelled as a total needs only one number that adds up.
    """
    width = _MOST_COLUMNS if len(frame) <= 100_000 else 4  # Among so many rows, a few matches are proof.
    numeric = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"][:width]
    rows = np.arange(len(frame))
    if not numeric or len(frame) < _FEWEST_SUMMED:
        return rows[:0]
    cells, total_rows = np.array([frame[name].to_numpy(float, na_value=np.nan) for name in numeric]), rows[:0]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Empty columns have no mean.
        for search in (_subtotals, _at_the_foot, _at_the_head, _sorted_in):
            if places := list(search(cells)):
                total_rows = np.append(total_rows, rows[places])
                rows, cells = np.delete(rows, places), np.delete(cells, places, axis=1)
        if len(total_rows) or not any(NAMES_A_TOTAL.fullmatch(str(cell)) for cell in frame.iloc[-1]):
            return np.sort(total_rows)
        is_half_of_the_sum = np.abs(np.nansum(cells, axis=1) / cells[:, -1] - 2) < _SLACK_OF_A_SUM
        return rows[-1:] if is_half_of_the_sum.any() else total_rows


def plain_summary_rows(frame: pd.DataFrame) -> list[int]:
    """Without any that could be a case, being complete and in a category that others are in too."""
    if not (rows := summary_rows(frame).tolist()):
        return []
    text = frame.select_dtypes(exclude="number")
    whole = (row for row in rows if frame.iloc[row].notna().all())
    return sorted(set(rows) - {row for row in whole if (text.drop(rows) == text.iloc[row]).any(axis=None)})


def _subtotals(cells: Floats) -> list[int]:
    """A chain of two or more rows, each the sum of those since the one before."""
    places_of_totals: list[int] = []
    start, chance = 0, 1.0
    while start + _FEWEST_SUMMED < cells.shape[1]:
        window = cells[:, start : start + _LONGEST_GROUP]
        above = np.nancumsum(window, axis=1) - window
        adds_up = (np.abs(above - window) <= _SLACK_OF_A_SUM * np.abs(window)) & (window != 0)
        shares = adds_up.sum(axis=0) / (np.abs(window) + np.abs(above) > 0).sum(axis=0).clip(1)
        # Once the chain has begun, a group may be as short as two rows.
        shares[: 2 if places_of_totals else _FEWEST_SUMMED] = 0
        if shares[place := int(shares.argmax())] < 0.5:
            break
        if len(places_of_totals) < _MOST_EDGE_ROWS:
            row, others = window[:, place], np.delete(window, place, axis=1)
            # Any row of the group might have matched.
            chance *= min(place * _chance(row, adds_up[:, place], others), 1)
        places_of_totals.append(start + place)
        start += place + 1
    reaches_the_end = cells.shape[1] - start <= _MOST_EDGE_ROWS
    return places_of_totals if len(places_of_totals) > 1 and reaches_the_end and chance < _CHANCE else []


def _at_the_foot(cells: Floats) -> list[int]:
    n_rows = cells.shape[1]
    first = max(n_rows - _MOST_EDGE_ROWS, _FEWEST_SUMMED)
    sums, counts = np.nansum(cells[:, :first], axis=1), (~np.isnan(cells[:, :first])).sum(axis=1)
    for start in range(first, n_rows):
        body, block = cells[:, :start], cells[:, start:].T
        is_near = _mostly(block, _near(block, [sums, sums / counts]))
        adds_up = [is_near[at] and _sums_up(row, sums, counts, body) for at, row in enumerate(block)]
        if any(adds_up):
            others = [
                counts,
                np.nanstd(body, axis=1, ddof=1),
                *np.nanquantile(body, np.linspace(0, 1, 5), axis=1),
            ]
            places = [
                start + at for at, row in enumerate(block) if adds_up[at] or _is_one_of(others, row, body)
            ]
            if places[:1] == [start]:
                return places
        sums, counts = sums + np.nan_to_num(block[0]), counts + ~np.isnan(block[0])
    return []


def _at_the_head(cells: Floats) -> list[int]:
    return [cells.shape[1] - 1 - place for place in _at_the_foot(cells[:, ::-1])]


def _sorted_in(cells: Floats) -> Iterator[int]:
    sums, rarely = np.nansum(cells, axis=1), _CHANCE / cells.size**0.5
    for place in {int(np.nan_to_num(np.abs(column)).argmax()) for column in cells}:
        row = cells[:, place]
        is_sum = _near(row, [sums - row]) & (row != 0)
        if _mostly(row, is_sum) and _chance(row, is_sum, np.delete(cells, place, 1)) < rarely:
            yield place


def _sums_up(row: Floats, sums: Floats, counts: Indices, body: Floats) -> bool:
    """Whether most of the row's numbers are their column's sum or mean, and too closely for chance."""
    matches, reach = _near(row, [sums, sums / counts]), _tolerance(row)
    # A case may be filled in with means, or be average on a coarse scale, but not in all and unlike all.
    is_enough = _mostly(row, matches) if _near(row, [sums]).any() else (matches | np.isnan(row)).all()
    if not is_enough or (np.abs(body[matches].T - row[matches]) <= reach[matches]).all(axis=1).any():
        return False
    return _chance(row, matches & (reach < np.nanstd(body, axis=1) / 3), body) < _CHANCE


def _is_one_of(statistics: list[np.ndarray], row: Floats, body: Floats) -> bool:
    """Whether the row is one statistic in every cell, and unlike every case."""
    filled = ~np.isnan(row)
    matches = filled.sum() > 1 and any(_near(row, [each])[filled].all() for each in statistics)
    return bool(matches and not (row[filled] == body[filled].T).all(axis=1).any())


def _near(rows: Floats, statistics: list[np.ndarray]) -> Mask:
    """Whether each cell, of one row or several, is one of its column's statistics."""
    reach = _tolerance(rows)
    return np.asarray(np.any([np.abs(each - rows) <= reach for each in statistics], axis=0))


def _mostly(rows: Floats, matches: Mask) -> Mask:
    n_matches, n_filled = matches.sum(axis=-1), (~np.isnan(rows)).sum(axis=-1)
    return np.asarray((n_matches > 0) & (2 * n_matches >= n_filled))


def _tolerance(row: Floats) -> Floats:
    """Half a unit of the last digit that each number has, or the slack of a sum."""
    scaled = row[..., None] * _POWERS_OF_TEN
    decimals = (np.rint(scaled) / _POWERS_OF_TEN != row[..., None]).sum(axis=-1)
    return np.asarray(np.maximum(0.5001 * 10.0**-decimals, _SLACK_OF_A_SUM * np.abs(row)))


def _chance(row: Floats, matches: np.ndarray, others: Floats) -> float:
    """That an ordinary row would come as near these numbers, from how densely each column lies there."""
    # Columns that are in proportion match together, so they count once.
    matches = matches & ~(np.tril(np.atleast_2d(np.corrcoef(others)) > 0.999, -1) & matches).any(axis=1)
    distances = np.sort(np.abs(others[matches].T - row[matches]) / _tolerance(row)[matches], axis=0)
    near = np.maximum((distances <= 1).sum(axis=0), _NEIGHBOURS / distances[:_NEIGHBOURS][-1].clip(1))
    return float(np.nanprod(near / (~np.isnan(distances)).sum(axis=0)))
