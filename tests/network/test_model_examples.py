"""The graphs in examples/models, on photographs and a video."""

import json
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from support import BUILD, ROOT, assert_close, data_file, execute, node, open_graph, run

pytestmark = pytest.mark.slow

PERSON, CAT, CUP = 0, 15, 41
STEADY_FRAMES = """
import ctypes, sys
from support import noise, open_graph

graph = open_graph(sys.argv[1])
for frames in 6, 10:
    for frame in range(frames):
        for pin in {"image", "backdrop"} & graph.inputs.keys():
            graph.feed(pin, noise("rgba8", (320, 180), frame))
        graph.submit()
        graph.wait()
    ctypes.CDLL(None).report_calls()
"""


def beside(model, name, folder):
    shutil.copy(model, folder)
    return Path(shutil.copy(ROOT / f"examples/models/{name}.json", folder))


@pytest.fixture
def background(tmp_path):
    model = BUILD / "models/selfie_segmentation.tflite"
    if not model.exists():
        pytest.skip("needs ./dev models build/models")
    return beside(model, "background", tmp_path)


@pytest.fixture
def objects(tmp_path):
    return beside(data_file("models/FastestDet.onnx"), "objects", tmp_path)


def photo(name):
    return cv2.cvtColor(cv2.imread(str(data_file(name))), cv2.COLOR_BGR2RGBA)


def test_the_backdrop_replaces_all_but_the_person(background):
    image = photo("hands/call-0413d5c5.jpg")
    backdrop = np.full_like(image, (0, 160, 255, 255))
    outputs = run(background, image=image, backdrop=backdrop)
    assert outputs["mask"].shape == image.shape[:2]
    for wall in np.s_[:, :120], np.s_[:50]:
        assert_close(outputs["output"][wall], backdrop[wall], levels=3)
    chest = np.s_[220:300, 240:320]
    assert_close(outputs["output"][chest], image[chest], levels=3)


@pytest.mark.parametrize(
    ("name", "kind", "centre"),
    [("astronaut", PERSON, (190, 265)), ("chelsea", CAT, (205, 150)), ("coffee", CUP, (290, 135))],
)
def test_an_object_is_found_and_marked(objects, name, kind, centre):
    image = photo(f"photos/{name}.png")
    outputs = run(objects, image=image)
    [box] = outputs["boxes"]
    assert (box["class"], box["id"]) == (kind, 1)
    assert (box["x"], box["y"]) == pytest.approx(centre, abs=30)
    is_drawn = (outputs["output"] != image).any(2)
    left, _, width, _ = box["bounds"]
    assert is_drawn[int(box["y"]), [int(box["x"]), int(left + width - 1)]].all()
    assert is_drawn.mean() < 0.1


def test_someone_who_walks_keeps_one_id_and_enters_a_zone(objects):
    video = cv2.VideoCapture(str(data_file("video/one-by-one-person-detection.mp4")))
    video.set(cv2.CAP_PROP_POS_FRAMES, 68)
    corners = [{"x": x, "y": y, "contour": 0} for x, y in [(0, 0), (2000, 0), (0, 2000)]]
    document = json.loads(objects.read_text())
    document["nodes"]["zones"] = node("Zones", list="@tracked.boxes", polygons=corners)
    document["outputs"]["people"] = "zones.list"
    objects.write_text(json.dumps(document))
    seen = []
    with open_graph(objects) as graph:
        for _ in range(30):
            image = cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2RGBA)
            people = graph(image=image)["people"]
            seen += people[people["class"] == PERSON][["id", "zone"]].tolist()
        assert graph.measured_in("people") == image.shape[1::-1]
    assert seen == [(seen[0][0], 0)] * 30


@pytest.mark.parametrize("example", ["background", "objects"])
def test_steady_frames_allocate_build_and_read_nothing(example, request):
    env = {
        "LD_PRELOAD": BUILD / "tests/libcount-calls.so",
        "PYTHONPATH": f"{ROOT / 'host/adapters/python'}:{ROOT / 'tests'}",
    }
    done = execute(sys.executable, "-c", STEADY_FRAMES, request.getfixturevalue(example), env=env)
    start, steady = map(json.loads, done.stdout.splitlines())
    assert start["allocations"] > 0 and steady.pop("launches") > 0
    assert steady == {"allocations": 0, "builds": 0, "reads": 0}
