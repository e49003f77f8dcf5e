"""Nodes that mix pixels weight colour by alpha. The oracles are OpenCV on premultiplied floats."""

import cv2
import numpy as np
import pytest

import pinhole
from support import (
    COLOR,
    assert_close,
    assert_same,
    chain,
    command,
    from_unit,
    noise,
    open_graph,
    run,
    to_unit,
)

SIZE = (67, 35)
# In 32nds of a pixel, which every version of OpenCV resolves.
MOVE = np.float32([[1, 0.125, 1.5], [-0.0625, 1, 0.25], [0, 0, 1]])
BACK = {"matrix": MOVE, "inverse": True}
FLOW = np.floor(noise("rg32f", SIZE, 1) * 64) / 32 - 1
GRID = np.float32(np.indices(SIZE[::-1])[::-1].transpose(1, 2, 0))
SQUARE = np.ones((3, 3), np.uint8)
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
TENT = np.float32([[1, 2, 3, 1, 1]]) / 8


def warp(flag):
    return lambda x: cv2.warpAffine(x, MOVE[:2], SIZE, flags=flag | cv2.WARP_INVERSE_MAP)


def resize(interpolation, flag, size):
    values = {"interpolation": interpolation, "size": size}
    return "Resize", values, lambda x: cv2.resize(x, size, interpolation=flag)


def median(radius):
    def oracle(x):
        padded = np.pad(x, [(radius, radius)] * 2 + [(0, 0)], "edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * radius + 1,) * 2, (0, 1))
        return np.median(windows, (3, 4))

    return "MedianBlur", {"radius": radius}, oracle


def undistort(x):
    camera = np.array([[67, 0, 33], [0, 67, 17], [0, 0, 1.0]])
    lens = np.array([0.3, 0, 0, 0])
    maps = cv2.initUndistortRectifyMap(camera, lens, None, camera, SIZE, cv2.CV_32F)
    return cv2.remap(x, *maps, cv2.INTER_LINEAR)


# Each is a node, its values, and what it does to premultiplied pixels.
MIXERS = {
    "box": ("Blur", {"radius": 2, "border": "zero"}, lambda x: cv2.blur(x, (5, 5), borderType=0)),
    "wide box": ("Blur", {"radius": 9}, lambda x: cv2.blur(x, (19, 19))),
    "gauss": ("GaussianBlur", {"radius": 6}, lambda x: cv2.GaussianBlur(x, (13, 13), 2)),
    "median": median(2),
    "wide median": median(3),
    "dilate": ("Dilate", {}, lambda x: cv2.dilate(x, SQUARE)),
    "erode": ("Erode", {"shape": "cross"}, lambda x: cv2.erode(x, CROSS)),
    "close": (
        "Morphology",
        {"operation": "close", "radius": 1},
        lambda x: cv2.morphologyEx(x, cv2.MORPH_CLOSE, SQUARE),
    ),
    "linear": resize("linear", cv2.INTER_LINEAR, (90, 50)),
    "cubic": resize("cubic", cv2.INTER_CUBIC, (90, 50)),
    "area": resize("area", cv2.INTER_AREA, (31, 17)),
    "down": ("PyramidDown", {}, cv2.pyrDown),
    "up": ("PyramidUp", {}, cv2.pyrUp),
    "affine": ("WarpAffine", BACK | {"interpolation": "cubic"}, warp(cv2.INTER_CUBIC)),
    "perspective": ("WarpPerspective", BACK, warp(cv2.INTER_LINEAR)),
    "remap": ("Remap", {"map": GRID + FLOW}, lambda x: cv2.remap(x, GRID + FLOW, None, 1)),
    "undistort": ("Undistort", {"distortion": [0.3, 0, 0, 0]}, undistort),
    "displace": (
        "Displace",
        {"flow": -FLOW, "border": "zero"},
        lambda x: cv2.remap(x, GRID + FLOW, None, cv2.INTER_LINEAR),
    ),
}
# These keep the input's alpha. The number is what they multiply a flat colour by.
KEEPERS = {
    "bilateral": ("Bilateral", {"sigma_color": 1}, 1),
    "unsharp": ("UnsharpMask", {}, 1),
    "sharpen": ("Filter2D", {}, 1),
    "shift": ("Filter2D", {"weights": [0, 0, 0, 1, 0, 0, 0, 0, 0]}, 1),
    "zero sum": ("Filter2D", {"weights": [-1, -1, -1, -1, 8, -1, -1, -1, -1]}, 0),
    "sobel": ("Sobel", {}, 0),
    "laplacian": ("Laplacian", {}, 0),
}
LAYERS = {"RunningAverage", "FrameDifference", "AddWeighted"}
# test_layers.py and test_looks.py give these cut-outs.
LAYERS |= {"Composite", "Tile", "Bloom", "GuidedFilter"}
# The other formats differ only in code that these share with the rest.
CASES = [(name, "rgba8") for name in MIXERS] + [
    *(("gauss", format) for format in COLOR[1:]),
    ("wide median", "rgba16"),
    *((name, "rgba32f") for name in ("linear", "cubic", "down", "dilate")),
]


def cut_out(format, color=None, hidden=(0, 0, 0)):
    """Opaque, clear, faint and anything, in bands that are wider than most filters."""
    image = noise(format, SIZE)
    values = to_unit(image)
    values[..., :3] = values[..., :3] if color is None else color
    values[:, :36, 3] = 1
    values[:, 36:48, 3] = 0
    values[:, 48:57, 3] = np.ceil(values[:, 48:57, 3] * 3) / 255
    values[20:, 20:24, 3] = 0
    values[values[..., 3] == 0, :3] = hidden
    return from_unit(values, image.dtype)


def opaque(format):
    image = noise(format, SIZE)
    image[..., 3] = from_unit(np.ones(1), image.dtype)
    return image


def premultiplied(image):
    values = to_unit(image)
    values[..., :3] = np.where(values[..., 3:] == 0, 0, values[..., :3] * values[..., 3:])
    return values


def test_every_node_that_mixes_pixels_has_the_pin():
    wanted = {node for node, *_ in [*MIXERS.values(), *KEEPERS.values()]} | LAYERS
    for name in wanted:
        with open_graph(name) as graph:
            pins = [pin for pin in graph.inputs if pin not in ("apply", "reset")]
        assert pins[-1] == "weight_by_alpha"
    # A new node of these kinds either belongs in a table above, or mixes no colour with alpha.
    nodes = pinhole.Context().nodes.items()
    assert {name for name, node in nodes if node.category in ("Filter", "Geometry")} - wanted == {
        *("AdaptiveThreshold", "Canny", "DistanceTransform", "Integral", "Otsu"),
        *("Crop", "Flip", "GetPerspectiveTransform", "Insert", "RotateStep"),
    }


@pytest.mark.parametrize(("name", "format"), CASES)
def test_mixing_is_that_of_premultiplied_colour(name, format):
    node, values, oracle = MIXERS[name]
    hidden = np.nan if format.endswith("f") else 1
    for image in cut_out(format, hidden=hidden), opaque(format):
        actual = run(node, input=image, **values)
        expected = np.float64(oracle(np.float32(premultiplied(image))))
        alpha = expected[..., 3:]
        assert_close(actual[..., 3:], from_unit(alpha, image.dtype), 1, 1e-4)
        # Colour, not its product with alpha, wherever there is anything to see.
        seen = alpha[..., 0] > 0.6 / 255
        color = from_unit(expected[seen][:, :3] / alpha[seen], image.dtype)
        levels = 2 if name == "close" else 1  # which is two filters, with 8 bits between them
        assert_close(actual[seen][:, :3], color, levels, 2e-3 if name == "cubic" else 1e-4)
        assert np.isfinite(actual).all()


@pytest.mark.parametrize("name", MIXERS)
def test_a_cut_out_of_one_colour_keeps_it_however_faint(name):
    node, values, _ = MIXERS[name]
    for color, levels in ((255, 255, 255), 0), ((200, 60, 30), 1):
        result = run(node, input=cut_out("rgba8", np.divide(color, 255), (0, 1, 0)), **values)
        seen = result[result[..., 3] > 0]
        assert_close(seen[:, :3], np.uint8([color] * len(seen)), levels)
        assert seen[:, 3].min() < 4


@pytest.mark.parametrize(
    ("node", "values"),
    [
        ("Resize", {"size": (3, 3)}),
        ("Resize", {"size": (3, 3), "interpolation": "area"}),
        ("WarpAffine", {"matrix": [1, 0, 0.5, 0, 1, 0, 0, 0, 1], "interpolation": "cubic"}),
        ("GaussianBlur", {"sigma": 64, "radius": 4, "border": "wrap"}),
    ],
)
def test_white_on_clear_has_no_grey_fringe(node, values):
    image = np.zeros((8, 8, 4), np.uint8)
    image[:, :4] = 255
    result = run(node, input=image, **values)
    assert (result[result[..., 3] > 0, :3] == 255).all()
    assert abs(result[..., 3] - 127.5).min() < (15 if node == "GaussianBlur" else 1)


def test_an_opaque_picture_fades_into_a_clear_border():
    white = np.full((4, 4, 4), 255, np.uint8)
    result = run("WarpPerspective", input=white, matrix=[1, 0, 0.5, 0, 1, 0, 0, 0, 1])
    assert result[0, :2].tolist() == [[255, 255, 255, 128], [255, 255, 255, 255]]


@pytest.mark.parametrize("name", [*MIXERS, *KEEPERS])
def test_opaque_pictures_have_the_pixels_of_plain_arithmetic(name):
    node, values, _ = (MIXERS | KEEPERS)[name]
    values = values | ({"border": "zero"} if name in KEEPERS else {})
    weighted, plain = (
        run(node, input=opaque("rgba8"), weight_by_alpha=is_on, **values) for is_on in (True, False)
    )
    # Where a clear border mixes in, the result is not opaque. Cubic can overshoot there.
    inside = plain[..., 3] == plain[..., 3].max()
    inside = cv2.erode(np.uint8(inside), np.ones((7, 7)), borderValue=0) > 0
    assert inside.mean() > 0.5
    assert_same(weighted[inside], plain[inside])


@pytest.mark.parametrize(
    ("name", "format"),
    [*((name, "rgba8") for name in KEEPERS), ("sharpen", "rgba32f"), ("laplacian", "rgba32f")],
)
def test_filters_that_keep_alpha_see_no_edge_in_a_cut_out_of_one_colour(name, format):
    node, values, gain = KEEPERS[name]
    color = np.array([200, 60, 30]) / 255
    image = cut_out(format, color, np.nan if format == "rgba32f" else (0, 1, 0))
    result = to_unit(run(node, input=image, **values))
    assert_close(result[..., 3], to_unit(image)[..., 3])
    seen = result[image[..., 3] > 0, :3]
    assert abs(seen - gain * color).max() < (1.01 / 255 if name == "unsharp" else 1e-5)


@pytest.mark.parametrize("name", KEEPERS)
def test_filters_that_keep_alpha_work_fully_on_an_evenly_translucent_picture(name):
    node, values, _ = KEEPERS[name]
    image = opaque("rgba8")
    expected = run(node, input=image, **values)[..., :3]
    image[..., 3] = 40
    assert_close(run(node, input=image, **values)[..., :3], expected, 1)


def test_filter_2d_and_bilateral_take_the_mean_of_what_is_visible():
    image = cut_out("rgba8", hidden=1)
    seen = image[..., 3] > 0
    disc = np.float32(np.hypot(*np.mgrid[-2:3, -2:3]) <= 2)
    flat = {"radius": 2, "sigma_color": 1e4, "sigma_space": 1e4}
    for node, values, kernel in ("Filter2D", {"kernel": TENT}, TENT), ("Bilateral", flat, disc):
        sums = cv2.filter2D(premultiplied(image), -1, kernel)[seen]
        actual = run(node, input=image, **values)[seen]
        assert_close(actual[:, :3], from_unit(sums[:, :3] / sums[:, 3:], np.uint8), 1)


def test_a_running_average_is_that_of_premultiplied_frames():
    frames = [np.roll(cut_out("rgba8", hidden=1), 7 * step, 1) for step in range(4)]
    average = premultiplied(frames[0])
    with open_graph("RunningAverage") as graph:
        for frame in frames:
            cv2.accumulateWeighted(premultiplied(frame), average, 0.3)
            actual = graph(input=frame, weight=0.3)["output"]
            seen = average[..., 3] > 0
            expected = average[seen]
            expected[:, :3] /= expected[:, 3:]
            assert_close(actual[seen], from_unit(expected, np.uint8), 1)


def test_frame_difference_compares_what_appears_with_black():
    with open_graph("FrameDifference") as graph:
        graph(input=np.uint8([[[0, 255, 0, 0], [100, 0, 0, 40]]]))
        result = graph(input=np.uint8([[[9, 9, 9, 255], [30, 0, 0, 40]]]))["output"]
    assert result.tolist() == [[[9, 9, 9, 255], [70, 0, 0, 40]]]


def test_a_clear_layer_changes_nothing_and_an_equal_one_counts_fully():
    lower = np.uint8([[[100, 60, 20, 255], [100, 60, 20, 40]]])
    upper = np.uint8([[[0, 255, 0, 0], [20, 20, 20, 40]]])
    for weight, weight2 in (0.5, 0.5), (1, 1), (1, -1), (0, 1), (2, -1):
        result = run("AddWeighted", input=lower, input2=upper, weight=weight, weight2=weight2)
        assert_same(result[0, 0], lower[0, 0])
        assert_same(result[0, 1, :3], np.uint8(weight * np.array([100, 60, 20]) + weight2 * 20))
    assert_same(run("Blend", input=lower, input2=upper)[0, 0], lower[0, 0])
    assert run("Blend", input=upper, input2=lower)[0, 0].tolist() == [100, 60, 20, 128]


def test_fusion_changes_no_pixel():
    graph = chain("Invert", "GaussianBlur", "Invert", "Resize", "Invert")
    with open_graph(graph) as fused, open_graph(graph, fuse=False) as apart:
        assert_same(*(each(image=cut_out("rgba8"))["output"] for each in (fused, apart)))
        assert fused.stats["passes"] < apart.stats["passes"]


def test_a_stencil_that_mixes_alpha_needs_only_the_pin(tmp_path):
    command("new", "Soft", "--kind", "stencil", cwd=tmp_path)
    (tmp_path / "Soft/kernel.cl").write_text(
        "float4 pixel(Window input) { return (at(input, 0, 0) + at(input, 1, 0)) / 2; }"
    )
    with pinhole.Graph("Soft", pinhole.Context(node_folders=[tmp_path])) as graph:
        result = graph(input=np.uint8([[[255, 255, 255, 255], [0, 9, 0, 0]]]))["output"]
    assert result.tolist() == [[[255, 255, 255, 128]] * 2]
