"""The pointwise Color nodes against OpenCV, and against NumPy where it has no such function."""

import cv2
import numpy as np
import pytest

from side_by_side import keeping_alpha, side_by_side
from support import (
    ALL_FORMATS,
    COLOR,
    GREY,
    SIZES,
    assert_close,
    assert_same,
    from_unit,
    noise,
    run,
    to_unit,
)

CHANNELS = ["red", "green", "blue", "alpha"]
LUMA = np.array([0.299, 0.587, 0.114])
RAMP = np.arange(256, dtype=np.uint8)[None]


@pytest.mark.parametrize("format", GREY + COLOR)
def test_tone_curves(format):
    curves = {
        "contrast": (
            ("BrightnessAndContrast", {"brightness": 0.1, "contrast": 1.5}),
            lambda x: (x - 0.5) * 1.5 + 0.6,
        ),
        "brighter": (("Gamma", {"gamma": 2.2}), lambda x: x ** (1 / 2.2)),
        "darker": (("Gamma", {"gamma": 0.25}), lambda x: x**4),
        "no_table": (("Lut", {}), lambda x: x),
    }
    for size in SIZES:
        image = noise(format, size)
        outputs = side_by_side({name: node for name, (node, _) in curves.items()}, input=image)
        for name, (_, curve) in curves.items():
            expected = from_unit(curve(to_unit(image)), image.dtype)
            assert_close(outputs[name], keeping_alpha(image, expected), 1)


@pytest.mark.parametrize("format", ["r8", "rgba8"])
def test_lut_of_256_levels_is_exact(format):
    table = noise(format, (256, 1), 1)
    for size in SIZES:
        image = noise(format, size)
        assert_same(
            run("Lut", input=image, table=table), keeping_alpha(image, cv2.LUT(image, table))
        )


@pytest.mark.parametrize("format", GREY + COLOR)
def test_lut_interpolates(format):
    for size, length in zip(SIZES, [5, 1, 17], strict=True):
        image, table = noise(format, size), noise(format, (length, 1), 1)
        planes, curves = np.atleast_3d(to_unit(image)).T, np.atleast_3d(to_unit(table)).T
        steps = np.linspace(0, 1, length)
        looked_up = [
            np.interp(plane, steps, curve[:, 0])
            for plane, curve in zip(planes, curves, strict=True)
        ]
        expected = from_unit(np.array(looked_up).T.reshape(image.shape), image.dtype)
        assert_close(run("Lut", input=image, table=table), keeping_alpha(image, expected), 1)


def test_a_colour_table_colours_a_grey_image():
    table = noise("rgba8", (256, 1))
    assert_same(run("Lut", input=RAMP, table=table)[..., :3], table[..., :3])


def opencv_map(levels, name):
    mapped = cv2.applyColorMap(levels, getattr(cv2, f"COLORMAP_{name.upper()}"))
    return cv2.cvtColor(mapped, cv2.COLOR_BGR2RGBA)


@pytest.mark.parametrize(
    "name", ["jet", "hot", "cool", "bone", "spring", "summer", "autumn", "winter"]
)
def test_color_map(name):
    # OpenCV interpolates these two from 64 samples, which cuts the corners of their ramps.
    levels = {"hot": 5, "bone": 2}.get(name, 1)
    assert_close(run("ApplyColorMap", input=RAMP, map=name), opencv_map(RAMP, name), levels)


def test_hsv_map_goes_once_around():
    hsv = np.float32(np.dstack([RAMP / 255 * 360, np.ones((1, 256, 2))]))
    expected = from_unit(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), np.uint8)
    assert_close(run("ApplyColorMap", input=RAMP, map="hsv")[..., :3], expected, 1)


def test_cubehelix_is_colourful_and_evenly_brighter():
    colors = run("ApplyColorMap", input=RAMP, map="cubehelix")[..., :3]
    assert abs(colors @ [0.3, 0.59, 0.11] - RAMP).max() < 1
    assert np.ptp(colors[0, 128]) > 50


@pytest.mark.parametrize("format", [*GREY, "r32i"])
def test_color_map_range(format):
    lower, upper = (100, 800) if format == "r32i" else (0.1, 0.8)
    for size in SIZES:
        image = noise(format, size)
        levels = from_unit((to_unit(image) - lower) / (upper - lower), np.uint8)
        actual = run("ApplyColorMap", input=image, map="cool", lower=lower, upper=upper)
        assert_close(actual, opencv_map(levels, "cool"), 1)


@pytest.mark.parametrize("format", [*GREY, "rg32f", *COLOR])
def test_split(format):
    for size in SIZES:
        image = noise(format, size)
        planes = run("Split", input=image)
        expected = [image] * 3 if image.ndim == 2 else np.moveaxis(image, 2, 0)
        for name, plane in zip(CHANNELS, expected, strict=False):
            assert_same(planes[name], np.float32(plane) if format == "rgba16f" else plane)


@pytest.mark.parametrize("format", GREY)
def test_join(format):
    for size in SIZES:
        planes = {name: noise(format, size, seed) for seed, name in enumerate(CHANNELS)}
        assert_same(run("Join", **planes), np.dstack(list(planes.values())))


def converted(image, format, scale, offset):
    model = noise(format, (1, 1))
    unit = np.atleast_3d(to_unit(image))
    rgba = np.zeros((*image.shape[:2], 4)) + np.array([0, 0, 0, 1])
    rgba[..., : 3 if image.ndim == 2 else unit.shape[2]] = unit
    grey = rgba[..., :3] @ LUMA if unit.shape[2] == 4 else unit[..., 0]
    rgba[..., :3] = rgba[..., :3] * scale + offset
    values = grey * scale + offset if model.ndim == 2 else rgba[..., : model.shape[2]]
    return from_unit(values, model.dtype)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_convert_format(format):
    scale = 0.001 if format == "r32i" else 1.25
    values = {
        to: {"format": to, "scale": scale * (1000 if to == "r32i" else 1), "offset": -0.125}
        for to in ALL_FORMATS
    }
    for size in SIZES:
        image = noise(format, size)
        outputs = side_by_side({to: ("ConvertFormat", values[to]) for to in values}, input=image)
        for to, output in outputs.items():
            assert_close(output, converted(image, **values[to]), 1)


def chroma(rgb):
    return cv2.cvtColor(np.float32(rgb), cv2.COLOR_RGB2YCrCb)[..., 1:] - 0.5


@pytest.mark.parametrize("format", COLOR)
def test_chroma_key(format):
    for size in SIZES:
        image = noise(format, size)
        unit = to_unit(image)
        tint = chroma(unit[..., :3]) / np.maximum(unit[..., :3].max(2, keepdims=True), 0.2)
        mask = np.clip((np.linalg.norm(tint - chroma([[[0, 0, 1]]]), axis=2) - 0.2) / 0.3, 0, 1)
        outputs = run("ChromaKey", input=image, color=[0, 0, 1], tolerance=0.2, softness=0.3)
        assert_close(outputs["mask"], from_unit(mask, outputs["mask"].dtype), 1)
        unit[..., 3] *= mask
        assert_close(outputs["output"], from_unit(unit, image.dtype), 1)


def test_chroma_key_takes_out_spill_and_keeps_brightness():
    image = np.float32([[[0.5, 0.7, 0.5, 1], [0.7, 0.4, 0.6, 1]]])
    output = run("ChromaKey", input=image, color=[0, 1, 0], spill=1)["output"]
    assert_close(output[0, 0, :3], np.full(3, image[0, 0, :3] @ LUMA, np.float32), atol=1e-3)
    assert_same(output[0, 1], image[0, 1])


def test_chroma_key_finds_the_test_scenes_screen():
    scene = run("TestScene", size=[320, 180])
    red, green, blue, _ = scene.astype(int).T
    mask = run("ChromaKey", input=scene)["mask"].T
    screen = (green > 2 * red) & (green > 2 * blue)
    assert screen.mean() > 0.05
    assert (mask[screen] == 0).mean() > 0.99
    assert (mask[green <= np.maximum(red, blue)] == 255).mean() > 0.99
