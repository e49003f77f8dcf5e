"""Computer-vision node graphs on the GPU, with NumPy arrays in and out.

>>> import pinhole
>>> soft = pinhole.run("GaussianBlur", input=image, sigma=3)["output"]
"""

from ._native import Diagnostic, Error, version
from .context import Context, Device, Node, Tuning, devices
from .edit import Edit
from .graph import Graph, Result, run
from .log import GraphWarning
from .pins import Pin, Shape

__all__ = [
    "Context",
    "Device",
    "Diagnostic",
    "Edit",
    "Error",
    "Graph",
    "GraphWarning",
    "Node",
    "Pin",
    "Result",
    "Shape",
    "Tuning",
    "devices",
    "run",
    "version",
]
