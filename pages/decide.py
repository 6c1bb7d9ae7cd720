"""Decide: where do I put the cut-off? Are the probabilities right, in every segment?"""

import streamlit as st

from assess_app import widgets
from assess_app.prerequisites import require_study
from assess_app.shell import fragment, open_page

workspace = open_page()
header = widgets.heading("Decide")
study = require_study(workspace)

# These load SciPy, which an empty page has no need of.
from assess_app.decide import classes, cut_off, numbers  # noqa: E402
from assess_app.deciding import choose_model  # noqa: E402
from assess_core.analyses.obstacles import needs_a_model  # noqa: E402

reason = study.obstacle("threshold")
if reason and study.obstacle("tolerance"):
    widgets.alert("info", needs_a_model(study) or reason)
    widgets.link("plan", "Change the plan")
    st.stop()

with header:
    choose_model(study)
    widgets.next_step("deliver")
if study.choices.event is not None:
    classes.choose_calls(workspace, study)
if study.choices.event is not None and not study.makes_calls:
    classes.show_classes(study)
elif not study.obstacle("lift"):
    fragment(lambda: numbers.show_rates(workspace.study))
elif reason:
    fragment(lambda: numbers.show_numbers(workspace.study))
else:
    fragment(lambda: cut_off.show_cut_off(workspace.study))
