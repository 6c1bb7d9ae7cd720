"""The case study on the visitor's own table. Its results live in their workspace and in no shared cache."""

import streamlit as st

from assess_app import running, session, widgets
from assess_app.prerequisites import require_data
from assess_core.assessment import Assessment
from assess_core.engine.runtime import Runtime
from assess_core.teaching import case_study


def followed(settings: tuple[int, float, int] = (10, 0.3, 0)) -> tuple[Assessment, Assessment]:
    """On these splits, test share and seed, and on all rows. Until it is run, the page ends at a button."""
    data = require_data(session.current())
    if reason := case_study.obstacle(data):
        widgets.alert("info", reason)
        widgets.link("data", "Choose another table or outcome")
        st.stop()

    def work(runtime: Runtime) -> tuple[Assessment, Assessment]:
        splits = case_study.ten_splits(data, *settings, runtime)
        return splits, case_study.resubstitution(splits)

    both = running.computed(
        (data, settings), work, label="Following the case study", button="Run on my table", is_optional=True
    )
    if both is None:
        st.caption(
            f"This fits both models to your {data.n_rows:,} rows, and to {settings[0]} splits of them."
        )
        st.stop()
    return both
