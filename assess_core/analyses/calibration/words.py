"""What is said of a model's calibration, and of correcting it for a cohort."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration import charts
from assess_core.analyses.calibration import recalibration as repairs
from assess_core.analyses.calibration.curves import binned_curve
from assess_core.analyses.calibration.faults import faults_text
from assess_core.analyses.cohort.trial import outcomes_obstacle, trial_of
from assess_core.analyses.measures import Measures
from assess_core.analyses.obstacles import needs_a_cut_off, needs_a_model
from assess_core.analyses.subject import probability_obstacle
from assess_core.analyses.writing import about_the_event, cells, sentences, written_metrics
from assess_core.inference.estimates import shortage
from assess_core.metrics.calibration import is_uncertain
from assess_core.metrics.catalogue import METRICS
from assess_core.study.decisions import RECALIBRATIONS
from assess_core.wording import figure, percent, three_digits, with_interval


def _needs_probabilities(study: Study) -> str | None:
    reason = probability_obstacle(study.sample)
    return reason and f"{study.model} {reason}, so there is no calibration to check."


@analysis("Calibration", needs_a_cut_off, _needs_probabilities)
def calibration(study: Study) -> Blocks:
    measures = study.measures.of_the_event
    yield Text(sentences(_verdict(measures), *_remarks(measures), about_the_event(study)))
    curve = binned_curve(study.sample, study.choices.prevalence, study.level)
    meaning = "Each point is a bin of rows with similar probabilities; the band joins their intervals."
    draw = partial(charts.calibration_chart, study.sample, curve)
    yield Figure("calibration_curve", "Calibration curve", draw, meaning)
    table = measures.table(("calibration_intercept", "calibration_slope", "line_intercept", "brier"))
    yield ResultTable("calibration", "Calibration", table, written_metrics(table))
    yield Download("curve", "Calibration curve", curve)


def _verdict(measures: Measures) -> str:
    sample = measures.population
    if faults := faults_text(measures):
        verdict = f"The {faults}."
    elif scarce := shortage(sample):
        verdict = f"With {scarce}, the probabilities cannot be checked."
    elif math.isnan(measures.interval("calibration_slope").lower):
        verdict = "The probabilities can be checked only in part."
    else:
        verdict = "Neither the intercept nor the slope shows the probabilities to be off by enough to matter."
    predicted = percent(sample.mean(sample.predicted))
    observed = percent(sample.event_share)
    return f"{verdict} They average {predicted}, and {observed} of the rows are events."


def _remarks(measures: Measures) -> Iterator[str]:
    sample = measures.population
    if (certain := ~is_uncertain(sample)).any():
        wrong = certain & (sample.predicted != sample.observed)
        yield (
            f"{percent(sample.mean(certain))} of the predictions are exactly 0 or 1, and "
            f"{percent(sample.mean(wrong))} are both certain and wrong. Certain predictions have no log "
            "odds, so the intercept and slope leave them out."
        )
    for key in ("calibration_intercept", "calibration_slope"):
        if reason := measures.estimate(key).note:
            yield f"{sample.origin.name} {reason}."


@analysis("Recalibration", needs_a_model, repairs.recalibration_obstacle, outcomes_obstacle, refits=True)
def recalibration(study: Study) -> Blocks:
    trial = trial_of(study)
    table = repairs.compared(trial)
    advice, key = repairs.advised(trial), table.columns[2]
    if advice == "none":
        yield Text(
            f"Leave {study.model} as it is: recalibration is not shown to help on {trial.cohort.name}.",
            "answer",
        )
    else:
        change = with_interval(*table.loc[[advice], ["change", "lower", "upper"]].iloc[0], level=study.level)
        yield Text(
            f"Give {study.model} a {RECALIBRATIONS[advice].lower()} for {study.cases} like those of "
            f"{trial.cohort.name}. Out of sample, that changes the {METRICS[key].noun} by {change}.",
            "answer",
        )
    if advice != "none" and table["slope"][advice] < 0:
        yield Text("That reverses the model. First check that both files code the outcome alike.", "warning")
    written = {
        "Method": list(RECALIBRATIONS.values()),
        "Intercept": table["intercept"].map(figure),
        "Slope": table["slope"].map(figure),
        METRICS[key].label: table[key].map(lambda value: "–" if math.isnan(value) else three_digits(value)),
        "Change": ["", *cells(table, "change", "lower", "upper")[1:]],
    }
    yield ResultTable("recalibration", "Recalibration", table, pd.DataFrame(written))
    scale = study.data.target.link.name
    chosen, is_reversed = study.given.recalibrate, table["slope"].min() < 0
    order = "A negative slope reverses" if is_reversed else "Recalibrating does not change"
    yield note(
        f"The new {scale} is the intercept plus the slope times the old one. Each line is judged by ten-fold "
        f"cross-validation within the cohort. {order} the order of the rows. "
        + (
            "The scored file is not recalibrated."
            if chosen == "none"
            else f"The scored file gains a column with the {RECALIBRATIONS[chosen].lower()}."
        )
    )
