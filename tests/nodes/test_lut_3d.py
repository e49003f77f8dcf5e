"""Lut3D against barycentric coordinates in NumPy, on files as other programs write them."""

import json
import os
import re
import sys

import numpy as np
import pytest

import pinhole
from support import ROOT, assert_close, assert_same, chain, execute, from_unit, noise, run, to_unit

SIZE = (67, 35)
LATTICE = np.random.default_rng(0).random((5, 5, 5, 3)).round(6)  # by blue, green and red
CURVES = np.random.default_rng(1).random((7, 3)).round(6)
PICTURE = noise("rgba32f", SIZE) * 1.4 - 0.2


def rows(table, pattern="{:.6f} {:.6f} {:.6f}\n"):
    return "".join(pattern.format(*color) for color in table.reshape(-1, 3))


PLAIN = "LUT_3D_SIZE 5\n" + rows(LATTICE)


def tetrahedral(colors):
    at = np.clip(colors, 0, 1).reshape(-1, 3) * 4
    corner = np.minimum(at.astype(int), 3)
    share = at - corner
    result = LATTICE[tuple(corner.T[::-1])]
    for axes in np.argsort(-share).T:
        step = np.eye(3, dtype=int)[axes]
        change = LATTICE[tuple((corner + step).T[::-1])] - LATTICE[tuple(corner.T[::-1])]
        result, corner = result + change * (share * step).sum(1, keepdims=True), corner + step
    return result.reshape(colors.shape)


def along_curves(colors):
    knots = np.linspace(0, 1, len(CURVES))
    return np.dstack([np.interp(colors[..., i], knots, CURVES[:, i]) for i in range(3)])


@pytest.fixture
def graded(tmp_path):
    def grade(text, image=PICTURE, **values):
        path = tmp_path / "lóok.cube"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return run("Lut3D", input=image, file=str(path), **values)

    return grade


def assert_graded(actual, oracle, image=PICTURE):
    expected = image.copy()
    expected[..., :3] = from_unit(oracle(to_unit(image)[..., :3]), image.dtype)
    assert_close(actual, expected, 1)


@pytest.mark.parametrize("format", ["rgba8", "rgba32f", "rgba16"])
def test_a_lattice_is_interpolated_in_tetrahedra(graded, format):
    image = noise(format, SIZE)
    image[0, :, :3], image[1, :, 1], image[2, :, 2] = (
        image[0, :, :1],
        image[1, :, 0],
        image[2, :, 0],
    )
    assert_graded(graded(PLAIN, image), tetrahedral, image)
    weak = graded(PLAIN, image, amount=0.25)
    assert_graded(weak, lambda colors: 0.75 * colors + 0.25 * tetrahedral(colors), image)


def test_domains_curves_and_a_shaper(graded):
    domain = "DOMAIN_MIN -0.1 0 0.2\nDOMAIN_MAX 1.1 2 0.7\n"
    lowest, span = np.array([-0.1, 0, 0.2]), np.array([1.2, 2, 0.5])
    assert_graded(graded(domain + PLAIN), lambda x: tetrahedral((x - lowest) / span))
    curves = "LUT_1D_SIZE 7\n" + domain + rows(CURVES)
    assert_graded(graded(curves), lambda x: along_curves((x - lowest) / span))
    both = "LUT_1D_SIZE 7\nLUT_1D_INPUT_RANGE -1 3\nLUT_3D_SIZE 5\nLUT_3D_INPUT_RANGE 0 2\n"
    actual = graded(both + rows(CURVES) + rows(LATTICE))
    assert_graded(actual, lambda x: tetrahedral(along_curves((x + 1) / 4) / 2))


def test_colours_that_are_not_finite_take_the_ends_of_the_table(graded):
    actual = graded(PLAIN, np.float32([[[np.nan, np.inf, -np.inf, 1]]]))
    assert_close(actual[0, 0, :3], np.float32(LATTICE[0, 4, 0]))


WAYS_TO_SAVE = {
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r").rstrip(),
    "comments": f'#{"x" * 9000}\nTITLE "N° #1"\n\n' + PLAIN.replace("\n", " # so\n\n") + "# end",
    "latin-1": f'# ©\nTITLE "{"é" * 400}"\nLUT_IN_VIDEO_RANGE\n{PLAIN}'.encode("latin-1"),
    "numbers": "  LUT_3D_SIZE\t5 \n" + rows(LATTICE, "\t{:+.6E}\t{:.5e}  {:.30f} \n"),
    "bare points": PLAIN.replace("0.", "."),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_files_as_people_save_them(graded, way):
    assert_same(graded(WAYS_TO_SAVE[way]), graded(PLAIN))


BAD_FILES = {
    ":1: a .cube file needs LUT_3D_SIZE": "",
    ":2: a .cube file needs LUT_3D_SIZE": "\n0 0 0\n",
    ":1: LUT_3D_SIZE must be a whole number from 2 to 129": "LUT_3D_SIZE 2000000",
    ":1: LUT_1D_SIZE must be a whole number from 2 to 65536": "LUT_1D_SIZE 2.5",
    ":2: LUT_3D_SIZE is given twice": "LUT_3D_SIZE 2\n" + PLAIN,
    ':1: "DOMAIN_MAXI 1 1 1" starts with no keyword': "DOMAIN_MAXI 1 1 1\n" + PLAIN,
    ":3: the domain above this line": "DOMAIN_MIN 0 1 0\n" + PLAIN,
    ":125: the file ends after 124 of its 125 colours": PLAIN[:-27],
    ":127: there are more than the 125 colours": PLAIN + "0 0 0",
    ':3: expected 3 numbers, but the line is "1 1"': "LUT_1D_SIZE 2\r\n0 0 0\r\n1 1\r\n",
    ':2: expected 3 numbers, but the line is "0 0 0 0"': "LUT_1D_SIZE 2\n0 0 0 0",
    ':2: expected 3 numbers, but the line is "0 nan 0"': "LUT_1D_SIZE 2\n0 nan 0",
    ':2: expected 3 numbers, but the line is "0 1e39 0"': "LUT_1D_SIZE 2\n0 1e39 0",
    ':2: expected 3 numbers, but the line is "0,5 0 0"; write decimal': "LUT_1D_SIZE 2\n0,5 0 0",
    ":2: the line is over 255 characters": "LUT_1D_SIZE 2\n0 0 0" + "0" * 300,
    ": it is not UTF-8": PLAIN.encode("utf-16"),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_refused_with_its_line(graded, message):
    with pytest.raises(pinhole.Error, match=re.escape("lóok.cube" + message)):
        graded(BAD_FILES[message])


def test_what_is_no_table_is_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(257 << 20)
    problems = {"pipe": "not a plain", ".": "not a plain", "huge": "256 MiB", "gone": "gone: "}
    for name, message in problems.items():
        with pytest.raises(pinhole.Error, match=f"cannot read .*{message}"):
            run("Lut3D", input=PICTURE, file=str(tmp_path / name))


def test_the_file_is_found_beside_the_graph(tmp_path):
    (tmp_path / "look.cube").write_text(PLAIN)
    (tmp_path / "graph.json").write_text(json.dumps(chain(("Lut3D", {"file": "look.cube"}))))
    assert_graded(run(tmp_path / "graph.json", image=PICTURE), tetrahedral)


def test_a_german_locale_reads_the_same(tmp_path, german):
    (tmp_path / "look.cube").write_text(PLAIN)
    np.save(tmp_path / "image.npy", PICTURE)
    program = """
import locale, numpy, pinhole
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
outputs = pinhole.run("Lut3D", input=numpy.load("image.npy"), file="look.cube")
numpy.save("image.npy", outputs["output"])
"""
    env = german | {"PYTHONPATH": ROOT / "host/adapters/python"}
    execute(sys.executable, "-c", program, env=env, cwd=tmp_path)
    assert_graded(np.load(tmp_path / "image.npy"), tetrahedral)
