"""Streamlit's widgets, each bound to a value that lives elsewhere."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from assess_app import internals, session
from assess_app.binding import Bound, act, view
from assess_app.choices import File
from assess_core.errors import InputError
from assess_core.parameters import Parameter
from assess_core.reading import limits
from assess_core.wording import exact

Options = Iterable[Any] | Mapping[Any, str]
"""The values, or the words for each."""
BARE: dict[str, Any] = {"label_visibility": "collapsed"}


def _words(options: Options) -> dict[Any, str]:
    return dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}


def marking(recommended: Any, options: Options) -> dict[Any, str]:
    words = _words(options)
    return {key: f"{word} (recommended)" if key == recommended else word for key, word in words.items()}


def select(label: str, options: Options, bound: Bound, **more: Any) -> Any:
    words = _words(options)
    st.selectbox(label, [*words], [*words].index(bound.value), words.__getitem__, bound.key(words), **more)
    return bound.value


def setting(label: str, name: str, options: Options, default: Any = None, **more: Any) -> Any:
    """A box for one of a page's own settings. By default it shows the first option."""
    words = _words(options)
    return select(label, words, view(name, next(iter(words)) if default is None else default, words), **more)


def segments(label: str, options: Options, bound: Bound, **more: Any) -> Any:
    words = _words(options)
    more |= {"default": bound.value, "format_func": words.__getitem__, "key": bound.key(words)}
    st.segmented_control(label, list(words), required=True, wrap=True, **more)
    return bound.value


def several(widget: Callable[..., Any], label: str, options: Options, bound: Bound, **more: Any) -> list[Any]:
    """`widget` is pills or a multiselect."""
    words = _words(options)
    key = bound.key(words, agrees=lambda heard: set(heard) == set(bound.value))
    typed = [value for value in bound.value if value not in words]
    more |= {"default": bound.value, "format_func": lambda each: words.get(each, each), "key": key}
    widget(label, [*words, *typed], **more)
    return list(bound.value)


def tick(label: str, bound: Bound, widget: Callable[..., Any] = st.checkbox, **more: Any) -> bool:
    widget(label, bound.value, key=bound.key(), **more)
    return bool(bound.value)


def text(label: str, bound: Bound, **more: Any) -> str:
    st.text_input(label, bound.value, key=bound.key(is_typed=True), **more)
    return str(bound.value)


def number(label: str, bound: Bound, **more: Any) -> None:
    """It has no limits of its own, since the browser would keep a refusal from the server."""
    written = "%d" if isinstance(bound.value, int) else "%g"
    st.number_input(label, value=bound.value, format=written, key=bound.key(is_typed=True), **more)


def optional_number(label: str, bound: Bound, **more: Any) -> None:
    """A text box, since a number box that starts with a value cannot be emptied."""

    def edit(typed: str) -> None:
        try:
            digits = typed.strip().removesuffix("%") if label.endswith("(%)") else typed
            value = float(digits) if typed.strip() else None
        except ValueError:
            raise InputError(f"{label}: '{typed[:60]}' is not a number. Use a point for decimals.") from None
        bound.edit(int(value) if value is not None and value.is_integer() else value)

    text(label, replace(bound, value="" if bound.value is None else exact(bound.value), edit=edit), **more)


def parameter(described: Parameter, bound: Bound, **more: Any) -> None:
    """The widget that suits a typed parameter."""
    label, default, more = described.label, described.default, {"help": described.help, **more}
    if isinstance(default, bool):
        tick(label, bound, **more)
    elif isinstance(default, str):
        select(label, {choice: choice.replace("_", " ") for choice in described.choices}, bound, **more)
    else:
        is_share = 0.1 <= default <= described.high <= 1
        step = 1 if isinstance(default, int) else 0.05 if is_share else default / 2
        checked = replace(bound, edit=lambda value: bound.edit(described.checked(label, value)))
        number(label, checked, **{"step": step, **more})


def button(
    label: str, change: Callable[..., object], *arguments: object, icon: str = "", **more: Any
) -> None:
    more["icon"] = f":material/{icon}:" if icon else None
    st.button(label, on_click=act, args=(change, *arguments), **more)


def submit(label: str, change: Callable[..., object], *keys: str) -> None:
    """A form's button. `change` is given the values of the widgets with these keys."""
    st.form_submit_button(label, on_click=lambda: act(change, *(st.session_state[key] for key in keys)))


def uploader(label: str, use: Callable[[File], object], *, times: int = 1) -> bool:
    """Hands a file to `use` once. If it has, rerun, which empties it again. `times` raises the limit."""
    count = st.session_state.get("uploads", 0)
    upload = st.file_uploader(
        label, key=f"{label}.{count}", max_upload_size=times * limits.max_upload_mb(), **BARE
    )
    if upload is not None:
        with st.spinner("Reading the file…"):
            st.session_state["uploads"] = count + 1
            internals.release(upload)
            act(_with_room, use, File(upload.name, upload.getvalue()))
    return upload is not None


def _with_room(use: Callable[[File], object], file: File) -> None:
    session.KEEPER.check_room(session.current())
    use(file)
