"""Videos and numbered sequences through the command."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from media_support import (
    copy,
    decode,
    ffmpeg,
    frame_count,
    has_encoder,
    length,
    lines,
    make_video,
    probe,
    shown,
    turn,
)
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
)

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]


def test_chroma_key_writes_every_frame_at_the_sources_rate():
    words = "--in", f"image={data_file(VIDEO)}", "--out", "output=out.mp4"
    command("run", ROOT / "examples/chroma-key.json", *words)
    stream = probe("out.mp4")
    assert (stream["nb_read_frames"], stream["avg_frame_rate"]) == ("1394", "10/1")
    assert stream["width"] == 768


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_a_rotated_video_is_upright(pixels):
    flat = decode(make_video("flat.mp4", "-pix_fmt", pixels, frames=2))
    for turns in 1, 2, 3:
        turn("flat.mp4", turns, "a.mp4")
        assert_same(decode("a.mp4"), np.rot90(flat, turns))


@pytest.mark.parametrize("ending", ["mp4", "mkv", "webm", "avi"])
def test_a_fractional_rate_is_kept(ending):
    copy(make_video("in.mp4", rate="30000/1001"), f"out.{ending}")
    stream = probe(f"out.{ending}")
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("12", "30000/1001")
    assert abs(decode(f"out.{ending}").astype(int) - decode("in.mp4")).mean() < 3


@pytest.mark.parametrize("ending", ["mp4", "mkv", "webm"])
def test_a_variable_rate_keeps_each_frames_time(ending):
    uneven = "-s", "8x8", "-vf", "settb=1/1000,setpts=N*N*7", "-fps_mode", "passthrough"
    copy(make_video("in.mkv", *uneven, "-enc_time_base", "1/1000"), f"out.{ending}")
    for video in "in.mkv", f"out.{ending}":
        copy(video, "a.jsonl")
        times = [line["time"] for line in lines("a.jsonl")]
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
    uneven = "-vf", "select=mod(n\\,5)", "-fps_mode", "vfr"
    ffmpeg(*moving, *WITH_SOUND, *uneven, *words, f"whole.{ending}")
    assert copy(f"whole.{ending}", "whole%d.npy").stderr == ""
    data = Path(f"whole.{ending}").read_bytes()
    packets = "-show_entries", "packet=pos,size", "-select_streams", "v", "-of", "json"
    found = json.loads(execute("ffprobe", *packets, f"whole.{ending}").stdout)["packets"][20]
    within, before = int(found["pos"]) + int(found["size"]) // 2, int(found["pos"])
    for size in [within] if ending in ("avi", "flv") else [within, before]:
        Path(f"cut.{ending}").write_bytes(data[:size])
        warning = copy(f"cut.{ending}", f"{size}-%d.npy").stderr
        assert f"cut.{ending}: warning: the file is cut short, and ends after 20 frames" in warning
        assert len(list(Path().glob(f"{size}-*.npy"))) == 20
        assert_same(np.load(f"{size}-15.npy"), np.load("whole15.npy"))


@pytest.mark.parametrize("ending", ["ts", "mpg", "ogv", "y4m"])
def test_a_cut_shows_in_formats_that_have_no_index(ending):
    if ending == "ogv" and not has_encoder("libtheora"):
        pytest.skip("needs libtheora")
    moving = "testsrc=size=64x48:duration=2,format=yuv420p"
    ffmpeg("-f", "lavfi", "-i", moving, "-g", 5, f"whole.{ending}")
    assert copy(f"whole.{ending}", "a.npy").stderr == ""
    data = Path(f"whole.{ending}").read_bytes()
    Path(f"cut.{ending}").write_bytes(data[: len(data) * 2 // 3 | 1])
    assert "warning: the file is cut short" in copy(f"cut.{ending}", "a.npy").stderr


def test_theora_that_repeats_its_pictures():
    if not has_encoder("libtheora"):
        pytest.skip("needs libtheora")
    ffmpeg("-f", "lavfi", "-i", "testsrc=size=32x32:rate=1:duration=3,fps=10", "-q:v", 5, "a.ogv")
    assert copy("a.ogv", "a.jsonl").stderr == ""
    words = "-v", "error", "-show_entries", "frame=pts_time", "-of", "csv=p=0", "a.ogv"
    shown = [float(time.strip(",")) for time in execute("ffprobe", *words).stdout.split()]
    assert len(shown) >= 3
    assert set(shown) <= {line["time"] for line in lines("a.jsonl")}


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
    stats = json.loads(command("run", "CopyMasked", *words, "--decoder=software").stdout)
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


@pytest.mark.parametrize("name", ["a.mjpeg", "a.jpg"])
def test_raw_motion_jpeg_gives_all_its_frames(name):
    jpegs = [cv2.imencode(".jpg", noise("rgba8", (64, 64), i)[..., :3])[1] for i in range(30)]
    data = b"".join(jpeg.tobytes() for jpeg in jpegs)
    Path(name).write_bytes(data)
    for source in name, "/dev/stdin":
        copy(source, "out.mp4", "--rate", 10, input=data)
        assert (frame_count("out.mp4"), length("out.mp4")) == (30, pytest.approx(3))


def test_images_on_a_pipe_are_read_as_their_files_are():
    images = [noise("rgba16", (16, 12), seed) for seed in range(3)]
    data = b"".join(cv2.imencode(".png", image[..., [2, 1, 0, 3]])[1].tobytes() for image in images)
    copy("/dev/stdin", "%d.npy", input=data)
    for index, image in enumerate(images):
        assert_same(np.load(f"{index}.npy"), image)


@pytest.mark.parametrize(
    ("ending", "offset"), [("ts", 0), ("ts", 5), ("ts", 3000), ("mpg", 0), ("mpg", 100)]
)
def test_times_that_start_again_or_jump_are_mended(ending, offset):
    first = make_video(f"a.{ending}", "-s", "32x32", frames=50)
    second = make_video(f"b.{ending}", "-s", "32x32", "-output_ts_offset", offset, frames=50)
    Path(f"joined.{ending}").write_bytes(first.read_bytes() + second.read_bytes())
    copy(f"joined.{ending}", "out.mp4", "--out", "output=a.jsonl")
    assert [line["time"] for line in lines("a.jsonl")] == pytest.approx(np.arange(100) / 25)
    assert length("out.mp4") == pytest.approx(4)


@pytest.mark.parametrize("ending", ["mp4", "avi", "gif"])
def test_a_picture_that_is_held_keeps_its_length(ending):
    make_video("in.mkv", "-vf", "setpts=PTS+gte(N\\,6)*3/TB", "-fps_mode", "passthrough")
    copy("in.mkv", f"out.{ending}")
    assert length(f"out.{ending}") == pytest.approx(3.48, abs=0.005)


@pytest.mark.parametrize("order", ["tff", "bff"])
def test_interlacing_is_undone(order):
    """An edge that moves four pixels between fields makes a comb."""
    # FFmpeg 7.1 sometimes crashes in coding interlaced MPEG-2 of 48 rows, so this has 64.
    edge = "color=size=96x64:rate=50:duration=0.4,geq=lum='16+219*lt(X,4*N+8)':cb=128:cr=128"
    woven = "-vf", f"interlace=scan={order}:lowpass=0", "-flags", "+ilme+ildct"
    ffmpeg("-f", "lavfi", "-i", edge, *woven, "-q:v", 1, "-c:v", "mpeg2video", "in.ts")
    copy("in.ts", "out.mp4")

    def comb(path):
        return abs(np.diff(shown(path, (96, 64))[..., 0].astype(int), axis=1)).mean()

    assert comb("in.ts") > 8 and comb("out.mp4") < 1
    stream = probe("out.mp4")
    assert (stream["field_order"], stream["nb_read_frames"]) == ("progressive", "10")
    assert length("out.mp4") == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("words", "aspect"),
    [
        (["Invert"], "32:27"),
        (["Resize", "--set", "size=[36,24]"], "32:27"),
        (["Resize", "--set", "size=[96,54]"], "1:1"),
        (["Crop", "--set", "size=[32,32]"], "32:27"),
        (["RotateStep"], "27:32"),
        (["Invert", "--aspect", "4:3"], "8:9"),
    ],
)
def test_pixels_keep_their_shape(words, aspect):
    make_video("in.mp4", "-vf", "scale=72:48,setsar=32/27", frames=2)
    command("run", *words, "--in", "input=in.mp4", "--out", "output=out.mp4")
    assert probe("out.mp4")["sample_aspect_ratio"] == aspect


def test_the_shape_of_pixels_in_other_formats():
    make_video("in.mp4", "-vf", "scale=72:48,setsar=32/27", frames=2)
    stating, square = ["mkv", "webm", "avi", "ts", "mpg", "y4m"], ["gif", "wmv"]
    outputs = [f"--out=output=a.{ending}" for ending in stating + square]
    assert "scaled to 85x48" in copy("in.mp4", "a.mov", *outputs).stderr
    for ending in *stating, "mov":
        across, down = map(int, probe(f"a.{ending}")["display_aspect_ratio"].split(":"))
        assert across / down == pytest.approx(16 / 9, abs=0.01), ending
    assert {probe(f"a.{ending}")["width"] for ending in square} == {85}
    turn("in.mp4", 1, "turned.mp4")
    copy("turned.mp4", "upright.mp4")
    assert probe("upright.mp4")["display_aspect_ratio"] == "9:16"
