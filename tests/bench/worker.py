"""What the benchmark's processes do. Each works in one size, because rows read it on import."""

import contextlib
import functools
import importlib
import pkgutil
import re
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import pinhole
from pinhole.graph import DATA_TYPES

from . import machine, nvidia, pictures, rows
from .loop import Loop
from .peers import Peer
from .row import Row
from .timing import batch, from_python, microseconds

FAILURES = RuntimeError, pinhole.Error, cv2.error


def set_up(size: str, is_one_of_many: bool) -> None:
    pictures.SIZE = pictures.SIZES[size]
    if is_one_of_many:
        cv2.setNumThreads(1)


@functools.cache
def all_rows() -> dict[str, tuple[str, Row]]:
    """By name, each with the name of its file."""
    return {
        row.name: (file.name, row)
        for file in pkgutil.iter_modules(rows.__path__)
        for row in importlib.import_module(f"{rows.__name__}.{file.name}").rows()
    }


def row_named(name: str) -> Row:
    if name not in all_rows():
        raise RuntimeError(f"{name} has no row")
    return all_rows()[name][1]


def choose(pattern: str, only_sized: bool) -> list[str]:
    def is_sized(row: Row) -> bool:
        shapes = [np.shape(frame)[:2] for frame in row.frames.values()]
        return pictures.SIZE[::-1] in shapes or "size" in row.values or "TestScene" in row.name

    def matches(file: str, row: Row) -> bool:
        tag = " headline" if row.nvidia and row.nvidia.is_headline else ""
        return any(
            re.search(pattern, f"{file} {row.name}{end}", re.IGNORECASE) for end in ("", tag)
        )

    return [
        name
        for name, (file, row) in all_rows().items()
        if matches(file, row) and (is_sized(row) or not only_sized)
    ]


def without_a_row() -> list[str]:
    """The nodes and examples that the table lacks."""
    covered = set()
    for _, row in all_rows().values():
        if isinstance(row.graph, dict):
            covered |= {node["type"] for node in row.graph["nodes"].values()}
        else:
            covered.add(Path(row.graph).name)
    examples = [path.name for path in (pictures.ROOT / "examples").glob("*.json")]
    return sorted({*machine.context().nodes, *examples} - covered)


def opencv_repeat(row: Row, on_device: bool) -> Any:
    frames = [cv2.UMat(image) if on_device else image for image in row.frames.values()]
    return row.opencv and from_python(functools.partial(row.opencv, *frames), cv2.ocl.finish)


def check(name: str, with_umat: bool) -> dict[str, Any]:
    """Compares with OpenCV, which also fills both sides' caches of compiled programs."""
    row = row_named(name)
    try:
        with pinhole.Graph(row.graph, machine.context()) as graph:
            for _ in range(row.frames_first):
                outputs = graph(**row.values, **row.frames)
            Loop(graph, row.frames, row.dragged).repeat(1)
        expected = row.opencv(*row.frames.values()) if row.opencv and not row.is_slow else None
    except FAILURES as error:
        return {"error": str(error)}
    if not row.check(outputs, expected):
        return {"error": "Pinhole's result is wrong"}
    read = sum(np.asarray(frame).nbytes for frame in row.frames.values()) * row.share_read
    written = sum(np.asarray(output).nbytes for output in outputs.values())
    result = {"bytes": round(read + written), "takes_umat": False}
    if row.opencv and with_umat:
        with contextlib.suppress(cv2.error, AttributeError, TypeError):  # it takes no UMat
            opencv_repeat(row, on_device=True)(1)
            result["takes_umat"] = True
    return result


def time_pinhole(row: Row, context: pinhole.Context) -> float:
    with pinhole.Graph(row.graph, context) as graph:
        give_values(graph, row)
        return microseconds(Loop(graph, row.frames, row.dragged).repeat)


def give_values(graph: pinhole.Graph, row: Row) -> None:
    for pin, value in row.values.items():
        (graph.feed if graph.pin(pin).type in DATA_TYPES else graph.set)(pin, value)


@functools.cache
def profiling_context() -> pinhole.Context:
    return pinhole.Context(profile=True)


def time_kernels(row: Row) -> dict[str, float]:
    """Each kernel's microseconds a frame, by the device's own clock."""
    count = 10
    times: dict[str, float] = {}

    def add(frame: int, _nodes: str, kernel: str, seconds: float) -> None:
        if frame >= count:
            times[kernel] = times.get(kernel, 0) + seconds * 1e6 / count

    with pinhole.Graph(row.graph, profiling_context(), on_pass=add) as graph:
        give_values(graph, row)
        Loop(graph, row.frames, row.dragged).repeat(2 * count)
    return times


slow_times: dict[object, float] = {}


def time_opencv(row: Row, on_device: bool) -> float:
    repeat = opencv_repeat(row, on_device)
    if on_device or not row.is_slow:
        return microseconds(repeat)
    if row.opencv not in slow_times:
        slow_times[row.opencv] = batch(repeat, 1)
    return slow_times[row.opencv]


def time_nvidia(row: Row, peer: Peer) -> dict[str, Any]:
    inputs = list(peer.inputs or row.frames.values())
    oracle: Any = peer.opencv or row.opencv
    variants = nvidia.time_variants(peer, machine.context().device.name, inputs, oracle(*inputs))
    times = [variant["microseconds"] for variant in variants.values() if variant["microseconds"]]
    if not times:
        raise RuntimeError(f"{nvidia.NAMES[peer.library]}'s result is not OpenCV's: {variants}")
    about = {"library": nvidia.NAMES[peer.library], "headline": peer.is_headline}
    return about | {"nvidia": min(times), "variants": variants}


def measure(name: str, peers: list[str], takes_umat: bool, kernels: bool) -> dict[str, Any]:
    row = row_named(name)
    result: dict[str, Any] = {}
    try:
        result["pinhole"] = time_pinhole(row, machine.context())
        if kernels:
            result["kernels"] = time_kernels(row)
        if row.nvidia and row.nvidia.library in peers:
            result |= time_nvidia(row, row.nvidia)
        if row.opencv and "opencv" in peers:
            result["opencv_cpu"] = time_opencv(row, on_device=False)
        if takes_umat:
            result["opencv_umat"] = time_opencv(row, on_device=True)
    except FAILURES as error:
        return {"error": str(error)}
    return result
