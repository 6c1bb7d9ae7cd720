"""The risk over time, the model at other horizons, and the check of proportional hazards."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.follow_up import charts, curves
from assess_core.analyses.follow_up import hazard_ratios as cox
from assess_core.analyses.follow_up.horizons import KEYS, across_horizons
from assess_core.analyses.measures import with_limits
from assess_core.analyses.obstacles import needs_a_model, needs_a_refit
from assess_core.analyses.writing import cells, colour_of, sentences
from assess_core.metrics.catalogue import METRICS
from assess_core.models.candidates import Model
from assess_core.outcomes import Prediction, TimeToEvent
from assess_core.wording import counted, figure, figure_and_range, listed, p_value_text, percent

_MOST_TERMS = 300


def risk_sentence(study: Study) -> str:
    outcome = curves.time_to_event(study.data.target)
    risk = curves.overall_risk(study.data, study.level).iloc[0]
    value, span = figure_and_range(risk["estimate"], risk["lower"], risk["upper"], share=True)
    subject = outcome.prediction_name("probability", 1)
    method = "Aalen-Johansen" if outcome.follow_up.competing else "Kaplan-Meier"
    opening = f"Over all {study.cases}, the {subject} is {value} ({study.level * 100:g}% CI {span})"
    if not outcome.models_censoring:
        return f"{opening}, by the {method} estimate."
    return (
        f"{opening}, allowing for censoring that depends on {listed(outcome.censoring_names, most=3)}. The "
        f"{method} estimate, which does not, is {100 * risk['unadjusted']:.1f}%."
    )


@analysis("Follow-up and the risk over time", needs=Prediction.HAZARD)
def follow_up(study: Study) -> Blocks:
    outcome = curves.time_to_event(study.data.target)
    yield Text(risk_sentence(study), "answer")
    yield Download("risk", "Risk by the horizon", curves.overall_risk(study.data, study.level))
    if not needs_a_model(study):
        yield from _by_risk_group(study, outcome)
    n_competing = (outcome.status > 1).sum()
    yield note(
        sentences(
            f"'{outcome.name}' {outcome.follow_up.reading}.",
            f"Of {counted(len(outcome.values), 'row')}, {outcome.is_lost.sum():,} were censored before "
            f"{outcome.when}. The rows that were followed for longer are weighted to stand in for them.",
            n_competing and f"A competing event, which {n_competing:,} had, counts as no event.",
        )
    )


def _by_risk_group(study: Study, outcome: TimeToEvent) -> Blocks:
    groups, end = curves.risk_groups(study.sample), curves.end_of_the_chart(outcome)
    table = curves.by_group(groups, study.level)
    at_risk = curves.numbers_at_risk(groups, end)
    if len(known := table["estimate"].dropna()) == len(table) > 1:
        yield Text(
            f"Among those that {study.model} puts at the lowest risk, it is {percent(known.iloc[0])}. "
            f"Among those at the highest, it is {percent(known.iloc[-1])}."
        )
    over_time, ticks = curves.curves(groups, end), list(map(float, at_risk.columns))
    draw = partial(charts.incidence_chart, over_time, ticks, outcome.follow_up.horizon, _axis(outcome))
    meaning = "Rows are grouped by their held-out predictions. The dashed line is the horizon."
    title = "Cumulative incidence" if outcome.follow_up.competing else "Kaplan-Meier risk"
    yield Figure("risk_groups", f"{title} by risk group", draw, meaning)
    yield Download("curves", "Risk over time", over_time)
    counts = at_risk.map("{:,}".format).rename_axis(_axis(outcome)).reset_index()
    yield ResultTable("at_risk", "Numbers at risk", at_risk, counts, "Numbers at risk")
    written = {
        "Group": list(table.index),
        "Rows": table["rows"].map("{:,}".format),
        "Events": table["events"].map("{:,}".format),
        **({"Predicted risk": table["predicted"].map(percent)} if study.sample.is_probability else {}),
        "Observed risk": cells(table, "estimate", "lower", "upper", share=True),
    }
    yield ResultTable("groups", "Risk groups", table, pd.DataFrame(written), f"By {outcome.when}")


def _axis(outcome: TimeToEvent) -> str:
    unit = outcome.follow_up.unit
    return f"{unit.capitalize()}s of follow-up" if unit else f"Follow-up ({outcome.follow_up.column})"


@analysis("At other horizons", needs_a_model, needs_a_refit, needs=Prediction.HAZARD, on_request=True)
def horizons(study: Study) -> Blocks:
    outcome = curves.time_to_event(study.data.target)
    table = across_horizons(study.result, study.model, study.level, runtime=study.runtime)
    if len(aucs := table["auc"].dropna()) > 1:
        first, last = (
            f"{figure(aucs.iloc[end])} by {outcome.follow_up.written(aucs.index[end])}" for end in (0, -1)
        )
        yield Text(f"The AUC of {study.model} goes from {first} to {last}.", "answer")
    written = {"Horizon": [f"{each:,.10g}" for each in table.index], "Risk": table["risk"].map(percent)}
    for key in KEYS:
        label = METRICS[key].label
        written[label] = cells(table, *with_limits(key))
        if table[key].count() > 1:
            draw = partial(charts.horizons_chart, table, key, label, colour_of(study), _axis(outcome))
            yield Figure(f"{key}_by_horizon", f"{label} at each horizon", draw)
    yield ResultTable("horizons", "At other horizons", table, pd.DataFrame(written))
    yield note(
        "The model is fitted for each horizon, on the same splits. The Brier score depends on the risk, "
        "so compare it between models and not between horizons."
        if study.candidate.is_fitted
        else "The same predictions rank the rows at every horizon. As risks, they are for one horizon only."
    )


def _needs_a_cox_model(study: Study) -> str | None:
    model = study.candidate
    is_of_hazards = Prediction.HAZARD in model.traits.builds
    if not (isinstance(model, Model) and is_of_hazards and model.maximises_likelihood) or model.reshaping:
        return "This needs a Cox model without a penalty or a selection of columns."
    if study.data.weights is not None or study.data.groups is not None:
        return "The test takes no sampling weights or groups."
    return "There are too many predictors for the test." if len(model.columns or ()) > _MOST_TERMS else None


@analysis(
    "Are the hazards proportional?", needs_a_refit, _needs_a_cox_model, needs=Prediction.HAZARD, refits=True
)
def proportional_hazards(study: Study) -> Blocks:
    table = cox.proportional_hazards(study.final)
    each, overall = table["p_value"].drop(cox.ALL_TOGETHER), table["p_value"][cox.ALL_TOGETHER]
    changing = list(each[each < (1 - study.level) / len(each)].sort_values().index)
    if changing or overall < 1 - study.level:
        several = f"The effects of {listed(changing, most=4)} change" if changing else "Some effects change"
        whose = f"The effect of {changing[0]} changes" if len(changing) == 1 else several
        yield Text(f"{whose} over time, so a hazard ratio is an average over the follow-up.", "answer")
        yield Text("The held-out figures still hold. A two-class model at the horizon does not assume this.")
    else:
        yield Text(f"No effect is shown to change over time ({p_value_text(overall)}).", "answer")
    written = {
        "Predictor": list(table.index),
        "Chi-squared": [figure(value, 2) for value in table["chi_squared"]],
        "Degrees of freedom": table["df"].astype(str),
        "Test": table["p_value"].map(p_value_text),
    }
    yield ResultTable("tests", "Proportional hazards", table, pd.DataFrame(written))
    yield note(
        "Grambsch and Therneau's test. A predictor is named only after allowing for how many were tested."
    )
