import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import assess_core as ac
from assess_core.reading.export import csv_bytes, workbook_bytes

TEXTS = [
    "=1+1",
    "+1+A1",
    "-2+A3",
    "@SUM(A1)",
    "{=1+1}",
    "http://example.org",
    "007",
    "a\r=1+1",
    "<r><t>x</t></r>",
]


def test_text_is_never_a_formula_a_link_or_a_number():
    table = pd.DataFrame({"=1+1": TEXTS, "kinds": pd.Categorical(TEXTS), "number": -1.5})
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"One": table})))["One"]
    assert [cell.value.strip().replace("_x000D_", "\r") for cell in sheet["A"]] == ["=1+1", *TEXTS]
    assert {(cell.data_type, cell.hyperlink) for cell in (*sheet["A"], *sheet["B"])} == {("s", None)}
    assert sheet["C2"].value == -1.5
    rows = list(csv.reader(io.StringIO(csv_bytes(table).decode("utf-8-sig"), newline="")))
    assert rows[:2] == [["'=1+1", "kinds", "number"], ["'=1+1", "'=1+1", "-1.5"]]
    assert len(rows) == 1 + len(TEXTS)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row[:2])


def test_a_workbook_loses_no_digit_of_a_long_id_and_leaves_gaps_empty():
    table = pd.DataFrame(
        {"id": [2**60 + 1, 5], "x": [np.nan, np.inf], "on": pd.to_datetime(["2024-03-01", None])}
    )
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"One": table})))["One"]
    assert list(sheet.values)[1:] == [(str(2**60 + 1), None, pd.Timestamp("2024-03-01")), (5, "inf", None)]
    with pytest.raises(ac.InputError, match="Take it as CSV"):
        workbook_bytes({"One": pd.DataFrame({"x": np.zeros(1_048_576)})})


@pytest.mark.parametrize("outcome", ["default", "grade", "loss"])
def test_the_tables_hold_the_results_numbers(outcome, loans, dataset, tmp_path):
    frame = loans(90, 0).assign(account=[f"={n}" for n in range(90)])
    frame.loc[0, outcome] = None
    data = dataset(outcome, frame, identifier="account")
    result = ac.assess(data, ["baseline", ac.Model("ridge", name="=1+1")], ac.KFold(3, 2))
    study = ac.Study(result).decide(model="=1+1")
    study.export(tmp_path / "tables.xlsx")
    study.export(tmp_path / "tables.zip")
    book = pd.read_excel(tmp_path / "tables.xlsx", None, engine="calamine")
    pd.testing.assert_frame_equal(book["Summary"].set_index("model"), result.summary())
    held_out = book["Held-out predictions"]
    assert list(held_out["account"]) == list(frame["account"][held_out["row"] - 1])
    assert list(held_out["observed"]) == list(frame[outcome][held_out["row"] - 1])
    np.testing.assert_allclose(held_out.filter(like="=1+1").squeeze(), result.predictions["=1+1"].test)
    with zipfile.ZipFile(tmp_path / "tables.zip") as archive:
        assert pd.read_csv(archive.open("summary.csv"))["model"].tolist() == ["baseline", "'=1+1"]
    assert "income" in set(book["Coefficients"]["predictor"])
    assert outcome != "default" or len(book["Deciles"]) == 10


def test_whole_numbers_beside_a_gap_are_written_without_a_decimal_point():
    table = pd.DataFrame({"id": [500055, np.nan], "x": [1, 0.5], "huge": [1e300, np.inf]})
    assert csv_bytes(table).decode("utf-8-sig").split() == ["id,x,huge", "500055,1.0,1e+300", ",0.5,inf"]
