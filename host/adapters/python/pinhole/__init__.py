"""Computer-vision node graphs on the GPU, with NumPy arrays in and out.

>>> import pinhole
>>> soft = pinhole.run("GaussianBlur", input=image, sigma=3)["output"]
"""

from ._native import Error, version
from .context import Context, Device, Node, Tuning, devices
from .edit import Edit
from .graph import Graph, Result, run
from .pins import Pin, Shape

__all__ = [
    "Context",
    "Device",
    "Edit",
    "Error",
    "Graph",
    "Node",
    "Pin",
    "Result",
    "Shape",
    "Tuning",
    "devices",
    "run",
    "version",
]
