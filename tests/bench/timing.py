"""The one way that everything is timed."""

import time
from collections.abc import Callable

BATCHES = 7
BATCH_SECONDS = 0.02
SLOW_SECONDS = 0.1


def microseconds(step: Callable[[], object], finish: Callable[[], object]) -> float:
    """The fastest of several batches of calls, each ended by waiting for the device."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            step()
        finish()
        return (time.perf_counter() - start) / count

    batch(1)
    estimate = batch(2)
    if estimate > SLOW_SECONDS:
        return min(estimate, batch(1)) * 1e6
    count = max(1, min(2000, int(BATCH_SECONDS / estimate)))
    return min(batch(count) for _ in range(BATCHES)) * 1e6
