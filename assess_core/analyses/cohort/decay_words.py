"""Whether a frozen model has decayed, and since when."""

from functools import partial

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.cohort.charts import periods_chart, shifts_chart
from assess_core.analyses.cohort.decay import Change, Timeline, time_obstacle, timeline, watched
from assess_core.analyses.cohort.drift import shifted_names
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.writing import about_the_event, colour_of, sentences, written_parts
from assess_core.metrics.catalogue import METRICS
from assess_core.wording import counted, three_digits

_MOST_NAMED = 5


@analysis("Over time", needs_a_model, time_obstacle, refits=True)
def over_time(study: Study) -> Blocks:
    line = timeline(study)
    yield Text(_has_it_decayed(study, line), "answer")
    yield Text(what_drifted(line))
    shown = ["calibration_slope"]
    if line.periods is not None:
        keys = watched(line.trial.external)
        for key in keys:
            metric = METRICS[key]
            draw = partial(periods_chart, line.periods, key, metric.label, colour_of(study), metric.target)
            yield Figure(f"period_{key}", f"{metric.label} by period", draw, lesson="intervals")
        shown = line.trial.external.available([*keys, "calibration_slope"])
        yield ResultTable("periods", "Periods", line.periods, written_parts(line.periods, shown))
    if len(line.shifts):
        meaning = (
            "The population stability index against the development rows, for the columns that moved most."
        )
        yield Figure("period_drift", "Drift by period", partial(shifts_chart, line.shifts), meaning)
        yield Download("drift", "Drift by period", line.shifts)
    frozen = f"The periods are those of {line.trial.cohort.name}, by '{line.column}'."
    if line.developed_on:
        role = "was fitted to" if study.candidate.is_fitted else "is compared with"
        frozen = (
            f"To show how it ages, the model {role} the first third of the rows ({line.developed_on}), "
            "and judged on the rest."
        )
    yield note(sentences(frozen, about_undated_rows(line), about_the_event(study, *shown)))


def about_undated_rows(line: Timeline) -> str:
    return f"Left out for lack of a date: {counted(line.n_undated, 'row')}." if line.n_undated else ""


def _has_it_decayed(study: Study, line: Timeline) -> str:
    if line.periods is None:
        return f"There are no outcomes in {line.trial.cohort.name} yet, so only drift can be measured."
    if constant := line.trial.about_constant_predictions:
        return sentences(constant, *(described(study, change) for change in line.changes))
    if not (line.is_tested or line.changes):
        return "The periods have too few rows to show whether the model has decayed."
    if not line.changes:
        return (
            f"{study.model} shows no decay over the {counted(len(line.periods) - 1, 'period')} of "
            f"'{line.column}'."
        )
    return " ".join(described(study, change) for change in line.changes)


def described(study: Study, change: Change) -> str:
    metric = change.metric
    step = f"from {three_digits(change.before)} to {three_digits(change.after)} on average"
    if metric.target is None:
        return f"{study.model} has decayed since {change.since}: its {metric.noun} went {step}."
    side = "higher" if change.predictions_rose else "lower"
    return (
        f"Since {change.since}, its predictions have been {side} relative to the outcomes: the "
        f"{metric.noun} went {step}."
    )


def what_drifted(line: Timeline) -> str:
    moved = line.shifts[line.shifts["psi"] > line.shifts["limit"]]
    where = f" in {line.drifted_in}, which has no outcomes yet" if line.drifted_in else ""
    if moved.empty:
        return f"No predictor is shown to have drifted{where}." if len(line.shifts) else ""
    opening = f"In {line.drifted_in}, which has no outcomes yet, there is" if where else "There is"
    worst = moved.groupby("column")["psi"].max().nlargest(_MOST_NAMED).index
    firsts = moved.groupby("column")["period"].first()[worst]
    starts = [
        f"drift in {shifted_names(worst[firsts == period])}, first seen in {period}"
        for period in moved["period"].unique()
        if period in firsts.to_list()
    ]
    n_others = moved["column"].nunique() - len(worst)
    others = f" There is less in {counted(n_others, 'other column')}." if n_others else ""
    return f"{opening} {'; and '.join(starts)}.{others}"
