"""What the panel's requests do to a run: readings, edits, mistakes and saving."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import cv2
import numpy as np
import pytest

from media_support import running
from panel_support import Client, serving, write_graph
from screen import screen_pixels, virtual_display, wait_for
from support import ROOT, chain, command, from_unit, graph_of, node

pytestmark = pytest.mark.usefixtures("in_tmp_path", "software_vulkan")

FED = "--in", "image=in.npy"
RAMP = np.dstack(
    [*np.meshgrid(np.linspace(0, 1, 67), np.linspace(0, 1, 35)), *np.ones((2, 35, 67))]
)


@pytest.fixture(autouse=True)
def picture(in_tmp_path):
    np.save("in.npy", from_unit(RAMP, "uint8"))


def errors(run, pins=()):
    notices = run.look(dict.fromkeys(pins, 32))["notices"]
    return [notice["node"] for notice in notices if notice["is_error"]]


def is_near(picture, expected):
    return picture.shape == expected.shape and np.abs(picture / 255 - expected).mean() < 0.02


def test_pictures_are_shrunk_from_any_depth():
    np.save("grey.npy", RAMP[..., 0].astype(np.float32))
    np.save("deep.npy", from_unit(RAMP, "uint16"))
    graph = graph_of({}, "image", image="image", grey="image", deep="image")
    words = "--in", "grey=grey.npy", "--in", "deep=deep.npy"
    with serving("run", write_graph(graph), *FED, *words) as run:
        assert is_near(run.picture("image"), RAMP[..., :3])
        assert is_near(run.picture("grey"), RAMP[..., [0, 0, 0]])
        small = cv2.resize(RAMP[..., :3], (20, 10), interpolation=cv2.INTER_AREA)
        assert is_near(run.picture("deep", 20), small)
        assert run.reading("deep", "format") == "rgba16"


def test_values_lists_and_times_are_read():
    nodes = {"size": node("Info", input="@image"), "invert": node("Invert", input="@image")}
    points = {"type": "list", "record": "contour_point", "default": [[1, 2], [3, 4]]}
    graph = graph_of(nodes, "invert.output", image="image", points=points)
    np.save("in.npy", from_unit(np.stack([RAMP, RAMP]), "uint8"))
    with serving("run", write_graph(graph), *FED) as run:
        assert run.reading("size.size", "value") == [67, 35]
        assert [(it["x"], it["y"]) for it in run.reading("points", "value")] == [(1, 2), (3, 4)]
        wait_for(lambda: "invert" in run.look({})["times"])


@pytest.mark.parametrize("verb", [["run"], ["view", "--offscreen"]], ids=["run", "view"])
def test_the_show_outlasts_a_mistake_and_takes_its_mending(verb):
    with serving(*verb, write_graph(chain("Invert")), *FED) as run:
        own = node("Expression", input="@image", expression="inptu")
        run.ask("edit", patch={"nodes": {"own": own}, "outputs": {"output": "own.output"}})
        wait_for(lambda: errors(run) == ["own"])
        frames = run.look({})["frames"]
        wait_for(lambda: run.look({})["frames"] > frames + 2)
        run.ask("edit", patch={"nodes": {"own": {"set": {"expression": "input"}}}})
        wait_for(lambda: is_near(run.picture("output"), RAMP[..., :3]))
        assert errors(run) == []
        small = node("Resize", input="@own.output", size=[20, 10])
        run.ask("edit", patch={"nodes": {"small": small}, "outputs": {"output": "small.output"}})
        wait_for(lambda: run.picture("output").shape == (10, 20, 3))
        run.ask("edit", patch={"nodes": {"small": None}, "outputs": {"output": None}})
        frames = run.look({})["frames"]
        wait_for(lambda: run.look({})["frames"] > frames + 2)
        run.stop()


def test_an_edit_cannot_take_what_the_run_needs(display):
    graph = chain("Invert")
    graph["outputs"]["side"] = "image"
    words = "--window", "16x9", "--window", "side=16x9", "--out", "n0.output=out.npy"
    with serving("view", write_graph(graph), *FED, *words, env={"DISPLAY": display}) as run:
        assert "--in feeds" in run.refusal("edit", patch={"inputs": {"image": None}})
        assert "--out takes" in run.refusal("edit", patch={"nodes": {"n0": None}})
        assert "a window shows" in run.refusal("edit", patch={"outputs": {"side": None}})
        loop = {"nodes": {"n0": {"link": {"input": "n0.output"}}}}
        assert "FrameDelay" in run.refusal("edit", patch=loop)
        run.stop()


def test_a_window_keeps_its_last_picture():
    graph = graph_of({"paper": node("Constant", size=[8, 8])}, "paper.output")
    with serving("view", "--offscreen", write_graph(graph)) as run:
        assert "needs a picture" in run.refusal("edit", patch={"outputs": {"output": None}})


def test_a_saved_example_differs_only_where_it_was_changed():
    before = (ROOT / "examples/chroma-key.json").read_text()
    before = before.replace('    "hsv"', '    // Hue tells green best.\n    "hsv"')
    Path("g.json").write_text(before.replace('"cut.output"}', '"image"}'))
    before = Path("g.json").read_text()
    with serving("run", "g.json", *FED) as run:
        run.ask("set", values={"softness": 2.5})
        assert not run.ask("patch")["is_saved"]
        assert run.ask("save")["is_saved"]
    assert Path("g.json").read_text() == before.replace('"default": 1,', '"default": 2.5,')


def test_saving_asks_before_it_replaces_other_work_and_the_end_loses_no_edit():
    Path("other.json").write_text("theirs")
    with serving("edit", "new.json", *FED) as run:
        run.ask("save")
        assert "is there already" in run.ask("save", path="other.json")["question"]
        Path("new.json").write_text("changed by hand")
        assert "another program" in run.ask("save")["question"]
        run.ask("edit", patch={"nodes": {"late": {"type": "Invert"}}})
        run.stop()
    assert Path("other.json").read_text() == "theirs"
    assert Path("new.json").read_text() == "changed by hand"
    assert "late" in json.loads(Path("new.unsaved.json").read_text())["nodes"]
    command("check", "new.unsaved.json")


def test_watching_files_loses_no_edit():
    inner = graph_of({"own": node("Invert", input="@image")}, "own.output", image="image")
    outer = graph_of({"part": node("inner.json", image="@image")}, "part.output", image="image")
    write_graph(inner, "inner.json")
    words = "view", write_graph(outer), "--offscreen", "--frames", 10**9, "--watch", *FED

    def after_writing(name, text, outcome="reloaded"):
        before = Path("log").read_text().count(outcome)
        Path(name).write_text(text)
        wait_for(lambda: Path("log").read_text().count(outcome) > before)
        return list(run.graph()["nodes"])

    with serving(*words) as run:
        run.ask("edit", patch={"nodes": {"late": {"type": "Invert"}}})
        assert after_writing("inner.json", json.dumps(inner, indent=1)) == ["part", "late"]
        assert after_writing("g.json", "{,", "g.json:1") == ["part", "late"]
        assert after_writing("g.json", json.dumps(outer, indent=1)) == ["part"]
        assert "g.unsaved.json" in run.look({})["notices"][0]["message"]
        assert run.ask("patch")["is_saved"] and "question" not in run.ask("save")
        run.stop()
    assert list(map(str, Path().glob("*unsaved*"))) == ["g.unsaved.json"]
    assert "late" in json.loads(Path("g.unsaved.json").read_text())["nodes"]


def test_values_reach_the_preset():
    words = "run", write_graph(graph_of({}, "level", level="float")), "--preset", "preset.json"
    with serving(*words) as run:
        run.ask("set", values={"level": 3})
        run.stop()
    assert json.loads(Path("preset.json").read_text()) == {"level": 3}
    assert sorted(os.listdir()) == ["g.json", "in.npy", "log", "preset.json"]


@pytest.fixture
def desktop():
    """The environment of one whose browser only writes its address into the file "opened"."""
    Path("xdg-open").write_text(
        f'#!/bin/sh\ncd "{Path.cwd()}" && echo "$1" >part && mv part opened\n'
    )
    Path("xdg-open").chmod(0o755)
    return {"DISPLAY": "none", "PATH": f"{Path.cwd()}:{os.environ['PATH']}"}


def opened():
    wait_for(Path("opened").exists)
    return Client(Path("opened").read_text().strip())


def test_the_browser_gets_an_address_that_works_once(desktop):
    with running("edit", *FED, env=desktop):
        ticket = opened()
        key = re.search(r"/(\w{32})/", Path("log").read_text())[1]
        assert ticket.key != key
        assert ticket.request(f"/{ticket.key}/").headers["Location"] == f"/{key}/"
        assert ticket.request(f"/{ticket.key}/").status == 403


@pytest.mark.slow
def test_the_demo_shows_the_picture_and_opens_the_patch(desktop):
    with virtual_display(320, 180) as display:
        env = os.environ | desktop | {"DISPLAY": display, "PINHOLE_PREBUILT": "1"}
        words = ROOT / "dev", "demo", "--window", "320x180", "--rate", "2"
        with subprocess.Popen(words, env=env) as demo:
            try:
                ticket = opened()
                page = ticket.request(f"/{ticket.key}/").headers["Location"]
                assert "screen" in Client(urljoin(ticket.url, page)).graph()["nodes"]
                wait_for(lambda: len(np.unique(screen_pixels(display))) > 100)
            finally:
                demo.terminate()
