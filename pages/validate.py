"""Validate: will it hold in another place or period? Were there enough rows?"""

import streamlit as st

from assess_app import widgets
from assess_app.prerequisites import require_study
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Validate")

# These load SciPy, which the shell has no need of.
from assess_app import viewing  # noqa: E402
from assess_app.validate import planner, sections  # noqa: E402

if workspace.run is None:
    opening = st.container()
    st.markdown("**Plan a study: how many rows will it need?**")
    planner.show()
    with opening:
        require_study(workspace)
study = require_study(workspace)
if not study.has_model:
    widgets.alert("info", "Every model failed, so there is nothing to validate.")
    st.stop()
sections.show(workspace, viewing.choose(study, header))
