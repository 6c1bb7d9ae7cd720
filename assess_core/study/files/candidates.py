"""Models and scores in a study. Only a catalogue key and plain values can ever become an estimator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assess_core.data.dataset import Dataset
from assess_core.engine.predictions import Predictions
from assess_core.errors import InputError
from assess_core.models.candidates import MEMBERS, Candidate, Model, Score
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.predicted import Predicted
from assess_core.models.stand_ins import AbsentEstimator
from assess_core.study.files import predictions
from assess_core.study.files.archive import Writer, expect
from assess_core.study.files.manifest import (
    CatalogueModel,
    CustomModel,
    StoredCandidate,
    StoredPredicted,
    StoredScore,
)
from assess_core.study.files.values import Damage, read_parameters, write_parameters


def write(archive: Writer, number: int, item: Candidate, predicted: Predictions) -> StoredCandidate:
    predictions.write(archive, number, predicted)
    fits = predictions.describe(predicted)
    if isinstance(item, Predicted):
        source = item.source if isinstance(item.source, str) else dict(item.source)
        fits |= {"label_column": item.labels, "fold_column": item.fold}
        return StoredPredicted(item.name, **fits, source=source, labels=predicted.is_label)
    if isinstance(item, Score):
        return StoredScore(
            item.name, **fits, column=item.column, higher_is_event=bool(item.higher_is_positive)
        )
    has_own_preparation = item.preprocess is False if item.type else item.takes_raw_columns
    select = None if item.select is None else int(item.select)
    fits |= {"columns": item.columns or (), "select": select, "raw_columns": has_own_preparation}
    fits["log_outcome"] = bool(item.log_outcome)
    if item.key is None:
        absent = isinstance(item.estimator, AbsentEstimator)
        class_name = item.estimator.class_name if absent else type(item.estimator).__name__
        return CustomModel(item.name, **fits, class_name=class_name)
    return CatalogueModel(
        item.name,
        **fits,
        key=item.key,
        parameters=write_parameters(item.params),
        defaults=write_parameters(_defaults(item)),
        tuning="given" if isinstance(item.tune, Mapping) else "catalogue" if item.tune else "none",
        grid=write_parameters(_grid(item)),
    )


def read(entries: list[StoredCandidate], data: Dataset) -> tuple[Candidate, ...]:
    try:
        candidates = tuple(_read_one(entry) for entry in entries)
    except InputError as error:
        raise Damage(str(error)) from error
    expect(len(candidates) == len({item.name for item in candidates}), "the models lack names of their own")
    allowed = set(data.frame.columns) - {data.outcome}
    for item in candidates:
        columns = item.all_columns if isinstance(item, Predicted) else item.columns or ()
        expect(set(columns) <= allowed, "a model uses a column that the table does not offer")
        expect(data.target.offers(item.traits.needs), "a model does not suit the outcome")
        if isinstance(item, Model) and item.traits.is_blend:
            members = item.params.get(MEMBERS)
            is_sound = isinstance(members, tuple) and set(map(str, members)) <= CATALOGUE.keys() - {item.key}
            expect(is_sound, "a blend has no members of the catalogue")
    return candidates


def _read_one(stored: StoredCandidate) -> Candidate:
    if isinstance(stored, StoredPredicted):
        return Predicted(stored.source, name=stored.name, labels=stored.label_column, fold=stored.fold_column)
    if isinstance(stored, StoredScore):
        higher, is_probability = stored.higher_is_event, stored.probabilities
        return Score(
            stored.column, higher_is_positive=higher, is_probability=is_probability, name=stored.name
        )
    model = Model(
        stored.key if isinstance(stored, CatalogueModel) else AbsentEstimator(stored.class_name),
        name=stored.name,
        columns=stored.columns,
        select=stored.select,
        log_outcome=stored.log_outcome,
        preprocess=False if stored.raw_columns else None,
    )
    return _with_parameters(model, stored) if isinstance(stored, CatalogueModel) else model


def _with_parameters(model: Model, stored: CatalogueModel) -> Model:
    """As it was given. A default or a grid that the catalogue has since changed keeps its old value."""
    params, defaults, grid = map(read_parameters, (stored.parameters, stored.defaults, stored.grid))
    expect(all(isinstance(values, tuple) and values for values in grid.values()), "a grid has no values")
    changed = {name: value for name, value in defaults.items() if model.settings.get(name) != value}
    model = replace(model, params=params | changed, tune=stored.tuning == "catalogue")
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
