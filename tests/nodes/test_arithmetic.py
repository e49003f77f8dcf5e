"""The Arithmetic nodes against OpenCV, and against NumPy where it has no such function."""

import cv2
import numpy as np
import pytest

import pinhole
from nodes.blends import BLENDS
from side_by_side import keeping_alpha, side_by_side
from support import (
    ALL_FORMATS,
    COLOR,
    GREY,
    SIZES,
    assert_close,
    assert_same,
    chain,
    from_unit,
    noise,
    open_graph,
    run,
    to_unit,
    top_of,
)

# Each node's values, OpenCV's function, and by how many levels the two may round apart.
ARITHMETIC = {
    "Add": ({}, cv2.add, 0),
    "Subtract": ({}, cv2.subtract, 0),
    "Multiply": ({"scale": 1.5}, lambda a, b: cv2.multiply(a, b, scale=1.5 / top_of(a.dtype)), 1),
    "Difference": ({}, cv2.absdiff, 0),
    "AddWeighted": (
        {"weight": 0.75, "weight2": -0.25, "offset": 0.125, "weight_by_alpha": False},
        lambda a, b: cv2.addWeighted(a, 0.75, b, -0.25, 0.125 * top_of(a.dtype)),
        1,
    ),
    "Min": ({}, cv2.min, 0),
    "Max": ({}, cv2.max, 0),
}
BITWISE = {"And": cv2.bitwise_and, "Or": cv2.bitwise_or, "Xor": cv2.bitwise_xor}
COMPARISONS = {
    "greater": np.greater,
    "greater_or_equal": np.greater_equal,
    "less": np.less,
    "less_or_equal": np.less_equal,
    "equal": np.equal,
    "not_equal": np.not_equal,
}


def pairs(format):
    return [(noise(format, size), noise(format, size, 1)) for size in SIZES]


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_arithmetic(format):
    nodes = {name: (name, values) for name, (values, *_) in ARITHMETIC.items()}
    for a, b in pairs(format):
        outputs = side_by_side(nodes, input=a, input2=b)
        # Repeated, since OpenCV takes an array of one pixel for a scalar. It has no halves either.
        wide = [np.vstack([x] * 5).astype("f4" if x.dtype == "f2" else x.dtype) for x in (a, b)]
        for name, (_, function, levels) in ARITHMETIC.items():
            expected = function(*wide)[: len(a)].astype(a.dtype)
            assert_close(outputs[name], keeping_alpha(a, expected), levels)


@pytest.mark.parametrize("format", ["r8", "r16", "rgba8", "rgba16"])
def test_bitwise(format):
    for a, b in pairs(format):
        outputs = side_by_side({name: (name, {}) for name in BITWISE}, input=a, input2=b)
        for name, function in BITWISE.items():
            assert_same(outputs[name], keeping_alpha(a, function(a, b)))


def test_an_unlinked_second_image_changes_nothing():
    image = noise("rgba8", (67, 35))
    names = ["Add", "Subtract", "Multiply", "Difference", "Min", "Max", "Blend", *BITWISE]
    for output in side_by_side({name: (name, {}) for name in names}, input=image).values():
        assert_same(output, image)


def test_mixed_formats_and_a_single_pixel():
    total = run("Add", input=np.uint8([[51, 255]]), input2=np.float32([[[0.5, 1, 2, 0]]]))
    assert_close(total, np.float32([[[0.7, 1.2, 2.2, 1], [1.5, 2, 3, 1]]]))


def test_different_sizes_are_refused():
    with pytest.raises(pinhole.Error, match="resize one of them"):
        run("Add", input=noise("r8", (4, 4)), input2=noise("r8", (5, 4)))


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_compare(format):
    for a, b in pairs(format):
        b[::2] = a[::2]
        for mode, function in COMPARISONS.items():
            actual = run("Compare", input=a, input2=b, mode=mode)
            expected = function(a, b) * np.uint8(255)
            if a.ndim == 3:
                assert (actual[..., 3] == 255).all()
                channels = min(a.shape[2], 3)
                actual, expected = actual[..., :channels], expected[..., :channels]
            assert_same(actual, expected)


def test_levels_are_equal_across_depths():
    levels = np.arange(256, dtype=np.uint8)[None]
    assert run("Compare", input=levels, input2=levels * np.uint16(257), mode="equal").all()


def layers(image):
    """Colour and alpha."""
    unit = np.atleast_3d(to_unit(image))
    return (unit[..., :3], unit[..., 3:]) if image.ndim == 3 else (unit, np.ones_like(unit))


@pytest.mark.parametrize("format", GREY + COLOR)
def test_blend(format):
    for a, b in pairs(format):
        mask = noise("r8", a.shape[1::-1], 2)
        (lower, lower_alpha), (upper, cover) = layers(a), layers(b)
        cover = cover * 0.7 * to_unit(mask)[..., None]
        shares = cover * lower_alpha, cover * (1 - lower_alpha), (1 - cover) * lower_alpha
        alpha = sum(shares)
        for mode, function in BLENDS.items():
            weighted = shares[0] * function(lower, upper) + shares[1] * upper + shares[2] * lower
            color = np.divide(weighted, alpha, out=lower.copy(), where=alpha > 0)
            expected = np.dstack([color, alpha]) if a.ndim == 3 else color[..., 0]
            actual = run("Blend", input=a, input2=b, mask=mask, opacity=0.7, mode=mode)
            assert_close(actual, from_unit(expected, a.dtype), 1)


def test_blend_stays_between_its_layers_where_alpha_has_overshot():
    lower = np.float32([[[0.2, 0.2, 0.2, alpha] for alpha in (-0.1, -0.05, 0)]])
    upper = np.full_like(lower, [0.8, 0.8, 0.8, 0.1])
    assert_close(run("Blend", input=lower, input2=upper)[..., :3], upper[..., :3])


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_switch(format):
    for size in SIZES:
        images = {
            name: noise(format, size, seed)
            for seed, name in enumerate(["input", "input2", "input3", "input4"])
        }
        for index, image in enumerate(images.values()):
            assert_same(run("Switch", index=index, **images), image)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_constant(format):
    for size in SIZES:
        model = noise(format, size)
        color = np.array([0.8, 0.4, 0.2, 0.6])
        expected = np.broadcast_to(color[: np.atleast_3d(model).shape[2]], model.shape)
        actual = run("Constant", color=color, size=size, format=format)
        assert_close(actual, from_unit(expected, model.dtype))


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_expression(format):
    text = "a * input + b * input2 * input3 - c + d"
    for x, y in pairs(format):
        actual = run(
            "Expression",
            input=x,
            input2=y,
            input3=x,
            expression=text,
            a=0.5,
            b=0.25,
            c=0.25,
            d=0.125,
        )
        expected = from_unit(to_unit(x) * (0.5 + 0.25 * to_unit(y)) - 0.125, x.dtype)
        assert_close(actual, keeping_alpha(x, expected), 1)


def test_expression_sees_the_position_and_can_set_alpha():
    actual = run(
        "Expression",
        input=noise("r8", (5, 3)),
        expression="position, size",
        keep_alpha=False,
        format="rgba32f",
    )
    assert actual.tolist() == [[[x, y, 5, 3] for x in range(5)] for y in range(3)]


def test_expressions_fuse():
    image = noise("r8", (67, 35))
    steps = [("Expression", {"expression": text}) for text in ("1 - input", "input * input")]
    with open_graph(chain(*steps, "Invert")) as graph:
        assert_close(graph(image=image)["output"], from_unit(1 - to_unit(~image) ** 2, np.uint8), 1)
        assert graph.stats["passes"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "one line"), ("a;", "one line"), ("a\nb", "one line"), ("inptu", "inptu")],
)
def test_a_wrong_expression_is_reported(text, message):
    with pytest.raises(pinhole.Error, match=message):
        run("Expression", input=noise("r8", (4, 4)), expression=text)
