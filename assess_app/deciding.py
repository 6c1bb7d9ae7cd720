"""Widgets that show one of the study's decisions and send an edit to it, on any page."""

from functools import partial
from typing import Any

from assess_app import inputs, session
from assess_app.binding import Bound
from assess_core.analyses.ranges.intervals import USUAL_COVERAGE
from assess_core.analyses.subject import usable_models
from assess_core.study.study import Study


def decide(key: str, value: Any) -> None:
    session.current().decide(f"the change of {key.replace('_', ' ')}", **{key: value})


def bound_to(study: Study, key: str) -> Bound:
    return Bound(f"decide.{key}", getattr(study.choices, key), partial(decide, key), id(study.result))


def choose_model(study: Study) -> None:
    names = {name: name for name in usable_models(study.result)}
    if study.verdict.beats_baseline:
        names = inputs.marking(study.verdict.recommended, {name: f"Use {name}" for name in names})
    inputs.select("Model", names, bound_to(study, "model"), width=290, **inputs.BARE)


def choose_coverage(study: Study) -> None:
    usual = (0.5, 0.8, USUAL_COVERAGE, 0.95, 0.99, *filter(None, [study.given.coverage]))
    words = {None: "No ranges"} | {share: f"{share * 100:g}% ranges" for share in sorted(usual)}
    meaning = "Adds the columns lower and upper, between which this share of outcomes is expected to lie."
    inputs.select("In the scored file", words, bound_to(study, "coverage"), width=200, help=meaning)
