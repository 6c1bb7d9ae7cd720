"""Dealing out the units that a split may not part: single rows, groups, or a row with its copies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.dataset import Dataset
from assess_core.outcomes import Outcome
from assess_core.wording import counted

ATTEMPTS = 30
"""At a deal in which every part holds every class."""


@dataclass(frozen=True, eq=False)
class Units:
    codes: Indices
    """The class of each row."""
    labels: Indices | None
    """The unit of each row, from 0; None where each row is its own."""

    @classmethod
    def of(cls, data: Dataset) -> "Units":
        return cls(data.target.codes, data.units)

    @classmethod
    def within(cls, rows: Indices, target: Outcome, labels: Indices | None) -> "Units":
        """The units of a training part, in which a row drawn twice is one unit."""
        inner = np.unique(rows if labels is None else labels[rows], return_inverse=True)[1]
        return cls(target.codes[rows], None if inner.max() + 1 == len(rows) else inner)

    @cached_property
    def count(self) -> int:
        return len(self.codes) if self.labels is None else int(self.labels.max()) + 1

    @cached_property
    def n_classes(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def holding(self) -> Indices:
        """For each class, the number of units with a row of it."""
        if self.labels is None:
            return np.bincount(self.codes)
        return np.bincount(np.unique(self.labels * self.n_classes + self.codes) % self.n_classes)

    @cached_property
    def strata(self) -> list[Indices]:
        """The units, by the rarest class that each holds."""
        rarity = np.argsort(np.argsort(self.holding, kind="stable"))[self.codes]
        if self.labels is not None:
            of_rows, rarity = rarity, np.full(self.count, self.n_classes)
            np.minimum.at(rarity, self.labels, of_rows)
        return [members for rank in range(self.n_classes) if len(members := np.flatnonzero(rarity == rank))]

    def shuffled(self, rng: np.random.Generator | None, *, stratify: bool) -> list[Indices]:
        strata: list[Indices] = self.strata if stratify else [np.arange(self.count)]
        return strata if rng is None else [rng.permutation(members) for members in strata]

    def rows(self, per_unit: Indices) -> Indices:
        """Each row's entry of an array over units."""
        return per_unit if self.labels is None else per_unit[self.labels]

    def folds(self, n_folds: int, rng: np.random.Generator | None, *, stratify: bool) -> Indices:
        """The fold of each row. Without `rng`, each fold is a run of rows (of each class, if stratified)."""
        fold, dealt = np.empty(self.count, np.int32), 0
        for members in self.shuffled(rng, stratify=stratify):
            fold[members] = np.sort((dealt + np.arange(len(members))) % n_folds)
            dealt += len(members)
        return self.rows(fold)

    def shares(self, fractions: list[float], rng: np.random.Generator, *, stratify: bool) -> Indices:
        """The part of each row: one part for each fraction of the units, and a last for the rest."""
        part = np.full(self.count, len(fractions), np.int32)
        taken, seen = np.zeros(len(fractions), int), 0
        for members in self.shuffled(rng, stratify=stratify):
            start, seen = 0, seen + len(members)
            for index, fraction in enumerate(fractions):
                # Rounding is carried over the strata, and every part gets a unit of each where it can.
                spare = len(members) - start - (len(fractions) - index)
                size = max(min(max(round(fraction * seen) - taken[index], 1), spare), 0)
                part[members[start : start + size]] = index
                start, taken[index] = start + size, taken[index] + size
        return self.rows(part)

    def with_every_class(self, n_parts: int, deal: Callable[[], Indices]) -> Indices | None:
        """The first deal in which every part holds every class; None if many deals give none."""
        deals = (deal() for _ in range(ATTEMPTS))
        return next((part for part in deals if self.has_every_class(part, n_parts)), None)

    def has_every_class(self, part: Indices, n_parts: int) -> bool:
        """Whether each part does, given the part of each row."""
        cells = np.bincount(part * self.n_classes + self.codes, minlength=n_parts * self.n_classes)
        return bool(cells.all())


def parts(part: Indices, n_parts: int) -> list[Indices]:
    return [np.flatnonzero(part == index) for index in range(n_parts)]


def scarcity(data: Dataset, units: Units) -> str:
    """What there is least of, as a clause."""
    noun = "row" if data.units is None else "distinct row" if data.groups is None else "group"
    rarest = int(np.argmin(units.holding))
    return f"the table has only {counted(int(units.holding[rarest]), noun)}{data.target.of_stratum(rarest)}"


def unit_notes(data: Dataset) -> tuple[str, ...]:
    notes = []
    if data.groups is not None:
        groups = counted(int(data.groups.max()) + 1, "group")
        notes.append(f"Each of the {groups} in '{data.roles.group}' stays on one side of every split.")
    if data.copies is not None:
        copied = counted(data.n_rows - int(data.copies.max()) - 1, "row is a copy", "rows are copies")
        notes.append(f"{copied} of another. Copies stay on one side of every split.")
    return tuple(notes)
