"""Counts, lists and figures as they are written in messages."""

import difflib
import math
import re
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], *, most: int = 8, last: str = "and") -> str:
    """'a, b and c', cut short after `most` items unless that would hide only one.

    Where an item has a comma of its own, outside quotation marks or brackets, semicolons part the items.
    """
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) > 1 and any(", " in re.sub(r"'.*'|\(.*\)", "", word) for word in words):
        return f"{'; '.join(words[:-1])}; {last} {words[-1]}"
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object], *, most: int = 8) -> str:
    """Names or cells in quotation marks, as a phrase. A very long one is cut short."""
    return listed((f"'{shortened(str(name), 100)}'" for name in names), most=most)


def shortened(text: str, most: int, among: Iterable[str] = ()) -> str:
    """At most `most` characters. The end is kept, since names often differ only there.

    If another name `among` those shown would then read the same, the part where they differ is kept instead.
    """
    if len(text) <= most:
        return text
    end = most // 3
    usual = f"{text[: most - end - 1]}…{text[-end:]}"
    alike = [other for other in among if other != text and shortened(other, most) == usual]
    if not alike:
        return usual
    # Each place where this name parts from another is shown, with a little of what leads up to it.
    forks = sorted({len(commonprefix([text, other])) for other in alike})  # noqa: RUF071 - not paths
    width = max((most - end - 1) // len(forks) - 1, 1)
    parts = [text[max(fork - width // 2, 0) :][:width] for fork in forks]
    return "…".join([text[:end], *parts, ""])[:most]


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones, with the nearest of them."""
    by_folded = {option.casefold(): option for option in known}
    nearest = difflib.get_close_matches(str(name).casefold(), by_folded, n=1)
    if nearest:
        return f"There is no {what} '{name}'. Did you mean '{by_folded[nearest[0]]}'?"
    return f"There is no {what} '{name}'. Choose from {quoted(by_folded.values(), most=16) or 'none'}."


def unused(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it is taken."""
    folded = {other.casefold() for other in taken}
    names = (name, *(f"{name} ({number})" for number in range(2, len(folded) + 2)))
    return next(each for each in names if each.casefold() not in folded)


def decimals_for(lower: float, upper: float) -> int:
    """The decimals that an interval supports: about two digits of its width."""
    width = upper - lower
    if not math.isfinite(width) or width <= 0:
        return 3
    return min(max(1 - math.floor(math.log10(width / 2.5)), 0), 12)


def figure(value: float, decimals: int = 3) -> str:
    # Adding 0.0 turns a rounded -0.0 into 0.0.
    return f"{round(value, decimals) + 0.0:,.{decimals}f}" if math.isfinite(value) else "undefined"


def three_digits(value: float) -> str:
    """For a number of any size. Thousands keep all their digits, and four take no comma: it may be a year."""
    if 999.5 <= abs(value) < 1e9:
        return f"{value:.0f}" if abs(value) < 9999.5 else f"{value:,.0f}"
    return f"{value + 0.0:#.3g}".rstrip(".")


def capitalised(phrase: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return phrase[0].upper() + phrase[1:]


def uncapitalised(phrase: str) -> str:
    """For the middle of a sentence."""
    return phrase[0].lower() + phrase[1:]


def cell_value(value: float, digits: int = 5) -> str:
    """A number from the user's table. Four digits take no comma, since they may be a year."""
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e15 else f"{value:.{digits}g}"


def round_number(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten; 1 for a size of 0."""
    if not size > 0:
        return 1.0
    power = math.floor(math.log10(size))
    return min(
        (float(f"{digit}e{power}") for digit in (1, 2, 5, 10)), key=lambda each: abs(math.log(each / size))
    )


def with_article(noun: str) -> str:
    """An abbreviation goes by the name of its first letter."""
    is_spelt_out = len(noun) > 1 and not noun[1].islower()
    return f"{'an' if noun[:1] in ('AEFHILMNORSX' if is_spelt_out else 'aeio') else 'a'} {noun}"


def rounded_decimals(lower: float, upper: float) -> int:
    """For a headline: the fewest at which the interval is still four units wide."""
    width = upper - lower
    return min(max(math.ceil(-math.log10(width / 4)), 0), 12) if math.isfinite(width) and width > 0 else 3


def rounded_with_interval(value: float, lower: float, upper: float, level: float) -> str:
    return with_interval(value, lower, upper, level=level, decimals=rounded_decimals(lower, upper))


def with_interval(
    value: float, lower: float, upper: float, *, level: float = 0.95, decimals: int | None = None
) -> str:
    decimals = decimals_for(lower, upper) if decimals is None else decimals
    if not math.isfinite(upper - lower):
        return figure(value, decimals)
    bounds = f"{figure(lower, decimals)} to {figure(upper, decimals)}"
    return f"{figure(value, decimals)} ({level * 100:g}% CI {bounds})"


def figure_and_range(estimate: float, lower: float, upper: float, *, share: bool = False) -> tuple[str, str]:
    """The figure and its interval, to the digits that the interval supports; a share is in per cent."""
    if not math.isfinite(estimate):
        return "undefined", ""
    factor, unit = (100, "%") if share else (1, "")
    decimals = decimals_for(factor * lower, factor * upper) if upper > lower or not share else 1
    value, low, high = (figure(factor * number, decimals) for number in (estimate, lower, upper))
    return value + unit, f"{low} to {high}{unit}" if math.isfinite(upper - lower) else ""


def percent(share: float) -> str:
    """Whole percentages, with more digits near either end so that nearly all never reads as all."""
    if math.isnan(share):
        return "undefined"
    margin = min(share, 1 - share)
    decimals = 0 if margin < 1e-9 or margin >= 0.095 else min(-math.floor(math.log10(margin)) - 1, 4)
    return f"{round(share * 100, decimals) + 0.0:g}%"


def exact(number: float) -> str:
    """With all its digits, so that a reader who copies a threshold makes the same calls."""
    return np.format_float_positional(number, trim="-")


def p_value_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def rows_needed(rows: float, now: int) -> str:
    """A forecast far beyond the rows at hand says only that they are many."""
    most = 100 * now
    return f"about {rows:,.0f}" if rows <= most else f"over {most:,}"


def duration(seconds: float) -> str:
    """A rough length of time, to follow 'takes'."""
    if seconds < 1:
        return "under a second"
    for unit, size in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * size:
            return f"about {counted(round(seconds / size), unit)}"
    return f"about {counted(round(seconds) if seconds < 12 else 5 * round(seconds / 5), 'second')}"


def memory_size(n_bytes: float) -> str:
    """To two digits, which is all that an estimate supports."""
    unit, size = ("GB", 1e9) if n_bytes >= 1e9 else ("MB", 1e6)
    return f"about {float(f'{n_bytes / size:.2g}'):,g} {unit}"
