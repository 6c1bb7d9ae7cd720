import re

import numpy as np
import pytest
from scipy.special import expit, logit

import assess_core as ac


def calibration_of(result, prevalence=None):
    return ac.Study(result, {"prevalence": prevalence}).analysis("calibration")


def figure(found, key):
    return found.tables["calibration"].loc[key, ["estimate", "lower", "upper"]].astype(float)


def test_the_figures_match_r(example_data, reference):
    expected, rows = reference["credit_half"], np.arange(1000)
    model = ac.Model("logistic", columns=expected["columns"])
    found = calibration_of(ac.assess(example_data("credit"), [model], [(rows[::2], rows[1::2])]))
    keys = ["calibration_in_the_large", "calibration_slope", "calibration_intercept", "brier"]
    assert found.tables["calibration"]["estimate"].tolist() == pytest.approx(
        [expected[key] for key in keys], abs=1e-7
    )


@pytest.mark.parametrize(
    ("shift", "stretch", "verdict"),
    [
        (0, 1, "Neither"),
        (1, 1, "too high"),
        (-1, 1, "too low"),
        (0, 2, "too extreme"),
        (0, 0.5, "too close to the average"),
    ],
)
def test_a_known_distortion_is_recovered(scores, calibrated, shift, stretch, verdict):
    y, p = calibrated(4000, centre=0)
    found = calibration_of(scores(y, expit(shift + stretch * logit(p)), probability=True))
    assert figure(found, "calibration_slope").lower < 1 / stretch < figure(found, "calibration_slope").upper
    assert verdict in found.text


def test_the_slopes_interval_is_that_of_the_likelihood(scores, calibrated):
    y, p = calibrated(4000)
    design = np.column_stack([np.ones(4000), logit(p)])
    se = np.sqrt(np.linalg.inv(design.T * (p * (1 - p)) @ design)[1, 1])
    slope = figure(calibration_of(scores(y, p, probability=True)), "calibration_slope")
    assert slope.upper - slope.estimate == pytest.approx(1.96 * se, rel=0.08)


def test_repeats_narrow_nothing(scores, calibrated):
    y, p = calibrated(300)
    once, often = (
        calibration_of(scores(y, p, scheme, probability=True)) for scheme in (None, ac.KFold(5, 8))
    )
    assert figure(often, "calibration_slope").tolist() == pytest.approx(
        figure(once, "calibration_slope").tolist()
    )
    widths = [each.tables["curve"].eval("upper - lower") for each in (once, often)]
    assert (widths[1] >= widths[0] - 1e-12).all()


def test_corrected_probabilities_are_checked_against_the_population(scores, calibrated):
    found = calibration_of(scores(*calibrated(5000), probability=True), prevalence=0.01)
    assert re.search(r"They average (0.9\d?|1|1.1)%, and 1% of the rows", found.text)
    assert figure(found, "calibration_intercept").lower < 0 < figure(found, "calibration_intercept").upper
    assert figure(found, "brier").upper < 0.0105
    assert found.tables["curve"].eval("lower < predicted < upper").mean() >= 0.8


def test_equal_probabilities_share_a_bin(scores):
    found = calibration_of(
        scores([1, 0, 0, 0] * 50 + [1, 0] * 50, [0.2] * 200 + [0.6] * 100, probability=True)
    )
    expected = [[0.2, 0.25, 200], [0.6, 0.5, 100]]
    assert found.tables["curve"][["predicted", "observed", "rows"]].to_numpy() == pytest.approx(
        np.array(expected)
    )


@pytest.mark.parametrize(
    ("p", "reason"),
    [
        ([0.3] * 4, "are constant"),
        ([0.1, 0.2, 0.8, 0.9], "perfectly"),
        ([0, 1, 1, 1], "25% are both certain and wrong"),
    ],
)
def test_an_undefined_slope_has_its_reason(scores, p, reason):
    found = calibration_of(scores([0, 0, 1, 1], p, probability=True))
    assert np.isnan(figure(found, "calibration_slope").estimate)
    assert reason in found.text


def test_only_probabilities_of_the_event_are_calibrated(scores, calibrated):
    y, p = calibrated(50)
    assert "not probabilities" in ac.Study(scores(y, p)).obstacle("calibration")
    assert "falls as" in ac.Study(scores(y, 1 - p, probability=True, higher=False)).obstacle("calibration")
    assert ac.Study(scores(y, p, probability=True)).obstacle("calibration") is None
