import numpy as np
import pytest

import assess_core as ac
from assess_core.inference.intervals import arcsine_interval
from tests.simulated import run, scored, two_classes


def test_a_tree_with_six_leaves_has_at_most_seven_points():
    tree = ac.Model("tree", params={"max_leaf_nodes": 6})
    line = run(ac.Dataset(two_classes(400), "y", 1), [tree], ac.Holdout()).curve("tree").line()
    assert 3 <= len(line) <= 7
    assert line[["fpr", "tpr"]].iloc[[0, -1]].to_numpy().tolist() == [[0, 0], [1, 1]]


def test_the_mean_curve_encloses_the_mean_auc_and_lies_in_its_band():
    result = run(ac.Dataset(two_classes(400), "y", 1), ["lda"], ac.KFold(5, 2))
    line, band = result.curve("lda").line(), result.curve("lda").band()
    assert np.trapezoid(line["tpr"], line["fpr"]) == pytest.approx(
        result.summary()["estimate"].item(), abs=0.005
    )
    heights = line["tpr"].to_numpy()[1:]
    assert ((band["lower"] <= heights + 1e-12) & (heights <= band["upper"] + 1e-12)).all()


def test_crossing_curves_get_a_caution_and_others_none():
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    wide = np.where(y, 1.5 + 3 * rng.normal(size=600), rng.normal(size=600))
    narrow = np.where(y, 0.7 + 0.3 * rng.normal(size=600), rng.normal(size=600))
    assert "cross" in scored(y, wide=wide, narrow=narrow).verdict().text
    assert "cross" not in scored(y, a=rng.normal(size=600) + y, b=rng.normal(size=600) + y).verdict().text


def test_the_band_rises_and_keeps_some_width_where_no_event_was_missed():
    frame = two_classes(60, (4,))
    band = run(ac.Dataset(frame, "y", 1), ["lda"], ac.KFold(5, 2)).curve("lda").band()
    assert band["lower"].is_monotonic_increasing and band["upper"].is_monotonic_increasing
    # With 30 events and none missed, the exact lower limit is 0.025 ** (1 / 30) = 0.884.
    assert 0.85 < band["lower"].iloc[-2] < 0.92
    assert band["lower"].iloc[len(band) // 4] > 0.6


@pytest.mark.parametrize("share", [1, 1 - 1e-9, 0.9999])
def test_a_share_next_to_one_does_not_get_a_vast_interval(share):
    lower, upper = arcsine_interval(np.array(share), np.array(0.01))
    assert (upper, lower) == (1, pytest.approx(0.98, abs=0.005))
