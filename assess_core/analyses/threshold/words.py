"""Where the cut-off goes, and what it is worth."""

import math
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.measures import with_limits
from assess_core.analyses.obstacles import flags_rows, needs_a_cut_off
from assess_core.analyses.prevalence import in_the_population
from assess_core.analyses.subject import probability_obstacle
from assess_core.analyses.threshold import charts, sentences
from assess_core.analyses.threshold.classes import CLASS_RATES
from assess_core.analyses.threshold.costs import decision_curve
from assess_core.analyses.threshold.decision import Decision
from assess_core.analyses.threshold.operating import finite_threshold
from assess_core.analyses.threshold.ranking import ranking_obstacle
from assess_core.analyses.writing import EXPLAINED_COLUMNS, about_the_event, cells
from assess_core.charts.predictions import confusion_chart
from assess_core.metrics.catalogue import METRICS
from assess_core.outcomes import Prediction
from assess_core.wording import exact, figure, figure_and_range

_CELLS = ("true_positives", "false_positives", "false_negatives", "true_negatives")


@analysis("Calling the class", needs_a_cut_off, needs=Prediction.CHANCES)
def classes(study: Study) -> Blocks:
    decision = study.class_decision
    yield Text(decision.headline, "answer")
    yield Text(decision.details)
    if decision.caution:
        yield Text(decision.caution, "warning")
    yield Figure("confusion_matrix", "Confusion matrix", partial(confusion_chart, decision.confusion))
    yield Download("confusion", "Confusion of the calls", decision.confusion)
    if decision.sample.times.max() > 1:
        yield note("Rows were tested more than once, so the counts are rounded averages.")
    table = decision.by_class
    written = {"Class": list(table.index), "Rows": [figure(rows, 0) for rows in table["rows"]]}
    for key in CLASS_RATES:
        written[METRICS[key].label] = cells(table, *with_limits(key), share=True)
    yield ResultTable("by_class", "Each class", table, pd.DataFrame(written), "Each class against the rest")
    if decision.has_costs:
        matrix = pd.DataFrame(decision.costs, decision.confusion.index, list(decision.classes))
        shown = matrix.map(exact).add_prefix("Called ").rename_axis("Really").reset_index()
        yield ResultTable("costs", "Cost matrix", matrix, shown, "What each call costs")
        yield Download("cost", "Mean cost", pd.DataFrame([decision.cost._asdict()]))


@analysis("The cut-off", needs_a_cut_off, reported_if=flags_rows)
def threshold(study: Study) -> Blocks:
    decision = study.decision
    yield Text(sentences.headline(decision), "answer")
    yield Text(" ".join(sentences.details(decision)))
    yield from (Text(caution, "warning") for caution in sentences.cautions(decision))
    if reason := ranking_obstacle(decision.sample):
        draw = partial(charts.trade_off_chart, decision)
        yield Figure("trade_off", "Sensitivity and specificity", draw, reason, "threshold")
    else:
        yield Figure("threshold_roc", "ROC curve", partial(charts.roc_chart, decision), lesson="threshold")
    overlap = "Where the two classes overlap, any threshold makes mistakes."
    draw = partial(charts.distributions_chart, decision)
    yield Figure("score_distributions", "Scores of each class", draw, overlap, "threshold")
    heading = "Confusion matrix" + ("" if study.choices.prevalence is None else " at the true prevalence")
    markup = charts.confusion_html(decision)
    yield ResultTable("confusion", "Confusion", decision.confusion, heading=heading, markup=markup)
    rows = [
        (label, *figure_and_range(*figures, share=True), why or METRICS[key].explanation)
        for key, label, *figures, why in decision.rates.itertuples()
    ]
    written = pd.DataFrame(rows, decision.rates.index, EXPLAINED_COLUMNS)
    yield ResultTable(
        "rates", "Cut-off rates", decision.rates, written, "At this cut-off", "imbalance", is_headline=True
    )
    yield note(sentences.method(decision))
    if decision.is_cross_fitted:
        recounted = f"Recounted at {exact(finite_threshold(decision.sample, decision.threshold))}"
        ways = {"Cross-fitted: expect this": decision, recounted: decision.recounted}
        counts = pd.DataFrame(map(_counts, ways.values()), pd.Index(list(ways), name="counted"))
        yield ResultTable("recount", "Cross-fitted and recounted", counts)
        yield note(
            "A recount of the held-out predictions at the threshold gives the second row. It flatters the "
            "threshold, which those same rows chose. The download has each row's call both ways. A "
            "cross-fitted call is the share of repeats that flag the row."
        )


def _counts(decision: Decision) -> dict[str, float]:
    cells = dict(zip(_CELLS, decision.confusion.to_numpy().ravel(), strict=True))
    return cells | ({"cost": decision.cost.estimate} if decision.decisions.has_costs else {})


@analysis("Costs and net benefit", needs_a_cut_off, reported_if=flags_rows)
def costs(study: Study) -> Blocks:
    decision, chosen = study.decision, study.decision.decisions
    sample, others = decision.sample, decision.other_costs
    yield Text(f"{sentences.prices(decision)} {about_the_event(study)}".rstrip())
    meaning = "The mean cost of the mistakes at each threshold. The model helps where it is below both lines."
    yield Figure("cost_curve", "Cost curve", partial(charts.cost_chart, decision), meaning, "prevalence")
    if reason := probability_obstacle(sample):
        yield note(
            f"{sample.origin.name} {reason}, so it has no decision curve. The cost curve serves instead."
        )
    else:
        meaning = (
            "Events found, less false alarms weighted by the odds of the risk at which you would act. "
            "The model helps where it is above both lines."
        )
        draw = partial(charts.decision_curve_chart, decision)
        yield Figure("decision_curve", "Decision curve: net benefit", draw, meaning, "prevalence")
        yield Download(
            "net_benefit", "Net benefit", decision_curve(in_the_population(sample, chosen.prevalence))
        )
    policies = {"all": "Flag everyone", "none": "Flag no one", "usual": "Flag from 0.5"}
    rows = {"This cut-off": decision.cost} | {
        policies[key]: (cost, math.nan, math.nan) for key, cost in others.items()
    }
    table = pd.DataFrame(
        map(list, rows.values()), pd.Index(rows, name="policy"), ["mean_cost", "lower", "upper"]
    )
    table["miss_cost"], table["false_alarm_cost"] = chosen.miss_cost, chosen.false_alarm_cost
    yield ResultTable("costs", "Costs", table)
