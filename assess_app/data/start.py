"""Ways in: a file, a saved study or an example; and a file that cannot be used yet."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs, running, widgets
from assess_app.binding import Bound, refusals, view
from assess_app.data import loading, reading
from assess_app.text import literal
from assess_app.workspace import Waiting, Workspace
from assess_core.errors import InputError
from assess_core.examples import EXAMPLES, Example
from assess_core.reading import limits

_FORMATS = (
    "CSV or other text, Excel, ODS, Parquet, SPSS, Stata, SAS or ARFF, also zipped; or a saved .assess study."
)
_TASKS = {
    "credit": "Two classes",
    "heart": "Small sample",
    "direct_mail": "Many columns",
    "markers": "Existing scores",
    "auto": "Numeric outcome",
    "penguins": "Three classes",
    "gums": "Several centres",
    "members": "Follow-up",
    "motor": "Counts",
}


def welcome(workspace: Workspace) -> None:
    st.subheader("Start with your own table")
    _table_uploader(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("One row for each case, and a column with the outcome.", width="content")
        with st.popover("Formats and limits", type="tertiary"):
            st.write(f"{_FORMATS} {reading.limits_text()}")
            _allow_a_large_study()
    settle_waiting(workspace)
    st.subheader("Or run an example")
    cards = [column for _ in range(0, len(EXAMPLES), 3) for column in st.columns(3)]
    for card, example in zip(cards, EXAMPLES.values(), strict=False):
        with card:
            label = f"**{example.title}** &nbsp; :small[{_TASKS.get(example.key, '')}]"
            kind = "primary" if example.key == "credit" else "secondary"
            _offer_run(
                workspace, example, label, help=example.description, type=kind, width="stretch", wrap=True
            )


def offer_next_step(workspace: Workspace) -> None:
    """The plan suits the table, so it can be run from here. One that needs a look first is shown instead."""
    if st.button("See the plan"):
        st.switch_page("pages/plan.py")
    if workspace.is_up_to_date:
        widgets.next_step("compare")
    elif st.button(
        "Compare the models", type="primary", icon=":material/play_arrow:", disabled=bool(workspace.job)
    ):
        if _needs_no_look(workspace):
            running.start_assessment(workspace)
        st.switch_page("pages/plan.py")


def _needs_no_look(workspace: Workspace) -> bool:
    """Whether the plan can run, and will not take long."""
    try:
        return not (workspace.cost().warnings or refusals())
    except InputError:
        return False


def another_table(workspace: Workspace) -> None:
    # A new key closes the panel once something has been loaded.
    token = workspace.steps and workspace.choices.file.token
    key = f"data.another.{token}.{st.session_state.get('uploads', 0)}"
    with st.popover("Load another table", icon=":material/upload_file:", key=key):
        _table_uploader(workspace)
        _allow_a_large_study()
        st.caption(f"{_FORMATS} Undo brings back your present work.")
        st.markdown("**Or run an example**")
        with st.container(horizontal=True):
            for example in EXAMPLES.values():
                _offer_run(workspace, example, example.title)


def provenance(workspace: Workspace) -> None:
    """An example's question and credit, and whether its models are being fitted."""
    if example := workspace.choices.file.example:
        credit = f"[{example.credit}]({example.source})" if example.source else example.credit
        st.caption(f"{example.description} {credit}; {example.licence}.")
    if workspace.job and workspace.job.started_on == "data":
        widgets.alert(
            "info", "The models are being fitted. The results will open by themselves.", icon="hourglass_top"
        )


def settle_waiting(workspace: Workspace) -> None:
    """Say why a waiting file is not in use, and offer what could mend it."""
    if (waiting := workspace.waiting) is None:
        return
    file, take = waiting.file, partial(loading.take, workspace)
    with st.container(border=True, key="waiting"):
        stage = "cannot be used yet" if waiting.is_read else "cannot be read"
        widgets.alert("error", waiting.problem, title=literal(f"{file.name} {stage}"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if waiting.can_be_scored:
                inputs.button("Score it instead", loading.keep_for_scoring, workspace, file, type="primary")
            elif waiting.is_read and waiting.is_test:
                inputs.button("Try again", take, waiting)
            elif waiting.outcome is not None:
                outcome = Bound(
                    "waiting.outcome", waiting.outcome, lambda name: take(replace(waiting, outcome=name))
                )
                inputs.select("Outcome in this file", file.frame.columns, outcome, width=320)
            inputs.button("Discard this file", setattr, workspace, "waiting", None, icon="close")
        if workspace.steps:
            st.caption(literal(f"Your work on {workspace.choices.file.name} is kept, and still in use."))
        if waiting.is_read:
            widgets.rows(file.frame.head())
        needs_overrides = waiting.is_read and not (waiting.outcome or waiting.is_test)
        with st.expander("Read it another way", expanded=needs_overrides):
            table = file.table if waiting.is_read else None
            reading.overrides("waiting", file, table, lambda fresh: take(Waiting(fresh, waiting.is_test)))


def _table_uploader(workspace: Workspace) -> None:
    earlier = workspace.run
    times = limits.STUDY_PER_UPLOAD if view("data.large_study", False).value else 1
    if inputs.uploader("A table or a saved study", partial(loading.load_upload, workspace), times=times):
        if workspace.run is not earlier:
            st.switch_page("pages/compare.py")
        st.rerun()


def _allow_a_large_study() -> None:
    label = f"It is a saved study of more than {limits.max_upload_mb():,} MB"
    inputs.tick(label, view("data.large_study", False))


def _offer_run(workspace: Workspace, example: Example, label: str, **more: Any) -> None:
    if st.button(label, key=f"example.{example.key}", **more):
        loading.load_example(workspace, example)
        running.start_assessment(workspace)
