"""A study's contributions for new rows, as a table and as reasons in words."""

from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.explanation.contributions import contributions_for
from assess_core.arrays import Floats, Indices
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import is_free_text
from assess_core.data.dataset import Dataset
from assess_core.preparation.matching import Matched
from assess_core.wording import shortened, unused

BASE = "base"
_ROUNDING = 1e-9
_LONGEST_VALUE = 60


def explained_classes(study: Study, predicted: Floats) -> Indices:
    """Of three or more, the class that is flagged, or else the one that each row is called."""
    if predicted.ndim == 2 and not study.makes_calls:
        return study.class_decision.call(predicted)
    return np.full(len(predicted), study.sample.event)


def explained_name(study: Study, predicted: Floats, code: int) -> str:
    target = study.data.target
    name = target.model_output_name if _is_an_event_of_several(study, predicted) else target.prediction_name
    return name(study.sample.form, code)


def explained_values(study: Study, predicted: Floats, code: int) -> Floats:
    if _is_an_event_of_several(study, predicted):
        return study.data.target.risks(predicted, code)
    return predicted[:, code] if predicted.ndim == 2 else predicted


def _is_an_event_of_several(study: Study, predicted: Floats) -> bool:
    return predicted.ndim == 2 and study.makes_calls


def contributions_table(study: Study, inputs: pd.DataFrame, predicted: Floats) -> pd.DataFrame:
    summed = [explained_classes(study, predicted)]
    if _is_an_event_of_several(study, predicted):  # A grade is flagged together with those above it.
        summed = [np.full(len(inputs), code) for code in study.data.target.flagged_with(study.sample.event)]
    parts = np.sum([contributions_for(study.final, inputs, codes, study.runtime) for codes in summed], axis=0)
    parts = (parts.T * study.final.exposures(inputs)).T
    names = [unused(name, study.final.columns) if name == BASE else name for name in study.final.columns]
    return pd.DataFrame(parts, inputs.index, [*names, BASE])


def reason_columns(study: Study, matched: Matched, predicted: Floats) -> dict[str, Any]:
    """For a scored file: what most speaks for each row's call, such as 'age = 22 raises the risk'."""
    if not (count := study.given.reasons):
        return {}
    if not (study.candidate.is_fitted and study.final.columns):
        message = f"There are no reasons, since {study.model} is not fitted to any predictors here."
        matched.findings.append(Finding("no_reasons", "info", message))
        return {}
    parts = contributions_table(study, matched.inputs, predicted).to_numpy()[:, :-1]
    strata = range(max(study.data.target.n_strata, 2))
    subjects = np.array([f"the {explained_name(study, predicted, code)}" for code in strata], object)
    subjects = subjects[explained_classes(study, predicted)]
    sides = _sides_called(study, predicted)
    support = np.abs(parts) if sides is None else parts * sides[:, None]
    every_row, columns = np.arange(len(parts)), {}
    for rank, places in enumerate(np.argsort(-support, axis=1, kind="stable").T[:count], 1):
        facts = np.empty(len(parts), object)
        for place in np.unique(places):
            facts[places == place] = stated(matched.inputs.iloc[places == place, place], study.data)
        words = pd.Series(facts + _verbs(parts[every_row, places]) + subjects, dtype="str")
        columns[f"reason_{rank}"] = words.where(support[every_row, places] > _ROUNDING)
    if sides is not None:
        nothing = "no value" + _verbs(sides) + subjects + " from that of a typical row"
        columns["reason_1"] = columns["reason_1"].fillna(pd.Series(nothing, dtype="str"))
    return columns


def _sides_called(study: Study, predicted: Floats) -> Floats | None:
    """1 where a row gets its call for a high prediction, and -1 for a low one. A number gets no call."""
    if study.makes_calls:
        return np.where(study.decision.call(predicted), 1.0, -1.0)
    return np.ones(len(predicted)) if predicted.ndim == 2 else None


def _verbs(changes: Floats) -> np.ndarray:
    return np.where(changes > 0, " raises ", " lowers ").astype(object)


def stated(column: "pd.Series", data: Dataset) -> list[str]:
    """Each cell with its column's name. Free text is not quoted, since it may say anything of anyone."""
    if is_free_text(data.column(str(column.name))):
        return [
            f"a missing {column.name}" if is_blank else f"the wording of {column.name}"
            for is_blank in column.isna()
        ]

    def written(value: Any) -> str:
        if isinstance(value, pd.Timestamp):
            return str(value.date())
        if not isinstance(value, float):
            return shortened(str(value), _LONGEST_VALUE)
        if abs(value) >= 1e5:
            return np.format_float_positional(value, 0, trim="-")
        return np.format_float_positional(value, 6, fractional=False, trim="-")

    codes, values = pd.factorize(column)
    texts = [*(f"{column.name} = {written(value)}" for value in values), f"a missing {column.name}"]
    return [texts[code] for code in codes]
