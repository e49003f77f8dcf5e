"""The graphs in examples/models, on photographs and a video."""

import json
import re
import shutil
import socket
import struct
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from network.net import Net
from network.people import portraits, side_by_side, use_models
from support import (
    BUILD,
    ROOT,
    assert_close,
    command,
    data_file,
    execute,
    needs_ffmpeg,
    node,
    open_graph,
    run,
)

pytestmark = pytest.mark.slow

PERSON, CAT, CUP = 0, 15, 41
STEADY_FRAMES = """
import ctypes, sys
from network.people import moved, portraits
from support import open_graph

graph, person = open_graph(sys.argv[1]), portraits()[4]
for frames in 6, 10:
    for frame in range(frames):
        is_away = frame in (6, 7)
        for pin in {"image", "backdrop"} & graph.inputs.keys():
            graph.feed(pin, moved(person, frame) * (not is_away))
        graph.submit()
        graph.wait()
    ctypes.CDLL(None).report_calls()
"""


@pytest.fixture
def background(monkeypatch):
    use_models(monkeypatch)
    return ROOT / "examples/models/background.json"


@pytest.fixture
def hands(monkeypatch):
    use_models(monkeypatch)
    return ROOT / "examples/models/hands.json"


@pytest.fixture
def pose(monkeypatch):
    use_models(monkeypatch)
    return ROOT / "examples/models/pose.json"


@pytest.fixture
def objects(tmp_path):
    shutil.copy(data_file("models/FastestDet.onnx"), tmp_path)
    return Path(shutil.copy(ROOT / "examples/models/objects.json", tmp_path))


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


@needs_ffmpeg
def test_a_fingertip_is_sent_over_osc(hands):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(5)
        target = f"fingertips=osc://127.0.0.1:{receiver.getsockname()[1]}"
        image = f"image={data_file('hands/rock-026fd791.jpg')}"
        command("run", hands, "--in", image, "--out", target, "--frames", 1)
        received = b""
        while b"/pinhole/fingertips/item" not in received:
            received = receiver.recv(65536)
    numbers = received.partition(b",ifffiifi\0\0\0")[2][:32]
    _, x, y, _, id_, index, _, _ = struct.unpack(">ifffiifi", numbers)
    assert (id_, index) == (1, 8) and (x, y) == pytest.approx((108, 134), abs=6)


def test_only_a_raised_hand_is_counted(pose):
    waving = photo("hands/four-06aa70cc.jpg")  # with the other hand on his hip
    outputs = run(pose, image=waving)
    assert outputs["raised"] == 1 and len(outputs["wrists"]) == 2
    assert run(pose, image=photo("photos/camera.png"))["raised"] == 0
    assert run(pose, image=np.zeros_like(waving))["raised"] == 0


@pytest.mark.parametrize("example", ["background", "hands", "objects", "pose"])
def test_steady_frames_allocate_build_and_read_nothing(example, request):
    env = {
        "LD_PRELOAD": BUILD / "tests/libcount-calls.so",
        "PYTHONPATH": f"{ROOT / 'host/adapters/python'}:{ROOT / 'tests'}",
    }
    done = execute(sys.executable, "-c", STEADY_FRAMES, request.getfixturevalue(example), env=env)
    start, steady = map(json.loads, done.stdout.splitlines())
    assert start["allocations"] > 0 and steady.pop("launches") > 0
    assert steady == {"allocations": 0, "builds": 0, "reads": 0}


def manual_graph(folder, name):
    """The graph in docs/models.md that uses this model."""
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.S)
    [text] = [block for block in blocks if name in block]
    (folder / "graph.json").write_text(text)
    return folder / "graph.json"


def test_the_manual_leads_from_a_file_to_a_graph(tmp_path):
    shutil.copy(data_file("models/tcmonodepth_tcsmallnet_192x320.onnx"), tmp_path / "depth.onnx")
    depth = run(manual_graph(tmp_path, "depth.onnx"), image=portraits()[0])
    assert (depth.min(), depth.max()) == pytest.approx((0, 1)) and depth[130, 180] > depth[20, 20]


def test_the_manual_runs_a_model_for_each_face(tmp_path, monkeypatch):
    use_models(monkeypatch)
    net = Net(input=[1, 3, 224, 224])
    net.save(tmp_path / "age.onnx", output=net.Flatten(net.GlobalAveragePool("input")))
    picture = side_by_side(portraits()[4][:432], portraits()[1][:432], height=432)
    outputs = run(manual_graph(tmp_path, "age.onnx"), image=picture)
    boxes = outputs["boxes"]["bounds"].round().astype(int)
    means = [picture[y : y + h, x : x + w].mean((0, 1)) / 255 for x, y, w, h in boxes]
    np.testing.assert_allclose(outputs["ages"], [*means, [0] * 3, [0] * 3], atol=0.01)
