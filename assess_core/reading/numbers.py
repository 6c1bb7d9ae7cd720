"""The ways in which a column could be read as numbers."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from assess_core.arrays import Mask
from assess_core.reading.grid import Cells, Reading
from assess_core.reading.spellings import CURRENCY, plain_digits, without_signs
from assess_core.reading.text import all_match, any_match, sample

_LOOKS_NUMERIC = rf"^[-+−–(]? ?{CURRENCY}? ?[-−(]?[.,]?\p{{Nd}}"
_COMMA_FOR_CERTAIN = r"^-?\d+,(\d\d?|\d{4,})$"
POINT_FOR_CERTAIN = r"\.(\d{0,2}|\d{4,})$|^-?(0?|\d{4,})\.|\.\d*[eE]"


def number_readings(
    cells: Cells, marks: str = ".,", thousands: str | None = None, stored: Mask | None = None
) -> dict[str, Reading]:
    """The column under each of the decimal marks that could apply; nothing if it plainly holds no numbers."""
    some = sample(cells)
    if (plain := _plain_numbers(cells, some)) is not None:
        all_stored = stored is not None and pc.all(pc.or_(cells.is_null(), stored)).as_py()
        if pa.types.is_integer(plain.type) or all_stored:
            return dict.fromkeys(marks, Reading(plain))
        if "." in marks and any_match(some, POINT_FOR_CERTAIN):
            return {".": Reading(plain)}
    elif not any_match(some, _LOOKS_NUMERIC):
        return {}
    elif "," in marks and any_match(some, _COMMA_FOR_CERTAIN):
        with suppress(pa.ArrowInvalid):
            if not pc.any(pc.match_substring(cells, ".")).as_py():
                return {",": Reading(pc.replace_substring(cells, ",", ".").cast(pa.float64()))}
    distinct = cells.unique()
    positions = pc.index_in(cells, distinct)
    bare, is_percent, remarks = without_signs(distinct.to_pandas())
    readings = {}
    for decimal in marks:
        digits, group = plain_digits(bare, is_percent, decimal, thousands)
        values = _narrowest(pa.array(digits, pa.string())).take(positions)
        if stored is not None and stored.any():
            exact = pc.if_else(stored, cells, None).cast(pa.float64())
            values = pc.coalesce(exact, values.cast(pa.float64(), safe=False))
        readings[decimal] = Reading(values, remarks, group)
    return readings


def mixed_units(cells: Cells, stored: Mask | None) -> bool:
    """Whether the column mixes currencies, or percentages with bare numbers of unknown scale."""
    written = (cells if stored is None else cells.filter(~stored)).unique().drop_null()
    currencies = pc.struct_field(pc.extract_regex(written, f"(?P<sign>{CURRENCY})"), "sign").drop_null()
    return len(currencies.unique()) > 1 or (any_match(written, "%") and not all_match(written, "%|^0$"))


def _plain_numbers(cells: Cells, some: Cells) -> Cells | None:
    """The fast path, for numbers as programs write them."""
    if all_match(some, r"^-?\d+$") and not any_match(cells, "^-?0[xX]"):  # Arrow would read 0x1F as 31
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    with suppress(pa.ArrowInvalid):
        some.cast(pa.float64())
        return cells.cast(pa.float64())
    return None


def _narrowest(digits: Cells) -> Cells:
    with suppress(pa.ArrowInvalid):
        return digits.cast(pa.int64())
    return digits.cast(pa.float64())
