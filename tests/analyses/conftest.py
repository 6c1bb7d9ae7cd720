import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assess_core as ac


@pytest.fixture(scope="session")
def reference():
    return json.loads((Path(__file__).parents[1] / "reference" / "values.json").read_text())["scores"]


@pytest.fixture(scope="session")
def scores():
    """scores(y, s) assesses an existing score. Keyword columns take the role of their name.

    Simulations take their tables `as_is`, since checking each would take most of their time.
    """

    def assess(y, s, scheme=None, *, probability=False, higher=True, as_is=False, **roles):
        frame = pd.DataFrame({"y": np.asarray(y) * 1, "s": s, **roles})
        data = ac.Dataset(frame, "y", 1, ["s"], as_is=as_is, **{role: role for role in roles})
        score = ac.Score("s", is_probability=probability, higher_is_positive=higher)
        return ac.assess(data, [score], scheme)

    return assess


@pytest.fixture(scope="session")
def calibrated():
    """calibrated(n) draws outcomes from their own probabilities."""

    def draw(n, seed=0, centre=-0.5):
        rng = np.random.default_rng(seed)
        p = 1 / (1 + np.exp(-rng.normal(centre, 1.3, n)))
        return (rng.random(n) < p) * 1, p

    return draw


@pytest.fixture(scope="session")
def credit(example_data):
    return ac.assess(example_data("credit"), ["baseline", "logistic"], ac.KFold(5, 3))
