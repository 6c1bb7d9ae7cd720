"""What every scheme has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.parameters import parameters_of
from assess_core.resampling.outline import Outline
from assess_core.resampling.splits import RowSets, Splits
from assess_core.wording import counted, listed, uncapitalised

MAX_STORED_ROWS = 200_000_000
STRATIFY = ("Stratify", "Give every part the same mix of classes.")
"""The label and the explanation of that setting."""


@dataclass(frozen=True)
class Scheme(ABC):
    """A way to divide the rows into parts that train and parts that test."""

    key: ClassVar[str]
    label: ClassVar[str]
    when: ClassVar[str]
    """One line on when to use it."""
    repeats_in: ClassVar[str | None] = None
    """The setting that says how often the rows are dealt. Fewer give the first of the same splits."""

    def __post_init__(self) -> None:
        for name, parameter in parameters_of(self).items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))

    @property
    def is_given(self) -> bool:
        """Whether the caller supplied the rows, which the settings then cannot make again."""
        return False

    @classmethod
    def obstacle(cls, data: Dataset) -> str | None:
        """Why the scheme cannot work on this data whatever its settings, if it cannot."""
        return None

    def split(self, data: Dataset, seed: int) -> Splits:
        """The splits, or an InputError that says why the data allow none."""
        if obstacle := self.obstacle(data):
            raise InputError(obstacle)
        splits = self._split(data, np.random.default_rng(seed))
        notes = (*splits.notes, *_class_notes(splits, data), *_order_notes(splits, data))
        return replace(splits, stratified=splits.stratified and data.target.n_strata > 1, notes=notes)

    @abstractmethod
    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits: ...

    def describe(self, splits: Outline) -> str:
        """The scheme as it was carried out, to follow 'judged by'."""
        return uncapitalised(self.label)


def check_size(data: Dataset, passes: int) -> None:
    """Refuse, before any split is made, a scheme that goes through the rows too many times."""
    if passes * data.n_rows > MAX_STORED_ROWS:
        raise InputError(
            f"{passes:,} passes over {data.n_rows:,} rows are more than can be stored. "
            f"Use at most {MAX_STORED_ROWS // data.n_rows:,}."
        )


def class_counts(sets: RowSets, data: Dataset) -> np.ndarray:
    """Rows of each class in each set, shape (sets, classes)."""
    n_classes = data.target.n_strata
    cells = sets.owners * n_classes + data.target.codes[sets.rows]
    return np.bincount(cells, minlength=len(sets) * n_classes).reshape(-1, n_classes)


def _order_notes(splits: Splits, data: Dataset) -> Iterator[str]:
    """Say where the splits disregard a test file or a time."""
    if data.first_test_row is None and data.times is None:
        return
    ends = [splits[number] for number in (0, len(splits) - 1)]
    if data.first_test_row is not None:
        unused = any((data.rows[split.test] < data.first_test_row).any() for split in ends)
        if unused or any((data.rows[split.train] >= data.first_test_row).any() for split in ends):
            yield "The test file is pooled with the main table, so it is no longer a separate test."
    if data.times is not None and any(
        data.times[split.train].max(initial=-np.inf) > data.times[split.test].min() for split in ends
    ):
        yield (
            f"These splits train on rows later in '{data.roles.time}' than those that they test, so any "
            "drift over time is hidden. Forward-in-time splits would show it."
        )


def _class_notes(splits: Splits, data: Dataset) -> list[str]:
    """Refuse splits that cannot train, and say which cannot be ranked."""
    sizes = splits.train_sizes
    if sizes.max() > 0 and sizes.min() < 2:
        raise InputError("A training part would hold fewer than two rows. Add rows, or test on fewer.")
    if sizes.max() == 0:
        return []
    tested = class_counts(splits.test, data)
    trained = data.target.counts - tested if splits.train is None else class_counts(splits.train, data)
    if (trained == 0).any():
        split, absent = np.argwhere(trained == 0)[0]
        remedy = "Use another scheme, or add such rows."
        if data.first_test_row and absent not in data.target.codes[data.rows < data.first_test_row]:
            remedy = (
                "Only the test file has that label. Merge it with the main file's, or leave its rows out."
            )
        raise InputError(
            f"The training part of {splits.labels[split].lower()} would hold no row"
            f"{data.target.of_stratum(absent)}, so no model could learn it. {remedy}"
        )
    lacking = np.flatnonzero((tested == 0).any(axis=1))
    if len(lacking) == 0 or splits.traits.pools_rows:
        return []
    which = listed((splits.labels[index].lower() for index in lacking), most=3)
    return [
        f"A class is absent from {counted(len(lacking), 'test part')} ({which}). "
        "AUC is undefined there, and those splits are left out of its mean."
    ]
