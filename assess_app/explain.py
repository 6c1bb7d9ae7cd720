"""The Explain page's controls: which curves, which case, and which groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from assess_app import analyses, inputs, running, widgets
from assess_app.binding import Bound, view, view_of_several
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses.blocks import Block
from assess_core.analyses.explanation.case import case_inputs, row_of
from assess_core.analyses.explanation.importance import seconds_for
from assess_core.analyses.explanation.words import importance_metric, ranked_drivers
from assess_core.data.columns import CategoricalColumn, is_free_text
from assess_core.study.study import Study
from assess_core.wording import quoted

_MOST_EDITABLE, _MOST_LEVELS = 12, 200
_CHANGES = "explain.changes"


def show(workspace: Workspace, study: Study) -> None:
    sections: dict[str, Callable[[], object]] = {}
    with st.container(key="unless_empty_answer"), widgets.errors_shown("info"):
        if reason := study.obstacle("importance"):
            widgets.alert("info", f"{reason} Its errors can still be examined.")
        elif blocks := _drivers(study):
            opening, rest = analyses.opening_of(blocks)
            analyses.draw_with_answer(opening)
            sections["Drivers"] = partial(analyses.show_rest, study, "importance", rest)
            sections["Effects"] = partial(_show_effects, study)
            if not study.obstacle("coefficients"):
                sections["Coefficients"] = partial(_show_coefficients, study)
            sections["One case"] = partial(_show_case, workspace, study)
    sections["Weak segments"] = partial(analyses.show_section, study, "weak_segments")
    sections["Gaps between groups"] = partial(_show_gaps, study)
    widgets.lazy_tabs(sections, "explain.tab" if "Drivers" in sections else "explain.errors.tab")


def _drivers(study: Study) -> tuple[Block, ...]:
    def work(runtime: Any) -> bool:
        study.on(runtime.stage(0, 0.85)).analysis("importance")
        return bool(study.on(runtime.stage(0.85, 1)).final)

    key = ("drivers", study.result, study.model, importance_metric(study), study.given.fit_on)
    seconds = partial(seconds_for, study.result, study.model)
    is_ready = running.computed(key, work, "Shuffling the predictors", "Find what drives it", seconds=seconds)
    return study.analysis("importance").blocks if is_ready else ()


def _show_coefficients(study: Study) -> None:
    analyses.show_section(study, "coefficients")
    if not study.obstacle("proportional_hazards"):
        analyses.show_section(study, "proportional_hazards")


def _show_effects(study: Study) -> None:
    columns = study.final.columns
    bound = view_of_several("explain.curves", columns)
    chosen = inputs.several(
        st.multiselect,
        "Predictors",
        columns,
        bound,
        placeholder="The main drivers",
        max_selections=12,
        **inputs.BARE,
    )
    analyses.show_section(study, "effects", **({"columns": chosen} if chosen else {}))


def _find_case(study: Study) -> dict[str, Any]:
    """The options that name the case on show: its row or its ID, whichever was typed last."""
    data, first = study.data, {"row": int(study.data.rows[0]) + 1}
    kept = view(f"explain.case.{id(data)}", first)

    def edit(key: str, typed: Any) -> None:
        found = first if typed == "" else {key: typed}
        row_of(data, **found)  # Refuses one that is not there.
        kept.edit(found)

    with st.container(horizontal=True):
        if data.identifiers:
            by_id = Bound("explain.id", kept.value.get("id", ""), lambda typed: edit("id", typed.strip()))
            inputs.text("ID", by_id, help=literal(f"As in {quoted(data.identifiers)}."))
        row = Bound("explain.row", row_of(data, **kept.value), partial(edit, "row"))
        inputs.number("Row of the table", row, step=1)
    return dict(kept.value)


def _show_case(workspace: Workspace, study: Study) -> None:
    controls, shown = st.columns([1, 2], gap="medium")
    with controls:
        options = _find_case(study)
        if changes := _choose_changes(workspace, study, row_of(study.data, **options)):
            options["changes"] = changes
    with shown:
        analyses.show_section(study, "case", **options)


def _choose_changes(workspace: Workspace, study: Study, row: int) -> dict[str, Any]:
    """The values that are tried in place of the row's own. They go when the case or the model does."""
    own = case_inputs(study, row, {}).iloc[0]
    about = (id(study.result), study.model, row)

    def changes() -> dict[str, Any]:
        kept_for, kept = workspace.view.get(_CHANGES, (None, {}))
        return dict(kept) if kept_for == about else {}

    def edit(name: str, value: Any) -> None:
        latest = changes()
        latest.pop(name, None)
        if value != _plain(own[name]):
            latest[name] = value
        workspace.view[_CHANGES] = about, latest

    with st.container(height=430, border=False):
        for name in ranked_drivers(study).predictors[:_MOST_EDITABLE]:
            value = changes().get(name, _plain(own[name]))
            _edit_value(study, name, Bound(f"explain.value.{name}", value, partial(edit, name), about))
    undo = partial(workspace.view.pop, _CHANGES, None)
    inputs.button("Undo the changes", undo, type="tertiary", disabled=not changes())
    return changes()


def _plain(value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return str(value.date())
    return value if isinstance(value, str) else float(value)


def _edit_value(study: Study, name: str, bound: Bound) -> None:
    column = study.data.column(name)
    if isinstance(column, CategoricalColumn) and not is_free_text(column):
        levels = {level: level or "(missing)" for level in [*column.levels[:_MOST_LEVELS], bound.value]}
        inputs.select(literal(name), levels, bound)
    elif is_free_text(column) or study.data.frame[name].dtype.kind == "M":
        inputs.text(literal(name), replace(bound, value=bound.value or ""))
    else:
        inputs.optional_number(literal(name), bound, placeholder="Missing")


def _show_gaps(study: Study) -> None:
    study.require("gaps")
    columns, own = study.segment_columns, study.choices.segment
    column = inputs.setting(
        "Groups of", "explain.groups", columns, own if own in columns else None, width=280
    )
    analyses.show_section(study, "gaps", column=column)
