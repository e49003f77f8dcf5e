"""Runs graphs under count_calls.c. For each, prints its name and what ten steady frames cost."""

import ctypes
import itertools
import json

import numpy as np

import pinhole
from support import ROOT, graph_of, node

counter = ctypes.CDLL(None)
counter.take_written_bytes.restype = ctypes.c_size_t
IMAGE = np.random.default_rng(0).integers(0, 256, (32, 64), np.uint8)
KINDS = [
    ("Math", "a", "output", {"expression": "fract(a * b + 0.1)", "b": 1.5}),
    ("Smooth", "input", "output", {"mode": "one_euro"}),
    ("MapRange", "input", "output", {"to_min": 0.2}),
    ("Hysteresis", "input", "output", {}),
    ("Trigger", "input", "output", {}),
    ("Counter", "up", "output", {"wrap": 5}),
    ("JoinVector", "x", "vec2", {}),
    ("SplitVector", "input", "x", {}),
    ("Hold", "input", "output", {"sample": True}),
    ("Lfo", "phase", "output", {}),
]


def driven(source, count):
    """A blur and a fused Gamma, driven by the source through that many value nodes."""
    nodes = {"lfo": node("Lfo"), "mean": node("Mean", input="@image")}
    for index, (kind, pin, output, values) in zip(range(count), itertools.cycle(KINDS)):
        nodes[f"n{index}"] = node(kind, **{pin: source}, **values)
        source = f"@n{index}.{output}"
    nodes["soft"] = node("GaussianBlur", input="@image", sigma=source)
    nodes["lit"] = node("Gamma", input="@soft.output", gamma=source)
    return graph_of(nodes, "lit.output", image="image")


def listed():
    nodes = {
        "kept": node("FilterList", list="@list", where="size > 3"),
        "moved": node("TransformPoints", list="@kept.list", matrix=[2, 0, 0, 0, 2, 0, 0, 0, 1]),
        "count": node("Count", list="@moved.list"),
    }
    return graph_of(nodes, "count.count", list={"type": "list", "record": "keypoint"})


GRAPHS = {
    "a constant": driven(2, 0),
    "an LFO": driven("@lfo.output", 40),
    "Mean": driven("@mean.luminance", 0),
    "Mean and forty": driven("@mean.luminance", 40),
    "a list": listed(),
    "floor": ROOT / "examples/floor.json",
    "mirror": ROOT / "examples/mirror.json",
}
for name, source in GRAPHS.items():
    with pinhole.Graph(source) as graph:
        fed = {pin.name: pin for pin in graph.inputs.values() if pin.is_data and not pin.optional}
        for frame in range(16):
            if frame == 6:
                counter.report_calls(), counter.take_written_bytes(), counter.take_other_commands()
            for pin in fed.values():
                graph.feed(pin.name, IMAGE if pin.type == "image" else np.ones(9, pin.dtype))
            graph.submit(frame / 30)
        graph.wait()
        counter.report_calls()
        counter.fflush(None)
        more = {"written": counter.take_written_bytes(), "others": counter.take_other_commands()}
        print(json.dumps({"name": name} | more), flush=True)
