"""The queue in which all visitors' long computations wait their turn. Nothing here calls Streamlit."""

import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from assess_app.settings import SETTINGS, Settings
from assess_core.engine.executors import SERVES_PAGES, available_cores
from assess_core.engine.runtime import Runtime
from assess_core.errors import Cancelled, InputError, WorkerError

if TYPE_CHECKING:
    from assess_app.workspace import Workspace

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[Runtime], Any]
    keep: Callable[["Workspace", Any], None]
    """Stores what `work` returned. It is called from the visitor's own page, never from the job's thread."""
    key: Hashable = None
    started_on: str = ""
    leads_to: str | None = None
    """The page to open at the end, if the visitor is still on `started_on`."""
    progress: float = 0.0
    value: Any = None
    so_far: Any = None
    """A part of the value that is worth keeping already."""
    awaited_by: set[str] = field(default_factory=set)
    """The tokens of its workspaces. Duplicating a tab adds one."""
    error: str | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)


class JobQueue:
    """First come, first served, a few at a time, with a bound on how many may wait."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._waiting: list[Job] = []
        self._running: set[Job] = set()

    def submit(self, job: Job) -> None:
        with self._lock:
            if len(self._waiting) >= self._settings.queue_length:
                raise InputError("The server is busy, and its queue is full. Try again in a minute.")
            self._waiting.append(job)
            self._start_next()

    def place(self, job: Job) -> int:
        """1 for the next to start; 0 for a job that is not waiting."""
        with self._lock:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def cancel(self, job: Job) -> None:
        job.cancel.set()
        with self._lock:
            if job in self._waiting:
                self._waiting.remove(job)
                job.finished.set()

    def withdraw(self, workspace: "Workspace") -> None:
        """Cancel the workspace's job, unless another tab still awaits it."""
        if (job := workspace.job) and not job.finished.is_set():
            job.awaited_by.discard(workspace.token)
            if not job.awaited_by:
                self.cancel(job)

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < self._settings.jobs_at_once:
            job = self._waiting.pop(0)
            self._running.add(job)
            sharing = min(len(self._running) + len(self._waiting), self._settings.jobs_at_once)
            workers = max(available_cores() // sharing, 1)
            threading.Thread(target=self._run, args=(job, workers), name="job", daemon=True).start()

    def _run(self, job: Job, workers: int) -> None:
        def report(share: float) -> None:
            job.progress = share

        try:
            job.value = job.work(Runtime(workers, self._settings.scheduler or None, report, job.cancel))
        except Cancelled:
            pass
        except (InputError, WorkerError) as error:
            job.error = str(error)
        except MemoryError:
            job.error = "The server ran out of memory. Try fewer rows, columns or splits."
        except Exception:
            logger.exception("A job failed")
            job.error = "Something went wrong in the computation. Your data and earlier results are kept."
        finally:
            with self._lock:
                self._running.remove(job)
                self._start_next()
            job.finished.set()


QUEUE = JobQueue(SETTINGS)
SERVES_PAGES.set()
