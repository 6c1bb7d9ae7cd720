"""What each column of a fitted encoder's output stands for."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

MISSING = "(missing)"
_POOLED = "(rarer categories)"


@dataclass(frozen=True)
class Term:
    column: str
    level: str | None = None
    """None for a number itself."""
    mean: float = 0
    scale: float = 1
    is_category: bool = False


def terms_of(encoder: Any) -> list[Term]:
    """For the "prepare" step of a pipeline, in the order of its output."""
    steps = {name: (step, columns) for name, step, columns in encoder.transformers_}
    (numbers, numeric), (categories, categorical) = steps["numbers"], steps["categories"]
    if "gaps" not in steps:  # One column for each predictor.
        return [Term(name) for name in numeric] + [Term(name, is_category=True) for name in categorical]
    terms = []
    if numeric:
        scaler = numbers[-1]
        terms += [
            Term(name, None, *moments)
            for name, *moments in zip(numeric, scaler.mean_, scaler.scale_, strict=True)
        ]
        terms += [Term(numeric[place], MISSING) for place in steps["gaps"][0].features_]
    for place, name in enumerate(categorical):
        pooled = categories.infrequent_categories_[place]
        left_out = set() if pooled is None else set(map(_label, pooled))
        if categories.drop_idx_ is not None:
            left_out.add(_label(categories.drop[place]))
        levels = [level for level in map(_label, categories.categories_[place]) if level not in left_out]
        terms += [
            Term(name, level, is_category=True) for level in [*levels, *[_POOLED] * (pooled is not None)]
        ]
    return terms


def _label(level: Any) -> str:
    return MISSING if pd.isna(level) else str(level)
