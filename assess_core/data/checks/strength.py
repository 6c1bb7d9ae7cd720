"""How well one column predicts the outcome on its own."""

import math

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.data.dataset import Dataset
from assess_core.data.outcome import Target
from assess_core.memory import remembered

_MOST_ROWS = 20_000
_FEWEST_ROWS = 2_000
_MOST_CELLS = 3_000_000
_MOST_BINS = 20
RESTATES = 0.998
CHANCE = 0.001


@remembered(1)
def strengths(data: Dataset) -> dict[str, float]:
    """Of each predictor, from the strongest."""
    rows = sample_rows(data.target, len(data.predictors))
    by_name = {name: strength(data.column(name), data.target, rows) for name in data.predictors}
    return dict(sorted(by_name.items(), key=lambda item: -item[1]))


def sample_rows(target: Target, n_columns: int) -> Indices:
    """Rows in a fixed random order, class by class. Only common classes are thinned, which no AUC notices."""
    most = int(np.clip(_MOST_CELLS // max(n_columns, 1), _FEWEST_ROWS, _MOST_ROWS)) // len(target.counts)
    random = np.random.default_rng(0)
    members = (np.flatnonzero(target.codes == code) for code in range(len(target.counts)))
    return np.concatenate([random.choice(rows, min(most, len(rows)), replace=False) for rows in members])


def strength(column: Column, target: Target, rows: Indices) -> float:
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
    if not target.classes:
        return _for_numbers(target.values[rows], bins, ranks)
    codes, events = target.codes[rows], range(target.traits.has_event, len(target.classes))
    return float(np.mean([_for_class(codes == event, bins, ranks) for event in events]))


def auc(higher: Floats, lower: Floats) -> float:
    """The chance that a value of the first set exceeds one of the second."""
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(below.mean() / 2 / len(lower))


def beyond_chance(data: Dataset, value: float) -> bool:
    """Whether none of this many columns of noise would be likely to reach such a strength."""
    if not data.classes:
        z = math.atanh(min(value, 1 - 1e-9)) * math.sqrt(max(data.n_rows - 3, 0)) if data.n_rows > 8 else 0
    else:
        fewest = int(data.target.counts.min() if data.traits.has_event else np.median(data.target.counts))
        if value >= RESTATES:
            return math.log(2 * len(data.predictors)) - log_choose(data.n_rows, fewest) < math.log(
                10 * CHANCE
            )
        z = value * math.sqrt(3 * fewest * (data.n_rows - fewest) / (data.n_rows + 1))
    return math.erfc(z / math.sqrt(2)) * len(data.predictors) < 10 * CHANCE


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _for_class(is_event: np.ndarray, bins: Indices, ranks: Indices | None) -> float:
    halves = [_tally(bins[half::2], is_event[half::2], bins.max() + 1) for half in (0, 1)]
    learnt = []
    for taught, judged in (halves, halves[::-1]):
        rates = (taught[1] + is_event.mean()) / (taught.sum(axis=0) + 1)
        order = np.unique(rates, return_inverse=True)[1]
        learnt.append(_gini(np.array([np.bincount(order, counts) for counts in judged])))
    ranked = 0 if ranks is None else abs(_gini(_tally(ranks, is_event, ranks.max() + 1)))
    return max(float(np.mean(learnt)), ranked)


def _tally(levels: Indices, is_event: np.ndarray, size: int) -> Indices:
    return np.bincount(is_event * size + levels, minlength=2 * size).reshape(2, size)


def _gini(tally: np.ndarray) -> float:
    """From the counts of others and events at each level of a score, from the lowest."""
    others, events = tally
    pairs = others.sum() * events.sum()
    return float(2 * events @ (others.cumsum() - others / 2) / pairs - 1) if pairs else 0.0


def _for_numbers(outcome: Floats, bins: Indices, ranks: Indices | None) -> float:
    # Ranks, so that a few extreme outcomes decide nothing.
    outcome = np.asarray(pd.Series(outcome).rank(pct=True) - 0.5, float)
    learnt, size = np.zeros(len(outcome)), bins.max() + 1
    for taught, judged in ((0, 1), (1, 0)):
        sums = np.bincount(bins[taught::2], outcome[taught::2], size)
        learnt[judged::2] = (sums / np.bincount(bins[taught::2], minlength=size).clip(1))[bins[judged::2]]
    if ranks is None:
        return _correlation(learnt, outcome)
    counts = np.bincount(ranks)
    return max(
        _correlation(learnt, outcome), abs(_correlation((counts.cumsum() - counts / 2)[ranks], outcome))
    )


def _correlation(first: Floats, second: Floats) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def in_words(value: float, target: Target) -> str:
    if not target.classes:
        return f"a rank correlation of {value:.{2 + (value > 0.97)}f}"
    return f"an AUC of {(1 + value) / 2:.{2 + (value > 0.94)}f}"
