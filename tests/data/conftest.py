import numpy as np
import pandas as pd
import pytest

import assess_core as ac


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def frame():
    """A clean simulated table of 400 rows, with a moderate signal."""
    rng = np.random.default_rng(0)
    age, income = rng.normal(45, 12, 400).round(), rng.normal(30, 8, 400).round(2)
    risk = (age - 45) / 15 - (income - 30) / 10 + rng.logistic(size=400)
    region = rng.choice(["north", "south", "west"], 400)
    return pd.DataFrame(
        {"age": age, "income": income, "region": region, "y": np.where(risk > 0.8, "yes", "no")}
    )


@pytest.fixture
def found():
    """found(frame, **roles) is the findings by code."""
    return lambda frame, outcome="y", **roles: {
        finding.code: finding for finding in ac.check(ac.Dataset(frame, outcome, **roles))
    }
