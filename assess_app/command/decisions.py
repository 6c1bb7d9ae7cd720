"""The flags of `run` that become a study's decisions: how models are judged, and how one is used."""

import argparse
from dataclasses import replace
from typing import Any

from assess_app.command.flags import REPEATED, as_help, assignment, flag, value_of
from assess_app.command.outputs import report_decisions
from assess_core.engine.plan import Plan
from assess_core.engine.refit import training_split
from assess_core.errors import InputError
from assess_core.inference.estimates import AUC_METHODS
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.options import configured
from assess_core.outcomes import Outcome, Prediction
from assess_core.parameters import parameters_of
from assess_core.study.decisions import RULES, Decisions, Judging
from assess_core.wording import unknown

_JUDGING = ("metric", "threshold", "band", "method", "average", "power", "negligible", "level")
_DECIDED = (
    "model",
    "threshold",
    *parameters_of(Decisions),
    "prevalence",
    "event",
    "champion",
    "challenger",
    "margin",
    "coverage",
    "tolerance",
)


def add_decision_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("comparing the models").add_argument
    metrics = [key for key, metric in METRICS.items() if metric.picks_winner]
    add(
        "--metric",
        choices=metrics,
        metavar="KEY",
        help=f"what ranks the models: {', '.join(metrics)} (default: the usual one for the outcome)",
    )
    add("--level", type=float, default=0.95, metavar="X", help="the confidence level (default: 0.95)")
    add("--negligible", type=float, metavar="X", help="the largest difference in the metric that is ignored")
    add(
        "--thresholds",
        nargs="+",
        default=[],
        metavar="NAME=X",
        help="a threshold for each model or score, if the metric needs one",
    )
    add("--average", metavar="HOW", help="for a per-class metric: macro, weighted, or the name of one class")
    add(
        "--power",
        type=float,
        metavar="X",
        help="the Tweedie power (default: 1 for counts, else 1.5)",
    )
    add("--band", type=float, nargs=2, metavar=("FROM", "TO"), help="the partial AUC's range of specificity")
    add("--method", choices=AUC_METHODS, help="the confidence interval for the AUC of a single test set")
    add("--permutations", type=int, metavar="N", help="add a permutation test with N shuffles")
    add("--champion", metavar="NAME", help="the model that is now in use")
    add("--challenger", metavar="NAME", help="the one that may replace it (default: the best of the others)")
    add(
        "--margin", type=float, metavar="X", help="how much worse the challenger may be (default: negligible)"
    )

    add = parser.add_argument_group("using a model, in the report and in later scoring").add_argument
    add("--model", metavar="NAME", help="the model to use (default: the recommended one)")
    add("--threshold", type=float, metavar="X", help="flag rows from this value; also used by the metric")
    for name, parameter in parameters_of(Decisions).items():
        meaning = f"{as_help(parameter.help)} (default: {parameter.default})"
        if name in RULES:
            meaning = f"with --rule {name}: {meaning}"
        add(flag(name), help=meaning, **value_of(parameter))
    add(
        "--prevalence",
        type=float,
        metavar="X",
        help="the share of events in the population, if the table over- or under-samples them",
    )
    add("--event", metavar="CLASS", help="with three or more classes: the one to flag")
    add(
        "--cost",
        **REPEATED,
        nargs=3,
        metavar=("CLASS", "CALL", "X"),
        help="with three or more classes: predicting CALL for a row of CLASS costs X",
    )
    add("--coverage", type=float, metavar="X", help="for a number: add prediction intervals, such as 0.9")
    add("--tolerance", type=float, metavar="X", help="for a number: the largest acceptable error")


def decisions_from(arguments: argparse.Namespace, plan: Plan) -> dict[str, Any]:
    """Checked before the run, since a mistake that shows only in the output would cost every fit."""
    judging = _judging(arguments, plan.data.target)
    _check_names(arguments, judging, plan)
    extra = {}
    if arguments.permutations is not None:
        extra["permutation_test"] = {"n_permutations": arguments.permutations}
    given = {name: value for name in _DECIDED if (value := getattr(arguments, name)) is not None}
    decisions = Decisions(
        **given, **report_decisions(arguments, extra), costs=arguments.cost, judging=judging
    )
    if decisions.fit_on == "training":
        training_split(plan)
    decisions.check_against(plan.data.target)
    return decisions.to_mapping(keeping=given)


def _judging(arguments: argparse.Namespace, outcome: Outcome) -> Judging:
    thresholds = dict(map(_own_threshold, arguments.thresholds))
    judging = Judging(
        **{name: getattr(arguments, name) for name in _JUDGING}, thresholds=tuple(thresholds.items())
    )
    metric = configured(
        judging.metric or outcome.metrics[0],
        outcome,
        thresholds=thresholds,
        band=judging.band,
        average=judging.average,
        power=judging.power,
    )
    if not metric.uses_threshold:
        judging = replace(judging, threshold=None)
        if arguments.threshold is not None and arguments.rule not in (None, "fixed"):
            raise InputError(f"--rule {arguments.rule} chooses the threshold. Leave out --threshold.")
    if arguments.threshold is not None:
        outcome.require(Prediction.CLASSES, "--threshold")
    return judging


def _check_names(arguments: argparse.Namespace, judging: Judging, plan: Plan) -> None:
    models = [item.name for item in plan.candidates]
    for name in (arguments.model, arguments.champion, arguments.challenger, *dict(judging.thresholds)):
        if name not in (None, *models):
            raise InputError(unknown("model", name, models))
    if arguments.event not in (None, *plan.data.classes):
        raise InputError(unknown("class", arguments.event, plan.data.classes))


def _own_threshold(text: str) -> tuple[str, float]:
    name, value = assignment(text, "--thresholds")
    try:
        return name, float(value)
    except ValueError:
        raise InputError(f"--thresholds takes a number, as in radius=15, not '{text}'.") from None
