"""The executor for a Dask cluster, whose workers have this package installed."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from assess_core.engine.executors import POLL_SECONDS, Result, run_task
from assess_core.errors import Cancelled, InputError, WorkerError

CONNECT_SECONDS = 5


class _Parcel:
    """Hides a value from Dask, which would otherwise search and rebuild every container in it."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def open(self) -> Any:
        return self.content

    def run(self, function: Callable[[Any, Any], Result], shared: Any) -> Result:
        return run_task(function, shared, self.content)


@dataclass(frozen=True)
class Cluster:
    address: str

    def map(
        self,
        function: Callable[[Any, Any], Result],
        shared: Any,
        tasks: Sequence[Any],
        cancel: threading.Event,
    ) -> Iterator[tuple[int, Result]]:
        with self._connect() as client:
            from distributed import KilledWorker

            # A task, not scattered data: Dask copies it to each worker once, and can make it again if
            # every copy is lost.
            held = client.submit(_Parcel(shared).open, pure=False)
            running = {
                client.submit(_Parcel(task).run, function, held, pure=False): position
                for position, task in enumerate(tasks)
            }
            while running:
                if cancel.is_set():
                    raise Cancelled
                finished = [future for future in running if future.done()]
                if not finished:
                    cancel.wait(POLL_SECONDS)
                for future in finished:
                    try:
                        yield running.pop(future), future.result()
                    except KilledWorker as error:
                        raise WorkerError(
                            "One task stopped every Dask worker that tried it, most likely for lack of memory."
                        ) from error

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A scheduler needs Dask. Install this package with its 'dask' extra.") from None
        try:
            return Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at '{self.address}'. Check the address and that it is running."
            ) from error
