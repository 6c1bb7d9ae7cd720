"""What an analysis is made of. All text is plain, and each surface escapes it in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from assess_core.charts.style import Chart
from assess_core.outcomes import Prediction
from assess_core.wording import three_digits

if TYPE_CHECKING:
    from assess_core.study.study import Study as Study
else:
    Study = Any  # A study imports the analyses, so they can know it only as a type.


@dataclass(frozen=True)
class Text:
    content: str
    role: Literal["answer", "heading", "text", "item", "note", "warning", "error"] = "text"
    name: str = ""
    """For a text that a page sets apart from its neighbours."""


def note(content: str) -> Text:
    return Text(content, "note")


@dataclass(frozen=True, eq=False)
class ResultTable:
    name: str
    title: str
    """Also names its sheet in the workbook."""
    numbers: pd.DataFrame
    written: pd.DataFrame | None = None
    """The same for people, to the digits that its intervals support."""
    heading: str = ""
    lesson: str | None = None
    is_headline: bool = False
    """Whether its rows are a few labelled figures with a remark each, which a page shows large."""
    markup: str | None = None
    """Escaped HTML to show in its place."""
    role = "table"

    @property
    def shown(self) -> pd.DataFrame:
        if self.written is not None:
            return self.written
        table = self.numbers.reset_index() if self.numbers.index.name else self.numbers
        table = table.map(lambda value: three_digits(value) if isinstance(value, float) else value, "ignore")
        return table.astype("str").fillna("").rename(columns=lambda name: name.replace("_", " ").capitalize())


class Download(ResultTable):
    """A table that only files and Python get, such as the one behind a chart."""


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    title: str
    draw: Callable[[], Chart]
    """Called only by the surfaces that show it."""
    meaning: str | None = None
    lesson: str | None = None
    """The term whose lesson explains it."""
    role = "figure"


Block = Text | ResultTable | Figure
Blocks = Iterator[Block]
Obstacle = Callable[[Study], str | None]


@dataclass(frozen=True)
class Recipe:
    title: str
    make: Callable[..., Iterable[Block]]
    needs: Prediction
    obstacles: tuple[Obstacle, ...]
    on_request: bool
    refits: bool
    reported_if: Callable[[Study], bool]

    def obstacle(self, study: Study) -> str | None:
        """The first reason why it does not apply."""
        reasons = (reason(study) for reason in self.obstacles)
        return study.data.target.obstacle(self.needs) or next(filter(None, reasons), None)


def analysis(
    title: str,
    *obstacles: Obstacle,
    needs: Prediction = Prediction.ANY,
    on_request: bool = False,
    refits: bool = False,
    reported_if: Callable[[Study], bool] = lambda _: True,
) -> Callable[[Callable[..., Iterable[Block]]], Recipe]:
    """Declare a function of a study, and of any options, that yields blocks.

    It `needs` an outcome that gives such predictions. One that fits many models is `on_request`: it joins a
    study's list only once it has been asked for. One that `refits` a few is in the list from the start, but
    a page makes it in the queue. Where `reported_if` is false, it would only crowd a report.
    """
    return lambda make: Recipe(title, make, needs, obstacles, on_request, refits or on_request, reported_if)


def in_runs(blocks: Iterable[Block]) -> list[tuple[str, Sequence[Any]]]:
    """What is shown, with neighbours of one role together, so that charts can stand side by side."""
    shown = (block for block in blocks if not isinstance(block, Download))
    return [(role, list(run)) for role, run in groupby(shown, lambda block: block.role)]
