"""The top of the Compare page: the verdict, the two main charts, the leaderboard and the ladder."""

from functools import partial

import streamlit as st

from assess_app import running, widgets
from assess_app.glossary import explain
from assess_app.plan.scores import reverse_score
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.assessment import Assessment
from assess_core.data.checks import Finding
from assess_core.figures import comparison, predictions
from assess_core.inference import tables
from assess_core.inference.cautions import runs_backwards
from assess_core.inference.curves import curve_obstacle
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import AfterSelection
from assess_core.inference.verdict import Verdict

_IN_THE_VERDICT = ("no_better_than_baseline", "failed_fits")


def show_verdict(workspace: Workspace, result: Assessment, verdict: Verdict, evidence: Evidence) -> None:
    with st.container(border=True, gap="xsmall"):
        widgets.answer(verdict.headline)
        st.markdown(literal(" ".join(verdict.details)))
    cautions = [*verdict.cautions, *(item.message for item in _alarms(result))]
    if cautions:
        st.warning(widgets.bullets(cautions), icon=":material/warning:")
    if evidence.metric.key in ("auc", "gini") and not workspace.is_stale:
        for name in runs_backwards(evidence):
            if st.button(literal(f"Reverse {name}"), icon=":material/swap_vert:", key=f"reverse.{name}"):
                reverse_score(workspace, name)
                running.start_assessment(workspace)


def _alarms(result: Assessment) -> list[Finding]:
    """The warnings that stand, about the run and about the data, unless the verdict already gives them."""
    return [item for item in result.findings if item.severity != "info" and item.code not in _IN_THE_VERDICT]


def show_curves(workspace: Workspace, result: Assessment, verdict: Verdict, level: float) -> None:
    """ROC curves for classes; predicted against observed for a number."""
    if result.data.kind == "numeric":
        st.subheader(
            "Predicted against observed", help="Held-out predictions. A perfect model lies on the diagonal."
        )
        if verdict.recommended:
            widgets.chart(
                predictions.fit_chart(result, choose_model(verdict, "fit")), "predicted_against_observed"
            )
        return
    st.subheader("ROC curves", help=explain("roc"))
    if obstacle := curve_obstacle(result.plan):
        st.info(obstacle, icon=":material/info:")
        return
    splits, classes, event = result.plan.splits, result.data.classes, 1
    both = st.container(gap=None)
    drawn, footer = both.container(), both.container(horizontal=True, vertical_alignment="center")
    with footer:
        if result.data.kind == "multiclass":
            key = widgets.kept("compare.class", classes[0], classes)
            event = classes.index(st.selectbox("Class, against the rest", classes, key=key, width=170))
        band = st.toggle(
            "Bands", key=widgets.kept("compare.bands", True), help="A pointwise interval for each curve."
        )
        is_bootstrap = splits.layout == "bootstrap"
        each = len(splits) > 1 and st.toggle(
            "Spectrum of resamples" if is_bootstrap else "Each split",
            key=widgets.kept(f"compare.each.{is_bootstrap}", is_bootstrap),
        )
    with drawn:
        draw = partial(comparison.roc_chart, result, event=event, level=level, bands=band, each_split=each)
        overlay = workspace.remembered("compare.roc", (result, event, level, band, each), draw)
        widgets.chart(overlay, "roc_curves", footer=footer)


def show_distributions(evidence: Evidence, level: float) -> None:
    metric = evidence.metric
    title = (
        f"{metric.label} in each split"
        if comparison.has_distribution(evidence)
        else f"{metric.label} with its interval"
    )
    st.subheader(title, help=explain("auc", metric.explanation))
    chart = comparison.distribution_chart(evidence, level)
    widgets.chart(chart, "metric_by_split", file=f"{metric.key}_by_split")


def show_leaderboard(evidence: Evidence, verdict: Verdict, level: float) -> None:
    st.subheader("Leaderboard", help=explain("interval"))
    table = tables.leaderboard(evidence, verdict, level)
    help_on_apparent = {"Apparent": st.column_config.TextColumn(help=explain("apparent"))}
    st.dataframe(table, hide_index=True, height="content", column_config=help_on_apparent)
    st.caption(
        literal(f"Judged by {evidence.plan.description}. Intervals are by {evidence.method_text}. ")
        + " The apparent figure is on the rows that the model was fitted to."
    )
    widgets.download(lambda: evidence.summary(level), "leaderboard")


def show_ladder(evidence: Evidence, chosen: AfterSelection, level: float) -> None:
    if chosen.model is None:
        return
    st.subheader(literal(f"What to expect of {chosen.model} on new rows"), help=explain("selection"))
    rungs = tables.ladder(evidence, chosen, level)
    for column, rung in zip(st.columns(len(rungs), border=True), rungs, strict=True):
        column.metric(rung.label, rung.figure)
        column.caption(rung.remark)


def choose_model(verdict: Verdict, purpose: str) -> str:
    names = list(verdict.standings)
    key = widgets.kept(f"compare.model.{purpose}.{verdict.recommended}", verdict.recommended, names)
    return st.selectbox("Model", names, key=key, label_visibility="collapsed", width=260)
