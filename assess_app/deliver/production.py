"""The final model, and its forms for use elsewhere: SQL and a points card."""

import io

import streamlit as st

from assess_app import analyses, inputs, widgets
from assess_app.binding import view
from assess_app.deciding import bound_to
from assess_app.workspace import Workspace
from assess_core.analyses.points.words import with_a_card
from assess_core.study.script import file_stem
from assess_core.study.sql import DIALECTS
from assess_core.study.study import Study

_MOST_SHOWN = 6000
_DIALECT, _TABLE = "sqlite", "cases"


def show_model(study: Study) -> None:
    if len(study.result.plan.splits) == 1 and study.candidate.is_fitted:
        ways = {"all": "All rows", "training": "The training rows: the model that was tested"}
        inputs.segments("Fit the delivered model on", ways, bound_to(study, "fit_on"))
    analyses.show(study, "final_model")
    if not study.obstacle("coefficients"):
        analyses.show(study, "coefficients")
    widgets.link("explain", "What drives it, and where it fails")


def show_sql(workspace: Workspace, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dialects = {key: each.label for key, each in DIALECTS.items()}
        inputs.segments("Database", dialects, view("deliver.dialect", _DIALECT))
        inputs.text("Table", view("deliver.table", _TABLE), width=240)
        button = st.container(width="content")

    def written() -> str:
        """A download is made outside the script, where `view` cannot find the workspace."""
        dialect = workspace.view.get("deliver.dialect", _DIALECT)
        return workspace.study.sql(dialect, workspace.view.get("deliver.table") or _TABLE)

    with widgets.errors_shown(title="There is no SQL for this model"):
        query = written()
        with button:
            widgets.download("SQL", written, f"{file_stem(study)}_model.sql", type="primary")
        st.caption(
            "One SELECT that gives a scored file's predictions and calls from your own columns. It holds the "
            "label of every category of its predictors."
        )
        rest = "\n-- The download has the rest." if len(query) > _MOST_SHOWN else ""
        st.code(query[:_MOST_SHOWN] + rest, language="sql", height=420)


def show_card(study: Study) -> None:
    def page() -> bytes:
        study.card(file := io.BytesIO())
        return file.getvalue()

    if not (blocks := analyses.blocks_of(study, "points")):
        return
    opening, rest = analyses.opening_of(blocks)
    analyses.draw_with_answer(opening, "points")
    stem = file_stem(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Card to print", page, f"{stem}_card.html", type="primary")
        if not study.candidate.traits.has_points:
            analyses.offer_for_report(study, "points", {})
            name = with_a_card(study).model
            step = "choose it as the model above" if name in study.result.names else "add it on Plan, and run"
            st.caption(f"To score files with the card, or to write it in SQL, {step}.")
    points, others = analyses.by_name(rest, "points")
    for column, part in zip(st.columns([1, 2], gap="small"), (points, others), strict=True):
        with column:
            analyses.draw(part)
