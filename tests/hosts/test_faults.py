"""Each call to a driver, and each allocation, fails in turn. The program in faults/ judges it."""

import json
import os
import shutil
from itertools import product

import pytest

from pinhole.interop import ROUTES
from support import BUILD, BUILT_NODES, execute

INSTALLED = BUILD / "lib/pinhole"
GRAPHS = ["frames", "edits", "files", "passes"]
SHARING = ["window", *ROUTES[1:]]
ALLOCATIONS = "every-allocation" if os.environ.get("PINHOLE_EVERY_ALLOCATION") else "allocations"


@pytest.fixture
def program(tmp_path):
    """Beside only the nodes that it uses, since every run reads them all."""
    nodes = tmp_path / "pinhole/nodes"
    for name in "every_pass", "find_marks", "scale":
        shutil.copytree(BUILT_NODES / name, nodes / name)
    for name in "time/running_average", "source/test_scene":
        shutil.copytree(INSTALLED / "nodes" / name, nodes / name)
    broken = shutil.copytree(nodes / "scale", nodes / "broken")
    (broken / "node.json").write_text((broken / "node.json").read_text().replace("Scale", "Broken"))
    (broken / "kernel.cl").write_text("float pixel(float input) { return does_not_compile; }")
    kernels = shutil.copytree(INSTALLED / "kernels", tmp_path / "pinhole/kernels")
    for library in kernels.glob("*.cl"):  # nothing is compiled, and reading them is most of a run
        library.write_text("")
    return shutil.copy(BUILD / "lib/faults-address", tmp_path)


@pytest.mark.parametrize(
    ("what", "scenario"),
    [
        *product(["opencl", "loss"], GRAPHS + SHARING),
        *product(["vulkan"], SHARING),
        *product([ALLOCATIONS], [*GRAPHS, "window", "host-memory"]),
    ],
)
def test_each_failure_is_reported_or_harmless_and_leaks_nothing(program, tmp_path, what, scenario):
    env = {"PINHOLE_DEVICE": "", "ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=4"}
    done = execute("setarch", "--addr-no-randomize", program, what, scenario, cwd=tmp_path, env=env)
    print(done.stdout)
    main, builder = map(json.loads, done.stdout.splitlines())
    assert main["reported"] > main["failed"] / 2 > 25
    assert builder["reported"] > 0 or scenario != "edits"
