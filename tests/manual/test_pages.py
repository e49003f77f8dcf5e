"""The commands and snippets of the first pages that a newcomer reads, in their order."""

import csv
import os
import re
import shlex
import socket
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from osc_support import free_port, packet
from panel_support import OTHER_ADDRESS
from support import BUILD, ROOT, command, execute, run, write_photo_and_video

pytestmark = pytest.mark.usefixtures("in_tmp_path", "software_vulkan")

DEV = f"PINHOLE_PREBUILT=1 {shlex.quote(str(ROOT / 'dev'))}"
# What must differ from the page, so that a command ends, and stays on this machine.
CHANGES = {
    r"^\./dev demo": f"{DEV} demo --frames 2",
    r"^\./dev test": f"{DEV} test -n 0 tests/manual/test_reference.py -k up_to_date",
    r"(?s)^python3 -m venv .*": "",  # python/test_wheel.py runs that block, and the rest after it
    r"^pinhole (view|edit) .*": r"\g<0> --frames 2",
    r"camera:0": "in.mp4",
    r"0\.0\.0\.0:8080": f"{OTHER_ADDRESS}:0",
}


def script_of(page, changes):
    """One shell script. A block that is no program is saved under the last name before it."""
    blocks = re.findall(r"(.*?)^```(\w*)\n(.*?)^```", page, re.S | re.M)
    assert page.count("```") == 2 * len(blocks), "an indented block would not be run"
    lines = []
    for before, kind, text in blocks:
        if kind == "sh":
            text = re.sub(r" +#.*", "", text)
            for pattern, replacement in changes.items():
                text = re.sub(pattern, replacement, text, flags=re.M)
            lines.append(text)
        elif kind == "python":
            lines.append(f"python3 -W error - <<'END'\n{text}END")
        else:
            [name] = re.findall(r"this as `(\S+)`:\s*$", before)
            lines.append(f"cat > {name} <<'END'\n{text}END")
    return "\n".join(lines)


def follow(page, changes=CHANGES, **env):
    """In a folder that looks like a checkout, with a browser that does nothing."""
    Path("build").symlink_to(BUILD)
    Path("examples").symlink_to(ROOT / "examples")
    Path("stubs").mkdir()
    Path("stubs/xdg-open").symlink_to("/bin/true")
    folders = Path("stubs").resolve(), Path(sys.executable).parent, os.environ["PATH"]
    env |= {"PATH": ":".join(map(str, folders)), "PYTHONPATH": ROOT / "host/adapters/python"}
    return execute("bash", "-exc", script_of((ROOT / page).read_text(), changes), env=env)


@pytest.mark.slow
def test_the_readme(display):
    write_photo_and_video(Path())
    follow("README.md", DISPLAY=display)
    assert cv2.VideoCapture("out.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == 5
    assert cv2.imread("soft/a.png").shape == (240, 320, 3)
    alpha = cv2.imread("cut.png", cv2.IMREAD_UNCHANGED)[..., 3]
    assert (alpha[10, 10], alpha[120, 160]) == (0, 255)
    np.save("ramp.npy", np.float32([[0, 0.25, 0.5, 1]]))
    command("run", "Solarize", "--nodes=Solarize", "--in=input=ramp.npy", "--out=output=v.npy")
    assert np.load("v.npy").ravel().tolist() == [1, 0.5, 0, 1]


def write_visit():
    """Someone in red crosses an empty room, and is in the spot from frame 63 to 75."""
    writer = cv2.VideoWriter("in.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 30, (640, 480))
    for frame in range(90):
        room, x = np.full((480, 640, 3), 190, np.uint8), 16 * (frame - 52) + 50
        writer.write(cv2.circle(room, (x, 240), 45, (0, 0, 170), -1) if frame >= 52 else room)
    writer.release()


@pytest.mark.slow
def test_the_tutorial(display):
    write_visit()
    with socket.socket(type=socket.SOCK_DGRAM) as sound:
        sound.bind(("127.0.0.1", port := free_port()))
        sending = {r"localhost:9000(.*)": rf"127.0.0.1:{port}\1 --no-loop"}
        follow("docs/tutorial.md", CHANGES | sending, DISPLAY=display)
        sound.settimeout(5)
        heard = [sound.recv(1000) for _ in range(70)]
    assert packet("/pinhole/present", "i", (0).to_bytes(4, "big")) in heard[0]
    assert packet("/pinhole/present", "i", (1).to_bytes(4, "big")) in heard[69]
    came, went = csv.DictReader(Path("visits.csv").read_text().splitlines())
    assert came["id"] == went["id"]
    assert float(went["dwell"]) == pytest.approx(200 / 16 / 30, abs=0.07)

    command("run", "spot.json", "--in=image=in.mp4", "--out=output=%d.png")
    before, during = (cv2.imread(f"{at}.png")[220, 16 * (at - 52) + 50] for at in (58, 73))
    assert np.ptp(before) == 0 and np.ptp(during) > 80

    command("run", "spot.json", "--frames=70", "--out=events=without_a_camera.csv")
    assert len(Path("without_a_camera.csv").read_text().splitlines()) > 1


def test_vl_opencvs_intrinsics_are_converted():
    camera = np.array([[620.5, 0, 633], [0, 624, 375], [0, 0, 1]])
    saved = cv2.FileStorage("Intrinsics.xml", cv2.FILE_STORAGE_WRITE)
    saved.write("CameraMatrix", camera)
    saved.write("DistortionCoefficients", np.array([[0.5, -0.25, 0, 0, 0.125]]))
    saved.release()
    follow("docs/from-opencv.md")
    lens = run("LoadCalibration", file="lens.yml")
    assert np.array_equal(np.reshape(lens["camera"], (3, 3)), camera)
    assert (*lens["distortion"][:2], lens["distortion2"][0]) == (0.5, -0.25, 0.125)
