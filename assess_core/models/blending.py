"""A blend's members. Its parameters name them and, once it is tuned, hold their weights and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from assess_core.models.candidates import MEMBERS, Model

_WEIGHT = "weight"


def members_of(blend: Model) -> dict[str, Model]:
    """By their keys: tuned or, for a blend that is settled, as its tuning left those with a weight."""
    members = {
        key: replace(blend, estimator=key, name=f"{blend.name}: {key}", params={}, tune=True)
        for key in blend.params[MEMBERS]
    }
    if blend.is_tuned:
        return members
    return {key: members[key].with_params(_settings_of(blend, key)) for key in weights_of(blend)}


def weights_of(blend: Model) -> dict[str, float]:
    weights = {key: blend.params.get(f"{key}.{_WEIGHT}", 0) for key in blend.params[MEMBERS]}
    return {key: weight for key, weight in weights.items() if weight}


def settled_params(tuned: Mapping[str, tuple[float, Mapping[str, Any]]]) -> dict[str, Any]:
    """From each member's weight and settings."""
    return {
        f"{key}.{name}": value
        for key, (weight, settings) in tuned.items()
        for name, value in {_WEIGHT: weight, **(settings if weight else {})}.items()
    }


def members_among(blend: Model, models: Sequence[Model]) -> dict[str, Model]:
    """A member that is also compared on its own is fitted once, under that name."""

    def twin_of(member: Model) -> Model:
        return next((each for each in models if replace(each, name=member.name) == member), member)

    return {key: twin_of(member) for key, member in members_of(blend).items()}


def with_members(models: Sequence[Model]) -> list[Model]:
    """Those that are fitted: each blend that is to be tuned gives way to its members."""
    by_name = dict[str, Model]()
    for model in models:
        own = members_among(model, models).values() if model.learns_weights else [model]
        by_name |= {each.name: each for each in own}
    return list(by_name.values())


def _settings_of(blend: Model, key: str) -> dict[str, Any]:
    paths = {
        path.removeprefix(f"{key}."): value
        for path, value in blend.params.items()
        if path.startswith(f"{key}.")
    }
    return {name: value for name, value in paths.items() if name != _WEIGHT}
