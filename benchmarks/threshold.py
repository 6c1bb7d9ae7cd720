"""How long the whole Decide page takes to redraw after the threshold moves, on 100,000 simulated rows."""

import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.driver import Visitor, chromium, serving

N_ROWS = 100_000
MOVES = 15
TARGET = 0.3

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
    document.querySelector('[data-testid="stMain"]'), {subtree: true, childList: true, characterData: true}
);
"""


def measure(port: int | None = None) -> list[tuple[str, str, str, str]]:
    with tempfile.TemporaryDirectory() as folder, serving(port=port) as (address, _), chromium() as browser:
        study = Path(folder, "simulated.assess")
        ac.save_study(_result(), study)
        visitor = Visitor(browser, address).open().upload(study).go("Decide")
        visitor.page.evaluate(f"() => {{{_WATCH}}}")
        answered, drawn = zip(*(_move(visitor) for _ in range(MOVES)), strict=True)
    work = f"Move the threshold on {N_ROWS:,} rows"
    return [
        _row(f"{work}: the server's reply", statistics.median(answered)),
        _row(f"{work}: the whole page redrawn in Chromium", statistics.median(drawn)),
    ]


def _result() -> ac.Assessment:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N_ROWS, 5)), columns=list("abcde"))
    frame["event"] = rng.random(N_ROWS) < 1 / (1 + np.exp(1 - frame["a"] - frame["b"] / 2))
    return ac.assess(ac.Dataset(frame, "event", True), ["baseline", "lda", "logistic"])


def _move(visitor: Visitor) -> tuple[float, float]:
    """Seconds until the server's last message, and until the page is drawn."""
    page = visitor.page
    before = page.locator(".st-key-answer").inner_text()
    page.evaluate("window.sentAt = null")
    page.get_by_role("slider").press("ArrowLeft")
    page.wait_for_timeout(1000)
    visitor.settle()
    if page.locator(".st-key-answer").inner_text() == before:
        raise RuntimeError("The threshold did not move.")
    answered, drawn = page.evaluate("[heardAt - sentAt, drawnAt - sentAt]")
    return answered / 1000, drawn / 1000


def _row(work: str, seconds: float) -> tuple[str, str, str, str]:
    return work, f"{seconds:.2f} s", f"target {TARGET} s", f"{seconds / TARGET:.2f}×"


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")
