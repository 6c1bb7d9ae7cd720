"""Schemes that draw nothing at random: a separate test file, and all rows for existing scores."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.resampling.given import parted_units_note
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import Scheme
from assess_core.resampling.splits import RowSets, Splits


@dataclass(frozen=True)
class TestFile(Scheme):
    """Fit on the dataset's own rows and test on those given to it as `test`.

    Examples
    --------
    >>> loans = example("credit").frame
    >>> assess(Dataset(loans[:700], "credit_risk", test=loans[700:]), ["lda"], TestFile()).summary()
    """

    __test__ = False  # Not a test case, whatever pytest makes of its name.
    key: ClassVar[str] = "test_file"
    label: ClassVar[str] = "Separate test file"
    when: ClassVar[str] = "When rows from another time or place were kept for a final check."

    @classmethod
    def obstacle(cls, data: Dataset) -> str | None:
        if data.first_test_row is None:
            return "There is no test file. Add one beside the main table."
        if not data.rows[0] < data.first_test_row <= data.rows[-1]:
            return "Every row of one of the two files was set aside. Both need rows with an outcome."
        return None

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        first = int(np.searchsorted(data.rows, data.first_test_row or 0))
        train, test = np.arange(first), np.arange(first, data.n_rows)
        return Splits(
            "single", data.n_rows, RowSets.of([test]), notes=parted_units_note([(train, test)], data)
        )

    def describe(self, splits: Outline) -> str:
        return f"a separate test file of {splits.n_tested:,} rows"


@dataclass(frozen=True)
class AllRows(Scheme):
    """Every row is a test row. Only existing scores can be judged so."""

    key: ClassVar[str] = "all_rows"
    label: ClassVar[str] = "All rows, nothing fitted"
    when: ClassVar[str] = "For existing scores alone, provided that they were not built on these rows."

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        return Splits("single", data.n_rows, RowSets.of([np.arange(data.n_rows)]))

    def describe(self, splits: Outline) -> str:
        return f"direct evaluation on all {splits.n_rows:,} rows"
