"""The graphs and nodes of a release open whole, save without loss, plan and run."""

import json

import cv2
import numpy as np

import pinhole
from support import command, execute, noise

SIZE = 128, 96


def compiler(released, folder):
    """A `cc` that finds the release's headers first."""
    script = folder / "cc"
    script.write_text(f'#!/bin/sh\nexec cc -I"{released}/host/include" "$@"\n')
    script.chmod(0o755)
    return script


def open_nodes(folder, cc):
    for source in folder.rglob("node.c"):
        words = "-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=120", source, "-lOpenCL", "-lm"
        execute(cc, *words, "-o", source.with_name("node.so"))
    context = pinhole.Context(node_folders=[folder])
    assert context.warnings == []
    return context


def test_its_graphs_open_whole_save_again_and_run(released, tmp_path):
    context = open_nodes(released / "examples/nodes", compiler(released, tmp_path))
    paths = [*released.glob("examples/*.json"), *released.glob("examples/nodes/*.json")]
    assert len(paths) >= 10
    picture = cv2.resize(noise("rgba8", (16, 12)), SIZE, interpolation=cv2.INTER_NEAREST)
    picture[..., 3] = 255
    for path in paths:
        stored = json.loads(path.read_text(encoding="utf-8"))
        copy = path.with_suffix(".saved")
        with pinhole.Graph(path, context) as graph:
            assert list(graph.inputs) == list(stored["inputs"]), path.name
            assert list(graph.outputs) == list(stored["outputs"]), path.name
            assert {pin.split(".")[0] for pin in graph.node_outputs} == set(stored["nodes"])
            graph.save(copy)
            assert json.loads(copy.read_text(encoding="utf-8")) == stored, path.name
            needed = [
                n for n, pin in graph.inputs.items() if pin.type == "image" and not pin.optional
            ]
            output = graph(**dict.fromkeys(needed, picture))["output"]
            assert graph.plan()
        assert output.shape[:2] == picture.shape[:2], path.name
        assert np.ptp(output[..., :3]) > 0, path.name


def test_its_example_nodes_and_templates_pass_their_own_tests(released, tmp_path):
    """The templates share one name, so each is tested alone."""
    folders = [released / "examples/nodes", *released.glob("**/templates/*")]
    assert len(folders) >= 5
    for module in released.rglob("node.so"):
        module.unlink()
    for folder in folders:
        command("test", folder, env={"CC": compiler(released, tmp_path)})


def test_its_module_with_every_kind_of_pass_and_its_own_record(released, tmp_path):
    context = open_nodes(released / "tests", compiler(released, tmp_path))
    with pinhole.Graph("EveryPass", context) as graph:
        outputs = graph(values=np.float32([[1, 2]]), step=2)
    assert outputs.pop("sums").tolist() == [[25, 26]]
    assert outputs == {"total": 51, "frames": 1, "columns": 2}
    with pinhole.Graph("FindMarks", context) as graph:
        assert len(graph(input=np.uint8([[0, 255, 0]]))["marks"]) == 1
