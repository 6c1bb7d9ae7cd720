"""Decide: where do I put the cut-off? Are the probabilities right, in every segment?"""

from collections.abc import Callable

import streamlit as st

from assess_app import widgets
from assess_app.shell import errors_shown, open_page
from assess_app.text import literal

workspace = open_page()
header = st.container(horizontal=True, vertical_alignment="center")
header.title("Decide")
result = widgets.require_result(workspace)

# These load SciPy, which an empty page has no need of.
from assess_app.decide import tabs, threshold  # noqa: E402
from assess_app.decide.controls import Controls  # noqa: E402
from assess_core.decisions import decide, obstacle  # noqa: E402
from assess_core.decisions.scored import usable_models  # noqa: E402

reason = obstacle(result)
if reason and (result.data.classes or not usable_models(result)):
    st.info(literal(reason), icon=":material/info:")
    st.page_link("pages/plan.py", label="Change the plan", icon=":material/checklist:")
    st.stop()

controls, level = Controls.of(workspace, result), workspace.judging.get("level", 0.95)
with header:
    controls.choose_model()

if reason:
    st.caption(literal(f"{reason} What remains to check is whether the model does as well in every segment."))
    tabs.show_segments(controls, level, as_answer=True)
    st.stop()

with header:
    controls.choose_event()


# A fragment, so that the browser redraws only this part when the threshold moves.
@st.fragment
@errors_shown()
def show_decision() -> None:
    controls = Controls.of(workspace, result)
    decision = decide(result, controls.decisions, level=level)

    threshold.show_answer(decision)
    controls.choose_rule(decision)
    controls.move_threshold(decision)
    threshold.show_charts(decision, controls)

    sections: dict[str, Callable[[], None]] = {
        "Rates": lambda: threshold.show_rates(decision),
        "Costs": lambda: tabs.show_costs(decision, controls),
        "Gains and lift": lambda: tabs.show_gains(decision),
        "Precision-recall and hull": lambda: tabs.show_curves(result, decision),
        "Calibration": lambda: tabs.show_calibration(result, decision),
        "Segments": lambda: tabs.show_segments(controls, level),
    }
    widgets.lazy_tabs(sections, "decide.tab")


show_decision()
