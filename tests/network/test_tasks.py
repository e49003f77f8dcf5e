"""What the tasks do besides agreeing with MediaPipe."""

import shutil

import cv2
import numpy as np
import pytest

import pinhole
from network.net import Net
from network.people import moved, photo, portraits, side_by_side, use_models
from network.small_models import reference
from support import command, context, data_file, graph_of, model_nodes, node, noise, open_graph, run

TASKS = sorted(model_nodes() - {"RunModel"})


@pytest.fixture
def models(monkeypatch):
    use_models(monkeypatch)


@pytest.mark.parametrize("name", TASKS)
def test_without_its_model_a_task_is_listed_and_says_how_to_get_it(name, monkeypatch, tmp_path):
    monkeypatch.setenv("PINHOLE_MODELS", str(tmp_path / "mine"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    [listed] = [each for each in context().catalogue if each["name"] == name]
    assert "problem" not in listed and listed["outputs"]
    message = command("check", name, status=2).stderr
    assert listed["inputs"]["model"]["default"] in message
    assert f"nor one in {tmp_path}/mine:{tmp_path}/pinhole/models;" in message
    is_fetched = name not in ("DetectObjects", "EstimateDepth")
    assert ("./dev models" in message) == is_fetched
    assert is_fetched or "docs/models.md" in message


def test_a_missing_model_with_a_full_path_was_looked_for_only_there(tmp_path):
    message = command("check", "DetectObjects", "--set", f"model={tmp_path}/no.onnx", status=2)
    assert f"there is no model {tmp_path}/no.onnx;" in message.stderr


def couple():
    people = portraits()
    return side_by_side(people[4][:432], people[1][:432], height=432)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["TrackHands", "FaceMesh", "TrackPose"])
def test_two_people_keep_their_ids_and_the_detector_rests(models, name):
    people = portraits()
    picture = side_by_side(people[2], people[5]) if name == "TrackPose" else couple()
    frames = [moved(picture, i, shift=(3 * i, 0)) for i in range(6)]
    half_hidden = frames[-1].copy()
    half_hidden[:, : picture.shape[1] // 2 + 10] = 128
    ids, searches = [], []
    with open_graph(name) as graph:
        graph.watch(f"{name}/recalled.search")
        for i, frame in enumerate(frames + [half_hidden] * 4 + [frames[-1]] * 5):
            regions = graph(input=frame, max_count=2, time=i / 30)["regions"]
            ids.append(np.sort(regions, order="x")["id"].tolist())
            searches.append(int(graph.read(f"{name}/recalled.search")))
    left, right = ids[0]
    assert ids == [[left, right]] * 6 + [[right]] * 5 + [[left, right]] * 4
    assert searches == [1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]


@pytest.mark.slow
def test_one_hand_is_not_found_twice_and_a_new_picture_starts_afresh(models):
    people = portraits()
    with open_graph("TrackHands") as graph:
        for i in range(8):
            outputs = graph(input=moved(people[4], shift=(8 * i, 0)), interval=1)
            assert outputs["regions"]["id"].tolist() == [1]
        for picture, follow in (people[0], True), (people[2], False), (people[3], False):
            points = graph(input=picture, follow=follow)["points"][["x", "y"]]
            assert np.array_equal(points, run("TrackHands", input=picture)["points"][["x", "y"]])
        for picture in np.zeros((1, 1, 3), np.uint8), np.full((35, 67), np.nan, np.float32):
            assert len(graph(input=picture)["points"]) == 0


@pytest.mark.slow
def test_depth_is_the_models_at_the_pictures_size(models):
    picture = photo("photos/chelsea.png")
    seen = cv2.resize(np.float32(picture), (320, 192)).transpose(2, 0, 1)[None]
    model = reference(data_file("models/tcmonodepth_tcsmallnet_192x320.onnx"))
    small = model.run(None, {"input": seen})[0][0, 0]
    expected = cv2.resize(small, picture.shape[1::-1])
    raw = run("EstimateDepth", input=picture, normalize=False)
    np.testing.assert_allclose(raw, expected, atol=2e-3 * np.ptp(small))
    ranged = (expected - small.min()) / np.ptp(small)
    np.testing.assert_allclose(run("EstimateDepth", input=picture), ranged, atol=4e-3)


def test_depths_of_three_axes_are_a_picture_too(tmp_path):
    """As Depth Anything gives them."""
    net, image = Net(x=[1, 3, "height", "width"]), noise("rgba32f", (67, 35))
    depths = net.Squeeze(net.Conv("x", np.reshape([1.0, 2, -4], (1, 3, 1, 1))), [1])
    values = {"model": str(net.save(tmp_path / "depth.onnx", y=depths)), "size": (67, 35)}
    actual = run("EstimateDepth", input=image, scale=1, normalize=False, **values)
    np.testing.assert_allclose(actual, image[..., :3] @ (1, 2, -4), atol=1e-5)


def red_detector(path, height, width, task):
    """In YOLO's layout, with one class: a box of 16 on each cell of 8 that is red."""
    net = Net(images=[1, 3, height, width])
    sides = (height, width) if isinstance(height, int) else (384, 640)
    rows, columns = np.mgrid[: sides[0] // 8, : sides[1] // 8].reshape(2, -1)
    boxes = np.stack([8 * columns + 4, 8 * rows + 4, 0 * rows + 16, 0 * rows + 16])[None] * 1.0
    redness = np.ones((1, 3, 8, 8)) * np.reshape([1, -1, -1], (3, 1, 1))
    logits = net.Reshape(net.Conv("images", redness, [-32.0], strides=[8, 8]), [1, 1, -1])
    outputs = {"output0": net.Concat(boxes, net.Sigmoid(logits), axis=1)}
    if task != "detect":
        further = np.full((1, 51 if task == "pose" else 32, len(rows)), 7.0)
        outputs["output0"] = net.Concat(outputs["output0"], further, axis=1)
    if task == "segment":
        outputs["output1"] = net.conv("images", 3, 32, stride=4)
    return str(net.save(path, **outputs))


@pytest.mark.parametrize(
    ("sides", "task"),
    [(("height", "width"), "detect"), ((384, 640), "pose"), ((384, 640), "segment")],
)
def test_a_yolo_gets_rgb_between_bars_and_gives_its_boxes(tmp_path, sides, task):
    picture = np.zeros((640, 1280, 3), np.uint8)
    picture[96:112, 320:336, 0] = picture[304:320, 16:32, 2] = 255
    model = red_detector(tmp_path / "red.onnx", *sides, task)
    [box] = run("DetectObjects", input=picture, model=model, size=(640, 384))
    assert box["bounds"].tolist() == [312, 88, 32, 32] and box["score"] == pytest.approx(1)


def doubler(path, factor):
    net = Net(x=[1, 3, 2, 4])
    scaled = net.Mul("x", float(factor))
    return net.save(path, flat=net.Reshape(scaled, [3, 8]), picture=scaled)


def test_a_model_is_exchanged_while_the_graph_runs(tmp_path):
    document = graph_of(
        {"net": node("RunModel", input="@image", model="@model")},
        {pin: f"net.{pin}" for pin in ("image", "matrix", "matrix2", "seen", "columns")},
        image="image",
        model={"type": "string", "default": "2.onnx"},
    )
    with open_graph(document) as graph:
        graph.save(tmp_path / "graph.json")
    image = noise("rgba32f", (4, 2))
    with open_graph(tmp_path / "graph.json") as graph:
        for factor in 2, 3:
            doubler(tmp_path / f"{factor}.onnx", factor)
            outputs = graph(image=image, model=f"{factor}.onnx")
            np.testing.assert_allclose(outputs["image"][..., :3], factor * image[..., :3], 1e-6)
            np.testing.assert_allclose(outputs["matrix"][1], factor * image[..., 1].ravel(), 1e-6)
            assert (tuple(outputs["seen"]), outputs["columns"]) == ((4, 2), 8)
            assert outputs["matrix2"].tolist() == [[0]]
        (tmp_path / "cut.onnx").write_bytes((tmp_path / "2.onnx").read_bytes()[:40])
        for name, message in ("cut.onnx", "cut.onnx"), ("no.onnx", "no model"), ("", "is empty"):
            with pytest.raises(pinhole.Error, match=message):
                graph(model=name)
        assert graph(model="2.onnx")["matrix"].max() == pytest.approx(2 * image[..., :3].max())


def test_a_model_that_has_other_pins_is_refused(tmp_path):
    pair, many, grey = Net(a=[1, 3, 2, 2], b=[1]), Net(a=[1, 3, 2, 2]), Net(a=[1, 1, 2, 2])
    for path, message in [
        (pair.save(tmp_path / "pair.onnx", y=pair.Add("a", "b")), "just one picture"),
        (
            many.save(tmp_path / "many.onnx", y=many.Relu("a"), z=many.Neg("a")),
            "more than a picture",
        ),
        (grey.save(tmp_path / "grey.onnx", y=grey.Relu("a")), "GrayScale"),
    ]:
        with pytest.raises(pinhole.Error, match=message):
            run("RunModel", input=noise("rgba8", (2, 2)), model=str(path))


def test_a_tasks_model_is_looked_for_beside_the_users_graph(tmp_path):
    shutil.copy(data_file("models/FastestDet.onnx"), tmp_path)
    nodes = {"found": node("DetectObjects", input="@image")}
    with open_graph(graph_of(nodes, "found.boxes", image="image")) as graph:
        graph.save(tmp_path / "graph.json")
    command("check", tmp_path / "graph.json")


@pytest.mark.slow
def test_removing_the_background_changes_only_alpha(models):
    picture = cv2.cvtColor(couple()[:431, :501], cv2.COLOR_RGB2RGBA)
    picture[200:, :, 3] = 128
    cut, mask = run("RemoveBackground", input=picture).values()
    people = run("SegmentPeople", input=picture) > 0.5
    assert 0.2 < people.mean() < 0.8 and ((mask > 0.5) == people).mean() > 0.98
    assert np.abs(cut[..., 3] - picture[..., 3] * mask).max() <= 1
    assert np.abs(cut.astype(int) - picture)[cut[..., 3] > 0, :3].max() == 0
