"""HsvAdjust, ChannelMix, Bloom and GuidedFilter, against OpenCV and their papers in NumPy."""

import cv2
import numpy as np
import pytest

from support import assert_close, assert_same, from_unit, noise, open_graph, run, to_unit

SIZE = (67, 35)


@pytest.mark.parametrize("format", ["rgba8", "rgba32f", "rgba16"])
def test_hsv_adjust(format):
    image = noise(format, SIZE)
    assert_close(run("HsvAdjust", input=image), image, format == "rgba16")
    hue, purity, top = cv2.split(
        cv2.cvtColor(np.float32(to_unit(image)[..., :3]), cv2.COLOR_RGB2HSV)
    )
    for values, channels in [
        ({"hue": -0.25, "saturation": 1.5}, ((hue + 270) % 360, np.minimum(purity * 1.5, 1), top)),
        ({"hue": 4096.125, "value": 0.7}, ((hue + 45) % 360, purity, top * 0.7)),
        ({"hue": 0.6, "saturation": 0.4, "colorize": True}, (hue * 0 + 216, top * 0 + 0.4, top)),
    ]:
        expected = image.copy()
        colors = cv2.cvtColor(cv2.merge(channels), cv2.COLOR_HSV2RGB)
        expected[..., :3] = from_unit(colors, image.dtype)
        assert_close(run("HsvAdjust", input=image, **values), expected, 1)


@pytest.mark.parametrize("format", ["rgba8", "rgba32f", "rgba16"])
def test_channel_mix(format):
    image = noise(format, SIZE)
    assert_same(run("ChannelMix", input=image), image)
    matrix = np.random.default_rng(0).uniform(-0.4, 0.8, (4, 5))
    values = dict(zip(["red", "green", "blue", "alpha"], matrix[:, :4], strict=True))
    expected = from_unit(cv2.transform(to_unit(image), matrix), image.dtype)
    assert_close(run("ChannelMix", input=image, offset=matrix[:, 4], **values), expected, 1)


def test_channel_mix_keeps_nan_in_its_channel():
    image = np.float32([[[np.nan, 0.5, np.inf, 0]]])
    assert_same(run("ChannelMix", input=image), image)


def cell_means(image, side):
    """The last cells have fewer pixels."""
    for axis in 0, 1:
        parts = np.split(image, range(side, image.shape[axis], side), axis)
        image = np.stack([part.mean(axis) for part in parts], axis)
    return image


def enlarged(cells, side, size):
    return cv2.resize(cells, None, fx=side, fy=side)[: size[1], : size[0]]


def glow_of(colors, alpha, radius):
    share = np.clip((colors.max(2, keepdims=True) - 0.8) / 0.2, 0, 1)
    light = cell_means(colors * alpha * share, 4)
    blurs = [
        cv2.GaussianBlur(light, [2 * int(np.ceil(reach)) + 1] * 2, reach / 3, None, 0, 1)
        for reach in (radius / 4, radius / 16)
    ]
    return enlarged(np.mean(blurs, 0), 4, colors.shape[1::-1]).reshape(colors.shape)


@pytest.mark.parametrize("format", ["rgba8", "r32f", "rgba16"])
@pytest.mark.parametrize(("size", "radius"), [(SIZE, 22), ((1, 1), 22), ((131, 77), 200)])
def test_bloom_adds_two_blurs_of_what_is_bright(format, size, radius):
    image = noise(format, size)
    values = np.atleast_3d(to_unit(image))
    if image.ndim == 3:
        values[..., 3] = 1
        image = from_unit(values, image.dtype)
    tint = np.array([1, 0.5, 0.2]) if image.ndim == 3 else 0.299 + 0.587 * 0.5 + 0.114 * 0.2
    values[..., :3] += 0.3 * tint * glow_of(values[..., :3], 1, radius)
    actual = run("Bloom", input=image, radius=radius, amount=0.6, color=(1, 0.5, 0.2, 0.5))
    assert_close(actual, from_unit(values.reshape(image.shape), image.dtype), 1, 1e-4)


def test_bloom_shows_around_a_cut_out_and_takes_no_light_from_hidden_colour():
    image = np.zeros((35, 67, 4), np.uint8)
    image[:] = 0, 255, 0, 0
    image[10:20, 10:24] = 255, 0, 0, 128
    actual = run("Bloom", input=image, radius=20)
    assert (actual[actual[..., 3] > 0, 1:3] == 0).all()
    before, after = to_unit(image), to_unit(actual)
    added = after[..., 0] * after[..., 3] - before[..., 0] * before[..., 3]
    expected = 0.5 * glow_of(before[..., :3], before[..., 3:], 20)[..., 0]
    assert_close(added[:, 24:], expected[:, 24:], atol=0.005)
    assert added[15, 26] > 0.02
    assert_same(actual[:, 56:], image[:, 56:])


def box_mean(image, radius):
    def total(values):
        flat = values.reshape(*values.shape[:2], -1)
        sums = cv2.boxFilter(flat, -1, [2 * radius + 1] * 2, None, (-1, -1), False, 0)
        return sums.reshape(values.shape)

    return total(image) / total(np.ones_like(image))


def guided(mask, guide, radius, epsilon, subsample):
    size = guide.shape[1::-1]
    p, colors = cell_means(cv2.resize(mask, size), subsample), cell_means(guide, subsample)
    reach = radius // subsample
    mean, level = box_mean(colors, reach), box_mean(p, reach)
    spread = box_mean(colors[..., None] * colors[..., None, :], reach)
    spread += epsilon * np.eye(3) - mean[..., None] * mean[..., None, :]
    match = box_mean(colors * p[..., None], reach) - mean * level[..., None]
    slopes = np.linalg.solve(spread, match[..., None])[..., 0]
    fits = np.dstack([slopes, level - (slopes * mean).sum(2)])
    fits = enlarged(box_mean(fits, reach), subsample, size)
    return (fits[..., :3] * guide).sum(2) + fits[..., 3]


@pytest.mark.parametrize(
    ("size", "mask_size", "radius", "subsample"),
    [(SIZE, SIZE, 3, 1), (SIZE, (17, 9), 8, 4), (SIZE, (90, 20), 99, 3), ((1, 1), (1, 1), 4, 4)],
)
def test_guided_filter_follows_the_paper(size, mask_size, radius, subsample):
    mask, guide = noise("r32f", mask_size), noise("rgba8", size, 1)
    colors = to_unit(guide)[..., :3] * to_unit(guide)[..., 3:]
    expected = guided(np.float64(mask), colors, radius, 0.001, subsample)
    actual = run("GuidedFilter", input=mask, guide=guide, radius=radius, subsample=subsample)
    assert_close(actual, np.float32(expected), atol=2e-4)


def test_guided_filter_without_a_guide_is_exact_for_a_tiny_epsilon():
    image = cv2.GaussianBlur(noise("r32f", SIZE), None, 1)
    image[:, 30:] += 0.4
    for epsilon in 1e-6, 0.02:
        expected = guided(np.float64(image), np.dstack([np.float64(image)] * 3), 4, epsilon, 1)
        actual = run("GuidedFilter", input=image, radius=4, epsilon=epsilon, subsample=1)
        assert_close(actual, np.float32(expected), atol=2e-4)


def test_guided_filter_finds_an_outline_that_only_colour_shows():
    y, x = np.mgrid[:121, :161]
    truth = np.hypot(x - 80, y - 60) < 38 + 4 * np.sin(12 * np.arctan2(y - 60, x - 80))
    guide = np.uint8(np.where(truth[..., None], (200, 60, 90, 255), (40, 141, 90, 255)))
    mask = cv2.resize(np.float32(truth), (12, 9), interpolation=cv2.INTER_AREA)
    with open_graph("GuidedFilter") as graph:
        refined = graph(input=mask, guide=guide)["output"]
    assert ((cv2.resize(mask, (161, 121)) > 0.5) != truth).sum() > 400
    assert ((refined > 0.5) != truth).sum() < 20
