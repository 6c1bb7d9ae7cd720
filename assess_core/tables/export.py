"""Tables on their way out, in which users' text stays text."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that a spreadsheet opens as UTF-8. Text that it would take for a formula gets a leading apostrophe."""
    table = table.reset_index() if table.index.name else table
    guarded = table.set_axis([_as_text(str(name)) for name in table.columns], axis=1)
    for place, dtype in enumerate(guarded.dtypes):
        if dtype.kind == "O":
            guarded.isetitem(place, guarded.iloc[:, place].map(_as_text, na_action="ignore").array)
    return guarded.to_csv(index=False).encode("utf-8-sig")


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
