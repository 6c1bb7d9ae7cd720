"""Every change that the page makes to the workspace. One that fails raises InputError and changes nothing."""

import io
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from assess_app.text import literal
from assess_app.workspace import Source, Workspace
from assess_core.data.dataset import Roles
from assess_core.data.guess import guess_outcome
from assess_core.data.profile import outcome_choices
from assess_core.data.roles import Casting
from assess_core.errors import InputError
from assess_core.models.candidates import Score
from assess_core.tables import ReadOptions, read_table

_WAITING, _ASKED, _GUESS = "data.waiting", "data.asked", "data.guess"


@dataclass(frozen=True, eq=False)
class Upload:
    """A file on its way in. While it has a `problem` it waits, and earlier work stays in use."""

    name: str
    content: bytes
    options: ReadOptions
    is_test: bool = False
    source: Source | None = None
    """None until the file has been read."""
    outcome: str | None = None
    problem: str | None = None

    def read(self) -> Source:
        table = read_table(io.BytesIO(self.content), name=self.name, **asdict(self.options))
        return Source(self.name, table.frame, table, self.content)


def waiting(workspace: Workspace) -> Upload | None:
    return workspace.outputs.get(_WAITING)


def discard(workspace: Workspace) -> None:
    workspace.outputs.pop(_WAITING, None)


def in_use(workspace: Workspace, *, is_test: bool = False) -> Upload | None:
    """The file behind the table, with the overrides that were asked for; None for an example or a study."""
    source = workspace.test_source if is_test else workspace.source
    if source is None or source.content is None:
        return None
    options = workspace.outputs.get(f"{_ASKED}.{is_test}", ReadOptions())
    return Upload(source.name, source.content, options, is_test, source)


def outcome_is_guessed(workspace: Workspace) -> bool:
    return workspace.data is not None and workspace.outputs.get(_GUESS) == workspace.data.outcome


def casting(workspace: Workspace) -> Casting:
    assert workspace.data is not None
    return Casting(workspace.data.roles, tuple(score.column for score in workspace.scores))


def take(workspace: Workspace, upload: Upload) -> None:
    """Start on a new table or test file or, if it cannot be used yet, keep it waiting with the cause."""
    try:
        source = upload.source or upload.read()
        upload = replace(upload, source=source)
        if upload.is_test:
            _use(workspace, casting(workspace), _frames(workspace)[0], source.frame)
            workspace.test_source = source
        else:
            guess = None if upload.outcome else guess_outcome(source.frame)
            upload = replace(upload, outcome=upload.outcome or guess)
            workspace.use_table(source, Casting(Roles(str(upload.outcome))).dataset(source.frame))
            workspace.outputs[_GUESS] = guess
    except InputError as error:
        workspace.outputs[_WAITING] = replace(upload, problem=str(error))
    else:
        workspace.outputs[f"{_ASKED}.{upload.is_test}"] = upload.options
        discard(workspace)


def take_test_file(workspace: Workspace, name: str, content: bytes) -> None:
    """A test file's values are read in the way that was set for the main file."""
    main = in_use(workspace)
    asked = main.options if main else ReadOptions()
    table = workspace.source and workspace.source.table
    options = ReadOptions(
        decimal=asked.decimal,
        thousands=asked.thousands,
        **_shared_with_test(asked),
        day_first=table.options.day_first if table else None,
    )
    take(workspace, Upload(name, content, options, is_test=True))


def remove_test_file(workspace: Workspace) -> None:
    _use(workspace, casting(workspace), _frames(workspace)[0], None)
    workspace.test_source = None


def recast(workspace: Workspace, wanted: Casting) -> None:
    _use(workspace, wanted, *_frames(workspace))
    if not outcome_is_guessed(workspace):
        workspace.outputs.pop(_GUESS, None)


def read_again(workspace: Workspace, upload: Upload, options: ReadOptions) -> None:
    """Read a file with other overrides, keeping the roles and the plan if its outcome is still there."""
    assert workspace.data is not None and upload.source is not None
    earlier, upload = upload.source, replace(upload, options=options)
    source = upload.read()
    if upload.is_test or workspace.data.outcome not in source.frame.columns:
        take(workspace, replace(upload, source=source))
        return
    wanted = casting(workspace).without(list(earlier.frame.columns.difference(source.frame.columns)))
    before, after = (outcome_choices(item.frame[workspace.data.outcome]) for item in (earlier, source))
    if before != after:
        wanted = replace(wanted, roles=replace(wanted.roles, positive=None, kind=None))
    test = in_use(workspace, is_test=True)
    if test is not None and _shared_with_test(test.options) != _shared_with_test(options):
        test = replace(test, options=replace(test.options, **_shared_with_test(options)))
        test = replace(test, source=test.read())
    _use(workspace, wanted, source.frame, test.source.frame if test and test.source else None)
    workspace.source, workspace.outputs[f"{_ASKED}.False"] = source, options
    if test is not None:
        workspace.test_source, workspace.outputs[f"{_ASKED}.True"] = test.source, test.options


def retype(workspace: Workspace, types: Mapping[str, str]) -> None:
    upload = in_use(workspace)
    if upload is None:
        raise InputError("Types can be changed only in a file that you upload.")
    read_again(workspace, upload, replace(upload.options, types={**(upload.options.types or {}), **types}))


def _shared_with_test(options: ReadOptions) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("missing", "merge_spellings", "types")}


def _frames(workspace: Workspace) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The main table and the test table. A study holds the two as one."""
    data, source, test = workspace.data, workspace.source, workspace.test_source
    assert data is not None and source is not None
    if data.first_test_row is None:
        return data.frame, None
    if test is None or len(source.frame) != data.first_test_row:
        return data.frame.iloc[: data.first_test_row], data.frame.iloc[data.first_test_row :]
    return source.frame, test.frame


def _use(workspace: Workspace, wanted: Casting, frame: pd.DataFrame, test: pd.DataFrame | None) -> None:
    data = wanted.dataset(frame, test)
    earlier = {score.column: score for score in workspace.scores}
    scores = tuple(earlier.get(name, Score(name)) for name in wanted.scores)
    for score in scores:
        score.values(data)  # Refuses a column that cannot be a score.
    assert workspace.data is not None
    _withdraw(workspace, {*workspace.data.predictors, *earlier} - {*data.predictors, *wanted.scores})
    workspace.use_data(data, scores)


def _withdraw(workspace: Workspace, columns: set[str]) -> None:
    """Columns that are no longer predictors or scores also leave the models that name their own."""
    models = []
    for model in workspace.request.models:
        if not columns.intersection(model.columns or ()):
            models.append(model)
        elif left := [name for name in model.columns or () if name not in columns]:
            models.append(replace(model, columns=left))
        else:
            st.toast(literal(f"{model.name} has no column left, so it was taken out of the plan."))
    workspace.request = replace(workspace.request, models=tuple(models))
