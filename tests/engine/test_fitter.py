from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_core.engine.fitter import Fitter
from assess_core.engine.plan import make_plan
from assess_core.engine.problem import Problem
from assess_core.engine.run import run_plan
from tests.simulated import ONE_CORE, dataset, raw_table, run, two_classes

LINEAR = ["baseline", "lda", "logistic", "ridge"]
TUNED = [ac.Model("ridge", tune=True), ac.Model("knn", tune={"n_neighbors": [3, 15]})]


def with_rare_levels(seed):
    frame = two_classes(60, seed=seed)
    return ac.Dataset(frame.assign(town=np.random.default_rng(seed).zipf(1.8, 60).astype(str)), "y", 1)


SETTINGS = {
    "raw table": (lambda seed: dataset(raw_table(n_rows=80, seed=seed), weighted=True), LINEAR),
    "separation": (lambda seed: ac.Dataset(two_classes(40, (6, 0), seed), "y", 1), LINEAR),
    "near separation": (lambda seed: ac.Dataset(two_classes(40, (3, 1), seed), "y", 1), LINEAR),
    "rare levels": (with_rare_levels, LINEAR),
    "more columns than rows": (lambda seed: ac.Dataset(two_classes(24, [0] * 30, seed), "y", 1), LINEAR),
    "tuning": (lambda seed: dataset(raw_table(n_rows=60, seed=seed)), TUNED),
    "selection": (
        lambda seed: ac.Dataset(two_classes(40, [0] * 30, seed), "y", 1),
        [ac.Model("lda", select=3)],
    ),
    "three classes": (lambda seed: dataset(raw_table("multiclass", 60, seed)), ["lda"]),
    "a number": (lambda seed: dataset(raw_table("numeric", 60, seed)), ["baseline", "linear", "ridge"]),
}


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(("seed", "n_changed"), [(0, 1), (1, 1000), (2, 1)])
def test_a_test_rows_outcome_never_changes_its_prediction(setting, seed, n_changed):
    make_data, models = SETTINGS[setting]
    plan = make_plan(make_data(seed), models, ac.Holdout(), seed=seed)
    values, rows = plan.data.target.values.copy(), plan.splits[0].test[:n_changed]
    values[rows] = (values[rows] + 1) % len(plan.data.classes) if plan.data.classes else 0
    before = run_plan(plan, ONE_CORE)
    after = run_plan(
        replace(plan, data=plan.data.with_outcomes(replace(plan.data.target, values=values))), ONE_CORE
    )
    for name in before:
        assert not before[name].failures
        assert not np.array_equal(before[name].apparent, after[name].apparent) or name in ("baseline", "knn")
        np.testing.assert_allclose(after[name].test, before[name].test, atol=1e-7, rtol=0, err_msg=name)


@pytest.mark.parametrize("row", [0, 17, 38, 59])
def test_closed_form_leave_one_out_does_not_see_the_row(row):
    frame = raw_table(n_rows=60)
    flipped = frame.assign(y=frame["y"].mask(frame.index == row, 1 - frame["y"]))
    before, after = (run(dataset(each), ["lda"], ac.LeaveOneOut()) for each in (frame, flipped))
    assert after.predictions["lda"].test[row] == pytest.approx(before.predictions["lda"].test[row], abs=1e-9)


class Fragile(ClassifierMixin, BaseEstimator):
    """Raises unless it is given the first row, or predicts NaN."""

    def __init__(self, first=0.0, probability=0.5):
        self.first, self.probability = first, probability

    def fit(self, x, y):
        if x.iloc[0, 0] != self.first:
            raise RuntimeError("The first row\nis missing.")
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, x):
        return np.full((len(x), 2), self.probability)


def test_a_failure_in_one_split_is_data_and_the_others_finish():
    frame = two_classes()
    fragile = ac.Model(Fragile(frame.iloc[0, 0]), name="fragile", preprocess=False)
    result = run(ac.Dataset(frame, "y", 1), [fragile, "lda"], ac.KFold(4))
    assert result.failures[["model", "error"]].to_numpy().tolist() == [
        ["fragile", "The first row is missing."]
    ]
    assert result.per_split().isna().sum().to_dict() == {"fragile": 1, "lda": 0}
    assert result.summary().loc["fragile", ["estimate", "lower", "upper"]].isna().all()
    assert result.differences()["p_value"].isna().all()
    assert list(result.verdict().standings) == ["lda"]
    assert "fragile failed in 1 of 4 splits and is not ranked" in result.verdict().text


def test_a_prediction_that_is_not_a_number_is_a_failure():
    model = ac.Model(Fragile(1.0, np.nan), columns=["one"], preprocess=False)
    result = run(ac.Dataset(two_classes().assign(one=1.0), "y", 1), [model], ac.Holdout())
    assert "finite prediction" in result.failures["error"].iloc[0]


def test_a_fit_that_stops_early_is_noted():
    result = run(dataset(raw_table()), [LogisticRegression(max_iter=1)], ac.KFold(3))
    assert result.run_notes == ["LogisticRegression: 4 fits stopped before converging."]


def test_a_category_that_only_the_test_part_holds_is_scored():
    frame = raw_table()
    frame.loc[140:, "colour"] = "amber"
    result = run(dataset(frame), ["lda", "logistic", "ridge", "tree"], [(range(100), range(100, 150))])
    assert (result.summary()["estimate"] > 0.6).all()


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        (lambda frame: {"flat": 1.0}, "'flat': constant"),
        (lambda frame: {"total": frame["x0"] + frame["x1"]}, "'x0', 'x1' and 'total': exactly collinear"),
        (
            lambda frame: {"rare": (frame.index < 9) * frame["y"]},
            "'rare': some values, or being missing, go with only one class",
        ),
        (lambda frame: {"leak": frame["y"] + frame["x2"].abs() / 10}, "(separation)"),
        (lambda frame: {"leak": frame["y"] * 2.5}, "lda: 'leak': gives the class away"),
        (
            lambda frame: {"leak": frame["x2"].abs().where(frame["y"] == 1)},
            "lda: 'leak': gives the class away",
        ),
        (lambda frame: {"leak": list("abac") * 10}, "lda: 'leak': gives the class away"),
        (lambda frame: two_classes(40, [0] * 50, 1).drop(columns="y").add_prefix("z"), "53 encoded columns"),
    ],
)
def test_awkward_columns_give_a_fit_and_a_note_that_names_them(columns, note):
    frame = two_classes(40)
    frame = frame.assign(**columns(frame))
    result = run(ac.Dataset(frame, "y", 1, keep=frame.columns), ["logistic", "lda"], ac.KFold(3))
    assert result.summary()["estimate"].notna().all()
    assert note in " ".join(result.run_notes)


def test_collinear_columns_are_named_for_three_classes_too():
    frame = raw_table("multiclass")
    result = run(dataset(frame.assign(twice=2 * frame["income"])), ["logistic"], ac.Holdout())
    assert "'income' and 'twice': exactly collinear" in result.run_notes[0]


def test_a_well_behaved_table_has_no_notes():
    assert run(dataset(raw_table()), LINEAR, ac.KFold(3)).run_notes == []


@pytest.mark.parametrize("model", ["lda", "logistic", "tree", TUNED[0], ac.Model("ridge", select=3)])
def test_the_final_pipeline_is_the_model_that_was_assessed(model):
    result = run(dataset(raw_table(), weighted=True), [model], ac.Holdout())
    (model,), problem = result.plan.models, Problem.of(result.data, result.plan.models, 0)
    pipeline, _ = Fitter(problem).pipeline(model)
    found = problem.target.predict(pipeline, problem.predictors_of(model).frame(np.arange(150)))
    np.testing.assert_allclose(found, result.predictions[model.name].apparent, atol=1e-6)
