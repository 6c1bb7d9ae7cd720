"""The time to read large simulated CSV files, beside ``pandas.read_csv`` on the same bytes."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from assess_core.reading import read_table
from benchmarks.timing import shown, side_by_side

ROWS = 1_000_000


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
    return _as_csv(columns)


def precise_csv() -> bytes:
    """About 100 MB: twenty decimals of up to 17 digits."""
    rng = np.random.default_rng(0)
    return _as_csv({f"measure_{i}": rng.normal(size=255_000) for i in range(20)})


def _as_csv(columns: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()


def measure() -> list[tuple[str, str, str, str]]:
    """Rows of (work, ours, peer, ratio). pandas is told how each file is written; we work it out."""
    clean = simulated_csv()
    european = clean.replace(b",", b";").replace(b".", b",")
    titled = b"Customer report\n\n" + clean
    precise = precise_csv()
    work = f"Read a {len(clean) / 1e6:.0f} MB CSV"
    floats = f"Read a {len(precise) / 1e6:.0f} MB CSV of full-precision numbers"
    with tempfile.TemporaryDirectory() as folder:  # given a path, pandas uses several cores
        clean_path, precise_path = Path(folder, "clean.csv"), Path(folder, "precise.csv")
        clean_path.write_bytes(clean)
        precise_path.write_bytes(precise)
        return [
            _compare(f"{work} upload", lambda: io.BytesIO(clean)),
            _compare(
                f"{work} upload with decimal commas", lambda: io.BytesIO(european), sep=";", decimal=","
            ),
            _compare(f"{work} upload below a title", lambda: io.BytesIO(titled), skiprows=2),
            _compare(f"{work} from disk", lambda: clean_path),
            _compare(f"{floats}, uploaded", lambda: io.BytesIO(precise)),
            _compare(f"{floats} from disk", lambda: precise_path),
        ]


def _compare(work: str, source: Callable[[], io.BytesIO | Path], **told: Any) -> tuple[str, str, str, str]:
    def read_ours() -> pd.DataFrame:
        return read_table(source()).frame

    def read_peer() -> pd.DataFrame:
        return pd.read_csv(source(), **told)

    pd.testing.assert_frame_equal(read_ours(), read_peer())
    ours, peer = side_by_side(read_ours, read_peer, repeats=3)
    return work, shown(ours), f"pandas.read_csv {shown(peer)}", f"{ours / peer:.2f}×"
