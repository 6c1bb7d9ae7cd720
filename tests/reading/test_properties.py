"""Whatever the bytes and the options, the reader gives a well-formed table or an InputError."""

import gzip
import io
import os
from contextlib import suppress

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assess_core.errors import InputError

EFFORT = int(os.environ.get("ASSESS_FUZZ_EFFORT", "1"))

AWKWARD = [
    *(
        "",
        " ",
        "1",
        "-2",
        "1.5",
        "2,5",
        "1,234",
        "1.234",
        "007",
        "1e999",
        "9" * 25,
        "nan",
        "inf",
        "NA",
        "?",
        "-",
    ),
    *(
        "12%",
        "1e3%",
        "$5",
        "(3)",
        "\uff11",
        "\u0663",
        "TRUE",
        "false",
        "Total",
        "a",
        "b",
        "é",
        '"',
        '"x\ny"',
        "\0",
    ),
    *(
        "2020-01-31",
        "03/04/2020",
        "31/12/99 25:61",
        "0000-00-00",
        "1 Jan 0001",
        "2020-01-31T10:00+01:00",
        "45000",
    ),
]
cells = st.sampled_from(AWKWARD) | st.text("0123456789.,-+e%$/: ", max_size=8) | st.text(max_size=3)
options = st.fixed_dictionaries(
    {},
    optional={
        "decimal": st.sampled_from(".,"),
        "thousands": st.sampled_from(["", " ", "'", ",", "."]),
        "header_row": st.integers(0, 3),
        "missing": st.lists(cells, max_size=2),
        "day_first": st.booleans(),
        "keep_all_rows": st.booleans(),
        "types": st.dictionaries(st.just("a"), st.sampled_from(["number", "category", "date"])),
    },
)


def seeded(examples):
    return settings(max_examples=examples * EFFORT, derandomize=True, deadline=None, database=None)


def check(read, content, **chosen):
    with suppress(InputError):
        frame = read(content, **chosen).frame
        assert frame.size and frame.columns.is_unique and isinstance(frame.index, pd.RangeIndex)
        assert all(isinstance(name, str) and name.strip() for name in frame)
        assert set(map(str, frame.dtypes)) <= {"int64", "float64", "bool", "datetime64[us]", "str"}
        pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(frame.to_parquet())), frame)


@seeded(40)
@given(st.binary(max_size=60))
def test_any_bytes(read, content):
    check(read, content)


@seeded(75)
@given(
    st.lists(st.lists(cells, max_size=4), max_size=8),
    st.sampled_from(",;\t "),
    st.sampled_from("\n\r"),
    options,
)
def test_any_grid(read, rows, separator, line_end, chosen):
    check(read, line_end.join(map(separator.join, rows)), **chosen)


@seeded(75)
@given(st.lists(cells, min_size=1, max_size=3), options)
def test_any_column(read, column, chosen):
    check(read, "a\tb\n" + "".join(f"{cell}\t1\n" for cell in column), **chosen)


@seeded(30)
@given(
    st.lists(st.tuples(st.floats(allow_nan=False), st.integers(-(2**63), 2**63 - 1)), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", ","), ("\t", ",")]),
)
def test_numbers_come_back_exactly(read, rows, marks):
    frame = pd.DataFrame([(0.25, 1), *rows], columns=["x", "n"])
    text = frame.to_csv(index=False, sep=marks[0], decimal=marks[1])
    pd.testing.assert_frame_equal(read(text, keep_all_rows=True).frame, frame, check_exact=True)


@pytest.fixture(scope="module")
def files(tmp_path_factory, xlsx):
    frame = pd.DataFrame({"a": [1.5, None], "b": ["x", "y"], "c": pd.to_datetime(["2020-01-31", None])})
    files = [frame.to_parquet(), gzip.compress(frame.to_csv().encode(), mtime=0), xlsx(Data=[["a"], [1]])]
    files.append(b"@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n1,x\n?,y\n")
    path = tmp_path_factory.mktemp("files") / "file"
    for write in (pyreadstat.write_sav, pyreadstat.write_dta, pyreadstat.write_xport):
        write(frame, path)
        files.append(path.read_bytes())
    return files


@seeded(70)
@given(st.integers(0, 6), st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), max_size=4), options)
def test_damaged_files(read, files, which, damage, chosen):
    content = bytearray(files[which])
    for position, byte in damage:
        content[position % len(content)] = byte
    check(read, bytes(content), **chosen)
