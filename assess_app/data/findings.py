"""What the checks found, each with its fix, and the checks that passed."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from assess_app import inputs, running, widgets
from assess_app.data import changes, loading
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.checks import Finding, passed
from assess_core.data.checks.finding import worst_first
from assess_core.data.dataset import Dataset
from assess_core.imported.checks import check_predictions, check_table
from assess_core.memory import remembered
from assess_core.models.candidates import Ready
from assess_core.wording import counted, uncapitalised

_TITLES = {"error": "Problem", "warning": "Warning", "info": "Note"}
_MOST_NOTES_SHOWN = 6


@remembered(1)
def _checked(data: Dataset, given: tuple[Ready, ...], *, fits: bool) -> list[Finding]:
    with st.spinner("Looking through the table…"):
        return worst_first([*check_predictions(data, given), *check_table(data, given, fits=fits)])


def show_findings(workspace: Workspace, data: Dataset) -> None:
    findings = _checked(data, workspace.choices.scores, fits=bool(workspace.choices.models))
    has_logs = any(model.log_outcome for model in workspace.choices.models)
    shown = [each for each in findings if not (has_logs and each.fix and each.fix.adds_log_models)]
    notes = [each for each in shown if each.severity == "info" and not each.is_applied]
    show_each(workspace, data, (each for each in shown if each not in notes))
    _reading_notes(workspace)
    clear = passed(data, findings)
    label = f"{counted(len(clear), 'other check' if findings else 'check')} found nothing"
    if notes:
        label = f"{counted(len(notes), 'note')}; {label}"
    with st.expander(label, icon=":material/check_circle:"):
        show_each(workspace, data, notes)
        st.markdown(f"The checks that found nothing looked for:\n\n{widgets.bullets(clear)}")
        st.caption(
            "Finding nothing is no proof. Ask of each predictor whether it is known in time to predict."
        )


def show_each(workspace: Workspace, data: Dataset, findings: Iterable[Finding]) -> None:
    for finding in findings:
        _show(workspace, data, finding)


def _show(workspace: Workspace, data: Dataset, finding: Finding) -> None:
    text, actions = st.columns([4, 1], vertical_alignment="center")
    message = literal(finding.message)
    if finding.is_applied:
        text.success(message, icon=":material/check:")
    elif finding.question:
        text.warning(f"**{literal(finding.question)}** {message}", icon=":material/help:")
    else:
        message = f"**{_TITLES[finding.severity]}.** {message}"
        getattr(text, finding.severity)(message, icon=f":material/{finding.severity}:")
    with actions.container(gap="xsmall"):
        _offer(workspace, finding)
        if finding.rows:
            with st.popover("Show the rows", type="tertiary", width="stretch"):
                first = list(dict.fromkeys([*finding.columns, *data.frame.columns]))
                widgets.rows(data.frame.iloc[list(finding.rows[:50])][first])


def offer_to_run_again(workspace: Workspace) -> None:
    """For a saved study whose table would now be read in another way."""
    if st.button("Run it again", type="primary", icon=":material/play_arrow:"):
        loading.read_afresh(workspace)
        running.start_assessment(workspace)


def _offer(workspace: Workspace, finding: Finding) -> None:
    if finding.code == "censored_rows_dropped":
        offer_to_run_again(workspace)
    if (fix := finding.fix) is None:
        return
    key = f"{finding.code}.{hash(fix)}"
    button = partial(inputs.button, width="stretch", wrap=True)
    if finding.is_applied or finding.question:
        label = "Undo this" if finding.is_applied else "Yes, keep it"
        button(label, changes.leave_as_is, workspace, finding, key=f"{key}.as_is")
    if not finding.is_applied:
        label = f"No, {uncapitalised(fix.label)}" if finding.question else fix.label
        button(label, changes.apply_fix, workspace, fix, key=key)


def _reading_notes(workspace: Workspace) -> None:
    """What the reader assumed stands in plain view, since a wrong guess there spoils everything."""
    for source, tab in ((workspace.choices.file, "How it was read"), (workspace.choices.test, "Test file")):
        if source and source.table and (notes := source.table.notes):
            more = len(notes) - _MOST_NOTES_SHOWN
            pointer = f"{counted(more, 'more note')} and the overrides" if more > 0 else "the overrides"
            st.info(
                f"**In reading {literal(source.name)}** ({pointer} are under *{tab}*):\n\n"
                f"{widgets.bullets(notes[:_MOST_NOTES_SHOWN])}",
                icon=":material/description:",
            )
