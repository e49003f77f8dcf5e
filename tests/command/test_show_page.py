"""The systemd unit of docs/show.md, with a mock for its camera."""

import json
import re
import shutil
import socket
from pathlib import Path

import pytest

from media_support import MOCKED, ffmpeg, plug_in, running, wait_for_message
from osc_support import free_port, number
from screen import wait_for
from support import BUILD, ROOT, execute, needs_ffmpeg

pytestmark = pytest.mark.usefixtures("in_tmp_path", "software_vulkan")

UNIT = (ROOT / "docs/show.md").read_text().split("```ini\n")[1].split("```")[0]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_takes_the_unit():
    Path("show.service").write_text(UNIT.replace("/usr/bin/pinhole", f'"{BUILD}/bin/pinhole"'))
    assert "show.service" not in execute("systemd-analyze", "verify", "./show.service").stderr


@needs_ffmpeg
def test_its_command_waits_for_the_camera_and_keeps_a_tweak(display):
    port = free_port()
    line = re.search(r"ExecStart=\S+ (.*)", UNIT.replace("\\\n", ""))[1]
    line = re.sub(r"/dev/v4l/[^?]*", "/dev/video77", line).replace("--device gpu", "")
    words = line.replace("1280x720", "64x48").replace("9000", str(port)).split()
    inputs = {"image": {"type": "image"}, "level": {"type": "float"}}
    Path("graph.json").write_text(
        json.dumps({"pinhole": 1, "inputs": inputs, "outputs": {"output": "image"}})
    )
    Path("camera-modes").write_text("MJPG 64 48 30\n")
    ffmpeg("-f", "lavfi", "-i", "testsrc=size=64x48", "-frames:v", 1, "camera.jpg")
    with running(*words, env=MOCKED | {"DISPLAY": display}) as process:
        wait_for_message("waiting for it")
        plug_in(64, 48, 235)
        wait_for_message("Esc quits")
        with socket.socket(type=socket.SOCK_DGRAM) as fader:
            fader.sendto(number("/level", 3), ("127.0.0.1", port))
        wait_for(Path("preset.json").exists)
        process.terminate()
        assert process.wait(30) == 0
    assert json.loads(Path("preset.json").read_text()) == {"level": 3}
