"""The Filter nodes against OpenCV. Those of the Core are in test_core_nodes.py too."""

import cv2
import numpy as np
import pytest

from support import GREY, SIZES, assert_same, chain, noise, run


@pytest.mark.parametrize("format", GREY)
def test_integral(format):
    for size in [*SIZES, (1024, 16), (2500, 33)]:
        image = noise(format, size)
        sums, squares = cv2.integral2(np.float64(image), sdepth=cv2.CV_64F, sqdepth=cv2.CV_64F)
        result = run("Integral", input=image)
        np.testing.assert_allclose(result["output"], sums, 0 if format == "r8" else 1e-6)
        np.testing.assert_allclose(result["squares"], squares, 1e-6)


def test_integral_without_squares():
    for size in SIZES:
        image = noise("r8", size)
        assert_same(run(chain("Integral"), image=image), cv2.integral(image))
