"""The figures as lines of Markdown."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from .nvidia import NAMES

Record = dict[str, Any]

COLUMNS = {
    "pinhole": "Pinhole",
    "floor": "floor",
    "opencv_cpu": "OpenCV CPU",
    "opencv_umat": "OpenCV UMat",
    "times_opencv": "times the faster",
    "nvidia": "NVIDIA",
    "times_nvidia": "times NVIDIA's",
}


def figure(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.{0 if number >= 100 else 1 if number >= 3 else 2}f}"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(texts: list[str], numbers: list[str]) -> list[str]:
    return ["", line(*texts, *numbers), "|" + "---|" * len(texts) + "--:|" * len(numbers)]


def failure(result: Record) -> str:
    return f"FAILED: {result['error'].splitlines()[0]}"


def machine(about: Record) -> Iterator[str]:
    libraries = [NAMES[peer] for peer in about["peers"] if peer in NAMES]
    users = ", ".join(["Pinhole", "UMat", *libraries])
    yield f"- Device, for {users}: {about['device']}, driver {about['driver']}"
    yield f"- OpenCV {about['opencv']} with {about['opencv_threads']} threads"
    yield f"- Picture: {about['picture']}"
    launch, bandwidth = about["launch_microseconds"], about["bytes_per_microsecond"] / 1000
    yield f"- Floor: {figure(launch)} µs a launch, {figure(bandwidth)} GB/s"


def derived(result: Record, about: Record) -> Record:
    if "error" in result:
        return {}
    copying = result["bytes"] / about["bytes_per_microsecond"]
    figures = {"floor": max(about["launch_microseconds"], copying)}
    for peer in "opencv", "nvidia":
        if times := [time for key, time in result.items() if key.startswith(peer)]:
            figures[f"times_{peer}"] = min(times) / result["pinhole"]
    return figures


def row(result: Record, before: Record | None) -> Iterator[str]:
    if not before:
        yield from heading(["Data resident, µs", "size"], list(COLUMNS.values()))
    name = "" if before and before["name"] == result["name"] else result["name"]
    cells = {key: figure(result.get(key)) for key in COLUMNS}
    if "nvidia" in result:
        cells["nvidia"] = f"{result['library']}{'†' * result['headline']} {cells['nvidia']}"
    yield line(name, result["size"], *([failure(result)] if "error" in result else cells.values()))
    if kernels := result.get("kernels"):
        yield "    " + ", ".join(f"{kernel} {figure(time)}" for kernel, time in kernels.items())


def means(rows: list[Record]) -> list[Record]:
    groups: dict[tuple[str, str], dict[str, float]] = {}
    for result in rows:
        for against, key, counts in (
            ("NPP, the rows marked †", "times_nvidia", result.get("headline")),
            ("NPP, cuFFT and cuBLAS", "times_nvidia", True),
            ("the faster of OpenCV's two", "times_opencv", True),
        ):
            if counts and key in result:
                groups.setdefault((against, result["size"]), {})[result["name"]] = result[key]
    return [
        {"against": against, "size": size, "rows": len(ratios)}
        | {"geometric_mean": geometric_mean(ratios.values()), "least": min(ratios.values())}
        | {"least_row": min(ratios, key=ratios.__getitem__)}
        | {f"under_{limit}": sum(ratio < limit for ratio in ratios.values()) for limit in (1, 2)}
        for (against, size), ratios in sorted(groups.items())
    ]


def summary(all_means: list[Record]) -> Iterator[str]:
    if all_means:
        numbers = ["rows", "geometric mean", "rows under 1", "rows under 2", "least"]
        yield from heading(["Times the speed of", "size"], numbers)
    for mean in all_means:
        counts = [str(mean[key]) for key in ("under_1", "under_2")]
        least = f"{figure(mean['least'])} ({mean['least_row']})"
        middle = figure(mean["geometric_mean"])
        yield line(mean["against"], mean["size"], str(mean["rows"]), middle, *counts, least)


def cost(result: Record, is_first: bool) -> Iterator[str]:
    if is_first:
        yield from heading(["Cost", "from"], ["measured", "goal"])
    if "error" in result:
        yield line(result["name"], failure(result))
        return
    goal = f"{result['goal']:g}" + ", missed" * (result["value"] > result["goal"])
    yield line(result["name"], result["detail"], figure(result["value"]), goal)


def chroma_key(result: Record) -> Iterator[str]:
    times = result["microseconds"]
    names = {
        "pinhole_lent": f"Pinhole, lent frame to a texture ({result['route']})",
        "pinhole_copied": "Pinhole, the frame copied in first",
        "pinhole_waiting": "Pinhole, lent frame, once the fast hand-overs are used up",
        "opencv_umat": "OpenCV UMat, read back",
        "opencv_cpu": "OpenCV CPU",
    }
    yield from heading(["Chroma key from a host frame"], ["µs", "frames/s", "times UMat's rate"])
    for key, name in names.items():
        numbers = times[key], 1e6 / times[key], times["opencv_umat"] / times[key]
        yield line(name, *map(figure, numbers))


def whole(results: Record) -> Iterator[str]:
    """What the run that saved these results printed, without the kernels."""
    yield from machine(results["machine"])
    for result, before in zip(results["rows"], [None, *results["rows"]], strict=False):
        yield from row({key: result[key] for key in result if key != "kernels"}, before)
    yield from summary(results["means"])
    for index, result in enumerate(results["costs"]):
        yield from cost(result, index == 0)
    if "chroma_key" in results:
        yield from chroma_key(results["chroma_key"])
