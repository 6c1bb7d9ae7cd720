"""Public tables for the benchmarks, from the CSV files that `make public-tables` writes.

They come from the Rdatasets collection (Arel-Bundock), and each is named by the R package that published it.
"""

import pandas as pd

from benchmarks import ROOT

FOLDER = ROOT / "build" / "public"


def load(name: str) -> pd.DataFrame:
    """Such as "AER/Affairs", without the collection's column of row names."""
    path = FOLDER / f"{name}.csv"
    if not path.exists():
        raise SystemExit("The public tables are missing. Run: make public-tables")
    return pd.read_csv(path, low_memory=False).drop(columns="rownames", errors="ignore")
