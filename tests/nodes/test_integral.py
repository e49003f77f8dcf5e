"""Integral against sums in whole numbers, or in doubles."""

import cv2
import numpy as np
import pytest

from support import GREY, SIZES, assert_same, chain, noise, run


def value_of(sums):
    """An rg32f holds two floats that add up to the number."""
    return np.atleast_3d(sums).sum(2, dtype=np.float64)


def integral_of(values):
    return np.pad(values.cumsum(0).cumsum(1), (1, 0))


def boxes_of(sums, side=8):
    return sums[side:, side:] - sums[side:, :-side] - sums[:-side, side:] + sums[:-side, :-side]


@pytest.mark.parametrize("format", GREY)
def test_sums_and_squares_have_48_bits(format):
    for size in [*SIZES, (1024, 16), (2500, 33)]:
        image = noise(format, size)
        wide = image.astype(np.longdouble if format == "r32f" else np.int64)
        result = run("Integral", input=image)
        for name, terms in ("output", wide), ("squares", wide**2):
            expected = np.float64(integral_of(terms))
            is_exact = format != "r32f" and expected.max() < 2**48
            np.testing.assert_allclose(value_of(result[name]), expected, 0 if is_exact else 2**-44)
        np.testing.assert_allclose(result["squares"][..., 0], expected, 2**-23)


def test_sums_without_squares_are_opencvs():
    for size in SIZES:
        image = noise("r8", size)
        assert_same(run(chain("Integral"), image=image), cv2.integral(image))


@pytest.mark.parametrize(("format", "error"), [("r8", 0), ("r16", 1), ("r32f", 1e-9)])
def test_the_variance_of_boxes_at_1080p(format, error):
    image = noise(format, (1920, 1080))
    image[500:] = image[0, 0]
    result = run("Integral", input=image)
    sums, squares = (boxes_of(value_of(result[name])) / 64 for name in ("output", "squares"))
    wide = np.float64(image)
    mean, mean_square = (
        cv2.sepFilter2D(terms, -1, *[np.full(8, 1 / 8)] * 2)[4:-3, 4:-3]
        for terms in (wide, wide**2)
    )
    assert abs((squares - sums**2) - (mean_square - mean**2)).max() <= error


@pytest.mark.parametrize("size", [(3840, 2160), (4096, 2160), (7680, 4320)])
def test_a_white_frame_never_wraps(size):
    sums = run(chain("Integral"), image=np.full(size[::-1], 255, np.uint8))
    rows, columns = (np.r_[0:side:37, side] for side in size[::-1])
    assert_same(value_of(sums[rows][:, columns]), 255.0 * np.outer(rows, columns))


@pytest.mark.parametrize("reader", ["Sobel", "Scale"])
def test_other_nodes_see_the_squares_as_plain_floats(reader):
    image = noise("r8", (67, 35))
    document = chain("Integral", reader)
    document["nodes"]["n1"]["link"]["input"] = "n0.squares"
    rounded = np.ascontiguousarray(run("Integral", input=image)["squares"][..., 0])
    assert_same(run(document, image=image), run(reader, input=rounded))
