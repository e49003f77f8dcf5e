"""What an image file says about its pixels: orientation, colour, alpha, depth and pages."""

import io
import json
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms, ImageOps, ImageSequence, PngImagePlugin

from media_support import copy, decode, ffmpeg, make_video
from support import assert_close, assert_same, command, from_unit, needs_ffmpeg, noise, to_unit

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("in_tmp_path")]

ORANGE = 200, 60, 30
EXACT = {
    "PNG": {},
    "TIFF": {},
    "WEBP": {"lossless": True},
    "JPEG": {"quality": 100, "subsampling": 0},
    "AVIF": {"quality": 100, "subsampling": "4:4:4", "speed": 10},
}


def encoded(pixels, format, mode=None, **options):
    file = io.BytesIO()
    image = Image.frombytes(mode, pixels.shape[1::-1], pixels) if mode else Image.fromarray(pixels)
    image.save(file, format, **EXACT.get(format, {}) | options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


def frames_of(source):
    copy(source, "frame%d.npy")
    return [np.load(f"frame{i}.npy") for i in range(len(list(Path().glob("frame*.npy"))))]


def decode_all(files):
    """As one sequence, in which every ending is that of a JPEG."""
    for index, data in enumerate(files):
        Path(f"{index}.jpg").write_bytes(data)
    frames = frames_of("%d.jpg")
    assert len(frames) == len(files)
    return frames


def flat(color, dtype="u1"):
    return np.full((32, 48, len(color)), color, dtype)


def test_kinds_of_tiff():
    orange = flat(ORANGE)
    Path("a.rgb").write_bytes(orange.tobytes())
    ffmpeg(
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-s",
        "48x32",
        "-i",
        "a.rgb",
        "-pix_fmt",
        "yuv420p",
        "a.tif",
    )
    lab = ImageCms.buildTransform(*map(ImageCms.createProfile, ["sRGB", "LAB"]), "RGB", "LAB")
    lab.apply(Image.fromarray(orange)).save("lab.tif")
    files = [
        tiff(orange, tile=(16, 16)),
        tiff(orange, bigtiff=True, byteorder=">"),
        tiff(orange.transpose(2, 0, 1), planarconfig="separate", photometric="rgb"),
        tiff(flat([*ORANGE, 255, 9]), photometric="rgb", extrasamples=[2, 0]),
        encoded(orange, "TIFF", compression="jpeg"),
        Path("a.tif").read_bytes(),
        Path("lab.tif").read_bytes(),
        encoded(np.array(Image.fromarray(orange).convert("YCbCr")), "TIFF", "YCbCr"),
    ]
    for image in decode_all(files):
        assert_close(image, flat([*ORANGE, 255]), 3)


def test_a_tiff_in_tiles_of_separate_planes():
    images = [noise(format, (40, 20)) for format in ("rgba8", "rgba16")]
    layout = {"photometric": "rgb", "planarconfig": "separate", "tile": (16, 16), "byteorder": ">"}
    files = [tiff(image.transpose(2, 0, 1), **layout) for image in images]
    for image, expected in zip(decode_all(files), images, strict=True):
        assert_same(image, expected)


def test_numbers_in_a_tiff_keep_their_values():
    values = np.arange(-24, 24).reshape(6, 8, 1)
    pairs = np.float32(np.dstack([values, values / 4]))
    kinds = {"i1": "i4", "i2": "i4", "i4": "i4", "f2": "f4", "f4": "f4", "f8": "f4"}
    files = [tiff(values[..., 0].astype(kind)) for kind in kinds]
    files.append(tiff(pairs, photometric="minisblack", planarconfig="contig", rowsperstrip=4))
    color = noise("rgba32f", (40, 20)) * 9 - 4
    planes = color.transpose(2, 0, 1)
    files.append(
        tiff(planes, photometric="rgb", planarconfig="separate", tile=(16, 16), compression="zlib")
    )
    expected = [*(values.astype(kind) for kind in kinds.values()), pairs, color]
    for image, numbers in zip(decode_all(files), expected, strict=True):
        assert_same(image, numbers)


def test_every_orientation_in_every_format():
    stored = cv2.resize(noise("rgba8", (3, 2))[..., :3], (32, 16))
    files, upright = [], []
    for format in EXACT:
        for orientation in range(1, 9):
            image = Image.fromarray(stored)
            image.getexif()[274] = orientation
            files.append(encoded(stored, format, exif=image.getexif().tobytes()))
            upright.append(np.array(ImageOps.exif_transpose(image).convert("RGBA")))
    # ImageMagick puts a PNG's tag after its pixels.
    turned = files[5]
    start, pixels, end = (turned.index(name) - 4 for name in (b"eXIf", b"IDAT", b"IEND"))
    files.append(turned[:start] + turned[pixels:end] + turned[start:pixels] + turned[end:])
    for image, expected in zip(decode_all(files), [*upright, upright[5]], strict=True):
        assert_close(image, expected, 4)


# Each space's red, green and blue in XYZ, adapted to D50.
SRGB = [[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.71410]]
P3 = [[0.51512, 0.24120, -0.00105], [0.29198, 0.69225, 0.04189], [0.15710, 0.06657, 0.78407]]
ADOBE = [[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087], [0.14919, 0.06322, 0.74457]]


def fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))


def profile(space, tags, kind=b"mntr", connection=b"XYZ "):
    white = fixed(0.9642, 1, 0.8249)
    tags = tags | {b"wtpt": b"XYZ \0\0\0\0" + white}
    start = 132 + 12 * len(tags)
    table = data = b""
    for name, value in tags.items():
        table += name + struct.pack(">II", start + len(data), len(value))
        data += value + bytes(-len(value) % 4)
    header = struct.pack(">I4xI", start + len(data), 0x02100000) + kind + space + connection
    header += bytes(12) + b"acsp" + bytes(28) + white
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def curve(function):
    return (
        b"curv"
        + struct.pack(">II", 0, 1024)
        + from_unit(function(np.linspace(0, 1, 1024)), ">u2").tobytes()
    )


def rgb_profile(corners, function):
    tags = {}
    for letter, corner in zip([b"r", b"g", b"b"], corners, strict=True):
        tags |= {
            letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(*corner),
            letter + b"TRC": curve(function),
        }
    return profile(b"RGB ", tags)


def srgb_light(level):
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def srgb_level(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def in_srgb(color, corners, function, dtype):
    light = function(np.array(color) / 255) @ corners @ np.linalg.inv(SRGB)
    return from_unit(flat([*srgb_level(light), 1], "f8"), dtype)


@pytest.mark.parametrize(
    ("corners", "function"), [(P3, srgb_light), (ADOBE, lambda v: v**2.2)], ids=["p3", "adobe"]
)
def test_a_profile_is_converted_to_srgb(corners, function):
    icc, color = rgb_profile(corners, function), (180, 90, 60)
    files = [encoded(flat(color), format, icc_profile=icc) for format in EXACT]
    files.append(encoded(flat([*color, 77]), "PNG", icc_profile=icc))
    files.append(tiff(flat(color, "u2") * 257, iccprofile=icc))
    *opaque, clear, deep = decode_all(files)
    expected = in_srgb(color, corners, function, "u1")
    assert abs(int(expected[0, 0, 0]) - color[0]) > 10
    for image in opaque:
        assert_close(image, expected, 2)
    assert_close(clear, flat([*expected[0, 0, :3], 77]), 1)
    assert_close(deep, in_srgb(color, corners, function, "u2"), 40)


def test_a_picture_that_is_srgb_already_keeps_every_bit():
    shallow, deep = noise("rgba8", (48, 32)), noise("rgba16", (48, 32))
    grey = noise("r16", (48, 32))[..., None]
    built_in = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    files = [
        encoded(shallow, "PNG", icc_profile=built_in),
        encoded(shallow, "PNG", icc_profile=b"no profile"),
        tiff(deep, iccprofile=rgb_profile(SRGB, srgb_light)),
        tiff(grey[..., 0], iccprofile=profile(b"GRAY", {b"kTRC": curve(srgb_light)})),
    ]
    for image, expected in zip(decode_all(files), [shallow, shallow, deep, grey], strict=True):
        assert_same(image, expected)


def test_profiles_of_grey_and_of_ink():
    linear = profile(b"GRAY", {b"kTRC": curve(lambda level: level)})
    # A press whose cyan prints as a dull green: Lab at each corner of the four inks.
    corners = np.array(list(np.ndindex(2, 2, 2, 2)))
    lightness = 255 * (1 - corners[:, 3]) * (1 - 0.3 * corners[:, :3].sum(1))
    lab = np.uint8(np.c_[lightness, 128 - 30 * corners[:, 0], np.full(16, 128)])
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + fixed(*np.eye(3).flat)
    table += bytes(range(256)) * 4 + lab.tobytes() + bytes(range(256)) * 3
    press = profile(b"CMYK", {b"A2B0": table, b"A2B1": table}, b"prtr", b"Lab ")
    cyan = flat([255, 0, 0, 0])
    grey, *printed, unknown = decode_all([
        encoded(flat([55])[..., 0], "PNG", icc_profile=linear),
        *(encoded(cyan, format, "CMYK", icc_profile=press) for format in ("JPEG", "TIFF")),
        encoded(cyan, "TIFF", "CMYK"),
    ])  # fmt: skip
    assert_close(grey, flat([128]), 1)
    for image in printed:
        assert_close(image, flat([102, 186, 170, 255]), 2)  # L 70, a -30, b 0
    assert_same(unknown, flat([0, 255, 255, 255]))


def png_with_code_points(color, primaries, transfer):
    chunk = b"cICP" + bytes([primaries, transfer, 0, 1])
    data = encoded(flat(color), "PNG")
    return data[:33] + b"\0\0\0\4" + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]


def test_colour_that_is_given_by_code_points():
    color = 180, 90, 60
    avif = encoded(flat(color), "AVIF")
    at = avif.index(b"nclx") + 4
    *wide, plain, paper, bright = decode_all([
        png_with_code_points(color, 12, 13),
        avif[:at] + struct.pack(">HH", 12, 13) + avif[at + 4 :],
        png_with_code_points(color, 1, 13),
        png_with_code_points([148] * 3, 9, 16),
        png_with_code_points([192] * 3, 9, 16),
    ])  # fmt: skip
    for image in wide:
        assert_close(image, in_srgb(color, P3, srgb_light, "u1"), 2)
    assert_same(plain, flat([*color, 255]))
    # HDR's white paper of 203 nits is nearly white, and leaves room for 1,000 nits.
    assert 215 < paper[0, 0, 1] < bright[0, 0, 1] - 10 < 245


def test_alpha_arrives_straight():
    straight, multiplied = flat([200, 100, 50, 102]), flat([80, 40, 20, 102])
    files = [encoded(straight, format) for format in ("PNG", "TIFF", "WEBP", "AVIF", "QOI")]
    files += [
        encoded(straight, "AVIF", alpha_premultiplied=True),
        tiff(multiplied, extrasamples=["assocalpha"]),
        tiff(multiplied.astype("u2") * 257, extrasamples=["assocalpha"]),
        tiff(np.float32(multiplied / 255), photometric="rgb", extrasamples=["assocalpha"]),
        b'<svg xmlns="http://www.w3.org/2000/svg" width="48" height="32">'
        b'<rect width="48" height="32" fill="rgb(200,100,50)" fill-opacity="0.4"/></svg>',
    ]
    for image in decode_all(files):
        assert_close(image, from_unit(straight / 255, image.dtype), 3, atol=1e-6)


def test_deep_avif_reaches_white():
    files = []
    for depth in 10, 12:
        options = cv2.IMWRITE_AVIF_DEPTH, depth, cv2.IMWRITE_AVIF_QUALITY, 100
        for level in 2**depth - 1, 2**depth // 4 + 1:
            files.append(cv2.imencode(".avif", flat([level] * 3, "u2"), options)[1].tobytes())
    for image, level in zip(decode_all(files), [1, 257 / 1023, 1, 1025 / 4095], strict=True):
        assert_close(image, from_unit(flat([level] * 3 + [1], "f8"), "u2"), 1)


def test_avif_in_grey_and_in_the_levels_of_video():
    Path("a.png").write_bytes(encoded(flat(ORANGE), "PNG"))
    files = [encoded(flat([99])[..., 0], "AVIF", subsampling="4:0:0")]
    for layout in "yuv420p", "yuv420p10le", "yuv444p10le":
        words = "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_range", "tv"
        ffmpeg("-i", "a.png", *words, "-pix_fmt", layout, "-crf", "0", "a.avif")
        files.append(Path("a.avif").read_bytes())
    grey, *colored = decode_all(files)
    assert_same(grey, flat([99]))
    for image in colored:
        assert_close(from_unit(to_unit(image), "u1"), flat([*ORANGE, 255]), 2)


PAGES = [flat([40 * index, 60, 30, 255]) for index in range(5)]


@pytest.mark.parametrize("are_alike", [True, False])
def test_every_page_of_a_tiff_and_no_thumbnail(are_alike):
    pages = PAGES if are_alike else [page[index:, 2 * index :] for index, page in enumerate(PAGES)]
    with tifffile.TiffWriter("a.tif") as file:
        for page in pages:
            file.write(page, metadata=None)
        if not are_alike:
            file.write(pages[0][::4, ::4], subfiletype=1)
    for frame, page in zip(frames_of("a.tif"), pages, strict=True):
        assert_same(frame, page)


@pytest.mark.parametrize("format", ["WEBP", "GIF", "PNG", "AVIF"])
def test_an_animation_keeps_its_frames_and_times(format):
    rest = [Image.fromarray(page[..., :3]) for page in PAGES[1:]]
    options = {"save_all": True, "append_images": rest, "duration": [40, 40, 200, 80, 40]}
    Path("a").write_bytes(encoded(PAGES[0][..., :3], format, **options))
    copy("a", "%d.npy", "--out", "output=a.jsonl")
    times = [json.loads(line)["time"] for line in Path("a.jsonl").read_text().splitlines()]
    assert times == pytest.approx([0, 0.04, 0.08, 0.28, 0.36])
    for index, page in enumerate(PAGES):
        assert_close(np.load(f"{index}.npy"), page, 2)


@pytest.mark.parametrize(
    ("format", "subsampling"), [("AVIF", "4:2:0"), ("AVIF", "4:0:0"), ("PNG", ""), ("WEBP", "")]
)
def test_an_animation_keeps_each_frames_alpha(format, subsampling):
    """A long profile or text hides from FFmpeg that a PNG is animated."""
    color = (99, 99, 99) if subsampling == "4:0:0" else ORANGE
    frames = [flat([*color, alpha]) for alpha in (255, 102, 30)]
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", "words " * 2000)
    rest = [Image.fromarray(frame) for frame in frames[1:]]
    options = {"save_all": True, "append_images": rest, "duration": 100, "pnginfo": notes}
    Path("a").write_bytes(encoded(frames[0], format, subsampling=subsampling, **options))
    for image, frame in zip(frames_of("a"), frames, strict=True):
        assert_close(image, frame, 2)


@pytest.mark.parametrize("orientation", [1, 6])
def test_every_frame_of_an_animated_png_is_upright_and_in_srgb(orientation):
    colors = [(180, 90, 60), (60, 180, 90), (90, 60, 180)]
    frames = [flat(color) for color in colors]
    for frame in frames:
        frame[0, 0] = 0
    exif = Image.Exif()
    exif[274] = orientation
    rest = [Image.fromarray(frame) for frame in frames[1:]]
    options = {"save_all": True, "append_images": rest, "duration": [40, 200, 40], "exif": exif}
    icc = rgb_profile(P3, srgb_light)
    Path("a").write_bytes(encoded(frames[0], "PNG", icc_profile=icc, **options))
    copy("a", "%d.npy", "--out", "output=a.jsonl")
    times = [json.loads(line)["time"] for line in Path("a.jsonl").read_text().splitlines()]
    assert times == pytest.approx([0, 0.04, 0.24])
    for index, color in enumerate(colors):
        expected = in_srgb(color, P3, srgb_light, "u1").copy()
        expected[0, 0, :3] = 0
        assert_close(np.load(f"{index}.npy"), np.rot90(expected, -(orientation == 6)), 2)


def test_an_icon_gives_its_largest_picture():
    icon = np.full((48, 48, 4), [*ORANGE, 102], "u1")
    Path("a.ico").write_bytes(encoded(icon, "ICO", sizes=[(16, 16), (48, 48)]))
    assert_same(decode("a.ico"), icon)


def test_a_tga_of_grey_and_alpha():
    pixels = noise("rgba8", (7, 5))[..., [0, 0, 0, 3]]
    Image.fromarray(pixels).convert("LA").save("a.tga", compression="tga_rle")
    assert_same(decode("a.tga"), pixels)


def test_the_parts_of_a_photograph_are_no_frames():
    second = [Image.fromarray(flat([0, 0, 0]))]
    Path("a.jpg").write_bytes(encoded(flat(ORANGE), "MPO", save_all=True, append_images=second))
    (frame,) = frames_of("a.jpg")
    assert_close(frame, flat([*ORANGE, 255]), 2)


@pytest.mark.parametrize("format", ["AVIF", "WEBP", "TIFF", "BMP"])
def test_a_still_repeats_beside_a_video(format):
    Path("mask").write_bytes(encoded(np.full((120, 160), 255, "u1"), format))
    words = "--in", "mask=mask", "--in", f"input={make_video('a.mkv')}", "--stats", "-"
    assert json.loads(command("run", "CopyMasked", *words).stdout)["frames"] == 12


def test_a_webcams_stray_bytes_are_no_damage():
    exif = Image.Exif()
    exif[274] = 6
    data = encoded(flat(ORANGE), "JPEG", exif=exif)
    at = data.index(b"\xff\xda")
    Path("a.jpg").write_bytes(data[:at] + b"\0\0" + data[at:])
    assert_close(decode("a.jpg"), flat([*ORANGE, 255]).transpose(1, 0, 2), 2)


def test_what_libraries_would_warn_of_is_not_printed():
    notes = PngImagePlugin.PngInfo()
    for index in range(80):
        notes.add_text(f"note {index}", "text")
    Path("0.any").write_bytes(encoded(flat(ORANGE), "PNG", pnginfo=notes, icc_profile=b"none"))
    Path("1.any").write_bytes(tiff(flat(ORANGE), extratags=[(65000, "s", 0, "private", True)]))
    assert copy("%d.any", "%d.npy").stderr == ""
    for index in range(2):
        assert_same(np.load(f"{index}.npy"), flat([*ORANGE, 255]))


def scrambled(data):
    middle = len(data) // 2
    return data[:middle] + b"\xff\xd0\xfe\x01" * 40 + data[middle + 160 :]


NOISE = noise("rgba8", (61, 60))[..., :3].copy()


def by_ffmpeg(codec, *words):
    raw = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "61x60", "-i", "-"
    return ffmpeg(*raw, "-c:v", codec, *words, "-f", "image2pipe", "-", input=NOISE.tobytes())


STACK = np.stack([NOISE] * 3)
ANIMATED = {"save_all": True, "append_images": [Image.fromarray(NOISE[::-1])]}
REFUSED = {
    "cut avif": (lambda: encoded(NOISE, "AVIF")[:-900], "damaged"),
    "cut gif": (lambda: encoded(NOISE, "GIF")[:-900], "damaged"),
    "cut animated gif": (lambda: encoded(NOISE, "GIF", **ANIMATED)[:-900], "damaged"),
    "cut animated webp": (lambda: encoded(NOISE, "WEBP", **ANIMATED)[:-900], "damaged"),
    "cut pages": (lambda: tiff(STACK, photometric="rgb")[:25000], "damaged"),
    "cut tiles": (lambda: tiff(NOISE, tile=(16, 16))[:-900], "damaged"),
    "cut ppm": (lambda: encoded(NOISE, "PPM")[:-900], "damaged"),
    "cut qoi": (lambda: encoded(NOISE, "QOI")[:-900], "damaged"),
    "cut jp2": (lambda: encoded(NOISE, "JPEG2000")[:-900], "damaged"),
    "cut pcx": (lambda: encoded(NOISE, "PCX")[:-900], "damaged"),
    "cut tga": (lambda: encoded(NOISE, "TGA", compression="tga_rle")[:-900], "damaged"),
    "cut progressive": (lambda: encoded(NOISE, "JPEG", progressive=True)[:-900], "damaged"),
    "cut exr": (lambda: by_ffmpeg("exr")[:-900], "damaged"),
    "cut jpeg-ls": (lambda: by_ffmpeg("jpegls")[:-900], "damaged"),
    "cut sun raster": (lambda: by_ffmpeg("sunrast")[:-900], "damaged"),
    "scrambled exr": (lambda: scrambled(by_ffmpeg("exr", "-compression", "zip16")), "damaged"),
    "scrambled png": (lambda: scrambled(encoded(NOISE, "PNG")), "damaged"),
    "scrambled jpeg": (lambda: scrambled(encoded(NOISE, "JPEG")), "damaged"),
    "scrambled tiff": (
        lambda: scrambled(encoded(NOISE, "TIFF", compression="tiff_lzw")),
        "damaged",
    ),
    "many channels": (
        lambda: tiff(flat([1] * 7), photometric="minisblack", planarconfig="contig"),
        "7 channels",
    ),
    "past a label": (lambda: tiff(np.uint32([[3 << 30]])), "2147483647"),
    "too wide": (lambda: tiff(np.zeros((1, 32769), "u1")), "32769x1 is past the limit"),
    "pdf": (lambda: encoded(NOISE, "PDF"), "damaged"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_that_cannot_be_read_rightly_is_refused(kind):
    make, message = REFUSED[kind]
    Path("a.tga").write_bytes(make())
    complaint = copy("a.tga", "a.npy", status=2).stderr
    assert complaint.startswith("a.tga: ") and message in complaint


def test_damaged_files_are_refused_every_time_on_many_cores():
    Path("in").mkdir()
    for index in range(60):
        Path(f"in/{index}.jpg").write_bytes(scrambled(encoded(NOISE, "JPEG")))
    done = copy("in/", "{name}.npy", env={"VIPS_CONCURRENCY": 16}, status=2)
    assert done.stderr.count("damaged") == 60
    assert not list(Path().glob("*.npy"))


def test_each_file_of_a_sequence_is_one_frame():
    Path("0.tif").write_bytes(tiff(NOISE))
    Path("1.tif").write_bytes(tiff(STACK, photometric="rgb"))
    assert "1.tif has several frames" in copy("%d.tif", "a.npy", status=2).stderr


@pytest.mark.parametrize("damage", [scrambled, lambda data: data[:-900]], ids=["scrambled", "cut"])
def test_a_damaged_png_in_a_sequence_is_named(damage):
    Path("0.png").write_bytes(encoded(NOISE, "PNG"))
    Path("1.png").write_bytes(damage(encoded(NOISE, "PNG")))
    assert "1.png: it is damaged" in copy("%d.png", "%d.npy", status=2).stderr
    assert_same(np.load("0.npy")[..., :3], NOISE)


@pytest.mark.parametrize("codec", ["ljpeg", "jpegls"])
def test_lossless_jpeg(codec):
    Path("a.jpg").write_bytes(by_ffmpeg(codec, "-pix_fmt", "bgr24"))
    assert_same(decode("a.jpg")[..., :3], NOISE)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_picture_on_a_pipe_is_read_as_a_file_is(format):
    exif = Image.Exif()
    exif[274] = 6
    color = 180, 90, 60
    data = encoded(flat(color), format, exif=exif, icc_profile=rgb_profile(P3, srgb_light))
    expected = in_srgb(color, P3, srgb_light, "u1").transpose(1, 0, 2)
    assert_close(decode("/dev/stdin", input=data), expected, 2)


def test_an_animation_keeps_a_long_last_frame():
    rest = [Image.fromarray(page[..., :3]) for page in PAGES[1:3]]
    options = {"save_all": True, "append_images": rest, "duration": [40, 40, 920]}
    Path("a.webp").write_bytes(encoded(PAGES[0][..., :3], "WEBP", **options))
    copy("a.webp", "b.gif")
    frames = ImageSequence.Iterator(Image.open("b.gif"))
    assert sum(frame.info["duration"] for frame in frames) == 1000
