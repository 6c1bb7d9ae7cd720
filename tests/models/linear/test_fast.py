"""The fast fits, against scikit-learn in every split."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import assess_core as ac
from assess_core.engine.fitter import Fitter
from assess_core.engine.plan import make_plan
from assess_core.engine.run import run_plan
from tests.simulated import ONE_CORE, dataset, raw_table, run

MODELS = {"binary": ["lda", "logistic", "ridge"], "multiclass": ["lda"], "numeric": ["linear", "ridge"]}
QUIRKS = {
    "plain": lambda frame: frame,
    "collinear": lambda frame: frame.assign(twice=2 * frame["income"] + 7, hue=frame["colour"]),
    "outlier": lambda frame: frame.assign(income=frame["income"].mask(frame.index == 7, 5e6)),
    "wild outlier": lambda frame: frame.assign(income=frame["income"].mask(frame.index == 7, 1e10)),
    "far from zero": lambda frame: frame.assign(income=frame["income"] + 1e10),
    "rare level": lambda frame: frame.assign(colour=frame["colour"].mask(frame.index == 3, "mauve")),
    "one gap": lambda frame: frame.assign(income=frame["income"].mask(frame.index == 5)),
    "nearly constant": lambda frame: frame.assign(flag=(frame.index == 9) * 1.0),
}


def assert_fast_is_plain(data, models, scheme):
    plan = make_plan(data, models, scheme)
    fast, plain = (run_plan(plan, ONE_CORE, fast=choice) for choice in (True, False))
    for name in fast:
        assert not fast[name].failures
        for part in ("test", "extra", "apparent"):
            ours, theirs = getattr(fast[name], part), getattr(plain[name], part)
            np.testing.assert_allclose(ours, theirs, atol=1e-6, rtol=1e-8, err_msg=f"{name}, {part}")


@pytest.mark.parametrize("quirk", QUIRKS)
@pytest.mark.parametrize(
    ("kind", "weighted", "scheme"),
    [
        ("binary", False, ac.KFold(3)),
        ("binary", True, ac.Bootstrap(2)),
        ("multiclass", False, ac.Bootstrap(2)),
        ("multiclass", True, ac.KFold(3)),
        ("numeric", False, ac.Bootstrap(2)),
        ("numeric", True, ac.KFold(3)),
    ],
)
def test_fast_fits_match_the_plain_path(kind, weighted, scheme, quirk):
    data = dataset(QUIRKS[quirk](raw_table(kind)), weighted=weighted, as_is=True)
    assert_fast_is_plain(data, MODELS[kind], scheme)


@pytest.mark.parametrize(("seed", "weighted"), [(1, False), (2, True)])
@pytest.mark.parametrize("kind", MODELS)
def test_fast_fits_match_on_other_tables_split_three_ways(kind, seed, weighted):
    data = dataset(raw_table(kind, 200, seed), weighted=weighted)
    assert_fast_is_plain(data, MODELS[kind], ac.ThreeWay(2))


@pytest.mark.parametrize("quirk", ["plain", "collinear", "outlier", "rare level", "one gap"])
@pytest.mark.parametrize("kind", MODELS)
def test_leave_one_out_in_closed_form_matches_refits(kind, quirk):
    data = dataset(QUIRKS[quirk](raw_table(kind, 30)), as_is=True)
    assert_fast_is_plain(data, MODELS[kind][:1], ac.LeaveOneOut())


@pytest.mark.parametrize("kind", MODELS)
def test_ordinary_tables_never_reach_scikit_learn(kind, monkeypatch):
    monkeypatch.setattr(Fitter, "_fit_plain", lambda *_: pytest.fail("A fast fit was declined."))
    data = dataset(QUIRKS["collinear"](raw_table(kind)))
    assert run(data, MODELS[kind], ac.KFold(5)).failures.empty
    monkeypatch.setattr(
        Fitter, "fit", lambda self, models, splits, fit=Fitter.fit: fit(self, models, [*splits][:1])
    )
    assert run(data, MODELS[kind][:1], ac.LeaveOneOut()).summary()["estimate"].notna().all()


@pytest.mark.parametrize(
    ("kind", "key", "estimator", "weighted"),
    [
        ("binary", "lda", LinearDiscriminantAnalysis(), False),
        ("multiclass", "lda", LinearDiscriminantAnalysis(), False),
        ("binary", "logistic", LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-11), True),
        ("binary", "ridge", LogisticRegression(C=0.1, solver="newton-cg", tol=1e-11), True),
        ("numeric", "linear", LinearRegression(), True),
        ("numeric", "ridge", Ridge(10), True),
    ],
)
def test_fast_fits_match_a_pipeline_built_by_hand(kind, key, estimator, weighted):
    frame = raw_table(kind, 200)
    result = run(dataset(frame, weighted=weighted), [key], ac.KFold(4))
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["income", "rate"]),
        (MissingIndicator(), ["rate"]),
        (OneHotEncoder(drop=None if key == "ridge" else "first"), ["colour", "size"]),
    )
    expected = []
    for split in result.plan.splits:
        train = frame.iloc[split.train]
        weights = [train["w"] / train["w"].mean()] if weighted else []
        estimator.fit(encoder.fit_transform(train), train["y"], *weights)
        x = encoder.transform(frame.iloc[split.test])
        expected.append(estimator.predict(x) if kind == "numeric" else estimator.predict_proba(x))
    expected = np.concatenate(expected)
    np.testing.assert_allclose(
        result.predictions[key].test, expected[:, 1] if kind == "binary" else expected, atol=1e-6, rtol=0
    )


@pytest.mark.parametrize("kind", ["binary", "multiclass"])
def test_weighted_lda_is_lda_on_repeated_rows(kind):
    frame = raw_table(kind).assign(w=1 + np.arange(150) % 3)
    repeated = frame.loc[frame.index.repeat(frame["w"])]
    weighted, plain = (
        run(data, ["lda"], ac.Holdout()).predictions["lda"].apparent
        for data in (dataset(frame, weighted=True), dataset(repeated))
    )
    np.testing.assert_allclose(weighted.repeat(frame["w"], axis=0), plain, atol=1e-9)


def test_equal_rows_get_exactly_equal_scores():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("ab"), (301, 3))).assign(y=rng.integers(2, size=301))
    for predictions in run(ac.Dataset(frame, "y"), MODELS["binary"], ac.Holdout()).predictions.values():
        assert len(set(predictions.apparent)) == len(set(predictions.test)) == 8
