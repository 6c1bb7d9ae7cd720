"""The validation cohort in a study, with its predictions, so that reopening needs no fit."""

import math

import numpy as np

from assess_core.data.cohort import Cohort
from assess_core.data.dataset import Dataset
from assess_core.study.files import frame
from assess_core.study.files.archive import Reader, Writer, expect
from assess_core.study.files.manifest import StoredCohort
from assess_core.study.provenance import Validated

_TABLE, _PREDICTIONS = "cohort/table.parquet", "cohort/predictions.parquet"


def write(archive: Writer, validated: Validated) -> StoredCohort:
    cohort = validated.cohort
    if validated.values is not None:
        archive.table(_PREDICTIONS, {"value": validated.values.ravel()})
    columns = frame.write(archive, cohort.frame, _TABLE)
    return StoredCohort(cohort.name, cohort.notes, columns, validated.model, validated.fit_on)


def read(archive: Reader, stored: StoredCohort, data: Dataset) -> Validated:
    table = frame.read(archive, stored.columns, _TABLE)
    expect(len(table), "the cohort has no rows")
    cohort = Cohort(stored.name, table, stored.notes)
    if stored.model is None:
        return Validated(cohort)
    shape = (len(table), *data.target.shape)
    values = archive.numbers(_PREDICTIONS, math.prod(shape))["value"]
    return Validated(cohort, stored.model, stored.fit_on, np.asarray(values, float).reshape(shape))
