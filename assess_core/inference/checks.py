"""What a finished run says about itself: failures, no signal, overfitting, or too good to be true."""

import math
from collections.abc import Iterator

from assess_core.data.checks.finding import Finding, Severity, worst_first
from assess_core.inference.evidence import Evidence, held_out_estimate
from assess_core.inference.model_run import ModelRun
from assess_core.inference.verdict import Verdict
from assess_core.wording import counted, figure, listed

_NEAR_PERFECT = 0.99


def check_run(evidence: Evidence, verdict: Verdict, baseline: ModelRun) -> list[Finding]:
    """The findings of a run, from the worst. `evidence` and `verdict` are for its default metric."""
    chance = held_out_estimate(baseline, evidence.metric, evidence.method).value
    return worst_first(
        [
            *_fits(evidence),
            *_no_signal(evidence, verdict),
            *_too_good(evidence, verdict, chance),
            *_overfitting(evidence, verdict, chance),
        ]
    )


def _fits(evidence: Evidence) -> Iterator[Finding]:
    unconverged = []
    for name, run in evidence.runs.items():
        predictions = run.predictions
        if run.failure:
            yield Finding("failed_fits", "error", f"{name} {run.failure}.")
        elif predictions.apparent_failure:
            cause = predictions.apparent_failure.rstrip(".")
            message = f"{name} could not be fitted to all rows, so it has no apparent figure: {cause}."
            yield Finding("failed_fits", "warning", message)
        if predictions.unconverged:
            unconverged.append(f"{name} ({counted(len(predictions.unconverged), 'fit')})")
    if unconverged:
        message = (
            f"{listed(unconverged)} stopped before converging, so the figures may understate what the model "
            "can do. A stronger penalty or more iterations usually helps."
        )
        yield Finding("unconverged_fits", "warning", message)


def _no_signal(evidence: Evidence, verdict: Verdict) -> Iterator[Finding]:
    if not verdict.beats_baseline and evidence.contenders:
        message = (
            f"No model is shown to beat {verdict.baseline}, so their order may be "
            "chance. More rows or better predictors are needed before any is used."
        )
        yield Finding("no_better_than_baseline", "warning", message)


def _too_good(evidence: Evidence, verdict: Verdict, chance: float) -> Iterator[Finding]:
    if verdict.best is None or not verdict.beats_baseline:
        return
    best = evidence.estimates[verdict.best]
    if _skill(evidence, best.value, chance) >= _NEAR_PERFECT:
        severity: Severity = "info" if evidence.plan.data.target.may_be_obvious else "warning"
        shown = figure(best.value, best.decimals())
        message = (
            f"{verdict.best} is almost perfect on held-out rows ({evidence.metric.noun} {shown}). "
            "Unless the task is known to be easy, look for predictors that are recorded after the outcome "
            "or computed from it: new rows would not have them."
        )
        yield Finding("too_good_to_be_true", severity, message)


def _overfitting(evidence: Evidence, verdict: Verdict, chance: float) -> Iterator[Finding]:
    gaps, severe = [], False
    for model in (each for each in evidence.plan.models if not each.traits.is_naive):
        estimate = evidence.estimates[model.name]
        apparent = evidence.runs[model.name].apparent_value(evidence.metric)
        claimed, kept = (_skill(evidence, value, chance) for value in (apparent, estimate.value))
        # Written so that an undefined figure raises nothing.
        if claimed - kept > max(0.1, claimed / 4) and abs(apparent - estimate.value) > 2 * estimate.se:
            places = estimate.decimals()
            gaps.append(f"{model.name} ({figure(apparent, places)} against {figure(estimate.value, places)})")
            is_chosen = model.name == verdict.recommended and not model.traits.memorises
            severe |= is_chosen and kept < claimed / 2
    if gaps:
        message = (
            f"The {evidence.metric.noun} is much better on the fitting rows than on held-out rows for "
            f"{listed(gaps, most=4)}. Quote only the held-out figure; a simpler or more penalised model, or "
            "more rows, would narrow the gap."
        )
        yield Finding("overfitting", "warning" if severe else "info", message)


def _skill(evidence: Evidence, value: float, chance: float) -> float:
    """0 for the baseline and 1 for perfection; for the RMSE, the share of the variance that is explained."""
    metric = evidence.metric
    perfect = metric.high if metric.higher_is_better else metric.low
    if chance == perfect:
        return math.nan
    shortfall = (perfect - value) / (perfect - chance)
    return 1 - (shortfall**2 if metric.is_root else shortfall)
