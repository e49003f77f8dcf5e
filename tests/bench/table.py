"""Runs the rows: all are checked in many processes at once, and then timed one at a time."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any

from . import worker

MOST_PROCESSES = 16
ROWS_PER_PROCESS = 3


class Process:
    """Works in one size. After a failure it starts afresh, so that one row spoils no other."""

    def __init__(self, size: str, is_one_of_many: bool = False) -> None:
        self.settings = size, is_one_of_many
        self.start()

    def start(self) -> None:
        """It is spawned, since a forked process cannot use its parent's device."""
        spawn = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(1, spawn, worker.set_up, self.settings)

    def run(self, problem: str, function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
        """The function's figures, or else what went wrong under the key `problem`."""
        try:
            return self.pool.submit(worker.attempt, problem, function, *arguments).result()
        except BrokenProcessPool:
            self.restart()
            return {problem: "its process crashed, or ran out of time"}

    def restart(self) -> None:
        self.pool.shutdown()
        self.start()


class Table:
    def __init__(self, pattern: str, sizes: list[str], peers: list[str]) -> None:
        self.peers = peers
        self.timers = {size: Process(size) for size in sizes}
        # A row whose work is the same in every size is left to the first.
        chosen = {
            size: timer.pool.submit(worker.choose, pattern, size != sizes[0])
            for size, timer in self.timers.items()
        }
        self.names = {size: names.result() for size, names in chosen.items()}
        self.checked: dict[tuple[str, str], dict[str, Any]] = {}

    def check(self) -> None:
        most = min(MOST_PROCESSES, len(os.sched_getaffinity(0))) // len(self.names)
        with ThreadPoolExecutor(MOST_PROCESSES) as threads:
            jobs = []
            for index, (size, names) in enumerate(self.names.items()):
                # The sizes need the same programs, so they start from opposite ends.
                waiting = deque(reversed(names) if index % 2 else names)
                count = max(1, min(most, len(names) // ROWS_PER_PROCESS))
                jobs += [
                    threads.submit(self.check_some, size, waiting, count) for _ in range(count)
                ]
            for job in jobs:
                job.result()

    def check_some(self, size: str, waiting: deque[str], process_count: int) -> None:
        process = Process(size, True) if process_count > 1 else self.timers[size]
        with suppress(IndexError):  # none is waiting
            while name := waiting.popleft():
                result = process.run("error", worker.check, name)
                if "opencv" in self.peers and "error" not in result:
                    result |= process.run("opencv_error", worker.check_opencv, name)
                self.checked[name, size] = result
        if process_count > 1:
            process.pool.shutdown()

    def time(self, name: str, size: str, kernels: bool) -> dict[str, Any]:
        timer, result = self.timers[size], self.checked[name, size]
        if "error" not in result:
            result |= timer.run("error", worker.measure, name, kernels)
        if "error" in result:
            return result
        if result.get("opencv_places"):
            result |= timer.run(
                "opencv_error", worker.measure_opencv, name, result["opencv_places"]
            )
        if self.peers:
            result |= timer.run("nvidia_error", worker.measure_nvidia, name, self.peers)
        if "nvidia_error" in result:
            timer.restart()  # one of CUDA's errors can fail every later call
        return result

    def measure(self, kernels: bool) -> Iterator[dict[str, Any]]:
        for name in next(iter(self.names.values())):
            for size in self.timers:
                if (name, size) in self.checked:
                    yield {"name": name, "size": size} | self.time(name, size, kernels)
        for timer in self.timers.values():
            timer.pool.shutdown()
