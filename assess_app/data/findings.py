"""What the checks found, each with its fix, and the checks that passed."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs, widgets
from assess_app.data import changes
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.checks import Finding, Fix, check, passed
from assess_core.data.dataset import Dataset
from assess_core.memory import remembered
from assess_core.wording import counted

_TITLES = {"error": "Problem", "warning": "Warning", "info": "Note"}
_MOST_NOTES_SHOWN = 6
_checked = remembered(1)(st.spinner("Looking through the table…")(check))


def show_findings(workspace: Workspace, data: Dataset) -> None:
    findings = _checked(data, scores=workspace.choices.roles_and_scores.scores)
    for finding in findings:
        _show(workspace, data, finding)
    _reading_notes(workspace)
    clear = passed(data, findings)
    label = f"{counted(len(clear), 'other check')} passed" if findings else f"All {len(clear)} checks passed"
    with st.expander(label, icon=":material/check_circle:"):
        st.markdown(widgets.bullets(clear))


def _show(workspace: Workspace, data: Dataset, finding: Finding) -> None:
    text, actions = st.columns([5, 1], vertical_alignment="center")
    message = f"**{_TITLES[finding.severity]}.** {literal(finding.message)}"
    getattr(text, finding.severity)(message, icon=f":material/{finding.severity}:")
    with actions.container(gap=None):
        # Only a role can be changed without reading the file again.
        if (fix := finding.fix) and (fix.role or workspace.choices.file.table):
            mend = partial(_apply, workspace, fix)
            inputs.button(fix.label, mend, key=f"{finding.code}.{fix}", width="stretch", wrap=True)
        if finding.rows:
            with st.popover("Show the rows", type="tertiary", width="stretch"):
                first = list(dict.fromkeys([*finding.columns, *data.frame.columns]))
                widgets.rows(data.frame.iloc[list(finding.rows[:50])][first])


def _apply(workspace: Workspace, fix: Fix) -> None:
    choices = workspace.choices
    if fix.role:
        changes.change_roles(workspace, choices.roles_and_scores.giving(fix.role, fix.columns))
    elif fix.type:
        changes.retype(workspace, dict.fromkeys(fix.columns, fix.type))
    elif fix.option:
        turned_on: dict[str, Any] = {fix.option: True}
        changes.read_again(workspace, choices.file, replace(choices.file.options, **turned_on))


def _reading_notes(workspace: Workspace) -> None:
    """What the reader assumed stands in plain view, since a wrong guess there spoils everything."""
    for source, tab in ((workspace.choices.file, "How it was read"), (workspace.choices.test, "Test file")):
        if source and source.table and (notes := source.table.notes):
            more = len(notes) - _MOST_NOTES_SHOWN
            pointer = f"{counted(more, 'more note')} and the overrides" if more > 0 else "The overrides"
            st.info(
                f"**In reading {literal(source.name)}** ({pointer.lower()} are under *{tab}*):\n\n"
                f"{widgets.bullets(notes[:_MOST_NOTES_SHOWN])}",
                icon=":material/description:",
            )
