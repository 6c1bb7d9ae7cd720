"""Scoring a new file on the Deliver page."""

from typing import Any

import streamlit as st

from assess_app import analyses, inputs, running, widgets
from assess_app.choices import File
from assess_app.data.loading import FILE_TO_SCORE
from assess_app.data.reading import overrides
from assess_app.deciding import bound_to, choose_coverage
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.psi import LARGE, MODERATE
from assess_core.engine.runtime import Runtime
from assess_core.files import stem_of
from assess_core.reading.export import csv_bytes, fits_a_sheet
from assess_core.report.analysis import Analysis
from assess_core.study.scoring import ScoredFile, watch_of
from assess_core.study.study import Study
from assess_core.wording import counted, listed

_EARLIER, _SCORED = "deliver.earlier", "deliver.scored"


def show(workspace: Workspace, study: Study) -> None:
    earlier: list[File] = workspace.view.get(_EARLIER, [])

    def use(file: File) -> None:
        """The files before it stay, as the earlier periods of the watch."""
        files = [*workspace.view.get(_EARLIER, []), *filter(None, [workspace.view.get(FILE_TO_SCORE)])]
        workspace.view[_EARLIER] = [
            each for each in files if each.name != file.name and each.token in scorable
        ]
        workspace.view[FILE_TO_SCORE] = file

    scorable: set[str] = workspace.view.setdefault(_SCORED, set())
    _choose_additions(study)
    if inputs.uploader("A table to score", use):
        st.rerun()
    if (file := workspace.view.get(FILE_TO_SCORE)) is None:
        st.caption(
            "Columns are matched by name, and every row comes back in its order. If the file has outcomes, "
            "the model is checked against its expected performance. Add further months to watch it over time."
        )
        return

    def work(runtime: Runtime) -> tuple[ScoredFile, Analysis | None]:
        score = study.on(runtime).score
        scored = [score(each.opened(), name=each.name, **each.overrides) for each in (*earlier, file)]
        return scored[-1], watch_of(scored)

    with st.container(), widgets.errors_shown(title=literal(f"{file.name} cannot be scored")):
        key = (file, tuple(earlier), study.result, study.choices, study.cohort)
        if done := running.computed(
            key, work, label="Scoring the file", button=literal(f"Score {file.name}")
        ):
            scored, watch = done
            scorable.add(file.token)
            if watch:
                analyses.draw_with_answer(watch.blocks, "watch")
            _show_outcome(scored, file.name)
            _show_rows(scored)
    if earlier:
        label = literal(f"Forget {listed((each.name for each in earlier), most=3)}")
        inputs.button(label, workspace.view.pop, _EARLIER, type="tertiary", icon="close")
    with st.expander("Read it another way"):
        overrides("scored", file, None, use)


def _choose_additions(study: Study) -> None:
    """To the scored file."""
    with st.container(horizontal=True):
        if not study.obstacle("tolerance"):
            choose_coverage(study)
        if not study.obstacle("case"):
            words = {count: counted(count, "reason") if count else "No reasons" for count in range(6)}
            inputs.select("For each row", words, bound_to(study, "reasons"), width=200)


def _show_outcome(scored: ScoredFile, name: str) -> None:
    stem = f"{stem_of(name)}_scored"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(f'{name}: {scored.headline}')}**", width="stretch")
        widgets.download("Scored CSV", lambda: csv_bytes(scored.frame), f"{stem}.csv", type="primary")
        if fits_a_sheet(scored.frame):
            widgets.download("Scored Excel", scored.as_workbook, f"{stem}.xlsx")
    st.caption("The download holds every row and column of your file, with the predictions added.")
    for severity in ("error", "warning"):
        widgets.alert(severity, *(each.message for each in scored.findings if each.severity == severity))
    if promise := scored.promise:
        if promise.is_broken or promise.is_miscalibrated:
            alert = st.warning
        else:
            alert = st.info if promise.standing == "unknown" else st.success
        alert(literal(promise.text), icon=":material/fact_check:")
    if notes := [finding.message for finding in scored.findings if finding.severity == "info"]:
        st.caption(widgets.bullets(notes))


def _show_rows(scored: ScoredFile) -> None:
    rows, drift = st.columns([3, 2], gap="medium")
    with rows:
        st.markdown("**The first rows**")
        order = [*scored.added, *scored.frame.columns.difference(list(scored.added), sort=False)]
        st.dataframe(scored.frame.head(widgets.PREVIEW_ROWS)[order], hide_index=True, height=318)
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
            "limit": None,
        }
        st.dataframe(scored.drift, hide_index=True, height=318, column_config=columns)
        widgets.download_table(lambda: scored.drift, "drift")
