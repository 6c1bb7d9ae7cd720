"""How a cohort's predictors and predictions differ from the study's."""

import math

import numpy as np
import pandas as pd

from assess_core.analyses.cohort.drift import PREDICTIONS
from assess_core.analyses.cohort.trial import Trial
from assess_core.cells import as_numbers
from assess_core.data.columns import CategoricalColumn, Column, is_free_text
from assess_core.data.psi import text_lengths
from assess_core.preparation.terms import MISSING
from assess_core.wording import percent, three_digits


def populations(trial: Trial) -> pd.DataFrame:
    """From the column that moved most: psi, change, limit, what is typical of each side, and the SMD."""
    table, data = trial.shifts.set_index("column"), trial.final.data
    described = {
        name: _described(data.column(name), trial.matched.inputs[name]) for name in trial.final.columns
    }
    if PREDICTIONS in table.index:
        described[PREDICTIONS] = _numbers(
            trial.developed.measures.population.predicted, trial.as_judged(trial.values)
        )
    return table.join(pd.DataFrame(described.values(), list(described), ["study", "cohort", "smd"]))


def _described(known: Column, column: "pd.Series") -> tuple[str, str, float]:
    if not isinstance(known, CategoricalColumn):
        return _numbers(known.values, as_numbers(column), are_days=column.dtype.kind == "M")
    if is_free_text(known):  # No text is quoted.
        study, cohort, smd = _numbers(*text_lengths(known, column))
        return f"length: {study}", f"length: {cohort}", smd
    labels = [level or MISSING for level in known.levels]
    before = pd.Series(np.bincount(known.values, minlength=len(labels)), labels).groupby(level=0).sum()
    after = column.astype(object).fillna(MISSING).value_counts()
    before, after = (before / before.sum()).align(after / after.sum(), fill_value=0)
    level = (after - before).abs().round(9).idxmax()
    a, b = after[level], before[level]
    return f"{percent(b)} {level}", f"{percent(a)} {level}", _smd(a - b, a * (1 - a), b * (1 - b))


def _numbers(before: np.ndarray, after: np.ndarray, *, are_days: bool = False) -> tuple[str, str, float]:
    old, new = pd.Series(before), pd.Series(after)

    def typical(values: "pd.Series") -> str:
        gaps = f", {percent(values.isna().mean())} missing" if values.hasnans else ""
        if not values.count():
            return "all missing"
        mean = np.datetime64(int(values.mean()), "D") if are_days else three_digits(values.mean())
        return f"mean {mean} (SD {three_digits(values.std(ddof=0))}{' days' * are_days}){gaps}"

    return typical(old), typical(new), _smd(new.mean() - old.mean(), new.std() ** 2, old.std() ** 2)


def _smd(gap: float, *variances: float) -> float:
    """The standardised mean difference."""
    return gap / math.sqrt(sum(variances) / 2) if sum(variances) > 0 else math.nan
