"""All that a visitor has chosen, as one frozen value. An edit makes a new one, or raises InputError."""

import io
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from assess_core.data.arguments import PROPOSED, Roles
from assess_core.data.cohort import Cohort
from assess_core.data.dataset import Dataset
from assess_core.data.roles import RolesAndScores
from assess_core.data.source import Source
from assess_core.engine.plan import Plan
from assess_core.examples import Example
from assess_core.memory import remembered
from assess_core.models.candidates import Candidate, Model, Ready, Score
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.default import default_models
from assess_core.models.predicted import Predicted
from assess_core.outcomes import Kind, Prediction
from assess_core.reading import ReadOptions, Table, read_table
from assess_core.resampling import Scheme
from assess_core.study.decisions import Decisions
from assess_core.wording import unused


@dataclass(frozen=True, eq=False)
class File:
    """An upload with the overrides for reading it, or a table that came ready in an example or a study."""

    name: str
    content: bytes | pd.DataFrame
    options: ReadOptions = field(default_factory=ReadOptions)
    example: Example | None = None
    saved_plan: Plan | None = None
    saved_source: Source | None = None
    notes: tuple[str, ...] = ()
    """What was assumed in making a table of predictions."""
    made_by: "Import | None" = None
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    """The same however the file is read."""

    @cached_property
    def table(self) -> Table | None:
        if isinstance(self.content, pd.DataFrame):
            return None
        return read_table(self.opened(), name=self.name, **self.overrides)

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame if self.table else pd.DataFrame(self.content, copy=False)

    @property
    def sheet(self) -> str | None:
        return self.table.options.sheet if self.table else None

    @property
    def identity(self) -> tuple[str, str | None]:
        """Tells one table from another, but not one reading of it from another."""
        return self.token, self.sheet

    @property
    def overrides(self) -> dict[str, Any]:
        """The options for reading it that were set by hand."""
        return {name: value for name, value in asdict(self.options).items() if value is not None}

    def opened(self) -> io.BytesIO:
        assert isinstance(self.content, bytes)
        return io.BytesIO(self.content)

    @remembered(2)
    def dataset(self, roles: Roles, test: "File | None", *, proposes: bool) -> Dataset:
        """A study's own dataset is used for as long as its roles and its test rows are."""
        if self.saved_plan:
            saved = self.saved_plan.data
            has_its_test_rows = test.token == self.token if test else not saved.first_test_row
            if roles == saved.asked and has_its_test_rows:
                return saved
        roles = replace(roles, kind=roles.named_kind or (PROPOSED if proposes else None))
        return Dataset(self.frame, test=test.frame if test else None, **roles.arguments)


@dataclass(frozen=True, eq=False)
class Import:
    """A file of predictions, and what the user has said of its layout."""

    file: File
    given: Mapping[str, str] = field(default_factory=dict)
    earlier: "Choices | None" = None
    """The table that it joins, if it does not stand alone."""


@dataclass(frozen=True)
class Question:
    """What decisions are made for."""

    token: str
    sheet: str | None
    outcome: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Choices:
    file: File
    roles: Roles
    scores: tuple[Ready, ...] = ()
    test: File | None = None
    outcome_is_guessed: bool = False
    picked: Mapping[Kind, tuple[Model, ...]] = field(default_factory=dict)
    """The models for each kind of outcome, once they are not the default ones."""
    scheme: Scheme | None = None
    """None is the recommended one."""
    seed: int = 0
    decided: Mapping[Question, Decisions] = field(default_factory=dict)
    cohorts: Mapping[Question, Cohort] = field(default_factory=dict)
    """The second file on which each question's model is validated."""
    candidates: tuple[Candidate, ...] = field(init=False)
    """The models that the roles allow, then the scores, each under a name of its own."""
    question: Question = field(init=False)

    def __post_init__(self) -> None:
        data = self.data
        candidates = list[Candidate](self._allowed_models())
        taken = [model.name for model in candidates]
        for score in self.scores:
            if isinstance(score, Score) and data.target.offers(Prediction.MEAN):
                score = Score(score.column, name=score.name)  # A number has no event to point to.
            score.values(data)  # Refuses a column that cannot be a score.
            candidates.append(replace(score, name=unused(score.name, taken)))
        object.__setattr__(self, "candidates", tuple(candidates))
        object.__setattr__(self, "question", Question(*self.file.identity, data.outcome, data.classes))

    @property
    def data(self) -> Dataset:
        # Predictions that were made elsewhere were made for a kind of outcome already.
        return self.file.dataset(self.roles, self.test, proposes=not self.imported)

    @property
    def imported(self) -> tuple[Predicted, ...]:
        return tuple(score for score in self.scores if isinstance(score, Predicted))

    @property
    def models(self) -> tuple[Model, ...]:
        return tuple(item for item in self.candidates if isinstance(item, Model))

    @property
    def inputs(self) -> object:
        """Everything that a run depends on."""
        return self.file, self.test, self.roles, self.candidates, self.scheme, self.seed

    @property
    def source(self) -> Source:
        if self.file.table:
            return Source.of(self.file.name, self.file.table, self.test.table if self.test else None)
        return self.file.saved_source or Source(self.file.name)

    def predicts(self, file: File, outcome: str) -> bool:
        """Whether these are choices about that column of that table."""
        return self.file.identity == file.identity and self.roles.outcome == outcome

    @property
    def roles_and_scores(self) -> RolesAndScores:
        return RolesAndScores(self.roles, tuple(name for score in self.scores for name in score.columns))

    def with_roles(
        self, wanted: RolesAndScores, file: File | None = None, test: File | None = None
    ) -> "Choices":
        """`file` and `test` are new readings of the same tables."""
        staying = [score for score in self.scores if set(score.columns) <= set(wanted.scores)]
        known = {name for score in self.scores for name in score.columns}
        # Beside imported predictions, a further column is one more model's.
        new = Predicted if self.imported or wanted.roles.fold else Score
        # A scheme that was picked before there was a time or a fold column would ignore it.
        keeps_scheme = wanted.roles.time in (None, self.roles.time) and wanted.roles.fold == self.roles.fold
        return replace(
            self,
            file=file or self.file,
            test=test or self.test,
            roles=wanted.roles,
            scores=(*staying, *(new(name) for name in wanted.scores if name not in known)),
            outcome_is_guessed=self.outcome_is_guessed and wanted.roles.outcome == self.roles.outcome,
            scheme=self.scheme if keeps_scheme else None,
        )

    def remembering(self, earlier: "Choices") -> "Choices":
        """With what was decided for other questions, which a stale run still needs."""
        decided, cohorts = {**earlier.decided, **self.decided}, {**earlier.cohorts, **self.cohorts}
        return replace(self, decided=decided, cohorts=cohorts)

    def succeeding(self, earlier: "Choices") -> "Choices":
        """For a new version of a table. With the same outcome, the decisions and the cohort pass on."""
        old, new = earlier.question, self.question
        if (old.outcome, old.classes) != (new.outcome, new.classes):
            return self.remembering(earlier)
        decided = {new: earlier.decided.get(old, Decisions())}
        cohorts = {new: earlier.cohorts[old]} if old in earlier.cohorts else {}
        return replace(self, decided=decided, cohorts=cohorts).remembering(earlier)

    def with_models(self, models: Iterable[Model]) -> "Choices":
        return replace(self, picked={**self.picked, self.data.kind: tuple(models)})

    def with_another(self, model: Model) -> "Choices":
        """Under another name, if its own is taken."""
        taken = [*(item.name for item in self.candidates), *(each.label for each in CATALOGUE.values())]
        return self.with_models([*self.models, replace(model, name=unused(model.name, taken))])

    def _allowed_models(self) -> Iterable[Model]:
        data, saved = self.data, self.file.saved_plan
        scored = set(self.roles_and_scores.scores)
        usable = {*data.predictors, *scored}
        if saved:  # A model made in Python may use columns that were never predictors.
            named = {name for model in saved.models for name in model.columns or ()}
            usable |= named - {*saved.data.predictors, data.outcome} - set(saved.given_columns)
        picked = self.picked.get(data.kind)
        if picked is None:
            picked = tuple(Model(key, name=CATALOGUE[key].label) for key in default_models(data))
        for model in picked:
            if not model.columns:
                if set(data.predictors) - scored:
                    yield model
            elif left := [name for name in model.columns if name in usable]:
                yield replace(model, columns=left)
