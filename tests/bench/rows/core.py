from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from .. import peers
from ..pictures import color, grey, mask
from ..row import Row, within_levels


def same_hsv(outputs: dict[str, Any], expected: Any) -> bool:
    """OpenCV's hue has 256 steps to the turn and Pinhole's 255, and both wrap around."""
    error = (outputs["output"][..., :3] - expected).astype(np.int8)
    return bool(abs(error).max() <= 2)


def rows() -> Iterator[Row]:
    rgba, single = {"input": color()}, {"input": grey()}
    exact = within_levels(0)
    square = np.ones((5, 5), np.uint8)
    yield Row(
        "GrayScale",
        "GrayScale",
        rgba,
        lambda x: cv2.cvtColor(x, cv2.COLOR_RGBA2GRAY),
        nvidia=peers.npp("grey", levels=1),
    )
    yield Row(
        "Invert, grey", "Invert", single, cv2.bitwise_not, check=exact, nvidia=peers.npp("invert")
    )
    yield Row(
        "ConvertColor to HSV",
        "ConvertColor",
        rgba,
        lambda x: cv2.cvtColor(x, cv2.COLOR_RGB2HSV_FULL),
        check=same_hsv,
        nvidia=peers.headline(peers.hsv()),
    )
    yield Row(
        "Threshold, grey",
        "Threshold",
        single,
        lambda x: cv2.threshold(x, 127, 255, cv2.THRESH_BINARY)[1],
        check=exact,
        nvidia=peers.npp("threshold", 127),
    )
    yield Row(
        "InRange",
        "InRange",
        rgba,
        lambda x: cv2.inRange(x, (64, 64, 64, 0), (255, 255, 255, 255)),
        check=exact,
    )
    yield Row(
        "CopyMasked",
        "CopyMasked",
        rgba | {"mask": mask()},
        lambda x, m: cv2.bitwise_and(x, x, mask=m),
        check=exact,
    )
    yield Row(
        "GaussianBlur 7x7",
        "GaussianBlur",
        rgba,
        lambda x: cv2.GaussianBlur(x, (7, 7), 1),
        {"sigma": 1},
        nvidia=peers.headline(peers.gaussian_7x7(1)),
    )
    yield Row(
        "Blur 7x7, grey",
        "Blur",
        single,
        lambda x: cv2.blur(x, (7, 7)),
        nvidia=peers.headline(peers.box(7)),
    )
    yield Row(
        "Erode 5x5, grey",
        "Erode",
        single,
        lambda x: cv2.erode(x, square),
        {"radius": 2},
        exact,
        peers.npp("erode", 5),
    )
    yield Row(
        "Dilate 5x5, grey",
        "Dilate",
        single,
        lambda x: cv2.dilate(x, square),
        {"radius": 2},
        exact,
        peers.headline(peers.npp("dilate", 5)),
    )
