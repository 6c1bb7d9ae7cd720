"""A study's contributions for new rows, as a table and as reasons in words."""

from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.explanation.contributions import contributions_for
from assess_core.arrays import Floats, Indices
from assess_core.data.checks.finding import Finding
from assess_core.preparation.matching import Matched
from assess_core.wording import shortened, unused

BASE = "base"
_ROUNDING = 1e-9
_LONGEST_VALUE = 60


def explained_classes(study: Study, predicted: Floats) -> Indices:
    """Of three or more, the class that was chosen to be flagged, or else each row's likeliest."""
    if predicted.ndim == 2 and not study.given.event:
        return np.asarray(predicted.argmax(axis=1))
    return np.full(len(predicted), study.sample.event)


def contributions_table(study: Study, inputs: pd.DataFrame, predicted: Floats) -> pd.DataFrame:
    parts = contributions_for(study.final, inputs, explained_classes(study, predicted), study.runtime)
    parts = (parts.T * study.final.exposures(inputs)).T
    names = [unused(name, study.final.columns) if name == BASE else name for name in study.final.columns]
    return pd.DataFrame(parts, inputs.index, [*names, BASE])


def reason_columns(study: Study, matched: Matched, predicted: Floats) -> dict[str, Any]:
    """For a scored file: each row's largest contributions, such as 'months = 48 raises the chance of bad'."""
    if not (count := study.given.reasons):
        return {}
    if not (study.candidate.is_fitted and study.final.columns):
        message = f"There are no reasons, since {study.model} is not fitted to any predictors here."
        matched.findings.append(Finding("no_reasons", "info", message))
        return {}
    parts, data = contributions_table(study, matched.inputs, predicted).to_numpy()[:, :-1], study.data
    strata = range(max(data.target.n_strata, 2))
    subjects = np.array(
        [f"the {data.target.prediction_name(study.sample.form, at)}" for at in strata], object
    )
    subjects, columns = subjects[explained_classes(study, predicted)], {}
    for rank, places in enumerate(np.argsort(-np.abs(parts), axis=1, kind="stable").T[:count], 1):
        sizes, facts = parts[np.arange(len(parts)), places], np.empty(len(parts), object)
        for place in np.unique(places):
            facts[places == place] = stated(matched.inputs.iloc[places == place, place])
        words = facts + np.where(sizes > 0, " raises ", " lowers ").astype(object) + subjects
        columns[f"reason_{rank}"] = pd.Series(words, dtype="str").where(np.abs(sizes) > _ROUNDING)
    return columns


def stated(column: "pd.Series") -> list[str]:
    """Each cell with its column's name."""

    def written(value: Any) -> str:
        if isinstance(value, pd.Timestamp):
            return str(value.date())
        return (
            np.format_float_positional(
                value, 0 if abs(value) >= 1e5 else 6, fractional=abs(value) >= 1e5, trim="-"
            )
            if isinstance(value, float)
            else shortened(str(value), _LONGEST_VALUE)
        )

    codes, values = pd.factorize(column)
    texts = [*(f"{column.name} = {written(value)}" for value in values), f"a missing {column.name}"]
    return [texts[code] for code in codes]
