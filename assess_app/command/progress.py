"""What the command says on standard error while it fits: the estimate, the progress and early results."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from assess_app.command.printing import printable
from assess_core.assessment import Assessment
from assess_core.engine.cost import Cost
from assess_core.engine.plan import Plan
from assess_core.inference.tables import leaderboard
from assess_core.wording import duration, listed

_BAR = 30


class Watcher:
    """A pipe or a log gets only the warnings, and what had finished if the run is stopped."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.started, self.is_terminal = plan, time.monotonic(), sys.stderr.isatty()
        self.finished: Assessment | None = None

    def say(self, line: str) -> None:
        self.clear()
        with suppress(BrokenPipeError):  # The files are still wanted when nobody reads on.
            print(printable(line), file=sys.stderr, flush=True)

    def clear(self) -> None:
        self._draw("")

    def progress(self, share: float) -> None:
        spent = time.monotonic() - self.started
        left = f", {duration(spent * (1 - share) / share)} left" if 0.05 < share < 1 else ""
        self._draw(f"[{'#' * round(_BAR * share):{_BAR}}] {share:.0%}{left}")

    def provisional(self, result: Assessment) -> None:
        self.finished = result
        if self.is_terminal:
            self.say(f"Provisional, without {self.unfinished}: {result.verdict().headline}")

    @property
    def unfinished(self) -> str:
        done = self.finished.names if self.finished else []
        return listed(item.name for item in self.plan.candidates if item.name not in done)

    def _draw(self, line: str) -> None:
        if self.is_terminal:  # Spaces, since an older Windows console knows no escape codes.
            print(f"\r{line:{_BAR + 40}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def watching(cost: Cost, plan: Plan) -> Iterator[Watcher]:
    watcher = Watcher(plan)
    if watcher.is_terminal and cost.n_fits > 0:
        watcher.say(cost.text)
    for line in cost.warnings:
        watcher.say(line)
    try:
        yield watcher
    except KeyboardInterrupt:
        if result := watcher.finished:
            watcher.say(f"Stopped without {watcher.unfinished}. No file was written. These had finished:")
            for line in leaderboard(result.evidence(), result.verdict()).to_string(index=False).split("\n"):
                watcher.say(line)
        raise
    finally:
        watcher.clear()
