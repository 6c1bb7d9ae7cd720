"""What is predicted: the outcome, its kind and its event class."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from assess_app.data import changes
from assess_app.data.common import attempt, once, refusal
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.data.outcome import KIND_LABELS, Kind, class_key
from assess_core.data.profile import outcome_choices
from assess_core.data.roles import Casting

_GUESSED = ":orange-badge[Guessed] :small[Change it if it is wrong.]"


def choose_outcome(workspace: Workspace, data: Dataset) -> None:
    casting = changes.casting(workspace)
    classes, kinds = once(workspace, "outcome", (data,), lambda: outcome_choices(data.series(data.outcome)))

    def select(
        label: str, options: Sequence[Any], value: Any, change: Callable[[Any], Casting], **more: Any
    ) -> None:
        """A box that always shows what is in force, so a refused choice springs back."""
        key = f"data.{label}.{workspace.edition}"
        st.session_state[key] = value
        st.selectbox(
            label,
            options,
            key=key,
            on_change=lambda: attempt(
                "outcome", lambda: changes.recast(workspace, change(st.session_state[key]))
            ),
            **more,
        )

    def as_kind(kind: Kind) -> Casting:
        event = classes[-1] if kind == "binary" and len(classes) > 2 else None
        return replace(casting, roles=replace(casting.roles, kind=kind, positive=event))

    outcome_cell, event_cell, kind_cell = (cell.container(gap="xsmall") for cell in st.columns(3))
    with outcome_cell:
        select(
            "Outcome",
            list(data.frame.columns),
            data.outcome,
            lambda name: casting.giving("outcome", [name]),
            help="The column to predict. It is guessed from the names, values and order of the columns.",
        )
        if changes.outcome_is_guessed(workspace):
            st.markdown(_GUESSED)
    if data.kind == "binary":
        with event_cell:
            select(
                "Event class",
                classes,
                next(label for label in classes if class_key(label) == class_key(data.positive)),
                lambda label: replace(casting, roles=replace(casting.roles, positive=label)),
                help="A higher score points to this class. It is guessed from the labels, or is the rarer.",
            )
            if data.roles.positive is None:
                st.markdown(_GUESSED)
            elif len(classes) > 2:
                st.caption(literal(f"Judged against the other {len(classes) - 1} classes together."))
    if len(classes) > 2:
        with kind_cell if data.kind == "binary" else event_cell:
            labels = {
                **KIND_LABELS,
                "binary": "one class against the rest",
                "multiclass": f"{len(classes)} classes",
            }
            select("Predict it as", kinds, data.kind, as_kind, format_func=labels.get)
            if data.roles.kind is None and data.roles.positive is None and "numeric" in kinds:
                st.markdown(_GUESSED)
    refusal("outcome")
