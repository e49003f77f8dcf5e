"""Edits a running graph of 50 nodes under count_calls.c, and prints what each edit cost."""

import ctypes
import json
import sys

import numpy as np

import pinhole
from support import chain, context

counter = ctypes.CDLL(None)
counter.take_allocated_bytes.restype = counter.take_written_bytes.restype = ctypes.c_size_t

document = chain(*["GaussianBlur", "Scale", "FrameDelay", "Scale", "GaussianBlur"] * 8)
document["inputs"]["values"] = {"type": "matrix"}
for index in range(5):  # EveryPass has a table, state, and passes on the CPU
    document["nodes"][f"table{index}"] = {"type": "EveryPass", "link": {"values": "values"}}
    document["nodes"][f"find{index}"] = {"type": "FindMarks", "link": {"input": f"n{index}.output"}}
    document["outputs"] |= {f"s{index}": f"table{index}.sums", f"m{index}": f"find{index}.marks"}
assert len(document["nodes"]) == 50
graph = pinhole.Graph(document, context(), live=sys.argv[1] == "live", poison=True)
image = np.random.default_rng(0).integers(0, 256, (32, 64), np.uint8)
graph.feed("values", np.float32([[1, 2]]))
for _ in range(12):
    graph.feed("image", image)
    graph.submit()


def cost(change):
    plans = graph.stats["plans"]
    with graph.edit() as edit:
        change(edit)
    graph.prepare(wait=True)
    allocated, written = counter.take_allocated_bytes(), counter.take_written_bytes()
    graph.submit()
    graph.wait()
    allocated += counter.take_allocated_bytes()
    output = graph.read().tolist()
    counter.take_allocated_bytes(), counter.take_written_bytes()
    plans = graph.stats["plans"] - plans
    return {"plans": plans, "allocated": allocated, "written": written, "output": output}


def add(name, type_, output):
    def change(edit):
        edit.add(name, type_)
        edit.link(f"{name}.input", "n39.output")
        edit.link(name, f"{name}.{output}")

    return change


steps = {
    "start": lambda edit: None,
    "set": lambda edit: edit.set("n39.sigma", 0.5),
    "add a list": add("marks", "FindMarks", "marks"),
    "add an image": add("scaled", "Scale", "output"),
}
print(json.dumps({name: cost(change) for name, change in steps.items()}))
