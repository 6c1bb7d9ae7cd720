"""How existing scores are read, and the offer to combine them."""

from dataclasses import replace

import streamlit as st

from assess_app.text import literal
from assess_app.widgets import kept, set_kept
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.inference.cautions import direction_hint
from assess_core.models.candidates import Model, Score


def show_scores(workspace: Workspace, data: Dataset) -> None:
    st.subheader("Existing scores", help="Columns that already score the rows. Nothing is fitted for them.")
    workspace.scores = tuple(_read_score(workspace, score, data) for score in workspace.scores)
    columns = tuple(dict.fromkeys([*(score.column for score in workspace.scores), *data.predictors]))
    models = workspace.request.models
    if len(columns) > 1 and not any(columns[0] in (model.columns or ()) for model in models):
        kind = "linear" if data.kind == "numeric" else "logistic"
        if models:
            st.caption("The models above do not use these columns.")
        st.button(
            f"Add a {kind} model that combines {'them with the predictors' if data.predictors else 'them'}",
            icon=":material/add:",
            on_click=workspace.add_model,
            args=(Model(kind, name="Combined", columns=columns),),
        )


def reverse_score(workspace: Workspace, name: str) -> None:
    """Read a score the other way round."""
    score = next(score for score in workspace.scores if score.name == name)
    reverse = replace(score, higher_is_positive=not score.higher_is_positive)
    workspace.scores = tuple(reverse if other is score else other for other in workspace.scores)
    set_kept(f"plan.score.{score.column}.higher", reverse.higher_is_positive)


def _read_score(workspace: Workspace, score: Score, data: Dataset) -> Score:
    prefix = f"plan.score.{score.column}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(score.name)}**", width="stretch")
        if data.kind == "numeric":
            st.caption("Taken as predictions of the outcome.")
            return Score(score.column, name=score.name)
        higher = st.checkbox("Higher means the event", key=kept(f"{prefix}.higher", score.higher_is_positive))
        probability = st.checkbox(
            "A probability",
            key=kept(f"{prefix}.probability", score.is_probability),
            help="Probabilities also get a Brier score, a log loss and a calibration curve.",
        )
    plain = replace(score, higher_is_positive=higher, is_probability=False)
    if hint := workspace.remembered(prefix, (data, plain), lambda: direction_hint(plain, data)):
        st.warning(literal(hint), icon=":material/swap_vert:")
    return replace(plain, is_probability=probability)
