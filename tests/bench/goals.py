"""The least that Pinhole's speed should be, as a multiple of a peer's, at 1080p on a GPU."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

MEANS = {
    "times_opencv_gpu": "OpenCV, where it has GPU code",
    "times_opencv_cpu": "OpenCV, where it has none for some or all of the row",
    "times_nvidia": "NPP, cuFFT and cuBLAS",
}
MEAN_AND_LEAST = {
    "times_opencv_gpu": (15, 2),
    "times_opencv_cpu": (15, 2),
    "times_nvidia": (2.5, 0.9),
}
ROWS = [
    ("planar-tracking.json", "times_opencv", "OpenCV", 30),
    ("MatchTemplate 64x64, normalised, grey", "times_nvidia", "NPP", 8),
    ("Convolve 64x64, r32f", "times_nvidia", "cuFFT", 0.67),
    ("Gemm 2048 cubed, f32", "times_nvidia", "cuBLAS", 0.5),
]


def measured(results: dict[str, Any]) -> Iterator[tuple[str, str, float, float]]:
    """What, against whom, the figure and its goal, for each that the run has."""
    rows = {row["name"]: row for row in results["rows"] if row["size"] == "1080p"}
    for key, (mean, least) in MEAN_AND_LEAST.items():
        if ratios := [row[key] for row in rows.values() if key in row]:
            yield "The geometric mean", MEANS[key], geometric_mean(ratios), mean
            under = sum(ratio < least for ratio in ratios)
            yield f"Every row; {under} of {len(ratios)} fall short", MEANS[key], min(ratios), least
    for name, key, peer, goal in ROWS:
        if key in rows.get(name, {}):
            yield name, peer, rows[name][key], goal
    if times := results.get("chroma_key", {}).get("microseconds"):
        for key, how in ("pinhole_lent", "lent"), ("pinhole_copied", "copied"):
            ratio = times["opencv_umat_read_back"] / times[key]
            yield f"Chroma key from a {how} host frame", "OpenCV UMat, read back", ratio, 8
