"""Files of predictions, each read by its layout, as one table and the models in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from assess_core.cells import as_label, is_known, is_number, numbers_in
from assess_core.data.arguments import PROPOSED, Roles
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import spread_sample
from assess_core.data.dataset import Dataset
from assess_core.data.folds import names_a_case
from assess_core.data.frames import tidied
from assess_core.data.guess import guess_outcome
from assess_core.data.headings import names_an_entity
from assess_core.data.mends import Mend
from assess_core.data.source import Source
from assess_core.errors import InputError
from assess_core.files import Place
from assess_core.imported.checks import check_predictions
from assess_core.imported.clues import two_classes_in
from assess_core.imported.joining import as_one
from assess_core.imported.layout import PREDICTIONS, Layout, UnclearLayoutError, layout_in_words
from assess_core.imported.passes import Pass, TwoClasses, passes_of
from assess_core.imported.proposal import Proposal, judged_rows, propose
from assess_core.models.predicted import Predicted
from assess_core.outcomes.binary import Binary, named_event
from assess_core.outcomes.follow_up import statuses
from assess_core.outcomes.labels import as_value, class_codes
from assess_core.outcomes.outcome import OutcomeOptions, Prediction
from assess_core.reading import read_table
from assess_core.wording import listed

Given = Mapping[str, str]
"""A layout as text, or the part of one that the user has settled."""
_ROWS_TRIED, _MOSTLY = 50_000, 0.9


@dataclass(frozen=True, eq=False)
class Gathered:
    """`assess(gathered.data, gathered.models)` judges them."""

    frame: pd.DataFrame
    roles: Roles
    models: tuple[Predicted, ...]
    source: Source
    """With each file's layout."""
    notes: tuple[str, ...] = ()

    @cached_property
    def data(self) -> Dataset:
        data = Dataset(self.frame, **self.roles.arguments)
        data.source = self.source
        return data

    @property
    def layout(self) -> dict[str, str]:
        """What each column of the first file was taken to hold."""
        return dict(next(iter(self.source.layouts.values())))

    @property
    def account(self) -> list[str]:
        """A sentence for each file."""
        return [layout_in_words(name, layout) for name, layout in self.source.layouts.items()]

    @property
    def findings(self) -> list[Finding]:
        return check_predictions(self.data, self.models)

    def __repr__(self) -> str:
        models = f"The predictions of {listed(model.name for model in self.models)}."
        return " ".join([models, *self.account, *self.notes])


def read_predictions(
    *sources: Place | pd.DataFrame,
    outcome: str | None = None,
    identifier: str | None = None,
    layout: Given | Sequence[Given | None] | None = None,
    **options: Any,
) -> Gathered:
    """Read another tool's predictions, long or wide. Several files are joined by ID.

    What each column holds is proposed from its values, and `.layout` shows it. Where two readings would
    give different figures, an InputError asks which is meant.

    Parameters
    ----------
    sources : paths, binary files or frames. The first must have the outcome.
    outcome, identifier : their columns, if they are known.
    layout : what any columns hold, as in {"p1": "boost: probability of yes", "k": "setting"}; or a list with
        one such mapping for each file.
    options : those of `read_table`.

    Examples
    --------
    >>> rows = {"truth": [0, 1] * 20, "p_old": [0.2, 0.7, 0.6, 0.5] * 10, "p_new": [0.1, 0.8, 0.4, 0.6] * 10}
    >>> given = read_predictions(pd.DataFrame(rows))
    >>> assess(given.data, given.models).verdict()
    """
    files = [
        (f"model {place}", each)
        if isinstance(each, pd.DataFrame)
        else (str(getattr(each, "name", each)), read_table(each, **options).frame)
        for place, each in enumerate(sources, 1)
    ]
    return gather(files, layout, outcome=outcome, identifier=identifier)


def gather(
    files: Sequence[tuple[str, pd.DataFrame]],
    given: Given | Sequence[Given | None] | None = None,
    *,
    outcome: str | None = None,
    identifier: str | None = None,
    proposes_the_kind: bool = False,
) -> Gathered:
    """`files` are names and frames. One mapping speaks of whichever of them have its columns."""
    if not files:
        raise InputError("Give at least one file of predictions.")
    names, frames = [name for name, _ in files], [prepared(frame) for _, frame in files]
    said = _for_each_file(given, frames)
    named = {column: role for column, role in ((outcome, "outcome"), (identifier, "case")) if column}
    said[0] = named | said[0]
    if len(files) > 1 and "case" not in said[0].values():
        said[0] = _shared_ids(frames) | said[0]
    proposal = propose(frames[0], said[0])
    if len(files) > 1 and not proposal.layout.models:
        gathered = _of_outcomes_alone(names[0], frames[0], proposal.layout)
    else:
        gathered = _of_one_file(names[0], frames[0], proposal, proposes_the_kind)
    for name, frame, own in zip(names[1:], frames[1:], said[1:], strict=True):
        gathered = joined(gathered, name, frame, own)
    return gathered


def prepared(frame: pd.DataFrame) -> pd.DataFrame:
    """Fractions with a few words among them become numbers, and the checks then count the gaps."""
    frame = tidied(frame)
    for name in [name for name in frame.columns if frame[name].dtype.kind == "O"]:
        # Weka puts a star before the largest probability of each row.
        some = numbers_in(spread_sample(frame[name]).dropna().astype("str").str.lstrip("*"))
        if np.isfinite(some).sum() > _MOSTLY * len(some) and np.nansum(some % 1):
            frame[name] = numbers_in(frame[name].astype("str").str.lstrip("*"))
    return frame


def _for_each_file(
    given: Given | Sequence[Given | None] | None, frames: list[pd.DataFrame]
) -> list[dict[str, str]]:
    if isinstance(given, list | tuple):
        if len(given) != len(frames):
            raise InputError(f"There are {len(frames)} files and {len(given)} layouts. Give one for each.")
        return [
            Layout.from_text(each, frame.columns).as_text() for each, frame in zip(given, frames, strict=True)
        ]
    every = {column for frame in frames for column in frame.columns}
    whole = Layout.from_text(given, every, is_of_one_file=len(frames) == 1).as_text()  # type: ignore[arg-type]
    return [{column: use for column, use in whole.items() if column in frame} for frame in frames]


def _shared_ids(frames: list[pd.DataFrame]) -> dict[str, str]:
    """The one column, if there is just one, that every file has and that tells the rows of some apart."""
    shared = [name for name in frames[0].columns if all(name in frame for frame in frames)]
    ids = [
        name
        for name in shared
        if frames[0][name].dtype.kind != "f" and all(each[name].is_unique for each in frames)
    ]
    return {ids[0]: "case"} if len(ids) == 1 and not ids[0].startswith(("Unnamed", "column")) else {}


def _checked_layout(name: str, proposal: Proposal, *, needs_an_outcome: bool) -> Layout:
    layout = proposal.layout
    if proposal.questions:
        raise UnclearLayoutError(proposal.questions[0], name)
    if needs_an_outcome and layout.column("outcome") is None:
        raise InputError(f"No column of {name} looks like the outcome of its predictions. Name the outcome.")
    if not layout.models:
        raise InputError(
            f"No column of {name} looks like a prediction. Say in the layout what one holds: "
            f"a {listed(PREDICTIONS, last='or')}."
        )
    return layout


def _of_outcomes_alone(name: str, frame: pd.DataFrame, layout: Layout) -> Gathered:
    """As a competition's solution is, to which other files bring the predictions."""
    named = (column for column in frame.columns if names_a_case(column) or names_an_entity(frame[column]))
    case = layout.column("case") or next(named, None)
    outcome = layout.column("outcome") or guess_outcome(frame)
    uses = {column: role for column, role in ((case, "case"), (outcome, "outcome")) if column}
    source = Source(PurePath(name).name, layouts={PurePath(name).name: uses})
    return Gathered(frame, Roles(outcome, identifier=case), (), source)


def _of_one_file(name: str, frame: pd.DataFrame, proposal: Proposal, proposes_the_kind: bool) -> Gathered:
    layout = _checked_layout(name, proposal, needs_an_outcome=True)
    outcome = str(layout.column("outcome"))
    two = _two_classes(judged_rows(frame, layout), layout)
    passes, notes = passes_of(name, frame, layout, two)
    whole, more = as_one(passes)
    roles = _with_its_kind(Roles(outcome, two.event if two else None), whole, layout, proposes_the_kind)
    if two and not two.is_timed and is_number(outcomes := whole.rows[outcome]):
        strays = outcomes[np.isnan(class_codes(outcomes, [(0, two.other), (1, two.event)]))].dropna().unique()
        roles = roles.with_mends(Mend("missing", outcome, as_label(code)) for code in strays)
    for column in layout.columns("follow-up"):
        roles = replace(roles, mends=(Mend("horizon", column, _horizon(layout.uses[column].value)),))
    roles = replace(roles, weight=layout.column("weight"), as_is=tuple(layout.columns("other")))
    source = Source(PurePath(name).name, layouts={PurePath(name).name: layout.as_text()})
    return _gathered(whole, roles, source, (*notes, *more))


def joined(first: Gathered, name: str, frame: pd.DataFrame, given: Given | None = None) -> Gathered:
    """With another file's models."""
    frame, roles, data = prepared(frame), first.roles, first.data
    proposal = proposed_beside(first, frame, given)
    layout = _checked_layout(name, proposal, needs_an_outcome=False)
    classes = _classes_of(data)
    two = TwoClasses(*classes, is_timed=data.follow_up is not None) if len(classes) == 2 else None
    passes, notes = passes_of(name, frame, layout, two)
    case = roles.identifier or (roles.group if first.source.layouts else None)
    whole, more = as_one(
        [Pass(first.source.name, first.frame, first.models, case, roles.fold, roles.outcome), *passes]
    )
    layouts = {**first.source.layouts, PurePath(name).name: layout.as_text()}
    return _gathered(whole, roles, Source(first.source.name, layouts=layouts), (*first.notes, *notes, *more))


def proposed_beside(first: Gathered, frame: pd.DataFrame, given: Given | None) -> Proposal:
    """For a further file, in which a column that is named as in the first holds the same."""
    roles, given = first.roles, dict(given or {})
    same = {roles.outcome: "outcome", roles.identifier: "case"}
    known = {str(name): role for name, role in same.items() if name in frame and role not in given.values()}
    return propose(frame, known | given, _classes_of(first.data))


def _classes_of(data: Dataset) -> tuple[str, ...]:
    return (data.follow_up.censored, data.follow_up.event) if data.follow_up else data.classes


def _gathered(whole: Pass, roles: Roles, source: Source, notes: tuple[str, ...]) -> Gathered:
    """Without folds, the rows of a case that repeats are kept together as a group."""
    frame, case = whole.rows, whole.case
    repeats = case is not None and not whole.fold and len(frame) >= 1.5 * frame[case].nunique()
    columns = (column for model in whole.models for column in model.all_columns)
    roles = replace(
        roles,
        exclude=tuple(dict.fromkeys([*roles.exclude, *columns])),
        identifier=None if repeats else case,
        group=case if repeats else roles.group,
        fold=whole.fold,
    )
    return Gathered(frame, roles, whole.models, source, notes)


def _two_classes(rows: pd.DataFrame, layout: Layout) -> TwoClasses | None:
    """The event is the class that is named like one, or else the one that a lone column is for."""
    outcomes = rows[layout.column("outcome")]
    for times in layout.columns("follow-up"):
        event, censored, _ = statuses(outcomes, numbers_in(rows[times]), None, None)
        return TwoClasses(censored, event, is_timed=True)
    classes = two_classes_in(outcomes[is_known(outcomes)])
    stated_classes = {as_value(layout.uses[name].value) for name in layout.columns("probability")}
    if not classes or len(stated_classes) > 2 or layout.columns("number"):
        return None
    labelled = ([use.value for use in columns.values() if use.value] for columns in layout.models.values())
    lone = [as_value(labels[0]) for labels in labelled if len(labels) == 1]
    stated = next((label for each in lone for label in classes if as_value(label) == each), None)
    main = outcomes[~np.isnan(class_codes(outcomes, list(enumerate(classes))))]
    target, _ = Binary.read(main, OutcomeOptions(positive=stated if named_event(classes) is None else None))
    return TwoClasses(other=target.classes[0], event=target.classes[1])


def _with_its_kind(roles: Roles, whole: Pass, layout: Layout, proposes: bool) -> Roles:
    """Whole numbers are classes or a number, as the predictions treat them."""
    outcomes, are_numbers = whole.rows[roles.outcome], bool(layout.columns("number"))
    if roles.positive is not None:
        return roles
    predicted = [column for model in whole.models for column in model.columns]
    # A deviance cannot judge a prediction of zero or less.
    if proposes and (not are_numbers or all(numbers_in(whole.rows[name]).min() > 0 for name in predicted)):
        found = Dataset(whole.rows.head(_ROWS_TRIED), roles.outcome, exclude=predicted, kind=PROPOSED)
        if found.target.offers(Prediction.RATE if are_numbers else Prediction.GRADES):
            return replace(roles, kind=found.kind, order=found.grades, exposure=found.roles.exposure)
    if are_numbers:
        return replace(roles, kind="numeric")
    return replace(roles, kind="multiclass") if is_number(outcomes) else roles


def _horizon(text: str) -> str:
    if not pd.to_numeric(text, errors="coerce") > 0:
        raise InputError(f"The horizon must be a number above zero, as in 'follow-up to 365', not '{text}'.")
    return text
