"""Keeping each visitor's work in memory across a refresh, for a stated time and within a memory bound."""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_app.jobs import QUEUE
from assess_app.settings import Settings
from assess_app.workspace import Workspace
from assess_core.errors import InputError

_SWEEP_SECONDS = 2
_SWEEP_SHARE = 0.02
"""Of one core. Measuring many visitors' work takes a while, and must not slow their pages."""
_WORTH_COLLECTING_BYTES = 5_000_000
_LOOKED_INTO = ("assess_", "cachetools")


@dataclass
class _Kept:
    workspace: Workspace
    session: str
    last_seen: float


class Keeper:
    """Workspaces by their secret token. `is_connected` says whether a session's browser is still there."""

    def __init__(self, settings: Settings, is_connected: Callable[[str], bool]) -> None:
        self._settings, self._is_connected = settings, is_connected
        self._kept: dict[str, _Kept] = {}
        self._lock = threading.Lock()
        self._bytes = 0

    def keep(self, workspace: Workspace, session: str) -> None:
        with self._lock:
            self._kept[workspace.token] = _Kept(workspace, session, time.monotonic())

    def find(self, token: str) -> Workspace | None:
        with self._lock:
            kept = self._kept.get(token)
        return kept.workspace if kept else None

    def session_of(self, workspace: Workspace) -> str:
        with self._lock:
            kept = self._kept.get(workspace.token)
        return kept.session if kept else ""

    def is_open(self, workspace: Workspace) -> bool:
        return self._is_connected(self.session_of(workspace))

    def forget(self, workspace: Workspace) -> None:
        with self._lock:
            self._kept.pop(workspace.token, None)
        QUEUE.withdraw(workspace)

    def check_room(self, workspace: Workspace) -> None:
        """Refuse new work while other visitors who are still here fill the memory bound."""
        if self._bytes > self._settings.keep_mb * 1e6 and self._bytes - size_of(workspace) > 1e6:
            raise InputError("The server's memory for visitors' work is full. Try again in a few minutes.")

    def sweep(self, now: float) -> None:
        """Stop the jobs of visitors who have left, and drop their work once it is old or in the way."""
        with self._lock:
            everyone = list(self._kept.values())
        sizes = {kept.workspace: size_of(kept.workspace) for kept in everyone}
        for workspace in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if sum(sizes.values()) > self._settings.keep_mb * 1e6:
                workspace.forget_the_way_back()
                sizes[workspace] = size_of(workspace)
        self._bytes = sum(sizes.values())
        for kept in sorted(everyone, key=lambda kept: kept.last_seen):
            if self._is_connected(kept.session):
                kept.last_seen = now
                continue
            away = now - kept.last_seen
            if away > self._settings.abandon_seconds:
                QUEUE.withdraw(kept.workspace)
            expired = away > 60 * self._settings.keep_minutes or not kept.workspace.steps
            if expired or self._bytes > self._settings.keep_mb * 1e6:
                self.forget(kept.workspace)
                self._bytes -= sizes[kept.workspace]

    def sweep_for_ever(self) -> None:
        took = 0.0
        while True:
            time.sleep(max(_SWEEP_SECONDS, took / _SWEEP_SHARE))
            before, start = self._bytes, time.thread_time()
            self.sweep(time.monotonic())
            took = time.thread_time() - start
            if self._bytes < before - _WORTH_COLLECTING_BYTES:
                gc.collect()


def size_of(workspace: Workspace) -> int:
    """The bytes in its files, tables, arrays and drawings, each counted once."""
    total = 0
    seen: dict[int, object] = {}
    pending: list[object] = [workspace]
    while pending:
        thing = pending.pop()
        if id(thing) in seen:
            continue
        seen[id(thing)] = thing
        if isinstance(thing, np.ndarray) and isinstance(thing.base, np.ndarray):
            pending.append(thing.base)
        elif isinstance(thing, np.ndarray):
            total += thing.nbytes
        elif isinstance(thing, bytes | str):
            total += len(thing)
        elif isinstance(thing, pd.DataFrame):
            total += int(thing.memory_usage().sum())
        elif isinstance(thing, dict | list | tuple) or type(thing).__module__.startswith(_LOOKED_INTO):
            pending += gc.get_referents(thing)  # In one step, since the visitor's page may be changing it.
    return total
