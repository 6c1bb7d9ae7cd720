"""What each column of a file of predictions holds."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from assess_core.errors import InputError
from assess_core.wording import counted, listed, quoted, unknown

PREDICTIONS = {
    "probability": "a model's probability of one class",
    "confidence": "the probability of the label beside it",
    "label": "the class that a model predicts",
    "score": "a number on any scale that rises with one class",
    "number": "a model's prediction of a numeric outcome",
}
ROLES = {
    "outcome": "what really happened",
    **PREDICTIONS,
    "case": "says which rows are the same case",
    "fold": "the fold that held the row out",
    "repeat": "the repeat of the cross-validation",
    "model": "names the model of each row",
    "setting": "a tuning setting, each value of which is a model",
    "part": "says which rows are judged, such as the test rows",
    "follow-up": "how long the case was followed",
    "weight": "a sampling weight",
    "other": "an ordinary column, which can be a segment",
}
_WITH_A_VALUE = {
    "probability": "probability of {}",
    "score": "score for {}",
    "part": "part, judging {}",
    "fold": "fold of {} repeats",
    "follow-up": "follow-up to {}",
}
_ONE_AT_MOST = ("outcome", "case", "fold", "repeat", "follow-up", "weight")


@dataclass(frozen=True)
class Use:
    """One column's. As text, it reads 'fold', 'probability of yes' or 'boost: probability of yes'."""

    role: str
    value: str = ""
    """A class, the part that is judged, the count of repeats or the horizon."""
    model: str = ""
    """Empty for a model that takes its name from the file, or from the rows of a long one."""

    def __str__(self) -> str:
        takes_a_value = self.value and self.role in _WITH_A_VALUE
        text = _WITH_A_VALUE[self.role].format(self.value) if takes_a_value else self.role
        return f"{self.model}: {text}" if self.model and self.role in PREDICTIONS else text

    @classmethod
    def from_text(cls, text: object) -> "Use":
        for role in ROLES:
            forms = role + (
                f"|{_WITH_A_VALUE[role].format('(?P<value>.+)')}" if role in _WITH_A_VALUE else ""
            )
            if match := re.fullmatch(rf"(?s)(?:(?P<model>.*?): +)?(?:{forms})", str(text).strip()):
                return cls(role, **match.groupdict(""))
        raise InputError(
            f"A column cannot hold '{text}'. Write one of {quoted(ROLES, most=len(ROLES))}, with any model "
            "and class as in 'boost: probability of yes'."
        )


def _following(own: Mapping[str, Use], column: str, new: Use) -> dict[str, Use]:
    """A class that is given to one of a model's columns is taken from another, which gets the old one."""
    old = own[column]
    swapped = (name for name, use in own.items() if name != column and use.value and use.value == new.value)
    return {name: replace(own[name], value=old.value) for name in swapped if new.model == old.model}


@dataclass(frozen=True)
class Question:
    """Two readings of a file that would give different figures."""

    text: str
    answers: Mapping[str, Mapping[str, str]]
    """What each answer adds to the layout. The likeliest comes first."""


class UnclearLayoutError(InputError):
    def __init__(self, question: Question, file: str) -> None:
        self.question, self.file = question, file
        super().__init__(self.asking(lambda uses: f"layout={dict(uses)!r}"))

    def asking(self, written: Callable[[Mapping[str, str]], str]) -> str:
        ways = (f"\n  {answer}: {written(uses)}" for answer, uses in self.question.answers.items())
        return f"{self.file}: {self.question.text} Give one of these answers.{''.join(ways)}"


@dataclass(frozen=True)
class Layout:
    uses: Mapping[str, Use]
    """By column. One that is not here is an ordinary column."""

    @classmethod
    def from_text(
        cls, given: Mapping[str, str] | None, columns: Iterable[str], *, is_of_one_file: bool = True
    ) -> "Layout":
        if not isinstance(given, Mapping | None):
            raise InputError("The layout gives what each column holds, as in {'p1': 'probability of yes'}.")
        layout = cls({str(column): Use.from_text(text) for column, text in (given or {}).items()})
        known = list(columns)
        if strangers := [column for column in layout.uses if column not in known]:
            raise InputError(unknown("column", strangers[0], known))
        counts = Counter(use.role for use in layout.uses.values())
        if twice := [role for role in _ONE_AT_MOST if is_of_one_file and counts[role] > 1]:
            raise InputError(
                f"Only one column can be the {twice[0]}: {quoted(layout.columns(twice[0]))} are."
            )
        return layout

    @staticmethod
    def corrected(given: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
        """A role that only one column can have passes to the new one."""
        moved = {Use.from_text(text).role for text in changes.values()} & set(_ONE_AT_MOST)
        kept = {name: text for name, text in given.items() if Use.from_text(text).role not in moved}
        return kept | dict(changes)

    def changing(self, changes: Mapping[str, Use]) -> dict[str, str]:
        """With the other columns of the models concerned, which would else be read afresh without them."""
        touched = [own for own in self.models.values() if own.keys() & changes.keys()]
        uses = {name: use for own in touched for name, use in own.items()} | dict(changes)
        for own in touched:
            for name in own.keys() & changes.keys():
                uses |= _following(own, name, changes[name])
        return Layout(uses).as_text()

    def as_text(self) -> dict[str, str]:
        return {column: str(use) for column, use in self.uses.items()}

    def columns(self, *roles: str) -> list[str]:
        return [column for column, use in self.uses.items() if use.role in roles]

    def column(self, role: str) -> str | None:
        return next(iter(self.columns(role)), None)

    @property
    def models(self) -> dict[str, dict[str, Use]]:
        """The columns of each."""
        models: dict[str, dict[str, Use]] = {}
        for column in self.columns(*PREDICTIONS):
            models.setdefault(self.uses[column].model, {})[column] = self.uses[column]
        return models

    def describe(self, models: list[str]) -> str:
        """`models` are the names that the file's models come to have."""
        said = f"the predictions of {counted(len(models), 'model')} ({listed(models, most=5)})"
        said += f" for '{outcome}'" if (outcome := self.column("outcome")) else ""
        if folds := self.columns("repeat", "fold"):
            said += f", held out by {quoted(folds)}"
        if parts := [f"'{column}' is '{self.uses[column].value}'" for column in self.columns("part")]:
            said += f", in the rows where {listed(parts)}"
        return said


def layout_in_words(file: str, layout: Mapping[str, str]) -> str:
    uses = (f"'{column}' ({use})" for column, use in layout.items() if use != "other")
    return f"{file} was read as {listed(uses, most=24)}."
