"""A short, seeded run of libFuzzer on each reader. PINHOLE_FUZZ_RUNS=N makes it N times as long."""

import itertools
import json
import os
import re
import shutil

import numpy as np
import pytest

from onnx_support import operator_cases, operators
from support import BUILD, ROOT, execute, graph_of, node

MODEL_FORMATS = ["onnx", "tflite"]


def write_arrays(folder):
    shapes = (5,), (3, 2), (2, 3, 3), (2, 1, 2, 4)
    for index, (dtype, shape) in enumerate(
        itertools.product(["?", "u1", ">u2", "i8", "f2", "f8", "c8"], shapes)
    ):
        np.save(folder / f"{index}.npy", np.ones(shape, dtype, order="CF"[index % 3 == 0]))
    return ["'descr'", "True", "2147483647", "32769", "(", ")", ",", "<c16", "|i1"]


def write_json(folder, *patterns):
    words = {"1e999", "-1", "2147483648", "null", "true", "[]", "{}", "//", "/*", "*/", "\\u0000"}
    for index, path in enumerate(sorted(path for each in patterns for path in ROOT.glob(each))):
        shutil.copy(path, folder / str(index))
        words |= set(re.findall(r'"[\w.]+"', path.read_text()))
    return sorted(words)


def write_graphs(folder):
    """The examples, and a small graph in which most changes fall on a written list."""
    nodes = {
        "near": node("FilterList", list=[[1, 2, 3], {"id": 4, "bounds": [1, 2, 3, 4]}], where="x"),
        "zones": node("Zones", list="@near.list", polygons=[[[0, 0], [9, 0]], [{"x": 5}]]),
    }
    (folder / "lists").write_text(json.dumps(graph_of(nodes, "zones.count")))
    return write_json(folder, "examples/*.json")


def write_formulas(folder):
    texts = [
        "a > 0.5 && not b ? sin(time) : -a ^ 2 % 3",
        "mix(c, color(a, 1e3, .5), smoothstep(0, 1, c.r)).bgra",
        "inverse(mat3(1, a, 3, c, 8, 9)) * vec2(b, c[1])",
        "has(id) and inside(vec2(x, y), bounds) ? index / count : min(area, 2, length(velocity))",
        "state int n = 0; state m = d\nn = n + a; m = m * transpose(d); p = pad(m * b).wzyx",
    ]
    for index, text in enumerate(texts):
        (folder / str(index)).write_text(text)
    sources = "".join(path.read_text() for path in sorted(ROOT.glob("host/formula/*.c")))
    names = set(re.findall(r'\{"(\w+)",', sources))
    return [*sorted(f"{name}(" for name in names), "2147483647", "1e38", "**", "==", "||"]


def write_onnx(folder):
    """Each operator's tests, as they run on the device and as they are folded on the host."""
    words = set(operators()) | {"location", "offset", "length", "../"}
    for case in operator_cases():
        words |= {attribute.name for attribute in case.node.attribute}
        for kind, constants in ("run", case.constant_names()), ("fold", case.inputs):
            data = case.model(constants).SerializeToString()
            if len(data) < 2000:
                (folder / f"{kind}_{case.name}").write_bytes(data)
    return sorted(words)


def write_tflite(folder):
    tflite_files = pytest.importorskip("tflite_files")  # which needs LiteRT
    for index, name in enumerate(tflite_files.CASES):
        (folder / str(index)).write_bytes(tflite_files.case(name).bytes())
    model = tflite_files.Model()
    tflite_files.mediapipe_spread(model)
    (folder / "custom").write_bytes(model.bytes())
    return ["TFL3"]


SEEDS = {
    "onnx": write_onnx,
    "tflite": write_tflite,
    "graph": write_graphs,
    "formula": write_formulas,
    "manifest": lambda folder: write_json(folder, "nodes/*/*/node.json", "nodes/*/*.record.json"),
    "npy": write_arrays,
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reader", "runs"),
    [
        ("graph", 5000),
        ("formula", 3000),
        ("manifest", 8000),
        ("npy", 20000),
        ("onnx", 50000),
        ("tflite", 50000),
    ],
)
def test_reader(tmp_path, reader, runs):
    fuzzer = BUILD / "lib" / ("fuzz-models" if reader in MODEL_FORMATS else "fuzz-readers")
    if not fuzzer.exists():
        pytest.skip("needs clang")
    runs *= int(os.environ.get("PINHOLE_FUZZ_RUNS", 1))
    (tmp_path / "corpus").mkdir()
    words = SEEDS[reader](tmp_path / "corpus")
    (tmp_path / "words").write_text("".join(f"{json.dumps(word)}\n" for word in words))
    options = f"-seed=1 -runs={runs} -timeout=20 -malloc_limit_mb=256 -dict=words -verbosity=0"
    done = execute(
        *[
            "setarch",
            "--addr-no-randomize",
            fuzzer,
            *options.split(),
            "-print_final_stats=1",
            "corpus",
        ],
        cwd=tmp_path,
        env={"PINHOLE_FUZZ": reader},
    )
    assert f"number_of_executed_units: {runs}" in done.stderr
