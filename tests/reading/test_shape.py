import csv
import io
from dataclasses import asdict

import pandas as pd
import pytest

from assess_core.errors import InputError

NAMES = ["name", "age", "income", "churn"]
DATA = [["Ann", 31, 10.5, "no"], ["Bo", 45, 20.25, "yes"], ["Cy", 27, 7.5, "no"], ["Di", 52, 3.5, "no"]]
DATA += [["Ed", 38, 1.5, "yes"], ["Flo", 60, 2.5, "no"]]
CLEAN = pd.DataFrame(DATA, columns=NAMES)


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, read, xlsx):
    """Save rows as CSV or as a workbook, and read them back."""

    def saved(rows, **options):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return read(text.getvalue() if request.param == "csv" else xlsx(Data=rows), **options)

    return saved


UNTIDY = {
    "title": ([["Churn, 2024"], [], NAMES, *DATA], {"title": 1, "empty": 1}),
    "export details": ([["Rows", 6], ["Source", "CRM"], NAMES, *DATA], {"title": 2}),
    "group names": ([["name", "Facts", None, "Result"], [None, *NAMES[1:]], *DATA], {"title": 1}),
    "signs for units": ([NAMES, [None, "-", "$", None], *DATA], {"units": 1}),
    "units": ([NAMES, [None, "years", "k€", None], *DATA], {"units": 1}),
    "empty row": ([NAMES, *DATA[:2], [None] * 4, *DATA[2:]], {"empty": 1}),
    "repeated header": ([NAMES, *DATA[:3], NAMES, *DATA[3:]], {"repeated header": 1}),
    "totals": ([NAMES, *DATA, ["Total", 253, 45.75], ["Average", 42.2, 7.6]], {"totals": 2}),
    "bare totals": ([NAMES, *DATA, [None, 253, 45.75]], {"totals": 1}),
    "totals in another language": ([NAMES, *DATA, ["Razem", 253, 45.75]], {"totals": 1}),
    "remarks across cells": ([NAMES, *DATA, ["Checked", "by Ann"], ["in May"]], {"remark": 2}),
    "subtotals": ([NAMES, *DATA[:2], ["Subtotal", 76], *DATA[2:]], {"totals": 1}),
    "remarks": ([NAMES, *DATA, [], ["Figures are provisional"], ["Ask Ann"]], {"empty": 1, "remark": 2}),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_table_gives_the_clean_one_and_accounts_for_every_row(saved, kind):
    rows, dropped = UNTIDY[kind]
    table = saved(rows)
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert {entry.reason: entry.count for entry in table.dropped} == dropped
    assert len(rows) == 1 + len(table.frame) + sum(dropped.values())
    assert table.notes
    if table.format == "text" or kind == "title":  # Each workbook takes a process, and is a grid like text.
        pd.testing.assert_frame_equal(saved(rows, **asdict(table.options)).frame, CLEAN)


def test_a_clean_table_has_no_notes_wherever_it_starts(saved):
    table = saved([[], *([None, *row, None] for row in [NAMES, *DATA])])
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert (table.notes, table.options.header_row) == ((), 2)


def test_no_header(saved):
    table = saved(DATA)
    assert table.frame.to_numpy().tolist() == DATA
    assert list(table.frame) == ["Column 1", "Column 2", "Column 3", "Column 4"]
    assert table.options.header_row == 0
    assert "Header row" in table.notes[0]


def test_a_doubtful_header_is_said_aloud(read):
    assert "set Header row to 0" in read("country,2019,2020\nPeru,5,6\nChad,7,8\n").notes[0]
    assert len(read("<25,1,2\n30,3,4\n40,5,6\n").frame) == 3


def test_a_sum_by_coincidence_is_not_a_total(read):
    assert len(read("a,b\n0,0\n0,0\n0,0\n1,1\n1,1\n2,2\n").frame) == 6


def test_the_user_can_overrule_the_header_and_the_totals(saved):
    rows = [NAMES, *DATA, ["Total", 253, 45.75, None]]
    assert saved(rows, keep_all_rows=True).frame["age"].iloc[-1] == 253
    assert saved([NAMES, *DATA], header_row=0).frame.iloc[0].tolist() == NAMES
    assert list(saved(rows, header_row=2).frame) == ["Ann", "31", "10.5", "no"]
    with pytest.raises(InputError, match="Row 99 is empty"):
        saved(rows, header_row=99)


@pytest.mark.parametrize(
    "last",
    [["Total", 40, 9.5, "no"], ["Gil", None, None, None], [None, 31, 10.5, None], ["Gil", 253, 1, "no"]],
)
def test_a_real_last_row_is_kept(saved, last):
    assert len(saved([NAMES, *DATA, last]).frame) == 7


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("a,a,,a (2)\n1,2,3,4\n", ["a", "a (3)", "Column 3", "a (2)"], 1),
        (",x\n0,a\n1,b\n", ["Column 1", "x"], 2),
        ("country,2019,2020\nPeru,5,6\nChad,7,8\n", ["country", "2019", "2020"], 2),
        ("0,1,2\n0.5,0.1,0.2\n0.3,0.4,0.9\n", ["0", "1", "2"], 2),
        ("colour,size\nred,big\nred,small\n", ["colour", "size"], 2),
        ("red,big\nred,small\nblue,big\n", ["Column 1", "Column 2"], 3),
        ("Survey\ncolour,size\nred,big\nred,small\n", ["colour", "size"], 2),
        ("Exported,2024-01-31\n\nx,y\na,1\nb,2\nc,3\n", ["x", "y"], 3),
        ("x,y\nOK,OK2\n1,2\n", ["x", "y"], 1),
        ("x,y\n1,2\n3,4\n\nlow,high\n5,6\n7,8\n", ["x", "y"], 5),
        ("a,b,c,d,e\n1,,,,\n2,,,,\n3,,,,\n", [*"abcde"], 3),
        ("a,b,c\n?,?,?\n1,2,3\n4,5,6\n", [*"abc"], 3),
        ("a,b,c\n-,-,x\n1,2,y\n4,5,z\n", [*"abc"], 3),
        ('" Net\nincome ",b\n1,2\n', ["Net income", "b"], 1),
        ("**x**,$a$,<b>x</b>,![i](x),=1+1\n1,2,3,4,5\n", ["**x**", "$a$", "<b>x</b>", "![i](x)", "=1+1"], 1),
    ],
)
def test_names_and_rows(read, text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_a_named_column_without_values_stays(read):
    table = read("a,b\n1,\n2,\n")
    assert table.frame["b"].isna().all()
    assert table.notes == ("In 'b', every value is missing.",)


def test_rows_with_missing_values_or_no_outcome_are_kept(read):
    assert read("x,z,y\n1,2,yes\n,,no\n3,4,\n").frame.isna().sum().tolist() == [1, 1, 1]


def test_ragged_rows_lose_nothing_and_are_named(read):
    table = read("a,b,c\n1,x,2\n3,y,4,extra\n5,z\n6,w,7\n")
    assert table.frame["Column 4"].dropna().tolist() == ["extra"]
    assert table.frame["a"].tolist() == [1, 3, 5, 6]
    assert "row 3 with more than 3 cells" in table.notes[0]
    assert "row 4 with fewer than 3 cells" in table.notes[1]


def test_row_names_written_by_r_do_not_shift_the_columns(read):
    table = read('"x" "y"\n"1" 0.5 "a b"\n"2" 0.7 "c"\n')
    assert table.frame[["x", "y"]].to_numpy().tolist() == [[0.5, "a b"], [0.7, "c"]]
    assert "one cell more" in table.notes[0]
