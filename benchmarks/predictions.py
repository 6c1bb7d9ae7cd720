"""Judging a long file of five models' cross-validated predictions, at two sizes."""

import gc

import numpy as np
import pandas as pd
from scipy.special import expit

import assess_core as ac
from benchmarks.timing import scaling_row, seconds


def time_at_size(n_cases):
    rng = np.random.default_rng(0)
    x, ids = rng.normal(size=n_cases), np.arange(n_cases)
    cases = pd.DataFrame({"id": ids, "fold": ids % 10, "truth": (rng.random(n_cases) < expit(x)) * 1})
    frame = pd.concat(
        cases.assign(model=f"m{k}", prob=expit(x + rng.normal(0, 0.1 * k, n_cases))) for k in range(5)
    )

    def work():
        given = ac.read_predictions(frame)
        study = ac.Study(ac.assess(given.data, given.models))
        return study.verdict, study.analysis("champion")

    times = []
    for _ in range(3):
        gc.collect()
        times.append(seconds(work))
    return min(times)


def measure():
    work = "Five models' predictions for 1,000,000 cases, long, to the champion's answer"
    yield scaling_row(work, time_at_size, "cases")
