import numpy as np
import pandas as pd
import pytest

from assess_core.examples import EXAMPLES


@pytest.mark.parametrize(
    ("key", "shape", "missing"),
    [
        ("credit", (1000, 21), 0),
        ("heart", (303, 14), 6),
        ("direct_mail", (2158, 70), 0),
        ("markers", (569, 4), 0),
        ("auto", (392, 8), 0),
        ("penguins", (344, 8), 19),
    ],
)
def test_table_is_whole_and_ends_with_its_outcome(key, shape, missing):
    table = EXAMPLES[key].load()
    assert table.shape == shape
    assert table.isna().sum().sum() == missing
    assert table.columns[-1] == EXAMPLES[key].outcome
    assert set(EXAMPLES[key].scores) <= set(table.select_dtypes("number"))


@pytest.mark.parametrize(
    ("key", "counts", "events"),
    [
        ("credit", {"good": 700, "bad": 300}, 300),
        ("heart", {"no": 164, "yes": 139}, 139),
        ("direct_mail", {"no": 1079, "yes": 1079}, 1079),
        ("markers", {"benign": 357, "malignant": 212}, 212),
        ("penguins", {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}, 0),
    ],
)
def test_outcome_counts(key, counts, events):
    example = EXAMPLES[key]
    outcome = example.load()[example.outcome]
    assert outcome.value_counts().to_dict() == counts
    assert (outcome == example.positive).sum() == events


def test_credit_has_the_corrected_labels():
    table = EXAMPLES["credit"].load()
    bad = table[table["credit_risk"] == "bad"]
    # The uncorrected code table gives 46 and 963.
    assert (bad["checking_account"] == "no account").sum() == 135
    assert (table["foreign_worker"] == "yes").sum() == 37


def test_direct_mail_is_repeatable_and_full_rank():
    table = EXAMPLES["direct_mail"].load()
    pd.testing.assert_frame_equal(table, EXAMPLES["direct_mail"].load())
    assert np.linalg.matrix_rank(table.drop(columns="responded").corr()) == 69
