"""`--require`: the conditions of `run` and `score`, and the exit codes that they give."""

import argparse
import sys
from collections.abc import Sequence

from assess_app.command.flags import REPEATED
from assess_app.command.printing import printable
from assess_core.analyses.cohort.trial import trial_of
from assess_core.study.gate import BEATS_BASELINE, CHALLENGER, PROMISE, Condition, Ruling, overall, rulings
from assess_core.study.study import Study

_EXIT_CODES = {True: 0, False: 4, None: 5}


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("passing or failing, for unattended jobs").add_argument(
        "--require",
        **REPEATED,
        metavar="CONDITION",
        help=f"a bound on a metric, such as 'auc>=0.75'; {BEATS_BASELINE}; {PROMISE} (the model does as well "
        f"on new rows as expected); or {CHALLENGER} (it is no worse than the champion). The exit code is "
        f"{_EXIT_CODES[False]} if one is shown to fail, and {_EXIT_CODES[None]} if the rows cannot tell",
    )


def conditions_in(arguments: argparse.Namespace) -> list[Condition]:
    return [Condition.from_text(text) for text in arguments.require]


def announced(found: Sequence[Ruling]) -> int:
    """Print a line for each, and give the exit code."""
    for ruling in found:
        print(printable(str(ruling)), file=sys.stderr)
    return _EXIT_CODES[overall(found)]


def rulings_on_a_run(arguments: argparse.Namespace, study: Study) -> list[Ruling]:
    """A cohort judges every condition. A test file is the held-out rows, and a trial only of the promise."""
    found = []
    for condition in conditions_in(arguments):
        is_tried = study.has_model and (study.cohort or condition.text == PROMISE)
        found += rulings(study, [condition], trial_of(study) if is_tried else None)
    return found
