"""A result with the choices made on it: what the report, the exports and the scoring all speak of."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from assess_core.assessment import Assessment
from assess_core.decisions import Decision, Decisions, chosen_model, decide, obstacle
from assess_core.decisions.scored import usable_models
from assess_core.deliver.provenance import Source, source_of
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import AfterSelection, negligible_for
from assess_core.inference.verdict import Verdict
from assess_core.models.candidates import Candidate, Score
from assess_core.parameters import check_level
from assess_core.wording import with_interval

JUDGING = "judging"
"""The key under which decisions hold the arguments of `Assessment.verdict`."""
_METRIC_OPTIONS = ("metric", "threshold", "band", "method")
_LEAKS = ("leak_by_value", "leak_by_missingness", "too_good_to_be_true")


@dataclass(frozen=True)
class Expected:
    """What was promised of the chosen model on new rows."""

    estimate: float
    lower: float
    upper: float
    text: str


@dataclass(frozen=True, eq=False)
class Summary:
    result: Assessment
    decisions: Mapping[str, Any]
    """As they are saved in a study, with the judging among them."""
    judging: Mapping[str, Any]
    source: Source | None

    @classmethod
    def of(
        cls,
        result: Assessment,
        decisions: Decisions | Mapping[str, Any] | None = None,
        *,
        source: Source | str | None = None,
        **judging: Any,
    ) -> "Summary":
        """`judging` takes the arguments of `Assessment.verdict`, in place of any that the decisions hold."""
        decided = decisions.to_mapping() if isinstance(decisions, Decisions) else dict(decisions or {})
        if given := {name: value for name, value in judging.items() if value is not None}:
            decided[JUDGING] = given
        return cls(result, decided, judging_in(result, decided), source_of(result, source))

    @property
    def level(self) -> float:
        return float(self.judging.get("level", 0.95))

    @property
    def metric_options(self) -> dict[str, Any]:
        return {name: self.judging[name] for name in _METRIC_OPTIONS if name in self.judging}

    @property
    def evidence(self) -> Evidence:
        return self.result.evidence(**self.metric_options)

    @cached_property
    def verdict(self) -> Verdict:
        return self.result.verdict(**self.judging)

    @cached_property
    def after_selection(self) -> AfterSelection:
        return self.result.after_selection(**self.judging)

    @property
    def score_columns(self) -> list[str]:
        return [item.column for item in self.result.plan.candidates if isinstance(item, Score)]

    @property
    def has_model(self) -> bool:
        return bool(usable_models(self.result))

    @cached_property
    def choices(self) -> Decisions:
        """With the model named. Raises InputError where every model failed."""
        choices = Decisions.from_mapping(self.decisions)
        choices = replace(choices, model=choices.model or self.verdict.recommended)
        return replace(choices, model=chosen_model(self.result, choices))

    @property
    def model(self) -> str:
        return str(self.choices.model)

    @property
    def candidate(self) -> Candidate:
        return next(item for item in self.result.plan.candidates if item.name == self.model)

    @property
    def alarms(self) -> list[str]:
        """What no one should hand over unawares: every error, and any sign of a leak."""
        return [
            finding.message
            for finding in self.result.findings
            if finding.severity == "error" or (finding.severity == "warning" and finding.code in _LEAKS)
        ]

    @property
    def cut_off_was_chosen(self) -> bool:
        return self.choices.rule != "fixed" or self.choices.threshold is not None

    @cached_property
    def decision(self) -> Decision | None:
        """The cut-off. With three or more classes there is one only if it was asked for."""
        asked = self.result.data.kind == "binary" or self.cut_off_was_chosen
        if obstacle(self.result) or not asked:
            return None
        return decide(self.result, self.choices, level=self.level)

    @cached_property
    def expected(self) -> Expected:
        evidence, picked, noun = self.evidence, self.after_selection, self.evidence.metric.noun
        own = evidence.estimates[self.model]
        figures, remark = (own.value, *evidence.interval(own, self.level)), ""
        if picked.model == self.model and len(picked.times_chosen) > 1 and not math.isnan(picked.estimate):
            figures = (picked.estimate, picked.lower, picked.upper)
            remark = ", allowing for its having been picked"
        elif picked.model not in (None, self.model):
            remark = f". That is its own held-out figure; the recommended model is {picked.model}"
        if math.isnan(figures[0]):
            return Expected(*figures, f"{self.model} has no held-out {noun}. Choose another metric.")
        figure = with_interval(*figures, level=self.level)
        return Expected(*figures, f"On new rows, expect of {self.model}: {noun} {figure}{remark}.")


def judging_in(result: Assessment, decisions: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for `result.verdict` that the decisions hold, checked against the result."""
    stored = decisions.get(JUDGING)
    stored = stored if isinstance(stored, Mapping) else {}
    judging: dict[str, Any] = {
        name: tuple(stored[name]) if isinstance(stored[name], list) else stored[name]
        for name in (*_METRIC_OPTIONS, "negligible", "level")
        if stored.get(name) is not None
    }
    for name, value in judging.items():
        numbers = value if name == "band" and isinstance(value, tuple) else [value]
        kind = str if name in ("metric", "method") else int | float
        if isinstance(value, tuple) != (name == "band") or not all(isinstance(n, kind) for n in numbers):
            raise InputError(f"The judging's {name} cannot be {value!r}. Leave it out.")
    evidence = result.evidence(**{name: judging[name] for name in _METRIC_OPTIONS if name in judging})
    negligible_for(evidence, judging.get("negligible", 0))
    check_level(judging.get("level", 0.95))
    return judging
