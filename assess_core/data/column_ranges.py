"""Columns as a user types them: names, ranges such as v1-v61, and patterns such as score_*."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from assess_core.errors import InputError
from assess_core.wording import unknown


def expand_ranges(text: str, columns: Iterable[str]) -> list[str]:
    """The columns named in text such as 'age, v1-v61, score_*', in the order given and without repeats.

    Entries are set apart by commas, semicolons, line breaks or spaces. A range takes every column from one
    to the other, as they stand in the table. A column's own name always wins over any other reading.
    """
    names = list(columns)
    entries = _entries(text, r"[,;\t\r\n]", names)
    return list(dict.fromkeys(name for entry in entries for name in _expand(entry, names)))


def _entries(text: str, separator: str, names: list[str]) -> Iterator[str]:
    """A name may itself hold the separator, so the longest run of pieces that is a name comes first."""
    pieces, known, start = re.split(f"({separator})", text), set(names), 0
    reach = 2 * max((len(re.findall(separator, name)) for name in names), default=0) + 1
    while start < len(pieces):
        ends = range(min(start + reach, len(pieces)), start, -2)
        end = next((end for end in ends if "".join(pieces[start:end]).strip() in known), start + 1)
        if entry := "".join(pieces[start:end]).strip():
            yield entry
        start = end + 1


def _expand(entry: str, names: list[str]) -> list[str]:
    def find(typed: str) -> int | None:
        typed = typed.strip().strip("'\"")
        alike = [place for place, name in enumerate(names) if name.casefold() == typed.casefold()]
        return names.index(typed) if typed in names else alike[0] if len(alike) == 1 else None

    if entry in names:
        return [entry]
    if (place := find(entry)) is not None:
        return [names[place]]
    misspelt = entry
    for mark in re.finditer(r"[-–:]|\.\.| to ", entry):
        left, right = entry[: mark.start()].strip(), entry[mark.end() :].strip()
        first, last = find(left), find(right)
        if last is None and right.isdecimal():
            last = find(left.rstrip("0123456789") + right)
        if first is not None and last is not None:
            return names[min(first, last) : max(first, last) + 1]
        if (first, last) != (None, None) and left and right:
            misspelt = left if first is None else right
    if entry.count("*") == 1:
        head, tail = entry.casefold().split("*")
        if matches := [
            name for name in names if name.casefold().startswith(head) and name.casefold().endswith(tail)
        ]:
            return matches
    # Lines that are pasted into a one-line box arrive set apart by spaces.
    words = list(_entries(entry, " ", names))
    if len(words) > 1:
        if misspelt == entry and any(find(word) is not None for word in words):
            return [name for word in words for name in _expand(word, names)]
        with suppress(InputError):
            return [name for word in words for name in _expand(word, names)]
    raise InputError(unknown("column", misspelt, names))
