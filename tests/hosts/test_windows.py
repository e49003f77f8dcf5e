"""The Windows build, under Wine, whose OpenCL is this machine's."""

import json
import re
import shutil

import numpy as np
import pytest

from support import BUILD, ROOT, assert_same, chain, context, execute, noise, run

TOOLS = "x86_64-w64-mingw32"
WINDOWS = BUILD / "windows"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which(f"{TOOLS}-gcc"), reason="needs mingw-w64"),
]


@pytest.fixture(scope="module", autouse=True)
def cross_build():
    execute(ROOT / "dev", "windows")


@pytest.fixture
def wine(tmp_path):
    """The environment of a Windows of its own, which is too large to leave behind."""
    if not shutil.which("wine"):
        pytest.skip("needs Wine")
    environment = {
        "WINEPREFIX": tmp_path / "wine",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
        "DISPLAY": "",
    }
    yield environment
    execute("wineserver", "--wait", env=environment)
    shutil.rmtree(tmp_path / "wine", ignore_errors=True)


def test_the_dlls_need_only_windows_and_the_drivers_loaders():
    tables = execute(f"{TOOLS}-objdump", "-p", *(WINDOWS / "lib").rglob("*.dll")).stdout
    needed = set(re.findall(r"DLL Name: (\S+)", tables))
    assert needed == {"KERNEL32.dll", "msvcrt.dll", "OpenCL.dll", "vulkan-1.dll"}


def test_nodes_load_and_a_graph_gives_linuxs_pixels_from_any_folder_and_locale(wine, tmp_path):
    folder = tmp_path / "größe €"
    shutil.copytree(WINDOWS / "lib", folder)
    dither = shutil.copytree(ROOT / "examples/nodes/dither", tmp_path / "日本/dither")
    compile_ = f"{TOOLS}-gcc", "-I", ROOT / "host/include"
    execute(*compile_, "-shared", "-static", "-O2", "node.c", "-o", "node.dll", cwd=dither)
    execute(*compile_, ROOT / "tests/hosts/windows_host.c", "pinhole.dll", "-ohost.exe", cwd=folder)
    image = noise("rgba8", (67, 35))
    image.tofile(tmp_path / "input")
    (folder / "nested.json").write_text(json.dumps(chain("Invert")))
    graph = chain(("GaussianBlur", {"sigma": 2.5, "apply": False}), "Gamma")
    graph["nodes"]["last"] = {"type": "nested.json", "link": {"image": "n1.output"}}
    (folder / "graph.json").write_text(json.dumps(graph | {"outputs": {"output": "last.output"}}))

    nodes = {"PINHOLE_PATH": f"C:\\nowhere;Z:{tmp_path}\\日本"}
    printed = execute("wine", folder / "host.exe", cwd=tmp_path, env=wine | nodes).stdout

    planned = set(re.findall(r"^planned (\w+)$", printed, re.M))
    built_in = {name for name, node in context().nodes.items() if "/lib/pinhole/" in node.folder}
    assert planned - built_in == {"Dither"}
    for name in built_in - planned:  # only one that needs more than C may be missing
        folder_of_node = context().nodes[name].folder.partition("/lib/pinhole/")[2]
        assert (ROOT / folder_of_node / "CMakeLists.txt").exists(), name
    assert "n1 + last/n0" in printed
    assert json.loads((folder / "graph.json").read_text())["nodes"]["n1"]["set"] == {"gamma": 0.04}
    assert list((folder / "cache/programs").iterdir())
    assert not list(folder.rglob(".*"))
    same = chain(("GaussianBlur", {"sigma": 2.5}), ("Gamma", {"gamma": 0.04}), "Invert")
    assert_same(np.fromfile(tmp_path / "output", np.uint8), run(same, image=image).ravel())
