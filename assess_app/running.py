"""Starting a job from a page, and its progress and Cancel in the sidebar."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from assess_app import session
from assess_app.jobs import QUEUE, Job
from assess_app.text import literal
from assess_app.workspace import Source, Workspace
from assess_core.data.dataset import Dataset
from assess_core.engine.runtime import Runtime
from assess_core.examples import Example
from assess_core.models.candidates import Score

if TYPE_CHECKING:
    from assess_core.assessment import Assessment

Value = TypeVar("Value")
_QUICK_SECONDS = 0.6
_POLL_SECONDS = 0.5


def start(
    workspace: Workspace,
    label: str,
    work: Callable[[Runtime], Value],
    keep: Callable[[Value], None],
    *,
    leads_to: str | None = None,
) -> None:
    """Queue `work`, in place of any job of this visitor, and redraw. `work` must not call Streamlit."""
    session.keeper().check_room(workspace)
    job = Job(label, work, keep, st.session_state["page"], leads_to)
    QUEUE.submit(job)
    if workspace.job:
        QUEUE.cancel(workspace.job)
    workspace.job = job
    job.finished.wait(_QUICK_SECONDS)
    st.rerun()


def start_assessment(workspace: Workspace, *, leads_to: str | None = "compare") -> None:
    plan, source, inputs, earlier = workspace.plan(), workspace.source, workspace.inputs, workspace.result

    def work(runtime: Runtime) -> "Assessment":
        from assess_core.assessment import carry_out

        result = carry_out(plan, runtime, earlier=earlier)
        _ = result.findings  # Computed, with the verdict, here, so that Compare opens at once.
        return result

    start(
        workspace,
        "Fitting the models",
        work,
        lambda result: workspace.use_result(result, source, inputs),
        leads_to=leads_to,
    )


def load_example(workspace: Workspace, example: Example) -> None:
    frame = example.load()
    data = Dataset(frame, example.outcome, example.positive, example.scores)
    workspace.use_table(
        Source(example.title, frame, example=example), data, tuple(map(Score, example.scores))
    )


def collect(workspace: Workspace) -> None:
    """Take in a finished job: keep its value, or say why there is none."""
    job = workspace.job
    if job is None or not job.finished.is_set():
        return
    is_watched = job.started_on == st.session_state["page"]
    if job.error:
        st.error(literal(job.error), icon=":material/error:", title=f"{job.label} failed")
    elif job.cancel.is_set():
        st.toast("Cancelled. Earlier results are kept.", icon=":material/cancel:")
    elif is_watched and job.leads_to not in (None, job.started_on):
        # The job is left to be collected there, since a late poll of its progress can undo the switch.
        st.switch_page(f"pages/{job.leads_to}.py")
    else:
        job.keep(job.value)
        if not is_watched and job.leads_to != st.session_state["page"]:
            st.toast(f"{job.label}: finished.", icon=":material/check_circle:")
    workspace.job = None


def brief(workspace: Workspace) -> None:
    """Shown only on narrow screens, where the sidebar is shut."""
    if job := workspace.job:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f":material/hourglass_top: {job.label}…", width="stretch")
            st.button("Cancel", on_click=QUEUE.cancel, args=(job,), key="job.cancel_in_brief")


def progress(workspace: Workspace) -> None:
    """Call this on every run, job or no job, so that a late poll always finds the fragment."""
    job, page, drawn_for = workspace.job, st.session_state["page"], _page_hash()

    @st.fragment(run_every=_POLL_SECONDS if job else None)
    def poll() -> None:
        # A poll that was on its way during a switch names the old page, and the browser then clears the new.
        if _page_hash() != drawn_for:
            st.switch_page(f"pages/{page or 'data'}.py")
        if job is None:
            return
        if job is not workspace.job or job.finished.is_set():
            st.rerun()
        with st.container(key="job"):
            st.progress(job.progress, f"{job.label}: {_status(job)}")
            st.button("Cancel", icon=":material/cancel:", on_click=QUEUE.cancel, args=(job,), width="stretch")

    poll()


def _page_hash() -> str:
    context = get_script_run_ctx()
    return context.page_script_hash if context else ""


def _status(job: Job) -> str:
    if job.cancel.is_set():
        return "stopping"
    place = QUEUE.place(job)
    return f"number {place} in the queue" if place else f"{job.progress:.0%}"
