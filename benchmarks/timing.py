"""Measuring time and memory, and writing them up as rows of (work, ours, against, result)."""

import contextlib
import json
import math
import subprocess
import sys
import time

import psutil

from benchmarks import ROOT

_CALL = """
import importlib, json, sys
module, name, arguments = json.loads(sys.argv[1])
print(json.dumps(getattr(importlib.import_module(module), name)(*arguments)))
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works, repeats=5):
    """The least elapsed time of each, after one warm-up, taken in turns so that all meet the same load."""
    for work in works:
        work()
    best = [math.inf] * len(works)
    for _ in range(repeats):
        best = [min(least, seconds(work)) for least, work in zip(best, works, strict=True)]
    return best


def in_own_process(function, *arguments):
    """What the function returns, by way of JSON, and the peak memory of its process and workers."""
    call = json.dumps([function.__module__, function.__name__, arguments])
    process = psutil.Popen([sys.executable, "-c", _CALL, call], cwd=ROOT, stdout=subprocess.PIPE)
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{function.__name__} failed.")
    return json.loads(process.stdout.read()), peak


def shown(time_taken):
    return f"{time_taken * 1000:.0f} ms" if time_taken < 1 else f"{time_taken:.2f} s"


def limit_row(work, taken, limit):
    return work, shown(taken), f"limit {limit} s", f"{taken / limit:.0%} of it"


def memory_row(work, function, *arguments):
    """The time of a whole process, from its start, and its peak memory."""
    start = time.perf_counter()
    _, peak = in_own_process(function, *arguments)
    return work, shown(time.perf_counter() - start), "", f"{peak / 1e6:,.0f} MB at the peak"


def scaling_row(work, time_at_size, unit):
    """A million against a tenth of that. The peak memory is that of the million, its table included."""
    small, _ = in_own_process(time_at_size, 100_000)
    large, peak = in_own_process(time_at_size, 1_000_000)
    ours = f"{shown(large)}, peak {peak / 1e9:.2f} GB"
    return work, ours, f"100,000 {unit} {shown(small)}", f"{large / small:.1f}× the time"
