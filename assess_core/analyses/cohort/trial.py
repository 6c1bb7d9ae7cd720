"""A frozen model set before rows that it has never seen: a second file, a test file, or later rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.cohort.drift import drift
from assess_core.analyses.cohort.labelled import NOT_NEW, labelled_rows
from assess_core.analyses.measures import Measures
from assess_core.analyses.prevalence import odds_ratio, with_events_weighted, with_true_risks
from assess_core.analyses.refitting import plain_folds, without_test_file
from assess_core.analyses.subject import cut_off_obstacle
from assess_core.analyses.threshold.operating import finite_threshold
from assess_core.arrays import Floats, Indices
from assess_core.assessment import Assessment, carry_out
from assess_core.data.checks.finding import Finding, worst_first
from assess_core.data.cohort import Cohort
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import make_plan
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.estimates import FEWEST_ROWS, shortage
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.preparation.matching import Matched
from assess_core.preparation.steps import columns_by_name
from assess_core.resampling import AllRows, TestFile
from assess_core.study.final_model import FinalModel

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    developed: Study
    """Its held-out figures are the internal estimate."""
    final: FinalModel
    cohort: Cohort
    matched: Matched
    values: Floats
    """The model's predictions for every row of the cohort."""
    odds_ratio: float = 1
    """For rows of the study's own table, what takes their odds of the event to the population's."""

    @classmethod
    def of(
        cls, developed: Study, final: FinalModel, cohort: Cohort, values: Floats | None, ratio: float
    ) -> "Trial":
        """`values` are predictions that are at hand already."""
        matched = final.match(cohort.frame)
        values = final.predict(matched.inputs) if values is None else values
        return cls(developed, final, cohort, matched, values, ratio)

    @cached_property
    def _outcomes(self) -> tuple[Sample | None, dict[str, int], list[Finding]]:
        return labelled_rows(self.developed.sample.origin, self.final, self.matched, self.values)

    @cached_property
    def _drift(self) -> tuple[pd.DataFrame, list[Finding]]:
        return drift(self.final, self.matched, self.values, like=self.developed.result)

    @property
    def labelled(self) -> Sample | None:
        """The rows that have an outcome and a prediction."""
        return self._outcomes[0]

    @property
    def set_aside(self) -> dict[str, int]:
        return self._outcomes[1]

    @property
    def about_the_outcomes(self) -> list[Finding]:
        return self._outcomes[2]

    @property
    def shifts(self) -> pd.DataFrame:
        return self._drift[0]

    @property
    def drifted_columns(self) -> list[str]:
        """From the one that moved most."""
        return list(self.shifts["column"][self.shifts["change"].isin(["moderate", "large"])])

    @property
    def about_the_shifts(self) -> list[Finding]:
        return self._drift[1]

    @property
    def findings(self) -> list[Finding]:
        """Drift has an analysis of its own."""
        units = (finding for finding in self.about_the_shifts if finding.code != "drift")
        return worst_first([*self.matched.findings, *units, *self.about_the_outcomes])

    @property
    def are_new(self) -> bool:
        """False where the model has seen many of the rows."""
        return all(each.code != NOT_NEW for each in self.about_the_outcomes)

    @property
    def is_a_test(self) -> bool:
        """Whether it has enough new rows with outcomes to say if the model holds."""
        return self.labelled is not None and self.are_new and not shortage(self.labelled)

    @property
    def about_constant_predictions(self) -> str:
        """Such predictions rank nothing, and their figures have no interval, however many the rows."""
        if len(self.values) < FEWEST_ROWS or (self.values != self.values[0]).any():
            return ""
        return (
            f"{self.developed.model} gives every row of {self.cohort.name} the same prediction, so it does "
            "not tell them apart."
        )

    def as_judged(self, values: Floats) -> Floats:
        """Numbers, or values that rise with the event, at any prevalence that was given."""
        study = self.developed
        if cut_off_obstacle(study.result):
            return values
        return study.sample.sign * study.decision.corrected(values)

    @cached_property
    def external(self) -> Measures:
        """Raises InputError where the cohort has no outcomes."""
        study, whole = self.developed, self.labelled
        if whole is None:
            why = [each.message for each in self.about_the_outcomes]
            lack = f"No row of {self.cohort.name} has a usable outcome in '{study.data.outcome}'."
            raise InputError(" ".join([lack, *why]))
        event = population = whole.as_event(study.sample.event)
        if not cut_off_obstacle(study.result):
            calls = study.decision.call(self.values[whole.rows]) * 1.0
            event = population = event.predicting(event.predicted, calls=calls, form=study.sample.form)
            if study.choices.prevalence:
                population = with_events_weighted(
                    with_true_risks(event, study.choices.prevalence), self.odds_ratio
                )
        return replace(study.measures, whole=whole, event=event, population=population)


def trial_obstacle(study: Study) -> str | None:
    has_a_test_file = isinstance(study.result.plan.scheme, TestFile)
    return None if study.cohort or has_a_test_file else "This needs a second file with the same columns."


def outcomes_obstacle(study: Study) -> str | None:
    if (cohort := study.cohort) is None:
        return None
    outcome_names = columns_by_name(cohort.frame, [study.data.outcome]).values()
    has_outcomes = any(cohort.frame[name].notna().any() for name in outcome_names)
    return None if has_outcomes else f"The second file has no outcomes in '{study.data.outcome}'."


@remembered(1)
def trial_of(study: Study) -> Trial:
    """On the study's cohort, or else on its test file."""
    if validated := study.validated:
        return Trial.of(study, _final_or_unfitted(study), validated.cohort, validated.values, 1)
    result, frozen = study.result, study.decide(fit_on="training")
    values = study.candidate.oriented(result.predictions[study.model].test)
    cohort = _own_rows("the test file", study.data, result.plan.splits[0].test)
    return Trial.of(
        _developed_on(study, None), _final_or_unfitted(frozen), cohort, values, _odds_ratio(study)
    )


def trial_on_the_rest(study: Study, rows: Indices) -> Trial:
    """The model fitted to these rows alone, set before all the others."""
    developed = _developed_on(study, tuple(rows.tolist()))
    cohort = _own_rows("the later rows", study.data, np.setdiff1d(np.arange(study.data.n_rows), rows))
    # The first rows' ratio, so that a later change in the event rate still shows.
    return Trial.of(developed, developed.final, cohort, None, _odds_ratio(developed))


def _odds_ratio(study: Study) -> float:
    return odds_ratio(study.sample.event_share, study.choices.prevalence)


def _own_rows(name: str, data: Dataset, rows: Indices) -> Cohort:
    return Cohort(name, data.unmended.iloc[data.rows[rows]].reset_index(drop=True))


def _final_or_unfitted(study: Study) -> FinalModel:
    """A reopened study cannot refit a user's own estimator, but has its predictions."""
    if not study.candidate.refit_obstacle:
        return study.final
    split = study.result.plan.splits[0] if study.given.fit_on == "training" else None
    return FinalModel(study.result, study.candidate, None, split=split)


def _developed_on(study: Study, rows: tuple[int, ...] | None) -> Study:
    """The model cross-validated on some rows, by default those before the test file, at the same cut-off."""
    result = _cross_validated(study.result, study.model, rows, runtime=study.runtime)
    decisions = replace(study.choices, fit_on="all", champion=None, challenger=None, other_thresholds=())
    decisions = replace(decisions, judging=replace(decisions.judging, method=None, thresholds=()))
    if not cut_off_obstacle(study.result):
        threshold = finite_threshold(study.sample, study.decision.threshold)
        decisions = replace(decisions, rule="fixed", threshold=threshold)
    return type(study)(result, decisions.to_mapping(), runtime=study.runtime)


@remembered(4)
def _cross_validated(
    result: Assessment, name: str, rows: tuple[int, ...] | None, *, runtime: Runtime | None
) -> Assessment:
    candidate = result.runs[name].candidate
    if reason := candidate.refit_obstacle:
        raise InputError(reason)
    data = without_test_file(result.data) if rows is None else result.data.with_only_rows(np.array(rows))
    scheme = plain_folds(data, _FOLDS) if candidate.is_fitted else AllRows()
    return carry_out(make_plan(data, [candidate], scheme, seed=result.plan.seed), runtime)
