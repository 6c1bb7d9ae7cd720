"""The settings by which a result is judged. None of them refits anything."""

from typing import Any

import streamlit as st

from assess_app.glossary import explain
from assess_app.widgets import kept
from assess_core.assessment import Assessment
from assess_core.inference.estimates import AUC_METHODS, auc_methods
from assess_core.inference.held_out import scheme_obstacle
from assess_core.inference.selection import negligible_for
from assess_core.metrics.catalogue import METRICS, metrics_for

_LEVELS = (0.8, 0.9, 0.95, 0.99)


def choose_judging(result: Assessment) -> dict[str, Any]:
    """Arguments for `result.verdict`."""
    keys = [
        metric.key for metric in metrics_for(result.data.kind) if not scheme_obstacle(result.plan, metric)
    ]
    widget = kept("compare.metric", result.default_metric, keys)
    st.selectbox(
        "Metric",
        keys,
        format_func=lambda key: METRICS[key].label,
        key=widget,
        label_visibility="collapsed",
        width=210,
        filter_mode=None,
    )
    judging: dict[str, Any] = {"metric": st.session_state[widget]}
    with st.popover("Settings", icon=":material/settings:"):
        judging |= _metric_options(result, judging["metric"])
        default = negligible_for(result.evidence(**judging), None)
        judging["negligible"] = st.number_input(
            "Negligible difference",
            0.0,
            value=None,
            step=default / 2 or 0.01,
            format="%g",
            placeholder=f"{default:g}",
            key=kept(f"compare.negligible.{judging['metric']}", None),
            help="A difference too small to matter. Within it, the simpler model is recommended.",
        )
        judging["level"] = st.segmented_control(
            "Confidence level",
            _LEVELS,
            format_func="{:.0%}".format,
            required=True,
            key=kept("compare.level", 0.95, _LEVELS),
            help=explain("interval"),
        )
    return judging


def _metric_options(result: Assessment, key: str) -> dict[str, Any]:
    metric = result.evidence(key).metric
    if metric.uses_threshold:
        threshold = st.number_input(
            "Threshold",
            value=None,
            step=0.05,
            format="%g",
            placeholder="0.5",
            key=kept("compare.threshold", None),
            help="A row is called an event from this score up. The Decide page helps to choose it.",
        )
        return {"threshold": threshold}
    if key == "partial_auc":
        widget = kept("compare.band", metric.band)
        st.slider("Band of specificity", 0.0, 1.0, step=0.01, key=widget)
        low, high = st.session_state[widget]
        return {"band": (low, high) if low < high else (min(low, 0.99), min(low, 0.99) + 0.01)}
    if methods := auc_methods(result.plan, metric):
        key = kept("compare.method", methods[0], methods)
        return {"method": st.selectbox("Intervals by", methods, format_func=AUC_METHODS.__getitem__, key=key)}
    return {}
