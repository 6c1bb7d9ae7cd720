"""The time to read large simulated CSV files, beside ``pandas.read_csv`` on the same bytes."""

import io
import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from assess_core.tables import read_table

ROWS = 1_000_000
REPEATS = 5


def simulated_csv() -> bytes:
    """About 100 MB: eight decimals with gaps, four whole numbers, three categories and an ID."""
    rng = np.random.default_rng(0)
    columns = {
        f"measure_{i}": pa.array(rng.normal(size=ROWS).round(4), mask=rng.random(ROWS) < 0.02)
        for i in range(8)
    }
    columns |= {f"count_{i}": rng.integers(0, 1000, ROWS) for i in range(4)}
    columns |= {f"city_{i}": rng.choice(["Oslo", "Zürich", "New York", "Lima"], ROWS) for i in range(3)}
    columns["id"] = [f"C{row}" for row in range(ROWS)]
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()


def measure() -> list[tuple[str, str, str, str]]:
    """Rows of (work, ours, peer, ratio). pandas is told how each file is written; we work it out."""
    clean = simulated_csv()
    european = clean.replace(b",", b";").replace(b".", b",")
    titled = b"Customer report\n\n" + clean
    work = f"Read a {len(clean) / 1e6:.0f} MB CSV"
    rows = [
        _compare(f"{work} upload", lambda: io.BytesIO(clean)),
        _compare(f"{work} upload with decimal commas", lambda: io.BytesIO(european), sep=";", decimal=","),
        _compare(f"{work} upload below a title", lambda: io.BytesIO(titled), skiprows=2),
    ]
    with tempfile.TemporaryDirectory() as folder:  # given a path, pandas uses several cores
        path = Path(folder, "simulated.csv")
        path.write_bytes(clean)
        return [*rows, _compare(f"{work} from disk", lambda: path)]


def _compare(work: str, source: Callable[[], io.BytesIO | Path], **told: Any) -> tuple[str, str, str, str]:
    """The least elapsed time of a few runs, taken in turns so that both meet the same load."""
    ours = peer = math.inf
    for _ in range(REPEATS):
        start = time.perf_counter()
        frame = read_table(source()).frame
        middle = time.perf_counter()
        expected = pd.read_csv(source(), **told)
        ours, peer = min(ours, middle - start), min(peer, time.perf_counter() - middle)
    pd.testing.assert_frame_equal(frame, expected)
    return work, f"{ours:.2f} s", f"pandas.read_csv {peer:.2f} s", f"{ours / peer:.2f}×"


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")
