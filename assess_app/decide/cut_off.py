"""One event: the rule for its cut-off, and what follows from it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from assess_app import analyses, inputs, session, widgets
from assess_app.binding import Bound
from assess_app.decide.tabs import show_calibration, show_segments
from assess_app.deciding import bound_to, decide
from assess_app.glossary import explain
from assess_core.analyses.threshold.operating import finite_threshold, scale_of
from assess_core.errors import InputError
from assess_core.parameters import Parameter, parameters_of
from assess_core.study.decisions import RULES, Decisions
from assess_core.study.study import Study

_PARAMETERS = parameters_of(Decisions)
_RULE_HELP = (
    "**Costs**: the lowest mean cost. **Youden**: the highest sensitivity plus specificity. "
    "**Sensitivity** and **Specificity**: reach a required level. **Capacity**: flag as many rows as you "
    "can act on."
)
_WIDTH = 165


def show_cut_off(study: Study) -> None:
    rest = analyses.show_opening(study, "threshold")
    curve, rest = analyses.by_name(rest, "trade_off", "threshold_roc")
    scores, rest = analyses.by_name(rest, "score_distributions")
    confusion, rates = analyses.by_name(rest, "confusion")
    controls, chart = st.columns([6, 5], gap="medium")
    with controls:
        if not study.sample.is_label:
            _choose_rule(study)
            _move_threshold(study)
    with chart:
        if study.obstacle("gains"):
            analyses.draw(curve)
        else:
            hint = partial(st.markdown, ":gray[:small[Click the curve to set it.]]", width="content")
            analyses.draw(curve, controls=hint, on_click=lambda point: decide("threshold", float(point[0])))
    sections = {
        "Counts": partial(analyses.show_rest, study, "threshold", [*confusion, *scores]),
        "Rates": partial(analyses.draw, rates),
        "Costs": partial(_show_costs, study),
        "All models": partial(analyses.show, study, "cut_offs"),
        "Gains and lift": partial(analyses.show, study, "gains"),
        "Precision-recall": partial(analyses.show, study, "precision_recall"),
        "Calibration": partial(show_calibration, study),
        "Segments": partial(show_segments, study),
    }
    widgets.lazy_tabs(sections, "decide.tab")


def _choose_rule(study: Study) -> None:
    rule, sample = study.choices.rule, study.decision.sample

    def edit(chosen: str) -> None:
        """Going over to 'By hand' starts from the threshold in force."""
        latest = session.current().study.decision
        if chosen == "fixed":
            decide("threshold", finite_threshold(latest.sample, latest.threshold))
        else:
            decide("rule", chosen)

    inputs.segments(
        "Choose the threshold", RULES, replace(bound_to(study, "rule"), edit=edit), help=_RULE_HELP
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if rule == "costs":
            _choose_costs(study)
        elif share := _PARAMETERS.get(rule):
            per_cent = Parameter(f"{share.label} (%)", share.help, 1.0, 0, 100)
            inputs.parameter(per_cent, _in_per_cent(bound_to(study, rule)), step=5.0, width=200)
        elif rule == "fixed":
            exact = _threshold(study, "exact", study.decision.threshold)
            inputs.number("Exact threshold", exact, step=10.0 * scale_of(sample).step, width=_WIDTH)


def _move_threshold(study: Study) -> None:
    sample, scale = study.decision.sample, scale_of(study.decision.sample)
    bound = _threshold(study, "slider", float(scale.clipped(study.decision.threshold)))
    low, high, written = float(scale.low), float(scale.high), f"%.{max(scale.decimals, 0)}f"
    st.slider("Threshold", low, high, bound.value, scale.step, written, bound.key(scale))
    if study.data.follow_up:  # Follow-up gives the risk itself.
        return
    prevalence = _in_per_cent(bound_to(study, "prevalence"))

    def edit(per_cent: float | None) -> None:
        if per_cent is not None and not 0 < per_cent < 100:
            raise InputError("The true prevalence must be above 0% and below 100%.")
        prevalence.edit(per_cent)

    inputs.optional_number(
        "True prevalence (%)",
        replace(prevalence, edit=edit, about=bound.about),
        placeholder=f"{100 * sample.event_share:.3g} in the table",
        width=200,
        help=explain(
            "prevalence",
            "If events were over- or under-sampled, give their share in the population. It corrects "
            "probabilities, precision, lift and costs, and leaves the ROC curve alone.",
        ),
    )


def _choose_costs(study: Study) -> None:
    for key in ("miss_cost", "false_alarm_cost"):
        inputs.parameter(_PARAMETERS[key], bound_to(study, key), step=1.0, width=_WIDTH)


def _show_costs(study: Study) -> None:
    if study.choices.rule != "costs":
        with st.container(horizontal=True):
            _choose_costs(study)
    analyses.show(study, "costs")


def _threshold(study: Study, name: str, value: float) -> Bound:
    about = id(study.result), study.choices.subject
    return Bound(f"decide.{name}", value, partial(decide, "threshold"), about)


def _in_per_cent(bound: Bound) -> Bound:
    def times(factor: float, value: float | None) -> float | None:
        return None if value is None else round(factor * value, 12)

    return replace(bound, value=times(100, bound.value), edit=lambda typed: bound.edit(times(0.01, typed)))
