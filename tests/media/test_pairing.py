"""Sources are paired by time, in whatever order the flags name them."""

from pathlib import Path

import numpy as np
import pytest

from media_support import ffmpeg, lines, probe
from support import command, needs_ffmpeg

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

LEVELS_A_SECOND = 60


def ramp(rate, seconds):
    """Frames whose level tells their time."""
    levels = np.rint(np.arange(round(rate * seconds)) / rate * LEVELS_A_SECOND)
    return np.tile(levels.astype("u1")[:, None, None, None], (1, 2, 2, 1))


def ramp_video(name, rate, seconds, *words):
    raw = "-f", "rawvideo", "-pix_fmt", "gray", "-s", "2x2", "-framerate", rate, "-i", "-"
    ffmpeg(*raw, *words, "-c:v", "ffv1", name, input=ramp(rate, seconds).tobytes())
    return name


def paired(first, second, *words):
    """Each frame's time, and by how many seconds its two pictures differ."""
    results = []
    for a, b, order in (first, second, 1), (first, second, -1), (second, first, 1):
        inputs = [f"--in=input={a}", f"--in=input2={b}"][::order]
        outputs = "--out", "output=a.jsonl", "--out", "output=a.mp4"
        assert command("run", "Difference", *inputs, *outputs, *words).stderr == ""
        results.append([[line["time"], np.max(line["value"])] for line in lines("a.jsonl")])
    assert results[0] == results[1]
    assert np.array(results[2]) == pytest.approx(np.array(results[0]), abs=1e-3)
    times, differences = np.array(results[0]).T
    return times, differences * 255 / LEVELS_A_SECOND


@pytest.mark.parametrize(("slow_seconds", "fast_seconds"), [(4, 4), (2, 4), (4, 2)])
def test_videos_of_different_rates(slow_seconds, fast_seconds):
    slow, fast = ramp_video("slow.mkv", 10, slow_seconds), ramp_video("fast.mkv", 30, fast_seconds)
    times, lags = paired(slow, fast)
    assert times == pytest.approx(np.arange(30 * min(slow_seconds, fast_seconds)) / 30, abs=1e-3)
    assert lags == pytest.approx(np.arange(len(times)) % 3 / 30, abs=1e-4)
    assert probe("a.mp4")["r_frame_rate"] == "30/1"


def test_containers_that_round_their_times_differently():
    times, lags = paired(ramp_video("a.mkv", 30, 2), ramp_video("b.nut", 30, 2))
    assert len(times) == 60 and not lags.any()


def test_a_video_plays_on_beside_one_that_holds_a_picture():
    pause = "-vf", "select='not(between(t,1,1.99))'", "-fps_mode", "passthrough"
    times, lags = paired(ramp_video("held.mkv", 30, 3, *pause), ramp_video("slow.mkv", 10, 3))
    assert np.diff(times).max() < 0.151 and lags[times >= 2].max() < 0.1


@pytest.mark.parametrize("name", ["frames.npy", "frames/%d.npy"])
def test_frames_with_no_rate_go_by_the_given_one_or_else_frame_for_frame(name):
    Path("frames").mkdir()
    np.save("frames.npy", ramp(10, 2))
    for index, frame in enumerate(ramp(10, 2)):
        np.save(f"frames/{index}.npy", frame)
    times, lags = paired(name, ramp_video("fast.mkv", 30, 2), "--rate", 10)
    assert len(times) == 60 and lags.max() < 0.07
    times, lags = paired(name, ramp_video("slow.mkv", 10, 2))
    assert len(times) == 20 and not lags.any()
