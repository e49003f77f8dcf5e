import json
import sys
from pathlib import Path

import pytest

from support import execute

HERE = Path(__file__).parent


@pytest.fixture(scope="session", params=sorted(path.stem for path in HERE.glob("*.json")))
def version(request):
    return request.param


@pytest.fixture(scope="session")
def promised(version):
    """What catalogue.whole() gave in that release."""
    return json.loads((HERE / f"{version}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def released(version, tmp_path_factory):
    """A folder with that release's files."""
    folder = tmp_path_factory.mktemp("release")
    execute(sys.executable, "-m", "tarfile", "-e", HERE / f"{version}.tar.xz", folder)
    return folder
