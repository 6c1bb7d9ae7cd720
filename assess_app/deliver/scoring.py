"""Scoring a new file on the Deliver page."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from assess_app import running, session, widgets
from assess_app.deliver.downloads import button
from assess_app.deliver.model import Refit, require_final
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.deliver.final import FinalModel
from assess_core.deliver.scoring import ScoredFile, read_new_file, score_table
from assess_core.deliver.scoring.drift import LARGE, MODERATE
from assess_core.deliver.summary import Summary
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.tables.export import csv_bytes, fits_a_sheet, workbook_bytes

_FILE, _ASKED, _DONE = "deliver.file", "deliver.file.asked", "deliver.file.done"
_PREVIEW_ROWS = 200
_ALERTS = {"error": (st.error, ":material/error:"), "warning": (st.warning, ":material/warning:")}


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes


def show(workspace: Workspace, summary: Summary, refit: Refit) -> None:
    if (final := require_final(workspace, refit)) is None:
        return
    _uploader(workspace)
    if (upload := workspace.outputs.get(_FILE)) is None:
        st.caption(
            "Columns are matched by name, and every row comes back in its order. "
            "If the file has outcomes, the model is held to its promise."
        )
        return
    scored = _scored(workspace, summary, final, upload)
    if isinstance(scored, str):
        st.error(literal(scored), icon=":material/error:", title=literal(f"{upload.name} cannot be scored"))
    elif scored is not None:
        _show_outcome(scored, upload.name)
        _show_rows(scored)


def _uploader(workspace: Workspace) -> None:
    """The bytes move to the workspace, where they outlast a change of page."""
    if (file := widgets.new_upload("A table to score", "deliver.upload")) is not None:
        session.keeper().check_room(workspace)
        workspace.outputs[_FILE] = Upload(file.name, file.getvalue())
        st.rerun()


def _scored(
    workspace: Workspace, summary: Summary, final: FinalModel, upload: Upload
) -> ScoredFile | str | None:
    """The scores or the reason for refusing, made afresh whenever the model or the cut-off changes."""
    asked = (upload, final, summary.decisions)
    done: tuple[object, ScoredFile | str | None] = workspace.outputs.get(_DONE, (None, None))
    if done[0] == asked:
        return done[1]

    def work(_: Runtime) -> ScoredFile | str:
        try:
            return score_table(
                summary, final, read_new_file(upload.content, upload.name, final, summary.source)
            )
        except InputError as error:
            return str(error)

    if workspace.job:
        st.info(
            "The scores will appear here once the work in progress ends.", icon=":material/hourglass_top:"
        )
    elif workspace.outputs.get(_ASKED) != asked or st.button(literal(f"Score {upload.name}"), type="primary"):
        workspace.outputs[_ASKED] = asked
        running.start(
            workspace,
            "Scoring the file",
            work,
            lambda found: workspace.outputs.update({_DONE: (asked, found)}),
        )
    return None


def _show_outcome(scored: ScoredFile, name: str) -> None:
    stem = f"{name.partition('.')[0]}_scored"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(f'{name}: {scored.headline}')}**", width="stretch")
        button("Scored CSV", lambda: csv_bytes(scored.frame), f"{stem}.csv", type="primary")
        if fits_a_sheet(*scored.frame.shape):
            button("Scored Excel", lambda: workbook_bytes({"Scored": scored.frame}), f"{stem}.xlsx")
    for severity, (show_alert, icon) in _ALERTS.items():
        if messages := [finding.message for finding in scored.findings if finding.severity == severity]:
            show_alert(widgets.bullets(messages), icon=icon)
    if promise := scored.promise:
        alert = {"worse": st.warning, "unknown": st.info}.get(promise.standing, st.success)
        alert(literal(promise.text), icon=":material/fact_check:")
    if notes := [finding.message for finding in scored.findings if finding.severity == "info"]:
        st.caption(widgets.bullets(notes))


def _show_rows(scored: ScoredFile) -> None:
    rows, drift = st.columns([3, 2], gap="medium")
    with rows:
        st.markdown("**The first rows**")
        order = [*scored.added, *scored.frame.columns.difference(list(scored.added), sort=False)]
        st.dataframe(scored.frame.head(_PREVIEW_ROWS)[order], hide_index=True, height=318)
    with drift:
        meaning = (
            "The population stability index (PSI) compares a column's spread with that in the study. From "
            f"{MODERATE:g} a shift is moderate and from {LARGE:g} large, unless chance could explain it."
        )
        st.markdown("**Drift from the study**", help=meaning)
        columns: dict[str, Any] = {
            "column": "Column",
            "psi": st.column_config.NumberColumn("PSI", format="%.2f"),
            "change": "Shift",
        }
        st.dataframe(scored.drift, hide_index=True, height=318, column_config=columns)
        widgets.download(lambda: scored.drift, "drift")
