"""Explain: what drives it, why this case, and where does it fail?"""

import streamlit as st

from assess_app import widgets
from assess_app.prerequisites import require_study
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Explain")
study = require_study(workspace)
if not study.has_model:
    widgets.alert("info", "Every model failed, so there is nothing to explain.")
    st.stop()

# These load scikit-learn, which an empty page has no need of.
from assess_app import explain, viewing  # noqa: E402

explain.show(workspace, viewing.choose(study, header))
