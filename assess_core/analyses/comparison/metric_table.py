"""All models on several metrics, and whether the metrics agree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration.faults import faults_text
from assess_core.analyses.measures import with_limits
from assess_core.analyses.obstacles import needs_a_figure, needs_a_model
from assess_core.analyses.subject import usable_models
from assess_core.analyses.writing import sentences
from assess_core.inference.evidence import Evidence
from assess_core.metrics.own import Metric
from assess_core.wording import exact, figure_and_range, listed


@analysis("Metrics", needs_a_figure)
def scorecard(study: Study, *, metrics: Sequence[str | Metric] | None = None) -> Blocks:
    chosen, result = study.evidence, study.result
    others = (
        result.evidence(each) for each in metrics or study.data.target.metrics if each != chosen.metric.key
    )
    runs = {name: result.runs[name] for name in study.shown_models}
    chosen, *shown = (replace(each, runs=runs) for each in (chosen, *others))
    every = [chosen, *(each for each in shown if each.contenders)]
    names = [name for name in dict.fromkeys([*chosen.ranked, *usable_models(result)]) if name in runs]
    yield Text(" ".join(_disagreements(study, every)) or _agreement(study, every))
    numbers, written = dict[str, Any](), {"Model": names}
    for evidence in every:
        figures = [evidence.estimates[name].interval(study.level) for name in names]
        key, best = evidence.metric.key, evidence.ranked[0] if evidence.metric.picks_winner else None
        numbers |= zip(with_limits(key), zip(*figures, strict=True), strict=True)
        written[evidence.metric.label] = [
            _cell(*row, name == best) for name, row in zip(names, figures, strict=True)
        ]
    table = pd.DataFrame(written).set_index("Model").T.rename_axis(index="Metric", columns=None).reset_index()
    yield ResultTable("scorecard", "Metrics", pd.DataFrame(numbers, pd.Index(names, name="model")), table)
    legend = f"A star marks the best figure, and brackets hold the {study.level * 100:g}% CI."
    yield note(sentences(legend, *_about_the_calls(every)))


def _about_the_calls(every: list[Evidence]) -> Iterator[str]:
    """Only the first metric, which judges the models, can have options of its own."""
    metric, options = every[0].metric, every[0].metric.options
    rules = [f"from a threshold of {exact(value)} for {name}" for name, value in options.thresholds]
    if options.threshold is not None:
        rules.append(f"from a threshold of {exact(options.threshold)}" + " for the others" * bool(rules))
    elif options.costs and metric.uses_threshold:
        rules.append("by the lowest expected cost" + " for the others" * bool(rules))
    if rules:
        yield f"For the {metric.noun}, calls are made {listed(rules)}."
    has_a_shared_rule = options.threshold is not None or options.costs
    if any(each.metric.uses_threshold for each in (every[1:] if has_a_shared_rule else every)):
        has_labels = any(run.held_out.labels is not None for run in every[0].runs.values() if not run.failure)
        unless = ", unless a model came with its own labels" if has_labels else ""
        yield f"{'Other calls' if rules else 'Calls'} are made from a probability of 0.5{unless}."


def _cell(value: float, lower: float, upper: float, is_best: bool) -> str:
    shown, span = figure_and_range(value, lower, upper)
    return "–" if math.isnan(value) else f"{shown}{' ★' if is_best else ''}{f' ({span})' if span else ''}"


def _agreement(study: Study, every: list[Evidence]) -> str:
    model = study.verdict.recommended
    judges = [each for each in every if each.metric.picks_winner and len(each.contenders) > 1]
    if not judges:
        return "No two models have a figure on the same metric, so none is ranked here."
    leaders = dict.fromkeys(each.contenders[0] for each in judges)
    if len(judges) == 1:
        return (
            f"Only the {judges[0].metric.noun} ranks the models here, and {judges[0].contenders[0]} has the "
            "best figure."
        )
    if not (rivals := [name for name in leaders if name != model]):
        rival = "model" if study.shows_every_model else "leading model"
        return f"The metrics agree: no {rival} beats {model} on any of them."
    if model not in study.evidence.contenders:
        return f"The best figures among the models belong to {listed(rivals)}."
    return (
        f"Some metrics favour {listed(rivals)}. Allowing for {len(every)} metrics having been tried, none of "
        f"these leads over {model} is beyond chance."
    )


def _disagreements(study: Study, every: list[Evidence]) -> Iterator[str]:
    """Each metric gives the rivals a chance, so the level is shared among them."""
    model, beaten = str(study.verdict.recommended), dict[str, list[str]]()
    level = 1 - (1 - study.level) / len(every)
    for evidence in (each for each in every[1:] if model in each.contenders and each.metric.picks_winner):
        best = evidence.contenders[0]
        if best != model and evidence.between(best, model).interval(level).side_of(0):
            beaten.setdefault(best, []).append(evidence.metric.noun)
    if not needs_a_model(study) and (faults := faults_text(study.of_model(model).measures)):
        yield f"{model} is miscalibrated: its {faults}."
    if beaten:
        rivals = listed(f"{name} beats it on {listed(nouns)}" for name, nouns in beaten.items())
        yield (
            f"The metrics disagree. {model} is the choice by {every[0].metric.noun}, but {rivals}. Judge by "
            "the one that matches the use."
        )
