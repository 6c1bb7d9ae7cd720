"""Every analysis's text and tables, and the held-out predictions, as sheets or CSV files."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import ResultTable, Study, Text
from assess_core.data.source import Source
from assess_core.reading.export import csv_bytes, fits_a_sheet
from assess_core.report.analysis import Analysis
from assess_core.wording import unused

_LONGEST_TITLE = 26
_NOT_IN_A_NAME = re.compile(r'[][:*?/\\<>|"\x00-\x1f]')
"""Of a sheet, or of a file."""


def sheets_of(study: Study, analyses: Sequence[Analysis], *, in_a_workbook: bool) -> dict[str, pd.DataFrame]:
    """By title, with unrounded figures."""
    about: list[tuple[str, str]] = []
    sheets = {"About": pd.DataFrame()}

    def add(title: str, table: pd.DataFrame, item: str = "") -> None:
        if in_a_workbook and not fits_a_sheet(table):
            about.append((title, "This table is too large for a sheet. The zip of CSV files has it."))
            return
        name = unused(_NOT_IN_A_NAME.sub("", title)[:_LONGEST_TITLE].strip("' "), sheets)
        sheets[name] = table
        if item:  # A name is cut short, so About says whose table it is.
            about.append((item, f"See the table '{name}'."))

    for each in analyses:
        about += [(each.title, block.content) for block in each.blocks if isinstance(block, Text)]
        for block in each.blocks:
            if isinstance(block, ResultTable):
                title = ", ".join(filter(None, [block.title, each.subject]))
                add(title, block.numbers, item=each.title if each.subject else "")
    add("Held-out predictions", held_out_table(study))
    return sheets | {"About": pd.DataFrame(about, columns=["item", "text"])}


def held_out_table(study: Study) -> pd.DataFrame:
    """A row for each time that a row was tested, and a column for each model (and class)."""
    result, data, parts = study.result, study.data, []
    for name in result.names:
        table = result.held_out_predictions(name)
        labels = [name if label == "predicted" else f"{name}: {label}" for label in table.columns[3:]]
        parts.append(table.iloc[:, 3:].set_axis(labels, axis=1))
    # A column that only looks like an ID may hold names or addresses.
    names = [_places(study), data.frame[list(filter(None, [data.roles.identifier]))]]
    rows = (part.iloc[table["row"].to_numpy()].reset_index(drop=True) for part in names)
    return pd.concat([table["split"], *rows, table["observed"], *parts, _calls(study)], axis=1)


def _places(study: Study) -> pd.DataFrame:
    """Each row's place below its file's header, from 1. Rows that were not data keep their numbers."""
    source, n_rows = study.source or Source(""), len(study.data.frame)
    n_main = study.data.first_test_row or n_rows
    files = ((n_main, source.skipped_rows), (n_rows - n_main, source.skipped_test_rows))
    rows = np.concatenate(
        [np.setdiff1d(np.arange(n + len(skipped)), skipped)[:n] + 1 for n, skipped in files]
    )
    which = {"file": np.where(np.arange(n_rows) < n_main, "main", "test")} if n_main < n_rows else {}
    return pd.DataFrame({**which, "row": rows})


def _calls(study: Study) -> pd.DataFrame:
    """Sums of these, by the weight, give the confusion matrices."""
    calls: dict[str, Any] = {}
    if study.given.costs and study.has_model:
        calls["decision"] = np.array(study.data.classes)[study.class_decision.calls]
    if not study.makes_calls:
        return pd.DataFrame(calls)
    decision = study.decision
    calls["flagged"] = decision.recounted.called
    if decision.is_cross_fitted:
        calls["flagged_cross_fitted"] = decision.called
    return pd.DataFrame(calls | {"count_weight": decision.count_weights})


def csv_zip_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for title, table in tables.items():
            archive.writestr(f"{title.lower().replace(' ', '_')}.csv", csv_bytes(table))
    return content.getvalue()
