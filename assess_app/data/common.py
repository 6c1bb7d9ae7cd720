"""What the page's sections share: refusals shown beside their control, and work done once for each table."""

from collections.abc import Callable
from typing import TypeVar

import pandas as pd
import streamlit as st

from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.errors import InputError

Value = TypeVar("Value")
PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 300


def attempt(place: str, change: Callable[[], None]) -> None:
    """Make a change from a callback. If it is refused, `refusal(place)` says why."""
    try:
        change()
    except InputError as error:
        st.session_state[f"data.refusal.{place}"] = str(error)


def refusal(place: str) -> None:
    # Always one element, so that what follows keeps its place and its state.
    slot = st.empty()
    if message := st.session_state.pop(f"data.refusal.{place}", None):
        slot.error(literal(f"{message} Nothing was changed."), icon=":material/error:")


def once(workspace: Workspace, name: str, basis: tuple[object, ...], compute: Callable[[], Value]) -> Value:
    """`Workspace.remembered`, with a spinner while a large table takes its time."""
    return workspace.remembered(f"data.{name}", basis, st.spinner("Looking through the table…")(compute))


def show_rows(rows: pd.DataFrame, *, most: int = PREVIEW_ROWS) -> None:
    """Rows of a table, numbered from 1."""
    shown = rows.iloc[:most, :PREVIEW_COLUMNS]
    mixed = {name: "str" for name, kind in shown.dtypes.items() if pd.api.types.is_object_dtype(kind)}
    st.dataframe(shown.astype(mixed).set_axis(shown.index + 1), placeholder="", alt="Rows of the table")
