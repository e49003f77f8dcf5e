"""No two source files call each other, directly or round a circle, as their objects show."""

import functools
import graphlib
import json
import os
import re
from collections import defaultdict
from itertools import pairwise

import pytest

from support import BUILD, execute, needs_build_tree

FOLDERS = [
    *(
        f"host/{name}"
        for name in ("base", "model", "formula", "compile", "runtime", "media", "cli", "adapters")
    ),
    "interop",
    "nodes",
    "build/generated",
]


def product_objects():
    """By path, the target and the source of each object file but the tests' and examples'."""
    found = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path, target = re.search(
            r' -o "?(\S*CMakeFiles/(\S+?)\.dir/[^ "]+)', entry["command"]
        ).groups()
        if not path.startswith(("tests/", "examples/")):
            found[path] = target, os.path.relpath(entry["file"], f"{entry['directory']}/..")
    return found


@functools.cache
def uses():
    """For each source file, the others that it uses, each with the symbols that it takes."""
    objects = product_objects()
    definers, wanted = defaultdict(list), []
    for line in execute("nm", "-A", "-P", "-g", *objects, cwd=BUILD).stdout.splitlines():
        path, symbol, kind = line.replace(":", " ", 1).split()[:3]
        if kind in "Uvw":
            wanted.append((*objects[path], symbol))
        else:
            definers[symbol].append(objects[path])
    graph = {source: defaultdict(list) for _, source in objects.values()}
    for target, source, symbol in wanted:
        # Programs and modules may each have a symbol of one name. A target's own comes first.
        own = [definer for definer in definers[symbol] if definer[0] == target]
        if chosen := own or (definers[symbol] if len(definers[symbol]) == 1 else []):
            graph[source][chosen[0][1]].append(symbol)
    return graph


def circles(graph):
    """Each as lines of text. Its weakest link is cut before the next is looked for."""
    graph = {source: dict(used) for source, used in graph.items()}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            files = error.args[1][::-1]
        links = list(pairwise(files))
        yield [f"{user} uses {used}: {', '.join(graph[user][used])}" for user, used in links]
        user, used = min(links, key=lambda link: len(graph[link[0]][link[1]]))
        del graph[user][used]


@needs_build_tree
@pytest.mark.parametrize("folder", FOLDERS)
def test_no_two_source_files_call_each_other(folder):
    found = [lines for lines in circles(uses()) if any(line.startswith(folder) for line in lines)]
    if found:
        pytest.fail("\n\n".join(map("\n".join, found)), pytrace=False)


@needs_build_tree
def test_every_source_is_in_one_of_those_folders_and_its_calls_are_seen():
    assert [source for source in uses() if not source.startswith(tuple(FOLDERS))] == []
    assert "fail" in uses()["interop/share.c"]["interop/error.c"]


def test_a_circle_of_three_is_found():
    graph = {"a": {"b": ["f"]}, "b": {"c": ["g"], "d": ["i"]}, "c": {"a": ["h"]}, "d": {}}
    assert list(map(sorted, circles(graph))) == [["a uses b: f", "b uses c: g", "c uses a: h"]]
