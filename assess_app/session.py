"""Tying a browser tab to its workspace.

The token lives in the tab's session storage, never in the address, so a refresh finds the work again and
a link that is sent on does not. A duplicated tab inherits that storage, but not the mark that a page leaves
as it closes, and so it gets a copy.
"""

import threading
from importlib.resources import files
from typing import Any

import streamlit as st

from assess_app import internals
from assess_app.keeping import Keeper
from assess_app.settings import SETTINGS
from assess_app.workspace import Notice, Workspace

_SCRIPT = files(__package__).joinpath("tab.js").read_text("utf-8")
_LOST = (
    "Your work is no longer on the server, which was restarted or kept it as long as it may. "
    "Load your table or a saved study again."
)
KEEPER = Keeper(SETTINGS, internals.is_connected)
threading.Thread(target=KEEPER.sweep_for_ever, name="keeper", daemon=True).start()


def current() -> Workspace:
    workspace: Workspace = st.session_state["workspace"]
    return workspace


def attach() -> Workspace:
    """This tab's workspace: the one that it had before a refresh, a copy of another tab's, or a new one."""
    state, claim = st.session_state, _claim()
    state.setdefault("workspace", Workspace())
    if claim and not state.get("settled"):
        if kept := KEEPER.find(str(claim.get("token"))):
            state["workspace"] = kept if claim.get("owns") else kept.copy()
        elif claim.get("hasWork"):
            current().notice = Notice(_LOST, is_error=True)
        state["settled"] = True
    KEEPER.keep(current(), internals.session_id())
    return current()


def _claim() -> dict[str, Any]:
    """The tab's answer to this session. After a restart it first repeats its answer to an earlier one."""
    claim = st.session_state.get("tab", {}).get("claim")
    return claim if isinstance(claim, dict) and claim.get("asker") == internals.session_id() else {}


def awaits_the_browser() -> bool:
    """Until it answers, a page would be drawn for the wrong workspace. Only a browser sends a locale."""
    return "settled" not in st.session_state and st.context.locale is not None


def mark_tab() -> None:
    """Tell the browser which workspace is this tab's, and whether there is anything in it to lose."""
    data = {
        "asker": internals.session_id(),
        "token": current().token,
        "hasWork": bool(current().steps),
        "settled": "settled" in st.session_state,
    }
    with st.container(key="unseen"):
        script = st.components.v2.component("tab_token", js=_SCRIPT)
        script(key="tab", data=data, on_claim_change=lambda: None)


def start_over() -> None:
    """Drop this visitor's data and results from the server at once."""
    KEEPER.forget(current())
    st.session_state.clear()
    st.session_state["workspace"], st.session_state["settled"] = Workspace(), True
