"""The executor for a Dask cluster, whose workers have this package installed."""

import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib.util import find_spec
from typing import Any

from assess_core.engine.executors import POLL_SECONDS, Result, Results, Work, run_task
from assess_core.errors import Cancelled, InputError, WorkerError

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


class _Parcel:
    """Hides a value from Dask, which would otherwise search and rebuild every container in it."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def open(self) -> Any:
        return self.content

    def run(self, function: Callable[[Any, Any], Result], shared: Any) -> Result:
        return run_task(function, shared, self.content)


def on_cluster(address: str, work: Work) -> Results:
    with _connect(address) as client:
        # A task, not scattered data: Dask copies it to each worker once, and can make it again if
        # every copy is lost.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # It advises scattering.
            held = client.submit(_Parcel(work.shared).open, pure=False)
        # Dask drops the copies that no task waits for, and sends them again if work then moves. So one
        # task for each worker waits, for a resource that none has, until the client closes.
        _waiting = [client.submit(id, held, resources={"never": 1}, pure=False) for _ in client.nthreads()]
        running = {
            client.submit(_Parcel(task).run, work.function, held, pure=False): position
            for position, task in enumerate(work.tasks)
        }
        last_staffed = time.monotonic()
        while running:
            finished = [future for future in running if future.done()]
            if work.cancel.wait(0 if finished else POLL_SECONDS):
                raise Cancelled
            if finished or _result(client.nthreads):
                last_staffed = time.monotonic()
            elif time.monotonic() - last_staffed > WORKER_SECONDS:
                raise WorkerError("Every Dask worker has stopped, and none came back. Start some.")
            for future in finished:
                yield running.pop(future), _result(future.result)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install this package with its 'dask' extra.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{address}'. Check the address, and that it runs."
        ) from error
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"The Dask scheduler at '{address}' has no workers. Start some.") from None
    has_package = [
        client.run_on_scheduler(find_spec, "assess_core"),
        *client.run(find_spec, "assess_core").values(),
    ]
    if not all(has_package):
        client.close()
        lacking = "A Dask worker" if has_package[0] else "The Dask scheduler"
        raise InputError(f"{lacking} lacks this package. Install it on the scheduler and on every worker.")
    return client


def _result(ask: Callable[[], Any]) -> Any:
    from distributed import KilledWorker

    try:
        return ask()
    except KilledWorker as error:
        raise WorkerError(
            "A task stopped every Dask worker that tried it, probably for lack of memory."
        ) from error
    except (CancelledError, OSError) as error:
        raise WorkerError("The Dask scheduler was lost during the run. Run again once it is back.") from error
