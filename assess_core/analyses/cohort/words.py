"""The frozen model in another cohort: whether it holds, and how the rows differ."""

import math
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration.charts import smooth_calibration_chart
from assess_core.analyses.calibration.curves import smooth_calibration
from assess_core.analyses.calibration.recalibration import calibration_there
from assess_core.analyses.cohort import charts
from assess_core.analyses.cohort.drift import shifted_names
from assess_core.analyses.cohort.populations import populations
from assess_core.analyses.cohort.side_by_side import against_expectation, benefit_curves, side_by_side
from assess_core.analyses.cohort.trial import Trial, outcomes_obstacle, trial_obstacle, trial_of
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.writing import (
    about_the_event,
    colour_of,
    finding_blocks,
    metric_cells,
    sentences,
    without_notes_on,
)
from assess_core.data.cohort import Cohort
from assess_core.inference.estimates import shortage
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.formulas import net_benefit
from assess_core.preparation.steps import columns_by_name
from assess_core.wording import counted, figure, figure_and_range, percent, with_interval


@analysis("Validation on another cohort", needs_a_model, trial_obstacle, outcomes_obstacle, refits=True)
def cohort(study: Study) -> Blocks:
    trial = trial_of(study)
    outside = trial.external.population
    table = side_by_side(trial)
    colour = colour_of(study)
    yield Text(_does_it_hold(trial), "answer")
    calibration = trial.about_constant_predictions or calibration_there(trial)
    yield Text(sentences(calibration, _usefulness(trial), about_the_event(study, *table.index[1:])))
    yield from finding_blocks(each for each in trial.findings if each.severity != "info")
    if (smooth := smooth_calibration(outside, study.level)) is not None:
        draw = partial(smooth_calibration_chart, smooth, outside, colour)
        meaning = (
            "A spline of the outcome on the prediction, with its band. The ticks show where the rows lie."
        )
        yield Figure("cohort_calibration", "Calibration in the cohort", draw, meaning)
        yield Download("curve", "Cohort calibration curve", smooth)
    if outside.is_probability:
        benefits = benefit_curves(trial)
        meaning = "The model helps at the risks where it is above both grey lines."
        yield Figure(
            "cohort_benefit",
            "Net benefit in the cohort",
            partial(charts.decision_chart, benefits, colour),
            meaning,
        )
        yield Download("net_benefit", "Cohort net benefit", benefits)
    written = {
        "Figure": [METRICS[key].label for key in table.index],
        "Validation": metric_cells(table, "estimate", "lower", "upper"),
        "Internal": metric_cells(table, "internal", "internal_lower", "internal_upper"),
    }
    yield ResultTable("figures", "Cohort", table, pd.DataFrame(written))
    yield note(_account(study, trial))
    yield from finding_blocks(each for each in trial.findings if each.severity == "info")
    yield from (note(each) for each in _reading_notes(study, trial.cohort))


def _reading_notes(study: Study, cohort: Cohort) -> list[str]:
    """Only on the columns that are used, since the others may hold names or addresses."""
    roles = study.data.roles
    used = filter(
        None, [*(study.candidate.columns or ()), roles.outcome, roles.weight, roles.time, study.given.period]
    )
    in_the_file = columns_by_name(cohort.frame, list(used)).values()
    return without_notes_on(cohort.frame.columns.difference(list(in_the_file)), cohort.notes)


def _does_it_hold(trial: Trial) -> str:
    model, against, place = trial.developed.model, against_expectation(trial), trial.cohort.name
    metric = against.metric
    if math.isnan(against.found.estimate):
        scarce = shortage(trial.external.whole)
        return (
            f"{model} cannot be judged on {place}, which has {scarce}."
            if scarce
            else f"On {place}, {model} {against.note}."
        )
    now = with_interval(*against.found, level=trial.developed.level)
    if not trial.are_new:
        verdict = f"Since {place} repeats rows of the study, it is no test of {model}"
    elif against.standing == "unknown" and not trial.is_a_test:
        verdict = f"There are too few rows in {place} to say whether {model} holds"
    elif against.standing == "unknown":
        verdict = f"Without an interval, it cannot be said whether {model} holds on {place}"
    elif against.standing == "consistent":
        verdict = f"{model} {'ranks' if metric.ranks else 'does'} as well on {place}, within chance"
    else:
        verdict = f"{model} does {against.standing} on {place}"
    return (
        f"{verdict}: its {metric.noun} is {now}, against {figure_and_range(*against.expected)[0]} internally."
    )


def _usefulness(trial: Trial) -> str:
    if (risk := trial.external.risk) is None:
        return ""
    share = trial.external.population.event_share
    without = max(net_benefit(share, 1 - share, risk), 0)
    benefit = trial.external.estimate("net_benefit").value
    return (
        f"At the cut-off of {percent(risk)}, its net benefit is {figure(1000 * benefit, 0)} per 1,000 "
        f"{trial.developed.cases}, against {figure(1000 * without, 0)} without a model."
    )


def _account(study: Study, trial: Trial) -> str:
    outside, rows = trial.external.event, counted(len(trial.values), "row")
    events = "".join(f", with {counted(int(count), 'event')}" for count in outside.class_rows[1:])
    return sentences(
        f"{outside.n_rows:,} of the {rows} of {trial.cohort.name} were used{events}.",
        *(f"{counted(count, 'row')} set aside: {reason}." for reason, count in trial.set_aside.items()),
        study.candidate.is_fitted
        and f"The model was fitted to {counted(trial.final.data.n_rows, 'row')}, and frozen.",
        f"The internal figures are from {trial.developed.result.plan.description}.",
        f"Brackets hold {study.level * 100:g}% confidence intervals.",
        outside.calls is not None and "Rates and net benefit are at the study's cut-off.",
        study.given.prevalence
        and outside.is_probability
        and "Risks are corrected to the prevalence that was given.",
    )


@analysis("How the populations differ", needs_a_model, trial_obstacle, refits=True)
def drift(study: Study) -> Blocks:
    trial = trial_of(study)
    table, place = populations(trial), trial.cohort.name
    if moved := trial.drifted_columns:
        yield Text(f"The rows of {place} differ from the study's in {shifted_names(moved)}.", "answer")
    elif len(table) and table["change"].eq("too few rows to tell").all():
        yield Text(f"There are too few rows in {place} to measure drift.", "answer")
    else:
        yield Text(f"No predictor is shown to have drifted in {place}.", "answer")
    if trial.labelled is None:
        yield Text(f"It has no outcomes yet, so the performance of {study.model} there is not known.")
        yield from finding_blocks(trial.findings)
    if table.empty:
        return
    yield Figure("drift", "Drift in each column", partial(charts.drift_chart, table, colour_of(study)))
    written = {
        "Column": list(table.index),
        "In the study": table["study"],
        "In the cohort": table["cohort"],
        "SMD": table["smd"].map(lambda value: "–" if math.isnan(value) else figure(value, 2)),
        "PSI": table["psi"].map(lambda value: figure(value, 2)),
        "Shift": table["change"],
    }
    yield ResultTable("drift", "Drift", table, pd.DataFrame(written))
    yield note(
        "The population stability index (PSI) compares two distributions. Its limit is 0.1, or what chance "
        "alone could give with this many rows and columns. SMD is the standardised mean difference; for a "
        "category, that of the level whose share moved most."
    )
