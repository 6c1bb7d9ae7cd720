"""The top of the Complexity page: the answer, its chart, and what each criterion would choose."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from assess_app import widgets
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.complexity.choices import why_they_differ
from assess_core.complexity.curve import ComplexityCurve, Measured
from assess_core.figures.complexity import curve_chart
from assess_core.models.candidates import Model
from assess_core.wording import decimals_for, figure, listed


def show_answer(curve: ComplexityCurve, metric: str) -> None:
    choice, described = curve.choice(metric), curve.evidence(metric).metric
    with st.container(border=True, gap="xsmall"):
        widgets.answer(choice.headline)
        st.markdown(literal(choice.detail))
    widgets.chart(curve_chart(curve, metric), "complexity_curve")
    st.caption(
        literal(
            f"{curve.sweep.base.name}, judged by {curve.sweep.plan.description}. Held-out rows were not used "
            f"in the fit, and training rows were. {described.label}: {described.explanation[0].lower()}"
            f"{described.explanation[1:]}"
        ),
        help=explain("apparent"),
    )


def show_choices(curve: ComplexityCurve, metric: str, alpha: float, measured: Measured | None) -> None:
    st.subheader("What each criterion would choose", help=explain("criteria"))
    table = curve.choices(metric, alpha=alpha, measured=measured)
    among = f"Each chooses among the {len(curve.sweep.members)} models in the chart."
    st.markdown(literal(f"{among} {why_they_differ(curve, table)}"))
    interval = curve.summary(metric).loc[curve.choice(metric).recommended]
    decimals = decimals_for(*interval[["lower", "upper"]].to_numpy(float))
    # Criteria that are withheld for one reason share a row.
    rows = [
        (
            ", ".join(alike.index),
            curve.sweep.family.phrase(value) if pd.notna(value := alike["value"].iloc[0]) else "withheld",
            figure(alike["estimate"].iloc[0], decimals) if pd.notna(value) else "",
            literal(note),
        )
        for note, alike in table.groupby("note", sort=False)
    ]
    held_out = f"Held-out {curve.evidence(metric).metric.noun}"
    st.table(pd.DataFrame(rows, columns=["Criterion", "Choice", held_out, "Why"]), hide_index=True)
    widgets.download(table.reset_index, "choices")


def choose_member(workspace: Workspace, curve: ComplexityCurve, metric: str) -> float:
    """The member that the visitor may add to the plan, and that the sections below look at."""
    members, recommended = curve.sweep.members, curve.choice(metric).recommended
    with st.container(horizontal=True, vertical_alignment="bottom"):
        value = st.selectbox(
            "Your choice",
            list(members),
            format_func=lambda each: members[each].name + " (recommended)" * (each == recommended),
            key=widgets.kept(
                f"complexity.member.{curve.sweep.family.key}.{recommended}", recommended, members
            ),
            width=420,
        )
        model = _for_the_plan(workspace, members[value])
        if model in workspace.request.models:
            st.button("In the plan", icon=":material/check:", disabled=True)
            st.page_link("pages/plan.py", label="See the plan", icon=":material/checklist:")
        else:
            st.button(
                "Add to the plan",
                type="primary",
                icon=":material/add:",
                on_click=workspace.add_model,
                args=(model,),
                help="It will be compared with your other models. Having been picked on these rows, it will "
                "look a little better there than it is.",
            )
    if curve.sweep.family.key in ("variables", "forward") and (used := curve.predictors(value)):
        st.caption(literal(f"Fitted to all rows, it uses {listed(used, most=30)}."))
    return value


def _for_the_plan(workspace: Workspace, model: Model) -> Model:
    """A model on all predictors stays on all of them, so that it drops any that is excluded later."""
    assert workspace.data is not None
    return replace(model, columns=None) if model.columns in (workspace.data.predictors, ()) else model
