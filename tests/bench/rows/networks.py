"""Model files, from a whole frame. ONNX Runtime gives the results that they are held to."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..pictures import DATA, color
from ..row import Row

# Each one's name, file, input pin, size, and other values.
MODELS = [
    ("YuNet 320x320", "yunet_n_320_320", "input", (320, 320), {"order": "bgr", "scale": 255}),
    ("YuNet 640x384", "yunet_n_dynamic", "input", (640, 384), {"order": "bgr", "scale": 255}),
    ("FastestDet", "FastestDet", "input_1", (352, 352), {"order": "bgr", "scale": 1}),
    (
        "TCMonoDepth",
        "tcmonodepth_tcsmallnet_192x320",
        "input",
        (320, 192),
        {"order": "rgb", "scale": 255},
    ),
]


def agrees(
    path: Path, size: tuple[int, int], values: dict[str, Any], outputs: dict[str, Any], _: Any
) -> bool:
    # Here, so that the other rows work without it.
    import onnxruntime  # type: ignore[import-untyped]

    seen = cv2.resize(color()[..., :3] / np.float32(255), size) * values["scale"]
    seen = seen[..., ::-1] if values["order"] == "bgr" else seen
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    results = session.run(None, {session.get_inputs()[0].name: seen.transpose(2, 0, 1)[None]})
    return all(
        abs(ours.ravel() - theirs.ravel()).max() <= 1e-3 * np.ptp(theirs)
        for ours, theirs in zip(outputs.values(), results, strict=True)
    )


def rows() -> Iterator[Row]:
    for name, file, pin, size, values in MODELS:
        path = DATA / f"models/{file}.onnx"
        if path.exists():
            yield Row(
                name,
                path,
                {pin: color()},
                None,
                values | ({"size": size} if "dynamic" in file else {}),
                functools.partial(agrees, path, size, values),
                share_read=min(4 * size[0] * size[1] / color()[..., 0].size, 1),
            )
