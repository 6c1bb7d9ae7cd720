"""Cross-validating Cox beside a loop over lifelines, and the default plan on a large table of follow-up."""

import io
import subprocess

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks import ROOT
from benchmarks.timing import memory_row, shown, side_by_side

_LOOP = """
import sys, time, numpy as np, pandas as pd, lifelines
frame = pd.read_csv(sys.stdin)
fold, best = np.arange(len(frame)) % 10, float("inf")
for _ in range(3):
    start, risks = time.perf_counter(), np.empty(len(frame))
    for k in range(10):
        fit = lifelines.CoxPHFitter().fit(frame[fold != k], "days", "status")
        risks[fold == k] = 1 - fit.predict_survival_function(frame[fold == k], times=[365]).iloc[0]
    best = min(best, time.perf_counter() - start)
print(best, *risks)
"""


def table(n_rows, n_columns):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n_rows, n_columns))
    event = rng.exponential(900 * np.exp(-x[:, :5] @ [0.6, -0.4, 0.3, 0.2, 0.1]))
    end = rng.uniform(1, 1200, n_rows)
    return (
        pd.DataFrame(x)
        .add_prefix("x")
        .assign(days=np.ceil(np.minimum(event, end)), status=(event <= end) * 1)
    )


def beside_lifelines():
    frame = table(5000, 10)
    folds = [
        (np.flatnonzero(frame.index % 10 != k), np.flatnonzero(frame.index % 10 == k)) for k in range(10)
    ]

    def ours():
        data = ac.Dataset(frame, "status", horizon={"days": 365})
        result = ac.assess(data, ["cox"], folds, runtime=ac.Runtime(workers=1))
        return result, result.summary()

    peer = [ROOT / "build/lifelines/bin/python", "-c", _LOOP]
    printed = subprocess.run(
        peer, input=frame.to_csv(index=False), capture_output=True, text=True, check=True
    )
    theirs, *risks = np.loadtxt(io.StringIO(printed.stdout))
    # Its baseline hazard is Breslow's, and it interpolates between the days.
    np.testing.assert_allclose(
        ours()[0].held_out_predictions("cox").sort_values("row")["predicted"], risks, atol=0.005
    )
    (own,) = side_by_side(ours, repeats=3)
    return (
        "Ten folds of Cox on 5,000 rows",
        shown(own),
        f"lifelines {shown(theirs)}",
        f"{theirs / own:.1f}× faster",
    )


def default_plan():
    data = ac.Dataset(table(100_000, 20), "status", horizon={"days": 365})
    assert ac.assess(data).verdict().beats_baseline


def measure():
    yield beside_lifelines()
    work = "The default plan and its verdict, on 100,000 rows of follow-up and 20 predictors"
    yield memory_row(work, default_plan)
