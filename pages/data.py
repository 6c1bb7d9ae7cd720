"""Data: what did I load, what am I predicting, and is anything wrong with it?"""

import streamlit as st

from assess_app import widgets
from assess_app.data import changes, reading, rows, start
from assess_app.data.columns import show_columns
from assess_app.data.common import refusal
from assess_app.data.findings import show_findings
from assess_app.data.outcome import choose_outcome
from assess_app.shell import open_page
from assess_core.data.profile import question

workspace = open_page()
source, data = workspace.source, workspace.data

if source is None or data is None:
    st.title("Data")
    widgets.answer("Find out which predictive model to trust, and how well it will really do on new rows.")
    refusal("upload")
    start.welcome(workspace)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Data", width="stretch")
    start.another_table(workspace)
    if st.button("Continue to Plan", type="primary", icon=":material/arrow_forward:"):
        st.switch_page("pages/plan.py")

with st.container():
    refusal("upload")
    if changes.waiting(workspace):
        start.settle_waiting(workspace)
    widgets.answer(question(data, len(workspace.scores)))
    start.provenance(workspace, source)
    choose_outcome(workspace, data)
    show_findings(workspace, data)

columns, preview, account, read, test = st.tabs(
    ["Columns", "Preview", "Rows", "How it was read", "Test file"]
)
with columns:
    show_columns(workspace, data)
with preview:
    rows.preview(data)
with account:
    rows.account(workspace, data)
with read:
    reading.how_it_was_read(workspace)
    st.caption(reading.limits_text())
with test:
    rows.separate_test_file(workspace, data)
