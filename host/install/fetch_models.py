"""Takes MediaPipe's models (Apache-2.0) out of Google's own wheel, which pip downloads."""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

PACKAGE = "mediapipe==0.10.21"
# The wheel is never installed, so one will do for every Python and platform.
WHEEL_TAGS = "--platform=manylinux_2_28_x86_64", "--python-version=3.11", "--implementation=cp"
SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
# Written last. It has the wheel's checksum, and then the names of the files from it.
RECEIPT = "mediapipe.txt"
LICENSE = "mediapipe-LICENSE"


def data_folder() -> Path:
    """The last place where Pinhole looks for a model."""
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "pinhole/models")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "pinhole/models")


def is_complete(folder: Path) -> bool:
    receipt = folder / RECEIPT
    lines = receipt.read_text().splitlines() if receipt.is_file() else []
    return lines[:1] == [SHA256] and all((folder / name).is_file() for name in lines[1:])


def download(folder: Path) -> Path:
    pip = sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"
    options = "--no-deps", "--only-binary=:all:", "--abi=cp311", *WHEEL_TAGS, f"--dest={folder}"
    if subprocess.run([*pip, *options, PACKAGE], check=False).returncode:
        sys.exit(f"pip could not download {PACKAGE}")
    (wheel,) = folder.glob("*.whl")
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{wheel.name} does not have the SHA-256 {SHA256}, so nothing was taken from it")
    return wheel


def write_whole(path: Path, data: bytes) -> None:
    """A running graph reloads a model that changes, and must not find half of one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def extract(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        paths = archive.namelist()
        members = {PurePosixPath(path).name: path for path in paths if path.endswith(".tflite")}
        (members[LICENSE],) = (path for path in paths if path.endswith(".dist-info/LICENSE"))
        for name, path in members.items():
            write_whole(folder / name, archive.read(path))
    write_whole(folder / RECEIPT, "".join(f"{line}\n" for line in (SHA256, *members)).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=data_folder(), help="by default, %(default)s"
    )
    folder = parser.parse_args().folder
    try:
        if not is_complete(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory() as temporary:
                extract(download(Path(temporary)), folder)
    except OSError as error:
        sys.exit(str(error))
    print(f"MediaPipe's models are in {folder}")


if __name__ == "__main__":
    main()
