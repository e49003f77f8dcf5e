"""`pinhole view` in a real window, driven by keys and looked at from outside."""

import json
import os
import shutil
import subprocess
import time

import cv2
import numpy as np
import pytest

from media_support import ffmpeg, make_video
from screen import find_window, wait_for, window_pixels, xdotool
from support import BUILD, BUILT_NODES, chain, command, context, needs_ffmpeg, noise, read_image

pytestmark = [
    needs_ffmpeg,
    pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool"),
    pytest.mark.usefixtures("software_vulkan"),
]


class Window:
    def __init__(self, display, folder, *words):
        env = {"DISPLAY": display, "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        self.display, self.log = display, folder / "log"
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(
                [BUILD / "bin/pinhole", "view", *words], cwd=folder, env=os.environ | env,
                stdout=log, stderr=log,
            )  # fmt: skip

    def __enter__(self):
        self.id = find_window(self.display, r" ms \| ")
        self.do("windowfocus", self.id)
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.do("key", "Escape")
                assert self.process.wait(30) == 0
                assert "Validation" not in self.log.read_text()
        finally:
            self.process.kill()
            print(self.log.read_text())

    def do(self, *words):
        return xdotool(self.display, *words)

    def title(self):
        return self.do("getwindowname", self.id)

    def pixels(self):
        return window_pixels(self.display, self.id)

    def wait_for_centre(self, color):
        wait_for(lambda: (p := self.pixels())[p.shape[0] // 2, p.shape[1] // 2].tolist() == color)


@pytest.fixture
def folder(tmp_path):
    np.save(tmp_path / "in.npy", np.tile(np.uint8([255, 128, 0, 255]), (50, 50, 1)))
    (tmp_path / "graph.json").write_text(json.dumps(chain("Scale", "Invert")))
    shutil.copytree(BUILT_NODES / "scale", tmp_path / "nodes/scale")
    return tmp_path


WORDS = "graph.json", "--in", "image=in.npy", "--nodes", "nodes"


def test_aspect_ratio_resizing_and_bypass(display, folder):
    with Window(display, folder, *WORDS) as window:
        assert ("| copy |" if context().device.is_gpu else "host-memory") in window.title()
        for width, height in (1280, 720), (300, 500), (641, 200):
            window.do("windowsize", window.id, width, height)
            side = min(width, height)

            def is_fitted(width=width, height=height, side=side):
                shown = (window.pixels() == [0, 127, 255]).all(axis=2)
                return shown.shape == (height, width) and shown.sum() == side * side

            wait_for(is_fitted)
        window.do("key", "b")
        window.wait_for_centre([255, 128, 0])
        wait_for(lambda: "bypassed" in window.title())
        window.do("key", "b")
        window.wait_for_centre([0, 127, 255])


def test_pause(display, tmp_path):
    with Window(display, tmp_path, "TestScene", "--set", "size=[160, 90]") as window:
        window.do("key", "space")
        wait_for(lambda: "paused" in window.title())
        time.sleep(0.5)
        paused = window.pixels()
        time.sleep(0.5)
        assert (window.pixels() == paused).all()
        window.do("key", "space")
        wait_for(lambda: (window.pixels() != paused).any())


def test_stepping_through_nodes_and_the_value_under_the_pointer(display, folder):
    with Window(display, folder, *WORDS, "--set", "n0.gain=0.5") as window:
        window.do("mousemove", "--window", window.id, 280 + 150, 10)
        window.do("key", "Right")
        window.wait_for_centre([128, 64, 0])
        wait_for(lambda: "n0.output rgba8 (10, 0) = 0.502, 0.251, 0, 1" in window.title())


def test_watching_files(display, folder):
    kernel = folder / "nodes/scale/kernel.cl"
    with Window(display, folder, *WORDS, "--watch") as window:
        kernel.write_text("float4 pixel(float4 input)\n{\n    return nonsense;\n}\n")
        wait_for(lambda: "scale/kernel.cl:3:" in window.log.read_text())
        window.wait_for_centre([0, 127, 255])
        kernel.write_text("float4 pixel(float4 input) { return input.zyxw; }")
        window.wait_for_centre([255, 127, 0])
        (folder / "graph.json").write_text("{")
        wait_for(lambda: "graph.json:1:2" in window.log.read_text())
        (folder / "graph.json").write_text(json.dumps(chain("Scale")))
        window.wait_for_centre([0, 128, 255])


def test_a_source_that_changes_size(display, tmp_path):
    for index, side in enumerate([1, 720, 1080]):
        cv2.imwrite(
            str(tmp_path / f"{index}.png"), noise("r8", (side, side)) // 16 + 60 * index + 20
        )
    for frames in 1, 2, 3:
        words = "--in", "input=%d.png", "--frames", frames, "--screenshot", "shot.png"
        command("view", "Invert", *words, cwd=tmp_path, env={"DISPLAY": display})
        shot = read_image(tmp_path / "shot.png")
        assert shot.shape == (720, 1280, 4) and not shot[:, :279, :3].any()
        assert abs(255 - shot[:, 281:999, 0].astype(int) - (60 * frames - 32)).max() <= 8


def test_a_window_shows_wide_pixels_as_wide(display, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=size=32x32:d=0.1,setsar=3/2", tmp_path / "a.mp4")
    words = "--in", "input=a.mp4", "--frames", 1, "--screenshot", "shot.png"
    command("view", "Invert", *words, cwd=tmp_path, env={"DISPLAY": display})
    (lit,) = np.nonzero(read_image(tmp_path / "shot.png")[360, :, 0])
    assert (lit[0], len(lit)) == (100, 1080)


def test_the_keys_work_while_a_source_is_silent(display, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDWR)
    os.write(pipe, make_video(tmp_path / "a.y4m", "-s", "16x16", frames=20).read_bytes()[:-9])
    with Window(display, tmp_path, "Invert", "--in", "input=pipe") as window:
        time.sleep(1.5)
        window.do("key", "b")
        wait_for(lambda: "bypassed" in window.title())
    os.close(pipe)


def test_no_vulkan_driver_says_what_to_install(display):
    env = {"DISPLAY": display, "VK_ICD_FILENAMES": "none", "VK_DRIVER_FILES": "none"}
    assert "mesa-vulkan-drivers" in command("view", "Invert", env=env, status=1).stderr


def test_no_display_is_said_plainly():
    assert "--offscreen" in command("view", "Invert", env={"DISPLAY": ""}, status=1).stderr
