"""The flags that say how a file is read, made from ReadOptions."""

import argparse
from dataclasses import fields
from typing import Any

from assess_app.command.flags import assignment, flag, labelled_help
from assess_core.reading import ReadOptions

_BY_KIND: dict[str, dict[str, Any]] = {
    "text": {"metavar": "TEXT"},
    "integer": {"type": int, "metavar": "N"},
    "boolean": {"action": argparse.BooleanOptionalAction},
    "list": {"action": "append", "metavar": "TEXT"},
    "mapping": {"action": "append", "metavar": "COLUMN=TYPE"},
}


def add_reading_arguments(parser: argparse.ArgumentParser, file: str = "the file") -> None:
    add = parser.add_argument_group(f"reading {file} (each is detected unless given)").add_argument
    for option in fields(ReadOptions):
        about = option.metadata
        meaning = labelled_help(option.name, about["label"], about["help"])
        add(flag(option.name), help=meaning, **_BY_KIND[about["kind"]])


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, as arguments for `read_table`."""
    options = {}
    for option in fields(ReadOptions):
        value = getattr(arguments, option.name)
        if value is not None and option.metadata["kind"] == "mapping":
            options[option.name] = dict(assignment(text, flag(option.name)) for text in value)
        elif value is not None:
            options[option.name] = value
    return options
