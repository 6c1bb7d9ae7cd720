"""The foot of the Decide page. Only the open tab is computed."""

from dataclasses import replace

import streamlit as st

from assess_app import widgets
from assess_app.decide.controls import Controls
from assess_app.glossary import explain
from assess_app.text import literal
from assess_core.assessment import Assessment
from assess_core.decisions import Decision, ranking, tables
from assess_core.decisions.calibration import FIGURES, calibration, calibration_obstacle
from assess_core.decisions.segments import MEASURES, by_segment
from assess_core.figures import decisions as figures
from assess_core.figures import decisions_quality as quality

_WITHIN_SPLITS = "Rows are ranked within each split, and the splits are then averaged. "


def show_costs(decision: Decision, controls: Controls) -> None:
    scored = decision.scored
    costs, benefit = st.columns(2, gap="medium")
    with costs:
        meaning = (
            "The mean cost of the mistakes at each threshold. The model helps where it is below both lines."
        )
        st.markdown("**Cost curve**", help=explain("prevalence", meaning))
        widgets.chart(figures.cost_chart(decision), "cost_curve")
        if decision.decisions.rule != "costs":
            with st.container(horizontal=True):
                controls.choose_costs()
    with benefit:
        meaning = (
            "Events found, less false alarms weighted by the odds of the risk at which you would act. "
            "The model helps where it is above both lines."
        )
        st.markdown("**Decision curve**", help=explain("prevalence", meaning))
        if reason := scored.probability_obstacle:
            _say_why_not(
                f"{scored.model} {reason}, so it has no decision curve. The cost curve serves instead."
            )
        else:
            widgets.chart(figures.decision_curve_chart(decision), "decision_curve")


def show_gains(decision: Decision) -> None:
    if (gains := _gains(decision)) is None:
        return
    st.markdown(gains.text)
    left, right = st.columns(2, gap="medium")
    with left:
        meaning = "What is reached by working down the list. KS is the widest gap between the two classes."
        st.markdown("**Gains and KS**", help=explain("roc", meaning))
        widgets.chart(quality.gains_chart(decision.scored, gains), "gains")
    with right:
        meaning = "How many times more events the top rows hold than a random choice of as many."
        st.markdown("**Lift**", help=explain("prevalence", meaning))
        widgets.chart(quality.lift_chart(decision.scored, gains), "lift")
    st.dataframe(tables.decile_table(gains), hide_index=True, height="content")
    averaged = (
        f"{_WITHIN_SPLITS}KS is read from the averaged curves; Compare averages each split's own KS, which "
        "gives a higher figure. "
    )
    st.caption(f"{averaged * (gains.n_splits > 1)}Tied rows are taken in proportion.")
    widgets.download(lambda: gains.deciles, "deciles")


def show_curves(result: Assessment, decision: Decision) -> None:
    if (gains := _gains(decision)) is None:
        return
    left, right = st.columns(2, gap="medium")
    with left:
        meaning = "The share of flags that are right, against the share of events that are found."
        st.markdown("**Precision and recall**", help=explain("prevalence", meaning))
        widgets.chart(quality.precision_recall_chart(decision.scored, gains), "precision_recall")
        st.caption(f"{_WITHIN_SPLITS * (gains.n_splits > 1)}Guessing gets the share of events.")
    with right:
        hull = ranking.hull(result, decision.scored)
        meaning = "The best that any mix of the models and their thresholds does on these rows."
        st.markdown("**ROC convex hull**", help=explain("crossing", meaning))
        widgets.chart(quality.hull_chart(result, hull), "roc_hull")
        st.caption(f"{literal(hull.text)} The hull is picked on these same rows, so it flatters a little.")
        st.page_link(
            "pages/compare.py", label="Test the differences on Compare", icon=":material/leaderboard:"
        )


def show_calibration(result: Assessment, decision: Decision) -> None:
    if reason := calibration_obstacle(decision.scored):
        _say_why_not(reason)
        if not decision.scored.is_fitted and decision.higher_is_positive:
            st.page_link(
                "pages/plan.py", label="If it is a probability, say so on Plan", icon=":material/checklist:"
            )
        return
    found = calibration(result, decision.scored, decision.decisions.prevalence, decision.level)
    st.markdown(found.text)
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.chart(quality.calibration_chart(decision.scored, found), "calibration_curve")
    with right:
        st.dataframe(tables.calibration_table(found), hide_index=True, height="content")
        st.caption("  \n".join(f"**{label}.** {meaning}" for label, meaning in FIGURES.values()))
        st.caption("Each point is a bin of rows with similar probabilities; the band joins their intervals.")
        for note in found.notes:
            _say_why_not(note)
        widgets.download(lambda: found.table, "calibration")


def show_segments(controls: Controls, level: float, *, as_answer: bool = False) -> None:
    """`as_answer` is for a numeric outcome, whose page holds nothing else."""
    sentence, row = st.container(border=as_answer), st.container(horizontal=True)
    with row:
        column = controls.choose_segment()
    if column is None:
        _say_why_not("The table has no other column by which to divide the rows.")
        return
    segments = by_segment(controls.result, replace(controls.decisions, segment=column), level)
    measures = list(segments.figures)
    key = widgets.kept("decide.measure", measures[0], measures)
    measure = row.selectbox("Figure", measures, format_func=MEASURES.__getitem__, key=key, width=200)
    with sentence:
        if as_answer:
            widgets.answer(segments.text(measure))
        else:
            st.markdown(literal(segments.text(measure)))
    widgets.chart(quality.segments_chart(controls.result, segments, measure), "segments")
    st.dataframe(tables.segment_table(segments, measure), hide_index=True, height="content")
    how = (
        "The mean error is predicted less observed."
        if as_answer
        else "All segments share one threshold. A segment's AUC compares only its own rows, so it tends "
        "to fall below that of all rows when the column itself predicts the outcome."
    )
    st.caption(literal(" ".join([how, *segments.notes])), help=explain("interval"))


def _gains(decision: Decision) -> ranking.Gains | None:
    if reason := ranking.ranking_obstacle(decision.scored):
        _say_why_not(f"These charts are read from the ROC curve. {reason}")
        st.page_link("pages/plan.py", label="Change the scheme on Plan", icon=":material/checklist:")
        return None
    return ranking.gains(decision.scored, decision.decisions.prevalence, decision.level)


def _say_why_not(reason: str) -> None:
    st.info(literal(reason), icon=":material/info:")
