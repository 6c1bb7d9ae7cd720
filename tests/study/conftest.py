import io
from functools import cache

import numpy as np
import pandas as pd
import pytest

import assess_core as ac


def simulated_loans(n, seed):
    rng = np.random.default_rng(seed)
    income, debt = rng.lognormal(3.5, 0.4, n).round(1), rng.normal(10, 3, n).round(2)
    job = rng.choice(["clerk", "manager", "manual"], n, p=[0.5, 0.2, 0.3])
    risk = -0.04 * (income - 35) + 0.25 * (debt - 10) + 0.8 * (job == "manual") - 0.6
    frame = pd.DataFrame(
        {
            "income": income,
            "debt": debt,
            "job": job,
            "noise": rng.normal(size=n).round(3),
            "loss": (3 * risk + rng.normal(size=n)).round(3),
            "grade": np.array(["A", "B", "C"])[np.digitize(risk + rng.logistic(size=n), [-1.3, 0.3])],
            "default": np.where(risk + rng.logistic(size=n) > 0, "yes", "no"),
        }
    )
    frame.loc[rng.random(n) < 0.1, "debt"] = np.nan
    return frame


@pytest.fixture(scope="session")
def loans():
    """Makes simulated loans with three outcomes: `default`, `grade` and `loss`."""
    return simulated_loans


@pytest.fixture(scope="session")
def dataset():
    def of(frame, outcome, **roles):
        others = [name for name in ("loss", "grade", "default") if name != outcome and name in frame]
        return ac.Dataset(frame.drop(columns=others), outcome, **roles)

    @cache
    def usual(outcome):
        return of(simulated_loans(240, 0), outcome)

    def make(outcome="default", frame=None, **roles):
        if frame is None and not roles:
            return usual(outcome)
        return of(simulated_loans(240, 0) if frame is None else frame, outcome, **roles)

    return make


@pytest.fixture(scope="session")
def reopen():
    def through_a_file(result, decisions=None, **options):
        file = io.BytesIO()
        ac.save_study(result, file, decisions, **options)
        return ac.load_study(file)

    return through_a_file
