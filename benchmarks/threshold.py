"""How long the whole Decide page takes to redraw after the threshold moves, on 100,000 simulated rows."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.driver import Visitor, chromium, serving
from benchmarks.redraw import slider_moves
from benchmarks.timing import limit_row

N_ROWS = 100_000
MOVES = 15
LIMIT_SECONDS = 0.3


def measure() -> list[tuple[str, str, str, str]]:
    with tempfile.TemporaryDirectory() as folder, serving() as (address, _), chromium() as browser:
        study = Path(folder, "simulated.assess")
        ac.save_study(_result(), study)
        visitor = Visitor(browser, address).open().upload(study).go("Decide")
        answered, drawn = slider_moves(visitor, ["ArrowLeft"] * MOVES)
    work = f"Move the threshold on {N_ROWS:,} rows"
    return [
        limit_row(f"{work}: the server's reply", answered, LIMIT_SECONDS),
        limit_row(f"{work}: the whole page redrawn in Chromium", drawn, LIMIT_SECONDS),
    ]


def _result() -> ac.Assessment:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N_ROWS, 5)), columns=list("abcde"))
    frame["event"] = rng.random(N_ROWS) < 1 / (1 + np.exp(1 - frame["a"] - frame["b"] / 2))
    return ac.assess(ac.Dataset(frame, "event", True), ["baseline", "lda", "logistic"])
