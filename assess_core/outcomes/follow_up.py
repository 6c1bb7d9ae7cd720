"""How a table says when each row's follow-up ended, and how: by a duration and a status, or by two dates."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import as_label, as_labels, as_numbers, label_counts, numbers_in
from assess_core.errors import InputError
from assess_core.outcomes.hazards import CENSORED, COMPETING, EVENT
from assess_core.outcomes.labels import as_value, class_codes, class_key
from assess_core.wording import counted, quoted

_STILL_FOLLOWED = re.compile(
    r"cens.*|alive|living|active|current|ongoing|open|stayed|no|none|no[tn]?\b.*|c|0"
)
_NAMES_THE_EVENT = re.compile(
    r"(?i)(?<![a-z])(dead|death|died|event|churn|cancel|default|recur|relaps|fail)(?!.*(free|cens))"
)
MOST_STATUSES = 10
_UNIT = re.compile(r"(day|week|month|year)s?\b", re.IGNORECASE)
_ROUND_HORIZONS: dict[str, tuple[float, ...]] = {
    "day": (7, 14, 30, 90, 180, 365, 730, 1096, 1826, 3652),
    "month": (3, 6, 12, 24, 36, 60, 120),
}
_SHARE_STILL_FOLLOWED, _FEWEST_STILL_FOLLOWED = 0.15, 15


@dataclass(frozen=True)
class FollowUp:
    """A study file stores these fields."""

    column: str
    """Of the durations, or of the dates at which follow-up began."""
    horizon: float
    event: str
    censored: str
    """The status of a censored row. With dates: the last day of follow-up, or a column of such days."""
    competing: tuple[str, ...] = ()
    is_dated: bool = False

    @property
    def unit(self) -> str:
        return "day" if self.is_dated else unit_of(self.column)

    def written(self, time: float) -> str:
        number = f"{time:,.10g}"
        return f"{number} {self.unit}{'' if time == 1 else 's'}" if self.unit else f"{self.column} = {number}"

    def read(
        self, outcome: "pd.Series", cells: "Mapping[str, pd.Series] | pd.DataFrame"
    ) -> tuple[Floats, Floats]:
        """Each row's time and status; NaN where they are missing or not understood."""
        if not self.is_dated:
            known = [
                (EVENT, self.event),
                (CENSORED, self.censored),
                *((COMPETING, c) for c in self.competing),
            ]
            return numbers_in(cells[self.column]), class_codes(outcome, known)
        events = as_numbers(outcome)
        last_seen = as_numbers(cells[self.censored]) if self.censored in cells else _day(self.censored)
        is_event = ~np.isnan(events) & ~((events > last_seen) & (self.censored not in cells))
        return np.where(is_event, events, last_seen) - as_numbers(cells[self.column]), is_event.astype(float)

    @property
    def reading(self) -> str:
        """To follow the outcome's name."""
        if self.is_dated:
            return (
                f"is the date of the event, counted from '{self.column}', and a blank is censored at "
                f"{self.censored}"
            )
        competing = f"; {quoted(self.competing)} competes with it" if self.competing else ""
        return f"is the status: '{self.event}' is the event, and '{self.censored}' is censored{competing}"


def unit_of(column: str) -> str:
    named = _UNIT.search(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column))
    return named[1].lower() if named else ""


def _day(text: str) -> float:
    try:
        return float(as_numbers(pd.to_datetime(pd.Series([text]), format="ISO8601"))[0])
    except ValueError:
        raise InputError(
            f"'{text}' is neither a column nor a date such as 2024-03-31, so it cannot end the follow-up."
        ) from None


def statuses(
    column: "pd.Series", times: Floats, event: object, censored: object
) -> tuple[str, str, tuple[str, ...]]:
    """The event, the label of censoring and those that compete, guessed where they are not given."""
    labels = as_labels(column).str.strip()
    commonest = dict[str, tuple[str, int]]()
    for label, count in label_counts(labels).items():
        if label:
            commonest.setdefault(class_key(label), (label, count))
    counts = dict(commonest.values())
    if not 2 <= len(counts) <= MOST_STATUSES:
        raise InputError(
            f"With a horizon, the outcome is the status at the end of follow-up, with 2 to {MOST_STATUSES} "
            f"values. '{column.name}' has {len(counts):,}."
        )
    event, censored = (
        None if each is None else _label_for(each, counts, column) for each in (event, censored)
    )
    if censored is None:
        ranks, cells = pd.Series(times).rank(pct=True).to_numpy(), labels.to_numpy()
        own_ranks = {each: ranks[(cells == each) & ~np.isnan(ranks)] for each in counts if each != event}
        censored = _likeliest_censored(own_ranks, str(column.name))
    if event == censored:
        raise InputError(f"'{event}' cannot be both the event and the mark of a censored row.")
    event = event or next(each for each in counts if each != censored)
    return str(event), str(censored), tuple(each for each in counts if each not in (event, censored))


def _label_for(given: object, counts: dict[str, int], column: "pd.Series") -> str:
    for label in counts:
        if as_value(label) == as_value(given):
            return label
    held = ", ".join(f"'{label}' in {counted(count, 'row')}" for label, count in counts.items())
    raise InputError(f"'{column.name}' has no status '{as_label(given)}'. It holds {held}.")


def _likeliest_censored(ranks: dict[str, Floats], heading: str) -> str:
    """Words say which it is. Codes can run either way, so clearly longer follow-up overrules them.

    Under a heading that names the event they cannot, since events may well come later than censoring.

    `ranks` has each status's times, as shares of the way through all the times.
    """
    longest = max(ranks, key=lambda label: ranks[label].mean() if len(ranks[label]) else 0)
    by_value = {as_value(label): label for label in ranks}
    usual = next((label for value, label in by_value.items() if _STILL_FOLLOWED.fullmatch(value)), None)
    usual = usual or (by_value["1"] if {"1", "2"} <= by_value.keys() else longest)
    could_be_reversed = as_value(usual) in ("0", "1", "no") and not _NAMES_THE_EVENT.search(heading)
    return longest if could_be_reversed and _are_clearly_later(ranks[longest], ranks[usual]) else usual


def _are_clearly_later(ranks: Floats, others: Floats) -> bool:
    if not (len(ranks) and len(others)):
        return False
    standard_error = math.sqrt((1 / len(ranks) + 1 / len(others)) / 12)
    return bool(ranks.mean() - others.mean() > max(0.1, 3 * standard_error))


def proposed_horizon(times: Floats, unit: str) -> float:
    """The latest round time past which enough rows are still followed."""
    times = np.sort(times[times >= 0])
    followed = min(
        max(math.ceil(_SHARE_STILL_FOLLOWED * len(times)), _FEWEST_STILL_FOLLOWED), len(times) // 2
    )
    latest = float(times[-max(followed, 1)]) if len(times) else 0.0
    if not unit and not (times % 1).any():
        unit = "day" if latest > 240 else "month" if latest > 24 else ""
    usual = [each for each in _ROUND_HORIZONS.get(unit, ()) if latest / 3 < each < latest]
    rounds = [float(f"{digit}e{power}") for power in range(-3, 12) for digit in (1, 2, 3, 5)]
    return float(max(usual or [each for each in rounds if each < latest] or [1]))
