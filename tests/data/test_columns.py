import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assess_core as ac
from assess_core.data.column_ranges import expand_ranges
from assess_core.data.columns import Unusable, encode
from assess_core.data.unusable import reason_to_set_aside

RNG = np.random.default_rng(0)
GAPPED = np.sort(RNG.choice(5000, 200, replace=False))
NAMES = ["y", *(f"v{number}" for number in range(1, 201)), "a-b", "a", "b", "cost, net", "Day rate", "x*"]


def reason_for(name, values):
    cells = pd.Series(values, name=name)
    return reason_to_set_aside(cells, encode(cells))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(200)),
        ("n", np.arange(12)),
        ("n", RNG.permutation(200) + 1000),
        ("n", [np.nan, *range(199)]),
        ("n", [*range(140), *range(60)]),
        ("Unnamed: 0", GAPPED),
        ("account_number", GAPPED),
        ("customerID", np.repeat(GAPPED, 2)),
    ],
)
def test_row_numbers_are_set_aside(name, values):
    assert reason_for(name, values) == Unusable.ROW_NUMBER


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", GAPPED),
        ("price_index", GAPPED),
        ("loan", GAPPED),
        ("paid", GAPPED),
        ("year", np.arange(1950, 2020)),
        ("visit", np.tile(np.arange(24), 10)),
        ("product_id", np.arange(12) % 6),
        ("weight", RNG.normal(size=200)),
        ("flag", [1, np.nan] * 100),
        ("flag", ["x", None] * 100),
    ],
)
def test_real_predictors_are_kept(name, values):
    assert reason_for(name, values) is None


def test_a_row_number_in_a_sorted_file_and_a_text_id_are_set_aside_with_the_reason(frame):
    table = frame.sort_values("y").assign(n=range(400), ref=[f"A{number}" for number in range(400)])
    data = ac.Dataset(table, "y")
    assert data.predictors == ("age", "income", "region")
    assert data.notes[-2:] == [
        f"'n' is set aside: it {Unusable.ROW_NUMBER}.",
        f"'ref' is set aside: it {Unusable.ID}.",
    ]
    assert "n" in ac.Dataset(table, "y", keep=["n"]).predictors


def test_rows_with_missing_predictors_are_kept_and_the_gaps_are_learnt_from(frame, rng):
    gaps = rng.random(400) < np.where(frame.y == "yes", 0.7, 0.1)
    data = ac.Dataset(frame.assign(x=np.where(gaps, np.nan, rng.normal(size=400)))[["x", "y"]], "y")
    assert data.n_rows == 400
    assert ac.assess(data, ["logistic"], ac.KFold(5, 1)).summary().estimate.item() > 0.7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v1-v61, v137-v144", [f"v{number}" for number in (*range(1, 62), *range(137, 145))]),
        ("v1 - v3; V9", ["v1", "v2", "v3", "v9"]),
        ("v3:v1\nv2\n", ["v1", "v2", "v3"]),
        ("v9–11", ["v9", "v10", "v11"]),
        ("v1-v2 v5-v6", ["v1", "v2", "v5", "v6"]),
        ("a-b", ["a-b"]),
        ("a-b-b", ["a-b", "a", "b"]),
        ("y, cost, net, a", ["y", "cost, net", "a"]),
        ("y Day rate a", ["y", "Day rate", "a"]),
        ("'y', \"a\"", ["y", "a"]),
        ("v20*", ["v20", "v200"]),
        ("x*", ["x*"]),
        (" ", []),
    ],
)
def test_names_and_ranges(text, expected):
    assert expand_ranges(text, NAMES) == expected


@pytest.mark.parametrize(
    ("text", "named"), [("v1-v610", "v610"), ("y, day rat", "day rat"), ("y a w9", "w9"), ("z*", "z\\*")]
)
def test_a_misspelt_name_is_named(text, named):
    with pytest.raises(ac.InputError, match=f"no column '{named}'"):
        expand_ranges(text, NAMES)


@given(st.lists(st.text("ab-*:, ", min_size=1).map(str.strip).filter(bool), min_size=1, unique=True))
def test_a_name_always_stands_for_itself(names):
    assert all(expand_ranges(name, names) == [name] for name in names)
