import numpy as np
import pytest

import assess_core as ac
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
