"""Performance within each level of one column."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.measures import Measures, parts_of, with_limits
from assess_core.arrays import Indices
from assess_core.bins import members_of, quantile_bins
from assess_core.cells import as_label, as_labels, is_number, real_dates
from assess_core.data.dataset import Dataset
from assess_core.inference.estimates import FEWEST_ROWS, estimate
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.wording import counted, listed, quoted, with_interval

MOST_SEGMENTS = 12
_MOST_CENTRES = 50
_N_BANDS = 4
_is_date = pd.api.types.is_datetime64_any_dtype


@dataclass(frozen=True, eq=False)
class Segments:
    model: str
    column: str
    sizes: pd.DataFrame
    """A row for each segment, by name: rows, and whether it is thin."""
    figures: dict[str, pd.DataFrame]
    """By the keys of their metrics, a row for each segment: estimate, lower and upper."""
    overall: dict[str, float]
    notes: tuple[str, ...]
    level: float

    @property
    def table(self) -> pd.DataFrame:
        parts = [figure.set_axis(with_limits(key), axis=1) for key, figure in self.figures.items()]
        return pd.concat([self.sizes, *parts], axis=1).reset_index()

    def text(self, measure: str) -> str:
        solid = self.figures[measure][~self.sizes["thin"]].dropna().sort_values("estimate", kind="stable")
        if len(solid) < 2:
            return f"Fewer than two segments of '{self.column}' are large enough to compare."
        low, high = (
            f"{with_interval(*solid.iloc[end], level=self.level)} for '{solid.index[end]}'" for end in (0, -1)
        )
        among = ", among the segments with enough rows" if self.sizes["thin"].any() else ""
        return f"By '{self.column}', the {METRICS[measure].noun} runs from {low} to {high}{among}."


def segment_columns(data: Dataset, given: Sequence[str] = ()) -> list[str]:
    """The columns that can divide the rows, from the likeliest choice. `given` hold predictions."""
    unfit = {
        data.outcome,
        data.roles.identifier,
        data.roles.weight,
        data.roles.exposure,
        data.roles.fold,
        data.case_column,
        *given,
        *data.set_aside_columns,
    }
    columns = {str(name): column for name, column in data.frame.items()}
    names = [name for name, column in columns.items() if name not in unfit or _is_date(column)]
    return sorted(names, key=lambda name: (name != data.roles.segment, is_number(columns[name])))


def unasked_columns(data: Dataset, columns: Sequence[str], named: Collection[str | None]) -> list[str]:
    """Without those that were excluded, or a group that may name people, unless the user `named` them."""
    withheld = set(data.roles.exclude) - {data.roles.time}
    if data.roles.group and not are_centres(data):
        withheld.add(data.roles.group)
    withheld -= {data.roles.segment, *named}
    return [name for name in columns if name not in withheld]


def are_centres(data: Dataset) -> bool:
    """Whether the groups are few and large, as hospitals are and customers are not."""
    if data.groups is None:
        return False
    sizes = np.bincount(data.groups)
    return bool(len(sizes) <= _MOST_CENTRES and np.median(sizes) >= FEWEST_ROWS)


@remembered(2)
def usual_segment(data: Dataset, columns: tuple[str, ...]) -> str | None:
    """The first column that has the segment's role, or else makes segments that could not be people."""
    suitable = (
        name for name in columns if name == data.roles.segment or not _has_many_rare_labels(data, name)
    )
    return next(suitable, None)


def _has_many_rare_labels(data: Dataset, name: str) -> bool:
    column = data.series(name)
    if is_number(column) or _is_date(column):
        return False
    sizes = as_labels(column).value_counts()
    return len(sizes) > MOST_SEGMENTS and sizes.iloc[:MOST_SEGMENTS].median() < FEWEST_ROWS


def by_segment(measures: Measures, column: str, *further: str) -> Segments:
    """By the metrics that suit the outcome, and any `further` ones. All share the one cut-off."""
    parts = measures.divided(lambda sample: segment_parts(sample, column))
    keys = measures.available([*measures.whole.outcome.subgroup_metrics, *further])
    index = pd.Index(list(parts), name="segment")
    figures = {key: pd.DataFrame([part.interval(key) for part in parts.values()], index) for key in keys}
    rows = [(part.whole.n_rows, bool(part.shortage(keys[0]))) for part in parts.values()]
    sizes = pd.DataFrame(rows, index, ["rows", "thin"])
    # As the segments' own, without any correction by the bootstrap.
    overall = {key: estimate(*measures.resolved(key)).value for key in keys}
    notes = tuple(_notes(measures, parts, keys))
    return Segments(measures.whole.origin.name, column, sizes, figures, overall, notes, measures.level)


@remembered(2)
def segment_parts(sample: Sample, column: str) -> dict[str, Sample]:
    data = sample.origin.plan.data
    data.require([column])
    return parts_of(sample, *_levels_of(data, column))


@remembered(2)
def _levels_of(data: Dataset, column: str) -> tuple[Indices, list[str]]:
    return segment_levels(data.series(column))


def segment_levels(column: "pd.Series") -> tuple[Indices, list[str]]:
    """Many numbers or dates are cut at their quartiles; of many categories, the rarest are joined."""
    is_date = _is_date(column)
    is_ordered = is_date or is_number(column)
    codes, values = pd.factorize(real_dates(column) if is_ordered else as_labels(column), sort=True)
    counts = np.bincount(codes[codes >= 0], minlength=len(values))

    def named(place: int) -> str:
        value = values[place]
        if is_date:
            return str(value).removesuffix(" 00:00:00")
        return f"{value:.6g}" if isinstance(value, float) and value % 1 else as_label(value)

    places: Indices
    if len(values) <= MOST_SEGMENTS:
        places = np.arange(len(values))
        names = [named(place) for place in range(len(values))]
    elif is_ordered:
        places = quantile_bins(np.arange(len(values)), _N_BANDS, counts)
        ends = (dict.fromkeys(members[[0, -1]]) for members in members_of(places))
        names = [" to ".join(map(named, each)) for each in ends]
    else:
        kept = np.sort(np.argsort(-counts, kind="stable")[: MOST_SEGMENTS - 1])
        places = np.full(len(values), len(kept))
        places[kept] = np.arange(len(kept))
        names = [*map(named, kept), f"({len(values) - len(kept):,} others)"]
    # A missing value has code -1, which picks the last entry.
    return np.append(places, len(names))[codes], [*names, "(missing)"]


def _notes(measures: Measures, parts: dict[str, Measures], keys: list[str]) -> Iterator[str]:
    thin = [f"'{name}' has {scarce}" for name, part in parts.items() if (scarce := part.shortage(keys[0]))]
    if thin:
        how_many = counted(len(thin), "segment is", "segments are")
        yield f"{how_many} thin: {listed(thin)}. Read little into those figures."
    first = measures.whole.outcome.subgroup_metrics[0]
    if first not in keys:
        yield f"{measures.whole.origin.name} {measures.estimate(first).note}."
    for key in keys:
        if absent := [name for name, part in parts.items() if math.isnan(part.estimate(key).value)]:
            reason = METRICS[key].undefined or "no test part holds both of its classes"
            yield f"{METRICS[key].label} is undefined for {quoted(absent)}: {reason}."
