"""Plan: which models, judged how, and how long will that take?"""

import streamlit as st

from assess_app import running, widgets
from assess_app.binding import refusals
from assess_app.data.findings import show_each
from assess_app.plan.models import choose_effort, choose_models
from assess_app.plan.scheme import choose_scheme
from assess_app.plan.scores import show_scores
from assess_app.prerequisites import require_data
from assess_app.shell import open_page
from assess_app.text import literal
from assess_core.charts.splits import splits_chart
from assess_core.engine.questions import questions_about
from assess_core.errors import InputError
from assess_core.models.default import default_notes

workspace = open_page()
st.title("Plan")
data = require_data(workspace)

# The answer stands first, but follows from the choices below it.
top = st.container()
models_column, scheme_column = st.columns(2, gap="large")
with models_column:
    choose_models(workspace, data)
    if workspace.choices.scores:
        show_scores(workspace, data)
with scheme_column:
    choose_scheme(workspace, data)

try:
    cost = workspace.cost()
except InputError as error:
    top.error(literal(error), icon=":material/error:", title="This plan cannot run")
    st.stop()
sketch = workspace.sketch()
plan = sketch.start

with scheme_column:
    widgets.chart(splits_chart(plan, n_splits=sketch.outline.count), "splits")
with top:
    sentence, effort, button = st.columns([7, 3, 2], vertical_alignment="center")
    with sentence:
        widgets.answer(cost.text)
    if data.predictors:
        with effort:
            choose_effort(workspace)
    is_barred = bool(workspace.job or refusals())
    run = button.button("Run", icon=":material/play_arrow:", type="primary", width=200, disabled=is_barred)
    show_each(workspace, data, questions_about(plan))
    widgets.alert("warning", *cost.warnings, icon="schedule")
    widgets.alert("info", *plan.splits.notes, *default_notes())
    if run and not is_barred:
        running.start_assessment(workspace)
