"""Writing down, once, the steps that made each of a study's predictors from the user's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from assess_core.cells import is_number, real_dates
from assess_core.data.columns import is_free_text
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend, mended, retyped
from assess_core.data.source import Source
from assess_core.memory import remembered
from assess_core.preparation.steps import AsText, Clean, Parse, Preparation, Recipe, Respell, Step, Tidy
from assess_core.reading import ReadOptions
from assess_core.reading.account import Account
from assess_core.reading.missing import NOT_A_VALUE, USUAL_MARKERS

_NOT_A_VALUE = sorted(NOT_A_VALUE)
_NUMERAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Notation:
    """How the study's file wrote its cells. None is a question that the file did not raise."""

    decimal: str | None = None
    thousands: str | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] | None = None
    declared: tuple[str, ...] = ()
    """The columns whose type the user set."""

    @classmethod
    def of(cls, source: Source | None) -> Self:
        read = (source and source.options) or ReadOptions()
        missing = None if read.missing is None else tuple(read.missing)
        return cls(read.decimal, read.thousands, read.day_first, missing, tuple(read.types or ()))


@remembered(4)
def preparation_of(
    data: Dataset, model: str, columns: tuple[str, ...], notation: Notation, is_mended: bool
) -> Preparation:
    """For the user's own file or, if it `is_mended`, for a table that holds the finished columns."""
    if is_mended:
        return Preparation(model, columns, tuple(recipe_for(name, data, notation, ()) for name in columns))
    recipes = (recipe_for(name, data, notation, data.roles.mends) for name in data.sources_of(columns))
    parts = (data.parts[name] for name in columns if name in data.parts)
    return Preparation(model, columns, tuple(recipes), tuple(parts))


def recipe_for(name: str, data: Dataset, notation: Notation, mends: Sequence[Mend]) -> Recipe:
    """Without the study's `mends`, it is the recipe for a column that has been mended already."""
    source = next((mend.column for mend in mends if mend.changes == name), name)
    own = [mend for mend in mends if mend.column == source and mend.changes in (source, name)]
    given = data.originals[source] if own and source in data.originals else data.frame[source]
    is_text = is_free_text(column := data.column(name))
    levels = () if is_text else tuple(level for level in getattr(column, "levels", ()) if level is not None)
    is_category = type_of(data.frame[name]) == "category"
    steps: list[Step]
    if type_of(given) == "category" or (given.dtype.kind == "b" and is_category):
        labels = [mend.value for mend in own if mend.kind in ("merge", "missing")]
        labels = list(dict.fromkeys([*labels, *levels] if source == name else labels))
        steps = [_tidying(labels, notation)]
        if is_category and own and source == name:
            steps.append(Respell(tuple(labels)))
    else:
        steps = _parsing(given, notation)
    for place, mend in enumerate(own):
        if mend.kind != "types":
            steps.append(Clean(mend.kind, mend.value, mend.into))
        elif mend.value != "category":
            (before,), _ = mended([given.to_frame()], own[:place])
            steps += _retyping(before[source], mend.value, notation)
    if is_category:
        steps.append(AsText() if is_text else Respell(levels))
    return Recipe(name, source, tuple(steps))


def type_of(column: "pd.Series") -> str:
    return "date" if column.dtype.kind == "M" else "number" if is_number(column) else "category"


def _tidying(labels: list[str], notation: Notation) -> Tidy:
    tidy = Tidy(tuple(sorted(USUAL_MARKERS if notation.missing is None else notation.missing)))
    known = pd.Series(labels, dtype="str")
    return replace(tidy, kept=tuple(known[tidy(known) != known]))


def _parsing(like: "pd.Series", notation: Notation) -> list[Step]:
    missing = notation.missing or ()
    parse = Parse(
        type_of(like),
        notation.decimal or ".",
        # Where neither mark is known, 1,234 is in doubt, so no grouping is read.
        notation.thousands if notation.decimal else notation.thousands or "",
        notation.day_first,
        getattr(like.dtype, "tz", None),
        like.name in notation.declared,
    )
    if parse.kind == "date" and (years := real_dates(like).dt.year).count():
        # The hundred years around the study's dates, since a few new rows could suggest others.
        parse = replace(parse, earliest_year=int(years.min() + years.max() + 1) // 2 - 50)
    codes = [Clean("missing", marker) for marker in missing if _NUMERAL.fullmatch(marker)]
    return [Tidy((*_NOT_A_VALUE, *missing)), parse, *codes]


def _retyping(column: "pd.Series", kind: str, notation: Notation) -> list[Step]:
    """With the conventions that the study's own cells showed, which a few new rows might not."""
    account = Account()
    like = retyped(column, kind, account)
    return _parsing(like, replace(notation, missing=None, declared=(str(like.name),), **account.resolved))
