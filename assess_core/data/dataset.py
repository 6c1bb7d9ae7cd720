"""A table with its outcome and the roles of its columns."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.cells import as_numbers, is_known
from assess_core.data import date_parts
from assess_core.data.account import RowAccount, account_of, as_times
from assess_core.data.arguments import COLUMN_ROLES, Roles, column_name, grades_in, names
from assess_core.data.clean_up import cleaned_up
from assess_core.data.columns import Column, Unusable, encode, is_free_text
from assess_core.data.copies import find_copies, joined_sets
from assess_core.data.folds import REPEATS, Folds, case_column, case_labels
from assess_core.data.frames import require_columns, tidied
from assess_core.data.horizon import follow_up_of, read_time_to_event
from assess_core.data.mends import Mend, part_name, read_mends, rows_left_out
from assess_core.data.unusable import names_the_same, reason_to_set_aside
from assess_core.memory import MEMORY
from assess_core.outcomes import Kind, Outcome
from assess_core.outcomes.follow_up import FollowUp
from assess_core.outcomes.outcome import OutcomeOptions
from assess_core.outcomes.reading import read_outcome
from assess_core.wording import counted

if TYPE_CHECKING:
    from assess_core.data.checks.finding import Finding
    from assess_core.data.source import Source


class Dataset:
    """A table, what to predict in it, and what each other column is for.

    Every column without a role is a predictor, except those that could only mislead (IDs, names,
    addresses, constants), which are listed in `set_aside_columns`. Text predicts by its words, and a date by
    parts such as "hour of departs". Rows that lack an outcome, group, time or weight are counted in
    `set_aside_rows`. Rows with missing predictors are kept.

    Where the evidence is clear, the table is put right: repeated customers are kept together, and totals,
    missing codes and stray spellings are cleaned up. `notes` says what was done.

    Parameters
    ----------
    frame : the table, one row per case.
    outcome : the column to predict.
    positive : the event class. Guessed, with a note, for two classes. With more, it is judged against
        the rest.
    exclude : columns that are not predictors.
    keep : columns to use as predictors although they would be set aside.
    kind : "binary", "multiclass", "ordinal", "numeric", "count" or "amount". By default, text and up to seven
        whole numbers are classes. "auto" also recognises counts, amounts and grades, as the dashboard does.
    order : the grades from the lowest, which makes the outcome ordinal.
    exposure : how long, or how much, each row was at risk. It makes the outcome a count or an amount.
    group : a column whose rows must stay on one side of every split, such as the customer.
    time : a date or number that orders the rows, for forward-in-time splits.
    weight : sampling weights, used in fits and metrics.
    segment : a column by which to break down performance.
    identifier : a column that names the rows in exports.
    fold : the fold in which another tool held the row out. Under repeats a case has a row in each, and
        `identifier` says which rows are one case; caret's, tidymodels' and mlr3's columns for it are found.
    test : a separate test table with the same columns. Its rows follow those of `frame`.
    leave_out : rows to set aside: positions from 0, text that counts from 1 ("rows 3-7, 12"), or
        conditions ("age > 120", "region = South", "income is missing").
    missing : codes that stand for a missing value, as in {"income": [-1, 999]}.
    merge : labels and what they become, as in {"paid": {"Y": "yes"}}.
    types : columns to read as "number", "category" or "date".
    divide : divisors, as in {"risk": 100} for percentages.
    part : adds the column "<name> (part)". {"sample": -1} drops each label's last run of letters or
        digits, so that pump_07_3 gives pump_07; a positive count drops the first runs.
    horizon : makes the outcome the time to an event, and predicts its risk by then. With {"days": 365}, the
        column holds durations and the outcome is the status. With {"joined": 365} it holds dates, and the
        outcome is the date of the event, or blank. Censored rows are used too.
    censored : the status of a censored row; any others compete with the event. With dates, the day on which
        follow-up ended, or a column of such days; by default the latest date.
    as_is : columns, or codes of findings, for which nothing is applied or asked. True is for all of them.

    Examples
    --------
    >>> Dataset(example("credit").frame, "credit_risk", positive="bad", exclude=["age"]).predictors
    """

    outcome: str
    asked: Roles
    """The arguments as they were given."""
    applied: "tuple[Finding, ...]"
    """The findings whose fixes were made without being asked for."""
    roles: Roles
    """Those in force, with these fixes."""
    frame: pd.DataFrame
    """The table after its mends, with any test rows and the parts of its dates."""
    originals: pd.DataFrame
    """The columns that mends changed, as they were given."""
    mend_notes: list[str]
    first_test_row: int | None
    parts: Mapping[str, date_parts.DatePart]
    """The columns of the frame that were made from its dates."""
    rows: Indices
    """Those in use, as positions in the frame."""
    set_aside_rows: dict[str, int]
    """How many, for each reason."""
    predictors: tuple[str, ...]
    set_aside_columns: dict[str, Unusable]
    target: Outcome
    outcome_notes: list[str]
    follow_up: FollowUp | None
    groups: Indices | None
    times: Floats | None
    weights: Floats | None
    """With a mean of 1."""
    _encoded: dict[str, Column]
    source: "Source | None" = None
    """Where the table was gathered from files of predictions."""

    def __init__(
        self,
        frame: pd.DataFrame,
        outcome: str,
        positive: object = None,
        exclude: Iterable[str] = (),
        *,
        keep: Iterable[str] = (),
        kind: Kind | None = None,
        order: Iterable[object] | None = None,
        exposure: str | None = None,
        group: str | None = None,
        time: str | None = None,
        weight: str | None = None,
        segment: str | None = None,
        identifier: str | None = None,
        fold: str | None = None,
        test: pd.DataFrame | None = None,
        leave_out: Iterable[int | str] | int | str = (),
        missing: Mapping[str, Any] | None = None,
        merge: Mapping[str, Mapping[Any, Any]] | None = None,
        types: Mapping[str, str] | None = None,
        divide: Mapping[str, float] | None = None,
        part: Mapping[str, int] | None = None,
        horizon: Mapping[str, float] | None = None,
        censored: object = None,
        as_is: Iterable[str] | bool = (),
    ) -> None:
        from assess_core.data.checks.settling import settled  # The checks read Datasets.

        frames = [
            date_parts.without_parts(tidied(each)) for each in (frame, *([] if test is None else [test]))
        ]
        mends = read_mends(
            list(frames[0].columns),
            leave_out=leave_out,
            missing=missing,
            merge=merge,
            types=types,
            divide=divide,
            part=part,
            horizon=horizon,
        )
        if isinstance(as_is, bool):
            as_is = [Roles.EVERYTHING] if as_is else []
        special = zip(COLUMN_ROLES, (group, time, weight, segment, identifier, fold, exposure), strict=True)
        asked = Roles(
            column_name(outcome),
            positive,
            names(exclude),
            names(keep),
            kind,
            **{role: None if name is None else column_name(name) for role, name in special},
            mends=mends,
            censored=censored,
            order=grades_in(order),
            as_is=names(as_is),
        )
        data = settled(partial(self._read, frames, asked), asked, frames[0])
        vars(self).update(vars(data))

    @classmethod
    def _read(cls, frames: list[pd.DataFrame], asked: Roles, roles: Roles) -> "Dataset":
        """Under exactly these roles."""
        data = cls.restored(roles=roles, asked=asked, **cleaned_up(frames, roles)._asdict())
        if roles.horizon:
            data.follow_up = follow_up_of(data.frame[data.wanted], roles)
        account = account_of(data)
        data.rows, data.set_aside_rows = account.rows, account.counts
        data._choose_predictors()
        data._read_rows()
        return data

    def _choose_predictors(self) -> None:
        others = {*self.roles.special, *self.roles.exclude, self.case_column}
        candidates = [name for name in self.frame.columns if name not in others]
        unusable = {name: reason for name in candidates if (reason := self._why_unusable(name))}
        self.predictors = tuple(name for name in candidates if name not in unusable)
        in_use = self.sources_of(self.predictors)
        self.set_aside_columns = {name: reason for name, reason in unusable.items() if name not in in_use}
        # An ID's levels take much memory.
        self._encoded = {name: column for name, column in self._encoded.items() if name not in unusable}

    def _why_unusable(self, name: str) -> Unusable | None:
        if name in self.timing_columns:
            return Unusable.FOLLOW_UP
        if name in self.roles.keep:
            return None
        if name in self.parts:
            return None if self.series(name).nunique() > 1 else Unusable.CONSTANT
        cells, group = self.series(name), self.roles.group
        if reason := reason_to_set_aside(cells, self.column(name)):
            return reason
        return Unusable.ANOTHER_NAME if group and names_the_same(cells, self.series(group)) else None

    @classmethod
    def restored(cls, **resolved: Any) -> "Dataset":
        """From the attributes that the constructor resolves, with nothing guessed again. Internal."""
        data = cls.__new__(cls)
        vars(data).update(outcome=resolved["roles"].outcome, applied=(), follow_up=None, _encoded={})
        vars(data).update(resolved)
        return data

    def __copy__(self) -> "Dataset":
        """What was remembered of this dataset need not hold for a copy, which is made to be changed."""
        return self.restored(**{name: value for name, value in vars(self).items() if name != MEMORY})

    def __repr__(self) -> str:
        return f"Dataset({self.description})"

    @property
    def n_rows(self) -> int:
        """The rows in use."""
        return len(self.rows)

    @property
    def is_test(self) -> Mask:
        """Whether each row in use came from a test table."""
        return self.rows >= (self.first_test_row or len(self.frame))

    @property
    def kind(self) -> Kind:
        return self.target.kind

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @property
    def grades(self) -> tuple[str, ...]:
        """The classes, if they have an order."""
        return self.target.grades

    @property
    def positive(self) -> str | None:
        """The event class of a two-class outcome."""
        return self.target.event

    @property
    def has_labels(self) -> bool:
        """False where the outcome is a date, whose blanks mean that the event has not come yet."""
        return not (self.follow_up and self.follow_up.is_dated)

    @property
    def timing_columns(self) -> tuple[str, ...]:
        """Those that say how long a row was followed, besides the outcome."""
        if (follow_up := self.follow_up) is None:
            return ()
        has_a_column_of_ends = follow_up.is_dated and follow_up.censored in self.frame
        return (follow_up.column, follow_up.censored) if has_a_column_of_ends else (follow_up.column,)

    @property
    def own_columns(self) -> list[str]:
        """Those of the frame, less the parts of its dates."""
        return [name for name in self.frame.columns if name not in self.parts]

    @property
    def own_predictors(self) -> tuple[str, ...]:
        """Those that the user's table holds, as against the parts of its dates."""
        return tuple(name for name in self.predictors if name not in self.parts)

    def sources_of(self, columns: Iterable[str]) -> tuple[str, ...]:
        """The user's own columns behind these. Of a gap, the later date comes first."""
        behind = (self.parts[name].sources if name in self.parts else (name,) for name in columns)
        return tuple(dict.fromkeys(source for sources in behind for source in sources))

    def outcomes_in(self, cells: "pd.Series") -> Floats:
        """Other cells, coded as `target.values` are. NaN where they are not understood."""
        return self.target.read_like(cells, self.series(self.outcome))

    @property
    def identifiers(self) -> list[str]:
        """The column that names the rows, or else those that look as if they do."""
        lookalikes = [
            name
            for name, reason in self.set_aside_columns.items()
            if reason in (Unusable.ID, Unusable.ROW_NUMBER)
        ]
        return [self.roles.identifier] if self.roles.identifier else lookalikes

    @property
    def description(self) -> str:
        size = f"{counted(self.n_rows, 'row')} and {counted(len(self.predictors), 'predictor')}"
        return f"{size}; {self.target.describe()}"

    @property
    def notes(self) -> list[str]:
        """What was put right or assumed, and which rows and columns were set aside."""
        return [*(finding.message for finding in self.applied), *self.other_notes]

    @property
    def other_notes(self) -> list[str]:
        """Those that no finding gives too."""
        return [
            *self.outcome_notes,
            *(note for mend, note in self.notes_on_mends.items() if mend in self.asked.mends),
            *(
                f"{counted(n, 'row')} {'with' if reason == REPEATS else 'set aside:'} {reason}."
                for reason, n in self.set_aside_rows.items()
            ),
            *self.notes_on_dates.values(),
            *(f"'{name}' is set aside: it {reason}." for name, reason in self.set_aside_columns.items()),
        ]

    @property
    def notes_on_mends(self) -> dict[Mend, str]:
        """For those that changed cells."""
        mends = (mend for mend in self.roles.mends if mend.kind != "leave_out")
        return dict(zip(mends, self.mend_notes, strict=False))

    @property
    def notes_on_dates(self) -> dict[str, str]:
        """For each date whose parts are predictors."""
        used = [part for name, part in self.parts.items() if name in self.predictors]
        return {
            name: date_parts.in_a_sentence(name, [part for part in used if part.column == name])
            for name in dict.fromkeys(part.column for part in used)
        }

    @property
    def unmended(self) -> pd.DataFrame:
        """The frame as it was given."""
        parts = [part_name(mend.column) for mend in self.roles.mends if mend.kind == "part"]
        frame = self.frame.drop(columns=[*parts, *self.parts])
        for name, column in self.originals.items():
            frame[name] = column
        return frame

    @cached_property
    def wanted(self) -> Mask:
        """The rows of the frame that no mend left out."""
        wanted = np.ones(len(self.frame), bool)
        for _, rows in self.left_out:
            wanted &= ~rows
        return wanted

    @cached_property
    def left_out(self) -> list[tuple[Mend, Mask]]:
        """Each mend that leaves out rows, with those of the frame that it covers."""
        leaving = (mend for mend in self.roles.mends if mend.kind == "leave_out")
        return [(mend, rows_left_out(self.frame, mend)) for mend in leaving]

    @cached_property
    def case_column(self) -> str | None:
        """Where there are folds, the column that says which rows are one case."""
        roles = self.roles
        if roles.fold is None:
            return None
        return roles.identifier or case_column(self.frame, self.outcome, roles.fold, roles.group)

    @cached_property
    def folds(self) -> Folds | None:
        if self.roles.fold is None:
            return None
        labels, cases = self.frame[self.roles.fold], case_labels(self.frame, self.case_column)
        place = np.full(cases.max() + 1, -1)
        place[cases[self.rows]] = np.arange(self.n_rows)
        is_usable = self.wanted & is_known(labels).to_numpy() & is_known(self.frame[self.outcome]).to_numpy()
        cells = np.flatnonzero(is_usable & (place[cases] >= 0))
        return Folds.of(labels, cells, place[cases[cells]])

    def require(self, columns: Iterable[str]) -> None:
        require_columns(self.frame.columns, columns)

    def series(self, name: str) -> "pd.Series":
        """A column of the frame, for the rows in use."""
        return self.frame[name] if self.n_rows == len(self.frame) else self.frame[name].iloc[self.rows]

    def column(self, name: str) -> Column:
        """A column as models see it, encoded once."""
        if name not in self._encoded:
            self._encoded[name] = encode(self.series(name))
        return self._encoded[name]

    @cached_property
    def copies(self) -> Indices | None:
        """A label for each row, shared by its copies; None where no row is a copy."""
        every = [self.column(name) for name in self.predictors]
        # A record that is entered again often gets a new date or remark.
        plain = [each for each in every if each.name not in self.parts and not is_free_text(each)]
        views = (every, plain) if len(plain) < len(every) else (every,)
        return reduce(joined_sets, (find_copies(view, self.target.values) for view in views))

    @cached_property
    def units(self) -> Indices | None:
        """Labels, from 0, of the sets of rows that no split may part; None where rows are independent."""
        # Groups that share a copied row are joined.
        return joined_sets(self.groups, self.copies)

    def without_rows(self, unwanted: Mask, reason: str) -> "Dataset":
        """A copy with more rows set aside."""
        if not unwanted.any():
            return self
        account = RowAccount(self.frame, self.rows, dict(self.set_aside_rows))
        account.set_aside(unwanted, reason)
        narrowed = copy.copy(self)
        narrowed.rows, narrowed.set_aside_rows = account.rows, account.counts
        narrowed._encoded = {}
        for of_the_old_rows in ("copies", "units", "folds"):
            vars(narrowed).pop(of_the_old_rows, None)
        # The event and the kind must not be guessed again from fewer rows.
        narrowed.roles = replace(self.roles, positive=self.positive, kind=self.kind, order=self.grades)
        narrowed._read_rows()
        narrowed.roles, narrowed.outcome_notes = self.roles, self.outcome_notes
        return narrowed

    def with_roles(self, roles: Roles) -> "Dataset":
        """The same table, read afresh."""
        frame, first = self.unmended, self.first_test_row
        return Dataset(frame.iloc[:first], test=frame.iloc[first:] if first else None, **roles.arguments)

    def with_only_rows(self, rows: Indices) -> "Dataset":
        """`rows` are positions among those in use."""
        return self.without_rows(~np.isin(np.arange(self.n_rows), rows), "held out")

    def with_copies_in(self, views: Iterable[Sequence[str]]) -> "Dataset":
        """Rows are also copies where one model, which sees only the columns of its view, finds them equal."""
        copies = self.copies
        for view in dict.fromkeys(tuple(each) for each in views if set(each) != set(self.predictors)):
            copies = joined_sets(copies, find_copies([*map(self.column, view)], self.target.values))
        if copies is None or (self.copies is not None and copies.max() == self.copies.max()):
            return self
        narrowed = copy.copy(self)
        vars(narrowed).pop("units", None)
        narrowed.copies = copies
        return narrowed

    def with_outcomes(self, target: Outcome) -> "Dataset":
        """A copy whose rows have other outcomes."""
        _ = self.units  # Found from the real outcomes, and shared with the copy.
        changed = copy.copy(self)
        changed.target = target
        return changed

    def _read_rows(self) -> None:
        roles = self.roles
        self.groups = None if roles.group is None else group_labels(self.series(roles.group))
        self.times = None if roles.time is None else as_times(self.series(roles.time))
        weights = None if roles.weight is None else as_numbers(self.series(roles.weight))
        self.weights = None if weights is None else weights / weights.mean()
        self.target, self.outcome_notes = self._read_outcome()

    def _read_outcome(self) -> tuple[Outcome, list[str]]:
        if self.follow_up:
            return read_time_to_event(self, self.follow_up)
        roles = self.roles
        exposure = None if roles.exposure is None else self.series(roles.exposure)
        options = OutcomeOptions(roles.positive, roles.order, exposure)
        return read_outcome(self.series(self.outcome), roles.named_kind, options)


def group_labels(column: "pd.Series") -> Indices:
    """From 0. A row without a value is a group of its own."""
    labels = pd.factorize(column.where(is_known(column)))[0]
    is_blank = labels < 0
    labels[is_blank] = labels.max() + 1 + np.arange(is_blank.sum())
    return labels
