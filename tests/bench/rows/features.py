import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from ..pictures import DATA, ROOT, SIZE, color, grey, scene
from ..row import Row, on_host, within_levels

POINTS = 2000
PLACEMENT = np.array([[0.9, -0.2, 600], [0.2, 0.9, 150], [1e-4, 0, 1]])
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


@functools.cache
def described_poster() -> Any:
    return cv2.ORB.create(POINTS).detectAndCompute(poster(), None)


def track_in_opencv(frame: Any) -> Any:
    known, descriptors = described_poster()
    picture = cv2.cvtColor(frame, cv2.COLOR_RGBA2GRAY)
    seen, others = cv2.ORB.create(POINTS).detectAndCompute(picture, None)
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(descriptors, others, 2)
    clear = [first for first, second in pairs if first.distance < 0.8 * second.distance]
    query = np.array([known[match.queryIdx].pt for match in clear])
    train = np.array([seen[match.trainIdx].pt for match in clear])
    matrix, _ = cv2.findHomography(query, train, cv2.RANSAC, 3)
    outline = cv2.perspectiveTransform(CORNERS, matrix)[0].astype(int).tolist()
    # It draws in place, so it gets a copy, which is quick to make on either side.
    copy = cv2.bitwise_or(frame, frame)
    for side in range(4):
        cv2.line(copy, outline[side - 1], outline[side], (0, 255, 77, 255), 3, cv2.LINE_AA)
    return copy


def detector_rows() -> Iterator[Row]:
    single = {"input": grey()}
    yield Row(
        "Fast",
        "Fast",
        single,
        cv2.FastFeatureDetector.create(20).detect,
        {"max_count": grey().size // 20},
        shares_points,
    )
    yield Row(
        "GoodFeatures, 1,000",
        "GoodFeatures",
        single,
        lambda x: cv2.goodFeaturesToTrack(x, 1000, 0.01, 10),
        check=shares_points,
    )
    yield Row(
        "Orb, 2,000",
        "Orb",
        single,
        lambda x: cv2.ORB.create(POINTS).detectAndCompute(x, None),
        check=lambda outputs, expected: len(outputs["keypoints"]) >= len(expected[0]) * 0.95,
    )


def matcher_rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    sides = "query", "train"
    bits = {side: random.integers(0, 256, (4000, 32), np.uint8) for side in sides}
    floats = {side: random.random((4000, 64), np.float32) for side in sides}
    hamming, l2 = cv2.BFMatcher(cv2.NORM_HAMMING), cv2.BFMatcher(cv2.NORM_L2)
    for name, graph, sets, opencv, values in (
        ("Match, Hamming", "Match", bits, hamming.match, {}),
        ("MatchKnn, Hamming", "MatchKnn", bits, functools.partial(hamming.knnMatch, k=2), {}),
        ("MatchKnn, L2", "MatchKnn", floats, functools.partial(l2.knnMatch, k=2), {}),
        (
            "MatchRadius, Hamming",
            "MatchRadius",
            bits,
            functools.partial(hamming.radiusMatch, maxDistance=100.5),
            {"max_distance": 100.5},
        ),
    ):
        yield Row(f"{name}, 4,000 x 4,000", graph, sets, opencv, values, same_distances)


def keypoint_drawing_row() -> Row:
    """Antialiasing differs at the edges of the ink, so only most pixels agree."""
    places = np.random.default_rng(0).integers(0, SIZE, (POINTS, 2)).tolist()
    points = [cv2.KeyPoint(x, y, 31, 0) for x, y in places]
    rich = cv2.DRAW_MATCHES_FLAGS_DRAW_RICH_KEYPOINTS

    def draw(image: Any) -> Any:
        """OpenCV draws on the CPU, and would map a UMat anew for every stroke."""
        return cv2.drawKeypoints(on_host(image), points, np.empty(0), (0, 255, 77, 255), rich)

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
