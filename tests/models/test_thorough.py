"""The thorough effort: tuned models, and a blend whose weights each training part learns."""

import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.analyses.comparison.tuning_advice import worth_tuning
from assess_core.engine.fitter import Fitter
from assess_core.engine.plan import sketch_plan
from assess_core.engine.problem import Problem
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.effort import quick, thorough
from tests.simulated import ONE_CORE, dataset, raw_table, run


@pytest.fixture(autouse=True)
def short_tuning(monkeypatch):
    for key in ("lightgbm", "catboost"):
        rounds = replace(CATALOGUE[key].parameters["n_estimators"], grid=(5, 10))
        monkeypatch.setitem(CATALOGUE[key].parameters, "n_estimators", rounds)
    monkeypatch.setattr("assess_core.engine.tuning.INNER_FOLDS", 2)


def bent(n_rows=300, seed=0):
    """Simulated: a line in three columns, and a step that needs two others."""
    x = np.random.default_rng(seed).normal(size=(n_rows, 6))
    y = x[:, :3].sum(axis=1) + 4 * (x[:, 3] * x[:, 4] > 0) + 0.3 * x[:, 5]
    return pd.DataFrame(x[:, :5], columns=list("abcde")).assign(y=y)


def blend(*members):
    return ac.Model("blend", params={"members": members})


def test_thorough_tunes_and_adds_and_quick_undoes_it():
    data = ac.example("heart")
    usual, more = (sketch_plan(data, None, effort=effort).start.models for effort in ("quick", "thorough"))
    assert [each.name for each in more] == [*(each.name for each in usual), "catboost", "blend"]
    assert [each.name for each in more if each.is_tuned] == [
        "ridge",
        "additive",
        "lightgbm",
        "catboost",
        "blend",
    ]
    assert thorough(more, data) == more
    assert quick(more, data) == usual
    with pytest.raises(ac.InputError, match="thorough"):
        ac.assess(data, effort="thorugh")


def test_the_blend_is_its_members_under_weights_that_no_test_row_touched():
    frame, split = bent(), [(np.arange(200), np.arange(200, 300))]
    models = [ac.Model("ridge", tune=True), ac.Model("tree", tune=True), blend("ridge", "tree")]
    spoilt = frame.assign(y=frame["y"].where(frame.index < 200, -frame["y"]))
    result, other = (run(ac.Dataset(each, "y", as_is=True), models, split) for each in (frame, spoilt))
    chosen = result.predictions["blend"].chosen[0]
    assert (
        0 < chosen["ridge.weight"] == pytest.approx(1 - chosen["tree.weight"]) and chosen["tree.weight"] > 0
    )
    mean = sum(chosen[f"{key}.weight"] * result.predictions[key].test for key in ("ridge", "tree"))
    np.testing.assert_allclose(result.predictions["blend"].test, mean)
    np.testing.assert_allclose(other.predictions["blend"].test, mean)
    alone = run(result.data, models[2:], split)
    np.testing.assert_allclose(alone.predictions["blend"].test, mean)
    plan = alone.plan
    ((direct,),) = Fitter(Problem.of(plan.data, plan.models, 0)).fit(plan.models, [plan.splits[0]])
    np.testing.assert_allclose(direct.values[:100], mean)


def other_kinds():
    rng, frame = np.random.default_rng(0), bent(240)
    rates, years = np.exp(frame["y"] / 5), rng.uniform(0.5, 2, 240)
    times, ends = rng.exponential(10 / rates), rng.uniform(2, 30, 240)
    yield ac.Dataset(frame.assign(y=rng.poisson(rates * years), years=years), "y", exposure="years")
    yield ac.Dataset(frame.assign(y=rng.gamma(2, rates) * (rng.random(240) < 0.7)), "y", kind="amount")
    yield ac.Dataset(frame.assign(y=times < ends, t=np.minimum(times, ends)), "y", horizon={"t": 6})
    yield ac.Dataset(frame.assign(y=np.digitize(frame["y"], [1, 3])), "y", order=[0, 1, 2])


@pytest.mark.parametrize(
    "data",
    [
        *(dataset(raw_table(kind, 160), weighted=True) for kind in ("binary", "multiclass", "numeric")),
        *other_kinds(),
    ],
    ids=lambda data: data.kind,
)
def test_a_blend_is_saved_scored_explained_and_handed_over(data, tmp_path):
    result = ac.assess(data, ["baseline"], ac.Holdout(), effort="thorough", runtime=ONE_CORE)
    assert result.failures.empty
    ac.Study(result).decide(model="blend").save(tmp_path / "blend.study")
    study, rows = (
        ac.load_study(tmp_path / "blend.study"),
        data.frame.iloc[data.rows],
    )
    expected = result.predictions["blend"].apparent
    np.testing.assert_allclose(study.final.predict(rows), expected, rtol=1e-6)
    model = pickle.loads(pickle.dumps(study.final_model()))
    np.testing.assert_allclose(data.target.predict(model, rows), expected, rtol=1e-6)
    if data.kind in ("binary", "time_to_event"):
        assert study.analysis("importance").tables["importance"]["loss"].max() > 0.01
        assert "It is " in study.analysis("case").text
        study.report(tmp_path / "report.html")


def test_catboost_learns_rates_and_is_left_out_where_it_is_absent(monkeypatch):
    for data in list(other_kinds())[:2]:
        result = run(data, [ac.Model("catboost", params={"n_estimators": 40})], ac.Holdout())
        assert result.predictions["catboost"].apparent.mean() == pytest.approx(
            data.target.values.mean(), rel=0.15
        )
    monkeypatch.setattr(
        "assess_core.models.types.library_obstacle", lambda name: name == "catboost" and "No."
    )
    plan = sketch_plan(ac.Dataset(bent(), "y"), None, effort="thorough").start
    assert plan.models[-1].params["members"] == ("ridge", "additive", "lightgbm")


def test_thorough_is_advised_only_where_boosting_leads():
    def advice(frame):
        result = run(ac.Dataset(frame, "y"), ["baseline", "linear", "lightgbm"], ac.KFold(3))
        return worth_tuning(result.evidence(), result.verdict())

    frame = bent(900)
    assert "lightgbm leads" in advice(frame)
    assert advice(frame.assign(y=frame["y"] - 4 * (frame["d"] * frame["e"] > 0))) is None


def test_the_command_takes_the_effort(tmp_path, capsys):
    bent(120).to_csv(tmp_path / "bent.csv", index=False)
    flags = ["--outcome", "y", "--effort", "thorough", "--scheme", "holdout", "--workers", "1", "--json"]
    assert main(["run", str(tmp_path / "bent.csv"), *flags]) == 0
    assert "blend" in json.loads(capsys.readouterr().out)["verdict"]["standings"]


def test_the_verdict_says_what_a_simpler_model_gives_up():
    result = run(ac.Dataset(bent(), "y"), ["linear", "lightgbm"], ac.KFold(3))
    verdict, errors = result.verdict(negligible=1), result.summary()["estimate"]
    assert (verdict.best, verdict.recommended) == ("lightgbm", "linear")
    said = re.search(r"linear gives up ([\d.]+) of RMSE", verdict.text)[1]
    assert float(said) == pytest.approx(errors["linear"] - errors["lightgbm"], rel=0.05)
