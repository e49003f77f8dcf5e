"""The feature nodes that come after a matcher or beside one, and Surf."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

import pinhole

from ..pictures import SIZE, color, grey
from ..row import Row, on_host, within_levels
from .features import CORNERS, PLACEMENT, POINTS, places_poster, same_distances

GREEN = (0, 255, 77, 255)
HAMMING = cv2.BFMatcher(cv2.NORM_HAMMING)


def as_keypoints(places: Any) -> list[dict[str, float]]:
    return [{"x": x, "y": y} for x, y in places.tolist()]


def graph_of(inputs: dict[str, str], outputs: list[str], **nodes: Any) -> dict[str, Any]:
    """An input is a matrix or a list of that record; a node is its type and its links."""
    return {
        "pinhole": 1,
        "inputs": {
            name: {"type": "matrix"} if kind == "matrix" else {"type": "list", "record": kind}
            for name, kind in inputs.items()
        },
        "nodes": {name: {"type": type_, "link": link} for name, (type_, link) in nodes.items()},
        "outputs": {link.split(".")[1]: link for link in outputs},
    }


def clear_matches(query: Any, train: Any) -> list[Any]:
    pairs = HAMMING.knnMatch(query, train, 2)
    return [first for first, second in pairs if first.distance < 0.8 * second.distance]


def chain_rows(places: Any, placed: Any) -> Iterator[Row]:
    """Half of the descriptors have a twin on the other side."""
    query, train = np.random.default_rng(1).integers(0, 256, (2, POINTS, 32), np.uint8)
    train[::2] = query[::2] ^ 1
    sets, matrices = {"query": query, "train": train}, {"query": "matrix", "train": "matrix"}
    nodes = {
        "nearest": ("MatchKnn", {"query": "query", "train": "train"}),
        "clear": ("RatioTest", {"matches": "nearest.matches"}),
    }
    graph = graph_of(matrices, ["clear.matches"], **nodes)
    yield Row("MatchKnn and RatioTest, 2,000", graph, sets, clear_matches, check=same_distances)

    def locate(*descriptors: Any) -> Any:
        pairs = np.array([(m.queryIdx, m.trainIdx) for m in clear_matches(*descriptors)])
        return cv2.findHomography(places[pairs[:, 0]], placed[pairs[:, 1]], cv2.RANSAC, 3)

    plane = "FindHomography", {"query": "known", "train": "seen", "matches": "clear.matches"}
    inputs = matrices | {"known": "keypoint", "seen": "keypoint"}
    graph = graph_of(inputs, ["plane.homography"], **nodes, plane=plane)
    points = {"known": as_keypoints(places), "seen": as_keypoints(placed)}
    yield Row("The same and FindHomography", graph, sets, locate, points, places_poster)

    def match_collection(*descriptors: Any) -> Any:
        matcher = cv2.BFMatcher(cv2.NORM_HAMMING)
        matcher.add([on_host(part) for part in descriptors[1:]])
        return matcher.match(on_host(descriptors[0]))

    graph = graph_of(
        matrices | {"more": "matrix"},
        ["best.matches"],
        both=("DescriptorCollection", {"input": "train", "input2": "more"}),
        best=("Match", {"query": "query", "train": "both.output"}),
    )
    sets = sets | {"more": ~train}
    yield Row("DescriptorCollection and Match", graph, sets, match_collection, check=same_distances)


def drawing_rows(places: Any, placed: Any) -> Iterator[Row]:
    """Antialiasing differs at the edges of the ink, so only most pixels agree."""
    outline = cv2.perspectiveTransform(CORNERS, PLACEMENT).astype(np.int32)
    yield Row(
        "DrawQuad",
        "DrawQuad",
        {"input": color()},
        lambda x: cv2.polylines(on_host(x).copy(), list(outline), True, GREEN, 3, cv2.LINE_AA),
        {"matrix": PLACEMENT, "size": (800, 640)},
        within_levels(40, 0.995),
    )
    count = 200
    sides = [[cv2.KeyPoint(x, y, 1) for x, y in side[:count].tolist()] for side in (places, placed)]
    matches = [cv2.DMatch(index, index, 0) for index in range(count)]

    def draw(left: Any, right: Any) -> Any:
        canvas = np.empty(0)
        return cv2.drawMatches(
            on_host(left), sides[0], on_host(right), sides[1], matches, canvas, GREEN
        )

    values = {"query": as_keypoints(places[:count]), "train": as_keypoints(placed[:count])}
    values["matches"] = [{"query": index, "train": index} for index in range(count)]
    pictures = {"input": color(), "input2": color()}
    yield Row("DrawMatches, 200", "DrawMatches", pictures, draw, values, within_levels(40, 0.95))


def rows() -> Iterator[Row]:
    places = np.random.default_rng(0).random((POINTS, 2)) * (800, 640)
    placed = cv2.perspectiveTransform(places[None], PLACEMENT)[0].clip(0, SIZE)
    yield from chain_rows(places, placed)
    yield from drawing_rows(places, placed)
    if "Surf" in pinhole.Context().nodes:
        yield Row(
            "Surf, 2,000 (OpenCV: SIFT)",
            "Surf",
            {"input": grey()},
            lambda x: cv2.SIFT.create(POINTS).detectAndCompute(x, None),
            check=lambda outputs, _: len(outputs["descriptors"]) == POINTS,
        )
