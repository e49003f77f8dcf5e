"""HoughLines and HoughCircles, against OpenCV and drawn shapes."""

import cv2
import numpy as np
import pytest

from support import SIZES, assert_same, noise, open_graph, photo, run


def assert_opencvs_lines(edges, threshold, distance_step=1, angle_step=1):
    steps = {"distance_step": distance_step, "angle_step": angle_step}
    lines = run("HoughLines", input=edges, threshold=threshold, **steps)["lines"]
    found = cv2.HoughLinesWithAccumulator(edges, distance_step, np.radians(angle_step), threshold)
    rho, theta, votes = found.reshape(-1, 3)[:1024].T
    assert lines["votes"].tolist() == votes.tolist()
    np.testing.assert_allclose(lines["theta"], np.degrees(theta), atol=1e-3)
    np.testing.assert_allclose(lines["rho"], rho, atol=distance_step / 2)
    for x, y in lines["start"].T, lines["end"].T:
        np.testing.assert_allclose(x * np.cos(theta) + y * np.sin(theta), lines["rho"], atol=0.01)
        beyond = np.max([-x, -y, x + 1 - edges.shape[1], y + 1 - edges.shape[0]], 0)
        np.testing.assert_allclose(beyond, distance_step / 2, atol=0.01)


def test_lines_in_a_photo_are_opencvs():
    assert_opencvs_lines(cv2.Canny(photo("hough/sudoku.png"), 50, 200), 150)


@pytest.mark.parametrize(
    ("size", "threshold", "distance_step", "angle_step"),
    [((67, 35), 3, 1, 1), ((4301, 23), 30, 1, 2), ((131, 67), 20, 2, 0.5), ((35, 67), 6, 0.5, 5)],
)
def test_lines_in_noise_are_opencvs(size, threshold, distance_step, angle_step):
    edges = np.uint8(noise("r32f", size) < 0.1)
    assert_opencvs_lines(edges, threshold, distance_step, angle_step)


def ends_of(segments):
    return np.stack([segments["start"], segments["end"]], 1)


def test_each_drawn_segment_is_found_once_at_any_angle():
    edges, drawn = np.zeros((479, 641), np.uint8), []
    for index, (column, row) in enumerate(np.ndindex(6, 4)):
        angle = np.radians(index * 7.6)
        reach = (30 + index) * np.array([np.cos(angle), np.sin(angle)])
        drawn.append(np.int32(np.add((55 + 106 * column, 60 + 118 * row), [-reach, reach])))
    cv2.polylines(edges, drawn, False, 255)
    found = ends_of(run("HoughLines", input=edges)["segments"])
    assert len(found) == len(drawn)
    for ends in drawn:
        assert min(abs(found - each).max((1, 2)).min() for each in (ends, ends[::-1])) <= 1
    assert (np.diff(np.linalg.norm(found[:, 1] - found[:, 0], axis=1)) <= 0).all()


def test_segments_bridge_gaps_and_reach_the_rim():
    edges = np.zeros((35, 67), np.uint8)
    edges[34] = edges[:30, 0] = 255
    edges[34, 40:43] = 0
    with open_graph("HoughLines") as graph:

        def segments(**values):
            return ends_of(graph(input=edges, **values)["segments"]).reshape(-1, 4).tolist()

        assert segments(min_length=20, max_gap=3) == [[0, 34, 66, 34], [0, 0, 0, 29]]
        assert segments(max_gap=2) == [[0, 34, 39, 34], [0, 0, 0, 29], [43, 34, 66, 34]]
        assert segments(min_length=30) == segments(min_length=20, max_count=1) == [[0, 34, 39, 34]]


def test_segments_in_a_photo_cover_opencvs_and_repeat():
    edges = cv2.Canny(photo("hough/sudoku.png"), 50, 200)
    found = run("HoughLines", input=edges, max_gap=10)["segments"]
    expected = cv2.HoughLinesP(edges, 1, np.pi / 180, 50, None, 50, 10).reshape(-1, 2, 2)

    def ink(segments, thickness):
        return cv2.polylines(np.zeros_like(edges), np.int32(segments), False, 1, thickness) > 0

    assert ink(ends_of(found), 3)[ink(expected, 1) & (edges > 0)].mean() > 0.9
    near_edges = cv2.dilate(edges, None) > 0
    assert near_edges[ink(ends_of(found), 1)].mean() >= near_edges[ink(expected, 1)].mean()
    assert_same(run("HoughLines", input=edges, max_gap=10)["segments"], found)


def circles_of(found):
    return np.stack([found["x"], found["y"], found["radius"]], -1)


def misses(found, expected):
    """How far each expected circle is from the nearest that was found."""
    return abs(found[None] - np.array(expected)[:, None]).max(2).min(1)


def test_circles_in_a_photo_are_opencvs():
    image = cv2.medianBlur(photo("hough/smarties.png"), 5)
    expected = cv2.HoughCircles(image, cv2.HOUGH_GRADIENT, 1, 22, None, 100, 30, 15, 40)[0]
    found = circles_of(run("HoughCircles", input=image))
    assert len(found) == len(expected) == 12
    assert misses(found, expected).max() < 3


@pytest.mark.slow
def test_coins_are_circles_and_texture_is_not():
    coins = photo("photos/coins.png")
    for image, max_radius in (coins, 100), (coins, 40), (cv2.GaussianBlur(coins, (0, 0), 1), 60):
        assert len(run("HoughCircles", input=image, max_radius=max_radius)) == 24
    assert len(run("HoughCircles", input=photo("photos/brick.png"))) == 0
    assert len(run("HoughCircles", input=photo("photos/gravel.png"))) <= 1  # a round stone


def test_drawn_circles_are_found_between_pixels_and_nothing_else():
    drawn = [(60.3, 50.6, 11.5), (200.5, 130.2, 95.4), (400.7, 80.1, 40), (15, 250.4, 33.3)]
    y, x = np.indices((301, 501))
    image = np.full(x.shape, 120.0)
    for index, (across, down, radius) in enumerate(drawn):
        image += 90 * (-1) ** index * np.clip(radius + 0.5 - np.hypot(x - across, y - down), 0, 1)
    image[90:200, 420:480] = image[230:280, 300:350] = 20  # the first hides part of a circle
    image = np.uint8(image + np.random.default_rng(0).normal(0, 3, x.shape))
    with open_graph("HoughCircles") as graph:
        found = graph(input=image)["circles"].copy()
        assert len(found) == len(drawn)
        assert misses(circles_of(found), drawn).max() < 0.4
        assert found["score"].tolist() == pytest.approx([1, 1, 0.87, 0.65], abs=0.05)
        assert_same(graph(input=image)["circles"], found)
        assert (
            misses(
                np.array(drawn[2:]), circles_of(graph(min_radius=20, max_radius=60)["circles"])
            ).max()
            < 0.4
        )
        assert_same(graph(min_radius=10, max_radius=100, max_count=3)["circles"], found[:3])
        assert len(graph(min_distance=1000)["circles"]) == 1
        assert len(graph(min_radius=50, max_radius=20)["circles"]) == 0


@pytest.mark.parametrize("name", ["HoughLines", "HoughCircles"])
def test_an_empty_picture_gives_empty_lists(name):
    with open_graph(name) as graph:
        for size in SIZES[:2]:
            assert not any(map(len, graph(input=np.zeros(size[::-1], np.uint8)).values()))


@pytest.mark.parametrize("max_gap", [0, 3, 9])
def test_the_shortest_dashed_segments_are_found_wherever_they_begin(max_gap):
    """Only places where a segment may begin are searched, in sections of 64 steps."""
    length = 4 * (max_gap + 1) + 1
    image = np.zeros((70 * 24, 200), np.uint8)
    for row in range(70):
        image[24 * row + 5, 30 + row : 30 + row + length : max_gap + 1] = 255
    values = {"min_length": length - 1, "max_gap": max_gap, "min_fill": 0, "angle_step": 90}
    for picture, order in (image, 1), (image.T.copy(), -1):
        found = run("HoughLines", input=picture, **values)["segments"]
        starts = sorted(tuple(start[::order]) for start in found["start"].tolist())
        assert starts == [(30 + row, 24 * row + 5) for row in range(70)]


def test_the_shortest_diagonal_segments_are_found_wherever_they_begin():
    image = np.zeros((100, 70 * 60), np.uint8)
    for index in range(70):
        image[index + np.arange(0, 25, 4), 60 * index + np.arange(0, 25, 4)] = 255
    values = {"min_length": 24 * 2**0.5 - 0.01, "max_gap": 3, "min_fill": 0, "angle_step": 45}
    found = run("HoughLines", input=image, **values)["segments"]
    assert sorted(found["start"].tolist()) == [[60 * index, index] for index in range(70)]
