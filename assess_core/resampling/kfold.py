"""Cross-validation: every row is tested once in each repeat."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.parameters import setting
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import STRATIFY, Scheme, check_size
from assess_core.resampling.splits import RowSets, Splits
from assess_core.resampling.units import Units, parts, scarcity, unit_notes


@dataclass(frozen=True)
class KFold(Scheme):
    """K-fold cross-validation, repeated on fresh shuffles. Folds are fewer where a class is too rare.

    Parameters
    ----------
    n_folds : how many parts the rows are cut into.
    n_repeats : how often they are shuffled and cut anew.
    stratify : give every part the same mix of classes.
    shuffle : without it, each fold is a run of neighbouring rows.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], KFold(10, 5)).summary()
    """

    key: ClassVar[str] = "kfold"
    label: ClassVar[str] = "Cross-validation"
    when: ClassVar[str] = "The usual choice: every row is tested, and repeats steady the estimate."
    repeats_in: ClassVar[str] = "n_repeats"

    n_folds: int = setting(10, "Folds", "Each fold is tested once, on a model fitted to the others.", 2, 1000)
    n_repeats: int = setting(1, "Repeats", "How often the rows are shuffled and folded anew.", 1, 1000)
    _: KW_ONLY
    stratify: bool = setting(True, *STRATIFY)
    shuffle: bool = setting(True, "Shuffle", "Without it, each fold is a run of neighbouring rows.")

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        if self.n_repeats > 1 and not self.shuffle:
            raise InputError("Without shuffling, every repeat would be the same. Shuffle, or use one repeat.")
        check_size(data, self.n_repeats)
        units = Units.of(data)
        for n_folds in range(min(self.n_folds, int(units.holding.min())), 1, -1):
            # With a unit in each fold there is only one way to deal them.
            n_repeats = self.n_repeats if n_folds < units.count else 1
            if tests := self._deal(units, n_folds, n_repeats, rng if self.shuffle else None):
                break
        else:
            if units.holding.min() > 1 and not self.stratify:
                raise InputError("Unstratified, some fold would always lack a class. Stratify the folds.")
            raise InputError(
                f"The rows cannot be divided into folds that can each be scored: {scarcity(data, units)}. "
                "Add such rows, or choose another outcome."
            )
        notes = unit_notes(data)
        if n_folds < self.n_folds:
            by_scarcity = self.stratify or n_folds == units.holding.min()
            cause = scarcity(data, units) if by_scarcity else "they are not stratified"
            notes += (
                f"{n_folds} folds are used instead of {self.n_folds}: {cause}, "
                f"so with more folds some could not be scored.",
            )
        # Folds of one row are leave-one-out, where a mean of each fold's RMSE would be the MAE.
        layout = "rows" if n_folds == data.n_rows else "folds"
        return Splits(
            layout, data.n_rows, RowSets.of(tests), n_repeats=n_repeats, stratified=self.stratify, notes=notes
        )

    def _deal(
        self, units: Units, n_folds: int, n_repeats: int, rng: np.random.Generator | None
    ) -> list[Indices]:
        tests = []
        for _ in range(n_repeats):
            fold = units.with_every_class(n_folds, lambda: units.folds(n_folds, rng, stratify=self.stratify))
            if fold is None:
                return []
            tests += parts(fold, n_folds)
        return tests

    def describe(self, splits: Outline) -> str:
        repeated = f", repeated {splits.n_repeats} times" if splits.n_repeats > 1 else ""
        return f"{'stratified ' * splits.stratified}{splits.per_repeat}-fold cross-validation{repeated}"


@dataclass(frozen=True)
class GroupedKFold(KFold):
    """K-fold cross-validation that insists on a group role. Every other scheme honours one too.

    Parameters
    ----------
    n_folds, n_repeats, stratify, shuffle : as for `KFold`.

    Examples
    --------
    >>> assess(example("gums"), ["lda"], GroupedKFold(3)).summary()
    """

    key: ClassVar[str] = "grouped"
    label: ClassVar[str] = "Grouped cross-validation"
    when: ClassVar[str] = "When a customer or patient has several rows, which must never be on both sides."

    @classmethod
    def obstacle(cls, data: Dataset) -> str | None:
        if data.groups is None:
            return "Grouped splits need to know the groups. Give a column the group role."
        return None

    def describe(self, splits: Outline) -> str:
        grouped = "grouped," if splits.stratified else "grouped"
        return f"{grouped} {super().describe(splits)}"


@dataclass(frozen=True)
class FiveByTwo(Scheme):
    """Five repeats of two-fold cross-validation, which also allow Alpaydin's (1999) combined F test.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], FiveByTwo()).summary()
    """

    key: ClassVar[str] = "five_by_two"
    label: ClassVar[str] = "5x2 cross-validation"
    when: ClassVar[str] = "A cautious test between two learners in ten fits; halving makes it pessimistic."

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        splits = KFold(2, 5)._split(data, rng)
        if splits.n_repeats < 5:
            raise InputError(
                "Two rows or groups can be halved in only one way. Use cross-validation instead."
            )
        return replace(splits, layout="five_by_two")
