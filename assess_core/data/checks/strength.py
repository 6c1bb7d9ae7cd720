"""How well one column predicts the outcome on its own."""

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.data import text
from assess_core.data.columns import CategoricalColumn, Column, NumericColumn
from assess_core.data.dataset import Dataset
from assess_core.memory import remembered
from assess_core.outcomes import Outcome

_MOST_ROWS = 20_000
_FEWEST_ROWS = 2_000
_MOST_CELLS = 3_000_000
_MOST_BINS = 20
CHANCE = 0.001


def as_recorded(data: Dataset) -> Dataset:
    """With the outcome that a leak would repeat."""
    return data if (target := data.target.as_recorded) is data.target else data.with_outcomes(target)


@remembered(1)
def strengths(data: Dataset) -> dict[str, float]:
    """Of each predictor, from the strongest."""
    rows = sample_rows(data.target, len(data.predictors))
    by_name = {name: strength(data.column(name), data.target, rows) for name in data.predictors}
    for column in map(data.column, data.predictors):
        if isinstance(column, CategoricalColumn) and column.prose:
            by_name[column.name] = max(by_name[column.name], _strength_of_words(column, data, rows))
    return dict(sorted(by_name.items(), key=lambda item: -item[1]))


def sample_rows(target: Outcome, n_columns: int) -> Indices:
    """Rows in a fixed random order, class by class. Only common classes are thinned, which no AUC notices."""
    most = int(np.clip(_MOST_CELLS // max(n_columns, 1), _FEWEST_ROWS, _MOST_ROWS)) // len(target.counts)
    random = np.random.default_rng(0)
    members = (np.flatnonzero(target.codes == code) for code in range(len(target.counts)))
    return np.concatenate([random.choice(rows, min(most, len(rows)), replace=False) for rows in members])


def strength(column: Column, target: Outcome, rows: Indices) -> float:
    """From about 0 (no use) to 1: twice the AUC less one, averaged over classes, or a correlation.

    A number is tried as a ranking and in bins. What bins and categories predict is learnt on alternate rows
    and judged on the rest, so that having many of them earns nothing.
    """
    values = column.values[rows]
    ranks = None
    if isinstance(column, CategoricalColumn):
        bins = pd.factorize(values)[0]
    else:
        # Missing values come last, in a rank and a bin of their own.
        _, ranks, counts = np.unique(values, return_inverse=True, return_counts=True)
        n_bins = int(np.clip(len(rows) // 15, 2, _MOST_BINS))
        bins = ranks if len(counts) <= n_bins else (counts.cumsum() - counts)[ranks] * n_bins // len(rows)
        bins = np.where(np.isnan(values), n_bins, bins)
    return target.take(rows).strength(bins, ranks)


def _strength_of_words(column: CategoricalColumn, data: Dataset, rows: Indices) -> float:
    """Each row is scored by what the words say in the other folds."""
    target = data.target.take(rows)
    responses = target.per_unit(None)[0].reshape(len(rows), -1)
    folds = (np.arange(len(rows)) if data.units is None else data.units[rows]) % text.FOLDS
    every = np.ones(len(rows))
    presence = column.bag.presence[column.values[rows]]
    scores = text.WordWeights.learnt(presence, responses, every, folds, every > 0).held_out
    if scores.shape[1] > 1:
        return target.strength(pd.factorize(scores.argmax(axis=1))[0], None)
    return strength(NumericColumn(column.name, scores[:, 0]), target, np.arange(len(rows)))


def auc(higher: Floats, lower: Floats) -> float:
    """The chance that a value of the first set exceeds one of the second."""
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(below.mean() / 2 / len(lower))


def beyond_chance(data: Dataset, value: float) -> bool:
    """Whether none of this many columns of noise would be likely to reach such a strength."""
    return data.target.chance_of_strength(value) * len(data.predictors) < 10 * CHANCE
