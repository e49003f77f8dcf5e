"""The Core nodes against OpenCV."""

import cv2
import numpy as np
import pytest

from support import (
    ALL_FORMATS,
    BORDERS,
    COLOR,
    GREY,
    SIZES,
    assert_close,
    assert_same,
    from_unit,
    noise,
    open_graph,
    run,
    to_unit,
    top_of,
)  # fmt: skip

FILTERED = [*GREY, "rg32f", *COLOR]


def run_on_data(node, **inputs):
    """OpenCV takes noise's alpha as a fourth channel of data. test_alpha.py has the default."""
    return run(node, weight_by_alpha=is_opaque(inputs["input"]), **inputs)


def is_opaque(image):
    return bool((np.atleast_3d(image)[..., 3:] == top_of(image.dtype)).all())


def in_opencv(image):
    """OpenCV filters no halves, and only some of its functions take int32."""
    return image.astype(np.float32) if image.dtype in (np.float16, np.int32) else image


def with_alpha_of(image, result):
    if image.ndim == 3 and image.shape[2] == 4:
        result[..., 3] = image[..., 3]
    return result


@pytest.mark.parametrize("format", GREY + COLOR)
def test_gray_scale(format):
    for size in SIZES:
        image = noise(format, size)
        expected = cv2.cvtColor(in_opencv(image), cv2.COLOR_RGBA2GRAY) if image.ndim == 3 else image
        # OpenCV's 16-bit weights have 15 bits, which is worth up to 2 levels.
        assert_close(run("GrayScale", input=image), expected, 2 if format == "rgba16" else 1)


@pytest.mark.parametrize("format", GREY + COLOR)
def test_invert(format):
    for size in SIZES:
        image = noise(format, size)
        whole = image.dtype.kind == "u"
        expected = cv2.bitwise_not(image) if whole else 1 - image
        assert_close(run("Invert", input=image), with_alpha_of(image, expected))


def test_invert_leaves_alpha():
    assert run("Invert", input=np.uint8([[[255, 128, 0, 64]]])).tolist() == [[[0, 127, 255, 64]]]


SPACES = {
    "hsv": ("HSV", [360, 1, 1], 0),
    "hls": ("HLS", [360, 1, 1], 0),
    "ycrcb": ("YCrCb", 1, 0),
    "yuv": ("YUV", 1, 0),
    "xyz": ("XYZ", 1, 0),
    "lab": ("Lab", [100, 255, 255], [0, -128, -128]),
}


def convert_in_opencv(image, space, forward):
    """In floats, since OpenCV's 8-bit hue has another scale."""
    name, scale, offset = SPACES[space]
    top = top_of(image.dtype)
    neutral = np.array([0, 1, 1]) * (0.5 / top if top > 1 and space in ("ycrcb", "yuv") else 0)
    color = to_unit(image)[..., :3]
    if forward:
        converted = cv2.cvtColor(np.float32(color), getattr(cv2, f"COLOR_RGB2{name}"))
        return (converted - offset) / scale + neutral
    color = np.float32((color - neutral) * scale + offset)
    return cv2.cvtColor(color, getattr(cv2, f"COLOR_{name}2RGB"))


@pytest.mark.parametrize("format", COLOR)
@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize("space", SPACES)
def test_convert_color(space, forward, format):
    conversion = f"rgb_to_{space}" if forward else f"{space}_to_rgb"
    for size in SIZES:
        image = noise(format, size)
        result = run("ConvertColor", input=image, conversion=conversion)
        assert_same(result[..., 3], image[..., 3])
        expected = from_unit(convert_in_opencv(image, space, forward), image.dtype)
        error = abs(to_unit(result[..., :3]) - to_unit(expected))
        if forward and space in ("hsv", "hls"):
            error[..., 0] = np.minimum(error[..., 0], 1 - error[..., 0])
        # OpenCV interpolates Lab in a table, to about half a unit of a and b.
        formula = 2.5e-3 if space == "lab" else 1e-4
        rounding = {"rgba8": 1 / 255, "rgba16": 1 / 65535, "rgba16f": 2**-8}.get(format, 0)
        assert error.max() <= max(formula, rounding + 1e-9)


MODES = {
    "binary": cv2.THRESH_BINARY,
    "binary_inverted": cv2.THRESH_BINARY_INV,
    "truncate": cv2.THRESH_TRUNC,
    "to_zero": cv2.THRESH_TOZERO,
    "to_zero_inverted": cv2.THRESH_TOZERO_INV,
}


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_threshold(format):
    for size in SIZES:
        image = noise(format, size)
        top = top_of(image.dtype)
        level = {"u": top // 3, "i": 300, "f": 0.375}[image.dtype.kind]
        for mode, code in MODES.items():
            expected = cv2.threshold(in_opencv(image), level, top, code)[1].astype(image.dtype)
            result = run("Threshold", input=image, threshold=level / top, mode=mode)
            assert_same(result, with_alpha_of(image, expected))


def test_a_level_is_never_above_itself():
    levels = np.arange(256, dtype=np.uint8)[None]
    above, within = open_graph("Threshold"), open_graph("InRange")
    for level in range(256):
        bound = level / 255
        assert_same(above(input=levels, threshold=bound)["output"] > 0, levels > level)
        assert_same(within(input=levels, lower=bound, upper=bound)["output"] > 0, levels == level)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_in_range(format):
    for size in SIZES:
        image = noise(format, size)
        top = top_of(image.dtype)
        bounds = np.array([[0.125, 0.25, 0, 0.125], [0.875, 1, 0.75, 0.9375]])
        bounds = bounds if image.dtype.kind == "f" else np.rint(bounds * (top if top > 1 else 1000))
        channels = image[0, 0].size
        expected = cv2.inRange(in_opencv(image), *(tuple(b[:channels]) for b in bounds))
        assert_same(
            run("InRange", input=image, lower=bounds[0] / top, upper=bounds[1] / top), expected
        )


def filtered(image, reach, border, function):
    """In doubles, and bordered beforehand, since OpenCV's filters cannot wrap."""
    padded = cv2.copyMakeBorder(to_unit(image), *[reach] * 4, BORDERS[border])
    height, width = image.shape[:2]
    return from_unit(function(padded)[reach : reach + height, reach : reach + width], image.dtype)


@pytest.mark.parametrize("format", FILTERED)
def test_blur(format):
    for size in SIZES:
        image = noise(format, size)
        for radius, border in [(0, "zero"), (50, "reflect_101"), *((3, name) for name in BORDERS)]:
            side = 2 * radius + 1
            expected = filtered(
                image, radius, border, lambda x, side=side: cv2.blur(x, (side, side))
            )
            assert_close(
                run_on_data("Blur", input=image, radius=radius, border=border), expected, 1
            )


@pytest.mark.parametrize("format", FILTERED)
def test_gaussian_blur(format):
    for size in SIZES:
        image = noise(format, size)
        for sigma, border in [(0.4, "wrap"), (20, "reflect"), *((1.5, name) for name in BORDERS)]:
            reach = round(2 * (3 if image.dtype == np.uint8 else 4) * sigma + 1) // 2
            kernel = cv2.getGaussianKernel(2 * reach + 1, sigma)
            expected = filtered(
                image, reach, border, lambda x, k=kernel: cv2.sepFilter2D(x, -1, k, k)
            )
            assert_close(
                run_on_data("GaussianBlur", input=image, sigma=sigma, border=border), expected, 1
            )


def test_gaussian_blur_has_opencvs_defaults():
    # Not on noise, where OpenCV's 8-bit weights alone are now and then more than a level out.
    image = run("TestScene", size=(641, 479))
    for sigma in 0.8, 1.5, 4:
        assert_close(
            run_on_data("GaussianBlur", input=image, sigma=sigma),
            cv2.GaussianBlur(image, None, sigma),
            1,
        )
    assert_close(
        run_on_data("GaussianBlur", input=image, sigma=3, radius=2),
        cv2.GaussianBlur(image, (5, 5), 3),
        1,
    )
    assert_same(run_on_data("GaussianBlur", input=image, sigma=0), image)


def test_filters_reach_their_largest_radius():
    image = noise("r8", (641, 479))
    assert_close(run_on_data("Blur", input=image, radius=256), cv2.blur(image, (513, 513)), 1)
    spot = np.zeros_like(image)
    spot[10, 300] = 255
    assert_same(run("Dilate", input=spot, radius=256), cv2.dilate(spot, np.ones((513, 513))))


SHAPES = {"rect": cv2.MORPH_RECT, "cross": cv2.MORPH_CROSS, "ellipse": cv2.MORPH_ELLIPSE}


@pytest.mark.parametrize("format", ALL_FORMATS)
@pytest.mark.parametrize(("node", "oracle"), [("Erode", cv2.erode), ("Dilate", cv2.dilate)])
def test_morphology(node, oracle, format):
    cases = [("rect", radius) for radius in (0, 1, 2, 3, 4, 9)]
    cases += [("cross", 3), ("ellipse", 1), ("ellipse", 6)]
    for size in SIZES:
        image = noise(format, size)
        for shape, radius in cases:
            element = cv2.getStructuringElement(SHAPES[shape], (2 * radius + 1,) * 2)
            expected = oracle(in_opencv(image), element).astype(image.dtype)
            assert_same(run_on_data(node, input=image, radius=radius, shape=shape), expected)


def test_morphology_iterates():
    image = noise("r8", (67, 35))
    expected = cv2.erode(image, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)), iterations=3)
    assert_same(run("Erode", input=image, shape="cross", iterations=3), expected)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_copy_masked(format):
    for size in SIZES:
        image, other = noise(format, size), noise(format, size, 1)
        mask = noise("r8", size, 2) // 128
        chosen = (mask > 0).reshape(mask.shape + (1,) * (image.ndim - 2))
        assert_same(
            run("CopyMasked", input=image, mask=mask, input2=other), np.where(chosen, image, other)
        )


def test_copy_masked_defaults():
    image, mask = noise("rgba8", (67, 35)), noise("r8", (67, 35)) // 128
    assert_same(run("CopyMasked", input=image, mask=mask), cv2.copyTo(image, mask))
    assert_same(run("CopyMasked", input=image), image)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_frame_delay(format):
    delay = open_graph("FrameDelay")
    for size in SIZES:
        frames = [noise(format, size, seed) for seed in range(4)]
        for frame, expected in zip(frames, [np.zeros_like(frames[0]), *frames], strict=False):
            assert_same(delay(input=frame)["output"], expected)


def test_test_scene_repeats_moves_and_has_what_examples_need():
    first, second = open_graph("TestScene"), open_graph("TestScene")
    frames = [first(size=(640, 360))["output"] for _ in range(3)]
    assert_same(second(size=(640, 360))["output"], frames[0])
    assert 0.005 < (frames[0] != frames[2]).any(axis=2).mean() < 0.3
    grey = cv2.cvtColor(frames[0], cv2.COLOR_RGBA2GRAY)
    assert len(cv2.goodFeaturesToTrack(grey, 1000, 0.05, 5)) > 300
    hue, saturation, _ = cv2.split(cv2.cvtColor(frames[0][..., :3], cv2.COLOR_RGB2HSV))
    assert (np.bincount(hue[saturation > 150] // 15) > 300).sum() >= 6
    for size in SIZES:
        assert run("TestScene", size=size).shape == (size[1], size[0], 4)
