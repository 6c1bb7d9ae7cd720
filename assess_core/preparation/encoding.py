"""Learning a model's encoder from the training rows, and encoding a split once for all its models."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_label
from assess_core.data.columns import MAX_LEVELS, CategoricalColumn, Column, NumericColumn, is_free_text
from assess_core.data.dataset import Dataset
from assess_core.preparation.encoders import Category, Codes, Indicators, Raw, RawColumn, Wording
from assess_core.preparation.large_categories import Effects, Responses, is_large, net_of, stands_apart
from assess_core.preparation.units import is_lost_to_rounding

N_KNOTS = 8
FEWEST_VALUES_FOR_A_CURVE = 5
_ROWS_FOR_A_SLOPE = 10
_MOST_CELLS_TO_ALLOW_FOR = 1_000_000


@dataclass(frozen=True, eq=False)
class Predictors:
    """A model's columns, for all rows."""

    columns: tuple[Column, ...]
    n_rows: int
    many_levels: int = MAX_LEVELS
    """From this many, a category of thin levels is large."""
    responses: Responses | None = None
    """Without them, the rarer levels of a large category are only pooled, and no text is read."""
    reads_words: bool = True

    @classmethod
    def of(cls, data: Dataset, names: Iterable[str]) -> "Predictors":
        return cls(tuple(map(data.column, names)), data.n_rows)

    @cached_property
    def numeric(self) -> list[NumericColumn]:
        return [column for column in self.columns if isinstance(column, NumericColumn)]

    @cached_property
    def categorical(self) -> list[CategoricalColumn]:
        labelled = (column for column in self.columns if isinstance(column, CategoricalColumn))
        return [column for column in labelled if not is_free_text(column)]

    @cached_property
    def worded(self) -> list[CategoricalColumn]:
        """Free text, and the categories whose labels are untidy."""
        labelled = (column for column in self.columns if isinstance(column, CategoricalColumn))
        return [column for column in labelled if self.reads_words and column.prose]

    @property
    def learns_from_the_outcome(self) -> bool:
        return bool(self.large or self.worded)

    @cached_property
    def with_gaps(self) -> list[int]:
        """Positions in `numeric` of the columns that have missing values."""
        return [index for index, column in enumerate(self.numeric) if np.isnan(column.values).any()]

    @cached_property
    def large(self) -> list[str]:
        return [column.name for column in self.categorical if is_large(column, self.many_levels)]

    @cached_property
    def n_effects(self) -> int:
        """The columns that are learnt from the outcome."""
        return (len(self.large) + len(self.worded)) * len(self.responses.by_name) if self.responses else 0

    @cached_property
    def width(self) -> int:
        """The number of encoded columns; with a large category, roughly."""
        levels = sum(
            int(stands_apart(np.bincount(each.values)).sum()) + 1
            if each.name in self.large
            else len(each.levels)
            for each in self.categorical
        )
        return len(self.numeric) + self.n_effects + len(self.with_gaps) + levels

    @cached_property
    def n_curves(self) -> int:
        """About how many numeric columns an additive model would bend."""
        samples = (column.values[:: self.n_rows // 1000 + 1] for column in self.numeric)
        return sum(len(pd.unique(values)) >= FEWEST_VALUES_FOR_A_CURVE for values in samples)

    @property
    def width_with_splines(self) -> int:
        return self.width + (N_KNOTS + 1) * self.n_curves

    def numbers(self, rows: Indices | slice) -> Floats:
        """The numeric columns of some rows, shape (rows, columns)."""
        if not self.numeric:
            return np.empty((len(np.arange(self.n_rows)[rows]), 0))
        return np.array([column.values[rows] for column in self.numeric]).T

    def encoded(self, encoder: Codes, rows: Indices) -> Floats:
        """What the encoder makes of `frame(rows)`, without looking up each label."""
        positions = [column.values[rows] for column in self.categorical]
        scores = [self._scores(text, rows) for text in encoder.texts]
        return encoder.matrix(self.numbers(rows), positions, scores)

    def _scores(self, text: Wording, rows: Indices) -> Floats:
        column = next(column for column in self.worded if column.name == text.name)
        if not len(text.vocabulary) or not len(rows):
            return np.zeros((len(rows), len(text.responses)))
        places = column.bag.places.get_indexer(pd.Index(text.vocabulary, dtype=object))
        return text.scores(column.bag.presence[column.values[rows]][:, places])

    def wordings(self, train: Indices) -> Iterator[Wording]:
        if self.responses is None:
            return
        for column in self.worded:
            learnt = self.responses.word_weights(column, train)
            vocabulary, responses = column.bag.pieces[learnt.kept], tuple(self.responses.by_name)
            yield Wording(column.name, responses, vocabulary, learnt.rarities, learnt.weights, learnt.origins)

    def cross_fit(self, x: Floats, train: Indices) -> None:
        """In the encoded training rows, use effects and scores that owe nothing to the row's own outcome."""
        if not (self.responses and self.n_effects):
            return
        folds = self.responses.folds(train)
        learnt = (each for column in self.categorical for each in self.effects(column, train).values())
        effects = [each.cross_fitted(folds) for each in learnt]
        scores = [self.responses.word_weights(column, train).held_out for column in self.worded]
        start = len(self.numeric)
        x[:, start : start + self.n_effects] = np.column_stack([*effects, *scores])

    def effects(self, column: CategoricalColumn, train: Indices) -> dict[str, Effects]:
        if self.responses is None or column.name not in self.large:
            return {}
        is_pooled = ~stands_apart(_level_counts(column, train))
        weights = np.ones(len(train)) if self.responses.weights is None else self.responses.weights[train]
        levels, numbers = column.values[train], self._numbers_to_allow_for(train)
        return {
            name: Effects(levels, is_pooled, net_of(numbers, response[train], levels), weights)
            for name, response in self.responses.by_name.items()
        }

    def _numbers_to_allow_for(self, train: Indices) -> Floats:
        """Standardised. None where their slopes would be unsteady, or slow to find."""
        n_cells = len(train) * len(self.numeric) * self.n_effects
        if len(train) < _ROWS_FOR_A_SLOPE * len(self.numeric) or n_cells > _MOST_CELLS_TO_ALLOW_FOR:
            return np.empty((len(train), 0))
        numbers = self.numbers(train)
        means, spreads = _moments(numbers, np.isnan(numbers))
        return np.nan_to_num((numbers - means) / np.where(spreads > 0, spreads, 1))

    def frame(self, rows: Indices) -> pd.DataFrame:
        """Some rows as floats and text."""
        return pd.DataFrame(
            {
                column.name: column.values[rows]
                if isinstance(column, NumericColumn)
                else pd.array(column.levels, dtype="str")[column.values[rows]]
                for column in self.columns
            }
        )


@dataclass(frozen=True, eq=False)
class Prepared:
    """The encoded training rows and rows to predict."""

    train: Floats
    predicted: Floats
    sources: tuple[str, ...]
    """The predictor behind each encoded column."""
    is_reference: Mask
    """Marks the commonest level of each category."""

    @cached_property
    def without_reference(self) -> "Prepared":
        if not self.is_reference.any():
            return self
        kept = ~self.is_reference
        sources = tuple(source for source, keep in zip(self.sources, kept, strict=True) if keep)
        return Prepared(self.train[:, kept], self.predicted[:, kept], sources, self.is_reference[kept])


def prepare(predictors: Predictors, train: Indices, predicted: Indices) -> Prepared:
    """Encode both sets of rows with what is learnt from `train` alone."""
    encoder = indicators(predictors, train)
    matrix = predictors.encoded(encoder, np.concatenate([train, predicted]))
    predictors.cross_fit(matrix[: len(train)], train)
    with_effects = (category.name for category in encoder.categories for _ in category.effects)
    with_scores = (text.name for text in encoder.texts for _ in text.responses)
    sources = [*encoder.numeric, *with_effects, *with_scores, *compress(encoder.numeric, encoder.has_gaps)]
    references = []
    for category in encoder.categories:
        references.append(len(sources) + category.reference)
        sources += [category.name] * category.width
    is_reference = np.isin(np.arange(len(sources)), references)
    return Prepared(matrix[: len(train)], matrix[len(train) :], tuple(sources), is_reference)


def indicators(predictors: Predictors, train: Indices, *, drops_reference: bool = False) -> Indicators:
    numbers = predictors.numbers(train)
    missing = np.isnan(numbers)
    means, spreads = _moments(numbers, missing)
    return Indicators(
        tuple(column.name for column in predictors.numeric),
        means,
        np.asarray(missing.any(axis=0)),
        means,
        np.where(spreads > 0, spreads, 1),
        tuple(_category(predictors, column, train, places_blanks=True) for column in predictors.categorical),
        tuple(predictors.wordings(train)),
        drops_reference,
    )


def codes(predictors: Predictors, train: Indices) -> Codes:
    numbers = predictors.numbers(train)
    missing = np.isnan(numbers)
    means, spreads = _moments(numbers, missing)
    is_rescaled = is_lost_to_rounding(means, spreads)
    return Codes(
        tuple(column.name for column in predictors.numeric),
        means,
        np.asarray(missing.any(axis=0)),
        np.where(is_rescaled, means, 0),
        np.where(is_rescaled, spreads, 1),
        tuple(_category(predictors, column, train, places_blanks=False) for column in predictors.categorical),
        tuple(predictors.wordings(train)),
    )


def raw(predictors: Predictors, train: Indices, frame: pd.DataFrame, *, as_categories: bool) -> Raw:
    """`frame` holds all rows, so that every part gives a level the same code."""
    return Raw(tuple(_raw(each, train, frame[each.name], as_categories) for each in predictors.columns))


def commonest(counts: Floats | Indices) -> int:
    """The reference level. The last of equals."""
    return len(counts) - 1 - int(np.argmax(counts[::-1]))


def _category(
    predictors: Predictors, column: CategoricalColumn, train: Indices, *, places_blanks: bool
) -> Category:
    """A place for each level of the training rows. In a large category, rare and new ones share one."""
    counts = _level_counts(column, train)
    blank, typical = len(counts) - 1, commonest(counts)
    if column.name in predictors.large:
        own = np.flatnonzero(stands_apart(counts))
        places = np.full(len(counts) + 1, len(own))
    else:
        own = np.flatnonzero(counts if places_blanks else counts[:blank])
        places = np.full(len(counts) + 1, -1)
    places[own] = np.arange(len(own))
    effects = {name: np.append(each.by_level, 0) for name, each in predictors.effects(column, train).items()}
    if not counts[blank]:
        for by_level in (places, *effects.values()):
            by_level[blank] = by_level[typical]
    return Category(column.name, column.levels[:blank], places, int(places[typical]), effects)  # type: ignore[arg-type]


def _level_counts(column: CategoricalColumn, train: Indices) -> Indices:
    """With the blanks last, even where there are none."""
    return np.bincount(column.values[train], minlength=len(column.levels) + (column.levels[-1] is not None))


def _moments(numbers: Floats, missing: Mask) -> tuple[Floats, Floats]:
    """Each column's mean and its spread, which is exactly 0 for a constant."""
    means = _means(numbers, missing)
    deviations = numbers - means
    deviations[missing] = 0
    spreads = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / len(numbers))
    is_constant = spreads <= len(numbers) * np.finfo(float).eps * np.abs(means)
    # Rounding leaves the mean of equal numbers a little off, and a model could fit what remains.
    means[is_constant] += _means(deviations[:, is_constant], missing[:, is_constant])
    return means, np.where(is_constant, 0, spreads)


def _means(numbers: Floats, missing: Mask) -> Floats:
    means: Floats = numbers.sum(axis=0, where=~missing) / np.maximum(len(numbers) - missing.sum(axis=0), 1)
    return means


def _raw(column: Column, train: Indices, cells: "pd.Series", as_category: bool) -> RawColumn:
    if isinstance(column, NumericColumn):
        has_gaps = np.isnan(column.values[train]).any()
        return RawColumn(column.name, None if has_gaps else cells.iloc[train].mean())
    counts = _level_counts(column, train)
    typical = None if counts[-1] or is_free_text(column) else column.levels[commonest(counts)]
    if as_category and not isinstance(cells.dtype, pd.CategoricalDtype):
        levels = pd.Index(column.levels[: len(counts) - 1], dtype=object)
        return RawColumn(column.name, typical, pd.CategoricalDtype(levels))
    if isinstance(cells.dtype, pd.StringDtype):
        return RawColumn(column.name, typical)
    values = {as_label(value): value for value in cells.dropna().unique() if not isinstance(value, str)}
    return RawColumn(column.name, typical, cells.dtype, values)
