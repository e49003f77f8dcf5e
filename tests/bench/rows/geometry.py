from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from .. import peers
from ..pictures import SIZE, color, grey
from ..row import Row, within_levels

EXACT = within_levels(0)
NPP_INTERPOLATIONS = {"linear": 2, "cubic": 4, "area": 8}
PATCH = (slice(100, 820), slice(200, 1480))


def resize(name: str, scale: float, interpolation: str) -> Row:
    size = round(SIZE[0] * scale), round(SIZE[1] * scale)
    flag = getattr(cv2, f"INTER_{interpolation.upper()}")
    return Row(
        f"Resize to {name}, {interpolation}",
        "Resize",
        {"input": color()},
        lambda x: cv2.resize(x, size, interpolation=flag),
        {"size": size, "interpolation": interpolation},
        # NPP places its samples a little otherwise, and has another cubic.
        nvidia=peers.npp("resize", NPP_INTERPOLATIONS[interpolation], levels=12, share=0.9),
    )


def region(image: Any) -> Any:
    """A view of PATCH in an array or a UMat."""
    if isinstance(image, np.ndarray):
        return image[PATCH]
    view: Any = cv2.UMat
    return view(image, *[(side.start, side.stop) for side in PATCH])


def copy(image: Any, target: Any = None) -> Any:
    return cv2.copyMakeBorder(image, 0, 0, 0, 0, cv2.BORDER_ISOLATED, target)


def insert(background: Any, patch: Any) -> Any:
    result = copy(background)
    copy(patch, region(result))
    return result


def warps() -> Iterator[Row]:
    rgba = {"input": color()}
    matrix = np.array([[0.9, 0.1, 30], [-0.05, 0.95, 60], [2e-5, -3e-5, 1]])
    camera = np.array([[1900, 0, 950], [0, 1900, 545], [0, 0, 1.0]])
    lens = np.array([-0.2, 0.05, 0, 0])
    origins, _ = cv2.initUndistortRectifyMap(camera, lens, np.eye(3), camera, SIZE, cv2.CV_32FC2)
    no_map: Any = None
    yield Row(
        "WarpAffine",
        "WarpAffine",
        rgba,
        lambda x: cv2.warpAffine(x, matrix[:2], SIZE),
        {"matrix": matrix},
        nvidia=peers.npp("affine", *matrix.flat, levels=2, share=0.99),
    )
    yield Row(
        "WarpPerspective",
        "WarpPerspective",
        rgba,
        lambda x: cv2.warpPerspective(x, matrix, SIZE),
        {"matrix": matrix},
        nvidia=peers.headline(peers.npp("perspective", *matrix.flat, levels=2, share=0.99)),
    )
    yield Row(
        "Remap",
        "Remap",
        rgba | {"map": origins},
        lambda x, m: cv2.remap(x, m, no_map, cv2.INTER_LINEAR),
    )
    # OpenCV's undistort rounds positions to 32nds of a pixel, which shows at sharp edges.
    yield Row(
        "Undistort",
        "Undistort",
        rgba,
        lambda x: cv2.undistort(x, camera, lens),
        {"camera": camera, "distortion": lens},
        within_levels(1, 0.99),
    )


def rows() -> Iterator[Row]:
    rgba = {"input": color()}
    place = {"position": (PATCH[1].start, PATCH[0].start)}
    yield resize("two thirds", 2 / 3, "linear")
    yield resize("double", 2, "cubic")
    yield resize("a third", 1 / 3, "area")
    yield from warps()
    yield Row(
        "Crop to 720p",
        "Crop",
        rgba,
        lambda x: copy(region(x)),
        place | {"size": (1280, 720)},
        EXACT,
        share_read=1280 * 720 / grey().size,
    )
    yield Row(
        "Insert 720p",
        "Insert",
        rgba | {"input2": color()[:720, :1280].copy()},
        insert,
        place,
        EXACT,
    )
    yield Row("Flip", "Flip", rgba, lambda x: cv2.flip(x, 1), check=EXACT, nvidia=peers.npp("flip"))
    yield Row(
        "RotateStep",
        "RotateStep",
        rgba,
        lambda x: cv2.rotate(x, cv2.ROTATE_90_CLOCKWISE),
        check=EXACT,
    )
    yield Row("PyramidDown", "PyramidDown", rgba, cv2.pyrDown, check=EXACT)
    yield Row("PyramidDown, grey", "PyramidDown", {"input": grey()}, cv2.pyrDown, check=EXACT)
    yield Row("PyramidUp, grey", "PyramidUp", {"input": grey()}, cv2.pyrUp)
