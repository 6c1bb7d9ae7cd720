"""How a file was read, with every override, and the limits."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from assess_app import widgets
from assess_app.binding import act
from assess_app.choices import File
from assess_app.data import loading
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.reading import ReadOptions, Table, limits
from assess_core.wording import counted

_AUTOMATIC = "Automatic"
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030")


def limits_text() -> str:
    return (
        f"A file may have up to {limits.max_upload_mb():,} MB "
        f"({limits.max_unpacked_bytes() // limits.MEGABYTE:,} MB unpacked), {limits.MAX_ROWS:,} rows, "
        f"{limits.MAX_COLUMNS:,} columns and {limits.max_cells():,} cells."
    )


def how_it_was_read(workspace: Workspace, file: File) -> None:
    if (table := file.table) is None:
        st.write("This table came ready to use, so there was nothing to assume in reading it.")
        return
    size = f"{counted(len(table.frame), 'row')} and {counted(table.frame.shape[1], 'column')}"
    ending = "" if table.notes else " Nothing was in doubt."
    st.markdown(literal(f"{file.name} was read as {table.format}, with {size}.{ending}"))
    if table.notes:
        st.markdown(widgets.bullets(table.notes))
    overrides("used", file, table, lambda fresh: loading.read_again(workspace, file, fresh.options))


def overrides(place: str, file: File, table: Table | None, use: Callable[[File], None]) -> None:
    """A form with each of the reader's options. It starts afresh whenever the file has been read again."""
    resolved, prefix = table.options if table else ReadOptions(), f"read.{place}.{file.token}.{file.options}"
    readers: dict[str, Callable[[], Any]] = {}

    def submit() -> None:
        options = {option: read() for option, read in readers.items()}
        act(lambda: use(replace(file, options=ReadOptions(**options))))

    with st.form(prefix, border=False):
        cells = [cell for _ in range(3) for cell in st.columns(4)]
        for cell, option in zip(cells, fields(ReadOptions), strict=False):
            with cell:
                readers[option.name] = _control(
                    f"{prefix}.{option.name}",
                    option.metadata,
                    _choices(option.name, option.metadata, table.sheets if table else ()),
                    getattr(file.options, option.name),
                    getattr(resolved, option.name),
                )
        st.form_submit_button(
            "Read the file again", icon=":material/refresh:", on_click=submit, key=f"{prefix}.go"
        )


def _choices(option: str, about: Mapping[str, Any], sheets: tuple[str, ...]) -> dict[str, Any]:
    """The usual values, by the words that stand for them."""
    if about["kind"] == "boolean":
        return {"yes": True, "no": False}
    usual = {"sheet": sheets, "encoding": _ENCODINGS}.get(option, ())
    return {**about["choices"], **{value: value for value in usual}}


def _control(
    key: str, about: Mapping[str, Any], choices: dict[str, Any], asked: Any, resolved: Any
) -> Callable[[], Any]:
    """Draw one option, and return the function that reads its value. An empty control means automatic."""
    words = {value: word for word, value in choices.items()}
    shown = asked is None and isinstance(resolved, str | int)
    common: dict[str, Any] = {
        "key": key,
        "help": about["help"],
        "placeholder": f"{_AUTOMATIC}: {words.get(resolved, resolved)}" if shown else _AUTOMATIC,
    }
    state = st.session_state
    if about["kind"] == "mapping":
        entries = {f"{column}: {kind}": (column, kind) for column, kind in (asked or {}).items()}
        common |= {"placeholder": "Set under Columns", "help": f"{about['help']} Remove one to undo it."}
        st.multiselect(about["label"], list(entries), list(entries), disabled=not entries, **common)
        return lambda: dict(entries[entry] for entry in state[key]) or None
    if about["kind"] == "list":
        st.multiselect(about["label"], asked or (), asked, accept_new_options=True, **common)
        return lambda: state[key] or None
    if about["kind"] == "integer":
        state.setdefault(key, asked)
        st.number_input(about["label"], 0, value=None, **common)
        return lambda: state[key]
    state.setdefault(key, words.get(asked, asked))
    options = list(dict.fromkeys([*choices, *([] if asked is None else [words.get(asked, asked)])]))
    st.selectbox(about["label"], options, index=None, accept_new_options=about["kind"] == "text", **common)
    return lambda: choices.get(state[key], state[key])
