"""The modes that Blend and Composite share, as functions of the lower and upper colour."""

import numpy as np

BLENDS = {
    "normal": lambda _, b: b,
    "add": np.add,
    "multiply": np.multiply,
    "screen": lambda a, b: 1 - (1 - a) * (1 - b),
    "overlay": lambda a, b: np.where(a <= 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda a, b: abs(a - b),
}
