"""The filter in real libobs, whose render thread draws a scene through it."""

import json
import re
import shutil
import time
from ctypes import c_double, c_int64

import cv2
import numpy as np
import pytest

from hosts.obs import PLUGIN, Scene, call, let_frames_pass, running_obs, ticks
from network.people import portraits, use_models
from screen import wait_for
from support import (
    BUILD,
    assert_close,
    chain,
    context,
    execute,
    graph_of,
    needs_build_tree,
    node,
    noise,
    run,
)

pytestmark = pytest.mark.skipif(
    not (PLUGIN.exists() and shutil.which("obs")), reason="needs OBS Studio"
)
CLEAR = noise("rgba8", (64, 35))
PICTURE, OTHER = (noise("rgba8", (64, 35), seed) | np.uint8([0, 0, 0, 255]) for seed in range(2))
INVERTED = PICTURE ^ np.uint8([255, 255, 255, 0])


@pytest.fixture(scope="module")
def obs(display):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display)
        patch.setenv("LP_NUM_THREADS", "1")
        with running_obs(display, (160, 120)):
            yield
    assert call("bnum_allocs", gives=c_int64) == 0


@pytest.fixture
def scene(obs, tmp_path):
    scene = Scene(tmp_path)
    yield scene
    scene.close()


def save(path, graph):
    path.write_text(json.dumps(graph))
    return {"node": "", "file": path}


def as_obs_has_it(picture):
    """Multiplied by alpha in linear light."""
    color, alpha = np.split(picture / 255, [3], axis=2)
    light = alpha * np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
    color = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return np.rint(np.dstack([color, alpha]) * 255).astype(np.uint8)


def complaint_of(scene):
    """The virtual display's OpenGL is not on the GPU, if there is one, and the filter says so."""
    notice = r"<p>Every picture is read back[^<]*(<br>(shared|host)-\w+: [^<]*)+(<br>)?</p>"
    return re.sub(notice, "", scene.message()) if context().device.is_gpu else scene.message()


def comes_to_show(scene, expected, levels=0):
    expected, deadline = as_obs_has_it(expected), time.monotonic() + 60
    while True:
        try:
            return assert_close(scene.picture(), expected, levels)
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def goes_on_showing(scene, expected):
    let_frames_pass()
    assert_close(scene.picture(), as_obs_has_it(expected))


def says(scene, text):
    wait_for(lambda: let_frames_pass(6) or text in scene.message())


def test_pixels_a_property_a_resize_and_a_saved_scene(scene):
    scene.show(PICTURE, {"node": "Threshold", "Threshold/threshold": 0.25})
    comes_to_show(scene, run("Threshold", input=PICTURE, threshold=0.25))
    scene.set({"Threshold/threshold": 0.75, "Threshold/mode": "to_zero"})
    values = {"threshold": 0.75, "mode": "to_zero"}
    comes_to_show(scene, run("Threshold", input=PICTURE, **values))

    larger = cv2.resize(OTHER, (101, 77))
    scene.set(scene.image_settings(larger), scene.source)
    comes_to_show(scene, run("Threshold", input=larger, **values))
    [saved] = scene.save_and_load()["filters"]
    assert saved["settings"] == {"node": "Threshold"} | {
        f"Threshold/{k}": v for k, v in values.items()
    }
    comes_to_show(scene, run("Threshold", input=larger, **values))

    call(
        "obs_data_erase",
        settings := call("obs_source_get_settings", scene.filter),
        "Threshold/mode",
    )
    call("obs_data_release", settings)
    scene.set({})
    comes_to_show(scene, run("Threshold", input=larger, threshold=0.75))
    assert not complaint_of(scene)


def test_a_graph_sees_colour_apart_from_alpha(scene):
    """Colour that has been multiplied by a low alpha has lost some of its levels."""
    picture = CLEAR | np.uint8([0, 0, 0, 128])
    picture[:5, :, 3] = 0
    scene.show(picture, {"node": "Invert"})
    comes_to_show(scene, run("Invert", input=picture), levels=3)


def test_a_key_is_transparent_and_its_hidden_colour_stays_hidden_when_scaled(scene, tmp_path):
    graph = chain(
        ("Expression", {"expression": "(float4)(input.xyz, 1 - input.y)", "keep_alpha": False})
    )
    picture = np.tile(np.uint8([[255, 0, 0, 255], [0, 255, 0, 255]]), (35, 32, 1))
    scene.show(picture, save(tmp_path / "key.json", graph))
    comes_to_show(scene, run(graph, image=picture))
    call("obs_sceneitem_set_scale", scene.item, (np.ctypeslib.as_ctypes(np.float32([1.3, 1.3]))))
    let_frames_pass()
    red, green, _, alpha = np.moveaxis(scene.picture(), 2, 0)
    assert not green.any() and red.max() > 200 and ((alpha > 50) & (alpha < 200)).any()


def test_a_graph_changes_the_size(scene):
    scene.show(PICTURE, {"node": "Resize"})
    for width, height in (80, 20), (33, 47):
        scene.set({"Resize/size/x": width, "Resize/size/y": height})
        comes_to_show(scene, run("Resize", input=PICTURE, size=[width, height]))
    scene.set({"Resize/size/x": 32768, "Resize/size/y": 2})
    wait_for(lambda: scene.size != [33, 47])
    scene.set({"Resize/size/x": 80, "Resize/size/y": 20})
    comes_to_show(scene, run("Resize", input=PICTURE, size=[80, 20]))


def test_a_broken_graph_is_told_and_the_picture_goes_on(scene, tmp_path):
    path = tmp_path / "graph.json"
    path.write_text('{"pinhole": 1, "nodes": <b>')
    scene.show(PICTURE, {"node": "", "file": path})
    says(scene, "graph.json")
    goes_on_showing(scene, PICTURE)
    scene.set({"hide": True})
    goes_on_showing(scene, PICTURE * 0)

    save(path, chain("Invert"))
    scene.press("reload")
    comes_to_show(scene, INVERTED)
    assert not complaint_of(scene)
    save(path, chain(("Expression", {"expression": "input < nonsense"})))
    scene.press("reload")
    says(scene, "nonsense")
    goes_on_showing(scene, INVERTED)
    for name, text in ("Mean", "gives no picture"), ("Invrt", "did you mean"):
        scene.set({"node": name})
        says(scene, text)
        goes_on_showing(scene, INVERTED)
    assert "Invrt" in scene.properties()["node"][2]


def test_a_value_that_fails_is_told_and_the_old_one_stays(scene):
    scene.show(PICTURE, {"node": "Expression", "Expression/expression": "1-input"})
    comes_to_show(scene, INVERTED)
    scene.set({"Expression/expression": 'nonsense "<b>\\'})
    says(scene, "keeps its value")
    assert "<b>" not in scene.message()
    goes_on_showing(scene, INVERTED)


@pytest.mark.alone
def test_frames_go_on_while_kernels_are_built(scene):
    """Each expression is a new one, which no cache has."""
    expressions = [f"{start} input + {time.time_ns()} * c" for start in ("1 -", "0 * ")]
    with ticks() as times:
        scene.show(PICTURE, {"node": "Expression", "Expression/expression": expressions[0]})
        assert_close(scene.picture(), PICTURE)
        comes_to_show(scene, INVERTED)
        second = len(times)
        scene.set({"Expression/expression": expressions[1]})
        comes_to_show(scene, PICTURE & np.uint8([0, 0, 0, 255]))
    for build in times[:second], times[second:]:
        longest, whole = np.diff(build).max(), build[-1] - build[0]
        print(f"{len(build)} frames in {whole:.2f} s, at most {longest:.3f} s apart")
        assert longest < max(whole / 5, 0.1)


def test_each_kind_of_pin_is_a_property(scene, tmp_path):
    nodes = {
        "flat": node("Constant", color="@tint", size=[64, 35]),
        "held": node("SampleAndHold", input="@image", sample="@take"),
    }
    graph = graph_of(
        nodes,
        {"held": "held.output", "output": "flat.output"},
        image="image",
        tint={"type": "color", "default": [1, 0, 0.2], "help": "1 < 2"},
        take="bang",
        count="int",
        amount={"type": "float", "default": 9, "min": 0, "slider": [0, 4]},
        on="bool",
        taps={"type": "enum", "options": ["3", "5"]},
        place="vec2",
        words="string",
        mask={"type": "image", "optional": True},
    )
    scene.show(PICTURE, save(tmp_path / "all.json", graph))
    comes_to_show(scene, np.full_like(PICTURE, [255, 0, 51, 255]))
    page = scene.properties()
    pins = {key[9:]: it[0] for key, it in page.items() if key.startswith("all.json/")}
    assert pins == {
        "tint": "color",
        "take": "button",
        "count": "int",
        "amount": "float",
        "on": "bool",
        "taps": "list",
        "place/x": "float",
        "place/y": "float",
        "words": "text",
        "mask/source": "list",
    }
    assert page["all.json/tint"][1] == "<p>1 &lt; 2</p>" and page["all.json/amount"][2] == [0, 9]
    assert page["output"][2] == ["", "held"] and page["all.json/mask/source"][2] == [""]
    assert {"", "Blur", "RemoveBackground"} < set(page["node"][2]) and "Mean" not in page["node"][2]
    settings = call("obs_source_get_settings", scene.filter)
    assert call("obs_data_get_double", settings, "all.json/amount", gives=c_double) == 9
    call("obs_data_release", settings)

    scene.set({"all.json/tint": 0xFF302010})
    comes_to_show(scene, np.full_like(PICTURE, [0x10, 0x20, 0x30, 255]))
    scene.set({"output": "held"})
    wait_for(lambda: scene.picture()[0, 0, 0] != 0x10)
    for picture in PICTURE, OTHER:
        scene.set(scene.image_settings(picture), scene.source)
        let_frames_pass()
        scene.press("all.json/take")
        comes_to_show(scene, picture)
    scene.set(scene.image_settings(PICTURE), scene.source)
    goes_on_showing(scene, OTHER)


def test_another_source_feeds_a_further_image_also_when_it_is_renamed(scene):
    backdrop = scene.create("image_source", "backdrop", scene.image_settings(OTHER))
    scene.show(PICTURE, {"node": "Max", "Max/input2/source": "backdrop"})
    comes_to_show(scene, np.maximum(PICTURE, OTHER))
    assert scene.properties()["Max/input2/source"][2] == ["", "backdrop"]
    call("obs_source_set_name", backdrop, "beach")
    scene.set(scene.image_settings(INVERTED), backdrop)
    comes_to_show(scene, np.maximum(PICTURE, INVERTED))
    scene.set({"Max/input2/source": "source"})
    comes_to_show(scene, PICTURE)


def test_a_slow_camera_gives_each_frame_once(scene):
    scene.show(None, {"node": "FrameDifference"})
    moved = run("Difference", input=PICTURE, input2=OTHER)

    def shows_motion_between_frames():
        for picture in PICTURE, OTHER:
            scene.film(picture)
            let_frames_pass(4)
        return np.array_equal(scene.picture(), moved)

    wait_for(shows_motion_between_frames)


def test_without_its_model_the_default_says_how_to_get_it(scene, monkeypatch):
    monkeypatch.delenv("PINHOLE_MODELS", raising=False)
    scene.show(PICTURE, {})
    says(scene, "fetch_models.py")
    goes_on_showing(scene, PICTURE)


@pytest.mark.slow
def test_the_default_removes_the_background(scene, monkeypatch):
    use_models(monkeypatch)
    person = cv2.cvtColor(cv2.resize(portraits()[4][:432], (160, 120)), cv2.COLOR_RGB2RGBA)
    expected = run("RemoveBackground", input=person)["output"]
    assert expected[60, 80, 3] > 230 and expected[2, 2, 3] < 25
    scene.show(person, {})
    comes_to_show(scene, expected, levels=2)


@needs_build_tree
def test_it_is_installed_where_obs_looks(tmp_path):
    for part in "runtime", "obs":
        execute("cmake", "--install", BUILD, "--prefix", tmp_path / "usr", "--component", part)
    folder = execute("pkg-config", "--variable=libdir", "libobs").stdout.strip()
    needs = execute("ldd", f"{tmp_path}{folder}/obs-plugins/obs-pinhole.so").stdout
    assert f"libpinhole.so.1 => {tmp_path}" in needs and "not found" not in needs
