import os
import shutil
import subprocess
import tempfile

import pytest

# Tests neither see the user's nodes nor fill the user's cache. PoCL's own cache stays in use.
os.environ.pop("PINHOLE_PATH", None)
os.environ["PINHOLE_CACHE"] = ""
os.environ["XDG_DATA_HOME"] = os.path.join(tempfile.gettempdir(), "pinhole-tests-have-no-data")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin in each process that starts

pytest.register_assert_rewrite("support")


def pytest_configure():
    import pinhole

    # Khronos's loader cuts OCL_ICD_FILENAMES short in place, which would hide a GPU from children.
    pinhole.devices()
    os.environ.update(dict(os.environ))


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    """Each format is another program to compile. Bytes and floats stand for the 16-bit ones."""
    for item in items:
        format = item.callspec.params.get("format") if hasattr(item, "callspec") else None
        if item.path.parent.name == "nodes" and format in ("r16", "rgba16", "rgba16f"):
            item.add_marker(pytest.mark.sweep)


def pytest_report_header():
    import pinhole

    return f"device: {pinhole.Context().device.name}"


@pytest.fixture(scope="session")
def display():
    """The name of an X display with nothing on it."""
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    command.append("-noreset")  # or it refuses clients for a moment after its last one leaves
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    """The environment of a program whose numbers have a decimal comma."""
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("needs the locales package")
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": folder, "LC_ALL": "de_DE.UTF-8"}


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
