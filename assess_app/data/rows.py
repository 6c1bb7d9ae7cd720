"""The rows: a preview, what became of each, and a separate test file."""

from functools import partial

import pandas as pd
import streamlit as st

from assess_app import inputs, widgets
from assess_app.data import loading, reading
from assess_app.text import literal
from assess_app.widgets import PREVIEW_COLUMNS, PREVIEW_ROWS
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.data.profile import row_account
from assess_core.wording import counted


def preview(data: Dataset) -> None:
    widgets.rows(data.frame)
    mended = " and cleaned up" if data.mend_notes else ""
    n_rows, n_columns = data.frame.shape
    rows = f"The first {PREVIEW_ROWS} of {n_rows:,} rows" if n_rows > PREVIEW_ROWS else f"All {n_rows} rows"
    columns = f" and {PREVIEW_COLUMNS} of {n_columns:,} columns" if n_columns > PREVIEW_COLUMNS else ""
    st.caption(f"{rows}{columns}, as they were read{mended}. An empty cell is a missing value.")


def account(workspace: Workspace, data: Dataset) -> None:
    tables = [file.table for file in (workspace.choices.file, workspace.choices.test) if file and file.table]
    fates = row_account(data, tables)
    total = sum(count for _, count in fates)
    lines = [(literal(fate), f"{count:,}", f"{count / total:.1%}") for fate, count in fates]
    lines.append(("**All rows, apart from the header**", f"**{total:,}**", "**100%**"))
    st.table(
        pd.DataFrame(lines, columns=["What became of them", "Rows", "Share"]),
        hide_index=True,
        width="content",
    )
    types = workspace.choices.file.options.types or {}
    typed = [
        f"'{name}' is read as a {kind} ({counted(data.frame[name].count(), 'row')})."
        for name, kind in types.items()
    ]
    if mends := [*typed, *data.mend_notes]:
        st.markdown(widgets.bullets(mends))
    st.caption("Rows with missing predictors are kept, and models can use the fact that a value is missing.")


def separate_test_file(workspace: Workspace) -> None:
    if (test := workspace.choices.test) is None:
        st.write(
            "If rows from another time or place were kept for a final check, add them here, with the same "
            "columns. Models are then fitted on the main table and judged on these rows alone."
        )
        if inputs.uploader("A test file", partial(loading.take_test_file, workspace)):
            st.rerun()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"The test file has {counted(len(test.frame), 'row')}.")
        inputs.button("Remove the test file", loading.use_test_file, workspace, None, icon="close")
    reading.how_it_was_read(workspace, test)
