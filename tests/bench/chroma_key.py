"""The whole way: from a frame in host memory to where a renderer can use the result."""

import os
from collections.abc import Callable
from typing import Any
from unittest import mock

import cv2
import numpy as np

import pinhole
from pinhole.interop import Interop, Share

from . import pictures
from .row import on_host
from .timing import from_python, microseconds

ELEMENT = np.ones((5, 5), np.uint8)


def opencv_keyer(frame: Any, hold: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """As examples/chroma-key.json, at OpenCV's best: every image is allocated once, by `hold`."""
    soft, hsv, cut = hold(frame.copy()), hold(frame[..., :3].copy()), hold(frame.copy())
    screen, opened = hold(frame[..., 0].copy()), hold(frame[..., 0].copy())

    def key(image: Any) -> Any:
        cv2.GaussianBlur(image, (7, 7), 1, dst=soft)
        cv2.cvtColor(soft, cv2.COLOR_RGB2HSV_FULL, dst=hsv)  # its hue has 256 steps to the turn
        cv2.inRange(hsv, (57, 64, 39), (120, 255, 255), dst=screen)
        cv2.morphologyEx(screen, cv2.MORPH_OPEN, ELEMENT, dst=opened)
        cv2.bitwise_not(opened, dst=opened)
        cv2.bitwise_xor(cut, cut, dst=cut)
        cv2.copyTo(image, opened, dst=cut)
        return cut

    return key


def round_trip(frame: Any, hold: Callable[[Any], Any]) -> Callable[[], Any]:
    key = opencv_keyer(frame, hold)
    return lambda: on_host(key(hold(frame)))


def measure(context: pinhole.Context) -> dict[str, Any]:
    frame = pictures.scene()
    height, width = frame.shape[:2]
    interop = Interop(context)
    share = Share(interop, width, height)
    graph = pinhole.Graph(pictures.ROOT / "examples/chroma-key.json", context)

    def send(source: Any) -> None:
        graph.feed("image", source)
        with share.receiving(graph):
            graph.submit()

    def finish() -> None:
        graph.wait()
        share.wait()

    # A camera or decoder would write each frame straight into the port's ring. This fills all of
    # the ring once, and every timed frame is still uploaded from it.
    for _ in range(8):
        lent = graph.lend("image", width, height)
        lent[:] = frame
        send(lent)
    lending = from_python(lambda: send(graph.lend("image", width, height)), finish)
    times = {"pinhole_lent": microseconds(lending)}
    times["pinhole_copied"] = microseconds(from_python(lambda: send(frame), finish))
    with mock.patch.dict(os.environ, PINHOLE_FAST_HAND_OVERS="0"):
        share = Share(Interop(context, interop.route), width, height)
    times["pinhole_waiting"] = microseconds(lending)
    peers: dict[str, Any] = {"opencv_umat": cv2.UMat, "opencv_cpu": np.asarray}
    for name, hold in peers.items():
        key = round_trip(frame, hold)
        if (share.download() != key()).any(axis=2).mean() > 0.001:
            raise RuntimeError(f"Pinhole's texture is not the result of {name}")
        times[name] = microseconds(from_python(key, cv2.ocl.finish))
    graph.close()
    return {"route": interop.route, "vulkan": interop.device_name, "microseconds": times}
