"""Typed parameters, from which widgets, command-line options and reports are built."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from numbers import Integral, Real
from typing import Any, TypeVar

import msgspec

from assess_core.errors import InputError
from assess_core.wording import quoted

Value = bool | int | float | str
T = TypeVar("T")
V = TypeVar("V", bool, int, float, str)


@dataclass(frozen=True)
class Parameter:
    """One setting of a model or a scheme. Its type is the type of its default."""

    label: str
    help: str
    default: Value
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    grid: tuple[Value, ...] = ()
    """The values tried by tuning, from the simplest model to the most flexible."""
    at_zero: str = ""
    """What 0 stands for, where it is no count."""

    def written(self, value: object) -> str:
        text = f"{value:g}" if isinstance(value, float) else str(value)
        return f"{self.label.lower()} {self.at_zero if self.at_zero and value == 0 else text}"

    def checked(self, name: str, value: object) -> Value:
        """`value` as a plain Python value, or an InputError that says what is allowed."""
        if isinstance(self.default, bool):
            if value in (True, False):
                return bool(value)
            allowed = "true or false"
        elif isinstance(self.default, str):
            if value in self.choices:
                return str(value)
            allowed = f"one of {quoted(self.choices)}"
        else:
            whole = isinstance(self.default, int)
            if isinstance(value, Integral if whole else Real) and self.low <= float(value) <= self.high:
                return int(float(value)) if whole else float(value)
            allowed = f"a {'whole ' if whole else ''}number from {self.low:,.10g} to {self.high:,.10g}"
        raise InputError(f"{name} must be {allowed}, not {value!r}.")


def setting(default: V, label: str, help: str, *bounds: float, choices: tuple[str, ...] = ()) -> V:
    """A dataclass field that carries its own Parameter."""
    low, high = bounds or (0, 0)
    parameter = Parameter(label, help, default, low, high, choices)
    return field(default=default, metadata={"parameter": parameter})


def parameters_of(described: Any) -> dict[str, Parameter]:
    """The Parameters of a dataclass, or of one of its instances, by field name."""
    return {item.name: item.metadata["parameter"] for item in fields(described) if item.metadata}


def typed(value: Any, kind: type[T], name: str) -> T:
    """Plain values, such as JSON's, as that type."""
    try:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=_as_plain), kind)
    except (msgspec.ValidationError, AttributeError) as error:
        raise InputError(f"The {name} cannot be {value!r}: {error}") from None


def _as_plain(value: Any) -> Any:
    """A pandas date, or a NumPy number or array."""
    return value.isoformat() if isinstance(value, datetime) else value.tolist()


def check_level(level: float) -> None:
    if not (isinstance(level, Real) and 0 < level < 1):
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
