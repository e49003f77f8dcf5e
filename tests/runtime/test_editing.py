"""Edits, saving, nested graphs and reloading."""

import gc
import json
import shutil
import subprocess
import time

import numpy as np
import pytest

import pinhole
from support import BUILD, BUILT_NODES, assert_same, chain, noise, open_graph, run

PIXEL = np.uint8([[10]])


def settle(graph):
    while not graph.prepare():
        time.sleep(0.002)


def test_a_graph_built_from_nothing():
    graph = open_graph(None)
    with graph.edit() as edit:
        edit.input("image", {"type": "image"})
        edit.add("scale", "Scale")
        edit.link("scale.input", "image")
        edit.set("scale.gain", 2)
        edit.link("output", "scale.output")
    assert graph(image=PIXEL)["output"].tolist() == [[20]]
    with graph.edit() as edit:
        edit.remove("scale")
        edit.input("image", None)
    assert (graph.inputs, graph.outputs, graph()) == ({}, {}, {})


def test_a_wrong_edit_changes_nothing():
    graph = open_graph(chain("Invert"))
    graph(image=PIXEL)
    before = graph.document
    with pytest.raises(pinhole.Error, match="cycle"), graph.edit() as edit:
        edit.add("more", "Blur")
        edit.link("more.input", "n0.output")
        edit.link("n0.input", "more.output")
    with pytest.raises(pinhole.Error, match='did you mean "n0"'), graph.edit() as edit:
        edit.remove("N0")
    assert graph.document == before
    assert graph(image=PIXEL + 1)["output"].tolist() == [[244]]


def test_saving_keeps_values_and_an_editors_data(tmp_path):
    document = chain("GaussianBlur", "Threshold") | {"editor": {"zoom": 0.1, "note": 'é\n"'}}
    document["inputs"]["unused"] = {"type": "color", "default": "#ff8000", "editor": [1]}
    graph = open_graph(document)
    graph.set("n0.sigma", 0.04)
    graph.set("n1.mode", "to_zero")
    with graph.edit() as edit:
        edit.annotate("n1", {"position": [10, 20]})
    graph.save(tmp_path / "saved.json")
    document["nodes"]["n0"]["set"] = {"sigma": 0.04}
    document["nodes"]["n1"] |= {"set": {"mode": "to_zero"}, "editor": {"position": [10, 20]}}
    assert json.loads((tmp_path / "saved.json").read_text()) == document
    image = noise("r8", (67, 35))
    assert_same(run(tmp_path / "saved.json", image=image), graph(image=image)["output"])
    with pytest.raises(pinhole.Error, match="No such file"):
        graph.save(tmp_path / "nowhere/saved.json")


@pytest.fixture
def nest(tmp_path):
    """outer.json holds parts/middle.json twice, which holds inner.json."""

    def around(type_, count):
        graph = chain(*[type_] * count)
        graph["inputs"] = {"input": {"type": "image"}, "gain": {"type": "float", "default": 2}}
        graph["nodes"]["n0"]["link"] = {"input": "input", "gain": "gain"}
        return json.dumps(graph)

    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/inner.json").write_text(around("Scale", 1))
    (tmp_path / "parts/middle.json").write_text(around("inner.json", 1))
    (tmp_path / "outer.json").write_text(around("parts/middle.json", 2))
    return tmp_path


def test_nested_graphs_fuse_across_their_edges(nest):
    graph = open_graph(nest / "outer.json")
    assert graph(input=PIXEL, gain=3)["output"].tolist() == [[60]]
    assert graph(**{"n1.gain": 5})["output"].tolist() == [[150]]
    assert (graph.stats["passes"], graph.stats["plans"]) == (1, 1)
    graph.watch("n0/n0/n0.output")
    graph.submit()
    assert graph.read("n0/n0/n0.output").tolist() == [[30]]


def test_errors_in_nested_graphs_name_their_file(nest):
    (nest / "parts/inner.json").write_text(json.dumps(chain("../outer.json")))
    with pytest.raises(pinhole.Error, match=r'inner\.json: node "n0/n0/n0".*contains itself'):
        open_graph(nest / "outer.json")


@pytest.fixture
def workshop(tmp_path):
    shutil.copytree(BUILT_NODES / "scale", tmp_path / "scale")
    (tmp_path / "graph.json").write_text(json.dumps(chain("Scale", "FrameDelay")))
    return tmp_path


def open_live(folder):
    graph = pinhole.Graph(folder / "graph.json", pinhole.Context(node_folders=[folder]), live=True)
    graph(image=PIXEL)
    return graph


def test_reloading_keeps_state_and_values(workshop):
    graph = open_live(workshop)
    graph(image=PIXEL, **{"n0.gain": 2})
    assert not graph.files_changed()
    (workshop / "scale/kernel.cl").write_text(
        "float pixel(float input, float gain) { return input * gain * 3; }"
    )
    assert graph.files_changed() and not graph.files_changed()
    graph.reload()
    settle(graph)
    assert [graph(image=PIXEL)["output"].item() for _ in range(2)] == [20, 60]


def test_reloading_keeps_an_option_by_its_name(tmp_path):
    def save(*options):
        document = {"pinhole": 1, "inputs": {"mode": {"type": "enum", "options": options}}}
        (tmp_path / "graph.json").write_text(json.dumps(document | {"nodes": {}, "outputs": {}}))

    save("a", "b", "c")
    graph = open_graph(tmp_path / "graph.json")
    graph.set("mode", "c")
    for options, expected in (("b", "c", "a"), "c"), (("a", "b"), "a"):
        save(*options)
        graph.reload()
        assert graph.pin("mode").value == expected


def test_a_broken_kernel_is_tried_once_and_the_old_plan_runs_on(workshop):
    graph = open_live(workshop)
    (workshop / "scale/kernel.cl").write_text(
        "/* a\n b */\nfloat pixel(float input)\n{\n    return oops;\n}"
    )
    graph.reload()
    with pytest.raises(pinhole.Error, match=r'(?s)node "n0".*scale/kernel\.cl:5:.*oops'):
        settle(graph)
    started = time.monotonic()
    for _ in range(10_000):
        graph.submit()
    assert time.monotonic() - started < 30 and graph.stats["plans"] == 1
    # Not even a camera that changes its size now stops the show.
    frames = [graph(image=np.uint8([[7, 8]]))["output"].tolist() for _ in range(2)]
    assert frames == [[[0, 0]], [[7, 8]]]


def test_without_live_a_broken_kernel_refuses_the_edit(workshop):
    (workshop / "scale/kernel.cl").write_text("float pixel(float input) { oops }")
    graph = pinhole.Graph(chain("Invert"), pinhole.Context(node_folders=[workshop]))
    graph(image=PIXEL)
    with pytest.raises(pinhole.Error, match="does not compile"), graph.edit() as edit:
        edit.add("bad", "Scale")
        edit.link("output", "bad.output")
    assert graph()["output"].tolist() == [[245]]


def new_kernel(gain):
    """One that no cache has seen."""
    return f"float4 pixel(float4 input) {{ return input * {gain} + {time.time_ns()}e-30f; }}"


needs_gpu = pytest.mark.skipif(not pinhole.devices()[0].is_gpu, reason="a GPU's timing")


@needs_gpu
@pytest.mark.alone
def test_no_submit_waits_for_a_rebuild(workshop):
    graph = open_live(workshop)
    frame = noise("rgba8", (1920, 1080))
    graph(image=frame)
    worst = []
    gc.collect()  # or Python might destroy earlier tests' graphs within a timed call
    for _ in range(5):
        (workshop / "scale/kernel.cl").write_text(new_kernel(1))
        graph.reload()
        plans, times = graph.stats["plans"], []
        while graph.stats["plans"] == plans or len(times) % 20:
            graph.feed("image", frame)
            started = time.perf_counter()
            graph.wait(2)  # the frames are done, but this is where their events are released
            graph.submit()
            times.append(time.perf_counter() - started)
            time.sleep(0.002)
        worst.append(max(times))
    print("slowest submits, ms:", [round(seconds * 1000, 2) for seconds in worst])
    assert max(worst) < 0.002


@pytest.mark.alone
def test_a_saved_kernel_reaches_the_screen(workshop):
    np.save(workshop / "in.npy", np.full((64, 64), 10, np.uint8))
    words = "view", "Scale", "--nodes", ".", "--in", "input=in.npy", "--out", "output=-"
    words = BUILD / "bin/pinhole", *words, "--offscreen", "--watch"
    with subprocess.Popen(words, cwd=workshop, stdout=subprocess.PIPE) as viewer:
        try:
            assert viewer.stdout.read(64 * 64)[0] == 10
            (workshop / "scale/kernel.cl").write_text(new_kernel(2))
            saved = time.monotonic()
            while viewer.stdout.read(64 * 64)[0] != 20:
                assert time.monotonic() - saved < 60
            print("seconds from saving to the screen:", time.monotonic() - saved)
            assert time.monotonic() - saved < 1 or not pinhole.devices()[0].is_gpu
        finally:
            viewer.kill()


def test_a_bang_in_an_edit_fires_once_and_annotating_makes_no_plan():
    graph = open_graph(chain("FrameDelay"))
    graph(image=PIXEL)
    with graph.edit() as edit:
        edit.set("n0.reset", True)
    assert graph(image=PIXEL)["output"].item() == 0
    plans = graph.stats["plans"]
    with graph.edit() as edit:
        edit.annotate("n0", [1, 2])
    assert (graph(image=PIXEL)["output"].item(), graph.stats["plans"]) == (10, plans)
    assert "reset" not in json.dumps(graph.document)


def test_an_option_named_by_a_number():
    graph = open_graph({"pinhole": 1, "inputs": {"k": {"type": "enum", "options": list("1357")}}})
    with graph.edit() as edit:
        edit.set("k", 3)
    assert graph.inputs["k"].value == "3"


def test_edits_read_no_file_and_a_repair_is_noticed(nest, monkeypatch):
    monkeypatch.chdir(nest)
    graph = open_graph("outer.json")
    monkeypatch.chdir("/")
    graph.set("gain", 3)
    (nest / "parts/inner.json").rename(nest / "aside.json")
    with graph.edit() as edit:
        edit.set("n1.gain", 1)
    assert graph(input=PIXEL)["output"].item() == 30
    (nest / "parts/middle.json").write_text(
        (nest / "parts/middle.json").read_text().replace("inner", "new")
    )
    assert graph.files_changed()
    with pytest.raises(pinhole.Error, match="no graph file"):
        graph.reload()
    (nest / "aside.json").rename(nest / "parts/new.json")
    assert graph.files_changed()
    graph.reload(keep_edits=True)
    graph.save(nest / "parts/saved.json")
    assert graph()["output"].item() == run(nest / "parts/saved.json", input=PIXEL).item() == 30
    graph.reload()
    assert graph()["output"].item() == 60


def test_a_live_watch_arrives_without_a_wait(workshop):
    graph = open_live(workshop)
    for _ in range(2):
        graph.watch("n0.output")
        while graph.submit() >= 0 and not graph.request("n0.output"):
            time.sleep(0.002)
        settle(graph)
        assert graph.read("n0.output").item() == 10
        graph.watch("n0.output", False)
        graph.submit()


def test_a_size_that_cannot_be_planned_does_not_stop_a_live_graph():
    document = chain("CopyMasked")
    document["nodes"]["scene"] = {"type": "TestScene", "set": {"size": 1}}
    document["nodes"]["n0"]["link"]["input2"] = "scene.output"
    graph = open_graph(document, live=True)
    graph(image=noise("r8", (4, 4)))
    graph.set("scene.size", 100)
    with pytest.raises(pinhole.Error, match="resize"):
        graph.prepare()
    graph.feed("image", noise("r8", (5, 5)))
    assert graph.shape("output").width == len(graph()["output"]) == 5


def test_the_viewer_outlives_a_save_that_loses_its_input(workshop):
    np.save(workshop / "in.npy", PIXEL)
    words = "view", "graph.json", "--nodes", ".", "--in", "image=in.npy", "--out", "output=-"
    words = BUILD / "bin/pinhole", *words, "--offscreen", "--watch"
    with (
        open(workshop / "log", "w") as log,
        subprocess.Popen(words, cwd=workshop, stdout=subprocess.PIPE, stderr=log) as viewer,
    ):
        try:
            viewer.stdout.read(1)
            (workshop / "graph.json").write_text(
                json.dumps(chain("Scale"))
                .replace('"image": {', '"other": {')
                .replace('"input": "image"', '"input": "other"')
            )
            for _ in range(300):
                if "no input" in (workshop / "log").read_text():
                    break
                time.sleep(0.1)
            assert 'no input "image"' in (workshop / "log").read_text()
            (workshop / "graph.json").write_text(json.dumps(chain("Invert")))
            assert bytes([245]) in iter(lambda: viewer.stdout.read(1), b"")
        finally:
            viewer.kill()
