"""Dates that are written as text, that come too late, or that let a shuffled split see the future."""

import re
from collections.abc import Iterator

import pandas as pd

from assess_core.cells import is_number, is_placeholder
from assess_core.data.checks.finding import Finding, Fix, ignoring, known_in_time
from assess_core.data.checks.strength import beyond_chance, sample_rows, strength
from assess_core.data.columns import spread_sample
from assess_core.data.dataset import Dataset
from assess_core.data.date_parts import dates_among, is_of_birth
from assess_core.data.headings import in_words
from assess_core.data.mends import Mend
from assess_core.wording import quoted

_WRITTEN_DATE = r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([ T]\d\d?:\d\d.*)?"
_NAMES_AN_ENDING = re.compile(
    r"\b(clos|cancel|churn|death|died|deceased|discharg|resolv|resolution|complet|finish|terminat|exit|refund"
    r"|return|deliver(ed|y)|shipped|paid|settle|default|updat|modif|actual|last\b|latest|end(ed)?\b|left\b)"
)
_NAMES_A_PLAN = re.compile(r"\b(plan|schedul|expect|estimat|promis|due\b|expir)")
_FEWEST_DATES = 5
_NOTICEABLE_DRIFT = 0.15


def written_as_text(data: Dataset) -> Iterator[Finding]:
    """As in a DataFrame that was read without parsing them. Each day would be a category."""
    others = set(data.roles.special) - {data.roles.time} | set(data.roles.exclude)
    names = tuple(
        name for name in data.frame.columns if name not in others and _holds_written_dates(data.frame[name])
    )
    if names:
        fix = Fix(
            "Read as dates", names, type="date", mends=tuple(Mend("types", name, "date") for name in names)
        )
        opening = f"{quoted(names)} {'holds' if len(names) == 1 else 'hold'} dates as text"
        message = f"{opening}, so each day is a category that new rows will not have."
        yield Finding(
            "dates_as_text", "warning", message, names, fix=fix, done=f"{opening}, now read as dates."
        )


def _holds_written_dates(column: "pd.Series") -> bool:
    if is_number(column) or column.dtype.kind == "M" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    some = spread_sample(column).dropna().astype(str)
    return some.nunique() >= _FEWEST_DATES and bool(some.str.fullmatch(_WRITTEN_DATE).all())


def too_late(data: Dataset) -> Iterator[Finding]:
    """The day on which a case was closed is written after its outcome, however little it seems to say."""
    in_use = data.sources_of(name for name in data.predictors if name in data.parts)
    for name in in_use:
        words = in_words(name)
        if name != data.roles.time and _NAMES_AN_ENDING.search(words) and not _NAMES_A_PLAN.search(words):
            message = (
                f"By its name, '{name}' may be written after the outcome. If so, its parts and its gaps to "
                "other dates make every model look better than it is."
            )
            fix, question = ignoring(name), known_in_time(name)
            yield Finding("late_date", "warning", message, (name,), fix=fix, question=question)


def time_order(data: Dataset) -> Iterator[Finding]:
    """It is asked about where the outcome moves with the date, and the predictors can tell the date."""
    for name in filter(lambda name: _could_order_the_rows(data, name), dates_among(data.frame)):
        fix = Fix("Split by time", (name,), role="time")
        if _lets_models_interpolate(data, name):
            question = f"Will the model be used only on rows from the period that '{name}' covers?"
            message = f"The outcome moves with '{name}', so shuffled splits flatter a model for later rows."
            yield Finding("time_order", "warning", message, (name,), fix=fix, question=question)
        else:
            message = (
                f"'{name}' holds dates. If the model will be used on later rows, shuffled splits let it "
                "learn from the future and can flatter it; forward-in-time splits do not."
            )
            yield Finding("time_order", "info", message, (name,), fix=fix)
        return


def _could_order_the_rows(data: Dataset, name: str) -> bool:
    if name in (*data.roles.special, *data.roles.exclude) or is_of_birth(name) or "expir" in in_words(name):
        return False
    column = data.series(name)
    return bool(column.notna().mean() >= 0.9 and column.nunique() >= _FEWEST_DATES)


def _lets_models_interpolate(data: Dataset, name: str) -> bool:
    parts = (part for part in data.parts.values() if part.column == name and part.name in data.predictors)
    tells_the_date = name in data.predictors or any(part.is_yearly for part in parts)
    if not tells_the_date or data.roles.fold:
        return False
    drift = strength(data.column(name), data.target, sample_rows(data.target, 1))
    return drift >= _NOTICEABLE_DRIFT and beyond_chance(data, drift)


def placeholders(data: Dataset) -> Iterator[Finding]:
    in_use = {*data.sources_of(data.predictors), data.roles.time}
    dates = (name for name in dates_among(data.frame) if name in in_use)
    if names := tuple(name for name in dates if is_placeholder(data.frame[name]).any()):
        message = f"In {quoted(names)}, a date such as 9999-12-31 stands for none, so it counts as missing."
        yield Finding("placeholder_dates", "info", message, names)
