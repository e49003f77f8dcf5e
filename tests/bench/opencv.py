"""Checks and times a row's OpenCV side, in each of its ways, on the CPU and with UMats."""

from typing import Any

import numpy as np

from .row import Row
from .timing import batch, microseconds
from .work import Place, fetched, record

slow_times: dict[object, float] = {}


def expected(row: Row) -> Any:
    """The result of the row's first way on the CPU, as its recorded steps give it."""
    work, result = record(row.ways[0], list(row.frames.values()), on_device=False)
    work.verify()
    return result


def is_like(result: Any, first: Any) -> bool:
    """Ways round and interpolate differently, so this only catches one that does other work."""
    if not isinstance(first, np.ndarray) or first.size < 10_000:
        return True
    if np.shape(result) != first.shape:
        return False
    ours, theirs = (np.float32(image[::3, ::3]) for image in (result, first))
    return bool(np.mean(abs(ours - theirs) <= abs(theirs).max() / 16) >= 0.95)


def check(row: Row, first: Any) -> list[Place]:
    """Raises if a way allocates or is wrong. Gives where each does its work when it has UMats."""
    places = []
    for index, way in enumerate(row.ways):
        for on_device in (True, False) if index else (True,):
            work, result = record(way, list(row.frames.values()), on_device)
            place = work.verify()
            if not is_like(fetched(result), first):
                side = "with UMats" if on_device else "on the CPU"
                raise RuntimeError(f"way {index + 1} gives another picture {side}")
            if on_device:
                places.append(place)
    return places


def time_on_cpu(row: Row) -> float:
    works = (record(way, list(row.frames.values()), on_device=False)[0] for way in row.ways)
    if not row.is_slow:
        return min(microseconds(work.repeat) for work in works)
    if row.opencv not in slow_times:
        slow_times[row.opencv] = min(batch(work.repeat, 1) for work in works)
    return slow_times[row.opencv]


def time_both(row: Row, places: list[Place]) -> dict[str, Any]:
    """A way with no GPU code is not timed with UMats, which would only add transfers to it."""
    result = {"opencv_cpu": time_on_cpu(row), "has_gpu_code": "device" in places}
    ways = [way for way, place in zip(row.ways, places, strict=True) if place != "host"]
    if ways:
        works = (record(way, list(row.frames.values()), on_device=True)[0] for way in ways)
        result["opencv_umat"] = min(microseconds(work.repeat) for work in works)
    return result
