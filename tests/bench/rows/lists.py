"""The nodes that take a list. OpenCV has none of them, and each time includes the list's upload."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..row import Row

SIDE = 1000
CELL = SIDE // 4


def people(count: int) -> Any:
    made = np.zeros(count, [("x", "f4"), ("y", "f4"), ("id", "i4")])
    made["x"], made["y"] = np.random.default_rng(0).integers(0, SIDE, (2, count))
    made["id"] = np.arange(1, count + 1)
    return made


def grid() -> list[dict[str, int]]:
    """Sixteen square zones, in reading order."""
    return [
        {"x": (zone % 4 + right) * CELL, "y": (zone // 4 + down) * CELL, "contour": zone}
        for zone in range(16)
        for right, down in [(0, 0), (1, 0), (1, 1), (0, 1)]
    ]


def rows_of(count: int) -> Iterator[Row]:
    crowd = people(count)
    x, y = crowd["x"], crowd["y"]
    room = {"max_count": max(count, 1024)}

    def row(node: str, is_right: Callable[[dict[str, Any]], Any], **values: Any) -> Row:
        def check(outputs: dict[str, Any], _: Any) -> bool:
            return bool(np.all(is_right(outputs)))

        return Row(f"{node}, {count:,} records", node, {"list": crowd}, None, values, check)

    if count < 1000:
        yield row("Count", lambda outputs: outputs["count"] == count)
        yield row("Pick", lambda outputs: outputs["id"] == count, index=-1)
    yield row("Summarize", lambda outputs: np.isclose(outputs["mean"], x.mean()))
    yield row("SortList", lambda outputs: outputs["list"]["id"] == x.argsort(kind="stable") + 1)
    yield row("SmoothList", lambda outputs: outputs["list"]["x"] == x, **room)
    zones = y // CELL * 4 + x // CELL
    yield row("Zones", lambda outputs: outputs["list"]["zone"] == zones, polygons=grid(), **room)
    # The same list comes in each frame, so nobody crosses.
    yield row(
        "LineCrossing", lambda outputs: outputs["forward"] == outputs["backward"] == 0, **room
    )


def rows() -> Iterator[Row]:
    yield from rows_of(200)
    yield from rows_of(100_000)
