"""The nodes that measure an image, and those that adjust it by what they measure."""

import cv2
import numpy as np
import pytest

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
)


def with_masks(format):
    """Images of each size, each with a mask and a node's inputs. Some leave the mask unlinked."""
    for size in SIZES:
        image, mask = noise(format, size), np.uint8(noise("r8", size, 1) > 100)
        mask[0, 0] = 1
        yield image, mask, {"input": image, "mask": mask}
    if format in ("r8", "rgba8"):
        yield image, np.ones_like(mask), {"input": image}


def uneven(size, seed=0):
    """Grey whose histogram has two humps, and differs from place to place."""
    rng = np.random.default_rng(seed)
    ramp = np.linspace(0, 40, size[0])
    return np.uint8(
        np.clip(rng.normal(rng.choice([50, 160], size[::-1], p=[0.7, 0.3]) + ramp, 15), 0, 255)
    )


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_info(format):
    for width, height in SIZES:
        image = noise(format, (width, height))
        info = run("Info", input=image)
        assert (info["width"], info["height"], *info["size"]) == (width, height) * 2
        assert list(info["center"]) == [(width - 1) / 2, (height - 1) / 2]
        assert (info["format"], info["channels"]) == (format, np.atleast_3d(image).shape[2])


def test_info_drives_a_size():
    graph = chain("Info")
    graph["nodes"]["scene"] = {"type": "TestScene", "link": {"size": "n0.size"}}
    graph["outputs"] = {"output": "scene.output"}
    assert run(graph, image=noise("r8", (67, 35))).shape == (35, 67, 4)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_mean(format):
    for image, mask, inputs in with_masks(format):
        mean, deviation = (v.ravel() for v in cv2.meanStdDev(to_unit(image), mask=mask))
        if format in COLOR:
            pixels = to_unit(image)[mask > 0]
            mean[:3] = np.average(pixels[:, :3], 0, pixels[:, 3])
            deviation[:3] = np.average((pixels[:, :3] - mean[:3]) ** 2, 0, pixels[:, 3]) ** 0.5
        result = run("Mean", **inputs)
        np.testing.assert_allclose(result["mean"][: len(mean)], mean, 1e-5)
        np.testing.assert_allclose(result["deviation"][: len(mean)], deviation, 1e-5, 1e-7)
        luminance = mean @ [0.299, 0.587, 0.114, 0] if format in COLOR else mean[0]
        assert result["luminance"] == pytest.approx(luminance, 1e-5)


def test_mean_of_a_cut_out_is_the_colour_that_is_seen():
    image = np.uint8([[[255, 0, 0, 255], [0, 255, 0, 0]]])
    assert list(run("Mean", input=image)["mean"]) == [1, 0, 0, 0.5]
    assert list(run("Mean", input=image[:, 1:])["mean"]) == [0, 0, 0, 0]
    assert list(run("Mean", input=image, weight_by_alpha=False)["mean"]) == [0.5, 0.5, 0, 0.5]


def test_mean_sees_a_faint_texture_on_a_bright_ground():
    image = 1000 + noise("r32f", (1920, 1080)) / 10
    result = run("Mean", input=image, mask=np.ones(image.shape, np.uint8))
    assert result["deviation"][0] == pytest.approx(image.astype(float).std(), 1e-3)


@pytest.mark.parametrize("format", [*GREY, "r32i"])
def test_min_max_loc(format):
    for image, mask, inputs in with_masks(format):
        low, high, low_at, high_at = cv2.minMaxLoc(to_unit(image), mask)
        result = run("MinMaxLoc", **inputs)
        assert (result["minimum"], result["maximum"]) == pytest.approx((low, high))
        assert (*result["minimum_location"], *result["maximum_location"]) == low_at + high_at


def test_min_max_loc_passes_over_nan_and_infinity():
    result = run(
        "MinMaxLoc", input=np.float32([[np.nan, -3, -np.inf, -0.5]]), mask=np.uint8([[1] * 4])
    )
    assert (result["minimum"], result["maximum"]) == (-3, -0.5)


def test_min_max_loc_takes_both_zeros_for_equal():
    for zeros in [[0.0, -0.0]], [[-0.0, 0.0]]:
        result = run("MinMaxLoc", input=np.float32(zeros), mask=np.uint8([[1, 1]]))
        assert (*result["minimum_location"], *result["maximum_location"]) == (0, 0, 0, 0)


def test_min_max_loc_drives_a_drawing():
    graph = chain(("DrawCircles", {"radius": 2, "fill": True, "color": [1, 1, 1, 1]}))
    graph["nodes"]["find"] = {"type": "MinMaxLoc", "link": {"input": "image"}}
    graph["nodes"]["n0"]["link"]["center"] = "find.maximum_location"
    with open_graph(graph) as opened:
        for x, y in (9, 20), (50, 7):
            image = np.zeros((35, 67), np.uint8)
            image[y, x] = 9
            moments = cv2.moments(opened(image=image)["output"])
            assert (
                moments["m10"] / moments["m00"],
                moments["m01"] / moments["m00"],
            ) == pytest.approx((x, y))


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_count_non_zero(format):
    for image, mask, inputs in with_masks(format):
        np.atleast_3d(image)[..., :3][
            np.atleast_3d(noise(format, mask.shape[::-1], 2))[..., :3] < image.mean()
        ] = 0
        count = cv2.countNonZero(np.atleast_3d(image)[..., :3].any(axis=2) * mask)
        assert run("CountNonZero", **inputs) == {
            "count": count,
            "share": pytest.approx(count / mask.sum()),
        }


def test_an_empty_mask_gives_zeros():
    inputs = {"input": noise("r8", (67, 35)), "mask": np.zeros((35, 67), np.uint8)}
    for node in "Mean", "CountNonZero":
        assert not np.hstack(list(run(node, **inputs).values())).any()
    assert np.hstack(list(run("MinMaxLoc", **inputs).values())).tolist() == [0, 0, -1, -1, -1, -1]
    assert not run("Histogram", **inputs).any()
    assert run("Otsu", **inputs) == 0
    assert_same(run("EqualizeHistogram", **inputs), inputs["input"])


@pytest.mark.parametrize("format", [*GREY, "rg32f", *COLOR])
def test_histogram(format):
    for image, mask, inputs in with_masks(format):
        # Floats get bins whose edges they can hold exactly.
        whole = image.dtype.kind == "u"
        for bins, lower, upper in (
            (256, 0, 1),
            (1024, 0, 1),
            (7, 0.2, 0.6) if whole else (8, 0.25, 0.75),
        ):
            first, last = from_unit(np.array([lower, upper]), image.dtype).tolist()
            channels = np.atleast_3d(image)[mask > 0].T.astype(float)
            if whole:
                edges = first + np.arange(bins + 1) * (last + 1 - first) / bins
                expected = [np.histogram(c[c <= last], edges)[0] for c in channels]
            else:
                expected = [np.histogram(c, bins, (first, last))[0] for c in channels]
            assert_same(
                run("Histogram", **inputs, bins=bins, lower=lower, upper=upper),
                np.float32(expected).T,
            )


def test_histogram_is_that_of_opencv():
    image = uneven((641, 479))
    assert_same(
        run("Histogram", input=image, bins=50),
        cv2.calcHist([image], [0], None, [50], [0, 256]).reshape(-1, 1),
    )


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_pipet(format):
    for size in SIZES:
        image = noise(format, size)
        for position, (x, y) in (
            ((size[0] // 2 + 0.3, size[1] // 3), (size[0] // 2, size[1] // 3)),
            ((1e30, -5), (-1, 0)),
        ):
            expected = np.atleast_3d(to_unit(image))[y, x]
            color = run("Pipet", input=image, position=position)["color"]
            np.testing.assert_allclose(color[: len(expected)], expected, 1e-6)


@pytest.mark.parametrize("format", GREY)
def test_otsu_drives_threshold(format):
    graph = chain("Threshold")
    graph["nodes"]["otsu"] = {"type": "Otsu", "link": {"input": "image"}}
    graph["nodes"]["n0"]["link"]["threshold"] = "otsu.threshold"
    for seed, size in enumerate(SIZES * 3):
        levels = uneven(size, seed)
        image = from_unit(levels / 255, noise(format, (1, 1)).dtype)
        expected = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)[1]
        assert_same(run(graph, image=image), from_unit(expected / 255, image.dtype))


def test_otsu_within_a_mask():
    image, mask = uneven((641, 479)), np.zeros((479, 641), np.uint8)
    mask[:, 500:] = 255
    expected = cv2.threshold(image[:, 500:], 0, 255, cv2.THRESH_OTSU)[0]
    assert run("Otsu", input=image, mask=mask) * 255 == pytest.approx(expected)


@pytest.mark.parametrize("format", [*GREY, "rg32f", *COLOR])
def test_normalize(format):
    for size in SIZES:
        image = noise(format, size)
        image = from_unit(0.3 + to_unit(image) / 3, image.dtype)
        for norm, code, lower, upper in [
            ("min_max", cv2.NORM_MINMAX, 0.1, 0.9),
            ("l1", cv2.NORM_L1, 0, size[0] * size[1] / 2),
            ("l2", cv2.NORM_L2, 0, size[0] / 2),
            ("infinity", cv2.NORM_INF, 0, 0.9),
        ]:
            expected = to_unit(image)
            colors = np.atleast_3d(expected)[..., :3]
            target = (lower, upper) if norm == "min_max" else (upper, 0)
            colors[:] = cv2.normalize(colors.reshape(size[1], -1), None, *target, code).reshape(
                colors.shape
            )
            result = run("Normalize", input=image, norm=norm, lower=lower, upper=upper)
            assert_close(result, from_unit(expected, image.dtype), 1)


def test_normalize_measures_finite_pixels_within_the_mask():
    image, mask = np.float32([[2, 4, 8, np.inf]]), np.uint8([[1, 1, 0, 1]])
    assert_close(run("Normalize", input=image, mask=mask), np.float32([[0, 1, 3, np.inf]]))


def test_equalize_histogram():
    for size in SIZES:
        image = uneven(size)
        assert_close(run("EqualizeHistogram", input=image), cv2.equalizeHist(image), 1)


@pytest.mark.parametrize(
    ("limit", "tiles"), [(3, (8, 8)), (0, (3, 5)), (40, (1, 1)), (1.5, (64, 64))]
)
def test_clahe(limit, tiles):
    for size in [*SIZES, (640, 480), (640, 479)]:
        image = uneven(size)
        assert_close(
            run("Clahe", input=image, clip_limit=limit, tiles=tiles),
            cv2.createCLAHE(limit, tiles).apply(image),
            1,
        )


@pytest.mark.parametrize(
    ("node", "oracle"),
    [("EqualizeHistogram", cv2.equalizeHist), ("Clahe", cv2.createCLAHE(3).apply)],
)
def test_equalizing_colour_keeps_chroma_and_alpha(node, oracle):
    for size in SIZES:
        grey = np.clip(uneven(size), 20, 235)
        # This tint leaves the luminance as it is.
        image = np.uint8(np.dstack([grey[..., None] + np.array([15, -9, 7]), noise("r8", size)]))
        expected = image.copy()
        expected[..., :3] = np.clip(oracle(grey)[..., None] + np.array([15, -9, 7]), 0, 255)
        assert_close(run(node, input=image), expected, 1)


def test_pipet_between_a_white_and_a_clear_pixel_is_white():
    image = np.uint8([[[255, 255, 255, 255], [0, 0, 0, 0]]])
    color = run("Pipet", input=image, position=[0.5, 0], interpolation="linear")["color"]
    assert color == pytest.approx((1, 1, 1, 0.5), abs=1e-6)
