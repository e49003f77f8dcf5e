"""Images, videos and streams through FFmpeg."""

import functools
import http.server
import json
import os
import pty
import signal
import subprocess
import threading
import time

import cv2
import numpy as np
import pytest

from support import (
    BUILD,
    ROOT,
    VIDEO,
    assert_close,
    assert_same,
    chain,
    command,
    data_file,
    execute,
    needs_ffmpeg,
    noise,
    read_image,
)  # fmt: skip

pytestmark = needs_ffmpeg


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "same.json").write_text(json.dumps(chain()))

    def run(source, destination="out.npy", *words, **options):
        words = "--in", f"image={source}", "--out", f"output={destination}", *words
        done = command("run", "same.json", *words, cwd=tmp_path, **options)
        return np.load(tmp_path / "out.npy") if destination == "out.npy" and not options else done

    return run


def ffmpeg(*words):
    return execute("ffmpeg", "-v", "error", "-y", *words, input=b"").stdout


def probe(path):
    words = "-v", "error", "-count_frames", "-show_streams", "-of", "json"
    return json.loads(execute("ffprobe", *words, path).stdout)["streams"][0]


def make_video(path, *words, rate="25"):
    ffmpeg(
        "-f", "lavfi", "-i", f"smptebars=size=160x120:rate={rate}", "-frames:v", "12", *words, path
    )
    return path


def test_chroma_key_writes_every_frame_at_the_sources_rate(tmp_path):
    words = "--in", f"image={data_file(VIDEO)}", "--out", "output=out.mp4"
    command("run", ROOT / "examples/chroma-key.json", *words, cwd=tmp_path)
    stream = probe(tmp_path / "out.mp4")
    assert (stream["nb_read_frames"], stream["avg_frame_rate"], stream["width"]) == (
        "1394",
        "10/1",
        768,
    )


@pytest.mark.parametrize("format", ["r8", "r16", "rgba8", "rgba16"])
def test_png_keeps_every_bit(copy, tmp_path, format):
    image = noise(format, (61, 60))
    np.save(tmp_path / "in.npy", image)
    copy("in.npy", "a b=%é:.png")
    assert_same(read_image(tmp_path / "a b=%é:.png"), image)
    assert_same(copy("a b=%é:.png"), np.atleast_3d(image))


def test_other_image_formats(copy, tmp_path):
    image = cv2.resize(noise("rgba32f", (3, 3)), (61, 60))
    image[..., 3] = 1
    np.save(tmp_path / "floats.npy", image * 3)
    copy("floats.npy", "a.exr")
    assert_same(copy("a.exr"), image * 3)
    levels = np.rint(image * 255).astype(np.uint8)
    np.save(tmp_path / "levels.npy", levels)
    for ending, loss in ("tiff", 0), ("bmp", 0), ("JPG", 6):
        copy("levels.npy", f"a.{ending}")
        assert_close(copy(f"a.{ending}"), levels, loss)


@pytest.mark.parametrize("tag", range(9))
def test_exif_orientation(copy, tag):
    path = data_file(f"exif-orientation/Landscape_{tag}.jpg")
    upright = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGBA)
    assert abs(copy(path).astype(int) - upright).mean() < 1


def test_a_rotated_video_is_upright(copy, tmp_path):
    make_video(tmp_path / "flat.mp4")
    ffmpeg(
        "-i", tmp_path / "flat.mp4", "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "a.mp4"
    )
    assert_same(copy("a.mp4"), np.rot90(copy("flat.mp4")))


@pytest.mark.parametrize(
    ("matrix", "range_", "pixels"),
    [("bt709", "tv", "yuv420p"), ("smpte170m", "pc", "yuv420p"), ("bt709", "tv", "yuv422p10le")],
)
def test_video_colours(copy, tmp_path, matrix, range_, pixels):
    scale = f"format=rgb24,scale=out_color_matrix={matrix}:out_range={range_},format={pixels}"
    words = "-f", "lavfi", "-i", "color=0xC85028:size=32x32,format=rgb24", "-frames:v", "1"
    ffmpeg(
        *words,
        "-vf",
        scale,
        "-colorspace",
        matrix,
        "-color_range",
        range_,
        "-c:v",
        "ffv1",
        tmp_path / "a.mkv",
    )
    image = copy("a.mkv")
    assert abs(image[16, 16, :3] / np.iinfo(image.dtype).max * 255 - [200, 80, 40]).max() < 2.5


@pytest.mark.parametrize("ending", ["mp4", "mkv", "webm", "avi"])
def test_a_fractional_rate_is_kept(copy, tmp_path, ending):
    copy(make_video(tmp_path / "in.mp4", rate="30000/1001"), f"out.{ending}")
    stream = probe(tmp_path / f"out.{ending}")
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("12", "30000/1001")
    assert abs(copy(f"out.{ending}").astype(int) - copy("in.mp4")).mean() < 3


def test_sequences(copy, tmp_path):
    for index in range(3):
        cv2.imwrite(str(tmp_path / f"in{index + 17:04}.png"), noise("r8", (61, 61), index))
    copy("in%04d.png", "out%d.png")
    assert_same(read_image(tmp_path / "out2.png"), noise("r8", (61, 61), 2))
    copy("in%04d.png", "odd.mp4", "--rate", "12")
    stream = probe(tmp_path / "odd.mp4")
    assert (stream["width"], stream["nb_read_frames"], stream["avg_frame_rate"]) == (
        61,
        "3",
        "12/1",
    )


def test_a_still_repeats_beside_a_video(tmp_path):
    make_video(tmp_path / "a.mp4")
    cv2.imwrite(str(tmp_path / "mask.png"), noise("r8", (160, 120)) // 128)
    words = "--in", "mask=mask.png", "--in", "input=a.mp4", "--stats", "-"
    stats = json.loads(command("run", "CopyMasked", *words, cwd=tmp_path).stdout)
    assert (stats["frames"], stats["uploads"], stats["downloads"]) == (12, 13, 0)


def test_a_stream_url(copy, tmp_path):
    make_video(tmp_path / "a.mkv")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        copy(f"http://127.0.0.1:{server.server_port}/a.mkv", "url.npy", env={"no_proxy": "*"})
        server.shutdown()
    assert_same(np.load(tmp_path / "url.npy"), copy("a.mkv"))


def test_a_live_stream_that_stops_is_reported_and_comes_back(tmp_path):
    """Each connection gets 12 frames and is dropped; the second has another size and format."""
    parts = [
        make_video(tmp_path / "a.ts").read_bytes(),
        make_video(tmp_path / "b.ts", "-s", "96x64", "-pix_fmt", "yuv422p").read_bytes(),
    ]

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(parts.pop(0) if len(parts) > 1 else parts[0])

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        words = "--in", f"input=http://127.0.0.1:{server.server_port}/live", "--frames", "16"
        done = command(
            "run",
            "FrameDelay",
            *words,
            "--out",
            "output=a.npy",
            cwd=tmp_path,
            env={"no_proxy": "*"},
        )
        server.shutdown()
    assert "was lost" in done.stderr and "is back" in done.stderr
    assert np.load(tmp_path / "a.npy").shape == (64, 96, 4)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("camera:987", "camera:987: No such file"),
        ("no.png", "No such file"),
        ("same.json.png", "damaged"),
    ],
)
def test_a_source_that_cannot_be_read(copy, tmp_path, source, message):
    (tmp_path / "same.json.png").write_text("not a picture")
    (tmp_path / "out.mp4").write_text("precious")
    assert message in copy(source, "out.mp4", status=2).stderr
    assert (tmp_path / "out.mp4").read_text() == "precious"
    assert not list(tmp_path.glob(".*"))


def test_progress_on_a_terminal_and_a_playable_video_after_ctrl_c(tmp_path):
    terminal, other_end = pty.openpty()
    words = "run", "TestScene", "--set", "size=64", "--frames", "9999999", "--out", "output=a.mp4"
    with subprocess.Popen(
        [BUILD / "bin/pinhole", *words], cwd=tmp_path, stderr=other_end
    ) as process:
        os.close(other_end)
        assert b"frame 1 of 9999999" in os.read(terminal, 1000)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    os.close(terminal)
    assert int(probe(tmp_path / "a.mp4")["nb_read_frames"]) > 0
