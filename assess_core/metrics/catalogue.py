"""Each metric, described once."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.metrics import calibration, calls, formulas, influence, lorenz
from assess_core.metrics.concordance import concordance
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType, Options
from assess_core.outcomes import Outcome, Prediction

RISK, MEAN, CLASSES = Prediction.RISK, Prediction.MEAN, Prediction.CLASSES
_NO_SLOPE = "its predictions are constant, or part the classes perfectly"
_NO_EVENTS = "there are no events"
_AT_ONE_CUT_OFF = (
    "Accuracy and F1 judge a single cut-off, and can prefer a worse model. If you know what mistakes cost, "
    "judge by the cost."
)
_ONE_SIDED = "This figure counts only one kind of mistake, so a model can win by moving its cut-off alone."

_unitless = partial(MetricType, negligible=0.01)
_ranking = partial(_unitless, needs=RISK, higher_is_better=True, ranks=True, depends_on_prevalence=False)
_loss = partial(MetricType, needs=MEAN, higher_is_better=False, high=math.inf)
_class_loss = partial(_unitless, needs=CLASSES, higher_is_better=False)
_share = partial(
    _unitless, needs=RISK, higher_is_better=True, is_share=True, is_pooled=True, is_descriptive=True
)
# Calls are pooled over the splits, since a small fold may have no flag (Forman and Scholz 2010).
_call = partial(
    _unitless,
    needs=CLASSES,
    higher_is_better=True,
    uses_threshold=True,
    counts_calls=True,
    is_pooled=True,
    shows_a_signal=False,
)


def mean_of(values: Callable[[Sample, Options], Floats]) -> dict[str, Any]:
    """The formula and the influence of a metric that is the mean of some value of each row."""
    return {
        "formula": lambda sample, options: sample.mean(values(sample, options)),
        "influence": lambda sample, options: influence.of_mean(sample, values(sample, options)),
    }


def proportion(holds: Callable[..., Any]) -> dict[str, Any]:
    """The same for the share of all rows for which something holds."""
    return mean_of(holds) | {"share_of_rows": lambda *_: 1, "is_proportion": True}


def share_of(key: str, label: str, explanation: str, holds: Callable[..., Any], **traits: Any) -> MetricType:
    return _share(key, label, explanation, **proportion(holds), **traits)


def _against_the_rest(
    figure: Callable[[Sample], float], of_rows: Callable[[Sample], Floats]
) -> dict[str, Any]:
    def formula(sample: Sample, options: Options) -> float:
        weights = formulas.class_weights(sample, options.average)
        return sum(weight * figure(_ranking_of(sample, event)) for event, weight in weights.items())

    def influences(sample: Sample, options: Options) -> Floats:
        terms, figures = np.zeros(len(sample)), np.zeros(sample.n_classes)
        for event, weight in formulas.class_weights(sample, options.average).items():
            terms += weight * of_rows(part := _ranking_of(sample, event))
            figures[event] = figure(part)
        if options.average == "weighted":  # The classes' shares are estimates too.
            terms += influence.of_mean(sample, figures[sample.codes])
        return terms

    return {"formula": formula, "influence": influences, "averages": True}


def _ranking_of(sample: Sample, event: int) -> Sample:
    """Of two classes, the first is ranked by turning the scores round."""
    if sample.predicted.ndim == 2:
        is_event, rankings = (sample.codes == event) * 1.0, {1: sample.ranking(event)}
        return Sample.of_events(is_event, sample.predicted[:, event], sample.weights, _rankings=rankings)
    if event:
        return sample
    return Sample.of_events(1 - sample.observed, -sample.predicted, sample.weights)


def _of_calls(key: str, label: str, explanation: str, formula: calls.Formula, **traits: Any) -> MetricType:
    return _call(
        key,
        label,
        explanation,
        partial(calls.value_of, formula),
        influence=partial(calls.influence_of, formula),
        **{"undefined": "all rows are of one class", **traits},
    )


def _rate(key: str, label: str, explanation: str, **traits: Any) -> MetricType:
    """A ratio that each class has."""
    ratio = calls.RATIOS[key]
    return _of_calls(
        key,
        label,
        explanation,
        calls.averaged(ratio),
        share_of_rows=partial(calls.rows_behind, ratio),
        unseen_variance=partial(calls.unseen_variance, ratio),
        averages=True,
        is_share=True,
        **{"is_proportion": True, "caveat": _ONE_SIDED, **traits},
    )


def _calibrating(
    key: str, label: str, explanation: str, found: Callable[[Sample], calibration.Found], **traits: Any
) -> MetricType:
    return _unitless(
        key,
        label,
        explanation,
        lambda sample, _: found(sample)[0],
        Prediction.ONE_VALUE,
        higher_is_better=False,
        high=math.inf,
        influence=lambda sample, _: found(sample)[1],
        needs_probabilities=True,
        is_pooled=True,
        **{"low": -math.inf, **traits},
    )


_partial_auc = partial(
    _ranking,
    formula=lambda sample, options: sample.roc().partial_auc(options.band or (0, 1)),
    influence=lambda sample, options: influence.of_partial_auc(sample, options.band or (0, 1)),
    is_pooled=True,
)


def with_band(metric: MetricType, band: tuple[float, float]) -> MetricType:
    width = band[1] - band[0]
    return replace(metric.with_options(band=band), high=width, negligible=round(width / 100, 12))


_METRICS = (
    _ranking(
        "auc",
        "AUC",
        "The chance that a random event scores above a random non-event: 0.5 is guessing, 1 is perfect. "
        "With more classes, Hand and Till's mean over all pairs of them.",
        lambda sample, _: formulas.auc(sample),
        influence=lambda sample, _: influence.of_auc(sample),
        needs=CLASSES,
        chance=0.5,
    ),
    _ranking(
        "auc_ovr",
        "One-against-rest AUC",
        "The AUC of each class against all the others, averaged over the classes.",
        **_against_the_rest(lambda sample: sample.roc().auc, influence.of_auc),
        needs=Prediction.CHANCES,
        depends_on_prevalence=True,
    ),
    _ranking(
        "gini",
        "Gini",
        "How well the rows are sorted: 0 is guessing. For two classes it is 2 AUC − 1, and for a count or an "
        "amount twice the area between the Lorenz curve and the diagonal.",
        lambda sample, _: lorenz.gini(sample),
        influence=lambda sample, _: lorenz.influence_on_gini(sample),
        needs=RISK | Prediction.RATE,
        low=-1,
        negligible=0.02,
        chance=0,
        is_proper_name=True,
    ),
    with_band(
        _partial_auc(
            "partial_auc",
            "Partial AUC",
            "The area under the ROC curve within a band of specificity. At best it is the band's width.",
        ),
        (0.8, 1.0),
    ),
    with_band(
        _partial_auc(
            "central_auc",
            "Central AUC",
            "The area under the ROC curve for specificity 0.25 to 0.75: 0.25 is guessing, 0.5 is perfect.",
        ),
        (0.25, 0.75),
    ),
    _ranking(
        "ks",
        "KS",
        "The widest gap between the shares of events and of non-events above a threshold.",
        lambda sample, _: sample.roc().ks,
        influence=lambda sample, _: influence.of_ks(sample),
        negligible=0.02,
        is_pooled=True,
        is_widest_gap=True,
    ),
    _ranking(
        "average_precision",
        "Average precision",
        "The area under the precision-recall curve. Guessing gets the share of events.",
        **_against_the_rest(lambda sample: sample.roc().average_precision, influence.of_average_precision),
        needs=CLASSES,
        depends_on_prevalence=True,
        is_pooled=True,
    ),
    _class_loss(
        "error",
        "Error rate",
        "The share of rows put in the wrong class.",
        **proportion(formulas.errors),
        is_pooled=True,
        uses_threshold=True,
        counts_calls=True,
    ),
    _class_loss(
        "brier",
        "Brier score",
        "The mean squared error of the probabilities. Lower is better.",
        **mean_of(lambda sample, _: sample.outcome.loss(sample.predicted)),
        negligible=0.0025,
        is_proper_name=True,
        needs_probabilities=True,
    ),
    _class_loss(
        "log_loss",
        "Log loss",
        "Minus the mean log probability given to what happened. It punishes confident mistakes.",
        **mean_of(lambda sample, _: sample.outcome.log_losses(sample.predicted)),
        high=math.inf,
        needs_probabilities=True,
    ),
    _class_loss(
        "ranked_probability",
        "Ranked probability score",
        "The mean Brier score of the events 'this grade or above', so that a far miss costs more.",
        **mean_of(lambda sample, _: sample.outcome.misfits(sample.predicted)),
        needs=Prediction.GRADES,
        negligible=None,
        needs_probabilities=True,
    ),
    _loss(
        "deviance",
        "Deviance",
        "The mean deviance of a row: Poisson's for a count, and Tweedie's for an amount. Lower is better.",
        **mean_of(formulas.deviances),
        needs=Prediction.RATE,
        # Most of a deviance is chance, so even a useful model lowers it by only a per cent or two.
        negligible_share=0.001,
        is_pooled=True,
        takes_a_power=True,
        undefined="it predicts less than zero for some rows, or zero for rows that are above it",
    ),
    _loss(
        "rmse",
        "RMSE",
        "The root mean squared error, in the outcome's units. Large misses count most.",
        lambda sample, _: math.sqrt(formulas.mean_squared_error(sample)),
        influence=lambda sample, _: influence.of_rmse(sample),
        is_root=True,
        is_pooled=True,
    ),
    _loss(
        "mae",
        "MAE",
        "The mean absolute error, in the outcome's units.",
        **mean_of(lambda sample, _: np.abs(sample.predicted - sample.observed)),
    ),
    _loss(
        "mape",
        "MAPE",
        "The mean absolute error as a share of the outcome: 0.1 is 10%.",
        **mean_of(lambda sample, _: formulas.relative_errors(sample)),
        undefined="some outcomes are 0",
        shows_a_signal=False,
        caveat="MAPE favours a model that predicts too low, and small outcomes count most in it.",
    ),
    _unitless(
        "r2",
        "R-squared",
        "The share of the outcome's variance that is explained. Below 0 is worse than its mean.",
        lambda sample, _: formulas.r_squared(sample),
        needs=MEAN,
        higher_is_better=True,
        low=-math.inf,
        influence=lambda sample, _: influence.of_r_squared(sample),
        is_pooled=True,
        is_proper_name=True,
    ),
    _call(
        "accuracy",
        "Accuracy",
        "The share of all rows that are called rightly.",
        **proportion(lambda sample, options: 1 - formulas.errors(sample, options)),
        is_share=True,
        caveat=_AT_ONE_CUT_OFF,
    ),
    _of_calls(
        "balanced_accuracy",
        "Balanced accuracy",
        "The mean of each class's share of right calls, so that a rare class counts as much as a common one.",
        calls.balanced_accuracy,
        is_share=True,
        shows_a_signal=True,
    ),
    _rate(
        "sensitivity",
        "Sensitivity",
        "The share of events that are flagged (recall).",
        undefined=_NO_EVENTS,
        depends_on_prevalence=False,
    ),
    _rate(
        "specificity",
        "Specificity",
        "The share of non-events that are left alone.",
        undefined="there are only events",
        depends_on_prevalence=False,
    ),
    _rate(
        "precision",
        "Precision",
        "Positive predictive value (PPV): the share of flagged rows that are events.",
        undefined="no row is flagged",
    ),
    _rate(
        "npv",
        "NPV",
        "Negative predictive value: the share of unflagged rows that are non-events.",
        undefined="every row is flagged",
    ),
    _rate(
        "f1",
        "F1",
        "The harmonic mean of precision and sensitivity.",
        undefined=_NO_EVENTS,
        is_proportion=False,
        caveat=_AT_ONE_CUT_OFF,
    ),
    _of_calls(
        "mcc",
        "MCC",
        "Matthews' correlation of the calls with the outcomes: 0 is guessing.",
        calls.mcc,
        low=-1,
        negligible=0.02,
    ),
    _of_calls(
        "kappa",
        "Kappa",
        "Cohen's agreement beyond chance: 0 is guessing, 1 is perfect.",
        calls.kappa,
        low=-1,
        negligible=0.02,
    ),
    _call(
        "weighted_kappa",
        "Weighted kappa",
        "Agreement of the likeliest grade beyond chance, with each miss counted by its squared distance: "
        "0 is guessing, 1 is perfect.",
        lambda sample, options: calls.weighted_kappa(sample, options)[0],
        influence=lambda sample, options: calls.weighted_kappa(sample, options)[1],
        needs=Prediction.GRADES,
        low=-1,
        negligible=0.02,
        undefined="all rows have one grade, and are given it",
    ),
    _call(
        "net_benefit",
        "Net benefit",
        "Events found for each row, less false alarms weighted by the odds of the threshold.",
        **mean_of(formulas.benefits),
        needs=RISK,
        low=-math.inf,
        negligible=0.005,
        threshold_is_a_risk=True,
    ),
    _call(
        "cost",
        "Mean cost",
        "What the mistakes cost for each row, with the calls that the probabilities make cheapest.",
        **mean_of(lambda sample, options: formulas.payoffs(sample, options, options.costs)),
        higher_is_better=False,
        negligible=None,
        uses_costs=True,
    ),
    share_of(
        "flagged",
        "Share flagged",
        "The share of all rows that are flagged.",
        lambda sample, options: formulas.payoffs(sample, options, [[0, 1], [0, 1]]),
        counts_calls=True,
        uses_threshold=True,
    ),
    share_of(
        "events",
        "Event rate",
        "The share of rows that are events.",
        lambda sample, _: sample.observed,
        counts_calls=True,
    ),
    _share(
        "predicted",
        "Mean probability",
        "The mean predicted probability of the event.",
        **mean_of(lambda sample, _: sample.predicted),
        needs_probabilities=True,
    ),
    _calibrating(
        "calibration_intercept",
        "Calibration intercept",
        "With the slope held at 1. Ideally 0; below 0, the predictions are too high.",
        calibration.intercept,
        target=0,
        undefined="a class has no probability between 0 and 1",
    ),
    _calibrating(
        "calibration_slope",
        "Calibration slope",
        "Ideally 1. Below 1 the predictions are too extreme; above 1, too timid.",
        calibration.slope,
        target=1,
        undefined=_NO_SLOPE,
    ),
    _calibrating(
        "observed_expected",
        "O/E ratio",
        "What happened over what was predicted, in total. Ideally 1; below 1, the predictions are too high.",
        calibration.observed_expected,
        target=1,
        low=0,
        unseen_variance=lambda sample, _: calibration.unseen_ratio_variance(sample),
        undefined="the observed total is below 0, or the expected total is not above it",
    ),
    _ranking(
        "concordance",
        "Concordance",
        "Harrell's C: how often, of two rows, the one with the earlier event has the higher risk. It "
        "covers the whole follow-up, and depends on the censoring.",
        lambda sample, _: concordance(sample)[0],
        influence=lambda sample, _: concordance(sample)[1],
        needs=Prediction.HAZARD,
        spans_the_follow_up=True,
        undefined="no event came while another row was still followed",
    ),
    _calibrating(
        "line_intercept",
        "Intercept of the line",
        "Fitted together with the slope. Ideally 0.",
        calibration.line_intercept,
        target=0,
        undefined=_NO_SLOPE,
        is_descriptive=True,
    ),
    MetricType(
        "bias",
        "Mean error",
        "The mean of predicted less observed. Ideally 0; above 0, the predictions are too high.",
        **mean_of(lambda sample, _: sample.predicted - sample.observed),
        needs=Prediction.ONE_VALUE,
        higher_is_better=False,
        low=-math.inf,
        high=math.inf,
        target=0,
        needs_probabilities=True,
        is_pooled=True,
    ),
)
METRICS = {metric.key: metric for metric in _METRICS}


def metrics_for(outcome: Outcome, *, with_targets: bool = False) -> list[MetricType]:
    """Those that can pick a winner, and perhaps those whose best value is a target."""
    suited = (each for each in METRICS.values() if outcome.offers(each.needs) and not each.is_descriptive)
    return [metric for metric in suited if with_targets or metric.picks_winner]
