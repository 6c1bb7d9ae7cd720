"""Complexity: is the model too simple or too complex, and would more rows help?"""

import streamlit as st

from assess_app import widgets
from assess_app.prerequisites import require_data
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Complexity")
data = require_data(workspace)
if not data.predictors:
    widgets.alert("info", "This table has only fixed scores, so there is no model to make simpler.")
    widgets.link("data", "Choose predictors")
    st.stop()

# These load scikit-learn, which an empty page has no need of.
from assess_app import complexity  # noqa: E402

with header:
    wanted, metric = complexity.choose_family(data)
if (curve := complexity.fitted_family(data, wanted, workspace.choices.seed)) is None:
    st.stop()

page = complexity.Sections(workspace, wanted, curve, metric)
page.show_answer()
page.show_charts()
value = page.choose_member()
sections = {
    "About the charts": lambda: page.show_remarks(value),
    "What each criterion chooses": page.show_choices,
    "Would more rows help?": lambda: page.show_learning(value),
    "AIC and BIC": page.show_likelihoods,
    "Measured VC dimension": lambda: page.show_dimensions(value),
}
widgets.lazy_tabs(sections, "complexity.tab")
