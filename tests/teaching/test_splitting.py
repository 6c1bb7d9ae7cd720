import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.teaching import splitting


def test_a_studys_splits_are_those_of_assess_and_its_interval_is_the_corrected_t():
    simulation = splitting.studies(100, 10, 1, seed=4)
    ours = splitting.study_intervals(simulation)["Corrected"]
    for study in (0, 57):
        data = ac.Dataset(
            pd.DataFrame(simulation.x[study]).assign(y=simulation.plan.data.target.codes), "y", 1
        )
        aucs = ac.assess(data, ["lda"], ac.RepeatedHoldout(10, 0.3), seed=4).per_split("auc")["lda"]
        assert simulation.aucs[study] == pytest.approx(aucs.to_numpy())
        width = 2 * 2.262 * (1.5 * aucs.var() * (1 / 10 + 3 / 7)) ** 0.5
        assert ours.loc[study, "upper"] - ours.loc[study, "lower"] == pytest.approx(width, rel=0.03)


def test_naive_intervals_cover_less_with_more_splits_and_corrected_ones_hold():
    few, many = (splitting.study_intervals(splitting.studies(100, count, 1, 0)) for count in (5, 50))
    assert many["Naive"]["covers"].mean() < 0.5 < few["Naive"]["covers"].mean()
    assert min(few["Corrected"]["covers"].mean(), many["Corrected"]["covers"].mean()) >= 0.88


def test_split_errors_are_the_engines():
    rng = np.random.default_rng(0)
    y = (np.arange(80) < 30) * 1.0
    x = rng.normal(size=(80, 3)) + y[:, None]
    result = ac.assess(ac.Dataset(pd.DataFrame(x).assign(y=y), "y", 1), ["lda"], ac.RepeatedHoldout(5))
    tests = np.array([np.isin(np.arange(80), split.test) for split in result.plan.splits])
    assert splitting.split_errors(x, y, tests) == pytest.approx(result.per_split("error")["lda"].to_numpy())


def test_stratifying_and_repeating_each_steady_the_estimate():
    lottery = splitting.holdout_lottery(200, 0.1, 10, 0)
    assert lottery.sds["Stratified"] < 0.8 * lottery.sds["One holdout"]
    assert lottery.sds["Stratified, repeated"] == pytest.approx(
        lottery.sds["Stratified"] / np.sqrt(10), rel=0.3
    )


@pytest.mark.parametrize(("events", "error"), [(10, 1), (11, 0.45), (9, 0.45), (15, 0.25)])
def test_leave_one_out_is_always_wrong_only_on_exactly_balanced_classes(events, error):
    assert splitting.majority_rule(20, events).error == pytest.approx(error)


@pytest.mark.parametrize(("key", "times"), [("kfold", (1, 1)), ("holdout", (0, 1)), ("forward", (0, 1))])
def test_how_often_a_row_is_tested(key, times):
    assert splitting.times_tested(splitting.small_plan(key, 30, 5, 0)) == times


@pytest.mark.parametrize("seed", range(6))
def test_luck_does_not_show_stratifying_as_worse_on_balanced_classes(seed):
    sds = splitting.holdout_lottery(400, 0.5, 2, seed).sds
    assert sds["Stratified"] < 1.02 * sds["One holdout"]
