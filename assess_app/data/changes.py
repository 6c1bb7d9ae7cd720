"""Every change to the table and its roles. One that fails raises InputError and changes nothing."""

import io
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assess_app.choices import Choices, File
from assess_app.workspace import Notice, Run, Waiting, Workspace
from assess_core.data.arguments import Roles
from assess_core.data.checks import Finding, Fix
from assess_core.data.guess import guess_outcome
from assess_core.data.mends import Mend
from assess_core.data.profile import mend_effects
from assess_core.data.roles import RolesAndScores, now_having
from assess_core.errors import InputError, NoOutcomeError
from assess_core.examples import Example
from assess_core.models.candidates import Score
from assess_core.models.effort import with_log_twins
from assess_core.outcomes.reading import outcome_choices
from assess_core.reading import ReadOptions
from assess_core.study.decisions import Decisions
from assess_core.wording import listed

_SHARED_WITH_TEST = ("missing", "merge_spellings", "types")
_RENUMBERED = "The rows have other numbers now, so those that were left out by number are back in use."


def load_example(workspace: Workspace, example: Example) -> None:
    file = File(example.title, example.load(), example=example)
    choices = Choices(file, example.roles, tuple(map(Score, example.scores)))
    start_on(workspace, replace(choices, decided={choices.question: Decisions(cases=example.cases)}))


def load_upload(workspace: Workspace, file: File) -> None:
    if file.name.lower().endswith(".assess"):
        _open_study(workspace, file)
    else:
        take(workspace, Waiting(file))


def _open_study(workspace: Workspace, file: File) -> None:
    from assess_core.study.study import load_study

    try:
        assert isinstance(file.content, bytes)
        study = load_study(io.BytesIO(file.content))
        _ = study.verdict  # Refuses decisions that the pages could not show.
    except InputError as error:
        raise InputError(f"{file.name} cannot be opened. {error}") from None
    plan, data = study.result.plan, study.data
    name, first = study.source.name if study.source else file.name, data.first_test_row
    main = File(name, data.unmended.iloc[:first], saved_plan=plan, saved_source=study.source)
    test = File("The test file", data.unmended.iloc[first:], token=main.token) if first else None
    every = tuple(name for name in data.predictors if name not in plan.given_columns)
    models = (replace(each, columns=None) if each.columns in (every, ()) else each for each in plan.models)
    choices = Choices(main, data.asked, tuple(plan.scores), test, scheme=plan.scheme, seed=plan.seed)
    cohorts = {choices.question: study.cohort} if study.cohort else {}
    choices = replace(choices.with_models(models), decided={choices.question: study.given}, cohorts=cohorts)
    start_on(workspace, choices, Run(choices, study.result))


def read_afresh(workspace: Workspace) -> None:
    choices = workspace.choices
    afresh = replace(choices, file=replace(choices.file, saved_plan=None))
    workspace.edit("reading the table afresh", afresh)


def start_on(workspace: Workspace, choices: Choices, run: Run | None = None) -> None:
    """Another table. An earlier run stays, marked stale, with its decisions."""
    title = choices.file.name + (f", sheet {sheet}" if (sheet := choices.file.sheet[1]) else "")
    decided = {**(workspace.choices.decided if workspace.steps else {}), **choices.decided}
    cohorts = {**(workspace.choices.cohorts if workspace.steps else {}), **choices.cohorts}
    notice = f"{title} has taken the place of your earlier table. Its roles and plan start afresh."
    workspace.edit(
        f"loading {title}", replace(choices, decided=decided, cohorts=cohorts), notice=notice, run=run
    )
    workspace.view.clear()
    workspace.waiting = None


def take(workspace: Workspace, arrival: Waiting) -> None:
    """Start on a new table or test file or, if it cannot be used yet, keep it waiting with the cause."""
    try:
        frame, is_guessed = arrival.file.frame, arrival.outcome is None
        arrival = replace(arrival, is_read=True)
        if arrival.is_test:
            use_test_file(workspace, arrival.file)
        elif not (is_guessed and _take_as_corrected(workspace, arrival.file)):
            arrival = replace(arrival, outcome=arrival.outcome or guess_outcome(frame))
            roles = Roles(str(arrival.outcome))
            start_on(workspace, Choices(arrival.file, roles, outcome_is_guessed=is_guessed))
    except InputError as error:
        workspace.waiting = replace(
            arrival, problem=str(error), can_be_scored=isinstance(error, NoOutcomeError)
        )


def _take_as_corrected(workspace: Workspace, file: File) -> bool:
    """A file with the same columns keeps the roles, the plan and the decisions, if they still suit it."""
    if not workspace.steps or set(file.frame.columns) != set(
        (choices := workspace.choices).file.frame.columns
    ):
        return False
    try:
        carried = _carried_over(choices, _read_like(file, choices.file))
    except InputError:
        return False
    if carried.question[1:] == choices.question[1:]:
        decided = {**choices.decided, carried.question: choices.decided.get(choices.question, Decisions())}
        cohort = (
            {carried.question: choices.cohorts[choices.question]}
            if choices.question in choices.cohorts
            else {}
        )
        carried = replace(carried, decided=decided, cohorts={**choices.cohorts, **cohort})
    is_renumbered = any(each.last_row and each not in carried.roles.mends for each in choices.roles.mends)
    notice = f"{file.name} has the same columns, so your roles, plan and decisions are kept."
    workspace.edit(f"loading {file.name}", carried, notice=f"{notice} {_RENUMBERED * is_renumbered}".strip())
    workspace.waiting = None
    return True


def _read_like(file: File, earlier: File) -> File:
    """With the types, the missing codes and the spellings that were settled for an earlier file."""
    settled = {name: value for name, value in _some(earlier.options, *_SHARED_WITH_TEST).items() if value}
    return replace(file, options=replace(file.options, **settled)) if settled else file


def take_test_file(workspace: Workspace, file: File) -> None:
    """A test file's values are read in the way that was set for the main file."""
    main = workspace.choices.file
    options = ReadOptions(
        **_some(main.options, "decimal", "thousands", *_SHARED_WITH_TEST),
        **(_some(main.table.options, "day_first", "earliest_year") if main.table else {}),
    )
    take(workspace, Waiting(replace(file, options=options), is_test=True))


def use_test_file(workspace: Workspace, file: File | None) -> None:
    """The scheme goes back to the recommended one, which is to judge by a test file where there is one."""
    earlier = workspace.choices
    notice = f"{earlier.test.name} is no longer used." if earlier.test and not file else ""
    changed, lost = _with_test(earlier, file)
    workspace.edit(
        "the change of test file", replace(changed, scheme=None), notice=f"{notice} {lost}".strip()
    )
    workspace.waiting = None


def _with_test(choices: Choices, file: File | None) -> tuple[Choices, str]:
    roles = choices.roles_and_scores.renumbered(len(choices.file.frame)).roles
    return replace(choices, test=file, roles=roles), _RENUMBERED * (roles != choices.roles)


def keep_for_scoring(workspace: Workspace, file: File) -> None:
    workspace.view |= {"deliver.file": file}
    workspace.waiting = None
    workspace.notice = Notice(f"{file.name} will be scored on Deliver, under 'Score a new file'.")


def apply_fix(workspace: Workspace, fix: Fix) -> None:
    choices = workspace.choices
    if fix.adds_log_models:
        workspace.edit("the models on the log scale", choices.with_models(with_log_twins(choices.models)))
    elif fix.type:
        retype(workspace, dict.fromkeys(fix.columns, fix.type))
    elif fix.option and choices.file.table:
        turned_on: dict[str, Any] = {fix.option: True}
        read_again(workspace, choices.file, replace(choices.file.options, **turned_on))
    elif fix.kind:
        change_roles(workspace, choices.roles_and_scores.predicting(None, fix.kind, fix.order))
    else:
        wanted = choices.roles_and_scores.mending(fix.mends)
        change_roles(workspace, wanted.giving(fix.role, fix.columns) if fix.role else wanted)
    if workspace.choices is not choices and workspace.notice is None:
        workspace.notice = Notice(f"Done: {fix.label[0].lower()}{fix.label[1:]}.", offers="Undo")


def leave_as_is(workspace: Workspace, finding: Finding) -> None:
    """Undo what was applied, or answer yes to a question."""
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.leaving_as_is(finding.as_is))
    what = "undoing a fix" if finding.is_applied else "the answer"
    workspace.edit(what, after, notice="That is now taken as it is, and will not be raised again.")


def mend(workspace: Workspace, *mends: Mend) -> None:
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.mending(mends))
    effects = mend_effects(after.data)
    workspace.edit("the clean-up", after, notice=" ".join(effects[each] for each in mends[:3]))


def unmend(workspace: Workspace, mend: Mend) -> None:
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.unmending(mend))
    workspace.edit("the removal of a clean-up", after, notice="The clean-up is removed.")


def change_roles(workspace: Workspace, wanted: RolesAndScores) -> None:
    before = workspace.choices
    if wanted.roles.outcome != before.roles.outcome:
        # An outcome that is taken up again is predicted as it was before.
        for step in workspace.steps:
            if step.choices.question[:2] == (before.file.sheet, wanted.roles.outcome):
                was = step.choices.roles
                wanted = wanted.predicting(was.positive, was.named_kind, was.order)
    after = before.with_roles(wanted)
    workspace.edit("the change of roles", after, notice=_side_effects(before, after))


def _side_effects(before: Choices, after: Choices) -> str:
    """Nothing, where one column took another role and that was all."""
    was, now = (choices.roles_and_scores.by_column(choices.data) for choices in (before, after))
    moved = defaultdict(list)
    for name, role in now.items():
        if was.get(name, role) != role:
            moved[role].append(name)
    effects = []
    if sum(map(len, moved.values())) > 1:
        effects += [now_having(role, names) for role, names in moved.items()]
    staying = [model.name for model in after.models]
    if before.data.kind == after.data.kind and (
        gone := [model.name for model in before.models if model.name not in staying]
    ):
        effects.append(f"With no column left, {listed(gone)} left the plan.")
    if before.scheme != after.scheme:
        effects.append("The scheme is now the recommended one, which keeps time in order.")
    return " ".join(effects)


def read_again(workspace: Workspace, file: File, options: ReadOptions) -> None:
    """Read a file with other overrides, keeping the roles and the plan if its outcome is still there."""
    if file.table and options.types and options.sheet != file.options.sheet:
        # A type that was set for a column of one sheet must not bar the way to another.
        columns = replace(file, options=replace(options, types=None)).frame.columns
        options = replace(
            options, types={name: options.types[name] for name in options.types if name in columns} or None
        )
    choices, fresh = workspace.choices, replace(file, options=options)
    same_sheet = [step for step in workspace.steps if step.choices.file.sheet == fresh.sheet]
    notice = f"The sheet {fresh.sheet[1]} is now in use." if fresh.sheet != file.sheet else ""
    if file is choices.test:
        same_rows = len(fresh.frame) == len(file.frame) and not notice
        changed, lost = (replace(choices, test=fresh), "") if same_rows else _with_test(choices, fresh)
        workspace.edit("the reading of the test file", changed, notice=lost)
    elif notice and same_sheet:
        resumed, run = replace(same_sheet[-1].choices, decided=choices.decided), same_sheet[-1].run
        workspace.edit("the change of sheet", resumed, notice=f"{notice} It is as you left it.", run=run)
    elif choices.roles.outcome in fresh.frame.columns:
        changed = _carried_over(choices, fresh)
        if any(each.last_row and each not in changed.roles.mends for each in choices.roles.mends):
            notice = f"{notice} {_RENUMBERED}".strip()
        workspace.edit("the reading of the file", changed, notice=notice)
    else:
        take(workspace, Waiting(fresh))


def _carried_over(choices: Choices, fresh: File) -> Choices:
    file, outcome = choices.file, choices.roles.outcome
    wanted = choices.roles_and_scores.forgetting(list(file.frame.columns.difference(fresh.frame.columns)))
    if (len(file.frame), file.sheet) != (len(fresh.frame), fresh.sheet):
        wanted = wanted.renumbered(0)
    if outcome_choices(file.frame[outcome]) != outcome_choices(fresh.frame[outcome]):
        wanted = wanted.predicting(None, None)
    test, shared = choices.test, _some(fresh.options, *_SHARED_WITH_TEST)
    if test and _some(test.options, *_SHARED_WITH_TEST) != shared:
        test = replace(test, options=replace(test.options, **shared))
    return choices.with_roles(wanted, fresh, test)


def retype(workspace: Workspace, types: Mapping[str, str]) -> None:
    file = workspace.choices.file
    for finding in workspace.choices.data.applied:
        if finding.code == "numbers_as_text" and types.get(finding.columns[0]) == "category":
            leave_as_is(workspace, finding)
    mended = {each.column for each in workspace.choices.roles.mends if each.kind in ("merge", "types")}
    if file.table and mended.isdisjoint(types):
        # The file's own text still has what its first reading lost, such as leading zeros.
        read_again(workspace, file, replace(file.options, types={**(file.options.types or {}), **types}))
    else:
        mend(workspace, *(Mend("types", name, kind) for name, kind in types.items()))


def _some(options: ReadOptions, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}
