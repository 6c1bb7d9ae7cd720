"""Prediction ranges hold in each fifth of the predictions and forward in time, or claim no coverage."""

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from benchmarks.coverage import ranges
from benchmarks.coverage.study import Study
from tests.simulated import run


def decided(frame, model="linear", **roles):
    scheme = ac.ForwardInTime() if "time" in roles else ac.KFold(5)
    return ac.Study(run(ac.Dataset(frame, "y", **roles), [model], scheme)).decide(coverage=0.9)


def disclaimers(scored):
    return [finding.message for finding in scored.findings if finding.code == "no_coverage"]


@pytest.mark.parametrize("scenario", [("mostly zero", "tree", 800), ("skewed", "linear", 400)], ids=str)
def test_each_fifth_is_covered_by_ranges_that_hold_their_predictions(scenario):
    trials = Study(0, size=4).repeat(ranges.shape_trial, scenario)
    assert trials[["claimed", "sound"]].all(axis=None)
    assert trials.filter(like="fifth").mean().between(0.85, 0.98).all()


@pytest.mark.parametrize(
    ("course", "model", "is_claimed"),
    [
        ("stable", "linear", True),
        ("trend as a predictor", "linear", True),
        ("trend as a predictor", "tree", False),
        ("trend", "linear", False),
    ],
)
def test_forward_in_time_coverage_is_claimed_only_where_the_errors_are_steady(course, model, is_claimed):
    known, later = ranges.series(course, 600, np.random.default_rng(0))
    study = decided(known, model, time="day")
    found, said = ranges.judged(study.result, later), study.analysis("prediction_intervals")
    assert found["sound"] and found["covered"] > 0.85
    assert found["claimed"] == ("90%" in said.text) == ("coverage" in said.tables) == is_claimed
    assert ("may hold fewer outcomes" in said.text) != is_claimed


def test_ranges_widen_for_errors_that_grow():
    trials = Study(0, size=5).repeat(ranges.series_trial, ("growing errors", "linear", 500))
    assert trials["covered"].mean() > 0.87


def test_no_coverage_is_claimed_beyond_the_values_that_shuffled_splits_tried():
    known, later = ranges.series("trend as a predictor", 400, np.random.default_rng(0))
    study = decided(known.drop(columns="day"), "tree")
    assert not disclaimers(study.score(known.drop(columns="y")))
    assert "'elapsed' is beyond every value" in disclaimers(study.score(later.drop(columns="y")))[0]


def test_no_coverage_is_claimed_for_a_file_whose_outcomes_fall_outside():
    rng = np.random.default_rng(0)
    study, fresh = decided(ranges.shaped("normal", 400, rng)), ranges.shaped("normal", 300, rng)
    assert not disclaimers(study.score(fresh))
    assert "of this file's outcomes" in disclaimers(study.score(fresh.assign(y=fresh["y"] + 2)))[0]


def test_a_range_has_width_where_every_outcome_was_zero():
    x = np.linspace(-1, 1, 300)
    frame = pd.DataFrame({"x": x, "y": (x > 0) * np.random.default_rng(0).lognormal(size=300)})
    rows = decided(frame, "tree").score(frame).frame
    assert (rows["predicted_y"] == 0).any() and (rows["lower"] < rows["upper"]).all()
