"""The command: its flags, and the files that it reads and writes without FFmpeg."""

import json
import re
import shutil

import numpy as np
import pytest

import pinhole
from media_support import make_video
from support import ALL_FORMATS, BUILT_NODES, ROOT, assert_same, chain, command, needs_ffmpeg, noise


@pytest.fixture
def through(tmp_path):
    (tmp_path / "same.json").write_text(json.dumps(chain()))

    def copy(array):
        np.save(tmp_path / "in.npy", array)
        command("run", "same.json", "--in", "image=in.npy", "--out", "output=out.npy", cwd=tmp_path)
        return np.load(tmp_path / "out.npy")

    return copy


@pytest.mark.parametrize("format", ALL_FORMATS)
def test_npy_round_trip(through, format):
    image = noise(format, (61, 60))
    assert_same(through(image), np.atleast_3d(image))


def test_npy_as_numpy_saves_it(through):
    image = noise("rgba32f", (7, 5))
    for variant in np.asfortranarray(image), image.astype(">f4"), image.astype(float):
        assert_same(through(variant), image)
    assert_same(through(image[..., :3]), np.dstack([image[..., :3], np.ones((5, 7), "f4")]))
    assert through(np.array([[True, False]])).tolist() == [[[255], [0]]]
    assert through(np.array([[-3, 4]])).tolist() == [[[-3], [4]]]


def test_a_cut_npy_is_refused(tmp_path):
    np.save(tmp_path / "in.npy", noise("r8", (60, 60)))
    (tmp_path / "in.npy").write_bytes((tmp_path / "in.npy").read_bytes()[:-1])
    assert (
        "shorter" in command("run", "Invert", "--in", "input=in.npy", cwd=tmp_path, status=2).stderr
    )


def test_an_array_whose_size_changes_around_an_alignment(tmp_path):
    images = [noise("rgba8", (width, height)) for width in (60, 61) for height in (60, 61)]
    for index, image in enumerate(images):
        np.save(tmp_path / f"in{index}.npy", image)
    words = "--in", "input=in%d.npy", "--out", "output=out%d.npy", "--out", "output=-"
    raw = command("run", "Invert", "--set", "apply=false", *words, input=b"", cwd=tmp_path).stdout
    assert raw == b"".join(image.tobytes() for image in images)
    for index, image in enumerate(images):
        assert_same(np.load(tmp_path / f"out{index}.npy"), image)


def test_graphs_and_nodes_may_be_in_any_folder(tmp_path):
    folder = tmp_path / 'a b=%s%d "é" 日本'
    shutil.copytree(BUILT_NODES / "scale", folder / "scale")
    (folder / "a b=%s é.json").write_text(json.dumps(chain(("Scale", {"gain": 2}))))
    outer = chain() | {"outputs": {"output": "inner.output"}}
    outer["nodes"]["inner"] = {"type": "a b=%s é.json", "link": {"image": "image"}}
    (folder / "outer.json").write_text(json.dumps(outer))
    words = "--nodes", folder, "--in", "image=-", "--raw", "1x1:r32f", "--out", "output=-"
    done = command("run", folder / "outer.json", *words, input=np.float32(0.25).tobytes())
    assert done.stdout == np.float32(0.5).tobytes()


def test_raw_frames_through_pipes():
    frames = noise("r8", (61, 5 * 60))
    words = "run", "Invert", "--in", "input=-", "--raw", "61x60:r8", "--out", "output=-"
    assert command(*words, input=frames.tobytes()).stdout == (255 - frames).tobytes()
    cut = command(*words, input=frames.tobytes()[:-1], status=2)
    assert cut.stdout == (255 - frames[:240]).tobytes()
    assert b"into frame 4" in cut.stderr


def test_odd_sized_yuv(tmp_path):
    for format in "nv12", "yuv420p":
        luma = noise("r8", (61, 61)).clip(16, 235)
        data = luma.tobytes() + bytes([128]) * (2 * 31 * 31)
        words = "--in", "input=-", "--raw", f"61x61:{format}", "--out", "output=-"
        grey = np.frombuffer(command("run", "GrayScale", *words, input=data).stdout, np.uint8)
        assert abs(grey - (luma.ravel() - 16.0) * 255 / 219).max() <= 0.5


def test_values_lists_sequences_and_stats(tmp_path):
    np.save(
        tmp_path / "in.npy", np.uint8([[0, 255, 0], [51, 0, 255], [0, 0, 0]]).reshape(3, 1, 3, 1)
    )
    document = chain("Invert")
    document["nodes"]["probe"] = {"type": "FirstPixel", "link": {"input": "image"}}
    document["nodes"]["find"] = {"type": "FindMarks", "link": {"input": "image"}}
    (tmp_path / "graph.json").write_text(json.dumps(document))
    outputs = ["output=o%02d.npy", "n0.output=last.npy", "probe.value=v.jsonl", "find.marks=m.csv"]
    words = [word for output in outputs for word in ("--out", output)]
    words += ["--in", "image=in.npy", "--rate", "10", "--stats", "stats.json", "--trace", "t.json"]
    command("run", "graph.json", "--nodes", BUILT_NODES, *words, cwd=tmp_path)

    assert np.load(tmp_path / "o01.npy").ravel().tolist() == [204, 255, 0]
    assert_same(np.load(tmp_path / "last.npy"), np.load(tmp_path / "o02.npy"))
    lines = [json.loads(line) for line in (tmp_path / "v.jsonl").read_text().splitlines()]
    assert lines[1] == {"frame": 1, "time": 0.1, "value": pytest.approx(0.2)}
    assert (tmp_path / "m.csv").read_text().splitlines() == [
        "frame,time,level,at_x,at_y",
        "0,0.000000,255,1,0",
        "1,0.100000,51,0,0",
        "1,0.100000,255,2,0",
    ]
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert (stats["device"], stats["frames"], stats["passes"]) == (
        pinhole.Context().device.name,
        3,
        3,
    )
    assert stats["nodes"].keys() == {"n0", "probe", "find"}
    assert all(node["microseconds_per_frame"] > 0 for node in stats["nodes"].values())
    events = [
        e for e in json.loads((tmp_path / "t.json").read_text())["traceEvents"] if e["ph"] == "X"
    ]
    assert len(events) == 9 and all(event["dur"] > 0 for event in events)


def test_one_pin_to_several_places(tmp_path):
    frames = noise("r8", (3, 2 * 9)).reshape(9, 2, 3, 1)
    np.save(tmp_path / "in.npy", frames)
    places = "last.npy", "a%d.npy", "a.jsonl", "b%d.npy"
    words = [word for place in places for word in ("--out", f"output={place}")]
    command("run", "Invert", "--in", "input=in.npy", *words, cwd=tmp_path)
    for name in "ab":
        assert_same(np.stack([np.load(tmp_path / f"{name}{i}.npy") for i in range(9)]), ~frames)
    assert_same(np.load(tmp_path / "last.npy"), ~frames[-1])
    lines = (tmp_path / "a.jsonl").read_text().splitlines()
    assert [json.loads(line)["frame"] for line in lines] == list(range(9))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "Invert", "--raw", "2x2:r8"], "add --in PORT=-"),
        (["run", "Invert", "--stats", ""], "--stats needs FILE"),
        (["run", "Invert", "--out", "output="], "--out needs PIN=DEST"),
        (["plan", "Invert", "--dot", "--source"], "choose one"),
    ],
)
def test_no_flag_is_quietly_ignored(words, message):
    assert message in command(*words, status=2).stderr


@needs_ffmpeg
def test_a_rate_for_a_video_that_has_one_gets_a_warning(tmp_path):
    words = "run", "Invert", "--in", f"input={make_video(tmp_path / 'a.mp4')}"
    assert "--rate does nothing" in command(*words, "--rate", 5).stderr
    assert not command(*words).stderr


def test_a_node_is_a_graph_and_set_no_fuse_and_device_are_obeyed(tmp_path):
    (tmp_path / "graph.json").write_text(json.dumps(chain(*["Invert"] * 4)))
    raw = "--raw", "1x1:rgba8", "--out", "output=-", "--device", pinhole.Context().device.name
    pixel, inverted = bytes([255, 128, 0, 64]), bytes([0, 127, 255, 64])
    assert command("run", "Invert", "--in", "input=-", *raw, input=pixel).stdout == inverted
    words = "run", "graph.json", "--in", "image=-", "--set", "n1.apply=false", "--stats", "s.json"
    for flags, passes in ([], 1), (["--no-fuse"], 3):
        assert command(*words, *raw, *flags, input=pixel, cwd=tmp_path).stdout == inverted
        assert json.loads((tmp_path / "s.json").read_text())["passes"] == passes


def test_a_german_locale_changes_nothing(german, tmp_path):
    np.save(tmp_path / "in.npy", noise("r32f", (3, 2)))
    words = "run", "Scale", "--nodes", BUILT_NODES, "--in", "input=in.npy", "--set", "gain=0.04"
    words += "--rate", "12.5", "--frames", 2, "--out", "output=a.jsonl", "--out", "output=a.csv"
    texts = []
    for env in {"LC_ALL": "C"}, german:
        command(*words, cwd=tmp_path, env=env)
        texts.append((tmp_path / "a.jsonl").read_text() + (tmp_path / "a.csv").read_text())
    assert texts[0] == texts[1] and '"time":0.08' in texts[0]


def test_check_and_plan_need_no_device(tmp_path):
    nothing = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": ""}
    example = ROOT / "examples/chroma-key.json"
    assert "no errors" in command("check", example, env=nothing).stdout
    plan = command("plan", example, env=nothing).stdout
    assert re.search(r"\b6 passes", plan) and "soft + hsv + screen" in plan and "Memory" in plan
    assert command("plan", example, "--dot", env=nothing).stdout.startswith("digraph")


@pytest.mark.parametrize("words", [["run", "Invert"], ["view", "Invert"], ["devices"]])
def test_no_opencl_driver_says_what_to_install(tmp_path, words):
    nothing = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": ""}
    assert "pocl-opencl-icd" in command(*words, env=nothing, status=1).stderr


def test_no_vulkan_driver_says_what_to_install_and_only_view_needs_one():
    nothing = {"VK_ICD_FILENAMES": "none", "VK_DRIVER_FILES": "none"}
    failed = command("view", "Invert", "--offscreen", env=nothing, status=1)
    assert "mesa-vulkan-drivers" in failed.stderr
    listed = command("devices", env=nothing).stdout
    assert listed.count("mesa-vulkan-drivers") == len(pinhole.devices())
    command("run", "Invert", env=nothing)


def test_help_for_a_command_either_way_round():
    assert "--offscreen" in command("view", "--help").stdout == command("help", "view").stdout


def test_nodes_and_devices():
    listed = json.loads(command("nodes", "--json").stdout)
    assert [node["name"] for node in listed] == list(pinhole.Context().nodes)
    assert json.loads(command("nodes", "Blur", "--json").stdout)["inputs"]["radius"]["default"] == 3
    assert "standard deviation" in command("nodes", "GaussianBlur").stdout
    zones = command("nodes", "Zones").stdout
    assert "list of records: float x, float y, int contour\n" in zones
    assert 'enum = "centre", one of centre, feet\n' in zones
    devices = json.loads(command("devices", "--json").stdout)
    assert [device["name"] for device in devices] == [device.name for device in pinhole.devices()]
    assert devices[0]["route"] != "copy" and devices[0]["routes"]["copy"] is True
    assert [device["type"] for device in devices] == sorted(
        (d["type"] for d in devices), reverse=True
    )


@pytest.mark.parametrize(
    ("pin", "text", "message"),
    [
        ("matrix", '[[1, 2], [3, "n/a"]]', 'row 2: each item must be a number, not "n/a"'),
        ("matrix", "[[[1, 2]], [[3]]]", "row 2: each item must be 2 numbers, not [3]"),
        ("list", '[{"x": 1}, {}, {"y": null}]', 'record 3: "y" must be of type float, not null'),
    ],
)
def test_a_mistake_in_json_data_is_told_with_its_place(tmp_path, pin, text, message):
    inputs = {"matrix": {"type": "matrix"}, "list": {"type": "list", "record": "contour_point"}}
    graph = {"pinhole": 1, "inputs": {pin: inputs[pin]}, "outputs": {"output": pin}}
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    (tmp_path / "data.json").write_text(text)
    done = command("run", "graph.json", "--in", f"{pin}=data.json", cwd=tmp_path, status=2)
    assert f"data.json: {message}" in done.stderr


def test_no_library_is_loaded_from_the_current_folder(tmp_path):
    for name in "libcjson.so.1", "libvulkan.so.1", "libvips.so.42":
        (tmp_path / name).write_text("not a library")
    command("run", "TestScene", "--frames=1", "--out=output=scene.png", cwd=tmp_path)
    assert (tmp_path / "scene.png").exists()
