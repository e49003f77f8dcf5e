"""Zones and LineCrossing, against cv2.pointPolygonTest and a plain account of each id's path."""

import itertools

import cv2
import numpy as np
import pytest

import pinhole
from support import assert_same, open_graph

PERSON = np.dtype([("x", "f4"), ("y", "f4"), ("id", "i4"), ("bounds", "f4", 4), ("age", "i4")])
NOT_FINITE = [np.nan, np.inf, -np.inf]


def people(places, ids=None):
    """Each has a box whose feet are 3 to the right of its place and 20 below."""
    places = np.reshape(places, (-1, 2))
    made = np.zeros(len(places), PERSON)
    made["x"], made["y"] = places.T
    made["id"] = np.arange(1, len(made) + 1) if ids is None else ids
    made["bounds"][:, :2] = places - (2, 20)
    made["bounds"][:, 2:] = 11, 41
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
        feet = left + (width - 1) / 2, top + height - 1
        place = feet if anchor == "feet" else (float(record["x"]), float(record["y"]))
        if not np.isfinite(place).all():
            yield None, None
        else:
            yield place, None if record["id"] in taken else int(record["id"])
            taken.add(record["id"])


def corners(polygons):
    """From pairs of a zone's number and its polygon."""
    return [{"x": x, "y": y, "contour": zone} for zone, points in polygons for x, y in points]


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


# ---- Zones ---------------------------------------------------------------------------------------

SQUARE = corners([(0, box(0, 0, 100, 100))])
FLOOR = {
    4: [(10, 10), (120, 15), (115, 120), (70, 50), (15, 130)],
    0: box(60, 40, 170, 110)[::-1],
    9: [(100, 90), (195, 130), (40, 190)],
}


def depth(polygon, place):
    return cv2.pointPolygonTest(np.float32(polygon), place, True)


def expected_visits(frames, times, anchor, margin, persistence):
    """For each frame: zones and dwells, the zones' counts, the events, and the count in all."""
    since, last_seen = {}, {}
    for frame, (records, now) in enumerate(zip(frames, times, strict=True)):
        before, placed, members = dict(since), [], []
        for place, id_ in anchors(records, anchor):
            zones = []
            for zone, polygon in FLOOR.items() if place else ():
                bar = 0 if id_ not in last_seen else -margin if (id_, zone) in since else margin
                if depth(polygon, place) > bar:
                    zones.append(zone)
                    since.setdefault((id_, zone), now)
                if zone not in zones or id_ is None:
                    since.pop((id_, zone), None)
            placed.append((zones[0], now - since.get((id_, zones[0]), now)) if zones else (-1, 0))
            members.append(zones)
            if id_ is not None:
                last_seen[id_] = frame
        last_seen = {id_: at for id_, at in last_seen.items() if frame - at <= persistence}
        since = {key: at for key, at in since.items() if key[0] in last_seen}
        for id_ in [id_ for id_, at in last_seen.items() if at < frame]:
            members.append([zone for zone in FLOOR if (id_, zone) in since])
        events = [(*key, False, now - before[key]) for key in before.keys() - since.keys()]
        events += [(*key, True, 0) for key in since.keys() - before.keys()]
        counts = [sum(zone in zones for zones in members) for zone in FLOOR]
        yield placed, counts, sorted(events), sum(map(bool, members))


@pytest.mark.parametrize(
    ("count", "anchor", "margin", "persistence"),
    [(7, "centre", 5, 0), (601, "feet", 5, 2), (257, "centre", 0, 0)],
)
def test_zones_follow_a_crowd(count, anchor, margin, persistence):
    frames = list(crowd(count, 16))
    times = 1000 + np.cumsum(np.arange(16) % 3 + 1) / 32
    values = {"anchor": anchor, "margin": margin, "persistence": persistence}
    expected = expected_visits(frames, times, **values)
    entries = 0
    with open_graph("Zones") as graph:
        graph.feed("polygons", corners(FLOOR.items()))
        for records, now, wanted in zip(frames, times, expected, strict=True):
            placed, counts, events, inside = wanted
            outputs = graph(list=records, time=now, **values)
            assert outputs["list"][["zone", "dwell"]].tolist() == placed
            for field in PERSON.names:
                assert_same(outputs["list"][field], records[field])
            assert outputs["zones"]["zone"].tolist() == list(FLOOR)
            assert outputs["zones"]["count"].tolist() == counts
            assert sorted(outputs["events"][["id", "zone", "is_entry", "dwell"]].tolist()) == events
            kinds = outputs["events"]["is_entry"].tolist()
            entries += sum(kinds)
            assert kinds == sorted(kinds)
            assert (outputs["entered"], outputs["left"]) == (1 in kinds, 0 in kinds)
            assert (outputs["count"], outputs["entries"]) == (inside, entries)
    assert entries > count


def test_dithering_between_two_zones_is_one_move_and_one_count():
    with open_graph("Zones") as graph:
        graph.feed("polygons", corners([(0, box(0, 0, 100, 50)), (1, box(100, 0, 200, 50))]))
        events = []
        for x in [50, 99, 104, 96, 100, 103, 105, 97, 102, 96, 150]:
            outputs = graph(list=people([x, 25]))
            assert outputs["zones"]["count"].sum() == 1
            events += outputs["events"][["x", "zone", "is_entry"]].tolist()
    assert events == [(50, 0, True), (105, 0, False), (105, 1, True)]


def test_a_place_on_a_shared_border_is_in_exactly_one_zone():
    slant = np.float32([(10.1, 0.3), (77.7, 93.9)])
    halves = [(0, [(-50, -9), *slant, (-50, 99)]), (1, [(150, 99), *slant[::-1], (150, -9)])]
    places = slant[0] + np.linspace(0.01, 0.99, 999)[:, None] * (slant[1] - slant[0])
    with open_graph("Zones") as graph:
        outputs = graph(list=people(places), polygons=corners(halves))
    assert outputs["zones"]["count"].sum() == outputs["count"] == 999


def test_polygons_of_one_number_are_one_zone_and_odd_ones_hold_nobody():
    polygons = [
        (2, box(0, 0, 100, 100)),
        (-1, box(0, 0, 500, 500)),
        (2, box(40, 40, 60, 60)),
        (5, [(10, 10)]),
        (6, [(0, 0), (100, 100)]),
        (2, box(200, 0, 300, 100)),
        (7, [(0, 0), (500, 0), (np.nan, 9), (0, 500)]),
    ]
    places = [(10, 10), (50, 50), (250, 50), (150, 50), (1e30, -1e30)]
    with open_graph("Zones") as graph:
        for _ in range(2):
            outputs = graph(list=people(places), polygons=corners(polygons))
            assert outputs["list"]["zone"].tolist() == [2, -1, 2, -1, -1]
    assert outputs["zones"][["zone", "count"]].tolist() == [(2, 2), (5, 0), (6, 0), (7, 0)]
    assert outputs["zones"]["bounds"][[0, 3]].tolist() == [[0, 0, 300, 100], [0, 0, 0, 0]]
    assert outputs["zones"][["x", "y"]][0].tolist() == (150, 50)


def test_a_record_in_more_than_eight_zones_counts_in_all_and_has_events_in_eight():
    nested = [(zone, box(-zone, -zone, 50, 50)) for zone in range(11)]
    with open_graph("Zones") as graph:
        outputs = graph(list=people([25, 25]), polygons=corners(nested))
        assert outputs["events"]["zone"].tolist() == list(range(8))
        outputs = graph(list=people([25, 25]))
        assert (outputs["zones"]["count"].tolist(), len(outputs["events"])) == ([1] * 11, 0)


def test_a_zone_that_is_taken_away_is_left():
    with open_graph("Zones") as graph:
        graph(list=people([(50, 50), (60, 60)]), polygons=SQUARE, persistence=9, time=0)
        outputs = graph(list=people([50, 50]), polygons=[], time=2)
    assert outputs["events"][["id", "is_entry", "dwell"]].tolist() == [(1, 0, 2), (2, 0, 2)]
    assert outputs["count"] == len(outputs["zones"]) == 0


def test_dwell_still_counts_frames_after_a_month():
    month = 30 * 86400
    with open_graph("Zones") as graph:
        graph(list=people([50, 50]), polygons=SQUARE, time=0)
        for frame in range(121):
            outputs = graph(list=people([50, 50]), time=month + frame / 60)
    assert outputs["list"]["dwell"].tolist() == [month + 2]


def test_zones_run_again_for_one_frame_do_not_advance():
    with open_graph("Zones") as graph:
        graph(list=people([(50, 50), (150, 50)]), polygons=SQUARE, time=0)
        graph(list=people([(50, 50), (90, 50)]), time=1)
        for now, margin, entries in [(2, 4, 2), (3, 20, 1), (4, 3, 2)]:
            outputs = graph(margin=margin, time=now)
            assert (outputs["entries"], outputs["list"]["dwell"][0]) == (entries, 1)
        launches = graph.stats["passes_run"]
        assert graph(list=people([(50, 50), (90, 50)]), time=5)["list"]["dwell"].tolist() == [5, 4]
        assert graph.stats["passes_run"] == launches + 1
        outputs = graph(list=people([50, 50]), reset=True, time=6)
        assert (outputs["entries"], outputs["list"]["dwell"][0]) == (1, 0)


def test_points_without_ids_get_zones_from_points_without_numbers():
    source = {
        "pinhole": 1,
        "inputs": {name: {"type": "list", "record": "keypoint"} for name in ("list", "polygons")},
        "nodes": {"zones": {"type": "Zones", "link": {"list": "list", "polygons": "polygons"}}},
        "outputs": {name: f"zones.{name}" for name in ("list", "zones", "events")},
    }
    places = np.float32(np.random.default_rng(0).uniform(0, 140, (3001, 2)))
    inside = np.array([depth(FLOOR[4], place) > 0 for place in places.tolist()])
    with open_graph(source) as graph:
        graph.feed("polygons", people(FLOOR[4]))
        graph.set("zones.anchor", "feet")
        for now in range(2):
            outputs = graph(list=people(places), time=now)
            assert outputs["list"]["zone"].tolist() == np.where(inside, 0, -1).tolist()
            assert outputs["zones"]["count"].tolist() == [inside.sum()]
            assert not outputs["list"]["dwell"].any()
            assert graph.result("events").found == 0


def test_a_hundred_thousand_records_in_three_hundred_zones():
    cells = list(itertools.product(range(15), range(20)))
    grid = [(i, box(x * 8, y * 8, x * 8 + 8, y * 8 + 8)) for i, (y, x) in enumerate(cells)]
    random = np.random.default_rng(0)
    records = people(random.integers(0, (640, 480), (100_003, 2)) / 4)
    zones = np.int32(records["y"] // 8 * 20 + records["x"] // 8)
    order = random.permutation(len(records))[1000:]
    with open_graph("Zones") as graph:
        room = {"max_count": len(records), "max_zones": 300}
        outputs = graph(list=records, polygons=corners(grid), time=0, **room)
        assert_same(outputs["events"]["zone"], zones)
        outputs = graph(list=records[order], time=0.5)
    assert_same(outputs["list"]["zone"], zones[order])
    assert (outputs["list"]["dwell"] == 0.5).all()
    assert outputs["zones"]["count"].tolist() == np.bincount(zones[order]).tolist()
    assert outputs["events"]["id"].tolist() == np.setdiff1d(records["id"], order + 1).tolist()


def test_zones_say_what_they_have_no_room_for():
    twice = corners([(0, box(0, 0, 100, 100)), (1, box(0, 0, 90, 90)), (2, box(0, 0, 80, 80))])
    with open_graph("Zones") as graph:
        with pytest.warns(pinhole.GraphWarning) as caught:
            outputs = graph(list=people([(50, 50)] * 5), polygons=twice, max_count=3, max_zones=2)
        assert {str(each.message).split()[-1] for each in caught} == {'"max_count"', '"max_zones"'}
        assert outputs["zones"]["count"].tolist() == [5, 5]
        assert outputs["events"][["id", "zone"]].tolist() == [(1, 0), (1, 1), (2, 0)]
        assert (graph.result("events").found, graph.result("zones").found) == (6, 3)
        outputs = graph(list=people([(50, 50)] * 5))
        assert (len(outputs["events"]), graph.result("events").found) == (0, 5)


def test_the_longest_missing_leave_when_there_is_no_room_to_wait():
    with open_graph("Zones") as graph:
        graph(list=people([(50, 50)], [1]), polygons=SQUARE, max_count=2, persistence=99)
        graph(list=people([(50, 50)] * 2, [2, 3]))
        graph(list=people([(50, 50)], [4]))
        outputs = graph(list=people([(50, 50)], [5]))
    assert outputs["events"][["id", "is_entry"]].tolist() == [(1, False), (5, True)]
    assert outputs["count"] == 4


@pytest.mark.sweep
@pytest.mark.parametrize("inputs", [{"list": people([50, 50])}, {"polygons": SQUARE}])
def test_zones_with_a_list_unlinked_hold_nobody(inputs):
    with open_graph("Zones") as graph:
        outputs = graph(**inputs)
    assert outputs["list"]["zone"].tolist() == [-1] * ("list" in inputs)
    assert outputs["zones"]["count"].tolist() == [0] * ("polygons" in inputs)
    assert outputs["count"] == len(outputs["events"]) == 0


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
