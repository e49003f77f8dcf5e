"""Every name of a release is still there, and means the same. More of them are welcome."""

import math

import numpy as np
import pytest

import pinhole
from release import catalogue


def starts_with(items, first):
    return list(items)[: len(first)] == list(first)


def pin_breaks(old, new):
    if new["type"] != old["type"]:
        yield f"is of type {new['type']}"
    for key in "options", "fields":  # an option's place is its number
        if not starts_with(new.get(key, []), old.get(key, [])):
            yield f"has other {key}"
    if new.get("min", -math.inf) > old.get("min", -math.inf):
        yield "has a higher min"
    if new.get("max", math.inf) < old.get("max", math.inf):
        yield "has a lower max"
    if old.get("optional") and not new.get("optional"):
        yield "is no longer optional"


def node_breaks(old, new):
    for side in "inputs", "outputs":
        for name, pin in old[side].items():
            problems = pin_breaks(pin, new[side][name]) if name in new[side] else ["is gone"]
            yield from (f"{name} {problem}" for problem in problems)
        if [name for name in new[side] if name in old[side]] != list(old[side]):
            yield f"its {side} are in another order"
    # Pure Data numbers its inlets by the image inputs, and its outlets by the outputs.
    images = [
        [n for n, pin in node["inputs"].items() if pin["type"] == "image"] for node in (new, old)
    ]
    if not starts_with(*images) or not starts_with(new["outputs"], old["outputs"]):
        yield "a new image input or output comes before an old one"
    for name, pin in new["inputs"].items():
        is_fed = pin["type"] in ("image", "matrix", "list")
        if name not in old["inputs"] and is_fed and not pin.get("optional"):
            yield f"{name} is new, and must be linked"


def test_nodes_keep_their_pins(promised):
    breaks = [
        f"{name}: {problem}"
        for name, old in promised["nodes"].items()
        for problem in node_breaks(old, catalogue.describe_node(name))
    ]
    assert breaks == []


def test_each_kind_of_break_is_noticed():
    image, mode = {"type": "image"}, {"type": "enum", "options": ["a", "b"]}
    size = {"type": "int", "min": 0, "max": 9}
    old = {"inputs": {"input": image, "mode": mode, "size": size}, "outputs": {"output": image}}

    def breaks(**inputs):
        return list(node_breaks(old, old | {"inputs": inputs}))

    assert breaks(input=image, more=size, mode=mode, size=size | {"max": 10}) == []
    assert breaks(input=image, size=size, mode=mode) == ["its inputs are in another order"]
    assert breaks(input=image, mode=mode | {"options": ["b", "a"]}, size=size | {"min": 1}) == [
        "mode has other options",
        "size has a higher min",
    ]
    assert "size is gone" in breaks(input=image, mode=mode)
    assert "mask is new, and must be linked" in breaks(**old["inputs"], mask=image)


def test_records_keep_their_fields(promised):
    for name, fields in promised["records"].items():
        assert catalogue.record_fields(name)[: len(fields)] == fields, name


def test_the_command_keeps_its_flags(promised):
    today = catalogue.flags()
    for verb, flags in promised["flags"].items():
        assert set(flags) <= set(today[verb]), verb


def test_python_keeps_its_names_and_parameters(promised):
    today = catalogue.python_names()
    for name, old in promised["python"].items():
        new = today[name]
        by_place = [each.rstrip("=") for each in old if not each.startswith(("keyword ", "*"))]
        assert starts_with((each.rstrip("=") for each in new), by_place), name
        assert all(each in new or f"{each}=" in new for each in old), name
        assert all(each in old or each.endswith("=") or "*" in each for each in new), name


def test_a_kernel_can_include_each_file_of_kernels(promised, tmp_path):
    """All are found when it is planned. It runs with those that the manual names."""
    (tmp_path / "node.json").write_text("""{
        "pinhole": 1, "name": "Includer", "category": "Test", "summary": "Includes.",
        "kind": "pointwise", "inputs": {"input": {"type": "image"}},
        "outputs": {"output": {"type": "image", "like": "input"}}}""")

    def including(names):
        body = "float pixel(float input) { return native_recip(input) * ids_after(2, 1); }"
        includes = "".join(f'#include "{name}"\n' for name in names)
        (tmp_path / "kernel.cl").write_text(includes + body)
        return pinhole.Graph("Includer", pinhole.Context(node_folders=[tmp_path]))

    with including(promised["kernels"]["files"]) as graph:
        graph.expect("input", 1, 1, "r32f")
        assert "ids_after(int" in graph.plan("source")
    with including(["pixel.cl", "border.cl", "native.cl", "ids.cl"]) as graph:
        assert graph(input=np.float32([[4]]))["output"] == pytest.approx(0.75, abs=1e-3)
