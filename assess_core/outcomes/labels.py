"""Which labels are one class."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, folded
from assess_core.reading.spellings import spelling_key


def class_key(label: object) -> str:
    """Labels with the same key are one class."""
    key = folded(label).removesuffix(".") or "."
    return {"y": "yes", "n": "no"}.get(key, key)


def class_codes(labels: "pd.Series", known: Sequence[tuple[int, object]]) -> Floats:
    """Each label's class, or NaN. `known` has the codes of the classes, each with a label for it."""
    codes, distinct = pd.factorize(labels)
    distinct_labels, places = distinct.tolist(), np.full(len(distinct) + 1, np.nan)
    # From the loosest reading, so that a closer one has the last word.
    for key in (as_value, _spelling, class_key):
        by_key = {key(label): code for code, label in known}
        for at, label in enumerate(distinct_labels):
            places[at] = by_key.get(key(label), places[at])
    return places[codes]


def as_value(label: object) -> str:
    """So that True, 1, 01 and 1.0 are one label."""
    key = class_key(label)
    try:
        return as_label(float(key))
    except ValueError:
        return {"true": "1", "false": "0"}.get(key, key)


def _spelling(label: object) -> str:
    return spelling_key(as_label(label))


def spelling_variants(labels: Iterable[object]) -> list[list[str]]:
    """The spellings of each class that has more than one."""
    spellings: dict[str, set[str]] = {}
    for label in labels:
        spellings.setdefault(class_key(label), set()).add(as_label(label))
    return [sorted(variants) for variants in spellings.values() if len(variants) > 1]
