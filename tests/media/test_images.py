"""Still images, as other programs write them, through the command."""

import resource
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from media_support import copy, copy_words, decode, ffmpeg
from support import (
    BUILD,
    assert_close,
    assert_same,
    command,
    data_file,
    execute,
    needs_ffmpeg,
    noise,
    read_image,
)

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]


def smooth(format="rgba8"):
    image = cv2.resize(noise(format, (3, 3)), (61, 60))
    image[..., 3] = 1 if format == "rgba32f" else np.iinfo(image.dtype).max
    return image


def save(path, image, *options):
    assert cv2.imwrite(path, image[..., 2::-1] if image.ndim == 3 else image, options)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_file(width, height, depth, color_type, rows, extra=b""):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0))
    data = png_chunk(b"IDAT", zlib.compress(rows))
    return b"\x89PNG\r\n\x1a\n" + header + extra + data + png_chunk(b"IEND", b"")


def expected_png(path):
    """OpenCV's pixels, and the transparent level of a grey image, which it ignores."""
    image, data = read_image(path), path.read_bytes()
    if image.ndim == 3 or b"tRNS" not in data:
        return np.atleast_3d(image)
    top = np.iinfo(image.dtype).max
    (level,) = struct.unpack_from(">H", data, data.index(b"tRNS") + 4)
    alpha = np.where(image == level * top // (2 ** data[24] - 1), 0, top).astype(image.dtype)
    return np.dstack([image, image, image, alpha])


def test_all_of_pngsuite():
    """As one sequence, so the format changes with almost every frame too."""
    paths = sorted(data_file("pngsuite").glob("*.png"))
    for index, path in enumerate(paths):
        Path(f"{index}.png").symlink_to(path.resolve())
    copy("%d.png", "%d.npy")
    wrong = [
        path.name
        for index, path in enumerate(paths)
        if not np.array_equal(np.load(f"{index}.npy"), expected_png(path))
    ]
    assert len(paths) > 150 and not wrong


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_the_transparent_level_of_a_shallow_grey_png(depth):
    Path("a.png").write_bytes(
        png_file(8 // depth, 1, depth, 0, b"\0\x1b", png_chunk(b"tRNS", b"\0\1"))
    )
    image = decode("a.png")
    assert_same(image, expected_png(Path("a.png")))
    assert set(image[0, :, 3]) == {0, 255}


@pytest.mark.parametrize("format", ["r8", "r16", "rgba8", "rgba16"])
@pytest.mark.parametrize("ending", ["png", "tiff"])
def test_every_bit_is_kept(format, ending):
    image = noise(format, (61, 60))
    np.save("in.npy", image)
    copy("in.npy", f"a.{ending}")
    if ending == "png":
        assert_same(read_image("a.png"), image)
    assert_same(decode(f"a.{ending}"), np.atleast_3d(image))


def test_sizes_on_both_sides_of_an_alignment():
    images = [noise("rgba8", (width, height)) for width in (60, 61) for height in (60, 61)]
    for index, image in enumerate(images):
        np.save(f"in{index}.npy", image)
    copy("in%d.npy", "%d.png")
    copy("%d.png", "out%d.npy")
    for index, image in enumerate(images):
        assert_same(read_image(f"{index}.png"), image)
        assert_same(np.load(f"out{index}.npy"), image)


def test_a_crop_is_exported_with_its_own_stride():
    ramp = np.arange(128, dtype="u1").reshape(8, 16)
    save("in.png", ramp)
    words = "--set", "position=[1,1]", "--set", "size=[5,3]", "--out", "output=-"
    done = command(
        "run", "Crop", "--in", "input=in.png", "--out", "output=a.png", *words, input=b""
    )
    assert_same(read_image("a.png"), ramp[1:4, 1:6])
    assert done.stdout == ramp[1:4, 1:6].tobytes()


def test_16_bits_survive_a_resize():
    save("in.png", np.full((17, 33), 60000, "u2"))
    command("run", "Resize", "--in", "input=in.png", "--set", "scale=2", "--out", "output=a.png")
    assert_same(read_image("a.png"), np.full((34, 66), 60000, "u2"))


@pytest.mark.parametrize(("ending", "loss"), [("bmp", 0), ("ppm", 0), ("JPG", 6), ("webp", 12)])
def test_other_formats_are_written(ending, loss):
    np.save("in.npy", smooth())
    copy("in.npy", f"a.{ending}")
    assert_close(read_image(f"a.{ending}"), smooth(), loss)
    assert_close(decode(f"a.{ending}"), smooth(), loss)


@pytest.mark.parametrize("compression", [1, 5, 8], ids=["plain", "lzw", "deflate"])
def test_16_bit_tiff(compression):
    color = noise("rgba16", (61, 60)) | np.uint16([0, 0, 0, 65535])
    for image in noise("r16", (61, 60)), color:
        save("a.tif", image, cv2.IMWRITE_TIFF_COMPRESSION, compression)
        assert_same(decode("a.tif"), np.atleast_3d(image))


def test_a_tiff_of_floats_or_signed_numbers_keeps_its_values():
    signed = noise("r16", (61, 60)).view("i2")
    images = noise("r32f", (61, 60)) * 9 - 4, smooth("rgba32f"), signed
    for index, image in enumerate(images):
        save(f"{index}.tif", image, cv2.IMWRITE_TIFF_COMPRESSION, 1)
    copy("%d.tif", "%d.npy")
    for index, image in enumerate([*images[:2], signed.astype("i4")]):
        assert_same(np.load(f"{index}.npy"), np.atleast_3d(image))


def test_exr_keeps_values_past_0_and_1():
    image = smooth("rgba32f") * np.float32([300, -2, 1, 1])
    np.save("in.npy", image)
    copy("in.npy", "a.exr")
    assert_same(decode("a.exr"), image)
    halves = image.astype("f2").astype("f4")
    planes = halves.transpose(2, 0, 1)[[1, 2, 0]].tobytes()
    words = "-f", "rawvideo", "-pix_fmt", "gbrpf32le", "-s", "61x60", "-i", "-"
    ffmpeg(*words, "-format", "half", "-compression", "zip16", "b.exr", input=planes)
    assert_same(decode("b.exr"), halves)


def test_every_exif_orientation():
    paths = sorted(data_file("exif-orientation").glob("*.jpg"))
    for index, path in enumerate(paths):
        Path(f"{index}.jpg").symlink_to(path.resolve())
    copy("%d.jpg", "%d.npy")
    assert_same(decode("6.jpg"), np.load("6.npy"))
    assert len(paths) == 9
    for index, path in enumerate(paths):
        upright = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGBA)
        assert cv2.absdiff(np.load(f"{index}.npy"), upright).mean() < 1, path.name


@pytest.mark.parametrize("sampling", [0x111111, 0x211111, 0x221111])
def test_progressive_jpeg(sampling):
    options = cv2.IMWRITE_JPEG_PROGRESSIVE, 1, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling
    save("a.jpg", smooth(), *options)
    assert b"\xff\xc2" in Path("a.jpg").read_bytes()
    assert abs(decode("a.jpg").astype(int) - read_image("a.jpg")).mean() < 1.5


def four_channel_jpeg(levels, transform):
    """One flat block, marked as Adobe's programs mark CMYK (0) and YCCK (2)."""

    def segment(marker, data):
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + bytes(data)

    bits = ""
    for level in np.array(levels) - 128:
        size = int(abs(level)).bit_length()
        bits += f"{size:04b}{level if level > 0 else level + 2**size - 1:0{size}b}0"
    bits += "1" * (-len(bits) % 8)
    channels = range(1, 5)
    return b"".join([
        b"\xff\xd8",
        segment(0xEE, [*b"Adobe", 0, 100, 0, 0, 0, 0, transform]),
        segment(0xDB, [0] + [8] * 64),
        segment(0xC0, [8, 0, 8, 0, 8, 4] + [byte for c in channels for byte in (c, 0x11, 0)]),
        segment(0xC4, [0x00, 0, 0, 0, 12] + [0] * 12 + list(range(12))),
        segment(0xC4, [0x10, 1] + [0] * 16),
        segment(0xDA, [4] + [byte for c in channels for byte in (c, 0)] + [0, 63, 0]),
        int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\x00"),
        b"\xff\xd9",
    ])  # fmt: skip


@pytest.mark.parametrize("transform", [0, 2], ids=["cmyk", "ycck"])
def test_cmyk_jpeg(transform):
    Path("a.jpg").write_bytes(four_channel_jpeg([140, 90, 170, 200], transform))
    assert_close(decode("a.jpg"), cv2.cvtColor(cv2.imread("a.jpg"), cv2.COLOR_BGR2RGBA), 2)


def test_a_wrong_ending_does_not_matter():
    save("a.png", smooth())
    for name in "b.jpg", "b.mp4", "b":
        Path(name).write_bytes(Path("a.png").read_bytes())
        assert_same(decode(name), smooth())


@pytest.mark.parametrize("ending", ["png", "jpg", "tif", "bmp", "webp"])
@pytest.mark.parametrize("kept", [0, 0.6])
def test_an_image_that_is_cut_short_is_refused(ending, kept):
    save(f"a.{ending}", noise("rgba8", (61, 60)))
    data = Path(f"a.{ending}").read_bytes()
    Path(f"a.{ending}").write_bytes(data[: int(len(data) * kept)])
    assert "damaged" in copy(f"a.{ending}", "a.npy", status=2).stderr


def huge_jpeg(width, height):
    data = cv2.imencode(".jpg", noise("r8", (8, 8)))[1].tobytes()
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :] + bytes(2 << 20)


HUGE = {
    "png": lambda width, height: png_file(width, height, 16, 6, bytes(1000)),
    "jpg": huge_jpeg,
    "ppm": lambda width, height: b"P6 %d %d 65535\n" % (width, height) + bytes(1000),
    "y4m": lambda width, height: b"YUV4MPEG2 W%d H%d F25:1 C444\nFRAME\n" % (width, height),
}


@pytest.mark.parametrize("ending", HUGE)
@pytest.mark.parametrize("size", [(60000, 60000), (16000, 16000), (32769, 6000)])
def test_a_size_past_the_limit_is_refused_under_a_cap_on_memory(ending, size):
    Path(f"a.{ending}").write_bytes(HUGE[ending](*size))
    done = execute(
        BUILD / "bin/pinhole",
        *copy_words(f"a.{ending}", "a.npy"),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (150 << 20, 150 << 20)),
    )
    assert f"{size[0]}x{size[1]} is past the limit" in done.stderr
