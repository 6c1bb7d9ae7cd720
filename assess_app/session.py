"""Tying a browser tab to its workspace.

The token lives in the tab's session storage, never in the address, so a refresh finds the work again and
a link that is sent on does not. A duplicated tab inherits that storage, but not the mark that a page leaves
as it closes, and so it gets a copy. A browser that also shows the launch's secret is the owner's, and only
the owner's work is written to disk or offered from it.
"""

import os
import threading
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st

from assess_app import internals
from assess_app.autosave.launch import LAUNCH
from assess_app.autosave.saver import Saver
from assess_app.keeping import Keeper
from assess_app.settings import SETTINGS
from assess_app.workspace import Notice, Workspace
from assess_core.errors import InputError

_SCRIPT = files(__package__).joinpath("tab.js").read_text("utf-8")
_LOST = (
    "Your work is no longer on the server, which was restarted or kept it as long as it may. "
    "Load your table or a saved study again."
)
_LOCKED = "The dashboard was restarted. To resume your work, open the link that it printed as it started."
KEEPER = Keeper(SETTINGS, internals.is_connected)
SAVER = Saver(
    Path(os.path.expanduser(SETTINGS.work_folder)).absolute(),  # noqa: PTH111 (Path's raises without a home.)
    KEEPER,
    redraw=lambda workspace: internals.redraw(KEEPER.session_of(workspace)),
)
threading.Thread(target=KEEPER.sweep_for_ever, name="keeper", daemon=True).start()


def current() -> Workspace:
    workspace: Workspace = st.session_state["workspace"]
    return workspace


def attach() -> Workspace:
    """This tab's workspace: the one that it had before a refresh, a copy of another tab's, or a new one."""
    state, claim = st.session_state, _claim()
    state.setdefault("workspace", Workspace())
    if not is_owner() and isinstance(keys := claim.get("keys"), list) and LAUNCH.admits(keys):
        state["is_owner"], current().notice = True, None
        SAVER.start()
    if claim and not state.get("settled"):
        if kept := KEEPER.find(str(claim.get("token"))):
            state["workspace"] = kept if claim.get("owns") else kept.copy()
        elif claim.get("hasWork") and not is_owner():
            is_on_disk = claim.get("isOwner") and LAUNCH.secret
            current().notice = Notice(_LOCKED) if is_on_disk else Notice(_LOST, is_error=True)
        state["settled"] = True
    switch_to(current())
    return current()


def switch_to(workspace: Workspace) -> None:
    st.session_state["workspace"] = workspace
    KEEPER.keep(workspace, internals.session_id())
    if is_owner():
        SAVER.watch(workspace)


def is_owner() -> bool:
    return "is_owner" in st.session_state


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
        "secret": LAUNCH.secret if is_owner() else "",
    }
    with st.container(key="unseen"):
        script = st.components.v2.component("tab_token", js=_SCRIPT)
        script(key="tab", data=data, on_claim_change=lambda: None)


def start_over() -> None:
    """Drop this visitor's data and results from the server, and from its disk, at once."""
    state, cleared, fresh = st.session_state, current(), Workspace()
    KEEPER.forget(cleared)
    cleared.steps = cleared.undone = ()  # A script that is still ending must leave nothing to save.
    try:
        SAVER.clear(cleared)
    except InputError as error:
        fresh.notice = Notice(str(error), is_error=True)
    for name in state.keys() - {"is_owner"}:
        del state[name]
    state["workspace"], state["settled"] = fresh, True
