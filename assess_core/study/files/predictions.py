"""One candidate's predictions in a study, with what happened in each fit."""

import math
from typing import Any

import numpy as np

from assess_core.arrays import Floats
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions
from assess_core.resampling.splits import RowSets
from assess_core.study.files.archive import Reader, Writer, expect
from assess_core.study.files.manifest import Failure, StoredFits, StoredPredicted, Tuned
from assess_core.study.files.values import read_parameters, write_parameters

_ROUNDING = 1e-6


def write(archive: Writer, number: int, predictions: Predictions) -> None:
    parts = {"test": predictions.test, "extra": predictions.extra, "apparent": predictions.apparent}
    for part, values in parts.items():
        if len(values):
            columns = np.atleast_2d(values.astype(float, copy=False).T)
            archive.table(_name(number, part), dict(zip(_columns(len(columns)), columns, strict=True)))


def describe(predictions: Predictions) -> dict[str, Any]:
    """The fields of StoredFits, but for the name."""
    return {
        "probabilities": bool(predictions.is_probability),
        "failures": [Failure(int(split), error) for split, error in predictions.failures.items()],
        "unconverged": tuple(map(int, predictions.unconverged)),
        "tuned": [Tuned(int(split), write_parameters(each)) for split, each in predictions.chosen.items()],
        "notes": predictions.notes,
    }


def read(archive: Reader, number: int, stored: StoredFits, plan: Plan) -> Predictions:
    data, splits = plan.data, plan.splits
    failures = {entry.split: entry.error for entry in stored.failures}
    chosen = {entry.split: read_parameters(entry.chosen) for entry in stored.tuned}
    unconverged, is_probability = stored.unconverged, stored.probabilities
    expect(
        all(-1 <= split < len(splits) for split in (*failures, *chosen, *unconverged)),
        "a fit belongs to no split",
    )
    width = math.prod(data.target.shape)

    def part(name: str, failed: np.ndarray) -> Floats:
        if len(failed) == 0:
            return np.empty((0, width) if width > 1 else 0)
        columns = archive.numbers(_name(number, name), len(failed))
        expect(list(columns) == _columns(width), "the predictions do not suit the outcome")
        values = np.column_stack(list(columns.values())).astype(float, copy=False)
        made = values[~failed] if failures else values
        expect(np.isfinite(made).all(), "a fit that did not fail lacks predictions")
        expect(
            not is_probability or (np.abs(made - 0.5) <= 0.5 + _ROUNDING).all(),
            "a probability is out of range",
        )
        return values if width > 1 else values[:, 0]

    def in_failed_splits(sets: RowSets | None) -> np.ndarray:
        return np.empty(0, bool) if sets is None else np.isin(sets.owners, list(failures))

    return Predictions(
        part("test", in_failed_splits(splits.test)),
        part("extra", in_failed_splits(splits.extra)),
        part("apparent", np.full(data.n_rows, -1 in failures)),
        is_probability,
        failures=failures,
        unconverged=unconverged,
        chosen=chosen,
        notes=stored.notes,
        is_label=isinstance(stored, StoredPredicted) and stored.labels,
    )


def _name(number: int, part: str) -> str:
    return f"predictions/{number}/{part}.parquet"


def _columns(width: int) -> list[str]:
    return ["value"] if width == 1 else [f"class_{index}" for index in range(width)]
