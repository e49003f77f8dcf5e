"""native/loop.c, as Python sees it."""

import ctypes
import weakref
from ctypes import byref, c_char_p, c_double, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np

import pinhole
from pinhole import arrays
from pinhole._native import DeviceImage, Frame, struct
from pinhole.interop import Share

from .pictures import ROOT
from .timing import microseconds

Feed = struct("Feed", pin=c_char_p, resident=DeviceImage, frame=Frame)
Work = struct(
    "Work", graph=c_void_p, feeds=c_void_p, feed_count=c_int32, dragged=c_char_p,
    share=c_void_p, shared=DeviceImage, value=c_double, caller_seconds=c_double,
)  # fmt: skip

native = ctypes.CDLL(str(ROOT / "build/tests/libbench-loop.so"))
native.loop_submit.restype = c_char_p
native.loop_buffer.restype = native.loop_copy_kernel.restype = c_void_p


def succeed(message: bytes | None) -> None:
    if message:
        raise RuntimeError(message.decode())


class Buffer:
    def __init__(self, context: pinhole.Context, data: Any) -> None:
        data = np.ascontiguousarray(data)
        where = c_void_p(context.device.cl_context)
        self.memory = c_void_p(
            native.loop_buffer(where, c_size_t(data.nbytes), c_void_p(data.ctypes.data))
        )
        weakref.finalize(self, native.clReleaseMemObject, self.memory)


class Loop:
    """Uploads the frames once, and runs the graph on them as if they were new each time.

    Only images can be fed from the device, so the time for anything else includes its upload.
    """

    def __init__(
        self,
        graph: pinhole.Graph,
        frames: dict[str, Any],
        dragged: str = "",
        share: Share | None = None,
    ) -> None:
        self._feeds = (Feed * len(frames))()
        self._owners: list[object] = []
        for feed, (pin, data) in zip(self._feeds, frames.items(), strict=True):
            frame, owner = arrays.to_frame(data, graph.pin(pin), None, "bt601")
            feed.pin, feed.frame = pin.encode(), frame
            if graph.pin(pin).type == "image":
                buffer = Buffer(graph.context, data)
                self._owners.append(buffer)
                size = frame.width, frame.height
                feed.resident = DeviceImage(buffer.memory, frame.format, 0, 0, *size)
            self._owners.append(owner)
        self._work = Work(
            graph.handle, ctypes.addressof(self._feeds), len(frames), dragged.encode()
        )
        if share:
            format = arrays.format_number(share.format)
            self._work.share = share.handle
            self._work.shared = DeviceImage(None, format, 0, 0, share.width, share.height)

    def repeat(self, count: int) -> None:
        succeed(native.loop_submit(byref(self._work), count))

    def caller_microseconds(self, count: int) -> float:
        """What a frame costs the thread that submits it, while there is room for the frame."""
        self.repeat(count)
        return float(self._work.caller_seconds / count * 1e6)


def time_copies(context: pinhole.Context, *byte_counts: int) -> list[float]:
    """The microseconds of a kernel that only copies, for each of these amounts."""
    buffers = [Buffer(context, np.ones(max(byte_counts), np.uint8)) for _ in range(2)]
    where, queue = c_void_p(context.device.cl_context), c_void_p(context.device.cl_queue)
    kernel = c_void_p(native.loop_copy_kernel(where, *(buffer.memory for buffer in buffers)))

    def time_copy(byte_count: int) -> float:
        def repeat(count: int) -> None:
            if status := native.loop_copy(queue, kernel, c_size_t(byte_count), count):
                raise RuntimeError(f"The plain copy failed with OpenCL's status {status}")

        return microseconds(repeat)

    times = list(map(time_copy, byte_counts))
    native.clReleaseKernel(kernel)
    return times
