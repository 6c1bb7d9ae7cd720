"""The tables of the speed benchmark, and its pieces of work, each of which runs in a process of its own."""

import tempfile
import time

import numpy as np
import pandas as pd

import assess_core as ac
from assess_app.command import main
from assess_core.assessment import carry_out
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import sketch_plan


def many_classes():
    rng = np.random.default_rng(0)
    y = rng.integers(30, size=5000)
    x = rng.normal(size=(30, 15))[y] * 0.6 + rng.normal(size=(5000, 15))
    return ac.Dataset(pd.DataFrame(x).add_prefix("x").assign(y=[f"c{code}" for code in y]), "y")


def numbers(n_rows, n_columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n_rows, n_columns)), copy=False).add_prefix("x")
    return frame.assign(y=(frame.iloc[:, :10].sum(axis=1) / 2 + rng.logistic(size=n_rows) > 0).astype(int))


def levels(count, n_rows=50_000):
    return ac.Dataset(
        numbers(n_rows, 10).assign(c=np.random.default_rng(1).integers(count, size=n_rows).astype(str)), "y"
    )


def many_categories():
    codes = np.random.default_rng(1).integers(3000, size=(20_000, 100)).astype(str)
    return ac.Dataset(numbers(20_000, 10).join(pd.DataFrame(codes).add_prefix("c")), "y")


def bent(n_rows, n_columns):
    """Simulated, with so strong and so bent a signal that tuning tries every number of rounds."""
    frame = numbers(n_rows, n_columns)
    x = frame.to_numpy()
    signal = (x[:, :5] * x[:, 5:10]).sum(axis=1) + np.sin(2 * x[:, 10:15]).sum(axis=1)
    return frame.assign(y=(signal + 0.3 * x[:, 15] * x[:, 16] > 0).astype(int))


def tickets(n_rows):
    """Simulated: ten numbers, two dates, a category of 1,000 levels, and 30 words from 20,000 in each row."""
    rng, frame = np.random.default_rng(1), numbers(n_rows, 10)
    letters = rng.choice(list("abcdefghijklmnopqrstuvwxyz"), (20_000, 7))
    vocabulary = np.array(["".join(word[: 3 + place % 5]) for place, word in enumerate(letters)])
    words = rng.zipf(1.2, (n_rows, 30)) % len(vocabulary)
    opened = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 1000 * 1440, n_rows), "min")
    signal = frame["x0"] + (opened.hour > 16) + (words % 50 == 7).sum(axis=1)
    return frame.assign(
        opened=opened,
        due=opened + pd.to_timedelta(rng.integers(1, 30, n_rows), "D"),
        town=[f"town {code}" for code in rng.integers(1000, size=n_rows)],
        note=[" ".join(row) for row in vocabulary[words]],
        y=(signal + rng.logistic(size=n_rows) > 1).astype(int),
    )


def paper_columns(path):
    frame = ac.read_table(path).frame
    return ac.Dataset(
        frame[["objective", *(f"v{n}" for n in (*range(1, 62), *range(137, 145)))]], "objective", 1
    )


TABLES = {
    "credit": lambda: ac.example("credit"),
    "bank": lambda path: ac.Dataset(ac.read_table(path).frame, "y", "yes"),
    "direct_mail": paper_columns,
    "classes": many_classes,
    "levels": levels,
    "categories": many_categories,
    "numbers": lambda *shape: ac.Dataset(numbers(*shape), "y"),
}


FRAMES = {"bent": bent, "tickets": tickets}


def run(table, models=None, scheme=None):
    """From the dataset to a first verdict, and to the last with the checks. The libraries are loaded."""
    data = TABLES[table[0]](*table[1:])
    scheme = scheme and getattr(ac, scheme[0])(*scheme[1:])
    ac.assess(ac.Dataset(numbers(100, 10), "y"), ["lda", "tree"], ac.KFold(2)).verdict()
    times, start = [], time.perf_counter()

    def note_a_verdict(result):
        _ = result.findings
        times.append(time.perf_counter() - start)

    sketch = sketch_plan(data, models, scheme)
    cost = cost_of(sketch)
    note_a_verdict(carry_out(sketch.completed(), provisional=note_a_verdict))
    return {"first": times[0], "seconds": times[-1], **_estimates(cost)}


def whole(table, effort):
    """From the frame, through its checks, to the verdict."""
    frame = FRAMES[table[0]](*table[1:])
    start = time.perf_counter()
    data = ac.Dataset(frame, "y")
    cost = cost_of(sketch_plan(data, None, effort=effort))
    result = ac.assess(data, effort=effort)
    _ = result.verdict(), result.findings
    return {"seconds": time.perf_counter() - start, **_estimates(cost)}


def _estimates(cost):
    return {"estimate": cost.seconds, "memory_estimate": cost.peak_bytes}


def score():
    """The seconds of `assess score` on a wide table."""
    frame = numbers(300, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        study, new, scored = (f"{folder}/{name}" for name in ("wide.assess", "new.csv", "scored.csv"))
        frame.to_csv(new, index=False)
        ac.save_study(ac.assess(ac.Dataset(frame, "y"), ["ridge"], ac.KFold(2)), study)
        start = time.perf_counter()
        assert main(["score", study, new, "-o", scored]) == 0
        return time.perf_counter() - start
