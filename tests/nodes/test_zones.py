"""Zones and LineCrossing, against cv2.pointPolygonTest and a plain account of each id's path."""


import numpy as np
import pytest

import pinhole
from support import assert_same, open_graph

PERSON = np.dtype([("x", "f4"), ("y", "f4"), ("id", "i4"), ("bounds", "f4", 4), ("age", "i4")])
NOT_FINITE = [np.nan, np.inf, -np.inf]


def people(places, ids=None):
    """Each has a box whose bottom middle is 3 to the right of its place and 20 below."""
    places = np.reshape(places, (-1, 2))
    made = np.zeros(len(places), PERSON)
    made["x"], made["y"] = places.T
    made["id"] = np.arange(1, len(made) + 1) if ids is None else ids
    made["bounds"][:, :2] = places - (2, 20)
    made["bounds"][:, 2:] = 10, 40
    made["age"] = np.arange(len(made))
    return made


def crowd(count, frames, seed=0):
    """Random walks in a changing order, with gaps, jumps, repeated ids and places that are none."""
    random = np.random.default_rng(seed)
    places = random.uniform(0, 200, (count, 2))
    ids = random.integers(-(2**31), 2**31, count)
    ids[: count // 2] = np.arange(count // 2)
    ids[-3:] = ids[:3]
    is_seen = np.ones(count, bool)
    for frame in range(frames):
        places += random.normal(0, 1, (count, 2)) * random.choice([2, 8, 40], (count, 1))
        places = 200 - abs(200 - abs(places))
        is_seen ^= random.random(count) < np.where(is_seen, 0.1, 0.4)
        shown = places.copy()
        shown[random.integers(0, count, 3), frame % 2] = NOT_FINITE
        order = random.permutation(np.flatnonzero(is_seen & (frame != 5)))
        yield people(shown[order], ids[order])


def anchors(records, anchor):
    """Each record's place, or None, and its id if it is the first with a place to have it."""
    taken = set()
    for record in records:
        left, top, width, height = map(float, record["bounds"])
        feet = left + width / 2, top + height
        place = feet if anchor == "feet" else (float(record["x"]), float(record["y"]))
        if not np.isfinite(place).all():
            yield None, None
        else:
            yield place, None if record["id"] in taken else int(record["id"])
            taken.add(record["id"])


# ---- LineCrossing --------------------------------------------------------------------------------

DOOR = {"start": (100, 0), "end": (100, 100)}


def turn(a, b, c):
    """Positive if c is to the left of one who walks from a to b, on a screen."""
    return (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])


def crossing_of(path, start, end, margin):
    """Whether a path has crossed forward or backward, and whether it has got clear of the line."""
    sides = [turn(start, end, place) > 0 for place in path]
    is_clear = abs(turn(start, end, path[-1])) >= margin * np.hypot(*np.subtract(end, start))
    if not is_clear or sides[0] == sides[-1]:
        return None, is_clear
    last = max(i for i, side in enumerate(sides) if side != sides[-1])
    step = path[last : last + 2]
    return sides[-1] if turn(*step, start) * turn(*step, end) <= 0 else None, True


def expected_crossings(frames, start, end, anchor, margin, persistence):
    paths, last_seen = {}, {}
    for frame, records in enumerate(frames):
        events = []
        for place, id_ in anchors(records, anchor):
            if id_ is None:
                continue
            if frame - last_seen.get(id_, -np.inf) > persistence + 1:
                paths[id_] = []
            last_seen[id_] = frame
            paths[id_].append(place)
            is_forward, is_clear = crossing_of(paths[id_], start, end, margin)
            events += [] if is_forward is None else [(id_, is_forward)]
            paths[id_] = [place] if is_clear else paths[id_]
        yield events


@pytest.mark.parametrize(
    ("count", "anchor", "margin", "persistence"),
    [(31, "centre", 5, 30), (601, "feet", 12, 2), (257, "centre", 0, 0)],
)
def test_crossings_of_a_crowd(count, anchor, margin, persistence):
    frames = list(crowd(count, 24))
    values = {"anchor": anchor, "margin": margin, "persistence": persistence}
    values |= {"start": (150, 60), "end": (55, 140)}
    directions = []
    with open_graph("LineCrossing") as graph:
        for records, events in zip(frames, expected_crossings(frames, **values), strict=True):
            outputs = graph(list=records, **values)
            directions += [is_forward for _, is_forward in events]
            assert outputs["events"][["id", "is_forward"]].tolist() == events
            assert outputs["crossed"] == bool(events)
            assert outputs["forward"] == directions.count(True)
            assert outputs["backward"] == directions.count(False)
    assert min(directions.count(True), directions.count(False)) > count / 8


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ([(90, 50), (101, 50), (98, 50), (100, 50), (106, 50), (97, 50), (110, 50)], (1, 0)),
        ([(90, 50), (104, 50), (96, 50), (104, 50), (90, 50)], (0, 0)),
        ([(90, 50), (100, 50), (110, 50), (100, 50), (90, 50)], (1, 1)),
        ([(100, 50), (110, 50)], (0, 0)),
        ([(90, 101), (110, 101), (110, -1), (90, -1)], (0, 0)),
        ([(90, 90), (90, 110), (102, 110), (102, 90), (110, 90)], (0, 0)),
        ([(900, -350), (-700, 450)], (0, 1)),
        ([(90, 50), None, (np.nan, 50), None, (110, 50)], (1, 0)),
        ([(90, 50), None, None, None, None, (110, 50)], (0, 0)),
        ([(90, 50), (-3e38, 3e38), (90, 50), (110, 50)], (1, 0)),
    ],
)
def test_one_path_by_a_door(path, counts):
    with open_graph("LineCrossing") as graph:
        for place in path:
            outputs = graph(list=people(place or []), persistence=3, **DOOR)
    assert (outputs["forward"], outputs["backward"]) == counts


def test_a_line_that_is_moved_or_has_no_length_counts_nobody():
    with open_graph("LineCrossing") as graph:
        for x, start, end in [
            (90, (100, 0), (100, 100)),
            (90, (50, 0), (50, 100)),
            (90, (50, 100), (50, 0)),
            (10, (50, 50), (50, 50)),
            (10, (50, 0), (50, 100)),
        ]:
            outputs = graph(list=people([x, 50]), start=start, end=end)
        assert (outputs["forward"], outputs["backward"]) == (0, 0)
        assert graph(list=people([90, 50]))["forward"] == 1


def test_a_crossing_counts_once_however_often_its_frame_runs():
    with open_graph("LineCrossing") as graph:
        graph(list=people([90, 50]), **DOOR)
        graph(list=people([110, 50]))
        assert [graph(margin=margin)["forward"] for margin in (4, 20, 3)] == [1, 0, 1]
        assert graph(list=people([110, 50]))["forward"] == 1
        assert graph(list=people([90, 50]), reset=True)["forward"] == 0


def test_counts_outlast_a_list_that_grows_to_a_hundred_thousand():
    heights = np.random.default_rng(0).integers(-50, 150, 100_003) + 0.5
    left, right = (people(np.c_[np.full_like(heights, x), heights]) for x in (90, 110))
    through = (heights > 0) & (heights < 100)
    with open_graph("LineCrossing") as graph:
        graph(list=right[through][:1], max_count=len(heights), **DOOR)
        assert graph(list=left[through][:1])["backward"] == 1
        graph(list=left)
        outputs = graph(list=right[::-1])
    assert (outputs["forward"], outputs["backward"]) == (through.sum(), 1)
    assert_same(outputs["events"]["id"], right["id"][through][::-1])


def test_records_that_are_too_many_to_follow_give_a_warning():
    with open_graph("LineCrossing") as graph:
        with pytest.warns(pinhole.GraphWarning, match='raise "max_count"'):
            graph(list=people([(90, 50)] * 5), max_count=3, **DOOR)
        assert graph(list=people([(110, 50)] * 5))["forward"] == 3
        assert graph.result("events").found == 5
