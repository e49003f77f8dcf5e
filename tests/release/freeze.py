"""Writes the two files of the release that is checked out and built."""

import json
import lzma
import subprocess
from pathlib import Path

import pinhole
from support import ROOT

from . import catalogue

FOLDERS = [
    "host/include",
    "interop/include",
    "examples",
    "**/templates",
    "tests/*/every_pass",
    "tests/*/find_marks",
]


def archive(commit):
    paths = [f":(glob){folder}/**" for folder in FOLDERS]
    words = ["git", "archive", commit, *paths]
    return lzma.compress(subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def with_a_line_each(sections):
    def section(name, items):
        lines = (
            f'"{key}":{json.dumps(item, separators=(",", ":"))}' for key, item in items.items()
        )
        return f'"{name}":{{\n' + ",\n".join(lines) + "\n}"

    return "{\n" + ",\n".join(section(*pair) for pair in sections.items()) + "\n}\n"


if __name__ == "__main__":
    stem = Path(__file__).parent / pinhole.version()
    with open(f"{stem}.json", "x", encoding="utf-8") as file:
        file.write(with_a_line_each(catalogue.whole()))
    Path(f"{stem}.tar.xz").write_bytes(archive("HEAD"))
