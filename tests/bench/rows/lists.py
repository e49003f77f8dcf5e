"""The nodes that take a list. OpenCV has none of them, and each time includes the list's upload."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..row import Row

SIDE = 1000


def people(count: int) -> Any:
    made = np.zeros(count, [("x", "f4"), ("y", "f4"), ("id", "i4")])
    made["x"], made["y"] = np.random.default_rng(0).integers(0, SIDE, (2, count))
    made["id"] = np.arange(1, count + 1)
    return made


def rows_of(count: int) -> Iterator[Row]:
    crowd = people(count)
    room = {"max_count": max(count, 1024)}

    def row(node: str, is_right: Callable[[dict[str, Any]], Any], **values: Any) -> Row:
        def check(outputs: dict[str, Any], _: Any) -> bool:
            return bool(np.all(is_right(outputs)))

        return Row(f"{node}, {count:,} records", node, {"list": crowd}, None, values, check)

    # The same list comes in each frame, so nobody crosses.
    yield row(
        "LineCrossing", lambda outputs: outputs["forward"] == outputs["backward"] == 0, **room
    )


def rows() -> Iterator[Row]:
    yield from rows_of(200)
    yield from rows_of(100_000)
