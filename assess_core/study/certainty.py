"""Rows that a regression is sure of only because the study's few like them all had one outcome."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.data.dataset import Dataset
from assess_core.inference.model_run import ModelRun
from assess_core.memory import remembered
from assess_core.models.candidates import Candidate
from assess_core.wording import counted, listed

_CERTAIN = 1e-4


@dataclass(frozen=True, eq=False)
class Certainty:
    column: str
    state: str
    rows: Mask
    message: str


def certainties(
    model: Candidate, data: Dataset, inputs: pd.DataFrame, predicted: Floats
) -> Iterator[Certainty]:
    """Under separation a coefficient grows without limit, and drowns whatever else is known of the row."""
    if not model.traits.has_likelihood:
        return
    is_certain, what = data.target.is_all_but_certain(predicted, _CERTAIN), data.target.what_is_ruled_out
    if not is_certain.any():
        return
    for name in model.columns or ():
        for level, n_rows in _lacking_a_class(data.column(name), data.target.codes).items():
            cells = inputs[name].isna() if level is None else inputs[name].astype("str") == level
            if (rows := cells.to_numpy(bool) & is_certain).any():
                state = "missing" if level is None else f"'{level}'"
                message = (
                    f"'{name}' is {state} in {counted(int(rows.sum()), 'row')}. {what.capitalize()} never "
                    f"occurred in the study's {counted(n_rows, 'such row')}, so {model.name} rules it out, "
                    "whatever else is known. Do not rely on those predictions; Ridge avoids this."
                )
                yield Certainty(name, state, rows, message)


@remembered(1)
def false_certainty(held_out: ModelRun) -> list[str]:
    """What scoring would say of rows like the study's own."""
    model, data = held_out.candidate, held_out.plan.data
    certain = list(certainties(model, data, data.frame.iloc[data.rows], held_out.predictions.apparent))
    if not certain:
        return []
    n_rows = int(np.any([each.rows for each in certain], axis=0).sum())
    where = listed((f"'{each.column}' is {each.state}" for each in certain), most=3, last="or")
    return [
        f"{model.name} rules out {data.target.what_is_ruled_out} wherever {where}, only because no such row "
        f"of the study had it. Do not rely on its {data.target.predictions_name} for such rows "
        f"({n_rows:,} of {data.n_rows:,} here). Ridge avoids it."
    ]


def _lacking_a_class(column: Column, classes: np.ndarray) -> dict[str | None, int]:
    """The categories, or the gaps as None, that some class never has; with their numbers of rows."""
    if isinstance(column, CategoricalColumn):
        counts = pd.crosstab(column.values, classes)
        levels = [column.levels[code] for code in np.unique(column.values)]
    else:
        counts = pd.crosstab(np.isnan(column.values), classes).drop(index=False, errors="ignore")
        levels = [None] * len(counts)
    return {level: int(row.sum()) for level, row in zip(levels, counts.to_numpy(), strict=True) if 0 in row}
