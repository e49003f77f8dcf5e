import functools
import json
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from .. import peers
from ..pictures import ROOT, SIZE, color, mask, scene
from ..row import Row, on_host


def same_partition(outputs: dict[str, Any], expected: Any) -> bool:
    count, labels = expected
    pairs = np.unique(outputs["output"].astype(np.int64) * count + labels)
    return bool(len(pairs) == count == outputs["count"] + 1)


def same_areas(outputs: dict[str, Any], expected: Any) -> bool:
    return sorted(outputs["blobs"]["area"]) == sorted(expected[2][1:, cv2.CC_STAT_AREA])


def same_lengths(outputs: dict[str, Any], expected: Any) -> bool:
    return sorted(outputs["contours"]["count"]) == sorted(map(len, expected))


def borders(image: Any) -> Any:
    """Given a UMat, OpenCV would work on the CPU as well, and upload each contour."""
    return cv2.findContours(on_host(image), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]


@functools.cache
def discs() -> Any:
    image = np.zeros(SIZE[::-1], np.uint8)
    for column, row in np.ndindex(20, 10):
        cv2.circle(image, (48 + 96 * column, 54 + 108 * row), 30, (255,), -1)
    return image


def after_mask(*nodes: tuple[str, dict[str, str]], output: str) -> dict[str, Any]:
    """A graph of these (type, links), each named after its type."""
    return {
        "pinhole": 1,
        "inputs": {"input": {"type": "image"}},
        "nodes": {name: {"type": name, "link": links} for name, links in nodes},
        "outputs": {"output": output},
    }


def drawn_borders(image: Any) -> Any:
    return cv2.drawContours(np.zeros_like(discs()), borders(image), -1, (255,), 2, cv2.LINE_AA)


def covers_borders(outputs: dict[str, Any], expected: Any) -> bool:
    """The two antialias differently, so this asks only that the ink lies in the same places."""
    ink = outputs["output"] != discs()
    return bool(expected[ink].all() and ink.sum() > (expected == 255).sum() / 2)


def on_test_scene(graph: dict[str, Any]) -> dict[str, Any]:
    """A picture that stands still gives an empty mask, which is the easiest case."""
    del graph["inputs"]["image"]
    for node in graph["nodes"].values():
        node["link"] = {
            pin: "scene.output" if supplier == "image" else supplier
            for pin, supplier in node["link"].items()
        }
    graph["nodes"]["scene"] = {"type": "TestScene", "set": {"size": SIZE}}
    return graph


def people_tracking() -> Iterator[Row]:
    """OpenCV has no tracker of blobs, so its side stops at their statistics."""
    model = cv2.createBackgroundSubtractorMOG2(500, 250, False)

    def find_people(image: Any) -> Any:
        moving = cv2.erode(model.apply(image, learningRate=1e-4), np.ones((3, 3), np.uint8))
        return cv2.connectedComponentsWithStats(cv2.dilate(moving, np.ones((17, 17), np.uint8)))

    example = ROOT / "examples/people-tracking.json"
    yield Row(
        example.name,
        example,
        {"image": color()},
        find_people,
        check=lambda outputs, _: np.array_equal(outputs["output"], color()),
    )
    yield Row(
        f"TestScene into {example.name}",
        on_test_scene(json.loads(example.read_text())),
        {},
        lambda: find_people(scene()),
        check=lambda outputs, _: np.array_equal(outputs["output"], scene()),
    )


def rows() -> Iterator[Row]:
    photo = {"input": mask()}
    room = {"max_count": mask().size // 32}
    yield Row(
        "Label",
        "Label",
        photo,
        cv2.connectedComponents,
        check=same_partition,
        nvidia=peers.headline(peers.label()),
    )
    yield Row("Blobs", "Blobs", photo, cv2.connectedComponentsWithStats, room, same_areas)
    yield Row(
        "Contours",
        "Contours",
        photo,
        borders,
        room | {"max_points": mask().size // 4},
        same_lengths,
    )
    yield Row(
        "Blobs and BlobTracker, 200 discs",
        after_mask(
            ("Blobs", {"input": "input"}),
            ("BlobTracker", {"blobs": "Blobs.blobs"}),
            output="BlobTracker.blobs",
        ),
        {"input": discs()},
        cv2.connectedComponentsWithStats,
        check=lambda outputs, expected: same_areas({"blobs": outputs["output"]}, expected),
    )
    lists = {"contours": "Contours.contours", "points": "Contours.points"}
    yield Row(
        "Contours and DrawContours, 200 discs",
        after_mask(
            ("Contours", {"input": "input"}),
            ("DrawContours", {"input": "input"} | lists),
            output="DrawContours.output",
        ),
        {"input": discs()},
        drawn_borders,
        check=covers_borders,
    )
    yield from people_tracking()
