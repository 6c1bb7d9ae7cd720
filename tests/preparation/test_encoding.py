import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from assess_core.data.columns import MAX_LEVELS, encode
from assess_core.preparation.encoding import Predictors, indicators, prepare
from tests.simulated import raw_table


def predictors_of(frame):
    return Predictors(tuple(encode(frame[name]) for name in frame), len(frame))


def by_scikit_learn(predictors, train, drop):
    numeric = [column.name for column in predictors.numeric]
    categories = train.drop(columns=numeric)
    commonest = [
        cells.value_counts(dropna=False).sort_index()[::-1].idxmax() for _, cells in categories.items()
    ]
    encoder = OneHotEncoder(
        drop=commonest if drop else None,
        handle_unknown="ignore",
        sparse_output=False,
    )
    return make_column_transformer(
        (make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler()), numeric),
        (MissingIndicator(error_on_new=False), numeric),
        (encoder, list(categories)),
    ).fit(train)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize(("seed", "n_levels"), [(0, 3), (1, 3), (2, MAX_LEVELS - 1), (3, MAX_LEVELS - 1)])
@pytest.mark.parametrize("drop", [False, True])
def test_splits_and_the_final_model_encode_as_scikit_learn_does(seed, drop, n_levels):
    rng, is_test = np.random.default_rng(seed), np.arange(200) >= 160
    frame = raw_table(n_rows=200, seed=seed).drop(columns="y")
    frame = frame.assign(
        town=[f"t{code}" for code in rng.integers(n_levels, size=200)],
        new_level=np.where(is_test, "new", frame["colour"]),
        new_gap=frame["income"].mask(is_test),
        flat_in_training=np.where(is_test, frame["w"], 0.1),
        empty_in_training=frame["w"].where(is_test),
    )
    predictors, train, test = predictors_of(frame), rng.integers(160, size=160), np.arange(160, 200)
    prepared = prepare(predictors, train, test)
    prepared = prepared.without_reference if drop else prepared
    oracle = by_scikit_learn(predictors, predictors.frame(train), drop)
    encoder = indicators(predictors, train, drops_reference=drop)
    for ours, rows in ((prepared.train, train), (prepared.predicted, test)):
        np.testing.assert_allclose(ours, oracle.transform(predictors.frame(rows)), atol=1e-9)
        np.testing.assert_array_equal(ours, encoder(frame.iloc[rows]))


def test_nothing_is_learnt_from_the_rows_to_predict():
    frame = raw_table().drop(columns="y")
    changed = frame.copy()
    changed.loc[101:, ["income", "rate", "colour"]] = 1e9, np.nan, "amber"
    first, second = (
        prepare(predictors_of(each), np.arange(100), np.arange(100, 150)) for each in (frame, changed)
    )
    np.testing.assert_array_equal(first.train, second.train)
    np.testing.assert_array_equal(first.predicted[0], second.predicted[0])


def test_a_gap_gets_the_training_mean_and_a_marker():
    prepared = prepare(
        predictors_of(pd.DataFrame({"x": [1, 3, None, None, 4]})), np.arange(3), np.array([3, 4])
    )
    np.testing.assert_allclose(prepared.predicted, [[0, 1], [2 / np.sqrt(2 / 3), 0]])
    assert prepared.sources == ("x", "x")
