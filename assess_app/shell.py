"""What surrounds every page: navigation, the visitor's workspace, job progress and error handling."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from assess_app import running, session
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.errors import InputError

logger = logging.getLogger(__name__)

PAGES = {
    "Assess": {
        "data": ("Data", "table"),
        "plan": ("Plan", "checklist"),
        "compare": ("Compare", "leaderboard"),
        "complexity": ("Complexity", "tune"),
        "decide": ("Decide", "alt_route"),
        "deliver": ("Deliver", "inventory_2"),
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
UNEXPECTED = (
    "Something went wrong on this page. Your data and results are kept; try again or change a setting."
)
_HERE = Path(__file__).parent


def run() -> None:
    # Set before the navigation, or the browser would fetch the page's own icon from an outside host.
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide")
    st.html(_HERE / "style.css")
    st.logo(_HERE / "logo.svg", size="large", icon_image=_HERE / "icon.svg")
    page = st.navigation(_pages(), expanded=True)
    st.set_page_config(f"{page.title} · Model Assessment")
    st.session_state["page"] = page.url_path
    workspace = session.attach()
    with st.container(key="job_outcome"):
        running.collect(workspace)
    with st.container(key="job_in_brief"):
        running.brief(workspace)
    with st.sidebar:
        _sidebar(workspace)
    st.session_state["in_shell"] = True
    with errors_shown():
        page.run()


@contextmanager
def errors_shown() -> Iterator[None]:
    """Around a page, and around a fragment, which can run without its page."""
    try:
        yield
    except InputError as error:
        st.error(literal(error), icon=":material/error:")
    except Exception:
        logger.exception("A page failed")
        st.error(UNEXPECTED, icon=":material/error:")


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


def _sidebar(workspace: Workspace) -> None:
    with st.container(key="job_progress"):
        running.progress(workspace)
    if workspace.source and not workspace.job:
        st.caption(f":material/description: {literal(workspace.source.name)}", wrap=False)
        with st.popover("Clear my work", type="tertiary", icon=":material/delete:"):
            st.write("This removes your table and results from the server.")
            st.button("Clear it", type="primary", on_click=session.start_over)
