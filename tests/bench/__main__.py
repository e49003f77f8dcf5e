import argparse
import ctypes
import importlib
import json
import math
import os
import pkgutil
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2

import pinhole

from . import chroma_key, nvidia, pictures, rows
from .row import Row, time_kernels, time_nvidia, time_opencv, time_pinhole


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description="Times Pinhole beside OpenCV.")
    parser.add_argument("filter", nargs="?", default="", help="a pattern for rows or their files")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    parser.add_argument("--kernels", action="store_true", help="show each kernel's device time")
    parser.add_argument("--no-peers", action="store_true", help="time only Pinhole's rows")
    return parser.parse_args()


def give_opencv_the_same_device(device: pinhole.Device) -> str:
    os.environ["OPENCV_OPENCL_DEVICE"] = f":{'GPU' if device.is_gpu else 'CPU'}:{device.name}"
    # OpenCV may load another ICD loader than Pinhole's, one that knows only the vendors' folder.
    with tempfile.TemporaryDirectory() as vendors:
        if "NVIDIA" in device.platform:
            Path(vendors, "nvidia.icd").write_text("libnvidia-opencl.so.1\n")
            os.environ["OCL_ICD_VENDORS"] = vendors
        cv2.ocl.setUseOpenCL(True)
        name = cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else "no device"
    if name != device.name:
        sys.exit(f"OpenCV's UMat is on {name}, and Pinhole on {device.name}")
    return name


def keep_freed_memory() -> None:
    """OpenCV returns a new array from each call. This spares it the page faults of that."""
    trim_threshold, mmap_max = -1, -4
    for option, value in (trim_threshold, 1 << 30), (mmap_max, 0):
        ctypes.CDLL(None).mallopt(option, value)


def chosen_rows(pattern: str) -> list[Row]:
    chosen = []
    for file in pkgutil.iter_modules(rows.__path__):
        for row in importlib.import_module(f"{rows.__name__}.{file.name}").rows():
            if re.search(pattern, f"{file.name} {row.name}", re.IGNORECASE):
                chosen.append(row)
    return chosen


def figure(number: float | None) -> str:
    return "-" if number is None else f"{number:,.{0 if number >= 100 else 1}f}"


def report_chroma_key(context: pinhole.Context) -> dict[str, Any]:
    result = chroma_key.measure(context)
    times = result["microseconds"]
    names = {
        "pinhole_lent": f"Pinhole, lent frame to a texture ({result['route']})",
        "pinhole_copied": "Pinhole, the frame copied in first",
        "opencv_umat": "OpenCV UMat, read back",
        "opencv_cpu": "OpenCV CPU",
    }
    print(
        "\n| Chroma key from a host frame | µs | frames/s | times UMat's rate |\n|---|--:|--:|--:|"
    )
    for key, name in names.items():
        numbers = times[key], 1e6 / times[key], times["opencv_umat"] / times[key]
        print(f"| {name} | {' | '.join(map(figure, numbers))} |")
    return result


def measure_row(row: Row, context: pinhole.Context, with_peers: bool) -> dict[str, Any]:
    times: dict[str, Any] = {"pinhole": time_pinhole(row, context)}
    times["opencv_cpu"] = time_opencv(row, on_device=False) if with_peers else None
    times["opencv_umat"] = time_opencv(row, on_device=True) if with_peers else None
    peers = [time for name, time in times.items() if time and name != "pinhole"]
    return times | {"speedup": min(peers) / times["pinhole"] if peers else None}


def report_rows(context: pinhole.Context, arguments: argparse.Namespace) -> dict[str, Any]:
    results: dict[str, Any] = {}
    profiling = pinhole.Context(profile=True)
    print("\n| Data resident, µs | Pinhole | OpenCV CPU | OpenCV UMat | times the faster |")
    print("|---|--:|--:|--:|--:|")
    for row in chosen_rows(arguments.filter):
        try:
            results[row.name] = measure_row(row, context, not arguments.no_peers)
        except RuntimeError as error:
            results[row.name] = {"error": str(error)}
            print(f"| {row.name} | FAILED: {error} |")
            continue
        print(f"| {row.name} | {' | '.join(map(figure, results[row.name].values()))} |", flush=True)
        if (
            row.nvidia
            and "NVIDIA" in context.device.platform
            and nvidia.is_installed(row.nvidia.library)
        ):
            try:
                print("   ", row.nvidia.library, time_nvidia(row, row.nvidia, context.device.name))
            except RuntimeError as error:
                print("   ", row.nvidia.library, "FAILED:", error)
        if arguments.kernels:
            kernels = results[row.name]["kernels"] = time_kernels(row, profiling)
            print("    " + ", ".join(f"{name} {figure(time)}" for name, time in kernels.items()))
    logs = [math.log(times["speedup"]) for times in results.values() if times.get("speedup")]
    if logs:
        print(f"| geometric mean | | | | {figure(math.exp(sum(logs) / len(logs)))} |")
    return results


def main() -> int:
    arguments = parse_arguments()
    keep_freed_memory()
    context = pinhole.Context()
    results: dict[str, Any] = {
        "device": context.device.name,
        "opencv": cv2.__version__,
        "opencv_device": give_opencv_the_same_device(context.device),
        "opencv_threads": cv2.getNumThreads(),
        "size": "{}x{}".format(*pictures.SIZE),
        "picture": pictures.PHOTO.name if pictures.PHOTO.exists() else "TestScene",
    }
    print("\n".join(f"{name}: {value}" for name, value in results.items()))
    if re.search(arguments.filter, "chroma key", re.IGNORECASE):
        results["chroma_key"] = report_chroma_key(context)
    results["rows"] = report_rows(context, arguments)
    if arguments.json:
        arguments.json.write_text(json.dumps(results, indent=2) + "\n")
    return any("error" in times for times in results["rows"].values())


if __name__ == "__main__":
    sys.exit(main())
