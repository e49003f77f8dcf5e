import os
import shutil
import subprocess
import tempfile

import pytest

# Tests neither see the user's nodes and models nor fill the user's cache. PoCL's stays in use.
os.environ.pop("PINHOLE_PATH", None)
os.environ.pop("PINHOLE_MODELS", None)
os.environ["PINHOLE_CACHE"] = ""
os.environ["XDG_DATA_HOME"] = os.path.join(tempfile.gettempdir(), "pinhole-tests-have-no-data")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin in each process that starts

pytest.register_assert_rewrite("support", "windows_support")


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
    from screen import virtual_display

    with virtual_display(1400, 900) as name:
        yield name


@pytest.fixture
def software_vulkan(monkeypatch):
    """For Pinhole's windows: NVIDIA's Vulkan can show none on a virtual display."""
    monkeypatch.setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*")


@pytest.fixture(scope="session")
def wine(tmp_path_factory, display, worker_id):
    """The environment of a Windows of its own, which is too large to leave behind. One in
    $PINHOLE_TEST_WINE is kept, which saves making it in each run."""
    from support import BUILD

    kept = os.environ.get("PINHOLE_TEST_WINE")
    if not shutil.which("wine"):
        pytest.skip("needs Wine")
    environment = {
        "WINEPREFIX": f"{kept}/{worker_id}" if kept else str(tmp_path_factory.mktemp("wine")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mshtml,winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
        "DISPLAY": display,
        "LD_PRELOAD": str(BUILD / "tests/libkeep-signals.so"),
        # No thread for Direct3D, whose OpenGL context would race the libraries' clean-up at exit.
        "WINE_D3D_CONFIG": "csmt=0",
    }
    # Without mscoree, Wine does not offer to download its own .NET.
    first_time = (
        os.environ | environment | {"WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    )
    quietly = {"env": first_time, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # It stays up between programs, each of which would otherwise wait for Windows to start.
    os.makedirs(environment["WINEPREFIX"], exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], **quietly, check=True)
    subprocess.run(["wineboot"], **quietly, check=True)
    yield environment
    for ending in "--kill", "--wait":
        subprocess.run(["wineserver", ending], **quietly, check=True)
    if not kept:
        shutil.rmtree(environment["WINEPREFIX"], ignore_errors=True)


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
