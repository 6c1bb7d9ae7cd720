"""SPSS, Stata and SAS files, with their value labels."""

import io

import pyarrow as pa

from assess_core.files import refusing_damage
from assess_core.tables import limits
from assess_core.tables.grid import Column
from assess_core.tables.options import ReadOptions

PACKAGES = {
    "spss": ("SPSS", "read_sav"),
    "stata": ("Stata", "read_dta"),
    "sas": ("SAS", "read_sas7bdat"),
    "sas transport": ("SAS transport", "read_xport"),
}


def read_statistical(raw: bytes, kind: str, options: ReadOptions) -> list[Column]:
    import pyreadstat

    label, function = PACKAGES[kind]
    read = getattr(pyreadstat, function)
    with refusing_damage(label):
        _, about = read(io.BytesIO(raw), metadataonly=True, encoding=options.encoding)
        limits.check_shape(about.number_rows or 0, about.number_columns)
        limits.check_unpacked_size((about.number_rows or 0) * sum(about.variable_storage_width.values()))
        # Not every file declares its rows, so reading stops just past the limit.
        most_rows = min(limits.MAX_ROWS, limits.max_cells() // max(about.number_columns, 1)) + 1
        row_limit = 0 if about.number_rows else most_rows
        frame, about = read(io.BytesIO(raw), encoding=options.encoding, row_limit=row_limit)
        limits.check_shape(*frame.shape)
        return [
            Column(
                str(name or ""),
                pa.chunked_array(pa.table({"cells": values})["cells"]),
                typed=True,
                labels=about.variable_value_labels.get(name, {}),
            )
            for name, values in frame.items()
        ]
