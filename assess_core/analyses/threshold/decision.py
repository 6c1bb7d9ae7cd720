"""`decide`: a threshold for one model, and what to expect of it on new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.measures import Measures
from assess_core.analyses.prevalence import in_the_population, odds_ratio, shifted, table_share
from assess_core.analyses.subject import chosen_sample, cut_off_obstacle
from assess_core.analyses.threshold.rules import chosen_threshold, cross_fitted_calls
from assess_core.arrays import Floats, Indices, Mask
from assess_core.assessment import Assessment
from assess_core.errors import InputError
from assess_core.inference.intervals import Interval
from assess_core.metrics.calls import confusion
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.formulas import usual_calls
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import Options
from assess_core.parameters import check_level
from assess_core.study.decisions import Decisions

USUAL_THRESHOLD = 0.5
RATES = ("sensitivity", "specificity", "precision", "npv", "accuracy", "f1", "flagged")
"""The metrics that describe a cut-off."""


@dataclass(frozen=True, eq=False)
class Decision:
    """A cut-off and its held-out performance. `sentences` puts it in words."""

    decisions: Decisions
    """As they were applied: the model is named, and so is the rule that stood in for a default."""
    sample: Sample
    threshold: float
    """On the scale of the raw predictions or the user's score. Infinite if all rows are flagged, or none."""
    called: Floats
    """How often each entry of `sample` is flagged."""
    is_cross_fitted: bool
    level: float = 0.95
    has_own_labels: bool = False
    """Whether the calls came with the model, and the threshold is only the nearest to them."""

    @property
    def model(self) -> str:
        return self.sample.origin.name

    @property
    def event(self) -> str:
        return self.sample.outcome.classes[1]

    @property
    def higher_is_positive(self) -> bool:
        """False for a reversed score, which flags a row at or below the threshold."""
        return self.sample.sign > 0

    def call(self, predictions: Any) -> Mask:
        """Which new rows are flagged, from raw predictions or a score's own values. Missing ones are not."""
        return self.sample.sign * self._of_event(predictions) >= self.sample.sign * self.threshold

    def corrected(self, predictions: Any) -> Floats:
        """The final model's probabilities at the true prevalence; as they are without one, or for a score."""
        values: Floats = shifted(self._of_event(predictions), self.odds_ratio)
        return values

    @property
    def odds_ratio(self) -> float:
        """What takes the final model's odds to those at the true prevalence."""
        return odds_ratio(table_share(self.sample), self.decisions.prevalence) if self.corrects else 1

    @property
    def corrects(self) -> bool:
        """Whether `corrected` changes anything."""
        return self.sample.is_probability and self.decisions.prevalence is not None

    @property
    def prevalence(self) -> float:
        """The share of events that the figures assume."""
        return self.decisions.prevalence or self.sample.event_share

    @cached_property
    def point(self) -> int:
        """The threshold's place on `sample.curve`."""
        return int(
            np.searchsorted(-self.sample.curve.thresholds, -self.sample.sign * self.threshold, "right")
        )

    @property
    def risk(self) -> float | None:
        """The cut-off as a risk at any true prevalence, where it is one."""
        is_a_risk = self.sample.is_probability and 0 < self.threshold < 1
        return float(self.corrected([self.threshold])[0]) if is_a_risk else None

    @cached_property
    def measures(self) -> Measures:
        """Of the event, with these calls."""
        recounted = self.recounted.called if self.is_cross_fitted else None
        event = population = replace(self.sample, calls=self.called, recounted=recounted)
        if self.decisions.prevalence is not None:
            weighted = in_the_population(self.sample, self.decisions.prevalence)
            population = replace(weighted, calls=self.called, recounted=recounted)
        return Measures(self.sample, event, population, self.decisions, self.level, risk=self.risk)

    @property
    def shares(self) -> Floats:
        """Of the population: true positives, false negatives, false positives and true negatives."""
        return confusion(self.measures.population, Options())[::-1, ::-1].ravel()

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Calls down and outcomes across, the event first. The cells sum to the number of rows tested."""
        other, event = self.sample.outcome.classes
        return pd.DataFrame(
            (self.shares * self.sample.n_rows).reshape(2, 2).T.round(9),
            index=pd.Index([f"Called {event}", f"Called {other}"], name="call"),
            columns=[f"Really {event}", f"Really {other}"],
        )

    @cached_property
    def rates(self) -> pd.DataFrame:
        """A row for each key of RATES: label, estimate, lower, upper, and the reason for any gap."""
        table = self.measures.table(RATES).rename_axis("rate")
        notes = pd.Series({key: f"Undefined, since {METRICS[key].undefined}." for key in RATES})
        lacks_limits = table["lower"].isna() & table["estimate"].notna()
        notes = notes.where(table["estimate"].isna(), "")
        return table.assign(note=notes.mask(lacks_limits, "No interval, since the rows form a single group."))

    @property
    def cost(self) -> Interval:
        """The mean cost of a row."""
        return self.measures.interval("cost")

    @cached_property
    def other_costs(self) -> dict[str, float]:
        """The mean cost of flagging "all" rows, "none", and (for probabilities) from the "usual" 0.5 up."""
        miss, false_alarm = self.decisions.miss_cost, self.decisions.false_alarm_cost
        costs = {"all": false_alarm * (1 - self.prevalence), "none": miss * self.prevalence}
        if self.sample.is_probability:
            usual = replace(self, threshold=USUAL_THRESHOLD).recounted
            costs["usual"] = float(usual.shares @ (0, miss, false_alarm, 0))
        return costs

    @cached_property
    def recounted(self) -> "Decision":
        """As anyone would find who applied the threshold to the held-out predictions."""
        called = self.sample.predicted >= self.sample.sign * self.threshold
        return replace(self, called=called.astype(float), is_cross_fitted=False)

    @property
    def count_weights(self) -> Floats:
        """What each entry counts for in the confusion matrix."""
        return self.measures.population.shares * self.sample.n_rows

    def _of_event(self, predictions: Any) -> Floats:
        values = np.asarray(predictions, float)
        outcome = self.sample.origin.plan.data.target
        return outcome.risks(values, self.sample.event) if values.ndim == 2 else values


def _cut_off_behind(labels: Indices, sample: Sample) -> float:
    """The roundest threshold whose calls are as near to a model's own labels as any can be."""
    values, places = np.unique(sample.predicted, return_inverse=True)
    # Raising the threshold past a value agrees with its rows that are not flagged, and not with the others.
    agreement = np.append(0, np.bincount(places, 1 - 2 * labels).cumsum())
    low, high = np.concatenate([[-np.inf], values, [np.inf]])[int(agreement.argmax()) + np.arange(2)]
    roundest = (USUAL_THRESHOLD, *(np.floor(high * 10**digits) / 10**digits for digits in range(1, 12)))
    return float(next((each for each in roundest if low < each <= high), high))


def decide(
    result: Assessment, decisions: Decisions | Mapping[str, Any] | None = None, *, level: float = 0.95
) -> Decision:
    """Choose a threshold from the stored held-out predictions. Nothing is refitted.

    A rule's threshold is chosen on all tested rows, and its performance is cross-fitted. With three or
    more classes, one is judged against the rest. Raises InputError where no cut-off applies.
    """
    check_level(level)
    if reason := cut_off_obstacle(result):
        raise InputError(reason)
    chosen = decisions if isinstance(decisions, Decisions) else Decisions.from_mapping(decisions)
    sample = chosen_sample(result, chosen)
    chosen = replace(chosen, model=sample.origin.name)
    if chosen.rule == "fixed" and chosen.threshold is None and sample.labels is not None:
        labels = usual_calls(sample)
        own = replace(chosen, threshold=(nearest := _cut_off_behind(labels, sample)))
        return Decision(own, sample, nearest, labels.astype(float), False, level, has_own_labels=True)
    if sample.is_label:  # Its calls are made already.
        chosen = replace(chosen, rule="fixed", threshold=USUAL_THRESHOLD)
    elif chosen.rule == "fixed" and chosen.threshold is None:
        chosen = (
            replace(chosen, threshold=USUAL_THRESHOLD)
            if sample.is_probability
            else replace(chosen, rule="youden")
        )
    called = None
    if chosen.rule == "fixed" and chosen.threshold is not None:
        oriented = sample.sign * chosen.threshold
    else:
        oriented = chosen_threshold(sample.curve, chosen)
        if not sample.is_constant:
            called = cross_fitted_calls(sample, replace(chosen, threshold=None, segment=None))
    return Decision(
        chosen,
        sample,
        sample.sign * oriented + 0.0,
        (sample.predicted >= oriented).astype(float) if called is None else called,
        called is not None,
        level,
    )
