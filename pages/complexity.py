"""Complexity: is the model too simple or too complex, and would more rows help?"""

from collections.abc import Callable

import streamlit as st

from assess_app import widgets
from assess_app.shell import open_page

workspace = open_page()
header = st.container(horizontal=True, vertical_alignment="center")
header.title("Complexity")
data = widgets.require_data(workspace)
if not data.predictors:
    st.info("This table has only fixed scores, so there is no model to make simpler or more complex.")
    st.page_link("pages/data.py", label="Choose predictors", icon=":material/table:")
    st.stop()

# These load scikit-learn, which an empty page has no need of.
from assess_app.complexity import controls, details, overview  # noqa: E402

with header:
    metric = controls.choose_metric(data)
curve = controls.require_curve(workspace, data, controls.choose_family(workspace, data))

overview.show_answer(curve, metric)
overview.show_choices(curve, metric, *details.srm_settings(workspace, curve))
value = overview.choose_member(workspace, curve, metric)

sections: dict[str, Callable[[], None]] = {
    "Would more rows help?": lambda: details.show_learning(workspace, curve, value, metric),
    "Bias and variance": lambda: details.show_bias_variance(workspace, curve),
    "AIC and BIC": lambda: details.show_criteria(curve),
    "SRM bound": lambda: details.show_srm(workspace, curve),
    "Measured VC dimension": lambda: details.show_dimensions(workspace, curve, value),
    "Notes on the fits": lambda: details.show_notes(curve, metric),
}
widgets.lazy_tabs(sections, "complexity.tab")
