"""The rows: a preview, what became of each, and a separate test file."""

import pandas as pd
import streamlit as st

from assess_app.data import changes, reading, start
from assess_app.data.common import PREVIEW_COLUMNS, PREVIEW_ROWS, attempt, refusal, show_rows
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.data.profile import row_account
from assess_core.wording import counted


def preview(data: Dataset) -> None:
    show_rows(data.frame)
    n_rows, n_columns = data.frame.shape
    rows = f"The first {PREVIEW_ROWS} of {n_rows:,} rows" if n_rows > PREVIEW_ROWS else f"All {n_rows} rows"
    columns = f" and {PREVIEW_COLUMNS} of {n_columns:,} columns" * (n_columns > PREVIEW_COLUMNS)
    st.caption(f"{rows}{columns}, as they were read. An empty cell is a missing value.")


def account(workspace: Workspace, data: Dataset) -> None:
    tables = [source.table for source in (workspace.source, workspace.test_source) if source and source.table]
    fates = row_account(data, tables)
    total = sum(count for _, count in fates)
    lines = [(literal(fate), f"{count:,}", f"{count / total:.1%}") for fate, count in fates]
    lines.append(("**All rows, apart from the header**", f"**{total:,}**", "**100%**"))
    st.table(
        pd.DataFrame(lines, columns=["What became of them", "Rows", "Share"]),
        hide_index=True,
        width="content",
    )
    st.caption("Rows with missing predictors are kept, and models can use the fact that a value is missing.")


def separate_test_file(workspace: Workspace, data: Dataset) -> None:
    refusal("test file")
    if data.first_test_row is None:
        st.write(
            "If rows from another time or place were kept for a final check, add them here, with the same "
            "columns. Models are then fitted on the main table and judged on these rows alone."
        )
        start.uploader(
            workspace,
            "A test file",
            "test",
            lambda file: changes.take_test_file(workspace, file.name, file.getvalue()),
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"The test file has {counted(len(data.frame) - data.first_test_row, 'row')}.")
        st.button(
            "Remove the test file",
            icon=":material/close:",
            on_click=attempt,
            args=("test file", lambda: changes.remove_test_file(workspace)),
        )
    reading.how_it_was_read(workspace, is_test=True)
