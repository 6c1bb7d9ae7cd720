"""A number or a rate: how near its predictions come."""

from dataclasses import replace
from functools import partial

import streamlit as st

from assess_app import analyses, inputs, widgets
from assess_app.decide.tabs import show_segments
from assess_app.deciding import bound_to, choose_coverage
from assess_core.analyses.ranges.words import tolerance_of
from assess_core.study.study import Study


def show_numbers(study: Study) -> None:
    rest = analyses.show_opening(study, "tolerance")
    near, rest = analyses.by_name(rest, "tolerance")
    fit, rest = analyses.by_name(rest, "predicted_observed")
    controls, chart = st.columns([1, 3], gap="medium")
    with controls:
        bound = replace(bound_to(study, "tolerance"), value=tolerance_of(study))
        meaning = "The largest error that you can live with, in the outcome's units."
        inputs.optional_number("Tolerance", bound, width=200, help=meaning)
        choose_coverage(study)
    with chart:
        analyses.draw(near)
    sections = {
        "Errors": partial(analyses.show_rest, study, "tolerance", rest),
        "Predicted against observed": partial(analyses.draw, fit),
        "Prediction intervals": partial(analyses.show_section, study, "prediction_intervals"),
        "Segments": partial(show_segments, study),
    }
    widgets.lazy_tabs(sections, "decide.numbers.tab")


def show_rates(study: Study) -> None:
    lift, rest = analyses.by_name(analyses.show_opening(study, "lift"), "lift")
    bands, rest = analyses.by_name(rest, "bands")
    analyses.draw(lift)
    sections = {
        "Bands": partial(analyses.show_rest, study, "lift", bands),
        "Gini and calibration": partial(analyses.draw, rest),
        "Double lift": partial(_show_double_lift, study),
        "Prediction intervals": partial(_show_ranges, study),
        "Segments": partial(show_segments, study),
    }
    widgets.lazy_tabs(sections, "decide.rates.tab")


def _show_double_lift(study: Study) -> None:
    study.require("double_lift")
    rivals = [name for name in study.evidence.contenders if name != study.model]
    other = inputs.setting("Against", "decide.rival", rivals, width=260)
    analyses.show(study, "double_lift", **({} if other == rivals[0] else {"other": other}))


def _show_ranges(study: Study) -> None:
    choose_coverage(study)
    analyses.show_section(study, "prediction_intervals")
