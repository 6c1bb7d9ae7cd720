"""What drives the model, and how each driver acts."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, Study, Text, analysis, note
from assess_core.analyses.explanation import charts
from assess_core.analyses.explanation import effects as ale
from assess_core.analyses.explanation.correlated import STRONG
from assess_core.analyses.explanation.importance import Importances, importances
from assess_core.analyses.obstacles import needs_a_refit, needs_predictors
from assess_core.analyses.writing import colour_of, sentences
from assess_core.data.arguments import names
from assess_core.data.columns import CategoricalColumn, is_free_text
from assess_core.errors import InputError
from assess_core.metrics.types import MetricType
from assess_core.wording import (
    capitalised,
    cell_value,
    counted,
    listed,
    percent,
    quoted,
    three_digits,
    unknown,
)

_MOST_CURVES = 6


def importance_metric(study: Study) -> MetricType:
    """The verdict's, where each row's share of it is known."""
    return study.evidence.metric if study.evidence.metric.influence else study.result.evidence().metric


def ranked_drivers(study: Study) -> Importances:
    return importances(study.result, study.model, importance_metric(study), runtime=study.runtime)


@analysis("What drives the model", needs_a_refit, needs_predictors, on_request=True)
def importance(study: Study) -> Blocks:
    ranking, metric = ranked_drivers(study), importance_metric(study)
    table = ranking.table(study.level)
    clear = [
        f"{group[0]} (with {listed(group[1:], most=3)})" if len(group) > 1 else group[0]
        for group, lower in zip(ranking.groups, table["lower"], strict=True)
        if lower > 0
    ]
    if clear:
        yield Text(f"{study.model} relies most on {listed(clear[:3])}.", "answer")
    else:
        yield Text(f"No single predictor is shown to matter to {study.model}.", "answer")
    yield Text("These are associations, not causes: changing a predictor need not change the outcome.")
    x = f"{'Fall' if metric.higher_is_better else 'Rise'} in {metric.noun} when shuffled"
    yield Figure(
        "permutation_importance",
        "Permutation importance",
        partial(charts.importance_chart, table, colour_of(study), x),
    )
    yield Download("importance", "Importance", table.reset_index())
    has_groups = any(len(group) > 1 for group in ranking.groups)
    n_hidden = len(table) - charts.MOST_BARS
    said = [
        f"Each bar is what the {metric.noun} loses when the predictor is shuffled among {ranking.n_rows:,} "
        f"held-out rows, in {counted(ranking.n_splits, 'split')}, with its {study.level * 100:g}% CI.",
        has_groups
        and f"Predictors joined by + are correlated at {STRONG} or more, and are shuffled together.",
        n_hidden > 0 and f"The table has the other {n_hidden:,}.",
    ]
    yield note(sentences(*said))


@analysis("How each driver acts", needs_a_refit, needs_predictors, on_request=True)
def effects(study: Study, *, columns: Sequence[str] | str = ()) -> Blocks:
    final, data = study.final, study.data
    shown = names(columns) or ranked_drivers(study).predictors[:_MOST_CURVES]
    if strangers := [name for name in shown if name not in final.columns]:
        raise InputError(unknown("predictor", strangers[0], final.columns))
    is_share, event = study.sample.is_probability, study.sample.event
    curves = {name: table for name in shown if len(table := ale.local_effect(final, name, event, is_share))}
    if not curves:
        lack = "no word with a clear effect" if is_free_text(data.column(shown[0])) else "no values"
        raise InputError(f"'{shown[0]}' has {lack}, so there is nothing to draw.")
    subject = data.target.model_output_name(study.sample.form, event)
    lead = max(curves, key=lambda name: _spread(curves[name]))
    yield Text(_described(study, lead, curves[lead], subject, is_share), "answer")
    if study.choices.prevalence and study.decision.corrects:
        yield Text("These chances are at the table's share of events, not at the true prevalence.")
    every = pd.concat(
        [table.astype({"value": "str"}) for table in curves.values()], keys=list(curves), names=["predictor"]
    )
    span = every["prediction"].min(), every["prediction"].max() + 1e-9
    for place, (name, table) in enumerate(curves.items(), 1):
        draw = partial(
            charts.effect_chart, table, name, colour_of(study), capitalised(subject), span, is_share
        )
        yield Figure(f"effect_{place}", name, draw)
    yield Download("effects", "Effects", every.reset_index(level=0).reset_index(drop=True))
    yield note(
        f"Accumulated local effects, on {min(final.data.n_rows, ale.MOST_ROWS):,} rows: each row is moved "
        "only to nearby values, so correlated predictors do not distort the curve. Grey bars and the "
        "shares in brackets show where the rows lie. Curves leave out the outer 1% at each end, and "
        "categories beyond the twelve commonest."
    )
    if any(is_free_text(data.column(name)) for name in curves):
        yield note("For a text, each point is the mean effect of the texts that have the word.")


def _spread(curve: pd.DataFrame) -> float:
    """How far the effect moves a typical row."""
    mean = np.average(curve["prediction"], weights=curve["share"])
    return float(curve["share"] @ (curve["prediction"] - mean).abs())


def _described(study: Study, name: str, curve: pd.DataFrame, subject: str, is_share: bool) -> str:
    write, predicted = percent if is_share else three_digits, curve["prediction"]
    low, high = (curve["value"].iloc[int(place)] for place in (predicted.argmin(), predicted.argmax()))
    if is_free_text(study.data.column(name)):
        low, high = (
            "for a typical text" if each == ale.ANY_TEXT else f"where {name} has {quoted([each])}"
            for each in (low, high)
        )
        return f"The {subject} runs from {write(predicted.min())} {low}, to {write(predicted.max())} {high}."
    if isinstance(study.data.column(name), CategoricalColumn):
        low, high = quoted([low]), quoted([high])
    else:
        low, high = _written(low), _written(high)
    if np.ptp(predicted) < 1e-9:
        return f"The {subject} does not change with {name}."
    return (
        f"The {subject} runs from {write(predicted.min())} where {name} is {low}, to "
        f"{write(predicted.max())} where it is {high}."
    )


def _written(value: float | pd.Timestamp) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value.date())
    return cell_value(value)
