"""The top of the Decide page: the answer, and the charts and rates that move with the threshold."""

import streamlit as st

from assess_app import widgets
from assess_app.decide.controls import Controls
from assess_app.glossary import explain
from assess_app.text import literal
from assess_core.decisions import Decision
from assess_core.decisions.ranking import ranking_obstacle
from assess_core.decisions.rates import RATES
from assess_core.decisions.tables import figure_and_range
from assess_core.figures import decisions as figures

_LESSONS = {"precision": "prevalence", "npv": "prevalence", "accuracy": "imbalance", "f1": "imbalance"}


def show_answer(decision: Decision) -> None:
    # One container for both, so that a caution that comes and goes does not redraw all that follows it.
    with st.container():
        with st.container(border=True, gap="xsmall"):
            widgets.answer(decision.headline)
            st.markdown(literal(" ".join(decision.details)))
        if cautions := decision.cautions:
            st.warning(widgets.bullets(cautions), icon=":material/warning:")


def show_charts(decision: Decision, controls: Controls) -> None:
    curve, spread, matrix = st.columns([1.05, 1.1, 1])
    with curve:
        if reason := ranking_obstacle(decision.scored):
            st.markdown("**Sensitivity and specificity**", help=explain("roc", literal(reason)))
            widgets.chart(figures.trade_off_chart(decision), "sensitivity_and_specificity")
        else:
            st.markdown("**ROC curve**: click to move the threshold", help=explain("roc"))
            widgets.chart(figures.roc_chart(decision), "threshold_roc", on_click=controls.take_click)
    with spread:
        overlap = "Where the two classes overlap, any threshold makes mistakes."
        st.markdown("**Scores of each class**", help=explain("roc", overlap))
        widgets.chart(figures.distributions_chart(decision), "score_distributions")
    with matrix:
        scaled = "" if decision.decisions.prevalence is None else " at the true prevalence"
        st.markdown(
            f"**Confusion matrix**{scaled}", help=explain("roc", "Each row's call against its outcome.")
        )
        st.html(figures.confusion_html(decision))
        widgets.download(decision.confusion.reset_index, "confusion_matrix")


def show_rates(decision: Decision) -> None:
    keys, rates = [key for key in RATES if key != "flagged"], decision.rates
    for column, key in zip(st.columns(len(keys), border=True, gap="xsmall"), keys, strict=True):
        row = rates.loc[key].to_dict()
        value, interval = figure_and_range(row["estimate"], row["lower"], row["upper"], share=True)
        explanation = explain(_LESSONS.get(key, "roc"), RATES[key].explanation)
        column.metric(row["label"], "–" if value == "undefined" else value, help=explanation)
        column.caption(row["note"] or interval)
    caption, download = st.columns([6, 1], vertical_alignment="center")
    caption.caption(decision.method, help=explain("interval"))
    with download:
        widgets.download(rates.reset_index, "rates")
