"""What the browser tests do beyond a Visitor's own steps."""

import sys

from playwright.sync_api import expect

from assess_app.widgets import UNEXPECTED
from benchmarks.driver import Visitor

# With no GPU, every frame of a spinner or a fade is drawn on the cores that the tests need.
_NO_MOTION = """
const still = new CSSStyleSheet();
still.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important; }");
document.adoptedStyleSheets = [still];
"""
# Holds back messages once `delay` is called. What the browser sends arrives in bursts, as after a stall.
_NETWORK = """
const listen = WebSocket.prototype.addEventListener, send = WebSocket.prototype.send, held = [];
WebSocket.prototype.addEventListener = function (kind, listener) {
    const late = event => (window.down ? setTimeout(listener, window.down, event) : listener(event));
    listen.call(this, kind, kind === "message" ? late : listener);
};
WebSocket.prototype.send = function (message) {
    const release = () => held.splice(0).forEach(each => send.call(this, each));
    held.push(message.slice());
    window.up ? setTimeout(release, window.up) : release();
};
// Jobs are then polled faster too, so that a poll is sure to be on its way.
const every = window.setInterval;
window.setInterval = (action, ms, ...more) => every(action, window.down && ms === 500 ? 100 : ms, ...more);
"""


def rigged(switches):
    """The command that serves the dashboard of rigged.py."""
    return [sys.executable, "-m", "tests.browser.rigged", str(switches)]


def new_visitor(browser, address, **options):
    visitor = Visitor(browser, address, **options)
    for script in (_NO_MOTION, _NETWORK):
        visitor.context.add_init_script(script)
    return visitor


def delay(visitor, *, down=0, up=0):
    """In milliseconds, from the server and to it."""
    visitor.page.evaluate("delays => { Object.assign(window, delays) }", {"down": down, "up": up})


def resize(visitor, *, width=1280, height=720):
    visitor.page.set_viewport_size({"width": width, "height": height})
    return visitor


def start_over(visitor):
    """To the start page, with no work."""
    if visitor.page.locator(".st-key-work").count():
        visitor.click("Clear my work").click("Clear it")
    if not visitor.page.url.endswith("/data"):
        visitor.go("Data")
    expect(visitor.page.get_by_text("Start with your own table")).to_be_visible()
    return visitor


def run_briefly(visitor):
    """The plan's models on ten splits, where the recommended scheme may have fifty."""
    visitor.go("Plan").choose("How the rows are split", "Repeated holdout").click("Run")
    visitor.page.wait_for_url("**/compare")
    return visitor.settle()


def answer(visitor):
    """The sentence that the page opens with."""
    return visitor.page.locator(".st-key-answer").inner_text().strip()


def seen(visitor):
    """The page's text, which must hold no unexpected error."""
    text = visitor.text
    assert UNEXPECTED not in text
    return text


def download(visitor, label, folder):
    with visitor.page.expect_download() as started:
        visitor.button(label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path
