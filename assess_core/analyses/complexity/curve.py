"""`complexity_curve`, and the result that each criterion is put to."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.complexity import criteria
from assess_core.analyses.complexity.bias_variance import BiasVariance, bias_variance
from assess_core.analyses.complexity.capacity import capacity_of
from assess_core.analyses.complexity.learning import LearningCurve, learning_curve
from assess_core.analyses.complexity.likelihood import criteria_table, likelihood_obstacle
from assess_core.analyses.complexity.srm import Srm, srm_obstacle, srm_table
from assess_core.analyses.complexity.sweep import Sweep, make_sweep
from assess_core.analyses.complexity.vc_dimension import FAMILY_TRIALS, MeasuredDimension, measure_each
from assess_core.analyses.refitting import in_order
from assess_core.assessment import Assessment, carry_out
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import fit_seconds
from assess_core.engine.fitter import Fitter
from assess_core.engine.problem import Problem
from assess_core.engine.runtime import Runtime
from assess_core.engine.tuning import Fit
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence
from assess_core.inference.likelihood import Capacity
from assess_core.memory import remembered
from assess_core.metrics import formulas
from assess_core.metrics.catalogue import METRICS
from assess_core.models.candidates import Model
from assess_core.wording import listed

Measured = Mapping[float, MeasuredDimension]
_MEASURED = "how well each model fits random labels on these predictors"


def complexity_curve(
    data: Dataset,
    family: str,
    scheme: Any = None,
    *,
    model: str | Model | None = None,
    columns: Iterable[str] | None = None,
    values: Iterable[float] | None = None,
    seed: int = 0,
    runtime: Runtime | None = None,
) -> "ComplexityCurve":
    """Fit a nested family of models on the same splits, from the simplest to the most complex.

    Parameters
    ----------
    data : the table and its outcome.
    family : "variables", "forward", "degree", "ridge", "lasso", "pls", "principal_components", "tree",
        "knn", "svm" or "boosting".
    scheme : as for `assess`. By default the one that suits the data, with fewer repeats.
    model : the model to vary, whose other settings are kept, such as "lda" for "variables".
    columns : the predictors; for "variables", in the order in which they enter.
    values : the family's values, such as degrees or penalties; by default a range that suits the table.
    seed : fixes every number, whatever the workers.
    runtime : where to run, and how to follow or cancel the run.

    Examples
    --------
    >>> complexity_curve(example("credit"), "ridge").choice().recommended
    """
    sweep = make_sweep(data, family, scheme, model=model, columns=columns, values=values, seed=seed)
    return run_sweep(sweep, runtime or Runtime())


def run_sweep(sweep: Sweep, runtime: Runtime) -> "ComplexityCurve":
    data, models = sweep.plan.data, list(sweep.members.values())
    result = carry_out(sweep.plan, runtime.stage(0, 0.9))
    problem = Problem.of(data, models, sweep.plan.seed)
    tasks = [(model, result.predictions[model.name].apparent) for model in models]
    seconds = [fit_seconds(problem, model, data.n_rows) for model in models]
    in_blas = bool(sweep.base.traits.fast_fits)
    capacities = in_order(
        runtime.stage(0.9, 1).map(capacity_of, Fitter(problem), tasks, seconds, in_blas=in_blas)
    )
    return ComplexityCurve(sweep, result, capacities)


@dataclass(frozen=True, eq=False, repr=False)
class ComplexityCurve:
    """Every table has a row for each of the family's values, from the simplest model.

    `metric` is a key such as "auc"; by default the Brier score, or the RMSE for a numeric outcome. A
    criterion that does not apply raises InputError with the reason, which `choices` also gives.
    """

    sweep: Sweep
    assessment: Assessment
    capacities: list[Capacity]

    def __repr__(self) -> str:
        models = f"{len(self.sweep.members)} models by '{self.sweep.family.key}'"
        return f"ComplexityCurve({models}, judged by {self.sweep.plan.description})"

    def model(self, value: float) -> Model:
        """The member at one of the family's values, ready for `assess`."""
        if value not in self.sweep.members:
            raise InputError(
                f"The curve has no model at {value!r}. It has {listed(self.sweep.members, most=30)}."
            )
        return self.sweep.members[value]

    def predictors(self, value: float) -> tuple[str, ...]:
        """The predictors that a member uses; under forward selection, those it takes from all rows."""
        columns = tuple(self.model(value).columns or ())
        return self.capacities[list(self.sweep.members).index(value)].selected or columns

    def summary(self, metric: str | None = None, *, level: float = 0.95) -> pd.DataFrame:
        """The held-out estimate, lower, upper and se; and training, from the fit to all rows."""
        evidence = self.evidence(metric)
        names = [model.name for model in self.sweep.members.values()]
        table = evidence.summary(level).loc[names].rename(columns={"apparent": "training"})
        table.insert(3, "se", [evidence.estimates[name].se for name in names])
        return table.set_axis(self._index)

    def choice(self, metric: str | None = None) -> criteria.HeldOutChoice:
        """By held-out performance: .best, .recommended (by the verdict's rule) and .text."""
        evidence = self.evidence(metric)
        # A baseline that calls no event has no precision, and so cannot be beaten on it.
        has_a_baseline = not math.isnan(evidence.estimates["baseline"].value)
        return criteria.held_out_choice(self.sweep, evidence, evidence if has_a_baseline else self.evidence())

    def choices(
        self, metric: str | None = None, *, alpha: float = 0.05, measured: Measured | None = None
    ) -> pd.DataFrame:
        """A row for each criterion: the value that it picks, model, its held-out estimate, and note."""
        _check_alpha(alpha)
        picks = criteria.by_held_out(self.choice(metric))
        picks |= criteria.by_likelihood(self.information_criteria, self.is_nested_in_advance)
        picks |= criteria.by_srm(lambda: self.srm(alpha=alpha, measured=measured))
        estimates = self.summary(metric)["estimate"].to_dict()
        rows = [
            (math.nan, "", math.nan, note)
            if value is None
            else (value, self.model(value).name, estimates[value], note)
            for value, note in picks.values()
        ]
        return pd.DataFrame(
            rows, pd.Index(list(picks), name="criterion"), ["value", "model", "estimate", "note"]
        )

    def information_criteria(self) -> pd.DataFrame:
        """The columns of `information_criteria`, for the family's members."""
        data, base = self.assessment.data, self.sweep.base
        if reason := likelihood_obstacle(data, base):
            raise InputError(reason)
        fits = [
            Fit(None, each.failures[-1])
            if -1 in each.failures
            else Fit(each.apparent, converged=-1 not in each.unconverged)
            for each in (self.assessment.predictions[model.name] for model in self.sweep.members.values())
        ]
        return criteria_table(data, fits, self.capacities, tests=self.is_nested_in_advance).set_axis(
            self._index
        )

    def srm(self, *, alpha: float = 0.05, measured: Measured | None = None) -> Srm:
        """Bounds that all hold with probability 1 - alpha. `measured` is from `measure_vc_dimensions`."""
        data, family = self.assessment.data, self.sweep.family
        _check_alpha(alpha)
        if reason := srm_obstacle(data):
            raise InputError(reason)
        if family.key == "svm" and not self.counts_errors:
            raise InputError(
                "The margin limits the VC dimension of a classifier, and this outcome is a number."
            )
        dimensions = self.capacities if measured is None else [measured[value] for value in self._index]
        h = pd.Series([each.h for each in dimensions], self._index, dtype=float)
        level = alpha if self.counts_errors else None
        table = srm_table(data, self._empirical_risks, h, level)
        if measured is not None:
            return Srm(table, "measured", _MEASURED, level)
        is_plain = self.sweep.base.reshaping.keys() <= {"degree"} and not self.sweep.base.select
        return Srm(table, family.capacity_kind if is_plain else "proxy", family.capacity, level)

    @remembered(2)
    def learning(self, value: float, *, runtime: Runtime | None = None) -> LearningCurve:
        """A member's learning curve, on the family's splits. Internal."""
        plan = self.sweep.plan
        return learning_curve(plan.data, self.model(value), plan.scheme, seed=plan.seed, runtime=runtime)

    @remembered(1)
    def bias_variance(self, *, runtime: Runtime | None = None) -> BiasVariance:
        """Refit on pairs of disjoint halves, to split the squared loss into variance and noise + bias^2."""
        return bias_variance(self.sweep, runtime)

    @remembered(1)
    def measure_vc_dimensions(
        self, *, n_trials: int = FAMILY_TRIALS, runtime: Runtime | None = None
    ) -> Measured:
        """`measure_vc_dimension` for each member, by the family's value."""
        plan, members = self.sweep.plan, self.sweep.members
        dimensions = measure_each(
            plan.data, list(members.values()), n_trials, plan.seed, runtime or Runtime()
        )
        return dict(zip(members, dimensions, strict=True))

    def notes(self, metric: str | None = None) -> list[str]:
        """What the figures do not show: about the splits, the fits, and any undefined figure."""
        return [*self.assessment.run_notes, *self.evidence(metric).notes]

    def evidence(self, metric: str | None = None) -> Evidence:
        """One metric applied to the members. Internal."""
        return self.assessment.evidence(metric or self.assessment.data.target.fit_loss)

    @property
    def is_nested_in_advance(self) -> bool:
        """Whether each member holds the one before, in an order not chosen by the outcome. Internal."""
        family, others = self.sweep.family, self.sweep.base.reshaping.keys() - {"degree"}
        return family.has_fixed_order and others <= {family.parameter}

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(list(self.sweep.members), name=self.sweep.family.key)

    @property
    def counts_errors(self) -> bool:
        """Whether the risk is an error rate, for which Vapnik's bound has a confidence level. Internal."""
        return self.assessment.data.target.offers(METRICS["error"].needs)

    @cached_property
    def _empirical_risks(self) -> "pd.Series":
        samples = [self.assessment.runs[model.name].apparent for model in self.sweep.members.values()]
        risks = [
            METRICS["error"](each) if self.counts_errors else formulas.mean_squared_error(each)
            for each in samples
        ]
        return pd.Series(risks, self._index).mask(
            np.array([np.isnan(each.predicted).any() for each in samples])
        )


def _check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha!r}.")
