"""One pixel that is NaN or infinite spoils only what is near it, in this frame and later ones."""

import cv2
import numpy as np
import pytest

from support import assert_same, context, noise, open_graph, run

BAD = [np.nan, np.inf, -np.inf]
SIZE, SPOT = (192, 128), (90, 60)


def scene(shift=0):
    """Has detail at every scale, and moves to the right."""
    layers = [
        cv2.resize(noise("r32f", (n, n), n), (256, 256), interpolation=cv2.INTER_CUBIC)
        for n in (8, 24, 64)
    ]
    return np.mean(layers, 0)[: SIZE[1], 60 - shift :][:, : SIZE[0]].copy()


def spoiled(image, value):
    image = image.copy()
    image[SPOT[::-1]] = value
    return image


def is_far(x, y, reach):
    return np.maximum(abs(x - SPOT[0]), abs(y - SPOT[1])) > reach


def far_pixels(reach):
    return is_far(*np.indices(SIZE[::-1])[::-1], reach)


def test_dense_flow():
    with open_graph("FlowTvl1") as graph:
        clean = graph(input=scene(), input2=scene(5), preset="fast", from_last=True)[
            "output"
        ].copy()
        for value in [*BAD, 3e38]:
            for pair in (spoiled(scene(), value), scene(5)), (scene(), spoiled(scene(5), value)):
                flow = graph(input=pair[0], input2=pair[1])["output"]
                assert np.isfinite(flow).all()
                assert abs(flow - clean)[8:-8, 8:-8][far_pixels(12)[8:-8, 8:-8]].max() < 0.2


def test_sparse_flow():
    x, y = (np.indices((9, 6)).reshape(2, -1).T * 15 + 25).T
    points = [{"x": a, "y": b} for a, b in zip(x, y, strict=True)]
    with open_graph("SparseFlow") as graph:
        for value in BAD:
            for pair in (spoiled(scene(), value), scene(14)), (scene(), spoiled(scene(14), value)):
                ends = graph(input=pair[0], input2=pair[1], points=points)["points"]
                assert ends["status"].all()
                assert np.hypot(ends["x"] - x - 14, ends["y"] - y).max() < 0.1
        assert not graph(input2=scene() * np.nan)["points"]["status"].any()


def test_point_tracker():
    with open_graph("PointTracker") as graph:
        first = graph(input=scene(), max_count=40)["points"].copy()
        for frame, value in enumerate(BAD, 1):
            points = graph(input=spoiled(scene(2 * frame), value))["points"]
    inner = first[(abs(first["x"] - 90) < 75) & (abs(first["y"] - 64) < 50)]
    assert len(inner) > 15
    assert set(inner["id"]) <= set(points["id"])


def test_background():
    with open_graph("BackgroundMog2") as graph:
        graph(input=scene())
        for value in BAD:
            assert not graph(input=spoiled(scene(), value))["output"][far_pixels(0)].any()
        outputs = graph(input=scene())
    assert not outputs["output"].any()
    np.testing.assert_allclose(outputs["background"], scene(), atol=1e-5)


@pytest.mark.parametrize("node", ["Fast", "GoodFeatures", "Orb", "FindPeaks"])
def test_detectors(node):
    def far_points(image):
        points = graph(input=image, max_count=2000)["keypoints"]
        return sorted(points[is_far(points["x"], points["y"], 25)][["x", "y"]].tolist())

    image = np.float32(scene() > 0.5) / 2 + scene() / 2
    with open_graph(node) as graph:
        clean = far_points(image)
        assert len(clean) > 10
        for value in BAD:
            assert far_points(spoiled(image, value)) == clean


def test_dft():
    if "Dft" not in context().nodes:
        pytest.skip("needs VkFFT")
    with open_graph("Dft") as graph:
        expected = graph(input=spoiled(scene(), 0))["output"].copy()
        for value in BAD:
            assert_same(graph(input=spoiled(scene(), value))["output"], expected)


@pytest.mark.parametrize("node", ["Mean", "MinMaxLoc", "Histogram"])
def test_measures_pass_over_it(node):
    everywhere = np.ones(SIZE[::-1], np.uint8)
    with open_graph(node) as graph:
        expected = {
            name: np.array(value)
            for name, value in graph(input=scene(), mask=spoiled(everywhere, 0)).items()
        }
        for value in BAD:
            np.testing.assert_equal(graph(input=spoiled(scene(), value), mask=everywhere), expected)


def test_mean_passes_over_a_pixel_with_one_bad_channel():
    image = np.float32([[[np.nan, 1, 1, 1], [1, 1, 1, np.inf], [0.25, 0.5, 0.75, 1]]])
    assert list(run("Mean", input=image)["mean"]) == [0.25, 0.5, 0.75, 1]


def test_a_trail_goes_on_after_a_place_that_is_no_number():
    canvas = np.zeros((35, 67), np.uint8)
    with open_graph("DrawTracks") as graph:
        for x in 5, 15, *BAD, 45, 55:
            drawn = graph(input=canvas, tracks=[{"x": x, "y": 9, "id": 1}], radius=0)["output"]
    assert np.flatnonzero(drawn[9]).tolist() == [*range(4, 17), *range(44, 57)]
