"""The metric and its settings. None of them refits anything."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.inference.estimates import AUC_METHODS, auc_methods
from assess_core.inference.model_run import scheme_obstacle
from assess_core.metrics.catalogue import metrics_for
from assess_core.metrics.options import AVERAGES
from assess_core.study.decisions import Judging
from assess_core.study.study import Study


def choose_judging(workspace: Workspace, study: Study) -> None:
    plan, metric = study.result.plan, study.evidence.metric

    def bound(field: str, value: Any) -> Bound:
        about = None if field in ("metric", "level") else metric.key
        return Bound(f"compare.{field}", value, partial(_set_judging, workspace, field), about)

    metrics = {
        each.key: each.label
        for each in metrics_for(study.data.target)
        if each.key == metric.key or not scheme_obstacle(plan, each)
    }
    inputs.select("Metric", metrics, bound("metric", metric.key), width=210, filter_mode=None, **inputs.BARE)
    with st.popover("Settings", icon=":material/settings:"):
        if metric.uses_threshold:
            _choose_thresholds(workspace, study, bound)
        _choose_metric_options(study, bound)
        inputs.optional_number(
            "Negligible difference",
            bound("negligible", study.judging.negligible),
            placeholder=f"{study.verdict.negligible:g}",
            help="A difference too small to matter. Within it, the simpler model is recommended.",
        )
        levels = {level: f"{100 * level:g}%" for level in sorted({0.8, 0.9, 0.95, 0.99, study.level})}
        inputs.segments("Confidence level", levels, bound("level", study.level), help=explain("intervals"))


def _choose_thresholds(workspace: Workspace, study: Study, bound: Callable[[str, Any], Bound]) -> None:
    """One for all probabilities, and one for each score on a scale of its own."""
    judging = study.judging
    meaning = "A row is called an event from this score up. The Decide page helps to choose it."
    inputs.optional_number(
        "Threshold", bound("threshold", judging.threshold), placeholder="0.5", help=meaning
    )
    for name, predictions in study.result.predictions.items():
        if not (predictions.is_probability or predictions.is_label):
            own = bound(f"thresholds.{name}", dict(judging.thresholds).get(name))
            own = replace(own, edit=partial(_set_own_threshold, workspace, name))
            inputs.optional_number(literal(f"Threshold of {name}"), own, placeholder="As above")


def _choose_metric_options(study: Study, bound: Callable[[str, Any], Bound]) -> None:
    judging, metric = study.judging, study.evidence.metric
    if metric.averages and not study.obstacle("classes"):
        ways = {way: way.capitalize() for way in AVERAGES}
        ways |= {each: f"Only {each}" for each in study.data.classes}
        inputs.select("Over the classes", ways, bound("average", judging.average or AVERAGES[0]))
    if metric.takes_a_power:
        meaning = (
            "From 1, which is Poisson's and the default for a count, to just under 2. An amount has 1.5."
        )
        inputs.optional_number("Power", bound("power", judging.power), placeholder="As usual", help=meaning)
    if metric.uses_costs:
        st.caption("The costs are those on the Decide page.")
    if band := metric.options.band:
        st.slider("Band of specificity", 0.0, 1.0, band, 0.01, key=bound("band", band).key())
    if methods := {key: AUC_METHODS[key] for key in auc_methods(study.evidence.rows, metric)}:
        inputs.select("Intervals by", methods, bound("method", study.evidence.method))


def _set_judging(workspace: Workspace, field: str, value: Any) -> None:
    judging = workspace.study.judging
    if field == "metric":  # The other settings are on the scale of one metric.
        judging = Judging(level=judging.level)
    workspace.decide(f"the change of {field}", judging=replace(judging, **{field: value}).arguments)


def _set_own_threshold(workspace: Workspace, name: str, value: float | None) -> None:
    judging = workspace.study.judging
    own = {**dict(judging.thresholds), name: value}
    thresholds = tuple((each, value) for each, value in own.items() if value is not None)
    workspace.decide("the change of threshold", judging=replace(judging, thresholds=thresholds).arguments)
