"""What a Dataset is told about its columns."""

from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Final

from assess_core.cells import as_label
from assess_core.data.mends import MEND_KINDS, Mend, as_arguments
from assess_core.errors import InputError
from assess_core.outcomes import Kind

COLUMN_ROLES = ("group", "time", "weight", "segment", "identifier", "fold", "exposure")
"""The roles, besides the outcome, that one column at most can have."""
PROPOSED: Final = "auto"
"""In place of a kind of outcome: the one that its values suggest."""


@dataclass(frozen=True)
class Roles:
    """The arguments that a Dataset was given, apart from its frames."""

    outcome: str
    positive: Any = None
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    kind: Kind | None = None
    group: str | None = None
    time: str | None = None
    weight: str | None = None
    segment: str | None = None
    identifier: str | None = None
    mends: tuple[Mend, ...] = ()
    fold: str | None = None
    censored: Any = None
    exposure: str | None = None
    order: tuple[str, ...] = ()
    as_is: tuple[str, ...] = ()
    """Columns, and codes of findings, for which nothing is applied or asked."""

    EVERYTHING: ClassVar[str] = "*"

    @property
    def arguments(self) -> dict[str, Any]:
        others = {name: value for name, value in vars(self).items() if name != "mends"}
        return others | as_arguments(self.mends)

    @property
    def leaves_everything_as_is(self) -> bool:
        return self.EVERYTHING in self.as_is

    @property
    def named_kind(self) -> Kind | None:
        return None if self.kind == PROPOSED else self.kind

    @property
    def horizon(self) -> Mend | None:
        horizons = [mend for mend in self.mends if mend.kind == "horizon"]
        if len(horizons) > 1:
            raise InputError("There can be only one horizon. Name one column of follow-up times.")
        return next(iter(horizons), None)

    def with_mends(self, mends: Iterable[Mend]) -> "Roles":
        """In place of any earlier ones that said something else of the same thing."""
        latest = {mend.subject: mend for mend in (*self.mends, *mends)}
        return replace(
            self, mends=tuple(sorted(latest.values(), key=lambda mend: MEND_KINDS.index(mend.kind)))
        )

    @property
    def special(self) -> list[str]:
        """The columns that have a role other than predictor."""
        names = (self.outcome, *(getattr(self, role) for role in COLUMN_ROLES))
        return [name for name in names if name is not None]


def column_name(name: object) -> str:
    if not isinstance(name, Hashable):
        raise InputError(f"Give a column's name, not a {type(name).__name__}. Put any values in the frame.")
    return str(name)


def names(columns: Iterable[str] | None) -> tuple[str, ...]:
    """Column names without repeats; a lone name counts as a list of one."""
    if columns is None:
        return ()
    several = isinstance(columns, Iterable) and not isinstance(columns, str)
    return tuple(dict.fromkeys(map(column_name, columns if several else [columns])))


def grades_in(order: Iterable[object] | None) -> tuple[str, ...]:
    if isinstance(order, str | Set) or not isinstance(order, Iterable | None):
        raise InputError(
            f"order takes a list of the grades, such as ['low', 'middle', 'high'], not {order!r}."
        )
    return () if order is None else tuple(map(as_label, order))
