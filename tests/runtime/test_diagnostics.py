"""Errors that say where they are, warnings of lost records, and what else a list knows."""

import json
import warnings

import numpy as np
import pytest

import pinhole
from support import chain, command, context, open_graph


def places(error):
    return [(problem.node, problem.pin) for problem in error.diagnostics]


def test_each_error_has_its_node_and_pin():
    document = chain(("GaussianBlur", {"sigm": 1}), "Nothing", ("Scale", {"gain": "high"}))
    document["inputs"]["level"] = {"type": "float", "default": 5, "max": 1}
    with pytest.raises(pinhole.Error) as raised:
        open_graph(document)
    assert places(raised.value) == [(None, "level"), ("n1", None), ("n0", "sigm"), ("n2", "gain")]
    assert [d.message for d in raised.value.diagnostics] == str(raised.value).splitlines()


def test_errors_of_setting_and_planning_have_them_too():
    document = chain("Add")
    document["inputs"]["other"] = {"type": "image"}
    document["nodes"]["n0"]["link"]["input2"] = "other"
    graph = open_graph(document)
    with pytest.raises(pinhole.Error) as raised:
        graph.set("n0.apply", "perhaps")
    assert places(raised.value) == [("n0", "apply")]
    graph.expect("image", 4, 4)
    graph.expect("other", 5, 5)
    for _ in range(2):  # the second time, it is the saved failure
        with pytest.raises(pinhole.Error) as raised:
            graph.prepare()
        assert places(raised.value) == [("n0", "input2")]


def dots(count):
    """Separate bright pixels in a picture of 256 by 256."""
    image = np.zeros((256, 256), np.uint8)
    image[::5, ::5].flat[:count] = 255
    return image


def test_an_overflow_warns_once_and_names_the_pin():
    graph = open_graph("Blobs")
    graph.set("min_area", 1)
    with pytest.warns(pinhole.GraphWarning, match=r'2500.*room for 1024.*raise "max_count"') as got:
        for _ in range(3):
            assert len(graph(input=dots(2500))["blobs"]) == 1024
    assert [(w.message.diagnostic.node, w.filename) for w in got] == [("Blobs", __file__)]
    assert graph.result("blobs").is_incomplete
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(graph(max_count=2500)["blobs"]) == 2500
    assert not graph.result("blobs").is_incomplete


@pytest.mark.parametrize("pin", ["track.blobs", "draw.output"])
def test_what_is_made_from_an_overflowed_list_warns_of_that_list(pin):
    nodes = {
        "find": {
            "type": "Blobs",
            "link": {"input": "image"},
            "set": {"min_area": 1, "max_count": 8},
        },
        "track": {"type": "BlobTracker", "link": {"blobs": "find.blobs"}},
        "draw": {"type": "DrawBlobs", "link": {"input": "image", "blobs": "track.blobs"}},
    }
    log = []
    graph = open_graph(chain() | {"nodes": nodes, "outputs": {"output": pin}}, on_log=log.append)
    graph(image=dots(8))
    assert not log and not graph.result("output").is_incomplete
    graph(image=dots(9))
    assert graph.result("output").is_incomplete
    assert [(d.severity, d.node, d.pin) for d in log] == [("warning", "find", "max_count")]
    assert 'raise "find.max_count"' in log[0].message


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.jsonl"])
def test_the_command_warns_once_of_an_overflow(tmp_path, name):
    np.save(tmp_path / "in.npy", dots(2500))
    words = "run", "Blobs", "--in", "input=in.npy", "--set", "min_area=1", "--frames", 5
    (line,) = command(*words, "--out", f"blobs={name}", cwd=tmp_path).stderr.splitlines()
    assert line.startswith("warning: ") and line.endswith('raise "max_count"')


@pytest.mark.parametrize("pin", ["max_count", "max_points"])
def test_either_list_of_contours_names_the_pin_that_is_too_low(pin):
    log = []
    graph = open_graph("Contours", on_log=log.append)
    graph.feed("input", dots(100))
    graph.set(pin, 20)
    graph.submit()
    assert graph.result("contours").is_incomplete and graph.result("points").is_incomplete
    assert [d.pin for d in log] == [pin]


def test_a_detector_that_keeps_its_strongest_points_does_not_warn():
    log = []
    graph = open_graph("Fast", on_log=log.append)
    graph(input=dots(2500), max_count=16)
    result = graph.result("keypoints")
    assert result.found > len(result.value) == 16
    assert not log and not result.is_incomplete


def test_a_list_knows_the_size_that_it_was_measured_in():
    nodes = {
        "half": {"type": "Resize", "link": {"input": "image"}, "set": {"size": [128, 64]}},
        "find": {"type": "Blobs", "link": {"input": "half.output"}},
        "track": {"type": "BlobTracker", "link": {"blobs": "find.blobs"}},
    }
    graph = open_graph(chain() | {"nodes": nodes, "outputs": {"output": "track.blobs"}})
    graph(image=dots(0))
    assert graph.result("output").image_size == graph.measured_in("output") == (128, 64)


def test_a_list_that_is_only_like_another_has_its_record():
    assert open_graph("FindHomography").outputs["inliers"].dtype.names == (
        open_graph("Match").outputs["matches"].dtype.names
    )


def test_the_main_image_is_output_or_else_the_first():
    document = chain("Invert") | {"outputs": {"mask": "n0.output", "output": "n0.output"}}
    graph = open_graph(document)
    assert (graph.main_image(), graph.main_image(output=True)) == ("image", "output")
    assert open_graph(document | {"outputs": {"b": "image", "a": "image"}}).main_image(True) == "b"
    assert open_graph("Mean").main_image(output=True) is None


def test_the_plan_and_the_catalogue_as_json():
    graph = open_graph(chain("Invert", "Scale"))
    graph.expect("image", 64, 32, "r8")
    plan = json.loads(graph.plan("json"))
    (only,) = plan["passes"]
    assert (only["nodes"], plan["buffers"]) == ("n0 + n1", [64 * 32])
    assert [(r["name"], r["storage"], r["width"]) for r in only["reads"]] == [("image", "port", 64)]
    assert only["kernel"] in plan["programs"][only["program"]]
    nodes = {node["name"]: node for node in context().catalogue}
    assert list(nodes) == list(context().nodes)
    assert nodes["FindMarks"]["inputs"]["input"]["formats"] == ["r8"]
    assert nodes["FindMarks"]["outputs"]["marks"]["fields"] == {"level": "int", "at": "vec2"}
    assert open_graph("FindMarks").description == nodes["FindMarks"]


def test_a_colour_space_is_no_reason_for_a_plan():
    graph = open_graph(chain())
    graph.expect("image", 2, 2, "nv12")
    graph.prepare()
    colours = []
    for space in "bt709", "bt601", "bt709_full_range":
        graph.feed("image", np.uint8([[145, 145], [145, 145], [54, 34]]), "nv12", space)
        colours.append(graph()["output"][0, 0, :3].tolist())
    assert colours == [[0, 216, 0], [0, 255, 1], [0, 203, 8]]
    assert graph.stats["plans"] == 1
