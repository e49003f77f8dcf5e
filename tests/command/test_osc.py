"""OSC and TUIO, against liblo's own tools on loopback."""

import json
import math
import re
import shutil
import socket
import struct
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest

from osc_support import free_port, number, packet, show
from support import BUILD, command, execute

pytestmark = pytest.mark.skipif(not shutil.which("oscdump"), reason="needs liblo's tools")


@contextmanager
def dumping(folder):
    """Gives a port, and a list that gets each message as words once the block ends."""
    port, messages, log = free_port(), [], folder / "dump"

    def mark(name):
        for _ in range(200):
            execute("oscsend", "127.0.0.1", port, name)
            if name in log.read_text():
                return
            time.sleep(0.05)
        raise AssertionError("oscdump is deaf")

    with (
        open(log, "w") as file,
        subprocess.Popen(["oscdump", "-L", str(port)], stdout=file) as dump,
    ):
        try:
            mark("/mark/start")
            yield port, messages
            mark("/mark/end")
        finally:
            dump.kill()
    messages += [line.split()[1:] for line in log.read_text().splitlines() if "/mark/" not in line]


@pytest.fixture
def folder(tmp_path):
    inputs = {
        "image": {"type": "image"},
        "blobs": {"type": "list", "record": "tracked_blob"},
        "place": {"type": "vec2", "default": [1, 2.5], "max": 10},
        "mode": {"type": "enum", "options": ["slow", "fast"]},
    }
    outputs = {name: name for name in ("blobs", "place", "mode")}
    (tmp_path / "g.json").write_text(
        json.dumps({"pinhole": 1, "inputs": inputs, "outputs": outputs})
    )
    np.save(tmp_path / "image.npy", np.zeros((100, 200), np.uint8))
    blob = {"x": 49.5, "y": 9.5, "area": 200, "angle": -90, "elongation": 2, "velocity": [2, -1]}
    (tmp_path / "blobs.json").write_text(json.dumps([blob | {"id": 7 + i} for i in range(40)]))
    return tmp_path


WORDS = "run", "g.json", "--in", "image=image.npy", "--in", "blobs=blobs.json", "--rate", "10"


def test_values_and_lists(folder):
    with dumping(folder) as (port, messages):
        url = f"osc://127.0.0.1:{port}"
        words = "--out", f"place={url}", "--out", f"mode={url}/my/mode", "--out", f"blobs={url}"
        command(*WORDS, *words, "--frames", 1, cwd=folder)
    assert messages[:3] == [
        ["/pinhole/place", "ff", "1.000000", "2.500000"],
        ["/my/mode", "s", '"slow"'],
        ["/pinhole/blobs/count", "i", "40"],
    ]
    assert [int(words[2]) for words in messages[3:]] == list(range(40))
    assert list(map(float, messages[3][3:7])) == [49.5, 9.5, 200, -90]


def test_chosen_fields_of_a_list_that_does_not_change(folder):
    with dumping(folder) as (port, messages):
        url = f"osc://127.0.0.1:{port}/b?fields=id,velocity,x&send=changes"
        command(*WORDS, "--out", f"blobs={url}", "--frames", 3, cwd=folder)
    assert [words[0] for words in messages] == ["/b/count"] + ["/b/item"] * 40
    assert messages[2][1:] == ["iifff", "1", "8", "2.000000", "-1.000000", "49.500000"]


@pytest.mark.parametrize(
    ("pin", "query", "message"),
    [
        ("blobs", "fields=x,aera", 'did you mean "area"'),
        ("place", "fields=x", "is no list"),
        ("place", "send=sometimes", "send=changes, not"),
    ],
)
def test_wrong_settings(folder, pin, query, message):
    words = "--out", f"{pin}=osc://127.0.0.1:{free_port()}?{query}", "--frames", 1
    assert message in command(*WORDS, *words, cwd=folder, status=2).stderr


def test_tuio(folder):
    with dumping(folder) as (port, messages):
        command(*WORDS, "--out", f"blobs=tuio://127.0.0.1:{port}", "--frames", 1, cwd=folder)
    length = math.sqrt(4 * 200 * 2 / math.pi)
    outline = [1.5 * math.pi, length / 200, length / 2 / 100, 0.01]
    expected = {
        "2Dcur": [0.25, 0.1, 0.1, -0.1, 0],
        "2Dblb": [0.25, 0.1, *outline, 0.1, -0.1, 0, 0, 0],
    }
    for profile, numbers in expected.items():
        own = [(words[2].strip('"'), words[3:]) for words in messages if words[0].endswith(profile)]
        assert re.fullmatch(
            r"(source alive (set )+fseq ){2,}", "".join(f"{verb} " for verb, _ in own)
        )
        assert own[1][1] == [str(7 + i) for i in range(40)]
        assert [words[0] for verb, words in own if verb == "set"] == own[1][1]
        assert list(map(float, own[2][1][1:])) == pytest.approx(numbers, abs=1e-6)
    assert (
        "id, x and y"
        in command(*WORDS, "--out", "place=tuio://localhost", cwd=folder, status=2).stderr
    )


def test_listening(folder):
    port = free_port()
    words = BUILD / "bin/pinhole", *WORDS, "--listen", str(port), "--out", "place=-"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=folder, **pipes) as process:
        try:
            process.stdout.readline()
            with open("/proc/net/udp") as sockets:
                assert f"0100007F:{port:04X}" in sockets.read()
            execute("oscsend", "127.0.0.1", port, "/place", "fff", 99, 0, 1)
            execute("oscsend", "127.0.0.1", port, "/pinhole/place", "if", 3, 4.5)
            assert any(
                json.loads(process.stdout.readline())["value"] == [3, 4.5] for _ in range(100)
            )
        finally:
            process.terminate()
        assert "not 3 numbers" in process.communicate()[1]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("pin", "sent", "taken"),
    [
        ({"type": "int"}, number("/value", 2.4), 2),
        ({"type": "float", "min": 0, "max": 1}, number("/value", 1.5), 1),
        ({"type": "color"}, packet("/value", "r", bytes([255, 51, 0, 102])), [1, 0.2, 0, 0.4]),
        ({"type": "vec2"}, packet("/value", "[ii]", struct.pack(">ii", 3, 4)), [3, 4]),
        ({"type": "bool"}, packet("/value"), True),
        ({"type": "float", "default": 5}, packet("/value"), 5),
        ({"type": "float", "default": 5}, number("/value", math.nan), 5),
        ({"type": "color", "default": 0}, packet("/value", "m", bytes([9] * 4)), [0, 0, 0, 1]),
    ],
)
def test_what_controllers_send(tmp_path, pin, sent, taken):
    with show(tmp_path, {"inputs": {"value": pin}, "outputs": {"value": "value"}}) as send:
        assert send(sent) == taken


def test_a_value_that_cannot_be_planned_is_a_warning(tmp_path):
    np.save(tmp_path / "in.npy", np.eye(8, dtype=np.uint8) * 255)
    document = {
        "inputs": {"image": {"type": "image"}},
        "nodes": {"find": {"type": "Blobs", "link": {"input": "image"}, "set": {"min_area": 1}}},
        "outputs": {"value": "find.blobs"},
    }
    with show(tmp_path, document, "--in", "image=in.npy") as send:
        assert len(send(number("/find/connectivity", 4))) == 8
        send(number("/find/connectivity", 5))
        assert len(send()) == 8
    assert '"find.connectivity" keeps its value' in (tmp_path / "log").read_text()


@pytest.mark.usefixtures("software_vulkan")  # NVIDIA's can show any size that a graph can make
def test_the_viewer_follows_a_new_size_and_outlives_one_that_it_cannot_show(tmp_path):
    np.save(tmp_path / "in.npy", np.zeros((4, 4), np.uint8))
    document = {
        "inputs": {"image": {"type": "image"}},
        "nodes": {"fit": {"type": "Resize", "link": {"input": "image"}, "set": {"size": 2}}},
        "outputs": {"value": "fit.output"},
    }
    with show(tmp_path, document, "--in", "image=in.npy", "--offscreen", verb="view") as send:
        for size in (3, 1), (32768, 1):
            assert send(packet("/fit/size", "ii", struct.pack(">ii", *size))) == [[0, 0, 0]]
    assert '"fit.size" keeps its value' in (tmp_path / "log").read_text()


def test_code_and_paths_are_refused_on_every_address(tmp_path):
    document = {
        "inputs": {"formula": {"type": "string", "default": "0.25f"}},
        "nodes": {
            "own": {"type": "Expression", "set": {"expression": "0.5f"}},
            "linked": {"type": "Expression", "link": {"expression": "formula"}},
            "sum": {"type": "Add", "link": {"input": "own.output", "input2": "linked.output"}},
            "files": {"type": "Refuser"},
        },
        "outputs": {"value": "sum.output"},
    }
    names = ["formula", "own/expression", "own.expression", "files/file", "files/unmarked"]
    with show(tmp_path, document) as send:
        before = send()
        for prefix in "/", "/pinhole/":
            assert send(*(packet(prefix + name, "s", "0.0f") for name in names)) == before
        time.sleep(1.1)
        send(packet("/files/note", "s", '"text'), packet("/last"))
    log = (tmp_path / "log").read_text()
    assert log.count("is code or a path") >= len(names)
    assert "files.note" not in log and '"last"' in log


def tuio_packets(folder, *words, name=""):
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        client.bind(("127.0.0.1", 0))
        url = f"tuio://127.0.0.1:{client.getsockname()[1]}{name}"
        words = BUILD / "bin/pinhole", *words, "--out", f"blobs={url}", "--frames", "1"
        packets = []
        client.settimeout(0.2)
        with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
            while True:
                is_over = run.poll() is not None
                try:
                    packets.append(client.recv(65536))
                except TimeoutError:
                    if is_over:
                        assert run.returncode == 0
                        return packets, run.stderr.read()


def cursors(packets):
    """Each as (id, x, y)."""
    found = re.finditer(rb",sifffff\0{4}set\0(.{12})", b"".join(packets), re.DOTALL)
    return [struct.unpack(">iff", match[1]) for match in found]


@pytest.mark.parametrize(("count", "sent"), [(540, 540), (700, 600)])
def test_many_blobs_fit_the_packets_that_clients_read(folder, count, sent):
    (folder / "blobs.json").write_text(json.dumps([{"id": i, "area": 9} for i in range(count)]))
    packets, messages = tuio_packets(folder, *WORDS, name="/left")
    assert max(map(len, packets)) <= 4096
    assert all(b"left@127.0.0.1\0" in data for data in packets)
    assert [cursor[0] for cursor in cursors(packets)] == list(range(sent))
    assert ("limit of 600" in messages) == (sent < count)


def test_tuio_measures_in_the_image_that_a_list_was_found_in(tmp_path):
    image = np.zeros((64, 128), np.uint8)
    image[24:40, 56:72] = 255
    np.save(tmp_path / "in.npy", image)
    (tmp_path / "pass").mkdir()
    (tmp_path / "pass/kernel.cl").write_text("""
        kernel void copy(const List input, List output)
        {
            if (get_global_id(0) < *input.count)
                output.items[get_global_id(0)] = input.items[get_global_id(0)];
            if (get_global_id(0) == 0)
                *output.count = *output.found = *input.count;
        }""")
    manifest = {"pinhole": 1, "name": "Pass", "category": "Test", "summary": "", "kind": "kernel"}
    manifest["inputs"] = {"input": {"type": "list", "record": "tracked_blob"}}
    manifest["outputs"] = {"output": {"type": "list", "like": "input"}}
    (tmp_path / "pass/node.json").write_text(json.dumps(manifest))
    nodes = {
        "half": {"type": "Resize", "link": {"input": "image"}, "set": {"size": [64, 32]}},
        "find": {"type": "Blobs", "link": {"input": "half.output"}},
        "track": {"type": "BlobTracker", "link": {"blobs": "find.blobs"}, "set": {"min_age": 0}},
        "like": {"type": "Pass", "link": {"input": "track.blobs"}},
    }
    document = {"pinhole": 1, "inputs": {"image": {"type": "image"}}, "nodes": nodes}
    (tmp_path / "g.json").write_text(json.dumps(document | {"outputs": {"blobs": "like.output"}}))
    packets, _ = tuio_packets(tmp_path, "run", "g.json", "--nodes", ".", "--in", "image=in.npy")
    assert [cursor[1:] for cursor in cursors(packets)] == [(0.5, 0.5)]
    assert b"pinhole@127.0.0.1\0" in packets[0]
