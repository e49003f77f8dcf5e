"""The whole way: from a frame in host memory to where a renderer can use the result."""

from typing import Any

import cv2
import numpy as np

import pinhole
from pinhole.interop import Interop, Share

from . import pictures
from .timing import microseconds

ELEMENT = np.ones((5, 5), np.uint8)


def key_in_opencv(frame: Any) -> Any:
    """As examples/chroma-key.json. OpenCV's full hue has 256 steps to the turn."""
    hsv = cv2.cvtColor(cv2.GaussianBlur(frame, (7, 7), 1), cv2.COLOR_RGB2HSV_FULL)
    screen = cv2.inRange(hsv, (57, 64, 39), (120, 255, 255))
    subject = cv2.bitwise_not(cv2.morphologyEx(screen, cv2.MORPH_OPEN, ELEMENT))
    return cv2.bitwise_and(frame, frame, mask=subject)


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
    times = {"pinhole_lent": microseconds(lambda: send(graph.lend("image", width, height)), finish)}
    if (share.download() != key_in_opencv(frame)).any(axis=2).mean() > 0.001:
        raise RuntimeError("Pinhole's texture is not OpenCV's result")
    times["pinhole_copied"] = microseconds(lambda: send(frame), finish)
    times["opencv_umat"] = microseconds(lambda: key_in_opencv(cv2.UMat(frame)).get(), cv2.ocl.finish)
    times["opencv_cpu"] = microseconds(lambda: key_in_opencv(frame), cv2.ocl.finish)
    graph.close()
    return {"route": interop.route, "vulkan": interop.device_name, "microseconds": times}
