"""Why one case gets its prediction, and what it would get with other values."""

from collections.abc import Mapping
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, Study, Text, analysis, note
from assess_core.analyses.contents import changes_in_words
from assess_core.analyses.explanation import charts
from assess_core.analyses.explanation.contributions import N_REFERENCES, explainer_of
from assess_core.analyses.explanation.reasons import (
    BASE,
    contributions_table,
    explained_classes,
    explained_name,
    explained_values,
    stated,
)
from assess_core.analyses.obstacles import needs_a_refit, needs_predictors
from assess_core.arrays import Floats
from assess_core.cells import as_label, as_labels
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.outcomes.classes import class_name
from assess_core.outcomes.labels import as_value
from assess_core.wording import capitalised, counted, listed, percent, quoted, three_digits, unknown

_MOST_STEPS = 10


def check_row(data: Dataset, row: int) -> None:
    if not (isinstance(row, Integral) and 1 <= row <= len(data.frame)):
        raise InputError(f"The row must be a whole number from 1 to {len(data.frame):,}, not {row!r}.")


def row_of(data: Dataset, row: int | None = None, id: object = None) -> int:
    """The row that is asked for by its number, from 1, or by its ID. By default it is the first."""
    if id is None:
        check_row(data, row := 1 if row is None else row)
        return row
    if row is not None:
        raise InputError("Give a case's row or its ID, but not both.")
    if not data.identifiers:
        raise InputError("No column has the ID role, so a case can be found only by its row.")
    labels = data.unmended[data.identifiers].apply(as_labels)
    matches = labels.eq(as_label(id))
    if not matches.any(axis=None):
        matches = labels.map(as_value, "ignore").eq(as_value(id))
    rows = np.flatnonzero(matches.any(axis=1)) + 1
    if not len(rows):
        raise InputError(f"No row has the ID {quoted([id])} in {quoted(data.identifiers)}.")
    if len(rows) > 1:
        raise InputError(f"The ID {quoted([id])} is on rows {listed(rows)}. Give the number of one of them.")
    return int(rows[0])


def case_inputs(study: Study, row: int, changes: Mapping[str, Any]) -> pd.DataFrame:
    """One row of the table, counted from 1, with some values changed."""
    frame = study.data.unmended
    if strangers := changes.keys() - {*frame.columns, *study.final.columns}:
        raise InputError(unknown("predictor", min(strangers), study.final.columns))
    own = study.final.match(frame.iloc[[row - 1]].reset_index(drop=True)).inputs
    used = {name: value for name, value in changes.items() if name in own}
    return study.final.match(own.assign(**used), is_mended=True).inputs if used else own


@analysis("One case", needs_a_refit, needs_predictors, on_request=True)
def case(
    study: Study, *, row: int | None = None, id: object = None, changes: Mapping[str, Any] | None = None
) -> Blocks:
    data, changes = study.data, changes or {}
    row = row_of(data, row, id)
    inputs, explainer = case_inputs(study, row, changes), explainer_of(study.final)
    predicted = study.final.predict(inputs)
    parts = contributions_table(study, inputs, predicted).iloc[0]
    facts = pd.Index([stated(inputs[name], data)[0] for name in study.final.columns], name="predictor")
    table = pd.DataFrame({"contribution": parts.to_numpy()[:-1]}, facts).sort_values(
        "contribution", key=abs, ascending=False
    )
    code = int(explained_classes(study, predicted)[0])
    is_share = study.sample.is_probability
    noun = explained_name(study, predicted, code)

    def written(values: Floats) -> str:
        return (percent if is_share else three_digits)(float(explained_values(study, values, code)[0]))

    who = f"row {row:,}" if id is None else f"ID {as_label(id)} (row {row:,})"
    if changes:
        was = written(study.final.predict(case_inputs(study, row, {})))
        yield Text(
            f"For {who}, if {changes_in_words(changes)}, the {noun} would be {written(predicted)}. As it "
            f"stands, it is {was}.",
            "answer",
        )
    else:
        yield Text(f"For {who}, the {noun} is {written(predicted)}.", "answer")
    if idle := [name for name in changes if name not in inputs]:
        yield Text(f"{study.model} does not use {quoted(idle)}, so that change makes no difference.")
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
        else capitalised(noun)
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
