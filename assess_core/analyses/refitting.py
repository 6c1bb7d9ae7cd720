"""The model, the rows and the splits for an analysis that makes fits of its own."""

import copy
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Model, Ready
from assess_core.models.resolving import resolve
from assess_core.resampling import GroupedKFold, KFold, Scheme
from assess_core.resampling.default import recommend

Result = TypeVar("Result")
_MOST_ROWS_FOR_TWO_REPEATS = 500


def check_dataset(data: Dataset) -> None:
    if not isinstance(data, Dataset):
        raise InputError("The data must be a Dataset, such as Dataset(frame, outcome='y').")


def lone_model(data: Dataset, model: Any, columns: Iterable[str] | None = None) -> Model:
    """One model, checked against the data and with its columns spelt out."""
    check_dataset(data)
    if isinstance(model, Ready):
        raise InputError(f"'{model.name}' is a fixed score, with nothing to fit. Give a model instead.")
    given = model if isinstance(model, Model) else Model(model)
    if columns is not None:
        given = replace(given, columns=columns if isinstance(columns, str) else list(columns))
    (resolved,) = resolve([given], data)
    assert isinstance(resolved, Model)
    return resolved


def without_test_file(data: Dataset) -> Dataset:
    """A test file that had helped to choose the model could no longer judge it."""
    if data.first_test_row is None:
        return data
    training = copy.copy(data.without_rows(data.rows >= data.first_test_row, "a place in the test file"))
    training.first_test_row = None
    return training


def quick_scheme(data: Dataset) -> Scheme:
    """The recommended scheme with fewer repeats, since a sweep fits many models."""
    scheme = recommend(data).scheme
    if isinstance(scheme, KFold):
        # With three or more classes most fits have no fast path.
        is_cheap = data.n_rows <= _MOST_ROWS_FOR_TWO_REPEATS and data.target.n_equations == 1
        return replace(scheme, n_repeats=2 if is_cheap else 1)
    return scheme


def plain_folds(data: Dataset, n_folds: int) -> Scheme:
    """One round of cross-validation, which keeps any groups together."""
    if data.groups is None:
        return KFold(n_folds)
    n_groups = int(data.groups.max()) + 1
    return GroupedKFold(min(n_folds, max(n_groups, 2)))


def in_order(finished: Iterable[tuple[int, Result]]) -> list[Result]:
    """The results of `Runtime.map`, in the order of its tasks."""
    by_place = dict(finished)
    return [by_place[place] for place in range(len(by_place))]
