import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import assess_core as ac
from assess_core.analyses.threshold.decision import decide
from tests.analyses.threshold.words import told

FIGURES = ["estimate", "lower", "upper"]


@pytest.mark.parametrize(
    ("threshold", "cells", "sensitivity", "specificity"),
    [(0.5, [[8, 3], [0, 9]], 1, 0.75), (0.8, [[6, 2], [2, 10]], 0.75, 10 / 12)],
)
def test_the_lecture_tables(scores, threshold, cells, sensitivity, specificity):
    # The lecture gives only its two tables. These twenty scores are a reconstruction.
    events = [0.99, 0.95, 0.92, 0.88, 0.85, 0.8, 0.7, 0.5]
    others = [0.9, 0.82, 0.6, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05]
    decision = decide(scores([1] * 8 + [0] * 12, events + others, probability=True), {"threshold": threshold})
    assert decision.confusion.to_numpy().tolist() == cells
    assert list(decision.confusion.index) == ["Called 1", "Called 0"]
    assert list(decision.confusion.columns) == ["Really 1", "Really 0"]
    assert decision.rates["estimate"].iloc[:2].tolist() == pytest.approx([sensitivity, specificity])


def test_a_model_that_never_alarms(scores):
    decision = decide(scores([1] * 10 + [0] * 990, np.linspace(0, 0.1, 1000), probability=True))
    rates = decision.rates
    assert rates.loc["accuracy", "estimate"] == pytest.approx(0.99)
    assert rates.loc["sensitivity", "estimate"] == 0
    assert rates.loc["sensitivity", "upper"] > 0.25
    assert rates.loc["precision", FIGURES].isna().all()
    assert rates.loc["precision", "note"] == "Undefined, since no row is flagged."
    assert "every '1' row is missed" in told(decision)


def test_plain_rows_get_wilsons_interval(scores, calibrated):
    y, p = calibrated(200)
    decision = decide(scores(y, p, probability=True))
    tn, fp, fn, tp = metrics.confusion_matrix(y, p >= 0.5).ravel()
    counts = {
        "sensitivity": (tp, fn),
        "specificity": (tn, fp),
        "precision": (tp, fp),
        "npv": (tn, fn),
        "accuracy": (tp + tn, fp + fn),
    }
    for key, (right, wrong) in counts.items():
        test = binomtest(right, right + wrong)
        expected = [test.statistic, *test.proportion_ci(method="wilson")]
        assert decision.rates.loc[key, FIGURES].tolist() == pytest.approx(expected)


def assert_no_narrower(rates, plain):
    assert rates["estimate"].tolist() == pytest.approx(plain["estimate"].tolist())
    assert (rates.eval("upper - lower") / plain.eval("upper - lower")).between(0.999, 1.1).all()


def test_repeats_add_no_rows(scores, calibrated):
    y, p = calibrated(200)
    once, often = (decide(scores(y, p, scheme, probability=True)) for scheme in (None, ac.KFold(5, 10)))
    assert_no_narrower(often.rates, once.rates)
    assert often.confusion.to_numpy().tolist() == once.confusion.to_numpy().tolist()


def test_copies_within_a_group_add_no_rows(scores, calibrated):
    y, p = calibrated(300)
    once = decide(scores(y, p, probability=True))
    grouped = decide(scores(y.repeat(6), p.repeat(6), probability=True, group=np.arange(300).repeat(6)))
    assert_no_narrower(grouped.rates, once.rates)


def test_weights_are_sampling_weights(scores, calibrated):
    y, p = calibrated(300)
    weight = np.random.default_rng(1).lognormal(size=300)
    plain, weighted, scaled = (
        decide(scores(y, p, probability=True, weight=w)).rates
        for w in (weight * 0 + 1, weight, 1000 * weight)
    )
    for key, peer in (("precision", metrics.precision_score), ("f1", metrics.f1_score)):
        assert weighted.loc[key, "estimate"] == pytest.approx(peer(y, p >= 0.5, sample_weight=weight))
    assert scaled[FIGURES].to_numpy() == pytest.approx(weighted[FIGURES].to_numpy())
    assert (weighted["upper"] - weighted["lower"] > plain["upper"] - plain["lower"]).all()


def test_a_true_prevalence_moves_precision_and_cost_but_not_the_roc(scores, calibrated):
    result = scores(*calibrated(400), probability=True)
    plain, rare = (decide(result, {"miss_cost": 5, "prevalence": share}) for share in (None, 0.01))
    assert rare.rates[FIGURES].iloc[:2].to_numpy() == pytest.approx(plain.rates[FIGURES].iloc[:2].to_numpy())
    sensitivity, specificity = plain.rates["estimate"].iloc[:2]
    found, alarms = 0.01 * sensitivity, 0.99 * (1 - specificity)
    assert rare.rates.loc["precision", "estimate"] == pytest.approx(found / (found + alarms))
    assert rare.cost.estimate == pytest.approx(5 * (0.01 - found) + alarms)
    assert rare.confusion.sum().tolist() == pytest.approx([4, 396])


def test_no_false_alarm_in_a_small_sample_promises_little_in_a_rare_population(scores):
    decision = decide(scores([1] * 50 + [0] * 50, [0.9] * 50 + [0.1] * 50), {"prevalence": 0.01})
    assert decision.rates.loc["precision", "estimate"] == 1
    assert decision.rates.loc["precision", "lower"] < 0.15


def test_intervals_at_a_true_prevalence_cover(scores):
    rng, y, covered = np.random.default_rng(0), np.repeat([1, 0], 100), []
    truth = 0.02 * 0.7 / (0.02 * 0.7 + 0.98 * 0.1)
    for _ in range(150):
        result = scores(y, 1.0 * (rng.random(200) < np.where(y, 0.7, 0.1)), as_is=True)
        found = decide(result, {"model": "s", "threshold": 1, "prevalence": 0.02}).measures.interval(
            "precision"
        )
        covered.append(found.lower <= truth <= found.upper)
    assert 0.91 < np.mean(covered) < 0.995
