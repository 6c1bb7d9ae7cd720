"""How existing scores are read, and the offer to combine them."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs, widgets
from assess_app.binding import Bound
from assess_app.plan.models import add_model
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.inference.cautions import direction_hint
from assess_core.memory import remembered
from assess_core.models.candidates import Model, Score
from assess_core.outcomes import Prediction


@remembered(50)
def _hint(data: Dataset, score: Score) -> str | None:
    return direction_hint(score, data)


def show_scores(workspace: Workspace, data: Dataset) -> None:
    st.subheader(
        "Existing scores and predictions",
        help="Columns that already score the rows. Nothing is fitted for them.",
    )
    for score in workspace.choices.scores:
        if isinstance(score, Score):
            _show_score(workspace, score, data)
        else:
            st.markdown(f"**{literal(score.name)}** :gray[gives a {score.form(data)}]")
    _offer_to_combine(workspace, data)


def _offer_to_combine(workspace: Workspace, data: Dataset) -> None:
    columns = tuple(dict.fromkeys([*workspace.choices.roles_and_scores.scores, *data.predictors]))
    models, kind = workspace.choices.models, data.target.plain_model
    is_combined = any(columns[0] in (model.columns or ()) for model in models)
    if len(columns) < 2 or data.roles.fold or is_combined:
        return
    if models:
        st.caption("The models above do not use these columns.")
    label = f"Add a {kind.replace('_', ' ')} model that combines them"
    if data.predictors:
        label += " with the predictors"
    inputs.button(label, add_model, workspace, Model(kind, name="Combined", columns=columns), icon="add")


def change_score(workspace: Workspace, column: str, **changes: Any) -> None:
    choices = workspace.choices
    scores = tuple(
        replace(score, **changes) if score.columns == (column,) else score for score in choices.scores
    )
    workspace.edit(f"the reading of {column}", replace(choices, scores=scores))


def _show_score(workspace: Workspace, score: Score, data: Dataset) -> None:
    def bound(field: str) -> Bound:
        name = f"plan.score.{score.column}.{field}"
        change = partial(change_score, workspace, score.column)
        return Bound(name, getattr(score, field), lambda value: change(**{field: value}))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(score.name)}**", width="stretch")
        if data.target.offers(Prediction.MEAN):
            st.caption("Taken as predictions of the outcome.")
            return
        inputs.tick("Higher means the event", bound("higher_is_positive"))
        meaning = "Probabilities also get a Brier score, a log loss and a calibration curve."
        inputs.tick("A probability", bound("is_probability"), help=meaning)
    if hint := _hint(data, score):
        widgets.alert("warning", hint, icon="swap_vert")
