"""A visitor who speaks Streamlit's protocol without a browser, so that thirty cost the machine little."""

import asyncio
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from assess_app.widgets import UNEXPECTED

_FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Client:
    def __init__(self, socket):
        self._socket, self._states, self._page_hash, self._poll = socket, {}, "", None
        self._query, self._tabs = "", None
        self.elements, self.errors = [], []

    async def open(self, page, query=""):
        self._states, self._query = {}, query
        return await self._rerun(page_name=page)

    async def set(self, widget, **value):
        """Change a widget, and return the seconds until the server has sent the whole page."""
        state = WidgetState(id=widget.id, **value)
        if "trigger_value" not in value:
            self._states[widget.id] = state
        return await self._rerun(state, page_script_hash=self._page_hash)

    async def open_tab(self, title):
        return await self.set(self._tabs, string_value=title)

    async def wait_for_job(self):
        """Poll the progress, as the browser does, until the job is done."""
        while self._poll:
            await asyncio.sleep(self._poll.interval)
            await self._rerun(
                page_script_hash=self._page_hash, fragment_id=self._poll.fragment_id, is_auto_rerun=True
            )

    def widgets(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def widget(self, kind, label):
        return next(widget for widget in self.widgets(kind) if widget.label == label)

    @property
    def text(self):
        return " ".join(
            widget.body for kind in ("markdown", "alert", "heading") for widget in self.widgets(kind)
        )

    async def _rerun(self, changed=None, **client_state):
        states = self._states | ({changed.id: changed} if changed else {})
        request = BackMsg(
            rerun_script={
                "query_string": self._query,
                "widget_states": {"widgets": states.values()},
                **client_state,
            }
        )
        start = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 60))
            if message.HasField("script_finished") and message.script_finished in _FINISHED:
                break
            self._take(message)
        self.errors += [error.type for error in self.widgets("exception")]
        self.errors += [UNEXPECTED] * (UNEXPECTED in self.text)
        return time.perf_counter() - start

    def _take(self, message):
        match message.WhichOneof("type"):
            case "navigation":  # Opens every run of the whole page.
                self.elements, self._poll = [], None
                self._page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun":
                self._poll = message.auto_rerun
            case "delta" if message.delta.add_block.tab_container.id:
                self._tabs = message.delta.add_block.tab_container
            case "delta" if message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
