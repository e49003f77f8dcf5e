"""What the benchmark works on."""

import functools
import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import pinhole

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("PINHOLE_TEST_DATA", ROOT.parent / "shared/data"))
PHOTO = DATA / "photos/coffee.png"
SIZES = {"540p": (960, 540), "1080p": (1920, 1080), "4K": (3840, 2160)}
SIZE = SIZES["1080p"]
"""A process sets its own before it imports any rows."""


def fitted(pixels: int) -> int:
    """A length that is the same at 1080p and 4K, and shrinks to fit a smaller picture."""
    return pixels * min(SIZE[1], 1080) // 1080


@functools.cache
def scene() -> Any:
    """TestScene, which has a green screen."""
    return pinhole.run("TestScene", size=SIZE)["output"]


@functools.cache
def color() -> Any:
    """A photograph, tiled so that it keeps its detail; TestScene where the test data is missing."""
    photo = cv2.imread(str(PHOTO)) if PHOTO.exists() else None
    if photo is None:
        return scene()
    missing = (0, SIZE[1] - photo.shape[0]), (0, SIZE[0] - photo.shape[1]), (0, 0)
    return cv2.cvtColor(np.pad(photo, missing, "symmetric"), cv2.COLOR_BGR2RGBA)


@functools.cache
def grey() -> Any:
    return cv2.cvtColor(color(), cv2.COLOR_RGBA2GRAY)


@functools.cache
def mask() -> Any:
    return cv2.threshold(grey(), 128, 255, cv2.THRESH_BINARY)[1]


@functools.cache
def cut_out() -> Any:
    """The only picture that is not opaque: the photograph, clear where it is dark."""
    return np.dstack([color()[..., :3], mask()])
