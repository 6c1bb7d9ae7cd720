"""The dashboard with two switches, which are files in the folder that is its first argument.

While "hold" exists, jobs wait before they start. While "kill" exists, a save kills the server half way.
"""

import os
import signal
import sys
from pathlib import Path

from assess_app.command import main
from assess_app.jobs import JobQueue

switches = Path(sys.argv.pop(1))
run, fsync = JobQueue._run, os.fsync


def run_once_released(queue, job, workers):
    while (switches / "hold").exists() and not job.cancel.wait(0.05):
        pass
    run(queue, job, workers)


def fsync_or_die(descriptor):
    size = os.fstat(descriptor).st_size
    if (switches / "kill").exists() and size > 10_000:  # The study, not the index.
        os.ftruncate(descriptor, size // 2)
        os.kill(os.getpid(), signal.SIGKILL)
    fsync(descriptor)


JobQueue._run, os.fsync = run_once_released, fsync_or_die
main()
