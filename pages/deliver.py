"""Deliver: what do I hand over, and how do I score next month's file?"""

from collections.abc import Callable

import streamlit as st

from assess_app import widgets
from assess_app.shell import open_page

workspace = open_page()
header = st.container(horizontal=True, vertical_alignment="center")
header.title("Deliver")
result = widgets.require_result(workspace)

# These load scikit-learn, which an empty page has no need of.
from assess_app.deliver import downloads, model, scoring  # noqa: E402
from assess_app.deliver.reopen import summary_of  # noqa: E402

summary = summary_of(workspace, result)
if not summary.has_model:
    st.info("Every model failed, so there is no final model. The report says why.", icon=":material/info:")
    st.page_link("pages/plan.py", label="Change the plan", icon=":material/checklist:")
    downloads.show(summary, model.Refit())
    st.stop()

with header:
    model.choose(workspace, result)
model.show_answer(summary)
refit = model.refit(workspace, summary)
model.show_alarms(refit)
downloads.show(summary, refit)

sections: dict[str, Callable[[], None]] = {
    "The final model": lambda: model.show(workspace, summary, refit),
    "Score a new file": lambda: scoring.show(workspace, summary, refit),
    "Methods and script": lambda: downloads.show_script(summary),
}
widgets.lazy_tabs(sections, "deliver.tab")
