"""Every kind of video that the command writes, as FFmpeg's own command reads it."""

import re
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest

from media_support import (
    EXACTLY,
    copy,
    decibels,
    decode,
    ffmpeg,
    has_encoder,
    length,
    make_video,
    probe,
    shown,
)
from support import ROOT, command, data_file, from_unit, needs_ffmpeg, noise, read_image, to_unit

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

# Each row of the manual's table: its endings, and its codecs with the default first.
ROWS = [
    (re.findall(r"`\.(\w+)`", endings), re.findall(r"`([\w-]+)`", codecs))
    for endings, codecs in re.findall(
        r"^\| (`\..*?) \| (`.*?) \|", (ROOT / "docs/video.md").read_text(), re.MULTILINE
    )
]
ENCODERS = {"hevc": "libx265", "av1": "libaom-av1", "theora": "libtheora", "hap": "hap"}
CODECS = sorted({codec for _, codecs in ROWS for codec in codecs})
WITH_ALPHA = {"prores", "hap", "qtrle", "png", "ffv1", "vp9", "vp8", "gif", "apng"}
LOSSLESS = {"qtrle", "png", "ffv1", "apng"}
DEEP = {"h264", "hevc", "av1", "vp9", "prores", "png", "ffv1"}
ALPHA_DECODERS = {"vp9": "libvpx-vp9", "vp8": "libvpx"}
PIXELS = [(layout, dtype) for layout in ("grey", "color", "alpha") for dtype in ("u1", "u2", "f4")]


def needs(codec):
    if codec in ENCODERS and not has_encoder(ENCODERS[codec]):
        pytest.skip(f"needs {ENCODERS[codec]}")


def endings_for(codec, every=False):
    return [
        e for endings, codecs in ROWS if codec in codecs for e in endings[: None if every else 1]
    ]


def picture(layout, dtype, shade=0):
    """Smooth, and as 0..1 RGBA too. With alpha, it is opaque, then half clear, then clear."""
    y, x = np.mgrid[:64, :96] / 96
    rgba = np.dstack([0.2 + 0.6 * x + shade, 0.8 - 0.7 * y, 0.3 + 0.3 * (x + y), np.ones_like(x)])
    if layout == "alpha":
        rgba[..., 3] = np.repeat([1, 0.6, 0], 32)
    if layout == "grey":
        rgba[..., 1:3] = rgba[..., :1]
    stored = from_unit(rgba, dtype)
    return stored[..., 0] if layout == "grey" else stored, to_unit(stored)


def write(source, codec, names, *words):
    copy(source, names[0], *(f"--out=output={n}" for n in names[1:]), "--codec", codec, *words)


def read_all(names, size, decoder=None):
    """The frames of each, in RGBA of 0..255."""
    words = [
        word for name in names for word in (*(("-c:v", decoder) if decoder else ()), "-i", name)
    ]
    for index, name in enumerate(names):
        words += "-map", index, *EXACTLY, "-f", "rawvideo", "-pix_fmt", "rgba", f"{name}.raw"
    ffmpeg(*words)
    return [np.fromfile(f"{name}.raw", "u1").reshape(-1, size[1], size[0], 4) for name in names]


def test_the_manual_names_the_formats():
    assert len(ROWS) >= 15 and len(CODECS) >= 18


@pytest.mark.parametrize("codec", CODECS)
def test_every_kind_of_pixel_in_every_container(codec):
    """The nine kinds are the frames of one sequence, and alpha is laid over black."""
    needs(codec)
    pictures = [picture(*kind, index % 2 / 10) for index, kind in enumerate(reversed(PIXELS))]
    for index, (stored, _) in enumerate(pictures):
        np.save(f"{index}.npy", stored)
    expected = np.array([rgba for _, rgba in pictures])
    if codec == "gif":
        expected[..., 3] = expected[..., 3] > 0.5
    elif codec != "apng":
        expected[..., :3] *= expected[..., 3:]
        expected[..., 3] = 1
    names = [f"a.{ending}" for ending in endings_for(codec, every=True)]
    write("%d.npy", codec, names, "--rate", 25)
    for name, frames in zip(names, read_all(names, (96, 64)), strict=True):
        assert len(frames) == len(pictures), name
        for frame, wanted in zip(frames, expected, strict=True):
            seen = wanted[..., 3] > 0
            assert abs(frame[..., 3] - wanted[..., 3] * 255).max() <= 1, name
            assert decibels(frame[seen, :3], wanted[seen, :3] * 255) > 34, name


@pytest.mark.parametrize("codec", CODECS)
def test_depth_and_alpha_are_kept_where_the_codec_has_them(codec):
    """The first frame decides how a video is stored."""
    needs(codec)
    ending = endings_for(codec)[0]
    ending = "webm" if codec in ALPHA_DECODERS else ending
    for layout, dtype in ("grey", "u1"), ("color", "u2"), ("alpha", "f4"):
        stored, rgba = picture(layout, dtype)
        np.save("in.npy", stored)
        name = f"{layout}-{dtype}.{ending}"
        words = "--codec", codec, "--frames", 2, *["--alpha"] * (layout == "alpha")
        if layout == "alpha" and codec not in WITH_ALPHA:
            assert f"{codec} has no alpha" in copy("in.npy", name, *words, status=2).stderr
            continue
        copy("in.npy", name, *words)
        (frames,) = read_all([name], (96, 64), ALPHA_DECODERS.get(codec))
        rgba[..., 3] = rgba[..., 3] > 0.5 if codec == "gif" else rgba[..., 3]
        seen = rgba[..., 3] > 0
        least = 50 if codec in LOSSLESS else 34
        assert decibels(frames[-1][seen, :3], rgba[seen, :3] * 255) > least, name
        assert decibels(frames[-1, ..., 3], rgba[..., 3] * 255) > 40, name
        if layout == "alpha":
            assert decibels(to_unit(decode(name))[..., 3] * 255, rgba[..., 3] * 255) > 40
        elif dtype != "u1":
            assert bool(re.search("10|16|48|64", probe(name)["pix_fmt"])) == (codec in DEEP)


@pytest.mark.parametrize(("codec", "ending"), [("ffv1", "mkv"), ("png", "mov")])
def test_a_lossless_codec_keeps_every_bit(codec, ending):
    for format in "r8", "r16", "rgba8", "rgba16":
        np.save("in.npy", image := np.atleast_3d(noise(format, (33, 17))))
        copy("in.npy", f"a.{ending}", "--codec", codec, "--alpha", "--frames", 1)
        assert np.array_equal(decode(f"a.{ending}"), image)


@pytest.mark.parametrize("codec", sorted(set(CODECS) - LOSSLESS - {"h264-8bit"}))
def test_a_photo_comes_back(codec):
    """The cat's size is odd, which only HAP cannot hold."""
    needs(codec)
    for photo in ["astronaut"] if codec == "hap" else ["coffee", "chelsea"]:
        path = data_file(f"photos/{photo}.png")
        image = read_image(path)
        name = f"a.{endings_for(codec)[0]}"
        copy(path, name, "--codec", codec, "--frames", 1)
        ((frame,),) = read_all([name], image.shape[1::-1])
        assert decibels(frame[..., :3], image[..., :3]) >= (34 if codec == "gif" else 36), photo


@pytest.mark.parametrize("width", [128, 127])
def test_black_lettering_on_white_stays_clean(width):
    page = np.full((32, width), 255, "u1")
    cv2.putText(page, "Sharp", (2, 25), cv2.FONT_HERSHEY_SIMPLEX, 1, 0, 4)
    np.save("in.npy", page)
    names = ["a.wmv", "a.mpg", "a.mp4", "a.mjpeg"]
    copy("in.npy", names[0], *(f"--out=output={name}" for name in names[1:]), "--frames", 1)
    for name, (frame,) in zip(names, read_all(names, (width, 32)), strict=True):
        assert decibels(frame[..., 0], page) >= 36, name


@pytest.mark.parametrize("ending", ["mp4", "webm", "mpg", "jpg"])
def test_quality_trades_size_for_likeness(ending):
    np.save("in.npy", cv2.resize(noise("rgba8", (32, 32)) | np.uint8([0, 0, 0, 255]), (256, 256)))
    sizes = []
    for quality in 1, 60, 100:
        copy("in.npy", f"a.{ending}", "--quality", quality, "--frames", 1)
        sizes.append(Path(f"a.{ending}").stat().st_size)
    assert sizes[0] < sizes[1] < sizes[2]


def test_a_deep_result_of_an_ordinary_source_is_h264_that_any_player_shows():
    make_video("in.mp4", frames=2)
    words = "--set", "format=rgba16", "--in", "input=in.mp4", "--out", "output=a.mp4"
    command("run", "ConvertFormat", *words)
    assert probe("a.mp4")["pix_fmt"] == "yuv420p"


def test_a_green_screen_that_was_keyed_out_is_black():
    np.save("in.npy", np.tile(np.uint8([0, 255, 0, 255]), (16, 16, 1)))
    command("run", "ChromaKey", "--in", "input=in.npy", "--out", "output=a.mp4", "--frames", 1)
    assert shown("a.mp4", (16, 16))[..., :3].max() <= 2


@pytest.mark.parametrize("rate", ["60", "60000/1001", "30", "120"])
def test_a_gif_keeps_its_length_at_a_speed_that_browsers_keep_to(rate):
    ffmpeg("-f", "lavfi", "-i", f"testsrc=size=32x32:rate={rate}:duration=1", "in.mp4")
    copy("in.mp4", "a.gif")
    blocks = re.findall(rb"\x21\xf9\x04.(..).\x00\x2c", Path("a.gif").read_bytes(), re.DOTALL)
    delays = [int.from_bytes(block, "little") for block in blocks]
    assert sum(delays) == 100 and min(delays) >= 2


def test_a_gif_shows_nothing_of_its_last_frame_where_it_is_clear():
    frames = np.full((4, 16, 16, 4), 255, "u1")
    frames[1, :, :8, 3] = frames[3, :, 8:, 3] = 0
    np.save("in.npy", frames)
    copy("in.npy", "a.gif")
    assert np.array_equal(shown("a.gif", (16, 16))[..., 3], frames[..., 3])
    copy("a.gif", "%d.npy")
    assert np.array_equal([np.load(f"{i}.npy")[..., 3] for i in range(4)], frames[..., 3])


def test_a_rate_that_a_codec_lacks_keeps_the_length():
    copy(make_video("in.mp4", rate="7.3", frames=22), "a.mpg")
    stream = probe("a.mpg")
    assert float(int(stream["nb_read_frames"]) / Fraction(stream["r_frame_rate"])) == pytest.approx(
        length("in.mp4"), abs=0.1
    )


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("a.mp3", [], "its ending names no format"),
        ("a.mp4", ["--alpha"], "h264 has no alpha"),
        ("a.jpg", ["--alpha"], "has no alpha"),
        ("a.ivf", ["--alpha"], "vp9 has no alpha"),
        ("a.webm", ["--codec", "h264"], "cannot hold --codec h264; it takes vp9"),
        ("a.mp4", ["--codec", "h264 h264-8bit"], "cannot hold --codec"),
        ("a.png", ["--codec", "h264"], "--codec is for a video"),
        ("a.mp4", ["--quality", "101"], "from 1 to 100"),
        ("a.mp4", ["--aspect", "16:0"], "such as 16:9"),
        ("a.mp4", ["--color-space", "srgb"], "needs bt601"),
        ("a.mp4", ["--color-space", "other=bt709"], "which no --in feeds"),
    ],
)
def test_what_cannot_be_written_is_refused_by_name(name, words, message):
    np.save("in.npy", noise("rgba8", (16, 12)))
    assert message in copy("in.npy", name, *words, status=2).stderr
    assert sorted(map(str, Path().iterdir())) == ["in.npy", "same.json"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.webm", ["-c:v", "libvpx-vp9", "-pix_fmt", "yuva420p"]),
        ("a.mkv", ["-c:v", "libvpx", "-pix_fmt", "yuva420p", "-auto-alt-ref", 0]),
        ("a.mov", ["-c:v", "prores_ks", "-pix_fmt", "yuva444p10"]),
        ("a.mov", ["-c:v", "hap", "-format", "hap_alpha"]),
        ("a.mov", ["-c:v", "qtrle"]),
        ("a.mov", ["-c:v", "png", "-pix_fmt", "ya8"]),
        ("a.mkv", ["-c:v", "ffv1", "-pix_fmt", "yuva420p"]),
        ("a.mkv", ["-c:v", "ffv1", "-pix_fmt", "yuva422p10"]),
        ("a.avi", ["-c:v", "utvideo", "-pix_fmt", "gbrap"]),
    ],
)
def test_alpha_is_read(name, words):
    needs(words[1])
    image = np.full((32, 32, 4), [120, 120, 120, 255], "u1")
    image[:, 16:, 3] = 0
    raw = "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "32x32", "-i", "-"
    ffmpeg(*raw, *words, name, input=image.tobytes())
    read = to_unit(decode(name)) * 255
    assert abs(read[:, :14] - image[:, :14]).max() < 5 and read[:, 18:, 3].max() < 2
