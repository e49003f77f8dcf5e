"""The command, with the files that need no FFmpeg."""

import json
import os
import re

import numpy as np
import pytest

import pinhole
from support import ALL_FORMATS, BUILT_NODES, ROOT, assert_same, chain, command, noise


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


def test_an_output_never_overwrites_an_input(tmp_path):
    np.save(tmp_path / "a.npy", np.uint8([[1]]))
    words = "run", "Invert", "--in", "input=a.npy", "--out", "output=./a.npy"
    assert "also an input" in command(*words, cwd=tmp_path, status=2).stderr
    assert np.load(tmp_path / "a.npy").tolist() == [[1]]


def test_a_sequence_never_overwrites_an_input_and_a_link_is_followed(tmp_path):
    np.save(tmp_path / "a1.npy", np.uint8([[1]]))
    words = "run", "Invert", "--in", "input=a1.npy", "--out"
    assert "also an input" in command(*words, "output=a%d.npy", cwd=tmp_path, status=2).stderr
    (tmp_path / "real.json").touch(0o600)
    (tmp_path / "link.json").symlink_to("real.json")
    os.mkfifo(tmp_path / "pipe.json")
    pipe = os.open(tmp_path / "pipe.json", os.O_RDONLY | os.O_NONBLOCK)
    command(*words, "output=link.json", "--stats", "pipe.json", cwd=tmp_path)
    assert json.loads(os.read(pipe, 10000))["frames"] == 1
    os.close(pipe)
    assert json.loads((tmp_path / "real.json").read_text()) == [[pytest.approx(254 / 255)]]
    assert (tmp_path / "real.json").stat().st_mode & 0o777 == 0o600


def test_check_and_plan_need_no_device(tmp_path):
    nothing = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": ""}
    example = ROOT / "examples/chroma-key.json"
    assert "no errors" in command("check", example, env=nothing).stdout
    plan = command("plan", example, env=nothing).stdout
    assert re.search(r"\b6 passes", plan) and "soft + hsv + screen" in plan and "Memory" in plan
    assert command("plan", example, "--dot", env=nothing).stdout.startswith("digraph")
    assert "pocl-opencl-icd" in command("run", example, env=nothing, status=1).stderr


def test_nodes_and_devices():
    listed = json.loads(command("nodes", "--json").stdout)
    assert [node["name"] for node in listed] == list(pinhole.Context().nodes)
    assert json.loads(command("nodes", "Blur", "--json").stdout)["inputs"]["radius"]["default"] == 3
    assert "standard deviation" in command("nodes", "GaussianBlur").stdout
    devices = json.loads(command("devices", "--json").stdout)
    assert [device["name"] for device in devices] == [device.name for device in pinhole.devices()]
    assert devices[0]["route"] != "copy" and devices[0]["routes"]["copy"] is True
    assert [device["type"] for device in devices] == sorted(
        (d["type"] for d in devices), reverse=True
    )
