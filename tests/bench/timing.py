"""The one way that everything is timed."""

import os
import time
from collections.abc import Callable

Repeat = Callable[[int], object]
"""Does something that many times back to back, and then waits for the device."""

BATCHES = 7
BATCH_SECONDS = 0.004
SLOW_SECONDS = 0.01
ONCE = "PINHOLE_BENCH_ONCE"
"""The variable by which --once reaches every process."""


def from_python(step: Callable[[], object], finish: Callable[[], object]) -> Repeat:
    def repeat(count: int) -> None:
        for _ in range(count):
            step()
        finish()

    return repeat


def batch(repeat: Repeat, count: int) -> float:
    """Microseconds a call, by the wall clock."""
    start = time.perf_counter()
    repeat(count)
    return (time.perf_counter() - start) / count * 1e6


def microseconds(repeat: Repeat) -> float:
    """The fastest of several batches, after a call that warms up. What is slow is timed once."""
    if ONCE in os.environ:
        return batch(repeat, 1)
    first, single = batch(repeat, 1), batch(repeat, 1)
    if min(first, single) > SLOW_SECONDS * 1e6:
        return min(first, single)
    times = [single]
    for _ in range(BATCHES):
        times.append(batch(repeat, max(1, int(BATCH_SECONDS * 1e6 / min(times)))))
    return min(times)
