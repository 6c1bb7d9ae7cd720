"""Accumulated local effects (Apley and Zhu 2020): rows move only a little, so correlations are respected."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.data.columns import CategoricalColumn
from assess_core.deliver.final import FinalModel
from assess_core.deliver.terms import MISSING
from assess_core.memory import remembered

MOST_ROWS = 2000
_MOST_BINS, _ROWS_IN_A_BIN, _MOST_LEVELS = 20, 15, 12
Steps = tuple[Indices, np.ndarray, np.ndarray]
"""A row that has each value, the change from one value to the next, and the weight at each."""
Moved = Callable[[Indices, Indices], Floats]
"""(rows, donors) -> the rows' predictions, with the column's values taken from the donors."""


@remembered(24)
def local_effect(final: FinalModel, name: str, event: int) -> pd.DataFrame:
    """A row for each value or level: value, prediction (centred on the mean one), and its share of rows."""
    data = final.data
    some = np.random.default_rng(final.result.plan.seed).permutation(data.n_rows)[:MOST_ROWS]
    frame, column = data.frame[list(final.columns)].iloc[data.rows[some]], data.column(name)
    weights, values = np.ones(len(some)) if data.weights is None else data.weights[some], column.values[some]

    def moved(rows: Indices, donors: Indices) -> Floats:
        changed = frame.iloc[rows].copy()
        changed[name] = frame[name].array[donors]
        predicted = final.predict(changed)
        return predicted if predicted.ndim == 1 else predicted[:, event]

    own = moved(np.arange(len(some)), np.arange(len(some)))
    if isinstance(column, CategoricalColumn):
        donors, steps, shares = _of_levels(column.values[some], own, weights, moved)
        labels: object = [column.levels[code] or MISSING for code in values[donors]]
    else:
        donors, steps, shares = _of_numbers(column.values[some], weights, moved)
        labels = frame[name].array[donors] if frame[name].dtype.kind == "M" else values[donors]
    curve = np.append(0, steps.cumsum())[: len(donors)]
    centred = curve - curve @ shares / (shares.sum() or 1) + np.average(own, weights=weights)
    return pd.DataFrame({"value": labels, "prediction": centred, "share": shares / weights.sum()})


def _of_numbers(values: Floats, weights: Floats, moved: Moved) -> Steps:
    """The values are the edges of bins with equally many rows."""
    rows = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    distinct = rows[np.unique(values[rows], return_index=True)[1]]
    n_bins = int(np.clip(len(rows) // _ROWS_IN_A_BIN, 2, _MOST_BINS))
    if len(distinct) > n_bins + 1:
        # The outer hundredths are left out, so that one outlier does not squeeze the rest of the curve.
        distinct = rows[(np.linspace(0.01, 0.99, n_bins + 1) * (len(rows) - 1)).round().astype(int)]
    donors = distinct[np.unique(values[distinct], return_index=True)[1]]
    if len(donors) < 2:
        return donors, np.empty(0), np.full(len(donors), weights[rows].sum())
    edges = values[donors]
    rows = rows[(values[rows] >= edges[0]) & (values[rows] <= edges[-1])]
    bins = np.maximum(np.searchsorted(edges, values[rows]), 1)
    changes = moved(rows, donors[bins]) - moved(rows, donors[bins - 1])
    steps = (np.bincount(bins, weights[rows] * changes)[1:]) / np.bincount(bins, weights[rows])[1:]
    nearest = np.searchsorted((edges[1:] + edges[:-1]) / 2, values[rows])
    return donors, steps, np.bincount(nearest, weights[rows], len(edges))


def _of_levels(codes: Indices, own: Floats, weights: Floats, moved: Moved) -> Steps:
    """Levels are ordered by their rows' mean prediction, and each row moves only to its neighbours."""
    sizes = np.bincount(codes, weights)
    common = np.argsort(-sizes, kind="stable")[: min(_MOST_LEVELS, np.count_nonzero(sizes))]
    levels = common[np.argsort(np.bincount(codes, weights * own)[common] / sizes[common], kind="stable")]
    donors = np.array([np.argmax(codes == level) for level in levels])
    pairs = [np.flatnonzero(np.isin(codes, levels[at : at + 2])) for at in range(len(levels) - 1)]
    if not pairs:
        return donors, np.empty(0), sizes[levels]
    rows, step = np.concatenate(pairs), np.repeat(np.arange(len(pairs)), [len(pair) for pair in pairs])
    changes = moved(rows, donors[step + 1]) - moved(rows, donors[step])
    return (
        donors,
        np.bincount(step, weights[rows] * changes) / np.bincount(step, weights[rows]),
        sizes[levels],
    )
