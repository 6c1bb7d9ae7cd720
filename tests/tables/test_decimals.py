import pandas as pd
import pytest

from assess_core.tables import ReadOptions, decimals

ROWS = [f"{row}.25,{row % 7},{'ab'[row % 2]},{-row / 8}" for row in range(2000)]
SUMS = f"{sum(range(2000)) + 500},{sum(row % 7 for row in range(2000))},,{-sum(range(2000)) / 8}"
CELLS = ["", '""', " ", "NaN", "nan", "NA", "?", "inf", "0x1F", "1e400", "+2", '"1,5"', "5%", "1_0", "1.5f"]
LINES = ["", ",,,", "x,n,g,y", "Subtotal,,,3.5", "1.5,007,a,2.5", "1.5,2", "1.5,2,a,3.5,4", '1.5,2,"a\nb",3']


def file(header="x,n,g,y", inside=(), foot=(), end="\n"):
    """What is ``inside`` lies where no sample looks."""
    return end.join([header, *ROWS[:500], *inside, *ROWS[500:], *foot]) + end


def test_only_decimals_are_parsed_directly(monkeypatch):
    monkeypatch.setattr(decimals, "_LEAST_BYTES", 0)
    assert decimals.find_decimals(file().encode(), ",", 4, ReadOptions()) == (["x", "n", "g", "y"], [0, 3])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((file(inside=[f"{cell},1,a,2.5"]), {}) for cell in CELLS),
        *((file(inside=[line]), {}) for line in LINES),
        *((file(foot=[line]), {}) for line in (SUMS, "Total,,,3.5", ",,Total,3.5", ",,a,", "007,1,a,2.5")),
        *((file(header), {}) for header in (ROWS[1], ",n,g,y", "x,n,g,x", "x ,n,g,y", '"x","n","g","y"')),
        *((file(end=end), {}) for end in ("\n", "\r\n", "\r")),
        (file(inside=[",,,"]), {"keep_all_rows": True}),
        (file(), {"header_row": 0}),
        (file(), {"header_row": 1}),
        (file(), {"missing": ["1.25"]}),
        (file(), {"types": {"x": "category"}}),
        (file(), {"thousands": "."}),
    ],
    ids=lambda value: "" if isinstance(value, str) else str(value),
)
def test_parsing_directly_gives_what_reading_the_text_gives(read, monkeypatch, text, options):
    slow = read(text, **options)
    monkeypatch.setattr(decimals, "_LEAST_BYTES", 0)
    quick = read(text, **options)
    pd.testing.assert_frame_equal(quick.frame, slow.frame, check_exact=True)
    assert (quick.notes, quick.options, quick.dropped) == (slow.notes, slow.options, slow.dropped)
