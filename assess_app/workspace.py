"""One visitor's work: the table, the plan, the result and the choices made on it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from assess_core.data.dataset import Dataset
from assess_core.engine.plan import Plan, make_plan
from assess_core.examples import Example
from assess_core.models.candidates import Model, Score
from assess_core.models.catalogue import CATALOGUE, default_models
from assess_core.resampling import Scheme
from assess_core.tables import Table

if TYPE_CHECKING:
    from assess_app.jobs import Job
    from assess_core.assessment import Assessment

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Source:
    """Where a table came from: an upload (`table`, `content`), an example, or a study (neither)."""

    name: str
    frame: pd.DataFrame
    table: Table | None = None
    content: bytes | None = None
    """The file itself, to be read again with other options."""
    example: Example | None = None


@dataclass(frozen=True)
class Request:
    """What the Plan page asks for."""

    models: tuple[Model, ...] = ()
    scheme: Scheme | None = None
    """None is the recommended one."""
    seed: int = 0


@dataclass(eq=False)
class Workspace:
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    source: Source | None = None
    test_source: Source | None = None
    data: Dataset | None = None
    scores: tuple[Score, ...] = ()
    request: Request = field(default_factory=Request)
    result: "Assessment | None" = None
    result_source: Source | None = None
    """The table behind `result`, which a later upload does not change."""
    judging: dict[str, Any] = field(default_factory=dict)
    """Compare's settings, as arguments for `result.verdict` and `result.after_selection`."""
    decisions: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, Any] = field(default_factory=dict)
    """What other jobs and pages have computed, by name. Emptied by a new table."""
    choices: dict[str, Any] = field(default_factory=dict)
    """The values of the widgets that use `widgets.kept`."""
    edition: str = field(default_factory=lambda: secrets.token_hex(4))
    """Part of every kept widget's key, so that a new table starts them afresh."""
    job: "Job | None" = None
    _result_inputs: object = None
    _planned: tuple[object, Plan] | None = None

    def use_table(self, source: Source, data: Dataset | None, scores: tuple[Score, ...] = ()) -> None:
        """Start on a new table. An earlier result stays, marked stale, until the next run."""
        self.source, self.test_source, self.data, self._planned = source, None, None, None
        self.outputs, self.choices, self.edition = {}, {}, secrets.token_hex(4)
        self.request, self.scores = Request(), scores
        if data is not None:
            self.use_data(data, scores)

    def use_data(self, data: Dataset, scores: tuple[Score, ...] = ()) -> None:
        """Take new roles for the same table, keeping as much of the plan as still applies."""
        earlier, self.data, self.scores = self.data, data, scores
        can_fit = bool(set(data.predictors) - {score.column for score in scores})
        could_fit = earlier is not None and bool(earlier.predictors)
        if not can_fit:
            scored = {score.column for score in scores}
            staying = (model for model in self.request.models if model.columns and scored >= {*model.columns})
            self.request = replace(self.request, models=tuple(staying))
        elif earlier is None or earlier.kind != data.kind or not (could_fit or self.request.models):
            keys = default_models(data.kind, data.n_rows)
            self.request = Request(tuple(Model(key, name=CATALOGUE[key].label) for key in keys))

    def use_study(self, source: Source, result: "Assessment", decisions: dict[str, Any]) -> None:
        """Take up a saved run as if it had just finished."""
        plan = result.plan
        self.use_table(
            source, result.data, tuple(item for item in plan.candidates if isinstance(item, Score))
        )
        scored = {score.column for score in self.scores}
        every = tuple(name for name in result.data.predictors if name not in scored)
        models = (
            replace(model, columns=None) if model.columns in (every, ()) else model for model in plan.models
        )
        self.request = Request(tuple(models), plan.scheme, plan.seed)
        self._planned = (self.inputs, plan)
        self.use_result(result, source, self.inputs)
        self.decisions = decisions

    def use_result(self, result: "Assessment", source: Source | None, inputs: object) -> None:
        earlier = self.result
        if earlier is None or source is not self.result_source or earlier.data.classes != result.data.classes:
            self.decisions = {}
        if self.decisions.get("model") not in (None, *result.names):
            # A threshold belongs to the scale of its model; a rule, such as costs, carries over.
            self.decisions = self.decisions | {"model": None, "threshold": None}
        self.result, self.result_source, self._result_inputs, self.judging = result, source, inputs, {}

    def remembered(self, name: str, basis: tuple[object, ...], compute: Callable[[], Value]) -> Value:
        """Computed again only when `basis` changes. It stays with this visitor."""
        earlier, value = self.outputs.get(name, (None, None))
        if earlier != basis:
            value = compute()
            self.outputs[name] = (basis, value)
        kept: Value = value
        return kept

    def add_model(self, model: Model) -> None:
        """Add a model to the plan, in place of any of the same name."""
        others = (other for other in self.request.models if other.name != model.name)
        self.request = replace(self.request, models=(*others, model))

    @property
    def inputs(self) -> object:
        """Everything that a run depends on."""
        return self.source, self.test_source, self.data and self.data.roles, self.scores, self.request

    @property
    def is_stale(self) -> bool:
        return self.result is not None and self._result_inputs != self.inputs

    def plan(self) -> Plan:
        """The current plan, split once. Raises InputError where it cannot work."""
        assert self.data is not None
        if self._planned is None or self._planned[0] != self.inputs:
            request = self.request
            plan = make_plan(self.data, [*request.models, *self.scores], request.scheme, seed=request.seed)
            self._planned = (self.inputs, plan)
        return self._planned[1]
