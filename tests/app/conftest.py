import json
import sys
from functools import cache
from pathlib import Path

import pytest
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest, local_script_runner

from assess_app import canvas, choices, session
from assess_app.keeping import Keeper
from assess_app.settings import Settings
from assess_app.widgets import UNEXPECTED
from assess_app.workspace import Workspace
from tests.app.work import HEART, run_plan, with_a_cheap_plan, with_example

ROOT = Path(__file__).parents[2]


class Dashboard:
    """The real app, on one page. `app` is the AppTest; call `settle` after touching a widget."""

    def __init__(self, page, workspace, query):
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        self.app.session_state["workspace"] = workspace
        self.app.query_params.update(query)
        self.tab = {}
        self.go(page)

    @property
    def workspace(self):
        return self.app.session_state["workspace"]

    def go(self, page, tab=None):
        self.app.switch_page(f"pages/{page}.py")
        if tab:
            self.tab = {f"{page}.tab": tab}
        return self.settle()

    def open_tab(self, page, title):
        self.tab = {f"{page}.tab": title}
        return self.settle()

    def _run(self):
        # AppTest does not send the open tab back, so it is set before every run.
        for key, title in self.tab.items():
            self.app.session_state[key] = title
        self.app.run()

    def settle(self):
        """Rerun, wait for any job, and fail on an unexpected error."""
        self._run()
        while self.workspace.job:
            assert self.workspace.job.finished.wait(120)
            self._run()
        assert not self.app.exception
        assert UNEXPECTED not in self.text
        return self

    def widget(self, kind, label):
        return next(widget for widget in getattr(self.app, kind) if widget.label == label)

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.settle()

    def click(self, label):
        self.widget("button", label).click()
        return self.settle()

    @property
    def charts(self):
        mounted = (element.proto for element in self.app.get("bidi_component"))
        sent = (json.loads(each.json) for each in mounted if each.component_name == canvas.NAME)
        return [json.loads(data["figure"]) for data in sent]

    @property
    def answer(self):
        """The sentence that the page opens with."""
        return self.app.get_by_key("answer").markdown[0].value

    @property
    def text(self):
        kinds = ("title", "subheader", "markdown", "caption", "text", "info", "success", "warning", "error")
        return "\n".join(element.value for kind in kinds for element in getattr(self.app, kind))


@cache
def after_running(example):
    return run_plan(with_a_cheap_plan(with_example(example)))


@pytest.fixture
def cheap_defaults(monkeypatch):
    """For a test that runs whatever plan it is given, whose models are not its point."""
    monkeypatch.setattr(choices, "default_models", lambda data: ["baseline", data.target.plain_model])


@pytest.fixture(autouse=True)
def _wait_without_polling(monkeypatch):
    """AppTest would wake a thousand times a second to ask whether the script has ended."""

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        poll(runner, timeout=1)

    poll = local_script_runner.require_widgets_deltas
    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait)


@pytest.fixture(autouse=True)
def _restore_main(monkeypatch):
    """AppTest leaves its script as __main__, which any process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def _skip_the_search_for_components(monkeypatch):
    """Each AppTest would read every installed package's metadata. Ours are declared in code."""
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", lambda: [])


@pytest.fixture(autouse=True)
def _use_a_keeper_that_never_sweeps(monkeypatch):
    """The server's own would go on measuring every test's workspace until the suite ends."""
    monkeypatch.setattr(session, "KEEPER", Keeper(Settings(), lambda session: False))


@pytest.fixture
def heart():
    return HEART.copy()


@pytest.fixture
def dashboard():
    """dashboard("compare", "credit") opens a page after running an example; `run=False` only loads it.

    Tests share each example's run, which is of a cheap plan. A workspace can be given instead.
    """

    def open_page(page, example=None, *, run=True, workspace=None, **query):
        if example:
            workspace = after_running(example).copy() if run else with_example(example)
        workspace = workspace or Workspace()
        if run and workspace.steps and not workspace.run:
            run_plan(workspace)
        return Dashboard(page, workspace, query)

    return open_page
