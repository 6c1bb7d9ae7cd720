"""What the user has decided: how models are judged, which one to use, and the rule for its cut-off."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import chain
from numbers import Real
from typing import Any, Literal, get_args

from assess_core.errors import InputError
from assess_core.metrics.options import CostEntries, cost_entries, cost_matrix
from assess_core.metrics.own import Metric
from assess_core.outcomes import Outcome, Prediction
from assess_core.parameters import check_level, parameters_of, setting, typed

RULES = {
    "fixed": "By hand",
    "costs": "Costs",
    "youden": "Youden",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "capacity": "Capacity",
}
RECALIBRATIONS = {"none": "As it is", "intercept": "New intercept", "slope": "New intercept and slope"}
_COSTS = (1e-6, 1e12)
_OPTIONAL_NUMBERS: dict[str, tuple[Callable[[float], bool], str]] = {
    "margin": (lambda value: 0 <= value < math.inf, "zero or more"),
    "threshold": (math.isfinite, "a finite number"),
    "coverage": (lambda value: 0 < value < 1, "a share between 0 and 1, such as 0.9"),
    "tolerance": (lambda value: 0 < value < math.inf, "above zero"),
    "prevalence": (lambda value: 0 < value < 1, "a share between 0 and 1, such as 0.01 for 1%"),
}

_SubjectKey = Literal["model", "event", "segment"]
SUBJECTS: tuple[str, ...] = get_args(_SubjectKey)
"""The decisions in which an entry of the report can differ from its study."""
Subject = tuple[str | None, str | None]
"""A model and, with three or more classes, the one that it flags."""
_OtherThresholds = tuple[tuple[str | None, str | None, float], ...]


@dataclass(frozen=True, kw_only=True)
class Judging:
    """The arguments of `Assessment.verdict`. None is the default for the run."""

    metric: str | None = None
    threshold: float | None = None
    thresholds: tuple[tuple[str, float], ...] = ()
    band: tuple[float, float] | None = None
    method: str | None = None
    average: str | None = None
    power: float | None = None
    costs: CostEntries = ()
    """Filled in from the decisions, for the metric that needs them."""
    negligible: float | None = None
    level: float = 0.95

    def __post_init__(self) -> None:
        check_level(self.level)

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that are not at their defaults."""
        return {name: value for name, value in vars(self).items() if value != getattr(Judging, name)}

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that say which figure is computed."""
        return replace(self, negligible=None, level=Judging.level).arguments


@dataclass(frozen=True, kw_only=True)
class Decisions:
    """Each field but `notes` is a key of `Study.decide` and of the study file."""

    model: str | None = None
    """None is the recommended one."""
    rule: str = setting("fixed", "Rule", "How the threshold is chosen.", choices=tuple(RULES))
    threshold: float | None = None
    """For the fixed rule, on the model's own scale. None is 0.5, or Youden's if that is no probability."""
    miss_cost: float = setting(1.0, "Cost of a miss", "What one event that is not flagged costs.", *_COSTS)
    false_alarm_cost: float = setting(
        1.0, "Cost of a false alarm", "What one non-event that is flagged costs.", *_COSTS
    )
    sensitivity: float = setting(0.9, "Required sensitivity", "The share of events to find.", 0, 1)
    specificity: float = setting(0.9, "Required specificity", "The share of non-events to leave alone.", 0, 1)
    capacity: float = setting(0.2, "Capacity", "The largest share of rows that can be acted on.", 0, 1)
    prevalence: float | None = None
    """The share of events in the population, where the table over- or under-samples them."""
    segment: str | None = None
    """The column by which performance is broken down. None is the dataset's segment column."""
    event: str | None = None
    """With three or more classes, the one that is judged against the rest. None is the rarest."""
    costs: CostEntries = ()
    """With three or more classes, the mistakes that do not cost 1."""
    champion: str | None = None
    """The model in use."""
    challenger: str | None = None
    """None is the best of the others."""
    margin: float | None = None
    """How much worse the challenger may be. None is the negligible difference."""
    fit_on: str = setting(
        "all", "Fit on", "The rows that the delivered model is fitted on.", choices=("all", "training")
    )
    recalibrate: str = setting(
        "none",
        "Recalibrate",
        "What to refit on the validation cohort, for a further column of the scored file.",
        choices=tuple(RECALIBRATIONS),
    )
    period: str | None = None
    """The column that dates the rows, for performance over time. None is the dataset's time column."""
    coverage: float | None = None
    """For a number, the share of outcomes that the scored file's ranges should hold. None adds no ranges."""
    tolerance: float | None = None
    """For a number, the largest error that is acceptable. None is a round one that suits the errors."""
    reasons: int = setting(0, "Reasons", "How many of each row's main reasons the scored file gives.", 0, 5)
    cases: str = "cases"
    """What the rows are called in sentences, in the plural."""
    title: str = ""
    author: str = ""
    purpose: str = ""
    omit: tuple[str, ...] = ()
    """The analyses that the report leaves out."""
    judging: Judging = field(default_factory=Judging)
    other_thresholds: _OtherThresholds = ()
    """Model, event and threshold, for those that were set by hand and are not in use."""
    extra_analyses: Mapping[str, tuple[Mapping[str, Any], ...]] = field(default_factory=dict, hash=False)
    """For each analysis that was asked for, the options of each of its entries in the report."""
    notes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Any other keys, which are the user's own."""

    def __post_init__(self) -> None:
        for name, parameter in parameters_of(self).items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))
        for name in ("model", "segment", "event", "champion", "challenger", "period"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{name} must be a name, not {value!r}.")
        for name in ("cases", "title", "author", "purpose"):
            text = " ".join(str(getattr(self, name) or "").split())
            object.__setattr__(self, name, text or getattr(Decisions, name))
        object.__setattr__(self, "omit", typed(self.omit, tuple[str, ...], "omit"))
        object.__setattr__(self, "extra_analyses", _asked_analyses(self.extra_analyses))
        object.__setattr__(self, "costs", cost_entries(self.costs))
        for name, (is_allowed, allowed) in _OPTIONAL_NUMBERS.items():
            if (value := getattr(self, name)) is None:
                continue
            if not (isinstance(value, Real) and is_allowed(float(value))):
                raise InputError(f"{name} must be {allowed}, not {value!r}.")
            object.__setattr__(self, name, float(value))

    @classmethod
    def from_mapping(cls, mapping: Mapping[str, Any] | None) -> "Decisions":
        given = {key: value for key, value in (mapping or {}).items() if key in KEYS}
        notes = {key: value for key, value in (mapping or {}).items() if key not in KEYS}
        given["judging"] = _judging_from(given.get("judging"))
        others = given.get("other_thresholds", ())
        given["other_thresholds"] = typed(others, _OtherThresholds, "other_thresholds")
        return cls(**given, notes=notes)

    def to_mapping(self, keeping: Collection[str] = ()) -> dict[str, Any]:
        """The notes, the keys in `keeping`, and whatever is not at its default."""
        plain, default = asdict(self), Decisions()
        plain["judging"] = self.judging.arguments
        plain["extra_analyses"] = {
            name: entries[0] if len(entries) == 1 else list(entries)
            for name, entries in plain["extra_analyses"].items()
        }
        keys = (key for key in KEYS if key in keeping or getattr(self, key) != getattr(default, key))
        return {**self.notes, **{key: plain[key] for key in keys}}

    @property
    def subject(self) -> Subject:
        """Whose scale the threshold is on."""
        return self.model, self.event

    @property
    def thresholds(self) -> dict[Subject, float | None]:
        return {(model, event): value for model, event, value in self.other_thresholds}

    def with_thresholds(self, thresholds: Mapping[Subject, float | None], in_use: Subject) -> "Decisions":
        others = ((*key, value) for key, value in thresholds.items() if key != in_use and value is not None)
        return replace(self, threshold=thresholds.get(in_use), other_thresholds=tuple(others))

    def check_against(self, outcome: Outcome) -> None:
        """Refuse what such an outcome has no use for."""
        if self.coverage or self.tolerance:
            outcome.require(Prediction.MEAN, "A coverage or a tolerance")
        if self.prevalence and outcome.weights is not None:
            raise InputError("A true prevalence is for rows sampled by their outcome, and not for follow-up.")
        if self.costs:
            outcome.require(Prediction.CHANCES, "A cost matrix")
            cost_matrix(self.costs, outcome.classes)

    def costs_for(self, classes: tuple[str, ...]) -> CostEntries:
        if len(classes) > 2:
            return self.costs
        return cost_entries((self.miss_cost, self.false_alarm_cost), classes)

    @property
    def has_costs(self) -> bool:
        """Whether costs say more than the accuracy does."""
        return self.rule == "costs" or (self.miss_cost, self.false_alarm_cost) != (1, 1)


def _judging_from(given: Any) -> Judging:
    stated = given.items() if isinstance(given, Mapping) else ()
    judging = {name: value for name, value in stated if value is not None}
    if judging.get("costs"):
        raise InputError("Give the costs beside the judging: as miss_cost and false_alarm_cost, or costs.")
    if isinstance(judging.get("metric"), Metric):
        raise InputError(
            "A study cannot store your own metric. Give it to verdict(), and decide on its choice."
        )
    if isinstance(judging.get("thresholds"), Mapping):
        judging["thresholds"] = list(judging["thresholds"].items())
    return typed(judging, Judging, "judging")


def _asked_analyses(given: Any) -> dict[str, tuple[dict[str, Any], ...]]:
    """From a list of names, or from a mapping of each name to its options or to a list of them."""
    if not given:
        return {}
    by_name = {name: {} for name in given} if isinstance(given, list | tuple) else given
    checked = typed(by_name, dict[str, dict[str, Any] | list[dict[str, Any]]], "extra_analyses")
    asked = {name: tuple(each if isinstance(each, list) else [each]) for name, each in checked.items()}
    for options in chain.from_iterable(asked.values()):
        typed(options.get("about", {}), dict[_SubjectKey, str], "option 'about'")
        typed(options.get("changes") or {}, dict[str, Any], "option 'changes'")
    return {name: entries for name, entries in asked.items() if entries}


KEYS = tuple(item.name for item in fields(Decisions) if item.name != "notes")
FLAGGING_NO_CLASS = {
    key: getattr(Decisions(), key)
    for key in ("event", "rule", "threshold", "prevalence", "miss_cost", "false_alarm_cost")
}
"""Of three or more classes, the changes that give up flagging one of them."""
