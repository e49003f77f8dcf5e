"""Videos and numbered sequences through the command."""

import itertools
import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from media_support import copy, decode, ffmpeg, frame_count, make_video, probe
from support import (
    ROOT,
    VIDEO,
    assert_same,
    command,
    data_file,
    execute,
    needs_ffmpeg,
    noise,
    read_image,
    to_unit,
)

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

# Each standard's weights of red and blue.
MATRICES = {"smpte170m": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020nc": (0.2627, 0.0593)}
COLORS = np.array([[200, 80, 40], [30, 180, 220], [255, 255, 255], [0, 0, 0]]) / 255


def to_yuv(colors, matrix, range_, bits):
    red, blue = MATRICES[matrix]
    luma = colors @ [red, 1 - red - blue, blue]
    chroma = (colors[:, [2, 0]] - luma[:, None]) / [2 - 2 * blue, 2 - 2 * red]
    step, top = 2 ** (bits - 8), 2**bits - 1
    spans = [top] * 3 if range_ == "pc" else np.array([219, 224, 224]) * step
    zeros = np.array([0 if range_ == "pc" else 16, 128, 128]) * step
    levels = np.rint(np.column_stack([luma, chroma]) * spans + zeros)
    return levels.astype("u1" if bits == 8 else "<u2")


def test_chroma_key_writes_every_frame_at_the_sources_rate():
    words = "--in", f"image={data_file(VIDEO)}", "--out", "output=out.mp4"
    command("run", ROOT / "examples/chroma-key.json", *words)
    stream = probe("out.mp4")
    assert (stream["nb_read_frames"], stream["avg_frame_rate"]) == ("1394", "10/1")
    assert stream["width"] == 768


@pytest.mark.parametrize(
    ("matrix", "range_", "pixels"),
    [
        *itertools.product(["smpte170m", "bt709"], ["tv", "pc"], ["yuv420p", "yuv420p10le"]),
        ("bt709", "pc", "yuv422p"),
        ("bt2020nc", "tv", "yuv420p"),
        ("bt2020nc", "tv", "yuv420p10le"),
    ],
)
def test_colours_follow_the_standards(matrix, range_, pixels):
    """A frame of odd size for each colour, from the standards' own formulas."""
    bits = 10 if "10" in pixels else 8
    counts = 33 * 17, *[17 * (9 if "420" in pixels else 17)] * 2
    data = b"".join(
        np.repeat(yuv, counts).tobytes() for yuv in to_yuv(COLORS, matrix, range_, bits)
    )
    tags = "-colorspace", matrix, "-color_range", range_
    raw = "-f", "rawvideo", "-pix_fmt", pixels, "-s", "33x17"
    ffmpeg(*raw, *tags, "-i", "-", *tags, "-c:v", "ffv1", "a.mkv", input=data)
    copy("a.mkv", "%d.npy")
    for index, color in enumerate(COLORS):
        image = np.load(f"{index}.npy")
        assert (image.shape, image.itemsize) == ((17, 33, 4), 1 if bits == 8 else 2)
        assert abs(to_unit(image) - [*color, 1]).max() * 255 < (1.5 if bits == 8 else 0.5)


@pytest.mark.parametrize(
    ("ending", "size"),
    [("mp4", (64, 48)), ("mp4", (61, 61)), *((e, (64, 720)) for e in ("mp4", "avi", "y4m"))],
)
def test_a_written_video_keeps_its_colours(ending, size):
    image = np.tile(np.uint8([200, 80, 40, 255]), (size[1], size[0], 1))
    np.save("in.npy", image)
    copy("in.npy", f"a.{ending}", "--frames", 1)
    shown = ffmpeg("-i", f"a.{ending}", "-f", "rawvideo", "-pix_fmt", "rgba", "-")
    assert abs(np.frombuffer(shown, "u1").reshape(image.shape).astype(int) - image).max() <= 3


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_a_rotated_video_is_upright(pixels):
    flat = decode(make_video("flat.mp4", "-pix_fmt", pixels, frames=2))
    for turns in 1, 2, 3:
        ffmpeg("-i", "flat.mp4", "-c", "copy", "-metadata:s:v", f"rotate={90 * turns}", "a.mp4")
        assert_same(decode("a.mp4"), np.rot90(flat, turns))


@pytest.mark.parametrize("ending", ["mp4", "mkv", "webm", "avi"])
def test_a_fractional_rate_is_kept(ending):
    copy(make_video("in.mp4", rate="30000/1001"), f"out.{ending}")
    stream = probe(f"out.{ending}")
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("12", "30000/1001")
    assert abs(decode(f"out.{ending}").astype(int) - decode("in.mp4")).mean() < 3


@pytest.mark.parametrize("ending", ["mp4", "mkv", "webm"])
def test_a_variable_rate_keeps_each_frames_time(ending):
    uneven = "-s", "8x8", "-vf", "settb=1/1000,setpts=N*N*7", "-vsync", "passthrough"
    copy(make_video("in.mkv", *uneven, "-enc_time_base", "1/1000"), f"out.{ending}")
    for video in "in.mkv", f"out.{ending}":
        copy(video, "a.jsonl")
        times = [json.loads(line)["time"] for line in Path("a.jsonl").read_text().splitlines()]
        assert times == pytest.approx([index * index * 0.007 for index in range(12)], abs=1e-4)


def test_a_video_that_changes_size_and_format_resets_history():
    parts = make_video("a.ts", "-pix_fmt", "yuv422p"), make_video("b.ts", "-s", "96x64")
    Path("both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    done = command("run", "FrameDelay", "--in", "input=both.ts", "--out", "output=both%d.npy")
    assert done.stderr == ""
    command("run", "FrameDelay", "--in", "input=b.ts", "--out", "output=b%d.npy")
    count = len(list(Path().glob("both*.npy")))
    assert np.load("both0.npy").shape == np.load(f"both{count - 13}.npy").shape == (120, 160, 4)
    for index in range(12):
        assert_same(np.load(f"both{count - 12 + index}.npy"), np.load(f"b{index}.npy"))


WITH_SOUND = "-f", "lavfi", "-i", "sine=duration=3"
# Each is an ending, and how FFmpeg is to write it.
CONTAINERS = {
    "mkv": ("mkv",),
    "mkv of unknown length": ("mkv", "-live", 1),
    "webm": ("webm",),
    "mp4": ("mp4", "-movflags", "faststart"),
    "fragmented mp4": ("mp4", "-movflags", "frag_keyframe+empty_moov", "-g", 8),
    "avi": ("avi",),
    "flv": ("flv",),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_video_that_is_cut_short_gives_its_frames_and_a_warning(container):
    """Its rate varies, and its sound goes on after its last picture."""
    ending, *words = CONTAINERS[container]
    moving = "-f", "lavfi", "-i", "testsrc=size=64x48:duration=2"
    uneven = "-vf", "select=mod(n\\,5)", "-vsync", "vfr"
    ffmpeg(*moving, *WITH_SOUND, *uneven, *words, f"whole.{ending}")
    assert copy(f"whole.{ending}", "whole%d.npy").stderr == ""
    data = Path(f"whole.{ending}").read_bytes()
    packets = "-show_entries", "packet=pos,size", "-select_streams", "v", "-of", "json"
    found = json.loads(execute("ffprobe", *packets, f"whole.{ending}").stdout)["packets"][20]
    within, before = int(found["pos"]) + int(found["size"]) // 2, int(found["pos"])
    for length in [within] if ending in ("avi", "flv") else [within, before]:
        Path(f"cut.{ending}").write_bytes(data[:length])
        warning = copy(f"cut.{ending}", f"{length}-%d.npy").stderr
        assert f"cut.{ending}: warning: the file is cut short, and ends after 20 frames" in warning
        assert len(list(Path().glob(f"{length}-*.npy"))) == 20
        assert_same(np.load(f"{length}-15.npy"), np.load("whole15.npy"))


def test_a_pipe_is_cut_short_only_if_it_ends_early():
    data = make_video("a.mkv", "-live", 1, "-c:v", "mjpeg").read_bytes()
    assert copy("/dev/stdin", "a.npy", input=data).stderr == b""
    assert b"ends after 11 frames" in copy("/dev/stdin", "a.npy", input=data[:-50]).stderr


def test_a_sequence_may_start_anywhere_and_have_gaps():
    numbers = 17, 18, 25, 9999, 20261225
    for number in numbers:
        cv2.imwrite(f"in{number:04}.png", noise("r8", (61, 61), number))
    copy("in%04d.png", "out%d.png")
    for index, number in enumerate(numbers):
        assert_same(read_image(f"out{index}.png"), noise("r8", (61, 61), number))
    copy("in%04d.png", "odd.mp4", "--rate", "12")
    stream = probe("odd.mp4")
    assert (stream["nb_read_frames"], stream["avg_frame_rate"]) == ("5", "12/1")
    assert "no file" in copy("in%05d.jpg", "a.npy", status=2).stderr
    Path("in0025.png").write_text("not a picture")
    assert "in0025.png: it is damaged" in copy("in%04d.png", "a.npy", status=2).stderr


@pytest.mark.parametrize("name", ["a b=%é:日本", "-100%done my%20dog*[1]?%%s", "pipe:1"])
def test_any_name_is_only_a_name(name):
    folder = Path(f"{name} %d")
    folder.mkdir()
    image = noise("rgba8", (16, 12))
    np.save("in.npy", image)
    for path in f"{name}.png", f"{folder}/{name}%03d.png", f"{folder}/{name}%03d.npy":
        copy("in.npy", path, "--stats", f"{name}.json")
        assert Path(path.replace("%03d", "000")).exists()
        assert_same(decode(path), image)
    copy("in.npy", f"{name}.mp4", "--frames", 2)
    copy(f"{name}.mp4", folder / "back.mp4")
    assert frame_count(folder / "back.mp4") == 2


@pytest.mark.parametrize("ending", ["png", "gif"])
def test_a_still_repeats_beside_a_video(ending):
    make_video("a.mp4")
    make_video(f"mask.{ending}", "-pix_fmt", "gray", frames=1)
    words = "--in", f"mask=mask.{ending}", "--in", "input=a.mp4", "--stats", "-"
    stats = json.loads(command("run", "CopyMasked", *words).stdout)
    assert (stats["frames"], stats["uploads"], stats["downloads"]) == (12, 13, 0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("no.png", "no.png: No such file"),
        ("text.png", "damaged"),
        ("text.mp4", "damaged"),
        ("sound.wav", "no picture"),
        ("notes.txt", "no picture"),
        (".", "%04d"),
        ("", "needs PORT=SOURCE"),
    ],
)
def test_a_source_that_cannot_be_read(source, message):
    for name in "text.png", "text.mp4", "out.mp4":
        Path(name).write_text("precious")
    Path("notes.txt").write_text("some words\n" * 100)
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.01", "sound.wav")
    assert message in copy(source, "out.mp4", status=2).stderr
    assert Path("out.mp4").read_text() == "precious"
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("ending", ["mpg", "mp3"])
def test_a_format_that_cannot_take_the_video_says_so(ending):
    np.save("in.npy", noise("rgba8", (16, 12)))
    assert copy("in.npy", f"a.{ending}", "--rate", 12, status=2).stderr.count("try .mp4") == 1
    assert sorted(map(str, Path().iterdir())) == ["in.npy", "same.json"]
