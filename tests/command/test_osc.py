"""OSC and TUIO, against liblo's own tools on loopback."""

import json
import math
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest

from support import BUILD, command, execute

pytestmark = pytest.mark.skipif(not shutil.which("oscdump"), reason="needs liblo's tools")


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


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
            execute("oscsend", "127.0.0.1", port, "/place", "ff", 99, 0)
            execute("oscsend", "127.0.0.1", port, "/pinhole/place", "if", 3, 4.5)
            assert any(
                json.loads(process.stdout.readline())["value"] == [3, 4.5] for _ in range(100)
            )
        finally:
            process.terminate()
        assert "is 99, out of range" in process.communicate()[1]
    assert process.returncode == 0
