"""What the user has decided: the model, the rule for its cut-off, and the population it will meet."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any

from assess_core.errors import InputError
from assess_core.parameters import parameters_of, setting

RULES = {
    "fixed": "By hand",
    "costs": "Costs",
    "youden": "Youden",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "capacity": "Capacity",
}
_COSTS = (1e-6, 1e12)


@dataclass(frozen=True, kw_only=True)
class Decisions:
    """Every field is a plain value that JSON can hold."""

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

    def __post_init__(self) -> None:
        for name, parameter in parameters_of(self).items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))
        for name in ("model", "segment", "event"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{name} must be a name, not {value!r}.")
        for name, low, high, allowed in (
            ("threshold", -math.inf, math.inf, "a finite number"),
            ("prevalence", 0, 1, "a share between 0 and 1, such as 0.01 for 1%"),
        ):
            if (value := getattr(self, name)) is not None:
                if not (isinstance(value, Real) and low < float(value) < high):
                    raise InputError(f"{name} must be {allowed}, not {value!r}.")
                object.__setattr__(self, name, float(value))

    @classmethod
    def from_mapping(cls, mapping: Mapping[str, Any] | None) -> "Decisions":
        """Unknown keys are ignored, since a study file may keep notes of its own beside these."""
        known = {item.name for item in fields(cls)}
        return cls(**{key: value for key, value in (mapping or {}).items() if key in known})

    def to_mapping(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def has_costs(self) -> bool:
        """Whether costs say more than the accuracy does."""
        return self.rule == "costs" or (self.miss_cost, self.false_alarm_cost) != (1, 1)
