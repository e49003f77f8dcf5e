"""VL.Pinhole, unpacked from its .nupkg and driven from C# as vvvv would, on Linux's library."""

import fcntl
import json
import os
import re
import shutil
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest

from support import (
    BUILD,
    BUILT_NODES,
    ROOT,
    assert_same,
    chain,
    command,
    context,
    execute,
    noise,
    open_graph,
)

DOTNET = shutil.which("dotnet") or shutil.which("dotnet", path=BUILD / "dotnet/lib/dotnet")
WORK = BUILD / "tests/vvvv"
IMAGE = noise("rgba8", (67, 35))
WITH_TEST_NODES = {"PINHOLE_PATH": BUILT_NODES}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not DOTNET, reason="needs the .NET 8 SDK: its dotnet on PATH, or micromamba"
    ),
    pytest.mark.skipif(not shutil.which("x86_64-w64-mingw32-gcc"), reason="needs mingw-w64"),
]


def build_patches(package):
    made = execute(ROOT / "dev", "nupkg", WORK, env=WITH_TEST_NODES).stdout.splitlines()[-1]
    shutil.rmtree(package, ignore_errors=True)
    with zipfile.ZipFile(made) as archive:
        archive.extractall(package)
    (package / "runtimes/linux-x64").mkdir()
    (package / "runtimes/linux-x64/native").symlink_to(BUILD / "lib")
    execute(
        DOTNET, "build", ROOT / "tests/hosts/vvvv", "--artifacts-path", WORK,
        f"-p:Package={package}", "--disable-build-servers", env={"DOTNET_CLI_TELEMETRY_OPTOUT": 1},
    )  # fmt: skip


@pytest.fixture(scope="module")
def package(testrun_uid):
    """Made once in a run, whichever worker comes first."""
    WORK.mkdir(parents=True, exist_ok=True)
    with open(WORK / "run", "a+") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)
        if (WORK / "run").read_text() != testrun_uid:
            build_patches(WORK / "package")
            (WORK / "run").write_text(testrun_uid)
    return WORK / "package"


@pytest.fixture
def patch(package, tmp_path):
    def run(name, **env):
        IMAGE.tofile(tmp_path / "input")
        program = WORK / "bin/Patches/debug/Patches.dll"
        return execute(DOTNET, program, package, name, cwd=tmp_path, env=WITH_TEST_NODES | env)

    return run


def assert_command_gives(file, graph, *words):
    """That the command's last frame has the bytes of `file`."""
    source, result = file.with_name("input.npy"), file.with_name("expected.npy")
    np.save(source, IMAGE)
    if isinstance(graph, dict):
        file.with_name("expected.json").write_text(json.dumps(graph))
        graph, words = file.with_name("expected.json"), ["--in", f"image={source}"]
    command("run", graph, *words, "--out", f"output={result}", env=WITH_TEST_NODES)
    assert_same(np.fromfile(file, np.uint8), np.load(result).ravel())


def gamma(power):
    return "Gamma", {"gamma": power}


def test_a_chain_fuses_and_gives_the_commands_pixels_through_a_change_and_a_relink(patch, tmp_path):
    plan = patch("Chain").stdout
    assert re.search(r"GaussianBlur \d+ \+ Gamma \d+ \+ Invert \d+", plan), plan
    blur = "GaussianBlur", {"sigma": 2}
    assert_command_gives(tmp_path / "first", chain(blur, gamma(1.5), "Invert"))
    assert_command_gives(tmp_path / "changed", chain(blur, gamma(0.7), "Invert"))
    assert_command_gives(tmp_path / "relinked", chain(gamma(0.7), "Invert"))
    assert_command_gives(tmp_path / "bypassed", chain(gamma(0.7)))


def test_a_german_culture_changes_nothing(patch, tmp_path):
    patch("German")
    for name, power in [("edited", 0.04), ("least", 0.01), ("set", 0.04)]:
        assert_command_gives(tmp_path / name, chain(gamma(power)))


def test_graph_files_and_third_party_nodes(patch, tmp_path):
    graph = chain("Gamma")
    graph["inputs"]["power"] = {"type": "float", "default": 2}
    graph["nodes"]["n0"]["link"]["gamma"] = "power"
    graph["outputs"] = {"before": "image"} | graph["outputs"]
    (tmp_path / "grün €.json").write_text(json.dumps(graph))
    (tmp_path / "edited.json").write_text(json.dumps(chain("Invert")))
    patch("Files")
    expected = {"set": gamma(0.7), "kept": gamma(0.7), "default": gamma(2), "reloaded": "Invert"}
    for name, node in (expected | {"by-name": "Dither", "by-class": "Dither"}).items():
        assert_command_gives(tmp_path / name, chain(node))


def test_two_downloads_share_each_frame(patch, tmp_path):
    patch("SharedFrames")
    # Linking the second download took a frame more.
    for name, frames in [("first-0", 1), ("second-0", 2), ("first-4", 5), ("second-4", 6)]:
        words = "--set", "size=[64, 48]", "--frames", frames
        assert_command_gives(tmp_path / name, "TestScene", *words)


@pytest.mark.parametrize(
    "name",
    ["SizesAndStrides", "State", "Steady", "ListsAndValues", "PositionalArguments", "Matrices",
     "Text"],
)  # fmt: skip
def test_patch_that_checks_itself(patch, name):
    assert ("Pinhole:" in patch(name).stderr) == (name == "Text")


def test_an_overflow_and_a_failed_plan_show_on_their_node(patch):
    overflow, failure = patch("Overflow").stderr.splitlines()
    assert re.search(r'found 2500.*raise "Blobs \d+\.max_count"', overflow)
    assert "connectivity" in failure


def test_released_pins_keep_their_places_among_the_arguments(package):
    released = json.loads((ROOT / "tests/release/1.0.0.json").read_text())["nodes"]
    checked = 0
    for member in ElementTree.parse(package / "lib/net8.0/VL.Pinhole.xml").iter("member"):
        found = re.match(r"M:VL\.Pinhole\.Nodes\.(\w+)\.Update", member.get("name"))
        if not found or found[1] not in released:
            continue
        pins = released[found[1]]["inputs"]
        unlinked = "image", "matrix", "list", "string", "bang"
        links = [f"{name}link" for name, pin in pins.items() if pin["type"] not in unlinked]
        expected = [name.replace("_", "") for name in ("error", *pins, *links)]
        names = [parameter.get("name").lower() for parameter in member.iter("param")]
        assert names[len(released[found[1]]["outputs"]) :][: len(expected)] == expected, found[1]
        checked += 1
    assert checked > 90


def test_records_are_laid_out_as_the_librarys(package):
    source = (WORK / "work/Nodes.cs").read_text()
    structs = re.findall(r'RecordAttribute\("(\w+)"\).*?Size = (\d+)(.*?)\n}', source, re.DOTALL)
    assert len(structs) > 10
    dtypes = {}
    for graph in map(open_graph, context().nodes):
        for side, pins in ("inputs", graph.inputs), ("outputs", graph.outputs):
            described = graph.description[side]
            dtypes |= {described[name].get("record"): pin.dtype for name, pin in pins.items()}
    for record, size, body in structs:
        dtype = dtypes[record]
        offsets = list(map(int, re.findall(r"FieldOffset\((\d+)", body)))
        assert (int(size), offsets) == (dtype.itemsize, [at for _, at in dtype.fields.values()])


def test_mistakes_reach_the_console_once_and_the_patch_runs_on(patch):
    assert patch("Mistakes").stderr.count("is in a cycle") == 1


def test_every_shipped_node_has_a_class_that_works_unconnected(patch, package):
    manifests = (package / "runtimes/win-x64/native/pinhole/nodes").glob("*/*/node.json")
    shipped = {json.loads(file.read_text())["name"] for file in manifests}
    others = {name for name, node in context().nodes.items() if str(BUILT_NODES) in node.folder}
    classes = {name + "Node" * (name in ("Math", "Random")) for name in shipped | others}
    assert set(patch("Unconnected").stdout.split()) == classes
    assert len(shipped) > 90


def test_the_package_is_laid_out_for_vvvv(package):
    native = package / "runtimes/win-x64/native"
    for file in ["pinhole.dll", "pinhole-interop.dll", "pinhole/nodes/blobs/blobs/node.dll"]:
        assert (native / file).read_bytes()[:2] == b"MZ"
    licenses = {"LICENSE", "cJSON.txt", "VkFFT.txt", "mingw-w64.txt", "gcc-runtime.txt"}
    assert set(os.listdir(package / "licenses")) == licenses
    assert "Raises each colour channel" in (package / "lib/net8.0/VL.Pinhole.xml").read_text()


def test_the_entry_document_is_consistent(package):
    document = ElementTree.parse(package / "VL.Pinhole.vl")
    ids = [part.get("Id") for part in document.iter() if part.get("Id")]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch("[A-V][0-9A-Za-z]{21}", id_) for id_ in ids)
    keys = "Ids", "Patch", "SlotId", "ParticipatingElements"
    used = ",".join(part.get(key, ids[0]) for part in document.iter() for key in keys)
    assert set(used.split(",")) <= set(ids)
    assert (package / document.find("PlatformDependency").get("Location")).is_file()

    pins = document.findall(".//Canvas[@Name='Color']/Node[@Name='Gamma']//*[@Name='Update']/Pin")
    assert [(pin.get("Name"), pin.get("Kind"), pin.get("Visibility")) for pin in pins] == [
        ("Output", "OutputPin", None),
        ("Error", "OutputPin", None),
        ("Input", "InputPin", None),
        ("Gamma", "InputPin", None),
        ("Apply", "InputPin", None),
        ("Gamma Link", "InputPin", "Optional"),
        ("Apply Link", "InputPin", "Optional"),
    ]
