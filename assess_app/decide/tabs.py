"""The tabs that several kinds of prediction share."""

import streamlit as st

from assess_app import analyses, inputs, widgets
from assess_app.binding import view
from assess_core.metrics.catalogue import METRICS
from assess_core.study.study import Study


def show_calibration(study: Study) -> None:
    if study.obstacle("calibration") and not study.candidate.is_fitted and study.candidate.higher_is_positive:
        widgets.link("plan", "If this score is a probability, say so on Plan")
    analyses.show(study, "calibration")


def show_segments(study: Study) -> None:
    own = study.choices.segment
    columns = {name: name or "Choose a column" for name in [*study.segment_columns, own]}
    row = st.container(horizontal=True)
    with row:
        column = inputs.select("Segments of", columns, view("decide.segment", own, columns), width=280)
    if study.segment_columns and not column:
        return
    viewed = study if column == own else study.looking_at(segment=column)
    viewed.require("segments")
    measures = viewed.measures.available(study.data.target.subgroup_metrics)
    with row:
        labels = {key: METRICS[key].label for key in measures}
        measure = inputs.setting("Figure", "decide.measure", labels, width=200)
    analyses.show(viewed, "segments", **({} if measure == next(iter(labels)) else {"measure": measure}))
