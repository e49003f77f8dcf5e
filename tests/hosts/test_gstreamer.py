"""The GStreamer element: from gst-launch, and in a pipeline that plays in this process."""

import ctypes
import re
import time

import cv2
import numpy as np
import pytest

from hosts.gstreamer import (
    ELEMENT,
    GREY,
    SECOND,
    WARNING,
    BusError,
    Player,
    call,
    needs_gstreamer,
    save,
)
from support import (
    BUILD,
    assert_same,
    chain,
    command,
    execute,
    graph_of,
    needs_build_tree,
    needs_ffmpeg,
    node,
    noise,
    open_graph,
    run,
)
from text_support import AWKWARD_TEXT, code_of

pytestmark = needs_gstreamer
NEAR_SIXTY = [(60, 60), (61, 60), (60, 61), (61, 61)]


def test_gst_inspect_describes_it(tool):
    text = tool("inspect", "pinhole").stdout
    for part in "Filter/Effect", "GstChildProxy", "I420", "graph  ", "post-messages":
        assert part in text


@needs_build_tree
def test_it_is_installed_where_gstreamer_looks(tool, tmp_path):
    for part in "runtime", "gstreamer":
        execute("cmake", "--install", BUILD, "--prefix", tmp_path / "usr", "--component", part)
    folder = execute("pkg-config", "--variable=pluginsdir", "gstreamer-1.0").stdout.strip()
    env = {"GST_PLUGIN_PATH": f"{tmp_path}{folder}", "GST_REGISTRY": tmp_path / "registry.bin"}
    tool("launch", "videotestsrc num-buffers=1 ! pinhole graph=Invert ! fakesink", env)


@needs_ffmpeg
def test_a_video_gives_the_commands_pixels(tool, tmp_path):
    """VP9 decodes exactly, so both are given the same frames."""
    words = "-f lavfi -i testsrc2=s=162x90 -frames:v 6 -colorspace bt709 -color_range tv in.webm"
    execute("ffmpeg", *words.split(), cwd=tmp_path)
    words = "--in image=in.webm --set softness=2.5 --out output=%d.npy"
    graph = chain("GaussianBlur", "RunningAverage", ("ConvertFormat", {"format": "rgba8"}))
    graph["inputs"]["softness"] = {"type": "float"}
    graph["nodes"]["n0"]["link"]["sigma"] = "softness"
    command("run", save(tmp_path / "graph.json", graph), *words.split(), cwd=tmp_path)
    tool(
        "launch",
        "filesrc location=in.webm ! matroskademux ! vp9dec ! pinhole graph=graph.json "
        "pins::softness=2.5 ! video/x-raw,format=RGBA ! filesink location=out.raw",
        cwd=tmp_path,
    )
    expected = np.stack([np.load(path) for path in sorted(tmp_path.glob("*.npy"))])
    assert expected.shape == (6, 90, 162, 4) and expected.std() > 30
    assert_same(np.fromfile(tmp_path / "out.raw", np.uint8).reshape(expected.shape), expected)


@pytest.mark.parametrize(
    ("properties", "status", "message"),
    [
        ("", 255, "set graph="),
        ("graph=Invrt", 255, 'did you mean "Invert"?'),
        ("graph=missing.json pins::sigma=2", 255, "missing.json: No such file"),
        ("graph=Blur pins::radios=2", 1, 'no property "pins::radios"'),
        ("graph=Invert output=outptu", 255, 'did you mean "output"?'),
        ("graph=Invert input=apply", 255, "video needs an image"),
    ],
)
def test_a_wrong_property_keeps_it_from_starting(tool, properties, status, message):
    line = f"videotestsrc num-buffers=1 ! pinhole {properties} ! fakesink"
    assert message in tool("launch", line, status=status).stderr


@pytest.mark.parametrize(
    ("properties", "frame", "message"),
    [
        ("graph=Invert device=abacus", [GREY, "GRAY8"], "no device matches"),
        ("graph=Invert", [np.zeros((1, 40000), np.uint8), "GRAY8"], "32768"),
        ("graph=Resize ! video/x-raw,width=16", [GREY, "GRAY8"], "videoscale"),
        ("graph=Invert", [GREY, "I420", (8, 8), ",colorimetry=bt2020"], "videoconvert"),
    ],
)
def test_an_error_with_the_first_frame_goes_to_the_bus(properties, frame, message):
    """Not through gst-launch, which can miss an error that comes before its main loop runs."""
    with Player(properties) as player, pytest.raises(BusError, match=message):
        player.push(*frame)


def test_a_german_locale_changes_nothing(tool, tmp_path, german):
    graph = chain(("Expression", {"expression": "input * a + b + input2", "a": 0.04}))
    graph["inputs"] |= {"b": {"type": "float"}, "tint": {"type": "color"}}
    graph["nodes"]["flat"] = {"type": "Constant", "link": {"color": "tint"}, "set": {"size": 4}}
    graph["nodes"]["n0"]["link"] |= {"b": "b", "input2": "flat.output"}
    save(tmp_path / "graph.json", graph)
    line = (
        "videotestsrc num-buffers=1 pattern=white ! video/x-raw,format=RGBA,width=4,height=4 ! "
        "pinhole graph=graph.json pins::b=0.04 pins::tint=[0.04,0,0.08] ! filesink location=out"
    )
    for env in {"LC_ALL": "C"}, german:
        tool("launch", line, env, cwd=tmp_path)
        assert list((tmp_path / "out").read_bytes()) == [30, 20, 40, 255] * 16


@pytest.mark.parametrize(
    ("video", "format"),
    [
        ("RGBA", "rgba8"),
        ("BGR", "bgr8"),
        ("GRAY8", "r8"),
        ("GRAY16_LE", "r16"),
        ("RGBA64_LE", "rgba16"),
    ],
)
def test_round_trip(tmp_path, video, format):
    graph = save(tmp_path / "graph.json", chain())
    with Player(f"graph={graph}", f"video/x-raw,format={video}") as player:
        for frame, size in enumerate([*NEAR_SIXTY, (1, 1)]):
            image = noise(format, size)
            assert_same(player.push(image, video), image)
            assert player.times == (frame * SECOND // 10, SECOND // 10)


@pytest.mark.parametrize(("video", "order"), [("RGBA", [0, 1, 2, 3]), ("BGRA", [2, 1, 0, 3])])
def test_invert_keeps_alpha_and_order(video, order):
    with Player("graph=Invert") as player:
        pixel = np.uint8([[[255, 128, 0, 64]]])[..., order]
        assert player.push(pixel, video).tolist() == [[[0, 127, 255, 64]]]


@pytest.mark.parametrize(
    ("video", "colorimetry", "space"),
    [
        ("I420", "bt601", "bt601"),
        ("YV12", "bt709", "bt709"),
        ("I420", "1:3:5:1", "bt709_full_range"),
    ],
)
def test_strides_and_colorimetry(video, colorimetry, space):
    data = noise("r8", (6, 6))
    graph = open_graph("Invert")
    graph.feed("input", data, "yuv420p", space)
    luma, u, v = data[:4], data[4].reshape(2, 3), data[5].reshape(2, 3)
    padded = np.full((12, 20), 99, np.uint8)
    padded[1:5, :6] = luma
    padded[6:8, :3], padded[9:11, :3] = (u, v) if video == "I420" else (v, u)
    with Player("graph=Invert") as player:
        planes = [(20, 20), (120, 20), (180, 20)]
        image = player.push(padded, video, (6, 4), f",colorimetry={colorimetry}", planes)
        assert_same(image, graph()["output"])


def test_an_overflow_warns_once_and_a_list_comes_with_its_images_size():
    dots = np.zeros((100, 101), np.uint8)
    dots[::2, 1::2] = 255
    with Player("graph=Blobs") as player:
        for _ in range(3):
            player.push(dots, "GRAY8")
        (warning,) = player.messages(WARNING)
        assert re.search(r'Blobs.*found 2500.*raise "max_count"', warning)
        assert "image-width=(int)101, image-height=(int)100" in player.messages(ELEMENT)[0]


def test_the_picture_is_the_one_named_output(tmp_path):
    graph = chain("Invert") | {"outputs": {"before": "image", "output": "n0.output"}}
    with Player(f"graph={save(tmp_path / 'graph.json', graph)}") as player:
        assert_same(player.push(GREY, "GRAY8"), 255 - GREY)


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ("video/x-raw,format=RGB", [100, 50, 20]),
        ("video/x-raw,format=BGRx", [20, 50, 100, 255]),
        ("videoconvert ! video/x-raw,format=RGB", [100, 50, 20]),
        ("videoconvert ! video/x-raw,format=BGRA", [40, 100, 200, 128]),
        ("video/x-raw,format=GRAY8", [62]),
        ("videoconvert", [200, 100, 40, 128]),
    ],
)
def test_a_format_without_alpha_gets_the_picture_over_black(then, expected):
    with Player("graph=Invert", then) as player:
        green = [0, 255, 0] if len(expected) > 1 else [150]
        for pixel, wanted in ([55, 155, 215, 128], expected), ([255, 0, 255, 255], green):
            image = np.atleast_3d(player.push(np.tile(np.uint8(pixel), (8, 5, 1))))
            assert (image[..., : len(wanted)] == wanted).all()


@pytest.mark.parametrize(
    ("height", "caps", "space"),
    [
        (576, "", "bt601"),
        (720, "", "bt709"),
        (720, ",colorimetry=2:0:0:0", "bt709"),
        (2160, "", "bt709"),
    ],
)
def test_untagged_video_is_taken_as_players_take_it(height, caps, space):
    data = noise("r8", (8, height * 3 // 2))
    graph = open_graph("Invert")
    graph.feed("input", data, "yuv420p", space)
    with Player("graph=Invert") as player:
        assert_same(player.push(data, "I420", (8, height), caps), graph()["output"])


def test_a_colour_space_needs_no_second_plan(tool):
    line = (
        "videotestsrc num-buffers=2 ! video/x-raw,format=I420,width=8,height=8,colorimetry=bt709 ! "
        "pinhole graph=Invert ! fakesink"
    )
    assert "frames: 2, plans: 1" in tool("launch", line, {"GST_DEBUG": "pinhole:4"}).stderr


def test_the_pixels_aspect_follows_the_pictures_proportions():
    with Player("graph=Resize") as player:
        for size, aspect in ([8, 4], "3/2"), ([4, 8], "2/3"), ([24, 8], "1/1"), ([8, 8], "3/2"):
            player.set("pins::size", size)
            player.push(GREY, "GRAY8", caps=",pixel-aspect-ratio=3/2")
            assert player.caps["pixel-aspect-ratio"] == aspect


def test_video_is_interlaced_only_while_it_keeps_its_height():
    with Player("graph=Resize") as player:
        for height, mode, warnings in (8, "interleaved", 0), (4, "progressive", 1):
            player.set("pins::size", [8, height])
            player.push(GREY, "GRAY8", caps=",interlace-mode=interleaved")
            assert player.caps["interlace-mode"] == mode
            assert ["deinterlace" in text for text in player.messages(WARNING)] == [True] * warnings


def test_a_kernel_that_does_not_compile_is_reported_once():
    with Player("graph=Expression pins::expression=1-input") as player:
        player.push(GREY, "GRAY8")
        player.set("pins::expression", "nonsense")
        for image in GREY, GREY, noise("r8", (32, 4)):
            assert_same(player.push(image, "GRAY8"), 255 - image)
        assert ["nonsense" in text for text in player.messages(WARNING)] == [True]


def test_the_graph_changes_the_size():
    with Player("graph=Resize") as player:
        assert player.push(GREY, "GRAY8").shape == (4, 8)
        player.set("pins::size", "[61, 3]")
        assert_same(player.push(GREY, "GRAY8"), run("Resize", input=GREY, size=[61, 3]))
        player.set("pins::size", "0")
        assert player.push(noise("r8", (60, 62)), "GRAY8").shape == (31, 30)


def test_a_size_that_is_dragged_in_a_live_pipeline():
    with Player("graph=Resize", live=True) as player:
        for width in range(10, 40):
            player.set("pins::size", [width, 4])
            player.push(GREY, "GRAY8")
            time.sleep(width % 3 / 200)
        deadline = time.monotonic() + 60
        while player.push(GREY, "GRAY8").shape != (4, 39):
            assert time.monotonic() < deadline
        assert not player.messages(WARNING)


def test_a_stream_that_changes_size_resets_history():
    frames = [noise("r8", size, seed) for size in [(16, 8), (61, 60)] for seed in range(3)]
    graph = open_graph("FrameDifference")
    with Player("graph=FrameDifference") as player:
        for frame in frames:
            assert_same(player.push(frame, "GRAY8"), graph(input=frame)["output"])
        player.set("pins::reset", True)
        for frame, reset in (frames[3], True), (frames[4], False):
            assert_same(player.push(frame, "GRAY8"), graph(input=frame, reset=reset)["output"])


def test_the_graph_is_replaced_while_playing(tmp_path):
    broken = save(tmp_path / "broken.json", chain(("Expression", {"expression": "nonsense"})))
    with Player("graph=Invert") as player:
        for name, message in ("Invrt", "did you mean"), (broken, "nonsense"):
            assert_same(player.push(GREY, "GRAY8"), 255 - GREY)
            player.set("graph", name)
            assert_same(player.push(GREY, "GRAY8"), 255 - GREY)
            assert message in player.messages(WARNING)[0]
        for name, expected in ("Mean", GREY), ("Threshold", None), ("Resize", None):
            player.set("graph", name)
            expected = run(name, input=GREY) if expected is None else expected
            assert_same(player.push(GREY, "GRAY8"), expected)


def test_lists_are_messages_and_the_video_passes_through():
    mask = np.zeros((8, 16), np.uint8)
    mask[1:4, 2:5] = mask[6, 12] = 255
    with Player("graph=Blobs pins::max_count=1") as player:
        player.push(mask * 0, "GRAY8")
        assert_same(player.push(mask, "GRAY8"), mask)
        empty, full = (
            re.sub(r"\(\w+\)", "", text.replace("\\", "")) for text in player.messages(ELEMENT)
        )
        assert "found=0, value=<  >" in empty
        assert "pin=blobs, timestamp=100000000" in full and "found=2" in full
        assert "x=3, y=2, area=9" in full and "bounds=< 2, 1, 3, 3 >" in full
        player.set("post-messages", False)
        player.push(mask, "GRAY8")
        assert not player.messages(ELEMENT)


def posted_text(player):
    (message,) = player.messages(ELEMENT)
    structure = call("gst_structure_from_string", message, None)
    return call("gst_structure_get_string", structure, "value", gives=ctypes.c_char_p).decode()


def test_text_goes_in_and_is_posted_as_it_is(tmp_path):
    reading = graph_of({"qr": node("DetectQr", input="@image")}, {"text": "qr.text"}, image="image")
    with Player(f"graph={save(tmp_path / 'reading.json', reading)}") as player:
        for picture, text in (code_of(AWKWARD_TEXT), AWKWARD_TEXT), (GREY, ""):
            player.push(picture, "GRAY8")
            assert posted_text(player) == text
    echo = graph_of({}, {"text": "words"}, image="image", words="string")
    with Player(f"graph={save(tmp_path / 'echo.json', echo)}") as player:
        for text in AWKWARD_TEXT, "two\n// lines\\", "":
            call("g_object_set", player.pins, "words", text, None)
            player.push(GREY, "GRAY8")
            assert posted_text(player) == text


@needs_ffmpeg
def test_formulas_see_the_buffers_time_and_a_graph_brings_its_own_poster(tmp_path):
    cv2.imwrite(str(tmp_path / "poster.png"), GREY // 2)
    nodes = {
        "both": node("Max", input="@image", input2="@poster"),
        "math": node("Math", expression="@formula"),
    }
    inputs = {
        "poster": {"type": "image", "default": "poster.png"},
        "image": "image",
        "formula": {"type": "string", "default": "time"},
    }
    graph = graph_of(nodes, {"output": "both.output", "number": "math.output"}, **inputs)
    with Player(f"graph={save(tmp_path / 'graph.json', graph)}") as player:
        for _ in range(3):
            assert_same(player.push(255 - GREY, "GRAY8"), np.maximum(255 - GREY, GREY // 2))
        player.set("pins::formula", "vec2(round(time * 10), 7)")
        player.push(GREY, "GRAY8")
        *times, pair = (re.sub(r"\(\w+\)", "", text) for text in player.messages(ELEMENT))
    assert [float(re.search(r"value=([\d.]+)", text)[1]) for text in times] == [0, 0.1, 0.2]
    assert "value=< 3, 7 >" in pair


def test_unconnected_inputs_have_their_defaults(tmp_path):
    graph = chain("Invert") | {"inputs": {"image": {"type": "image"}, "other": {"type": "image"}}}
    graph["nodes"]["both"] = {"type": "Add", "link": {"input": "n0.output", "input2": "other"}}
    graph["outputs"] = {"output": "both.output"}
    with Player(f"graph={save(tmp_path / 'graph.json', graph)}") as player:
        assert_same(player.push(GREY, "GRAY8"), run(graph, image=GREY))
        player.set("output", "n0.output")
        assert_same(player.push(GREY, "GRAY8"), 255 - GREY)
