"""Choosing the models, their parameters, and how existing scores are read."""

from dataclasses import replace
from functools import partial

import streamlit as st

from assess_app.plan.scores import show_scores
from assess_app.text import literal
from assess_app.widgets import kept, parameter_input, set_kept
from assess_app.workspace import Workspace
from assess_core.data.columns import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE, suited_to
from assess_core.wording import listed


def choose_models(workspace: Workspace, data: Dataset) -> None:
    st.subheader("Models")
    if data.predictors:
        _pick_from_catalogue(workspace, data)
    elif not workspace.request.models:
        st.caption("The table has no predictors, so only its existing scores are compared.")
    # One container, so that the expanders below keep their place and stay open as the list grows.
    with st.container():
        _list_variants(workspace)
    if data.predictors:
        with st.expander("Parameters, tuning and variable selection"):
            _edit_parameters(workspace)
    if data.predictors or workspace.scores:
        with st.expander("Add a model on columns of your choice, or a second of one kind"):
            _add_variant(workspace, data)
    if workspace.scores:
        show_scores(workspace, data)


def _is_standard(model: Model) -> bool:
    """Whether the model is the one that its pill stands for."""
    return model.type is not None and model.name in (model.type.label, model.key) and model.columns is None


def _pick_from_catalogue(workspace: Workspace, data: Dataset) -> None:
    offered = suited_to(data.kind)
    standard = {model.key: model for model in workspace.request.models if _is_standard(model)}
    key = f"plan.models.{workspace.edition}"

    def update() -> None:
        picked = st.session_state[key]
        staying = [
            model for model in workspace.request.models if not _is_standard(model) or model.key in picked
        ]
        added = [Model(each, name=CATALOGUE[each].label) for each in picked if each not in standard]
        workspace.request = replace(workspace.request, models=(*staying, *added))

    st.session_state[key] = list(standard)
    st.pills(
        "Every model is fitted on the same splits.",
        [model.key for model in offered],
        selection_mode="multi",
        format_func=lambda each: CATALOGUE[each].label,
        key=key,
        on_change=update,
        wrap=True,
        help="\n".join(f"- **{model.label}.** {model.explanation}" for model in offered),
    )


def _list_variants(workspace: Workspace) -> None:
    def remove(unwanted: Model) -> None:
        models = tuple(model for model in workspace.request.models if model.name != unwanted.name)
        workspace.request = replace(workspace.request, models=models)

    for model in workspace.request.models:
        if not _is_standard(model):
            with st.container(horizontal=True, vertical_alignment="center"):
                columns = (
                    "all predictors" if model.columns is None else literal(listed(model.columns, most=5))
                )
                st.markdown(f"**{literal(model.name)}**, on {columns}")
                st.button(
                    "Remove",
                    key=f"plan.remove.{model.name}",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=partial(remove, model),
                )


def _edit_parameters(workspace: Workspace) -> None:
    editable = {
        model.name: model for model in workspace.request.models if model.type and model.key != "baseline"
    }
    if not editable:
        st.caption("Choose a model first.")
        return
    first = next((name for name, model in editable.items() if model.settings), next(iter(editable)))
    model = editable[st.selectbox("Model", list(editable), key=kept("plan.editing", first, editable))]
    edited = _with_inputs(model)
    models = tuple(edited if other is model else other for other in workspace.request.models)
    workspace.request = replace(workspace.request, models=models)


def _with_inputs(model: Model) -> Model:
    assert model.type is not None
    st.caption(model.type.explanation)
    parameters, tune, prefix = model.type.parameters, model.tune, f"plan.model.{model.name}"
    grids = [
        f"{item.label.lower()} {', '.join(map(str, item.grid))}" for item in parameters.values() if item.grid
    ]
    if grids:
        hint = f"Five-fold cross-validation within the training rows chooses among: {'; '.join(grids)}."
        ticked = st.checkbox(
            "Tune inside each training part", key=kept(f"{prefix}.tune", bool(tune)), help=hint
        )
        tune = (tune or True) if ticked else False
    params = model.estimator_params
    for column, (name, parameter) in zip(st.columns(len(parameters) or 1), parameters.items(), strict=False):
        is_tuned, current = bool(tune and parameter.grid), model.settings[name]
        with column:
            value = (
                current
                if current is None
                else parameter_input(parameter, f"{prefix}.{name}", current, disabled=is_tuned)
            )
        if not is_tuned and (value != parameter.default or name in model.params):
            params[name] = value
    select = st.number_input(
        "Keep only the strongest columns",
        1,
        100_000,
        value=None,
        key=kept(f"{prefix}.select", model.select),
        placeholder="All columns",
        help="How many encoded columns to keep. They are chosen anew inside each training part.",
    )
    return replace(model, params=params, tune=tune, select=select)


def _add_variant(workspace: Workspace, data: Dataset) -> None:
    if st.session_state.pop("plan.variant.added", False):
        set_kept("plan.variant.name", "")
        set_kept("plan.variant.columns", [])
    keys = [model.key for model in suited_to(data.kind) if model.key != "baseline"]
    left, right = st.columns(2)
    key = left.selectbox(
        "Kind",
        keys,
        format_func=lambda each: CATALOGUE[each].label,
        key=kept("plan.variant.kind", keys[0], keys),
    )
    name = right.text_input(
        "Name", key=kept("plan.variant.name", ""), placeholder=f"{CATALOGUE[key].label} 2"
    )
    columns = [*data.predictors, *(score.column for score in workspace.scores)]
    picked = st.multiselect(
        "Columns",
        columns,
        key=kept("plan.variant.columns", []),
        placeholder="All predictors; pick some, or type a range such as v1-v20",
        accept_new_options=True,
    )
    if st.button("Add to the plan", icon=":material/add:"):
        try:
            chosen = [column for text in picked for column in expand_ranges(text, columns)]
            workspace.add_model(Model(key, name=_unused(workspace, name, key), columns=chosen or None))
        except InputError as error:
            st.error(literal(error), icon=":material/error:")
        else:
            st.session_state["plan.variant.added"] = True
            st.rerun()


def _unused(workspace: Workspace, name: str, key: str) -> str:
    taken = {model.name for model in workspace.request.models} | {score.name for score in workspace.scores}
    if name.strip() in taken:
        raise InputError(f"There is already a model called '{name.strip()}'. Choose another name.")
    numbered = (f"{CATALOGUE[key].label} {number}" for number in range(2, len(taken) + 3))
    return name.strip() or next(each for each in numbered if each not in taken)
