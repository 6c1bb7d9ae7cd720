"""Columns, or parts of labels, whose rows belong together: one customer's, one machine's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from assess_core.arrays import Indices, Mask
from assess_core.cells import as_label, as_labels, as_numbers, is_number
from assess_core.data.checks.finding import Finding, Fix
from assess_core.data.checks.likeness import ALIKE_IN_PREDICTORS, FEWEST_LEVELS, Likeness, Pairs
from assess_core.data.cleaning import part_of
from assess_core.data.dataset import Dataset
from assess_core.data.headings import names_a_person, names_an_entity
from assess_core.data.mends import Mend, part_name
from assess_core.data.text import are_phrases
from assess_core.outcomes.labels import as_value
from assess_core.wording import percent

_FEWEST_NAMED = 10
_DOMINANT = 0.3
"""The share of the rows from which one value is left out of the evidence, and judged by itself."""
_MOST_WITHOUT = 0.85
"""A column that names nobody in more of the rows describes them, and the few others can leak little."""
_NOBODY = re.compile(r"no(ne|body)?|not? .*|not_.*|n/?a|null|unknown|missing|other|guest|anonymous|0|-1|[-?]")
_PIECES_TRIED = (-1, -2, -3, 1, 2)
_CODE = r"[A-Za-z]{1,8}[-_ ]?\d{2,}|[0-9a-fA-F-]{16,}"
_FIXED_OUTCOME = 0.8
_FEW_ROWS_EACH = 8
"""A category has more rows for each of its values than this, and an entity mostly has fewer."""
_ROWS_EACH_IN_A_PANEL = 12
"""As a year of monthly rows, or a series of tastings, gives each person."""


@dataclass(frozen=True)
class _Suspect:
    name: str
    pieces: int
    """Those that are dropped from each label, as `part_of` counts them."""
    likeness: Likeness
    is_marked: bool
    merit: float
    dominant: str | None = None
    """A label that fills many rows, and that the evidence leaves out."""
    is_nobody: bool = False
    """Whether that label only says that a row has no entity."""


def repeated_entity(data: Dataset) -> Iterator[Finding]:
    roles, pairs = data.roles, Pairs(data)
    others = {*roles.special} - {roles.identifier, roles.segment} | {data.case_column, *data.parts}
    sample = data.frame.iloc[data.rows[pairs.rows]]
    columns = (column for name, column in sample.items() if name not in others and _could_be_labels(column))
    suspects = [suspect for column in columns for suspect in _suspects_in(data, column, pairs)]
    if suspects:
        yield _finding(data, max(suspects, key=lambda suspect: suspect.merit))


def _suspects_in(data: Dataset, column: "pd.Series", pairs: Pairs) -> Iterator[_Suspect]:
    """Where one value fills many rows, the other rows must be alike: a name is then not enough."""
    codes = pd.factorize(column if is_number(column) else column.astype("str"))[0] + 1
    is_commonest = codes == np.bincount(codes).argmax()
    if is_commonest.mean() <= _DOMINANT:
        yield from _by_evidence(data, column, pairs)
        return
    if codes.max() <= FEWEST_LEVELS:
        return
    value = column.iloc[int(is_commonest.argmax())]
    label = None if pd.isna(value) else as_label(value)
    is_nobody = (
        label is None
        or bool(_NOBODY.fullmatch(as_value(label)))
        or not pairs.likeness_of_one(str(column.name), is_commonest).evidence
    )
    for suspect in _by_evidence(data, column.mask(is_commonest), pairs):
        could_be_an_id = suspect.is_marked and is_commonest.mean() <= _MOST_WITHOUT
        # An unmarked column whose rows share only their outcome may be a leak, which a later check names.
        has_a_fingerprint = suspect.likeness.predictors >= ALIKE_IN_PREDICTORS
        is_alike = has_a_fingerprint or (suspect.is_marked and suspect.likeness.evidence)
        if is_alike and not suspect.pieces and (could_be_an_id or not is_nobody):
            yield replace(suspect, dominant=label, is_nobody=is_nobody)


def _by_evidence(data: Dataset, column: "pd.Series", pairs: Pairs) -> Iterator[_Suspect]:
    name, is_text = str(column.name), not is_number(column)
    for pieces, levels in _groupings(column):
        likeness = pairs.likeness(name, levels, are_labels=is_text)
        is_marked = not pieces and _is_marked_as_entity(data, name, column, pairs)
        if is_marked or likeness.evidence:
            # Other columns that never change within an entity are as alike, but are measurements.
            merit = likeness.outcome + likeness.predictors + is_marked + is_text / 4
            fineness = (levels.max() + 1) / len(levels)
            yield _Suspect(name, pieces, likeness, is_marked, merit + fineness / 10)


def _groupings(column: "pd.Series") -> Iterator[tuple[int, Indices]]:
    """Levels in sorted order, from 0, with -1 for a gap: of the whole label, then of its parts."""
    levels = pd.factorize(column if is_number(column) else column.astype("str"), sort=True)[0]
    if (count := levels.max() + 1) < _FEWEST_NAMED:
        return
    if count < (levels >= 0).sum():
        yield 0, levels
    # Texts that open with the same words are no more one entity than other texts are.
    if not is_number(column) and count > len(column) / 4 and not are_phrases(column.dropna().astype("str")):
        for pieces in _PIECES_TRIED:
            part = part_of(column, pieces)
            levels = pd.factorize(part.mask(part == ""), sort=True)[0]
            if FEWEST_LEVELS <= levels.max() + 1 < count and (levels >= 0).mean() >= 0.7:
                yield pieces, levels


def _is_marked_as_entity(data: Dataset, name: str, column: "pd.Series", pairs: Pairs) -> bool:
    """Whether it is named or coded like an ID, and repeats."""
    is_named = name == data.roles.identifier or names_an_entity(column)
    if not is_named and (is_number(column) or not column.dropna().astype(str).str.fullmatch(_CODE).all()):
        return False
    present = (column if pairs.is_whole else data.series(name)).dropna()
    fewest = _FEWEST_NAMED if is_named else max(50, len(present) / 50)
    distinct_rows = len(present) if pairs.is_whole or data.copies is None else data.copies.max() + 1
    return bool(fewest <= present.nunique() <= 0.95 * distinct_rows)


def _finding(data: Dataset, suspect: _Suspect) -> Finding:
    name, pieces, likeness, is_marked = suspect.name, suspect.pieces, suspect.likeness, suspect.is_marked
    column = data.series(name).dropna()
    is_named = names_an_entity(column)
    subject, fix = f"'{name}'", Fix("Keep its rows together", (name,), role="group")
    if pieces:
        column = part_of(column, pieces)
        subject = f"'{name}' without its {'last' if pieces < 0 else 'first'} part"
        fix = replace(fix, columns=(part_name(name),), mends=(Mend("part", name, str(pieces)),))
    size = f"{column.nunique():,} values in {data.n_rows:,} rows"
    if suspect.dominant is not None:
        column = column[as_labels(column) != suspect.dominant]
        if suspect.is_nobody:
            size = f"{column.nunique():,} values in the {len(column):,} rows other than '{suspect.dominant}'"
            fix = replace(fix, mends=(Mend("missing", name, suspect.dominant),))
    opening = f"{subject} repeats, with {size}.{likeness.evidence}"
    for_known_ones = f"{opening} The figures hold for further rows of these values, and may not for new ones."
    note = Finding("repeated_entity", "info", for_known_ones, (name,), fix=fix)
    if data.times is not None and _mostly_return(data, column):
        return replace(note, code="shared_groups", severity="warning", fix=None)

    is_small = len(column) <= _FEW_ROWS_EACH * column.nunique()
    is_like_a_person = is_small or likeness.outcome >= _FIXED_OUTCOME
    is_of_use = name in data.predictors and not pieces and bool(likeness.evidence)
    is_a_panel = len(column) <= _ROWS_EACH_IN_A_PANEL * column.nunique()
    has_a_fingerprint = likeness.predictors >= ALIKE_IN_PREDICTORS and (
        is_like_a_person or is_a_panel or is_named
    )
    warning = replace(note, severity="warning")
    if name not in data.roles.keep and (
        (is_marked and names_a_person(name)) or has_a_fingerprint or not is_of_use
    ):
        done = f"{subject} repeats ({size}), so its rows are kept together in splits and intervals."
        return replace(warning, done=done)
    if is_like_a_person or is_named or (is_marked and likeness.predictors > 0):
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
    is_shared = np.isin(data.groups[data.is_test], data.groups[~data.is_test])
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
    has_fractions = is_number(column) and (np.nan_to_num(as_numbers(column)) % 1).any()
    return column.dtype.kind not in "Mb" and not has_fractions
