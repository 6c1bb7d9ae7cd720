"""ARFF, the format of Weka and OpenML."""

import re
from itertools import islice

import pyarrow as pa

from assess_core.files import refusing_damage
from assess_core.tables import limits
from assess_core.tables.account import Account
from assess_core.tables.delimited import decode
from assess_core.tables.grid import Column
from assess_core.tables.options import ReadOptions

_DATE_ATTRIBUTE = re.compile(r"""^(@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+)date\b.*""", re.I | re.M)
_BATCH_CELLS = 500_000


def read_arff(raw: bytes, options: ReadOptions, account: Account) -> list[Column]:
    import arff

    text = decode(raw, options.encoding, account)
    # The library has no date type, so dates are read as text and interpreted like a CSV file's.
    dates = {match[2].strip("'\"") for match in _DATE_ATTRIBUTE.finditer(text)}
    text = _DATE_ATTRIBUTE.sub(r"\1string", text)
    # It also cuts the fraction off a value in a column declared as integer.
    text = re.sub(r"(?im)^(@attribute\s.*\s)integer[ \t\r]*$", r"\1numeric", text)
    with refusing_damage("ARFF"):
        content = arff.loads(text, return_type=arff.DENSE_GEN)
        attributes = content["attributes"]
        limits.check_shape(max(text.count("\n") - len(attributes), 0), len(attributes))
        kinds = [pa.float64() if kind in ("NUMERIC", "REAL") else pa.string() for _, kind in attributes]
        chunks: list[list[pa.Array]] = [[] for _ in attributes]
        while batch := list(islice(content["data"], _BATCH_CELLS // len(attributes))):
            for column, kind, cells in zip(chunks, kinds, zip(*batch, strict=True), strict=True):
                column.append(pa.array(cells, kind))
    return [
        Column(name, pa.chunked_array(column, kind), typed=name not in dates)
        for (name, _), column, kind in zip(attributes, chunks, kinds, strict=True)
    ]
