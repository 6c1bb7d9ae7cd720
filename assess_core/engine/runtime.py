"""How a computation is run and watched: workers, progress and cancelling."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral

from assess_core.engine import executors
from assess_core.engine.executors import POOL_START_SECONDS, Executor, Result, Shared, Task, Work
from assess_core.errors import InputError

_WORTH_THREADS_SECONDS = 0.05
_WORTH_A_WARM_POOL_SECONDS = 0.4


@dataclass(frozen=True)
class Runtime:
    """Where the fits run, and how to follow or stop them. None of it changes any number.

    Parameters
    ----------
    workers : the most cores to use; by default all.
    scheduler : the address of a Dask scheduler, to run on its workers instead.
    progress : called with the share done, from 0 to 1.
    cancel : set it from another thread to stop the computation, which then raises Cancelled.
    """

    workers: int | None = None
    scheduler: str | None = None
    progress: Callable[[float], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        if self.workers is not None and not (isinstance(self.workers, Integral) and self.workers >= 1):
            raise InputError(f"workers must be a whole number, 1 or more, not {self.workers!r}.")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function of the share done, not {self.progress!r}.")

    def report(self, share: float) -> None:
        if self.progress:
            self.progress(min(share, 1.0))

    def stage(self, start: float, end: float) -> "Runtime":
        """For a step that covers this stretch of the progress."""
        return replace(self, progress=lambda share: self.report(start + share * (end - start)))

    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        seconds: Sequence[float],
        *,
        in_blas: bool = False,
    ) -> Iterator[tuple[int, Result]]:
        """Yield each task's position and `function(shared, task)`, in any order.

        `seconds` is each task's rough time, which chooses the executor and weighs the progress. `in_blas`
        says that the time is spent in NumPy, where threads run side by side.
        """
        total, done = sum(seconds), 0.0
        if not tasks:
            return
        for position, result in self._executor(total, in_blas)(Work(function, shared, tasks, self.cancel)):
            done += seconds[position]
            self.report(done / total)
            yield position, result

    def _executor(self, seconds: float, in_blas: bool) -> Executor:
        if self.scheduler:
            from assess_core.engine.cluster import on_cluster

            return partial(on_cluster, self.scheduler)
        workers = self.workers or executors.available_cores()
        if in_blas:
            pays = workers > 1 and seconds > _WORTH_THREADS_SECONDS
            return partial(executors.in_threads, workers) if pays else executors.inline
        worth_it = _WORTH_A_WARM_POOL_SECONDS if workers in executors.WARM_POOLS else 2 * POOL_START_SECONDS
        # Even one worker process earns its start-up if someone is watching, since it can be stopped mid-fit.
        pays = seconds > worth_it and (workers > 1 or self.progress is not None)
        return partial(executors.in_processes, workers) if pays else executors.inline
