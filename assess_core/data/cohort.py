"""A second file, on which a study's frozen model is judged."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Cohort:
    name: str
    frame: pd.DataFrame
    """As it was read. The study's mends are made when it is judged."""
    notes: tuple[str, ...] = ()
    """On how it was read."""
