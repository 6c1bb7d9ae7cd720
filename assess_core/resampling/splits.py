"""Labelled splits, stored as flat index arrays so that a million of them stay cheap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from assess_core.arrays import Indices
from assess_core.resampling.layouts import LAYOUTS, Layout
from assess_core.resampling.outline import Outline

NO_ROWS: Indices = np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class RowSets:
    """A set of rows for each split, laid end to end."""

    rows: Indices
    offsets: Indices

    @classmethod
    def of(cls, sets: Sequence[Indices]) -> "RowSets":
        return cls(np.concatenate(sets, dtype=np.int32), np.cumsum([0, *map(len, sets)]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Indices:
        return self.rows[self.span(index)]

    def span(self, index: int) -> slice:
        """Where one split lies in `rows`, and in any array aligned with it."""
        return slice(self.offsets[index], self.offsets[index + 1])

    @property
    def sizes(self) -> Indices:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Indices:
        """The split of each entry of `rows`."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def distinct(self) -> Indices:
        """The rows that are in any set, once each."""
        return np.unique(self.rows)


@dataclass(frozen=True, eq=False)
class Split:
    """The rows of one fit, as positions among the dataset's rows in use."""

    number: int
    n_rows: int
    test: Indices
    given_train: Indices | None = None
    """None where every row outside `test` trains. A row appears once for each time that it was drawn."""
    extra: Indices = field(default_factory=lambda: NO_ROWS)
    """Rows that are predicted too: the validation part, or the rows in the bag."""

    @classmethod
    def apparent(cls, n_rows: int) -> "Split":
        """The fit to all rows, which predicts those same rows."""
        return cls(-1, n_rows, NO_ROWS, None, np.arange(n_rows, dtype=np.int32))

    @property
    def train(self) -> Indices:
        return others(self.test, self.n_rows) if self.given_train is None else self.given_train

    @property
    def predicted(self) -> Indices:
        return np.concatenate([self.test, self.extra]) if len(self.extra) else self.test


@dataclass(frozen=True, eq=False)
class Splits:
    """All splits of one run. `train` and `extra` are as in Split."""

    layout: str
    """A key of LAYOUTS."""
    n_rows: int
    test: RowSets
    train: RowSets | None = None
    extra: RowSets | None = None
    n_repeats: int = 1
    """The splits come in this many equal runs, each from its own shuffle."""
    stratified: bool = False
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.test)

    def __getitem__(self, index: int) -> Split:
        train = None if self.train is None else self.train[index]
        extra = NO_ROWS if self.extra is None else self.extra[index]
        return Split(index, self.n_rows, self.test[index], train, extra)

    def __iter__(self) -> Iterator[Split]:
        return (self[index] for index in range(len(self)))

    def same_as(self, other: "Splits") -> bool:
        def same(mine: RowSets | None, theirs: RowSets | None) -> bool:
            if mine is None or theirs is None:
                return mine is theirs
            return np.array_equal(mine.offsets, theirs.offsets) and np.array_equal(mine.rows, theirs.rows)

        return same(self.test, other.test) and same(self.train, other.train) and same(self.extra, other.extra)

    @property
    def traits(self) -> Layout:
        return LAYOUTS[self.layout]

    @property
    def extra_rows(self) -> Indices:
        """Those of all splits, end to end."""
        return NO_ROWS if self.extra is None else self.extra.rows

    @property
    def per_repeat(self) -> int:
        return len(self) // self.n_repeats

    @property
    def train_sizes(self) -> Indices:
        return self.n_rows - self.test.sizes if self.train is None else self.train.sizes

    @cached_property
    def outline(self) -> Outline:
        has_single_rows = len(self.test.rows) == len(self)
        return Outline(
            count=len(self),
            n_repeats=self.n_repeats,
            stratified=self.stratified,
            n_rows=self.n_rows,
            n_train=int(self.train_sizes.mean()),
            n_tested=len(self.test.rows),
            n_extra=len(self.extra_rows),
            n_listed_to_train=0 if self.train is None else len(self.train.rows),
            leaves_out_single_rows=self.traits.pools_rows and self.train is None and has_single_rows,
        )

    @cached_property
    def labels(self) -> list[str]:
        if self.traits.has_folds and self.n_repeats > 1:
            places = (divmod(index, self.per_repeat) for index in range(len(self)))
            return [f"Repeat {repeat + 1}, fold {fold + 1}" for repeat, fold in places]
        return [f"{self.traits.noun} {index + 1}" for index in range(len(self))]


def others(rows: Indices, n_rows: int) -> Indices:
    outside = np.ones(n_rows, bool)
    outside[rows] = False
    return np.flatnonzero(outside)
