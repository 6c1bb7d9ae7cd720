"""No model's figures depend on the units or the origin of a number."""

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.explanation.leaves import leaves
from tests.simulated import ONE_CORE, outcome_of, small_models

_X, _NOISE = np.random.default_rng(0).normal(size=(2, 300))
FRAME = pd.DataFrame({"x": _X, "y": _X + 0.25 * _NOISE})


def assessed(frame, models):
    return ac.assess(ac.Dataset(frame, "y"), models, ac.Holdout(), runtime=ONE_CORE)


def r_squared(frame):
    models = small_models(outcome_of("numeric"))
    return assessed(frame, models).summary("r2")["estimate"].sort_index()


@pytest.fixture(scope="module")
def usual():
    return r_squared(FRAME)


@pytest.mark.parametrize(
    ("column", "times", "plus"), [("y", 1e-5, 0), ("y", 1e-12, 0), ("y", 1, 1e9), ("x", 1, 1e9)]
)
def test_r_squared_is_the_same_in_any_units(usual, column, times, plus):
    changed = FRAME.assign(**{column: FRAME[column] * times + plus})
    pd.testing.assert_series_equal(r_squared(changed), usual, atol=0.005)


def test_explanations_are_in_the_outcomes_own_units():
    frame = FRAME.assign(y=FRAME["y"] * 1e-5)
    boosted = ac.Study(assessed(frame, ["lightgbm"]), runtime=ONE_CORE)
    parts = boosted.contributions(frame[:5])[["x", "base"]]
    np.testing.assert_allclose(parts.sum(axis=1), boosted.final_model().predict(frame[:5]))
    rules = leaves(ac.Study(assessed(frame, ["tree"]), runtime=ONE_CORE).final)
    assert rules.iloc[:, -1].astype(float).abs().max() < 1e-4
