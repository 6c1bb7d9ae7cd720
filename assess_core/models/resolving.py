"""Checking candidates against a table, and spelling out each model's columns."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from assess_core.data.arguments import names
from assess_core.data.dataset import Dataset
from assess_core.data.series import has_a_trend, series_columns
from assess_core.errors import InputError
from assess_core.models.candidates import MEMBERS, Candidate, Model, Ready, as_candidates
from assess_core.models.catalogue import CATALOGUE, suited_to
from assess_core.models.default import blended_keys
from assess_core.outcomes import Prediction
from assess_core.wording import counted, listed, quoted, unknown


def resolve(models: Iterable[Any], data: Dataset, *, is_forward: bool = False) -> tuple[Candidate, ...]:
    """Candidates checked against the data, each Model with its columns spelt out."""
    candidates = as_candidates(models)
    if not candidates:
        raise InputError("There is nothing to assess. Choose at least one model or score.")
    if repeated := [name for name, count in Counter(item.name for item in candidates).items() if count > 1]:
        raise InputError(f"More than one model is called {quoted(repeated)}. Give each its own name.")
    scored = {column for item in candidates if isinstance(item, Ready) for column in item.columns}
    predictors = usual_columns(data, scored, is_forward=is_forward)
    return tuple(
        item if isinstance(item, Ready) else _resolved(item, data, predictors) for item in candidates
    )


def usual_columns(data: Dataset, scored: Collection[str], *, is_forward: bool) -> tuple[str, ...]:
    """Those of a model that names none. Only forward in time is the date itself a fair predictor."""
    trend = [str(data.roles.time)] if is_forward and has_a_trend(data) else []
    return tuple(name for name in (*data.predictors, *trend) if name not in scored)


def _resolved(model: Model, data: Dataset, predictors: tuple[str, ...]) -> Model:
    if not data.target.offers(model.traits.needs):
        keys = listed((other.key for other in suited_to(data)), most=len(CATALOGUE))
        raise InputError(f"'{model.key}' cannot predict {data.target.label}. These can: {keys}.")
    if lacking := model.traits.lacks(data):
        raise InputError(f"'{model.key}' needs {lacking}.")
    if model.traits.is_blend:
        model = replace(model, tune=False, params={**model.params, MEMBERS: _members(model, data)})
    if obstacle := model.library_obstacle:
        raise InputError(obstacle)
    if model.log_outcome:
        data.target.require(Prediction.NUMBER, f"log_outcome=True, which '{model.name}' has,")
    if model.log_outcome and (n_bad := int((data.target.values <= 0).sum())):
        raise InputError(
            f"'{data.outcome}' is zero or negative in {counted(n_bad, 'row')}, so it has no logarithm for "
            f"'{model.name}'. Fit that model on the outcome as it is, or leave those rows out."
        )
    if model.traits.ignores_predictors:
        return replace(model, columns=(), select=None, log_outcome=False)
    if model.traits.is_naive:
        series = (str(data.roles.time), *(series_columns(data) or ()))
        return replace(model, columns=series, select=None, log_outcome=False)
    columns = predictors if model.columns is None else _with_parts(model.columns, data)
    data.require(columns)
    if data.outcome in columns:
        raise InputError(f"'{data.outcome}' is the outcome, so '{model.name}' cannot use it as a predictor.")
    if timing := [name for name in columns if name in data.timing_columns]:
        raise InputError(
            f"{quoted(timing)} says how long a row was followed, so '{model.name}' cannot use it."
        )
    if not columns:
        aside = [f"'{name}' {reason}" for name, reason in data.set_aside_columns.items()]
        cause = f" ({listed(aside, most=3)})" if aside else ""
        raise InputError(f"'{model.name}' has no predictors{cause}. Give it at least one column.")
    return replace(model, columns=columns)


def _with_parts(columns: Sequence[str], data: Dataset) -> tuple[str, ...]:
    """A date that is used through its parts stands for those that need no other date."""
    asked = set(columns)
    own = {
        name: part
        for name, part in data.parts.items()
        if name in data.predictors and asked >= set(part.sources)
    }
    is_itself = {*data.predictors, data.roles.time}
    replaced = {source for part in own.values() for source in part.sources} - is_itself
    added = (name for name, part in own.items() if replaced.intersection(part.sources))
    return names([*(name for name in columns if name not in replaced), *added])


def _members(blend: Model, data: Dataset) -> tuple[str, ...]:
    keys = names(blend.params.get(MEMBERS) or blended_keys(data))
    allowed = [each.key for each in suited_to(data) if any(item.grid for item in each.parameters.values())]
    if strangers := [key for key in keys if key not in allowed]:
        raise InputError(unknown("member of a blend", strangers[0], allowed))
    if strangers := [name for name in blend.params if name.partition(".")[0] not in (MEMBERS, *keys)]:
        raise InputError(unknown(f"'{blend.name}' parameter", strangers[0], [MEMBERS]))
    return keys
