"""How much more alike the rows that share a label are than other rows."""

import math
from dataclasses import dataclass

import numpy as np

from assess_core.arrays import Floats, Indices, Mask
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.data.dataset import Dataset
from assess_core.outcomes import Prediction

FEWEST_LEVELS = 15
ALIKE_IN_OUTCOME, ALIKE_IN_PREDICTORS = 0.5, 0.4
_LARGEST_MEAN_SIZE = 100
_MOST_PROBES = 20
_MOST_PAIRS = 1000
_STANDARD_ERRORS = 4


@dataclass(frozen=True)
class Likeness:
    """From 0, where an entity's rows differ as much as others, to 1, where they are equal."""

    outcome: float = 0.0
    predictors: float = 0.0

    @property
    def evidence(self) -> str:
        shared = [
            f"differ {min(share, 1):.0%} less in {what}"
            for share, least, what in (
                (self.outcome, ALIKE_IN_OUTCOME, "the outcome"),
                (self.predictors, ALIKE_IN_PREDICTORS, "a typical predictor"),
            )
            if share >= least
        ]
        return f" Rows that share a value {' and '.join(shared)} than other rows do." if shared else ""


class Pairs:
    """A sample of the rows that is large enough to hold pairs from one entity, without copied rows."""

    def __init__(self, data: Dataset) -> None:
        random = np.random.default_rng(0)
        rows = np.arange(data.n_rows) if data.copies is None else np.unique(data.copies, return_index=True)[1]
        self.rows: Indices = random.choice(
            rows, min(len(rows), int(25 * math.sqrt(len(rows)))), replace=False
        )
        self.is_whole = len(self.rows) == len(rows)
        self.names = data.own_predictors[:: math.ceil(len(data.own_predictors) / _MOST_PROBES) or 1]
        outcome = data.target.values[self.rows]
        probes = [self._scaled(data.column(name)) for name in self.names]
        self.probes = np.array(
            [_scaled(outcome) if data.target.offers(Prediction.MEAN) else outcome, *probes]
        )
        self.usual = self._spread(np.arange(len(self.rows)))

    def likeness(self, name: str, levels: Indices, *, are_labels: bool) -> Likeness:
        """Rows of one level are set against rows of the next, which are as alike in a mere measurement."""
        order = np.argsort(levels, kind="stable")[(levels < 0).sum() :]
        ranked, sizes = levels[order], np.bincount(levels[order])
        anchors = np.flatnonzero(np.diff(ranked) == 0)
        anchors = anchors[:: math.ceil(len(anchors) / _MOST_PAIRS) or 1]
        level, starts = ranked[anchors], sizes.cumsum() - sizes
        distinct, positions, counts = np.unique(level, return_inverse=True, return_counts=True)
        if len(distinct) < FEWEST_LEVELS or len(order) / len(sizes) > _LARGEST_MEAN_SIZE:
            return Likeness()
        beside = np.where(level + 1 < len(sizes), level + 1, level - 1)
        strangers = order[starts[beside] + anchors % sizes[beside]]
        within = self._apart(order[anchors], order[anchors + 1])
        gains = self._apart(order[anchors], strangers) - within
        varies = self.usual > 0
        gains = gains / np.where(varies, self.usual, np.inf)[:, None]
        others = varies[1:] & (np.array(self.names) != name)

        def by_level(values: Floats) -> Floats:
            return np.asarray(np.bincount(positions, values) / counts)

        outcome = _if_beyond_chance(by_level(gains[0]))
        # With few levels and a common class, neighbours agree too often for that to show.
        differing, expected = within[0].sum(), self.usual[0] * len(anchors)
        if are_labels and expected >= FEWEST_LEVELS and differing <= expected / 10:
            outcome = max(outcome, 1 - differing / expected)
        if others.sum() < 2 or not _if_beyond_chance(by_level(gains[1:][others].mean(axis=0))):
            return Likeness(outcome)
        return Likeness(outcome, float(np.median([by_level(each).mean() for each in gains[1:][others]])))

    def likeness_of_one(self, name: str, members: Mask) -> Likeness:
        """Of one large set of rows, against the rest."""
        own, rest = (self._spread(np.flatnonzero(each)) for each in (members, ~members))
        gains = 1 - np.divide(own, rest, out=np.ones(len(own)), where=rest > 0)
        others = (rest[1:] > 0) & (np.array(self.names) != name)
        return Likeness(gains[0], float(np.median(gains[1:][others])) if others.sum() >= 2 else 0)

    def _spread(self, rows: Indices) -> Floats:
        """How far apart two of these rows usually are, in each probe."""
        return np.asarray(self._apart(rows, np.roll(rows, 1)).mean(axis=1))

    def _scaled(self, column: Column) -> Floats:
        values = column.values[self.rows].astype(float)
        return values if isinstance(column, CategoricalColumn) else _scaled(values)

    def _apart(self, first: Indices, second: Indices) -> Floats:
        return np.asarray(np.minimum(np.abs(self.probes[:, first] - self.probes[:, second]), 1))


def _scaled(values: Floats) -> Floats:
    """In units of twice the usual gap between two rows. A missing value is far from all but another."""
    gaps = np.abs(np.diff(values))
    gaps = gaps[gaps > 0]
    return np.nan_to_num(values / (2 * np.median(gaps) if len(gaps) else 1), nan=1e100)


def _if_beyond_chance(values: Floats) -> float:
    mean = float(values.mean())
    return mean if mean * math.sqrt(len(values)) > _STANDARD_ERRORS * values.std(ddof=1) else 0.0
