"""Accumulated local effects (Apley and Zhu 2020): rows move only a little, so correlations are respected."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from assess_core.arrays import Floats, Indices
from assess_core.data.columns import CategoricalColumn, is_free_text
from assess_core.memory import remembered
from assess_core.models.candidates import Model
from assess_core.preparation.terms import MISSING
from assess_core.study.final_model import FinalModel
from assess_core.words import is_a_phrase

MOST_ROWS = 2000
ANY_TEXT = "(any text)"
_MOST_BINS, _ROWS_IN_A_BIN, _MOST_LEVELS = 20, 15, 12
_FEWEST_ROWS_WITH_A_WORD = 10
_CLEAR = 3
"""In standard errors."""


class Steps(NamedTuple):
    donors: Indices
    """A row that has each value."""
    changes: np.ndarray
    """From each value to the next."""
    rows: Indices
    places: np.ndarray
    """Where each of those rows lies along the values, from 0."""


Moved = Callable[[Indices, Indices], Floats]
"""(rows, donors) -> the rows' predictions, with the column's values taken from the donors."""


@remembered(24)
def local_effect(final: FinalModel, name: str, event: int, is_share: bool) -> pd.DataFrame:
    """A row for each value or level: value, the mean prediction with its effect, and its share of rows."""
    data = final.data
    some = np.random.default_rng(final.result.plan.seed).permutation(data.n_rows)[:MOST_ROWS]
    frame = data.frame[list(final.columns)].iloc[data.rows[some]]
    column = data.column(name)
    weights = np.ones(len(some)) if data.weights is None else data.weights[some]
    values = column.values[some]

    to_scale, back = _additive_scale(final, is_share)

    def moved(rows: Indices, donors: Indices) -> Floats:
        changed = frame.iloc[rows].copy()
        changed[name] = frame[name].array[donors]
        predicted = final.rates(changed)
        return to_scale(data.target.risks(predicted, event))

    own = moved(np.arange(len(some)), np.arange(len(some)))
    if isinstance(column, CategoricalColumn) and is_free_text(column):
        with_other_texts = moved(np.arange(len(some)), np.roll(np.arange(len(some)), 1))
        return _of_words(column, column.values[some], own - with_other_texts, own, weights, back)
    if isinstance(column, CategoricalColumn):
        donors, changes, rows, places = _of_levels(column.values[some], own, weights, moved)
        labels: object = [column.levels[code] or MISSING for code in values[donors]]
    else:
        donors, changes, rows, places = _of_numbers(column.values[some], weights, moved)
        labels = frame[name].array[donors] if frame[name].dtype.kind == "M" else values[donors]
    curve = np.append(0, changes.cumsum())
    rest = own[rows] - np.interp(places, np.arange(len(curve)), curve)
    predictions = [np.average(back(rest + effect), weights=weights[rows]) for effect in curve[: len(donors)]]
    shares = np.bincount(places.round().astype(int), weights[rows], len(donors)) / weights.sum()
    return pd.DataFrame({"value": labels, "prediction": predictions, "share": shares})


def _additive_scale(final: FinalModel, is_share: bool) -> tuple[Callable[[Floats], Floats], ...]:
    """There and back. Effects that are summed on this scale give no impossible prediction."""
    if is_share:
        least = 0.5 / final.data.n_rows
        return lambda chances: logit(np.clip(chances, least, 1 - least)), expit
    if isinstance(final.candidate, Model) and final.candidate.predicts_by_a_product(final.data.target):
        return np.log, np.exp
    return np.asarray, np.asarray


def _of_words(
    column: CategoricalColumn,
    texts: Indices,
    gains: Floats,
    own: Floats,
    weights: Floats,
    back: Callable[[Floats], Floats],
) -> pd.DataFrame:
    """The words whose rows gain, or lose, most clearly by having their own text and not another row's."""
    presence = column.bag.presence[texts]
    sizes = weights @ presence
    is_a_word = np.array([is_a_phrase(piece) and " " not in piece for piece in column.bag.pieces], bool)
    places = np.flatnonzero(is_a_word & (np.ones(len(texts)) @ presence >= _FEWEST_ROWS_WITH_A_WORD))
    effects = ((weights * gains) @ presence)[places] / sizes[places]
    clarity = effects * np.sqrt(sizes[places] / weights.mean())
    # A word that says nothing is not shown, since it may be somebody's name.
    order = [at for at in np.argsort(clarity, kind="stable") if abs(clarity[at]) > _CLEAR * gains.std()]
    ends = np.unique([*order[: _MOST_LEVELS // 2], *order[-_MOST_LEVELS // 2 :]]).astype(int)
    table = pd.DataFrame(
        {
            "value": [*column.bag.pieces[places[ends]], ANY_TEXT],
            "prediction": [
                np.average(back(own - gains + each), weights=weights) for each in (*effects[ends], 0)
            ],
            "share": [*sizes[places[ends]] / weights.sum(), 1],
        }
    )
    return table if len(ends) else table[:0]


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
        return Steps(donors, np.empty(0), rows, np.zeros(len(rows)))
    edges = values[donors]
    rows = rows[(values[rows] >= edges[0]) & (values[rows] <= edges[-1])]
    bins = np.maximum(np.searchsorted(edges, values[rows]), 1)
    changes = moved(rows, donors[bins]) - moved(rows, donors[bins - 1])
    steps = (np.bincount(bins, weights[rows] * changes)[1:]) / np.bincount(bins, weights[rows])[1:]
    return Steps(donors, steps, rows, np.interp(values[rows], edges, np.arange(len(edges))))


def _of_levels(codes: Indices, own: Floats, weights: Floats, moved: Moved) -> Steps:
    """Levels are ordered by their rows' mean prediction, and each row moves only to its neighbours."""
    sizes = np.bincount(codes, weights)
    common = np.argsort(-sizes, kind="stable")[: min(_MOST_LEVELS, np.count_nonzero(sizes))]
    levels = common[np.argsort(np.bincount(codes, weights * own)[common] / sizes[common], kind="stable")]
    donors = np.array([np.argmax(codes == level) for level in levels])
    pairs = [np.flatnonzero(np.isin(codes, levels[at : at + 2])) for at in range(len(levels) - 1)]
    members = np.flatnonzero(np.isin(codes, levels))
    places = (codes[members, None] == levels).argmax(axis=1)
    if not pairs:
        return Steps(donors, np.empty(0), members, places)
    rows = np.concatenate(pairs)
    step = np.repeat(np.arange(len(pairs)), [len(pair) for pair in pairs])
    changes = moved(rows, donors[step + 1]) - moved(rows, donors[step])
    steps = np.bincount(step, weights[rows] * changes) / np.bincount(step, weights[rows])
    return Steps(donors, steps, members, places)
