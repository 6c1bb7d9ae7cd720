"""Each metric, described once."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.data.kinds import CLASSES, Kind
from assess_core.data.outcome import squared_loss
from assess_core.metrics import calibration, calls, formulas, influence
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType, Rate

BINARY: tuple[Kind, ...] = ("binary",)
NUMERIC: tuple[Kind, ...] = ("numeric",)


_ranking = partial(MetricType, kinds=BINARY, higher_is_better=True, ranks=True, depends_on_prevalence=False)
_loss = partial(MetricType, kinds=NUMERIC, higher_is_better=False, high=math.inf, negligible=None)
_class_loss = partial(MetricType, kinds=CLASSES, higher_is_better=False)
_measure = partial(MetricType, formula=None, kinds=CLASSES, higher_is_better=True)
_share = partial(_measure, is_share=True)
_call = partial(
    MetricType,
    kinds=CLASSES,
    higher_is_better=True,
    uses_threshold=True,
    counts_calls=True,
    shows_a_signal=False,
)


def _mean_of(losses: Callable[[Sample, MetricType], Floats]) -> dict[str, Any]:
    return {
        "formula": lambda sample, metric: sample.mean(losses(sample, metric)),
        "influence": lambda sample, metric: influence.of_mean(sample, losses(sample, metric)),
    }


def _against_the_rest(
    figure: Callable[[Sample], float], of_rows: Callable[[Sample], Floats]
) -> dict[str, Any]:
    def formula(sample: Sample, metric: MetricType) -> float:
        weights = formulas.class_weights(sample, metric.average)
        return sum(weight * figure(sample.against_the_rest(event)) for event, weight in weights.items())

    def influences(sample: Sample, metric: MetricType) -> Floats:
        terms, figures = np.zeros(len(sample.observed)), np.zeros(sample.n_classes)
        for event, weight in formulas.class_weights(sample, metric.average).items():
            terms += weight * of_rows(part := sample.against_the_rest(event))
            figures[event] = figure(part)
        # The classes' shares are estimates too.
        return (
            terms + influence.of_mean(sample, figures[sample.codes])
            if metric.average == "weighted"
            else terms
        )

    return {"formula": formula, "influence": influences, "averages": True}


def _of_calls(key: str, label: str, explanation: str, **traits: Any) -> MetricType:
    """Computed once from all held-out calls, since a small fold may have no flag (Forman and Scholz 2010)."""

    def applied(function: Callable[..., Any], of: Any) -> Callable[[Sample, MetricType], Any]:
        return lambda sample, metric, **more: function(
            of, sample, formulas.called(sample.predicted, metric.threshold), metric.average, **more
        )

    ratio = calls.RATIOS.get(key)
    formula = calls.averaged(ratio) if ratio else getattr(calls, key)
    return _call(
        key,
        label,
        explanation,
        applied(calls.value_of, formula),
        influence=applied(calls.influence_of, formula),
        share_of_rows=applied(calls.rows_behind, ratio) if ratio else None,
        unseen_variance=applied(calls.unseen_variance, ratio) if ratio else None,
        averages=ratio is not None,
        is_pooled=True,
        undefined=traits["rate"].undefined if ratio else "all rows are of one class",
        **traits,
    )


def _calibrating(
    key: str, label: str, explanation: str, formula: Callable[..., Any], **traits: Any
) -> MetricType:
    return MetricType(
        key,
        label,
        explanation,
        lambda sample, metric: formula(sample, of_classes=bool(metric.classes))[0],
        (*BINARY, *NUMERIC),
        higher_is_better=False,
        high=math.inf,
        influence=lambda sample, metric: formula(sample, of_classes=bool(metric.classes))[1],
        needs_probabilities=True,
        is_pooled=True,
        **{"low": -math.inf, **traits},
    )


_partial = partial(
    _ranking,
    formula=lambda sample, metric: sample.roc().partial_auc(metric.band or (0, 1)),
    influence=lambda sample, metric: influence.of_partial_auc(sample, metric.band or (0, 1)),
)


def with_band(metric: MetricType, band: tuple[float, float]) -> MetricType:
    width = band[1] - band[0]
    return replace(metric, band=band, high=width, negligible=round(width / 100, 12))


_NO_EVENTS = "there are no events"
_AT_ONE_CUT_OFF = (
    "Accuracy and F1 judge a single cut-off, and can prefer a worse model. If you know what mistakes cost, "
    "judge by the cost."
)
_ONE_SIDED = "This figure counts only one kind of mistake, so a model can win by moving its cut-off alone."
_METRICS = (
    _ranking(
        "auc",
        "AUC",
        "The chance that a random event scores above a random non-event: 0.5 is guessing, 1 is perfect. "
        "With more classes, Hand and Till's mean over all pairs of them.",
        lambda sample, _: formulas.auc(sample),
        influence=lambda sample, _: influence.of_auc(sample),
        kinds=CLASSES,
        chance=0.5,
    ),
    _ranking(
        "auc_ovr",
        "One-against-rest AUC",
        "The AUC of each class against all the others, averaged over the classes.",
        **_against_the_rest(lambda sample: sample.roc().auc, influence.of_auc),
        kinds=("multiclass",),
        depends_on_prevalence=True,
    ),
    _ranking(
        "gini",
        "Gini",
        "Somers' D, or 2 AUC − 1: 0 is guessing, 1 is perfect.",
        lambda sample, _: 2 * sample.roc().auc - 1,
        influence=lambda sample, _: 2 * influence.of_auc(sample),
        low=-1,
        negligible=0.02,
        chance=0,
        is_proper_name=True,
    ),
    with_band(
        _partial(
            "partial_auc",
            "Partial AUC",
            "The area under the ROC curve within a band of specificity. At best it is the band's width.",
        ),
        (0.8, 1.0),
    ),
    with_band(
        _partial(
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
        small_part_bias=("high", 30),
    ),
    _ranking(
        "average_precision",
        "Average precision",
        "The area under the precision-recall curve. Guessing gets the share of events.",
        **_against_the_rest(lambda sample: sample.roc().average_precision, influence.of_average_precision),
        kinds=CLASSES,
        depends_on_prevalence=True,
        small_part_bias=("high", 30),
    ),
    _class_loss(
        "error",
        "Error rate",
        "The share of rows put in the wrong class.",
        **_mean_of(lambda sample, metric: formulas.errors(sample, metric.threshold)),
        uses_threshold=True,
        counts_calls=True,
    ),
    _class_loss(
        "brier",
        "Brier score",
        "The mean squared error of the probabilities. Lower is better.",
        **_mean_of(lambda sample, _: squared_loss(sample.observed, sample.predicted)),
        negligible=0.0025,
        is_proper_name=True,
        needs_probabilities=True,
    ),
    _class_loss(
        "log_loss",
        "Log loss",
        "Minus the mean log probability given to what happened. It punishes confident mistakes.",
        **_mean_of(lambda sample, _: formulas.log_losses(sample)),
        high=math.inf,
        needs_probabilities=True,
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
        **_mean_of(lambda sample, _: np.abs(sample.predicted - sample.observed)),
    ),
    _loss(
        "mape",
        "MAPE",
        "The mean absolute error as a share of the outcome: 0.1 is 10%.",
        **_mean_of(lambda sample, _: formulas.relative_errors(sample)),
        undefined="some outcomes are 0",
        shows_a_signal=False,
        caveat="MAPE favours a model that predicts too low, and small outcomes count most in it.",
    ),
    MetricType(
        "r2",
        "R-squared",
        "The share of the outcome's variance that is explained. Below 0 is worse than its mean.",
        lambda sample, _: formulas.r_squared(sample),
        NUMERIC,
        True,
        low=-math.inf,
        influence=lambda sample, _: influence.of_r_squared(sample),
        is_pooled=True,
        is_proper_name=True,
    ),
    _call(
        "accuracy",
        "Accuracy",
        "The share of all rows that are called rightly.",
        **_mean_of(lambda sample, metric: 1 - formulas.errors(sample, metric.threshold)),
        rate=Rate((1, 0, 0, 1)),
        is_share=True,
        caveat=_AT_ONE_CUT_OFF,
    ),
    _of_calls(
        "balanced_accuracy",
        "Balanced accuracy",
        "The mean of each class's share of right calls, so that a rare class counts as much as a common one.",
        is_share=True,
        shows_a_signal=True,
    ),
    *(
        _of_calls(key, label, explanation, rate=rate, is_share=True, caveat=_ONE_SIDED)
        for key, label, explanation, rate in (
            (
                "sensitivity",
                "Sensitivity",
                "The share of events that are flagged (recall).",
                Rate((1, 0, 0, 0), (1, 1, 0, 0), _NO_EVENTS),
            ),
            (
                "specificity",
                "Specificity",
                "The share of non-events that are left alone.",
                Rate((0, 0, 0, 1), (0, 0, 1, 1), "there are only events"),
            ),
            (
                "precision",
                "Precision",
                "Positive predictive value (PPV): the share of flagged rows that are events.",
                Rate((1, 0, 0, 0), (1, 0, 1, 0), "no row is flagged"),
            ),
            (
                "npv",
                "NPV",
                "Negative predictive value: the share of unflagged rows that are non-events.",
                Rate((0, 0, 0, 1), (0, 1, 0, 1), "every row is flagged"),
            ),
        )
    ),
    _of_calls(
        "f1",
        "F1",
        "The harmonic mean of precision and sensitivity.",
        rate=Rate((1, 0, 0, 0), (1, 1, 1, 0), _NO_EVENTS, lambda jaccard: 2 * jaccard / (1 + jaccard)),
        is_share=True,
        caveat=_AT_ONE_CUT_OFF,
    ),
    _of_calls(
        "mcc",
        "MCC",
        "Matthews' correlation of the calls with the outcomes: 0 is guessing.",
        low=-1,
        negligible=0.02,
    ),
    _of_calls(
        "kappa",
        "Kappa",
        "Cohen's agreement beyond chance: 0 is guessing, 1 is perfect.",
        low=-1,
        negligible=0.02,
    ),
    _call(
        "net_benefit",
        "Net benefit",
        "Events found for each row, less false alarms weighted by the odds of the threshold.",
        **_mean_of(lambda sample, metric: formulas.benefits(sample, metric.threshold)),
        kinds=BINARY,
        low=-math.inf,
        negligible=0.005,
        threshold_is_a_risk=True,
    ),
    _call(
        "cost",
        "Mean cost",
        "What the mistakes cost for each row, with the calls that the probabilities make cheapest.",
        **_mean_of(
            lambda sample, metric: np.array(metric.costs)[
                sample.codes, formulas.cheapest_calls(sample.predicted, metric.costs, metric.threshold)
            ]
        ),
        higher_is_better=False,
        negligible=None,
        uses_costs=True,
    ),
    _share("flagged", "Share flagged", "The share of all rows that are flagged.", rate=Rate((1, 0, 1, 0))),
    _share("events", "Event rate", "The share of rows that are events.", rate=Rate((1, 1, 0, 0))),
    _share("predicted", "Mean probability", "The mean predicted probability of the event."),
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
        undefined="its predictions are constant, or part the classes perfectly",
    ),
    _calibrating(
        "observed_expected",
        "O/E ratio",
        "What happened over what was predicted, in total. Ideally 1; below 1, the predictions are too high.",
        calibration.observed_expected,
        target=1,
        low=0,
        undefined="the observed or the expected total is not above 0",
    ),
    _measure("line_intercept", "Intercept of the line", "Fitted together with the slope. Ideally 0."),
    _measure("bias", "Mean error", "The mean of predicted less observed.", kinds=NUMERIC),
)
METRICS = {metric.key: metric for metric in _METRICS}


def metrics_for(kind: Kind, *, with_targets: bool = False) -> list[MetricType]:
    """Those that can pick a winner, and perhaps those whose best value is a target."""
    suited = (metric for metric in METRICS.values() if kind in metric.kinds and metric.formula)
    return [metric for metric in suited if with_targets or metric.picks_winner]
