import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from assess_core.errors import InputError
from assess_core.teaching import scores
from assess_core.teaching.scores import Binormal, Confusion, Pairs, normal_scores


def test_the_five_cases_give_the_lectures_table_and_curve():
    sample = scores.sample_of(scores.typed_scores("0.99 0.98 0.6"), scores.typed_scores("0.7 0.43"))
    tables = [Confusion.at(sample, scores.step_threshold(sample, step)) for step in range(6)]
    assert tables[3] == Confusion(tp=2, fp=1, fn=1, tn=1)
    assert [(table.fp, table.tp) for table in tables] == [(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]
    assert Pairs.of(sample).concordant == 5
    assert sample.roc().auc == pytest.approx(5 / 6)


def test_the_twenty_cases_give_both_of_the_lectures_tables():
    sample = scores.twenty_cases()
    low, high = Confusion.at(sample, 0.5), Confusion.at(sample, 0.8)
    assert (low, low.sensitivity, low.specificity) == (Confusion(8, 3, 0, 9), 1, 0.75)
    assert (high, high.sensitivity, round(high.specificity, 2)) == (Confusion(6, 2, 2, 10), 0.75, 0.83)
    assert len(sample.roc().fpr) == 21


def test_never_alarming_is_99_percent_accurate():
    table = Confusion.at(normal_scores(2.5, 10, 990, 0), math.inf)
    assert (table, table.accuracy, table.sensitivity) == (Confusion(0, 0, 10, 990), 0.99, 0)
    assert math.isnan(table.precision)


@pytest.mark.parametrize("step", [0, 0.5, 2])
def test_pairs_with_half_the_ties_are_the_area(step):
    sample = normal_scores(1, 15, 12, 3, step=step)
    pairs = Pairs.of(sample)
    assert bool(pairs.tied) == bool(step)
    assert pairs.auc == pytest.approx(roc_auc_score(sample.observed, sample.predicted))
    assert pairs.auc == pytest.approx((pairs.concordant + pairs.tied / 2) / (15 * 12))


@pytest.mark.parametrize("name", scores.TRANSFORMS)
def test_only_increasing_transforms_keep_the_curve(name):
    sample = normal_scores(1.5, 100, 100, 0)
    kept = np.array_equal(sample.roc().tpr, scores.transformed(sample, name).roc().tpr)
    assert kept == (name not in ("square", "negative"))


def test_prevalence_moves_precision_by_bayes_rule_and_leaves_the_auc():
    sample = normal_scores(1.5, 300, 700, 0)
    plain, rare = Confusion.at(sample, 0.5), scores.over_prevalence(sample, 0.5, [0.01]).iloc[0]
    assert rare["AUC"] == pytest.approx(sample.roc().auc)
    assert rare["Precision"] == pytest.approx(plain.sensitivity / (plain.sensitivity + 99 * plain.fpr))


def test_binormal_curves_have_their_auc_and_meet_where_they_are_said_to():
    first, second, grid = Binormal.with_auc(0.82), Binormal.with_auc(0.78, 2), np.linspace(0, 1, 20_001)
    assert np.trapezoid(second.tpr_at(grid), grid) == pytest.approx(0.78, abs=1e-4)
    lead = (second.tpr_at(grid) - first.tpr_at(grid))[1:-1]
    assert first.crossing(second) == pytest.approx(grid[(lead < 0).argmax()], abs=1e-3)
    assert first.crossing(Binormal.with_auc(0.7)) is None


def test_a_point_neither_beats_nor_loses_to_itself():
    assert scores.dominance(*scores.CLASSIFIERS["B"]) == (["C", "E"], ["D"])


@pytest.mark.parametrize("text", ["0.5 -2 3", "0.5,-2.0,3", " 0.5, −2; 3, ", "5e-1\t-2.0  3"])
def test_scores_may_be_typed_in_many_ways(text):
    assert scores.typed_scores(text) == [0.5, -2, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,7 0,43", "decimal"),
        ("0,7 0.43", "decimal"),
        ("0,7,0,43", "decimal"),
        ("", "from 1 to"),
        ("1 " * 13, "not 13"),
        ("1 x", "'x'"),
        ("nan", "'nan'"),
        ("1e999", "billion"),
    ],
)
def test_doubtful_scores_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        scores.typed_scores(text)
