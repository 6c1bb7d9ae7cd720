import numpy as np
import pandas as pd
import pytest

import assess_core as ac


@pytest.mark.parametrize("ids", [None, np.arange(800), np.tile(np.arange(400), 2)])
def test_with_every_row_present_twice_copies_stay_in_one_fold(frame, ids):
    doubled = pd.concat([frame, frame])
    data = ac.Dataset(doubled if ids is None else doubled.assign(id=ids), "y")
    result = ac.assess(data, [ac.Model("knn", params={"n_neighbors": 1})], ac.KFold(5, 1))
    folds = result.held_out_predictions("knn").sort_values("row").split.to_numpy()
    assert (folds[:400] == folds[400:]).all()
    assert result.summary().estimate.item() < 0.75


@pytest.mark.parametrize("outcome_follows", [False, True])
def test_three_categorical_columns_repeat_by_nature(rng, outcome_follows):
    table = pd.DataFrame({name: rng.choice(list("pqr"), 300) for name in "abc"})
    table["y"] = (table.a == "p") & (table.b != "q") if outcome_follows else rng.random(300) < 0.4
    assert ac.Dataset(table, "y").units is None


def test_a_block_of_empty_rows_is_not_a_set_of_copies(frame):
    frame.loc[:99, ["age", "income", "region"]] = None
    assert ac.Dataset(frame, "y").copies is None


def test_copies_are_found_beside_a_block_of_empty_rows(frame):
    frame.loc[:99, ["age", "income", "region"]] = None
    copies = ac.Dataset(pd.concat([frame, frame[100:]]), "y").copies
    assert (copies[100:400] == copies[400:]).all()
    assert len(set(copies)) == 400


def test_copies_are_found_among_many_categorical_columns(example_data):
    credit = example_data("credit").frame.select_dtypes(exclude="number")
    copies = ac.Dataset(pd.concat([credit, credit]), "credit_risk").copies
    assert (copies[:1000] == copies[1000:]).all()


def test_rows_that_agree_only_because_events_are_rare_are_not_copies(frame, rng):
    doubled = pd.concat([frame, frame]).assign(y=rng.random(800) < 0.03)
    assert ac.Dataset(doubled, "y").copies is None


def test_rows_are_copies_where_they_differ_only_in_a_column_that_one_model_does_not_see(frame, rng):
    data = ac.Dataset(pd.concat([frame, frame]).assign(stamp=rng.normal(size=800)), "y")
    model = ac.Model("knn", params={"n_neighbors": 1}, columns=["age", "income", "region"])
    assert ac.assess(data, ["lda", model], ac.KFold(5, 1)).summary().estimate["knn"] < 0.75
    with pytest.raises(ac.InputError, match="copies to knn"):
        ac.assess(data, ["lda"], ac.KFold(5, 1)).add([model])
