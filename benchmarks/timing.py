"""Timing two pieces of work side by side."""

import math
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(ours, peer, *, repeats=5):
    """The least elapsed time of each, after one warm-up, taken in turns so that both meet the same load."""
    ours(), peer()
    best = [math.inf, math.inf]
    for _ in range(repeats):
        best = [min(least, seconds(work)) for least, work in zip(best, (ours, peer), strict=True)]
    return best


def shown(time_taken):
    return f"{time_taken * 1000:.0f} ms" if time_taken < 1 else f"{time_taken:.2f} s"
