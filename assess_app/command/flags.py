"""What several groups of flags share."""

import argparse
from typing import Any

from assess_core.data.column_ranges import expand_ranges
from assess_core.errors import InputError
from assess_core.parameters import Parameter
from assess_core.reading import Table
from assess_core.wording import uncapitalised

REPEATED: dict[str, Any] = {"action": "append", "default": []}
COLUMNS: dict[str, Any] = REPEATED | {"metavar": "COLUMNS"}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def as_help(sentence: str) -> str:
    """A widget's help, in the style of argparse's own."""
    return uncapitalised(sentence).rstrip(".").replace("%", "%%")


def labelled_help(name: str, label: str, sentence: str) -> str:
    """With the widget's label first, unless the flag says the same."""
    is_the_flag = label.lower() == name.replace("_", " ")
    return as_help(sentence) if is_the_flag else f"{label.lower()}: {as_help(sentence)}"


def value_of(parameter: Parameter) -> dict[str, Any]:
    """The arguments of `add_argument` that read it."""
    if isinstance(parameter.default, bool):
        return {"action": argparse.BooleanOptionalAction}
    if parameter.choices:
        return {"choices": parameter.choices}
    return {"type": type(parameter.default), "metavar": "N" if isinstance(parameter.default, int) else "X"}


def assignment(text: str, given_to: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(f"{given_to} takes NAME=VALUE, not '{text}'.")
    return name, value


def columns_in(lists: list[str], table: Table) -> list[str]:
    return [name for text in lists for name in expand_ranges(text, table.frame.columns)]
