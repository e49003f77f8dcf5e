"""BlobTracker against ground truth."""

import itertools

import cv2
import numpy as np
import pytest

from nodes.crowds import Square, best_total, blobs_of, crowd, film, idf1, overlaps, touch_table
from support import ROOT, VIDEO, assert_same, data_file, open_graph

EXAMPLE = ROOT / "examples/people-tracking.json"


def places(records):
    return np.stack([records["x"], records["y"]], -1)


def track(graph, *positions, **values):
    blobs = [{"x": x, "y": y, "area": 10} for x, y in positions]
    return graph(blobs=blobs, **values)["blobs"]


def test_200_discs_keep_their_ids():
    """Each circles in its own cell, and now and then is missing for up to three frames."""
    random = np.random.default_rng(1)
    cells = np.indices((20, 10)).reshape(2, -1).T * 48 + 24
    phases, speeds = random.uniform(0, 7, 200), random.uniform(-0.25, 0.25, 200)
    returns = np.zeros(200)
    tracking = {
        "pinhole": 1,
        "inputs": {"mask": {"type": "image"}},
        "nodes": {
            "find": {"type": "Blobs", "link": {"input": "mask"}},
            "follow": {"type": "BlobTracker", "link": {"blobs": "find.blobs"}},
        },
        "outputs": {"blobs": "follow.blobs"},
    }
    ids = np.zeros(200, int)
    with open_graph(tracking) as graph:
        for frame in range(60):
            turns = phases + speeds * frame
            drift = np.array([3, 1]) * frame
            centers = np.int32(cells + drift + 16 * np.stack([np.cos(turns), np.sin(turns)], -1))
            leaves = (returns < frame) & (random.random(200) < 0.05) & (frame > 0)
            returns[leaves] = frame + random.integers(1, 4, leaves.sum())
            visible = np.flatnonzero(returns <= frame)
            mask = np.zeros((540, 1140), np.uint8)
            for center in centers[visible]:
                cv2.circle(mask, center.tolist(), 5, 255, -1)
            blobs = graph(mask=mask)["blobs"]
            id_at = dict(zip(map(tuple, places(blobs).tolist()), blobs["id"], strict=True))
            seen = [id_at.pop(tuple(center)) for center in centers[visible].tolist()]
            if frame == 0:
                ids[:] = seen
            assert (seen, id_at) == (ids[visible].tolist(), {})
            assert (blobs["age"] == frame).all()
    assert sorted(ids) == list(range(1, 201))


def test_tracker_pairs_the_closest_first():
    random = np.random.default_rng(2)
    before, after = random.integers(0, 300, (700, 2)), random.integers(0, 300, (600, 2))
    squared = ((before[:, None] - after) ** 2).sum(-1)
    expected, taken = {}, set()
    for pair in np.argsort(squared, None, "stable")[: (squared <= 20**2).sum()]:
        old, new = divmod(pair, len(after))
        if old + 1 not in expected and new not in taken:
            expected[old + 1] = after[new].tolist()
            taken.add(new)
    for new in sorted(set(range(len(after))) - taken):
        expected[max(*expected, len(before)) + 1] = after[new].tolist()
    with open_graph("BlobTracker") as graph:
        track(graph, *before, max_distance=20)
        blobs = track(graph, *after)
    assert dict(zip(blobs["id"].tolist(), places(blobs).tolist(), strict=True)) == expected


def test_blobs_that_cross_keep_their_ids():
    with open_graph("BlobTracker") as graph:
        for x in range(0, 200, 20):
            blobs = track(graph, *sorted([(x, 0), (190 - x, 4)]))
    assert blobs["id"].tolist() == [1, 2]
    assert blobs["velocity"].tolist() == [[20, 0], [-20, 0]]


def test_tracker_prefers_a_blob_of_the_same_size():
    with open_graph("BlobTracker") as graph:
        graph(blobs=[{"x": 0, "area": 900}])
        blobs = graph(blobs=[{"x": 2, "area": 9}, {"x": 10, "area": 880}])["blobs"]
    assert blobs[["id", "area"]].tolist() == [(1, 880), (2, 9)]


def test_persistence():
    with open_graph("BlobTracker") as graph:
        assert len(track(graph, persistence=2, max_distance=12)) == 0
        track(graph, (0, 0))
        track(graph, (10, 0))
        assert len(track(graph)) == 0
        assert track(graph, list_missing=True)[["x", "missing"]].tolist() == [(30, 2)]
        assert track(graph, (40, 0))[["id", "age", "missing"]].tolist() == [(1, 4, 0)]
        assert [len(track(graph)) for _ in range(3)] == [1, 1, 0]
        assert track(graph, (80, 0))["id"].tolist() == [2]


def test_tracker_advances_only_with_a_new_frame():
    with open_graph("BlobTracker") as graph:
        assert len(track(graph, (0, 0), min_age=1)) == 0
        track(graph, (3, 4))
        assert graph(max_distance=50)["blobs"][["id", "age"]].tolist() == [(1, 1)]
        assert track(graph, (6, 8), reset=True, min_age=0)[["id", "age"]].tolist() == [(1, 0)]


def test_tracker_overflows_and_ignores_what_has_no_place():
    wild = [(np.nan, 0), (0, np.nan), (np.inf, 0)]
    with open_graph("BlobTracker") as graph:
        for _ in range(2):
            blobs = track(graph, *wild, (0, 0), (100, 0), (200, 0), max_count=2)
            assert blobs[["id", "x"]].tolist() == [(1, 0), (2, 100)]
            assert graph.result("blobs").found == 3


def test_tracker_shows_blobs_that_it_has_not_looked_at_and_can_be_given_room():
    grid = np.indices((70, 60)).reshape(2, -1).T * 100
    with open_graph("BlobTracker") as graph:
        assert len(track(graph, *grid, max_count=4096)) == 4096
        assert graph.result("blobs").found == len(grid)
        assert len(track(graph, *grid, max_count=len(grid))) == len(grid)


def test_people_keep_their_ids():
    """A woman walks in, stands and leaves, and then a man does. The frames are model-labelled."""
    video = cv2.VideoCapture(str(data_file(VIDEO)))
    if not video.isOpened():
        pytest.skip("needs an OpenCV that reads video")
    largest = []
    with open_graph(EXAMPLE) as graph:
        for _ in range(260):
            graph.feed("image", video.read()[1], "bgr8")
            graph.submit()
            blobs = graph.read("blobs")
            largest.append(int(blobs["id"][blobs["area"].argmax()]) if len(blobs) else None)
    assert set(largest[:55]) == set(largest[205:220]) == {None}
    (woman,), (man,) = set(largest[66:193]), set(largest[232:])
    assert woman < man


def boxes(*bounds):
    """The blobs of a mask with these rectangles in it."""
    mask = np.zeros((320, 480), np.uint8)
    for each in bounds:
        cv2.rectangle(mask, [int(number) for number in each], 255, -1)
    return blobs_of(mask, 1)


def follow(frames, **values):
    """What is listed in each of these frames of rectangles."""
    with open_graph("BlobTracker") as graph:
        return [graph(blobs=boxes(*frame), **values)["blobs"] for frame in frames]


def ids_in(lists):
    return [blobs["id"].tolist() for blobs in lists]


def assert_each_is_followed(frames, least_overlap=0.6):
    for frame, blobs in zip(frames, follow(frames), strict=True):
        assert blobs["id"].tolist() == list(range(1, len(frame) + 1))
        assert overlaps(frame, blobs["bounds"]).diagonal().min() > least_overlap
        assert not blobs["missing"].any()
        for bounds in blobs["bounds"]:
            assert any(
                cv2.boundingRect(np.int32([*corners(bounds), *corners(blob["bounds"])]))
                == cv2.boundingRect(np.int32(corners(blob["bounds"])))
                for blob in boxes(*frame)
            )


def corners(bounds):
    return np.rint([bounds[:2], np.add(bounds[:2], bounds[2:])])


def crossing(speed):
    return [[(100 + x, 100, 24, 70), (260 - x, 108, 26, 76)] for x in range(0, 160, speed)]


@pytest.mark.parametrize("speed", [2, 4, 8])
def test_people_who_cross_are_listed_apart_inside_their_blob(speed):
    assert_each_is_followed(crossing(speed))


def test_people_who_meet_stand_and_go_back_keep_their_ids():
    way = [*range(0, 64, 4), 63, 66, 68, *[69] * 60, 68, 66, 63, *range(60, 0, -4)]
    assert_each_is_followed([[(100 + x, 100, 24, 70), (260 - x, 104, 24, 70)] for x in way])


def test_someone_passes_two_who_stand_together():
    frames = [
        [(200, 90, 24, 70), (max(260 - step, 222), 96, 24, 70), (5 * step - 100, 120, 26, 76)]
        for step in range(20, 100)
    ]
    assert_each_is_followed(frames)


def test_merged_blobs_can_be_listed_as_they_are():
    frames = crossing(8)
    lists = follow(frames, max_merged=0, join_pieces=False)
    for frame, blobs in zip(frames, lists, strict=True):
        assert sorted(blobs["bounds"].tolist()) == sorted(blob["bounds"] for blob in boxes(*frame))
    assert min(map(len, lists)) == 1 and ids_in(lists)[-1] == [1, 2]


def meeting():
    return [[(100, 100, 30, 30), (170 - x, 100, 30, 30)] for x in range(0, 44, 2)]


def test_merged_blobs_become_one_after_max_merged():
    lists = follow(meeting() + meeting()[-1:] * 30, max_merged=20)
    merged = [len(blobs) for blobs in lists[20:]]
    assert merged == [2] * 20 + [1] * 12
    assert lists[-1]["bounds"].tolist() == [[100, 100, 58, 30]]


@pytest.mark.parametrize("stays", [0, 1])
def test_a_finger_that_lifts_from_a_merged_blob_does_not_live_on_in_it(stays):
    frames = meeting() + [[meeting()[-1][stays]]] * 20
    assert ids_in(follow(frames))[-4:] == [[stays + 1]] * 4


def test_someone_who_is_never_seen_again_does_not_live_on_in_another():
    frames = [[(100, 100, 60, 160), (200 - x, 150, 20, 50)] for x in range(0, 80, 4)]
    frames += [[(100 + x, 100, 60, 160)] for x in range(20)]
    assert ids_in(follow(frames))[-4:] == [[1]] * 4


def test_a_passer_by_does_not_revive_what_has_gone():
    frames = [[(20 + 8 * step, 100, 30, 30), (150, 100, 30, 30)] for step in range(25)]
    assert ids_in(follow(frames[:8] + [frame[:1] for frame in frames[8:]]))[8:] == [[1]] * 17


def test_someone_who_is_cut_in_pieces_stays_one():
    whole = [[(100 + 3 * step, 100, 30, 80)] for step in range(50)]
    cut = [[(x, 100, 30, 25), (x, 145, 30, 35)] for ((x, *_),) in whole]
    frames = whole[:8] + cut[8:40] + whole[40:]
    lists = follow(frames)
    assert ids_in(lists) == [[1]] * 50
    assert [blobs["bounds"].tolist() for blobs in lists] == np.array(whole).tolist()
    assert lists[20]["area"].tolist() == [30 * 60]
    assert len(follow(frames, join_pieces=False)[20]) == 2


def test_someone_who_stands_behind_a_post_stays_one():
    frames = [[(100, 100, 30, 80)]] * 8 + [[(100, 100, 11, 80), (119, 100, 11, 80)]] * 80
    assert ids_in(follow(frames)) == [[1]] * 88


def test_someone_near_who_comes_in_pieces_is_one_once_they_join():
    pieces = [[(20 + x, 10, 90, 100), (25 + x, 150, 80, 150)] for x in range(0, 200, 10)]
    whole = [[(20 + x, 10, 90, 290)] for x in range(200, 300, 10)]
    lists = follow(pieces + whole + [[(320, 10, 90, 100), (325, 150, 80, 150)]] * 5)
    assert len(set(map(tuple, ids_in(lists[20:])))) == len(lists[-1]) == 1


@pytest.mark.parametrize("way", [(1, 0), (0, 1)])
def test_one_of_two_who_came_together_gets_a_new_id_when_they_part(way):
    offsets = np.outer(np.clip(np.arange(45) - 10, 0, None) * 3 + 20, way)
    frames = [[(50, 50, 24, 70), (50 + x, 50 + y, 24, 70)] for x, y in offsets]
    lists = follow(frames)
    assert ids_in(lists)[:10] == [[1]] * 10 and ids_in(lists)[-8:] == [[1, 2]] * 8
    assert sorted(map(tuple, lists[-1]["bounds"].tolist())) == frames[-1]


def test_a_flash_of_light_changes_no_id():
    frames = [[(40 + x, 40, 24, 70), (400 - x, 200, 24, 70)] for x in range(0, 120, 4)]
    lists = follow(frames[:12] + [[(0, 0, 480, 320)]] * 3 + frames[15:])
    assert ids_in(lists) == [[1, 2]] * 30
    assert lists[15]["bounds"].tolist() == np.array(frames[15]).tolist()


def test_wild_blobs_disturb_no_others():
    wild = [np.nan, np.inf, -np.inf, 3e38, -3e38]
    odd = [{"x": far, "y": far, "area": -5, "bounds": [0, 0, 480, 320]} for far in wild]
    odd += [{"x": 900, "y": 900, "area": 2**31 - 1, "bounds": [0, 0, far, far]} for far in wild]
    with open_graph("BlobTracker") as graph:
        for frame, expected in zip(crossing(4), follow(crossing(4)), strict=True):
            assert_same(graph(blobs=boxes(*frame) + odd)["blobs"][:2], expected)


@pytest.mark.sweep
def test_tracker_takes_other_records_with_a_blobs_fields():
    twice = {
        "pinhole": 1,
        "inputs": {"blobs": {"type": "list", "record": "tracked_blob"}},
        "nodes": {"follow": {"type": "BlobTracker", "link": {"blobs": "blobs"}}},
        "outputs": {"blobs": "follow.blobs"},
    }
    with open_graph(twice) as graph:
        blobs = graph(blobs=[{"x": 5, "angle": 30, "elongation": 2, "id": 7, "age": 9}])["blobs"]
    assert blobs[["x", "angle", "elongation", "id", "age"]].tolist() == [(5, 30, 2, 1, 0)]


def test_best_total_is_the_best_of_all_pairings():
    for seed in range(20):
        gains = np.random.default_rng(seed).integers(0, 9, (4, 5)).astype(float)
        best = max(gains[range(4), each].sum() for each in itertools.permutations(range(5), 4))
        assert best_total(gains) == best_total(gains.T) == best


def test_idf1_counts_only_the_longest_id_of_each():
    truth = {0: (0, 0, 9, 9), 1: (50, 0, 9, 9)}
    lists = [np.array([(id_, truth[0])], [("id", int), ("bounds", float, 4)]) for id_ in (1, 1, 2)]
    assert idf1((blobs, truth) for blobs in lists) == pytest.approx(2 * 2 / (3 + 6))


def score(frames, **values):
    with open_graph("BlobTracker") as graph:
        return idf1((graph(blobs=blobs, **values)["blobs"], truth) for blobs, truth in frames)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("square", "least"),
    [
        pytest.param(Square(), 0.6, id="usual"),
        pytest.param(Square(tallness=200, people=2, camouflage=0.5, tilt=0.25), 0.63, id="near"),
        pytest.param(Square(people=12), 0.48, id="dense"),
        pytest.param(Square(rate=30, people=5), 0.6, id="smooth"),
        pytest.param(Square(tallness=45, rate=5), 0.72, id="far"),
        pytest.param(Square(tilt=0.9, perspective=0.1), 0.63, id="steep"),
    ],
)
def test_crowds(square, least):
    """The tracker's numbers are fitted to other seeds, and to no dense, far or steep square."""
    distance = square.settings["max_distance"]
    scores = [score(crowd(square, seed), max_distance=distance, min_age=2) for seed in range(6)]
    assert np.mean(scores) > least


def test_fingers():
    assert score(touch_table(0), max_distance=40) > 0.77


def example_score(square, frames):
    lists = []
    with open_graph(EXAMPLE) as graph:
        for name, value in square.settings.items():
            graph.set(name, value)
        for picture, truth in frames:
            graph.feed("image", cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR), "bgr8")
            graph.submit()
            lists.append((graph.read("blobs"), truth))
    return idf1(lists)


def test_the_example_follows_a_filmed_crowd_that_is_there_from_the_start():
    square = Square(seconds=45)
    assert example_score(square, itertools.islice(film(square, 0), 70, None)) > 0.6


def test_a_throng_of_many_work_groups_is_followed_alike_in_every_run():
    """600 pairs cross at once."""

    def frame(x):
        return [
            blob | {"x": blob["x"] + left, "bounds": np.add(blob["bounds"], (left, 0, 0, 0))}
            for blob in boxes((100 + x, 100, 24, 70), (200 - x, 108, 26, 76))
            for left in range(0, 600 * 300, 300)
        ]

    frames, runs = [frame(x) for x in range(0, 100, 6)], []
    for _ in range(2):
        with open_graph("BlobTracker") as graph:
            runs.append([graph(blobs=blobs, max_count=16384)["blobs"] for blobs in frames])
    assert_same(*map(np.concatenate, runs))
    assert ids_in(runs[0]) == [list(range(1, 1201))] * len(frames)
    assert (runs[0][-1]["bounds"][:, 0] % 300).tolist() == [196] * 600 + [104] * 600
