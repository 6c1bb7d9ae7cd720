"""One visitor's work: their choices, the run that they led to, and the way back. No Streamlit here."""

import secrets
import threading
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from assess_app.choices import Choices, File
from assess_core.data.cohort import Cohort
from assess_core.engine.cost import Cost, cost_of
from assess_core.engine.plan import Sketch, sketch_plan
from assess_core.memory import remembered
from assess_core.study.decisions import Decisions

if TYPE_CHECKING:
    from assess_app.jobs import Job
    from assess_core.assessment import Assessment
    from assess_core.study.study import Study

MOST_STEPS = 50


@dataclass(frozen=True, eq=False)
class Run:
    choices: Choices
    result: "Assessment"
    is_partial: bool = False
    """Whether it was taken before the end of its job."""

    @property
    def unfinished(self) -> list[str]:
        """The models that were still being fitted when this result was taken."""
        return [item.name for item in self.choices.candidates if item.name not in self.result.predictions]

    @remembered(1)
    def study(self, decisions: Decisions, cohort: Cohort | None) -> "Study":
        # These load scikit-learn, which a page without a result has no need of.
        from assess_core.study.carrying import carried_to
        from assess_core.study.study import Study

        carried = carried_to(self.result, decisions).to_mapping()
        return Study(self.result, carried, source=self.choices.source).with_cohort(cohort)


@dataclass(frozen=True, eq=False)
class Step:
    label: str
    """What was changed, to follow 'Undid'."""
    choices: Choices
    run: Run | None


@dataclass(eq=False)
class Notice:
    text: str
    is_error: bool = False
    offers: str | None = None
    """Undo or Redo."""
    page: str | None = None
    """Where it was first shown. It goes when that page is left."""


@dataclass(frozen=True)
class Waiting:
    """A file that cannot be used yet. Earlier work stays in use meanwhile."""

    file: File
    is_test: bool = False
    outcome: str | None = None
    is_read: bool = False
    problem: str = ""
    can_be_scored: bool = False


@dataclass(eq=False)
class Workspace:
    steps: tuple[Step, ...] = ()
    """The last is in force."""
    undone: tuple[Step, ...] = ()
    view: dict[str, Any] = field(default_factory=dict)
    """How the pages are set to look at the work. None of it changes what is run or delivered."""
    waiting: Waiting | None = None
    notice: Notice | None = None
    job: "Job | None" = None
    taken: object = None
    """The last of the job's partial values that was taken in."""
    computed: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(16))
    """What jobs other than runs have returned."""
    started: set[Hashable] = field(default_factory=set)
    """The hashes of their keys while they run, and after they are cancelled or fail."""
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    lock: threading.RLock = field(default_factory=threading.RLock)
    """A script that has been told to stop may still be making its edit when the next one starts."""
    _planned: tuple[object, Sketch] | None = None

    @property
    def choices(self) -> Choices:
        return self.steps[-1].choices

    @property
    def run(self) -> Run | None:
        return self.steps[-1].run if self.steps else None

    @property
    def study(self) -> "Study":
        """The run, even a stale one, with the decisions that were made for its own outcome."""
        assert self.run is not None
        choices, question = self.choices, self.run.choices.question
        return self.run.study(choices.decided.get(question, Decisions()), choices.cohorts.get(question))

    @property
    def is_stale(self) -> bool:
        return self.run is not None and self.run.choices.inputs != self.choices.inputs

    @property
    def is_up_to_date(self) -> bool:
        """Whether the plan in force has been run to its end."""
        return self.run is not None and not (self.is_stale or self.run.unfinished)

    def sketch(self) -> Sketch:
        """Of the current plan. Raises InputError where it cannot work."""
        choices = self.choices
        if self.run and self.is_up_to_date:
            return self.run.result.plan.sketch
        if self._planned is None or self._planned[0] != choices.inputs:
            sketch = sketch_plan(choices.data, choices.candidates, choices.scheme, seed=choices.seed)
            self._planned = (choices.inputs, sketch)
        return self._planned[1]

    def cost(self) -> Cost:
        """Of running the current plan. Raises InputError where it cannot work, or would not fit in memory."""
        sketch, earlier = self.sketch(), self.run_to_reuse()
        cost = cost_of(sketch, earlier=earlier.result.plan if earlier else None)
        cost.require_room()
        return cost

    def run_to_reuse(self) -> Run | None:
        """The one whose fits the next run need not make again."""
        return self.finished_run(self.choices) or self.run

    def edit(self, label: str, choices: Choices, *, notice: str = "", run: Run | None = None) -> None:
        """Put new choices in force. An edit that discards work, or does more than was asked, has a notice."""
        if self.steps and not run and choices == self.choices:
            return
        self.notice = Notice(notice, offers="Undo") if notice and self.steps else None
        step = Step(label, choices, run or self.run)
        self.steps, self.undone = (*self.steps, step)[-MOST_STEPS:], ()

    def decide(self, label: str, **changes: Any) -> None:
        """Several moves of one control in a row are undone together."""
        assert self.run is not None
        decided = {**self.choices.decided, self.run.choices.question: self.study.decide(**changes).given}
        self.edit(label, replace(self.choices, decided=decided))
        if len(self.steps) > 2 and self.steps[-2].label == self.steps[-1].label == label:
            self.steps = (*self.steps[:-2], self.steps[-1])

    def validate_on(self, cohort: Cohort | None) -> None:
        assert self.run is not None
        question, earlier = self.run.choices.question, self.study.cohort
        cohorts = {key: each for key, each in self.choices.cohorts.items() if key != question}
        if cohort:
            cohorts[question] = cohort
        notice = f"{earlier.name} is no longer used." if earlier else ""
        self.edit("the change of cohort", replace(self.choices, cohorts=cohorts), notice=notice)

    def finished_run(self, choices: Choices) -> Run | None:
        """One that Undo or Redo could bring back, and that was made from the same inputs."""
        runs = (step.run for step in (*reversed(self.steps), *self.undone) if step.run)
        finished = (run for run in runs if not run.is_partial)
        return next((run for run in finished if run.choices.inputs == choices.inputs), None)

    def land(self, run: Run) -> None:
        """A run joins the steps that asked for it, so undoing them also brings back the results before it."""
        if run.is_partial:
            run = self.finished_run(run.choices) or run

        def joined(step: Step) -> Step:
            return replace(step, run=run) if step.choices.inputs == run.choices.inputs else step

        self.steps, self.undone = tuple(map(joined, self.steps)), tuple(map(joined, self.undone))
        if (self.run is None or self.is_stale) and all(step.run is not run for step in self.undone):
            self.edit("the run", self.choices, run=run)

    def undo(self) -> None:
        if len(self.steps) > 1:
            self.steps, self.undone = self.steps[:-1], (*self.undone, self.steps[-1])
            self.notice = Notice(f"Undid {self.undone[-1].label}.", offers="Redo")

    def redo(self) -> None:
        if self.undone:
            self.steps, self.undone = (*self.steps, self.undone[-1]), self.undone[:-1]
            self.notice = Notice(f"Redid {self.steps[-1].label}.", offers="Undo")

    def forget_the_way_back(self) -> None:
        with self.lock:
            self.steps, self.undone = self.steps[-1:], ()

    def copy(self) -> "Workspace":
        """For a duplicated tab. Steps never change, so they can be shared, and both tabs await one job."""
        with self.lock:
            twin = Workspace(self.steps, self.undone, dict(self.view), self.waiting, job=self.job)
            twin.started = set(self.started)
        if twin.job:
            twin.job.awaited_by.add(twin.token)
        return twin
