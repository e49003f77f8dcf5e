"""Each Debian package, unpacked outside the checkout, runs a graph in its host."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, ROOT, execute, needs_build_tree, node, read_image

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("in_tmp_path"),
    needs_build_tree,
    pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev"),
]

IN_OBS = """
import os, sys
from pathlib import Path

import numpy as np

from hosts.obs import Scene, running_obs
from screen import wait_for

with running_obs(os.environ["DISPLAY"], (160, 120), plugin=sys.argv[1]):
    scene = Scene(Path.cwd())
    scene.show(np.full((8, 8, 4), (5, 50, 100, 255), np.uint8), {"node": "Invert"})
    wait_for(lambda: scene.picture()[4, 4].tolist() == [250, 205, 155, 255])
    scene.close()
"""
PATCH = """#N canvas 0 0 400 400 12;
#X obj 0 0 loadbang;
#X msg 0 0 create \\, 1;
#X obj 0 0 gemwin;
#X obj 0 0 gemhead;
#X obj 0 0 pinhole graph.json;
#X obj 0 0 print mean;
#X msg 0 0 \\; pd quit;
#X connect 0 0 1 0;
#X connect 1 0 2 0;
#X connect 3 0 4 0;
#X connect 4 0 5 0;
#X connect 4 0 6 0;
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """By name."""
    folder = tmp_path_factory.mktemp("debs")
    packing = execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    assert "Warning" not in packing.stderr
    return {file.name.split("_")[0]: file for file in folder.glob("*.deb")}


def unpack(packages, *names):
    for name in "pinhole", *names:
        execute("dpkg-deb", "--extract", packages[name], "root")
    return Path("root").resolve()


def unpack_plugin(packages, name, file, beside):
    """It must lie where its host has `beside`, and find the library of the package `pinhole`."""
    root = unpack(packages, name)
    [plugin] = root.rglob(file)
    assert Path("/", plugin.parent.relative_to(root), beside).resolve().exists()
    [library] = re.findall(r"libpinhole\.so\.1 => (\S+)", execute("ldd", plugin).stdout)
    assert Path(library).resolve().parent == root / "usr/lib"
    return plugin


def test_apt_can_install_them_and_only_a_plugin_needs_its_host(packages):
    assert set(packages) == {"pinhole", "gstreamer1.0-pinhole", "obs-pinhole", "pd-pinhole"}
    execute("apt-get", "install", "--simulate", "--no-install-recommends", *packages.values())
    for name, file in packages.items():
        needs = execute("dpkg-deb", "--field", file, "Depends").stdout
        assert name == "pinhole" or needs.startswith("pinhole (=")
    needs = execute("dpkg-deb", "--field", packages["pinhole"], "Depends", "Recommends").stdout
    for name in "libcjson1", "libvips42", "libheif-plugin-aomenc", "python3-pip":
        assert name in needs
    assert not re.search("gstreamer|puredata|gem|libopengl|libobs", needs)


def test_the_command(packages):
    root = unpack(packages)
    pinhole = root / "usr/bin/pinhole"
    execute(pinhole, "examples")
    execute(pinhole, "run", "examples/chroma-key.json", "--out", "output=a.png")
    assert set(np.unique(read_image("a.png")[..., 3])) == {0, 255}
    manual = root / "usr/share/doc/pinhole"
    for link in re.findall(r"\]\(([^)#]+)", (manual / "README.md").read_text()):
        assert (manual / link).exists()


def test_gstreamer(packages, tool):
    beside = "libgstcoreelements.so"
    plugin = unpack_plugin(packages, "gstreamer1.0-pinhole", "libgstpinhole.so", beside)
    rgba = "video/x-raw,format=RGBA,width=8,height=8"
    line = f"videotestsrc pattern=red num-buffers=1 ! {rgba} ! pinhole graph=Invert ! {rgba}"
    env = {"GST_PLUGIN_PATH": plugin.parent, "GST_REGISTRY": Path("registry.bin").resolve()}
    tool("launch", f"{line} ! filesink location=out.raw", env)
    assert list(Path("out.raw").read_bytes()) == [0, 255, 255, 255] * 64


def test_obs(packages, display):
    """In a process of its own, since this one has loaded the checkout's library."""
    plugin = unpack_plugin(packages, "obs-pinhole", "obs-pinhole.so", "image-source.so")
    env = {
        "DISPLAY": display,
        "PYTHONPATH": f"{ROOT}/tests:{ROOT}/host/adapters/python",
        "PINHOLE_LIBRARIES": Path("root/usr/lib").resolve(),
    }
    execute(sys.executable, "-c", IN_OBS, plugin, env=env)


def test_pure_data(packages, display):
    plugin = unpack_plugin(packages, "pd-pinhole", "pinhole.pd_linux", "../Gem")
    nodes = {
        "red": node("Constant", color="#ff0000", size=[8, 8]),
        "negative": node("Invert", input="@red.output"),
        "measured": node("Mean", input="@negative.output"),
    }
    graph = {"pinhole": 1, "nodes": nodes, "outputs": {"mean": "measured.mean"}}
    Path("graph.json").write_text(json.dumps(graph))
    Path("test.pd").write_text(PATCH)
    words = "-nogui", "-noaudio", "-nomidi", "-noprefs", "-nrt", "-stderr", "-lib", "Gem"
    done = execute("pd", *words, "-path", plugin.parents[1], "test.pd", env={"DISPLAY": display})
    assert "mean: 0 1 1 1" in done.stderr
