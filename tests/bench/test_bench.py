"""The benchmark's own honesty. `./dev bench --size 540p --once` tries every row."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest

from bench import page, report
from bench.pictures import ROOT
from bench.table import Process
from bench.work import Work

IMAGE = np.arange(64, dtype=np.uint8).reshape(8, 8)
MACHINE = {
    "device": "Card", "driver": "1", "opencv": "5", "opencv_threads": 2, "picture": "any",
    "launch_microseconds": 5, "bytes_per_microsecond": 1000, "peers": ["opencv", "npp"],
}  # fmt: skip


def test_a_recorded_call_writes_into_its_first_result() -> None:
    work = Work(on_device=False)
    result = work(cv2.threshold, IMAGE, 31, 255, cv2.THRESH_BINARY)[1]
    result[:] = 7
    work.repeat(1)
    assert np.array_equal(result, (IMAGE > 31) * 255)


def test_a_call_that_allocates_anew_is_refused() -> None:
    work, image = Work(on_device=False), IMAGE.copy()
    work(cv2.findNonZero, image)
    image[:4] = 0
    with pytest.raises(RuntimeError, match="findNonZero allocated its idx anew"):
        work.verify()


def test_what_a_frame_leaves_unwritten_shows_in_its_result() -> None:
    work = Work(on_device=False)
    result = work(cv2.copyTo, IMAGE, np.zeros_like(IMAGE))
    assert not result.any()
    work.verify()
    assert result.all()


def test_a_crash_costs_one_figure() -> None:
    process = Process("540p")
    assert "crashed" in process.run("error", os._exit, 1)["error"]
    assert "invalid literal" in process.run("error", int, "x")["error"]
    assert process.run("error", dict, {"pinhole": 1}) == {"pinhole": 1}
    process.pool.shutdown()


def test_the_page_gets_each_mean_its_losses_its_failures_and_its_misses() -> None:
    figures: dict[str, dict[str, Any]] = {
        "A": {"opencv_cpu": 900, "opencv_umat": 40, "has_gpu_code": True, "nvidia": 5},
        "B": {"opencv_cpu": 500, "has_gpu_code": False, "nvidia": 80},
        "C": {"opencv_error": "it broke"},
    }
    common = {"size": "1080p", "pinhole": 10, "bytes": 0, "library": "NPP"}
    rows = [common | {"name": name} | times for name, times in figures.items()]
    rows = [row | report.derived(row, MACHINE) for row in rows]
    text = page.filled(
        page.PAGE.read_text("utf-8"), {"machine": MACHINE, "rows": rows, "costs": []}
    )
    assert "| OpenCV, where it has GPU code | 1080p | 1 | 4.0 | 4.0 | 0 | 4.0 (A) |" in text
    assert "all of the row | 1080p | 1 | 50.0 | 50.0 | 0 | 50.0 (B) |" in text
    assert "| NPP, cuFFT and cuBLAS | 1080p | 2 | 2.00 | 4.2 | 1 | 0.50 (A) |" in text
    assert "| NPP, cuFFT and cuBLAS | 2.00 | 2.5, missed |" in text
    assert "| C FAILED: OpenCV: it broke |" in text
    assert "missing from a mean: C at 1080p." in text


def test_a_run_tells_ways_with_gpu_code_from_those_without(tmp_path: Path) -> None:
    saved = tmp_path / "run.json"
    words = [sys.executable, "-m", "bench", "ApplyColorMap", "--size=540p", "--once"]
    paths = f"{ROOT}/host/adapters/python:{ROOT}/tests"
    subprocess.run([*words, f"--json={saved}"], env=os.environ | {"PYTHONPATH": paths}, check=True)
    (row,) = json.loads(saved.read_text())["rows"]
    assert row["opencv_places"] == ["host", "device"]  # applyColorMap, and then cvtColor with LUT
    assert row["times_opencv_gpu"] == min(row["opencv_cpu"], row["opencv_umat"]) / row["pinhole"]
