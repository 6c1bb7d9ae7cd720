import json
import os
import signal
import socket
import threading
import time
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_app.command import main
from assess_core.engine import cluster as cluster_module
from assess_core.engine.executors import Work
from tests.simulated import flights

MODELS = [
    "lda",
    "logistic",
    "tree",
    ac.Model("forest", params={"n_estimators": 5}),
    ac.Model("ridge", tune=True),
]
SCHEME = ac.KFold(8)


@pytest.fixture(scope="module")
def cluster():
    # Dask looks for spare copies of data every 2 s, which these short runs would mostly escape.
    with (
        dask.config.set({"distributed.scheduler.active-memory-manager.interval": "20ms"}),
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started,
    ):
        yield started


@pytest.fixture(scope="module")
def local(example_data):
    return ac.assess(example_data("heart"), MODELS, SCHEME, runtime=ac.Runtime(workers=1))


def assert_same_predictions(result, expected):
    for name in expected.names:
        np.testing.assert_array_equal(result.predictions[name].test, expected.predictions[name].test)
        np.testing.assert_array_equal(result.predictions[name].apparent, expected.predictions[name].apparent)


def test_the_numbers_equal_the_local_ones(cluster, local):
    result = ac.assess(local.data, MODELS, SCHEME, runtime=ac.Runtime(scheduler=cluster.scheduler_address))
    assert_same_predictions(result, local)


def test_tuning_a_blend_and_words_give_the_local_numbers(cluster):
    data, models = (
        ac.Dataset(flights(120), "late"),
        [ac.Model("blend", params={"members": ["ridge", "tree"]})],
    )
    runtimes = (ac.Runtime(scheduler=cluster.scheduler_address), ac.Runtime(workers=1))
    assert_same_predictions(*(ac.assess(data, models, ac.KFold(2), runtime=each) for each in runtimes))


def assess_there(address, data):
    ac.assess(data, MODELS, SCHEME, runtime=ac.Runtime(scheduler=address))


def leave_a_worker_idle_until_it_steals_a_task(address, data):
    naps = [0.1] * 8 + [2] + [0.1] * 3
    list(
        cluster_module.on_cluster(
            address, Work(lambda _, nap: time.sleep(nap), data, naps, threading.Event())
        )
    )


@pytest.mark.parametrize("work", [assess_there, leave_a_worker_idle_until_it_steals_a_task])
def test_the_data_goes_to_each_worker_once(cluster, local, work, monkeypatch):
    monkeypatch.setattr("assess_core.engine.run._MOST_SPLITS_PER_TASK", 1)  # So that both workers get some.
    with Client(cluster, set_as_default=False) as client:
        client.run(lambda dask_worker: dask_worker.transfer_incoming_log.clear())
        work(cluster.scheduler_address, local.data)
        received = client.run(
            lambda dask_worker: [key for entry in dask_worker.transfer_incoming_log for key in entry["keys"]]
        )
    # One worker gets it from the scheduler, and the other from that worker.
    assert sorted(map(len, received.values())) == [0, 1]


def test_cancel_stops_the_run_and_leaves_the_cluster_usable(cluster, local):
    cancel = threading.Event()
    runtime = ac.Runtime(
        scheduler=cluster.scheduler_address, progress=lambda share: cancel.set(), cancel=cancel
    )
    with pytest.raises(ac.Cancelled):
        ac.assess(local.data, MODELS, SCHEME, runtime=runtime)
    again = ac.assess(
        local.data,
        [LogisticRegression()],
        ac.KFold(3),
        runtime=ac.Runtime(scheduler=cluster.scheduler_address),
    )
    assert again.summary()["estimate"].item() > 0.85


def test_the_command_takes_a_scheduler(cluster, capsys):
    arguments = [
        "run",
        str(Path(ac.__file__).parent / "examples/heart.csv"),
        "--models",
        "lda,tree",
        "--n-repeats",
        "1",
        "--json",
    ]
    printed = []
    for more in ([], ["--scheduler", cluster.scheduler_address]):
        assert main([*arguments, *more]) == 0
        printed.append(json.loads(capsys.readouterr().out))
    assert printed[0] == printed[1]


def test_an_address_without_a_scheduler_is_named(local, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ac.InputError, match=f"No Dask scheduler answers at '{address}'"):
            ac.assess(local.data, ["lda"], runtime=ac.Runtime(scheduler=address))


def test_a_worker_killed_mid_run_changes_no_number(cluster, local):
    """It comes last, so that the worker that takes its place has nothing to load."""
    with Client(cluster, set_as_default=False) as client:
        doomed, killed_at = next(iter(client.run(os.getpid).values())), []

    def kill_once(share):
        if not killed_at:
            killed_at.append(share)
            os.kill(doomed, signal.SIGKILL)

    runtime = ac.Runtime(scheduler=cluster.scheduler_address, progress=kill_once)
    assert_same_predictions(ac.assess(local.data, MODELS, SCHEME, runtime=runtime), local)
    assert killed_at[0] < 0.9
