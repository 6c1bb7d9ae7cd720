import numpy as np
import pandas as pd
import pytest
from scipy import stats

import assess_core as ac
from tests.simulated import ONE_CORE, run, scored, two_classes


def test_a_real_signal_beats_every_shuffle():
    result = run(ac.Dataset(two_classes(shifts=(2, 1)), "y", 1), ["lda"], ac.KFold(3))
    for metric in ("auc", "brier"):
        found = result.permutation_test(metric, n_permutations=19, runtime=ONE_CORE)
        assert found.p_value == 1 / 20
        assert found.text.startswith("0 of 19 shuffles")


def test_for_one_score_it_is_the_mann_whitney_test_and_for_the_best_of_several_it_is_stricter():
    frame = two_classes(60, (0.4, 0, 0, 0), seed=1)
    result = scored(**frame)
    best = result.verdict().best
    alone, among = (
        result.permutation_test(model=model, n_permutations=150, runtime=ONE_CORE) for model in (best, None)
    )
    expected = stats.mannwhitneyu(frame[best][1::2], frame[best][::2], alternative="greater").pvalue
    assert alone.p_value == pytest.approx(expected, abs=0.06)
    assert among.p_value == pytest.approx(1 - (1 - expected) ** 4, abs=0.12)
    assert among.p_value > alone.p_value


@pytest.mark.parametrize("mixed", [False, True])
def test_shuffles_keep_the_likeness_within_groups(mixed):
    groups, odd_one_out = np.arange(200) // 10, mixed * (np.arange(200) % 10 == 0)
    frame = two_classes(200).assign(g=groups, s=groups / 7, y=(groups + odd_one_out) % 2)
    result = run(ac.Dataset(frame, "y", 1, group="g"), [ac.Score("s")])
    # Shuffling single rows would give a standard deviation of 0.04.
    assert result.permutation_test(n_permutations=25, runtime=ONE_CORE).shuffled.std() > 0.08


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_permutations": 0}, "n_permutations must be from 1"),
        ({"model": "ldaa"}, "Did you mean 'lda'"),
        ({"metric": "auc"}, "no held-out AUC to test"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(ac.InputError, match=message):
        run(ac.Dataset(two_classes(), "y", 1), ["lda"], ac.LeaveOneOut()).permutation_test(**options)


def test_weights_that_undo_oversampling_are_no_signal():
    frame = two_classes(200, (0,)).assign(w=lambda table: np.where(table["y"], 1, 20))
    result = run(ac.Dataset(frame, "y", 1, weight="w"), ["logistic"], ac.KFold(3))
    found = result.permutation_test("brier", n_permutations=19, runtime=ONE_CORE)
    assert found.shuffled.mean() == pytest.approx(found.observed, abs=0.002)


def test_a_test_file_with_another_event_rate_is_no_signal():
    train, test = two_classes(200, (0,)), two_classes(200, (0,), seed=1)
    train["y"], test["y"] = (train.index % 10 == 0) * 1, (test.index % 2 == 0) * 1
    found = run(ac.Dataset(train, "y", 1, test=test), ["lda"]).permutation_test(
        "brier", n_permutations=19, runtime=ONE_CORE
    )
    assert found.shuffled.mean() == pytest.approx(found.observed, abs=0.02)


def test_a_signal_between_groups_of_unequal_sizes_is_shuffled_away():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(25), np.arange(10, 35))
    frame = pd.DataFrame({"g": groups, "s": rng.normal(size=25)[groups]})
    frame["y"] = 2 * frame["s"] + rng.normal(size=len(frame)) > 0
    result = run(ac.Dataset(frame, "y", True, group="g"), [ac.Score("s")])
    assert result.permutation_test(n_permutations=19, runtime=ONE_CORE).p_value == 1 / 20
