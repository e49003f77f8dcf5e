"""The workouts of the nodes that count, sort, smooth and place the records of a list."""

import numpy as np

from .inputs import RECORDS, SMALL, Workout, once, records

POINT = np.dtype([("x", "f4"), ("y", "f4"), ("id", "i4")])
REPEATED = records(POINT, SMALL, 0)
REPEATED["id"] %= 100
# The usual records lie within 3,000 pixels, and move by one in each frame.
POLYGONS = [
    {"x": x, "y": y, "contour": zone}
    for zone in [*range(10), 3, 11]
    for x, y in [(-9, -9), (3000, zone), (zone, 3000)]
]
LINE = {"start": (REPEATED["x"][0] + 0.5, -9), "end": (REPEATED["x"][0] + 0.5, 3000), "margin": 0}


def shuffled(node, output, **values):
    """The node follows only the first records, which are others in each frame."""
    nodes = {
        "shuffle": {"type": "SortList", "link": {"list": "list"}, "set": {"by": "sin(x * 2)"}},
        "node": {"type": node, "link": {"list": "shuffle.list"}, "set": values | {"max_count": 61}},
    }
    inputs = {"list": {"type": "list", "record": "tracked_blob"}}
    outputs = {output: f"node.{output}"}
    graph = {"pinhole": 1, "inputs": inputs, "nodes": nodes, "outputs": outputs}
    return [Workout(frames=4, overflows=output, graph=graph)]


WORKOUTS = {
    "Pick": once(index=-1) + once(index=RECORDS),
    "SortList": once() + once(list=records(POINT, SMALL, 0, 8193)),
    "SmoothList": once(frames=2, list=REPEATED, max_count=RECORDS) + shuffled("SmoothList", "list"),
    "LineCrossing": once(frames=2, max_count=RECORDS, **LINE),
    "Zones": once(list=REPEATED, polygons=POLYGONS, max_zones=11, max_count=61, overflows="events")
    + shuffled("Zones", "events", polygons=POLYGONS[:9], persistence=2),
}
