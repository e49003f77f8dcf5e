"""Values from a controller never end a show, and a module's failure is its node's."""

import json

import numpy as np
import pytest

import pinhole
from support import chain, open_graph

MARKS = np.uint8([[1, 2, 3]])
both_ways = pytest.mark.parametrize("live", [False, True])


def play(graph, frames=3, **inputs):
    for _ in range(frames):
        outputs = graph(**inputs)
        graph.prepare(wait=True)
    return outputs


@pytest.mark.parametrize(
    ("pin", "sent", "taken"),
    [
        ("count", 2.4, 2),
        ("count", 2.6, 3),
        ("count", -5, 1),
        ("count", float("inf"), 2**31 - 1),
        ("amount", 1.5, 1),
        ("amount", -1e300, 0),
        ("point", [-3, 7], (0, 5)),
        ("mode", 1.2, "b"),
        ("mode", 9, "c"),
        ("mode", "a", "a"),
        ("taps", 5, "5"),
        ("taps", 100, "7"),
        ("tint", "#ff0000", (1, 0, 0, 1)),
    ],
)
def test_a_fader_is_rounded_and_clamped(pin, sent, taken):
    inputs = {
        "count": {"type": "int", "min": 1},
        "amount": {"type": "float", "min": 0, "max": 1, "default": 0.5},
        "point": {"type": "vec2", "min": 0, "max": 5},
        "mode": {"type": "enum", "options": ["a", "b", "c"], "default": "c"},
        "taps": {"type": "enum", "options": ["3", "5", "7"]},
        "tint": {"type": "color"},
    }
    graph = open_graph({"pinhole": 1, "inputs": inputs})
    graph.control(pin, sent)
    assert graph.pin(pin).value == taken
    with pytest.raises(pinhole.Error, match="NaN"):
        graph.control(pin, float("nan"))
    assert graph.pin(pin).value == taken


@both_ways
@pytest.mark.parametrize("order", [1, -1])
def test_a_value_that_cannot_be_planned_is_taken_back_alone(live, order):
    nodes = {name: {"type": "FindMarks", "link": {"input": "image"}} for name in ("a", "b")}
    outputs = {"a": "a.marks", "b": "b.marks"}
    log = []
    graph = open_graph(chain() | {"nodes": nodes, "outputs": outputs}, live=live, on_log=log.append)
    graph(image=MARKS)
    for pin, value in [("a.max_count", 2**30), ("b.max_count", 9)][::order]:
        graph.control(pin, value)
    assert graph.shape("a").height == 4
    assert len(play(graph, 4, image=MARKS)["a"]) == 3
    assert (graph.shape("a").height, graph.shape("b").height) == (4, 9)
    assert [(d.severity, d.node, d.pin) for d in log] == [("warning", "a", "max_count")]
    assert "keeps its value" in log[0].message and "2 GiB" in log[0].message


@both_ways
@pytest.mark.parametrize(
    ("pin", "value", "cause"), [("size", 13, "unlucky"), ("number", -1, "neg")]
)
def test_a_value_that_a_module_refuses_is_taken_back(live, pin, value, cause):
    log = []
    graph = open_graph("Refuser", live=live, on_log=log.append)
    graph.control("number", 2)
    graph()
    graph.control(pin, value)
    assert play(graph)["output"] == 2
    assert (graph.pin("size").value, graph.pin("number").value) == (1, 2)
    assert [d.pin for d in log] == [pin] and cause in log[0].message


@both_ways
def test_text_that_does_not_compile_is_taken_back(live):
    graph = open_graph("Expression", live=live)
    graph(input=MARKS, expression="input")
    graph.control("expression", "oops(")
    with pytest.warns(pinhole.GraphWarning, match='"expression" keeps its value'):
        assert play(graph, input=MARKS)["output"].tolist() == MARKS.tolist()
    assert graph.pin("expression").value == "input"


@both_ways
@pytest.mark.parametrize("change", ["edit", "reload"])
def test_a_value_stays_on_trial_through_a_change_of_the_graph(live, change):
    log = []
    graph = open_graph("Refuser", live=live, on_log=log.append)
    graph(number=2)
    graph.control("number", -1)
    if change == "reload":
        graph.reload()
    else:
        with graph.edit() as edit:
            edit.annotate("Refuser", [1])
    assert play(graph)["output"] == 2
    assert [d.pin for d in log] == ["number"]


def test_text_from_the_file_comes_back_after_an_edit():
    document = chain(("Expression", {"expression": "input"}))
    graph = open_graph(document, on_log=lambda _: None)
    graph.control("n0.expression", "oops(")
    with graph.edit() as edit:
        edit.annotate("n0", [1])
    assert graph(image=MARKS)["output"].tolist() == MARKS.tolist()
    assert graph.pin("n0.expression").value == "input"


def test_an_edits_own_value_is_not_on_trial():
    graph = open_graph("Refuser")
    graph.control("number", 2)
    with graph.edit() as edit:
        edit.set("number", -1)
    with pytest.raises(pinhole.Error, match="negative"):
        graph()


def test_a_value_that_waits_for_its_trial_gives_way_to_a_later_one():
    nodes = {name: {"type": "Refuser"} for name in "abc"}
    document = {"pinhole": 1, "nodes": nodes, "outputs": {name: f"{name}.output" for name in nodes}}
    graph = open_graph(document, on_log=lambda _: None)
    for name, number in zip("abc", (1, -1, 3), strict=True):
        graph.control(f"{name}.number", number)
    graph()
    graph.control("c.number", 0)
    assert play(graph) == {"a": 1, "b": 0, "c": 0}


@both_ways
def test_a_host_can_take_back_what_it_cannot_serve(live):
    log = []
    graph = open_graph("FindMarks", live=live, on_log=log.append)
    graph.control("max_count", 9)
    graph(input=MARKS)
    assert not graph.take_back("too late")
    graph.control("max_count", 1000)
    graph.prepare(wait=True)
    assert graph.shape("marks").height == 1000 and graph.take_back("no room")
    assert graph.shape("marks").height == 9
    assert [d.message for d in log] == [
        '"max_count" keeps its value, because the new one fails: no room'
    ]


def test_a_compilers_log_is_one_problem():
    with pytest.raises(pinhole.Error, match="oops") as raised:
        open_graph("Expression")(input=MARKS, expression="oops(")
    assert [(d.node, d.message) for d in raised.value.diagnostics] == [
        ("Expression", str(raised.value))
    ]


def test_a_failing_prepare_is_its_nodes_error_and_is_tried_once():
    graph = open_graph("Refuser")
    before = graph()["preparations"]
    graph.set("size", 13)
    for _ in range(5):
        with pytest.raises(pinhole.Error, match="unlucky") as raised:
            graph.submit()
    assert (raised.value.status, [d.node for d in raised.value.diagnostics]) == (-1, ["Refuser"])
    assert graph(size=2)["preparations"] == before + 2


def test_a_failing_run_is_its_nodes_error_and_rebuilds_nothing():
    graph = open_graph("Refuser")
    before = graph()["preparations"]
    with pytest.raises(pinhole.Error, match="negative") as raised:
        graph(number=-1)
    assert (raised.value.status, [d.node for d in raised.value.diagnostics]) == (-1, ["Refuser"])
    assert graph(number=1) == {"output": 1, "preparations": before}


def test_a_live_graph_logs_a_failed_build_once():
    log = []
    graph = open_graph("Refuser", live=True, on_log=log.append)
    graph(number=2)
    graph.set("size", 13)
    for _ in range(100_000):
        if graph()["output"] == 2 and log:
            break
    assert [graph()["output"] for _ in range(5)] == [2] * 5
    assert [(d.severity, d.node) for d in log] == [("error", "Refuser")]


def test_a_string_is_code_unless_every_node_that_takes_it_says_otherwise():
    names = "note", "file", "unmarked"
    document = {
        "pinhole": 1,
        "inputs": {name: {"type": "string"} for name in (*names, "both", "unused")},
        "nodes": {
            "a": {"type": "Refuser", "link": {name: name for name in names}},
            "b": {"type": "Refuser", "link": {"note": "both"}},
            "c": {"type": "Expression", "link": {"expression": "both"}},
        },
    }
    graph = open_graph(document)
    code = {name for name, pin in graph.inputs.items() if pin.is_code}
    assert code == {"file", "unmarked", "both"}
    assert graph.pin("b.file").is_code and not graph.pin("a.note").is_code


@pytest.mark.parametrize("pin", ["gain", "n1.gain"])
def test_the_later_of_a_message_and_the_file_wins(tmp_path, pin):
    def save(gain, other):
        document = chain("Scale", ("Scale", {"gain": gain}), ("Scale", {"gain": other}))
        document["inputs"]["gain"] = {"type": "float", "default": gain}
        (tmp_path / "graph.json").write_text(json.dumps(document))

    save(1, 1)
    graph = open_graph(tmp_path / "graph.json")
    graph.control(pin, 2)
    with graph.edit() as edit:
        edit.annotate("n0", [1])
    graph.reload(keep_edits=True)
    save(1, 5)
    graph.reload()
    assert graph.pin(pin).value == 2
    save(3, 5)
    graph.reload()
    assert graph.pin(pin).value == 3
    graph.control(pin, 4)
    graph.save(tmp_path / "graph.json")
    graph.control(pin, 6)
    graph.reload()
    assert graph.pin(pin).value == 6


def test_a_bang_that_a_module_refuses_is_taken_back():
    document = {"pinhole": 1, "inputs": {"press": {"type": "bang"}}}
    document["nodes"] = {"it": {"type": "Refuser", "link": {"give_up": "press"}}}
    log = []
    graph = open_graph(document | {"outputs": {"output": "it.output"}}, on_log=log.append)
    graph.control("press", True)
    graph.control("press", False)  # a button that is let go before the frame
    assert play(graph, **{"it.number": 2})["output"] == 2
    assert [d.pin for d in log] == ["press"]
