"""A cut-out, whose colour has to be weighted by its alpha. Every other row's picture is opaque."""

from collections.abc import Iterator
from typing import Any

import cv2

from .. import steps
from ..pictures import SIZE, cut_out
from ..row import Row, within_levels
from ..work import Way, Work, call
from .geometry import WARP


def weighted(way: Way) -> Way:
    def weigh(work: Work, image: Any) -> Any:
        result = way(work, work(cv2.cvtColor, image, cv2.COLOR_RGBA2mRGBA))
        return work(cv2.cvtColor, result, cv2.COLOR_mRGBA2RGBA)

    return weigh


def looks_the_same(outputs: dict[str, Any], expected: Any) -> bool:
    """Over black, since OpenCV keeps few bits of the colour where alpha is low."""
    ours, theirs = (cv2.cvtColor(x, cv2.COLOR_RGBA2mRGBA) for x in (outputs["output"], expected))
    return within_levels(3)({"output": ours}, theirs)


def rows() -> Iterator[Row]:
    frames = {"input": cut_out()}
    blur = weighted(lambda work, x: steps.gaussian(work, x, 7, 1))
    yield Row(
        "GaussianBlur 7x7, cut-out", "GaussianBlur", frames, blur, {"sigma": 1}, looks_the_same
    )
    warp = weighted(call(cv2.warpPerspective, WARP, SIZE))
    yield Row(
        "WarpPerspective, cut-out",
        "WarpPerspective",
        frames,
        warp,
        {"matrix": WARP},
        looks_the_same,
    )
