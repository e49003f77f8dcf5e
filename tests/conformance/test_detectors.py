"""The nodes that find keypoints, against OpenCV."""

import cv2
import numpy as np
import pytest

from support import COLOR, GREY, SIZES, assert_same, data_file, from_unit, noise, open_graph, run


def photo(name):
    return cv2.imread(str(data_file(name)), cv2.IMREAD_GRAYSCALE)


def positions(keypoints):
    return np.stack([keypoints["x"], keypoints["y"]], 1)


def position_set(keypoints):
    return set(map(tuple, positions(keypoints).tolist()))


def opencv_fast(image, level, suppress=True, mask=None):
    return cv2.FastFeatureDetector_create(level, suppress).detect(image, mask)


@pytest.mark.parametrize("suppress", [True, False])
@pytest.mark.parametrize("level", [0, 20, 90])
def test_fast_gives_opencvs_corners(level, suppress):
    for size in [*SIZES, (7, 7), (6, 40)]:
        image = noise("r8", size)
        found = run("Fast", input=image, threshold=level / 255, suppress=suppress, max_count=200000)
        expected = opencv_fast(image, level, suppress)
        assert len(found) == len(expected)
        assert position_set(found) == {point.pt for point in expected}


def test_fast_keeps_the_strongest_under_a_mask():
    image = photo("oxford/boat/img1.png")
    mask = noise("r8", image.shape[::-1]) // 128
    expected = opencv_fast(image, 20, mask=mask)
    ranked = sorted((-point.response, *point.pt[::-1]) for point in expected)[:3000]
    with open_graph("Fast") as graph:
        found = graph(input=image, mask=mask, max_count=3000)["keypoints"]
        graph.submit()
        assert graph.result("keypoints").found == len(expected) > 3000
    actual = np.stack([-np.rint(found["response"] * 255), found["y"], found["x"]], 1)
    np.testing.assert_array_equal(actual, ranked)


@pytest.mark.parametrize("format", GREY[1:] + COLOR)
def test_fast_takes_any_format_as_grey_bytes(format):
    grey = noise("r8", (67, 35))
    image = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGBA) if format in COLOR else grey
    image = from_unit(image / 255, noise(format, (1, 1)).dtype)
    assert_same(run("Fast", input=image), run("Fast", input=grey))
