"""What each column of a model's input stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

MISSING = "(missing)"
POOLED = "(rarer categories)"


@dataclass(frozen=True)
class Term:
    column: str
    level: str | None = None
    """None for a number itself."""
    mean: float = 0
    scale: float = 1
    reference: str | None = None
    """For the indicator of a level: the level that it is compared with."""
    effects: Mapping[str, float] | None = field(default=None, compare=False)
    """For a column of a large category's effects: each level's value in it."""
    words: Mapping[str, float] | None = field(default=None, compare=False)
    """For the score of a text: the weight of each word, or other piece."""


def terms_of(step: Any) -> list[Term]:
    """For the "prepare" step of a pipeline, in the order of its output."""
    return list(step.func.terms)
