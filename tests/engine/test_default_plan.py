import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sklearn
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

import assess_core as ac
from assess_core.assessment import carry_out
from assess_core.engine.cost import cost_of
from assess_core.engine.fitter import Fitter
from assess_core.engine.plan import make_plan, sketch_plan
from assess_core.engine.problem import Problem
from assess_core.engine.run import run_plan
from assess_core.models import libraries, types
from assess_core.models.default import default_models, default_notes
from assess_core.resampling import KFold as Folds


def table(n_rows=600, levels=6, seed=0):
    """A curve in x, an effect of the category, and gaps in z that carry a signal."""
    rng = np.random.default_rng(seed)
    x, z, code = rng.normal(size=n_rows), rng.normal(size=n_rows), rng.integers(levels, size=n_rows)
    is_gap = rng.random(n_rows) < 0.2
    score = 1.5 * (x**2 - 1) + 2 * (code % 2) - 1 + is_gap + rng.logistic(size=n_rows)
    return pd.DataFrame(
        {"x": x, "z": np.where(is_gap, np.nan, z), "c": [f"l{k}" for k in code], "y": score > 0}
    )


DATA = ac.Dataset(table(), "y")


def held_out(result, name):
    return result.predictions[name].test


@pytest.mark.parametrize("key", ["lightgbm", "xgboost", "additive"])
def test_flexible_models_find_a_curve_that_a_line_misses(key):
    summary = ac.assess(DATA, ["logistic", key], Folds(3)).summary()
    assert summary.loc[key, "estimate"] > summary.loc["logistic", "estimate"] + 0.08


@pytest.mark.parametrize("key", ["lightgbm", "xgboost", "additive"])
def test_the_final_model_is_the_one_assessed_and_loads_without_this_package(key, tmp_path):
    frame = table().assign(c=lambda rows: rows["c"].mask(rows.index % 9 == 0))
    result = ac.assess(ac.Dataset(frame, "y"), [key], Folds(2))
    model = ac.Study(result).final_model()
    np.testing.assert_allclose(model.predict_proba(frame)[:, 1], result.predictions[key].apparent, atol=1e-9)
    with pytest.warns(UserWarning, match="never saw"):
        assert np.isfinite(model.predict_proba(frame.assign(c="new", x=50.0))).all()
    assert b"assess_core" not in pickle.dumps(model)


def test_lightgbm_splits_on_sets_of_categories():
    booster = ac.Study(ac.assess(DATA, ["lightgbm"], Folds(2))).final_model()[-1].booster_
    splits = booster.trees_to_dataframe().dropna(subset="decision_type")
    assert set(splits.loc[splits["split_feature"] == "Column_2", "decision_type"]) == {"=="}


@pytest.mark.parametrize(
    "estimator",
    [
        LGBMClassifier(n_estimators=20, verbose=-1),
        XGBClassifier(n_estimators=20, max_depth=3, enable_categorical=True),
        HistGradientBoostingClassifier(max_iter=20),
        "lightgbm",
    ],
)
@pytest.mark.parametrize("preprocess", [None, False])
def test_a_users_booster_takes_encoded_or_raw_columns(estimator, preprocess):
    result = ac.assess(DATA, [ac.Model(estimator, preprocess=preprocess)], Folds(2))
    assert result.summary()["estimate"].iloc[0] > 0.8
    scored = ac.Study(result).score(table().drop(columns="y")).frame["probability_True"]
    np.testing.assert_allclose(scored, next(iter(result.predictions.values())).apparent, atol=1e-6)


def test_without_openmp_boosting_stands_in_and_the_remedy_is_given(monkeypatch):
    def refuse(name):
        raise OSError("Library not loaded: libomp.dylib")

    monkeypatch.setattr(libraries, "import_module", refuse)
    monkeypatch.setattr(libraries.sys, "platform", "darwin")
    monkeypatch.setattr(types, "library_obstacle", libraries.library_obstacle.__wrapped__)
    data = ac.Dataset(table(), "y")  # A dataset remembers its default models.
    assert default_models(data)[-1] == "boosting"
    assert "brew install libomp" in default_notes()[0]
    with pytest.raises(ac.InputError, match="brew install libomp"):
        make_plan(data, ["lightgbm"])


def test_the_default_suits_the_table():
    assert default_models(DATA) == [
        "baseline",
        "lda",
        "logistic",
        "ridge",
        "additive",
        "lightgbm",
    ]
    assert "additive" not in default_models(ac.Dataset(table()[["c", "y"]], "y"))
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 1100))).assign(y=[0, 1] * 15)
    assert default_models(ac.Dataset(wide, "y", as_is=True)) == ["baseline", "ridge", "lightgbm"]


@pytest.mark.parametrize("levels", [19, 51])
@pytest.mark.parametrize("scheme", [Folds(4), ac.Bootstrap(3)])
def test_fast_fits_of_many_full_levels_equal_scikit_learns(levels, scheme):
    frame = table(70 * levels, levels).assign(c=lambda rows: rows["c"].mask(rows.index % 40 == 0))
    plan = make_plan(ac.Dataset(frame, "y"), ["lda", "ridge"], scheme)
    fitter = Fitter(Problem.of(plan.data, plan.models, 0))
    assert fitter.problem.is_fast(plan.models[0]) and fitter.fast_fits(plan.models[0]).design.whole.exact
    fast, slow = run_plan(plan), run_plan(plan, fast=False)
    for name in fast:
        np.testing.assert_allclose(fast[name].test, slow[name].test, atol=1e-6)


def test_many_classes_get_the_optimum_that_newton_finds():
    rng = np.random.default_rng(0)
    y = rng.integers(12, size=900)
    data = ac.Dataset(
        pd.DataFrame(rng.normal(size=(12, 4))[y] + rng.normal(size=(900, 4))).assign(y=y),
        "y",
        kind="multiclass",
    )
    newton = ac.Model("logistic", name="newton", params={"solver": "newton-cholesky"})
    result = ac.assess(data, ["logistic", newton], Folds(2))
    np.testing.assert_allclose(held_out(result, "logistic"), held_out(result, "newton"), atol=1e-4)


@pytest.mark.parametrize("scheme", [Folds(5, 40), ac.RepeatedHoldout(40), ac.ThreeWay(40), ac.Bootstrap(40)])
def test_a_sketch_deals_only_the_first_repeats_and_describes_them_all(scheme):
    sketch = sketch_plan(ac.Dataset(table(30_000), "y"), ["lda"], scheme)
    whole = sketch.completed()
    assert sketch.start.splits.n_repeats == 10 and whole.splits.n_repeats == 40
    assert sketch.description == whole.description
    assert np.array_equal(sketch.start.splits.test[3], whole.splits.test[3])
    assert cost_of(sketch).peak_bytes == pytest.approx(cost_of(whole.sketch).peak_bytes, rel=0.01)


def test_a_plan_that_cannot_fit_is_refused_and_a_heavy_one_warned_of(monkeypatch):
    data = ac.Dataset(table(100_000), "y")
    monkeypatch.setenv("ASSESS_MAX_MEMORY_GB", "4")
    with pytest.raises(ac.InputError, match=r"needs about \d+ GB of memory, and there is about 4 GB"):
        ac.assess(data, ["lda"], Folds(10, 1000))
    assert "of memory" in cost_of(sketch_plan(data, ["lda"], Folds(10, 60))).warnings[-1]
    assert not cost_of(sketch_plan(data, ["lda"], Folds(10))).warnings


def appears(path):
    for _ in range(600):
        if path.exists():
            return True
        time.sleep(0.1)
    return False


class Waits(ClassifierMixin, BaseEstimator):
    """It signals by files, since it may be fitted in another process."""

    def __init__(self, folder):
        self.folder = folder

    def fit(self, x, y):
        (self.folder / "started").touch()
        appears(self.folder / "released")
        (self.folder / "ended").touch()
        return self

    def predict_proba(self, x):
        return np.full((len(x), 2), 0.5)


def test_fast_models_come_first_and_a_cancel_keeps_them_without_waiting_for_the_fit(tmp_path):
    plan, seen = make_plan(DATA, [Waits(tmp_path), "lda", "baseline"], Folds(12)), []
    runtime = ac.Runtime(workers=1, progress=lambda share: None)

    def stop(result):
        seen.append(result.names)
        threading.Thread(target=lambda: (appears(tmp_path / "started"), runtime.cancel.set())).start()

    with pytest.raises(ac.Cancelled) as stopped:
        carry_out(plan, runtime, provisional=stop)
    signals = [path.name for path in tmp_path.iterdir()]
    (tmp_path / "released").touch()
    assert signals == ["started"] and seen == [["lda", "baseline"]]
    alone = carry_out(replace(plan, candidates=plan.candidates[1:]))
    pd.testing.assert_frame_equal(stopped.value.finished.summary(), alone.summary())


def test_the_seed_fixes_lasso_in_threads_and_a_shuffled_search():
    data = ac.Dataset(table(2000, 30), "y")
    search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [3, 4, 5, 6]}, cv=KFold(2, shuffle=True))

    def run(_):
        result = ac.assess(data, ["lasso", search], Folds(4), runtime=ac.Runtime(workers=1))
        return np.concatenate([held_out(result, name) for name in result.names])

    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(run, range(3))
    assert all(np.array_equal(first, each) for each in others)
    assert search.cv.random_state is None


def test_parameters_decide_whether_an_estimator_gives_probabilities():
    models = [ac.Model(SGDClassifier(), params={"loss": "log_loss"}, name="on")]
    models.append(ac.Model(SGDClassifier(loss="log_loss"), params={"loss": "hinge"}, name="off"))
    result = ac.assess(DATA, models, Folds(2))
    assert [each.is_probability for each in result.predictions.values()] == [True, False]


def test_the_callers_settings_of_scikit_learn_change_nothing():
    data = ac.Dataset(table().assign(w=np.arange(600) % 3 + 1), "y", weight="w")
    models = ["lasso", "svm", ac.Model("logistic", params={"degree": 2})]
    usual = ac.assess(data, models, Folds(2), runtime=ac.Runtime(workers=1))
    with sklearn.config_context(enable_metadata_routing=True, transform_output="pandas"):
        changed = ac.assess(data, models, Folds(2), runtime=ac.Runtime(workers=1))
    pd.testing.assert_frame_equal(changed.summary(), usual.summary())
    assert changed.failures.empty


def test_a_study_reopens_however_well_it_compresses(tmp_path, monkeypatch):
    result = ac.assess(ac.Dataset(table(20_000), "y"), ["baseline"], ac.Bootstrap(30))
    monkeypatch.setenv("ASSESS_MAX_UPLOAD_MB", "1")
    ac.save_study(result, tmp_path / "large.assess")
    pd.testing.assert_frame_equal(ac.load_study(tmp_path / "large.assess").result.summary(), result.summary())
