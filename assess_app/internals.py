"""Every use of what Streamlit does not promise. pyproject.toml allows only the versions tested with it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from streamlit import cli_util, config, net_util, runtime
from streamlit.components.v1 import declare_component
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

CARRIED = "bound:"
"""Starts the key of a widget whose latest value must reach the script, whatever message follows it."""
_WAIT_SECONDS = 0.02
_request_rerun = AppSession.request_rerun
_handle_request = AppSession._handle_backend_operation_request
_make_download = MediaFileManager.execute_deferred


def _request_rerun_losing_nothing(self: AppSession, client_state: ClientState | None) -> None:
    """A value that is typed and left by a click on another page comes just before or after that click.

    Streamlit would drop it either way: as a message that the next overtakes, or as one for a fragment that
    the new page lacks.
    """
    if client_state is not None:
        # While no script is running, every earlier message has been heard.
        earlier, is_whole_run = vars(self).get("_unheard", ({}, False)) if self._scriptrunner else ({}, False)
        if (
            is_whole_run or not self.has_fragment(client_state.fragment_id)
        ) and not client_state.is_auto_rerun:
            client_state.fragment_id, is_whole_run = "", True
        states = client_state.widget_states.widgets
        sent = {state.id: state.SerializeToString() for state in states if CARRIED in state.id}
        for widget in earlier.keys() - sent.keys():
            states.add().ParseFromString(earlier[widget])
        vars(self)["_unheard"] = (earlier | sent, is_whole_run)
    _request_rerun(self, client_state)


def _add_lasting_download(
    self: MediaFileManager,
    data_callable: Callable[[], Any],
    mimetype: str | None,
    coordinates: str,
    file_name: str | None = None,
    *,
    element_id: str = "",
) -> str:
    """A button keeps one name for its file. Streamlit's lasts one redraw, so a late click would get none."""
    if context := get_script_run_ctx():
        context.yield_check()  # A script that was overtaken must not put its older file in the newer's place.
    session = session_id()
    name = f"{session}:{element_id or coordinates}"
    with self._lock:
        self._deferred_callables[name] = {
            "callable": data_callable,
            "mimetype": mimetype,
            "filename": file_name,
            "coordinates": coordinates,
            "session_id": session,
            "element_id": element_id,
        }
        self._deferred_ids_by_session[session].add(name)
        self._files_by_session_and_coord[session][coordinates] = name
    return name


async def _handle_request_in_its_turn(self: AppSession, request: BackendOperationRequest) -> None:
    """A download waits for the redraw of any edit before it, and for a job that holds back its button."""

    def must_wait() -> bool:
        if self._scriptrunner:
            return True
        on_offer = runtime.get_instance().media_file_mgr._files_by_session_and_coord.get(self.id, {})
        is_held_back = request.deferred_file.file_id not in list(on_offer.values())
        return (
            is_held_back and "workspace" in self.session_state and bool(self.session_state["workspace"].job)
        )

    while request.HasField("deferred_file") and is_connected(self.id) and must_wait():
        await asyncio.sleep(_WAIT_SECONDS)
    await _handle_request(self, request)


def _make_download_and_hold_it(self: MediaFileManager, file_id: str) -> str:
    """Streamlit would drop the file after any two redraws, even other visitors', whether fetched or not."""
    address = _make_download(self, file_id)
    session, made = file_id.partition(":")[0], PurePosixPath(address).stem
    with self._lock:
        if session in self._files_by_session_and_coord:
            self._files_by_session_and_coord[session]["the latest download"] = made
    return address


AppSession.request_rerun = _request_rerun_losing_nothing  # type: ignore[method-assign]
AppSession._handle_backend_operation_request = _handle_request_in_its_turn  # type: ignore[method-assign]
MediaFileManager.add_deferred = _add_lasting_download  # type: ignore[method-assign]
MediaFileManager.execute_deferred = _make_download_and_hold_it  # type: ignore[method-assign]

# When a page of another site calls, Streamlit would ask an outside service whether that site is this machine.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def page_asked_for() -> str:
    """The page that the browser's message names, as a hash."""
    context = get_script_run_ctx()
    return context.page_script_hash if context else ""


def is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def redraw(session: str) -> None:
    """From any thread. A script that is running is left to end, since it may hold a click."""
    if not runtime.exists() or not (
        found := runtime.get_instance()._session_mgr.get_active_session_info(session)
    ):
        return
    tab = found.session

    def when_idle() -> None:
        if tab._scriptrunner:
            tab._event_loop.call_later(_WAIT_SECONDS, when_idle)
        else:
            tab.request_rerun(tab._client_state)

    tab._call_soon_on_event_loop(when_idle)


def release(upload: Any) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


@cache
def served_folder(name: str, path: str) -> str:
    """The address at which our own server offers a folder: that of a component that is never mounted."""
    return f"component/{declare_component(name, path=path).name}"


def end_links(*, printed: str, opened: str) -> None:
    """Add to the address that Streamlit prints once it has a port, and to the one that it opens."""
    from streamlit.web import bootstrap
    from streamlit.web.server.server_util import get_url

    def announce(_: bool) -> None:
        address = get_url(config.get_option("browser.serverAddress"))
        print("\n  Model Assessment is running. This link opens your kept work, so do not share it.\n")
        print(f"  URL: {address}{printed}\n", flush=True)

    open_browser = cli_util.open_browser
    vars(bootstrap).update(_print_url=announce)
    vars(cli_util).update(open_browser=lambda address: open_browser(address + opened))


def serve(arguments: Sequence[str]) -> None:
    from streamlit.web import cli

    cli.main(["run", *arguments], prog_name="assess", standalone_mode=False)
