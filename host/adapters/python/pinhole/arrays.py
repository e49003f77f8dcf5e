"""NumPy arrays as frames, and results as arrays.

An image is rows by columns, and by channels if it has several. A matrix is rows by columns, and a
list is a structured array. nv12 and yuv420p are as in OpenCV: half as many rows again, of bytes.
"""

import ctypes
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._native import Error, encode, library
from .pins import Pin, format_name, record_dtype

Array = NDArray[Any]

# Of two with the same layout, the first is what an array is taken to be.
IMAGE_FORMATS = {
    "r8": ("uint8", 1), "r16": ("uint16", 1), "r32f": ("float32", 1), "r32i": ("int32", 1),
    "rg32f": ("float32", 2), "rgba8": ("uint8", 4), "rgba16": ("uint16", 4),
    "rgba16f": ("float16", 4), "rgba32f": ("float32", 4), "rgb8": ("uint8", 3),
    "bgr8": ("uint8", 3), "bgra8": ("uint8", 4), "yuyv": ("uint8", 2), "nv12": ("uint8", 1),
    "yuv420p": ("uint8", 1),
}  # fmt: skip
MATRIX_FORMATS = {
    "u8": ("uint8", 1), "f32": ("float32", 1), "f64": ("float64", 1), "c32": ("complex64", 1),
    "c64": ("complex128", 1),
}  # fmt: skip
FORMATS = IMAGE_FORMATS | MATRIX_FORMATS
PLANAR = ("nv12", "yuv420p")
COLOR_SPACES = ("bt601", "bt601_full_range", "bt709", "bt709_full_range")


def format_number(name: str) -> int:
    if name not in FORMATS:
        raise Error(f'there is no format "{name}"; the choices are {", ".join(FORMATS)}')
    return int(library.ph_format_named(encode(name)))


def _as_image(array: Array) -> Array:
    """Brings the kinds of array that have no format of their own to the nearest that has."""
    if array.dtype == bool:
        return array * np.uint8(255)
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.dtype == np.float64 or (array.dtype == np.float16 and channels < 3):
        array = array.astype(np.float32)
    if channels == 3 and array.dtype in (np.uint16, np.float16, np.float32):
        opaque = 65535 if array.dtype == np.uint16 else 1
        return np.pad(array, ((0, 0), (0, 0), (0, 1)), constant_values=opaque)
    return array


def _as_records(items: Any, dtype: np.dtype[Any]) -> Array:
    """From a structured array, dicts, or rows such as (x, y). Missing fields are 0."""
    records = np.zeros(len(items), dtype)
    if isinstance(items, np.ndarray) and items.dtype.names:
        for name in set(items.dtype.names) & set(dtype.names or ()):
            records[name] = items[name]
        return records
    plain = list(itertools.takewhile(lambda name: not dtype[name].shape, dtype.names or ()))
    for index, item in enumerate(items):
        if not isinstance(item, Mapping) and np.ndim(item) == 1 and len(item) <= len(plain):
            item = dict(zip(plain, item, strict=False))
        if not isinstance(item, Mapping) or not set(item) <= set(dtype.names or ()):
            wanted = f"a dict with keys among {dtype.names}, or their first numbers"
            raise Error(f"each record must be {wanted}, not {item!r}")
        for name, value in item.items():
            records[name][index] = value
    return records


def _format_of(array: Array, pin: Pin, wanted: str | None) -> str:
    layout = array.dtype.name, array.shape[2] if array.ndim == 3 else 1
    formats = IMAGE_FORMATS if pin.type == "image" else MATRIX_FORMATS
    for name in [wanted] if wanted else formats:
        is_guess = name == "yuyv" and not wanted
        if array.ndim in (2, 3) and formats.get(name) == layout and not is_guess:
            return name
    raise Error(
        f'"{pin.name}" cannot take an array of {array.dtype} and shape {array.shape} as '
        f"{wanted or 'any ' + pin.type + ' format'}"
    )


def to_frame(data: Any, pin: Pin, wanted: str | None, color_space: str) -> tuple[Any, Array]:
    """The frame, and the array that it points into."""
    if pin.dtype is not None:
        records = _as_records(data, pin.dtype)
        return native.Frame(height=len(records), planes=(records.ctypes.data,)), records
    array = np.asarray(data)
    if pin.type == "image":
        array = _as_image(array)
    elif not isinstance(data, np.ndarray) or (array.dtype.kind == "i"):
        array = array.astype(np.complex64 if array.dtype.kind == "c" else np.float32)
    name = _format_of(array, pin, wanted)
    has_whole_rows = array[:1].flags.c_contiguous and abs(array.strides[0]) >= array[:1].nbytes
    if not has_whole_rows or not array.dtype.isnative or name in PLANAR:
        array = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    height, width = array.shape[:2]
    if (name in PLANAR and height % 3) or (name in (*PLANAR, "yuyv") and width % 2):
        raise Error(f"an array of shape {array.shape} cannot be {name}, which needs an even size")
    if color_space not in COLOR_SPACES:
        raise Error(f"the colour space must be one of {', '.join(COLOR_SPACES)}")
    frame = native.Frame(
        format=format_number(name),
        width=width,
        height=height * 2 // 3 if name in PLANAR else height,
        color_space=COLOR_SPACES.index(color_space),
        planes=(array.ctypes.data,),
        strides=(array.strides[0] if height > 1 else 0,),
    )
    return frame, array


def view(
    address: int, name: str, width: int, height: int, stride: int, owner: object = None
) -> Array:
    """An array over the library's memory. It keeps that memory's `owner` alive."""
    dtype, channels = FORMATS[name]
    size = np.dtype(dtype).itemsize
    memory: Any = (ctypes.c_char * (stride * height)).from_address(address)
    memory.owner = owner
    array: Array = np.ndarray(
        (height, width, channels), dtype, memoryview(memory), 0, (stride, size * channels, size)
    )
    return array if channels > 1 else array[..., 0]


def from_result(result: Any) -> Array:
    shape = result.shape
    if result.record:
        data = bytearray(ctypes.string_at(result.data, shape.height * result.stride))
        return np.frombuffer(data, record_dtype(result.record.contents))
    name = format_name(shape.format)
    if shape.height == 0:
        return np.zeros((0, shape.width), FORMATS[name][0])
    return view(result.data, name, shape.width, shape.height, result.stride).copy()
