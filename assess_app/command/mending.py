"""The flags that mend a table, and the flags that would make a finding's fix."""

import argparse
import shlex
from typing import Any

from assess_app.command.flags import REPEATED, flag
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

    def add(name: str, values: str, meaning: str) -> None:
        names = tuple(values.split())
        group.add_argument(name, **REPEATED, nargs=len(names), metavar=names, help=meaning)

    group.add_argument(
        "--as-is",
        **REPEATED,
        metavar="NAME",
        help="turn off the automatic fixes and questions for a column, a check's code, or '*' for all",
    )
    add("--leave-out", "ROWS", "leave out rows, such as '3-7, 12', 'age > 120' or 'income is missing'")
    add(_FLAGS["missing"], "COLUMN CODE", "count a code, such as 999, as missing in this column")
    add(_FLAGS["merge"], "COLUMN LABEL INTO", "replace one label with another")
    add(_FLAGS["divide"], "COLUMN X", "divide a column by X, such as 100 for percentages")
    add(
        _FLAGS["part"],
        "COLUMN N",
        "add 'COLUMN (part)': each label without its first N pieces, or its last if N is negative. With -1, "
        "pump_07_3 gives pump_07",
    )
    add(
        _FLAGS["horizon"],
        "COLUMN X",
        "for survival data: predict the event by time X. COLUMN holds follow-up times or start dates",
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
        words.append(flag(fix.option))
    if fix.kind:
        words += ["--order", *fix.order] if fix.order else ["--kind", fix.kind]
    if fix.adds_log_models:
        words.append("--log-outcome")
    if fix.role:
        words += [_ROLE_FLAGS.get(fix.role, f"--{fix.role}"), ",".join(fix.columns)]
    return shlex.join(words)
