"""The nodes that remember earlier frames."""

import json
import shutil

import cv2
import numpy as np
import pytest

import pinhole
from support import (
    ALL_FORMATS,
    BUILD,
    COLOR,
    GREY,
    ROOT,
    SIZES,
    assert_close,
    assert_same,
    from_unit,
    noise,
    open_graph,
    run,
    to_unit,
)

NUMBERS = [*GREY, "rg32f", *COLOR]


def clip(format, size, count):
    return [noise(format, size, seed) for seed in range(count)]


def as_data(format):
    """test_alpha.py has the default for pictures with alpha."""
    return {"weight_by_alpha": format not in COLOR}


def difference(earlier, later):
    result = from_unit(
        cv2.absdiff(to_unit(earlier), to_unit(later)).reshape(later.shape), later.dtype
    )
    np.atleast_3d(result)[..., 3:] = np.atleast_3d(later)[..., 3:]
    return result


# Each of these runs all the sizes through one graph, so a change of size must reset the history.


@pytest.mark.parametrize("format", NUMBERS)
def test_frame_difference(format):
    with open_graph("FrameDifference") as graph:
        for size in SIZES:
            frames = clip(format, size, 3)
            for earlier, later in zip([frames[0], *frames], frames, strict=False):
                assert_close(
                    graph(input=later, **as_data(format))["output"], difference(earlier, later)
                )
            assert_close(graph()["output"], difference(*frames[1:]))


@pytest.mark.parametrize("format", NUMBERS)
def test_running_average(format):
    with open_graph("RunningAverage") as graph:
        for size in SIZES:
            frames, mask = clip(format, size, 4), np.uint8(noise("r8", size, 9) > 60)
            average = to_unit(frames[0])
            for frame in frames:
                moved = cv2.addWeighted(to_unit(frame), 0.3, average, 0.7, 0).reshape(frame.shape)
                average[mask > 0] = moved[mask > 0]
                assert_close(
                    graph(input=frame, mask=mask, weight=0.3, **as_data(format))["output"],
                    from_unit(average, frame.dtype),
                    1,
                )


def test_running_average_is_that_of_opencv_and_ignores_a_rerun():
    frames = clip("r8", (67, 35), 40)
    average = frames[0].astype(np.float32)
    with open_graph("RunningAverage") as graph:
        for frame in frames:
            cv2.accumulateWeighted(frame, average, 0.01)
            graph(input=frame, weight=0.9)
            assert_close(graph(weight=0.01)["output"], np.uint8(np.rint(average)), 1)
        assert_same(graph(input=frames[7], reset=True)["output"], frames[7])


def test_running_average_gets_over_nan_and_infinity():
    wild = np.float32([[np.nan, np.inf, -np.inf]])
    with open_graph("RunningAverage") as graph:
        graph(input=wild, weight=0.5)
        for frame, expected in (1, 1), (wild, 1), (0, 0.5):
            result = graph(input=np.full_like(wild, frame))["output"]
            assert_same(result, np.full_like(wild, expected))


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_sample_and_hold(format):
    with open_graph("SampleAndHold") as graph:
        for size in SIZES:
            frames = clip(format, size, 5)
            for index, held in enumerate([0, 0, 2, 2, 2]):
                assert_same(graph(input=frames[index], sample=index == 2)["output"], frames[held])
            assert_same(graph(sample=True)["output"], frames[4])


def test_a_red_frame_is_held_through_ten_blue_ones():
    red, blue = (np.full((35, 67, 4), c, np.uint8) for c in ([255, 0, 0, 255], [0, 0, 255, 255]))
    with open_graph("SampleAndHold") as graph:
        graph(input=blue)
        graph(input=red, sample=True)
        for _ in range(10):
            assert_same(graph(input=blue, sample=False)["output"], red)


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_cache(format):
    with open_graph("Cache") as graph:
        for size in SIZES:
            frames = clip(format, size, 6)
            for index, frame in enumerate(frames):
                assert_same(
                    graph(input=frame, delay=2, max_delay=3)["output"], frames[max(index - 2, 0)]
                )
            for delay, index in (0, 5), (1, 4), (3, 2), (99, 2):
                assert_same(graph(delay=delay)["output"], frames[index])


def test_cache_keeps_its_order_when_the_age_wraps(tmp_path):
    """A copy of the node with a pin named `age` is spared the year of frames."""
    folder = shutil.copytree(BUILD / "lib/pinhole/nodes/time/cache", tmp_path / "aged")
    manifest = json.loads((folder / "node.json").read_text()) | {"name": "AgedCache"}
    manifest["inputs"]["age"] = {"type": "int"}
    (folder / "node.json").write_text(json.dumps(manifest))
    ages = [0, 1, 2, *range(2**31 - 9, 2**31 - 1), *range(2**30, 2**30 + 8)]
    with pinhole.Graph("AgedCache", pinhole.Context(node_folders=[tmp_path])) as graph:
        for index, age in enumerate(ages):
            result = graph(input=np.uint8([[index]]), age=age, delay=2, max_delay=4)["output"]
            assert result.item() == max(index - 2, 0)


def test_cache_says_how_many_frames_fit():
    with pytest.raises(pinhole.Error, match="only 258 such frames fit"):
        run("Cache", input=np.zeros((1080, 1920, 4), np.uint8), max_delay=300)


def test_motion_leaves_a_trail_that_fades():
    still = np.full((35, 67, 4), [0, 0, 90, 255], np.uint8)
    flash = still.copy()
    flash[10:20, 10:20] = 255
    with open_graph(ROOT / "examples/motion-trails.json") as graph:
        shown = [graph(image=frame)["output"] for frame in [still, flash] + [still] * 40]
    assert_same(shown[0], still)
    assert shown[2][15, 15, 0] > shown[25][15, 15, 0] > 0
    assert_same(shown[2][:, 30:], still[:, 30:])
    assert_same(shown[-1], still)
