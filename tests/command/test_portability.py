"""`pinhole test` warns of what other GPUs would refuse, and of nothing that is guarded."""

import json
import re

import pytest

from support import BUILD, command

SIZES = {"launch": {"group": [32, 16]}}
PINS = {"inputs": {f"color{index}": {"type": "color"} for index in range(64)}}
TILE = "local int tile[{}]; tile[given] = 1; barrier(CLK_LOCAL_MEM_FENCE); *taken = tile[given];"
DOUBLE = "*taken = (double)given + 1;"
PLAIN = "*taken = given + 1;"

# A node's name gives its kernel's body, what its manifest has besides, and the warning it earns.
NODES = {
    "WideGroup": (PLAIN, SIZES, "has work-groups of 512, and AMD's GPUs allow 256"),
    "ManyPins": (PLAIN, PINS, "bytes of arguments, and some GPUs allow 1024"),
    "LargeTile": (TILE.format("IS_CPU ? 1 : 9000"), {}, "bytes of local memory"),
    "Doubles": (DOUBLE, {}, "double needs #ifdef cl_khr_fp64"),
    "Assembly": ('__asm__("");' + PLAIN, {}, "__asm__ needs #if NVIDIA_GENERATION"),
    "LongAtomics": (
        "local long sum; sum = 1; atom_add(&sum, 1L); *taken = sum - 1;",
        {},
        "atom_add needs #ifdef cl_khr_int64_base_atomics",
    ),
    "Guarded": (
        f"""#ifdef cl_khr_fp64
            {DOUBLE}
            #endif
            #if NVIDIA_GENERATION
            __asm__("membar.gl;");
            #endif
            {TILE.format(8000)} /* double */""",
        {"launch": {"group": [16, 16]}},
        None,
    ),
    "Foreseen": (f'#ifndef cl_khr_fp64\n#error "needs doubles"\n#endif\n{DOUBLE}', {}, None),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nodes")
    for name, (body, more, _) in NODES.items():
        inputs = {"given": {"type": "int"}} | more.get("inputs", {})
        manifest = {"pinhole": 1, "name": name, "category": "Test", "summary": "-"} | more
        manifest |= {"kind": "kernel", "inputs": inputs, "outputs": {"taken": {"type": "int"}}}
        parameters = "".join(f"{'int' if pin == 'given' else 'float4'} {pin}, " for pin in inputs)
        case = {"inputs": {"given": 0}, "expect": {"taken": 1}}
        (folder / name).mkdir()
        (folder / name / "node.json").write_text(json.dumps(manifest))
        (folder / name / "test.json").write_text(json.dumps({"pinhole": 1, "cases": [case] * 2}))
        (folder / name / "kernel.cl").write_text(
            f"kernel void take({parameters}global int *taken)\n{{\n{body}\n}}\n"
        )
    return command("test", folder)


@pytest.mark.parametrize("name", NODES)
def test_a_node_passes_and_gets_its_one_warning(report, name):
    expected = NODES[name][2]
    if name == "LargeTile" and re.search(r"Language, driver 6\.", command("devices").stdout):
        pytest.skip("PoCL 6 says of every kernel that it has no local memory")
    lines = [line for line in report.stderr.splitlines() if line.startswith(f"warning: {name}: ")]
    assert report.stdout.count(f"ok     {name}: ") == 2
    assert [expected in line for line in lines] == ([True] if expected else []), lines


def test_a_real_node_gets_none():
    assert "GPUs" not in command("test", BUILD / "lib/pinhole/nodes/filter/median_blur").stderr
