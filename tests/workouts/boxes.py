"""The workouts of the nodes that decode, suppress and track a detector's boxes."""

import numpy as np

from .inputs import RECORDS, once, spoiled

BOX = np.dtype([("bounds", "f4", 4), ("score", "f4"), ("class", "i4")])


def tensor(rows, columns):
    return spoiled(np.random.default_rng(0).random((rows, columns), np.float32))


def crowded(count, spread):
    random = np.random.default_rng(0)
    made = np.zeros(count, BOX)
    made["bounds"] = spoiled(random.uniform((0, 0, 20, 20), (spread, spread, 30, 30), (count, 4)))
    made["score"] = spoiled(random.random(count))
    made["class"] = np.arange(count) % 2
    return made


WORKOUTS = {
    "DecodeBoxes": once(input=tensor(7, 336), scores=None, max_count=61, overflows="boxes")
    + once(input=tensor(7 * 4, 4), scores=None, layout="fastest_det")
    + once(input=tensor(350, 4), scores=tensor(350, 1), layout="mediapipe", threshold=0.7),
    "SuppressBoxes": once(boxes=crowded(2 * RECORDS, 20), max_count=300, overflows="boxes")
    + once(boxes=crowded(8193, 20), max_count=61, overflows="boxes"),
    "TrackBoxes": once(frames=3, boxes=crowded(70, 60), max_count=61, overflows="boxes")
    + once(frames=3, max_count=16, overflows="boxes"),
}
