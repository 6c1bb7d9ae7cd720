"""A second file to validate on: taking it in, and matching its outcome to the study's."""

from functools import partial

import streamlit as st

from assess_app import inputs, running, widgets
from assess_app.binding import view
from assess_app.choices import File
from assess_app.data.reading import overrides
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.cohort import Cohort
from assess_core.study import recoding
from assess_core.study.study import Study

_FILE = "validate.file"
_MOST_LABELS = 12


def _use(workspace: Workspace, file: File) -> None:
    workspace.view[_FILE] = file


def offer_upload(workspace: Workspace, study: Study) -> None:
    label = "Validate on another file" if study.cohort else "Validate on a second file"
    # A new key closes it, once a file is taken and again once it is judged.
    stage = hash((id(workspace.view.get(_FILE)), study.cohort and study.cohort.name))
    with st.popover(label, icon=":material/upload_file:", key=f"validate.upload.{stage}"):
        st.caption("Another site or a later period, with the same columns. Without outcomes, it shows drift.")
        if inputs.uploader("A second cohort", partial(_use, workspace)):
            st.rerun()
    if study.cohort:
        label = literal(f"Remove {study.cohort.name}")
        inputs.button(label, workspace.validate_on, None, icon="close", type="tertiary")


def take_upload(workspace: Workspace, study: Study) -> None:
    if (file := workspace.view.get(_FILE)) is None:
        return
    with widgets.errors_shown(title=literal(f"{file.name} cannot be used")):
        if validated := running.computed(
            (_FILE, file, study.result, study.model),
            lambda runtime: study.on(runtime).validate(file.opened(), name=file.name, **file.overrides),
            label="Scoring the second file",
            button=literal(f"Validate on {file.name}"),
        ):
            with workspace.lock:
                workspace.view.pop(_FILE, None)
                workspace.validate_on(validated.cohort)
            st.rerun()
    with st.expander("Read it another way"):
        overrides("cohort", file, None, partial(_use, workspace))
        inputs.button("Leave this file", workspace.view.pop, _FILE, None)


def match_outcome(workspace: Workspace, study: Study, cohort: Cohort) -> None:
    """Shown only while the cohort's outcome is absent, or has labels that the study does not."""
    data = study.data
    column = recoding.outcome_column(cohort, data)
    spare = [] if column else recoding.spare_columns(cohort, data)
    if not (spare or (column and recoding.strange_labels(cohort, data, column))):
        return
    place = f"validate.match.{id(cohort)}"
    with st.container(border=True):
        problem = "has other labels for" if column else "has no column named"
        st.markdown(literal(f"{cohort.name} {problem} '{data.outcome}'. You can match its outcome here."))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if column is None:
                options = {None: "None of them"} | {name: name for name in spare}
                column = inputs.select("Its outcome", options, view(place, None, options), width=240)
            strange = recoding.strange_labels(cohort, data, column) if column else []
            meanings = {None: "Leave out"} | {label: label for label in recoding.study_labels(data)}
            for label in strange[:_MOST_LABELS]:
                bound = view(f"{place}.{column}.{label}", None, meanings)
                inputs.select(literal(f"'{label}' means"), meanings, bound, width=180)

            def match() -> None:
                chosen = {label: workspace.view.get(f"{place}.{column}.{label}") for label in strange}
                labels = {label: meaning for label, meaning in chosen.items() if meaning is not None}
                workspace.validate_on(recoding.recoded(cohort, data, column, labels))
                workspace.notice = None

            inputs.button("Match the outcome", match, disabled=column is None)
