import math
from functools import cache

import pytest
from sklearn.linear_model import RidgeClassifier

import assess_core as ac
from assess_core.analyses.complexity.vc_dimension import expected_gap
from benchmarks import complexity
from tests.simulated import ONE_CORE

noise_table = cache(complexity.noise_table)


def test_the_expected_gap():
    assert expected_gap([0.2, 1, 10]) == pytest.approx([1, 0.7216, 0.1940], abs=1e-4)


@pytest.mark.parametrize("p", [5, 10, 20])
def test_a_hyperplane_measures_about_p_plus_one(p):
    measured = ac.measure_vc_dimension(noise_table(p), "logistic", n_trials=25, runtime=ONE_CORE)
    assert measured.h == pytest.approx(p + 1, rel=0.25)
    assert measured.lower < measured.h < measured.upper
    assert not measured.note


def test_a_ridge_penalty_lowers_it():
    curve = ac.complexity_curve(noise_table(20), "ridge", ac.KFold(2), values=(1, 30, 1000))
    measured = curve.measure_vc_dimensions()
    assert measured[1000].upper < measured[30].lower < measured[30].upper < measured[1].lower
    assert curve.srm(measured=measured).table["h"].tolist() == [each.h for each in measured.values()]


def test_a_model_that_memorises_is_beyond_measure():
    measured = ac.measure_vc_dimension(
        noise_table(3, 100), ac.Model("knn", params={"n_neighbors": 1}), n_trials=2
    )
    assert measured.h == math.inf
    assert "too large to measure" in measured.text


def test_a_classifier_without_probabilities_is_cut_at_zero():
    measured = ac.measure_vc_dimension(
        noise_table(20), RidgeClassifier(alpha=1e-6), n_trials=10, runtime=ONE_CORE
    )
    assert measured.h == pytest.approx(21, rel=0.25)


def test_it_needs_classes_and_rows(example_data):
    with pytest.raises(ac.InputError, match="outcome of classes"):
        ac.measure_vc_dimension(example_data("auto"), "ridge")
    with pytest.raises(ac.InputError, match="40 distinct rows"):
        ac.measure_vc_dimension(noise_table(2, 20), "lda")
