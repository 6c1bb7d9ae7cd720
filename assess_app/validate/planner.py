"""How many rows a study will need, before there is any table."""

import streamlit as st

from assess_app import analyses, inputs, widgets
from assess_app.binding import view
from assess_core.analyses.complexity.sample_size import planned
from assess_core.data.sample_size import sample_size

_WIDTH = 170


def show() -> None:
    def typed(label: str, name: str, default: float | None, **more: object) -> float | None:
        bound = view(f"planner.{name}", default)
        inputs.optional_number(label, bound, width=_WIDTH, **more)
        value: float | None = bound.value
        return value

    with st.container(horizontal=True, vertical_alignment="bottom"):
        has_classes = inputs.segments(
            "Outcome", {True: "Two classes", False: "A number"}, view("planner.kind", True)
        )
        meaning = "One for each number, and one fewer than its levels for each category."
        n_parameters = typed("Parameters", "parameters", 10, help=meaning)
        if has_classes:
            per_cent = typed("Events (%)", "events", 20)
            given = {
                "prevalence": (per_cent or 0) / 100,
                "auc": typed("Expected AUC", "auc", None, placeholder="Not known"),
            }
        else:
            given = {"r2": typed("Expected R-squared", "r2", None, placeholder="Not known")}
    with widgets.errors_shown("info"):
        needed = sample_size(n_parameters, **given)  # type: ignore[arg-type]
        widgets.answer(needed.text, "planner")
        analyses.draw(block for block in planned(needed) if block.role == "table")
        st.caption("By Riley and others (2019). An unknown strength is taken as 15% of the most possible.")
