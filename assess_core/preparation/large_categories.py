"""Categories whose levels are too many, or too thin, for a column each.

The rarer levels are pooled, and told apart by their effect: the level's mean outcome, net of the numeric
predictors and shrunk by empirical Bayes (Micci-Barreca 2001). scikit-learn's TargetEncoder does not serve,
since it takes no weights and allows for no other predictor.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.data import text
from assess_core.data.columns import CategoricalColumn
from assess_core.data.text import WordWeights
from assess_core.memory import remembered

MANY_LEVELS = 20
_TOO_MANY_LEVELS = 100
_THIN = 40
_PENALTY = 10
_FEWEST_ROWS_APART, _LEAST_SHARE_APART = 30, 0.01
_FOLDS = 10
_WORD_WEIGHTS_KEPT = 128
_LEAST_NOISE = 1e-6
"""As a share of the outcome's variance."""


def is_large(column: CategoricalColumn, many_levels: int) -> bool:
    """With `many_levels` of which a quarter are thin, or with too many of any size."""
    if len(column.levels) >= _TOO_MANY_LEVELS:
        return True
    return len(column.levels) >= many_levels and bool(np.quantile(np.bincount(column.values), 0.25) < _THIN)


def stands_apart(counts: Indices) -> Mask:
    """Which levels of a large category keep a column of their own."""
    return np.asarray(counts >= max(_FEWEST_ROWS_APART, _LEAST_SHARE_APART * counts.sum()))


def net_of(numbers: Floats, response: Floats, levels: Indices) -> Floats:
    """The response less a ridge fit on standardised numbers, so that no level is credited with their part."""
    sizes = np.bincount(levels)[levels]
    # Removing this share of each level's mean gives the slopes of a model with random effects.
    share = 1 - 1 / np.sqrt(sizes + 1)
    columns = (*numbers.T, response - response.mean())
    within = np.array([each - share * np.bincount(levels, each)[levels] / sizes for each in columns])
    x, y = within[:-1], within[-1]
    slopes = np.linalg.solve(x @ x.T + _PENALTY * np.eye(len(x)), x @ y)
    return np.asarray(response - numbers @ slopes)


@dataclass(frozen=True, eq=False)
class Responses:
    """What effects, and the weights of words, are learnt from, for all rows."""

    by_name: dict[str, Floats]
    """The outcome, or whether a row is of each class."""
    weights: Floats | None
    units: Indices | None

    def folds(self, train: Indices) -> Indices:
        distinct, units = np.unique(train if self.units is None else self.units[train], return_inverse=True)
        return np.random.default_rng(0).permutation(len(distinct))[units] % _FOLDS

    def word_weights(self, column: CategoricalColumn, train: Indices) -> WordWeights:
        """Learnt once in a training part, for all its models."""
        return self._word_weights(column, train.astype(np.intp).tobytes())

    @remembered(_WORD_WEIGHTS_KEPT)
    def _word_weights(self, column: CategoricalColumn, rows: bytes) -> WordWeights:
        train = np.frombuffer(rows, np.intp)
        return WordWeights.learnt(
            column.bag.presence[column.values[train]],
            np.column_stack([response[train] for response in self.by_name.values()]),
            np.ones(len(train)) if self.weights is None else self.weights[train],
            self.folds(train) % text.FOLDS,
            ~pd.Index(train).duplicated(),
        )


class Effects:
    """Of the pooled levels on one response, in standard deviations. Other levels, and new ones, have 0."""

    def __init__(self, levels: Indices, is_pooled: Mask, response: Floats, weights: Floats) -> None:
        """`is_pooled` has an entry for each level, and the others one for each training row."""
        self._rows, self._n_levels = is_pooled[levels], len(is_pooled)
        self._levels = levels[self._rows]
        self._weights, self._deviations = weights[self._rows], response[self._rows]
        if self._weights.any():
            self._weights = self._weights / self._weights.mean()
            self._deviations = self._deviations - np.average(self._deviations, weights=self._weights)
        self._sizes = np.bincount(self._levels, self._weights, self._n_levels).astype(float)
        self._sums = np.bincount(self._levels, self._weights * self._deviations, self._n_levels).astype(float)

    @property
    def by_level(self) -> Floats:
        return self._shrunk(self._sums, self._sizes) / self._spread

    def cross_fitted(self, folds: Indices) -> Floats:
        """For each training row, from the other folds alone, or the model would be shown its own outcome."""
        own_folds = folds[self._rows]

        def from_other_folds(values: Floats) -> tuple[Floats, Floats]:
            """The totals for each row's level, and for the whole pool."""
            cells = np.bincount(own_folds * self._n_levels + self._levels, values, _FOLDS * self._n_levels)
            by_fold = cells.reshape(_FOLDS, -1)
            others = by_fold.sum(axis=0) - by_fold
            return others[own_folds, self._levels], others.sum(axis=1)[own_folds]

        sizes, pool_sizes = from_other_folds(self._weights)
        sums, pool_sums = from_other_folds(self._weights * self._deviations)
        pool_means = pool_sums / np.where(pool_sizes > 0, pool_sizes, 1)
        effects = np.zeros(len(folds))
        effects[self._rows] = self._shrunk(sums - sizes * pool_means, sizes) / self._spread
        return effects

    def _shrunk(self, sums: Floats, sizes: Floats) -> Floats:
        return sums / (sizes + self._prior_rows)

    @cached_property
    def _spread(self) -> float:
        squares = self._sizes @ self._shrunk(self._sums, self._sizes) ** 2
        return float(np.sqrt(squares / len(self._levels))) if squares else 1

    @cached_property
    def _prior_rows(self) -> float:
        """The variance within levels over that between them, by a one-way analysis of variance."""
        seen = self._sizes > 0
        sizes, n_rows, n_seen = self._sizes[seen], len(self._levels), int(seen.sum())
        if not 1 < n_seen < n_rows:
            return np.inf
        total = self._weights @ self._deviations**2
        explained = (self._sums[seen] ** 2 / sizes).sum()
        within = max(total - explained, _LEAST_NOISE * total) / (n_rows - n_seen)
        between = (explained - (n_seen - 1) * within) / (n_rows - sizes @ sizes / n_rows)
        return float(within / between) if between > 0 else np.inf
