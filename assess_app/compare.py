"""The Compare page's controls. None of those that judge a result refits anything."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import analyses, inputs, running
from assess_app.binding import Bound, view
from assess_app.glossary import explain
from assess_app.plan.scores import change_score
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.decisions.choices import Judging
from assess_core.engine.cost import cost_of
from assess_core.errors import InputError
from assess_core.inference.cautions import runs_backwards
from assess_core.inference.estimates import AUC_METHODS, auc_methods
from assess_core.inference.held_out import scheme_obstacle
from assess_core.metrics.catalogue import metrics_for
from assess_core.study import Study


def choose_judging(workspace: Workspace, study: Study) -> None:
    plan, judging, metric = study.result.plan, study.judging, study.evidence.metric

    def bound(field: str, value: Any) -> Bound:
        def edit(value: Any) -> None:
            latest = workspace.study.judging
            # The other settings are on the scale of one metric.
            changed = replace(Judging(level=latest.level) if field == "metric" else latest, **{field: value})
            workspace.decide(f"the change of {field}", judging=changed.arguments)

        return Bound(f"compare.{field}", value, edit, None if field in ("metric", "level") else metric.key)

    offered = {
        each.key: each.label for each in metrics_for(study.data.kind) if not scheme_obstacle(plan, each)
    }
    inputs.select(
        "Metric",
        offered | {metric.key: offered.get(metric.key, metric.label)},
        bound("metric", metric.key),
        **inputs.METRIC_BOX,
    )
    with st.popover("Settings", icon=":material/settings:"):
        if metric.uses_threshold:
            meaning = "A row is called an event from this score up. The Decide page helps to choose it."
            inputs.optional_number(
                "Threshold", bound("threshold", judging.threshold), placeholder="0.5", help=meaning
            )
        if metric.band:
            st.slider(
                "Band of specificity", 0.0, 1.0, metric.band, 0.01, key=bound("band", metric.band).key()
            )
        if methods := auc_methods(plan, metric):
            inputs.select(
                "Intervals by",
                {key: AUC_METHODS[key] for key in methods},
                bound("method", study.evidence.method),
            )
        inputs.optional_number(
            "Negligible difference",
            bound("negligible", judging.negligible),
            placeholder=f"{study.verdict.negligible:g}",
            help="A difference too small to matter. Within it, the simpler model is recommended.",
        )
        levels = {level: f"{100 * level:g}%" for level in sorted({0.8, 0.9, 0.95, 0.99, study.level})}
        inputs.segments("Confidence level", levels, bound("level", study.level), help=explain("interval"))


def show_comparison(workspace: Workspace, study: Study) -> None:
    data, splits = study.data, study.result.plan.splits
    event = view("compare.class", next(iter(data.classes), None), data.classes)
    bands, resamples = view("compare.bands", True), splits.traits.draws_with_replacement
    each, model = view(f"compare.each.{resamples}", resamples), _model_on_show(study)

    def curve_controls() -> None:
        if data.traits.per_class:
            inputs.select("Class, against the rest", data.classes, event, width=170, **inputs.BARE)
        inputs.tick("Bands", bands, st.toggle, help="A pointwise interval for each curve.")
        if len(splits) > 1:
            inputs.tick("Spectrum of resamples" if resamples else "Each split", each, st.toggle)

    options = {"bands": bands.value, "each_split": each.value and len(splits) > 1, "model": model.value}
    blocks = study.analysis(
        "comparison", event=event.value if data.traits.per_class else None, **options
    ).blocks
    opening, rest = analyses.split(blocks, lambda block: block.role in ("figure", "table", "note"))
    analyses.draw_with_answer(opening)
    with st.container(horizontal=True, key="unless_empty_reverse"):
        _offer_to_reverse(workspace, study)
    controls = {
        "roc_curves": curve_controls,
        "predicted_against_observed": partial(_choose_model, study, model),
    }
    analyses.draw(rest, {name: {"controls": draw} for name, draw in controls.items()})


def _offer_to_reverse(workspace: Workspace, study: Study) -> None:
    backwards = runs_backwards(study.evidence) if study.evidence.metric.is_concordance else ()
    for score in () if workspace.is_stale else study.result.plan.scores:
        if score.name in backwards and st.button(
            literal(f"Reverse {score.name}"), icon=":material/swap_vert:"
        ):
            change_score(workspace, score.column, higher_is_positive=not score.higher_is_positive)
            running.start_assessment(workspace)


def _model_on_show(study: Study) -> Bound:
    return view("compare.model", study.verdict.recommended, study.verdict.standings)


def _choose_model(study: Study, bound: Bound) -> None:
    inputs.select("Model", study.verdict.standings.keys(), bound, width=260, **inputs.BARE)


def show_differences(study: Study) -> None:
    pairs = view("compare.pairs", False)
    toggle = (
        partial(inputs.tick, "Every pair", pairs, st.toggle) if len(study.verdict.standings) > 2 else None
    )
    analyses.show(study, "differences", {"differences": {"controls": toggle}}, all_pairs=pairs.value)


def show_errors(study: Study) -> None:
    model = replace(_model_on_show(study), name="compare.model.errors")
    controls = {"controls": partial(_choose_model, study, model)}
    analyses.show(study, "errors", {"residuals": controls, "confusion_matrix": controls}, model=model.value)


def show_tests(study: Study) -> None:
    if "paired_tests" in study.analyses:
        analyses.show(study, "paired_tests")
    if reason := study.obstacle("permutation_test"):
        raise InputError(reason)
    st.markdown("**Permutation test against no signal**")
    st.caption(
        "Repeats the comparison on shuffled outcomes, to see how well the best model does by luck alone."
    )
    count = inputs.select("Shuffles", (19, 99, 199, 999), view("compare.shuffles", 99), width=120)
    analyses.show_on_request(
        study,
        "permutation_test",
        study.evidence.metric,
        {"n_permutations": count},
        label="Shuffling the outcome",
        button="Run the test",
        seconds=lambda: count * cost_of(study.result.plan).work_seconds,
    )
