"""Every still format that is written, checked by another program and read back."""

import contextlib
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from media_support import copy, decode, ffmpeg, probe
from support import (
    assert_close,
    assert_same,
    data_file,
    from_unit,
    needs_ffmpeg,
    noise,
    read_image,
    to_unit,
)

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

WIDTH, HEIGHT = 67, 35


def as_rgba(image):
    """Intensities, in four channels."""
    image = np.atleast_3d(to_unit(image))
    color = image[..., :3] if image.shape[2] > 2 else image[..., [0, 0, 0]]
    return np.dstack([color, image[..., 3] if image.shape[2] == 4 else np.ones(image.shape[:2])])


def by_pillow(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def by_opencv(path):
    return read_image(path)


def by_opencv_in_file_order(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def by_ffmpeg(path):
    stream = probe(path)
    layout = stream["pix_fmt"]
    is_grey, has_alpha = layout.startswith("gray"), layout.startswith("gbrap")
    if "f32" in layout:
        planes = np.frombuffer(ffmpeg("-i", path, "-f", "rawvideo", "-"), "f4")
        image = planes.reshape(-1, HEIGHT, WIDTH).transpose(1, 2, 0)
        return image if is_grey else image[..., [2, 0, 1, 3][: 3 + has_alpha]]
    is_deep = any(bits in layout for bits in ("16", "48", "64"))
    wanted = [["rgba", "gray"], ["rgba64le", "gray16le"]][is_deep][is_grey]
    pixels = ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", wanted, "-")
    return np.frombuffer(pixels, "u2" if is_deep else "u1").reshape(HEIGHT, WIDTH, -1)


def by_ffmpeg_from_heic(path):
    """Old FFmpeg knows no HEIF, so it gets each image as a bare HEVC stream."""
    data = Path(path).read_bytes()

    def units(at, size_bytes):
        size = int.from_bytes(data[at : at + size_bytes])
        return b"\0\0\1" + data[at + size_bytes :][:size], at + size_bytes + size

    headers, planes = data.split(b"mdat")[0], []
    at_picture = len(headers) + 4
    for at in (i + 27 for i in range(len(headers)) if headers[i : i + 4] == b"hvcC"):
        stream = b""
        for _ in range(3):
            unit, at = units(at + 3, 2)
            stream += unit
        unit, at_picture = units(at_picture, 4)
        Path("a.hevc").write_bytes(stream + unit)
        layout = "gray16le" if planes else "gbrp16le"
        words = f"scale=in_range=pc:in_color_matrix=bt601,format={layout},crop={WIDTH}:{HEIGHT}:0:0"
        pixels = ffmpeg("-i", "a.hevc", "-vf", words, "-f", "rawvideo", "-")
        planes += list(np.frombuffer(pixels, "u2").reshape(-1, HEIGHT, WIDTH))
    return np.dstack([planes[2], *planes[:2], *planes[3:]])


def by_numpy_from_phm(path):
    halves = np.frombuffer(Path(path).read_bytes().split(b"\n", 3)[3], "<f2")
    return halves.reshape(HEIGHT, WIDTH, 3)[::-1]


def by_opencv_from_avif(path):
    image = read_image(path)
    if image.dtype == np.uint8:
        return image
    has_alpha = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).shape[2] == 4
    return np.float32(image[..., : 3 + has_alpha] / 4095)


# An ending's reader, the depths that it has, whether it has alpha, and its largest error.
FORMATS = {
    "png": (by_opencv, "u1 u2", True, 0),
    "jpg": (by_pillow, "u1", False, 0.02),
    "tif": (tifffile.imread, "u1 u2 f4", True, 0),
    "webp": (by_pillow, "u1", True, 0),
    "avif": (by_opencv_from_avif, "u1 u2", True, 0.02),
    "heic": (by_ffmpeg_from_heic, "u1 u2", True, 0.025),
    "exr": (by_ffmpeg, "f4", True, 0),
    "jxl": (by_ffmpeg, "u1 u2", True, 0),
    "jp2": (by_opencv, "u1 u2", True, 0),
    "j2k": (by_opencv, "u1 u2", True, 0),
    "dpx": (by_ffmpeg, "u1 u2", True, 0),
    "sgi": (by_ffmpeg, "u1 u2", True, 0),
    "pam": (by_opencv_in_file_order, "u1 u2", True, 0),
    "ppm": (by_opencv, "u1 u2", False, 0),
    "pgm": (by_opencv, "u1 u2", False, 0),
    "pfm": (by_opencv, "f4", False, 0),
    "bmp": (by_opencv, "u1", True, 0),
    "tga": (by_pillow, "u1", True, 0),
    "qoi": (by_pillow, "u1", True, 0),
    "pcx": (by_pillow, "u1", False, 0),
    "ras": (by_pillow, "u1", False, 0),
}


def ramps(kind, dtype):
    y, x = np.mgrid[0 : 1 : HEIGHT * 1j, 0 : 1 : WIDTH * 1j]
    alpha = 0.25 + 0.75 * x if kind == "alpha" else np.ones_like(x)
    return from_unit(x * y if kind == "grey" else np.dstack([x, y, 1 - x * y, alpha]), dtype)


PICTURES = [ramps(k, t) for k in ("grey", "colour", "alpha") for t in ("u1", "u2", "f4")]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    with contextlib.chdir(folder):
        for index, picture in enumerate(PICTURES):
            np.save(f"{index}.npy", picture)
        copy("%d.npy", "-", *(f"--out=output=%d.{ending}" for ending in FORMATS), input=b"")
    return folder


def as_held(picture, ending):
    """What the format makes of it: the intensities, and the type of number."""
    _, depths, has_alpha, _ = FORMATS[ending]
    own = picture.dtype.str[1:]
    image = as_rgba(picture)
    if not has_alpha:
        image = as_rgba(image[..., :3] * image[..., 3:])
    if ending == "pgm":
        image = as_rgba(image[..., :3] @ [0.299, 0.587, 0.114])
    return image, np.dtype(own if own in depths else depths.split()[-1])


@pytest.mark.parametrize("ending", FORMATS)
def test_grey_colour_and_alpha_at_every_depth(written, ending):
    reader, _, _, loss = FORMATS[ending]
    copy(written / f"%d.{ending}", "%d.npy")
    for index, picture in enumerate(PICTURES):
        expected, dtype = as_held(picture, ending)
        error = loss + (1e-6 if dtype.kind == "f" else 0.51 / np.iinfo(dtype).max)
        back = np.load(f"{index}.npy")
        assert back.dtype == dtype
        assert_close(as_rgba(back), expected, atol=error)
        if ending == "exr":
            expected[..., :3] *= expected[..., 3:]
        assert_close(as_rgba(reader(written / f"{index}.{ending}")), expected, atol=error)


def test_a_file_is_what_its_ending_says(written):
    names = {"jpg": "JPEG", "avif": "AVIF", "tif": "TIFF", "jp2": "JPEG2000", "ras": "SUN"}
    for ending in [*names, "png", "webp", "bmp", "tga", "qoi", "pcx", "sgi", "ppm"]:
        with Image.open(written / f"3.{ending}") as image:
            assert image.format == names.get(ending, ending.upper())
    assert (written / "3.heic").read_bytes()[4:11] == b"ftyphei"
    assert (written / "3.jp2").read_bytes()[4:8] == b"jP  "
    assert (written / "3.j2k").read_bytes()[:4] == b"\xff\x4f\xff\x51"


def test_the_rarer_formats():
    colour = PICTURES[3]
    np.save("in.npy", colour)
    endings = "jls", "ljpg", "pix", "xwd", "phm", "pbm", "xbm"
    copy("in.npy", "-", *(f"--out=output=a.{ending}" for ending in endings), input=b"")
    for index, ending in enumerate(endings):
        Path(f"{index}.any").symlink_to(f"a.{ending}")
    copy("%d.any", "%d.npy")
    for index, ending in enumerate(endings):
        reader = by_numpy_from_phm if ending == "phm" else by_ffmpeg
        for image in np.load(f"{index}.npy"), reader(f"a.{ending}"):
            if ending.endswith("bm"):  # dithered
                assert abs(to_unit(image)[..., 0].mean() - 0.53) < 0.05, ending
            else:
                assert_close(as_rgba(image), as_rgba(colour), atol=1e-3)


def test_16_bit_grey_to_exr_keeps_its_levels():
    cv2.imwrite("grey16.png", np.tile(np.uint16([0, 32768, 65535]), (HEIGHT, 23))[:, :WIDTH])
    copy("grey16.png", "a.exr")
    assert_close(by_ffmpeg("a.exr")[0, :3, 0], np.float32([0, 0.5, 1]))


def psnr(actual, expected):
    return cv2.PSNR(actual[..., :3].copy(), expected[..., :3].copy())


@pytest.mark.parametrize("name", ["astronaut.png", "coffee.png"])
def test_a_photo_loses_little(name):
    photo = read_image(data_file(f"photos/{name}"))[:320, 100:420]
    np.save("in.npy", photo)
    least = {"jpg": 36, "webp": 36, "avif": 36, "heic": 36, "jxl": 36, "gif": 34}
    copy("in.npy", "-", *(f"--out=output=a.{ending}" for ending in least), input=b"")
    for ending, decibels in least.items():
        reader = decode if ending in ("heic", "jxl") else by_pillow
        assert psnr(reader(f"a.{ending}"), photo) >= decibels, ending


def test_thin_lines_keep_their_colours():
    lines = np.full((HEIGHT, WIDTH, 4), [255, 0, 0, 255], "u1")
    lines[:, ::2] = 0, 0, 255, 255
    np.save("in.npy", lines)
    endings = "jpg", "webp", "avif", "heic", "gif"
    copy("in.npy", "-", *(f"--out=output=a.{ending}" for ending in endings), input=b"")
    for ending in endings:
        assert_close((decode if ending == "heic" else by_pillow)(f"a.{ending}"), lines, 8)


def test_a_single_pixel_in_every_format():
    np.save("in.npy", np.uint8([[[200, 60, 30, 255]]]))
    endings = [ending for ending in [*FORMATS, "gif"] if ending != "pgm"]
    copy("in.npy", "-", *(f"--out=output=a.{ending}" for ending in endings), input=b"")
    for index, ending in enumerate(endings):
        Path(f"a.{ending}").rename(f"{index}.tga")
    copy("%d.tga", "%d.npy")
    for index in range(len(endings)):
        assert_close(as_rgba(np.load(f"{index}.npy")), as_rgba(np.load("in.npy")), atol=0.01)


def test_a_gif_is_clear_or_opaque_and_one_frame():
    cut_out = PICTURES[6].copy()
    cut_out[..., 3] = np.where(np.arange(WIDTH) < 30, 0, 255)
    for index, picture in enumerate([cut_out, PICTURES[1], PICTURES[5]]):
        np.save(f"{index}.npy", picture)
    copy("%d.npy", "%d.gif")
    copy("0.npy", "a.gif")
    for name in "0.gif", "a.gif":
        with Image.open(name) as image:
            assert image.n_frames == 1
        assert_same(by_pillow(name)[..., 3], cut_out[..., 3])
    assert_close(as_rgba(by_pillow("1.gif")), as_rgba(PICTURES[1]), atol=0.01)
    assert abs(as_rgba(by_pillow("2.gif")) - PICTURES[5]).mean() < 0.02


def test_quality_makes_lossy_files_smaller():
    np.save("in.npy", noise("rgba8", (WIDTH, HEIGHT)) | np.uint8([0, 0, 0, 255]))
    endings = "jpg", "webp", "avif", "heic", "jxl"
    for name, words in ("usual", ()), ("small", ("--quality", 30)):
        copy("in.npy", "-", *(f"--out=output={name}.{e}" for e in endings), *words, input=b"")
    for ending in endings:
        assert Path(f"small.{ending}").stat().st_size < Path(f"usual.{ending}").stat().st_size * 0.7


def test_labels_keep_their_numbers_or_are_refused():
    many = np.arange(90000, dtype="i4").reshape(300, 300)
    np.save("many.npy", many)
    np.save("few.npy", many % 200)
    copy("few.npy", "a.png", "--out", "output=a.bmp")
    assert_same(read_image("a.png"), np.uint16(many % 200))
    assert_same(by_pillow("a.bmp")[..., 0], np.uint8(many % 200))
    copy("many.npy", "a.tif", "--out", "output=a.pfm")
    assert_same(tifffile.imread("a.tif"), many)
    assert_same(read_image("a.pfm"), np.float32(many))
    for source, name in ("many.npy", "b.png"), ("few.npy", "b.jpg"):
        assert ".npy" in copy(source, name, status=2).stderr and not Path(name).exists()


def test_flow_goes_only_where_floats_do():
    flow = noise("rg32f", (WIDTH, HEIGHT)) * 40 - 20
    np.save("in.npy", flow)
    copy("in.npy", "a.tif", "--out", "output=a.exr")
    assert_same(tifffile.imread("a.tif")[..., :2], flow)
    assert_same(by_ffmpeg("a.exr")[..., :2], flow)
    assert "use .npy, .exr or .tif" in copy("in.npy", "a.png", status=2).stderr


def test_floats_that_levels_cannot_hold_are_clipped_with_one_warning():
    values = np.float32([[-3, 0.25, 7, np.nan, np.inf]])
    np.save("in.npy", values)
    done = copy("in.npy", "%d.png", "--out", "output=a.tif", "--frames", 3)
    assert done.stderr.count("warning") == 1 and ".exr" in done.stderr
    assert_same(read_image("2.png"), np.uint16([[0, 16384, 65535, 0, 65535]]))
    assert_same(tifffile.imread("a.tif"), values)


@pytest.mark.parametrize("ending", ["webp", "avif"])
def test_a_side_past_a_formats_limit_is_refused(ending):
    np.save("in.npy", np.zeros((1, 20000), "u1"))
    assert "pixels a side; use .png" in copy("in.npy", f"a.{ending}", status=2).stderr
