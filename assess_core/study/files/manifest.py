"""The fields of study.json. msgspec checks their types and ranges.

Format 1 lacks `mends`, `mend_notes`, `originals`, the role `fold`, `log_outcome`, predictions made elsewhere,
`recommended` and `cohort`. Formats 1 and 2 lack `as_is`, `applied`, `date_parts`, `doubt`, `layouts`,
a cohort without predictions, and all that belongs to the time to an event, counts, amounts and grades.
A `horizon` among their mends left the censored rows out, and their outcome is of two classes.

The fields of Source, ReadOptions, Mend, DatePart, FollowUp, Doubt and Recommendation are part of the format.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from assess_core.data.date_parts import DatePart
from assess_core.data.mends import Mend
from assess_core.data.source import Source
from assess_core.engine.plan import MAX_SEED
from assess_core.inference.doubt import Doubt
from assess_core.outcomes import Kind
from assess_core.outcomes.follow_up import FollowUp
from assess_core.study.provenance import Recommendation

Positive = Annotated[int, Meta(ge=1)]
Names = tuple[str, ...]
Values = dict[str, Any]
"""Each is a JSON scalar, a list, {"pairs": [[key, value], ...]} for a mapping, {"number": "inf"}, or
{"unstorable": name}. A pipeline's `memory` is neither written nor read, since it names a folder of pickles.
"""


class StoredColumn(Struct, omit_defaults=True):
    name: str
    type: str | None
    """integer, number, boolean, date or text. Any other dtype is stored as the text that models saw."""
    levels: Names | None = None
    """Of a pandas category."""
    ordered: bool | None = None


class StoredOutcome(Struct):
    column: str
    kind: Kind
    classes: Names
    notes: Names
    follow_up: FollowUp | None = None
    censoring_names: Names = ()
    exposure: str | None = None


class Requested(Struct):
    """What was asked for, before it was resolved."""

    event: str | None
    kind: Kind | None
    exclude: Names
    keep: Names
    as_is: Names = ()
    censored: str | None = None
    order: Names = ()


class Applied(Struct):
    """A finding whose fix was made without being asked for. The roles and mends include that fix."""

    code: str
    message: str
    columns: Names
    rows: tuple[Annotated[int, Meta(ge=0)], ...]
    label: str
    fix_columns: Names
    role: Literal["group", "exposure"] | None
    mends: tuple[Mend, ...]
    kind: Kind | None = None
    order: Names = ()


class StoredData(Struct):
    columns: list[StoredColumn]
    first_test_row: Positive | None
    outcome: StoredOutcome
    roles: dict[str, str | None]
    """The column for each of group, time, weight, segment, identifier, fold and exposure."""
    predictors: Names
    set_aside_columns: dict[str, str]
    """The reason for each column."""
    set_aside_rows: dict[str, int]
    """The count for each reason."""
    requested: Requested
    mends: tuple[Mend, ...] = ()
    mend_notes: Names = ()
    originals: list[StoredColumn] = []
    """The columns of originals.parquet."""
    applied: list[Applied] = []
    date_parts: tuple[DatePart, ...] = ()
    """The columns of the table that were made from its dates."""


class StoredSplits(Struct):
    scheme: str
    settings: Values
    given: bool
    """Whether the caller supplied the rows."""
    layout: str
    """One of resampling/layouts.py, which decides the interval."""
    count: Positive
    repeats: Positive
    stratified: bool
    parts: Names
    """The entries under splits/ that are present."""
    notes: Names


class Failure(Struct):
    split: int
    error: str


class Tuned(Struct):
    split: int
    chosen: Values


class StoredFits(Struct, tag_field="type"):
    """Split -1 is the fit to all rows."""

    name: str
    probabilities: bool
    failures: list[Failure]
    unconverged: tuple[int, ...]
    tuned: list[Tuned]
    notes: Names


class StoredScore(StoredFits, tag="score"):
    column: str
    higher_is_event: bool


class StoredPredicted(StoredFits, tag="predicted"):
    source: str | dict[str, str]
    labels: bool
    label_column: str | None = None
    fold_column: str | None = None


class StoredModel(StoredFits, kw_only=True):
    columns: Names
    select: int | None
    raw_columns: bool
    log_outcome: bool = False


class CustomModel(StoredModel, tag="custom"):
    class_name: str = field(name="class")


class CatalogueModel(StoredModel, tag="catalogue"):
    """A refit uses these parameters, defaults and grid, whatever the catalogue says by then."""

    key: str
    parameters: Values
    defaults: Values
    tuning: Literal["none", "catalogue", "given"]
    grid: Values


StoredCandidate = StoredScore | StoredPredicted | CustomModel | CatalogueModel


class StoredCohort(Struct):
    """`model` and `fit_on` are those behind its predictions. Without a model, it has none."""

    name: str
    notes: Names
    columns: list[StoredColumn]
    model: str | None
    fit_on: str


class Header(Struct):
    """What every format shares, so that a newer one can be told from a damaged file."""

    format: Literal["model-assessment-study"]
    version: Positive


class Manifest(Header):
    libraries: dict[str, str]
    """The versions that made the predictions. Saving a reopened study keeps them."""
    source: Source | None
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    data: StoredData
    splits: StoredSplits
    candidates: Annotated[list[StoredCandidate], Meta(min_length=1)]
    recommended: Recommendation | None = None
    cohort: StoredCohort | None = None
    doubt: Doubt | None = None
