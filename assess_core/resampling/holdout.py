"""Random splits into fixed shares: once, repeatedly, or three ways."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.parameters import setting
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import STRATIFY, Scheme, check_size
from assess_core.resampling.splits import RowSets, Splits
from assess_core.resampling.units import Units, scarcity, unit_notes

_TEST_SHARE = ("Test share", "The share of the rows that is held out for testing.", 0.01, 0.95)
_REPEATS = ("Repeats", "How many random splits are made.", 1, 10_000)


@dataclass(frozen=True)
class Holdout(Scheme):
    """One random split into a training and a test part.

    Parameters
    ----------
    test_size : the share of the rows to test on.
    stratify : give every part the same mix of classes.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], Holdout(0.25)).summary()
    """

    key: ClassVar[str] = "holdout"
    label: ClassVar[str] = "Holdout"
    when: ClassVar[str] = "For very large tables or slow models; on a small table one split is a lottery."

    test_size: float = setting(0.3, *_TEST_SHARE)
    _: KW_ONLY
    stratify: bool = setting(True, *STRATIFY)

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        return RepeatedHoldout(1, self.test_size, stratify=self.stratify)._split(data, rng)

    def describe(self, splits: Outline) -> str:
        return RepeatedHoldout(1, self.test_size).describe(splits)


@dataclass(frozen=True)
class RepeatedHoldout(Scheme):
    """Independent random splits into a training and a test part.

    Parameters
    ----------
    n_repeats : how many splits to draw.
    test_size : the share of the rows to test on.
    stratify : give every part the same mix of classes.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], RepeatedHoldout(30)).per_split()
    """

    key: ClassVar[str] = "repeated_holdout"
    label: ClassVar[str] = "Repeated holdout"
    when: ClassVar[str] = "Saporta and Niang's scheme: shows how much one split's figure can vary."
    repeats_in: ClassVar[str] = "n_repeats"

    n_repeats: int = setting(10, *_REPEATS)
    test_size: float = setting(0.3, *_TEST_SHARE)
    _: KW_ONLY
    stratify: bool = setting(True, *STRATIFY)

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        deals = _deal(data, [self.test_size], self.n_repeats, rng, stratify=self.stratify)
        return Splits(
            "holdouts" if self.n_repeats > 1 else "single",
            data.n_rows,
            _part(deals, 0),
            n_repeats=self.n_repeats,
            stratified=self.stratify,
            notes=unit_notes(data),
        )

    def describe(self, splits: Outline) -> str:
        shares = f"{100 - 100 * self.test_size:.3g}/{100 * self.test_size:.3g}"
        return _described(splits, shares)


@dataclass(frozen=True)
class ThreeWay(Scheme):
    """Fit on a training part, choose a model on a validation part, and report it on a test part.

    Parameters
    ----------
    n_repeats : how many splits to draw.
    validation_size : the share of the rows on which the model is chosen.
    test_size : the share of the rows to test on.
    stratify : give every part the same mix of classes.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], ThreeWay(10)).after_selection()
    """

    key: ClassVar[str] = "three_way"
    label: ClassVar[str] = "Three-way split"
    when: ClassVar[str] = "To choose among many models and then judge the choice on rows that had no say."
    repeats_in: ClassVar[str] = "n_repeats"

    n_repeats: int = setting(20, *_REPEATS)
    validation_size: float = setting(
        0.25, "Validation share", "The share of the rows on which the model is chosen.", 0.01, 0.9
    )
    test_size: float = setting(0.25, *_TEST_SHARE)
    _: KW_ONLY
    stratify: bool = setting(True, *STRATIFY)

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        if self.validation_size + self.test_size > 0.95:
            raise InputError(
                "The validation and test shares leave too little to train on. Lower one of them."
            )
        deals = _deal(
            data, [self.test_size, self.validation_size], self.n_repeats, rng, stratify=self.stratify
        )
        return Splits(
            "three_way",
            data.n_rows,
            _part(deals, 0),
            train=_part(deals, 2),
            extra=_part(deals, 1),
            n_repeats=self.n_repeats,
            stratified=self.stratify,
            notes=unit_notes(data),
        )

    def describe(self, splits: Outline) -> str:
        shares = (1 - self.validation_size - self.test_size, self.validation_size, self.test_size)
        return _described(splits, "/".join(f"{100 * share:.3g}" for share in shares) + " three-way")


def _deal(
    data: Dataset, fractions: list[float], n_repeats: int, rng: np.random.Generator, *, stratify: bool
) -> list[Indices]:
    check_size(data, n_repeats)
    units, n_parts = Units.of(data), len(fractions) + 1
    deals: list[Indices] = []
    for _ in range(n_repeats):
        part = units.with_every_class(n_parts, lambda: units.shares(fractions, rng, stratify=stratify))
        if part is None:
            raise InputError(
                f"The rows cannot be divided into {n_parts} parts that can each be used: "
                f"{scarcity(data, units)}. Add such rows{'' if stratify else ', or stratify'}."
            )
        deals.append(part.astype(np.int8))
    return deals


def _part(deals: list[Indices], index: int) -> RowSets:
    return RowSets.of([np.flatnonzero(part == index) for part in deals])


def _described(splits: Outline, shares: str) -> str:
    kind = f"{'stratified ' * splits.stratified}{shares}"
    return f"one {kind} split" if splits.count == 1 else f"{splits.count:,} {kind} splits"
