"""From OpenCL to Vulkan by each route, and `pinhole view` without a window."""

import json
import os
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import pinhole
from pinhole.interop import ROUTES, VULKAN_FORMATS, Interop, Share
from support import (
    BUILD,
    ROOT,
    VIDEO,
    assert_same,
    chain,
    command,
    context,
    data_file,
    execute,
    noise,
    open_graph,
)  # fmt: skip

KEY = ROOT / "examples/chroma-key.json"
HAS_VALIDATION = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json").exists()
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
}
VALIDATION = VALIDATION if HAS_VALIDATION else {}


def routes_here():
    device = context().device
    if "NVIDIA" in device.name:
        return ["shared-image", "shared-buffer", "copy"]
    return ["copy"] if device.is_gpu else ["host-memory", "copy"]


@pytest.fixture(params=ROUTES[1:])
def route(request):
    if request.param not in routes_here():
        pytest.skip(f"{context().device.name} has no {request.param} route")
    return request.param


def test_every_format_arrives_exactly(route):
    interop = Interop(context(), route)
    for format in VULKAN_FORMATS:
        graph = open_graph(chain())
        for size in (1, 1), (67, 35), (60, 60), (61, 60), (60, 61), (61, 61):
            share = Share(interop, *size, format)
            for frame in range(5):
                image = noise(format, size, frame)
                graph.feed("image", image, format)
                with share.receiving(graph):
                    graph.submit()
                if frame in (0, 4):
                    assert_same(share.download(), image)


COORDINATES = """
import sys, numpy, pinhole
from pinhole.interop import Interop, Share
rows, columns = numpy.mgrid[:35, :67].astype("float32")
context = pinhole.Context()
document = {"pinhole": 1, "inputs": {"image": {"type": "image"}}, "outputs": {"output": "image"}}
graph = pinhole.Graph(document, context)
share = Share(Interop(context, sys.argv[1]), 67, 35, "r32f")
for frame in range(5):
    pattern = rows * 1000 + columns + frame / 8
    graph.feed("image", pattern)
    with share.receiving(graph):
        graph.submit()
    print((share.download() != pattern).sum())
"""


@pytest.mark.skipif(not HAS_VALIDATION, reason="needs Vulkan's validation layer")
def test_float_coordinates_arrive_exactly_with_the_validation_layer_silent(route):
    env = VALIDATION | {"PYTHONPATH": ROOT / "host/adapters/python"}
    done = execute(sys.executable, "-c", COORDINATES, route, env=env)
    assert done.stdout + done.stderr == "0\n" * 5


LONG_RUN = """
import ctypes, sys, numpy, pinhole
from pinhole.interop import Interop, Share
class Heap(ctypes.Structure):
    _fields_ = [("figures", ctypes.c_size_t * 10)]
mallinfo2 = ctypes.CDLL(None).mallinfo2
mallinfo2.restype = Heap
graph = pinhole.Graph("Invert")
share = Share(Interop(graph.context, sys.argv[1]), 67, 35, "r8")
for frame in range(1500):
    if frame == 500:
        before = mallinfo2().figures[7]
    graph.feed("input", numpy.full((35, 67), frame % 256, "uint8"))
    with share.receiving(graph):
        graph.submit()
    if frame < 20 or frame % 100 == 0:
        assert (share.download() == 255 - frame % 256).all(), frame
print((mallinfo2().figures[7] - before) / 1000)
"""


@pytest.mark.alone
def test_pixels_stay_right_and_the_heap_flat_after_the_fast_hand_overs(route):
    """NVIDIA's driver would leak 32 bytes for each of four calls."""
    env = {"PYTHONPATH": ROOT / "host/adapters/python", "PINHOLE_FAST_HAND_OVERS": 10}
    assert float(execute(sys.executable, "-c", LONG_RUN, route, env=env).stdout) < 24


def test_each_texture_of_the_ring_is_written_even_if_nothing_changed(route):
    graph, share = open_graph(chain("Invert")), Share(Interop(context(), route), 67, 35, "r8")
    graph.feed("image", noise("r8", (67, 35)))
    for _ in range(4):
        with share.receiving(graph):
            graph.submit()
        assert_same(share.download(), 255 - noise("r8", (67, 35)))
    assert (graph.stats["passes"], graph.stats["downloads"]) == (1, 0)


@pytest.mark.alone  # a GPU that other processes use makes each round wait for its turn
def test_sharing_and_destroying_keeps_descriptors_steady(route):
    interop, graph = Interop(context(), route), open_graph(chain())
    graph.feed("image", noise("rgba8", (16, 16)))
    counts = []
    for _ in range(500):
        with Share(interop, 16, 16).receiving(graph):
            graph.submit()
        counts.append(len(os.listdir("/proc/self/fd")))
    assert max(counts[400:]) <= max(counts[:100])


def test_the_best_route_is_chosen_and_a_missing_one_says_why():
    assert Interop(context()).route == routes_here()[0]
    with pytest.raises(pinhole.Error, match="zero copy is required"):
        Interop(context(), "copy", require_zero_copy=True)
    missing = "host-memory" if context().device.is_gpu else "shared-image"
    assert (
        f"{missing}: "
        in command("view", "Invert", "--offscreen", "--interop", missing, status=1).stderr
    )


def test_a_screenshot_equals_runs_output(route, tmp_path):
    words = KEY, "--frames", "5"
    command("run", *words, "--out", "output=run.npy", cwd=tmp_path)
    words += "--offscreen", "--interop", route, "--screenshot", "view.npy"
    done = command("view", *words, cwd=tmp_path, env=VALIDATION)
    assert done.stdout + done.stderr == ""
    assert_same(np.load(tmp_path / "view.npy"), np.load(tmp_path / "run.npy"))


def test_keypoints_are_drawn_from_a_shared_buffer(route, tmp_path):
    inputs = {"image": {"type": "image"}, "points": {"type": "list", "record": "keypoint"}}
    graph = {"pinhole": 1, "inputs": inputs, "outputs": {"points": "points"}}
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    np.save(tmp_path / "image.npy", np.zeros((35, 67), np.uint8))
    rows, columns = np.mgrid[:35, :67]
    words = "graph.json", "--in", "image=image.npy", "--in", "points=points.json", "--frames", "5"
    words += "--offscreen", "--interop", route, "--screenshot", "view.npy", "--stats", "-"
    for points in [], [{"x": 10, "y": 12, "size": 10}, {"x": 50, "y": 20, "size": 18}]:
        (tmp_path / "points.json").write_text(json.dumps(points))
        done = command("view", *words, cwd=tmp_path, env=VALIDATION)
        assert (done.stderr, json.loads(done.stdout)["downloads"]) == ("", 0)
        rings = np.zeros((35, 67), bool)
        for point in points:
            distance = np.hypot(columns - point["x"], rows - point["y"])
            rings |= abs(distance - point["size"] / 2) <= 0.7
        assert_same(np.load(tmp_path / "view.npy")[..., 0] > 0, rings)


def test_a_video_goes_through_with_no_copy(tmp_path):
    """Decoded by OpenCV and piped, so that this runs where there is no FFmpeg."""
    video = cv2.VideoCapture(str(data_file(VIDEO)))
    count = 1394 if context().device.is_gpu else 100
    with open(tmp_path / "frames", "wb") as file:
        for _ in range(count):
            file.write(cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2YUV_I420).tobytes())
    # The floor is orange, so this range cuts a good part of the picture out.
    words = KEY, "--in", "image=-", "--raw", "768x432:yuv420p", "--set", "lower=[0, 0.1, 0.5, 0]"
    view = "--offscreen", "--require-zero-copy", "--screenshot", "view.npy", "--stats", "stats.json"
    for verb, more in ("run", ["--out", "output=run.npy"]), ("view", view):
        with open(tmp_path / "frames", "rb") as frames:
            done = command(verb, *words, *more, stdin=frames, cwd=tmp_path, env=VALIDATION)
        assert done.stdout + done.stderr == ""
    (tmp_path / "frames").unlink()
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert (stats["route"], stats["frames"], stats["downloads"]) == (routes_here()[0], count, 0)
    assert stats["device"] == context().device.name
    shown = np.load(tmp_path / "view.npy")
    assert_same(shown, np.load(tmp_path / "run.npy"))
    assert 0.02 < (shown[..., 3] == 0).mean() < 0.98


@pytest.mark.skipif(not HAS_VALIDATION, reason="needs Vulkan's validation layer")
def test_the_validation_layer_is_really_on():
    done = command("view", "Invert", "--offscreen", env=VALIDATION | {"VK_LOADER_DEBUG": "layer"})
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in done.stderr


def test_an_application_with_its_own_vulkan_device():
    done = execute(BUILD / "examples/own-vulkan", env=VALIDATION)
    assert done.stdout.splitlines()[-1].endswith(f"by {routes_here()[0]}: 0 wrong pixels")
    assert "VUID" not in done.stdout + done.stderr
