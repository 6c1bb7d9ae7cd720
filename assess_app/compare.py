"""The Compare page's controls. None of those that judge a result refits anything."""

from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import streamlit as st

from assess_app import analyses, inputs, running
from assess_app.binding import Bound, view
from assess_app.data.findings import offer_to_run_again
from assess_app.glossary import explain
from assess_app.plan.models import set_effort
from assess_app.plan.scores import change_score
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses.blocks import Block
from assess_core.analyses.comparison.champion_words import champion_of
from assess_core.analyses.comparison.tuning_advice import thorough_seconds, worth_tuning
from assess_core.analyses.comparison.words import in_brief
from assess_core.analyses.subject import events_in_order
from assess_core.engine.cost import cost_of
from assess_core.inference.cautions import runs_backwards
from assess_core.inference.curves import curve_obstacle
from assess_core.inference.estimates import AUC_METHODS, auc_methods
from assess_core.inference.model_run import scheme_obstacle
from assess_core.metrics.catalogue import metrics_for
from assess_core.metrics.options import AVERAGES
from assess_core.models.candidates import Score
from assess_core.study.decisions import Judging
from assess_core.study.study import Study
from assess_core.wording import duration


def choose_judging(workspace: Workspace, study: Study) -> None:
    plan, judging, metric = study.result.plan, study.judging, study.evidence.metric

    def bound(field: str, value: Any) -> Bound:
        def edit(value: Any) -> None:
            latest = workspace.study.judging
            # The other settings are on the scale of one metric.
            changed = replace(Judging(level=latest.level) if field == "metric" else latest, **{field: value})
            workspace.decide(f"the change of {field}", judging=changed.arguments)

        return Bound(f"compare.{field}", value, edit, None if field in ("metric", "level") else metric.key)

    suited = (
        each
        for each in metrics_for(study.data.target)
        if each.key == metric.key or not scheme_obstacle(plan, each)
    )
    inputs.select(
        "Metric", {each.key: each.label for each in suited}, bound("metric", metric.key), **inputs.METRIC_BOX
    )
    with st.popover("Settings", icon=":material/settings:"):
        if metric.uses_threshold:
            meaning = "A row is called an event from this score up. The Decide page helps to choose it."
            threshold = bound("threshold", judging.threshold)
            inputs.optional_number("Threshold", threshold, placeholder="0.5", help=meaning)
            for name in (
                name
                for name, each in study.result.predictions.items()
                if not (each.is_probability or each.is_label)
            ):
                own = replace(
                    bound(f"thresholds.{name}", dict(judging.thresholds).get(name)),
                    edit=partial(_set_own_threshold, workspace, name),
                )
                inputs.optional_number(literal(f"Threshold of {name}"), own, placeholder="As above")
        if metric.averages and not study.obstacle("classes"):
            ways = {way: way.capitalize() for way in AVERAGES} | {
                each: f"Only {each}" for each in study.data.classes
            }
            inputs.select("Over the classes", ways, bound("average", judging.average or AVERAGES[0]))
        if metric.takes_a_power:
            meaning = (
                "From 1, which is Poisson's and the default for a count, to just under 2. An amount has 1.5."
            )
            inputs.optional_number(
                "Power", bound("power", judging.power), placeholder="As usual", help=meaning
            )
        if metric.uses_costs:
            st.caption("The costs are those on the Decide page.")
        if band := metric.options.band:
            st.slider("Band of specificity", 0.0, 1.0, band, 0.01, key=bound("band", band).key())
        if methods := {key: AUC_METHODS[key] for key in auc_methods(study.evidence.rows, metric)}:
            inputs.select("Intervals by", methods, bound("method", study.evidence.method))
        inputs.optional_number(
            "Negligible difference",
            bound("negligible", judging.negligible),
            placeholder=f"{study.verdict.negligible:g}",
            help="A difference too small to matter. Within it, the simpler model is recommended.",
        )
        levels = {level: f"{100 * level:g}%" for level in sorted({0.8, 0.9, 0.95, 0.99, study.level})}
        inputs.segments("Confidence level", levels, bound("level", study.level), help=explain("intervals"))


def _set_own_threshold(workspace: Workspace, name: str, value: float | None) -> None:
    judging = workspace.study.judging
    own = {**dict(judging.thresholds), name: value}
    thresholds = tuple((each, value) for each, value in own.items() if value is not None)
    workspace.decide("the change of threshold", judging=replace(judging, thresholds=thresholds).arguments)


def show_comparison(workspace: Workspace, study: Study) -> dict[str, list[Block]]:
    """Draw the answer and its charts, and return the other blocks by the tab in which they stand."""
    data, splits = study.data, study.result.plan.splits
    rivals = {label: data.target.event_words(label) for label in events_in_order(study.result)}
    event = view("compare.class", study.choices.event if study.has_model else None, rivals)
    bands, resamples = view("compare.bands", True), splits.traits.draws_with_replacement
    each, model = view(f"compare.each.{resamples}", resamples), _model_on_show(study)

    def curve_controls() -> None:
        if curve_obstacle(study.result.plan):
            return
        if rivals:
            inputs.select("The event", rivals, event, width=190, **inputs.BARE)
        inputs.tick("Bands", bands, st.toggle, help="A pointwise interval for each curve.")
        if len(splits) > 1:
            inputs.tick("Spectrum of resamples" if resamples else "Each split", each, st.toggle)

    options = {"bands": bands.value, "each_split": each.value and len(splits) > 1, "model": model.value}
    opening, rest = analyses.opening_of(study.analysis("comparison", event=event.value, **options).blocks)
    details = [text for text in opening if text.name == "details"]
    analyses.draw_with_answer(in_brief(study) if text in details else text for text in opening)
    with st.container(horizontal=True, key="unless_empty_reverse"):
        _offer_to_reverse(workspace, study)
        if study.data.roles.horizon and not study.data.follow_up and not workspace.is_stale:
            offer_to_run_again(workspace)
    distances, rest = analyses.by_name(rest, "distance_from_best")
    expectation, rest = analyses.by_name(rest, "after_selection")
    charts = list(takewhile(lambda block: block.role != "table", rest))
    of_one_model, _ = analyses.by_name(charts, "predicted_against_observed")
    analyses.draw(charts, controls=partial(_choose_model, study, model) if of_one_model else curve_controls)
    _offer_thorough(workspace, study)
    return {"leaderboard": rest[len(charts) :], "certainty": [*details, *expectation, *distances]}


def show_certainty(study: Study, blocks: list[Block]) -> None:
    analyses.draw(blocks)
    if not study.obstacle("selection"):
        analyses.show(study, "selection")


def _offer_to_reverse(workspace: Workspace, study: Study) -> None:
    is_offered = study.evidence.metric.is_concordance and not workspace.is_stale
    for name in runs_backwards(study.evidence) if is_offered else ():
        score = study.result.runs[name].candidate
        if isinstance(score, Score) and st.button(literal(f"Reverse {name}"), icon=":material/swap_vert:"):
            change_score(workspace, score.column, higher_is_positive=not score.higher_is_positive)
            running.start_assessment(workspace)


def _offer_thorough(workspace: Workspace, study: Study) -> None:
    advice = worth_tuning(study.evidence, study.verdict)
    if not advice or workspace.is_stale or workspace.job:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(f"{advice} It takes {duration(thorough_seconds(study.result))}."), width="content")
        if st.button("Run thoroughly", icon=":material/tune:"):
            set_effort(workspace, "thorough")
            running.start_assessment(workspace)


def _model_on_show(study: Study) -> Bound:
    own = study.model if study.has_model else None
    default = own if own in study.verdict.standings else study.verdict.recommended
    return view(f"compare.model.{default}", default, study.verdict.standings)


def _choose_model(study: Study, bound: Bound) -> None:
    inputs.select("Model", study.verdict.standings.keys(), bound, width=260, **inputs.BARE)


def show_champion(workspace: Workspace, study: Study) -> None:
    def bound(key: str, value: Any) -> Bound:
        return Bound(
            f"compare.{key}",
            value,
            lambda new: workspace.decide(f"the {key}", **{key: None if new == "" else new}),
        )

    names, given = {name: name for name in study.evidence.contenders}, study.given
    champion = champion_of(study)
    with st.container(horizontal=True):
        in_use = {"": "Choose the model in use"} if champion is None else {champion: champion}
        inputs.select(
            "Champion: the model in use", names | in_use, bound("champion", champion or ""), width=260
        )
        rivals = (
            {"": "The best of the others"}
            | names
            | ({given.challenger: given.challenger} if given.challenger else {})
        )
        inputs.select("Challenger", rivals, bound("challenger", given.challenger or ""), width=260)
        meaning = f"How much worse the challenger's {study.evidence.metric.noun} may be, and still do."
        inputs.optional_number(
            "Margin",
            bound("margin", given.margin),
            placeholder=f"{study.verdict.negligible:g}",
            help=meaning,
            width=140,
        )
    analyses.show_section(study, "champion")


def show_differences(study: Study) -> None:
    pairs = view("compare.pairs", False)
    toggle = partial(inputs.tick, "Every pair", pairs, st.toggle)
    options = {"all_pairs": True} if pairs.value else {}
    blocks = analyses.blocks_of(study, "differences", **options)
    analyses.draw(blocks, controls=toggle if len(study.verdict.standings) > 2 else None)
    analyses.offer_for_report(study, "differences", options)


def show_errors(study: Study) -> None:
    model = replace(_model_on_show(study), name="compare.model.errors")
    viewed = study.looking_at(model.value)
    analyses.draw(analyses.blocks_of(viewed, "errors"), controls=partial(_choose_model, study, model))
    analyses.offer_for_report(viewed, "errors", {})


def show_tests(study: Study) -> None:
    if "paired_tests" in study.analyses:
        analyses.show(study, "paired_tests")
    study.require("permutation_test")
    st.markdown("**Permutation test against no signal**")
    st.caption("Repeats the comparison on shuffled outcomes, to see what luck alone achieves.")
    count = inputs.setting("Shuffles", "compare.shuffles", (19, 99, 199, 999), 99, width=120)
    analyses.show_on_request(
        study,
        "permutation_test",
        study.evidence.metric,
        {"n_permutations": count},
        label="Shuffling the outcome",
        button="Run the test",
        seconds=lambda: count * cost_of(study.result.plan.sketch).work_seconds,
    )


def show_checks(study: Study) -> None:
    analyses.show(study, "checks")
    analyses.show(study, "data")


def show_follow_up(study: Study) -> None:
    analyses.show_section(study, "follow_up")
    if not study.obstacle("horizons"):
        label = "Judging at other horizons"
        analyses.show_on_request(study, "horizons", study.model, {}, label=label, button="Try other horizons")
