"""The Validate page's answer and tabs, once there is a run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from assess_app import analyses, inputs, widgets
from assess_app.binding import view_of_several
from assess_app.deciding import bound_to
from assess_app.validate import cohort, planner
from assess_app.workspace import Workspace
from assess_core.analyses.cohort.decay import time_columns
from assess_core.analyses.complexity.stability import seconds_for
from assess_core.study.decisions import RECALIBRATIONS
from assess_core.study.study import Study

_OPENINGS = ("cohort", "drift", "by_group", "over_time", "sample_size")
"""The first of these that applies gives the page its answer."""
_LABELS = {
    "cohort": "Another cohort",
    "recalibration": "Recalibration",
    "drift": "Populations",
    "by_group": "Other centres",
    "over_time": "Over time",
    "sample_size": "Enough rows?",
    "stability": "Stability",
    "added_value": "Added value",
    "likelihood_ratios": "Likelihood ratios",
}


def show(workspace: Workspace, study: Study) -> None:
    special: dict[str, Callable[[], object]] = {
        "recalibration": partial(_show_recalibration, workspace, study),
        "stability": partial(_show_stability, study),
        "added_value": partial(_show_added_value, study),
    }
    usable = [name for name in _LABELS if not study.obstacle(name)]
    opening = next((name for name in _OPENINGS if name in usable), None)
    sections: dict[str, Callable[[], object]] = {}
    with st.container(key="unless_empty_answer"), widgets.errors_shown("info"):
        if opening:
            rest = analyses.show_opening(study, opening)
            # A cohort's notes say which of its rows were used, and how they were read.
            folds = study.cohort is None
            sections[_LABELS[opening]] = partial(analyses.show_rest, study, opening, rest, folds_notes=folds)
    with st.container(key="unless_empty_cohort"):
        with st.container(horizontal=True, vertical_alignment="center"):
            cohort.offer_upload(workspace, workspace.study)
            _choose_period(study)
        cohort.take_upload(workspace, workspace.study)
        if study.cohort:
            cohort.match_outcome(workspace, study, study.cohort)
    for name in (name for name in usable if name != opening):
        sections[_LABELS[name]] = special.get(name, partial(analyses.show_section, study, name))
    widgets.lazy_tabs(sections | {"Plan a study": planner.show}, f"validate.tab.{opening}")
    _show_how_to_get_more(study)


def _choose_period(study: Study) -> None:
    if columns := time_columns(study):
        bound = bound_to(study, "period")
        words: dict[str | None, str] = {None: "No periods"} if study.data.roles.time is None else {}
        words |= {name: f"Periods by {name}" for name in columns}
        in_force = replace(bound, value=bound.value or study.data.roles.time)
        inputs.select("Periods", words, in_force, width=260, **inputs.BARE)


def _show_recalibration(workspace: Workspace, study: Study) -> None:
    analyses.show_section(study, "recalibration")
    if study.choices.subject == workspace.study.choices.subject:
        inputs.segments("In the scored file", RECALIBRATIONS, bound_to(study, "recalibrate"))


def _show_stability(study: Study) -> None:
    st.caption("Refits the model on bootstrap samples, to show how much each prediction owes to chance.")
    basis = (study.model, study.given.fit_on, study.makes_calls and study.decision.threshold, study.level)
    analyses.show_on_request(
        study,
        "stability",
        basis,
        {},
        label="Refitting on resamples",
        button="Check the stability",
        seconds=partial(seconds_for, study.result, study.model),
    )


def _show_added_value(study: Study) -> None:
    data = study.data
    offered = [name for name in data.frame if name not in (*data.roles.special, *data.set_aside_columns)]
    bound = view_of_several("validate.block", offered)
    label = "The marker, or a block of columns"
    if block := inputs.several(st.multiselect, label, offered, bound, placeholder="Choose columns"):
        basis = (study.model, study.cut_off_was_chosen and study.decision.threshold, study.level)
        job = {"label": "Fitting with and without", "button": "Find the added value"}
        analyses.show_on_request(study, "added_value", basis, {"columns": block}, **job)


def _show_how_to_get_more(study: Study) -> None:
    hints = {
        "by_group": "**Other centres:** on Data, give the column of hospitals or regions the group role.",
        "over_time": "**Over time:** on Data, give a column of dates the time role.",
    }
    if lacking := [hint for name, hint in hints.items() if study.obstacle(name)]:
        st.caption("  \n".join(lacking))
