"""Columns that a model cannot use as they stand."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.cells import is_number
from assess_core.data.checks.finding import Finding, Fix, first_rows, ignoring
from assess_core.data.columns import (
    CategoricalColumn,
    NumericColumn,
    Unusable,
    is_free_text,
    mostly_numbers,
    stray_text,
)
from assess_core.data.dataset import Dataset
from assess_core.data.headings import counts_time
from assess_core.data.mends import Mend
from assess_core.data.unusable import counts_evenly
from assess_core.reading.categories import spelt_alike
from assess_core.reading.spellings import LIMIT
from assess_core.wording import counted, quoted

_MOST_WORDS_AMONG_NUMBERS = 5
_MOST_LEVELS_QUOTED = 15


def numbers_as_text(data: Dataset) -> Iterator[Finding]:
    names = (data.outcome, *data.predictors, *_set_aside(data, Unusable.MIXED))
    return filter(None, (text_among_numbers(data.frame[name]) for name in names))


def text_among_numbers(column: "pd.Series") -> Finding | None:
    if not mostly_numbers(column) or not (stray := stray_text(column)).any():
        return None
    name, texts = str(column.name), column[stray].astype(str)
    is_limit = texts.str.match(LIMIT)
    fates = ["a value such as '<5' counts as its limit"] if is_limit.any() else []
    if not is_limit.all():
        fates.append(f"{'other' if fates else 'such'} text counts as missing")
    # Codes, such as tickets or postcodes, have letters in many rows and in many forms.
    others = texts[~is_limit]
    are_codes = others.nunique() > _MOST_WORDS_AMONG_NUMBERS and len(others) > 0.05 * column.count()
    examples = "" if are_codes else f" ({quoted(texts.unique(), most=3)})"
    opening = f"'{name}' holds numbers, but text in {counted(len(texts), 'row')}{examples}."
    is_clear = not (are_codes or isinstance(column.dtype, pd.CategoricalDtype))
    return Finding(
        "numbers_as_text",
        "warning" if is_clear else "info",
        f"{opening} What the numbers say is lost unless it is read as numbers.",
        (name,),
        first_rows(np.flatnonzero(stray)),
        Fix("Read as numbers", (name,), type="number", mends=(Mend("types", name, "number"),)),
        done=f"{opening} It is read as numbers, and {' and '.join(fates)}." if is_clear else "",
    )


def spellings(data: Dataset) -> Iterator[Finding]:
    examples, mends = dict[str, str](), list[Mend]()
    for name in dict.fromkeys(filter(None, (*data.predictors, data.roles.segment, data.roles.group))):
        column = data.column(name)
        if name in data.roles.as_is or not isinstance(column, CategoricalColumn) or is_free_text(column):
            continue
        counts = dict(zip(column.levels, np.bincount(column.values), strict=False))
        for labels in spelt_alike(filter(None, column.levels)):
            usual, *others = sorted(labels, key=lambda label: -counts[label])
            # In a short code such as the genotypes AA, Aa and aa, the case is what tells them apart.
            is_a_code = all(len(label) <= 2 and label.isalpha() for label in labels)
            if not (is_a_code and counts[others[0]] > counts[usual] / 10):
                may_be_names = len(column.levels) > _MOST_LEVELS_QUOTED
                shown = "some labels" if may_be_names else quoted(labels, most=3)
                examples.setdefault(name, f"{shown} in '{name}'")
                mends += [Mend("merge", name, label, usual) for label in others]
    if mends:
        opening = f"Some categories are spelt in more than one way: {'; '.join([*examples.values()][:3])}."
        yield Finding(
            "category_spellings",
            "warning",
            f"{opening} Each spelling counts as a category of its own, with fewer rows to learn from.",
            tuple(examples),
            fix=Fix("Merge the spellings", tuple(examples), option="merge_spellings", mends=tuple(mends)),
            done=f"{opening} The spellings are merged.",
        )


def infinite(data: Dataset) -> Iterator[Finding]:
    names, anywhere = [], np.zeros(data.n_rows, bool)
    for name in data.predictors:
        column = data.series(name)
        if not pd.api.types.is_float_dtype(column):
            continue
        if (is_infinite := np.isinf(column.to_numpy(float, na_value=0))).any():
            names.append(name)
            anywhere |= is_infinite
    if names:
        message = (
            f"There are infinite values in {quoted(names)} ({counted(int(anywhere.sum()), 'row')}), often "
            "left by a division by zero. They count as missing, so no model sees them as large."
        )
        yield Finding("infinite_values", "info", message, tuple(names), first_rows(data.rows[anywhere]))


def labels(data: Dataset) -> Iterator[Finding]:
    if names := _set_aside(data, Unusable.ROW_NUMBER, Unusable.ID):
        message = (
            f"Set aside as a row number or an ID: {quoted(names)}. Such a column "
            "says nothing about new rows, and in a sorted file it gives the outcome away."
        )
        yield Finding("id_column", "info", message, names)
    if names := tuple(name for name in data.own_predictors if _may_be_an_id(data, name)):
        message = (
            f"{quoted(names)} may be an ID with gaps: whole numbers that run down the table at an even "
            "pace. If it is no measurement, it says nothing about new rows, and in a sorted file it gives "
            "the outcome away."
        )
        question = f"{'Is' if len(names) == 1 else 'Are'} {quoted(names, most=4)} measured, and not an ID?"
        yield Finding("id_column", "warning", message, names, fix=ignoring(*names), question=question)
    if names := _set_aside(data, Unusable.FREE_TEXT):
        message = (
            f"Set aside as free text: {quoted(names)}. There are too few texts to learn their words from."
        )
        yield Finding("free_text", "info", message, names)
    if names := _set_aside(data, Unusable.NAMES):
        message = (
            f"Set aside as names or addresses: {quoted(names)}. They say little about new rows, and a "
            "downloaded model would hold them."
        )
        yield Finding("personal_column", "info", message, names)


def _may_be_an_id(data: Dataset, name: str) -> bool:
    if name in data.roles.keep or counts_time(name) or not is_number(data.frame[name]):
        return False
    column = data.column(name)
    return isinstance(column, NumericColumn) and counts_evenly(column.values)


def constant(data: Dataset) -> Iterator[Finding]:
    if names := _set_aside(data, Unusable.EMPTY, Unusable.CONSTANT):
        effect = "No result changes."
        if (last := data.frame.columns[-1]) in names:
            effect = (
                f"If '{last}' was meant as the outcome, it has at most one class and cannot be predicted."
            )
        message = f"Set aside as empty or the same in every row: {quoted(names)}. {effect}"
        yield Finding("constant_column", "info", message, names)


def duplicates(data: Dataset) -> Iterator[Finding]:
    alike = defaultdict(list)
    for name in data.predictors:
        column = data.column(name)
        # Numbered in order of appearance, two codings of one category are equal.
        values = pd.factorize(column.values)[0] if isinstance(column, CategoricalColumn) else column.values
        alike[hash(values.tobytes())].append(name)
    if sets := [names for names in alike.values() if len(names) > 1]:
        repeats = [name for names in sets for name in names[1:]]
        pairs = "; ".join(quoted(names, most=4) for names in sets[:4]) + ("; and more" if sets[4:] else "")
        message = (
            f"These columns hold the same information: {pairs}. A repeat adds nothing, and counts twice in "
            "k-NN and naive Bayes."
        )
        fix = Fix("Keep only the first", tuple(repeats), role="ignored")
        yield Finding(
            "duplicate_columns", "info", message, tuple(name for names in sets for name in names), fix=fix
        )


def _set_aside(data: Dataset, *reasons: Unusable) -> tuple[str, ...]:
    return tuple(name for name, reason in data.set_aside_columns.items() if reason in reasons)
