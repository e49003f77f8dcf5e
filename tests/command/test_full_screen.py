"""Full screen, placed windows and several of them, under a window manager and without one."""

import ctypes
import json
import os
import shutil
import subprocess

import numpy as np
import pytest

from media_support import running
from screen import screen_pixels, virtual_display, wait_for, xdotool
from support import command

pytestmark = [
    pytest.mark.usefixtures("in_tmp_path", "software_vulkan"),
    pytest.mark.skipif(not shutil.which("openbox"), reason="needs openbox"),
]

WIDTH, HEIGHT = 640, 360
ORANGE, BLUE = [255, 128, 0], [0, 127, 255]


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with virtual_display(WIDTH, HEIGHT) as display:
        env = os.environ | {"DISPLAY": display, "HOME": str(home)}
        words = "openbox", "--sm-disable", "--startup", f"touch {home}/ready"
        with subprocess.Popen(words, env=env, stderr=subprocess.DEVNULL) as manager:
            try:
                wait_for((home / "ready").exists)
                yield display
            finally:
                manager.terminate()


def viewing(display, *words, alpha=255):
    np.save("in.npy", np.tile(np.uint8([*ORANGE, alpha]), (9, 16, 1)))
    graph = {
        "pinhole": 1,
        "inputs": {"image": {"type": "image"}, "level": {"type": "float"}},
        "nodes": {"invert": {"type": "Invert", "link": {"input": "image"}}},
        "outputs": {"output": "invert.output", "plain": "image", "level": "level"},
    }
    with open("g.json", "w") as file:
        json.dump(graph, file)
    env = {"DISPLAY": display, "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
    return running("view", "g.json", "--in", "image=in.npy", "--rate", 20, *words, env=env)


def area(display, color):
    """The x, y, width and height of a colour on the screen, if it fills a rectangle."""
    ys, xs = np.nonzero((screen_pixels(display) == color).all(axis=2))
    box = len(xs) and (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)
    return box if box and box[2] * box[3] == len(xs) else None


def press(display, key, left, top):
    """In the window with that corner, once the window manager has given it the keyboard."""
    xdotool(display, "mousemove", left + 10, top + 10, "click", 1)
    focused = "getwindowfocus", "getwindowgeometry"
    wait_for(lambda: f" {left},{top} " in xdotool(display, *focused, status=(0, 1)))
    xdotool(display, "key", key)


def quit_cleanly(display, process):
    xdotool(display, "key", "Escape")
    assert process.wait(30) == 0
    with open("log") as log:
        assert "Validation" not in log.read()


class CursorImage(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_short) for name in ("x", "y", "width", "height", "hot_x", "hot_y")),
        ("serial", ctypes.c_ulong),
        ("pixels", ctypes.POINTER(ctypes.c_ulong)),
    )


def shows_pointer(display):
    x11, fixes = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXfixes.so.3")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    fixes.XFixesGetCursorImage.restype = ctypes.POINTER(CursorImage)
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    image = fixes.XFixesGetCursorImage(connection).contents
    x11.XCloseDisplay(connection)
    return any(image.pixels[: image.width * image.height])


def test_full_screen_covers_the_screen_and_f_leaves_it(managed):
    with viewing(managed, "--fullscreen", "--window", "320x180") as process:
        wait_for(lambda: area(managed, BLUE) == (0, 0, WIDTH, HEIGHT))
        xdotool(managed, "mousemove", WIDTH // 2, HEIGHT // 2)
        wait_for(lambda: not shows_pointer(managed))
        xdotool(managed, "key", "f")
        wait_for(lambda: (box := area(managed, BLUE)) and box[2:] == (320, 180))
        wait_for(lambda: shows_pointer(managed))
        xdotool(managed, "key", "f")
        wait_for(lambda: area(managed, BLUE) == (0, 0, WIDTH, HEIGHT))
        quit_cleanly(managed, process)


def test_an_audience_sees_black_through_the_picture_even_with_no_window_manager():
    with (
        virtual_display(WIDTH, HEIGHT) as display,
        viewing(display, "--fullscreen=plain=0", alpha=51),
    ):
        wait_for(lambda: area(display, [51, 26, 0]) == (0, 0, WIDTH, HEIGHT))


def test_a_window_for_each_output_and_keys_for_each_window(managed):
    words = "--window", "160x90+0+0", "--window", "plain=320x180+300+100"
    with viewing(managed, *words) as process:
        wait_for(lambda: area(managed, BLUE) == (0, 0, 160, 90))
        wait_for(lambda: area(managed, ORANGE) == (300, 100, 320, 180))
        press(managed, "b", 0, 0)
        wait_for(lambda: screen_pixels(managed)[10, 10].tolist() == ORANGE)
        press(managed, "b", 300, 100)
        press(managed, "b", 0, 0)
        wait_for(lambda: area(managed, BLUE) == (0, 0, 160, 90))
        assert area(managed, ORANGE) == (300, 100, 320, 180)
        quit_cleanly(managed, process)


def test_a_monitor_that_is_not_there_ends_nothing(managed):
    with viewing(managed, "--fullscreen=HDMI-9", "--window", "160x90") as process:
        wait_for(lambda: (box := area(managed, BLUE)) and box[2:] == (160, 90))
        quit_cleanly(managed, process)
    with open("log") as log:
        assert log.read().count('no monitor "HDMI-9"') == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--window", "640"], "needs WxH"),
        (["--window", "640x360+5"], "needs WxH"),
        (["--window", "99999x9"], "sides of 1 to"),
        (["--window", "outptu=9x9"], 'did you mean "output"'),
        (["--fullscreen", "--offscreen"], "opens no window"),
    ],
)
def test_mistakes(words, message):
    assert message in command("view", "Invert", *words, env={"DISPLAY": ""}, status=2).stderr
