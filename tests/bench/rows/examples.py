"""The example graphs that no other file has. Their picture stands still."""

import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from ..chroma_key import opencv_keyer
from ..pictures import ROOT, SIZE, color, grey, scene
from ..row import Row, within_levels
from .motion import displace, farneback, track


def example(name: str, opencv: Any, image: Any = None, **more: Any) -> Row:
    frames = {"image": color() if image is None else image}
    return Row(name, ROOT / "examples" / name, frames, opencv, **more)


def is_unchanged(outputs: dict[str, Any], _: Any) -> bool:
    return within_levels(1, 0.99)(outputs, color())


def to_grey(image: Any) -> Any:
    return cv2.cvtColor(image, cv2.COLOR_RGBA2GRAY)


def holder(image: Any) -> Any:
    return cv2.UMat if isinstance(image, cv2.UMat) else np.copy


@functools.cache
def keyer(hold: Any) -> Any:
    return opencv_keyer(scene(), hold)


@functools.cache
def lens_map(hold: Any) -> Any:
    width, height = SIZE
    camera = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
    lens = np.array([-0.15, 0, 0, 0])
    return hold(cv2.initUndistortRectifyMap(camera, lens, np.eye(3), camera, SIZE, cv2.CV_32FC2)[0])


def pin_corners(image: Any) -> Any:
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)], [(0.15, 0.1), (0.9, 0.2), (0.85, 0.8), (0.1, 0.95)]
    frame, surface = (np.multiply(corners, SIZE) - 0.5).astype(np.float32)
    pinned = cv2.warpPerspective(image, cv2.getPerspectiveTransform(frame, surface), SIZE)
    no_map: Any = None
    return cv2.remap(pinned, lens_map(holder(image)), no_map, cv2.INTER_LINEAR)


def draw_edges(image: Any) -> Any:
    edges = cv2.Canny(cv2.GaussianBlur(to_grey(image), (0, 0), 1.4), 0.12 * 255, 0.35 * 255)
    return cv2.max(image, cv2.cvtColor(edges, cv2.COLOR_GRAY2RGBA))


def smear(image: Any) -> Any:
    now = to_grey(image)
    return displace(image, cv2.GaussianBlur(farneback(now, now), (0, 0), 8))


@functools.cache
def no_trails(hold: Any) -> Any:
    return hold(np.zeros_like(grey()))


def leave_trails(image: Any) -> Any:
    """OpenCV is spared the blend through a mask, which it lacks, and adds the glow."""
    calm = cv2.GaussianBlur(to_grey(cv2.absdiff(image, image)), (0, 0), 1.5)
    moving = cv2.threshold(calm, 15, 255, cv2.THRESH_BINARY)[1]
    trails = cv2.addWeighted(moving, 1, no_trails(holder(image)), 1, -8)
    glow = cv2.cvtColor(cv2.applyColorMap(trails, cv2.COLORMAP_HOT), cv2.COLOR_BGR2RGBA)
    return cv2.addWeighted(image, 1, glow, 0.8, 0)


def rows() -> Iterator[Row]:
    yield example(
        "chroma-key.json", lambda x: keyer(holder(x))(x), scene(), check=within_levels(0, 0.999)
    )
    yield example("corner-pin.json", pin_corners, check=within_levels(2, 0.99))
    yield example("edges.json", draw_edges, check=within_levels(0, 0.995))
    yield example("flow-displace.json", smear, check=is_unchanged, is_slow=True, frames_first=2)
    yield example("motion-trails.json", leave_trails, check=is_unchanged)
    # OpenCV's side stops before the drawing.
    yield example(
        "point-trails.json",
        lambda x: track(to_grey(x)),
        check=lambda outputs, _: len(outputs["points"]) >= 100,
    )
