"""The Clean up tab: rows to leave out, missing codes, labels to merge, types and parts of labels."""

from typing import Any

import streamlit as st

from assess_app import inputs, widgets
from assess_app.binding import view
from assess_app.data import changes
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.data.mends import COMPARISONS, IS_MISSING, Mend, read_rule
from assess_core.data.profile import labels_of, mend_effects, part_examples
from assess_core.errors import InputError
from assess_core.reading.options import COLUMN_TYPES

_MOST_LISTED = 30


def show_mends(workspace: Workspace, data: Dataset) -> None:
    forms = {
        "Rows by number": _by_number,
        "Rows by condition": _by_condition,
        "Missing code": _missing_code,
        "Merge labels": _merge_labels,
        "Column type": _column_type,
        "Part of a label": _part,
    }
    chosen = inputs.segments("What to clean up", list(forms), view("data.mend", next(iter(forms)), forms))
    forms[chosen](workspace, data)
    _in_force(workspace, data)


def _in_force(workspace: Workspace, data: Dataset) -> None:
    asked = set(data.asked.mends) - {data.roles.horizon}  # That stands beside the outcome.
    effects = {mend: effect for mend, effect in mend_effects(data).items() if mend in asked}
    if not effects:
        st.caption(
            "Your file is never changed. Clean-ups are saved with the study, and hold for a test file too."
        )
        return
    st.markdown("**Clean-ups in force**")
    for mend, effect in list(effects.items())[:_MOST_LISTED]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(effect))
            key = f"unmend.{mend!r}"
            inputs.button("Remove", changes.unmend, workspace, mend, key=key, type="tertiary", icon="close")
    if len(effects) > _MOST_LISTED:
        st.caption(f"The other {len(effects) - _MOST_LISTED:,} are listed under Rows.")
    if not data.wanted.all():
        with st.expander("Show the rows that are left out"):
            widgets.rows(data.frame[~data.wanted])


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _column(data: Dataset, label: str = "Column") -> str:
    """Outside the form, since what the form offers depends on it."""
    return str(
        inputs.setting(label, "data.mend.column", list(data.unmended.columns), data.outcome, width=320)
    )


def _by_number(workspace: Workspace, data: Dataset) -> None:
    def apply(typed: str) -> None:
        changes.mend(workspace, read_rule(typed, data.own_columns))

    with st.form("mend.rows", clear_on_submit=True, border=False), _row():
        meaning = "Rows are numbered from 1, as under Preview. A test file's rows follow the main file's."
        st.text_input(
            "Rows to leave out", key="mend.rows.text", placeholder="3-7, 12", help=meaning, width=320
        )
        inputs.submit("Leave out", apply, "mend.rows.text")


def _by_condition(workspace: Workspace, data: Dataset) -> None:
    column = _column(data, "Leave out the rows where")

    def apply(sign: str, value: str) -> None:
        if sign == IS_MISSING:
            value = ""
        elif not value.strip():
            raise InputError("Type the value to compare with.")
        changes.mend(workspace, read_rule(f"{column} {sign} {value}", [column]))

    with st.form("mend.where", border=False), _row():
        st.selectbox("Comparison", [*COMPARISONS, IS_MISSING], key="mend.where.sign", width=140)
        st.text_input("Value", key="mend.where.value", placeholder="120, South or 2024-03-31", width=240)
        inputs.submit("Leave out", apply, "mend.where.sign", "mend.where.value")


def _missing_code(workspace: Workspace, data: Dataset) -> None:
    column = _column(data)

    def apply(code: str) -> None:
        if not code.strip():
            raise InputError("Type the code that stands for a missing value.")
        changes.mend(workspace, Mend("missing", column, code.strip()))

    with st.form("mend.missing", border=False), _row():
        st.text_input("Code for a missing value", key="mend.missing.code", placeholder="-999", width=320)
        inputs.submit("Count it as missing", apply, "mend.missing.code")


def _merge_labels(workspace: Workspace, data: Dataset) -> None:
    column = _column(data)
    labels, key = labels_of(data.frame[column]), f"mend.merge.{column}.{len(data.roles.mends)}"

    def apply(chosen: list[str], into: str | None) -> None:
        if not (into and set(chosen) - {into}):
            raise InputError("Choose the labels to merge, and another label that they become.")
        changes.mend(workspace, *(Mend("merge", column, label, into) for label in chosen if label != into))

    with st.form("mend.merge", border=False), _row():
        st.multiselect("Labels to merge", labels, key=f"{key}.labels", accept_new_options=True)
        meaning = "Choose a label, or type a new one."
        st.selectbox(
            "Into", labels, None, key=f"{key}.into", accept_new_options=True, help=meaning, width=240
        )
        inputs.submit("Merge", apply, f"{key}.labels", f"{key}.into")


def _column_type(workspace: Workspace, data: Dataset) -> None:
    column = _column(data)
    with st.form("mend.type", border=False), _row():
        st.selectbox("Read it as", COLUMN_TYPES, key="mend.type.kind", width=320)
        inputs.submit(
            "Set the type", lambda kind: changes.retype(workspace, {column: kind}), "mend.type.kind"
        )


def _part(workspace: Workspace, data: Dataset) -> None:
    column = _column(data)
    if not (examples := part_examples(data.frame[column])):
        st.caption("Choose a column of labels that have parts, as pump_07_3 has the machine pump_07.")
        return

    def apply(pieces: int) -> None:
        changes.mend(workspace, Mend("part", column, str(pieces)))

    with st.form("mend.part", border=False), _row():
        key = f"mend.part.{column}"
        st.selectbox("Part to keep", list(examples), format_func=examples.__getitem__, key=key, width=320)
        inputs.submit("Add it as a column", apply, key)
