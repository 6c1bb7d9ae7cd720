"""Each centre is tested in turn, on a model fitted to all the others."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.resampling.given import parted_units_note
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import Scheme
from assess_core.resampling.splits import RowSets, Splits, others
from assess_core.resampling.units import parts

_MOST_GROUPS = 1000


@dataclass(frozen=True)
class LeaveGroupOut(Scheme):
    """Internal-external cross-validation: a split for each value of the dataset's `group`.

    Examples
    --------
    >>> Study(assess(example("gums"), ["ridge"], LeaveGroupOut())).analysis("by_group").tables["pooled"]
    """

    key: ClassVar[str] = "leave_group_out"
    label: ClassVar[str] = "Leave one group out"
    when: ClassVar[str] = "When rows come from several hospitals or regions, and the model must travel."

    @classmethod
    def obstacle(cls, data: Dataset) -> str | None:
        if data.groups is None:
            return "Leaving out a group needs to know the groups. Give the centre's column the group role."
        n_groups = int(data.groups.max()) + 1
        if n_groups < 2:
            return f"Every row has the same '{data.roles.group}', so no group is left to train on."
        if n_groups > _MOST_GROUPS or n_groups == data.n_rows:
            return f"'{data.roles.group}' has {n_groups:,} groups, which is too many. Use grouped folds."
        return None

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        assert data.groups is not None
        tests = parts(data.groups, int(data.groups.max()) + 1)
        notes = parted_units_note([(others(test, data.n_rows), test) for test in tests], data)
        return Splits("folds", data.n_rows, RowSets.of(tests), notes=notes)

    def describe(self, splits: Outline) -> str:
        return f"leaving out each of {splits.count:,} groups in turn"
