"""One analysis of a study, as Python and a notebook see it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from assess_core.analyses.blocks import Block, Figure, ResultTable, Text
from assess_core.reading.export import with_labels
from assess_core.report.html import notebook_html


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    name: str
    title: str
    blocks: tuple[Block, ...]
    subject: str = ""
    """Where a study has several of its kind, what tells it from the others, such as a column's name."""

    @property
    def text(self) -> str:
        texts = (block for block in self.blocks if isinstance(block, Text) and block.content)
        return " ".join(f"{text.content}:" if text.role == "heading" else text.content for text in texts)

    @property
    def answer(self) -> str:
        """Its opening sentences. Internal."""
        return replace(self, blocks=tuple(takewhile(lambda block: isinstance(block, Text), self.blocks))).text

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """With unrounded figures."""
        return {block.name: block.numbers.copy() for block in self.blocks if isinstance(block, ResultTable)}

    @cached_property
    def figures(self) -> dict[str, go.Figure]:
        """Copies with a title and a background, which a page or a report would supply."""
        return {
            block.name: block.draw().standing_alone(block.title)
            for block in self.blocks
            if isinstance(block, Figure)
        }

    @property
    def as_json(self) -> dict[str, Any]:
        tables = {name: with_labels(table).to_dict("records") for name, table in self.tables.items()}
        return {"title": self.title, "text": self.text, "tables": tables}

    def __repr__(self) -> str:
        return f"{self.title}. {self.text}"

    def _repr_html_(self) -> str:
        return notebook_html([(self.title, self.blocks)])

    def _ipython_display_(self) -> None:
        """The charts go through Plotly's own renderer, which suits whatever notebook is in use."""
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        display(*self.figures.values())
