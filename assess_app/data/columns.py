"""Each column's type, role and values, changed one at a time or many at once."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound
from assess_app.choices import File
from assess_app.data import changes
from assess_app.workspace import Workspace
from assess_core.data.column_ranges import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend, mended
from assess_core.data.profile import profile
from assess_core.data.roles import ROLE_MEANINGS, ROLES
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.reading.options import COLUMN_TYPES
from assess_core.wording import counted, listed

_ONLY = "the only predictors"
_ROLES_HELP = "\n".join(f"- **{role}**: {meaning}" for role, meaning in ROLE_MEANINGS.items())
_PLURALS = {"ignored": "ignored"}
_TYPES = {f"type {kind}": kind for kind in COLUMN_TYPES}


@remembered(1)
def _profile(file: File, test: File | None, mends: tuple[Mend, ...]) -> pd.DataFrame:
    frames, _ = mended([each.frame for each in (file, test) if each], mends)
    return profile(pd.concat(frames)[frames[0].columns] if test else frames[0])


def show_columns(workspace: Workspace, data: Dataset) -> None:
    choices = workspace.choices
    table = _profile(choices.file, choices.test, data.roles.mends)
    roles = choices.roles_and_scores.by_column(data)
    notes = {name: f"Set aside: it {reason}" for name, reason in data.set_aside_columns.items()}
    notes |= data.notes_on_dates
    table = table.assign(
        role=table["column"].map(roles),
        values=table["values"].mask(table["column"].isin(notes), table["column"].map(notes)),
        missing=100 * table["missing"],
    )
    _change_many(workspace, data.own_columns)
    counts = Counter(table["role"])
    tally = (counted(counts[role], role, _PLURALS.get(role)) for role in ROLES if counts[role])
    st.caption(f"{listed(tally, most=9)}. Double-click a role or a type to change it.")
    _editor(workspace, table)


def _change_many(workspace: Workspace, names: list[str]) -> None:
    form = f"data.many.{workspace.choices.file.token}"

    def apply(typed: str, wanted: Any) -> None:
        chosen, roles = expand_ranges(typed, names), workspace.choices.roles_and_scores
        if not chosen:
            raise InputError("Type or paste the names of the columns first.")
        if wanted is None:
            raise InputError("Choose what to make of those columns, under 'Make them'.")
        if wanted in _TYPES:
            changes.retype(workspace, dict.fromkeys(chosen, _TYPES[wanted]))
        elif wanted == _ONLY:
            changes.change_roles(workspace, roles.predicting_from(chosen, names))
        else:
            changes.change_roles(workspace, roles.giving(wanted, chosen, workspace.choices.data))

    with st.form(form, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Names or ranges of columns",
            key=f"{form}.names",
            placeholder="age, v1-v61, score_*",
            help="A range follows the order of the table, and `*` stands for any text.",
        )
        options = [_ONLY, *ROLES, *_TYPES]
        st.selectbox(
            "Make them", options, None, key=f"{form}.to", placeholder="", width=220, help=_ROLES_HELP
        )
        inputs.submit("Apply", apply, f"{form}.names", f"{form}.to")


def _editor(workspace: Workspace, table: pd.DataFrame) -> None:
    def not_in_force(sent: Any) -> list[tuple[str, str, Any]]:
        return [
            (str(table.at[int(row), "column"]), field, value)
            for row, cells in sent["edited_rows"].items()
            for field, value in cells.items()
            if value != table.at[int(row), field]
        ]

    def apply(sent: Any) -> None:
        edits = not_in_force(sent)
        if types := {name: value for name, field, value in edits if field == "type"}:
            changes.retype(workspace, types)
        wanted = workspace.choices.roles_and_scores
        for name, field, value in edits:
            if field == "role" and value:
                wanted = wanted.giving(value, [name], workspace.choices.data)
        changes.change_roles(workspace, wanted)

    # The editor keeps its edits, and its scroll position, until one is refused or overruled elsewhere.
    bound = Bound("data.editor", {"edited_rows": {}}, apply, list(table["column"]))
    config = st.column_config
    st.data_editor(
        table[["column", "role", "type", "missing", "distribution", "values"]],
        key=bound.key(agrees=lambda heard: not not_in_force(heard)),
        hide_index=True,
        height="content" if len(table) <= 20 else 563,
        disabled=["column", "missing", "distribution", "values"],
        alt="The columns of the table",
        column_config={
            "column": config.TextColumn("Column", width=170),
            "role": config.SelectboxColumn("Role", options=ROLES, required=True, width=110, help=_ROLES_HELP),
            "type": config.SelectboxColumn("Type", options=COLUMN_TYPES, required=True, width=85),
            "missing": config.NumberColumn("Missing", format="%.1f%%", width=70),
            "distribution": config.BarChartColumn("Distribution", y_min=0, width=130, color="#1F7FC4"),
            "values": config.TextColumn("Values", width=380),
        },
    )
