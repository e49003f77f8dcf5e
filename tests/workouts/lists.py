"""The workouts of the nodes that count, sort, smooth and place the records of a list."""

import numpy as np

from .inputs import RECORDS, SMALL, once, records

POINT = np.dtype([("x", "f4"), ("y", "f4"), ("id", "i4")])
REPEATED = records(POINT, SMALL, 0)
REPEATED["id"] %= 100
# The usual records lie within 3,000 pixels, and move by one in each frame.
LINE = {"start": (REPEATED["x"][0] + 0.5, -9), "end": (REPEATED["x"][0] + 0.5, 3000), "margin": 0}


WORKOUTS = {
    "LineCrossing": once(frames=2, max_count=RECORDS, **LINE),
}
