"""Timing a redraw in Chromium, after a slider moves one step."""

import statistics

# From the slider's message leaving the browser to the first frame after the last chart is drawn.
_WATCH = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
    window.sentAt ??= performance.now();
    if (!this.watched) this.addEventListener("message", () => (window.heardAt = performance.now()));
    this.watched = true;
    return send.call(this, message);
};
new MutationObserver(() => requestAnimationFrame(() => (window.drawnAt = performance.now()))).observe(
    document.querySelector('[data-testid="stMain"]'),
    {subtree: true, childList: true, characterData: true, attributes: true}
);
"""


def slider_moves(visitor, keys):
    """The median seconds until the server's last message, and until the page is drawn."""
    visitor.page.evaluate(f"() => {{{_WATCH}}}")
    answered, drawn = zip(*(_move(visitor, key) for key in keys), strict=True)
    return statistics.median(answered), statistics.median(drawn)


def _move(visitor, key):
    page = visitor.page
    page.evaluate("window.sentAt = null")
    page.get_by_role("slider").first.press(key)
    page.wait_for_timeout(1000)
    visitor.settle()
    if page.evaluate("sentAt === null || !(drawnAt > sentAt)"):
        raise RuntimeError("The slider did not move.")
    answered, drawn = page.evaluate("[heardAt - sentAt, drawnAt - sentAt]")
    return answered / 1000, drawn / 1000
