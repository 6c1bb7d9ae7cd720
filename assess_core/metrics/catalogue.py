"""Each metric, described once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from assess_core.data.outcome import CLASSES, KIND_LABELS, Kind
from assess_core.errors import InputError
from assess_core.metrics import formulas
from assess_core.metrics.sample import Sample
from assess_core.wording import listed, unknown

BINARY: tuple[Kind, ...] = ("binary",)
NUMERIC: tuple[Kind, ...] = ("numeric",)


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    explanation: str
    formula: Callable[[Sample, "Metric"], float]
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

    def __call__(self, sample: Sample) -> float:
        return self.formula(sample, self)

    @property
    def sign(self) -> int:
        """Multiplies a figure so that more is better."""
        return 1 if self.higher_is_better else -1

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        is_name = self.label[:2].isupper() or self.key in ("gini", "brier", "r2")
        return self.label if is_name else self.label[0].lower() + self.label[1:]


def _ranking(key: str, label: str, explanation: str, formula: Callable[[Sample, Metric], float]) -> Metric:
    return Metric(key, label, explanation, formula, BINARY, True, ranks=True, depends_on_prevalence=False)


def _partial_auc(key: str, label: str, explanation: str, band: tuple[float, float]) -> Metric:
    metric = _ranking(
        key, label, explanation, lambda sample, metric: sample.roc().partial_auc(metric.band or band)
    )
    return _with_band(metric, band)


def _with_band(metric: Metric, band: tuple[float, float]) -> Metric:
    width = band[1] - band[0]
    return replace(metric, band=band, high=width, negligible=round(width / 100, 12))


_METRICS = (
    replace(
        _ranking(
            "auc",
            "AUC",
            "The chance that a random event scores above a random non-event: 0.5 is guessing, 1 is perfect. "
            "With more classes, Hand and Till's mean over all pairs of them.",
            lambda sample, _: formulas.auc(sample),
        ),
        kinds=CLASSES,
    ),
    replace(
        _ranking(
            "auc_ovr",
            "One-against-rest AUC",
            "The AUC of each class against all the others, averaged over the classes.",
            lambda sample, _: formulas.one_against_rest_auc(sample),
        ),
        kinds=("multiclass",),
        depends_on_prevalence=True,
    ),
    replace(
        _ranking(
            "gini",
            "Gini",
            "Somers' D, or 2 AUC − 1: 0 is guessing, 1 is perfect.",
            lambda sample, _: 2 * sample.roc().auc - 1,
        ),
        low=-1,
        negligible=0.02,
    ),
    _partial_auc(
        "partial_auc",
        "Partial AUC",
        "The area under the ROC curve within a band of specificity. A perfect score gets the band's width.",
        (0.8, 1.0),
    ),
    _partial_auc(
        "central_auc",
        "Central AUC",
        "The area under the ROC curve for specificity from 0.25 to 0.75: 0.25 is guessing, 0.5 is perfect.",
        (0.25, 0.75),
    ),
    replace(
        _ranking(
            "ks",
            "KS",
            "The widest gap between the shares of events and of non-events above a threshold.",
            lambda sample, _: sample.roc().ks,
        ),
        negligible=0.02,
    ),
    replace(
        _ranking(
            "average_precision",
            "Average precision",
            "The area under the precision-recall curve. Guessing gets the share of events.",
            lambda sample, _: sample.roc().average_precision,
        ),
        depends_on_prevalence=True,
    ),
    Metric(
        "error",
        "Error rate",
        "The share of rows put in the wrong class.",
        lambda sample, metric: formulas.error_rate(sample, metric.threshold),
        CLASSES,
        False,
        uses_threshold=True,
    ),
    Metric(
        "brier",
        "Brier score",
        "The mean squared error of the probabilities. Lower is better.",
        lambda sample, _: formulas.mean_squared_error(sample),
        CLASSES,
        False,
        negligible=0.0025,
        needs_probabilities=True,
    ),
    Metric(
        "log_loss",
        "Log loss",
        "Minus the mean log probability given to what happened. It punishes confident mistakes.",
        lambda sample, _: formulas.log_loss(sample),
        CLASSES,
        False,
        high=math.inf,
        needs_probabilities=True,
    ),
    Metric(
        "rmse",
        "RMSE",
        "The root mean squared error, in the outcome's units. Large misses count most.",
        lambda sample, _: math.sqrt(formulas.mean_squared_error(sample)),
        NUMERIC,
        False,
        high=math.inf,
        negligible=None,
    ),
    Metric(
        "mae",
        "MAE",
        "The mean absolute error, in the outcome's units.",
        lambda sample, _: formulas.mean_absolute_error(sample),
        NUMERIC,
        False,
        high=math.inf,
        negligible=None,
    ),
    Metric(
        "r2",
        "R-squared",
        "The share of the outcome's variance that is explained. Below 0 is worse than its mean.",
        lambda sample, _: formulas.r_squared(sample),
        NUMERIC,
        True,
        low=-math.inf,
    ),
)
METRICS = {metric.key: metric for metric in _METRICS}


def metrics_for(kind: Kind) -> list[Metric]:
    return [metric for metric in _METRICS if kind in metric.kinds]


def configured(
    key: str, kind: Kind, *, threshold: float | None = None, band: tuple[float, float] | None = None
) -> Metric:
    """The metric with its options set, checked against the kind of outcome."""
    if not isinstance(key, str) or key not in METRICS:
        raise InputError(unknown("metric", key, (metric.key for metric in metrics_for(kind))))
    metric = METRICS[key]
    if kind not in metric.kinds:
        suited = listed((metric.key for metric in metrics_for(kind)), most=len(METRICS))
        raise InputError(
            f"{metric.label} does not suit an outcome that is {KIND_LABELS[kind]}. Use {suited}."
        )
    if kind == "multiclass":
        metric = replace(metric, uses_threshold=False, high=2 if key == "brier" else metric.high)
    if threshold is not None:
        if not metric.uses_threshold:
            raise InputError(f"{metric.label} does not depend on a threshold here. Leave the threshold out.")
        if not isinstance(threshold, Real) or math.isnan(threshold):
            raise InputError(f"The threshold must be a number, not {threshold!r}.")
        metric = replace(metric, threshold=float(threshold))
    if band is not None:
        if metric.band is None:
            raise InputError(f"{metric.label} takes no band. Use 'partial_auc'.")
        if np.shape(band) != (2,) or not 0 <= band[0] < band[1] <= 1:
            raise InputError(f"The band must be two rising specificities, such as (0.8, 1), not {band!r}.")
        metric = _with_band(metric, (float(band[0]), float(band[1])))
    return metric
