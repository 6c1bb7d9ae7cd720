"""Refusing, before any fit, what would otherwise fail or be passed over after all of them."""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assess_app.command.cohort import with_cohort_from
from assess_app.command.outputs import asked_analyses, cases_asked_for
from assess_app.command.requiring import conditions_in
from assess_core.analyses import recipe_for
from assess_core.analyses.cohort.decay import check_period
from assess_core.analyses.cohort.trial import trial_obstacle
from assess_core.analyses.explanation.case import row_of
from assess_core.analyses.ranges.intervals import ranges_for
from assess_core.assessment import Assessment
from assess_core.data.source import Source
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import score_predictions
from assess_core.errors import InputError
from assess_core.inference.model_run import yardstick
from assess_core.inference.permutation import MOST_PERMUTATIONS
from assess_core.inference.selection import negligible_for
from assess_core.models.candidates import Model
from assess_core.models.resolving import resolve
from assess_core.study.deciding import check_threshold
from assess_core.study.sql import sql_obstacle
from assess_core.study.study import Study


def rehearse(arguments: argparse.Namespace, plan: Plan, decisions: Mapping[str, Any], source: Source) -> None:
    """Put the arguments to a study in which a constant stands in for every model that is yet to be fitted."""
    if arguments.permutations is not None and not 1 <= arguments.permutations <= MOST_PERMUTATIONS:
        raise InputError(f"--permutations must be from 1 to {MOST_PERMUTATIONS:,}.")
    predictions = {model.name: yardstick(plan).predictions for model in plan.models}
    predictions |= {score.name: score_predictions(score, plan.data, plan.splits) for score in plan.scores}
    stand_in = Study(Assessment(plan, predictions), decisions, source=source)
    evidence = stand_in.evidence  # Refuses a method that does not suit the splits.
    if arguments.negligible is not None:
        negligible_for(evidence, arguments.negligible)
    contenders = [name for name in stand_in.result.names if name not in evidence.baselines]
    refusals = []
    # Until the verdict, any contender may turn out to be the model, so one that suits is enough.
    for name in [arguments.model] if arguments.model else contenders or evidence.baselines:
        try:
            chosen = stand_in.with_decisions({**decisions, "model": name})
            check_threshold(chosen, decisions)
            _rehearse_as_chosen(arguments, chosen)
            return
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _rehearse_as_chosen(arguments: argparse.Namespace, study: Study) -> None:
    study = with_cohort_from(arguments, study)
    check_requests(arguments, study)
    check_coverage(study)
    for condition in conditions_in(arguments):
        condition.check_against(study, has_new_rows=not trial_obstacle(study))


def check_requests(arguments: argparse.Namespace, study: Study) -> None:
    """Of the flags that `run` and `report` share. It fits nothing."""
    asked = asked_analyses(arguments)
    for name in asked:
        if reason := study.obstacle(name):
            raise InputError(f"'{recipe_for(name).title}' cannot be made. {reason}")
    if arguments.card:
        study.require("points")
    if arguments.sql and (reason := sql_obstacle(study)):
        raise InputError(reason)
    if arguments.period:
        check_period(study)
    study.data.require(arguments.gaps)
    for case in cases_asked_for(arguments):
        row_of(study.data, **case)
    if arguments.added_value and isinstance(study.candidate, Model):
        resolve([replace(study.candidate, columns=asked["added_value"]["columns"])], study.data)


def check_coverage(study: Study) -> None:
    if study.given.coverage:
        ranges_for(study.sample, study.given.coverage)
