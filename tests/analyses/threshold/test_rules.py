import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assess_core as ac
from assess_core.analyses.threshold.decision import decide
from assess_core.analyses.threshold.rules import best_points
from assess_core.examples import EXAMPLES
from tests.analyses.threshold.words import told

RULES = ["costs", "youden", "sensitivity", "specificity", "capacity"]


@pytest.mark.parametrize("example", ["credit", "markers"])
def test_youden_matches_proc(example_data, reference, example):
    columns, frame = reference[example]["columns"], EXAMPLES[example].load()
    result = ac.assess(example_data(example), [ac.Score(column) for column in columns])
    for column, expected in columns.items():
        decision = decide(result, {"model": column, "rule": "youden"})
        roc = decision.sample.curve
        points = best_points(roc, decision.decisions)[::-1]
        for point, cut in zip(points, expected["youden"], strict=True):
            found = (roc.thresholds[point - 1], roc.tpr[point], 1 - roc.fpr[point])
            assert found == pytest.approx(
                (cut["threshold"], cut["sensitivity"], cut["specificity"]), abs=1e-10
            )
        assert (decision.call(frame[column]) == (frame[column] >= expected["youden"][-1]["midpoint"])).all()


@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 8)), min_size=2, max_size=30),
    st.sampled_from(RULES),
    st.sampled_from([0, 0.25, 0.5, 0.8, 1]),
    st.sampled_from([None, 0.1]),
)
def test_no_other_threshold_meets_a_rule_better(scores, rows, rule, target, prevalence):
    y, s = np.array([(0, 3), (1, 5), *rows]).T
    share = prevalence or y.mean()

    def merit(called):
        found, alarms = called[y == 1].mean(), called[y == 0].mean()
        flagged = share * found + (1 - share) * alarms
        return {
            "costs": -3 * share * (1 - found) - (1 - share) * alarms,
            "youden": found - alarms,
            "sensitivity": -alarms if found >= target else -9,
            "specificity": found if 1 - alarms >= target - 1e-9 else -9,
            "capacity": flagged if flagged <= target + 1e-9 else -9,
        }[rule]

    targets = dict.fromkeys(RULES[2:], target)
    choices = {"model": "s", "rule": rule, "miss_cost": 3, "prevalence": prevalence, **targets}
    decision = decide(scores(y, s, as_is=True), choices)
    assert merit(decision.call(s)) == pytest.approx(max(merit(s >= cut) for cut in range(10)))


def test_a_rule_gets_no_credit_for_fitting_noise(scores):
    rng, honest, flattered = np.random.default_rng(0), [], []
    for _ in range(50):
        result = scores(np.arange(60) % 2, rng.normal(size=60), as_is=True)
        decision = decide(result, {"model": "s", "rule": "youden"})
        honest.append(decision.rates["estimate"].iloc[:2].sum() - 1)
        flattered.append(decision.sample.curve.ks)
    assert np.mean(flattered) > 0.12
    assert abs(np.mean(honest)) < 0.05


@pytest.mark.parametrize("grouped", [False, True])
def test_no_test_of_a_row_or_its_group_helps_to_choose_its_threshold(scores, grouped):
    # Only the event that scores 3 could pull the threshold down to itself.
    y, s = np.repeat([0, 1], 20), np.repeat([0, 3, 10], [20, 1, 19])
    if grouped:
        result = scores(y.repeat(4), s.repeat(4), group=np.arange(40).repeat(4))
    else:
        result = scores(y, s, ac.KFold(4, 5))
    decision = decide(result, {"rule": "sensitivity", "sensitivity": 1})
    assert decision.call([3]).all()
    assert decision.rates.loc["sensitivity", "estimate"] == pytest.approx(19 / 20)


@pytest.mark.parametrize("rule", RULES)
def test_row_order_does_not_matter(scores, calibrated, rule):
    y, p = calibrated(150)
    order = np.random.default_rng(1).permutation(150)
    first, second = (
        decide(scores(y[rows], p.round(1)[rows]), {"rule": rule}) for rows in (order, order[::-1])
    )
    assert first.threshold == second.threshold
    assert first.confusion.to_numpy() == pytest.approx(second.confusion.to_numpy())


def test_a_tie_that_does_not_fit_the_capacity_is_explained(scores):
    decision = decide(scores([1, 0] * 50, [2] * 10 + [1] * 90), {"rule": "capacity", "capacity": 0.5})
    assert decision.call([2, 1]).tolist() == [True, False]
    assert "Only 10% is flagged" in told(decision)


def test_a_lone_event_cannot_be_cross_fitted_and_says_so(scores):
    decision = decide(scores([1] + [0] * 20, np.arange(21.0)[::-1]), {"rule": "youden"})
    assert not decision.is_cross_fitted
    assert "flatter" in told(decision)


def test_a_rules_intervals_allow_for_the_threshold_that_will_be_used(scores, calibrated):
    result = scores(*calibrated(150))
    rule = decide(result, {"rule": "youden"})
    final = decide(result, {"threshold": rule.threshold})
    assert (rule.rates["estimate"] != final.rates["estimate"]).any()
    assert (rule.rates["lower"] <= final.rates["lower"]).all()
    assert (rule.rates["upper"] >= final.rates["upper"]).all()
