"""Models and scores in a study. Only a catalogue key and plain values can ever become an estimator."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from assess_core.data.dataset import Dataset
from assess_core.deliver.study.archive import expect
from assess_core.deliver.study.values import (
    Damage,
    Record,
    holds_unstorable,
    read_parameters,
    write_parameters,
)
from assess_core.errors import InputError
from assess_core.models.candidates import Candidate, Model, Score


@dataclass(frozen=True)
class AbsentEstimator:
    """Stands for an estimator of the user's own, of which a study keeps only the predictions."""

    class_name: str

    @property
    def obstacle(self) -> str:
        return (
            f"A study file keeps the predictions of your own {self.class_name}, but not its code, so it "
            "cannot be fitted again. Choose a catalogue model, or fit it in Python."
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def __sklearn_clone__(self) -> NoReturn:
        raise InputError(self.obstacle)


def refit_obstacle(model: Model) -> str | None:
    """Why a model from a study cannot be fitted again, if it cannot."""
    if isinstance(model.estimator, AbsentEstimator):
        return model.estimator.obstacle
    if holds_unstorable([model.params, model.tune]):
        return (
            f"A parameter of '{model.name}' was a Python object, which a study file cannot hold, so the "
            "model cannot be fitted again. Choose another model, or fit it in Python."
        )
    return None


def describe(item: Candidate) -> dict[str, Any]:
    if isinstance(item, Score):
        return {
            "name": item.name,
            "type": "score",
            "column": item.column,
            "higher_is_event": bool(item.higher_is_positive),
        }
    shared = {
        "columns": list(item.columns or ()),
        "select": None if item.select is None else int(item.select),
        "raw_columns": item.takes_raw_columns,
    }
    if item.type is None:
        absent = isinstance(item.estimator, AbsentEstimator)
        class_name = item.estimator.class_name if absent else type(item.estimator).__name__
        return {"name": item.name, "type": "custom", "class": class_name, **shared}
    given_grid = isinstance(item.tune, Mapping)
    return {
        "name": item.name,
        "type": "catalogue",
        "key": item.key,
        **shared,
        "parameters": write_parameters(item.params),
        "defaults": write_parameters(_defaults(item)),
        "tuning": "given" if given_grid else "catalogue" if item.tune else "none",
        "grid": write_parameters(_grid(item)),
    }


def read(entries: list[Record], data: Dataset) -> tuple[Candidate, ...]:
    try:
        found = tuple(_read_one(entry) for entry in entries)
    except InputError as error:
        raise Damage(str(error)) from error
    expect(0 < len(found) == len({item.name for item in found}), "the models lack names of their own")
    allowed = set(data.frame.columns) - {data.outcome}
    for item in found:
        columns = [item.column] if isinstance(item, Score) else item.columns or ()
        expect(set(columns) <= allowed, "a model uses a column that the table does not offer")
        if isinstance(item, Model) and item.type:
            expect(data.kind in item.type.kinds, "a model does not suit the outcome")
    return found


def _read_one(stored: Record) -> Candidate:
    name, sort = stored.get("name", str), stored.get("type", str)
    if sort == "score":
        return Score(
            stored.get("column", str),
            higher_is_positive=stored.get("higher_is_event", bool),
            is_probability=stored.get("probabilities", bool),
            name=name,
        )
    expect(sort in ("catalogue", "custom"), "a model is of an unknown type")
    model = Model(
        stored.get("key", str) if sort == "catalogue" else AbsentEstimator(stored.get("class", str)),
        name=name,
        columns=stored.items("columns", str),
        select=stored.optional("select", int),
        preprocess=False if stored.get("raw_columns", bool) else None,
    )
    return _with_parameters(model, stored) if sort == "catalogue" else model


def _with_parameters(model: Model, stored: Record) -> Model:
    """As it was given. A default or a grid that the catalogue has since changed keeps its old value."""
    params, defaults, grid = (
        read_parameters(stored.get(field, dict)) for field in ("parameters", "defaults", "grid")
    )
    expect(all(isinstance(values, tuple) and values for values in grid.values()), "a grid has no values")
    changed = {name: value for name, value in defaults.items() if model.settings.get(name) != value}
    model = replace(model, params=params | changed, tune=stored.get("tuning", str) == "catalogue")
    return model if _grid(model) == grid else replace(model, tune=grid or False)


def _defaults(model: Model) -> dict[str, Any]:
    return {name: value for name, value in model.settings.items() if name not in model.params}


def _grid(model: Model) -> dict[str, tuple[Any, ...]]:
    """The values that tuning tries for each parameter."""
    if isinstance(model.tune, Mapping):
        return {name: tuple(values) for name, values in model.tune.items()}
    points = model.grid
    names = points[0] if points else ()
    return {name: tuple(dict.fromkeys(point[name] for point in points)) for name in names}
