"""The Compare page's answer, its charts and its tabs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import streamlit as st

from assess_app import analyses, inputs, running, widgets
from assess_app.binding import Bound, view
from assess_app.data.findings import offer_to_run_again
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
from assess_core.models.candidates import Score
from assess_core.study.study import Study
from assess_core.wording import duration


def show(workspace: Workspace, study: Study) -> None:
    leaderboard, certainty = _show_comparison(workspace, study)
    if study.verdict.best is None:
        widgets.link("plan", "Change the plan, or the metric above")
    champion = partial(_show_champion, workspace, study)
    tabs: dict[str, Callable[[], object]] = {}
    if study.has_predictions_from_elsewhere and len(study.evidence.contenders) > 1:
        tabs["Challenger"] = champion
    tabs["Leaderboard"] = partial(analyses.show_rest, study, "comparison", leaderboard)
    tabs["How sure?"] = partial(_show_certainty, study, certainty)
    tabs["Differences"] = partial(_show_differences, study)
    if not study.obstacle("follow_up"):
        tabs["Follow-up"] = partial(_show_follow_up, study)
    tabs["Metrics"] = partial(analyses.show, study, "scorecard")
    if not study.obstacle("threshold"):
        tabs["More curves"] = partial(analyses.show, study, "curves")
    tabs.setdefault("Challenger", champion)
    if not study.obstacle("errors"):
        tabs["Residuals" if study.obstacle("classes") else "Confusion matrix"] = partial(_show_errors, study)
    tabs["Tests"] = partial(_show_tests, study)
    tabs["Checks"] = partial(_show_checks, study)
    widgets.lazy_tabs(tabs, "compare.tab")


def _show_comparison(workspace: Workspace, study: Study) -> tuple[list[Block], list[Block]]:
    """Draw the answer and its charts, and return the blocks for the leaderboard and for its certainty."""
    data, splits = study.data, study.result.plan.splits
    rivals = {label: data.target.event_words(label) for label in events_in_order(study.result)}
    event = view("compare.class", study.choices.event if study.has_model else None, rivals)
    bands = view("compare.bands", True)
    resamples = splits.traits.draws_with_replacement
    each = view(f"compare.each.{resamples}", resamples)
    model = _model_on_show(study)

    def curve_controls() -> None:
        if curve_obstacle(study.result.plan):
            return
        if rivals:
            inputs.select("The event", rivals, event, width=190, **inputs.BARE)
        inputs.tick("Bands", bands, st.toggle, help="A pointwise interval for each curve.")
        if len(splits) > 1:
            inputs.tick("Spectrum of resamples" if resamples else "Each split", each, st.toggle)

    options = {"bands": bands.value, "each_split": each.value and len(splits) > 1, "model": model.value}
    opening, rest = analyses.opening_of(analyses.blocks_of(study, "comparison", event=event.value, **options))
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
    return rest[len(charts) :], [*details, *expectation, *distances]


def _show_certainty(study: Study, blocks: list[Block]) -> None:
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


def _show_champion(workspace: Workspace, study: Study) -> None:
    def bound(key: str, value: Any) -> Bound:
        def edit(chosen: Any) -> None:
            workspace.decide(f"the {key}", **{key: None if chosen == "" else chosen})

        return Bound(f"compare.{key}", value, edit)

    names, given = {name: name for name in study.evidence.contenders}, study.given
    champion = champion_of(study)
    with st.container(horizontal=True):
        in_use = {"": "Choose the model in use"} if champion is None else {champion: champion}
        inputs.select(
            "Champion: the model in use", names | in_use, bound("champion", champion or ""), width=260
        )
        rivals = {"": "The best of the others"} | names
        if given.challenger:
            rivals[given.challenger] = given.challenger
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


def _show_differences(study: Study) -> None:
    pairs = view("compare.pairs", False)
    toggle = partial(inputs.tick, "Every pair", pairs, st.toggle)
    options = {"all_pairs": True} if pairs.value else {}
    blocks = analyses.blocks_of(study, "differences", **options)
    analyses.draw(blocks, controls=toggle if len(study.verdict.standings) > 2 else None)
    analyses.offer_for_report(study, "differences", options)


def _show_errors(study: Study) -> None:
    model = replace(_model_on_show(study), name="compare.model.errors")
    viewed = study.looking_at(model.value)
    analyses.draw(analyses.blocks_of(viewed, "errors"), controls=partial(_choose_model, study, model))
    analyses.offer_for_report(viewed, "errors", {})


def _show_tests(study: Study) -> None:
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


def _show_checks(study: Study) -> None:
    analyses.show(study, "checks")
    analyses.show(study, "data")


def _show_follow_up(study: Study) -> None:
    analyses.show_section(study, "follow_up")
    if not study.obstacle("horizons"):
        label = "Judging at other horizons"
        analyses.show_on_request(study, "horizons", study.model, {}, label=label, button="Try other horizons")
