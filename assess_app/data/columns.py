"""Each column's type, role and values, changed one at a time or many at once."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st

from assess_app.data import changes
from assess_app.data.common import attempt, once, refusal
from assess_app.workspace import Workspace
from assess_core.data.columns import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.data.profile import profile
from assess_core.data.roles import ROLE_MEANINGS, ROLES
from assess_core.errors import InputError
from assess_core.tables.options import COLUMN_TYPES
from assess_core.wording import counted, listed

_ONLY = "the only predictors"
_ROLES_HELP = "\n".join(f"- **{role}**: {meaning}" for role, meaning in ROLE_MEANINGS.items())
_TYPES = {f"type {kind}": kind for kind in COLUMN_TYPES}


def show_columns(workspace: Workspace, data: Dataset) -> None:
    table = once(workspace, "profile", (workspace.source, workspace.test_source), lambda: profile(data.frame))
    roles = changes.casting(workspace).by_column(data)
    notes = {name: f"Set aside: it {reason}" for name, reason in data.set_aside_columns.items()}
    table = table.assign(
        role=table["column"].map(roles),
        values=[
            notes.get(name, values) for name, values in zip(table["column"], table["values"], strict=True)
        ],
        missing=100 * table["missing"],
    )
    _change_many(workspace, data)
    refusal("columns")
    counts = Counter(roles.values())
    tally = listed(
        (counted(counts[role], role, role if role == "ignored" else None) for role in ROLES if counts[role]),
        most=9,
    )
    st.caption(f"{tally}. Double-click a role{' or a type' * bool(changes.in_use(workspace))} to change it.")
    _editor(workspace, table)


def _change_many(workspace: Workspace, data: Dataset) -> None:
    names, prefix = list(data.frame.columns), f"data.many.{workspace.edition}"

    def apply() -> None:
        chosen, wanted = (
            expand_ranges(st.session_state[f"{prefix}.names"], names),
            st.session_state[f"{prefix}.to"],
        )
        if not chosen:
            raise InputError("Type or paste the names of the columns first.")
        casting = changes.casting(workspace)
        if wanted in _TYPES:
            changes.retype(workspace, dict.fromkeys(chosen, _TYPES[wanted]))
        elif wanted == _ONLY:
            changes.recast(workspace, casting.predicting_from(chosen, names))
        else:
            changes.recast(workspace, casting.giving(wanted, chosen))

    with st.form(prefix, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Names or ranges of columns",
            key=f"{prefix}.names",
            placeholder="Type or paste, for example: age, v1-v61, score_*",
            help="A range follows the order of the table, and `*` stands for any text.",
        )
        options = [_ONLY, *ROLES, *(_TYPES if changes.in_use(workspace) else ())]
        st.selectbox("Make them", options, key=f"{prefix}.to", width=220, help=_ROLES_HELP)
        st.form_submit_button("Apply", on_click=attempt, args=("columns", apply))


def _editor(workspace: Workspace, table: pd.DataFrame) -> None:
    def key() -> str:
        return f"data.editor.{workspace.edition}.{st.session_state.get('data.editors', 0)}"

    def not_in_force() -> list[tuple[str, str, Any]]:
        edits = st.session_state.get(key(), {}).get("edited_rows", {})
        return [
            (str(table.at[int(row), "column"]), field, value)
            for row, cells in edits.items()
            for field, value in cells.items()
            if int(row) < len(table) and value != table.at[int(row), field]
        ]

    def apply() -> None:
        edits, casting = not_in_force(), changes.casting(workspace)
        if types := {name: value for name, field, value in edits if field == "type"}:
            changes.retype(workspace, types)
        wanted = casting
        for name, field, value in edits:
            wanted = wanted.giving(value, [name]) if field == "role" and value else wanted
        if wanted != casting:
            changes.recast(workspace, wanted)

    # The editor keeps its edits, and its scroll position, until one is refused or overruled elsewhere.
    if not_in_force():
        st.session_state["data.editors"] = st.session_state.get("data.editors", 0) + 1
    config = st.column_config
    st.data_editor(
        table[["column", "role", "type", "missing", "distribution", "values"]],
        key=key(),
        on_change=attempt,
        args=("columns", apply),
        hide_index=True,
        height="content" if len(table) <= 20 else 563,
        disabled=[
            "column",
            "missing",
            "distribution",
            "values",
            *([] if changes.in_use(workspace) else ["type"]),
        ],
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
