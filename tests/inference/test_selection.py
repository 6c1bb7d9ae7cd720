import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import assess_core as ac
from tests.simulated import run, two_classes

SINGLES = [ac.Model("lda", name=name, columns=[name]) for name in ("x0", "x1", "x2")]


def test_a_lone_model_or_a_clear_winner_loses_nothing():
    data = ac.Dataset(two_classes(400, (2, 0, 0)), "y", 1)
    for models in (SINGLES[:1], SINGLES):
        after = run(data, models, ac.KFold(5, 2)).after_selection()
        assert (after.model, after.times_chosen["x0"]) == ("x0", 1)
        assert after.estimate == pytest.approx(after.held_out)


def test_the_luck_of_the_best_noise_score_is_taken_out():
    scores = [ac.Score(f"x{column}") for column in range(10)]
    tables = (ac.Dataset(two_classes(100, [0] * 10, seed), "y", 1, as_is=True) for seed in range(30))
    found = [run(data, scores).after_selection() for data in tables]
    assert np.mean([after.held_out for after in found]) > 0.57
    assert np.mean([after.estimate for after in found]) == pytest.approx(0.5, abs=0.025)


def test_the_baseline_is_expected_to_do_as_it_did():
    frame = two_classes(200, (0, 0, 0), seed=3)
    scores = [
        ac.Score(name, higher_is_positive=roc_auc_score(frame["y"], frame[name]) < 0.5)
        for name in ("x0", "x1", "x2")
    ]
    after = run(ac.Dataset(frame, "y", 1), ["baseline", *scores], ac.KFold(5)).after_selection()
    assert (after.model, after.estimate, after.lower, after.upper) == ("baseline", 0.5, 0.5, 0.5)


@pytest.mark.parametrize("n_repeats", [1, 12])
def test_three_way_chooses_on_validation_and_reports_on_test(n_repeats):
    frame, names = two_classes(200, (0.6, 0.6, 0.6), seed=2), ["x0", "x1", "x2"]
    result = run(ac.Dataset(frame, "y", 1), [ac.Score(name) for name in names], ac.ThreeWay(n_repeats))

    def auc(name, rows):
        return roc_auc_score(frame["y"][rows], frame[name][rows])

    chosen = [max(names, key=lambda name: auc(name, split.extra)) for split in result.plan.splits]
    tested = [auc(name, split.test) for name, split in zip(chosen, result.plan.splits, strict=True)]
    after = result.after_selection()
    assert after.estimate == pytest.approx(np.mean(tested))
    assert after.lower < after.estimate < after.upper
    assert after.times_chosen == {name: chosen.count(name) / n_repeats for name in names}


def test_one_three_way_split_reports_the_validation_choice_even_if_the_test_rows_disagree():
    frame = two_classes(200, (1, 1))
    tested = ac.ThreeWay(1).split(ac.Dataset(frame, "y", 1), 0)[0].test
    frame["x0"] += 3 * frame["y"] * ~frame.index.isin(tested)
    frame["x1"] += 3 * frame["y"] * frame.index.isin(tested)
    result = run(ac.Dataset(frame, "y", 1), [ac.Score("x0"), ac.Score("x1")], ac.ThreeWay(1))
    after = result.after_selection()
    assert (after.model, after.estimate) == ("x0", result.summary().loc["x0", "estimate"])
    assert "The validation rows chose x0. Preferring x1" in result.verdict().text
