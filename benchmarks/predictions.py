"""Judging a long file of five models' cross-validated predictions, at two sizes."""

import gc
import json
import resource
import subprocess
import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import assess_core as ac
from benchmarks.timing import seconds, shown


def at_scale(n_cases):
    """In a process of its own, so that the peak of memory is this run's, its table included."""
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

    least = min((gc.collect(), seconds(work))[1] for _ in range(3))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([least, peak]))


def measure():
    code = "from benchmarks.predictions import at_scale; at_scale({})"
    (small, _), (large, peak) = (
        json.loads(subprocess.check_output([sys.executable, "-c", code.format(n)])) for n in (10**5, 10**6)
    )
    work = "Five models' predictions for 1,000,000 cases, long, to the champion's answer"
    return [
        (
            work,
            f"{shown(large)}, peak {peak / 1e9:.2f} GB",
            f"100,000 cases {shown(small)}",
            f"{large / small:.1f}× the time",
        )
    ]
