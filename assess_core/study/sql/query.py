"""A SELECT that is built in stages, and how each database spells its parts. All quoting happens here."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from assess_core.errors import InputError

_TERMS_TOGETHER = 40
"""SQLite and DuckDB nest a sum one level for each term, and allow 1,000 levels."""
_MOST_COLUMNS = 1600
"""PostgreSQL allows 1,664 in one SELECT."""
_LARGEST_EXPONENT = 300
"""PostgreSQL raises an error on an overflow or an underflow."""
ROUNDING = 1e-12
"""Values this close are a tie, since a database may round the last digit another way."""


class NotWritable(InputError):
    """Its message follows the model's name."""


@dataclass(frozen=True)
class Dialect:
    label: str
    real: str
    """The type of a double."""
    character: str
    least: str
    greatest: str
    days: str
    """From a date to the days since 1970."""
    month: str = "EXTRACT(MONTH FROM DATE '1970-01-01' + {0})"
    day_of_the_year: str = "EXTRACT(DOY FROM DATE '1970-01-01' + {0})"
    """Both are from the whole days since 1970."""
    as_real: str = "CAST({0} AS {real})"
    exponent: str = ""
    """Without one, DuckDB takes a number with a point for a fixed decimal."""
    escaped: str = ""
    """PostgreSQL can be set to read backslashes either way, except in a string that is marked."""


DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        "REAL",
        "CHAR",
        "MIN",
        "MAX",
        "(JULIANDAY({0}) - 2440587.5)",
        month="CAST(STRFTIME('%m', {0} + 2440588) AS INTEGER)",
        day_of_the_year="CAST(STRFTIME('%j', {0} + 2440588) AS INTEGER)",
        # Its CAST makes 0 of any text. A bad JSON path is the one way to raise an error with a message.
        as_real="CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) WHEN TRIM({0}) <> '' "
        "THEN JSON_EXTRACT('0', {complaint} || {0}) END",
    ),
    "duckdb": Dialect(
        "DuckDB",
        "DOUBLE",
        "CHR",
        "LEAST",
        "GREATEST",
        "(EPOCH(CAST({0} AS TIMESTAMP)) / 86400)",
        exponent="e0",
    ),
    "postgresql": Dialect(
        "PostgreSQL",
        "DOUBLE PRECISION",
        "CHR",
        "LEAST",
        "GREATEST",
        "(EXTRACT(EPOCH FROM CAST({0} AS TIMESTAMP)) / 86400)",
        escaped="E",
    ),
}


def name(text: str) -> str:
    return '"' + _without_nul(text).replace('"', '""') + '"'


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise NotWritable("has a name or a label with the character NUL, which SQL cannot hold")
    return text


def case(ways: Iterable[tuple[str, str]], otherwise: str = "NULL") -> str:
    whens = " ".join(f"WHEN {condition} THEN {value}" for condition, value in ways)
    ending = "" if otherwise == "NULL" else f" ELSE {otherwise}"
    return f"CASE {whens}{ending} END" if whens else otherwise


def total(terms: Sequence[str]) -> str:
    while len(terms) > _TERMS_TOGETHER:
        terms = [
            f"({total(terms[at : at + _TERMS_TOGETHER])})" for at in range(0, len(terms), _TERMS_TOGETHER)
        ]
    return "\n      + ".join(terms)


@dataclass(eq=False)
class Query:
    """Each stage passes on the kept columns, and whichever of its own a later stage reads."""

    dialect: Dialect
    table: str
    kept: Sequence[str]
    stages: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    _taken: set[str] = field(default_factory=set)

    def text(self, value: str) -> str:
        quoted = "'" + _without_nul(value).replace("'", "''") + "'"
        is_escaped = self.dialect.escaped and "\\" in value
        return self.dialect.escaped + quoted.replace("\\", "\\\\") if is_escaped else quoted

    def number(self, value: float) -> str:
        written = repr(float(value))
        written += "" if "e" in written else self.dialect.exponent
        return f"({written})" if written.startswith("-") else written

    def real(self, value: str) -> str:
        return f"CAST({value} AS {self.dialect.real})"

    def among(self, value: str, labels: Iterable[str]) -> str:
        return f"{value} IN ({', '.join(map(self.text, labels))})"

    def clipped(self, value: str, low: float, high: float) -> str:
        return (
            f"{self.dialect.least}({self.dialect.greatest}({value}, {self.number(low)}), {self.number(high)})"
        )

    def exp(self, value: str) -> str:
        return f"EXP({self.clipped(value, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)})"

    def expit(self, value: str) -> str:
        return f"1 / (1 + {self.exp(f'-({value})')})"

    def source(self, column: str) -> str:
        """With the table's alias, since SQLite would take an unknown quoted name for text."""
        return f"source.{name(column)}"

    def stage(self, title: str, values: Mapping[str, str]) -> dict[str, str]:
        """Work these out once, and give for each the name by which later stages read it."""
        aliases = {key: name(self._unused(key)) for key in values}
        if values:
            self.stages.append((self._unused(title), {aliases[key]: value for key, value in values.items()}))
        return aliases

    def numbered_stage(self, title: str, noun: str, values: Iterable[str]) -> list[str]:
        numbered = {f"{noun} {place}": value for place, value in enumerate(values, 1)}
        return list(self.stage(title, numbered).values())

    def _unused(self, words: str) -> str:
        """Short and plain, so that no database cuts it or takes it for another."""
        stem = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")[:40] or "value"
        taken = self._taken | {each.lower() for each in (*self.kept, *self.table.split("."))}
        numbered = (f"{stem}_{number}" for number in count(2))
        found = next(each for each in chain([stem], numbered) if each not in taken)
        self._taken.add(found)
        return found

    def select(self, outputs: Mapping[str, str], remarks: Iterable[str]) -> str:
        kept, earlier, parts = [name(each) for each in self.kept], list[str](), []
        origin = ".".join(map(name, self.table.split("."))) + " AS source"
        passed = [f"{self.source(each)} AS {name(each)}" for each in self.kept]
        for (title, values), wanted in zip(self.stages, self._read_later(outputs), strict=True):
            own = {alias: value for alias, value in values.items() if alias in wanted}
            earlier = [alias for alias in earlier if alias in wanted]
            if len(kept) + len(earlier) + len(own) > _MOST_COLUMNS:
                raise NotWritable(
                    f"has more than {_MOST_COLUMNS:,} columns, which is too many for a database"
                )
            # Without MATERIALIZED, a database would copy a stage's formulas into every place that reads them.
            parts.append(
                f"{name(title)} AS MATERIALIZED (\n{_select([*passed, *earlier], own, origin, '  ')}\n)"
            )
            origin, passed, earlier = name(title), kept, [*earlier, *own]
        last = _select(kept, {name(key): value for key, value in outputs.items()}, origin, "")
        return "\n".join([*map(_comment, remarks), "WITH " + ",\n".join(parts), last]) + "\n"

    def _read_later(self, outputs: Mapping[str, str]) -> list[set[str]]:
        """For each stage, the names that the stages after it still need."""
        wanted = [_aliases_in(outputs.values())]
        for _, values in reversed(self.stages[1:]):
            used = (value for alias, value in values.items() if alias in wanted[0])
            wanted.insert(0, wanted[0] | _aliases_in(used))
        return wanted


def _comment(text: str) -> str:
    """A line break in a name must not end it."""
    return "-- " + "".join(letter if letter.isprintable() else " " for letter in text)


def _aliases_in(values: Iterable[str]) -> set[str]:
    """A label that looks like one only keeps a column that was not needed."""
    return {alias for value in values for alias in re.findall(r'(?=("[a-z0-9_]+"))', value)}


def _select(passed: Sequence[str], own: Mapping[str, str], origin: str, indent: str) -> str:
    lines = [", ".join(passed)] if passed else []
    lines += (f"{value} AS {alias}" for alias, value in own.items())
    return f"{indent}SELECT\n{indent}  " + f",\n{indent}  ".join(lines or ["1"]) + f"\n{indent}FROM {origin}"
