"""The folds that a file of predictions names."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from assess_core.data.dataset import Dataset
from assess_core.data.folds import repeat_in
from assess_core.resampling.given import is_stratified, layout_of
from assess_core.resampling.kfold import KFold
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import Scheme
from assess_core.resampling.splits import RowSets, Splits


@dataclass(frozen=True)
class OwnFolds(Scheme):
    """Any model that is fitted here trains on the rows outside each fold."""

    key: ClassVar[str] = "own_folds"
    label: ClassVar[str] = "The file's own folds"
    when: ClassVar[str] = (
        "For predictions from another tool's cross-validation, and models to set beside them."
    )

    @classmethod
    def obstacle(cls, data: Dataset) -> str | None:
        if data.folds is None:
            return "No column says which fold each row was held out in. Give one the fold role."
        labels = data.frame[data.roles.fold].iloc[data.folds.cells].unique()
        if len(labels) < 2:
            return (
                f"'{data.roles.fold}' names only one fold. Remove its fold role, so that all rows test at "
                "once."
            )
        repeats = repeat_in(pd.Series(labels))
        if data.case_column is None and repeats is not None and repeats.any():
            return (
                f"'{data.roles.fold}' names several repeats, but no column says which rows are the same "
                "case, so each would count several times. Give that column the ID role."
            )
        return None

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        assert data.folds is not None
        tests = RowSets(
            data.folds.rows.astype(np.int32), np.append(0, np.bincount(data.folds.splits).cumsum())
        )
        layout, n_repeats = layout_of(tests, data.n_rows) or ("holdouts", len(tests))
        stratified = layout != "rows" and is_stratified(tests, data)
        return Splits(layout, data.n_rows, tests, n_repeats=n_repeats, stratified=stratified)

    def describe(self, splits: Outline) -> str:
        if splits.per_repeat == 1:
            return f"the file's own {splits.count:,} splits"
        return f"the file's own {KFold().describe(splits)}"
