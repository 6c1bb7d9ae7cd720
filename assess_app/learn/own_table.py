"""The case study on the visitor's own table. Its results live in their workspace and in no shared cache."""

from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from assess_app import running, session, widgets
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.assessment import Assessment
from assess_core.data.dataset import Dataset
from assess_core.engine.runtime import Runtime
from assess_core.teaching import case_study

_OUTPUT = "case_study"


@dataclass(frozen=True, eq=False)
class Followed:
    data: Dataset
    settings: tuple[int, float, int]
    splits: Assessment
    resubstitution: Assessment


def followed(settings: tuple[int, float, int] | None = None) -> Followed:
    """The study with these splits, test share and seed, or with any; without it the page ends at a button."""
    workspace = session.current()
    data = widgets.require_data(workspace)
    if reason := case_study.obstacle(data):
        st.info(literal(reason), icon=":material/table:")
        st.page_link("pages/data.py", label="Choose another table or outcome", icon=":material/upload_file:")
        st.stop()
    kept: Followed | None = workspace.outputs.get(_OUTPUT)
    if kept and kept.data is data and settings in (None, kept.settings):
        return kept
    return _offer_run(workspace, data, settings or (10, 0.3, 0))


def _offer_run(workspace: Workspace, data: Dataset, wanted: tuple[int, float, int]) -> NoReturn:

    def work(runtime: Runtime) -> Followed:
        splits = case_study.ten_splits(data, *wanted, runtime)
        return Followed(data, wanted, splits, case_study.resubstitution(splits))

    st.info(
        f"This fits LDA and logistic regression to your {data.n_rows:,} rows, and to {wanted[0]} splits of "
        "them."
    )
    if st.button(
        "Run on my table", type="primary", icon=":material/play_arrow:", disabled=workspace.job is not None
    ):
        running.start(
            workspace,
            "Following the case study",
            work,
            lambda found: workspace.outputs.update({_OUTPUT: found}),
        )
    st.stop()
