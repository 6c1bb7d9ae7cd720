"""Saving the owner's workspaces in the background, and bringing them back. Nothing here calls Streamlit.

Each workspace writes only to folders of its own, and resuming renames a folder. So two tabs or two launches
need no lock between them: one that finds its folder gone writes it again.
"""

import logging
import os
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from assess_app.autosave import listing
from assess_app.choices import Choices
from assess_app.keeping import Keeper
from assess_app.workspace import Notice, Run, Workspace
from assess_core.errors import InputError

if TYPE_CHECKING:
    from assess_app.autosave.files import Parts

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.25
_RETRY_SECONDS = 15


@dataclass(eq=False)
class _Watched:
    workspace: Workspace
    folders: dict[str, Path] = field(default_factory=dict)
    """By the table's name, so that loading another table leaves the work on this one."""
    rescued_from: Path | None = None
    parts: "Parts" = field(default_factory=dict)
    tried: tuple[Choices, Run | None] | None = None
    tried_at: float = 0.0
    problem: str = ""

    @property
    def folder(self) -> Path | None:
        """That of the table in use."""
        steps = self.workspace.steps
        return self.folders.get(steps[-1].choices.file.name) if steps else None


class Saver:
    """`redraw` is given a workspace whose saves have started to fail, or to work again."""

    def __init__(self, root: Path, keeper: Keeper, redraw: Callable[[Workspace], None]) -> None:
        self.root, self._keeper, self._redraw = root, keeper, redraw
        self._watched: dict[str, _Watched] = {}
        self._started = threading.Lock()
        self._disk = threading.RLock()
        """Held for a whole save, so no ordinary redraw may wait for it."""

    def watch(self, workspace: Workspace) -> None:
        self._watched.setdefault(workspace.token, _Watched(workspace))

    def problem_of(self, workspace: Workspace) -> str:
        """Why its last save failed, if it did."""
        watched = self._watched.get(workspace.token)
        return watched.problem if watched else ""

    def start(self) -> None:
        """Called for each of the owner's tabs. Until the first, the folder is not touched."""
        if self._started.acquire(blocking=False):
            listing.prune(self.root)
            threading.Thread(target=self._save_for_ever, name="saver", daemon=True).start()

    def _save_for_ever(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            self.save_all()

    def save_all(self) -> None:
        with self._disk:
            for token, watched in list(self._watched.items()):
                self._save(watched)
                if self._keeper.find(token) is None:
                    del self._watched[token]

    def _save(self, watched: _Watched) -> None:
        if (work := _worth_keeping(watched.workspace)) is None:
            return
        choices, run = work
        folder = watched.folders.setdefault(choices.file.name, listing.new_folder(self.root))
        if watched.tried and watched.tried[0] is choices and watched.tried[1] is run:
            if watched.problem and time.monotonic() < watched.tried_at + _RETRY_SECONDS:
                return
            if not watched.problem and os.access(folder / listing.INDEX, os.F_OK):
                return
        problem = _attempt(folder, choices, run, watched.parts)
        if problem and not os.access(folder, os.F_OK):
            problem = _attempt(folder, choices, run, watched.parts)  # Another launch took it meanwhile.
        watched.tried, watched.tried_at = work, time.monotonic()
        had_problem, watched.problem = bool(watched.problem), problem
        if bool(problem) != had_problem:
            self._announce(watched.workspace, problem)

    def _announce(self, workspace: Workspace, problem: str) -> None:
        if problem:
            logger.warning("Work cannot be kept in %s: %s", self.root, problem)
            remedy = "It is still open here, and you can save the study on Deliver."
            workspace.notice = Notice(f"Your latest work is not kept: {problem}. {remedy}", is_error=True)
        else:
            workspace.notice = Notice("Your work is being kept again.")
        self._redraw(workspace)

    def is_open(self, folder: Path) -> bool:
        """Whether a tab is working on it now."""
        user = self._user_of(folder)
        return user is not None and self._keeper.is_open(user)

    def resume(self, folder: Path) -> Workspace:
        """A closed tab's workspace may still be in memory, with its job and its steps for Undo."""
        if user := self._user_of(folder):
            return user.copy() if self._keeper.is_open(user) else user
        from assess_app.autosave import files

        with self._disk:
            if not folder.exists():
                raise InputError("That work has since been deleted, or resumed in another window.")
            resumed = files.read(folder)
            watched = _Watched(workspace := resumed.workspace)
            if resumed.parts is None:
                watched.rescued_from = folder  # It stays as it is, in case the fault was a passing one.
            else:
                with suppress(OSError):
                    taken = folder.rename(listing.new_folder(self.root))
                    watched.folders[workspace.choices.file.name], watched.parts = taken, resumed.parts
            self._keeper.keep(workspace, session="")  # Or it would be dropped before its tab has it.
            self._watched[workspace.token] = watched
        return workspace

    def delete(self, folder: Path) -> None:
        with self._disk:
            if user := self._user_of(folder):
                del self._watched[user.token]
                self._keeper.forget(user)
            _remove(folder)

    def clear(self, workspace: Workspace) -> None:
        """Delete all that it has written, once any save has ended."""
        with self._disk:
            if watched := self._watched.pop(workspace.token, None):
                for folder in filter(None, (*watched.folders.values(), watched.rescued_from)):
                    _remove(folder)

    def _user_of(self, folder: Path) -> Workspace | None:
        return next((each.workspace for each in list(self._watched.values()) if each.folder == folder), None)


def _worth_keeping(workspace: Workspace) -> tuple[Choices, Run | None] | None:
    """The choices in force, and the last run on their table that is not still going on."""
    work, job = Workspace(workspace.steps, workspace.undone), workspace.job
    if not work.steps:
        return None
    is_running = job is not None and not job.finished.is_set()
    if job and isinstance(made := job.value or job.so_far, Run):
        work.land(made)  # A tab that was closed has not taken it in.
    runs = [step.run for step in work.steps if step.run]
    runs = [run for run in runs if run.choices.file.name == work.choices.file.name]
    if is_running:
        runs = [run for run in runs if not run.is_partial] or runs
    return work.choices, runs[-1] if runs else None


def _attempt(folder: Path, choices: Choices, run: Run | None, parts: "Parts") -> str:
    """Why the save failed, or nothing."""
    try:
        from assess_app.autosave import files

        files.write(folder, choices, run, parts)
    except Exception as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if isinstance(cause, OSError) and cause.strerror:
            return cause.strerror.lower()
        logger.exception("A save failed")
        return "something went wrong in writing it"
    return ""


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.access(folder, os.F_OK):
        raise InputError(f"The folder {folder} cannot be deleted. Delete it by hand.")
