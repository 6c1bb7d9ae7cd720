"""The time to read large simulated CSV files, beside ``pandas.read_csv`` on the same bytes."""

import io
import time
from collections.abc import Callable
from functools import partial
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
    files: dict[str, tuple[bytes, dict[str, Any]]] = {
        "CSV": (clean, {}),
        "CSV with decimal commas": (
            clean.replace(b",", b";").replace(b".", b","),
            {"sep": ";", "decimal": ","},
        ),
        "CSV below a title": (b"Customer report\n\n" + clean, {"skiprows": 2}),
    }
    rows = []
    for label, (raw, told) in files.items():
        ours, frame = _fastest(lambda file: read_table(file).frame, raw)
        peer, expected = _fastest(partial(pd.read_csv, **told), raw)
        pd.testing.assert_frame_equal(frame, expected)
        work = f"Read a {len(raw) / 1e6:.0f} MB {label}"
        rows.append((work, f"{ours:.2f} s", f"pandas.read_csv {peer:.2f} s", f"{ours / peer:.2f}×"))
    return rows


def _fastest(read: Callable[[io.BytesIO], Any], raw: bytes) -> tuple[float, pd.DataFrame]:
    """The least processor time of a few runs, which counts every thread and ignores other programs."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        frame = read(io.BytesIO(raw))
        seconds.append(time.process_time() - start)
    return min(seconds), frame


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")
