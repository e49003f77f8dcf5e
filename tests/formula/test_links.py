"""What values can drive: pins of other types, sizes, `reset` and `apply`."""

import json

import numpy as np
import pytest

import pinhole
from support import graph_of, node, open_graph, run


def pixel(*numbers):
    return np.float32([[numbers if len(numbers) > 1 else numbers[0]]])


@pytest.mark.parametrize(
    ("given", "value", "taken", "expected"),
    [
        ("float", 2.5, "int", 3),
        ("float", -0.2, "bool", 1),
        ("int", 0, "bool", 0),
        ("float", 0.5, "color", (0.5, 0.5, 0.5, 1)),
        ("bool", True, "color", (1, 1, 1, 1)),
        ("color", [1, 0, 0, 1], "float", 0.299),
        ("color", [0, 0, 0, 1], "bool", 0),
        ("bool", True, "vec2", (1, 1)),
    ],
)
def test_numbers_and_colours_link_to_each_other(tmp_path, given, value, taken, expected):
    inner = tmp_path / "inner.json"
    inner.write_text(
        json.dumps(graph_of({"n": node("Math", a="@x", expression="a")}, "n.output", x=taken))
    )
    document = graph_of({"inner": node(str(inner), x="@x")}, "inner.output", x=given)
    assert run(document, x=value) == pytest.approx(expected)


def test_a_float_from_the_device_drives_a_colour_and_an_enum():
    nodes = {
        "mean": node("Mean", input="@image"),
        "grey": node("Constant", color="@mean.luminance", size=[2, 1], format="rgba32f"),
        "flip": node("Threshold", input="@image", mode="@mean.mean", threshold=0.5),
    }
    document = graph_of(nodes, {"grey": "grey.output", "cut": "flip.output"}, image="image")
    with open_graph(document) as graph:
        results = graph(image=pixel(0.75))
        assert results["grey"][0, 1].tolist() == [0.75, 0.75, 0.75, 1]
        assert results["cut"] == run("Threshold", input=pixel(0.75), threshold=0.5, mode=1)


def test_a_vector_for_a_number_is_refused_by_name():
    nodes = {
        "pair": node("Math", expression="vec2(1, 2)"),
        "on": node("Hysteresis", input="@pair.output"),
    }
    with pytest.raises(pinhole.Error, match=r'"input" needs a float, but "pair.output" is a vec2'):
        run(graph_of(nodes, "on.output"))


def test_a_constant_result_drives_a_size_and_a_moving_one_is_refused():
    nodes = {
        "info": node("Info", input="@image"),
        "size": node("Math", a="@info.size", b="@share", expression="a * b"),
        "small": node("Constant", size="@size.output"),
    }
    document = graph_of(nodes, "small.output", image="image", share="float")
    with open_graph(document) as graph:
        assert graph.pin("share").replans
        assert graph(image=np.zeros((20, 40), np.uint8), share=0.5)["output"].shape == (10, 20, 4)
        assert graph(share=0.25)["output"].shape == (5, 10, 4)
        with pytest.raises(pinhole.Error, match=r'"size.output" changes with time'):
            graph(**{"size.expression": "a * time"})


def test_apply_from_a_node_makes_no_new_plan():
    nodes = {
        "on": node("Toggle", input="@press"),
        "invert": node("Invert", input="@image", apply="@on.output"),
    }
    with open_graph(graph_of(nodes, "invert.output", image="image", press="bang")) as graph:
        shown = [graph(image=pixel(0.25), press=press)["output"] for press in (0, 1, 0, 1)]
        assert np.ravel(shown).tolist() == [0.25, 0.75, 0.75, 0.25]
        assert graph.stats["plans"] == 1


@pytest.mark.parametrize("name", ["RunningAverage", "FrameDelay", "SlitScan"])
@pytest.mark.parametrize("side", ["host", "device"])
def test_reset_from_a_node_does_as_the_hosts_own(name, side):
    nodes = {
        "mean": node("Mean", input="@flag"),
        "high": node("Hysteresis", input="@mean.luminance" if side == "device" else "@level"),
        "state": node(name, input="@image", reset="@high.output"),
    }
    document = graph_of(nodes, "state.output", image="image", flag="image", level="float")
    with open_graph(document) as graph, open_graph(name) as plain:
        for index, resets in enumerate([0, 0, 0, 1, 0, 0, 1, 1, 0]):
            image = np.full((2, 5), index / 10 + 0.1, np.float32)
            actual = graph(image=image, flag=pixel(resets), level=resets)["output"]
            assert np.array_equal(actual, plain(input=image, reset=resets)["output"]), index


def test_state_follows_a_moving_picture_and_else_time():
    nodes = {
        "time": node("Time"),
        "lit": node("Expression", input="@image", a="@time.seconds", expression="a"),
        "before": node("FrameDelay", input="@lit.output"),
    }
    with open_graph(graph_of(nodes, "before.output", image="image")) as graph:
        graph(image=pixel(0), time=0)
        assert [graph(time=time / 8)["output"] for time in (1, 2)] == [0, 1 / 8]
        graph(image=pixel(0), time=3 / 8)
        assert [graph(time=time / 8)["output"] for time in (4, 5)] == [2 / 8, 2 / 8]


def test_a_bang_from_the_device_counts_once_however_often_the_graph_runs():
    nodes = {
        "line": node("LineCrossing", list="@list"),
        "count": node("Counter", up="@line.crossed"),
    }
    document = graph_of(nodes, "count.output", list={"type": "list", "record": "tracked_blob"})
    with open_graph(document) as graph:
        records = np.zeros(1, graph.pin("list").dtype)
        for x in (300, 340):
            records["id"], records["x"], records["y"] = 1, x, 50
            graph(list=records)
        assert [graph()["output"] for _ in range(3)] == [1, 1, 1]


def test_a_bang_from_the_device_resets_a_faster_stream_once():
    nodes = {
        "line": node("LineCrossing", list="@list"),
        "state": node("EveryPass", values="@values", reset="@line.crossed"),
    }
    people = {"type": "list", "record": "tracked_blob"}
    with open_graph(graph_of(nodes, "state.frames", list=people, values="matrix")) as graph:
        records, values = np.zeros(1, graph.pin("list").dtype), np.ones((1, 2), np.float32)
        frames = []
        for x in (300, 300, 340):
            records["id"], records["x"], records["y"] = 1, x, 50
            frames.append(graph(list=records, values=values)["output"])
        frames += [graph(values=values)["output"] for _ in range(2)]
    assert frames == [1, 2, 1, 2, 3]


def test_more_sliders_than_a_kernel_has_arguments():
    nodes = {"n0": node("Mean", input="@image")}
    for index in range(1, 101):
        before = "@n0.luminance" if index == 1 else f"@n{index - 1}.output"
        nodes[f"n{index}"] = node("Math", expression="a + b + c + d", a=before, b=1, c=2, d=3)
    with open_graph(graph_of(nodes, "n100.output", image="image")) as graph:
        assert graph(image=pixel(1))["output"] == 601
        launches = graph.stats["passes_run"]
        assert graph(image=pixel(2))["output"] == 602
        assert graph.stats["passes_run"] == launches + 3  # two of them are Mean's
        assert graph(**{"n100.d": 4, "n1.b": 2})["output"] == 604
