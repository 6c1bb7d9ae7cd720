"""Tying a browser tab to its workspace.

The token lives in the tab's session storage, never in the address, so a refresh finds the work again and
a link that is sent on does not.
"""

import threading

import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from assess_app.keeping import Keeper
from assess_app.settings import SETTINGS
from assess_app.workspace import Workspace

_SCRIPT = """
export default function ({ data, setStateValue }) {
    const stored = sessionStorage.getItem("assess-workspace");
    if (stored && stored !== data.token && !data.settled) setStateValue("claim", stored);
    else sessionStorage.setItem("assess-workspace", data.token);
}
"""


@st.cache_resource(show_spinner=False)
def keeper() -> Keeper:
    shared = Keeper(
        SETTINGS, lambda session: runtime.exists() and runtime.get_instance().is_active_session(session)
    )
    threading.Thread(target=shared.sweep_for_ever, name="keeper", daemon=True).start()
    return shared


def current() -> Workspace:
    workspace: Workspace = st.session_state["workspace"]
    return workspace


def attach() -> Workspace:
    """This tab's workspace: the one that it had before a refresh, or a new one."""
    state = st.session_state
    if "workspace" not in state:
        state["workspace"] = Workspace()
    claim = state.get("tab", {}).get("claim")
    if isinstance(claim, str) and not state.get("settled"):
        state["workspace"], state["settled"] = keeper().find(claim) or current(), True
    context = get_script_run_ctx()
    keeper().keep(current(), context.session_id if context else "")
    with st.sidebar.container(key="unseen"):
        data = {"token": current().token, "settled": state.get("settled", False)}
        st.components.v2.component("tab_token", js=_SCRIPT)(
            key="tab", data=data, on_claim_change=lambda: None
        )
    return current()


def release(file: UploadedFile) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def start_over() -> None:
    """Drop this visitor's data and results from the server at once."""
    keeper().forget(current())
    st.session_state["workspace"], st.session_state["settled"] = Workspace(), True
