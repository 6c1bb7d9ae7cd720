import copy
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier

import assess_core as ac
from assess_core.engine import runtime
from assess_core.engine.fitter import Fitter
from tests.simulated import ONE_CORE, dataset, raw_table, run

DATA = dataset(raw_table())


@pytest.fixture
def fitted(monkeypatch):
    """The names of the models that are fitted from now on."""
    names, fit = set(), Fitter.fit

    def spy(self, models, splits):
        names.update(model.name for model in models)
        return fit(self, models, splits)

    monkeypatch.setattr(Fitter, "fit", spy)
    return names


@pytest.fixture(scope="module")
def lda():
    return run(DATA, ["lda"], ac.KFold(3))


def assert_same_predictions(first, second):
    assert first.names == second.names
    for name, predictions in first.predictions.items():
        np.testing.assert_array_equal(predictions.test, second.predictions[name].test)


def test_the_tables_have_their_promised_shapes():
    result = run(DATA, ["lda", "logistic", ac.Score("w")], ac.RepeatedHoldout(4))
    summary, differences = result.summary("auc"), result.differences("auc")
    assert list(summary.index) == list(result.per_split("auc").columns) == ["lda", "logistic", "w"]
    assert list(summary.columns) == ["estimate", "lower", "upper", "apparent"]
    assert list(differences) == ["model", "other", "difference", "lower", "upper", "p_value", "p_adjusted"]
    assert list(summary["estimate"]) == pytest.approx(list(result.per_split("auc").mean()))
    assert differences["difference"][1] == pytest.approx(summary["estimate"] @ [1, 0, -1])
    assert differences["p_adjusted"].min() == pytest.approx(3 * differences["p_value"].min())
    assert (result.summary("auc", level=0.8)["lower"] > summary["lower"]).all()


def test_a_score_is_no_predictor_unless_asked_for():
    result = run(
        DATA, ["lda", ac.Model("lda", name="asked", columns=["income"]), ac.Score("income")], ac.KFold(3)
    )
    assert [model.columns for model in result.plan.models] == [("rate", "colour", "size"), ("income",)]


def test_rows_without_a_score_are_set_aside_for_every_model_and_counted():
    result = run(DATA, ["lda", ac.Score("rate")], ac.KFold(3))
    missing = DATA.frame["rate"].isna()
    assert f"{missing.sum()} rows set aside: no score in 'rate'." in result.notes()
    assert set(result.held_out_predictions("lda")["row"]) == set(np.flatnonzero(~missing))


def test_adding_a_model_fits_it_alone_and_asking_questions_fits_nothing(fitted):
    first = run(DATA, ["lda", "tree"], ac.KFold(3))
    fitted.clear()
    first.summary("brier"), first.verdict("error", threshold=0.3), first.after_selection()
    assert fitted == set()
    more = first.add(["logistic"], runtime=ONE_CORE)
    assert fitted == {"logistic"}
    assert first.names == ["lda", "tree"]
    assert_same_predictions(more, run(DATA, ["lda", "tree", "logistic"], ac.KFold(3)))


def test_the_seed_fixes_every_number_whatever_the_workers(monkeypatch):
    models = ["lda", "logistic", ac.Model("ridge", tune=True), ExtraTreesClassifier(5)]
    alone = run(DATA, models, ac.KFold(3), seed=5)
    for limit in ("_WORTH_THREADS_SECONDS", "_WORTH_A_WARM_POOL_SECONDS", "POOL_START_SECONDS"):
        monkeypatch.setattr(runtime, limit, 0)
    shared = ac.assess(DATA, models, ac.KFold(3), seed=5, runtime=ac.Runtime(workers=2))
    assert_same_predictions(alone, shared)
    assert alone.after_selection() == shared.after_selection()
    assert not alone.summary().equals(run(DATA, models, ac.KFold(3), seed=6).summary())


def test_changing_a_table_that_was_handed_out_changes_no_later_answer():
    result = run(DATA, ["lda"], ac.KFold(3))
    table = result.per_split()
    expected, table.iloc[:] = table.copy(), 0
    pd.testing.assert_frame_equal(result.per_split(), expected)


def test_a_result_that_has_been_asked_questions_can_still_be_pickled():
    result = run(DATA, ["lda", ac.Score("w")], ac.KFold(3))
    said = result.verdict("partial_auc").text
    assert pickle.dumps(result)
    assert copy.deepcopy(result).verdict("partial_auc").text == said


def test_numbered_columns_and_a_databases_decimals_give_the_figures_of_plain_ones():
    plain = DATA.frame[["income", "w", "y"]].round(2)
    odd = plain.assign(income=[Decimal(str(value)) for value in plain["income"]]).set_axis(range(3), axis=1)
    expected = run(ac.Dataset(plain, "y"), ["lda", ac.Score("w")], ac.KFold(3)).summary()
    found = run(ac.Dataset(odd, 2), ["lda", ac.Score(1)], ac.KFold(3)).summary()
    np.testing.assert_allclose(found, expected)


def test_a_threshold_beyond_the_scale_of_probabilities_gives_no_figure():
    result = run(DATA, ["lda"], ac.KFold(3))
    assert result.summary("error", threshold=30)["estimate"].isna().all()
    assert "not on its scale" in " ".join(result.notes("error", threshold=30))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda result: ac.assess(DATA.frame, ["lda"]), "must be a Dataset"),
        (lambda result: ac.assess(DATA, ["lda"], seed=-1), "The seed must be"),
        (lambda result: result.summary("acu"), "Did you mean 'auc'"),
        (lambda result: result.summary(level=95), "level must lie between 0 and 1"),
        (lambda result: result.summary("error", treshold=0.5), "Did you mean 'threshold'"),
        (lambda result: result.summary(method="delong"), "only for the AUC of one test set"),
        (lambda result: result.summary(method="delog"), "Did you mean 'delong'"),
        (lambda result: result.verdict(negligible=-1), "must be zero or more"),
        (lambda result: result.after_selection(negligible="1%"), "must be zero or more"),
        (lambda result: result.held_out_predictions("qda"), "There is no model 'qda'"),
        (lambda result: result.add(["lda"]), "More than one model is called 'lda'"),
        (lambda result: result.add([ac.Score("rate")]), "has missing values"),
        (lambda result: result.add([ac.Score("income")]), "was a predictor of the models"),
        (lambda result: ac.assess(DATA, ["lda"], runtime=2), "must be a Runtime"),
        (lambda result: ac.Runtime(progress=True), "must be a function"),
        (lambda result: ac.Model("ridge", tune={"alpha": 3}), "tune must be True"),
        (lambda result: ac.Model(ExtraTreesClassifier(), tune=True), "tune must be True"),
        (lambda result: ac.Dataset(DATA.frame, DATA.frame["y"]), "a column's name, not a Series"),
        (lambda result: result.summary(level="95%"), "level must lie between 0 and 1"),
        (lambda result: result.summary(["auc"]), "There is no metric"),
        (lambda result: result.summary("partial_auc", band=0.8), "two rising specificities"),
        (lambda result: run(DATA, [ac.Score("w")]).add(["lda"]), "rows that it was fitted to"),
    ],
)
def test_bad_questions_are_refused(ask, message, lda):
    with pytest.raises(ac.InputError, match=message):
        ask(lda)


def test_without_models_the_default_plan_runs():
    result = ac.assess(ac.example("auto"), scheme=ac.KFold(2))
    assert result.names == ["baseline", "linear", "ridge", "additive", "lightgbm"]
