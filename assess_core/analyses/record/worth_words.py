"""What a model is worth for 1,000 cases, as a sentence, a table and a chart."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Figure, ResultTable, Study
from assess_core.analyses.ranges.charts import tolerance_chart
from assess_core.analyses.ranges.tolerance import tolerance_curve
from assess_core.analyses.ranges.words import tolerance_of
from assess_core.analyses.record import charts, worth
from assess_core.analyses.threshold import ranking
from assess_core.analyses.threshold.sentences import assumption, prices, rule
from assess_core.analyses.writing import colour_of, sentences
from assess_core.wording import figure, three_digits

_MOST_BARS = 8
_COLUMNS = {
    "flagged": "Flagged",
    "found": "Rightly flagged",
    "missed": "Missed",
    "false_alarms": "False alarms",
    "right": "Right",
    "wrong": "Wrong",
    "within": "Within the tolerance",
    "total_error": "Total error",
    "cost": "Cost",
}


def worth_of(study: Study) -> tuple[str, pd.DataFrame]:
    """The sentence, and the table behind it."""
    per = f"{worth.PER:,} {study.cases}"
    if not study.obstacle("tolerance"):
        return _of_numbers(study, per)
    return _of_flags(study, per) if study.makes_calls else _of_classes(study, per)


def worth_table(table: pd.DataFrame) -> ResultTable:
    written = table.map(lambda count: figure(count, 0 if count >= 10 or round(count, 1) % 1 == 0 else 1))
    written = written.rename(columns=_COLUMNS).rename_axis("").reset_index()
    return ResultTable("worth", "Worth", table, written)


def _of_numbers(study: Study, per: str) -> tuple[str, pd.DataFrame]:
    limit = tolerance_of(study)
    table = worth.of_numbers(study.sample, limit)
    near, near_without = table["within"]
    error, error_without = table["total_error"] / worth.PER
    sentence = (
        f"Of {per}, it predicts {near:,.0f} to within {limit:,.12g}, against {near_without:,.0f} if each "
        f"were given the average. Its mean absolute error is {three_digits(error)}, against "
        f"{three_digits(error_without)}."
    )
    return sentence, table


def _of_classes(study: Study, per: str) -> tuple[str, pd.DataFrame]:
    decision = study.class_decision
    table = worth.of_calls(decision)
    right, without = table["right"]
    sentence = (
        f"{decision.rule}. Of {per}, that gets {right:,.0f} right, against {without:,.0f} if all were "
        f"called '{decision.without_a_model[0]}'."
    )
    if study.data.grades:
        near = worth.PER * decision.sample.mean(abs(decision.calls - decision.sample.codes) <= 1)
        sentence += f" It is at most one grade off for {near:,.0f}."
    if decision.has_costs:
        sentence = sentences(sentence, decision.prices, _saving(table))
    return sentence, table


def _of_flags(study: Study, per: str) -> tuple[str, pd.DataFrame]:
    decision = study.decision
    table = worth.of_flags(decision)
    flagged, found, missed, *_ = table.iloc[0]
    sentence = (
        f"{rule(decision)}. Of {per}, that flags {flagged:,.0f}, and finds {found:,.0f} of the "
        f"{found + missed:,.0f} that are '{decision.event}'."
    )
    if decision.decisions.has_costs:
        sentence = sentences(sentence, prices(decision), _saving(table))
    return sentences(sentence, *assumption(decision)), table


def _saving(table: pd.DataFrame) -> str:
    own, best = table["cost"].iloc[0], table["cost"].iloc[1:].min()
    if own >= best:
        return (
            f"That costs {three_digits(own)}, which is no better than {three_digits(best)} without a model."
        )
    return (
        f"The model saves {three_digits(best - own)}: it costs {three_digits(own)}, against "
        f"{three_digits(best)} at best without it."
    )


def worth_figure(study: Study) -> Figure:
    colour, sample = colour_of(study), study.sample
    if not study.obstacle("tolerance"):
        limit = tolerance_of(study)
        curve = tolerance_curve(sample, limit)
        draw = partial(tolerance_chart, curve, colour, limit, study.data.outcome, charts.HEIGHT + 30)
        return Figure("overview", "How near the predictions come", draw)
    if not study.makes_calls:
        return _classes_found(study.class_decision.by_class["sensitivity"].dropna().sort_values(), colour)
    if ranking.ranking_obstacle(sample):
        rates = study.decision.rates["estimate"][["sensitivity", "specificity"]]
        return _classes_found(rates.set_axis(sample.outcome.classes[::-1]), colour)
    gains = ranking.gains(sample, study.choices.prevalence, study.level)
    event = sample.outcome.classes[1]
    draw = partial(charts.tenths_chart, gains.deciles, gains.prevalence, colour, event, study.cases)
    return Figure("overview", f"How well it sorts the {study.cases}", draw)


def _classes_found(shares: "pd.Series", colour: str) -> Figure:
    title = "How much of each class it finds"
    if len(shares) > _MOST_BARS:
        title = f"The {_MOST_BARS} classes that it finds least"
    draw = partial(charts.shares_chart, shares.head(_MOST_BARS), colour, "Share called rightly")
    return Figure("overview", title, draw)
