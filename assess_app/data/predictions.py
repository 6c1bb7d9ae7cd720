"""Predictions made elsewhere: the offer to judge a file of them, and joining more."""

from dataclasses import replace
from functools import partial

import streamlit as st

from assess_app import inputs, running, widgets
from assess_app.choices import Choices, File
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.arguments import Roles
from assess_core.data.source import Source
from assess_core.errors import InputError
from assess_core.imported.gathering import Gathered, gather, joined, offered
from assess_core.memory import remembered
from assess_core.models.predicted import Predicted
from assess_core.wording import counted, listed


@remembered(1)
def _gathered(file: File) -> Gathered | str | None:
    """Or why a file that looks like predictions cannot be judged."""
    try:
        return gather([(file.name, file.frame)]) if file.table and offered(file.frame) else None
    except InputError as error:
        return str(error)


def offer(workspace: Workspace) -> None:
    choices = workspace.choices
    if choices.file.notes:
        st.caption(literal(" ".join(choices.file.notes)))
    if isinstance(gathered := _gathered(choices.file), str):
        widgets.alert(
            "warning", gathered, title="This looks like a file of predictions, but it cannot be judged"
        )
    elif gathered and not choices.scores:
        names, folds = [model.name for model in gathered.models], gathered.roles.fold
        what = (
            f"the predictions of {counted(len(names), 'model')} ({listed(names, most=5)}) for "
            f"'{gathered.roles.outcome}'"
        )
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                literal(f"This looks like {what}{f', held out by {folds!r}' if folds else ''}."),
                width="stretch",
            )
            if st.button("Judge these predictions", type="primary", icon=":material/play_arrow:"):
                _judge(workspace, gathered)


def _judge(workspace: Workspace, gathered: Gathered) -> None:
    fresh = Choices(_as_file(workspace.choices.file, gathered), gathered.roles, gathered.models)
    workspace.edit("taking the predictions", fresh.with_models([]))
    if any(finding.severity != "info" for finding in gathered.findings):
        st.rerun()  # What is wrong is shown first, with its fixes.
    running.start_assessment(workspace)


def _as_file(file: File, gathered: Gathered) -> File:
    return File(file.name, gathered.frame, saved_source=Source(file.name), notes=gathered.notes)


def join(workspace: Workspace) -> None:
    st.caption(
        "Another model's predictions for these cases, long or wide. They are joined by the column with the "
        "ID role, and judged beside the other models."
    )
    if inputs.uploader("A file of predictions", partial(_join, workspace)):
        st.rerun()


def _join(workspace: Workspace, file: File) -> None:
    choices, data = workspace.choices, workspace.choices.data
    if choices.test:
        raise InputError("Predictions cannot be joined while there is a test file. Remove that first.")
    roles: Roles = replace(choices.roles, identifier=next(iter(data.identifiers), data.case_column))
    earlier = tuple(each for each in choices.scores if isinstance(each, Predicted))
    gathered = joined(Gathered(choices.file.frame, roles, earlier, choices.file.notes), file.name, file.frame)
    added = gathered.models[len(earlier) :]
    wider = replace(
        choices,
        file=_as_file(choices.file, gathered),
        roles=gathered.roles,
        scores=(*choices.scores, *added),
        scheme=None,
    )
    workspace.edit(f"joining {file.name}", wider, notice=f"Added {listed(model.name for model in added)}.")
