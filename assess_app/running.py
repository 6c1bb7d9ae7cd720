"""Starting a job from a page, and its progress and Cancel in the sidebar."""

import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from assess_app import internals, session
from assess_app.jobs import QUEUE, Job
from assess_app.workspace import Notice, Run, Workspace
from assess_core.engine.cost import cost_of
from assess_core.engine.runtime import Runtime
from assess_core.errors import Cancelled, InputError
from assess_core.wording import duration

if TYPE_CHECKING:
    from assess_core.assessment import Assessment

Value = TypeVar("Value")
_QUICK_SECONDS = 0.6
_POLL_SECONDS = 0.5
_UNASKED_SECONDS = 6


def _start(workspace: Workspace, job: Job) -> None:
    """Queue it, in place of any job of this visitor, and redraw."""
    session.KEEPER.check_room(workspace)
    job.started_on = st.session_state["page"]
    job.awaited_by.add(workspace.token)
    QUEUE.submit(job)
    QUEUE.withdraw(workspace)
    workspace.job = job
    deadline = time.monotonic() + _QUICK_SECONDS
    while time.monotonic() < deadline:
        if job.finished.wait(0.02) or job.so_far:
            break
    st.rerun()


def start_assessment(workspace: Workspace, *, leads_to: str | None = "compare") -> None:
    sketch, choices = workspace.sketch(), workspace.choices
    earlier = workspace.run_to_reuse()
    cost_of(sketch).require_room()

    def judged(result: "Assessment", *, is_partial: bool = False) -> Run:
        _ = result.findings  # Computed, with the verdict, here, so that Compare opens at once.
        return Run(choices, result, is_partial)

    def show(result: "Assessment") -> None:
        job.so_far = judged(result, is_partial=True)

    def work(runtime: Runtime) -> Run:
        from assess_core.assessment import carry_out_both_ways

        try:
            before = earlier.result if earlier else None
            return judged(carry_out_both_ways(sketch.completed(), runtime, earlier=before, provisional=show))
        except Cancelled as stop:
            job.so_far = Run(choices, stop.finished, is_partial=True) if stop.finished else None
            raise

    job = Job("Fitting the models", work, Workspace.land, leads_to=leads_to)
    _start(workspace, job)


def computed(
    key: Hashable,
    work: Callable[[Runtime], Value],
    label: str,
    button: str,
    *,
    seconds: Callable[[], float] | None = None,
    is_optional: bool = False,
    then: Callable[[], object] | None = None,
) -> Value | None:
    """What `work` returns or refuses. Until it has run, its progress or the button that starts it is drawn.

    `key` is all that the value depends on. Work starts unasked, once, unless it is optional or slow.
    """
    workspace = session.current()
    if key in workspace.computed:
        value: Value | InputError = workspace.computed[key]
        if isinstance(value, InputError):
            raise value
        return value
    was_started = hash(key) in workspace.started
    if workspace.job and (workspace.job.key == key or not (seconds or is_optional)):
        st.info(f"{workspace.job.label}. The result will appear here.", icon=":material/hourglass_top:")
        return None

    def attempt(runtime: Runtime) -> Value | InputError:
        try:
            return work(runtime)
        except InputError as refusal:
            return refusal.with_traceback(None)

    def keep(awaiting: Workspace, value: Value | InputError) -> None:
        awaiting.computed[key] = value
        awaiting.started.discard(hash(key))
        if then and not isinstance(value, InputError):
            then()

    estimate = seconds() if seconds else 0
    if is_optional or was_started or workspace.job or estimate >= _UNASKED_SECONDS:
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = st.button(button, type="primary", icon=":material/play_arrow:")
            displaces = " It will stop the job that is running." if workspace.job else ""
            st.caption((f"It takes {duration(estimate)}." if seconds else "") + displaces)
        if not pressed:
            return None
    workspace.started.add(hash(key))
    _start(workspace, Job(label, attempt, keep, key))
    return None


def collect(workspace: Workspace) -> None:
    """Take in what a job has made so far and, once it has finished, its value or why there is none."""
    job, page = workspace.job, st.session_state["page"]
    if job is None:
        return
    has_ended = job.finished.is_set()
    is_stopped = job.error or job.cancel.is_set()
    so_far = _news(workspace)
    leads_elsewhere = job.started_on == page and job.leads_to not in (None, page)
    if leads_elsewhere and (has_ended or so_far) and not is_stopped:
        if workspace.notice:
            workspace.notice.page = None
        # The job is left to be collected there, since a late poll of its progress can undo the switch.
        st.switch_page(f"pages/{job.leads_to}.py")
    if so_far:
        job.leads_to, job.started_on = None, page
        with workspace.lock:
            job.keep(workspace, so_far)
            workspace.taken = so_far
    if not has_ended:
        return
    if job.error:
        workspace.notice = Notice(f"{job.label} failed. {job.error}", is_error=True)
    elif job.cancel.is_set():
        st.toast("Cancelled. What had finished is kept.", icon=":material/cancel:")
    else:
        with workspace.lock:
            job.keep(workspace, job.value)
        if page not in (job.started_on, job.leads_to):
            st.toast(f"{job.label}: finished.", icon=":material/check_circle:")
    workspace.job = workspace.taken = None


def _news(workspace: Workspace) -> object:
    """What the job has made so far, unless it has been taken in."""
    so_far = workspace.job and workspace.job.so_far
    return None if so_far is workspace.taken else so_far


def brief(workspace: Workspace) -> None:
    """Shown only on narrow screens, where the sidebar is shut."""
    if job := workspace.job:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f":material/hourglass_top: {job.label}…", width="stretch")
            st.button("Cancel", on_click=QUEUE.cancel, args=(job,), key="job.cancel_in_brief")


def progress(workspace: Workspace) -> None:
    """Call this on every run, job or no job, so that a late poll always finds the fragment."""
    job, page, drawn_for = workspace.job, st.session_state["page"], internals.page_asked_for()

    @st.fragment(run_every=_POLL_SECONDS if job else None)
    def poll() -> None:
        # A poll that was on its way during a switch names the old page, and the browser then clears the new.
        if internals.page_asked_for() != drawn_for:
            st.switch_page(f"pages/{page or 'data'}.py")
        if job is None:
            return
        if job is not workspace.job or job.finished.is_set() or _news(workspace):
            st.rerun()
        with st.container(key="job", horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(job.progress, f"{job.label}: {_status(job)}")
            st.button("Cancel", on_click=QUEUE.cancel, args=(job,))

    poll()


def _status(job: Job) -> str:
    if job.cancel.is_set():
        return "stopping"
    place = QUEUE.place(job)
    return f"number {place} in the queue" if place else f"{job.progress:.0%}"
