"""A graph: its pins, its frames and its results."""

import json
import os
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any

from . import _native as native
from . import arrays, pins
from ._native import BUSY, Diagnostic, Error, check, decode, encode, library
from .context import Context, default_context
from .edit import Edit
from .log import Log
from .pins import Pin, Shape

Path = str | os.PathLike[str]
PLAN_STYLES = ("text", "dot", "source", "json")


@dataclass(frozen=True)
class Result:
    frame: int
    value: Any
    found: int
    """More than the length of `value` if a list ran out of room."""
    is_incomplete: bool = False
    """It is, or was made from, such a list."""
    image_size: tuple[int, int] | None = None
    """The width and height of the image that a list's positions are in."""


class Graph:
    """A graph file, a node type, a graph as a dict, or with no `source` an empty graph.

    Call it to run one frame, or use feed(), submit() and read() to keep several in flight.
    `on_pass` gets (frame, nodes, kernel, seconds) if the context profiles. `on_log` gets each
    Diagnostic that would otherwise be a GraphWarning. The other arguments are those of
    ph_graph_desc.
    """

    def __init__(
        self,
        source: Path | dict[str, Any] | None = None,
        context: Context | None = None,
        *,
        live: bool = False,
        fuse: bool = True,
        poison: bool = False,
        reuse: bool = True,
        stand_in: str | None = None,
        on_pass: Callable[[int, str, str, float], object] | None = None,
        on_log: Callable[[Diagnostic], object] | None = None,
    ) -> None:
        self.context = context or default_context()
        flags = native.LIVE * live | native.NO_FUSE * (not fuse) | native.POISON * poison
        flags |= native.NO_REUSE * (not reuse)
        self._log = Log(on_log)
        desc = native.GraphDesc(stand_in=encode(stand_in), flags=flags, on_log=self._log.callback)
        if isinstance(source, dict):
            desc.json = encode(pins.value_text(source))
        else:
            desc.path = encode(source)
        if on_pass:

            def report(_: object, pointer: Any) -> None:
                time = pointer.contents
                seconds = (time.end - time.start) * 1e-9
                on_pass(time.frame, decode(time.node), decode(time.name), seconds)

            desc.on_pass = self._on_pass = native.OnPass(report)
        self._owners: dict[tuple[int, str], object] = {}
        self.handle = c_void_p()
        check(library.ph_graph_create(self.context.handle, byref(desc), byref(self.handle)))
        self._destroy = weakref.finalize(self, library.ph_graph_destroy, self.handle)

    def close(self) -> None:
        self._destroy()
        self.handle.value = None
        self._owners.clear()

    def __enter__(self) -> "Graph":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __call__(self, /, **inputs: Any) -> dict[str, Any]:
        """Feeds or sets these inputs, runs a frame, and returns all the graph's outputs.

        `time` is the frame's, as for submit(), unless the graph has an input of that name.
        """
        time = inputs.pop("time") if "time" in inputs and "time" not in self.inputs else None
        for name, value in inputs.items():
            (self.feed if self.pin(name).is_data else self.set)(name, value)
        self.submit(time)
        return {name: self.read(name) for name in self.outputs}

    def _pins(self, kind: int) -> dict[str, Pin]:
        found = []
        info = native.PinInfo()
        for index in range(library.ph_graph_pin_count(self.handle, kind)):
            check(library.ph_graph_pin(self.handle, kind, index, byref(info)))
            found.append(pins.describe(info))
        return {pin.name: pin for pin in found}

    @property
    def inputs(self) -> dict[str, Pin]:
        return self._pins(native.INPUTS)

    @property
    def outputs(self) -> dict[str, Pin]:
        return self._pins(native.OUTPUTS)

    @property
    def node_outputs(self) -> dict[str, Pin]:
        """Every "node.pin" that can be watched."""
        return self._pins(native.NODE_OUTPUTS)

    def pin(self, name: str, output: bool = False) -> Pin:
        """An input or output of the graph, or of a node as "node.pin"."""
        info = native.PinInfo()
        check(library.ph_graph_find_pin(self.handle, int(output), encode(name), byref(info)))
        return pins.describe(info)

    def main_image(self, output: bool = False) -> str | None:
        """The image to feed, or to show, for a host that is not told which."""
        return decode(library.ph_graph_main_image(self.handle, int(output))) or None

    def set(self, pin: str, value: Any) -> None:
        if isinstance(value, int | float):
            check(library.ph_graph_set(self.handle, encode(pin), byref(c_double(value)), 1))
        else:
            text = encode(pins.value_text(value))
            check(library.ph_graph_set_text(self.handle, encode(pin), text))

    def control(self, pin: str, value: Any) -> None:
        """Sets a value from a controller: rounded, clamped, and taken back if the graph fails."""
        if isinstance(value, int | float):
            check(library.ph_graph_control(self.handle, encode(pin), byref(c_double(value)), 1))
        else:
            text = encode(pins.value_text(value))
            check(library.ph_graph_control_text(self.handle, encode(pin), text))

    def take_back(self, reason: str) -> bool:
        """Undoes controllers' values whose shapes you cannot serve. False if there are none."""
        return bool(self._log.check(library.ph_graph_take_back(self.handle, encode(reason))))

    def feed(
        self, pin: str, data: Any, format: str | None = None, color_space: str = "bt601"
    ) -> None:
        """Copies an image, matrix or list. `format` tells "bgr8" from "rgb8", and the like."""
        info = self.pin(pin)
        if not info.is_data:
            raise Error(f'"{pin}" is a value; set it')
        frame, _owner = arrays.to_frame(data, info, format, color_space)
        check(library.ph_graph_feed(self.handle, encode(pin), byref(frame)))

    def lend(self, pin: str, width: int, height: int, format: str = "rgba8") -> arrays.Array:
        """The port's own pinned frame. Fill it and feed it, and nothing is copied.

        Don't touch it after the next submit or close(), or once the port has had another size.
        """
        if format in arrays.PLANAR:
            raise Error(f"the planes of {format} are no single array; feed it instead")
        frame = native.Frame(arrays.format_number(format), width, height)
        if check(library.ph_graph_lend(self.handle, encode(pin), byref(frame))) == BUSY:
            raise Error(f'"{pin}" has a frame that was fed; submit before lending the next')
        return arrays.view(frame.planes[0], format, width, height, frame.strides[0], self)

    def expect(self, pin: str, width: int, height: int, format: str = "rgba8") -> None:
        """Says what an image or matrix input will be fed, for shape(), plan() and prepare()."""
        shape = native.Shape(format=arrays.format_number(format), width=width, height=height)
        check(library.ph_graph_expect(self.handle, encode(pin), byref(shape)))

    def feed_device(
        self, pin: str, memory: int, format: str | None = None, owner: object = None, **where: int
    ) -> None:
        """Reads a cl_mem in place. `where` has the other fields of ph_device_image.

        An `owner` is kept alive for as long as the graph may use the memory.
        """
        image = _device_image(memory, format, where)
        check(library.ph_graph_feed_device(self.handle, encode(pin), image))
        self._owners[native.INPUTS, pin] = owner

    def bind(
        self,
        pin: str,
        memory: int | None,
        format: str | None = None,
        owner: object = None,
        **where: int,
    ) -> None:
        """Writes an output into a cl_mem from now on; None stops that. See feed_device()."""
        image = _device_image(memory, format, where) if memory else None
        check(library.ph_graph_bind(self.handle, encode(pin), image))
        self._owners[native.OUTPUTS, pin] = owner

    def bind_list(self, pin: str, memory: int | None) -> None:
        """The same for a list, laid out as ph_graph_bind_list() says."""
        check(library.ph_graph_bind_list(self.handle, encode(pin), c_void_p(memory)))

    def watch(self, pin: str, on: bool = True) -> None:
        """Keeps a node's output, so that it can be read after the next submit."""
        check(library.ph_graph_watch(self.handle, encode(pin), int(on)))

    def shape(self, pin: str) -> Shape:
        shape = native.Shape()
        self._log.check(library.ph_graph_shape(self.handle, encode(pin), byref(shape)))
        names = pins.type_name(shape.type), pins.format_name(shape.format)
        return Shape(*names, shape.width, shape.height)

    def measured_in(self, pin: str) -> tuple[int, int] | None:
        """The width and height of the image that a list's positions will be in."""
        width, height = c_int32(), c_int32()
        size = byref(width), byref(height)
        self._log.check(library.ph_graph_measured_in(self.handle, encode(pin), *size))
        return (width.value, height.value) if width.value else None

    def prepare(self, wait: bool = False) -> bool:
        """Builds the plan now. False means that a live graph is still at it, unless you `wait`."""
        function = library.ph_graph_await_plan if wait else library.ph_graph_prepare
        return self._log.check(function(self.handle)) != BUSY

    def submit(self, time: float | None = None) -> int:
        """Queues a frame, waiting only while three are in flight, and returns its number.

        `time` is the source's, in seconds. Without it, the graph follows the clock.
        """
        frame = c_uint64()
        function = library.ph_graph_submit if time is None else library.ph_graph_submit_at
        given = () if time is None else (c_double(time),)
        while self._log.check(function(self.handle, *given, byref(frame))) == BUSY:
            self.wait(2)
        return frame.value

    def wait(self, in_flight: int = 0) -> None:
        check(library.ph_graph_wait(self.handle, in_flight))

    def request(self, pin: str) -> bool:
        """Starts reading the last frame's result. False while three requests are unread."""
        return check(library.ph_graph_request(self.handle, encode(pin))) != BUSY

    def result(self, pin: str, wait: bool = True) -> Result | None:
        """The oldest result requested, or else the last frame's. None while it is on its way."""
        result = native.Result()
        status = library.ph_graph_read(self.handle, encode(pin), int(wait), byref(result))
        if self._log.check(status) == BUSY:
            return None
        if result.data:
            value = arrays.from_result(result)
        else:
            options = self.pin(pin, output=True).options
            value = pins.value_of(result.shape.type, result.value, options)
        size = (result.image_width, result.image_height) if result.image_width else None
        return Result(result.frame, value, result.found, bool(result.is_incomplete), size)

    def read(self, pin: str = "output") -> Any:
        """The value of result(), waited for."""
        result = self.result(pin)
        return result and result.value

    def edit(self) -> Edit:
        return Edit(self)

    def reload(self, keep_edits: bool = False) -> None:
        check(library.ph_graph_reload(self.handle, c_uint64(keep_edits)))

    def files_changed(self) -> bool:
        return bool(library.ph_graph_files_changed(self.handle))

    def save(self, path: Path) -> None:
        check(library.ph_graph_save(self.handle, encode(path)))

    @property
    def document(self) -> Any:
        """The graph as it would be saved."""
        text = c_char_p()
        check(library.ph_graph_json(self.handle, byref(text)))
        return json.loads(decode(text.value))

    @property
    def description(self) -> Any:
        """Its name and pins, as `pinhole nodes GRAPH --json` gives them."""
        text = c_char_p()
        check(library.ph_graph_describe(self.handle, byref(text)))
        return json.loads(decode(text.value))

    def plan(self, style: str = "text") -> str:
        """The plan for the present inputs, as "text", "dot", OpenCL "source" or "json"."""
        text = c_char_p()
        check(library.ph_graph_plan(self.handle, PLAN_STYLES.index(style), byref(text)))
        return decode(text.value)

    @property
    def stats(self) -> dict[str, int]:
        """The fields of ph_graph_stats."""
        stats = native.Stats()
        library.ph_graph_get_stats(self.handle, byref(stats))
        return {name: getattr(stats, name) for name, _ in stats._fields_[:-1]}


def _device_image(memory: int, format: str | None, where: dict[str, int]) -> Any:
    return byref(native.DeviceImage(memory, arrays.format_number(format) if format else 0, **where))


def run(source: Path | dict[str, Any], /, **inputs: Any) -> dict[str, Any]:
    """Runs a graph or a node once, and returns its outputs."""
    with Graph(source) as graph:
        return graph(**inputs)
