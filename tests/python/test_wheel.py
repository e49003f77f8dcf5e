"""A wheel, installed as the README says, and used when its checkout is gone."""

import os
import re
import shlex
import sysconfig

import cv2
import pytest

from support import ROOT, execute, needs_build_tree, write_photo_and_video

pytestmark = [pytest.mark.slow, needs_build_tree]

README = (ROOT / "README.md").read_text()
TYPED = """
import numpy as np
import pinhole

image = np.zeros((9, 9), np.uint8)
reveal_type(pinhole.MinMaxLoc(image).maximum)
pinhole.GaussianBlur(image, sigm=2)
pinhole.Flip(image, mode="sideways")
pinhole.GaussianBlur.new()(image, 2, channels="bgr")
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a venv that has the wheel, and borrows the tests' other packages."""
    checkout = tmp_path_factory.mktemp("wheel")
    execute("git", "clone", ROOT, checkout)
    [lines] = re.findall(r"```sh\n(python3 -m venv .*?)```", README, re.S)
    execute("bash", "-ec", lines, cwd=checkout, env={"CMAKE_BUILD_PARALLEL_LEVEL": os.cpu_count()})
    execute("git", "rm", "-r", ".", cwd=checkout)
    [site] = checkout.glob("build/env/lib/*/site-packages")
    (site / "tests.pth").write_text(sysconfig.get_path("purelib"))
    assert not (site / "pinhole/lib/pinhole/nodes/features/surf").exists()
    assert (site / "pinhole/lib/pinhole/panel/panel.js").exists()
    return {"PATH": f"{checkout}/build/env/bin:{os.environ['PATH']}", "PYTHONPATH": ""}


def test_the_readmes_commands(installed, tmp_path):
    write_photo_and_video(tmp_path)
    execute("pinhole", "examples", cwd=tmp_path, env=installed)
    for line in re.findall(r"(?m)^pinhole .*", README):
        words = shlex.split(line.replace("camera:0", "in.mp4"), comments=True)
        more = {"view": ["--offscreen", "--frames=2"], "edit": ["--help"]}.get(words[1], [])
        execute(*words, *more, cwd=tmp_path, env=installed)
    assert cv2.VideoCapture(tmp_path / "out.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == 5
    assert cv2.imread(tmp_path / "soft/a.png").shape == (240, 320, 3)
    execute("pinhole", "new", "Mine", "--kind", "module", cwd=tmp_path, env=installed)


def test_the_readmes_python(installed, tmp_path):
    write_photo_and_video(tmp_path)
    [program] = re.findall(r"```python\n(.*?)```", README, re.S)
    program += "print(pinhole.Context().nodes['Blur'].folder, pinhole.EXAMPLES)\n"
    program += "assert pinhole.batch('Invert', 'photos', '{name}.png').written"
    paths = execute("python", "-c", program, cwd=tmp_path, env=installed).stdout.split()
    assert all("/site-packages/pinhole/" in path for path in paths)
    alpha = cv2.imread(tmp_path / "cut.png", cv2.IMREAD_UNCHANGED)[..., 3]
    assert (alpha[10, 10], alpha[120, 160]) == (0, 255)


def test_it_can_fetch_models(installed):
    [line] = re.findall(r"`(python -m \S+)`", (ROOT / "docs/models.md").read_text())
    assert "MediaPipe" in execute(*line.split(), "--help", env=installed).stdout


def test_a_type_checker_knows_the_nodes(installed, tmp_path):
    (tmp_path / "typed.py").write_text(TYPED)
    told = execute("python", "-m", "mypy", "typed.py", cwd=tmp_path, env=installed, status=1).stdout
    assert re.search(r'Revealed type is "(builtins\.)?float"', told)
    assert 'did you mean "sigma"' in told and "sideways" in told and "Found 2 errors" in told
