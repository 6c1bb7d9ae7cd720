"""What the checks found, each with its fix, and the checks that passed."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import widgets
from assess_app.data import changes
from assess_app.data.common import attempt, once, refusal, show_rows
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.checks import Finding, Fix, check, passed
from assess_core.data.dataset import Dataset
from assess_core.wording import counted

_ICONS = {"error": ":material/error:", "warning": ":material/warning:", "info": ":material/info:"}
_TITLES = {"error": "Problem", "warning": "Warning", "info": "Note"}
_MOST_NOTES_SHOWN = 6


def show_findings(workspace: Workspace, data: Dataset) -> None:
    scores = changes.casting(workspace).scores
    findings = once(workspace, "findings", (data,), lambda: check(data, scores=scores))
    refusal("findings")
    for number, finding in enumerate(findings):
        _show(workspace, data, finding, f"data.finding.{number}.{finding.code}")
    _reading_notes(workspace)
    clear = passed(data, findings)
    label = f"{counted(len(clear), 'other check')} passed" if findings else f"All {len(clear)} checks passed"
    with st.expander(label, icon=":material/check_circle:"):
        st.markdown(widgets.bullets(clear))


def _show(workspace: Workspace, data: Dataset, finding: Finding, key: str) -> None:
    # Only a role can be changed without reading the file again.
    fix = finding.fix if finding.fix and (finding.fix.role or changes.in_use(workspace)) else None
    text, actions = st.columns([5, 1], vertical_alignment="center")
    alert = getattr(text, finding.severity)
    alert(f"**{_TITLES[finding.severity]}.** {literal(finding.message)}", icon=_ICONS[finding.severity])
    actions = actions.container(gap=None)
    if fix:
        mend = partial(attempt, "findings", partial(_apply, workspace, fix))
        actions.button(fix.label, key=key, on_click=mend, width="stretch", wrap=True)
    if finding.rows:
        with actions.popover("Show the rows", type="tertiary", width="stretch"):
            first = [*finding.columns, *(name for name in data.frame.columns if name not in finding.columns)]
            show_rows(data.frame.iloc[list(finding.rows[:50])][first])


def _apply(workspace: Workspace, fix: Fix) -> None:
    if fix.role:
        changes.recast(workspace, changes.casting(workspace).giving(fix.role, fix.columns))
    elif fix.type:
        changes.retype(workspace, dict.fromkeys(fix.columns, fix.type))
    elif fix.option and (upload := changes.in_use(workspace)):
        turned_on: dict[str, Any] = {fix.option: True}
        changes.read_again(workspace, upload, replace(upload.options, **turned_on))


def _reading_notes(workspace: Workspace) -> None:
    """What the reader assumed stands in plain view, since a wrong guess there spoils everything."""
    for source, tab in ((workspace.source, "How it was read"), (workspace.test_source, "Test file")):
        if source and source.table and (notes := source.table.notes):
            more = len(notes) - _MOST_NOTES_SHOWN
            pointer = f"{counted(more, 'more note')} and the overrides" if more > 0 else "The overrides"
            st.info(
                f"**In reading {literal(source.name)}** ({pointer.lower()} are under *{tab}*):\n\n"
                f"{widgets.bullets(notes[:_MOST_NOTES_SHOWN])}",
                icon=":material/description:",
            )
