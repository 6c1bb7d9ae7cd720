import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import assess_core as ac
from assess_core.models.catalogue import CATALOGUE
from tests.simulated import KINDS, dataset, outcome_of, raw_table, run, small_models, two_classes

DATA = dataset(raw_table())


@pytest.mark.parametrize("kind", KINDS)
def test_every_model_learns_from_raw_data_and_heeds_weights_or_says_not(kind):
    frame = raw_table(kind, 240)
    models = small_models(outcome_of(kind))
    plain, weighted = (run(dataset(frame, weighted=w), models, ac.Holdout(0.4)) for w in (False, True))
    metric, floor = ("r2", 0.05) if kind == "numeric" else ("auc", 0.62)
    for result in (plain, weighted):
        assert result.failures.empty
        for name, held_out in result.runs.items():
            assert not held_out.predictions.unconverged, name
            assert (held_out.per_split(result.evidence(metric).metric) > floor) == (name != "baseline"), name
    for name, found in weighted.predictions.items():
        ignored = np.allclose(found.test, plain.predictions[name].test)
        assert ignored == any("weights cannot enter" in note for note in found.notes), name
        assert ignored != CATALOGUE[name].takes_weights, name


def test_a_pipeline_of_ones_own_gets_the_raw_columns():
    frame, folds = raw_table(), StratifiedKFold(4)
    encoder = make_column_transformer((StandardScaler(), ["income"]), (OneHotEncoder(), ["colour"]))
    pipeline = make_pipeline(encoder, LogisticRegression())
    expected = cross_val_score(pipeline, frame, frame["y"], cv=folds, scoring="roc_auc")
    np.testing.assert_allclose(run(dataset(frame), [pipeline], folds).per_split("auc")["Pipeline"], expected)
    assert not hasattr(pipeline[-1], "coef_")


def test_an_estimator_without_probabilities_has_an_auc_but_no_brier_score():
    result = run(DATA, [LinearSVC()], ac.KFold(3))
    assert result.summary("auc")["estimate"].item() > 0.7
    assert np.isnan(result.summary("brier")["estimate"].item())
    assert "scores, not probabilities" in result.notes("brier")[-1]
    assert result.summary("error", threshold=0)["estimate"].item() < 0.35


def test_an_estimator_that_takes_no_weights_says_so():
    result = run(dataset(raw_table(), weighted=True), [KNeighborsClassifier()], ac.Holdout())
    assert "Case weights cannot enter this fit" in result.run_notes[0]


def test_tuning_chooses_inside_each_training_part():
    model = ac.Model("knn", tune={"n_neighbors": [1, 31]})
    data = ac.Dataset(two_classes(150), "y", 1)
    tuned, fixed = (
        run(data, [each], ac.KFold(3)) for each in (model, model.with_params({"n_neighbors": 31}))
    )
    assert list(tuned.tuning()["n_neighbors"]) == [31] * 4
    np.testing.assert_array_equal(tuned.predictions["knn"].test, fixed.predictions["knn"].test)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (lambda: [], "nothing to assess"),
        (lambda: ["logistc"], "Did you mean 'logistic'"),
        (lambda: ["lda", "lda"], "More than one model is called 'lda'"),
        (lambda: ["linear"], "cannot predict two classes"),
        (lambda: [LogisticRegression], "is not a model"),
        (lambda: [LinearRegression()], "must be a classifier"),
        (lambda: [ac.Model("lda", columns=["incme"])], "Did you mean 'income'"),
        (lambda: [ac.Model("lda", columns=["y"])], "is the outcome"),
        (lambda: [ac.Model("lda", columns=[])], "has no predictors"),
        (lambda: [ac.Model("lda", select=0)], "select must be"),
        (lambda: [ac.Model("ridge", params={"alpha": -1})], "alpha must be a number"),
        (lambda: [ac.Model("tree", params={"max_dept": 2})], "Did you mean 'max_depth'"),
        (lambda: [ac.Score("colour")], "holds text"),
        (lambda: [ac.Score("y")], "cannot be a score"),
        (lambda: [ac.Score("income", is_probability=True)], "not a probability"),
    ],
)
def test_bad_models_are_refused(models, message):
    with pytest.raises(ac.InputError, match=message):
        run(DATA, models())
