"""Calling one of three or more classes: the likeliest, or the cheapest under a cost matrix."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.analyses.measures import with_limits
from assess_core.arrays import Floats, Indices
from assess_core.inference.estimates import estimate
from assess_core.inference.intervals import Interval
from assess_core.metrics.calls import confusion
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.formulas import cheapest_calls, usual_calls
from assess_core.metrics.options import CostEntries, configured, cost_matrix
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import Costs, MetricType, Options
from assess_core.wording import decimals_for, exact, figure, listed, percent, with_interval

CLASS_RATES = ("sensitivity", "specificity", "precision", "f1")


@dataclass(frozen=True, eq=False)
class ClassDecision:
    """The calls follow from the probabilities and the costs alone, so no tested row had a say in the rule."""

    sample: Sample
    given_costs: CostEntries
    level: float

    @property
    def classes(self) -> tuple[str, ...]:
        return self.sample.outcome.classes

    @cached_property
    def costs(self) -> Costs:
        return cost_matrix(self.given_costs, self.classes)

    @property
    def has_costs(self) -> bool:
        return self.costs != cost_matrix((), self.classes)

    def call(self, probabilities: Floats) -> Indices:
        """A label is a call already."""
        return cheapest_calls(
            probabilities, cost_matrix((), self.classes) if self.sample.is_label else self.costs
        )

    @cached_property
    def calls(self) -> Indices:
        return self.call(self.sample.predicted) if self.has_costs else usual_calls(self.sample)

    def interval(self, metric: MetricType) -> Interval:
        """Of a metric of these calls."""
        return estimate(self.sample, metric.with_options(costs=self.costs)).interval(self.level)

    @cached_property
    def cost(self) -> Interval:
        return self.interval(configured("cost", self.sample.outcome, costs=self.given_costs))

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Observed classes down, and calls across. The cells sum to the number of rows tested."""
        counts = confusion(self.sample, Options(costs=self.costs)) * self.sample.n_rows
        return pd.DataFrame(counts.round(9), pd.Index(self.classes, name="observed"), list(self.classes))

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class against the rest: rows, and each rate with its lower and upper limit."""
        rows = []
        for code, total in enumerate(self.confusion.sum(axis=1)):
            rates = (self.interval(METRICS[key].with_options(average=code)) for key in CLASS_RATES)
            rows.append([total, *(value for rate in rates for value in rate)])
        columns = [name for key in CLASS_RATES for name in with_limits(key)]
        return pd.DataFrame(rows, pd.Index(self.classes, name="class"), ["rows", *columns])

    @property
    def without_a_model(self) -> tuple[str, float]:
        """The cheapest call to give every row, and its mean cost."""
        means = self.confusion.sum(axis=1).to_numpy() @ np.array(self.costs) / self.sample.n_rows
        return self.classes[int(means.argmin())], float(means.min())

    @property
    def rule(self) -> str:
        """Without its full stop."""
        model = self.sample.origin.name
        if self.sample.is_label or (self.sample.labels is not None and not self.has_costs):
            return f"Use the class that {model} predicts"
        which = "with the lowest expected cost under" if self.has_costs else "that is likeliest under"
        return f"Give each row the class {which} {model}"

    @property
    def headline(self) -> str:
        right = self.sample.mean(self.calls == self.sample.codes)
        return f"{self.rule}: {percent(right)} of the calls are right."

    @property
    def cost_of_the_likeliest(self) -> float:
        return self.sample.mean(np.array(self.costs)[self.sample.codes, replace(self, given_costs=()).calls])

    @property
    def caution(self) -> str:
        if not (self.has_costs and self.cost_of_the_likeliest < self.cost.estimate - 1e-12):
            return ""
        return (
            "Weighing the costs did worse here than calling the likeliest class. That rule needs accurate "
            "probabilities, so try the model with the best log loss."
        )

    @property
    def prices(self) -> str:
        """The cost matrix in a sentence."""
        clauses = [
            f"calling '{observed}' '{call}' costs {exact(cost)}" for observed, call, cost in self.given_costs
        ]
        return f"Each mistake costs 1, except that {listed(clauses, most=4)}."

    @property
    def details(self) -> str:
        found, (label, blanket) = self.by_class["sensitivity"].dropna(), self.without_a_model
        weakest = f"The hardest class is '{found.idxmin()}', of which {percent(found.min())} is found."
        if not self.has_costs:
            return f"Always calling '{label}' would be right for {percent(1 - blanket)}. {weakest}"
        usual, places = self.cost_of_the_likeliest, decimals_for(*self.cost[1:])
        return (
            f"It costs {with_interval(*self.cost, level=self.level)} a row, against {figure(usual, places)} "
            f"for the likeliest class and {figure(blanket, places)} for always calling '{label}'. {weakest}"
        )
