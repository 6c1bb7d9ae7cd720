"""An encoder's columns, each as a function of one predictor, for whatever writes a model out."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from assess_core.arrays import Floats
from assess_core.preparation.encoders import Codes, Indicators


@dataclass(frozen=True)
class Scaled:
    """A number less its origin, over its scale."""

    column: str
    origin: float
    scale: float
    if_blank: float
    """NaN where the model takes a gap as it is."""


@dataclass(frozen=True, eq=False)
class Listed:
    """A value for each level, then for a blank, then for anything else. A number has no levels."""

    column: str
    levels: tuple[str, ...]
    values: Floats


Feature = Scaled | Listed


def features_of(encoder: Codes) -> list[Feature]:
    """In the order of its output. The values are the encoder's own, read off rows that hold each level."""
    assert not encoder.texts, "A text is no function that can be listed."
    n_numeric, categories = len(encoder.numeric), encoder.categories
    n_rows = max((len(each.places) for each in categories), default=2)
    numbers = np.tile(encoder.means, (n_rows, 1))
    numbers[0] = np.nan
    matrix = encoder.matrix(numbers, [np.arange(n_rows) % len(each.places) for each in categories], [])
    units = zip(encoder.numeric, encoder.origins, encoder.scales, matrix[0], strict=False)
    features: list[Feature] = [Scaled(name, float(at), float(by), float(gap)) for name, at, by, gap in units]
    levels = {each.name: each.levels for each in categories}
    sources = [term.column for term in encoder.terms[n_numeric:]]
    gaps = set(compress(encoder.numeric, encoder.has_gaps)) if isinstance(encoder, Indicators) else set()
    for place, name in enumerate(sources, n_numeric):
        own = () if name in gaps else levels[name]
        features.append(Listed(name, own, matrix[: len(own) + 2, place]))
    return features
