import threading
import time

import pytest

import assess_core as ac
from assess_app.choices import File
from assess_app.jobs import Job, JobQueue
from assess_app.keeping import Keeper, size_of
from assess_app.settings import Settings
from assess_app.workspace import Workspace
from tests.app.work import run_plan, workspace_for


def job_that(work):
    return Job("Working", work, lambda workspace, value: None)


def waiting_job(release):
    def work(runtime):
        while not release.wait(0.01):
            if runtime.cancel.is_set():
                raise ac.Cancelled
        return "done"

    return job_that(work)


def workspace_of(megabytes, frame):
    workspace = workspace_for(ac.Dataset(frame, "diagnosis"))
    workspace.view["deliver.file"] = File("table.csv", bytes(megabytes * 10**6))
    return workspace


@pytest.fixture
def frame(example_data):
    return example_data("markers").frame


def test_jobs_wait_their_turn_and_know_their_place():
    queue, release = JobQueue(Settings(jobs_at_once=1, queue_length=2)), threading.Event()
    jobs = [waiting_job(release) for _ in range(3)]
    for job in jobs:
        queue.submit(job)
    assert [queue.place(job) for job in jobs] == [0, 1, 2]
    with pytest.raises(ac.InputError, match="queue is full"):
        queue.submit(waiting_job(release))
    queue.cancel(jobs[1])
    assert queue.place(jobs[2]) == 1
    queue.cancel(jobs[0])
    assert jobs[0].finished.wait(30)
    release.set()
    assert jobs[2].finished.wait(30)
    assert [job.value for job in jobs] == [None, None, "done"]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ac.WorkerError("A worker stopped."), "A worker stopped."),
        (MemoryError(), "out of memory"),
        (KeyError("secret"), "went wrong"),
    ],
)
def test_a_failed_job_has_a_message_and_frees_its_place(error, message):
    def fail(runtime):
        raise error

    queue, failing, following = (
        JobQueue(Settings(jobs_at_once=1)),
        job_that(fail),
        job_that(lambda runtime: 1),
    )
    queue.submit(failing)
    queue.submit(following)
    assert following.finished.wait(30)
    assert message in failing.error
    assert following.value == 1


def test_a_failed_job_is_shown_and_earlier_results_stay(dashboard):
    page = dashboard("compare", "markers")
    page.workspace.job = Job("Fitting the models", print, print, error="A worker process stopped.")
    page.workspace.job.finished.set()
    assert "A worker process stopped." in page.settle().text
    assert page.workspace.run.result.verdict().headline in page.text


def test_work_is_kept_for_the_stated_time_after_its_visitor_leaves(frame):
    keeper, now = Keeper(Settings(keep_minutes=60), lambda session: session == "here"), time.monotonic()
    present, gone = workspace_of(0, frame), workspace_of(0, frame)
    keeper.keep(present, "here")
    keeper.keep(gone, "gone")
    keeper.sweep(now + 59 * 60)
    assert keeper.find(gone.token) is gone
    keeper.sweep(now + 61 * 60)
    assert (keeper.find(present.token), keeper.find(gone.token), keeper.find("a guess")) == (
        present,
        None,
        None,
    )


def test_an_abandoned_job_is_stopped(frame):
    keeper, now, workspace = (
        Keeper(Settings(abandon_seconds=120), lambda session: False),
        time.monotonic(),
        workspace_of(0, frame),
    )
    workspace.job = job_that(print)
    keeper.keep(workspace, "gone")
    keeper.sweep(now + 100)
    assert not workspace.job.cancel.is_set()
    keeper.sweep(now + 140)
    assert workspace.job.cancel.is_set()


def test_the_memory_bound_drops_the_longest_gone_and_never_a_present_visitor(frame):
    connected = {"first"}
    keeper = Keeper(Settings(keep_mb=25), connected.__contains__)
    workspaces = {session: workspace_of(10, frame) for session in ("first", "second", "third")}
    for session, workspace in workspaces.items():
        keeper.keep(workspace, session)
    keeper.sweep(time.monotonic())
    assert [keeper.find(workspace.token) is not None for workspace in workspaces.values()] == [
        True,
        False,
        True,
    ]
    keeper.check_room(Workspace())
    connected |= {"second", "third"}
    keeper.keep(workspaces["second"], "second")
    keeper.sweep(time.monotonic())
    with pytest.raises(ac.InputError, match="memory for visitors' work is full"):
        keeper.check_room(Workspace())


def test_a_result_counts_towards_the_bound(example_data):
    data = example_data("credit")
    workspace = workspace_for(data, ["lda", "logistic"], ac.KFold(10, 20))
    before = size_of(workspace)
    run_plan(workspace)
    assert size_of(workspace) - before > 2 * 20 * 1000 * 8


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.delenv("ASSESS_WORK_FOLDER")
    monkeypatch.setenv("ASSESS_KEEP_MINUTES", "5")
    monkeypatch.setenv("ASSESS_SCHEDULER", "tcp://127.0.0.1:8786")
    assert Settings.from_environment() == Settings(keep_minutes=5, scheduler="tcp://127.0.0.1:8786")
