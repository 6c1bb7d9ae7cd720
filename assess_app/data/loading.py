"""Taking in a table, a study or a test file, and reading one again. A failure changes nothing."""

from dataclasses import replace
from typing import Any

from assess_app.choices import Choices, File
from assess_app.workspace import Notice, Run, Waiting, Workspace
from assess_core.data.arguments import Roles
from assess_core.data.guess import guess_outcome
from assess_core.errors import InputError, NoOutcomeError
from assess_core.examples import Example
from assess_core.models.candidates import Score
from assess_core.outcomes.reading import outcome_choices
from assess_core.reading import ReadOptions
from assess_core.study.decisions import Decisions

FILE_TO_SCORE = "deliver.file"
"""Its name among a workspace's views."""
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
        study = load_study(file.opened())
        _ = study.verdict  # Refuses decisions that the pages could not show.
    except InputError as error:
        raise InputError(f"{file.name} cannot be opened. {error}") from None
    plan, data = study.result.plan, study.data
    name = study.source.name if study.source else file.name
    first = data.first_test_row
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
    file = choices.file
    title = f"{file.name}, sheet {file.sheet}" if file.sheet else file.name
    if workspace.steps:
        choices = choices.remembering(workspace.choices)
    notice = f"{title} has taken the place of your earlier table."
    if run is None:
        notice += " Its roles and plan start afresh."
    workspace.edit(f"loading {title}", choices, notice=notice, run=run)
    workspace.view.clear()
    workspace.waiting = None


def take(workspace: Workspace, arrival: Waiting) -> None:
    """Start on a new table or test file or, if it cannot be used yet, keep it waiting with the cause."""
    try:
        frame = arrival.file.frame
        arrival = replace(arrival, is_read=True)
        is_guessed = arrival.outcome is None
        if arrival.is_test:
            use_test_file(workspace, arrival.file)
        elif not (is_guessed and _take_as_corrected(workspace, arrival.file)):
            arrival = replace(arrival, outcome=arrival.outcome or guess_outcome(frame))
            roles = Roles(str(arrival.outcome))
            start_on(workspace, Choices(arrival.file, roles, outcome_is_guessed=is_guessed))
    except InputError as error:
        lacks_outcome = isinstance(error, NoOutcomeError)
        workspace.waiting = replace(arrival, problem=str(error), can_be_scored=lacks_outcome)


def _take_as_corrected(workspace: Workspace, file: File) -> bool:
    """A file with the same columns keeps the roles, the plan and the decisions, if they still suit it."""
    if not workspace.steps:
        return False
    earlier = workspace.choices
    if set(file.frame.columns) != set(earlier.file.frame.columns):
        return False
    try:
        carried = _carried_over(earlier, _read_like(file, earlier.file)).succeeding(earlier)
    except InputError:
        return False
    notice = f"{file.name} has the same columns, so your roles, plan and decisions are kept."
    _edit_rows(workspace, f"loading {file.name}", carried, notice)
    workspace.waiting = None
    return True


def _read_like(file: File, earlier: File) -> File:
    """With the types, the missing codes and the spellings that were settled for an earlier file."""
    settled = {name: value for name, value in _some(earlier.options, *_SHARED_WITH_TEST).items() if value}
    return replace(file, options=replace(file.options, **settled)) if settled else file


def take_test_file(workspace: Workspace, file: File) -> None:
    """A test file's values are read in the way that was set for the main file."""
    main = workspace.choices.file
    settled = _some(main.options, "decimal", "thousands", *_SHARED_WITH_TEST)
    if main.table:
        settled |= _some(main.table.options, "day_first", "earliest_year")
    take(workspace, Waiting(replace(file, options=ReadOptions(**settled)), is_test=True))


def use_test_file(workspace: Workspace, file: File | None) -> None:
    """The scheme goes back to the recommended one, which is to judge by a test file where there is one."""
    earlier = workspace.choices
    notice = f"{earlier.test.name} is no longer used." if earlier.test and not file else ""
    changed = replace(_with_other_test_rows(earlier, file), scheme=None)
    _edit_rows(workspace, "the change of test file", changed, notice)
    workspace.waiting = None


def _with_other_test_rows(choices: Choices, file: File | None) -> Choices:
    roles = choices.roles_and_scores.renumbered(len(choices.file.frame)).roles
    return replace(choices, test=file, roles=roles)


def _edit_rows(workspace: Workspace, label: str, changed: Choices, notice: str = "") -> None:
    """An edit after which the rows may have other numbers."""
    by_number = (mend for mend in workspace.choices.roles.mends if mend.last_row)
    if any(mend not in changed.roles.mends for mend in by_number):
        notice = f"{notice} {_RENUMBERED}".strip()
    workspace.edit(label, changed, notice=notice)


def keep_for_scoring(workspace: Workspace, file: File) -> None:
    workspace.view[FILE_TO_SCORE] = file
    workspace.waiting = None
    workspace.notice = Notice(f"{file.name} will be scored on Deliver, under 'Score a new file'.")


def read_again(workspace: Workspace, file: File, options: ReadOptions) -> None:
    """Read a file with other overrides, keeping the roles and the plan if its outcome is still there."""
    if file.table and options.sheet != file.options.sheet:
        options = _without_types_of_absent_columns(file, options)
    choices, fresh = workspace.choices, replace(file, options=options)
    is_another_sheet = fresh.sheet != file.sheet
    notice = f"The sheet {fresh.sheet} is now in use." if is_another_sheet else ""
    visits = [step for step in workspace.steps if step.choices.file.identity == fresh.identity]
    if file is choices.test:
        has_same_rows = len(fresh.frame) == len(file.frame) and not is_another_sheet
        changed = replace(choices, test=fresh) if has_same_rows else _with_other_test_rows(choices, fresh)
        _edit_rows(workspace, "the reading of the test file", changed)
    elif is_another_sheet and visits:
        resumed = replace(visits[-1].choices, decided=choices.decided)
        notice += " It is as you left it."
        workspace.edit("the change of sheet", resumed, notice=notice, run=visits[-1].run)
    elif choices.roles.outcome in fresh.frame.columns:
        _edit_rows(workspace, "the reading of the file", _carried_over(choices, fresh), notice)
    else:
        take(workspace, Waiting(fresh))


def _without_types_of_absent_columns(file: File, options: ReadOptions) -> ReadOptions:
    """A type that was set for a column of one sheet must not bar the way to another."""
    if not options.types:
        return options
    columns = replace(file, options=replace(options, types=None)).frame.columns
    types = {name: kind for name, kind in options.types.items() if name in columns}
    return replace(options, types=types or None)


def _carried_over(choices: Choices, fresh: File) -> Choices:
    file, outcome = choices.file, choices.roles.outcome
    wanted = choices.roles_and_scores.forgetting(list(file.frame.columns.difference(fresh.frame.columns)))
    if (len(file.frame), file.identity) != (len(fresh.frame), fresh.identity):
        wanted = wanted.renumbered(0)
    if outcome_choices(file.frame[outcome]) != outcome_choices(fresh.frame[outcome]):
        wanted = wanted.predicting(None, None)
    test, shared = choices.test, _some(fresh.options, *_SHARED_WITH_TEST)
    if test and _some(test.options, *_SHARED_WITH_TEST) != shared:
        test = replace(test, options=replace(test.options, **shared))
    return choices.with_roles(wanted, fresh, test)


def _some(options: ReadOptions, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}
