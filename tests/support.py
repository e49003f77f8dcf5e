"""What the tests share: pictures, graphs, comparisons, and running the command."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

import pinhole
from pinhole.arrays import FORMATS

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
TEST_NODES = ROOT / "tests/plugins"
BUILT_NODES = BUILD / "test-nodes"
DATA = Path(os.environ.get("PINHOLE_TEST_DATA", ROOT.parent / "shared/data"))
VIDEO = "video/one-by-one-person-detection.mp4"

SIZES = [(1, 1), (67, 35), (641, 479)]
GREY = ["r8", "r16", "r32f"]
COLOR = ["rgba8", "rgba16", "rgba16f", "rgba32f"]
ALL_FORMATS = [*GREY, "r32i", "rg32f", *COLOR]
BORDERS = {
    "reflect_101": cv2.BORDER_REFLECT_101,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
    "zero": cv2.BORDER_CONSTANT,
}

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs FFmpeg")
# A copy of the build, taken to a machine with a GPU, comes without the means to build.
needs_build_tree = pytest.mark.skipif(
    not (BUILD / "build.ninja").exists(), reason="needs the build tree"
)


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"needs {name} under PINHOLE_TEST_DATA")
    return DATA / name


def photo(name):
    """In grey."""
    return cv2.imread(str(data_file(name)), cv2.IMREAD_GRAYSCALE)


@functools.cache
def context():
    """Has the nodes of tests/plugins and examples/nodes too."""
    return pinhole.Context(node_folders=[BUILT_NODES])


@functools.cache
def model_nodes():
    """The names of those that open without their model, but then have no plan."""
    return {node["name"] for node in context().catalogue if "model" in node.get("inputs", ())}


def top_of(dtype):
    """The number that stands for an intensity of 1."""
    return np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1


def noise(format, size, seed=0):
    """Random pixels: intensities of 0..1, or labels below 1000."""
    dtype, channels = FORMATS[format]
    shape = (size[1], size[0], channels)[: 2 if channels == 1 else 3]
    values = np.random.default_rng(seed).random(shape)
    if dtype == "int32":
        return (values * 1000).astype(dtype)
    return from_unit(values, dtype)


def clouds(size, sigma=3):
    """A mask of random, rounded shapes."""
    return np.uint8(cv2.GaussianBlur(noise("r32f", size), (0, 0), sigma) > 0.5) * 255


def to_unit(image):
    return image.astype(np.float64) / top_of(image.dtype)


def from_unit(values, dtype):
    """As an image of that type stores them."""
    kind = np.dtype(dtype).kind
    values = np.clip(values, 0, 1) * top_of(dtype) if kind == "u" else values
    return (values if kind == "f" else np.rint(values)).astype(dtype)


def assert_close(actual, expected, levels=0, atol=1e-5):
    """Within `levels` for whole numbers. Floats get `atol`, and halves their own rounding too."""
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if actual.dtype.kind == "f":
        rtol = 2**-10 if actual.dtype == np.float16 else 0
        np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol, atol)
    else:
        np.testing.assert_allclose(actual.astype(np.int64), expected.astype(np.int64), 0, levels)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def open_graph(source, **options):
    """Recycled buffers are poisoned, so that reading one too early or too late shows."""
    return pinhole.Graph(source, context(), poison=True, **options)


def run(source, /, **inputs):
    """One frame of a node or graph. Gives its only output, or a dict of them all."""
    with open_graph(source) as graph:
        outputs = graph(**inputs)
    return next(iter(outputs.values())) if len(outputs) == 1 else outputs


def chain(*nodes):
    """A graph from "image" through nodes n0, n1, ... to "output". Each is a type or (type, set)."""
    graph = {"pinhole": 1, "inputs": {"image": {"type": "image"}}, "nodes": {}}
    supplier = "image"
    for index, node in enumerate(nodes):
        type_, values = (node, {}) if isinstance(node, str) else node
        graph["nodes"][f"n{index}"] = {"type": type_, "link": {"input": supplier}, "set": values}
        supplier = f"n{index}.output"
    return graph | {"outputs": {"output": supplier}}


def execute(*words, status=0, env=None, **options):
    """Runs a program, checks its exit status, and returns the finished process."""
    done = subprocess.run(
        list(map(str, words)),
        capture_output=True,
        text=not isinstance(options.get("input"), bytes),
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        timeout=600,
        check=False,
        **options,
    )
    assert done.returncode in np.atleast_1d(status), f"{done.stdout!s:.4000}\n{done.stderr}"
    return done


def command(*words, **options):
    return execute(BUILD / "bin/pinhole", *words, **options)


def read_image(path):
    """With its channels in Pinhole's order."""
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGRA2RGBA)


def write_photo_and_video(folder):
    """The files that the docs' programs name: a red disc in front of a green screen."""
    photo = cv2.circle(
        np.full((240, 320, 3), (40, 200, 40), np.uint8), (160, 120), 70, (0, 0, 200), -1
    )
    (folder / "photos").mkdir()
    for name in "photo.jpg", "photos/a.jpg":
        cv2.imwrite(folder / name, photo)
    writer = cv2.VideoWriter(folder / "in.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 30, (320, 240))
    for step in range(5):
        writer.write(np.roll(photo, 9 * step, axis=1))
    writer.release()


def node(type_, /, **pins):
    """A graph's node. A pin given as "@name" is linked to that, and any other is set."""
    links = {pin: value[1:] for pin, value in pins.items() if str(value).startswith("@")}
    values = {pin: value for pin, value in pins.items() if pin not in links}
    return {"type": type_, "link": links, "set": values}


def graph_of(nodes, outputs, **inputs):
    """Each input is its type, or its whole description."""
    inputs = {name: {"type": it} if isinstance(it, str) else it for name, it in inputs.items()}
    outputs = {"output": outputs} if isinstance(outputs, str) else outputs
    return {"pinhole": 1, "inputs": inputs, "nodes": nodes, "outputs": outputs}
