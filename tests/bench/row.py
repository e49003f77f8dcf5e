"""One line of the table: a node or graph, and the same work in OpenCV, with its data resident."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from .peers import Peer


def on_host(image: Any) -> Any:
    return image.get() if isinstance(image, cv2.UMat) else image


def within_levels(levels: float = 1, share: float = 1) -> Callable[[Any, Any], bool]:
    """A check that this share of an image's numbers is that close to OpenCV's."""

    def check(outputs: dict[str, Any], expected: Any) -> bool:
        output = outputs["output"]
        if output.shape == np.shape(expected) and output.dtype == expected.dtype == np.uint8:
            error = cv2.absdiff(output, expected)  # far quicker, at 4K
        else:
            error = abs(output.astype(float) - expected)
        return bool(np.count_nonzero(error <= levels) >= share * error.size)

    return check


@dataclass(frozen=True)
class Row:
    name: str
    graph: Any
    """What pinhole.Graph() takes."""
    frames: dict[str, Any]
    """The images that are new in each frame. `opencv` gets them in this order."""
    opencv: Callable[..., Any] | None
    """Is called with arrays and with UMats. None where OpenCV has no such function."""
    values: dict[str, Any] = field(default_factory=dict)
    """Inputs that are given once."""
    check: Callable[[dict[str, Any], Any], bool] = field(default_factory=within_levels)
    """Gets the graph's outputs and what `opencv` returned for arrays."""
    nvidia: Peer | None = None
    """The same work in NPP, cuFFT or cuBLAS: one of those in peers.py."""
    is_slow: bool = False
    """OpenCV takes seconds on the CPU, so that is called once, and `check` does without it."""
    frames_first: int = 1
    """How many frames run before the check."""
    dragged: str = ""
    """A value that changes in each frame, for a node that takes no image."""
    share_read: float = 1
    """How much of the frames the work needs, for the floor."""
