"""What a check reports, and the change that would mend it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.mends import Mend, as_arguments, leaving_out
from assess_core.data.roles import Role

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
MOST_ROWS_NAMED = 1000


@dataclass(frozen=True)
class Fix:
    """Make the `mends`, and give `columns` the `role`.

    Where there is a `type` to read them as, or an `option` to turn on, `read_table` can do it instead.
    """

    label: str
    columns: tuple[str, ...]
    role: Role | None = None
    type: str | None = None
    option: str | None = None
    mends: tuple[Mend, ...] = ()
    adds_log_models: bool = False
    """Whether it changes the plan instead, by adding models with `log_outcome=True`."""

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of Dataset that make the fix."""
        given = as_arguments(self.mends)
        if self.role in ("ignored", "existing score"):
            return given | {"exclude": list(self.columns)}
        return given | ({self.role: self.columns[0]} if self.role else {})


@dataclass(frozen=True)
class Finding:
    """`code` is stable; docs/checks.md lists them. An "info" is a note, not an alarm."""

    code: str
    severity: Severity
    message: str
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    """Positions in the frame, from 0: the first 1,000 concerned. The message counts them all."""
    fix: Fix | None = None

    def __str__(self) -> str:
        return self.message


def ignoring(*columns: str) -> Fix:
    return Fix("Ignore this column" if len(columns) == 1 else "Ignore these columns", columns, role="ignored")


def dropping(rows: Indices) -> Fix:
    return Fix(
        "Leave out this row" if len(rows) == 1 else "Leave out these rows", (), mends=(leaving_out(rows),)
    )


def first_rows(rows: Indices) -> tuple[int, ...]:
    return tuple(np.asarray(rows)[:MOST_ROWS_NAMED].tolist())


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
