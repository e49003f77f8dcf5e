"""Value nodes, which are too quick to time one by one, and the nodes that fuse over lists."""

from collections.abc import Iterator
from typing import Any

from ..pictures import grey
from ..row import Row


def every_value_node(source: str, nodes: dict[str, Any]) -> dict[str, Any]:
    """Each gets the number `source` somehow, and the graph gives a number that needs them all."""
    links = {
        "Time": {},
        "Random": {},
        "Lfo": {"phase": source},
        "Smooth": {"input": "Lfo.output"},
        "MapRange": {"input": "Smooth.output", "to_max": "Random.output"},
        "Hysteresis": {"input": "MapRange.output"},
        "Trigger": {"input": "Hysteresis.output"},
        "Counter": {"up": "Trigger.output"},
        "Toggle": {"input": "Trigger.output"},
        "Hold": {"input": "Counter.output", "sample": "Toggle.output"},
        "JoinVector": {"x": "Hold.output", "y": "Time.delta"},
        "Transform2D": {"translate": "JoinVector.vec2"},
        "InvertTransform": {"matrix": "Transform2D.matrix"},
        "MultiplyTransforms": {"matrix": "Transform2D.matrix", "matrix2": "InvertTransform.matrix"},
        "Math": {"a": "MultiplyTransforms.matrix"},
        "SplitVector": {"input": "Math.output"},
    }
    nodes = nodes | {name: {"type": name, "link": link} for name, link in links.items()}
    nodes["Math"]["set"] = {"expression": "a * vec2(1, 2)"}
    inputs = {"image": {"type": "image"}} if "mean" in nodes else {"phase": {"type": "float"}}
    return {"pinhole": 1, "inputs": inputs, "nodes": nodes, "outputs": {"y": "SplitVector.y"}}


def is_undone(outputs: dict[str, Any], _: Any) -> bool:
    return bool(abs(outputs["y"] - 2) < 1e-5)


def over_records() -> dict[str, Any]:
    nodes = {
        "large": {"type": "FilterList", "link": {"list": "list", "a": "least"}},
        "speed": {"type": "MapList", "link": {"list": "large.list"}},
        "moved": {"type": "TransformPoints", "link": {"list": "speed.list"}},
    }
    values = {"large": {"where": "x >= a"}, "speed": {"field": "speed", "expression": "x + y"}}
    return {
        "pinhole": 1,
        "inputs": {"list": {"type": "list", "record": "keypoint"}, "least": {"type": "float"}},
        "nodes": {name: node | {"set": values.get(name, {})} for name, node in nodes.items()},
        "outputs": {"list": "moved.list"},
    }


def rows() -> Iterator[Row]:
    on_host = every_value_node("phase", {})
    yield Row("All 16 value nodes, on the host", on_host, {}, None, check=is_undone)
    mean = {"mean": {"type": "Mean", "link": {"input": "image"}}}
    on_device = every_value_node("mean.luminance", mean)
    yield Row("Mean into the same, grey", on_device, {"image": grey()}, None, check=is_undone)
    points = [{"x": index % 2 * 10 - 5, "y": index} for index in range(1000)]
    graph = over_records()
    graph["inputs"]["list"]["default"] = points
    yield Row(
        "FilterList, MapList and TransformPoints, 1,000 records",
        graph,
        {},
        None,
        check=lambda outputs, _: len(outputs["list"]) == 500,
        dragged="least",
    )
