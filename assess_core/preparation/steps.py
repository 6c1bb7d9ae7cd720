"""The steps from a cell of the user's file to a value of the study's table, as data that can be applied.

`recipes.py` lists each column's steps. Scoring and the downloaded model both apply them from here.
"""

import difflib
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import TRUTHS, as_labels, folded, is_number
from assess_core.data.cleaning import MendKind, cleaned
from assess_core.data.date_parts import DatePart
from assess_core.errors import InputError
from assess_core.portable import Portable
from assess_core.reading.spellings import (
    LIMIT,
    PADDING,
    USUAL_EARLIEST_YEAR,
    composed,
    days_and_clocks,
    moments_in,
    numbers_as_moments,
    plain_digits,
    seconds_in,
    spelling_key,
    without_signs,
)
from assess_core.wording import quoted

_PLAIN = r"^-?[0-9]+\.?[0-9]*$"
_SYNONYMS = TRUTHS | {"y": "yes", "n": "no"}


@dataclass(frozen=True)
class Tidy(Portable):
    """Text loses its padding, its accents are composed, and the markers of a missing value become blank."""

    markers: tuple[str, ...]
    kept: tuple[str, ...] = ()
    """Labels that the study knows just as they are, such as the country NA."""

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        if cells.dtype.kind != "O":
            return cells
        texts = _texts(cells)
        tidy = texts.str.strip(PADDING)
        if not tidy.dropna().str.isascii().all():
            tidy = tidy.map(composed, na_action="ignore")
        tidy = tidy.mask(tidy.isin(["", *self.markers])).mask(texts.isin(self.kept), texts)
        return tidy if texts.count() == cells.count() else tidy.astype(object).where(texts.notna(), cells)


@dataclass(frozen=True)
class Parse(Portable):
    """Text becomes numbers or dates. Cells that are such already stay as they are."""

    kind: str
    """Either "number" or "date"."""
    decimal: str = "."
    thousands: str | None = ""
    day_first: bool | None = None
    zone: tzinfo | None = None
    drops_words: bool = False
    """Whether the user declared the type, and so asked for words to count as missing."""
    earliest_year: int = USUAL_EARLIEST_YEAR
    """Of the hundred that a two-digit year may fall in."""

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        if self.kind == "number":
            return self._numbers(cells)
        return pd.to_datetime(self._dates(cells), utc=True).dt.tz_convert(self.zone)

    def unread(self, cells: "pd.Series", values: "pd.Series") -> "pd.Series":
        lost: pd.Series = cells[pd.notna(cells.array) & pd.isna(values.array)]
        return lost[lost.astype("str").str.contains(r"\d")] if self.drops_words else lost

    def complaint(self, name: str, unread: "pd.Series") -> str:
        return f"'{name}' should hold {self.kind}s, but holds {quoted(unread.unique(), most=3)}"

    def _numbers(self, cells: "pd.Series") -> "pd.Series":
        if is_number(cells):
            return cells
        if self.decimal == "." and cells.astype("str").dropna().str.match(_PLAIN).all():  # The quick way.
            return cells.astype(float)
        texts = _texts(cells)
        bare, is_percent, _ = without_signs(texts.str.replace(LIMIT, r"\1", regex=True))
        digits, _ = plain_digits(bare, is_percent, self.decimal, self.thousands)
        rest = texts[digits.isna()]
        truths = rest.str.lower().map(TRUTHS).astype(float)
        stored = pd.to_numeric(cells[texts.isna()].astype(object), errors="coerce").astype(float)
        return digits.astype(float).fillna(truths).fillna(seconds_in(rest)).fillna(stored)

    def _dates(self, cells: "pd.Series") -> "pd.Series":
        if cells.dtype.kind == "M":
            return cells
        if (numbers := self._numbers(cells)).count() == cells.count():
            return numbers_as_moments(numbers.astype(float))[0]
        days, clocks = days_and_clocks(cells.astype("str"))
        orders = (True, False) if self.day_first is None else (self.day_first,)
        best, *others = sorted(
            (moments_in(days, clocks, order, self.earliest_year) for order in orders),
            key=lambda x: -x.count(),
        )
        if any(other.count() == best.count() and not other.equals(best) for other in others):
            raise InputError(
                f"In '{cells.name}', the day or the month could come first. Write dates as in 2024-03-31."
            )
        return best


@dataclass(frozen=True)
class Clean(Portable):
    """One of the study's mends."""

    kind: MendKind
    value: str
    into: str = ""

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        return cleaned(cells, self.kind, self.value, self.into)[0]


@dataclass(frozen=True)
class Respell(Portable):
    """Cells become labels, spelt as the study's are. A label that the study lacks stays as it is."""

    labels: tuple[str, ...]

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        codes, own = pd.factorize(as_labels(cells))
        places = places_among(own.tolist(), self.labels)
        spelt = [label if place < 0 else self.labels[place] for label, place in zip(own, places, strict=True)]
        return pd.Series(pd.array([*spelt, None], dtype="str")[codes], cells.index, name=cells.name)

    def unseen(self, labels: "pd.Series") -> "pd.Series":
        return labels[labels.notna() & ~labels.isin(self.labels)]

    def complaint(self, name: str, unseen: "pd.Series") -> str:
        return f"'{name}' holds {quoted(sorted(unseen.unique()), most=4)}, which the model never saw"


@dataclass(frozen=True)
class AsText(Portable):
    """Free text is matched with no list of labels, which would hand the study's texts over."""

    def __call__(self, cells: "pd.Series") -> "pd.Series":
        return as_labels(cells)


Step = Tidy | Parse | Clean | Respell | AsText


@dataclass(frozen=True)
class Recipe(Portable):
    """How the predictor `name` is made from the column `source` of the user's file."""

    name: str
    source: str
    steps: tuple[Step, ...]

    def trace(self, cells: "pd.Series") -> Iterator[tuple[Step, "pd.Series", "pd.Series"]]:
        """Each step, with the cells before and after it."""
        for step in self.steps:
            before, cells = cells, step(cells)
            yield step, before, cells


@dataclass(frozen=True, repr=False)
class Preparation(Portable):
    """How all of a model's predictors are made."""

    model: str
    columns: tuple[str, ...]
    recipes: tuple[Recipe, ...]
    """For the columns, and for the dates behind any that are `parts`."""
    parts: tuple[DatePart, ...] = ()

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """For the downloaded model, which cannot remark on an unreadable cell, and so stops at it."""
        inputs = {}
        for recipe, cells in self.located(frame.reset_index(drop=True).rename(columns=str)):
            for step, before, after in recipe.trace(cells):
                if isinstance(step, Parse) and len(unread := step.unread(before, after)):
                    raise InputError(f"{step.complaint(recipe.source, unread)}. Correct or empty such cells.")
            if isinstance(step, Respell) and len(unseen := step.unseen(after)):
                warnings.warn(step.complaint(recipe.name, unseen), stacklevel=2)
            inputs[recipe.name] = after
        return self.assembled(inputs, frame.index)

    def assembled(self, made: Mapping[str, "pd.Series"], index: pd.Index) -> pd.DataFrame:
        """The model's columns, from what the recipes made."""
        every = {**made, **{part.name: part(made) for part in self.parts}}
        columns = {name: every[name] for name in self.columns}
        return pd.DataFrame(columns, pd.RangeIndex(len(index))).set_axis(index)

    def names(self, *_: Any) -> list[str]:
        return list(self.columns)

    def located(self, frame: pd.DataFrame) -> list[tuple[Recipe, "pd.Series"]]:
        """Each recipe with its cells. A file that lacks a source may hold the finished predictor instead."""
        found = columns_by_name(frame, [name for each in self.recipes for name in (each.source, each.name)])
        if absent := [each.source for each in self.recipes if not {each.source, each.name} & found.keys()]:
            near = difflib.get_close_matches(absent[0], frame.columns.difference(list(found.values())), n=1)
            remedy = (
                f"If '{near[0]}' is '{absent[0]}', rename it."
                if near
                else "Add each such column to the file."
            )
            raise InputError(f"The file lacks {quoted(absent)}, which {self.model} needs. {remedy}")
        recipes = (
            each if each.source in found else replace(each, source=each.name, steps=each.steps[-1:])
            for each in self.recipes
        )
        return [(recipe, frame[found[recipe.source]]) for recipe in recipes]


def columns_by_name(frame: pd.DataFrame, wanted: Sequence[str]) -> dict[str, str]:
    """The frame's name for each wanted column that it has: the same, or the same but for case and spaces."""
    alike = defaultdict(list)
    for name in frame.columns.difference(list(wanted), sort=False):
        alike[folded(name)].append(name)
    return {
        name: name if name in frame.columns else alike[folded(name)][0]
        for name in wanted
        if name in frame.columns or len(alike[folded(name)]) == 1
    }


def places_among(labels: Sequence[str], levels: Sequence[str | None]) -> Indices:
    """Each label's position among the levels, or -1.

    A label finds the level that is spelt the same, or else the only one that differs just in case,
    spaces or a full stop, or else the only one that is the same number or truth value.
    """
    positions = np.full(len(labels), -1)
    for key in (str, folded, spelling_key, _meaning):
        places = defaultdict(list)
        for place, level in enumerate(levels):
            if level is not None:
                places[key(level)].append(place)
        for index in np.flatnonzero(positions < 0).tolist():
            if len(alike := places[key(labels[index])]) == 1:
                positions[index] = alike[0]
    return positions


def _meaning(label: str) -> object:
    key = spelling_key(label).removesuffix(".000000")  # Dates that were read as categories end so.
    key = _SYNONYMS.get(key, key)
    try:
        return float(key)
    except ValueError:
        return key


def _texts(cells: "pd.Series") -> "pd.Series":
    """Blank where a cell is no text. A sheet's column may mix text with numbers, which have no notation."""
    if isinstance(cells.dtype, pd.StringDtype):
        return cells.astype("str")
    objects = cells.astype(object)
    return objects.where(objects.map(lambda cell: isinstance(cell, str)).astype(bool)).astype("str")
