import json
import pickle
import threading
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import assess_core as ac
from assess_core.analyses.complexity.charts import curve_chart
from assess_core.analyses.complexity.criteria import why_they_differ
from assess_core.analyses.complexity.families import FAMILIES
from assess_core.analyses.complexity.sweep import make_sweep, read_values
from assess_core.engine.fitter import Fitter
from assess_core.engine.problem import Problem
from assess_core.models.reshaping import forward_order

TWO_VALUES = {
    "ridge": (1000, 1),
    "lasso": (0.2, 0.01),
    "knn": (30, 2),
    "svm": (0.05, 30),
    "tree": (2, 9),
}


def table(kind, n_rows=150, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=list("abcd"))
    signal = 2 * frame["a"] + frame["b"] ** 2 + rng.normal(size=n_rows)
    frame["colour"] = rng.choice(["red", "green", "blue"], n_rows)
    frame.loc[::17, "c"] = np.nan
    n_classes = {"binary": 2, "multiclass": 3}.get(kind)
    return frame.assign(y=pd.qcut(signal, n_classes, labels=False).map("c{}".format) if n_classes else signal)


@cache
def dataset(kind):
    return ac.Dataset(table(kind), "y")


@pytest.mark.parametrize("kind", ["binary", "multiclass", "numeric"])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_grows_in_complexity_and_its_members_stand_alone(family, kind):
    data, values = dataset(kind), TWO_VALUES.get(family, (1, 3))
    curve = ac.complexity_curve(data, family, ac.KFold(2), values=values[::-1])
    summary, model = curve.summary(), curve.model(values[1])
    assert summary.index.tolist() == list(values)
    assert summary["training"].iloc[1] < summary["training"].iloc[0]
    assert not curve.capacities[1].h < curve.capacities[0].h
    assert curve.choices()["note"].str.len().min() > 0
    assert curve_chart(curve).table().reset_index()[family].tolist() == list(values)
    stored = ac.Model(model.key, columns=model.columns, params=json.loads(json.dumps(model.params)))
    alone = ac.assess(data, [stored], ac.KFold(2)).summary(curve.evidence().metric.key)
    assert alone["estimate"].item() == pytest.approx(summary["estimate"].iloc[1], rel=1e-7)


@pytest.mark.parametrize("family", ["degree", "forward", "principal_components"])
def test_a_reshaped_member_exports_as_plain_scikit_learn(family):
    data = dataset("binary")
    curve = ac.complexity_curve(data, family, ac.KFold(2), values=(1, 3))
    model, problem = curve.model(3), Problem.of(data, [curve.model(3)], 0)
    pipeline = Fitter(problem).pipeline(model)[0]
    assert b"assess_core" not in pickle.dumps(pipeline)
    predicted = pipeline.predict_proba(data.frame)[:, 1]
    np.testing.assert_allclose(predicted, curve.assessment.predictions[model.name].apparent, atol=1e-7)


def test_principal_components_match_a_scikit_learn_pipeline():
    frame = table("numeric").drop(columns=["c", "colour"])
    curve = ac.complexity_curve(ac.Dataset(frame, "y"), "principal_components", values=(1, 2))
    scores = cross_val_score(
        make_pipeline(StandardScaler(), PCA(2), LinearRegression()),
        frame.drop(columns="y"),
        frame["y"],
        cv=[(split.train, split.test) for split in curve.sweep.plan.splits],
        scoring="neg_mean_absolute_error",
    )
    assert curve.summary("mae")["estimate"][2] == pytest.approx(-scores.mean())


def test_forward_order_matches_a_search_by_refitting():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(60, 6)) @ rng.normal(size=(6, 6))
    y, everything = x @ rng.normal(size=6) + rng.normal(size=60), [(np.arange(60), np.arange(60))]
    order = forward_order(x, y[:, None], None, 4)
    for size in range(1, 5):
        search = SequentialFeatureSelector(LinearRegression(), n_features_to_select=size, cv=everything)
        assert sorted(order[:size]) == search.fit(x, y).get_support(indices=True).tolist()
    counts = rng.integers(1, 9, 60) ** 2
    copied = forward_order(x.repeat(counts, axis=0), y.repeat(counts)[:, None], None, 6)
    assert forward_order(x, y[:, None], counts * 1.0, 6) == copied
    assert len(forward_order(np.column_stack([x, x[:, 0] - x[:, 1]]), y[:, None], None, 7)) == 6


def test_forward_selection_names_its_predictors():
    curve = ac.complexity_curve(ac.Dataset(table("numeric").iloc[:, ::-1], "y"), "forward", values=(0, 1))
    assert [curve.predictors(0), curve.predictors(1)] == [(), ("a",)]


def test_forward_selection_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    data = ac.Dataset(pd.DataFrame(rng.normal(size=(60, 100))).assign(y=np.arange(60) % 2), "y")
    curve = ac.complexity_curve(data, "forward", values=(0, 2, 5))
    assert curve.summary("auc")["training"][5] > 0.85
    assert curve.choice().recommended == 0
    assert "No model of this family" in curve.choice("auc").text
    assert curve.information_criteria()["p_value"].isna().all()
    assert "optimistic" in curve.choices()["note"]["AIC"]
    assert curve.srm().h_kind == "proxy"


def test_every_criterion_finds_a_true_quadratic():
    curve = ac.complexity_curve(
        ac.Dataset(table("numeric", 400), "y"), "degree", ac.KFold(5), values=(1, 2, 6)
    )
    assert set(curve.choices()["value"]) == {2}
    assert why_they_differ(curve.sweep, curve.choices()).endswith("agree on degree 2.")


@pytest.mark.parametrize(("metric", "sign"), [("brier", 1), ("auc", -1)])
def test_the_choice_follows_the_verdicts_rule_and_one_standard_error_stands_beside_it(
    example_data, metric, sign
):
    curve = ac.complexity_curve(example_data("heart"), "ridge")
    summary, choice, evidence = curve.summary(metric), curve.choice(metric), curve.evidence(metric)
    loss = sign * summary["estimate"]
    assert choice.best == loss.idxmin()
    gaps = {
        value: evidence.between(curve.model(value).name, curve.model(choice.best).name)
        for value in loss.index
    }
    adequate = [
        value
        for value, gap in gaps.items()
        if abs(gap.value) + gap.margin(0.95) <= evidence.metric.negligible
    ]
    assert choice.recommended == max(adequate)
    within = loss[loss <= loss.min() + summary["se"][choice.best]].index.max()
    assert curve.choices(metric)["value"]["One standard error"] == within > choice.recommended


def test_fits_too_wild_to_split_give_no_negative_bias():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.lognormal(size=(90, 3)), columns=list("abc"))
    data = ac.Dataset(frame.assign(y=frame["a"] + rng.normal(size=90)), "y")
    rest = ac.complexity_curve(data, "degree", values=[1, 6, 9]).bias_variance().table["noise_and_bias"]
    assert rest[1] == pytest.approx(1, abs=0.4) and np.isnan(rest[6]) and not (rest < 0).any()


def test_rounding_does_not_choose_between_exact_fits():
    frame = table("numeric")
    assert (
        ac.complexity_curve(ac.Dataset(frame.assign(y=frame["a"]), "y"), "variables").choice().recommended
        == 1
    )


def test_a_test_file_has_no_say_in_the_choice():
    frame = table("binary")
    alone = ac.complexity_curve(ac.Dataset(frame, "y"), "ridge")
    with_test = ac.complexity_curve(ac.Dataset(frame, "y", test=table("binary", seed=1)), "ridge")
    pd.testing.assert_frame_equal(alone.summary(), with_test.summary())


def test_it_can_be_cancelled():
    cancel = threading.Event()
    runtime = ac.Runtime(progress=lambda share: cancel.set(), cancel=cancel, workers=1)
    with pytest.raises(ac.Cancelled):
        ac.complexity_curve(dataset("binary"), "variables", runtime=runtime)


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("degre", {}, "Did you mean 'degree'"),
        ("degree", {"model": "tree"}, "cannot vary"),
        ("degree", {"values": [2]}, "at least two"),
        ("degree", {"values": [1, 2.5]}, "whole number"),
        ("variables", {"values": [1, 9]}, "from 0 to 5"),
        ("principal_components", {"values": [0, 1]}, "above zero"),
        ("ridge", {"model": ac.Model("ridge", tune=True)}, "tuning off"),
        ("ridge", {"values": range(1, 10_000)}, "at most 250"),
        ("ridge", {"columns": ["e"]}, "no column 'e'"),
    ],
)
def test_bad_requests_are_explained(family, options, message):
    with pytest.raises(ac.InputError, match=message):
        make_sweep(dataset("binary"), family, **options)


def test_values_as_people_type_them():
    assert read_values(" 0.5, 2;1e3 ") == (0.5, 2, 1000)
    assert read_values("") is None


@pytest.mark.parametrize(("last_effect", "is_improving"), [(0.15, False), (2, True)])
def test_a_richer_model_is_suggested_only_while_the_curve_still_improves(last_effect, is_improving):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 400))
    data = ac.Dataset(pd.DataFrame({"a": a, "b": b, "y": 2 * a + last_effect * b + noise}), "y")
    choice = ac.complexity_curve(data, "variables", ac.KFold(5, 1)).choice()
    assert choice.best == 2
    assert ("a richer model" in choice.detail) == is_improving
