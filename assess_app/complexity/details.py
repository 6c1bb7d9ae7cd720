"""The tabs of the Complexity page."""

import math
from functools import partial

import streamlit as st

from assess_app import widgets
from assess_app.complexity.work import computed, recall
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.complexity import cost
from assess_core.complexity.curve import ComplexityCurve, Measured
from assess_core.complexity.learning import learning_curve
from assess_core.complexity.vc_dimension import measuring_obstacle
from assess_core.errors import InputError
from assess_core.figures import complexity as figures
from assess_core.wording import p_value_text

_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)


def srm_settings(workspace: Workspace, curve: ComplexityCurve) -> tuple[float, Measured | None]:
    """The alpha and the measured dimensions that the SRM tab asks for."""
    level = st.session_state[widgets.kept("complexity.level", 0.95, _LEVELS)]
    wanted = st.session_state[widgets.kept("complexity.use_measured", False)]
    return 1 - level, recall(workspace, "dimensions", curve) if wanted else None


def show_learning(workspace: Workspace, curve: ComplexityCurve, value: float, metric: str) -> None:
    model, plan = curve.model(value), curve.sweep.plan
    found = computed(
        workspace,
        "learning",
        (curve, value),
        lambda runtime: learning_curve(plan.data, model, plan.scheme, seed=plan.seed, runtime=runtime),
        seconds=partial(cost.learning_seconds, plan, model),
        button="Draw the learning curve",
        label="Fitting on fewer rows",
    )
    if found:
        st.markdown(literal(found.text(metric)))
        widgets.chart(figures.learning_chart(found, metric), "learning_curve")
        st.caption(
            literal(
                f"{model.name}, fitted on growing shares of each training part. The gap between the lines is "
                "what more rows could close. With more rows, a more complex model may also become the best."
            )
        )


def show_bias_variance(workspace: Workspace, curve: ComplexityCurve) -> None:
    st.markdown(
        "A model that is too simple misses the pattern: that is **bias**. One that is too complex changes "
        "with the sample: that is **variance**.",
        help=explain("bias_variance"),
    )
    parts = computed(
        workspace,
        "bias_variance",
        curve,
        lambda runtime: curve.bias_variance(runtime=runtime),
        seconds=partial(cost.bias_variance_seconds, curve.sweep.plan),
        button="Split the error",
        label="Refitting on halves",
    )
    if parts:
        widgets.chart(figures.bias_variance_chart(curve, parts), "bias_and_variance")
        st.caption(
            "On real data, noise and bias² cannot be told apart, so their sum is shown. Noise is the same "
            f"for every model, so any fall in that line is bias. From {parts.n_pairs} pairs of fits on "
            f"separate sets of {parts.n_train:,} rows; a model fitted to all "
            f"{curve.assessment.data.n_rows:,} has less variance."
        )


def show_srm(workspace: Workspace, curve: ComplexityCurve) -> None:
    alpha, measured = srm_settings(workspace, curve)
    try:
        srm = curve.srm(alpha=alpha, measured=measured)
    except InputError as reason:
        _withheld(reason)
        return
    lowest = (
        "" if srm.choice is None else f"The bound is lowest with {curve.sweep.family.phrase(srm.choice)}. "
    )
    st.markdown(literal(lowest + srm.text), help=explain("srm"))
    if srm.alpha is not None:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            st.segmented_control(
                "Confidence level",
                _LEVELS,
                format_func=lambda level: f"{100 * level:g}%",
                required=True,
                key=widgets.kept("complexity.level", 0.95, _LEVELS),
                help="The chance that the bounds of all the family's models hold at once.",
            )
            if recall(workspace, "dimensions", curve):
                st.toggle("Use the measured h", key=widgets.kept("complexity.use_measured", False))
    widgets.chart(figures.srm_chart(curve, srm), "structural_risk")
    infinite = srm.choice is not None and math.isinf(srm.table["bound"].max())
    st.caption(
        literal(f"The capacity term grows with h, the VC dimension. {srm.h_text}")
        + " Where the line stops, h is too large for this many rows and the bound is infinite." * infinite,
        help=explain("vc_dimension"),
    )


def show_dimensions(workspace: Workspace, curve: ComplexityCurve, value: float) -> None:
    if reason := measuring_obstacle(curve.assessment.data):
        _withheld(reason)
        return
    st.markdown(
        "Most models have no formula for their VC dimension h, but it can be measured: the better a model "
        "learns two classes that are pure noise, the larger its h.",
        help=explain("vc_dimension"),
    )
    measured = computed(
        workspace,
        "dimensions",
        curve,
        lambda runtime: curve.measure_vc_dimensions(runtime=runtime),
        seconds=partial(cost.measuring_seconds, curve.sweep.plan),
        button="Measure the VC dimensions",
        label="Fitting random labels",
    )
    if not measured:
        return
    one = measured[value]
    st.markdown(f"**{literal(curve.model(value).name)}.** {literal(one.text)}")
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.chart(figures.dimensions_chart(curve, measured), "vc_dimensions")
    if math.isfinite(one.h):
        with right:
            widgets.chart(figures.gaps_chart(one), "random_label_gaps")
    st.caption(
        "Vapnik, Levin and LeCun's method. A measured h is an effective capacity on these predictors, not a "
        "guarantee. With two classes, the SRM tab can now use it."
    )


def show_criteria(curve: ComplexityCurve) -> None:
    try:
        table = curve.information_criteria()
    except InputError as reason:
        _withheld(reason)
        return
    phrase, defined = curve.sweep.family.phrase, table.dropna(subset="bic")
    if len(defined) < 2:
        _withheld(next(filter(None, table["note"])))
        return
    likeliest = defined.index.tolist()[int(defined["bic"].argmin())]
    among = f"{len(defined)} models{' whose likelihood has a maximum' * (len(defined) < len(table))}"
    st.markdown(
        f"Of the {among}, BIC gives the one with {phrase(likeliest)} a probability of "
        f"{defined['bic_posterior'].max():.0%}. That assumes one of them is true.",
        help=explain("criteria"),
    )
    if not curve.is_nested_in_advance:
        st.info(
            "The columns were chosen by looking at the outcome. AIC and BIC do not charge for that search, "
            "so they are optimistic, and the likelihood-ratio tests are withheld.",
            icon=":material/info:",
        )
    widgets.chart(figures.criteria_chart(curve, table), "information_criteria")
    number = partial(st.column_config.NumberColumn, format="%.1f")
    columns = {
        "k": number("Parameters", format="%d"),
        "log_likelihood": number("Log-likelihood"),
        "aic": number("AIC"),
        "aic3": number("AIC3"),
        "bic": number("BIC"),
        "bic_posterior": st.column_config.ProgressColumn("BIC probability", format="%.3f", max_value=1.0),
    }
    if curve.is_nested_in_advance:
        columns["p_value"] = st.column_config.TextColumn(
            "Test of the step", help="The likelihood-ratio test against the row above."
        )
        table = table.assign(p_value=table["p_value"].map(p_value_text, na_action="ignore").astype("str"))
    if len(defined) < len(table):
        columns["note"] = st.column_config.TextColumn("Withheld because")
    shown = table[list(columns)].set_axis([phrase(value) for value in table.index]).rename_axis("Model")
    st.dataframe(shown, column_config=columns, height="content", placeholder="")


def show_notes(curve: ComplexityCurve, metric: str) -> None:
    notes = curve.notes(metric)
    st.markdown(widgets.bullets(notes) if notes else "Every fit ran without trouble.")


def _withheld(reason: object) -> None:
    st.info(literal(f"Withheld. {reason}"), icon=":material/info:")
