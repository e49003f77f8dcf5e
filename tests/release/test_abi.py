"""Programs that were built against a release's headers work with this build's libraries."""

import re

import pytest

from support import BUILD, ROOT, execute

MAY_GROW = "sizeof(ph_host)", "sizeof(ph_module)", "PH_NODE_ABI"


def headers(root):
    return sorted(root.glob("host/include/pinhole/*.h")) + sorted(
        root.glob("interop/include/*/*.h")
    )


def declarations(root):
    text = "".join(path.read_text(encoding="utf-8") for path in headers(root))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def prototypes(root):
    """By name."""
    found = re.findall(r"^PH_\w*API ([^;(]*?(\w+)\([^;]*;)", declarations(root), re.MULTILINE)
    return {name: prototype for prototype, name in found}


def measures(root):
    """C expressions for each constant, each struct's size, and each field's place and size."""
    text = declarations(root)
    yield from re.findall(r"\b(PH_[A-Z0-9_]+) = ", text)
    for name, body in re.findall(r"struct (ph_\w+) \{(.*?)\}", text, re.DOTALL):
        yield f"sizeof({name})"
        body = re.sub(r"\(\*(\w+)\)\(.*?\)|\[\w+\]", r" \1", body, flags=re.DOTALL)
        for field in re.findall(r"(\w+)\s*[,;]", body):
            if not field.startswith("reserved"):
                yield from (f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})")


def build(root, source, program, *libraries):
    includes = [f"-I{root}/{layer}/include" for layer in ("host", "interop")]
    links = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", *(f"-l{name}" for name in libraries)]
    execute("cc", "-DCL_TARGET_OPENCL_VERSION=120", *includes, source, "-o", program, *links)
    return program


def test_numbers_layouts_and_prototypes_are_the_same(released, tmp_path):
    """The release's prototypes are declared again, which is an error if one has changed."""
    expressions = list(measures(released))
    assert {"PH_BUSY", "offsetof(ph_host, next_stage)", "sizeof(ph_opengl_desc)"} < {*expressions}
    lines = [f"#include <pinhole/{path.name}>" for path in headers(released)]
    lines += ["#include <stdio.h>", *prototypes(released).values(), "int main(void) {"]
    lines += [f'printf("%lld\\n", (long long){each});' for each in expressions]
    source = tmp_path / "measure.c"
    source.write_text("\n".join([*lines, "}"]))
    old, new = (
        dict(zip(expressions, map(int, execute(program).stdout.split()), strict=True))
        for program in (
            build(released, source, tmp_path / "old"),
            build(ROOT, source, tmp_path / "new"),
        )
    )
    for name in MAY_GROW:
        assert new.pop(name) >= old.pop(name)
    assert new == old


def test_the_libraries_keep_their_names_and_symbols(released, version):
    files = [f"lib{name}.so.{version.split('.')[0]}" for name in ("pinhole", "pinhole-interop")]
    symbols = execute("nm", "--dynamic", "--defined-only", *files, cwd=BUILD / "lib").stdout
    assert len(prototypes(released)) > 60
    assert set(prototypes(released)) - set(symbols.split()) == set()


@pytest.mark.parametrize(("name", "results"), [("own_opencl", 2), ("own_vulkan", 1)])
def test_its_example_programs_give_the_right_pixels(released, tmp_path, name, results):
    source = released / f"examples/embedding/{name}.c"
    libraries = "pinhole", "pinhole-interop", "OpenCL", "vulkan", "m"
    printed = execute(build(released, source, tmp_path / name, *libraries)).stdout
    assert re.findall(r": (\d+) wrong pixels", printed) == ["0"] * results
