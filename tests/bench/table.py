"""Runs the rows: all are checked in many processes at once, and then timed one at a time."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from . import worker

MOST_PROCESSES = 16
ROWS_PER_PROCESS = 3


def start_processes(size: str, count: int) -> ProcessPoolExecutor:
    """They are spawned, since a forked process cannot use its parent's device."""
    return ProcessPoolExecutor(
        count, multiprocessing.get_context("spawn"), worker.set_up, (size, count > 1)
    )


class Table:
    def __init__(self, pattern: str, sizes: list[str], peers: list[str]) -> None:
        self.peers = peers
        self.timers = {size: start_processes(size, 1) for size in sizes}
        # A row whose work is the same in every size is left to the first.
        chosen = {
            size: timer.submit(worker.choose, pattern, size != sizes[0])
            for size, timer in self.timers.items()
        }
        self.names = {size: names.result() for size, names in chosen.items()}
        self.checked: dict[tuple[str, str], dict[str, Any]] = {}

    def check(self) -> None:
        most = min(MOST_PROCESSES, len(os.sched_getaffinity(0))) // len(self.names)
        pools, checks = [], {}
        for index, (size, names) in enumerate(self.names.items()):
            count = min(most, len(names) // ROWS_PER_PROCESS)
            if count > 1:
                pools.append(start_processes(size, count))
            pool = pools[-1] if count > 1 else self.timers[size]
            # The sizes need the same programs, so they start from opposite ends.
            for name in reversed(names) if index % 2 else names:
                with_umat = "opencv" in self.peers and index == 0
                checks[name, size] = pool.submit(worker.check, name, with_umat)
        self.checked = {key: check.result() for key, check in checks.items()}
        for pool in pools:
            pool.shutdown()

    def measure(self, kernels: bool) -> Iterator[dict[str, Any]]:
        first = next(iter(self.names))
        for name in self.names[first]:
            takes_umat = self.checked[name, first].get("takes_umat", False)
            for size, timer in self.timers.items():
                if checked := self.checked.get((name, size)):
                    result = {key: checked[key] for key in checked if key != "takes_umat"}
                    if "error" not in result:
                        times = timer.submit(worker.measure, name, self.peers, takes_umat, kernels)
                        result |= times.result()
                    yield {"name": name, "size": size} | result
        for timer in self.timers.values():
            timer.shutdown()
