"""Choosing the models and their parameters."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound, view
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.column_ranges import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE, suited_to
from assess_core.models.effort import EFFORTS, Effort, effort_of, quick, thorough
from assess_core.outcomes import Prediction
from assess_core.wording import listed


def choose_models(workspace: Workspace, data: Dataset) -> None:
    st.subheader("Models")
    if data.predictors:
        _pick_from_catalogue(workspace, data)
    elif not workspace.choices.models:
        st.caption("The table has no predictors, so only its existing scores are compared.")
    # One container, so that the expanders below keep their place and stay open as the list grows.
    with st.container():
        _list_variants(workspace)
    if data.predictors:
        with st.expander("Parameters, tuning and variable selection"):
            _edit_model(workspace)
    if data.predictors or workspace.choices.scores:
        with st.expander("Add a model on columns of your choice, or a second of one kind"):
            _add_variant(workspace, data)


def choose_effort(workspace: Workspace) -> None:
    labels = {effort: effort.capitalize() for effort in EFFORTS}
    bound = Bound("plan.effort", effort_of(workspace.choices.models), partial(set_effort, workspace))
    meaning = "Thorough tunes the boosted and penalised models in each training part, and adds their blend."
    inputs.segments("Effort", labels, bound, help=meaning)


def set_effort(workspace: Workspace, effort: Effort) -> None:
    models, data = workspace.choices.models, workspace.choices.data
    changed = thorough(models, data, by_label=True) if effort == "thorough" else quick(models, data)
    workspace.edit("the change of effort", workspace.choices.with_models(changed))


def add_model(workspace: Workspace, model: Model) -> None:
    workspace.edit(f"adding {model.name}", workspace.choices.with_another(model))


def _change_model(workspace: Workspace, name: str, **changes: Any) -> None:
    models = (replace(each, **changes) if each.name == name else each for each in workspace.choices.models)
    workspace.edit(f"the change to {name}", workspace.choices.with_models(models))


def _remove_model(workspace: Workspace, name: str) -> None:
    models = (each for each in workspace.choices.models if each.name != name)
    workspace.edit(f"the change to {name}", workspace.choices.with_models(models))


def _is_standard(model: Model) -> bool:
    """Whether the model is the one that its pill stands for."""
    return model.type is not None and model.name in (model.type.label, model.key) and model.columns is None


def _pick_from_catalogue(workspace: Workspace, data: Dataset) -> None:
    def edit(picked: list[str]) -> None:
        models = workspace.choices.models
        staying = [model for model in models if not _is_standard(model) or model.key in picked]
        present = [model.key for model in staying if _is_standard(model)]
        taken = [model.name for model in staying]
        added = [Model(key, name=CATALOGUE[key].label) for key in picked if key not in present]
        if clashes := [model.name for model in added if model.name in taken]:
            raise InputError(f"Another model is called {listed(clashes)}. Remove it first.")
        workspace.edit("the choice of models", workspace.choices.with_models([*staying, *added]))

    offered = suited_to(data)
    inputs.several(
        st.pills,
        "Models to compare",
        {model.key: model.label for model in offered},
        Bound("plan.models", [model.key for model in workspace.choices.models if _is_standard(model)], edit),
        selection_mode="multi",
        wrap=True,
        help="\n".join(f"- **{model.label}.** {model.explanation}" for model in offered),
    )


def _list_variants(workspace: Workspace) -> None:
    for model in workspace.choices.models:
        if not _is_standard(model):
            with st.container(horizontal=True, vertical_alignment="center"):
                columns = listed(model.columns, most=5) if model.columns else "all predictors"
                st.markdown(f"**{literal(model.name)}**, on {literal(columns)}")
                remove = partial(_remove_model, workspace, model.name)
                inputs.button("Remove", remove, key=f"remove.{model.name}", type="tertiary", icon="close")


def _edit_model(workspace: Workspace) -> None:
    models = workspace.choices.models
    editable = {each.name: each for each in models if each.type and not each.traits.is_baseline}
    if not editable:
        st.caption("Choose a model first.")
        return
    first = next((name for name, model in editable.items() if model.settings), next(iter(editable)))
    model = editable[inputs.setting("Model", "plan.editing", editable.keys(), first)]
    st.caption(model.traits.explanation)
    _choose_parameters(workspace, model)

    def bound(field: str) -> Bound:
        def edit(value: Any) -> None:
            _change_model(workspace, model.name, **{field: value})

        return Bound(f"plan.{field}", getattr(model, field), edit, model.name)

    if workspace.choices.data.target.offers(Prediction.NUMBER):
        meaning = "It is still judged in the outcome's own units."
        inputs.tick("Fit on the log of the outcome", bound("log_outcome"), help=meaning)
    inputs.optional_number(
        "Keep only the strongest columns",
        bound("select"),
        placeholder="All columns",
        help="How many encoded columns to keep. They are chosen anew inside each training part.",
    )


def _choose_parameters(workspace: Workspace, model: Model) -> None:
    parameters = model.traits.parameters
    tunable = {name: each for name, each in parameters.items() if each.grid}

    def params_without(*names: str) -> dict[str, Any]:
        """As they are when the edit arrives, which may be after another."""
        latest = next((each.params for each in workspace.choices.models if each.name == model.name), {})
        return {name: value for name, value in latest.items() if name not in names}

    def set_parameter(name: str, value: Any) -> None:
        params = params_without(name)
        if value != parameters[name].default:
            params[name] = value
        _change_model(workspace, model.name, params=params)

    def set_tuning(is_on: bool) -> None:
        _change_model(workspace, model.name, tune=is_on, params=params_without(*tunable))

    if tunable:
        grids = (f"{each.label.lower()} {', '.join(map(str, each.grid))}" for each in tunable.values())
        hint = f"Five folds within the training rows choose among: {'; '.join(grids)}."
        tuning = Bound("plan.tune", bool(model.tune), set_tuning, model.name)
        inputs.tick("Tune inside each training part", tuning, help=hint)
    for column, (name, parameter) in zip(st.columns(len(parameters) or 1), parameters.items(), strict=False):
        if (value := model.settings[name]) is not None:
            with column:
                bound = Bound(f"plan.parameter.{name}", value, partial(set_parameter, name), model.name)
                inputs.parameter(parameter, bound, disabled=any(name in each for each in model.grid))


def _add_variant(workspace: Workspace, data: Dataset) -> None:
    kinds = {model.key: model.label for model in suited_to(data) if not model.is_baseline}
    columns = [*data.predictors, *workspace.choices.roles_and_scores.scores]
    draft = workspace.view

    def add() -> None:
        key = view("plan.kind", next(iter(kinds)), kinds).value
        name = draft.get("plan.name", "").strip()
        if name in (*(item.name for item in workspace.choices.candidates), *kinds.values(), *kinds):
            raise InputError(f"There is already a model called '{name}'. Choose another name.")
        chosen = [column for text in draft.get("plan.columns", ()) for column in expand_ranges(text, columns)]
        add_model(workspace, Model(key, name=name or kinds[key], columns=chosen or None))
        draft.update({"plan.name": "", "plan.columns": []})

    with st.container(horizontal=True):
        key = inputs.setting("Kind", "plan.kind", kinds)
        inputs.text("Name", view("plan.name", ""), placeholder=f"{kinds[key]} (2)")
    hint = "All predictors; pick some, or type a range such as v1-v20"
    picked = view("plan.columns", [])
    inputs.several(st.multiselect, "Columns", columns, picked, placeholder=hint, accept_new_options=True)
    inputs.button("Add to the plan", add, icon="add")
