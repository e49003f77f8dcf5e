#!/usr/bin/env bash
# Compiles the generated programs for Intel's GPUs. `./dev drivers intel` builds, then runs this.
set -euo pipefail
cd "$(dirname "$0")/../.."
unpacked=$PWD/build/ocloc

# Unpacked and not installed, so that the machine gets no new OpenCL driver.
unpack_ocloc() {
    local packages package work=$unpacked.partial
    packages=$(apt-get --simulate install --no-install-recommends intel-opencl-icd) ||
        { echo "Put Intel's ocloc on PATH, or use Debian 12, which has it" >&2; exit 1; }
    mkdir -p "$work"
    (cd "$work" && awk '/^Inst/ { print $2 }' <<<"$packages" |
        xargs apt-get -qq -o "APT::Sandbox::User=$(id -un)" download)
    for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work"; done
    mv "$work" "$unpacked"
}

if ! command -v ocloc >/dev/null; then
    [ -d "$unpacked" ] || unpack_ocloc
    export PATH=$unpacked/usr/bin:$PATH LD_LIBRARY_PATH=$unpacked/usr/lib/x86_64-linux-gnu
fi
PYTHONPATH=host/adapters/python "${PYTHON:-python3}" tests/systems/intel.py "$@"
