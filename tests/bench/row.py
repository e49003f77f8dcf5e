"""One line of the table: a node or graph, and the same work in OpenCV, with its data resident."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

import pinhole
from pinhole import arrays

from .timing import microseconds

CL_MEM_COPY_HOST_PTR = 1 << 5


def within_levels(levels: float = 1, share: float = 1) -> Callable[[Any, Any], bool]:
    """A check that this share of an image's numbers is that close to OpenCV's."""

    def check(outputs: dict[str, Any], expected: Any) -> bool:
        error = abs(outputs["output"].astype(float) - expected)
        return bool((error <= levels).mean() >= share)

    return check


@dataclass(frozen=True)
class Row:
    name: str
    graph: Any
    """What pinhole.Graph() takes."""
    frames: dict[str, Any]
    """The images that are new in each frame. `opencv` gets them in this order."""
    opencv: Callable[..., Any]
    """Is called with arrays and with UMats."""
    values: dict[str, Any] = field(default_factory=dict)
    """Inputs that are given once."""
    check: Callable[[dict[str, Any], Any], bool] = field(default_factory=within_levels)
    """Gets the graph's outputs and what `opencv` returned for arrays."""


def upload(context: pinhole.Context, image: Any) -> int:
    opencl = ctypes.CDLL("libOpenCL.so.1")
    opencl.clCreateBuffer.restype = ctypes.c_void_p
    image = np.ascontiguousarray(image)
    memory = opencl.clCreateBuffer(
        ctypes.c_void_p(context.device.cl_context), ctypes.c_uint64(CL_MEM_COPY_HOST_PTR),
        ctypes.c_size_t(image.nbytes), ctypes.c_void_p(image.ctypes.data), None,
    )  # fmt: skip
    return int(memory)


def resident_feeder(graph: pinhole.Graph, frames: dict[str, Any]) -> Callable[[], None]:
    """Uploads the frames once, and returns a function that runs the graph on them anew.

    Only images can be fed from the device, so the time for anything else includes its upload.
    """
    feeds = []
    from_host = {pin: data for pin, data in frames.items() if graph.pin(pin).type != "image"}
    for pin, image in frames.items():
        if pin in from_host:
            continue
        frame, _ = arrays.to_frame(image, graph.pin(pin), None, "bt601")
        memory = upload(graph.context, image)
        resident = pinhole._native.DeviceImage(
            memory, frame.format, 0, 0, frame.width, frame.height
        )
        feeds.append((pin.encode(), ctypes.byref(resident)))
    feed = pinhole._native.library.ph_graph_feed_device

    def step() -> None:
        for feed_arguments in feeds:
            pinhole._native.check(feed(graph.handle, *feed_arguments))
        for pin, data in from_host.items():
            graph.feed(pin, data)
        graph.submit()

    return step


def time_pinhole(row: Row, context: pinhole.Context) -> float:
    with pinhole.Graph(row.graph, context) as graph:
        if not row.check(graph(**row.values, **row.frames), row.opencv(*row.frames.values())):
            raise RuntimeError("Pinhole's result is not OpenCV's")
        return microseconds(resident_feeder(graph, row.frames), graph.wait)


def time_kernels(row: Row, context: pinhole.Context) -> dict[str, float]:
    """Each kernel's microseconds a frame, by the device's own clock. The context must profile."""
    count = 10
    times: dict[str, float] = {}

    def add(frame: int, _nodes: str, kernel: str, seconds: float) -> None:
        if frame > count:
            times[kernel] = times.get(kernel, 0) + seconds * 1e6 / count

    with pinhole.Graph(row.graph, context, on_pass=add) as graph:
        graph(**row.values, **row.frames)
        step = resident_feeder(graph, row.frames)
        for _ in range(2 * count):
            step()
        graph.wait()
    return times


def time_opencv(row: Row, on_device: bool) -> float | None:
    """None where OpenCV's function takes no UMat."""
    frames = [cv2.UMat(image) if on_device else image for image in row.frames.values()]
    try:
        return microseconds(lambda: row.opencv(*frames), cv2.ocl.finish)
    except (cv2.error, AttributeError, TypeError):
        if on_device:
            return None
        raise
