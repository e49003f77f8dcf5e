"""Gemm, against NumPy in float64."""

import itertools
import json
import shutil

import numpy as np
import pytest

import pinhole
from support import BUILD, assert_same, chain, execute, noise, open_graph, run

pytestmark = pytest.mark.skipif("Gemm" not in pinhole.Context().nodes, reason="needs CLBlast")


def matrix(dtype, rows, columns, seed=0):
    parts = np.random.default_rng(seed).normal(size=(rows, columns, 2))
    return (parts @ [1, 1j] if np.dtype(dtype).kind == "c" else parts[..., 0]).astype(dtype)


def check(dtype, rows, depth, columns, transposes=(False, False, False)):
    shapes = (rows, depth), (depth, columns), (rows, columns)
    a, b, c = (matrix(dtype, *shape, seed) for seed, shape in enumerate(shapes))
    inputs = {}
    for name, operand, transpose in zip("abc", (a, b, c), transposes, strict=True):
        inputs |= {name: operand.T.copy() if transpose else operand, f"transpose_{name}": transpose}
    result = run("Gemm", alpha=1.5, beta=-0.25, **inputs)
    expected = 1.5 * (a.astype(complex) @ b) - 0.25 * c
    assert (result.dtype, result.shape) == (dtype, expected.shape)
    limit = 1e-5 if np.finfo(dtype).bits == 32 else 1e-13
    assert abs(result - expected).max() < limit * abs(expected).max()


@pytest.mark.parametrize("transposes", [*itertools.product([False, True], repeat=3)], ids=str)
def test_every_transpose(transposes):
    check(np.float32, 67, 35, 41, transposes)


@pytest.mark.parametrize(
    "sizes", [(1, 1, 1), (1, 641, 1), (641, 1, 479), (641, 1009, 907)], ids=str
)
def test_sizes(sizes):
    check(np.float32, *sizes)


@pytest.mark.parametrize("dtype", [np.float64, np.complex64, np.complex128])
def test_other_formats(dtype):
    check(dtype, 67, 35, 41, (True, False, True))
    if pinhole.Context().device.is_gpu:  # large enough for the kernel that is tuned for some
        check(dtype, 1031, 1409, 1201)


def test_a_device_without_doubles_refuses_them_by_name(tmp_path):
    """A copy of the node stands in, whose compiler is told that it has none."""
    kernel = (
        shutil.copytree(BUILD / "lib/pinhole/nodes/matrix/gemm", tmp_path / "gemm") / "kernel.cl"
    )
    kernel.write_text("#undef cl_khr_fp64\n" + kernel.read_text())
    graph = pinhole.Graph("Gemm", pinhole.Context(node_folders=[tmp_path]))
    with pytest.raises(pinhole.Error, match="f64 and c64 matrices need a device with doubles"):
        graph(a=np.ones((2, 2)))
    assert graph(a=np.float32([[3]]))["output"].tolist() == [[3]]


def test_unlinked_inputs_drop_out():
    a = matrix(np.float32, 67, 35)
    assert_same(run("Gemm", a=a, alpha=2, transpose_a=True), 2 * a.T)
    assert_same(run("Gemm", a=a, c=a), 2 * a)
    assert_same(run("Gemm", a=a, c=a * np.nan, beta=0), a)
    assert len(run("Gemm")) == 0


def test_a_product_of_rows_counted_on_the_device():
    """Recycled memory is poisoned, so the rows beyond the count would show."""
    if "Surf" not in pinhole.Context().nodes:
        pytest.skip("needs Surf for its descriptors of floats")
    both = {"a": "surf.descriptors", "b": "surf.descriptors"}
    document = {
        "pinhole": 1,
        "inputs": {"image": {"type": "image"}},
        "nodes": {
            "surf": {"type": "Surf", "link": {"input": "image"}, "set": {"max_count": 400}},
            "inner": {"type": "Gemm", "link": both, "set": {"transpose_a": True}},
            "outer": {"type": "Gemm", "link": both, "set": {"transpose_b": True}},
        },
        "outputs": {"rows": "surf.descriptors", "inner": "inner.output", "outer": "outer.output"},
    }
    graph = open_graph(document)
    for image in noise("r8", (96, 96)), np.zeros((96, 96), np.uint8):
        rows, inner, outer = graph(image=image).values()
        assert len(rows) < 400 and bool(len(rows)) == image.any()
        np.testing.assert_allclose(inner, rows.T @ rows, 0, 1e-4)
        np.testing.assert_allclose(
            outer, rows @ np.pad(rows, ((0, 400 - len(rows)), (0, 0))).T, 0, 1e-5
        )


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"b": np.ones((2, 3), np.float32)}, '"a" has 3 columns, but "b" has 2 rows'),
        ({"c": np.ones((3, 2), np.float32)}, '2 rows and 3 columns, but "c" has 3 and 2'),
        ({"b": np.ones((3, 3))}, '"b" is f64, but "a" is f32'),
        ({"b": np.ones((3, 3), np.uint8)}, "u8"),
    ],
)
def test_matrices_that_do_not_fit_are_refused(inputs, message):
    with pytest.raises(pinhole.Error, match=message):
        run("Gemm", a=np.ones((2, 3), np.float32), **inputs)


def test_steady_frames_allocate_compile_and_read_nothing(tmp_path):
    document = chain("Invert")
    document["inputs"]["softness"] = {"type": "float"}
    both = {"a": "counts.histogram", "b": "counts.histogram", "alpha": "softness"}
    document["nodes"] |= {
        "counts": {"type": "Histogram", "link": {"input": "image"}},
        "square": {"type": "Gemm", "link": both, "set": {"transpose_b": True}},
    }
    document["outputs"]["square"] = "square.output"
    (tmp_path / "graph.json").write_text(json.dumps(document))
    words = BUILD / "tests/steady-frames", tmp_path / "graph.json", "nowhere"
    done = execute(*words, env={"LD_PRELOAD": BUILD / "tests/libcount-calls.so"})
    steady = json.loads(done.stdout.splitlines()[1])
    assert steady.pop("launches") > 0
    # Among builds the counter has clCreateKernel, which CLBlast calls once for each product.
    assert steady == {"allocations": 0, "builds": 100, "reads": 0}
