from collections.abc import Callable, Iterator
from typing import Any

import cv2

from .. import peers
from ..pictures import color, grey
from ..row import Row, within_levels

EXACT: dict[str, Callable[..., Any]] = {
    "Add": cv2.add,
    "Subtract": cv2.subtract,
    "Difference": cv2.absdiff,
    "Min": cv2.min,
    "Max": cv2.max,
    "And": cv2.bitwise_and,
    "Or": cv2.bitwise_or,
    "Xor": cv2.bitwise_xor,
    "Compare": lambda a, b: cv2.compare(a, b, cv2.CMP_GT),
}


def average(a: Any, b: Any) -> Any:
    return cv2.addWeighted(a, 0.5, b, 0.5, 0)


def rows() -> Iterator[Row]:
    """Mostly on grey, since OpenCV does to alpha what it does to the other channels."""
    greys = {"input": grey(), "input2": cv2.flip(grey(), -1)}
    colors = {"input": color(), "input2": cv2.flip(color(), -1)}
    for name, function in EXACT.items():
        npp = None if name in ("Min", "Max") else peers.npp(name.lower())  # those work in place
        yield Row(f"{name}, grey", name, greys, function, check=within_levels(0), nvidia=npp)
    yield Row(
        "Multiply",
        "Multiply",
        colors,
        lambda a, b: cv2.multiply(a, b, scale=1 / 255),
        nvidia=peers.npp("multiply", levels=1),
    )
    yield Row("AddWeighted", "AddWeighted", colors, average)
    yield Row("Blend", "Blend", colors, average)
