import os
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import assess_core as ac
from assess_core.engine import executors, isolation
from assess_core.engine.cost import cost_of
from assess_core.engine.executors import Work, in_processes, in_threads, inline
from assess_core.engine.plan import make_plan

ON_TWO_PROCESSES = partial(in_processes, 2)


def run(executor, function, tasks, cancel=None):
    return dict(executor(Work(function, 10, tasks, cancel or threading.Event())))


@pytest.fixture
def bare_workers(monkeypatch):
    """For the life and death of pools. Their workers set no thread limits, and so load no scikit-learn."""

    def unpack_and_run(packed, task):
        function, shared = pickle.loads(packed)
        return function(shared, task)

    monkeypatch.setattr(executors, "_unpack_and_run", unpack_and_run)


@pytest.mark.parametrize(
    "executor",
    [inline, partial(in_threads, 2), partial(in_processes, 1)],
    ids=["inline", "threads", "process"],
)
def test_every_task_is_run_once_on_one_blas_thread(executor):
    found = run(
        executor,
        lambda shared, task: (shared + task, {pool["num_threads"] for pool in threadpool_info()}),
        range(5),
    )
    assert found == {task: (10 + task, {1}) for task in range(5)}


def test_the_callers_thread_limits_come_back():
    run(inline, lambda *_: None, [0])
    while isolation._users:  # Another test's cancelled fit may still hold the limit.
        time.sleep(0.05)
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        run(partial(in_threads, 2), lambda *_: time.sleep(0.01), range(6))
        assert threadpool_info() == before


@pytest.mark.parametrize("executor", [inline, partial(in_threads, 2)], ids=["inline", "threads"])
def test_cancel_starts_no_further_task(executor):
    cancel, started = threading.Event(), []
    with pytest.raises(ac.Cancelled):
        run(executor, lambda _, task: (started.append(task), cancel.set()), range(50), cancel)
    assert 1 <= len(started) <= 2


def test_cancel_kills_its_own_workers_and_no_others(tmp_path, bare_workers):
    def note_and_wait(_, name):
        (tmp_path / f"{name}.{os.getpid()}").touch()
        while not (tmp_path / "release").exists():
            time.sleep(0.02)
        return name

    cancel = threading.Event()
    with ThreadPoolExecutor(2) as threads:
        cancelled = threads.submit(run, partial(in_processes, 1), note_and_wait, ["first"], cancel)
        other = threads.submit(run, partial(in_processes, 1), note_and_wait, ["second"])
        while len(list(tmp_path.iterdir())) < 2:
            assert not cancelled.done() and not other.done()
            time.sleep(0.05)
        worker = psutil.Process(int(next(tmp_path.glob("first.*")).suffix[1:]))
        cancel.set()
        assert isinstance(cancelled.exception(60), ac.Cancelled)
        while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
        (tmp_path / "release").touch()
        assert other.result(60) == {0: "second"}


def test_a_run_that_is_abandoned_as_a_task_is_handed_out_ends_cleanly(monkeypatch, bare_workers):
    crashes = []
    monkeypatch.setattr(threading, "excepthook", crashes.append)
    run(ON_TWO_PROCESSES, lambda *_: None, [0])
    manager = executors.WARM_POOLS[2]._executor_manager_thread
    is_shutting_down = manager.is_shutting_down
    # A slow manager meets the new task and the shutdown in one turn of its loop.
    monkeypatch.setattr(manager, "is_shutting_down", lambda: time.sleep(0.2) or is_shutting_down())
    results = in_processes(2, Work(lambda *_: None, 10, range(9), threading.Event()))
    next(results)
    results.close()
    manager.join()
    assert crashes == []


def test_a_worker_that_dies_gives_a_message_and_the_next_run_works(bare_workers):
    with pytest.raises(ac.WorkerError, match="A worker process stopped"):
        run(ON_TWO_PROCESSES, lambda *_: os._exit(1), range(3))
    assert run(ON_TWO_PROCESSES, lambda shared, task: shared * task, [2]) == {0: 20}


def test_a_pool_that_is_shut_down_as_python_exits_gives_a_message(bare_workers):
    run(ON_TWO_PROCESSES, lambda *_: None, [0])
    executors.WARM_POOLS[2].shutdown()
    with pytest.raises(ac.WorkerError, match="the program is ending"):
        run(ON_TWO_PROCESSES, lambda *_: None, [0])


def test_a_worker_that_dies_between_runs_costs_nothing(bare_workers):
    worker = psutil.Process(run(ON_TWO_PROCESSES, lambda *_: os.getpid(), [0])[0])
    worker.kill()
    while not executors.WARM_POOLS[2]._flags.broken:
        time.sleep(0.02)
    assert run(ON_TWO_PROCESSES, lambda shared, task: shared * task, [3]) == {0: 30}


def test_the_executor_follows_the_size_of_the_job(monkeypatch):
    monkeypatch.setattr(executors, "WARM_POOLS", {})
    runtime = ac.Runtime(workers=2)
    assert runtime._executor(0.01, 0.01, True, False) is inline
    assert runtime._executor(1, 0.1, True, False).func is in_threads
    assert runtime._executor(1, 0.1, False, False) is inline
    assert runtime._executor(60, 0.1, False, False).func is in_processes
    assert ac.Runtime(workers=1).stage(0, 0.5)._executor(60, 0.1, False, False) is inline
    watched = ac.Runtime(workers=1, progress=print).stage(0, 0.5)
    assert watched._executor(60, 0.1, False, False).func is in_processes
    assert runtime._executor(60, 0.1, False, True).func is in_threads
    assert runtime._executor(60, 5, False, True).func is in_processes


def test_progress_rises_to_one(example_data):
    shares = []
    ac.assess(
        example_data("heart"),
        ["lda", "tree", "knn"],
        ac.KFold(10, 6),
        runtime=ac.Runtime(1, progress=shares.append),
    )
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_kernel_svm_on_many_rows_is_warned_of(example_data):
    frame = example_data("markers").frame.sample(60_000, replace=True, random_state=0)
    data = ac.Dataset(
        frame.assign(texture=frame["texture"] + [row / 1e6 for row in range(len(frame))]),
        "diagnosis",
        as_is=True,
    )
    cost = cost_of(make_plan(data, ["lda", "svm"]).sketch)
    assert cost.n_fits == 2 * 11
    assert [warning.split(" alone takes")[0] for warning in cost.warnings] == ["svm"]


def test_fits_that_are_already_made_are_not_counted(example_data):
    earlier, plan = (
        make_plan(example_data("heart"), models, ac.KFold(5)) for models in (["lda"], ["lda", "tree"])
    )
    assert cost_of(plan.sketch, earlier=earlier).n_fits == 6
