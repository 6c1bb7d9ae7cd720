"""What a check reports, and the change that would mend it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.arguments import COLUMN_ROLES, Roles
from assess_core.data.mends import Mend, as_arguments, leaving_out
from assess_core.data.roles import Role
from assess_core.outcomes import Kind
from assess_core.wording import quoted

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
    kind: Kind | None = None
    order: tuple[str, ...] = ()
    """The kind of outcome that it sets, with the order of any grades."""
    adds_log_models: bool = False
    """Whether it changes the plan instead, by adding models with `log_outcome=True`."""

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of Dataset that make the fix."""
        given = as_arguments(self.mends)
        if self.kind:
            given["kind"] = self.kind
        if self.order:
            given["order"] = self.order
        if self.role in ("ignored", "existing score"):
            return given | {"exclude": list(self.columns)}
        return given | ({self.role: self.columns[0]} if self.role else {})

    def made_on(self, roles: Roles) -> Roles:
        """For a fix that makes mends, sets the kind, finds a role or takes columns from the predictors."""
        roles = roles.with_mends(self.mends)
        if self.kind:
            return replace(roles, kind=self.kind, order=self.order)
        if self.role in COLUMN_ROLES:
            given: dict[str, Any] = {self.role: self.columns[0]}
            return replace(roles, **given)
        return replace(roles, exclude=(*roles.exclude, *self.columns)) if self.role else roles


@dataclass(frozen=True)
class Finding:
    """Its fix is applied, or asked about, or merely offered. `code` is stable; docs/checks.md lists them."""

    code: str
    severity: Severity
    message: str
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    """Positions in the frame, from 0: the first 1,000 concerned. The message counts them all."""
    fix: Fix | None = None
    done: str = ""
    """Where the evidence is clear and the fix loses little: the line that says that it was applied."""
    question: str = ""
    """Where only the user can know. Yes leaves the table as it is, and no makes the fix."""

    def __str__(self) -> str:
        return self.message

    @property
    def is_applied(self) -> bool:
        return self.message == self.done

    def as_applied(self) -> "Finding":
        return replace(self, severity="info", message=self.done)

    @property
    def as_is(self) -> tuple[str, ...]:
        """What the argument of that name takes to undo it, or to answer yes."""
        is_about_rows = self.fix is not None and not self.fix.columns
        return (self.code,) if is_about_rows else self.columns

    def is_declined_by(self, roles: Roles) -> bool:
        names_its_columns = bool(self.as_is) and set(roles.as_is).issuperset(self.as_is)
        return self.code in roles.as_is or names_its_columns


def known_in_time(*columns: str) -> str:
    return f"{'Is' if len(columns) == 1 else 'Are'} {quoted(columns, most=4)} known before the outcome is?"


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
