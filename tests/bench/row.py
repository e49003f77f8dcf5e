"""One line of the table: a node or graph, and the same work in OpenCV, with its data resident."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cv2

import pinhole

from . import nvidia
from .loop import Loop
from .peers import Peer
from .timing import from_python, microseconds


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
    nvidia: Peer | None = None
    """The same work in NPP, cuFFT or cuBLAS: one of those in peers.py."""


def time_pinhole(row: Row, context: pinhole.Context) -> float:
    with pinhole.Graph(row.graph, context) as graph:
        if not row.check(graph(**row.values, **row.frames), row.opencv(*row.frames.values())):
            raise RuntimeError("Pinhole's result is not OpenCV's")
        return microseconds(Loop(graph, row.frames).repeat)


def time_nvidia(row: Row, peer: Peer, device: str) -> dict[str, Any]:
    inputs = list(peer.inputs or row.frames.values())
    return nvidia.time_variants(peer, device, inputs, (peer.opencv or row.opencv)(*inputs))


def time_kernels(row: Row, context: pinhole.Context) -> dict[str, float]:
    """Each kernel's microseconds a frame, by the device's own clock. The context must profile."""
    count = 10
    times: dict[str, float] = {}

    def add(frame: int, _nodes: str, kernel: str, seconds: float) -> None:
        if frame > count:
            times[kernel] = times.get(kernel, 0) + seconds * 1e6 / count

    with pinhole.Graph(row.graph, context, on_pass=add) as graph:
        graph(**row.values, **row.frames)
        Loop(graph, row.frames).repeat(2 * count)
    return times


def time_opencv(row: Row, on_device: bool) -> float | None:
    """None where OpenCV's function takes no UMat."""
    frames = [cv2.UMat(image) if on_device else image for image in row.frames.values()]
    try:
        return microseconds(from_python(lambda: row.opencv(*frames), cv2.ocl.finish))
    except (cv2.error, AttributeError, TypeError):
        if on_device:
            return None
        raise
