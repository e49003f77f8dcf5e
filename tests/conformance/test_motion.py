"""The motion nodes against OpenCV and ground truth."""

import cv2
import numpy as np
import pytest

from support import (
    COLOR,
    GREY,
    SIZES,
    VIDEO,
    assert_same,
    data_file,
    from_unit,
    noise,
    open_graph,
    to_unit,
)  # fmt: skip


def video_frames(start, count, size):
    capture = cv2.VideoCapture(str(data_file(VIDEO)))
    if not capture.isOpened():
        pytest.skip("needs an OpenCV that reads video")
    capture.set(cv2.CAP_PROP_POS_FRAMES, start)
    for _ in range(count):
        frame = cv2.resize(capture.read()[1], size, interpolation=cv2.INTER_AREA)
        yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGBA)


def in_levels(image):
    """Floats of 0..255 without alpha, which OpenCV's MOG2 takes."""
    levels = (to_unit(image) * 255).astype(np.float32)
    return levels if image.ndim == 2 else levels[..., :3].copy()


def flickering(format, size, count):
    """Each pixel shows one of a few colours, at times darkened, with a little noise."""
    random = np.random.default_rng(1)
    scenes = [noise(format, size, seed) for seed in range(7)]
    for _ in range(count):
        scene = scenes[random.choice(7, p=[0.52] + [0.08] * 6)]
        values = to_unit(scene) * random.choice([1, 1, 1, 0.7])
        yield from_unit(values + random.normal(0, 0.01, scene.shape), scene.dtype)


@pytest.mark.parametrize("format", GREY + COLOR)
def test_mog2_follows_opencv_through_changes_of_size(format):
    with open_graph("BackgroundMog2") as graph:
        for size, count in zip(SIZES, [30, 60, 3], strict=True):
            model = cv2.createBackgroundSubtractorMOG2(history=20)
            for frame in flickering(format, size, count):
                mask = graph(input=frame, history=20)["output"]
                assert (mask == model.apply(in_levels(frame))).mean() >= 0.99


def test_mog2_settings():
    model = cv2.createBackgroundSubtractorMOG2(varThreshold=30, detectShadows=False)
    model.setBackgroundRatio(0.6)
    settings = {"threshold": 30, "shadows": False, "background_ratio": 0.6}
    with open_graph("BackgroundMog2") as graph:
        rates = [0.05] * 30 + [0] * 10
        for frame, rate in zip(flickering("r8", (67, 35), 40), rates, strict=True):
            mask = graph(input=frame, learning_rate=rate, **settings)["output"]
            assert (mask == model.apply(frame, learningRate=rate)).mean() >= 0.99


def test_mog2_on_video():
    model = cv2.createBackgroundSubtractorMOG2()
    foreground = 0
    with open_graph("BackgroundMog2") as graph:
        for frame in video_frames(0, 200, (192, 108)):
            outputs = graph(input=frame)
            expected = model.apply(frame[..., :3].copy())
            assert (outputs["output"] == expected).mean() >= 0.99
            foreground += (expected == 255).mean()
    assert foreground > 1
    assert (
        abs(outputs["background"][..., :3] - model.getBackgroundImage().astype(int)) <= 1
    ).mean() > 0.99


def test_mog2_learns_nothing_when_only_a_value_changes():
    with open_graph("BackgroundMog2") as graph:
        for frame in flickering("r8", (67, 35), 10):
            before = graph(input=frame)["background"]
        for threshold in range(17, 30):
            assert_same(graph(threshold=threshold)["background"], before)
