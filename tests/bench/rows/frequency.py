import functools
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from pinhole.context import default_context

from .. import peers
from ..pictures import ROOT, color, grey
from ..row import Row, within_levels


def relative(limit: float) -> Callable[[dict[str, Any], Any], bool]:
    return lambda outputs, expected: within_levels(limit * abs(expected).max())(outputs, expected)


def random(*shape: int, seed: int = 0) -> Any:
    return np.random.default_rng(seed).random(shape, np.float32)


def convolution(side: int) -> Row:
    image, kernel = np.float32(grey() / 255), random(side, side)

    def check(outputs: dict[str, Any], expected: Any) -> bool:
        return relative(1e-4)(outputs, expected[: 1 - side, : 1 - side])

    return Row(
        f"Convolve {side}x{side}, r32f",
        "Convolve",
        {"input": image},
        lambda x: cv2.filter2D(x, -1, kernel, anchor=(0, 0)),
        {"kernel": kernel, "correlate": True},
        check,
        peers.convolution(image, kernel) if side > 32 else None,
    )


def matching(name: str, image: Any) -> Row:
    template = image[200:264, 300:364].copy()
    return Row(
        f"MatchTemplate 64x64, normalised, {name}",
        "MatchTemplate",
        {"input": image},
        lambda x: cv2.matchTemplate(x, template, cv2.TM_CCOEFF_NORMED),
        {"template": template},
        within_levels(0.01, 0.99),  # OpenCV's own rounding shows in windows that are nearly flat
        peers.template(image, template) if image.ndim == 2 else None,
    )


def transforms() -> Iterator[Row]:
    only_spectrum = {
        "pinhole": 1,
        "inputs": {"input": {"type": "image"}},
        "nodes": {"dft": {"type": "Dft", "link": {"input": "input"}}},
        "outputs": {"output": "dft.output"},
    }
    yield Row(
        "Dft, r32f",
        only_spectrum,
        {"input": np.float32(grey() / 255)},
        lambda x: cv2.dft(x, flags=cv2.DFT_COMPLEX_OUTPUT),
        check=relative(1e-5),
    )
    yield from map(convolution, (9, 64))
    yield matching("grey", grey())
    yield matching("colour", color())
    template = grey()[200:264, 300:364].copy()

    def find(image: Any) -> Any:
        searched = cv2.cvtColor(image, cv2.COLOR_RGBA2GRAY)
        return cv2.minMaxLoc(cv2.matchTemplate(searched, template, cv2.TM_CCOEFF_NORMED))

    yield Row(
        "find-template.json",
        ROOT / "examples/find-template.json",
        {"image": color()},
        find,
        {"template": template},
        lambda outputs, best: abs(outputs["matches"]["response"][0] - best[1]) < 1e-3,
    )


def product(side: int) -> Row:
    """Matrices cannot be fed from the device. They stay, and a new pixel gives a new alpha."""
    a, b = random(side, side) - 0.5, random(side, side, seed=1) - 0.5
    resident: Any = functools.cache(lambda: (cv2.UMat(a), cv2.UMat(b)))
    graph = {
        "pinhole": 1,
        "inputs": {"pixel": {"type": "image"}, "a": {"type": "matrix"}, "b": {"type": "matrix"}},
        "nodes": {
            "one": {"type": "CountNonZero", "link": {"input": "pixel"}},
            "product": {"type": "Gemm", "link": {"a": "a", "b": "b", "alpha": "one.count"}},
        },
        "outputs": {"output": "product.output"},
    }

    def multiply(pixel: Any) -> Any:
        left, right = resident() if isinstance(pixel, cv2.UMat) else (a, b)
        return cv2.gemm(left, right, 1, np.empty(0, np.float32), 0)

    frames = {"pixel": np.ones((1, 1), np.uint8)}
    values = {"a": a, "b": b}
    return Row(
        f"Gemm {side} cubed, f32",
        graph,
        frames,
        multiply,
        values,
        relative(1e-5),
        peers.product(a, b),
    )


def finds_the_maximum(outputs: dict[str, Any], expected: Any) -> bool:
    return bool(outputs["keypoints"]["response"][0] == expected[1])


def rows() -> Iterator[Row]:
    height, width = grey().shape
    yield Row(
        "MulSpectrums",
        "MulSpectrums",
        {"input": random(height, width, 2), "input2": random(height, width, 2, seed=1)},
        lambda a, b: cv2.mulSpectrums(a, b, 0),
        check=relative(1e-6),
    )
    square = np.ones((17, 17), np.uint8)
    yield Row(
        "FindPeaks, radius 8",
        "FindPeaks",
        {"input": cv2.GaussianBlur(grey().astype(np.float32), (0, 0), 4)},
        lambda x: cv2.minMaxLoc(x, cv2.compare(x, cv2.dilate(x, square), cv2.CMP_EQ)),
        check=finds_the_maximum,
    )
    if "Dft" in default_context().nodes:
        yield from transforms()
    if "Gemm" in default_context().nodes:
        yield product(2048 if default_context().device.is_gpu else 512)
