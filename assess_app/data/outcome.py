"""What is predicted: the outcome, its kind and its event class."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound
from assess_app.canvas import Drawing, drawing_of
from assess_app.data import changes
from assess_app.data.follow_up import choose_follow_up
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses.record.outcome_chart import outcome_chart
from assess_core.data.checks.follow_up import follow_up_columns, horizon_for
from assess_core.data.checks.kinds import possible_exposures
from assess_core.data.dataset import Dataset
from assess_core.data.roles import ROLE_MEANINGS, RolesAndScores
from assess_core.memory import remembered
from assess_core.outcomes import KINDS, Binary, Kind, Numeric, Prediction, TimeToEvent
from assess_core.outcomes.follow_up import MOST_STATUSES
from assess_core.outcomes.labels import class_key
from assess_core.outcomes.reading import outcome_choices

_WIDTH = 190
_GUESSED = ":orange-badge[Guessed]"


@remembered(1)
def _classes_and_kinds(data: Dataset) -> tuple[list[str], list[Kind]]:
    if not data.has_labels:
        return [], []
    classes, kinds = outcome_choices(data.series(data.outcome))
    if len(classes) == 2:  # Where no row has had two claims, they may still be a count.
        kinds = [kind for kind in kinds if kind in (Binary.kind, data.kind)]
    could_be_a_status = 2 <= len(classes) <= MOST_STATUSES and follow_up_columns(data)
    return classes, [*kinds, TimeToEvent.kind] if could_be_a_status else kinds


@remembered(1)
def outcome_drawing(data: Dataset) -> Drawing:
    return drawing_of(outcome_chart(data))


def choose_outcome(workspace: Workspace, data: Dataset) -> None:
    classes, kinds = _classes_and_kinds(data)

    def bound(name: str, value: Any, change: Callable[[RolesAndScores, Any], RolesAndScores]) -> Bound:
        def edit(chosen: Any) -> None:
            changes.change_roles(workspace, change(workspace.choices.roles_and_scores, chosen))

        return Bound(f"data.{name}", value, edit, data.outcome)

    row = st.container(horizontal=True)
    cells = (row.container(gap="xsmall", width=_WIDTH) for _ in count())
    with next(cells):
        outcome = bound("outcome", data.outcome, lambda roles, name: roles.giving("outcome", [name]))
        meaning = "The column to predict. It is guessed from the names, values and order of the columns."
        inputs.select("Outcome", data.own_columns, outcome, help=meaning)
        if workspace.choices.outcome_is_guessed:
            st.markdown(_GUESSED)
    if data.positive and not data.follow_up:
        with next(cells):
            label = next(label for label in classes if class_key(label) == class_key(data.positive))
            event = bound("event", label, lambda roles, label: roles.predicting(label, data.roles.named_kind))
            meaning = "A higher score points to this class. It is guessed from the labels, or is the rarer."
            inputs.select("Event class", classes, event, help=meaning)
            if data.roles.positive is None:
                st.markdown(_GUESSED)
            elif len(classes) > 2:
                st.caption(literal(f"Judged against the other {len(classes) - 1} classes together."))
    if len(kinds) > 1:
        with next(cells):
            words = {each: KINDS[each].choice_words(len(classes)) for each in kinds}
            inputs.select("Predict it as", words, bound("kind", data.kind, partial(_as_kind, data)))
            is_said = data.asked.named_kind or data.roles.positive or data.asked.exposure or data.follow_up
            if not is_said and data.kind != Numeric.kind and (Numeric.kind in kinds or data.grades):
                st.markdown(_GUESSED)
    if data.target.offers(Prediction.RATE):
        with next(cells):
            columns: dict[str | None, str] = {None: "None: every row counts as 1"}
            columns |= {name: name for name in possible_exposures(data)}
            exposure = bound("exposure", data.roles.exposure, partial(_with_exposure, data))
            inputs.select("Exposure", columns, exposure, help=ROLE_MEANINGS["exposure"])
    if data.grades:
        _choose_order(workspace, data)
    if data.follow_up:
        choose_follow_up(workspace, data, data.follow_up)


def _as_kind(data: Dataset, roles: RolesAndScores, kind: Kind) -> RolesAndScores:
    if kind == TimeToEvent.kind:
        return roles.following(horizon_for(data.frame, data.roles, follow_up_columns(data)[0]))
    if data.roles.horizon:
        roles = roles.following(None)
    if kind != Binary.kind:
        return roles.predicting(None, kind)
    classes, _ = _classes_and_kinds(data)
    return roles.predicting(data.positive or classes[-1], kind)


def _with_exposure(data: Dataset, roles: RolesAndScores, name: str | None) -> RolesAndScores:
    roles = roles.predicting(None, data.kind).without([*filter(None, [data.roles.exposure])])
    if name is None:
        return roles.leaving_as_is(["exposure"])
    return roles.forgetting(["exposure"]).giving("exposure", [name])


def _choose_order(workspace: Workspace, data: Dataset) -> None:
    def put_in_order(order: Sequence[str]) -> None:
        changes.change_roles(workspace, workspace.choices.roles_and_scores.predicting(None, data.kind, order))

    def move(place: int, grade: str) -> None:
        others = [each for each in workspace.choices.data.classes if each != grade]
        put_in_order([*others[:place], grade, *others[place:]])

    labels = ["Lowest grade", *["then"] * (len(data.grades) - 2), "Highest grade"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, (label, grade) in enumerate(zip(labels, data.grades, strict=True)):
            bound = Bound(f"data.grade.{place}", grade, partial(move, place), data.outcome)
            inputs.select(label, sorted(data.grades), bound, width=115)
        inputs.button(
            "Reverse",
            lambda: put_in_order(workspace.choices.data.classes[::-1]),
            icon="swap_horiz",
            type="tertiary",
        )
