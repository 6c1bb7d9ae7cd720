import bz2
import datetime as dt
import decimal
import gzip
import io
import json
import lzma
import pickle
import zipfile
from dataclasses import asdict, fields
from inspect import signature

import arff
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt

from assess_core.errors import InputError
from assess_core.reading import ReadOptions, read_table

FRAME = pd.DataFrame(
    {
        "x": [1.234, np.nan, -2.5],
        "n": [1, 2, 3],
        "city": ["Oslo", "None", None],
        "day": pd.to_datetime(["2020-04-03", "2021-12-31", None]).as_unit("us"),
    }
)
ROWS = FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()
CSV = FRAME.to_csv(index=False).encode()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate([list(FRAME), *ROWS]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if j == 3 else "general"))
    book.save(path)


def write_arff(path):
    attributes = [("x", "REAL"), ("n", "INTEGER"), ("city", ["Oslo", "None"]), ("day", "STRING")]
    rows = [[*row[:3], row[3] and str(row[3].date())] for row in ROWS]
    text = arff.dumps({"description": "A test", "relation": "r", "attributes": attributes, "data": rows})
    path.write_text(text.replace("day STRING", 'day DATE "yyyy-MM-dd"'))


WRITERS = {
    "text": lambda path: path.write_bytes(CSV),
    "text, gzip": lambda path: path.write_bytes(gzip.compress(CSV)),
    "text, bzip2": lambda path: path.write_bytes(bz2.compress(CSV)),
    "text, xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "text, zip": lambda path: path.write_bytes(
        zipped({"a/t.csv": CSV, "__MACOSX/._t.csv": "x", "a.pdf": "x"})
    ),
    "xlsx": lambda path: FRAME.to_excel(path, index=False, engine="openpyxl"),
    "xls": write_xls,
    "ods": lambda path: FRAME.to_excel(path, index=False, engine="odf"),
    "parquet": FRAME.to_parquet,
    "spss": lambda path: pyreadstat.write_sav(FRAME, path),
    "spss, compressed": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "stata": lambda path: pyreadstat.write_dta(FRAME, path),
    "stata, old": lambda path: FRAME.to_stata(path, write_index=False, version=114),
    "sas transport": lambda path: pyreadstat.write_xport(FRAME, path),
    "arff": write_arff,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_round_trip_under_a_name_that_says_nothing(tmp_path, kind):
    WRITERS[kind](tmp_path / "file")
    table = read_table(tmp_path / "file")
    pd.testing.assert_frame_equal(table.frame.astype({"n": int}), FRAME, check_exact=True)
    assert (table.format, table.notes, table.dropped) == (kind.split(",")[0], (), ())


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind not in ("text", "arff", "sas transport")])
def test_a_file_cut_short_is_refused(tmp_path, read, kind):
    WRITERS[kind](tmp_path / "file")
    raw = (tmp_path / "file").read_bytes()
    with pytest.raises(InputError, match="damaged"):
        read(raw[: len(raw) // 4])


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(tmp_path, write):
    path = tmp_path / "file"
    labels = {"sex": {1: "male", 2: "female"}, "age": {99: "refused"}}
    write(pd.DataFrame({"sex": [1, 2, 1], "age": [30, 99, 41]}), path, variable_value_labels=labels)
    table = read_table(path)
    assert table.frame.to_dict("list") == {"sex": ["male", "female", "male"], "age": [30, 99, 41]}
    assert "99 = refused" in table.notes[0]
    swapped = read_table(path, types={"sex": "number", "age": "category"}).frame
    assert swapped.to_dict("list") == {"sex": [1, 2, 1], "age": ["30", "refused", "41"]}
    assert read_table(path, missing=["99"]).frame["age"].isna().tolist() == [False, True, False]


def test_arff_keeps_nominal_codes_and_reads_sparse_rows(read):
    text = "@relation r\n@attribute a integer\n@attribute 'b c' {0,1}\n@data\n{0 2.5}\n{1 1}\n"
    assert read(text).frame.to_dict("list") == {"a": [2.5, 0], "b c": ["0", "1"]}


def test_parquet_types_become_the_few_that_a_frame_may_have(read):
    columns = {
        "code": ["007", "NA"],
        "level": pa.array(["a", None]).dictionary_encode(),
        "flag": [True, None],
        "price": [decimal.Decimal("1.10"), None],
        "small": pa.array([1, 2], pa.uint8()),
        "wait": [dt.timedelta(minutes=1), None],
        "at": [dt.datetime(2020, 1, 1, 12, tzinfo=dt.timezone(dt.timedelta(hours=2))), None],
        "items": [[1], [2]],
    }
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    table = read(file.getvalue())
    assert table.frame.iloc[0].tolist() == ["007", "a", "True", 1.1, 1, 60, pd.Timestamp("2020-01-01 10:00")]
    assert table.frame["code"][1] == "NA"
    assert "'items'" in table.notes[0]
    assert read(file.getvalue(), types={"code": "number"}).frame["code"][0] == 7


def test_the_data_sheet_is_found_and_another_can_be_chosen(read, xlsx):
    raw = xlsx(
        Notes=[["Read me"], *[["line"]] * 30], Data=[["a", "b"], [1, 2]], More=[["c", "d"], [3, 4], [5, 6]]
    )
    table = read(raw)
    assert (list(table.frame), table.sheets, table.options.sheet) == (
        ["a", "b"],
        ("Notes", "Data", "More"),
        "Data",
    )
    assert "Set Sheet" in table.notes[0]
    assert list(read(raw, sheet="More").frame) == ["c", "d"]
    with pytest.raises(InputError, match=r"no sheet 'Other'\. Choose from 'Notes'"):
        read(raw, sheet="Other")


def test_a_stored_number_keeps_its_value_beside_text_with_decimal_commas(read, xlsx):
    frame = read(xlsx(Data=[["a", "b", "c"], [1.234, 1.234, 0.5], ["2,5", 2.345, "12%"]])).frame
    assert frame.to_dict("list") == {"a": [1.234, 2.5], "b": [1.234, 2.345], "c": [0.5, 0.12]}


def test_a_value_merged_downwards_fills_its_rows(read, xlsx):
    raw = xlsx(
        lambda book: book["Data"].merge_cells("A2:A3"), Data=[["g", "x"], ["a", 1], [None, 2], ["b", 3]]
    )
    assert read(raw).frame["g"].tolist() == ["a", "a", "b"]


def test_a_zip_archive_with_several_tables_offers_them_as_sheets(read):
    raw = zipped({"test.csv": "a,b\n1,2\n", "train.csv": CSV})
    table = read(raw)
    assert (len(table.frame), table.sheets) == (3, ("test.csv", "train.csv"))
    assert "'train.csv' was read" in table.notes[0]
    assert list(read(raw, sheet="test.csv").frame) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (pickle.dumps([1]), "pickle"),
        (gzip.compress(pickle.dumps([1])), "pickle"),
        (gzip.compress(gzip.compress(CSV)), "another archive"),
        (zipped({"word/document.xml": "x", "rels.xml": "x"}), "no data file"),
        (b"%PDF-1.7", "PDF"),
        (b"<html><table></table></html>", "HTML"),
        (b'{"a": [1], "b": [2]}', "JSON"),
        (CSV.decode().encode("utf-16-le"), "Encoding"),
        (b"@relation r\n@attribute a {x}\n@data\ny\n", "value y not found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_by_name(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_sources(tmp_path):
    file = io.BytesIO(CSV)
    assert read_table(file).frame.equals(read_table(file).frame)
    for source, cause in (
        (tmp_path / "absent.csv", "absent.csv"),
        (tmp_path, "opened"),
        (io.StringIO(), "binary"),
    ):
        with pytest.raises(InputError, match=cause):
            read_table(source)


def test_the_frame_can_be_changed_in_place(read):
    frame = read(CSV).frame
    frame.iloc[0] = frame.iloc[1]
    assert frame["n"].tolist() == [2, 2, 3]


def test_options_describe_themselves_and_survive_json():
    assert [option.name for option in fields(ReadOptions)] == list(signature(read_table).parameters)[2:]
    assert all(option.metadata["label"] and option.metadata["help"] for option in fields(ReadOptions))
    options = ReadOptions(separator="tab", thousands="none", missing=["-9"], types={"a": "date"})
    assert (options.separator, options.thousands) == ("\t", "")
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options


@pytest.mark.parametrize(
    "options",
    [
        *({"separator": "::"}, {"decimal": ";"}, {"thousands": "x"}, {"decimal": ",", "thousands": ","}),
        *({"header_row": -1}, {"header_row": "1"}, {"types": {"a": "float"}}, {"day_first": "yes"}),
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(InputError):
        ReadOptions(**options)
