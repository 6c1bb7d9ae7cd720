"""Columns, or parts of labels, whose rows belong together: one customer's, one machine's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_numbers, is_number
from assess_core.data.checks.finding import Finding, Fix
from assess_core.data.cleaning import part_of
from assess_core.data.columns import CategoricalColumn, Column, in_words, names_a_person, names_an_entity
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend, part_name
from assess_core.outcomes import Prediction
from assess_core.wording import percent

_FEWEST_NAMED, _FEWEST = 10, 15
_LARGEST_MEAN_SIZE = 100
_MOST_WITHOUT = 0.3
_MOST_PROBES = 20
_MOST_PAIRS = 1000
_PIECES_TRIED = (-1, -2, -3, 1, 2)
_CODE = r"[A-Za-z]{1,8}[-_ ]?\d{2,}|[0-9a-fA-F-]{16,}"
_ALIKE_IN_OUTCOME, _ALIKE_IN_PREDICTORS = 0.5, 0.4
_STANDARD_ERRORS = 4
_FIXED_OUTCOME = 0.8
_FEW_ROWS_EACH = 8
"""A category has more rows for each of its values than this, and an entity mostly has fewer."""
_ROWS_EACH_IN_A_PANEL = 12
"""As a year of monthly rows, or a series of tastings, gives each person."""


@dataclass(frozen=True)
class _Likeness:
    """From 0, where an entity's rows differ as much as others, to 1, where they are equal."""

    outcome: float = 0.0
    predictors: float = 0.0

    @property
    def evidence(self) -> str:
        shared = [
            f"differ {min(share, 1):.0%} less in {what}"
            for share, least, what in (
                (self.outcome, _ALIKE_IN_OUTCOME, "the outcome"),
                (self.predictors, _ALIKE_IN_PREDICTORS, "a typical predictor"),
            )
            if share >= least
        ]
        return f" Rows that share a value {' and '.join(shared)} than other rows do." if shared else ""


class _Pairs:
    """A sample of the rows that is large enough to hold pairs from one entity, without copied rows."""

    def __init__(self, data: Dataset) -> None:
        random = np.random.default_rng(0)
        rows = np.arange(data.n_rows) if data.copies is None else np.unique(data.copies, return_index=True)[1]
        self.rows: Indices = random.choice(
            rows, min(len(rows), int(25 * math.sqrt(len(rows)))), replace=False
        )
        self.is_whole = len(self.rows) == len(rows)
        self.names = data.own_predictors[:: math.ceil(len(data.own_predictors) / _MOST_PROBES) or 1]
        outcome = data.target.values[self.rows]
        probes = [self._scaled(data.column(name)) for name in self.names]
        self.probes = np.array(
            [_scaled(outcome) if data.target.offers(Prediction.MEAN) else outcome, *probes]
        )
        self.usual = self._apart(np.arange(len(self.rows)), np.roll(np.arange(len(self.rows)), 1)).mean(1)

    def likeness(self, name: str, levels: Indices, *, are_labels: bool) -> _Likeness:
        """Rows of one level are set against rows of the next, which are as alike in a mere measurement."""
        order = np.argsort(levels, kind="stable")[(levels < 0).sum() :]
        ranked, sizes = levels[order], np.bincount(levels[order])
        anchors = np.flatnonzero(np.diff(ranked) == 0)
        anchors = anchors[:: math.ceil(len(anchors) / _MOST_PAIRS) or 1]
        level, starts = ranked[anchors], sizes.cumsum() - sizes
        distinct, positions, counts = np.unique(level, return_inverse=True, return_counts=True)
        if len(distinct) < _FEWEST or len(order) / len(sizes) > _LARGEST_MEAN_SIZE:
            return _Likeness()
        beside = np.where(level + 1 < len(sizes), level + 1, level - 1)
        strangers = order[starts[beside] + anchors % sizes[beside]]
        within = self._apart(order[anchors], order[anchors + 1])
        gains = self._apart(order[anchors], strangers) - within
        varies = self.usual > 0
        gains = gains / np.where(varies, self.usual, np.inf)[:, None]
        others = varies[1:] & (np.array(self.names) != name)

        def by_level(values: Floats) -> Floats:
            return np.asarray(np.bincount(positions, values) / counts)

        outcome = _if_beyond_chance(by_level(gains[0]))
        # With few levels and a common class, neighbours agree too often for that to show.
        differing, expected = within[0].sum(), self.usual[0] * len(anchors)
        if are_labels and expected >= _FEWEST and differing <= expected / 10:
            outcome = max(outcome, 1 - differing / expected)
        if others.sum() < 2 or not _if_beyond_chance(by_level(gains[1:][others].mean(axis=0))):
            return _Likeness(outcome)
        return _Likeness(outcome, float(np.median([by_level(each).mean() for each in gains[1:][others]])))

    def _scaled(self, column: Column) -> Floats:
        values = column.values[self.rows].astype(float)
        return values if isinstance(column, CategoricalColumn) else _scaled(values)

    def _apart(self, first: Indices, second: Indices) -> Floats:
        return np.asarray(np.minimum(np.abs(self.probes[:, first] - self.probes[:, second]), 1))


def repeated_entity(data: Dataset) -> Iterator[Finding]:
    pairs, others = _Pairs(data), set(data.roles.special) - {data.roles.identifier, data.roles.segment}
    suspects: dict[tuple[str, int], tuple[float, _Likeness, bool]] = {}
    sample = data.frame.iloc[data.rows[pairs.rows]]
    for name in data.frame.columns:
        column = sample[name]
        if name in (*others, data.case_column, *data.parts) or not _could_be_labels(column):
            continue
        for pieces, levels in _groupings(column):
            likeness = pairs.likeness(name, levels, are_labels=not is_number(column))
            is_marked = not pieces and _is_marked_as_entity(data, name, column, pairs)
            if is_marked or likeness.evidence:
                # Other columns that never change within an entity are as alike, but are measurements.
                merit = likeness.outcome + likeness.predictors + is_marked + (not is_number(column)) / 4
                suspects[name, pieces] = merit + (levels.max() + 1) / len(levels) / 10, likeness, is_marked
    if suspects:
        name, pieces = max(suspects, key=lambda key: suspects[key][0])
        yield _finding(data, name, pieces, *suspects[name, pieces][1:])


def _groupings(column: "pd.Series") -> Iterator[tuple[int, Indices]]:
    """Levels in sorted order, from 0, with -1 for a gap: of the whole label, then of its parts."""
    levels = pd.factorize(column if is_number(column) else column.astype("str"), sort=True)[0]
    if (count := levels.max() + 1) < _FEWEST_NAMED:
        return
    if count < (levels >= 0).sum():
        yield 0, levels
    if not is_number(column) and count > len(column) / 4 and not _is_prose(column):
        for pieces in _PIECES_TRIED:
            part = part_of(column, pieces)
            levels = pd.factorize(part.mask(part == ""), sort=True)[0]
            if _FEWEST <= levels.max() + 1 < count and (levels >= 0).mean() >= 0.7:
                yield pieces, levels


def _is_prose(column: "pd.Series") -> bool:
    """Texts that open with the same words are no more one entity than other texts are."""
    return bool(column.dropna().astype("str").str.contains(r"[^\W\d_]{2} +[^\W\d_]{2}").mean() > 0.3)


def _is_marked_as_entity(data: Dataset, name: str, column: "pd.Series", pairs: _Pairs) -> bool:
    """Whether it is named or coded like an ID, and repeats."""
    # A subject that is written in words is that of a course or a message, and no person.
    is_a_topic = in_words(name) == "subject" and _is_prose(column)
    is_named = name == data.roles.identifier or (names_an_entity(name) and not is_a_topic)
    if not is_named and (is_number(column) or not column.dropna().astype(str).str.fullmatch(_CODE).all()):
        return False
    present = (column if pairs.is_whole else data.series(name)).dropna()
    fewest = _FEWEST_NAMED if is_named else max(50, len(present) / 50)
    distinct_rows = len(present) if pairs.is_whole or data.copies is None else data.copies.max() + 1
    return bool(fewest <= present.nunique() <= 0.95 * distinct_rows)


def _finding(data: Dataset, name: str, pieces: int, likeness: _Likeness, is_marked: bool) -> Finding:
    column = data.series(name).dropna()
    subject, fix = f"'{name}'", Fix("Keep its rows together", (name,), role="group")
    if pieces:
        column = part_of(column, pieces)
        subject = f"'{name}' without its {'last' if pieces < 0 else 'first'} part"
        fix = replace(fix, columns=(part_name(name),), mends=(Mend("part", name, str(pieces)),))
    size = f"{column.nunique():,} values in {data.n_rows:,} rows"
    opening = f"{subject} repeats, with {size}.{likeness.evidence}"
    for_known_ones = f"{opening} The figures hold for further rows of these values, and may not for new ones."
    note = Finding("repeated_entity", "info", for_known_ones, (name,), fix=fix)
    if data.times is not None and _mostly_return(data, column):
        return replace(note, code="shared_groups", severity="warning", fix=None)

    is_small = len(column) <= _FEW_ROWS_EACH * column.nunique()
    is_like_a_person = is_small or likeness.outcome >= _FIXED_OUTCOME
    is_of_use = name in data.predictors and not pieces and bool(likeness.evidence)
    is_a_panel = len(column) <= _ROWS_EACH_IN_A_PANEL * column.nunique()
    has_a_fingerprint = likeness.predictors >= _ALIKE_IN_PREDICTORS and (
        is_like_a_person or is_a_panel or names_an_entity(name)
    )
    warning = replace(note, severity="warning")
    if name not in data.roles.keep and (
        (is_marked and names_a_person(name)) or has_a_fingerprint or not is_of_use
    ):
        done = f"{subject} repeats ({size}), so its rows are kept together in splits and intervals."
        return replace(warning, done=done)
    if is_like_a_person or names_an_entity(name) or (is_marked and likeness.predictors > 0):
        return replace(
            warning, question=f"Will the model be used only on values of {subject} that it has seen?"
        )
    return note


def _mostly_return(data: Dataset, labels: "pd.Series") -> bool:
    """Whether most later rows belong to entities that have earlier ones, as in a forecast."""
    assert data.times is not None
    times = pd.Series(data.times, data.series(data.outcome).index)[labels.index]
    is_later = times > times.median()
    return bool(labels[is_later].isin(labels[~is_later]).mean() > 0.5)


def shared_with_the_test_file(data: Dataset) -> Iterator[Finding]:
    assert data.groups is not None
    is_test = data.rows >= (data.first_test_row or 0)
    is_shared = np.isin(data.groups[is_test], data.groups[~is_test])
    return shared_groups(str(data.roles.group), is_shared, "test file")


def shared_groups(name: str, is_shared: Mask, file: str) -> Iterator[Finding]:
    """Which question a second file answers. `is_shared` follows its rows."""
    if is_shared.sum() > 0.01 * len(is_shared):
        whom = "values that were seen before" if is_shared.mean() > 0.9 else "a mix of known and new values"
        message = (
            f"In {percent(float(is_shared.mean()))} of the rows of the {file}, '{name}' has a value that the "
            f"main file has too. So its figures hold for {whom}, and may flatter a model on new ones."
        )
        yield Finding("shared_groups", "warning", message, (name,))


def _could_be_labels(column: "pd.Series") -> bool:
    """Not where many rows have none, whether by a blank or by a label such as 'not applicable'."""
    if column.dtype.kind in "Mb" or (is_number(column) and (np.nan_to_num(as_numbers(column)) % 1).any()):
        return False
    counts = np.bincount(pd.factorize(column if is_number(column) else column.astype("str"))[0] + 1)
    return bool(counts.max() <= _MOST_WITHOUT * len(column))


def _scaled(values: Floats) -> Floats:
    """In units of twice the usual gap between two rows. A missing value is far from all but another."""
    gaps = np.abs(np.diff(values))
    gaps = gaps[gaps > 0]
    return np.nan_to_num(values / (2 * np.median(gaps) if len(gaps) else 1), nan=1e100)


def _if_beyond_chance(values: Floats) -> float:
    mean = float(values.mean())
    return mean if mean * math.sqrt(len(values)) > _STANDARD_ERRORS * values.std(ddof=1) else 0.0
