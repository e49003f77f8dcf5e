"""Runs a model under count_calls.c, and prints the bytes uploaded at first and for an edit."""

import ctypes
import sys

from support import graph_of, node, open_graph

counter = ctypes.CDLL(None)
counter.take_written_bytes.restype = ctypes.c_size_t

nodes = {"scene": node("TestScene", size=[64, 48]), "net": node(sys.argv[1], x="@scene.output")}
graph = open_graph(graph_of(nodes, "net.y"))
before = graph()["output"]
print(counter.take_written_bytes())

with graph.edit() as edit:
    edit.add("inverted", "Invert")
    edit.link("inverted.input", "scene.output")
    edit.link("net.x", "inverted.output")
assert (graph()["output"] != before).any()
assert graph.stats["plans"] == 2
print(counter.take_written_bytes())
