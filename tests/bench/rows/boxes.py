"""The nodes that follow a detector. Each time includes the upload of the tensor or list."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from ..row import Row

BOX = np.dtype([("bounds", "f4", 4), ("score", "f4")])
OBJECTS = 30


def detections(each: int) -> Any:
    """That many boxes about each of the objects, which stand apart."""
    random = np.random.default_rng(0)
    made = np.zeros(OBJECTS * each, BOX)
    made["bounds"] = random.uniform((0, 0, 40, 40), (8, 8, 50, 50), (len(made), 4))
    made["bounds"][:, 0] += np.arange(len(made)) % OBJECTS * 60
    made["score"] = random.uniform(0.6, 1, len(made))
    return made


def rows() -> Iterator[Row]:
    boxes = detections(10)
    tensor = np.zeros((84, 8400), np.float32)
    tensor[:4, ::28], tensor[40, ::28] = boxes["bounds"].T, boxes["score"]
    best_first = np.sort(boxes["score"])[::-1]
    kept = boxes["score"][cv2.dnn.NMSBoxes(boxes["bounds"].tolist(), boxes["score"], 0, 0.45)]
    for node, what, inputs, field, expected in [
        ("DecodeBoxes", "YOLO's 84 x 8,400", {"input": tensor}, "score", best_first),
        ("SuppressBoxes", "300 boxes", {"boxes": boxes}, "score", kept),
        ("TrackBoxes", "30 boxes", {"boxes": detections(1)}, "id", np.arange(OBJECTS) + 1),
    ]:

        def check(outputs: Any, _: Any, field: str = field, expected: Any = expected) -> bool:
            return bool(np.array_equal(outputs["boxes"][field], expected))

        yield Row(f"{node}, {what}", node, inputs, None, check=check, frames_first=2)
