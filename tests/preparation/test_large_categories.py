import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.explanation.leaves import leaves
from assess_core.preparation.large_categories import Effects
from tests.simulated import ONE_CORE, small_models


def shops(n_rows, n_shops, strength=1.0):
    """At full strength, 0.8 of the variance can be explained, most of it by the shop."""
    rng = np.random.default_rng(0)
    shop, a, noise = rng.integers(n_shops, size=n_rows), *rng.normal(size=(2, n_rows))
    effects = rng.permutation(np.linspace(-1.5, 1.5, n_shops))
    sales = strength * effects[shop] + 0.5 * a + 0.5 * noise
    return pd.DataFrame({"shop": [f"s{each}" for each in shop], "a": a, "y": sales})


def assessed(frame, models, scheme=None, **roles):
    return ac.assess(
        ac.Dataset(frame, "y", keep=["shop"], **roles), models, scheme or ac.KFold(5), runtime=ONE_CORE
    )


@pytest.mark.parametrize("size", [(3000, 200), (400, 25), (200, 12)])
def test_the_default_models_learn_each_shop(size):
    models = ["linear", "additive", "lightgbm"] + ["ridge"] * (size[1] > 20)
    assert assessed(shops(*size), models).summary("r2")["estimate"].min() > 0.7


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_every_model_learns_them(n_classes):
    frame = shops(600, 100).drop(columns="a")
    if n_classes:
        frame["y"] = pd.qcut(frame["y"], n_classes, list("abc"[:n_classes]))
    models = small_models(ac.Dataset(frame, "y").target)[1:]
    found = assessed(frame, models, ac.Holdout()).summary("auc" if n_classes else "r2")["estimate"]
    assert (found > (0.66 if n_classes else 0.25)).all(), found


@pytest.mark.parametrize("scheme", [ac.KFold(5), ac.Bootstrap(5)])
def test_shops_that_do_not_matter_cost_little(scheme):
    result = assessed(shops(1000, 300, strength=0), ["linear", "ridge"], scheme)
    assert result.summary("r2")["estimate"].between(0.44, 0.56).all()


def test_a_row_never_sees_its_own_fold():
    rng = np.random.default_rng(0)
    levels, folds, weights = rng.integers(20, size=300), rng.integers(10, size=300), rng.random(300)
    response = levels + rng.normal(size=300)
    effects = Effects(levels, np.ones(20, bool), response, weights)
    expected, weights = [], weights / weights.mean()
    for level, fold in zip(levels, folds, strict=True):
        others = folds != fold
        own = others & (levels == level)
        gaps = response[own] - np.average(response[others], weights=weights[others])
        expected.append(gaps @ weights[own] / (weights[own].sum() + effects._prior_rows))
    np.testing.assert_allclose(effects.cross_fitted(folds) * effects._spread, expected)


def test_a_shop_that_is_its_own_group_teaches_nothing():
    frame = shops(600, 100).assign(owner=lambda rows: rows["shop"] + "'s")
    models = ["linear", ac.Model("linear", name="without", columns=["a"])]
    found = assessed(frame, models, ac.GroupedKFold(3), group="owner").predictions
    np.testing.assert_allclose(found["linear"].test, found["without"].test, atol=1e-6)


@pytest.mark.parametrize("model", ["linear", "lightgbm", ac.Model("ridge", name="log", log_outcome=True)])
def test_a_new_shop_is_average_and_contributions_add_up(model):
    frame = shops(1000, 100).assign(y=lambda rows: rows["y"] + 10)
    study = ac.Study(assessed(frame, [model], ac.Holdout()), runtime=ONE_CORE)
    predicted = study.score(frame.assign(shop="new")).frame["predicted_y"]
    assert predicted.mean() == pytest.approx(10, abs=0.3)
    parts = study.contributions(frame[:5])[["shop", "a", "base"]]
    np.testing.assert_allclose(parts.sum(axis=1), study.final_model().predict(frame[:5]))


def test_a_trees_rules_name_the_shops():
    frame = shops(1000, 100, strength=0)
    frame["y"] += 20 * frame["shop"].isin(["s1", "s2"])
    study = ac.Study(assessed(frame, [ac.Model("tree", params={"max_leaf_nodes": 2})]), runtime=ONE_CORE)
    assert list(leaves(study.final)["Rule"]) == [
        f"shop is {side} of 's1' and 's2'" for side in ("none", "one")
    ]
