"""The time to build a Dataset and check it, on simulated tables of 100,000 rows and of ten times that."""

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.timing import shown, side_by_side


def simulated(n_rows):
    """Twenty decimals with gaps, five whole numbers, four categories and an ID."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 20)).round(3)).add_prefix("x")
    y = frame["x0"] + frame["x1"] + rng.logistic(size=n_rows) > 1
    frame = frame.mask(rng.random(frame.shape) < 0.02)
    counts = {f"count{size}": rng.integers(size, size=n_rows) for size in (3, 10, 100, 1000, 50_000)}
    kinds = {f"kind{size}": [f"k{k}" for k in rng.integers(size, size=n_rows)] for size in (2, 5, 12, 40)}
    return frame.assign(**counts, **kinds, label=[f"C-{row}" for row in range(n_rows)], y=y)


def measure() -> list[tuple[str, str, str, str]]:
    small, large = (
        lambda frame=frame: ac.check(ac.Dataset(frame, "y")) for frame in map(simulated, (100_000, 1_000_000))
    )
    ours, tenfold = side_by_side(small, large, repeats=3)
    return [
        (
            "Check 100,000 × 31",
            shown(ours),
            f"1,000,000 rows {shown(tenfold)}",
            f"{tenfold / ours:.1f}× the time",
        )
    ]
