"""What a page needs before it can be drawn. Without it the page ends, at the buttons that provide it."""

from typing import TYPE_CHECKING

import streamlit as st

from assess_app import binding, running
from assess_app.data.loading import load_example
from assess_app.widgets import alert, errors_shown
from assess_app.workspace import Run, Workspace
from assess_core.data.dataset import Dataset
from assess_core.examples import EXAMPLES
from assess_core.wording import listed

if TYPE_CHECKING:
    from assess_core.study.study import Study


def require_data(workspace: Workspace) -> Dataset:
    if not workspace.steps:
        alert("info", "There is no data yet. Load a table and choose its outcome, or start from an example.")
        with st.container(horizontal=True):
            if st.button("Load a table", type="primary", icon=":material/upload_file:"):
                st.switch_page("pages/data.py")
            if st.button("Run the credit example", icon=":material/play_arrow:"):
                load_example(workspace, EXAMPLES["credit"])
                running.start_assessment(workspace, leads_to=None)
        st.stop()
    return workspace.choices.data


def require_study(workspace: Workspace) -> "Study":
    require_data(workspace)
    # Always one container, so that what follows keeps its place.
    with st.container(horizontal=True, vertical_alignment="center", key="unless_empty"):
        if workspace.run:
            _say_if_stale_or_unfinished(workspace, workspace.run)
        elif workspace.job:
            alert("info", "The models are being fitted. The results will appear here.", icon="hourglass_top")
        else:
            alert("info", "Nothing has been run yet.", icon="play_circle")
            _offer_run(workspace, "Run the plan")
    if workspace.run is None:
        st.stop()
    return workspace.study


def _say_if_stale_or_unfinished(workspace: Workspace, run: Run) -> None:
    ran, unfinished = run.choices, listed(run.unfinished)
    if workspace.is_stale:
        cause = "the data or the plan has changed since"
        if not workspace.choices.predicts(ran.file, ran.roles.outcome):
            cause = f"they are for '{ran.roles.outcome}' in {ran.file.name}"
        alert("warning", f"These results are stale: {cause}.", icon="history")
        _offer_run(workspace, "Run again")
    elif unfinished and workspace.job:
        alert(
            "info", f"Provisional: still fitting {unfinished}. The answer may change.", icon="hourglass_top"
        )
    elif unfinished:
        alert("warning", f"The run was stopped, so these results leave out {unfinished}.", icon="stop_circle")
        _offer_run(workspace, "Finish the run")


def _offer_run(workspace: Workspace, label: str) -> None:
    run = st.button(label, type="primary", icon=":material/play_arrow:", disabled=workspace.job is not None)
    if st.button("See the plan"):
        st.switch_page("pages/plan.py")
    if run and not binding.refusals():
        with errors_shown():
            running.start_assessment(workspace, leads_to=None)
