"""Compare: which model is best, by how much, and is the difference real?"""

import streamlit as st

from assess_app import widgets
from assess_app.shell import open_page

workspace = open_page()
header = st.container(horizontal=True, vertical_alignment="center")
header.title("Compare")
result = widgets.require_result(workspace)

# These load SciPy, which an empty page has no need of.
from assess_app.compare import details, overview  # noqa: E402
from assess_app.compare.judging import choose_judging  # noqa: E402

with header:
    workspace.judging = judging = choose_judging(result)
level = judging["level"]
options = {name: value for name, value in judging.items() if name not in ("level", "negligible")}
evidence, verdict, chosen = (
    result.evidence(**options),
    result.verdict(**judging),
    result.after_selection(**judging),
)

with st.container():  # A caution that comes and goes must not move, and so rebuild, all that follows.
    overview.show_verdict(workspace, result, verdict, evidence)
if verdict.best is None:
    st.page_link("pages/plan.py", label="Change the plan, or the metric above", icon=":material/checklist:")
else:
    left, right = st.columns(2, gap="medium")
    with left:
        overview.show_curves(workspace, result, verdict, level)
    with right:
        overview.show_distributions(evidence, level)
overview.show_leaderboard(evidence, verdict, level)
overview.show_ladder(evidence, chosen, level)

mistakes = {"numeric": ["Residuals"], "multiclass": ["Confusion matrix"], "binary": []}[result.data.kind]
sections = {
    "Differences": lambda: details.show_differences(evidence, verdict, level),
    **{title: lambda: details.show_mistakes(result, verdict) for title in mistakes},
    "How firm the choice is": lambda: details.show_choices(evidence, chosen),
    "Further tests": lambda: details.show_tests(workspace, result, evidence, options),
    "Notes on the fits": lambda: details.show_fits(result),
}
widgets.lazy_tabs(sections, "compare.tab")
