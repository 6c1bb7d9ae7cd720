"""Predictions made elsewhere: the offer to judge a file of them, its layout, and joining more."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from assess_app import inputs, running, widgets
from assess_app.binding import Bound
from assess_app.choices import Choices, File, Import
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.errors import InputError
from assess_core.imported.gathering import Gathered, gather, joined, prepared, proposed_beside
from assess_core.imported.layout import ROLES, Layout, UnclearLayoutError, Use
from assess_core.imported.proposal import holds_predictions, propose
from assess_core.memory import remembered
from assess_core.models.predicted import Predicted
from assess_core.wording import listed

_PENDING, _DECLINED = "data.import", "data.not_predictions"
_ROLES_HELP = "\n".join(f"- **{role}**: {meaning}" for role, meaning in ROLES.items())
_VALUE_HELP = "The class of a probability or a score, the part that is judged, the repeats, or the horizon."
_FIELDS = {"role": "Holds", "value": "For", "model": "Model"}


@remembered(1)
def _looks_like_predictions(file: File) -> bool:
    try:
        return file.table is not None and holds_predictions(prepared(file.frame))
    except InputError:
        return False


@remembered(1)
def _read(step: Import) -> tuple[Layout, Gathered | InputError]:
    """The layout so far, and the predictions or why they cannot be judged yet."""
    file = step.file
    try:
        if step.earlier:
            gathered = joined(_as_gathered(step.earlier), file.name, file.frame, step.given)
        else:
            gathered = gather([(file.name, file.frame)], step.given, proposes_the_kind=True)
    except InputError as error:
        return _layout_to_correct(step), error.with_traceback(None)
    used = gathered.source.layouts[PurePath(file.name).name]
    return Layout.from_text(used, used.keys()), gathered


def _layout_to_correct(step: Import) -> Layout:
    """What is proposed or, if nothing can be, what the user has said."""
    try:
        frame = prepared(step.file.frame)
        if step.earlier:
            return proposed_beside(_as_gathered(step.earlier), frame, step.given).layout
        return propose(frame, step.given).layout
    except InputError:
        return Layout.from_text(step.given, step.file.frame.columns)


def _as_gathered(choices: Choices) -> Gathered:
    data = choices.data
    roles = replace(choices.roles, identifier=next(iter(data.identifiers), data.case_column))
    return Gathered(choices.file.frame, roles, choices.imported, choices.source, choices.file.notes)


def pending(workspace: Workspace) -> Import | None:
    """The file whose layout is being settled, before it takes the place of the table or joins it."""
    if (file := _file_at_hand(workspace)) is None:
        return None
    opened: tuple[File, Import] | None = workspace.view.get(_PENDING)
    if opened and opened[0] is file:
        return opened[1]
    waiting = workspace.waiting
    is_open = waiting.is_read and not waiting.is_test if waiting else not workspace.choices.scores
    if is_open and workspace.view.get(_DECLINED) != file.token and _looks_like_predictions(file):
        return _first_reading(file)
    return None


def _file_at_hand(workspace: Workspace) -> File | None:
    if workspace.waiting:
        return workspace.waiting.file
    return workspace.choices.file if workspace.steps else None


def _open(workspace: Workspace, step: Import) -> None:
    """It closes by itself when another table takes the place of this one."""
    workspace.view[_PENDING] = _file_at_hand(workspace), step


@remembered(1)
def _first_reading(file: File) -> Import:
    return Import(file)


def offer(workspace: Workspace, step: Import) -> None:
    """The reading in a sentence and a table, with any question that it leaves."""
    layout, gathered = _read(step)
    correct = partial(_correct, workspace, step)
    with st.container(border=True):
        if isinstance(gathered, Gathered):
            names = [model.name for model in _added(step, gathered)]
            widgets.answer(f"{step.file.name} holds {layout.describe(names)}.")
        elif isinstance(gathered, UnclearLayoutError):
            st.caption(
                literal(f"{step.file.name} looks like a file of predictions, but one thing is unclear.")
            )
            widgets.answer(gathered.question.text)
        else:
            widgets.alert("warning", str(gathered), title="These predictions cannot be judged yet")
        with st.container(horizontal=True, vertical_alignment="center"):
            if isinstance(gathered, UnclearLayoutError):
                for place, (answer, uses) in enumerate(gathered.question.answers.items()):
                    inputs.button(literal(answer), correct, uses, key=f"layout.answer.{id(step)}.{place}")
            elif isinstance(gathered, Gathered):
                label = "Add these predictions" if step.earlier else "Judge these predictions"
                if st.button(label, type="primary", icon=":material/play_arrow:"):
                    _judge(workspace, step, gathered)
            label = "It is an ordinary table" if step.file is _file_at_hand(workspace) else "Cancel"
            inputs.button(label, _decline, workspace, step, type="tertiary")
        _editor(step, layout, correct)
        if isinstance(gathered, Gathered) and gathered.notes:
            st.caption(literal(" ".join(gathered.notes)))


def _added(step: Import, gathered: Gathered) -> tuple[Predicted, ...]:
    return gathered.models[len(step.earlier.imported) :] if step.earlier else gathered.models


def _correct(workspace: Workspace, step: Import, uses: dict[str, str]) -> None:
    _open(workspace, replace(step, given=Layout.corrected(step.given, uses)))


def _decline(workspace: Workspace, step: Import) -> None:
    workspace.view.pop(_PENDING, None)
    if step.file is _file_at_hand(workspace):
        workspace.view[_DECLINED] = step.file.token


def _editor(step: Import, layout: Layout, correct: Callable[[dict[str, str]], None]) -> None:
    names = [*layout.uses, *(name for name in map(str, step.file.frame.columns) if name not in layout.uses)]
    uses = [layout.uses.get(name, Use("other")) for name in names]
    table = pd.DataFrame([vars(use) for use in uses]).rename(columns=_FIELDS)

    def apply(sent: Any) -> None:
        edited = {
            int(row): {field: cells[label] or "" for field, label in _FIELDS.items() if label in cells}
            for row, cells in sent["edited_rows"].items()
        }
        changes = {names[row]: replace(uses[row], **fields) for row, fields in edited.items()}
        correct(layout.changing(changes))

    config = st.column_config
    st.data_editor(
        table.set_axis(pd.Index(names, name="Column")),
        key=Bound("layout.editor", {"edited_rows": {}}, apply, step).key(
            agrees=lambda heard: not heard["edited_rows"]
        ),
        height="content" if len(table) <= 10 else 388,
        disabled=["_index"],
        alt="What each column of the file holds",
        column_config={
            "Holds": config.SelectboxColumn(options=list(ROLES), required=True, help=_ROLES_HELP),
            "For": config.TextColumn(help=_VALUE_HELP),
            "Model": config.TextColumn(help="Columns with one name here are one model's."),
        },
    )
    st.caption("Double-click a cell to correct it.")


def _judge(workspace: Workspace, step: Import, gathered: Gathered) -> None:
    name = step.earlier.file.name if step.earlier else step.file.name
    file = File(name, gathered.frame, saved_source=gathered.source, notes=gathered.notes, made_by=step)
    added = _added(step, gathered)
    if step.earlier:
        scores = (*step.earlier.scores, *added)
        wider = replace(step.earlier, file=file, roles=gathered.roles, scores=scores, scheme=None)
        notice = f"Added {listed(each.name for each in added)}."
        workspace.edit(f"joining {step.file.name}", wider.succeeding(workspace.choices), notice=notice)
    else:
        alone = Choices(file, gathered.roles, added).with_models([])
        workspace.edit("taking the predictions", _with_decisions_so_far(workspace, alone, step.file))
    workspace.view.pop(_PENDING, None)
    workspace.waiting = None
    if step.earlier or any(finding.severity != "info" for finding in gathered.findings):
        st.rerun()  # What is wrong is shown first, with its fixes.
    running.start_assessment(workspace)


def _with_decisions_so_far(workspace: Workspace, choices: Choices, upload: File) -> Choices:
    """Correcting a layout keeps what was decided about the same file's predictions."""
    if not workspace.steps:
        return choices
    earlier = workspace.choices
    is_a_correction = earlier.file.made_by and earlier.file.made_by.file is upload
    return choices.succeeding(earlier) if is_a_correction else choices.remembering(earlier)


def show_layouts(workspace: Workspace) -> None:
    """How the files in use were read, and the way to add another."""
    choices = workspace.choices
    for name, layout in choices.source.layouts.items():
        st.markdown(literal(f"How {name} was read"))
        widgets.rows(pd.DataFrame(layout.items(), columns=["Column", "Holds"]))
    if choices.file.notes:
        st.caption(literal(" ".join(choices.file.notes)))
    if step := choices.file.made_by:
        inputs.button("Correct the layout", _open, workspace, step, icon="edit")
    elif choices.file.table and not choices.scores:
        inputs.button("This table holds predictions", _open, workspace, Import(choices.file))
    st.caption(
        "Add another model's predictions for these cases, long or wide. They are joined by the column with "
        "the ID role, and judged beside the other models."
    )
    if inputs.uploader("A file of predictions", partial(_join, workspace)):
        st.rerun()


def _join(workspace: Workspace, file: File) -> None:
    if workspace.choices.test:
        raise InputError("Predictions cannot be joined while there is a test file. Remove that first.")
    _ = file.frame  # A file that cannot be read is refused here.
    _open(workspace, Import(file, earlier=workspace.choices))
