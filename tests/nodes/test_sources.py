"""Gradient against geometry in NumPy, and Noise against the properties that define it."""

import cv2
import numpy as np
import pytest

from support import assert_close, assert_same, from_unit, open_graph, run

SIZE, FIELD = (67, 35), (321, 243)
PLACES = np.arange(67) + 1j * np.arange(35)[:, None]


def ramp(**values):
    return np.float64(run("Gradient", size=SIZE, format="r32f", **values))


@pytest.mark.parametrize("angle", [0, 90, 30, -140])
def test_a_linear_gradient_reaches_from_corner_to_corner(angle):
    along = (PLACES * np.exp(-1j * np.radians(angle))).real
    assert_close(ramp(angle=angle), (along - along.min()) / np.ptp(along))


def test_round_gradients():
    assert_close(ramp(shape="radial"), abs(PLACES - (33 + 17j)) / abs(33 + 17j))
    offsets = PLACES - (0.25 * 66 + 0.1j * 34)
    near = ramp(shape="radial", center=(0.25, 0.1), length=0.5)
    assert_close(near, np.minimum(2 * abs(offsets) / abs(33 + 17j), 1))
    around = ramp(shape="angular", center=(0.25, 0.1), angle=40)
    assert_close(around, (np.angle(offsets, deg=True) - 40) % 360 / 360)


def test_what_follows_a_gradient():
    along = (PLACES.real / 66 - 0.5) / 0.3 + 0.25
    held = np.clip(along, 0, 1)
    assert_close(ramp(length=0.3, phase=0.25), held)
    assert_close(ramp(length=0.3, phase=0.25, smooth=True), 3 * held**2 - 2 * held**3)
    for phase in 0.25, 2**20 + 0.25:
        assert_close(ramp(length=0.3, phase=phase, extend="repeat"), along % 1)
        assert_close(ramp(length=0.3, phase=phase, extend="mirror"), 1 - abs(along % 2 - 1))
    assert_close(ramp(length=0, center=(0.3, 0)), np.float64(PLACES.real > 19.8))


def test_a_gradient_mixes_colours_by_their_alpha():
    share = np.linspace(0, 1, 256)[None, :, None]
    mixed = np.array([1, 0.5, 0, 1]) * (1 - share) + np.array([0, 0, 0.2, 0.2]) * share
    mixed[..., :3] /= mixed[..., 3:]
    actual = run("Gradient", size=(256, 1), color=(1, 0.5, 0, 1), color2=(0, 0, 1, 0.2))
    assert_close(actual, from_unit(mixed, np.uint8), 1)
    assert run("Gradient", size=(256, 1))[0, :, 0].tolist() == list(range(256))
    assert run("Gradient", size=(1, 1)).shape == (1, 1, 4)


def field(**values):
    return np.float64(run("Noise", **{"size": FIELD, "format": "r32f", "scale": 16} | values))


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def roughness_of(image):
    return abs(np.diff(image)).mean() / image.std()


def test_one_octave_of_clouds_is_gradient_noise():
    """Within a cell it must be Perlin's blend of four planes through the corners."""
    clouds = field(octaves=1) - 0.5
    y, x = np.mgrid[:17, :17].reshape(2, -1) / 16
    blend = np.polynomial.Polynomial([0, 0, 0, 10, -15, 6])
    planes = [
        blend(1 - abs(x - column)) * blend(1 - abs(y - row)) * offset
        for row, column in np.ndindex(2, 2)
        for offset in (x - column, y - row)
    ]
    for top, left in (0, 0), (32, 112), (208, 288):
        cell = clouds[top : top + 17, left : left + 17].ravel()
        assert cell.std() > 0.02
        assert np.linalg.lstsq(np.transpose(planes), cell)[1] < 1e-8


def test_one_octave_of_cells_is_the_distance_to_the_nearest_point():
    cells = field(pattern="cells", octaves=1, scale=40)
    pits = (cv2.erode(cells, np.ones((3, 3))) == cells) & (cells < 1 / 40)
    distance = cv2.distanceTransform(np.uint8(~pits), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    assert 40 <= pits.sum() <= 63
    assert abs(cells * 40 - np.minimum(distance, 40))[41:-41, 41:-41].max() < 1


def test_grain_is_even_and_unrelated_to_its_neighbours_and_its_past():
    grain = field(pattern="grain")
    assert abs(np.histogram(grain, 10, (0, 1))[0] / grain.size - 0.1).max() < 0.005
    others = np.roll(grain, 1, 0), np.roll(grain, 1, 1), field(pattern="grain", phase=0.001)
    assert all(abs(likeness(grain, other)) < 0.02 for other in others)


@pytest.mark.parametrize("pattern", ["clouds", "cells"])
def test_noise_repeats_moves_and_morphs(pattern):
    def made(**values):
        return field(pattern=pattern, **values)

    still = made()
    assert_same(made(), still)
    assert 0 <= still.min() < 0.25 and 0.7 < still.max() <= 1
    assert abs(likeness(still, made(seed=1))) < 0.2
    assert_close(made(lower=3, upper=-1), 3 - 4 * still)
    assert_close(made(offset=(21, -5))[:-5, 21:], still[5:, :-21])
    assert roughness_of(made(octaves=1)) < roughness_of(still) < roughness_of(made(roughness=0.9))
    for phase in 0, 1, -3, 4096:
        assert abs(made(phase=phase + 0.004) - made(phase=phase - 0.004)).max() < 0.02
    assert abs(likeness(still, made(phase=2))) < 0.2
    assert_close(made(loop=3, phase=0.9999), made(loop=3), atol=0.002)
    assert abs(likeness(made(loop=3), made(loop=3, phase=0.5))) < 0.3
    assert roughness_of(made(offset=1e9)) == pytest.approx(roughness_of(still), rel=0.2)


def test_noise_has_a_pattern_for_each_channel_and_is_made_once():
    with open_graph("Noise") as graph:
        colors = graph(size=FIELD, scale=16, colored=True)["output"].copy()
        launches = graph.stats["passes_run"]
        assert_same(graph()["output"], colors)
        assert graph.stats["passes_run"] == launches
    assert (colors[..., 3] == 255).all()
    assert_close(colors[..., 0], from_unit(field(), np.uint8), 1)
    assert abs(np.corrcoef(colors[..., :3].reshape(-1, 3).T) - np.eye(3)).max() < 0.2
    assert_close(field(format="rg32f"), colors[..., :2] / 255, atol=0.003)
