"""Figures written with enough digits for a reader to check what a lesson says of them."""

import math
from collections.abc import Iterable

from assess_core.wording import decimals_for, figure

_MOST_DECIMALS = 8


def decimals_apart(values: Iterable[float], references: Iterable[float], fewest: int) -> int:
    """The fewest decimals at which no value rounds to a reference that it differs from."""
    references = list(references)
    pairs = [(value, reference) for value in values for reference in references if value != reference]
    for decimals in range(fewest, _MOST_DECIMALS):
        if all(round(value, decimals) != round(reference, decimals) for value, reference in pairs):
            return decimals
    return _MOST_DECIMALS


def interval_decimals(lower: float, upper: float, *references: float) -> int:
    """Those that the interval supports, and more if an end would seem to touch one of the references."""
    return decimals_apart((lower, upper), references, decimals_for(lower, upper))


def with_ci(value: float, lower: float, upper: float, *references: float, level: float = 0.95) -> str:
    """A figure and its interval, where the sentence goes on to compare the interval with `references`."""
    if not math.isfinite(upper - lower):
        return figure(value)
    decimals = interval_decimals(lower, upper, *references)
    estimate, low, high = (figure(number, decimals) for number in (value, lower, upper))
    return f"{estimate} ({level:.0%} CI {low} to {high})"
