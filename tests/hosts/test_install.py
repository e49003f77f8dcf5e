"""Installed and moved, with nothing taken from the checkout."""

import json
import re

import numpy as np
import pytest

from support import BUILD, chain, execute, needs_build_tree

pytestmark = needs_build_tree

PROGRAM = """
#include <pinhole/pinhole.h>
#include <stdio.h>
int main(void)
{
    ph_context *context;
    ph_graph *graph;
    ph_result result;
    if (ph_context_create(NULL, &context) ||
        ph_graph_create(context, &(ph_graph_desc){.path = "Invert"}, &graph) ||
        ph_graph_feed(graph, "input", &(ph_frame){PH_FORMAT_R8, 1, 1, .planes = {"\\5"}}) ||
        ph_graph_submit(graph, NULL) || ph_graph_read(graph, "output", 1, &result))
        return puts(ph_error());
    printf("%d", *(const uint8_t *)result.data);
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    execute("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.mark.parametrize("kind", ["pointwise", "stencil", "kernel", "module"])
def test_new_test_and_run(prefix, tmp_path, kind):
    pinhole = prefix / "bin/pinhole"
    options = {"cwd": tmp_path, "env": {} if kind == "module" else {"CC": "no compiler"}}
    execute(pinhole, "new", "Mine", "--kind", kind, **options)
    assert ", 0 failed" in execute(pinhole, "test", "Mine", **options).stdout
    (tmp_path / "graph.json").write_text(json.dumps(chain("Invert", "Mine", "Invert")))
    np.save(tmp_path / "in.npy", np.uint8([[55, 55]]))
    words = "--in", "image=in.npy", "--out", "output=out.npy", "--stats", "-"
    stats = json.loads(
        execute(pinhole, "run", "graph.json", "--nodes", "Mine", *words, **options).stdout
    )
    assert (
        np.load(tmp_path / "out.npy").ravel().tolist() == [155 if kind == "pointwise" else 55] * 2
    )
    assert stats["passes"] == (2 if kind == "kernel" else 1)
    if kind == "pointwise":
        assert (
            sum(len(file.read_text().splitlines()) for file in (tmp_path / "Mine").iterdir()) < 40
        )


def test_cmake_and_pkg_config(prefix, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(User C)
        find_package(Pinhole 1.0 REQUIRED COMPONENTS Interop)
        add_executable(user main.c)
        target_link_libraries(user Pinhole::Pinhole Pinhole::Interop)
        add_library(node MODULE {prefix}/lib/pinhole/templates/module/node.c)
        target_link_libraries(node Pinhole::Node)""")
    execute("cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", ".", cwd=tmp_path)
    execute("ninja", cwd=tmp_path)
    assert execute(tmp_path / "user").stdout == "250"

    env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    flags = execute(
        "pkg-config", "--cflags", "--libs", "pinhole", "pinhole-interop", env=env
    ).stdout
    execute("cc", "main.c", *flags.split(), cwd=tmp_path)
    assert execute(tmp_path / "a.out", env=env).stdout == "250"


@pytest.mark.parametrize(
    ("name", "mark"), [("pinhole", "PH_API"), ("pinhole-interop", "PH_INTEROP_API")]
)
def test_a_library_exports_its_headers_and_nothing_else(prefix, name, mark):
    library = prefix / f"lib/lib{name}.so"
    headers = "".join(file.read_text() for file in (prefix / "include/pinhole").iterdir())
    declared = set(re.findall(rf"(?m)^{mark} [^(]*\b(ph_\w+)\(", headers))
    assert set(execute("nm", "-Dj", "--defined-only", library).stdout.split()) == declared
    assert f"[lib{name}.so.1]" in execute("readelf", "-d", library).stdout


def test_completion(prefix):
    def complete(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
        script += '_pinhole "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        file = prefix / "share/bash-completion/completions/pinhole"
        return execute("bash", "-c", script, file, prefix / "bin/pinhole", *words).stdout.split()

    assert complete("vi") == ["view"]
    assert complete("view", "Gauss") == ["GaussianBlur"]
    assert complete("view", "Blur", "--off") == ["--offscreen"]
