"""Which column is most likely the one to predict."""

import re

import pandas as pd

from assess_core.cells import is_number
from assess_core.data.columns import encode, spread_sample
from assess_core.data.headings import names_an_entity, words_of
from assess_core.data.unusable import reason_to_set_aside
from assess_core.errors import InputError
from assess_core.outcomes.classes import MAX_CLASSES
from assess_core.outcomes.labels import class_key

_NAMES = {
    **dict.fromkeys(("target", "outcome", "label", "objective", "response", "y", "dependent"), 5.0),
    **dict.fromkeys(("truth", "actual", "observed"), 4.0),
    **dict.fromkeys(("churn", "churned", "fraud", "survived", "responded", "attrition", "exited"), 4.0),
    **dict.fromkeys(("defaulted", "diagnosis", "bad", "converted", "subscribed", "readmitted", "died"), 4.0),
    **dict.fromkeys(("class", "default", "event", "status", "result", "disease", "death", "species"), 2.4),
}
_ENDS = re.compile(r"(?i)churn|cancel|death|died|default|closed|left|leav|exit|terminat|event")
_TIME = re.compile(r"(?i)\w{0,4}time|days|months")
_FILLERS = {"is", "has", "flag", "ind", "indicator", "var", "variable", "true", "actual", "observed"}


def guess_outcome(frame: pd.DataFrame) -> str:
    """The likeliest outcome, by its name, by having two classes, and by standing last or first.

    A column that is named like an outcome is chosen even if it has one class, so that the fault is
    reported and not hidden by predicting something else.
    """
    if frame.empty:
        raise InputError("The table is empty. It needs a header and at least a few rows.")
    if frame.shape[1] == 1:
        raise InputError(
            "The table has only one column, so there is nothing to predict from. If the file has more, "
            "set the separator and read it again."
        )
    names = [str(name) for name in frame.columns]
    has_coordinates = {"x", "z"} <= {name.casefold() for name in names}
    has_a_time = any(_TIME.fullmatch(name) for name in names)
    merits = []
    for position, name in enumerate(names):
        by_name = 0 if has_coordinates and name.casefold() == "y" else name_merit(name)
        by_name += 3 * (has_a_time and name.casefold() in ("status", "event", "state"))
        by_place = (
            2.5 if position == len(names) - 1 else 0.4 if position == 0 else 0.1 * position / len(names)
        )
        column = frame.iloc[:, position]
        # A sample could miss a rare event, so the likely columns are read whole.
        column = column if by_name or by_place >= 0.4 else spread_sample(column)
        merits.append(by_name + by_place + _values_merit(column, is_named=by_name >= 4))
    return names[merits.index(max(merits))]


def name_merit(name: str) -> float:
    words = [word for word in words_of(name) if word not in _FILLERS] or words_of(name)
    if len(words) == 1:
        return _NAMES.get(words[0], 0)
    return min(max((_NAMES.get(word, 0) for word in words if word != "y"), default=0), 2.2)


def _values_merit(column: "pd.Series", *, is_named: bool) -> float:
    distinct = column.dropna().unique()
    if len(distinct) == 0:
        return -20
    if pd.api.types.is_datetime64_any_dtype(column):
        # The day on which something ended is blank for as long as it has not.
        is_an_event = _ENDS.search(str(column.name)) and 0.05 < column.isna().mean() < 0.98
        return 4 if is_an_event else -20
    if len(distinct) > MAX_CLASSES and (not is_number(column) or names_an_entity(column)):
        return -20
    classes = len({class_key(value) for value in distinct[: MAX_CLASSES + 1]})
    if classes == 1:
        return 1 if is_named else -2.45
    if classes == 2:
        return 2
    return -10 if reason_to_set_aside(column, encode(column)) else 0
