"""Why one case gets its prediction, and what it would get with other values."""

from collections.abc import Mapping
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, Study, Text, analysis, note
from assess_core.analyses.explanation import charts
from assess_core.analyses.explanation.contributions import N_REFERENCES, explainer_of
from assess_core.analyses.explanation.model_words import needs_a_refit, needs_predictors
from assess_core.analyses.explanation.reasons import BASE, contributions_table, explained_classes, stated
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.outcomes.classes import class_name
from assess_core.wording import counted, listed, percent, three_digits, unknown

_MOST_STEPS = 10


def check_row(data: Dataset, row: int) -> None:
    if not (isinstance(row, Integral) and 1 <= row <= len(data.frame)):
        raise InputError(f"The row must be a whole number from 1 to {len(data.frame):,}, not {row!r}.")


def case_inputs(study: Study, row: int, changes: Mapping[str, Any]) -> pd.DataFrame:
    """One row of the table, counted from 1, with some values changed."""
    frame, columns = study.data.unmended, study.final.columns
    check_row(study.data, row)
    if strangers := changes.keys() - {*columns, study.data.roles.exposure}:
        raise InputError(unknown("predictor", min(strangers), columns))
    own = study.final.match(frame.iloc[[row - 1]].reset_index(drop=True)).inputs
    return study.final.match(own.assign(**changes), is_mended=True).inputs if changes else own


@analysis("One case", needs_a_refit, needs_predictors, on_request=True)
def case(study: Study, *, row: int = 1, changes: Mapping[str, Any] | None = None) -> Blocks:
    inputs, data, explainer = case_inputs(study, row, changes or {}), study.data, explainer_of(study.final)
    predicted = study.final.predict(inputs)
    parts = contributions_table(study, inputs, predicted).iloc[0]
    facts = pd.Index([stated(inputs[name])[0] for name in study.final.columns], name="predictor")
    table = pd.DataFrame({"contribution": parts.to_numpy()[:-1]}, facts).sort_values(
        "contribution", key=abs, ascending=False
    )
    code = int(explained_classes(study, predicted)[0])
    is_share = study.sample.is_probability
    noun = data.target.prediction_name(study.sample.form, code)

    def written(values: np.ndarray) -> str:
        return (percent if is_share else three_digits)(
            float(values[0, code] if values.ndim == 2 else values[0])
        )

    was = (
        f", against {written(study.final.predict(case_inputs(study, row, {})))} as it stands"
        if changes
        else ""
    )
    yield Text(
        f"For row {row:,}{' with these changes' if changes else ''}, the {noun} is "
        f"{written(predicted)}{was}.",
        "answer",
    )
    if study.choices.prevalence and study.decision.corrects and code == study.sample.event:
        corrected, prevalence = study.decision.corrected(predicted)[0], study.decision.prevalence
        yield Text(f"At the true prevalence of {percent(prevalence)}, it is {percent(corrected)}.")
    pushes = (
        ("raised", table.index[table["contribution"] > 1e-9][:2]),
        ("lowered", table.index[table["contribution"] < -1e-9][:2]),
    )
    yield Text(" ".join(f"It is {verb} most by {listed(causes)}." for verb, causes in pushes if len(causes)))
    findings = study.final.match(inputs, is_mended=True).findings
    yield from (Text(each.message, "warning") for each in findings if each.code == "out_of_range")
    steps = table.head(_MOST_STEPS).copy()
    if len(table) > _MOST_STEPS:
        steps.loc[counted(len(table) - _MOST_STEPS, "other")] = table["contribution"].iloc[_MOST_STEPS:].sum()
    x = (
        f"Log odds of {class_name(data.outcome, study.decision.event)}"
        if explainer.is_log_odds
        else noun[0].upper() + noun[1:]
    )
    yield Figure(
        "waterfall",
        "From a typical prediction to this one",
        partial(charts.waterfall_chart, steps, parts[BASE], x),
    )
    yield Download(
        "contributions",
        "Contributions",
        pd.concat([table, pd.DataFrame({"contribution": [parts[BASE]]}, [BASE])]).rename_axis("predictor"),
    )
    how = (
        "are exact"
        if explainer.is_exact
        else f"are Shapley values, estimated against {N_REFERENCES} typical rows"
    )
    yield note(f"The contributions {how}, and add up to the final model's prediction.")
