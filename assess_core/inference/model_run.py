"""One candidate's share of a finished run, and the samples that its predictions make."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions, own_folds, own_labels, yardstick_predictions
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.models.candidates import Candidate, Model
from assess_core.models.predicted import Predicted
from assess_core.outcomes import Outcome
from assess_core.wording import counted

_METRICS_KEPT = 16
_MOST_NOISE = 2


@dataclass(frozen=True, eq=False)
class ModelRun:
    """Each sample is made once, so its scores are sorted once."""

    plan: Plan
    candidate: Candidate
    predictions: Predictions

    @property
    def name(self) -> str:
        return self.candidate.name

    @cached_property
    def held_out(self) -> Sample:
        """An entry for each time that a row was tested."""
        data, tests = self.plan.data, self.plan.splits.test
        constant = _yardstick_predictions(self.plan)
        folds = labels = None
        if isinstance(brought := self.candidate, Predicted):
            folds, labels = (own(brought, data, self.plan.splits) for own in (own_folds, own_labels))
        sample = self._of_the_table(
            tests.rows,
            self.predictions.test,
            splits=tests.owners if folds is None and len(tests) > 1 else folds,
            labels=labels,
            groups=None if data.units is None else data.units[tests.rows],
            baseline=constant.test if self.candidate.is_fitted else constant.apparent[tests.rows],
        )
        return replace(sample, outcome=sample.outcome.on_their_own(sample.sampling_weights))

    @cached_property
    def apparent(self) -> Sample:
        data, model = self.plan.data, self.candidate
        labels = own_labels(model, data) if isinstance(model, Predicted) else None
        return self._of_the_table(np.arange(data.n_rows), self.predictions.apparent, labels=labels)

    def extra(self, split: int) -> Sample:
        """The validation part, or the distinct rows in the bag."""
        extra = self.plan.splits.extra
        assert extra is not None
        return self._of_the_table(extra[split], self.predictions.extra[extra.span(split)])

    def everyone(self, split: int) -> Sample:
        """The test part and the extra part together."""
        parts = self.held_out.by_split[split], self.extra(split)
        rows = np.concatenate([each.rows for each in parts])
        return self._of_the_table(rows, np.concatenate([each.predicted for each in parts]))

    def sample(self, outcome: Outcome, predicted: Floats, weights: Floats | None, **more: object) -> Sample:
        """Of any rows that this candidate has predicted."""
        form = outcome.form_of(
            is_probability=self.predictions.is_probability, is_label=self.predictions.is_label
        )
        sign = 1 if self.candidate.higher_is_positive else -1
        return Sample(outcome, predicted, weights, form=form, sign=sign, run=self, **more)  # type: ignore[arg-type]

    def _of_the_table(self, rows: Indices, predicted: Floats, **more: object) -> Sample:
        data = self.plan.data
        weights = None if data.weights is None else data.weights[rows]
        return self.sample(data.target.take(rows), predicted, weights, row_numbers=rows, **more)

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
        if form_obstacle(self.held_out, metric) or scheme_obstacle(self.plan, metric):
            return np.full(len(self.plan.splits), np.nan)
        return in_each_split(self.held_out, oriented(self.held_out, metric)).copy()

    def apparent_value(self, metric: MetricType) -> float:
        if form_obstacle(self.apparent, metric) or self.predictions.apparent_failure:
            return np.nan
        return oriented(self.apparent, metric)(self.apparent)

    @cached_property
    def noise_share(self) -> float:
        """How much of a fit's pattern is noise: the share of its apparent skill that held-out rows take back.

        A row that trains one fit and tests another enters the estimate twice, and its influence counts it
        once. What is left out is this share of the variance that the model adds to a constant prediction's.
        """
        if not self.candidate.is_fitted:
            return self._noise_share_by_signal()
        target, auc = self.plan.data.target, METRICS["auc"]
        if target.offers(auc.needs) and self.plan.splits.traits.has_curves:
            apparent, values = self.apparent_value(auc), self.per_split(auc)
            skill, lost = apparent - 0.5, apparent - float(values[~np.isnan(values)].mean())
        else:
            apparent = _mean_misfit(self.apparent) if self.apparent.has_a_scale else math.nan
            # Noise costs a squared loss twice: it flatters the fit, and it harms the prediction.
            skill = 2 * (_mean_misfit(yardstick(self.plan).apparent) - apparent)
            lost = _mean_misfit(self.held_out) - apparent
        if math.isnan(lost):
            return 1
        return float(np.clip(lost / skill, 0, _MOST_NOISE)) if skill > 0 else _MOST_NOISE * (lost > 0)

    def _noise_share_by_signal(self) -> float:
        """A fit made elsewhere has no apparent figure. The weaker its signal, the more of it is noise."""
        sample = self.held_out
        x, y = (values - values.mean(axis=0) for values in (sample.rates, sample.outcome.per_unit(None)[0]))
        correlation = (x * y).sum() / (np.sqrt((x**2).sum() * (y**2).sum()) or 1)
        z = max(float(correlation), 0) * math.sqrt(sample.n_units)
        return 0.1 + 0.8 / (1 + (z / 3) ** 2)


def _mean_misfit(sample: Sample) -> float:
    return sample.mean(sample.outcome.misfits(sample.predicted))


def runs_by_name(plan: Plan, predictions: Mapping[str, Predictions]) -> dict[str, ModelRun]:
    return {item.name: ModelRun(plan, item, predictions[item.name]) for item in plan.candidates}


@remembered(1)
def yardstick(plan: Plan) -> ModelRun:
    """The constant prediction that a model must beat."""
    return ModelRun(plan, Model("baseline"), _yardstick_predictions(plan))


@remembered(1)
def _yardstick_predictions(plan: Plan) -> Predictions:
    return yardstick_predictions(plan.data, plan.splits)


def _threshold_for(sample: Sample, metric: MetricType) -> float | None:
    return metric.options.threshold_of(sample.run.name if sample.run else "")


def oriented(sample: Sample, metric: MetricType) -> MetricType:
    """With the model's own threshold, moved from the scale of the user's column to the sample's."""
    threshold = _threshold_for(sample, metric)
    if threshold is None or (sample.is_label and not metric.threshold_is_a_risk):
        return metric.with_options(threshold=None, thresholds=())
    return metric.with_options(threshold=sample.oriented(threshold), thresholds=())


@remembered(_METRICS_KEPT)
def in_each_split(sample: Sample, metric: MetricType) -> Floats:
    """A figure for each of the run's splits; NaN where it has no entries, or its fit failed."""
    splits, failures = sample.origin.plan.splits, sample.origin.predictions.failures
    if splits.traits.tests_pairs and metric.is_concordance:
        return metric.low + _concordance_of_pairs(sample, len(splits)) * (metric.high - metric.low)
    values = np.full(len(splits), np.nan)
    for number, part in sample.by_split.items():
        values[number] = np.nan if number in failures else metric(part)
    return values


def _concordance_of_pairs(sample: Sample, n_pairs: int) -> Floats:
    pairs = np.zeros(len(sample), int) if sample.splits is None else sample.splits
    leads = np.bincount(pairs, (2 * sample.observed - 1) * sample.predicted, n_pairs)
    return np.where(np.bincount(pairs, minlength=n_pairs) == 2, (1 + np.sign(leads)) / 2, np.nan)


def form_obstacle(sample: Sample, metric: MetricType) -> str | None:
    """Why the metric does not apply to such predictions, to follow the model's name."""
    if sample.outcome.why_unknown and not metric.spans_the_follow_up:
        return f"has no {metric.noun}, since {sample.outcome.why_unknown}"
    threshold = _threshold_for(sample, metric)
    lacking = f"gives {sample.form}s, not probabilities, so"
    if sample.has_a_scale:
        is_off_scale = threshold is not None and sample.calls is None and not 0 <= threshold <= 1
        if is_off_scale:
            return f"gives probabilities, so a threshold of {threshold:g} is not on its scale"
        return None
    if sample.is_label:
        return None if metric.counts_calls else f"{lacking} it has no {metric.noun}"
    if metric.needs_probabilities or metric.threshold_is_a_risk:
        return f"{lacking} it has no {metric.noun}"
    if metric.uses_threshold and threshold is None and sample.calls is None and sample.labels is None:
        return f"{lacking} its {metric.noun} needs a threshold"
    return None


def scheme_obstacle(plan: Plan, metric: MetricType) -> str | None:
    """Why the scheme cannot compare models by the metric, if it cannot."""
    if plan.splits.traits.pools_rows and metric.ranks:
        return (
            f"Leave-one-out gives no {metric.noun}: one row cannot be ranked, and pooling rows from "
            "different fits is biased. Use leave-pair-out or cross-validation."
        )
    if plan.splits.traits.tests_pairs and not metric.is_concordance:
        return f"Leave-pair-out gives only AUC and Gini. Use cross-validation for the {metric.noun}."
    return None
