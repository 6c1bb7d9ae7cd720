"""One model's held-out predictions, laid out so that a row counts once however often it was tested."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from assess_core.arrays import Floats, Indices, Mask
from assess_core.assessment import Assessment
from assess_core.decisions.choices import Decisions
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import baseline_predictions
from assess_core.errors import InputError
from assess_core.inference.intervals import t_quantile
from assess_core.metrics.roc import Ranking, Roc
from assess_core.wording import unknown

T = TypeVar("T")
_ALL_FAILED = "Every model failed, so there is nothing to decide on. Run another model."
_MOST_REMEMBERED = 12
_MEMORY: WeakKeyDictionary[Assessment, dict[object, Any]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Tested:
    """An entry for each time that a row was tested. Predictions are never averaged over those times."""

    observed: Floats
    """Numbers, or 1 for an event and 0 otherwise."""
    scores: Floats
    """Higher means the event."""
    rows: Indices
    splits: Indices
    times: Indices
    """How often the entry's row was tested."""
    weights: Floats
    """The row's sampling weight, shared among its entries."""
    groups: Indices | None
    """Labels, from 0, of the groups or copies; None where rows are independent."""

    @cached_property
    def codes(self) -> Indices:
        return self.observed.astype(np.intp)

    @cached_property
    def n_rows(self) -> int:
        return round(float((1 / self.times).sum()))

    @property
    def units(self) -> Indices:
        """What is independent: the group, or else the row."""
        return self.rows if self.groups is None else self.groups

    @cached_property
    def n_units(self) -> int:
        return self.n_rows if self.groups is None else int(np.count_nonzero(np.bincount(self.groups)))

    def part(self, entries: Indices) -> "Tested":
        groups = None if self.groups is None else np.unique(self.groups[entries], return_inverse=True)[1]
        return Tested(
            self.observed[entries],
            self.scores[entries],
            self.rows[entries],
            self.splits[entries],
            self.times[entries],
            self.weights[entries],
            groups,
        )

    def mean(self, values: Floats | Mask) -> float:
        return float(values @ self.weights / self.weights.sum())

    def margin(self, influences: Floats, level: float) -> float:
        """Half an interval for a weighted sum of the entries' influences; NaN with a single unit.

        It is never narrower than if each row had been tested once, and wider where groups are alike.
        """
        if self.n_units < 2:
            return np.nan
        terms = self.weights * influences
        variance = max(terms**2 @ self.times, (np.bincount(self.units, terms) ** 2).sum())
        df = self.n_units - 1
        return t_quantile(df, level) * float(np.sqrt(variance * self.n_units / df))


@dataclass(frozen=True, eq=False)
class Scored:
    """A model's entries, with what is needed to read its scale."""

    plan: Plan
    model: str
    tested: Tested
    event: int = 1
    """The event's position among the dataset's classes."""
    sign: int = 1
    """Takes the user's scale to that of `tested.scores`, and back."""
    is_probability: bool = False
    """Whether the scores are probabilities of the event."""
    is_fitted: bool = True
    memory: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.tested.scores)

    @cached_property
    def roc(self) -> Roc:
        """The rates that each threshold gives. Its area is biased, since it pools several fits."""
        return self.ranking.roc(self.tested.codes, self.tested.weights)

    @property
    def is_constant(self) -> bool:
        return len(self.ranking.thresholds) == 1

    @cached_property
    def event_share(self) -> float:
        """Among the tested rows."""
        return self.tested.mean(self.tested.observed)

    @cached_property
    def table_share(self) -> float:
        """The share of events among all rows, which the final model's probabilities reflect."""
        data = self.plan.data
        return float(np.average(data.target.codes == self.event, weights=data.weights))

    @cached_property
    def training_share(self) -> float:
        """The share of events that the held-out probabilities reflect."""
        if not self.is_fitted:
            return self.table_share
        shares = baseline_predictions(self.plan.data, self.plan.splits).test
        return self.tested.mean(shares if shares.ndim == 1 else shares[:, self.event])

    @property
    def labels(self) -> tuple[str, str]:
        """The names of the non-event and of the event."""
        classes = self.plan.data.classes
        return (classes[0] if len(classes) == 2 else f"not {classes[self.event]}"), classes[self.event]

    @property
    def probability_obstacle(self) -> str | None:
        """Why the scores cannot be read as chances of the event, to follow the model's name."""
        if self.sign < 0:
            return "falls as the event grows likelier, so its values are not probabilities of the event"
        return None if self.is_probability else "gives scores, not probabilities"


def remembered(memory: dict[object, Any], key: object, make: Callable[[], T]) -> T:
    """`make()`, kept for the next call so that moving a threshold repeats no other work."""
    value: T | None = memory.pop(key, None)
    memory[key] = value = make() if value is None else value
    for oldest in list(memory)[:-_MOST_REMEMBERED]:
        memory.pop(oldest, None)
    return value


def usable_models(result: Assessment) -> list[str]:
    return [name for name, held_out in result.held_out.items() if not held_out.failure]


def chosen_model(result: Assessment, decisions: Decisions) -> str:
    """The model that the decisions name, or else the recommended one. For any kind of outcome."""
    if decisions.model is not None:
        result.require(decisions.model)
        if failure := result.held_out[decisions.model].failure:
            raise InputError(f"{decisions.model} {failure}. Choose another model.")
        return decisions.model
    return recommended_model(result)


def recommended_model(result: Assessment, **judging: Any) -> str:
    """The verdict's choice under these settings; where it has none, the first model that did not fail."""
    if not (usable := usable_models(result)):
        raise InputError(_ALL_FAILED)
    memory, key = _MEMORY.setdefault(result, {}), repr(sorted(judging.items()))
    return remembered(memory, key, lambda: result.verdict(**judging).recommended or usable[0])


def obstacle(result: Assessment) -> str | None:
    """Why no model of the run can have a cut-off, if none can."""
    data = result.data
    if not data.classes:
        return f"The outcome '{data.outcome}' is a number, so there is no cut-off to choose."
    if not usable_models(result):
        return _ALL_FAILED
    if np.ptp(data.target.codes[result.plan.splits.test.rows]) == 0:
        return "The test rows hold only one class, so no cut-off can be judged. Test on rows of both."
    return None


def default_event(result: Assessment) -> str:
    """Of three or more classes, the rarest that was tested."""
    target = result.data.target
    tested = np.bincount(target.codes[result.plan.splits.test.rows], minlength=len(target.classes))
    return target.classes[int(np.where(tested > 0, target.counts, np.inf).argmin())]


def scored_for(result: Assessment, decisions: Decisions) -> Scored:
    model, event = chosen_model(result, decisions), _event(result, decisions.event)
    return remembered(_MEMORY.setdefault(result, {}), (model, event), lambda: _scored(result, model, event))


def _event(result: Assessment, label: str | None) -> int:
    data = result.data
    if data.kind != "multiclass":
        return 1
    label = default_event(result) if label is None else label
    if label not in data.classes:
        raise InputError(unknown("class", label, data.classes))
    if data.classes.index(label) not in data.target.codes[result.plan.splits.test.rows]:
        raise InputError(f"No test row is '{label}', so its cut-off cannot be judged. Choose another class.")
    return data.classes.index(label)


def _scored(result: Assessment, model: str, event: int) -> Scored:
    data, tests, held_out = result.data, result.plan.splits.test, result.held_out[model]
    predictions, score, rows = held_out.predictions, held_out.score, tests.rows
    scores, apparent = (
        values if values.ndim == 1 else values[:, event]
        for values in (predictions.test, predictions.apparent)
    )
    sign = 1 if score is None or score.higher_is_positive or not data.classes else -1
    if score and sign < 0:
        # Negating is exact, as 1 - p is not, so a threshold returns to the user's scale unharmed.
        scores = -replace(score, higher_is_positive=True).values(data)[rows]
    elif data.classes and np.ptp(apparent) == 0:
        # A constant fitted without a row leans away from that row's class, and would rank worse than chance.
        scores = np.full(len(rows), apparent[0])
    times = np.bincount(rows)[rows]
    tested = Tested(
        observed=(data.target.codes[rows] == event) * 1.0 if data.classes else data.target.values[rows],
        scores=scores,
        rows=rows,
        splits=tests.owners,
        times=times,
        weights=(1 if data.weights is None else data.weights[rows]) / times,
        groups=None if data.units is None else data.units[rows],
    )
    return Scored(result.plan, model, tested, event, sign, predictions.is_probability and sign > 0, not score)
