"""All models side by side: their curves, and a cut-off for each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration.curves import binned_curve
from assess_core.analyses.obstacles import flags_rows, needs_a_cut_off
from assess_core.analyses.prevalence import in_the_population
from assess_core.analyses.subject import usable_models
from assess_core.analyses.threshold import sentences
from assess_core.analyses.threshold.costs import decision_curve
from assess_core.analyses.threshold.decision import Decision
from assess_core.analyses.threshold.operating import finite_threshold
from assess_core.analyses.threshold.ranking import gain_curve, ranking_obstacle
from assess_core.analyses.writing import cell
from assess_core.charts.curves import DEPTH, NET_BENEFIT, OBSERVED, PREDICTED, RECALL, RISK, default_policies
from assess_core.charts.marks import FROM_ZERO, PERCENT, curve
from assess_core.charts.overlay import overlay_chart
from assess_core.charts.style import GUIDE
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.wording import exact, listed, percent


def _needs_two_models(study: Study) -> str | None:
    return None if len(_models(study)) > 1 else "This needs two models. Add one."


def _models(study: Study) -> list[str]:
    shown = set(study.shown_models) - set(study.evidence.baselines)
    return [name for name in usable_models(study.result) if name in shown]


@analysis("Curves of all models", needs_a_cut_off, _needs_two_models)
def curves(study: Study) -> Blocks:
    samples = {name: study.of_model(name).sample for name in _models(study)}
    first = next(iter(samples.values()))
    share = study.choices.prevalence or first.event_share
    yield Text(f"Each model's held-out curves for '{first.outcome.event}'.")
    if ranked := {name: each for name, each in samples.items() if not ranking_obstacle(each)}:
        yield from _ranking_figures(study, ranked, share)
    if not (chances := {name: each for name, each in samples.items() if each.is_probability}):
        yield note("No model gives probabilities, so there are no curves of calibration or net benefit.")
        return
    yield note(
        "The next two need probabilities. A calibrated model follows the diagonal, and a useful one lies "
        "above both grey lines."
    )
    yield _calibration_figure(study, chances)
    yield _net_benefit_figure(study, chances, share)


def _ranking_figures(study: Study, samples: Mapping[str, Sample], share: float) -> Blocks:
    gains = {name: gain_curve(each, study.choices.prevalence) for name, each in samples.items()}
    x, y = PERCENT | {"range": [0, 1.01]}, PERCENT | FROM_ZERO
    overlay = partial(overlay_chart, study.result.names, gains, xaxis=x, yaxis=y)
    axes = {"gain": RECALL, "precision": "Precision"}
    guess = curve([0, 1], [share] * 2, GUIDE, "Random")
    yield Figure("precision_recall", "Precision and recall", partial(overlay, axes, [guess]))
    axes = {"depth": DEPTH, "gain": "Share of events found"}
    guess = curve([0, 1], [0, 1], GUIDE, "Random")
    yield Figure("gains", "Gains", partial(overlay, axes, [guess]))


def _calibration_figure(study: Study, samples: Mapping[str, Sample]) -> Figure:
    bins = {name: binned_curve(each, study.choices.prevalence, study.level) for name, each in samples.items()}
    top = min(1.1 * max(table[["predicted", "observed"]].max().max() for table in bins.values()), 1)
    axes = {"predicted": PREDICTED, "observed": OBSERVED}
    diagonal = curve([0, top], [0, top], GUIDE, "Perfect")
    draw = partial(overlay_chart, study.result.names, bins, axes, [diagonal], xaxis=PERCENT, yaxis=PERCENT)
    return Figure("calibration", "Calibration", draw)


def _net_benefit_figure(study: Study, samples: Mapping[str, Sample], share: float) -> Figure:
    benefits = {}
    for name, sample in samples.items():
        population = in_the_population(sample, study.choices.prevalence)
        benefits[name] = decision_curve(population).rename(columns={"model": "net_benefit"})
    widest = max(benefits.values(), key=lambda table: table["risk"].max())
    guides = default_policies(widest["risk"], widest["all"], widest["none"])
    axes = {"risk": RISK, "net_benefit": NET_BENEFIT}
    view = [-share / 4, 1.05 * share]
    draw = partial(overlay_chart, study.result.names, benefits, axes, guides, xaxis=PERCENT, yaxis_range=view)
    return Figure("net_benefit", "Net benefit", draw)


@analysis("Each model's cut-off", needs_a_cut_off, _needs_two_models, reported_if=flags_rows)
def cut_offs(study: Study) -> Blocks:
    decisions = {name: study.of_model(name).decision for name in _models(study)}
    rates = ["flagged", "sensitivity", "specificity", "precision"]
    rows = [
        (finite_threshold(each.sample, each.threshold), *each.rates["estimate"][rates], *each.cost)
        for each in decisions.values()
    ]
    table = pd.DataFrame(
        rows, pd.Index(list(decisions), name="model"), ["threshold", *rates, "cost", "lower", "upper"]
    )
    lowest = "mean cost" if study.choices.has_costs else "error rate"
    yield Text(f"{_how_chosen(decisions.values())} {table['cost'].idxmin()} then has the lowest {lowest}.")
    written = {
        "Model": table.index,
        "Threshold": [
            "–" if decisions[str(name)].sample.is_label else exact(value)
            for name, value in table["threshold"].items()
        ],
    }
    written |= {METRICS[key].label: list(map(percent, table[key])) for key in rates}
    written[lowest.capitalize()] = [cell(*each.cost) for each in decisions.values()]
    yield ResultTable("cut_offs", "Cut-offs", table, pd.DataFrame(written))


def _how_chosen(decisions: Iterable[Decision]) -> str:
    """The rules can differ: a score has no usual threshold of 0.5, so Youden's index stands in for it."""
    models_by_aim = defaultdict(list)
    for decision in decisions:
        models_by_aim[_aim(decision)].append(decision.model)
    if len(models_by_aim) == 1:
        return f"Each model has its own threshold, which {next(iter(models_by_aim))}."
    each = (f"For {listed(models)}, it {aim}." for aim, models in models_by_aim.items())
    return " ".join(["Each model has its own threshold.", *each])


def _aim(decision: Decision) -> str:
    if decision.sample.is_label or decision.has_own_labels:
        return "follows from the model's own labels"
    return "is set by hand, or is 0.5" if decision.decisions.rule == "fixed" else sentences.aim(decision)
