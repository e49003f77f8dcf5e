"""The Filter nodes against OpenCV. Those of the Core are in test_core_nodes.py too."""

import itertools

import cv2
import numpy as np
import pytest

from nodes.test_core_nodes import (
    FILTERED,
    SHAPES,
    filtered,
    in_opencv,
    is_opaque,
    run_on_data,
    with_alpha_of,
)
from support import (
    ALL_FORMATS,
    BORDERS,
    COLOR,
    GREY,
    ROOT,
    SIZES,
    assert_close,
    assert_same,
    data_file,
    from_unit,
    noise,
    open_graph,
    run,
    to_unit,
    top_of,
)


def photo():
    return cv2.imread(str(data_file("photos/coffee.png")), cv2.IMREAD_GRAYSCALE)


@pytest.mark.parametrize("format", ["r8", "rgba8"])
def test_boxes_have_one_plan_for_every_radius(format):
    image = noise(format, (531, 150))
    # Sparse, or the extreme of a large window would be the same everywhere.
    spots = np.where(noise("r32f", (531, 150), 1).T > 0.999, image.T, 0).T.copy()
    blur, erode, dilate = open_graph("Blur"), open_graph("Erode"), open_graph("Dilate")
    for graph in blur, erode, dilate:
        graph(input=image, weight_by_alpha=is_opaque(image))
    for radius in [*range(18), 50, 67, 68, 69, 255]:
        square = np.ones((2 * radius + 1,) * 2, np.uint8)
        assert_close(blur(input=image, radius=radius)["output"], cv2.blur(image, square.shape), 1)
        assert_same(erode(input=~spots, radius=radius)["output"], cv2.erode(~spots, square))
        assert_same(dilate(input=spots, radius=radius)["output"], cv2.dilate(spots, square))
    assert blur.stats["plans"] == erode.stats["plans"] == dilate.stats["plans"] == 1


def test_blur_keeps_an_infinity_within_its_windows():
    image = np.zeros((100, 100), np.float32)
    image[50, 50] = np.inf
    assert np.count_nonzero(run("Blur", input=image, radius=10)) == 21 * 21


def median(image, radius, border="replicate"):
    padded = cv2.copyMakeBorder(in_opencv(image), *[radius] * 4, BORDERS[border])
    side = 2 * radius + 1
    windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), (0, 1))
    return np.sort(windows.reshape(*image.shape, -1))[..., side * side // 2].astype(image.dtype)


@pytest.mark.parametrize("format", FILTERED)
def test_median_blur(format):
    for size in SIZES:
        image = noise(format, size)
        image -= 0.5 if image.dtype.kind == "f" else 0
        cases = [(1, "replicate"), (2, "replicate")]
        if size != SIZES[-1]:
            cases += [(0, "zero"), (5, "wrap"), (10, "reflect"), *((3, name) for name in BORDERS)]
        for radius, border in cases:
            result = run_on_data("MedianBlur", input=image, radius=radius, border=border)
            assert_same(result, median(image, radius, border))


def test_median_blur_has_opencvs_defaults():
    image = noise("r8", SIZES[-1])
    for radius in 1, 2, 4:
        result = run_on_data("MedianBlur", input=image, radius=radius)
        assert_same(result, cv2.medianBlur(image, 2 * radius + 1))


def test_the_median_network_is_right_for_all_zeros_and_ones():
    """That proves it for any values. It sorts columns first, so only their counts matter."""
    counts = np.array(list(itertools.product(range(6), repeat=5))).reshape(-1, 1, 180)
    image = np.uint8(np.arange(5)[:, None] < counts).reshape(-1, 180) * 255
    assert_same(run_on_data("MedianBlur", input=image, radius=2), cv2.medianBlur(image, 5))


def bilateral(image, radius, sigma_color, sigma_space):
    """In doubles, since OpenCV interpolates its weights for floats, and takes no 16 bits."""
    centre = np.atleast_3d(to_unit(image))
    padded = np.atleast_3d(cv2.copyMakeBorder(centre, *[radius] * 4, cv2.BORDER_REFLECT_101))
    total = weights = 0
    for y, x in np.ndindex(2 * radius + 1, 2 * radius + 1):
        if (space := np.hypot(x - radius, y - radius)) <= radius:
            neighbour = padded[y : y + image.shape[0], x : x + image.shape[1]]
            color = abs(neighbour - centre)[..., :3].sum(2, keepdims=True)
            weight = np.exp(-0.5 * ((color / sigma_color) ** 2 + (space / sigma_space) ** 2))
            total, weights = total + weight * neighbour, weights + weight
    return with_alpha_of(image, from_unit(total / weights, image.dtype).reshape(image.shape))


@pytest.mark.parametrize("format", GREY + COLOR)
def test_bilateral(format):
    for size, radius in zip([*SIZES, (67, 35)], [3, 10, 2, 0], strict=True):
        image = noise(format, size)
        result = run_on_data(
            "Bilateral", input=image, radius=radius, sigma_color=0.4, sigma_space=4
        )
        assert_close(result, bilateral(image, radius, 0.4, 4), 1)


def test_bilateral_is_opencvs():
    image = run("TestScene", size=(320, 180))
    expected = cv2.bilateralFilter(image[..., :3].copy(), 9, 0.15 * 255, 3)
    assert_close(run_on_data("Bilateral", input=image)[..., :3], expected, 1)


def assert_derivative(result, image, expected, gain):
    """`gain` is the sum of the weights' sizes, by which the rounding of a float grows."""
    assert result.dtype.kind == "f"
    expected = with_alpha_of(to_unit(image), expected).astype(result.dtype)
    assert_close(result, expected, atol=3e-7 * gain)


@pytest.mark.parametrize("format", GREY + COLOR)
def test_sobel(format):
    for size in SIZES:
        image = noise(format, size)
        unit = to_unit(image)
        for side, radius in (3, 1), (5, 2), (7, 3), (cv2.FILTER_SCHARR, 1):
            scharr = side == cv2.FILTER_SCHARR
            results = {
                name: cv2.Sobel(unit, -1, name.count("x"), name.count("y"), ksize=side)
                for name in ["x", "y"] + ([] if scharr or size == SIZES[-1] else ["xx", "xy", "yy"])
            }
            results["magnitude"] = np.hypot(results["x"], results["y"])
            for name, expected in results.items():
                values = {"derivative": name, "radius": radius, "scharr": scharr}
                result = run_on_data("Sobel", input=image, scale=0.5, offset=0.25, **values)
                assert_derivative(result, image, expected / 2 + 0.25, 16**radius)


@pytest.mark.parametrize("format", GREY + COLOR)
def test_laplacian(format):
    for size in SIZES:
        image = noise(format, size)
        for side, border in (1, "reflect_101"), (3, "zero"), (5, "replicate"), (7, "reflect"):
            radius = max(side // 2, 1)
            # OpenCV's Laplacian has single-precision weights, which hold these exactly.
            expected = cv2.Laplacian(to_unit(image), -1, ksize=side, borderType=BORDERS[border])
            result = run_on_data(
                "Laplacian", input=image, radius=radius, diagonal=side == 3, border=border
            )
            assert_derivative(result, image, expected, 16**radius)


@pytest.mark.parametrize("format", FILTERED)
def test_filter_2d(format):
    random = np.random.default_rng(0)
    for size in SIZES:
        image = noise(format, size)
        shapes = [(3, 3), (1, 1), (4, 7), (9, 2), (3, 3)]
        for shape, border in zip(shapes, BORDERS, strict=True):
            kernel = np.float32(random.normal(1, 2, shape) / np.prod(shape))
            expected = filtered(
                image, 4, border, lambda x, k=kernel: cv2.filter2D(x, -1, k) / 2 + 0.125
            )
            given = {"weights" if shape == (3, 3) else "kernel": kernel}
            result = run_on_data(
                "Filter2D", input=image, border=border, scale=0.5, offset=0.125, **given
            )
            assert_close(result, with_alpha_of(image, expected), 1)


@pytest.mark.parametrize("format", GREY + COLOR)
def test_unsharp_mask(format):
    def sharpen(x):
        return x + 1.5 * (x - cv2.GaussianBlur(x, (9, 9), 1.2))

    for size in SIZES:
        image = noise(format, size)
        expected = with_alpha_of(image, filtered(image, 4, "reflect_101", sharpen))
        assert_close(
            run_on_data("UnsharpMask", input=image, sigma=1.2, radius=4, amount=1.5), expected, 1
        )


def test_unsharp_mask_leaves_faint_detail():
    image = noise("r8", (67, 35)) // 32 + 100
    image[17, 33] = 160
    changed = run_on_data("UnsharpMask", input=image, threshold=0.05) != image
    assert np.argwhere(changed).tolist() == [[17, 33]]


@pytest.mark.parametrize("format", GREY)
@pytest.mark.parametrize("method", ["mean", "gaussian"])
def test_adaptive_threshold(method, format):
    for size, radius in itertools.product(SIZES, [1, 7, 40]):
        image = noise(format, size)
        side, top = 2 * radius + 1, top_of(image.dtype)
        weights = cv2.getGaussianKernel(side, 0.3 * radius + 0.5 if method == "gaussian" else 1e9)
        average = cv2.sepFilter2D(to_unit(image), -1, weights, weights, borderType=1)
        excess = to_unit(image) - average + 0.03
        # The average is rounded to a level, which decides for the pixels that close to it.
        clear = abs(excess) > (1 / top if top > 1 else 1e-5)
        for mode, expected in ("binary", excess > 0), ("binary_inverted", excess <= 0):
            values = {"radius": radius, "method": method, "mode": mode}
            result = run("AdaptiveThreshold", input=image, offset=0.03, **values)
            assert_same(result[clear], from_unit(expected * 1.0, image.dtype)[clear])


@pytest.mark.parametrize(("method", "code"), [("mean", 0), ("gaussian", 1)])
def test_adaptive_threshold_is_opencvs(method, code):
    expected = cv2.adaptiveThreshold(photo(), 255, code, cv2.THRESH_BINARY, 15, 5)
    result = run("AdaptiveThreshold", input=photo(), method=method, offset=5 / 255)
    # An average within 1/500 of half a level may round the other way.
    assert (result != expected).mean() < 1e-4


OPERATIONS = {
    "open": cv2.MORPH_OPEN,
    "close": cv2.MORPH_CLOSE,
    "gradient": cv2.MORPH_GRADIENT,
    "top_hat": cv2.MORPH_TOPHAT,
    "black_hat": cv2.MORPH_BLACKHAT,
}


def check_morphology(image, operation, shape, radius, iterations=1):
    element = cv2.getStructuringElement(SHAPES[shape], (2 * radius + 1,) * 2)
    code = OPERATIONS[operation]
    expected = cv2.morphologyEx(in_opencv(image), code, element, iterations=iterations)
    if operation not in ("open", "close"):
        expected = with_alpha_of(image, expected)
    values = {"operation": operation, "shape": shape, "radius": radius, "iterations": iterations}
    assert_same(run_on_data("Morphology", input=image, **values), expected.astype(image.dtype))


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_morphology_formats(format):
    for size in SIZES:
        check_morphology(noise(format, size), "top_hat", "rect", 2)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_morphology_operations(operation):
    for size in SIZES:
        check_morphology(noise("r8", size), operation, "rect", 5)
        check_morphology(noise("r8", size), operation, "ellipse", 2, iterations=2)


@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_canny(norm):
    for size in SIZES:
        rough = noise("r8", size)
        for image, low, high in [
            (rough, 200, 700),
            (rough // 64 * 3, 0, 24),
            (cv2.GaussianBlur(rough, None, 2), 51, 17),
        ]:
            result = run("Canny", input=image, low=low / 255, high=high / 255, norm=norm)
            assert_same(result, cv2.Canny(image, low, high, L2gradient=norm == "l2"))


def test_canny_on_a_photograph():
    assert_same(run("Canny", input=photo()), cv2.Canny(photo(), 51, 153))


@pytest.mark.parametrize("format", ["r16", "r32f"])
def test_canny_in_finer_formats(format):
    for size in SIZES:
        levels = noise("r8", size)
        image = np.uint16(levels) * 257 if format == "r16" else np.float32(levels) / 256
        top = 255 if format == "r16" else 256
        result = run("Canny", input=image, low=200.5 / top, high=700.5 / top)
        wrong = (result != cv2.Canny(levels, 200, 700)).mean()
        # 16-bit levels are rounded as floats, which breaks the ties between equal neighbours.
        assert wrong <= (0.005 if format == "r16" else 0)


def test_canny_follows_a_weak_edge_along_a_spiral_that_fills_the_image():
    y, x = np.mgrid[-479:480, -641:642] * np.array([1, 479 / 641])[:, None, None]
    radius, turn = np.hypot(x, y), np.arctan2(y, x) / (2 * np.pi)
    # A sawtooth: its one steep side is a single line, from the middle to the image's rim.
    winding = radius / 12 - turn
    image = np.uint8(100 + 24 * (winding % 1) * ((winding > 1) & (winding < 39)))
    values = {"low": 40 / 255, "high": 250 / 255}
    assert not run("Canny", input=image, **values).any()

    image = np.uint8(100 + (image - 100) * np.clip(7 - radius / 10, 1, 5))
    result = run("Canny", input=image, **values)
    assert_same(result, cv2.Canny(image, 40, 250))
    assert not cv2.Canny(image, 250, 250)[radius > 70].any()
    assert np.count_nonzero(result) > 50_000 and result[radius > 450].any()


@pytest.mark.parametrize("format", GREY)
def test_distance_transform(format):
    for size, share in itertools.product([*SIZES, (16, 64), (17, 33)], [0.5, 0.01, 0.00002]):
        bright = noise("r32f", size, 1) > share
        bright[size[1] // 3, size[0] // 4] = False
        image = from_unit(bright * 1.0, noise(format, (1, 1)).dtype)
        expected = cv2.distanceTransform(np.uint8(bright), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        np.testing.assert_allclose(run("DistanceTransform", input=image), expected, 1e-6)


def test_distance_transform_inside_a_disc_and_with_nothing_dark():
    disc = cv2.circle(np.zeros((479, 641), np.uint8), (300, 250), 260, 100, -1)
    expected = cv2.distanceTransform(disc, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    result = run("DistanceTransform", input=disc, threshold=0, scale=0.5)
    np.testing.assert_allclose(result, expected / 2, 1e-6)
    white = np.full((35, 67), 255, np.uint8)
    np.testing.assert_allclose(run("DistanceTransform", input=white), 67 + 35, 1e-6)


def test_the_edges_example_draws_over_its_picture():
    scene = run("TestScene", size=(640, 360))
    result = run(ROOT / "examples/edges.json", image=scene)
    changed = (result != scene).any(axis=2)
    assert 0.005 < changed.mean() < 0.3
    assert (result[changed] == 255).all()
