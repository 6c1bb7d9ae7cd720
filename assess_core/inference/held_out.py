"""A finished run's predictions, cut into the samples that metrics are computed on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions, yardstick_predictions
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.models.candidates import Candidate, Model
from assess_core.wording import counted

_METRICS_KEPT = 16


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One candidate's samples. Each is made once, so its scores are sorted once."""

    plan: Plan
    candidate: Candidate
    predictions: Predictions

    @cached_property
    def tests(self) -> list[Sample]:
        """A sample for each split."""
        tests, predicted = self.plan.splits.test, self.predictions.test
        return [self.sample(tests[split], predicted[tests.span(split)]) for split in range(len(tests))]

    def extra(self, split: int) -> Sample:
        """The validation part, or the distinct rows in the bag."""
        extra = self.plan.splits.extra
        assert extra is not None
        return self.sample(extra[split], self.predictions.extra[extra.span(split)])

    @cached_property
    def apparent(self) -> Sample:
        return self.sample(slice(None), self.predictions.apparent)

    @cached_property
    def every_test(self) -> Sample:
        return self.sample(self.plan.splits.test.rows, self.predictions.test)

    @property
    def pooled(self) -> Sample:
        """All test parts together, weighted so that a row counts once however often it was tested.

        Fit for losses of single rows. Ranking metrics are biased on it.
        """
        rows = self.plan.splits.test.rows
        times_tested = np.bincount(rows)[rows]
        sample = self.every_test
        return sample.reweighted(1 / times_tested) if times_tested.max() > 1 else sample

    def sample(self, rows: Indices | slice, predicted: Floats) -> Sample:
        data = self.plan.data
        return Sample(
            data.target.values[rows], predicted, None if data.weights is None else data.weights[rows]
        )

    def oriented(self, metric: MetricType) -> MetricType:
        """With this candidate's threshold, moved from the scale of the user's column to the stored one."""
        if self.predictions.is_label and not metric.threshold_is_a_risk:
            return replace(metric, threshold=None, thresholds=())
        if (threshold := metric.threshold_of(self.candidate.name)) is None:
            return metric
        return replace(metric, threshold=self.candidate.oriented(threshold), thresholds=())

    def obstacle(self, metric: MetricType) -> str | None:
        """Why the metric does not apply to these predictions, to follow the candidate's name."""
        threshold = metric.threshold_of(self.candidate.name)
        if not self.plan.data.classes:
            return None
        if self.predictions.is_label:
            return (
                None
                if metric.counts_calls
                else f"gives labels, not probabilities, so it has no {metric.noun}"
            )
        if self.predictions.is_probability:
            if threshold is not None and not 0 <= threshold <= 1:
                return f"gives probabilities, so a threshold of {threshold:g} is not on its scale"
            return None
        if metric.needs_probabilities or metric.threshold_is_a_risk:
            return f"gives scores, not probabilities, so it has no {metric.noun}"
        if metric.uses_threshold and threshold is None:
            return f"gives scores, not probabilities, so its {metric.noun} needs a threshold"
        return None

    @property
    def failure(self) -> str | None:
        """How the candidate failed, to follow its name."""
        failed = self.predictions.failed_splits
        if not failed:
            return None
        splits = f"{len(failed):,} of {counted(len(self.plan.splits), 'split')}"
        return f"failed in {splits} and is not ranked: {self.predictions.failures[failed[0]].rstrip('.')}"

    def per_split(self, metric: MetricType) -> Floats:
        """NaN where the fit failed or the metric is undefined."""
        return self._in_each_split(metric).copy()

    @remembered(_METRICS_KEPT)
    def _in_each_split(self, metric: MetricType) -> Floats:
        if self.obstacle(metric) or scheme_obstacle(self.plan, metric):
            return np.full(len(self.plan.splits), np.nan)
        splits, metric = self.plan.splits, self.oriented(metric)
        if splits.traits.tests_pairs:
            signs = 2 * self.plan.data.target.values[splits.test.rows[::2]] - 1
            concordance = (1 + signs * np.sign(self.predictions.test[::2] - self.predictions.test[1::2])) / 2
            return metric.low + concordance * (metric.high - metric.low)
        failures = self.predictions.failures
        return np.array(
            [np.nan if split in failures else metric(test) for split, test in enumerate(self.tests)]
        )

    def apparent_value(self, metric: MetricType) -> float:
        if self.obstacle(metric) or -1 in self.predictions.failures:
            return np.nan
        return self.oriented(metric)(self.apparent)


def held_out_by_name(plan: Plan, predictions: Mapping[str, Predictions]) -> dict[str, HeldOut]:
    return {item.name: HeldOut(plan, item, predictions[item.name]) for item in plan.candidates}


@remembered(1)
def yardstick(plan: Plan) -> HeldOut:
    """The constant prediction that a model must beat."""
    return HeldOut(plan, Model("baseline"), yardstick_predictions(plan.data, plan.splits))


def scheme_obstacle(plan: Plan, metric: MetricType) -> str | None:
    """Why the scheme cannot estimate the metric, if it cannot."""
    if plan.splits.traits.pools_rows and metric.ranks:
        return (
            f"Leave-one-out gives no {metric.noun}: one row cannot be ranked, and pooling rows from "
            "different fits is biased. Use leave-pair-out or cross-validation."
        )
    if plan.splits.traits.tests_pairs and not metric.is_concordance:
        return f"Leave-pair-out gives only AUC and Gini. Use cross-validation for the {metric.noun}."
    return None
