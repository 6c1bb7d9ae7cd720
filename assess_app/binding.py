"""How a widget shows a choice and sends an edit, without ever owning it.

The browser repeats every widget's value in every message, and its messages can be late. So a value counts
as an edit only if it differs from the last one heard from that same widget. When a choice is changed from
elsewhere, its widget gets a new key, and whatever the old one still sends is ignored.
"""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from assess_app import internals, session
from assess_app.workspace import Notice
from assess_core.errors import InputError


@dataclass(frozen=True)
class Bound:
    """A value in force, and how to change it. `name` is unique among the widgets."""

    name: str
    value: Any
    edit: Callable[[Any], object]
    about: object = None
    """Whatever else the widget stands for. It is replaced when that changes."""

    def key(self, *looks: object, is_typed: bool = False, agrees: Callable[[Any], bool] | None = None) -> str:
        """The key for a widget whose default is `value`.

        A typed value that was refused stays in its box to be mended; any other springs back. `agrees` says
        whether what the widget last sent is the value in force, where equality cannot.
        """
        widgets, basis = _widgets(), (_table(), self.about, looks)
        widget = widgets.pop(self.name, None)  # Put back last, so that they stay in the page's order.
        if not (widget and widget.basis == basis and widget.shows(self.value, agrees)):
            widget = _Widget(f"{internals.CARRIED}{secrets.token_hex(6)}", self, basis, self.value, is_typed)
        widget.bound = self
        widgets[self.name] = widget
        return widget.key


@dataclass
class _Widget:
    key: str
    bound: Bound
    basis: tuple[object, ...]
    heard: Any
    is_typed: bool
    refusal: str | None = None

    def shows(self, value: Any, agrees: Callable[[Any], bool] | None) -> bool:
        if self.refusal:
            return self.key in st.session_state and bool(self.bound.value == value)
        return self.key in st.session_state and bool(agrees(self.heard) if agrees else self.heard == value)


def view(name: str, default: Any, options: Collection[Any] | None = None) -> Bound:
    """A setting of a page. One that is no longer among `options` gives way to `default`."""
    settings = session.current().view
    value = settings.get(name, default)
    if options is not None and value not in options:
        value = default
    return Bound(name, value, lambda new: settings.update({name: new}))


def view_of_several(name: str, options: Collection[Any]) -> Bound:
    """A setting that is a list. Whatever is no longer among `options` drops out of it."""
    bound = view(name, [])
    return replace(bound, value=[each for each in bound.value if each in options])


def take_edits() -> None:
    """From the foot of the page up, so that a threshold is set before the model above it is changed."""
    table = _table()
    for widget in reversed(list(_widgets().values())):
        sent = st.session_state.get(widget.key, widget.heard)
        if sent != widget.heard and widget.basis[0] == table:
            widget.heard = sent
            refusal = _attempt(widget.bound.edit, sent, is_announced=not widget.is_typed)
            widget.refusal = refusal if widget.is_typed else None


def act(change: Callable[..., object], *arguments: object) -> None:
    """For a button's `on_click`. What was typed before the click takes effect before it."""
    take_edits()
    _attempt(change, *arguments)


def refusals() -> list[str]:
    """Of the typed values on the page that are not in force."""
    refused = [each for each in _widgets().values() if each.refusal]
    return [str(each.refusal) for each in refused if each.key in st.session_state]


def _attempt(change: Callable[..., object], *arguments: object, is_announced: bool = True) -> str | None:
    workspace = session.current()
    try:
        with workspace.lock:
            change(*arguments)
    except InputError as error:
        if is_announced:
            workspace.notice = Notice(f"{error} Nothing was changed.", is_error=True)
        return str(error)
    return None


def _widgets() -> dict[str, _Widget]:
    widgets: dict[str, _Widget] = st.session_state.setdefault("bound widgets", {})
    return widgets


def _table() -> object:
    workspace = session.current()
    return workspace.token, workspace.steps and workspace.choices.file.identity
