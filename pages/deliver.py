"""Deliver: what do I hand over, and how do I score next month's file?"""

from collections.abc import Callable

import streamlit as st

from assess_app import widgets
from assess_app.prerequisites import require_study
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Deliver")
study = require_study(workspace)

# These load scikit-learn, which an empty page has no need of.
from assess_app.deciding import choose_model  # noqa: E402
from assess_app.deliver import downloads, production, report, scoring  # noqa: E402

if study.has_model:
    with header:
        choose_model(study)
    report.show_handover(study)
else:
    widgets.alert("info", "Every model failed, so there is no final model. The report says why.")
    widgets.link("plan", "Change the plan")
offers = st.container()
with st.container(key="unless_empty_fits"):
    is_ready = downloads.has_its_fits(study)
with offers:
    downloads.show(workspace, study, is_ready)

if study.has_model:
    sections: dict[str, Callable[[], object]] = {
        "The report": lambda: report.show(study),
        "The final model": lambda: production.show_model(study),
        "Score a new file": lambda: scoring.show(workspace, study),
        "SQL": lambda: production.show_sql(workspace, study),
        "Points card": lambda: production.show_card(study),
        "Methods and script": lambda: downloads.show_script(study),
    }
    if study.obstacle("points"):
        del sections["Points card"]
    if not is_ready:  # The report's list needs no fit, so a slow entry can be pruned meanwhile.
        sections |= dict.fromkeys(list(sections)[1:], lambda: st.caption("This needs the final model."))
    widgets.lazy_tabs(sections, "deliver.tab")
