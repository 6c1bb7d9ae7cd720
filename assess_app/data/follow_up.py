"""The time to an event: its column of times, its horizon, and which status is which."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound
from assess_app.data import changes
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.cells import as_label
from assess_core.data.checks.follow_up import follow_up_columns, horizon_for
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend
from assess_core.errors import InputError
from assess_core.outcomes.follow_up import FollowUp


def choose_follow_up(workspace: Workspace, data: Dataset, follow_up: FollowUp) -> None:
    def bound(name: str, value: Any, edit: Callable[[Any], None]) -> Bound:
        return Bound(f"data.follow_up.{name}", value, edit, (data.outcome, follow_up.column))

    def follow(horizon: Mend | None = None, event: object = None, censored: object = None) -> None:
        """What is not named stays as it is now, even if it was only guessed."""
        now = workspace.choices.data
        was = now.follow_up or follow_up
        wanted = workspace.choices.roles_and_scores
        if was.is_dated:
            wanted = wanted.following(horizon or now.roles.horizon, censored or now.roles.censored)
        else:
            if censored == was.event or event == was.censored:  # Choosing the other's label swaps the two.
                event, censored = was.censored, was.event
            event, censored = event or was.event, censored or was.censored
            wanted = wanted.following(horizon or now.roles.horizon, censored).predicting(event, None)
        changes.change_roles(workspace, wanted)

    def move_the_horizon(value: float | None) -> None:
        if value is None:
            raise InputError("Type the horizon, in the units of the follow-up time.")
        follow(Mend("horizon", follow_up.column, as_label(value)))

    with st.container(horizontal=True):
        column = bound(
            "column", follow_up.column, lambda name: follow(horizon_for(data.frame, data.roles, name))
        )
        label = "Follow-up starts at" if follow_up.is_dated else "Time of follow-up"
        inputs.select(label, follow_up_columns(data), column, width=190)
        meaning = "The risk by this time is predicted. The one proposed leaves enough rows still followed."
        unit = f" ({follow_up.unit}s)" if follow_up.unit else ""
        horizon = bound("horizon", follow_up.horizon, move_the_horizon)
        inputs.optional_number(f"Horizon{unit}", horizon, width=190, help=meaning)
        censored = bound("censored", follow_up.censored, lambda label: follow(censored=label))
        if follow_up.is_dated:
            meaning = "A row without a date was followed until this day. Type another, or a column's name."
            st.text_input("Follow-up ends at", censored.value, key=censored.key(), width=220, help=meaning)
            return
        labels = [follow_up.event, follow_up.censored, *follow_up.competing]
        event = bound("event", follow_up.event, lambda label: follow(event=label))
        inputs.select("The event", sorted(labels), event, width=190)
        meaning = "The status of a row whose follow-up ended with nothing having happened yet."
        inputs.select("Censored", sorted(labels), censored, width=190, help=meaning)
    if follow_up.competing:
        st.caption(literal(f"'{data.outcome}' {follow_up.reading}, and rules the event out."))
