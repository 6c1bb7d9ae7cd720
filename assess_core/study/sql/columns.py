"""The preparation in SQL: from the user's own columns to each predictor's number or label."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from assess_core.cells import as_label
from assess_core.data.dataset import Dataset
from assess_core.preparation.features import Listed
from assess_core.preparation.steps import AsText, Clean, Parse, Preparation, Recipe, Respell, Step, Tidy
from assess_core.study.sql.dates import parts_of_dates
from assess_core.study.sql.query import NotWritable, Query, case

_PADDING = (9, 10, 13, 160)
_TRUTH_WORDS = ("true", "false", "yes", "no", "y", "n")
_TRUTHS = (*_TRUTH_WORDS, "1", "0")
"""A database spells a truth value in its own way."""
_TRUE, _FALSE = ("true", "1"), ("false", "0")
_TYPED_AS_TRUTHS = {"yes": _TRUE, "y": _TRUE, "t": _TRUE, "no": _FALSE, "n": _FALSE, "f": _FALSE}
"""DuckDB makes a column of truth values of these when it loads a file."""
_REAL_DAYS = -354_285, 106_651
"""From the year 1000 to 2261. Other dates are placeholders."""


def cleaned_columns(query: Query, preparation: Preparation, data: Dataset) -> dict[str, str]:
    """For each predictor, the name of its number or label, which is NULL where it is missing."""
    for recipe in preparation.recipes:
        if any(isinstance(step, Clean) and step.kind == "part" for step in recipe.steps):
            raise NotWritable(
                f"uses a part of the label '{recipe.source}', which SQL cannot cut in the same way"
            )
    # Only a points card gets here with free text, and it leaves that out.
    recipes = [each for each in preparation.recipes if not isinstance(each.steps[-1], AsText)]
    given = data.unmended
    read = {each.name: _read(query, each, given[each.source]) for each in recipes}
    typed = query.stage("typed", {f"raw {name}": value for name, value in read.items()})
    cleaned = {
        each.name: (_label if isinstance(each.steps[-1], Respell) else _number)(query, each, value)
        for each, value in zip(recipes, typed.values(), strict=True)
    }
    columns = query.stage("cleaned", cleaned)
    return columns | parts_of_dates(query, preparation.parts, columns)


def _read(query: Query, recipe: Recipe, like: "pd.Series") -> str:
    """Trimmed text for a label, and otherwise a number."""
    column, steps = query.source(recipe.source), recipe.steps
    if isinstance(steps[-1], Respell):
        return _trimmed(query, column, steps)
    at, parse = next((at, step) for at, step in enumerate(steps) if isinstance(step, Parse))
    if like.dtype.kind == "b":
        words = f"LOWER(CAST({column} AS TEXT))"
        ways = (
            (query.among(words, ["true", "1", "1.0"]), "1"),
            (query.among(words, ["false", "0", "0.0"]), "0"),
        )
        return query.real(case(ways))
    if at > 1:  # The study's column held words among its numbers.
        column = _without_words(query, _trimmed(query, column, ()), steps[:at])
    if parse.kind == "date":
        if parse.zone is not None:
            raise NotWritable(
                f"uses the time zone of '{recipe.source}', which databases treat in different ways"
            )
        return query.real(query.dialect.days.format(column))
    complaint = query.text(f"{recipe.source} should hold numbers, but holds ".replace("$", ""))
    return query.dialect.as_real.format(column, real=query.dialect.real, complaint=complaint)


def _trimmed(query: Query, column: str, steps: Sequence[Step]) -> str:
    text = f"CAST({column} AS TEXT)"
    padding = " || ".join(["' '", *(f"{query.dialect.character}({code})" for code in _PADDING)])
    kept = [label for step in steps if isinstance(step, Tidy) for label in step.kept]
    return case([(query.among(text, kept), text)] if kept else [], f"TRIM({text}, {padding})")


def _without_words(query: Query, text: str, steps: Sequence[Step]) -> str:
    mends = [step for step in steps if isinstance(step, Clean)]
    blanks = {"", *(marker for step in steps if isinstance(step, Tidy) for marker in step.markers)}
    blanks |= {step.value for step in mends if step.kind == "missing"}
    merged = (
        (query.among(text, [step.value]), query.text(step.into)) for step in mends if step.kind == "merge"
    )
    return case([*merged, (query.among(text, sorted(blanks)), "NULL")], text)


def _number(query: Query, recipe: Recipe, value: str) -> str:
    at, parse = next((at, step) for at, step in enumerate(recipe.steps) if isinstance(step, Parse))
    low, high = _REAL_DAYS if parse.kind == "date" else (-1e308, 1e308)
    value = case([(f"{value} > {query.number(low)} AND {value} < {query.number(high)}", value)])
    for step in (each for each in recipe.steps[at:] if isinstance(each, Clean)):
        if np.isnan(code := pd.to_numeric(step.value, errors="coerce")):
            if parse.kind == "date":
                raise NotWritable(
                    f"has a clean-up of the dates in '{recipe.source}', which SQL cannot repeat"
                )
        elif step.kind == "divide":
            value = f"({value} / {query.number(code)})"
        elif step.kind == "missing":
            value = f"NULLIF({value}, {query.number(code)})"
        else:
            value = case([(f"{value} = {query.number(code)}", query.number(float(step.into)))], value)
    return value


def _label(query: Query, recipe: Recipe, text: str) -> str:
    """The recipe itself is asked what becomes of each spelling that the study knows."""
    last = recipe.steps[-1]
    assert isinstance(last, Respell)
    known = [label for step in recipe.steps if isinstance(step, Respell) for label in step.labels]
    known += [step.value for step in recipe.steps if isinstance(step, Clean) and step.kind != "divide"]
    markers = ["", *(marker for step in recipe.steps if isinstance(step, Tidy) for marker in step.markers)]
    others = [*(each for label in known for each in _as_a_number(label)), *_TRUTHS]
    in_lower_case = [label.lower() for label in (*known, *others)]
    meanings = _meanings(recipe, [*in_lower_case, *markers, *known], last.labels)
    loose = _by_meaning(in_lower_case, meanings, never_blank=markers)
    spelt = {spelling for own in loose.values() for spelling in own}
    for own in loose.values():
        own += sorted({typed for each in own for typed in _TYPED_AS_TRUTHS.get(each, ())} - spelt)
    exact = _by_meaning([*markers, *known], meanings)
    blank = exact.pop(None, [])
    respelt = {label: [each for each in own if each != label] for label, own in exact.items()}
    ways = [(query.among(text, blank), "NULL")] if blank else []
    ways += [(query.among(text, own), query.text(str(label))) for label, own in respelt.items() if own]
    ways += [(query.among(text, last.labels), text)] if last.labels else []
    for label, own in loose.items():
        ways.append((query.among(f"LOWER({text})", own), "NULL" if label is None else query.text(label)))
    return case(ways, text)


def _as_a_number(label: str) -> list[str]:
    """How a database writes the code 07 once it has taken it for a number."""
    number = pd.to_numeric(label, errors="coerce")
    return [as_label(number), repr(float(number))] if np.isfinite(number) else []


def _meanings(recipe: Recipe, spellings: list[str], levels: Sequence[str]) -> dict[str, str | None]:
    """Each spelling's level, or None for a blank. Those that a numeric column cannot hold are left out."""
    cells = pd.Series(list(dict.fromkeys(spellings)), dtype="str")
    *_, (_, _, labels) = recipe.trace(cells)
    is_parsed = any(isinstance(step, Parse) for step in recipe.steps)
    meanings: dict[str, str | None] = {}
    for spelling, label in zip(cells, labels, strict=True):
        if label in levels:
            meanings[spelling] = label
        elif pd.isna(label) and not (is_parsed and spelling in _TRUTH_WORDS):
            meanings[spelling] = None
    return meanings


def _by_meaning(
    spellings: list[str], meanings: Mapping[str, str | None], never_blank: Sequence[str] = ()
) -> dict[str | None, list[str]]:
    found = defaultdict(list)
    for spelling in dict.fromkeys(spellings):
        if spelling in meanings and (meanings[spelling] is not None or spelling not in never_blank):
            found[meanings[spelling]].append(spelling)
    return dict(found)


def looked_up(query: Query, value: str, feature: Listed) -> str:
    """Levels that share a number stand together."""
    *of_levels, if_blank, otherwise = feature.values.tolist()
    by_number = defaultdict(list)
    for level, number in zip(feature.levels, of_levels, strict=True):
        by_number[number].append(level)
    ways = [(f"{value} IS NULL", query.number(if_blank))] if if_blank != otherwise else []
    ways += [(query.among(value, own), query.number(n)) for n, own in by_number.items() if n != otherwise]
    return case(ways, query.number(otherwise))
