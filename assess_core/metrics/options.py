"""A metric with its options set, checked against the outcome."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, TypedDict

import numpy as np

from assess_core.errors import InputError
from assess_core.metrics.catalogue import METRICS, metrics_for, with_band
from assess_core.metrics.own import Metric
from assess_core.metrics.types import Costs, MetricType
from assess_core.outcomes import Outcome, Prediction
from assess_core.wording import listed, unknown

AVERAGES = ("macro", "weighted")
CostEntries = tuple[tuple[str, str, float], ...]
"""The observed class, the call and its cost."""


class MetricOptions(TypedDict, total=False):
    threshold: float | None
    """For a metric of calls: a row is called an event from this score up."""
    thresholds: Mapping[str, float] | Iterable[tuple[str, float]] | None
    """In its place, for the models that are named."""
    band: tuple[float, float] | None
    """For the partial AUC: the specificities that it covers."""
    method: str | None
    """For the AUC of one test set: "delong", "logit", "hanley_mcneil" or "bootstrap"."""
    average: str | None
    """For a metric that each class has: "macro", "weighted", or one class."""
    power: float | None
    """For the deviance: from 1, which is Poisson's, to just under 2."""
    costs: Any
    """For the mean cost: (miss, false alarm), or {observed class: {call: cost}}."""


def configured(
    key: str | Metric,
    outcome: Outcome,
    *,
    threshold: float | None = None,
    thresholds: Mapping[str, float] | None = None,
    band: tuple[float, float] | None = None,
    average: str | None = None,
    costs: Any = None,
    power: float | None = None,
) -> MetricType:
    if not (isinstance(key, Metric) or (isinstance(key, str) and key in METRICS)):
        raise InputError(unknown("metric", key, _keys_for(outcome)))
    metric, classes = key.type if isinstance(key, Metric) else METRICS[key], outcome.classes
    if not outcome.offers(metric.needs):
        suited = _keys_for(outcome)
        raise InputError(
            f"{metric.label} does not suit an outcome that is {outcome.label}. "
            f"Use {listed(suited, most=len(suited))}."
        )
    if outcome.offers(Prediction.CHANCES):
        # A squared loss is summed over the classes.
        high = 2 if key == outcome.squared_loss else metric.high
        metric = replace(metric.with_options(average="macro"), uses_threshold=False, high=high)
    metric = _with_thresholds(metric, threshold, thresholds or {})
    if band is not None:
        if metric.options.band is None:
            raise InputError(f"{metric.label} takes no band. Use 'partial_auc'.")
        if np.shape(band) != (2,) or not 0 <= band[0] < band[1] <= 1:
            raise InputError(f"The band must be two rising specificities, such as (0.8, 1), not {band!r}.")
        metric = with_band(metric, (float(band[0]), float(band[1])))
    if power is not None:
        if not (metric.takes_a_power and isinstance(power, Real) and 1 <= power < 2):
            raise InputError("Only the deviance takes a power, which runs from 1 to just under 2.")
        metric = replace(metric.with_options(power=float(power)), label=f"{metric.label} of power {power:g}")
    if costs is not None and not metric.uses_costs:
        raise InputError(f"{metric.label} takes no costs. Use 'cost'.")
    if metric.uses_costs:
        matrix = cost_matrix(cost_entries(costs, classes), classes)
        metric = replace(
            metric.with_options(costs=matrix), low=min(map(min, matrix)), high=max(map(max, matrix))
        )
    return _with_average(metric, average, classes)


def cost_entries(costs: Any, classes: tuple[str, ...] = ()) -> CostEntries:
    """From {observed: {call: cost}}, a list of such triples or, for two classes, (miss, false alarm)."""
    try:
        if isinstance(costs, Mapping):
            costs = [(observed, call, cost) for observed, row in costs.items() for call, cost in row.items()]
        elif len(classes) == 2 and costs is not None and all(isinstance(each, Real) for each in costs):
            miss, false_alarm = costs
            costs = [(classes[1], classes[0], miss), (classes[0], classes[1], false_alarm)]
        entries = tuple((str(observed), str(call), float(cost)) for observed, call, cost in costs or ())
    except (TypeError, ValueError, AttributeError):
        raise InputError(
            "Costs go by the observed class and then the call, as in {'severe': {'mild': 10}}."
        ) from None
    if not all(math.isfinite(cost) for *_, cost in entries):
        raise InputError("Every cost must be a finite number.")
    return entries


def cost_matrix(entries: CostEntries, classes: tuple[str, ...]) -> Costs:
    """A mistake that is not listed costs 1, and a right call nothing."""
    if strangers := [label for entry in entries for label in entry[:2] if label not in classes]:
        raise InputError(unknown("class", strangers[0], classes))
    given = {(observed, call): cost for observed, call, cost in entries}
    matrix = tuple(tuple(given.get((row, call), float(row != call)) for call in classes) for row in classes)
    if len({*sum(matrix, ())}) < 2:
        raise InputError("Every call costs the same, so no model can do better than another. Change a cost.")
    return matrix


def _with_thresholds(metric: MetricType, threshold: float | None, own: Mapping[str, float]) -> MetricType:
    for value in [*([] if threshold is None else [threshold]), *own.values()]:
        if not metric.uses_threshold:
            raise InputError(f"{metric.label} does not depend on a threshold here. Leave the threshold out.")
        if not isinstance(value, Real) or math.isnan(value):
            raise InputError(f"The threshold must be a number, not {value!r}.")
        if metric.threshold_is_a_risk and not 0 < value < 1:
            raise InputError(f"The threshold of {metric.noun} is a risk between 0 and 1, not {value!r}.")
    pairs = tuple((name, float(value)) for name, value in own.items())
    if pairs and metric.threshold_is_a_risk:
        raise InputError(f"In {metric.noun} the threshold prices a false alarm, so all models must share it.")
    return metric.with_options(threshold=None if threshold is None else float(threshold), thresholds=pairs)


def _with_average(metric: MetricType, average: str | None, classes: tuple[str, ...]) -> MetricType:
    if average is None and not (metric.averages and metric.options.average == "macro"):
        return metric
    if not metric.averages:
        raise InputError(f"{metric.label} has no form for each class. Leave the average out.")
    if average is None or average in AVERAGES:
        is_usual = average in (None, "macro") and metric.ranks
        label = metric.label if is_usual else f"{(average or 'macro').capitalize()} {metric.noun}"
        return replace(metric.with_options(average=average or "macro"), label=label, is_proper_name=False)
    if (average := str(average)) not in classes:
        raise InputError(unknown("average or class", average, (*AVERAGES, *classes)))
    return replace(
        metric.with_options(average=classes.index(average)), label=f"{metric.label} for '{average}'"
    )


def _keys_for(outcome: Outcome) -> list[str]:
    return [metric.key for metric in metrics_for(outcome, with_targets=True)]
