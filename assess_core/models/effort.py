"""Making a list of models quick or thorough, or adding their twins on the log scale."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Candidate, Model, as_candidates
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.default import blended_keys, default_models
from assess_core.wording import unknown

Effort = Literal["quick", "thorough"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)
_BLEND = "blend"


def with_effort(models: Iterable[Any] | None, data: Dataset, effort: str) -> list[Candidate]:
    if effort not in EFFORTS:
        raise InputError(unknown("effort", effort, EFFORTS))
    candidates = as_candidates(default_models(data) if models is None else models)
    if effort == "quick":
        return candidates
    fitted = [item for item in candidates if isinstance(item, Model)]
    return [*thorough(fitted, data), *(item for item in candidates if not isinstance(item, Model))]


def thorough(models: Sequence[Model], data: Dataset, *, by_label: bool = False) -> list[Model]:
    """The boosted and penalised models tuned, with any that the blend needs besides, and their blend."""
    tuned = [replace(each, tune=each.tune or each.traits.gains_from_tuning) for each in models]
    on_all = (each for each in models if each.columns is None or set(each.columns) >= set(data.predictors))
    present = {*(each.name for each in models), *(each.key for each in on_all)}
    absent = (key for key in (*blended_keys(data), _BLEND) if present.isdisjoint((key, CATALOGUE[key].label)))
    added = (Model(key, name=CATALOGUE[key].label if by_label else key, tune=key != _BLEND) for key in absent)
    return [*tuned, *added]


def quick(models: Sequence[Model], data: Dataset) -> list[Model]:
    """Undoes `thorough`."""
    added = {*blended_keys(data), _BLEND} - set(default_models(data))
    staying = (each for each in models if each.key not in added)
    return [replace(each, tune=False) if each.traits.gains_from_tuning else each for each in staying]


def effort_of(candidates: Iterable[Candidate]) -> Effort:
    return "thorough" if any(each.traits.is_blend for each in candidates) else "quick"


def with_log_twins(models: Sequence[Model]) -> list[Model]:
    """Each model that uses predictors is joined by one that is fitted to the outcome's logarithm."""
    plain = (model for model in models if not (model.log_outcome or model.traits.is_baseline))
    twins = (replace(model, name=f"{model.name} (log)", log_outcome=True) for model in plain)
    return [*models, *(twin for twin in twins if twin.name not in {model.name for model in models})]
