"""The example graphs, the tutorial's, and the README's strip of pictures."""

import json
from typing import Any

import cv2

import optics
import pinhole

from .. import photos
from ..canvas import Panel
from ..pages import DOCS, ROOT, examples
from . import finding, networks, space
from .staging import last, scene


def example(name: str) -> Any:
    return pinhole.load(next(path for path in examples() if path.stem == name))


def picture(result: Any) -> Any:
    return getattr(result, "output", result)


def stills() -> dict[str, dict[str, Any]]:
    coins, scale = photos.coins(4 / 3), 4 / 3
    return {
        "background": {
            "image": photos.astronaut(scale),
            "backdrop": photos.rocket(scale),
            "radius": 4,
        },
        "chroma-key": {
            "image": photos.green_screen(scale),
            "background": photos.rocket(scale),
            "speck": 0,
        },
        "corner-pin": {"image": photos.cat(scale)},
        "edges": {"image": photos.coffee(scale)},
        "find-template": {"image": coins, "template": coins[93:155, 80:142]},
        "hands": {"image": photos.hand(scale)},
        "marker-table": {"image": space.table()},
        "objects": {"image": photos.astronaut(scale)},
        "planar-tracking": {"image": finding.poster_on_a_wall(), "poster": photos.astronaut(2)},
        "pose": {"image": photos.original("camera.png")[:, ::-1]},
        "shapes": {"image": photos.coffee(scale)},
    }


@scene("background", "chroma-key", "corner-pin", "edges", "find-template", "hands")
@scene("marker-table", "objects", "planar-tracking", "pose", "shapes")
def on_a_still(name: str) -> list[Panel]:
    return [("output", picture(example(name)(**stills()[name])))]


@scene("flow-displace", "mirror", "motion-trails", "people-tracking", "point-trails")
def on_a_video(name: str) -> list[Panel]:
    values: dict[str, Any] = {
        "mirror": {"backdrop": photos.rocket(4 / 3), "trail": 0.3, "blur": 1},
        "people-tracking": {"min_area": 500, "warm_up": 0, "gap": 3, "max_distance": 30},
    }.get(name, {})
    empty = [photos.rocket(4 / 3)] * 30 * (name == "mirror")
    return [("output", picture(last(example(name), [*empty, *photos.video(4 / 3)], **values)))]


@scene("floor")
def floor(name: str) -> list[Panel]:
    empty = photos.rocket(2.4)
    frames = [cv2.resize(it, (768, 432)) for it in [*[empty] * 50, *photos.video(2.4)]]
    zones = [[[x, 10], [x + 120, 10], [x + 120, 190], [x, 190]] for x in (10, 140, 270)]
    result = last(example(name), frames, zones=zones)
    return [("output", result.output), ("plan, with the seconds in a zone", result.plan)]


@scene("stereo-depth")
def stereo_depth(name: str) -> list[Panel]:
    left, right = photos.stereo_pair(4 / 3)
    return [("left", left), ("output", example(name)(left, right, disparities=40).output)]


@scene("calibrate-camera")
def calibrate_camera(name: str) -> list[Panel]:
    views = map(space.view, optics.board_poses(space.BOARD, 8, 15))
    return [("output", last(example(name), views).output)]


@scene("projector-mapping")
def projector_mapping(name: str) -> list[Panel]:
    mapping, stage, size = example(name), space.curtain(), space.PROJECTOR.size
    content = photos.grey(photos.astronaut(2))
    for pattern in space.stripes():
        mapped = mapping(stage.show(pattern), content, size, hold=1).output
    return [
        ("what is projected", mapped),
        ("what the camera sees", stage.show(photos.grey(mapped))),
    ]


@scene("tutorial")
def tutorial(_: str) -> list[Panel]:
    text = (DOCS / "tutorial.md").read_text("utf-8").split("```json")[1].split("```")[0]
    spot = pinhole.load(json.loads(text.replace("examples/", f"{ROOT}/examples/")))
    corners = [[330, 170], [520, 170], [520, 340], [330, 340]]
    moments = [*[0] * 50, *range(photos.FRAMES), *[photos.FRAMES] * 12]
    frames = [
        spot(photos.herd(moment, 2), 1500, corners, time=at / 30)
        for at, moment in enumerate(moments)
    ]
    return [(f"present = {it.present}", it.output) for it in (frames[50 + 33], frames[-1])]


@scene("readme")
def readme(_: str) -> list[Panel]:
    return [
        ("FaceMesh", networks.landmarks("FaceMesh")[0][1]),
        ("SegmentPeople, Composite", on_a_still("background")[0][1]),
        ("DetectMarkers, EstimatePose", space.estimate_pose("EstimatePose")[0][1]),
        ("TrackHands", networks.landmarks("TrackHands")[0][1]),
    ]
