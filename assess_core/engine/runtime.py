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
_LONGEST_TASK_IN_A_THREAD = 1.0


def needs_processes(seconds: float, longest: float, *, is_native: bool) -> bool:
    """Whether work repays starting processes. Threads suit native code, unless a task is long."""
    return seconds > 2 * POOL_START_SECONDS and not (is_native and longest <= _LONGEST_TASK_IN_A_THREAD)


@dataclass(frozen=True)
class Runtime:
    """Where the fits run, and how to follow or stop them. None of it changes any number.

    Parameters
    ----------
    workers : the most cores to use; by default all.
    scheduler : the address of a Dask scheduler, to run on its workers instead.
    progress : called with the share done, from 0 to 1.
    cancel : set it from another thread to stop the computation, which then raises Cancelled.

    Examples
    --------
    >>> shares = []
    >>> assess(example("heart"), ["lda"], runtime=Runtime(workers=1, progress=shares.append))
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
        if self.progress is None:  # A step that nobody watches needs no thread or process to wait on.
            return self
        return replace(self, progress=lambda share: self.report(start + share * (end - start)))

    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        seconds: Sequence[float],
        *,
        in_blas: bool = False,
        is_native: bool = False,
    ) -> Iterator[tuple[int, Result]]:
        """Yield each task's position and `function(shared, task)`, in any order.

        `seconds` is each task's rough time, which chooses the executor and weighs the progress. `in_blas`
        says that the tasks share large arrays, in NumPy, and `is_native` that they run in other compiled
        code. Threads then run side by side.
        """
        total, done = sum(seconds), 0.0
        if not tasks:
            return
        executor = self._executor(total, max(seconds), in_blas, is_native)
        for position, result in executor(Work(function, shared, tasks, self.cancel)):
            done += seconds[position]
            self.report(done / total)
            yield position, result

    def _executor(self, seconds: float, longest: float, in_blas: bool, is_native: bool) -> Executor:
        if self.scheduler:
            from assess_core.engine.cluster import on_cluster

            return partial(on_cluster, self.scheduler)
        workers = self.workers or executors.available_cores()
        is_warm = workers in executors.WARM_POOLS and seconds > _WORTH_A_WARM_POOL_SECONDS
        pays = not in_blas and (is_warm or needs_processes(seconds, longest, is_native=is_native))
        # Even one worker earns its start-up if someone is watching, since they then never wait for a fit.
        is_watched = self.progress is not None
        if pays and (workers > 1 or is_watched):
            return partial(executors.in_processes, workers)
        threads = workers if in_blas or is_native else 1
        if seconds > _WORTH_THREADS_SECONDS and (threads > 1 or is_watched):
            return partial(executors.in_threads, threads)
        return executors.inline
