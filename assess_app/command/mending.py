"""The flags that mend a table, and the flags that would make a finding's fix."""

import argparse
import shlex
from typing import Any

from assess_core.data.checks import Finding, Fix
from assess_core.data.mends import Mend, as_arguments

_FLAGS = {
    "missing": "--missing-code",
    "merge": "--merge-labels",
    "part": "--part",
    "divide": "--divide",
    "horizon": "--horizon",
}
_ROLE_FLAGS = {"ignored": "--exclude", "existing score": "--scores"}


def add_mending_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("cleaning up the table (each may be given more than once)")

    def add(name: str, meaning: str, *values: str) -> None:
        group.add_argument(name, action="append", default=[], nargs=len(values), metavar=values, help=meaning)

    group.add_argument(
        "--as-is",
        action="append",
        default=[],
        metavar="NAME",
        help="apply nothing to this column and ask nothing about it; also a finding's code, or '*' for all",
    )
    add("--leave-out", "such as '3-7, 12', 'age > 120' or 'income is missing'", "ROWS")
    add(_FLAGS["missing"], "count this code as a missing value in one column", "COLUMN", "CODE")
    add(_FLAGS["merge"], "give one label's rows another label", "COLUMN", "LABEL", "INTO")
    add(_FLAGS["divide"], "such as by 100, for percentages", "COLUMN", "X")
    add(_FLAGS["part"], "add 'COLUMN (part)': with -1, pump_07_3 gives pump_07", "COLUMN", "N")
    add(
        _FLAGS["horizon"],
        "predict the event by time X; COLUMN holds the durations, or the start dates",
        "COLUMN",
        "X",
    )


def mending_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """As arguments for Dataset."""
    mends = [
        *(Mend("merge", *values) for values in arguments.merge_labels),
        *(Mend("missing", *values) for values in arguments.missing_code),
        *(Mend("divide", *values) for values in arguments.divide),
        *(Mend("part", *values) for values in arguments.part),
        *(Mend("horizon", *values) for values in arguments.horizon),
    ]
    return as_arguments(mends) | {"leave_out": [rule for (rule,) in arguments.leave_out]}


def as_is_flags(finding: Finding) -> str:
    return shlex.join(word for name in finding.as_is for word in ("--as-is", name))


def as_flags(fix: Fix) -> str:
    words: list[str] = []
    for mend in () if fix.option else fix.mends:
        if mend.kind == "leave_out":
            words += ["--leave-out", mend.rule]
        elif mend.kind == "types":
            words += ["--types", f"{mend.column}={mend.value}"]
        else:
            words += filter(None, [_FLAGS[mend.kind], mend.column, mend.value, mend.into])
    if fix.option:
        words.append(f"--{fix.option.replace('_', '-')}")
    if fix.kind:
        words += ["--order", *fix.order] if fix.order else ["--kind", fix.kind]
    if fix.adds_log_models:
        words.append("--log-outcome")
    if fix.role:
        words += [_ROLE_FLAGS.get(fix.role, f"--{fix.role}"), ",".join(fix.columns)]
    return shlex.join(words)
