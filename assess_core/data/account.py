"""The account of a table's rows: which are in use, and how many were set aside for each reason."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_labels, as_numbers, is_known, is_number
from assess_core.data import horizon
from assess_core.data.arguments import Roles
from assess_core.data.folds import REPEATS, case_labels
from assess_core.data.mends import Mend
from assess_core.errors import InputError
from assess_core.wording import quoted

if TYPE_CHECKING:
    from assess_core.data.dataset import Dataset


@dataclass(eq=False)
class RowAccount:
    """A row is counted under the first reason that sets it aside."""

    frame: pd.DataFrame
    rows: Indices
    counts: dict[str, int]

    def set_aside(self, unwanted: Mask, reason: str) -> None:
        """`unwanted` follows the rows still in use."""
        if unwanted.all():
            raise InputError(f"No row can be used, since every row has {reason}. Choose another column.")
        if unwanted.any():
            self._drop(unwanted, reason)

    def leave_out(self, covered: Iterable[tuple[Mend, Mask]], asked: Roles) -> None:
        """A mend that covers no row is counted too, so that its owner sees that."""
        for mend, rows in covered:
            if (unwanted := rows[self.rows]).all():
                raise InputError(f"That would leave no row, since all are covered by: {mend.rule}.")
            self._drop(unwanted, mend.reason if mend in asked.mends else "not a case of its own")

    def set_aside_incomplete(self, roles: Roles, *, needs_an_outcome: bool) -> None:
        needed = ("group", "time", "weight", "fold", "exposure")
        for role in ("outcome", *needed) if needs_an_outcome else needed:
            if (name := getattr(roles, role)) is not None:
                self.set_aside(~is_known(self._series(name)).to_numpy(), f"no {role} in '{name}'")
        if (name := roles.weight) is not None:
            weights = self._series(name)
            if not is_number(weights) or (weights < 0).any():
                raise InputError(f"The weights in '{name}' must be numbers, none of them negative.")
            self.set_aside((weights == 0).to_numpy(bool), f"a weight of zero in '{name}'")

    def set_aside_repeats(self, cases: Indices, case_column: str, outcome: str) -> None:
        """Keep each case's first row. `cases` has a label for each row of the frame."""
        labels, outcomes = pd.Series(cases[self.rows]), self._series(outcome).reset_index(drop=True)
        if (mixed := outcomes.groupby(labels).transform("nunique").to_numpy() > 1).any():
            examples = quoted(as_labels(self._series(case_column)[mixed]).unique(), most=3)
            raise InputError(
                f"Rows with the same '{case_column}' have different outcomes ({examples}), so they are "
                "not repeats of one case. If they are one customer's or patient's, give that column the "
                "group role."
            )
        self.set_aside(labels.duplicated().to_numpy(), REPEATS)

    def _series(self, name: str) -> "pd.Series":
        return self.frame[name].iloc[self.rows]

    def _drop(self, unwanted: Mask, reason: str) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + int(unwanted.sum())
        self.rows = self.rows[~unwanted]


def account_of(data: "Dataset") -> RowAccount:
    """For a dataset in the making, which has its frame and any follow-up."""
    frame, roles = data.frame, data.roles
    account = RowAccount(frame, np.arange(len(frame)), {})
    account.leave_out(data.left_out, data.asked)
    # A row need not be lost for lacking a group that nobody asked for.
    account.set_aside_incomplete(replace(roles, group=data.asked.group), needs_an_outcome=data.has_labels)
    if follow_up := data.follow_up:
        times, _ = horizon.times_and_statuses(follow_up, frame[data.outcome], frame)
        account.set_aside(np.isnan(times[account.rows]), f"no time of follow-up in '{follow_up.column}'")
        horizon.check_times(follow_up, times[account.rows], account.rows)
    if roles.time:  # A placeholder that is written as text shows only once it is read.
        times = as_times(frame[roles.time].iloc[account.rows])
        account.set_aside(np.isnan(times), f"no time in '{roles.time}'")
    if data.case_column is not None:
        account.set_aside_repeats(case_labels(frame, data.case_column), data.case_column, data.outcome)
    return account


def as_times(column: "pd.Series") -> Floats:
    if isinstance(column.dtype, pd.PeriodDtype) or column.dtype.kind == "m":
        column = column.rank(method="dense")
    if not (is_number(column) or pd.api.types.is_datetime64_any_dtype(column)):
        try:
            column = pd.to_datetime(column, format="ISO8601")
        except (ValueError, TypeError):
            raise InputError(
                f"The time column '{column.name}' must hold numbers or dates, such as 2024-03-31."
            ) from None
    return as_numbers(column)
