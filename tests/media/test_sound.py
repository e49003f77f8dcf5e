"""A source's sound goes into a written video, in step. Each source flashes and beeps together."""

import json
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from media_support import copy, copy_words, ffmpeg, has_encoder, length, running, streams
from screen import wait_for
from support import command, execute, needs_ffmpeg

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

FLASHES = "color=size=32x32:rate=25,geq=lum='16+219*eq(mod(N,25),15)':cb=128:cr=128"
BEEPS = "aevalsrc='sin(2*PI*880*t)*between(mod(t,1),0.6,0.7)':sample_rate=44100"


def make(name, *words, seconds=2, sound_seconds=None, picture_start=0, sound_start=0):
    """The flash and the beep come 0.6 seconds into each second."""
    picture = f"{FLASHES},trim={picture_start}:{seconds}"
    sound = f"{BEEPS},atrim={sound_start}:{sound_seconds or seconds}"
    sources = "-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound
    ffmpeg("-copyts", *sources, "-fps_mode", "passthrough", *words, name)
    return Path(name)


def frames_of(path, kind, analysis, tag):
    words = "-f", "lavfi", f"{kind}={path},{analysis}", "-show_frames", "-of", "json"
    frames = json.loads(execute("ffprobe", *words).stdout)["frames"]
    return np.array([[float(frame["pts_time"]), float(frame["tags"][tag])] for frame in frames]).T


def onsets(times, is_on):
    return times[1:][is_on[1:] & ~is_on[:-1]]


def assert_in_step(path, count):
    """Returns the seconds of sound."""
    times, levels = frames_of(path, "movie", "signalstats", "lavfi.signalstats.YAVG")
    flashes = onsets(times, levels > 128)
    slices = "aresample=8000:async=1:min_hard_comp=0.015,asetnsamples=40,aformat=flt,"
    slices += "astats=metadata=1:reset=1:measure_perchannel=none:measure_overall=Max_level"
    times, levels = frames_of(path, "amovie", slices, "lavfi.astats.Overall.Max_level")
    beeps = onsets(times, levels > 0.25)
    assert len(flashes) == count and beeps[:count] == pytest.approx(flashes, abs=0.03), path
    return times[-1] + 0.005 - times[0]


def sound_codecs(path):
    return [stream["codec_name"] for stream in streams(path)[1:]]


def test_sound_is_copied_where_it_can_be_and_else_encoded():
    make("in.mp4")
    codecs = dict.fromkeys(["mp4", "mov", "mkv", "ts", "flv", "3gp"], "aac")
    codecs |= {"webm": "opus", "avi": "pcm_s16le", "mpg": "mp2", "wmv": "wmav2"}
    codecs |= {"mxf": "pcm_s24le", "nut": "pcm_s16le"}
    codecs |= {"ogv": "vorbis"} if has_encoder("libtheora") else {}
    assert copy("in.mp4", "a.gif", *(f"--out=output=a.{e}" for e in codecs)).stderr == ""
    for ending, codec in codecs.items():
        assert sound_codecs(f"a.{ending}") == [codec]
        assert assert_in_step(f"a.{ending}", 2) == pytest.approx(2, abs=0.07), ending
    digest = "-vn", "-c", "copy", "-f", "md5", "-"
    assert ffmpeg("-i", "a.mp4", *digest) == ffmpeg("-i", "in.mp4", *digest)
    copy("in.mp4", "silent.mp4", "--no-audio")
    assert sound_codecs("silent.mp4") == []


def test_every_track_is_kept_with_its_language():
    tracks = "-map", 0, "-map", 1, "-map", 1, "-c:a:0", "flac", "-c:a:1", "ac3", "-ac:a:1", 6
    make("in.mkv", *tracks, "-metadata:s:a:1", "language=fra")
    done = copy("in.mkv", "a.mp4", "--out", "output=a.webm", "--out", "output=a.flv")
    assert done.stderr == "a.flv: warning: it can hold only the first track of the sound\n"
    for name, codecs in ("a.mp4", ["aac", "ac3"]), ("a.webm", ["opus", "opus"]):
        second = streams(name)[2]
        assert sound_codecs(name) == codecs
        assert (second["channels"], second["tags"]["language"]) == (6, "fra")


def joined(offset):
    first, second = (
        make("a.ts", "-c:a", "aac"),
        make("b.ts", "-c:a", "aac", "-output_ts_offset", offset),
    )
    Path("in.ts").write_bytes(first.read_bytes() + second.read_bytes() + first.read_bytes())
    return "in.ts", 6


def edited():
    ffmpeg("-ss", 1.2, "-i", make("whole.mp4", seconds=3), "-c", "copy", "in.mp4")
    return "in.mp4", 2


def with_a_damaged_stamp():
    """A bit of one sound packet's stamp has flipped, which puts it over three hours ahead."""
    data = bytearray(make("in.ts", "-c:a", "aac", "-pes_payload_size", 0, seconds=3).read_bytes())
    headers = [match.start() for match in re.finditer(b"\0\0\1\xc0", data)]
    data[headers[len(headers) // 3] + 9] ^= 2
    Path("in.ts").write_bytes(data)
    return "in.ts", 3


AWKWARD = {
    "damaged stamp": with_a_damaged_stamp,
    "restart": lambda: joined(0),
    "jump": lambda: joined(100),
    "edit list": edited,
    "late sound": lambda: (make("in.mkv", sound_start=0.4), 2),
    "late picture": lambda: (make("in.mkv", picture_start=0.4), 2),
    "gap in the sound": lambda: (make("in.mkv", "-af", "aselect='not(between(t,0.9,1.4))'"), 2),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_sound_stays_in_step(case):
    source, count = AWKWARD[case]()
    copy(source, "a.mp4", "--out", "output=a.mkv", "--out", "output=a.avi")
    for name in "a.mp4", "a.mkv", "a.avi":
        assert_in_step(name, count)


def test_sound_from_a_pipe():
    copy("/dev/stdin", "a.mp4", input=make("in.ts").read_bytes())
    assert assert_in_step("a.mp4", 2) == pytest.approx(2, abs=0.05)


def test_sound_may_outlast_its_picture_but_ends_with_a_run_that_is_cut():
    make("in.mp4", sound_seconds=3)
    copy("in.mp4", "whole.mp4")
    assert assert_in_step("whole.mp4", 2) == pytest.approx(3, abs=0.03)
    copy("in.mp4", "cut.mp4", "--out", "output=cut.webm", "--frames", 25)
    for name in "cut.mp4", "cut.webm":
        assert assert_in_step(name, 1) == pytest.approx(1, abs=0.03)


def test_sound_comes_from_the_graphs_first_input_that_has_any_and_ends_with_the_shortest():
    make("long.mp4", seconds=3)
    make("short.mkv", "-c:a", "ac3", seconds=1)
    for order in 1, -1:
        inputs = ["--in=input=long.mp4", "--in=input2=short.mkv"][::order]
        command("run", "Max", *inputs, "--out", "output=a.mp4")
        assert sound_codecs("a.mp4") == ["aac"] and length("a.mp4") == pytest.approx(1)
        assert assert_in_step("a.mp4", 1) == pytest.approx(1, abs=0.03)


def test_ctrl_c_ends_the_sound_with_the_picture():
    data = make("in.mkv", "-c:v", "mjpeg", "-c:a", "pcm_s16le", seconds=8).read_bytes()
    words = *copy_words("/dev/stdin", "a.mkv"), "--out", "output=%d.npy"
    with running(*words, stdin=subprocess.PIPE) as process:
        process.stdin.write(data[: len(data) * 4 // 5])
        process.stdin.flush()
        wait_for(Path("150.npy").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
    assert assert_in_step("a.mkv", 6) == pytest.approx(length("a.mkv"), abs=0.1)
