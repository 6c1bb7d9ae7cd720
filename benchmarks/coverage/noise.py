"""How often each effort claims a signal in a table of noise with dates, text and a 1,000-level category."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.coverage.study import ONE_CORE, Figure, Study, markdown, seed_from

N_ROWS, N_LEVELS = 1200, 1000
SHARES = {"quick": 0.5, "thorough": 0.1}


def trial(effort: str, rng: np.random.Generator) -> dict[str, float]:
    """Half of the tables have two classes, and half a number."""
    opened = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 900 * 1440, N_ROWS), "min")
    towns = rng.permutation(np.append(np.arange(N_LEVELS), rng.integers(N_LEVELS, size=N_ROWS - N_LEVELS)))
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=N_ROWS),
            "opened": opened,
            "due": opened + pd.to_timedelta(rng.integers(1, 30, N_ROWS), "D"),
            "town": [f"town_{code}" for code in towns],
            "note": [" ".join(f"w{code}" for code in row) for row in rng.zipf(1.3, (N_ROWS, 12)) % 2000],
            "y": rng.normal(size=N_ROWS) if rng.random() < 0.5 else rng.random(N_ROWS) < 0.3,
        }
    )
    data = ac.Dataset(frame, "y")
    assert {"town", "note", "hour of opened"} <= set(data.predictors)
    result = ac.assess(data, effort=effort, seed=seed_from(rng), runtime=ONE_CORE)
    return {"claims": result.verdict().beats_baseline}


def report(study: Study) -> Iterable[str]:
    def row(effort: str) -> list[str]:
        trials = study.repeat(trial, effort, SHARES[effort])
        return [effort, f"{len(trials):,}", Figure.mean_of(trials["claims"]).percent]

    return markdown(["Effort", "Tables", "Claims to beat the baseline"], map(row, SHARES))
