"""A new intercept, or intercept and slope, for a cohort. Each is judged on rows that did not fit it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.calibration.curves import on_a_line
from assess_core.analyses.calibration.faults import faults_text, miscalibration, predictions_of
from assess_core.analyses.cohort.trial import Trial, trial_obstacle, trial_of
from assess_core.analyses.subject import probability_obstacle
from assess_core.arrays import Floats
from assess_core.data.checks.finding import Finding
from assess_core.errors import InputError
from assess_core.inference.differences import paired
from assess_core.inference.estimates import estimate, shortage
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.preparation.matching import Matched
from assess_core.study.decisions import RECALIBRATIONS
from assess_core.wording import exact

_FOLDS = 10


@dataclass(frozen=True)
class Line:
    intercept: float = 0
    slope: float = 1

    def applied(self, like: Sample, rates: Floats) -> Floats:
        if self == Line():
            return rates
        return np.asarray(like.outcome.link.back(self.intercept + self.slope * on_a_line(like, rates)))


def line_for(sample: Sample, method: str) -> Line:
    """`method` is a key of RECALIBRATIONS. NaN where the rows cannot give it."""
    if method == "none":
        return Line()
    x, fits_slope = on_a_line(sample, sample.rates), method == "slope"
    design = np.column_stack([np.ones(len(x)), x - x.mean()] if fits_slope else [np.ones(len(x))])
    shift, *tilt = sample.outcome.regression(design, x, sample.shares)[0]
    return Line(float(shift - sum(tilt) * x.mean()), float(1 + sum(tilt)))


def rows_to_recalibrate_on(trial: Trial) -> Sample:
    """Raises InputError where they are too few."""
    if scarce := shortage(sample := trial.external.population):
        raise InputError(f"The cohort has {scarce}, which is too few to recalibrate on.")
    return sample


@remembered(1)
def compared(trial: Trial) -> pd.DataFrame:
    """A row for each method: intercept, slope, the cross-fitted loss, and its change."""
    sample, rows = rows_to_recalibrate_on(trial), []
    loss, folds = METRICS[sample.outcome.fit_loss], sample.folds(_FOLDS)
    for method in RECALIBRATIONS:
        rates = np.empty(len(folds))
        for fold in np.unique(folds):
            line = line_for(sample.take(folds != fold), method)
            rates[folds == fold] = line.applied(sample, sample.rates[folds == fold])
        after = estimate(
            sample if method == "none" else sample.predicting(sample.outcome.exposed(rates)), loss
        )
        change = paired(after, estimate(sample, loss), identical=method == "none")
        line = line_for(sample, method)
        rows.append((line.intercept, line.slope, after.value, *change.interval(trial.developed.level)))
    columns = ["intercept", "slope", loss.key, "change", "lower", "upper"]
    return pd.DataFrame(rows, pd.Index(list(RECALIBRATIONS), name="method"), columns)


def advised(trial: Trial) -> str:
    """The fullest repair that both corrects a fault that is shown, and lowers the loss out of sample."""
    repairs = {fault.repair for fault in miscalibration(trial.external)}
    if not repairs or shortage(trial.external.population):
        return "none"
    changes = compared(trial)["change"]
    for method in ("slope", "intercept"):
        if method in repairs and changes[method] < 0 and changes[method] <= changes["intercept"]:
            return method
    return "none"


def calibration_there(trial: Trial) -> str:
    """What every page says of the level and the spread of a model's predictions on new rows."""
    sample, noun = trial.external.population, predictions_of(trial.external)
    if not sample.has_a_scale:
        return ""
    predicted, observed = (
        sample.outcome.write(sample.mean(each)) for each in (sample.predicted, sample.observed)
    )
    means = f"average {predicted}, against {observed} observed"
    if not (faults := faults_text(trial.external)):
        return (
            f"Its {noun} {means}."
            if shortage(sample)
            else f"Its {noun} are not shown to be off: they {means}."
        )
    if advised(trial) == "none":
        return f"Its {faults} there: they {means}. Recalibrating on these rows is not shown to help."
    if trial.developed.given.recalibrate == "none":
        return f"Its {faults} there: they {means}. Recalibrate before using them."
    return f"Before the recalibration that you chose, its {faults} there: they {means}."


def recalibration_obstacle(study: Study) -> str | None:
    if reason := probability_obstacle(study.sample):
        return f"{study.model} {reason}, so there is nothing to recalibrate."
    return trial_obstacle(study)


def recalibration_in_force(study: Study) -> tuple[Line, Sample]:
    """The line that was decided on, and the rows that gave it. Raises InputError where there can be none."""
    if reason := recalibration_obstacle(study):
        raise InputError(reason)
    if not study.cohort and study.candidate.is_fitted and study.given.fit_on != "training":
        raise InputError(
            "The model was refitted with the test file's rows, so their correction no longer fits it."
        )
    sample = rows_to_recalibrate_on(trial := trial_of(study))
    if math.isnan((line := line_for(sample, study.given.recalibrate)).intercept):
        raise InputError(f"The rows of {trial.cohort.name} give no calibration line.")
    return line, sample


def recalibrated_column(study: Study, matched: Matched, predicted: Floats) -> dict[str, Floats]:
    """For a scored file. The calls stay, since the cut-off was chosen on the model's own scale."""
    if study.given.recalibrate == "none":
        return {}
    try:
        line, sample = recalibration_in_force(study)
    except InputError as error:
        matched.findings.append(Finding("not_recalibrated", "warning", f"Nothing was recalibrated. {error}"))
        return {}
    if remark := cut_off_after(study, line, sample):
        matched.findings.append(Finding("calls_not_recalibrated", "info", remark))
    exposures = study.final.exposures(matched.inputs)
    corrected = line.applied(sample, trial_of(study).as_judged(predicted) / exposures) * exposures
    columns = sample.outcome.scored_columns(corrected, sample.form)
    return {recalibrated_name(name): values for name, values in columns.items()}


def cut_off_after(study: Study, line: Line, like: Sample) -> str:
    """Why a call can seem to disagree with the recalibrated risk beside it."""
    if not study.makes_calls or (risk := study.decision.risk) is None:
        return ""
    return (
        f"The calls are made before recalibration, at a probability of {exact(study.decision.threshold)}. "
        f"That cut-off is {line.applied(like, np.array([risk]))[0]:.3g} on the recalibrated scale."
    )


def recalibrated_name(column: str) -> str:
    return f"recalibrated_{column.removeprefix('predicted_')}"
