"""The external in real Pd and Gem, driven by messages and looked at from outside."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest

from screen import find_window, wait_for, window_pixels
from support import BUILD, BUILT_NODES, chain, execute, graph_of, needs_build_tree, node, noise, run
from text_support import AWKWARD_TEXT, code_of

EXTERNALS = BUILD / "lib/pd/extra"
MESA = {"__GLX_VENDOR_LIBRARY_NAME": "mesa"}
SIDE = 128  # of the window; it spans 8 of Gem's units

pytestmark = pytest.mark.skipif(
    not (shutil.which("pd-gem") and EXTERNALS.exists()), reason="needs Pd and Gem"
)


def patch_text(objects, cords):
    """`cords` is like "a b, a:1 c:1". Every object also gets the messages sent to its name."""
    objects = objects | {"socket": "netsend", "route": f"route {' '.join(objects)}"}
    cords += ", socket:1 route, receiver socket"
    cords += "".join(f", route:{i} {name}" for i, name in enumerate(list(objects)[:-2]))
    objects |= {"receiver": "receive test"}
    lines = ["#N canvas 0 0 400 400 12", *(f"#X obj 0 0 {text}" for text in objects.values())]
    for cord in filter(None, cords.split(",")):
        ends = [f"{end}:0".split(":") for end in cord.split()]
        lines.append("#X connect " + " ".join(f"{list(objects).index(e[0])} {e[1]}" for e in ends))
    return ";\n".join(lines) + ";\n"


@contextmanager
def running_pd(display, log, *words, env=None):
    env = {"DISPLAY": display, "PINHOLE_PATH": log.parent / "nodes", "LP_NUM_THREADS": 1} | (
        env or {}
    )
    command = "pd", "-nogui", "-noaudio", "-nomidi", "-noprefs", "-nrt", "-stderr", *words
    env = os.environ | {name: str(value) for name, value in env.items()}
    with open(log, "w") as file, subprocess.Popen(command, env=env, stderr=file) as process:
        try:
            yield process
            assert process.poll() is None, "Pd has died"
        finally:
            process.kill()
            print(log.read_text()[-1000:])


class Pd:
    def __init__(self, display, folder, stack):
        self.display, self.folder, self.stack = display, folder, stack
        self.log, self.pictures = folder / "log", 0

    def start(self, objects, cords, env=None):
        objects = {"window": "gemwin 10", "sync": "print sync"} | objects
        (self.folder / "test.pd").write_text(patch_text(objects, cords))
        with socket.create_server(("127.0.0.1", 0)) as server:
            words = "-lib", "Gem", "-path", EXTERNALS, "-open", self.folder / "test.pd"
            connect = f"test connect 127.0.0.1 {server.getsockname()[1]}"
            self.stack.enter_context(
                running_pd(self.display, self.log, *words, "-send", connect, env=env)
            )
            server.settimeout(60)
            self.socket = self.stack.enter_context(server.accept()[0])
        self.send(f"window dimen {SIDE} {SIDE}", "window create", "window 1")

    def send(self, *messages):
        """Returns when Pd has handled them."""
        done = len(self.lines("sync"))
        self.socket.sendall("".join(f"{text};\n" for text in (*messages, "sync 1")).encode())
        wait_for(lambda: len(self.lines("sync")) > done)

    def load(self, name, image):
        self.pictures += 1
        path = self.folder / f"{self.pictures}.png"
        cv2.imwrite(str(path), cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA))
        self.send(f"{name} thread 0", f"{name} open {path}")

    def lines(self, name):
        return re.findall(rf"^{name}: (.*)\n", self.log.read_text(), re.MULTILINE)

    def errors(self):
        return re.findall(r"\[pinhole\] (.*)", self.log.read_text())

    def wait_for_error(self, text):
        wait_for(lambda: any(text in line for line in self.errors()))

    def wait_for_picture(self, image, screen="", left=0):
        """Fits the screen's rectangle to the image, pixel for pixel, at the top of the window."""
        height, width = image.shape[:2]
        unit = 8 / SIDE
        x, y = (left + width / 2) * unit - 4, 4 - height / 2 * unit
        self.send(
            f"shown{screen} quality 0",
            f"placing{screen} list {x} {y} {width / 2 * unit} {height / 2 * unit}",
        )

        window = find_window(self.display, "^Gem$")

        def is_shown():
            shown = window_pixels(self.display, window)[:height, left : left + width]
            return np.array_equal(shown, image[..., :3])

        wait_for(is_shown)


@pytest.fixture
def pd(display, tmp_path):
    with ExitStack() as stack:
        yield Pd(display, tmp_path, stack)


SOURCE = {"head": "gemhead 10", "image": "pix_image", "texture": "pix_texture"}
SOURCE_CORDS = "head image, image texture"


def screen(outlet, n=""):
    """The objects and cords that draw an outlet's texture."""
    objects = {
        f"draw{n}": "gemhead 90", f"place{n}": "translateXYZ", f"shown{n}": "pix_texture",
        f"quad{n}": "rectangle", f"placing{n}": "unpack f f f f",
    }  # fmt: skip
    cords = f"""draw{n} place{n}, place{n} shown{n}, shown{n} quad{n}, {outlet} shown{n}:1,
        placing{n} place{n}:1, placing{n}:1 place{n}:2,
        placing{n}:2 quad{n}:1, placing{n}:3 quad{n}:2"""
    return objects, cords


def start_filter(pd, graph, more=None, more_cords="", **options):
    """From "image" through "it" to the window."""
    objects, cords = screen("it")
    objects = SOURCE | {"it": f"pinhole {graph}"} | objects | (more or {})
    pd.start(objects, f"{SOURCE_CORDS}, texture:1 it, {cords}{more_cords}", **options)


def opaque(size, seed=0):
    return noise("rgba8", size, seed) | np.uint8([0, 0, 0, 255])


@pytest.mark.parametrize("is_copy", [False, True])
def test_exact_pixels_the_right_way_up_as_the_size_changes(pd, is_copy):
    env = MESA | {"MESA_EXTENSION_OVERRIDE": "-GL_EXT_memory_object_fd"} if is_copy else {}
    start_filter(pd, "Invert", env=env)
    for rectangle, size in enumerate([(60, 60), (61, 60), (60, 61), (61, 61), (1, 1), (128, 64)]):
        pd.send(f"texture rectangle {rectangle % 2}")
        pd.load("image", opaque(size))
        pd.wait_for_picture(255 - opaque(size))
    pd.send("it apply 0", "it print")
    pd.wait_for_picture(opaque(size))
    assert ("route: copy" in pd.log.read_text()) == is_copy
    assert ["read back" in line for line in pd.errors()] == [True] * is_copy


def test_alpha_and_values_through_a_chain_of_objects(pd):
    more = {"pipet": "pinhole Pipet", "color": "print color"}
    start_filter(pd, "Invert", more, ", it pipet, pipet color")
    pd.load("image", np.tile(np.uint8([255, 128, 0, 64]), (5, 5, 1)))
    color = np.float64(wait_for(lambda: pd.lines("color"))[-1].split())
    np.testing.assert_allclose(color * 255, [0, 127, 255, 64], atol=1e-3)


def test_two_instances_side_by_side_and_a_second_inlet(pd):
    (left, left_cords), (right, right_cords) = screen("invert"), screen("max", 2)
    objects = {"invert": "pinhole Invert", "max": "pinhole Max"}
    objects |= {"head2": "gemhead 5", "image2": "pix_image", "texture2": "pix_texture"}
    cords = "texture:1 invert, texture:1 max, head2 image2, image2 texture2, texture2:1 max:1"
    pd.start(
        SOURCE | objects | left | right, f"{SOURCE_CORDS}, {cords}, {left_cords}, {right_cords}"
    )
    first, second = opaque((61, 35)), opaque((61, 35), 1)
    pd.load("image", first)
    pd.wait_for_picture(255 - first)
    pd.load("image2", second)
    pd.wait_for_picture(np.maximum(first, second), 2, left=64)

    # A new window has a new OpenGL context.
    pd.send("window destroy", "invert bang", "window create", "window 1")
    pd.load("image", second // 2 | np.uint8([0, 0, 0, 255]))
    pd.wait_for_picture(255 - second // 2)
    pd.wait_for_picture(second, 2, left=64)


def test_blobs_arrive_counted_from_the_top_left(pd):
    objects = {"it": "pinhole Blobs", "blobs": "print blobs"}
    pd.start(SOURCE | objects, f"{SOURCE_CORDS}, texture:1 it, it blobs")
    image = np.zeros((60, 61, 4), np.uint8)
    image[4:9, 10:13] = image[40:51, 30:41] = 255
    pd.load("image", image)
    wait_for(lambda: len(pd.lines("blobs")) >= 3)
    count, *records = pd.lines("blobs")[:3]
    assert count == "count 2"
    records = [np.float64(record.split()) for record in records]
    assert [record[:4].tolist() for record in records] == [[0, 11, 6, 15], [1, 35, 45, 121]]
    assert records[0][5:9].tolist() == [10, 4, 3, 5]
    pd.send("it min_area 200")
    wait_for(lambda: pd.lines("blobs")[-1] == "count 0")


def test_an_overflow_warns_once_and_a_list_comes_with_its_images_size(pd):
    objects = {"it": "pinhole Blobs", "counts": "route count", "count": "print count"}
    objects["size"] = "print size"
    pd.start(SOURCE | objects, f"{SOURCE_CORDS}, texture:1 it, it counts, counts count, it:1 size")
    dots = np.zeros((100, 101, 4), np.uint8)
    dots[::2, 1::2] = 255
    pd.load("image", dots)
    wait_for(lambda: pd.lines("count").count("1024") >= 3)
    assert pd.lines("size")[-1] == "blobs 101 100"
    (warning,) = pd.errors()
    assert re.search(r'Blobs.*found 2500.*raise "max_count"', warning)


def test_a_patch_sets_a_list_and_a_formula_of_a_graph_with_its_own_poster(pd):
    cv2.imwrite(str(pd.folder / "poster.png"), np.full((2, 2), 255, np.uint8))
    nodes = {
        "mean": node("Mean", input="poster.png"),
        "moved": node("MapList", list=[[1, 2]], expression="x + a", a="@mean.luminance"),
    }
    (pd.folder / "graph.json").write_text(json.dumps(graph_of(nodes, "moved.list")))
    pd.start({"it": "pinhole graph.json", "record": "print record"}, "it record")

    def starts_with(numbers):
        pd.send("it bang")
        return any(line.startswith(numbers) for line in pd.lines("record"))

    wait_for(lambda: starts_with("0 2 2 "))
    pd.send(r"it moved.list [[3\,4]\,[5\,6]]", r"it moved.expression max(x\, 4) * 10 + (time >= 0)")
    wait_for(lambda: starts_with("1 51 6 "))
    assert not pd.errors()


def test_a_fader_is_rounded_and_clamped(pd):
    inputs = {
        "count": {"type": "int"},
        "amount": {"type": "float", "min": 0, "max": 1},
        "taps": {"type": "enum", "options": ["3", "5", "7"]},
    }
    (pd.folder / "graph.json").write_text(json.dumps({"pinhole": 1, "inputs": inputs}))
    pd.start({"it": "pinhole graph.json"}, "")
    pd.send("it count 2.4", "it amount 1.5", "it taps 5", "it print")
    for line in r"count \(int\) 2\n", r"amount \(float\) 1\n", r"taps \(enum\) 5,":
        assert re.search(line, pd.log.read_text())
    assert not pd.errors()


@pytest.mark.parametrize(
    ("node", "good", "message", "kept", "env"),
    [
        ("Blobs", "max_count 9", "connectivity 5", "connectivity (int) 8", {}),
        ("Resize", "interpolation linear", "size 32768 32768", "size (vec2) 0 0", {}),
        ("Resize", "", "size 32768 1", "size (vec2) 0 0", MESA),  # too wide only for its textures
        ("Expression", "a 0.5", "expression oops(", "expression (string) smoothstep", {}),
    ],
)
def test_a_value_that_fails_warns_once_and_the_old_one_stays(pd, node, good, message, kept, env):
    objects = {"it": f"pinhole {node}", "each": "bang", "frame": "print frame"}
    pd.start(SOURCE | objects, f"{SOURCE_CORDS}, texture:1 it, it each, each frame", env=env)
    if good:
        pd.send(f"it {good}")

    def warnings_after_some_frames(size):
        pd.load("image", np.zeros((size, 8, 4), np.uint8))
        seen = len(pd.lines("frame"))
        wait_for(lambda: len(pd.lines("frame")) > seen + 3)
        return sum("keeps its value" in line for line in pd.errors())

    for count in 1, 2:  # before the first frame, and during play
        pd.send(f"it {message}")
        warnings_after_some_frames(8)
        wait_for(lambda count=count: warnings_after_some_frames(8) == count)
    assert warnings_after_some_frames(16) == 2
    pd.send("it print")
    assert kept in pd.log.read_text()


def test_a_framebuffer_arrives_the_right_way_up(pd):
    objects, cords = screen("it")
    objects |= {
        "head": "gemhead 10", "buffer": "gemframebuffer", "up": "translateXYZ 0 4 -4",
        "bar": "rectangle 8 4", "it": "pinhole Invert",
    }  # fmt: skip
    pd.start(objects, f"head buffer, buffer up, up bar, buffer:1 it, {cords}")
    for rectangle in 0, 1:
        expected = np.zeros((40, 61 + rectangle, 3), np.uint8)
        expected[20:] = 255
        pd.send(f"buffer dimen {61 + rectangle} 40", f"buffer rectangle {rectangle}")
        pd.wait_for_picture(expected)


def test_a_german_locale(pd, german):
    start_filter(pd, "Gamma", env=german)
    image = opaque((61, 35))
    pd.load("image", image)
    for gamma in 0.04, 0.01:  # the second is the minimum, which a float falls short of
        pd.send(f"it gamma {gamma}")
        pd.wait_for_picture(run("Gamma", input=image, gamma=gamma))
    assert not pd.errors()


def test_reloading_survives_mistakes(pd, tmp_path):
    graph, kernel = tmp_path / "graph.json", tmp_path / "nodes/scale/kernel.cl"
    shutil.copytree(BUILT_NODES / "scale", kernel.parent)
    graph.write_text(json.dumps(chain("Scale", "Invert")))
    start_filter(pd, "graph.json")
    image = opaque((61, 35))
    pd.load("image", image)
    pd.wait_for_picture(255 - image)

    kernel.write_text("float4 pixel(float4 input)\n{\n    return nonsense;\n}\n")
    pd.send("it reload")
    pd.wait_for_error("scale/kernel.cl:3:")
    pd.load("image", image := opaque((61, 35), 2))
    pd.wait_for_picture(255 - image)
    assert sum("scale/kernel.cl:3:" in line for line in pd.errors()) == 1
    graph.write_text("{")
    pd.send("it reload")
    pd.wait_for_error("graph.json:1:2")
    pd.load("image", image := opaque((61, 35), 1))
    pd.wait_for_picture(255 - image)

    graph.write_text(json.dumps(chain() | {"outputs": {"output": "image", "more": "image"}}))
    pd.send("it reload")
    pd.wait_for_picture(image)
    pd.wait_for_error('get an outlet for "more"')


def test_unconnected_inputs_have_their_defaults(pd):
    objects, cords = screen("it")
    pd.start(objects | {"head": "gemhead", "it": "pinhole Invert"}, f"head it, {cords}")
    pd.wait_for_picture(run("Invert"))
    assert not pd.errors()


def test_grey_pictures_matrices_and_bangs(pd):
    objects, cords = screen("it")
    objects |= SOURCE | {"grey": "pix_grey", "it": "pinhole GrayScale", "rows": "print rows"}
    objects |= {"mean": "pinhole RunningAverage", "counts": "pinhole Histogram"}
    cords += (
        ", head image, image grey, grey texture, texture:1 it, it mean, mean counts, counts rows"
    )
    pd.start(objects, cords)
    pd.send("counts bins 2")
    image = np.zeros((35, 61, 4), np.uint8)
    for white in 10, 20:
        image[:white] = 255
        pd.load("image", image)
        pd.send("mean reset")
        expected = ["count 2", f"0 {61 * (35 - white)}", f"1 {61 * white}"]
        wait_for(lambda expected=expected: pd.lines("rows")[-3:] == expected)
    assert not pd.errors()


def test_objects_come_and_go_while_the_window_plays(pd):
    more = {"forward": "send source", "colors": "receive colors", "print": "print color"}
    more |= {"canvas": "pd scratch", "edit": "send pd-scratch"}
    start_filter(pd, "Invert", more, ", texture:1 forward, colors print")
    pd.load("image", np.full((5, 5, 4), 255, np.uint8))
    words = "receive source", "pinhole Label", "pinhole Pipet", "send colors"
    for _ in range(3):
        seen = len(pd.lines("color"))
        pd.send(*(f"edit obj 0 0 {text}" for text in words))
        pd.send(*(f"edit connect {i} 0 {i + 1} 0" for i in range(3)))
        wait_for(lambda seen=seen: len(pd.lines("color")) > seen)
        pd.send("edit clear")
    assert set(pd.lines("color")) == {"1 1 1 1"}
    pd.load("image", image := opaque((61, 35)))
    pd.wait_for_picture(255 - image)
    assert not pd.errors()


def test_an_outlet_that_loses_its_cord_does_not_hold_the_size(pd, tmp_path):
    graph = chain("Invert")
    graph["nodes"]["count"] = {"type": "Histogram", "link": {"input": "image"}, "set": {"bins": 2}}
    graph["outputs"]["counts"] = "count.histogram"
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    objects = {"it": "pinhole graph.json", "unused": "pix_texture", "rows": "print rows"}
    objects |= SOURCE | {"edit": "send pd-test.pd"}
    pd.start(objects, f"{SOURCE_CORDS}, texture:1 it, it unused:1, it:1 rows")
    pd.load("image", np.full((3, 5, 4), 255, np.uint8))
    wait_for(lambda: "1 15 15 15 15" in pd.lines("rows"))
    pd.send("edit disconnect 2 0 3 1")
    pd.load("image", np.full((4, 6, 4), 255, np.uint8))
    wait_for(lambda: "1 24 24 24 24" in pd.lines("rows") or pd.errors())
    assert not pd.errors()


def test_text_comes_as_one_symbol(pd, tmp_path):
    cv2.imwrite(str(tmp_path / "code.png"), code_of(AWKWARD_TEXT))
    inputs = {"code": {"type": "image", "default": "code.png"}, "words": "string"}
    outputs = {"read": "qr.text", "echo": "words"}
    graph = graph_of({"qr": node("DetectQr", input="@code")}, outputs, **inputs)
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    objects = {"it": "pinhole graph.json"}
    for name in outputs:
        objects |= {f"{name}_bytes": "list fromsymbol", name: f"print {name}"}
    pd.start(objects, "it read_bytes, read_bytes read, it:1 echo_bytes, echo_bytes echo")

    def last_text(name):
        pd.send("it bang")
        return bytes(map(int, re.findall(r"\d+", pd.lines(name)[-1]))).decode()

    wait_for(lambda: last_text("read") == AWKWARD_TEXT)
    for typed, text in ('"Grüße\\, 2" ', '"Grüße, 2"'), ("12", "12"), ("", ""):
        pd.send(f"it words {typed}")
        wait_for(lambda text=text: last_text("echo") == text)
    assert not pd.errors()


def test_mistakes_are_told_once_and_pd_lives(pd):
    wide = chain() | {"outputs": dict.fromkeys(range(65), "image")}
    (pd.folder / "wide.json").write_text(json.dumps(wide))
    objects = {
        "head": "gemhead", "scene": "pinhole TestScene", "again": "bang", "frame": "print frame",
        "text": "pinhole DrawText", "blur": "pinhole GaussianBlur", "nothing": "pinhole Invrt",
        "bare": "pinhole", "wide": "pinhole wide.json",
    }  # fmt: skip
    pd.start(objects, "head scene, scene again, again scene, again frame")
    pd.send("scene size 8 8", "blur sigm 2", "blur sigma 1 2", "blur sigma soft", "blur border no")
    pd.send("blur 1 2 3", "text 999 1 1 3553 0", 'text text "two words" 3', "text print")
    assert 'text (string) "two words" 3:' in pd.log.read_text()
    wait_for(lambda: len(pd.lines("frame")) > 3)
    pd.send("window destroy", "scene bang")
    for text in (
        'did you mean "Invert"', "one graph file or node type", 'did you mean "sigma"',
        "not 2 numbers", 'not "soft"', 'no option "no"', "leads back", "more than 64 inlets",
    ):  # fmt: skip
        assert sum(text in line for line in pd.errors()) == 1, text
    assert sum("not a texture" in line for line in pd.errors()) == 2


@needs_build_tree
def test_the_installed_help_patch(display, tmp_path):
    prefix = tmp_path / ".local"
    for component in "runtime", "pure-data":
        execute("cmake", "--install", BUILD, "--prefix", prefix, "--component", component)
    # Away from the external, which Pd must find by itself. The added line clicks the message.
    installed = prefix / "lib/pd/extra/pinhole"
    text = (installed / "pinhole-help.pd").read_text()
    last = len(re.findall(r"^#X (obj|msg|text|floatatom) ", text, re.MULTILINE))
    (tmp_path / "help.pd").write_text(f"{text}#X obj 0 0 loadbang;\n#X connect {last} 0 2 0;\n")
    shutil.copy(installed / "pinhole-help.json", tmp_path)

    def shows_both():
        pixels = window_pixels(display, find_window(display, "^Gem$"))
        cv2.imwrite(str(tmp_path / "shot.png"), pixels[..., ::-1])
        boxes = (pixels[:, 320:] == 255).all(axis=2).sum()
        return pixels[30:330, 10:310].std() > 50 and pixels[:, 320:].std() > 30 and boxes > 300

    log = tmp_path / "log"
    cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
    with running_pd(
        display, log, tmp_path / "help.pd", env={"HOME": tmp_path, "XDG_CACHE_HOME": cache}
    ):
        wait_for(shows_both, 120)
    assert not re.search(r"\[pinhole\]|couldn't create|failed", log.read_text())
