"""What surrounds every page: navigation, the visitor's workspace, notices, undo and job progress."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from assess_app import binding, canvas, glossary, inputs, running, session, widgets
from assess_app.autosave import sections
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.outcomes import Prediction

PAGES = {
    "Assess": {
        "data": ("Data", "table"),
        "plan": ("Plan", "checklist"),
        "compare": ("Compare", "leaderboard"),
        "decide": ("Decide", "alt_route"),
        "deliver": ("Deliver", "inventory_2"),
    },
    "Look closer": {
        "complexity": ("Complexity", "tune"),
        "validate": ("Validate", "verified"),
        "explain": ("Explain", "lightbulb"),
    },
    "Learn": {
        "roc": ("ROC and AUC", "show_chart"),
        "resampling": ("Resampling", "shuffle"),
        "bias_variance": ("Bias and variance", "target"),
        "vc_dimension": ("VC dimension and SRM", "scatter_plot"),
        "aic_bic": ("AIC and BIC", "balance"),
        "case_study": ("Case study", "mail"),
    },
}
_HERE = Path(__file__).parent


def run() -> None:
    # Set before the navigation, or the browser would fetch the page's own icon from an outside host.
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide")
    workspace = session.attach()
    binding.take_edits()
    session.mark_tab()
    st.html(_HERE / "style.css")
    st.logo(_HERE / "logo.svg", size="large", icon_image=_HERE / "icon.svg")
    page = st.navigation(_pages(), expanded=True)
    st.set_page_config(f"{page.title} · Model Assessment")
    st.session_state["page"] = page.url_path
    if session.awaits_the_browser():
        st.container(key="loading").status("Loading", type="compact")
        return
    canvas.install_page_helpers()
    with st.container(key="unless_empty_toasts"):
        running.collect(workspace)
    with st.container(key="job_in_brief"):
        running.brief(workspace)
    with st.container(key="notices"):
        _notices(workspace, page.url_path)
    with st.sidebar:
        _sidebar(workspace)
    with st.container(key="unless_empty_offer"):
        if page.url_path not in ("", *PAGES["Learn"]):
            sections.offer_to_resume(workspace)
    st.session_state["in_shell"] = True
    with widgets.errors_shown():
        page.run()
    of_a_number = workspace.run is not None and workspace.run.result.data.target.offers(Prediction.MEAN)
    if lessons := glossary.lessons_behind(page.url_path, of_a_number=of_a_number):
        st.caption(lessons)


def open_page() -> Workspace:
    """Every page starts here. A cold link runs a page without app.py, so then the shell is run first."""
    if not st.session_state.pop("in_shell", False):
        run()
        st.stop()
    return session.current()


def _pages() -> dict[str, list[st.Page]]:
    pages = {
        group: [
            st.Page(f"pages/{stem}.py", title=title, icon=f":material/{icon}:", url_path=stem)
            for stem, (title, icon) in members.items()
        ]
        for group, members in PAGES.items()
    }
    # A default page answers only at the root, which would leave no /data. So the root leads there.
    home = st.Page(_go_to_data, title="Data", url_path="home", default=True, visibility="hidden")
    pages["Assess"].append(home)
    return pages


def _go_to_data() -> None:
    st.switch_page("pages/data.py")


def fragment(show: Callable[[], None]) -> None:
    """A part of a page that is redrawn alone when one of its widgets is moved."""

    @st.fragment
    def alone() -> None:
        binding.take_edits()
        if st.session_state["surroundings"] != _surroundings(session.current()):
            st.rerun()
        with widgets.errors_shown():
            show()

    alone()


def _surroundings(workspace: Workspace) -> object:
    """What an edit can change outside its own page."""
    return workspace.notice, binding.refusals(), len(workspace.steps) > 1, bool(workspace.undone)


def _notices(workspace: Workspace, page: str) -> None:
    """They float over the foot of the window, so they are in view wherever the change was made."""
    if workspace.notice and workspace.notice.page not in (None, page):
        workspace.notice = None
    st.session_state["surroundings"] = _surroundings(workspace)
    widgets.alert("error", *(f"{refusal} The earlier value still holds." for refusal in binding.refusals()))
    if notice := workspace.notice:
        notice.page = page
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            widgets.alert("error" if notice.is_error else "info", notice.text)
            if notice.offers:
                way = workspace.undo if notice.offers == "Undo" else workspace.redo
                inputs.button(notice.offers, way, key="notice.offer", type="primary")
            inputs.button("Close", setattr, workspace, "notice", None, key="notice.close")


def _sidebar(workspace: Workspace) -> None:
    with st.container(key="job_progress"):
        running.progress(workspace)
    if workspace.steps:
        with st.container(key="work", gap=None):
            _work(workspace)


def _work(workspace: Workspace) -> None:
    st.markdown(f":small[**{literal(workspace.choices.file.name)}**]", wrap=False)
    sections.say_where(workspace)
    with st.container(horizontal=True, gap="xsmall"):
        has_past = len(workspace.steps) > 1
        inputs.button("Undo", workspace.undo, type="tertiary", icon="undo", disabled=not has_past)
        inputs.button("Redo", workspace.redo, type="tertiary", icon="redo", disabled=not workspace.undone)
        with st.popover("Clear my work", type="tertiary"):
            st.write("This deletes this tab's tables and results for good, with any copy that was kept.")
            st.button("Clear it", type="primary", on_click=session.start_over)
