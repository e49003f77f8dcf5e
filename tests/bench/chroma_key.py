"""The whole way: from a frame in host memory to where a renderer can use the result."""

import os
from typing import Any
from unittest import mock

import cv2

import pinhole
from pinhole.interop import Interop, Share

from . import machine, pictures, steps
from .timing import from_python, microseconds
from .work import Work, fetched, record


def key(work: Work, image: Any) -> Any:
    """As examples/chroma-key.json. The hue has 256 steps to the turn."""
    hsv = work(cv2.cvtColor, steps.gaussian(work, image, 7, 1), cv2.COLOR_RGB2HSV_FULL)
    screen = work(cv2.inRange, hsv, steps.scalar(57, 64, 39), steps.scalar(120, 255, 255))
    opened = work(cv2.morphologyEx, screen, cv2.MORPH_OPEN, steps.square(5))
    return steps.masked(work, image, work(cv2.bitwise_not, opened))


def time_opencv(frame: Any, texture: Any) -> dict[str, float]:
    def upload_and_key(work: Work, image: Any) -> Any:
        work.on_host(lambda: cv2.copyTo(frame, None, image))  # type: ignore[call-overload]
        return key(work, image)

    times = {}
    for name, way in ("opencv_cpu", key), ("opencv_umat", upload_and_key):
        work, cut = record(way, [frame], on_device=way is upload_and_key)
        work.verify()
        if (texture != fetched(cut)).any(axis=2).mean() > 0.005:
            raise RuntimeError(f"Pinhole's texture is not the result of {name}")
        times[name] = microseconds(work.repeat)
    work.on_host(lambda: fetched(cut))
    return times | {"opencv_umat_read_back": microseconds(work.repeat)}


def measure() -> dict[str, Any]:
    context = machine.context()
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
    times |= time_opencv(frame, share.download())
    graph.close()
    return {"route": interop.route, "vulkan": interop.device_name, "microseconds": times}
