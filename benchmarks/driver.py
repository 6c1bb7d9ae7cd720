"""The dashboard on a loopback port, and a visitor in Chromium: for browser tests and benchmarks."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks import ROOT

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
_PATIENCE = 300_000
"""In milliseconds. Fits yield to other processes, so on a busy machine a short run can take minutes."""
_POLL = 50

# The page shows nothing between asking for a redraw and the start of it, but its socket does.
_WATCH = """
const RERUN = 11, STARTED = 4, FINISHED = 6, EARLY_FOR_A_RERUN = 2;

// The top-level fields of a protocol buffer, each with its value or its length.
function fields(message) {
    const bytes = new Uint8Array(message), found = new Map();
    let place = 0;
    const number = () => {
        const byte = bytes[place++];
        return byte > 127 ? byte - 128 + 128 * number() : byte;
    };
    while (place < bytes.length) {
        const tag = number(), value = number(), hasLength = tag % 8 === 2;
        found.set(tag >> 3, value);
        if (hasLength) place += value;
    }
    return found;
}

window.WebSocket = class extends WebSocket {
    constructor(...options) {
        super(...options);
        window.socket = this;
        this.addEventListener("message", ({ data }) => {
            const heard = fields(data);
            if (heard.has(STARTED)) Object.assign(this, { isRunning: true, awaitedUntil: 0 });
            if (heard.has(FINISHED)) this.isRunning = heard.get(FINISHED) === EARLY_FOR_A_RERUN;
            window.quietPolls = 0;
        });
    }
    send(message) {
        // Not for ever, since the server ignores a request for a fragment that has gone.
        if (fields(message).has(RERUN)) this.awaitedUntil = performance.now() + 10_000;
        super.send(message);
    }
    get isBusy() {
        return this.isRunning || performance.now() < this.awaitedUntil;
    }
};
new MutationObserver(() => (window.quietPolls = 0)).observe(document, { childList: true, subtree: true });
"""
# Polls are counted, and not time, so that a browser that is kept from running does not pass for idle.
_IS_SETTLED = """polls => {
    const busy = '[data-test-script-state="running"], [data-test-script-state="rerunRequested"],'
        + '[data-stale="true"], [data-testid="stSkeleton"], .st-key-job';
    const undrawn = [...document.querySelectorAll('[data-testid="stBidiComponentRegular"]')]
        .some(chart => !chart.querySelector(".main-svg") && chart.offsetHeight);
    if (window.socket?.isBusy || undrawn || document.querySelector(busy) || !document.querySelector("h1"))
        window.quietPolls = 0;
    return window.quietPolls++ >= polls;
}"""
_GRID_POLLS = 10
"""A grid is a canvas, and writes out its cells as text only after a pause."""


def chromium_path():
    """The headless shell comes first: a whole browser draws its own toolbar again for every visitor."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def serving(*, port=None, command=None, cwd=ROOT, **environment):
    """Yield the dashboard's address and process. `environment` holds settings such as ASSESS_KEEP_MB.

    Work is kept in a temporary folder, and only for a visitor who opens `own_path(process)`.
    """
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
    command = [
        *(command or [sys.executable, "-m", "assess_app.command"]),
        "--no-browser",
        "--port",
        str(port),
    ]
    folder = tempfile.TemporaryDirectory()
    environment = os.environ | {"ASSESS_WORK_FOLDER": folder.name} | environment
    with (printed := Path(folder.name, "printed.txt")).open("w") as output:
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=output)
    process.printed = printed
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None:
                raise RuntimeError("The dashboard did not start.")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.terminate()
        process.wait(30)
        folder.cleanup()


def own_path(process):
    """What follows the address in the link that the dashboard printed."""
    while not (link := re.search(r"URL: http://[^/\s]+/?(\S*)\n", process.printed.read_text())):
        if process.poll() is not None:
            raise RuntimeError("The dashboard printed no link.")
        time.sleep(0.1)
    return link[1]


@contextlib.contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        expect.set_options(timeout=_PATIENCE)
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*_QUIET, *flags])
        yield browser
        browser.close()


class Visitor:
    """One person with a browser of their own. `page` is the Playwright page."""

    def __init__(self, browser, address, *, width=1280, height=720, dark=False, touch=False):
        self.address, self.requests = address, []
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme="dark" if dark else "light",
            has_touch=touch,
            is_mobile=touch,
        )
        self.context.set_default_timeout(_PATIENCE)
        self.context.add_init_script(_WATCH)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.locator("h1").first.wait_for()
        return self.settle()

    def settle(self, *, quiet_ms=150):
        """Wait until the server has answered and the page has stayed drawn, with no job running.

        Give a longer `quiet_ms` after a gesture that the page answers on a timer, as a slider does.
        """
        self.page.evaluate("window.quietPolls = 0")
        self._stay_quiet(quiet_ms / _POLL)
        return self

    def _stay_quiet(self, polls):
        self.page.wait_for_function(_IS_SETTLED, arg=polls, polling=_POLL, timeout=_PATIENCE)

    def go(self, title):
        """Follow a link in the navigation."""
        self.page.get_by_test_id("stSidebarNavLink").filter(
            has=self.page.get_by_text(title, exact=True)
        ).click()
        return self.settle()

    def click(self, label):
        self.button(label).click()
        return self.settle()

    def button(self, label):
        return self.page.get_by_role("button").filter(has=self.page.get_by_text(label, exact=True)).first

    def choose(self, label, option):
        """Pick an option of the select box with this label."""
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def unfold(self, words):
        """Open the expander whose label holds these words."""
        self.page.locator("summary").filter(has_text=words).first.click()
        return self.settle()

    def tab(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        return self.settle()

    def pick(self, option):
        """One of a row of segments."""
        self.page.get_by_role("radio", name=option, exact=True).click()
        return self.settle()

    def type(self, label, text):
        box = self.page.locator(f'input[aria-label="{label}"]')
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def upload(self, path, *, nth=0):
        chooser = self.page.locator("input[type=file]").nth(nth).element_handle()
        chooser.set_input_files(path)
        # The page replaces an uploader once it has read the file.
        self.page.wait_for_function("chooser => !chooser.isConnected", arg=chooser)
        return self.settle()

    def run_example(self, key):
        return self.open().pick_example(key)

    def pick_example(self, key):
        """From the start page to its results."""
        self.page.locator(f".st-key-example-{key} button").first.click()
        self.page.wait_for_url("**/compare")
        return self.settle()

    @property
    def text(self):
        """All the main area's text, with that of its tables."""
        if self.page.get_by_test_id("stDataFrame").filter(visible=True).count():
            self._stay_quiet(_GRID_POLLS)
        return self.page.get_by_test_id("stMain").text_content()

    @property
    def outside_requests(self):
        return [url for url in self.requests if not url.startswith((self.address, "data:", "blob:"))]

    def screenshot(self, path, *, whole=False):
        size = self.page.viewport_size
        if whole:
            height = self.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
            self.page.set_viewport_size({"width": size["width"], "height": height})
            self.settle(quiet_ms=500)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
