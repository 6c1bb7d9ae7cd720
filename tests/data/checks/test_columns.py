import numpy as np
import pandas as pd
import pytest

import assess_core as ac


@pytest.mark.parametrize("decimals", [0, 4])
def test_numbers_with_some_text_are_flagged_by_row(frame, rng, found, decimals):
    frame["reading"] = rng.normal(10, 3, 400).round(decimals).astype(object)
    frame.loc[[0, 7], "reading"], frame.loc[3, "y"] = "OK", None
    findings = found(frame)
    assert set(findings) == {"numbers_as_text", "missing_outcome"}
    assert (findings["numbers_as_text"].rows, findings["numbers_as_text"].fix.type) == ((0, 7), "number")


def test_a_few_codes_are_categories(frame, rng, found):
    assert found(frame.assign(children=rng.choice(["0", "1", "2", "3+"], 400))) == {}


def test_infinite_values(frame, found):
    frame.loc[5, "income"] = -np.inf
    infinite = found(frame)["infinite_values"]
    assert (infinite.columns, infinite.rows) == (("income",), (5,))


def test_columns_that_are_set_aside_are_named_by_cause(frame, found):
    remarks = [f"rang the customer on day {number}" if number < 30 else None for number in range(400)]
    findings = found(frame.assign(row=range(400), remark=remarks, blank=np.nan, country="UK"))
    assert {code: finding.columns for code, finding in findings.items()} == {
        "id_column": ("row",),
        "free_text": ("remark",),
        "constant_column": ("blank", "country"),
    }
    assert "If 'country' was meant as the outcome" in findings["constant_column"].message


def test_repeated_columns_also_under_other_labels(frame, found):
    repeats = found(
        frame.assign(years=frame.age, area=frame.region.map({"north": "z", "south": "a", "west": "m"}))
    )
    assert repeats["duplicate_columns"].fix.columns == ("years", "area")


@pytest.mark.parametrize("as_text", [False, True])
def test_a_placeholder_is_no_time(frame, as_text):
    days = pd.Series(pd.date_range("2020-01-01", periods=400, unit="s")).mask(
        frame.index == 7, pd.Timestamp("9999-12-31")
    )
    data = ac.Dataset(frame.assign(day=days.astype(str) if as_text else days), "y", time="day")
    assert data.set_aside_rows == {"no time in 'day'": 1} and np.isfinite(data.times).all()


@pytest.mark.parametrize("spelling", ["SOUTH", "south.", "south "])
def test_a_category_spelt_in_two_ways(frame, found, spelling):
    frame.loc[:9, "region"] = spelling
    finding = found(frame)["category_spellings"]
    assert (finding.columns, finding.fix.option) == (("region",), "merge_spellings")


def test_rows_without_an_existing_score(frame):
    frame.loc[[3, 8], "income"] = [np.nan, np.inf]
    findings = ac.check(ac.Dataset(frame, "y", exclude=["income"]), scores=["income"])
    assert [(finding.code, finding.rows) for finding in findings] == [("missing_score", (3,))]


def test_text_in_a_row_that_is_set_aside_still_explains_its_column(frame, rng, found):
    frame["fee"] = rng.normal(1000, 300, 400).round(2).astype(str)
    frame.loc[5, ["fee", "y"]] = ["waived", None]
    findings = found(frame)
    assert (set(findings), findings["numbers_as_text"].rows) == ({"numbers_as_text", "missing_outcome"}, (5,))
