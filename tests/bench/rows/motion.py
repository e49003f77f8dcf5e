import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from ..pictures import SIZE, color, grey
from ..row import Row, within_levels

SHIFT = (5, -3)


def is_the_shift(outputs: dict[str, Any], _: Any) -> bool:
    return bool(np.linalg.norm(outputs["output"] - SHIFT, axis=2).mean() < 0.2)


def same_points(outputs: dict[str, Any], expected: Any) -> bool:
    points = outputs["points"]
    error = np.hypot(points["x"] - expected[0][:, 0], points["y"] - expected[0][:, 1])
    return bool((error <= 0.1).mean() >= 0.95)


def farneback(earlier: Any, later: Any) -> Any:
    flow: Any = None
    return cv2.calcOpticalFlowFarneback(earlier, later, flow, 0.5, 5, 13, 10, 5, 1.1, 0)


def lucas_kanade(earlier: Any, later: Any, places: Any) -> Any:
    guesses: Any = None
    return cv2.calcOpticalFlowPyrLK(earlier, later, places, guesses)


def track(image: Any) -> Any:
    """The work of one frame: corners, then there and back."""
    corners = cv2.goodFeaturesToTrack(image, 1000, 0.01, 10)
    return lucas_kanade(image, image, lucas_kanade(image, image, corners)[0])


@functools.cache
def background_model(_on_device: bool) -> Any:
    """OpenCV keeps a model either on the host or on the device."""
    return cv2.createBackgroundSubtractorMOG2()


@functools.cache
def pixel_grid(on_device: bool) -> Any:
    grid: Any = np.indices(SIZE, np.float32).T.copy()
    return cv2.UMat(grid) if on_device else grid


def displace(image: Any, flow: Any) -> Any:
    places = cv2.subtract(pixel_grid(isinstance(image, cv2.UMat)), flow)
    no_map: Any = None
    return cv2.remap(image, places, no_map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT_101)


def flow_to_color(flow: Any) -> Any:
    speed, hue = cv2.cartToPolar(
        cv2.extractChannel(flow, 0), cv2.extractChannel(flow, 1), angleInDegrees=True
    )
    ones = cv2.threshold(speed, -1, 1, cv2.THRESH_BINARY)[1]
    hsv = cv2.merge([hue, ones, cv2.threshold(speed, 8, 0, cv2.THRESH_TRUNC)[1]])
    return cv2.cvtColor(
        cv2.convertScaleAbs(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), alpha=255 / 8), cv2.COLOR_RGB2RGBA
    )


def draw_lines(image: Any, lines: Any) -> Any:
    copy = cv2.copyMakeBorder(image, 0, 0, 0, 0, cv2.BORDER_REPLICATE)
    return cv2.polylines(copy, lines, False, (255, 204, 0, 255), 1, cv2.LINE_AA)


def drawing_rows(flow: Any) -> Iterator[Row]:
    """The two antialias differently, so the pictures need only be roughly alike."""
    tails = np.mgrid[8 : SIZE[0] : 16, 8 : SIZE[1] : 16].reshape(2, -1, 1).transpose(1, 2, 0)
    arrows = (tails + np.array([(0, 0), (5, -2), (4, -1), (5, -2), (3, -2)])).astype(np.int32)
    frames = {"input": color(), "flow": flow}
    alike = within_levels(64, 0.98)
    yield Row("DrawFlow", "DrawFlow", frames, lambda x, _: draw_lines(x, arrows), check=alike)
    heads = np.random.default_rng(0).integers(0, SIZE, (1000, 2), np.int32)
    trails = heads[:, None].repeat(20, axis=1)
    tracks = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(heads.tolist())]
    yield Row(
        "DrawTracks, 1,000 at rest",
        "DrawTracks",
        {"input": color()},
        lambda x: draw_lines(x, trails),
        {"tracks": tracks, "color_by_id": False},
        alike,
    )


def flow_rows() -> Iterator[Row]:
    pair = {"input": grey(), "input2": np.roll(grey(), SHIFT, (1, 0))}
    for preset in "fast", "balanced", "accurate":
        name = f"FlowTvl1, {preset} (OpenCV: Farneback)"
        yield Row(name, "FlowTvl1", pair, farneback, {"preset": preset}, is_the_shift, is_slow=True)
    places = np.random.default_rng(0).uniform(30, np.subtract(SIZE, 30), (1000, 2)).astype("f4")
    yield Row(
        "SparseFlow, 1,000 points",
        "SparseFlow",
        pair,
        lambda a, b: lucas_kanade(a, b, places),
        {"points": [{"x": x, "y": y} for x, y in places.tolist()]},
        same_points,
    )
    yield Row(
        "PointTracker, 1,000 points",
        "PointTracker",
        {"input": grey()},
        track,
        {"max_count": 1000},
        lambda outputs, expected: len(outputs["points"]) == len(expected[0]),
    )


def rows() -> Iterator[Row]:
    yield from flow_rows()
    yield Row(
        "BackgroundMog2, grey",
        {
            "pinhole": 1,
            "inputs": {"input": {"type": "image"}},
            "nodes": {"model": {"type": "BackgroundMog2", "link": {"input": "input"}}},
            "outputs": {"output": "model.output"},
        },
        {"input": grey()},
        lambda x: background_model(isinstance(x, cv2.UMat)).apply(x),
        check=within_levels(0, 0.99),
    )
    flow = np.full((SIZE[1], SIZE[0], 2), (2.5, -1.25), np.float32)
    yield Row("Displace", "Displace", {"input": color(), "flow": flow}, displace)
    yield Row("FlowToColor", "FlowToColor", {"input": flow}, flow_to_color)
    yield from drawing_rows(flow)
