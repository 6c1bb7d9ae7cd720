"""All models side by side: several metrics, their curves, and a cut-off for each."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from assess_core.analyses.blocks import Blocks, Figure, ResultTable, Text, analysis, note
from assess_core.analyses.comparison import needs_a_figure
from assess_core.analyses.cut_off import flags_rows, needs_a_cut_off
from assess_core.decisions import sentences
from assess_core.decisions.calibration import binned_curve
from assess_core.decisions.costs import decision_curve
from assess_core.decisions.operating import finite_threshold
from assess_core.decisions.ranking import gain_curve, ranking_obstacle
from assess_core.decisions.scored import usable_models
from assess_core.deliver.summary import Summary
from assess_core.figures.marks import FROM_ZERO, PERCENT, curve
from assess_core.figures.several import overlay_chart
from assess_core.figures.style import GREY, GUIDE, LineStyle
from assess_core.inference.evidence import Evidence
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.own import Metric
from assess_core.wording import exact, figure, figure_and_range, listed, percent

SCORECARD = {
    "binary": (
        "auc",
        "brier",
        "log_loss",
        "calibration_slope",
        "observed_expected",
        "balanced_accuracy",
        "f1",
    ),
    "multiclass": ("auc", "brier", "log_loss", "accuracy", "balanced_accuracy", "f1", "mcc"),
    "numeric": ("rmse", "mae", "mape", "r2", "calibration_slope", "calibration_intercept"),
}
_SLIGHT = {"calibration_slope": 0.2, "observed_expected": 0.1}
"""How far from its target a figure may be and still not be worth a sentence."""


@analysis("Scorecard", needs_a_figure)
def scorecard(study: Summary, *, metrics: Sequence[str | Metric] | None = None) -> Blocks:
    chosen, result = study.evidence, study.result
    others = (
        result.evidence(each) for each in metrics or SCORECARD[study.data.kind] if each != chosen.metric.key
    )
    every = [chosen, *(each for each in others if each.contenders)]
    names = list(dict.fromkeys([*chosen.ranked, *usable_models(result)]))
    yield Text(" ".join(_disagreements(study, every)) or _agreement(study, every))
    numbers, written = dict[str, Any](), {"Model": names}
    for evidence in every:
        figures = [
            (each.value, *evidence.interval(each, study.level))
            for each in map(evidence.estimates.__getitem__, names)
        ]
        key, best = evidence.metric.key, evidence.ranked[0] if evidence.metric.picks_winner else None
        numbers |= {
            f"{key}{end}": values
            for end, values in zip(("", "_lower", "_upper"), zip(*figures, strict=True), strict=True)
        }
        written[evidence.metric.label] = [
            _cell(*row, name == best) for name, row in zip(names, figures, strict=True)
        ]
    table = pd.DataFrame(written).set_index("Model").T.rename_axis(index="Metric", columns=None).reset_index()
    yield ResultTable("scorecard", "Scorecard", pd.DataFrame(numbers, pd.Index(names, name="model")), table)
    calls = " Calls are made from a probability of 0.5." if study.data.traits.has_event else ""
    yield note(f"A star marks the best figure, and brackets hold the {study.level * 100:g}% CI.{calls}")


def _cell(value: float, lower: float, upper: float, is_best: bool) -> str:
    shown, span = figure_and_range(value, lower, upper)
    return "–" if math.isnan(value) else f"{shown}{' ★' if is_best else ''}{f' ({span})' if span else ''}"


def _agreement(study: Summary, every: list[Evidence]) -> str:
    model = study.verdict.recommended
    leaders = dict.fromkeys(
        each.contenders[0] for each in every if each.metric.picks_winner and each.contenders
    )
    if not (rivals := [name for name in leaders if name != model]):
        return f"The metrics agree: no model beats {model} on any of them."
    return (
        f"Some metrics favour {listed(rivals)}. Allowing for {len(every)} metrics having been tried, none of "
        f"these leads over {model} is beyond chance."
    )


def _disagreements(study: Summary, every: list[Evidence]) -> Iterator[str]:
    """Each metric gives the rivals a chance, so the level is shared among them."""
    model, beaten, faults = str(study.verdict.recommended), dict[str, list[str]](), []
    level = 1 - (1 - study.level) / len(every)
    for evidence in (each for each in every[1:] if model in each.contenders):
        metric, own = evidence.metric, evidence.estimates[model]
        if metric.target is not None:
            lower, upper = evidence.interval(own, level)
            is_off = lower > metric.target or upper < metric.target
            if is_off and abs(own.value - metric.target) > _SLIGHT.get(metric.key, math.inf):
                faults.append(f"its {metric.noun} is {figure(own.value, 2)} in place of {metric.target:g}")
        elif (best := evidence.contenders[0]) != model:
            gap = evidence.between(best, model)
            if abs(gap.value) > gap.margin(level):
                beaten.setdefault(best, []).append(metric.noun)
    if faults:
        yield f"{model} is badly calibrated: {listed(faults)}."
    if beaten:
        rivals = listed(f"{name} beats it on {listed(nouns)}" for name, nouns in beaten.items())
        yield (
            f"The metrics disagree. {model} is the choice by {every[0].metric.noun}, but {rivals}. Judge by "
            "the one that matches the use."
        )


def _needs_two_models(study: Summary) -> str | None:
    return None if len(_models(study)) > 1 else "This needs two models. Add one."


def _models(study: Summary) -> list[str]:
    return [name for name in usable_models(study.result) if name not in study.evidence.baselines]


@analysis("Curves of all models", needs_a_cut_off, _needs_two_models)
def curves(study: Summary) -> Blocks:
    scored = {name: study.of_model(name).scored for name in _models(study)}
    prevalence, first = study.choices.prevalence, next(iter(scored.values()))
    share, overlay = prevalence or first.event_share, partial(overlay_chart, study.result.names)
    unit: dict[str, Any] = {"xaxis": PERCENT | {"range": [0, 1.01]}, "yaxis": PERCENT | FROM_ZERO}
    yield Text(f"Each model's held-out curves for '{first.labels[1]}'.")
    if ranked := {
        name: gain_curve(each, prevalence) for name, each in scored.items() if not ranking_obstacle(each)
    }:
        axes, guess = (
            {"gain": "Recall (sensitivity)", "precision": "Precision"},
            curve([0, 1], [share] * 2, GUIDE, "Random"),
        )
        yield Figure(
            "precision_recall", "Precision and recall", partial(overlay, ranked, axes, [guess], **unit)
        )
        axes = {"depth": "Share of rows, from the likeliest event", "gain": "Share of events found"}
        yield Figure(
            "gains", "Gains", partial(overlay, ranked, axes, [curve([0, 1], [0, 1], GUIDE, "Random")], **unit)
        )
    if not (chances := {name: each for name, each in scored.items() if each.is_probability}):
        yield note("No model gives probabilities, so there are no curves of calibration or net benefit.")
        return
    yield note(
        "The next two need probabilities. A calibrated model follows the diagonal, and a useful one lies "
        "above both grey lines."
    )
    bins = {name: binned_curve(each, prevalence, study.level) for name, each in chances.items()}
    top = min(1.1 * max(table[["predicted", "observed"]].max().max() for table in bins.values()), 1)
    axes, diagonal = (
        {"predicted": "Predicted probability", "observed": "Observed share of events"},
        curve([0, top], [0, top], GUIDE, "Perfect"),
    )
    yield Figure(
        "calibration", "Calibration", partial(overlay, bins, axes, [diagonal], xaxis=PERCENT, yaxis=PERCENT)
    )
    benefits = {
        name: decision_curve(each, prevalence).rename(columns={"model": "net_benefit"})
        for name, each in chances.items()
    }
    widest = max(benefits.values(), key=lambda table: table["risk"].max())
    guides = [
        curve(widest["risk"], widest["all"], LineStyle(GREY, "dash"), "Flag everyone"),
        curve(widest["risk"], widest["none"], GUIDE, "Flag no one"),
    ]
    axes, view = (
        {"risk": "Risk at which you would act", "net_benefit": "Net benefit"},
        [-share / 4, 1.05 * share],
    )
    yield Figure(
        "net_benefit",
        "Net benefit",
        partial(overlay, benefits, axes, guides, xaxis=PERCENT, yaxis_range=view),
    )


@analysis("Each model's cut-off", needs_a_cut_off, _needs_two_models, reported_if=flags_rows)
def cut_offs(study: Summary) -> Blocks:
    decisions = {name: study.of_model(name).decision for name in _models(study)}
    rates = ["flagged", "sensitivity", "specificity", "precision"]
    rows = [
        (finite_threshold(each.scored, each.threshold), *each.rates["estimate"][rates], *each.cost)
        for each in decisions.values()
    ]
    table = pd.DataFrame(
        rows, pd.Index(list(decisions), name="model"), ["threshold", *rates, "cost", "lower", "upper"]
    )
    rule, cheapest = study.decision, table["cost"].idxmin()
    aim = "is set by hand, or is 0.5" if rule.decisions.rule == "fixed" else sentences.aim(rule)
    lowest = "mean cost" if study.choices.has_costs else "error rate"
    yield Text(f"Each model has its own threshold, which {aim}. {cheapest} then has the lowest {lowest}.")
    written = {
        "Model": table.index,
        "Threshold": [
            "–" if decisions[str(name)].scored.is_label else exact(value)
            for name, value in table["threshold"].items()
        ],
    }
    written |= {METRICS[key].label: list(map(percent, table[key])) for key in rates}
    written[lowest.capitalize()] = [_cell(*each.cost, False) for each in decisions.values()]
    yield ResultTable("cut_offs", "Cut-offs", table, pd.DataFrame(written))
