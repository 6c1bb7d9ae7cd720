"""What the analyses read of a study. None of it is public."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import msgspec

from assess_core.analyses.measures import Measures
from assess_core.analyses.subgroups.segments import segment_columns, unasked_columns, usual_segment
from assess_core.analyses.subject import (
    chosen_event,
    chosen_model,
    chosen_sample,
    cut_off_obstacle,
    usable_models,
)
from assess_core.analyses.threshold.classes import ClassDecision
from assess_core.analyses.threshold.decision import Decision, decide
from assess_core.assessment import Assessment
from assess_core.data.cohort import Cohort
from assess_core.data.dataset import Dataset
from assess_core.data.source import Source
from assess_core.engine.refit import training_split
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import AfterSelection
from assess_core.inference.verdict import Verdict
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.models.candidates import Candidate
from assess_core.models.predicted import Predicted
from assess_core.preparation.recipes import Notation
from assess_core.study.alarms import alarms, lesser_warnings
from assess_core.study.certainty import false_certainty
from assess_core.study.decisions import Decisions, Judging
from assess_core.study.expected import Expected, expected_of
from assess_core.study.final_model import FinalModel, fit_final
from assess_core.study.provenance import (
    Recommendation,
    Validated,
    recommendation_of,
    source_of,
    validation_of,
)


class StudyState:
    """A result, the decisions made on it, and what follows from the two."""

    def __init__(
        self,
        result: Assessment,
        decisions: Mapping[str, Any] | None = None,
        *,
        source: Source | str | None = None,
        runtime: Runtime | None = None,
    ) -> None:
        if not isinstance(result, Assessment):
            raise InputError(f"A study needs the result of assess(), not {type(result).__name__}.")
        if not isinstance(decisions, Mapping | None):
            raise InputError(
                f"The decisions must be a mapping, such as {{'rule': 'costs'}}, not {decisions!r}."
            )
        self.result, self.source, self.runtime = result, source_of(result, source), runtime
        # They are checked when they are first used, so that a study with odd ones still opens.
        self._decisions = copy.deepcopy(dict(decisions or {}))
        self.cohort = saved.cohort if (saved := validation_of(result)) else None
        self._leaders: list[str] | None = None

    def with_decisions(self, decisions: Mapping[str, Any]) -> Self:
        return self._changed(decisions, self.runtime, self.cohort)

    def on(self, runtime: Runtime) -> Self:
        return self._changed(self._decisions, runtime, self.cohort)

    def with_cohort(self, cohort: Cohort | None) -> Self:
        return self._changed(self._decisions, self.runtime, cohort)

    def _changed(self, decisions: Mapping[str, Any], runtime: Runtime | None, cohort: Cohort | None) -> Self:
        changed = type(self)(self.result, decisions, source=self.source, runtime=runtime)
        changed.cohort = cohort
        return changed

    @property
    def decisions(self) -> dict[str, Any]:
        """As a study file holds them."""
        return copy.deepcopy(self._decisions)

    @cached_property
    def given(self) -> Decisions:
        return Decisions.from_mapping(self._decisions)

    @cached_property
    def choices(self) -> Decisions:
        """With the model, the event and the segments named. Raises InputError where every model failed."""
        given = self.given
        self.data.require(filter(None, [given.segment]))
        named = replace(
            given,
            model=chosen_model(self.result, given.model or self.recommendation.model),
            event=chosen_event(self.result, given.event),
            segment=given.segment or usual_segment(self.data, tuple(self.unasked_columns)),
        )
        if given.threshold is not None:
            return named
        return replace(named, threshold=given.thresholds.get(named.subject))

    @property
    def data(self) -> Dataset:
        return self.result.data

    @property
    def judging(self) -> Judging:
        judging, metric = self.given.judging, METRICS.get(self.given.judging.metric or "")
        if metric and metric.target is not None:
            raise InputError(
                f"{metric.label} is best at {metric.target:g}, so it cannot pick a model. See Metrics."
            )
        costs = self.given.costs_for(self.data.classes) if metric and metric.uses_costs else ()
        return replace(judging, costs=costs)

    @property
    def segment_columns(self) -> list[str]:
        """Those that can be asked for."""
        brought = (item for item in self.result.plan.scores if isinstance(item, Predicted))
        return segment_columns(self.data, [column for item in brought for column in item.all_columns])

    @property
    def unasked_columns(self) -> list[str]:
        """Those of them whose values an analysis may print of its own accord."""
        named = (self.given.segment, *self.result.plan.given_columns)
        return unasked_columns(self.data, self.segment_columns, named)

    @property
    def shown_models(self) -> list[str]:
        """All of them, except in a report on many."""
        return self._leaders or self.result.names

    @property
    def shows_every_model(self) -> bool:
        return len(self.shown_models) == len(self.result.names)

    @property
    def cases(self) -> str:
        return self.given.cases

    @property
    def level(self) -> float:
        return self.judging.level

    @property
    def evidence(self) -> Evidence:
        return self.result.evidence(**self.judging.options)

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict(**self.judging.arguments, cases=self.cases)

    @property
    def after_selection(self) -> AfterSelection:
        return _after_selection(self.result, self.judging)

    @property
    def recommendation(self) -> Recommendation:
        """As it was saved, while the judging is the same, so that no later release picks another."""
        saved = recommendation_of(self.result)
        judging = msgspec.json.decode(msgspec.json.encode(self.judging.arguments))  # As a file holds it.
        if saved and saved.judging == judging:
            return saved
        return Recommendation(self.verdict.recommended, judging)

    @property
    def has_model(self) -> bool:
        return bool(usable_models(self.result))

    @property
    def model(self) -> str:
        return str(self.choices.model)

    @property
    def candidate(self) -> Candidate:
        return self.result.runs[self.model].candidate

    @property
    def final(self) -> FinalModel:
        """Raises InputError where the model cannot be fitted again."""
        return fit_final(
            self.result, self.model, self.given.fit_on, Notation.of(self.source), runtime=self.runtime
        )

    @property
    def n_fitted(self) -> int:
        """The rows that the final model learns from."""
        is_part = self.given.fit_on == "training"
        return len(training_split(self.result.plan).train) if is_part else self.data.n_rows

    @property
    def validated(self) -> Validated | None:
        """The cohort's predictions: those that were saved, while they are this model's."""
        saved, wanted = validation_of(self.result), (self.cohort, self.model, self.given.fit_on)
        if saved and (saved.cohort, saved.model, saved.fit_on) == wanted:
            return saved
        return _validated(self.final, self.cohort, self.given.fit_on) if self.cohort else None

    @property
    def alarms(self) -> list[str]:
        """What no one should hand over unawares: every error, any sign of a leak, and false certainty."""
        certain = false_certainty(self.result.runs[self.model]) if self.has_model else ()
        return [*alarms(self.result.findings), *certain]

    @property
    def warnings(self) -> list[str]:
        return lesser_warnings(self.result.findings)

    @property
    def cut_off_was_chosen(self) -> bool:
        return self.choices.rule != "fixed" or self.choices.threshold is not None

    @property
    def has_a_default_cut_off(self) -> bool:
        """Whether it makes calls that neither the user nor the model's own labels have settled."""
        has_labels = self.sample.is_label or self.sample.labels is not None
        return self.makes_calls and not (self.cut_off_was_chosen or has_labels)

    @property
    def makes_calls(self) -> bool:
        """Whether rows are flagged. With three or more classes, only once something was decided about one."""
        if cut_off_obstacle(self.result):
            return False
        asked = self.cut_off_was_chosen or self.given.event or self.given.prevalence or self.given.has_costs
        return self.choices.event is None or bool(asked)

    @property
    def has_predictions_from_elsewhere(self) -> bool:
        return any(isinstance(item, Predicted) for item in self.result.plan.scores)

    @property
    def sample(self) -> Sample:
        return chosen_sample(self.result, self.choices)

    @cached_property
    def class_decision(self) -> ClassDecision:
        """For three or more classes."""
        return ClassDecision(self.result.runs[self.model].held_out, self.given.costs, self.level)

    @cached_property
    def decision(self) -> Decision:
        """The cut-off. Raises InputError where there can be none."""
        return decide(self.result, self.choices, level=self.level)

    @cached_property
    def measures(self) -> Measures:
        """Any metric on the chosen model's held-out rows."""
        whole, judged = self.result.runs[self.model].held_out, self.evidence.metric
        if cut_off_obstacle(self.result):
            return Measures(whole, whole, whole, self.choices, self.level, judged)
        return replace(self.decision.measures, whole=whole, judged=judged)

    @cached_property
    def expected(self) -> Expected:
        return expected_of(self.model, self.evidence, self.after_selection, self.level, self.cases)


@remembered(1)
def _validated(final: FinalModel, cohort: Cohort, fit_on: str) -> Validated:
    return Validated(cohort, final.candidate.name, fit_on, final.predict(final.match(cohort.frame).inputs))


@remembered(8)
def _after_selection(result: Assessment, judging: Judging) -> AfterSelection:
    return result.after_selection(**judging.arguments)
