"""Any metric on any rows, at a study's cut-off and prevalence. Segments, centres and cohorts all ask here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from assess_core.analyses.prevalence import carried_through, true_share
from assess_core.arrays import Indices
from assess_core.errors import InputError
from assess_core.inference.bootstrap import corrected
from assess_core.inference.estimates import (
    FEWEST_OF_A_CLASS,
    Estimate,
    estimate,
    metric_obstacle,
    shortage,
)
from assess_core.inference.from_rows import scarce_class
from assess_core.inference.intervals import Interval
from assess_core.inference.normal_scale import on_a_normal_scale
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.options import configured
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.study.decisions import Decisions
from assess_core.wording import unknown


@dataclass(frozen=True, eq=False)
class Measures:
    """Three views of the same entries, and the choice among them that each metric needs."""

    whole: Sample
    event: Sample
    """With one prediction an entry, and the calls of any cut-off."""
    population: Sample
    """The same at the true prevalence; `event` itself where none was given."""
    decisions: Decisions
    level: float
    judged: MetricType | None = None
    """The metric that the models were compared by, with its options."""
    risk: float | None = None
    """The cut-off as a risk, where it is one."""

    def resolved(self, key: str) -> tuple[Sample, MetricType]:
        """Of several classes, a metric is about them all unless it is a rate or suits only one event."""
        if key not in METRICS:
            raise InputError(unknown("measure", key, METRICS))
        defined = METRICS[key]
        judged = self.judged if self.judged and self.judged.key == key else None
        in_population = self.population is not self.event and defined.depends_on_prevalence
        in_population = in_population and self.event.outcome.offers(defined.needs)
        if self.whole.outcome.offers(defined.needs) and not in_population:
            metric = judged or self._configured(self.whole, key)
            is_a_rate = defined.counts_calls and defined.averages and not judged
            if not (metric.uses_threshold or is_a_rate):
                return self.whole, metric
        sample = self.population if in_population else self.event
        return sample, self._configured(sample, key)

    def _configured(self, sample: Sample, key: str) -> MetricType:
        defined = METRICS[key]
        costs = self.decisions.costs_for(sample.outcome.classes) if defined.uses_costs else None
        return configured(
            key, sample.outcome, costs=costs, threshold=self.risk if defined.threshold_is_a_risk else None
        )

    def estimate(self, key: str) -> Estimate:
        return self._estimate(*self.resolved(key))

    def _estimate(self, sample: Sample, metric: MetricType) -> Estimate:
        return corrected(sample, estimate(sample, metric, self.method_for(sample, metric)))

    def method_for(self, sample: Sample, metric: MetricType) -> str | None:
        """A way to the AUC's interval that was chosen by hand holds for the rows that it was chosen on."""
        is_as_chosen = sample is sample.origin.held_out and metric is self.judged
        return self.decisions.judging.method if is_as_chosen else None

    def interval(self, key: str) -> Interval:
        sample, metric = self.resolved(key)
        if sample.odds_ratio == 1 or not metric.counts_calls or metric.threshold_is_a_risk:
            return self._estimate(sample, metric).interval(self.level)
        sensitivity, specificity = self.interval("sensitivity"), self.interval("specificity")
        return carried_through(metric, sensitivity, specificity, true_share(self.event, sample, self.level))

    def table(self, keys: Iterable[str]) -> pd.DataFrame:
        """A row for each metric: label, estimate, lower and upper."""
        rows = {key: (METRICS[key].label, *self.interval(key)) for key in keys}
        return pd.DataFrame(
            list(rows.values()), pd.Index(list(rows), name="metric"), ["label", *Interval._fields]
        )

    def available(self, keys: Iterable[str]) -> list[str]:
        """The metric that judged the models, and then those of `keys` that such predictions allow."""
        keys, judged = list(keys), [self.judged.key] if self.judged else []
        # The default metric need not be the one that says most about a part of the rows.
        is_the_default = judged == [self.whole.outcome.metrics[0]] and judged[0] in keys
        wanted = dict.fromkeys(keys if is_the_default else [*judged, *keys])
        return [key for key in wanted if not metric_obstacle(*self.resolved(key))]

    @property
    def for_other_rows(self) -> str:
        """The metric by which a cohort or a period is set against these rows."""
        return self.available(self.whole.outcome.cohort_metrics)[0]

    def shortage(self, key: str) -> str:
        """What it has, where that is too few rows for a metric. No events are telling where many were due."""
        sample = self.resolved(key)[0]
        if key == sample.outcome.level_metric and sample.is_probability:
            risk = sample.mean(sample.predicted)
            share_due = risk if scarce_class(sample) else 1 - risk
            if sample.n_rows * share_due >= FEWEST_OF_A_CLASS:
                return ""
        return shortage(sample)

    def about(self, key: str) -> str:
        """To follow a metric's name, where it is about one of several classes."""
        outcome = self.resolved(key)[0].outcome
        whole = self.whole.outcome
        if outcome.classes == whole.classes:
            return ""
        return " for " + whole.event_words(f"'{whole.classes[self.event.event]}'")

    @property
    def of_the_event(self) -> "Measures":
        """With several classes taken as one against the rest, for every metric."""
        is_already = self.whole.outcome.classes == self.event.outcome.classes
        return self if is_already else replace(self, whole=self.event, judged=None)

    def divided(self, divide: Callable[[Sample], Mapping[str, Sample]]) -> "dict[str, Measures]":
        views = {sample: divide(sample) for sample in {self.whole, self.event, self.population}}
        return {
            name: replace(
                self, whole=part, event=views[self.event][name], population=views[self.population][name]
            )
            for name, part in views[self.whole].items()
        }


def parts_of(sample: Sample, codes: Indices, names: list[str]) -> dict[str, Sample]:
    """`codes` has each row's position in `names`. A name without entries is left out."""
    of_entries, parts = codes[sample.rows], dict[str, Sample]()
    for code in np.unique(of_entries[of_entries >= 0]):
        name = names[code]
        while name in parts:
            name += " (again)"
        parts[name] = sample.part(of_entries == code)
    return parts


def with_limits(key: str) -> list[str]:
    """The names of a figure's three columns."""
    return [key, f"{key}_lower", f"{key}_upper"]


def table_of(parts: Mapping[str, Measures], keys: list[str], name: str) -> pd.DataFrame:
    """A row for each part: rows, any events, each metric with its limits, and why it is thin, if it is."""
    rows = []
    for part in parts.values():
        row: dict[str, object] = {"rows": part.event.n_rows}
        if len(part.event.class_rows) > 1:
            row["events"] = part.event.class_rows[1]
        for key in keys:
            row |= zip(with_limits(key), part.interval(key), strict=True)
        rows.append(row | {"reason": part.shortage(keys[0])})
    return pd.DataFrame(rows, pd.Index(list(parts), name=name))


def supporting(parts: Mapping[str, Measures], key: str) -> dict[str, Measures]:
    """The parts whose figure can be pooled or tested."""
    enough = {name: part for name, part in parts.items() if not part.shortage(key)}
    return {name: part for name, part in enough.items() if on_a_normal_scale(part.estimate(key))[1] > 0}
