"""Looking at another program's window."""

import time

import numpy as np

from support import execute


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def window_pixels(display, *which):
    """As RGB. `which` names the window to xwd."""
    dump = execute("xwd", "-silent", "-display", display, *which, input=b"").stdout
    header = np.frombuffer(dump[:100], ">u4")
    width, height, row_bytes = map(int, header[[4, 5, 12]])
    rows = np.frombuffer(dump[-height * row_bytes :], np.uint8).reshape(height, -1, 4)
    return rows[:, :width, 2::-1]
