"""The Decide page's controls. Each shows one of the study's decisions, and sends an edit to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import analyses, inputs, session, widgets
from assess_app.binding import Bound, view
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.viewing import event_labels
from assess_app.workspace import Notice, Workspace
from assess_core.analyses.ranges.intervals import USUAL_COVERAGE
from assess_core.analyses.ranges.words import tolerance_of
from assess_core.analyses.subject import usable_models
from assess_core.analyses.threshold.operating import finite_threshold, scale_of
from assess_core.errors import InputError
from assess_core.metrics.catalogue import METRICS
from assess_core.parameters import Parameter, parameters_of
from assess_core.study.decisions import FLAGGING_NO_CLASS, RULES, Decisions
from assess_core.study.study import Study
from assess_core.wording import counted

_PARAMETERS = parameters_of(Decisions)
_RULE_HELP = (
    "**Costs**: the lowest mean cost. **Youden**: the highest sensitivity plus specificity. "
    "**Sensitivity** and **Specificity**: reach a required level. **Capacity**: flag as many rows as you "
    "can act on."
)
_WIDTH = 165
_MOST_CLASSES_IN_A_GRID = 6


def _decide(key: str, value: Any) -> None:
    session.current().decide(f"the change of {key.replace('_', ' ')}", **{key: value})


def bound_to(study: Study, key: str) -> Bound:
    return Bound(f"decide.{key}", getattr(study.choices, key), partial(_decide, key), id(study.result))


def _threshold(study: Study, name: str, value: float) -> Bound:
    about = id(study.result), study.choices.subject
    return Bound(f"decide.{name}", value, partial(_decide, "threshold"), about)


def _in_per_cent(bound: Bound) -> Bound:
    def times(factor: float, value: float | None) -> float | None:
        return None if value is None else round(factor * value, 12)

    return replace(bound, value=times(100, bound.value), edit=lambda typed: bound.edit(times(0.01, typed)))


def choose_model(study: Study) -> None:
    names = {name: name for name in usable_models(study.result)}
    if study.verdict.beats_baseline:
        names = inputs.marking(study.verdict.recommended, {name: f"Use {name}" for name in names})
    inputs.select("Model", names, bound_to(study, "model"), width=290, **inputs.BARE)


def choose_calls(workspace: Workspace, study: Study) -> None:
    """Of three or more classes. One rule is in force at a time, so the other's settings go."""

    def edit(flags_one: bool) -> None:
        before = workspace.study
        changes = {"event": before.choices.event, "costs": ()} if flags_one else FLAGGING_NO_CLASS
        workspace.decide(f"the change to '{ways[flags_one]}'", **changes)
        if before.given.costs if flags_one else before.cut_off_was_chosen or before.given.has_costs:
            lost = "cost matrix" if flags_one else "cut-off"
            workspace.notice = Notice(f"Your {lost} is no longer used.", offers="Undo")

    grades = study.data.grades
    ways = {
        False: "Call every grade" if grades else "Call every class",
        True: "Flag from a grade up" if grades else "Flag one class",
    }
    with st.container(horizontal=True):
        if inputs.segments("Decision", ways, Bound("decide.calls", study.makes_calls, edit), **inputs.BARE):
            inputs.select(
                "The event", event_labels(study), bound_to(study, "event"), width=240, **inputs.BARE
            )


def choose_fit(study: Study) -> None:
    if len(study.result.plan.splits) == 1 and study.candidate.is_fitted:
        ways = {"all": "All rows", "training": "The training rows: the model that was tested"}
        inputs.segments("Fit the delivered model on", ways, bound_to(study, "fit_on"))


def show_classes(study: Study) -> None:
    charts, rest = analyses.by_name(analyses.show_opening(study, "classes"), "confusion_matrix")
    with st.expander("What does each mistake cost?", expanded=bool(study.given.costs)):
        _choose_cost_matrix(study)
    _, without_the_costs = analyses.by_name(rest, "costs")
    analyses.draw(charts)
    sections = {
        "Each class": partial(analyses.show_rest, study, "classes", without_the_costs),
        "Calibration": partial(_show_for_an_event, study, _show_calibration),
        "Segments": partial(_show_for_an_event, study, show_segments),
    }
    widgets.lazy_tabs(sections, "decide.classes.tab")


def _show_for_an_event(study: Study, show: Callable[[Study], None]) -> None:
    own = study.choices.event
    event = inputs.setting("For", "decide.event", event_labels(study), own, width=240)
    show(study if event == own else study.looking_at(event=event))


def _choose_cost_matrix(study: Study) -> None:
    classes, costs = study.data.classes, study.class_decision.costs

    def edit(observed: str, call: str, cost: float) -> None:
        others = [entry for entry in session.current().study.given.costs if entry[:2] != (observed, call)]
        entries = others if cost == (observed != call) else [*others, (observed, call, cost)]
        session.current().decide(f"the cost of {observed} called {call}", costs=entries)

    is_small = len(classes) <= _MOST_CLASSES_IN_A_GRID
    for observed in classes if is_small else [inputs.setting("Really", "decide.really", classes, width=260)]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.markdown(f"Really **{literal(observed)}**", width=140)
            for call, cost in zip(classes, costs[classes.index(observed)], strict=True):
                bound = Bound(
                    f"decide.cost.{observed}.{call}", cost, partial(edit, observed, call), id(study.result)
                )
                inputs.number(literal(f"{observed} called {call}"), bound, step=1.0, width=_WIDTH)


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


def choose_coverage(study: Study) -> None:
    usual = (0.5, 0.8, USUAL_COVERAGE, 0.95, 0.99, *filter(None, [study.given.coverage]))
    words = {None: "No ranges"} | {share: f"{share * 100:g}% ranges" for share in sorted(usual)}
    meaning = "Adds the columns lower and upper, between which this share of outcomes is expected to lie."
    inputs.select("In the scored file", words, bound_to(study, "coverage"), width=200, help=meaning)


def choose_additions(study: Study) -> None:
    """To the scored file."""
    with st.container(horizontal=True):
        if not study.obstacle("tolerance"):
            choose_coverage(study)
        if not study.obstacle("case"):
            words = {count: counted(count, "reason") if count else "No reasons" for count in range(6)}
            inputs.select("For each row", words, bound_to(study, "reasons"), width=200)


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
            analyses.draw(curve, controls=hint, on_click=lambda point: _decide("threshold", float(point[0])))
    sections = {
        "Counts": partial(analyses.show_rest, study, "threshold", [*confusion, *scores]),
        "Rates": partial(analyses.draw, rates),
        "Costs": partial(_show_costs, study),
        "All models": partial(analyses.show, study, "cut_offs"),
        "Gains and lift": partial(analyses.show, study, "gains"),
        "Precision-recall": partial(analyses.show, study, "precision_recall"),
        "Calibration": partial(_show_calibration, study),
        "Segments": partial(show_segments, study),
    }
    widgets.lazy_tabs(sections, "decide.tab")


def _choose_rule(study: Study) -> None:
    rule, sample = study.choices.rule, study.decision.sample

    def edit(chosen: str) -> None:
        """Going over to 'By hand' starts from the threshold in force."""
        latest = session.current().study.decision
        if chosen == "fixed":
            _decide("threshold", finite_threshold(latest.sample, latest.threshold))
        else:
            _decide("rule", chosen)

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


def _show_calibration(study: Study) -> None:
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
