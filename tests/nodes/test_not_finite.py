"""One NaN or infinite pixel spoils only what is near it, in its frame and in later ones."""

import numpy as np
import pytest

import pinhole
from support import noise, open_graph

CATEGORIES = {"Arithmetic", "Color", "Filter", "Geometry", "Layers", "Time"}
SIZE, SPOT = (67, 45), (9, 11)
REACH = 10  # of any default filter
# Crop's default would be mostly border, and Remap's and the warps' mix nothing.
SHIFT = {"matrix": [1, 0, 0.5, 0, 1, 0.5, 0, 0, 1]}
VALUES = {"Crop": {"size": SIZE}, "WarpAffine": SHIFT, "WarpPerspective": SHIFT}
# What moves pixels about may take the spoiled ones anywhere, but not multiply them.
MOVERS = {"Flip", "RotateStep", "PyramidUp"}
# A tile's table reaches to the middles of the tiles around it.
VALUES["Clahe"] = {"tiles": (11, 9)}
# These reach further than that by default.
VALUES |= {"Bloom": {"radius": 4}, "GuidedFilter": {"radius": 2, "subsample": 2}}


def takes_a_picture(name):
    with open_graph(name) as graph:
        return "input" in graph.inputs and graph.inputs["input"].type == "image"


NODES = [name for name, node in pinhole.Context().nodes.items() if node.category in CATEGORIES]


def frames_of(name, first):
    """The outputs for a picture whose spot is `first` in the first two frames."""
    # So faint that one black or white pixel would outweigh it in any measure of the whole. The dark
    # corner gives DistanceTransform something to find.
    picture = 0.8 + (noise("r32f", SIZE) > 0.5) * np.float32(1 / 255)
    picture[-1, -1] = 0 if name == "DistanceTransform" else 0.8
    picture[SPOT] = 0 if name == "Integral" else 0.8
    spoiled = picture.copy()
    spoiled[SPOT] = picture[SPOT] if first is None else first
    with open_graph(name) as graph:
        return [
            graph(input=x, **VALUES.get(name, {})) for x in (spoiled, spoiled, picture, picture)
        ]


@pytest.mark.parametrize("name", [name for name in NODES if takes_a_picture(name)])
def test_the_rest_of_the_picture_is_unharmed(name):
    clean = frames_of(name, None)
    # To DistanceTransform, minus infinity is rightly a dark pixel.
    for wild in [np.nan, np.inf] + [-np.inf] * (name != "DistanceTransform"):
        for actual, expected in zip(frames_of(name, wild), clean, strict=True):
            for pin in actual:
                same = np.isclose(actual[pin], expected[pin], 0, 1e-6)
                if same.ndim < 2:
                    assert same.all(), (wild, pin)
                    continue
                places = np.argwhere(~same)[:, :2]
                if name in MOVERS:
                    places = places - places[:1] + SPOT
                assert (abs(places - SPOT) <= REACH).all(), (wild, pin)
