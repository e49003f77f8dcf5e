import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from .. import steps
from ..pictures import DATA, ROOT, SIZE, color, fitted, grey, scene
from ..row import Row, within_levels
from ..work import Work, call, fetched

POINTS = 2000
GREEN = (0, 255, 77, 255)
SHRINK = np.diag([fitted(1000) / 1000] * 2 + [1])
PLACEMENT = SHRINK @ np.array([[0.9, -0.2, 600], [0.2, 0.9, 150], [1e-4, 0, 1]])
CORNERS = np.array([[(0, 0), (799, 0), (799, 639), (0, 639)]], float)


def shares_points(outputs: dict[str, Any], expected: Any) -> bool:
    """The tiled picture has many equal corners, of which each side may keep others."""
    found = set(outputs["keypoints"][["x", "y"]].tolist())
    points = expected if isinstance(expected, np.ndarray) else cv2.KeyPoint.convert(expected)
    return len(found & set(map(tuple, np.reshape(points, (-1, 2)).tolist()))) >= 0.95 * len(points)


def same_distances(outputs: dict[str, Any], expected: Any) -> bool:
    matches = [match for item in expected for match in np.atleast_1d(item)]
    theirs = np.array([match.distance for match in matches])
    ours = outputs["matches"]["distance"]
    return len(ours) == len(theirs) and np.allclose(ours, theirs, 1e-4)


def places_poster(outputs: dict[str, Any], _expected: Any) -> bool:
    placed = cv2.perspectiveTransform(CORNERS, np.reshape(outputs["homography"], (3, 3)))
    return bool(abs(placed - cv2.perspectiveTransform(CORNERS, PLACEMENT)).max() < 2)


@functools.cache
def poster() -> Any:
    path = DATA / "oxford/graf/img1.png"
    if path.exists():
        return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    return cv2.cvtColor(scene()[:640, :800], cv2.COLOR_RGBA2GRAY)


def describe(work: Work, image: Any) -> Any:
    return work(cv2.ORB.create(POINTS).detectAndCompute, image, None)


def draw_outline(work: Work, image: Any, matrix: Any) -> Any:
    """In place, and on the host, where OpenCV is given the picture for nothing."""
    outline = list(cv2.perspectiveTransform(CORNERS, matrix).astype(np.int32))
    return work.on_host(cv2.polylines, fetched(image), outline, True, GREEN, 3, cv2.LINE_AA)


def track_in_opencv(work: Work, frame: Any) -> Any:
    known, descriptors = cv2.ORB.create(POINTS).detectAndCompute(poster(), None)
    seen, others = describe(work, steps.to_grey(work, frame))
    queries, trains, _ = steps.clear_pairs(work, descriptors, others)
    places = cv2.KeyPoint.convert(known)[queries], cv2.KeyPoint.convert(seen)[trains]
    return draw_outline(work, frame, work.on_host(cv2.findHomography, *places, cv2.RANSAC, 3)[0])


def detector_rows() -> Iterator[Row]:
    single = {"input": grey()}
    yield Row(
        "Fast",
        "Fast",
        single,
        call(cv2.FastFeatureDetector.create(20).detect),
        {"max_count": grey().size // 20},
        shares_points,
    )
    yield Row(
        "GoodFeatures, 1,000",
        "GoodFeatures",
        single,
        call(cv2.goodFeaturesToTrack, 1000, 0.01, 10),
        check=shares_points,
    )
    yield Row(
        "Orb, 2,000",
        "Orb",
        single,
        describe,
        check=lambda outputs, expected: len(outputs["keypoints"]) >= len(expected[0]) * 0.95,
    )


def matcher_rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    sides = "query", "train"
    bits = {side: random.integers(0, 256, (4000, 32), np.uint8) for side in sides}
    floats = {side: random.random((4000, 64), np.float32) for side in sides}
    hamming, l2 = cv2.BFMatcher(cv2.NORM_HAMMING), cv2.BFMatcher(cv2.NORM_L2)
    by_bits = call(hamming.knnMatch, 2), functools.partial(steps.nearest, count=2)
    by_floats = call(l2.knnMatch, 2), functools.partial(steps.nearest, count=2, norm=cv2.NORM_L2)
    best = call(hamming.match), functools.partial(steps.nearest, count=1)
    near = (call(hamming.radiusMatch, 100.5),)
    for name, graph, sets, ways, values in (
        ("Match, Hamming", "Match", bits, best, {}),
        ("MatchKnn, Hamming", "MatchKnn", bits, by_bits, {}),
        ("MatchKnn, L2", "MatchKnn", floats, by_floats, {}),
        ("MatchRadius, Hamming", "MatchRadius", bits, near, {"max_distance": 100.5}),
    ):
        yield Row(f"{name}, 4,000 x 4,000", graph, sets, ways, values, same_distances)


def keypoint_drawing_row() -> Row:
    """Antialiasing differs at the edges of the ink, so only most pixels agree."""
    places = np.random.default_rng(0).integers(0, SIZE, (fitted(fitted(POINTS)), 2)).tolist()
    points = [cv2.KeyPoint(x, y, 31, 0) for x, y in places]
    flags = cv2.DRAW_MATCHES_FLAGS_DRAW_RICH_KEYPOINTS | cv2.DRAW_MATCHES_FLAGS_DRAW_OVER_OUTIMG

    def draw(work: Work, image: Any) -> Any:
        canvas = fetched(image)
        return work.on_host(cv2.drawKeypoints, canvas, points, canvas, GREEN, flags)

    return Row(
        "DrawKeypoints, 2,000",
        "DrawKeypoints",
        {"input": color()},
        draw,
        {"keypoints": [{"x": x, "y": y, "size": 31} for x, y in places]},
        within_levels(40, 0.9),
    )


def rows() -> Iterator[Row]:
    yield from detector_rows()
    yield from matcher_rows()
    yield keypoint_drawing_row()
    picture = cv2.cvtColor(poster(), cv2.COLOR_GRAY2RGBA)
    frame = cv2.warpPerspective(
        picture, PLACEMENT, SIZE, color().copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    yield Row(
        "planar-tracking.json",
        ROOT / "examples/planar-tracking.json",
        {"image": frame},
        track_in_opencv,
        {"poster": poster()},
        places_poster,
    )
