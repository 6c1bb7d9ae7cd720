"""Data: what did I load, what am I predicting, and is anything wrong with it?"""

import streamlit as st

from assess_app import widgets
from assess_app.data import predictions, reading, rows, start
from assess_app.data.columns import show_columns
from assess_app.data.findings import show_findings
from assess_app.data.mending import show_mends
from assess_app.data.outcome import choose_outcome, outcome_drawing
from assess_app.shell import open_page
from assess_core.data.profile import question

workspace = open_page()
if importing := predictions.pending(workspace):
    with widgets.heading("Data"):
        start.another_table(workspace)
    predictions.offer(workspace, importing)
    st.stop()
if not workspace.steps:
    st.title("Data")
    widgets.answer("Find out which predictive model to trust, and how well it will really do on new rows.")
    start.welcome(workspace)
    st.stop()

data = workspace.choices.data
with widgets.heading("Data"):
    start.another_table(workspace)
    start.offer_next_step(workspace)

with st.container():
    start.settle_waiting(workspace)
    widgets.answer(question(data, len(workspace.choices.scores)))
    start.provenance(workspace)
    controls, chart = st.columns([2, 1], gap="medium")
    with controls:
        choose_outcome(workspace, data)
    with chart:
        widgets.chart(outcome_drawing(data), "outcome")
    show_findings(workspace, data)

columns, preview, account, mends, read, test, more = st.tabs(
    ["Columns", "Preview", "Rows", "Clean up", "How it was read", "Test file", "Predictions"]
)
with columns:
    show_columns(workspace, data)
with preview:
    rows.preview(data)
with account:
    rows.account(workspace, data)
with mends:
    show_mends(workspace, data)
with read:
    reading.how_it_was_read(workspace, workspace.choices.file)
    st.caption(reading.limits_text())
with test:
    rows.separate_test_file(workspace)
with more:
    predictions.show_layouts(workspace)
