"""Rows that a logistic model is sure of only because the study's few like them were all of one class."""

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.deliver.final import FinalModel
from assess_core.deliver.scoring.matching import Matched
from assess_core.models.candidates import Model
from assess_core.wording import counted

_CERTAIN = 1e-4


def flag_false_certainty(final: FinalModel, matched: Matched, predicted: Floats) -> None:
    """Under separation a coefficient grows without limit, and drowns whatever else is known of the row."""
    model, data = final.candidate, final.result.data
    if not isinstance(model, Model) or model.key != "logistic":
        return
    chances = predicted.reshape(len(predicted), -1)
    is_certain = np.minimum(chances, 1 - chances).min(axis=1) < _CERTAIN
    for name in final.columns if is_certain.any() else ():
        cells = matched.inputs[name]
        for level, n_rows in _lacking_a_class(data.column(name), data.target.codes).items():
            rows = (cells.isna() if level is None else cells == level).to_numpy(bool) & is_certain
            if not rows.any():
                continue
            state = "missing" if level is None else f"'{level}'"
            message = (
                f"'{name}' is {state} in {counted(int(rows.sum()), 'row')}. A class never occurred in the "
                f"study's {counted(n_rows, 'such row')}, so {model.name} rules it out, whatever else is "
                "known. Do not rely on those predictions; Ridge avoids this."
            )
            matched.report("false_certainty", "warning", message, name, rows)
            matched.remark(rows, f"too certain, as {name} is {state}")


def _lacking_a_class(column: Column, classes: np.ndarray) -> dict[str | None, int]:
    """The categories, or the gaps as None, that some class never has; with their numbers of rows."""
    if isinstance(column, CategoricalColumn):
        counts = pd.crosstab(column.values, classes)
        levels = [column.levels[code] for code in np.unique(column.values)]
    else:
        counts = pd.crosstab(np.isnan(column.values), classes).drop(index=False, errors="ignore")
        levels = [None] * len(counts)
    return {level: int(row.sum()) for level, row in zip(levels, counts.to_numpy(), strict=True) if 0 in row}
