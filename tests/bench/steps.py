"""Steps of OpenCV's that several rows take, each in the form that is fastest on its side."""

from typing import Any

import cv2
import numpy as np

from .work import Work


def scalar(*numbers: float) -> Any:
    """As an array, which stays on the device. A tuple would be uploaded in every call."""
    return np.array(numbers, float).reshape(-1, 1)


def square(side: int) -> Any:
    return np.ones((side, side), np.uint8)


def region(image: Any, rows: slice, columns: slice) -> Any:
    """A view in an array or a UMat."""
    if isinstance(image, np.ndarray):
        return image[rows, columns]
    view: Any = cv2.UMat
    return view(image, (rows.start, rows.stop), (columns.start, columns.stop))


def copy(work: Work, image: Any, **target: Any) -> Any:
    return work(cv2.copyTo, image, None, **target)


def copy_part(work: Work, image: Any, **target: Any) -> Any:
    """From or to a region. copyTo takes that of a UMat through the host."""
    if work.on_device:
        return work(cv2.bitwise_or, image, image, **target)
    return copy(work, image, **target)


def to_grey(work: Work, image: Any) -> Any:
    return work(cv2.cvtColor, image, cv2.COLOR_RGBA2GRAY)


def gaussian(work: Work, image: Any, side: int, sigma: float) -> Any:
    """GaussianBlur takes a UMat of bytes to the CPU, where sepFilter2D leaves it on the device."""
    if not work.on_device:
        return work(cv2.GaussianBlur, image, (side, side), sigma)
    weights = cv2.getGaussianKernel(side, sigma, cv2.CV_32F)
    return work(cv2.sepFilter2D, image, -1, weights, weights)


def dilate_17x17(work: Work, image: Any) -> Any:
    """The GPU code takes no window as large as the whole square, but does take its two sides."""
    for window in [(1, 17), (17, 1)] if work.on_device else [(17, 17)]:
        image = work(cv2.dilate, image, np.ones(window, np.uint8))
    return image


def masked(work: Work, image: Any, mask: Any) -> Any:
    """copyTo leaves the other pixels as the last frame had them, so they are cleared first."""
    if work.on_device:
        cleared = work(cv2.bitwise_xor, image, image)
    else:
        cleared = np.empty_like(image)
        work(cleared.fill, 0)
    return work(cv2.copyTo, image, mask, dst=cleared)


def color_table(color_map: int) -> Any:
    """In BGR."""
    return cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], color_map)


def remap(work: Work, image: Any, places: Any, is_fixed_point: bool = False) -> Any:
    """Through a map that never changes."""
    no_map: Any = None
    maps = cv2.convertMaps(places, no_map, cv2.CV_16SC2) if is_fixed_point else (places, no_map)
    return work(cv2.remap, image, *maps, cv2.INTER_LINEAR)


def nearest(work: Work, query: Any, train: Any, count: int, norm: int = cv2.NORM_HAMMING) -> Any:
    """The distances and indices that BFMatcher finds, without a Python object for each match."""
    kind = cv2.CV_32S if norm == cv2.NORM_HAMMING else cv2.CV_32F
    return work.on_host(cv2.batchDistance, query, train, kind, normType=norm, K=count)


def clear_pairs(work: Work, query: Any, train: Any) -> tuple[Any, Any, Any]:
    """The queries that pass the ratio test, their matches, and the distances.

    OpenCV is spared the test itself, which has no function and takes C++ microseconds.
    """
    distances, indices = nearest(work, query, train, 2)
    clear = np.flatnonzero(distances[:, 0] < 0.8 * distances[:, 1])
    return clear, indices[clear, 0], distances[clear, 0]
