"""Pins, and their values as Python's own."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._native import decode, library


@dataclass(frozen=True)
class Pin:
    name: str
    type: str
    help: str
    value: Any
    """An input's, when this was made."""
    min: float
    max: float
    slider: tuple[float, float]
    options: tuple[str, ...]
    formats: tuple[str, ...]
    optional: bool
    replans: bool
    dtype: np.dtype[Any] | None
    """Of a list's records."""
    is_code: bool = False
    """A string that is used as code or as a path, and so must not come from a network."""
    is_data: bool = False
    """An image, matrix or list, which is fed and not set."""


@dataclass(frozen=True)
class Shape:
    type: str
    format: str
    width: int
    height: int


def type_name(number: int) -> str:
    return decode(library.ph_type_name(number))


def format_name(number: int) -> str:
    return decode(library.ph_format_name(number))


def record_dtype(record: Any) -> np.dtype[Any]:
    def field_dtype(type_: int) -> Any:
        count = library.ph_type_numbers(type_)
        scalar = np.int32 if library.ph_type_is_whole(type_) else np.float32
        return scalar if count == 1 else (scalar, count)

    fields = record.fields[: record.field_count]
    return np.dtype(
        {
            "names": [decode(field.name) for field in fields],
            "formats": [field_dtype(field.type) for field in fields],
            "offsets": [field.offset for field in fields],
            "itemsize": record.size,
        }
    )


def value_of(type_: int, numbers: Sequence[float], options: Sequence[str]) -> Any:
    match type_name(type_):
        case "bool" | "bang":
            return numbers[0] != 0
        case "int":
            return int(numbers[0])
        case "float":
            return numbers[0]
        case "enum":
            return options[int(numbers[0])] if 0 <= numbers[0] < len(options) else int(numbers[0])
        case "mat3":
            return np.array(numbers[:]).reshape(3, 3)
    return tuple(numbers[: library.ph_type_numbers(type_)]) or None


def value_text(value: Any) -> str:
    return json.dumps(value, default=lambda item: item.tolist())


def describe(info: Any) -> Pin:
    options = tuple(decode(option) for option in info.options[: info.option_count])
    is_text = type_name(info.type) == "string"
    return Pin(
        name=decode(info.name),
        type=type_name(info.type),
        help=decode(info.help),
        value=decode(info.text) if is_text else value_of(info.type, info.value, options),
        min=info.min,
        max=info.max,
        slider=(info.slider_min, info.slider_max),
        options=options,
        formats=tuple(format_name(number) for number in info.formats[: info.format_count]),
        optional=bool(info.optional),
        replans=bool(info.replans),
        dtype=record_dtype(info.record.contents) if info.record else None,
        is_code=bool(info.is_code),
        is_data=bool(library.ph_type_is_data(info.type)),
    )
