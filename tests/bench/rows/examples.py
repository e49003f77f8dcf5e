"""The example graphs that no other file has. Their picture stands still."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from .. import steps
from ..chroma_key import key
from ..pictures import ROOT, SIZE, color, grey, scene
from ..row import Row, same_where_opaque, within_levels
from ..work import Work
from .blobs import on_test_scene
from .motion import displace_by_offsets, farneback, track


def example(name: str, opencv: Any, image: Any = None, **more: Any) -> Row:
    frames = {"image": color() if image is None else image}
    return Row(name, ROOT / "examples" / name, frames, opencv, **more)


def is_unchanged(outputs: dict[str, Any], _: Any) -> bool:
    return within_levels(1, 0.99)(outputs, color())


@functools.cache
def lens_map() -> Any:
    width, height = SIZE
    camera = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
    lens = np.array([-0.15, 0, 0, 0])
    return cv2.initUndistortRectifyMap(camera, lens, np.eye(3), camera, SIZE, cv2.CV_32FC2)[0]


def pinning() -> Any:
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)], [(0.15, 0.1), (0.9, 0.2), (0.85, 0.8), (0.1, 0.95)]
    frame, surface = (np.multiply(corners, SIZE) - 0.5).astype(np.float32)
    return cv2.getPerspectiveTransform(frame, surface)


def pin_corners(work: Work, image: Any) -> Any:
    return steps.remap(work, work(cv2.warpPerspective, image, pinning(), SIZE), lens_map())


def pin_by_one_map(work: Work, image: Any) -> Any:
    """While the corners stand still, both warps can be one."""
    return steps.remap(work, image, cv2.perspectiveTransform(lens_map(), np.linalg.inv(pinning())))


def draw_edges(work: Work, image: Any) -> Any:
    soft = steps.gaussian(work, steps.to_grey(work, image), 9, 1.4)
    edges = work(cv2.Canny, soft, 0.12 * 255, 0.35 * 255)
    return work(cv2.max, image, work(cv2.cvtColor, edges, cv2.COLOR_GRAY2RGBA))


def smear(work: Work, image: Any) -> Any:
    now = steps.to_grey(work, image)
    return displace_by_offsets(work, image, steps.gaussian(work, farneback(work, now, now), 49, 8))


def leave_trails(work: Work, image: Any) -> Any:
    """OpenCV is spared the blend through a mask, which it lacks, and adds the glow."""
    calm = steps.gaussian(work, steps.to_grey(work, work(cv2.absdiff, image, image)), 11, 1.5)
    moving = work(cv2.threshold, calm, 15, 255, cv2.THRESH_BINARY)[1]
    trails = work(cv2.addWeighted, moving, 1, np.zeros_like(grey()), 1, -8)
    colors = cv2.cvtColor(steps.color_table(cv2.COLORMAP_HOT), cv2.COLOR_BGR2RGBA)
    glow = work(cv2.LUT, work(cv2.cvtColor, trails, cv2.COLOR_GRAY2RGBA), colors)
    return work(cv2.addWeighted, image, 1, glow, 0.8, 0)


def with_people(name: str) -> dict[str, Any]:
    """TestScene's balls stand in for people, so that the lists and trails are not empty."""
    document: dict[str, Any] = json.loads((ROOT / "examples" / name).read_text())
    for node in document["nodes"].values():
        if node["type"].endswith(".json"):
            node["type"] = str(ROOT / "examples" / node["type"])
    return on_test_scene(document)


def installations() -> Iterator[Row]:
    backdrop = {"backdrop": np.ascontiguousarray(color()[:, SIZE[0] // 8 :])}
    yield example("floor.json", None, check=lambda outputs, _: len(outputs["counts"]) == 3)
    yield Row(
        "TestScene into floor.json",
        with_people("floor.json"),
        {},
        None,
        {"region": [(0, 0), (SIZE[0], 0), SIZE, (0, SIZE[1])], "min_area": 100},
        lambda outputs, _: len(outputs["people"]) > 0,
        frames_first=12,
    )
    yield Row(
        "mirror.json",
        ROOT / "examples/mirror.json",
        {"image": color()} | backdrop,
        None,
        check=lambda outputs, _: np.array_equal(outputs["output"], backdrop["backdrop"]),
    )
    yield Row(
        "TestScene into mirror.json, at its full blur",
        with_people("mirror.json"),
        backdrop,
        None,
        {"softness.to_min": 6},
        lambda outputs, _: not np.array_equal(outputs["output"], backdrop["backdrop"]),
        frames_first=4,
    )


def rows() -> Iterator[Row]:
    yield example("chroma-key.json", key, scene(), check=within_levels(0, 0.999))
    yield example(
        "corner-pin.json", (pin_corners, pin_by_one_map), check=same_where_opaque(2, 0.99)
    )
    yield example("edges.json", draw_edges, check=within_levels(0, 0.995))
    yield example("flow-displace.json", smear, check=is_unchanged, is_slow=True, frames_first=2)
    yield example("motion-trails.json", leave_trails, check=is_unchanged)
    # OpenCV's side stops before the drawing.
    yield example(
        "point-trails.json",
        lambda work, x: track(work, steps.to_grey(work, x)),
        check=lambda outputs, _: len(outputs["points"]) >= 100,
    )
    yield from installations()
