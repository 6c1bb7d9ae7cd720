"""Changing a study's decisions: what is refused, and what else changes with them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from assess_core.analyses import ANALYSES
from assess_core.analyses.subject import chosen_model
from assess_core.engine.refit import training_split
from assess_core.errors import InputError
from assess_core.study.decisions import KEYS, Decisions
from assess_core.study.state import StudyState
from assess_core.wording import unknown

AnyStudy = TypeVar("AnyStudy", bound=StudyState)


def with_changes(study: AnyStudy, changes: Mapping[str, Any]) -> AnyStudy:
    if strangers := changes.keys() - KEYS:
        raise InputError(unknown("decision", min(strangers), KEYS))
    if _sets_a_threshold(changes):
        changes = {"rule": "fixed", **changes}
    changed = study.with_decisions({**study.decisions, **changes})
    _check(changed, changes)
    if not study.has_model:
        return changed
    decided = _with_consequences(study, changed, changes)
    return study.with_decisions(decided.to_mapping(keeping=changed.decisions))


def _sets_a_threshold(changes: Mapping[str, Any]) -> bool:
    return changes.get("threshold") is not None


def _check(study: StudyState, changes: Mapping[str, Any]) -> None:
    given = study.given
    _ = study.verdict  # Refuses a judging that does not suit the run.
    for name in filter(None, (given.champion, given.challenger)):
        chosen_model(study.result, name)
    if "omit" in changes and (strangers := set(given.omit) - ANALYSES.keys()):
        raise InputError(unknown("analysis", min(strangers), ANALYSES))
    given.check_against(study.data.target)
    if given.fit_on == "training":
        training_split(study.result.plan)
    check_threshold(study, changes)


def check_threshold(study: StudyState, changes: Mapping[str, Any]) -> None:
    # A threshold just over 1 is how no row is flagged.
    is_off_scale = _sets_a_threshold(changes) and not 0 <= round(changes["threshold"], 1) <= 1
    if is_off_scale and study.has_model and study.sample.is_probability:
        raise InputError(
            f"{study.model} gives probabilities, so its threshold must be from 0 to 1. Write 20% as 0.2."
        )


def _with_consequences(before: StudyState, after: StudyState, changes: Mapping[str, Any]) -> Decisions:
    """A number that was set for one model, event or metric is not taken to another."""
    was, now, decided = before.choices, after.choices, after.given
    thresholds = decided.thresholds | {was.subject: was.threshold}
    if "threshold" in changes:
        thresholds[now.subject] = decided.threshold
    if _sets_a_threshold(changes):
        decided = replace(decided, model=now.model)
    if was.event != now.event and "prevalence" not in changes:
        decided = replace(decided, prevalence=None)
    if was.judging.metric != now.judging.metric and "margin" not in changes:
        decided = replace(decided, margin=None)
    return decided.with_thresholds(thresholds, now.subject)
