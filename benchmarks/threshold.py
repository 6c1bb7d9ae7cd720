"""How long the whole Decide page takes to redraw after the threshold moves, on 100,000 simulated rows."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.driver import Visitor, chromium, serving
from benchmarks.redraw import slider_moves

N_ROWS = 100_000
MOVES = 15
TARGET = 0.3


def measure(port: int | None = None) -> list[tuple[str, str, str, str]]:
    with tempfile.TemporaryDirectory() as folder, serving(port=port) as (address, _), chromium() as browser:
        study = Path(folder, "simulated.assess")
        ac.save_study(_result(), study)
        visitor = Visitor(browser, address).open().upload(study).go("Decide")
        answered, drawn = slider_moves(visitor, ["ArrowLeft"] * MOVES)
    work = f"Move the threshold on {N_ROWS:,} rows"
    return [
        _row(f"{work}: the server's reply", answered),
        _row(f"{work}: the whole page redrawn in Chromium", drawn),
    ]


def _result() -> ac.Assessment:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N_ROWS, 5)), columns=list("abcde"))
    frame["event"] = rng.random(N_ROWS) < 1 / (1 + np.exp(1 - frame["a"] - frame["b"] / 2))
    return ac.assess(ac.Dataset(frame, "event", True), ["baseline", "lda", "logistic"])


def _row(work: str, seconds: float) -> tuple[str, str, str, str]:
    return work, f"{seconds:.2f} s", f"target {TARGET} s", f"{seconds / TARGET:.2f}×"


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")
