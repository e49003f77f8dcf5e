"""Composite, Tile, Premultiply and Resize's fit, against OpenCV and formulas in NumPy."""

import cv2
import numpy as np
import pytest

from nodes.blends import BLENDS
from support import assert_close, assert_same, chain, from_unit, noise, open_graph, run, to_unit

SIZE, LAYER = (67, 35), (23, 31)
MODES = {
    **BLENDS,
    "subtract": lambda a, b: np.maximum(a - b, 0),
    "hard_light": lambda a, b: np.where(b <= 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "soft_light": lambda a, b: np.where(
        b <= 0.5,
        a - (1 - 2 * b) * a * (1 - a),
        a + (2 * b - 1) * (np.where(a <= 0.25, 16 * a**3 - 12 * a**2 + 4 * a, a**0.5) - a),
    ),
}


def premultiplied(image):
    values = to_unit(image)
    values[..., :3] = np.where(values[..., 3:] == 0, 0, values[..., :3] * values[..., 3:])
    return values


def cut_out(size, seed=0):
    """Floats that are opaque, translucent, and clear with NaN behind."""
    image = noise("rgba32f", size, seed)
    image[..., 3] = np.clip(image[..., 3] * 2 - 0.5, 0, 1)
    image[image[..., 3] == 0, :3] = np.nan
    return image


def over(lower, upper):
    """Of premultiplied pictures."""
    return upper + lower * (1 - upper[..., 3:])


def placed(picture, corner, size=SIZE):
    """On a clear canvas, which it may stick out of."""
    move = np.float64([[1, 0, corner[0]], [0, 1, corner[1]]])
    return cv2.warpAffine(picture, move, size, flags=cv2.INTER_NEAREST)


@pytest.fixture(scope="module")
def composite():
    """Takes floats, and gives them premultiplied."""
    usual = {"fit": "none", "anchor": 0, "position": 0, "scale": 1, "angle": 0, "opacity": 1}
    with open_graph("Composite") as graph:
        yield lambda lower, upper, **values: premultiplied(
            graph(input=lower, input2=upper, **usual | {"mode": "normal"} | values)["output"]
        )


@pytest.mark.parametrize("mode", MODES)
def test_composite_blends_with_alpha_on_both_layers(composite, mode):
    lower, upper = cut_out(SIZE), cut_out(SIZE, 1)
    below, above = premultiplied(lower), premultiplied(upper) * 0.75
    expected = over(below, above)
    both = MODES[mode](*(np.nan_to_num(np.float64(each[..., :3])) for each in (lower, upper)))
    expected[..., :3] += below[..., 3:] * (above[..., 3:] * both - above[..., :3])
    assert_close(composite(lower, upper, mode=mode, opacity=0.75), expected)


@pytest.mark.parametrize(
    ("values", "size", "corner"),
    [
        ({"fit": "stretch"}, SIZE, (0, 0)),
        ({"fit": "contain", "anchor": 0.5}, (26, 35), (20, 0)),
        ({"fit": "contain", "anchor": 1}, (26, 35), (41, 0)),
        ({"fit": "cover", "anchor": 0.5}, (67, 90), (0, -28)),
        ({"position": (-5, 9)}, LAYER, (-5, 9)),
        ({"anchor": 1, "scale": (2, 3)}, (46, 93), (21, -58)),
    ],
)
def test_composite_fits_and_places_the_layer(composite, values, size, corner):
    lower, upper = cut_out(SIZE), cut_out(LAYER, 1)
    expected = over(premultiplied(lower), placed(cv2.resize(premultiplied(upper), size), corner))
    assert_close(composite(lower, upper, **values), expected, atol=1e-4)


def test_composite_turns_clockwise_and_mirrors(composite):
    clear, upper = np.zeros((35, 67, 4), np.float32), cut_out(LAYER, 1)
    layer = premultiplied(upper)
    turned = composite(clear, upper, anchor=0.5, angle=90)
    assert_close(turned, placed(np.rot90(layer, -1).copy(), (18, 6)))
    mirrored = composite(clear, upper, anchor=0.5, scale=(-1, 1))
    assert_close(mirrored, placed(layer[:, ::-1].copy(), (22, 2)))

    matrix = cv2.getRotationMatrix2D((11, 15), -25, 0.8) + np.array([[0, 0, 25.5], [0, 0, 1]])
    expected = cv2.warpAffine(np.float32(layer), matrix, SIZE)
    inside = cv2.warpAffine(np.pad(np.ones((29, 21), np.float32), 1), matrix, SIZE) > 0.999
    values = {"anchor": 0.5, "angle": 25, "scale": 0.8, "position": (3.5, -1)}
    assert abs(composite(clear, upper, **values) - expected)[inside].max() < 0.04
    alpha = composite(clear, np.ones_like(upper), **values)[..., 3]
    assert alpha.sum() == pytest.approx(23 * 31 * 0.64, rel=0.005)
    assert ((alpha > 0.1) & (alpha < 0.9)).sum() > 50


def test_composite_averages_a_layer_that_shrinks(composite):
    upper = cut_out((67 * 6, 35 * 4))
    expected = cv2.resize(premultiplied(upper), SIZE, interpolation=cv2.INTER_AREA)
    assert_close(composite(cut_out(SIZE) * 0, upper, fit="stretch"), expected, atol=1e-4)


def test_composite_shows_nothing_of_a_layer_with_no_size_or_far_away(composite):
    lower = cut_out(SIZE)
    for values in {"scale": 0}, {"scale": (1e-30, 1)}, {"position": 1e6}, {"opacity": 0}:
        assert_close(composite(lower, cut_out(LAYER), **values), premultiplied(lower))


def test_composite_takes_the_size_of_the_layer_over_a_single_pixel(composite):
    color, upper = np.float32([[[0.2, 0.4, 0.6, 1]]]), cut_out(LAYER)
    assert_close(composite(color, upper), over(color, premultiplied(upper)))


def test_composite_stretches_a_mask_over_a_layer_of_bytes():
    lower, upper, mask = noise("r8", SIZE), noise("rgba8", SIZE, 1), noise("r8", (9, 7), 2)
    above = premultiplied(upper) * cv2.resize(to_unit(mask), SIZE)[..., None]
    expected = over(to_unit(cv2.cvtColor(lower, cv2.COLOR_GRAY2RGBA)), above)
    actual = run("Composite", input=lower, input2=upper, mask=mask)
    assert_close(actual, from_unit(expected, np.uint8), 1)


def test_composite_is_one_launch_with_the_pointwise_nodes_around_it():
    document = chain("Invert", ("Composite", {"position": (16, 0)}), "Invert")
    document["nodes"]["n1"]["link"]["input2"] = "image"
    image = noise("rgba8", SIZE)
    image[..., 3] = 255
    with open_graph(document) as graph:
        actual = graph(image=image)["output"]
        assert graph.stats["passes"] == 1
    image[:, 16:] = image[:, :-16] ^ np.uint8([255, 255, 255, 0])
    assert_same(actual, image)


def test_tile_sets_equal_pictures_side_by_side_untouched():
    a, b, c = (noise("rgba8", SIZE, seed) for seed in range(3))
    empty = np.zeros_like(a)
    with open_graph("Tile") as graph:
        square = graph(input=a, input2=b, input7=c)["output"]
        assert_same(square, np.vstack([np.hstack([a, b]), np.hstack([c, empty])]))
        assert_same(graph(columns=9)["output"], np.hstack([a, b, c]))
        assert_same(graph(columns=1)["output"], np.vstack([a, b, c]))
        assert graph(size=(0, 210))["output"].shape == (210, 134, 4)


@pytest.mark.parametrize("fit", ["stretch", "contain", "cover"])
def test_tile_fits_pictures_of_any_size_and_format(fit):
    wide, tall = cut_out((40, 10)), noise("r8", (15, 30))
    values = {"size": (63, 30), "gap": 3, "background": (0, 0, 1, 1), "fit": fit}
    actual = premultiplied(run("Tile", input=wide, input2=tall, **values))
    wide, tall = premultiplied(wide), to_unit(cv2.cvtColor(tall, cv2.COLOR_GRAY2RGBA))
    expected = np.tile(np.float64(values["background"]), (30, 63, 1))
    if fit == "contain":
        expected[11:19, :30], expected[:, 40:55] = cv2.resize(wide, (30, 8)), tall
    else:
        parts = (wide[:, 15:25], tall[7:22]) if fit == "cover" else (wide, tall)
        expected[:, :30], expected[:, 33:] = (cv2.resize(part, (30, 30)) for part in parts)
    assert_close(actual, expected, atol=1e-4)


def test_tile_with_no_room_for_its_pictures_is_all_background():
    pictures = {"input": cut_out((40, 10)), "input2": noise("r8", (15, 30))}
    assert (run("Tile", **pictures, gap=32768, background=(1, 1, 1, 1)) == 1).all()
    assert run("Tile", **pictures, size=(1, 1)).shape == (1, 1, 4)


@pytest.mark.parametrize(
    ("interpolation", "format", "flag"),
    [
        ("linear", "rgba8", cv2.INTER_LINEAR),
        ("cubic", "r32f", cv2.INTER_CUBIC),
        pytest.param("area", "r16", cv2.INTER_AREA, marks=pytest.mark.sweep),
        pytest.param("nearest", "rgba32f", cv2.INTER_NEAREST_EXACT, marks=pytest.mark.sweep),
    ],
)
def test_resize_adds_bars_or_crops(interpolation, format, flag):
    image = noise(format, SIZE)
    values = {"input": image, "interpolation": interpolation, "weight_by_alpha": False}
    for size, inner, crop in [
        ((21, 30), np.s_[9:20, :], np.s_[:, 21:46]),
        ((55, 13), np.s_[:, 15:40], np.s_[9:25, :]),
    ]:
        expected = from_unit(np.ones(size[::-1] + image.shape[2:]), image.dtype)
        expected[inner] = cv2.resize(image, expected[inner].shape[1::-1], interpolation=flag)
        bars = run("Resize", **values, size=size, fit="contain", background=(1, 1, 1, 1))
        assert_close(bars, expected, 1, 1e-4)
        cropped = run("Resize", **values, size=size, fit="cover")
        assert_close(cropped, cv2.resize(image[crop], size, interpolation=flag), 1, 1e-4)


def test_premultiply_and_its_inverse():
    image = noise("rgba8", SIZE)
    product = cv2.cvtColor(image, cv2.COLOR_RGBA2mRGBA)
    assert_close(run("Premultiply", input=image), product, 1)
    back = run("Premultiply", input=product, inverse=True)
    assert_close(back, cv2.cvtColor(product, cv2.COLOR_mRGBA2RGBA), 1)

    floats = cut_out(SIZE)
    product = run("Premultiply", input=floats)
    assert_close(product, np.float32(premultiplied(floats)))
    assert_close(run("Premultiply", input=product, inverse=True), np.nan_to_num(floats))
