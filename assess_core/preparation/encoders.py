"""From a table's values to a model's input, by what `encoding.py` learnt from the training rows.

The splits, scoring and the downloaded model all apply these. In each of them, a blank in a column whose
training rows had none stands for a typical value: the mean, or the commonest level.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_labels, as_numbers, is_number
from assess_core.portable import Portable
from assess_core.preparation.terms import MISSING, POOLED, Term
from assess_core.words import counter, weighted


@dataclass(frozen=True, eq=False)
class Category(Portable):
    name: str
    levels: tuple[str, ...]
    places: Indices
    """The code, or the column, of each level, then of a blank, then of any other label. -1 is none."""
    reference: int
    """The place of the commonest level."""
    effects: Mapping[str, Floats] = field(default_factory=dict)
    """For a large category: on each response, with an entry for each of `places`."""

    @property
    def width(self) -> int:
        return int(self.places.max()) + 1

    @property
    def labels(self) -> list[str]:
        """For each place, the first level that has it."""
        pairs = zip(self.places.tolist(), (*self.levels, MISSING), strict=False)
        named = dict(reversed(list(pairs))) | {int(self.places[-1]): POOLED}
        return [named[place] for place in range(self.width)]

    @property
    def effect_terms(self) -> list[Term]:
        return [
            Term(
                self.name, f"(effect on the {response})", effects=dict(zip(self.levels, values, strict=False))
            )
            for response, values in self.effects.items()
        ]

    def positions(self, cells: "pd.Series") -> Indices:
        """In `places`."""
        found = pd.Index(self.levels).get_indexer(pd.Index(as_labels(cells)))
        return np.where(cells.isna(), len(self.levels), found)


@dataclass(frozen=True, eq=False)
class Wording(Portable):
    """Scores a text by its words, once for each response."""

    name: str
    responses: tuple[str, ...]
    vocabulary: np.ndarray
    rarities: Floats
    weights: Floats
    origins: Floats

    def __call__(self, cells: "pd.Series") -> Floats:
        if not len(self.vocabulary):
            return np.zeros((len(cells), len(self.responses)))
        codes, texts = pd.factorize(as_labels(cells))
        return self.scores(counter(self.vocabulary).transform([*texts, None]))[codes]

    def scores(self, presence: Any) -> Floats:
        return np.asarray(weighted(presence, self.rarities) @ self.weights - self.origins)

    @property
    def terms(self) -> list[Term]:
        return [
            Term(
                self.name,
                f"(words that raise the {response})",
                words=dict(zip(self.vocabulary, weights, strict=True)),
            )
            for response, weights in zip(self.responses, self.weights.T, strict=True)
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Codes(Portable):
    """For a model that takes categories and gaps as they are: numbers, effects, texts' scores, and codes."""

    numeric: tuple[str, ...]
    means: Floats
    has_gaps: Mask
    origins: Floats
    scales: Floats
    categories: tuple[Category, ...]
    texts: tuple[Wording, ...]

    def __call__(self, frame: pd.DataFrame) -> Floats:
        numbers = np.array([as_numbers(frame[name]) for name in self.numeric]).reshape(-1, len(frame)).T
        positions = [each.positions(frame[each.name]) for each in self.categories]
        return self.matrix(numbers, positions, [text(frame[text.name]) for text in self.texts])

    def matrix(self, numbers: Floats, positions: Sequence[Indices], scores: Sequence[Floats]) -> Floats:
        filled = np.where(np.isnan(numbers) & ~self.has_gaps, self.means, numbers)
        filled -= self.origins
        filled /= self.scales
        places = (each.places[at] for each, at in zip(self.categories, positions, strict=True))
        codes = (np.where(place < 0, np.nan, place) for place in places)
        return np.column_stack([filled, *self._effects(positions), *scores, *codes])

    @property
    def terms(self) -> list[Term]:
        return [*self._measured_terms, *(Term(each.name) for each in self.categories)]

    def _effects(self, positions: Sequence[Indices]) -> list[Floats]:
        pairs = zip(self.categories, positions, strict=True)
        return [values[at, None] for category, at in pairs for values in category.effects.values()]

    @property
    def _measured_terms(self) -> list[Term]:
        """Those of the numbers, the effects and the texts."""
        units = zip(self.numeric, self.origins, self.scales, strict=True)
        numbers = [Term(name, None, origin, scale) for name, origin, scale in units]
        effects = [term for category in self.categories for term in category.effect_terms]
        return [*numbers, *effects, *(term for text in self.texts for term in text.terms)]

    def names(self, *_: Any) -> list[str]:
        return [term.column if term.level is None else f"{term.column} = {term.level}" for term in self.terms]


@dataclass(frozen=True, eq=False, repr=False)
class Indicators(Codes):
    """Standardised numbers, effects, scores of texts, markers of gaps, and a column for each level."""

    drops_reference: bool

    def matrix(self, numbers: Floats, positions: Sequence[Indices], scores: Sequence[Floats]) -> Floats:
        missing = np.isnan(numbers)
        standardised = numbers - self.means
        standardised /= self.scales
        standardised[missing] = 0
        blocks = [standardised, *self._effects(positions), *scores, missing[:, self.has_gaps]]
        for category, at in zip(self.categories, positions, strict=True):
            blocks.append(category.places[at, None] == self._shown(category))
        width = sum(block.shape[1] for block in blocks)
        return np.concatenate(blocks, axis=1, out=np.empty((len(numbers), width)))

    @property
    def terms(self) -> list[Term]:
        terms = self._measured_terms
        terms += [Term(self.numeric[place], MISSING) for place in np.flatnonzero(self.has_gaps)]
        for category in self.categories:
            labels = category.labels
            reference = labels[category.reference]
            terms += [Term(category.name, labels[at], reference=reference) for at in self._shown(category)]
        return terms

    def _shown(self, category: Category) -> Indices:
        return np.delete(np.arange(category.width), [category.reference] if self.drops_reference else [])


@dataclass(frozen=True, eq=False)
class RawColumn(Portable):
    name: str
    typical: Any
    """None where the training rows had blanks."""
    dtype: Any = None
    """For a category that the estimator takes as something other than text."""
    values: Mapping[str, Any] | None = None
    """What each label stands for in that type."""

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        if self.dtype is not None:
            cells = as_labels(cells)
        elif cells.dtype.kind == "f":
            cells = cells.replace([np.inf, -np.inf], np.nan)
        if self.typical is not None and cells.hasnans:
            cells = (cells.astype(float) if is_number(cells) else cells).fillna(self.typical)
        if self.dtype is None:
            return cells
        values = cells.astype(object).replace(self.values or {})
        if isinstance(self.dtype, pd.CategoricalDtype):
            values = values.where(values.isin(self.dtype.categories))
        typed: pd.Series = values.astype(self.dtype)
        return typed


@dataclass(frozen=True, eq=False, repr=False)
class Raw(Portable):
    """For an estimator that does its own preprocessing: a frame with the types that it was fitted on."""

    columns: tuple[RawColumn, ...]

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        rows = frame.reset_index(drop=True)
        columns = {column.name: column(rows[column.name]) for column in self.columns}
        return pd.DataFrame(columns, rows.index).set_axis(frame.index)

    @property
    def terms(self) -> list[Term]:
        return [Term(column.name) for column in self.columns]

    def names(self, *_: Any) -> list[str]:
        return [column.name for column in self.columns]


Encoder = Codes | Raw
