"""Each metric, described once."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.data.kinds import CLASSES, KINDS, Kind
from assess_core.data.outcome import squared_loss
from assess_core.errors import InputError
from assess_core.metrics import formulas, influence
from assess_core.metrics.sample import Sample
from assess_core.wording import listed, unknown

BINARY: tuple[Kind, ...] = ("binary",)
NUMERIC: tuple[Kind, ...] = ("numeric",)


Cells = tuple[float, float, float, float]
"""A number for each of: true positive, false negative, false positive, true negative."""


@dataclass(frozen=True)
class Rate:
    """A ratio of two weighted sums of the confusion matrix's cells, which lies between 0 and 1."""

    numerator: Cells
    denominator: Cells = (1, 1, 1, 1)
    undefined: str = ""
    """Why the denominator can be empty."""
    rescaled: Callable[[float], float] = float
    """A rising function that takes the ratio to the metric."""


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    explanation: str
    formula: Callable[[Sample, "Metric"], float] | None
    """None for a figure that only the analysis of a cut-off, of calibration or of segments measures."""
    kinds: tuple[Kind, ...]
    higher_is_better: bool
    low: float = 0
    high: float = 1
    negligible: float | None = 0.01
    """The default difference that does not matter; None for 1% of the best model's figure."""
    ranks: bool = False
    """Whether it compares rows with each other, so that it must be computed within each split."""
    needs_probabilities: bool = False
    depends_on_prevalence: bool = True
    uses_threshold: bool = False
    threshold: float | None = None
    """None is 0.5 for probabilities, and leaves the metric undefined for other scores."""
    band: tuple[float, float] | None = None
    """The specificities that a partial AUC covers."""
    chance: float | None = None
    """What guessing gets, for the share of concordant pairs or a rescaling of it."""
    is_root: bool = False
    """Whether it is the square root of a mean loss."""
    small_part_bias: tuple[str, int] = ("", 0)
    """Whether small test parts make it too "high" or too "low", and the rows from which that is slight."""
    is_share: bool = False
    """Whether it is shown in per cent."""
    is_proper_name: bool = False
    rate: Rate | None = None
    """For a figure that is read from the confusion matrix."""
    influence: Callable[[Sample, "Metric"], Floats] | None = None
    """Of each row. Without it, intervals come from the splits' own values, or from a bootstrap."""
    is_pooled: bool = False
    """Whether it is computed once from all held-out errors, since a mean over small parts would be biased."""
    thresholds: tuple[tuple[str, float], ...] = ()
    """For the models that have a threshold of their own, by name."""

    def __call__(self, sample: Sample) -> float:
        assert self.formula is not None
        return self.formula(sample, self)

    def threshold_of(self, model: str) -> float | None:
        return dict(self.thresholds).get(model, self.threshold)

    @property
    def picks_winner(self) -> bool:
        """Whether models can be compared by it."""
        return self.formula is not None

    @property
    def is_concordance(self) -> bool:
        return self.chance is not None

    @property
    def sign(self) -> int:
        """Multiplies a figure so that more is better."""
        return 1 if self.higher_is_better else -1

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        is_name = self.label[:2].isupper() or self.is_proper_name
        return self.label if is_name else self.label[0].lower() + self.label[1:]


_ranking = partial(Metric, kinds=BINARY, higher_is_better=True, ranks=True, depends_on_prevalence=False)
_loss = partial(Metric, kinds=NUMERIC, higher_is_better=False, high=math.inf, negligible=None)
_class_loss = partial(Metric, kinds=CLASSES, higher_is_better=False)
_measure = partial(Metric, formula=None, kinds=CLASSES, higher_is_better=True)
_share = partial(_measure, is_share=True)


def _mean_of(losses: Callable[[Sample, Metric], Floats]) -> dict[str, Any]:
    return {
        "formula": lambda sample, metric: sample.mean(losses(sample, metric)),
        "influence": lambda sample, metric: influence.of_mean(sample, losses(sample, metric)),
    }


_partial = partial(
    _ranking,
    formula=lambda sample, metric: sample.roc().partial_auc(metric.band or (0, 1)),
    influence=lambda sample, metric: influence.of_partial_auc(sample, metric.band or (0, 1)),
)


def _with_band(metric: Metric, band: tuple[float, float]) -> Metric:
    width = band[1] - band[0]
    return replace(metric, band=band, high=width, negligible=round(width / 100, 12))


_NO_EVENTS = "there are no events"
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
        lambda sample, _: formulas.one_against_rest_auc(sample),
        influence=lambda sample, _: influence.of_one_against_rest_auc(sample),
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
    _with_band(
        _partial(
            "partial_auc",
            "Partial AUC",
            "The area under the ROC curve within a band of specificity. At best it is the band's width.",
        ),
        (0.8, 1.0),
    ),
    _with_band(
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
        lambda sample, _: sample.roc().average_precision,
        influence=lambda sample, _: influence.of_average_precision(sample),
        depends_on_prevalence=True,
        small_part_bias=("high", 30),
    ),
    _class_loss(
        "error",
        "Error rate",
        "The share of rows put in the wrong class.",
        **_mean_of(lambda sample, metric: formulas.errors(sample, metric.threshold)),
        uses_threshold=True,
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
    Metric(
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
    _share(
        "sensitivity",
        "Sensitivity",
        "The share of events that are flagged (recall).",
        rate=Rate((1, 0, 0, 0), (1, 1, 0, 0), _NO_EVENTS),
    ),
    _share(
        "specificity",
        "Specificity",
        "The share of non-events that are left alone.",
        rate=Rate((0, 0, 0, 1), (0, 0, 1, 1), "there are only events"),
    ),
    _share(
        "precision",
        "Precision",
        "Positive predictive value (PPV): the share of flagged rows that are events.",
        rate=Rate((1, 0, 0, 0), (1, 0, 1, 0), "no row is flagged"),
    ),
    _share(
        "npv",
        "NPV",
        "Negative predictive value: the share of unflagged rows that are non-events.",
        rate=Rate((0, 0, 0, 1), (0, 1, 0, 1), "every row is flagged"),
    ),
    _share("accuracy", "Accuracy", "The share of all rows that are called rightly.", rate=Rate((1, 0, 0, 1))),
    _share(
        "f1",
        "F1",
        "The harmonic mean of precision and sensitivity.",
        rate=Rate((1, 0, 0, 0), (1, 1, 1, 0), _NO_EVENTS, lambda jaccard: 2 * jaccard / (1 + jaccard)),
    ),
    _share("flagged", "Share flagged", "The share of all rows that are flagged.", rate=Rate((1, 0, 1, 0))),
    _share("events", "Event rate", "The share of rows that are events.", rate=Rate((1, 1, 0, 0))),
    _share("predicted", "Mean probability", "The mean predicted probability of the event."),
    _measure(
        "calibration_intercept",
        "Intercept",
        "With the slope held at 1. Ideally 0; below 0, the probabilities are too high.",
    ),
    _measure(
        "calibration_slope",
        "Slope",
        "Ideally 1. Below 1 the probabilities are too extreme; above 1, too timid.",
    ),
    _measure("line_intercept", "Intercept of the line", "Fitted together with the slope. Ideally 0."),
    _measure("bias", "Mean error", "The mean of predicted less observed.", kinds=NUMERIC),
)
METRICS = {metric.key: metric for metric in _METRICS}


def metrics_for(kind: Kind) -> list[Metric]:
    """Those that can compare models."""
    return [metric for metric in METRICS.values() if kind in metric.kinds and metric.picks_winner]


def configured(
    key: str,
    kind: Kind,
    *,
    threshold: float | None = None,
    thresholds: Mapping[str, float] | None = None,
    band: tuple[float, float] | None = None,
) -> Metric:
    """The metric with its options set, checked against the kind of outcome."""
    if not isinstance(key, str) or key not in METRICS or not METRICS[key].picks_winner:
        raise InputError(unknown("metric", key, (metric.key for metric in metrics_for(kind))))
    metric = METRICS[key]
    if kind not in metric.kinds:
        suited = listed((metric.key for metric in metrics_for(kind)), most=len(METRICS))
        raise InputError(
            f"{metric.label} does not suit an outcome that is {KINDS[kind].label}. Use {suited}."
        )
    if KINDS[kind].per_class:
        # A squared loss is summed over the classes.
        metric = replace(
            metric, uses_threshold=False, high=2 if key == KINDS[kind].squared_loss else metric.high
        )
    for value in [threshold] * (threshold is not None) + list((thresholds or {}).values()):
        if not metric.uses_threshold:
            raise InputError(f"{metric.label} does not depend on a threshold here. Leave the threshold out.")
        if not isinstance(value, Real) or math.isnan(value):
            raise InputError(f"The threshold must be a number, not {value!r}.")
    own = tuple((name, float(value)) for name, value in (thresholds or {}).items())
    metric = replace(metric, threshold=None if threshold is None else float(threshold), thresholds=own)
    if band is not None:
        if metric.band is None:
            raise InputError(f"{metric.label} takes no band. Use 'partial_auc'.")
        if np.shape(band) != (2,) or not 0 <= band[0] < band[1] <= 1:
            raise InputError(f"The band must be two rising specificities, such as (0.8, 1), not {band!r}.")
        metric = _with_band(metric, (float(band[0]), float(band[1])))
    return metric
