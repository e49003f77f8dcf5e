"""Setting a process up for timing, and what the device can do at best."""

import ctypes
import functools
import os
from typing import Any

import cv2
import numpy as np

import pinhole
from pinhole.context import default_context

from . import pictures, watch
from .loop import time_copies


def give_opencv_the_same_device(device: pinhole.Device) -> None:
    os.environ["OPENCV_OPENCL_RUNTIME"] = watch.LIBRARY
    os.environ["OPENCV_OPENCL_DEVICE"] = f":{'GPU' if device.is_gpu else 'CPU'}:{device.name}"
    cv2.ocl.setUseOpenCL(True)
    name = cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else "no device"
    if name != device.name:
        raise RuntimeError(f"OpenCV's UMat is on {name}, and Pinhole on {device.name}")
    pixel: Any = np.ones((1, 1), np.uint8)
    cv2.UMat(pixel).get()
    if not watch.bytes_moved():
        raise RuntimeError(f"OpenCV has not loaded {watch.LIBRARY}, so its GPU code would not show")


def keep_freed_memory() -> None:
    """OpenCV's functions allocate temporaries of their own. This makes that cheap on both sides."""
    for pool in "BUFFERPOOL", "HOST_PTR_BUFFERPOOL":  # by default, only Intel's GPUs have these
        os.environ[f"OPENCV_OPENCL_{pool}_LIMIT"] = "2000MB"
    trim_threshold, mmap_max = -1, -4
    for option, value in (trim_threshold, 1 << 30), (mmap_max, 0):
        ctypes.CDLL(None).mallopt(option, value)


@functools.cache
def context() -> pinhole.Context:
    keep_freed_memory()
    give_opencv_the_same_device(default_context().device)
    # Khronos's loader cuts OCL_ICD_FILENAMES short in place, which would hide a GPU from children.
    os.environ.update(dict(os.environ))
    return default_context()


def describe() -> dict[str, Any]:
    """The copy for the bandwidth is too large for any cache, and counts its reads and writes."""
    device = context().device
    many_bytes = min(1 << 29, device.memory >> 24 << 20)
    copy, *launches = time_copies(context(), many_bytes, *[16] * 5)
    return {
        "device": device.name,
        "driver": cv2.ocl.Device.getDefault().driverVersion(),
        "opencv": cv2.__version__,
        "opencv_threads": cv2.getNumThreads(),
        "picture": pictures.PHOTO.name if pictures.PHOTO.exists() else "TestScene",
        "launch_microseconds": min(launches),
        "bytes_per_microsecond": 2 * many_bytes / copy,
    }
