"""The workouts of the nodes that layer, grade and label pictures."""

from pathlib import Path

import numpy as np

from .inputs import SMALL, STRIP, TILES, Workout, both, once, picture, spoiled

CUBE = str(Path(__file__).parents[2] / "nodes/color/lut_3d/invert.cube")
WILD = spoiled(picture("rgba32f", STRIP))
WIDE, TALL = picture("rgba8", (16, 3)), picture("r8", (61, 70))
NO_OTHERS = {f"input{number}": None for number in range(4, 9)}
STAR = 60 + 17j + 70 * np.exp(0.8j * np.pi * np.arange(5))
CORNERS = [{"x": corner.real, "y": corner.imag} for corner in STAR]

WORKOUTS = {
    "Composite": once("rgba8", STRIP, input2=WIDE, fit="stretch", mode="soft_light")
    + once("rgba32f", STRIP, input2=TALL, mask=WILD[..., 0].copy(), angle=30, scale=(-4, 1))
    + once(size=STRIP, input=WIDE[:1, :1], scale=1e-30),
    "Tile": [
        Workout(NO_OTHERS | {"input2": WIDE, "input3": TALL, "size": SMALL, "fit": fit, "gap": gap})
        for fit, gap in [("contain", 0), ("cover", 3), ("stretch", 32768)]
    ],
    "Noise": [
        Workout({"size": STRIP, "pattern": pattern, "octaves": 2, "loop": 3, "offset": 1e9})
        for pattern in ("clouds", "cells", "grain")
    ],
    "Gradient": [Workout({"size": STRIP, "shape": "angular", "length": 0})],
    "Lut3D": once("rgba32f", input=WILD, file=CUBE),
    "Bloom": both(radius=20) + once("rgba32f", input=WILD),
    "GuidedFilter": once("rgba8", input=TALL[:5], radius=9)
    + once(size=STRIP, guide=WILD, subsample=1),
    "Trails": both(frames=2) + once("rgba32f", frames=2, input=WILD, mode="over"),
    "DrawLabels": [
        Workout({"size": 6, "field": "octave", "names": "a,,bc"}, size=TILES),
        Workout({"field": "x"}, "rgba8"),
    ],
    "DrawPolygon": once(size=TILES)
    + once(size=TILES, fill=True)
    + once(size=TILES, points=CORNERS, fill=True),
}
