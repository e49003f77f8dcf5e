"""Trails against the closed form: the greatest of all earlier frames, each less its age."""

import numpy as np
import pytest

from support import assert_close, assert_same, from_unit, noise, open_graph, to_unit

SIZE = (67, 35)
TIMES = 5000 + np.array([0, 0.01, 0.05, 0.3, 0.31, 0.7, 0.75, 1.5])


def opaque(format, seed):
    image = noise(format, SIZE, seed)
    if image.ndim == 3:
        image[..., 3] = from_unit(np.ones(1), image.dtype)
    return image


def strongest(frames, duration):
    ages = TIMES[len(frames) - 1] - TIMES
    return np.max([to_unit(x) - age / duration for x, age in zip(frames, ages, strict=False)], 0)


@pytest.mark.parametrize("format", ["r8", "rgba8", "rgba32f", "r16", "rgba16f"])
def test_an_opaque_picture_fades_by_the_second(format):
    frames = []
    with open_graph("Trails") as graph:
        for seed, time in enumerate(TIMES):
            frames.append(opaque(format, seed))
            actual = graph(time=time, input=frames[-1], duration=0.8)["output"]
            assert_close(actual, from_unit(strongest(frames, 0.8), actual.dtype), 1)


@pytest.mark.parametrize("mode", ["lighten", "over"])
def test_a_silhouette_keeps_its_colour_and_loses_alpha(mode):
    alphas = []
    with open_graph("Trails") as graph:
        for seed, time in enumerate(TIMES):
            alphas.append(from_unit(noise("r32f", SIZE, seed) * 4 - 2.5, np.uint8))
            colors = np.where(alphas[-1][..., None] > 0, (90, 20, 40), (0, 255, 255))
            frame = np.uint8(np.dstack([colors, alphas[-1]]))
            actual = graph(time=time, input=frame, mode=mode)["output"]
            assert_close(actual[..., 3], from_unit(strongest(alphas, 1), np.uint8), 1)
            assert (actual[actual[..., 3] > 0, :3] == (90, 20, 40)).all()


def test_a_cut_out_lies_over_its_trail_or_lightens_it():
    red, clear = np.uint8([[[255, 0, 0, 255]]]), np.zeros((1, 1, 4), np.uint8)
    for mode, expected in ("over", [0, 0, 255, 255]), ("lighten", [102, 0, 255, 255]):
        with open_graph("Trails") as graph:
            graph(time=0, input=red, mode=mode)
            graph(time=0.6, input=clear)
            assert graph(time=0.6, input=red[..., [2, 1, 0, 3]])["output"].tolist() == [[expected]]


@pytest.mark.parametrize("rate", [1, 30, 240])
def test_it_is_exactly_nothing_after_its_duration_at_any_rate(rate):
    first = np.float32([[[1, 1, 1, 1], [1e30, 0.5, 0, 1], [0.2, 0.3, 0.4, 1]]])
    after = np.float32([[[0, 0, 0, 1], [0, 0, 0, 1], [np.nan, 1, 1, 0]]])
    with open_graph("Trails") as graph:
        graph(time=0, input=first, duration=2)
        frames = [graph(time=(i + 1) / rate, input=after)["output"].copy() for i in range(2 * rate)]
    halfway = np.float32([[[0.5, 0.5, 0.5, 1], [0.5, 0, 0, 1], [0.2, 0.3, 0.4, 0.5]]])
    assert_close(frames[rate - 1], halfway)
    assert_same(frames[-1], np.float32([[[0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 0]]]))


@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf])
def test_it_outlasts_a_frame_that_is_not_finite(wild):
    image = opaque("rgba32f", 0)
    black = image * np.float32([0, 0, 0, 1])
    with open_graph("Trails") as graph:
        graph(time=0, input=image)
        assert np.isfinite(graph(time=0.01, input=np.full_like(image, wild))["output"]).all()
        actual = graph(time=0.02, input=black)["output"]
        assert_close(actual, np.maximum(image - np.float32(0.02), black), atol=0.011)
        assert_same(graph(time=1.02, input=black)["output"], black)


def test_only_a_new_frame_fades_it_and_reset_clears_it():
    white, black = np.full((1, 1), 255, np.uint8), np.zeros((1, 1), np.uint8)
    with open_graph("Trails") as graph:
        graph(time=10, input=white)
        assert graph(time=10.2, input=black)["output"] == 204
        assert graph(time=10.4, duration=0.5)["output"] == 153
        assert graph(time=3, input=black)["output"] == 153  # after a seek
        assert graph(time=3, input=black, reset=True)["output"] == 0
        graph(time=3, input=white, duration=0)
        assert graph(time=3, input=black)["output"] == 0
