import io
import itertools
import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import assess_core as ac
from assess_core.analyses.explanation.contributions import explainer_of
from tests.simulated import outcome_of, single_models
from tests.study.conftest import simulated_loans
from tests.worlds import patients, with_a_weak_segment

OUTCOMES = {"binary": "default", "multiclass": "grade", "numeric": "loss"}
ONE_CORE = ac.Runtime(workers=1)
OWN = make_pipeline(make_column_transformer((OneHotEncoder(), ["job"]), ("passthrough", ["income"])), Ridge())
BAGGED = {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1}
VARIANTS = [
    ac.Model("linear", params={"degree": 2}),
    ac.Model("ridge", select=2),
    ac.Model("lightgbm", select=3),
    ac.Model(OWN),
    *(
        ac.Model(each, log_outcome=True)
        for each in ("linear", "lasso", "additive", "lightgbm", "boosting", OWN)
    ),
]
CATALOGUE = [
    (kind, each.key)
    for kind in OUTCOMES
    for each in single_models(outcome_of(kind))
    if not (each.obstacle or each.ignores_predictors)
]


def study_of(frame, model, outcome="y", scheme=None, **roles):
    result = ac.assess(ac.Dataset(frame, outcome, **roles), [model], scheme or ac.KFold(2), runtime=ONE_CORE)
    return ac.Study(result, runtime=ONE_CORE)


@cache
def loans(kind):
    frame = simulated_loans(150, 0).eval("loss = loss + 20")
    frame = frame.drop(columns=[name for name in OUTCOMES.values() if name != OUTCOMES[kind]])
    return frame, ac.Dataset(frame, OUTCOMES[kind])


def with_few_trees(model):
    model = model if isinstance(model, ac.Model) else ac.Model(model)
    sizes = model.traits.parameters.keys() & {"n_estimators", "max_iter", "iterations"}
    return model.with_params({**model.params, **dict.fromkeys(sizes, 10)})


@pytest.mark.parametrize(("kind", "model"), [*CATALOGUE, *(("numeric", each) for each in VARIANTS)])
def test_contributions_sum_to_the_prediction(kind, model):
    frame, data = loans(kind)
    result = ac.assess(data, [with_few_trees(model)], ac.Holdout(), runtime=ONE_CORE)
    study = ac.Study(result, runtime=ONE_CORE)
    rows = frame.iloc[[40, 3, *np.flatnonzero(frame["debt"].isna())[:2]]]
    parts, final = study.contributions(rows), study.final_model()
    assert list(parts) == ["income", "debt", "job", "noise", "base"] and parts.index.equals(rows.index)
    total = expit(parts.sum(axis=1)) if explainer_of(study.final).is_log_odds else parts.sum(axis=1)
    chances = None if kind == "numeric" else final.predict_proba(rows)
    expected = (
        final.predict(rows) if chances is None else chances[:, 1] if kind == "binary" else chances.max(axis=1)
    )
    np.testing.assert_allclose(total, expected, atol=1e-6)
    assert kind == "multiclass" or np.ptp(parts["base"]) < 1e-9


@pytest.mark.parametrize(
    ("outcome", "params", "is_exact"),
    [
        ("loss", {}, True),
        ("loss", {"objective": "huber"}, True),
        ("loss", {"objective": "poisson"}, False),
        ("loss", {"reg_sqrt": True}, False),
        ("loss", {"linear_tree": True}, False),
        ("loss", BAGGED, False),
        ("default", {}, True),
        ("default", {"sigmoid": 2.0}, False),
        ("default", {"linear_tree": True}, False),
        ("default", BAGGED, False),
    ],
)
def test_lightgbms_contributions_sum_to_the_prediction_under_any_setting(outcome, params, is_exact):
    frame = simulated_loans(150, 0).eval("loss = loss + 20")[["income", "debt", "job", outcome]]
    study = study_of(
        frame, ac.Model("lightgbm", params={"n_estimators": 20, **params}), outcome, ac.Holdout()
    )
    total, model = study.contributions(frame[:5]).sum(axis=1), study.final_model()
    expected = model.predict(frame[:5]) if outcome == "loss" else logit(model.predict_proba(frame[:5])[:, 1])
    np.testing.assert_allclose(total, expected, atol=1e-9)
    assert explainer_of(study.final).is_exact == is_exact


def test_a_linear_models_contributions_are_its_centred_terms():
    frame = patients(300, 0, kind="numeric").drop(columns="ward")
    x = frame.drop(columns="y") - frame.drop(columns="y").mean()
    slopes = np.linalg.lstsq(x, frame["y"] - frame["y"].mean())[0]
    np.testing.assert_allclose(study_of(frame, "linear").contributions(frame)[list(x)], x * slopes, atol=1e-9)


def test_sampled_contributions_are_near_the_shapley_values():
    frame = patients(400, 0, kind="numeric")[["a", "b", "c", "y"]].eval("y = y + a * b")
    study, x = study_of(frame, "knn"), frame[["a", "b", "c"]]
    model, exact = study.final_model(), pd.Series(0.0, list(x))
    for order in itertools.permutations(x):
        means = [model.predict(x.assign(**x.iloc[7][list(order[:n])])).mean() for n in range(4)]
        exact[list(order)] += np.diff(means) / 6
    np.testing.assert_allclose(study.contributions(x.iloc[[7]]).iloc[0, :3], exact, atol=0.15)


@pytest.mark.parametrize("model", ["additive", "lightgbm"])
def test_drivers_and_curves_recover_the_truth_under_correlation(model):
    rng = np.random.default_rng(0)
    a, noise, b = rng.normal(size=(3, 4000))
    frame = pd.DataFrame({"a": a, "twin": 0.85 * a + 0.53 * rng.normal(size=4000), "b": b, "noise": noise})
    frame["kind"] = rng.choice(["p", "q", "r"], 4000)
    frame["y"] = 2 * np.sin(1.5 * a) + 0.5 * b + (frame["kind"] == "q") * 0.6 + rng.normal(0, 0.3, 4000)
    study = study_of(frame, model)
    table = study.analysis("importance").tables["importance"].set_index("predictor")
    assert list(table.index) == ["a + twin", "b", "kind", "noise"]
    assert list(table["lower"] > 0) == [True, True, True, False]
    curves = dict(list(study.analysis("effects").tables["effects"].groupby("predictor")))
    gap = curves["a"]["prediction"] - 2 * np.sin(1.5 * curves["a"]["value"].astype(float))
    assert gap.std() < 0.15 and np.ptp(curves["twin"]["prediction"]) < 0.2
    levels = curves["kind"].set_index("value")["prediction"]
    assert levels["q"] - levels["p"] == pytest.approx(0.6, abs=0.06)


def test_a_changed_case_is_scored_as_such_a_row_is_and_reasons_are_its_largest_parts():
    frame = patients(300, 0)
    study = study_of(frame, "logistic", divide={"a": 10})
    changed = frame.iloc[[4]].assign(a=30.0, ward="p")
    parts = study.analysis("case", row=5, changes={"a": 3.0, "ward": "p"}).tables["contributions"][
        "contribution"
    ]
    scored = study.decide(reasons=2).score(changed).frame.iloc[0]
    assert expit(parts.sum()) == pytest.approx(scored["probability_yes"])
    assert scored["reason_1"] == "a = 3 raises the chance of y = yes"
    assert scored["reason_2"].startswith(parts[parts > 0].index[1])


@pytest.mark.parametrize("kind", ["numeric", "binary"])
def test_a_planted_weak_segment_is_confirmed_and_none_is_invented(kind):
    planted, plain = (
        study_of(with_a_weak_segment(5000, 1, kind, shape)[0], "ridge") for shape in ("level", None)
    )
    found = planted.analysis("weak_segments").tables["segments"]
    assert "ward is t" in found.index[0] and 1.5 < found["ratio"].iloc[0] < 2.4
    assert plain.analysis("weak_segments").tables["segments"].empty


def test_gaps_equal_a_recount_for_a_column_that_is_no_predictor():
    frame = patients(3000, 0).assign(side=lambda rows: np.where(rows["a"] > 0.3, "high", "low"))
    study = study_of(frame, "logistic", exclude=["side"]).decide(threshold=0.3)
    rows = study.result.held_out_predictions("logistic").join(frame["side"], on="row")
    rows["flagged"] = rows["predicted"] >= 0.3
    missed = 1 - rows.query("observed == 'yes'").groupby("side")["flagged"].mean()
    found = study.analysis("gaps", column="side")
    gaps = found.tables["gaps"].query("group == 'high'").set_index("measure")["gap"]
    assert gaps["false_negative_rate"] == pytest.approx(missed["high"] - missed["low"])
    assert gaps["selection_rate"] == pytest.approx(-rows.groupby("side")["flagged"].mean().diff().iloc[1])
    assert "widest clear gap" in found.text and "No gap" in study.analysis("gaps", column="d").text


def test_predictions_from_elsewhere_get_what_needs_no_model():
    frame = patients(400, 0).assign(risk=lambda rows: expit(rows["a"]))
    study = ac.Study(ac.assess(ac.Dataset(frame, "y"), [ac.Predicted("risk")])).decide(reasons=2)
    assert "weak_segments" in study.analyses and len(study.analysis("gaps", column="ward").tables["groups"])
    assert "no_reasons" in [each.code for each in study.score(frame).findings]
    with pytest.raises(ac.InputError, match="not fitted"):
        study.contributions(frame)


def prices(n, seed):
    return patients(n, seed, kind="numeric").assign(y=lambda rows: 100 * np.exp(0.6 * rows["y"]))


@pytest.mark.parametrize(
    ("key", "params"),
    [("linear", {}), ("forest", {"n_estimators": 20}), ("boosting", {"max_iter": 30, "learning_rate": 0.2})],
)
def test_a_log_outcome_predicts_the_mean_and_survives_saving(key, params):
    study = study_of(prices(2000, 0), ac.Model(key, params=params, log_outcome=True), scheme=ac.Holdout())
    fresh = prices(20_000, 1)
    predicted = study.score(fresh).frame["predicted_y"]
    assert predicted.mean() == pytest.approx(fresh["y"].mean(), rel=0.07)  # The median would be 16% lower.
    study.save(file := io.BytesIO())
    assert ac.load_study(io.BytesIO(file.getvalue())).result.plan.candidates == study.result.plan.candidates
    assert b"assess_core" not in pickle.dumps(study.final_model())


def test_a_skewed_outcome_is_offered_the_log_scale_and_zeros_are_refused_it():
    frame = prices(300, 0)
    assert [each.code for each in ac.check(ac.Dataset(frame, "y"))] == ["skewed_outcome"]
    frame.loc[:1, "y"] = 0, -1
    assert ac.check(ac.Dataset(frame, "y")) == []
    with pytest.raises(ac.InputError, match="zero or negative in 2 rows"):
        study_of(frame, ac.Model("linear", log_outcome=True))


def test_ranges_cover_in_each_quarter_though_the_errors_grow():
    study = study_of(prices(3000, 0), ac.Model("linear", log_outcome=True), scheme=ac.KFold(10))
    assert "lower" not in study.score(prices(5, 1)).frame
    rows = study.decide(coverage=0.9).score(prices(20_000, 1)).frame
    covered = rows["y"].between(rows["lower"], rows["upper"]).groupby(pd.qcut(rows["predicted_y"], 4)).mean()
    assert covered.between(0.87, 0.93).all()
    within = study.decide(tolerance=50).analysis("tolerance").tables["within"]["estimate"][0]
    assert within == pytest.approx(
        study.result.held_out_predictions("linear").eval("abs(predicted - observed) <= 50").mean()
    )
