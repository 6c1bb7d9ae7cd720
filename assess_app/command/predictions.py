"""The flags of `run` that bring predictions made elsewhere."""

import argparse
import shlex
from collections.abc import Mapping

from assess_app.command.flags import REPEATED
from assess_app.command.reading import reading_options
from assess_core.errors import InputError
from assess_core.imported.gathering import Gathered, gather
from assess_core.imported.layout import UnclearLayoutError
from assess_core.models.predicted import Predicted
from assess_core.reading import Table, read_table


def add_prediction_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("predictions made in another tool").add_argument
    add("--predictions", action="store_true", help="the file holds predictions: find and judge them all")
    add("--join", **REPEATED, metavar="FILE", help="another file of predictions, joined by ID")
    add(
        "--layout",
        **REPEATED,
        nargs=2,
        metavar=("COLUMN", "USE"),
        help="say what a column holds, as in --layout p1 'probability of yes'",
    )
    add(
        "--predicted",
        **REPEATED,
        metavar="[NAME=]COLUMN",
        help="judge one model's predictions; for a column per class, NAME=CLASS:COLUMN,CLASS:COLUMN,...",
    )


def gathered_files(arguments: argparse.Namespace, table: Table) -> Gathered | None:
    """The files as one wide table. The roles that were found fill in those that were not given."""
    if not (arguments.predictions or arguments.join or arguments.layout):
        return None
    more = [(path, read_table(path, **reading_options(arguments)).frame) for path in arguments.join]
    named = {arguments.outcome: "outcome", arguments.identifier: "case", arguments.fold: "fold"}
    named |= {column: f"follow-up to {time}" for column, time in arguments.horizon}
    layout = {column: use for column, use in named.items() if column}
    layout |= dict(arguments.layout)
    try:
        gathered = gather(
            [(arguments.file, table.frame), *more], layout, proposes_the_kind=not arguments.kind
        )
    except UnclearLayoutError as unclear:
        raise InputError(unclear.asking(_as_flags)) from None
    found = gathered.roles
    arguments.identifier, arguments.fold = found.identifier, found.fold
    for role in ("outcome", "group", "exposure", "weight"):
        setattr(arguments, role, getattr(arguments, role) or getattr(found, role))
    if not (arguments.kind or arguments.order or arguments.positive):
        arguments.kind, arguments.order, arguments.positive = found.kind, found.order, found.positive
    if found.horizon and not arguments.horizon:
        arguments.horizon = [(found.horizon.column, found.horizon.value)]
    codes = ((mend.column, mend.value) for mend in found.mends if mend.kind == "missing")
    arguments.missing_code = [*arguments.missing_code, *codes]
    arguments.as_is = [*arguments.as_is, *found.as_is]
    return gathered


def _as_flags(uses: Mapping[str, str]) -> str:
    return shlex.join(word for column, use in uses.items() for word in ("--layout", column, use))


def predicted_from(text: str) -> Predicted:
    name, _, columns = text.rpartition("=")
    pairs = [entry.partition(":")[::2] for entry in columns.split(",")]
    return Predicted(dict(pairs) if name and all(column for _, column in pairs) else columns, name=name)
