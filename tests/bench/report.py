"""The figures as lines of Markdown."""

import math
from collections.abc import Iterator
from statistics import geometric_mean, median
from typing import Any

from . import goals
from .goals import MEANS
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
PROBLEMS = {"error": "", "opencv_error": "OpenCV: ", "nvidia_error": "NVIDIA: "}


def figure(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.{0 if number >= 100 else 1 if number >= 3 else 2}f}"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(texts: list[str], numbers: list[str]) -> list[str]:
    return ["", line(*texts, *numbers), "|" + "---|" * len(texts) + "--:|" * len(numbers)]


def failures(result: Record) -> str:
    problems = [f"{who}{result[key]}" for key, who in PROBLEMS.items() if key in result]
    return f"FAILED: {'; '.join(problems).replace('|', '/'):.300}" if problems else ""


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
    if "opencv_cpu" in result:
        fastest = min(result["opencv_cpu"], result.get("opencv_umat", math.inf))
        mean = "times_opencv_gpu" if result["has_gpu_code"] else "times_opencv_cpu"
        figures["times_opencv"] = figures[mean] = fastest / result["pinhole"]
    if "nvidia" in result:
        figures["times_nvidia"] = result["nvidia"] / result["pinhole"]
    return figures


def row(result: Record, before: Record | None) -> Iterator[str]:
    if not before:
        yield from heading(["Data resident, µs", "size"], list(COLUMNS.values()))
    name = "" if before and before["name"] == result["name"] else result["name"]
    cells = {key: figure(result.get(key)) for key in COLUMNS}
    if "times_opencv_cpu" in result:
        cells["times_opencv"] += "†"
    if "nvidia" in result:
        cells["nvidia"] = f"{result['library']} {cells['nvidia']}"
    yield line(f"{name} {failures(result)}".strip(), result["size"], *cells.values())
    if kernels := result.get("kernels"):
        yield "    " + ", ".join(f"{kernel} {figure(time)}" for kernel, time in kernels.items())


def means(rows: list[Record]) -> Iterator[str]:
    for key, against in MEANS.items():
        for size in dict.fromkeys(result["size"] for result in rows):
            ratios = {r["name"]: r[key] for r in rows if key in r and r["size"] == size}
            if ratios:
                worst = min(ratios, key=ratios.__getitem__)
                middles = [figure(middle(ratios.values())) for middle in (geometric_mean, median)]
                lost = sum(ratio < 1 for ratio in ratios.values())
                least = f"{figure(ratios[worst])} ({worst})"
                yield line(against, size, str(len(ratios)), *middles, str(lost), least)


def summary(rows: list[Record]) -> Iterator[str]:
    if lines := list(means(rows)):
        numbers = ["rows", "geometric mean", "median", "rows lost", "least"]
        yield from heading(["Times the speed of", "size"], numbers) + lines
    if failed := [f"{result['name']} at {result['size']}" for result in rows if failures(result)]:
        yield from ["", f"These failed, and are missing from a mean: {'; '.join(failed)}."]


def goal_table(results: Record) -> Iterator[str]:
    for index, (name, peer, ratio, goal) in enumerate(goals.measured(results)):
        if not index:
            yield from heading(["Goal at 1080p", "times the speed of"], ["measured", "goal"])
        yield line(name, peer, figure(ratio), f"{goal:g}" + ", missed" * (ratio < goal))


def losses(rows: list[Record]) -> Iterator[str]:
    yield from heading(["Slower than", "size", "rows, with Pinhole's share of that speed"], [])
    for key, against in MEANS.items():
        for size in dict.fromkeys(result["size"] for result in rows):
            lost = sorted(
                (r[key], r["name"]) for r in rows if r.get(key, 1) < 1 and r["size"] == size
            )
            if lost:
                yield line(against, size, "; ".join(f"{n} {figure(ratio)}" for ratio, n in lost))


def comparison(earlier: list[Record], later: list[Record]) -> Iterator[str]:
    before = {(result["name"], result["size"]): result.get("pinhole") for result in earlier}
    yield from heading(["Pinhole, µs", "size"], ["before", "now", "times as long"])
    ratios = []
    for result in later:
        old, new = before.get((result["name"], result["size"])), result.get("pinhole")
        if old and new:
            ratios.append(new / old)
            yield line(result["name"], result["size"], *map(figure, (old, new, new / old)))
    if ratios:
        yield line("Geometric mean", "", "", "", figure(geometric_mean(ratios)))


def cost(result: Record, is_first: bool) -> Iterator[str]:
    if is_first:
        yield from heading(["Cost", "from"], ["measured", "goal"])
    if "error" in result:
        yield line(result["name"], failures(result))
        return
    goal = f"{result['goal']:g}" + ", missed" * (result["value"] > result["goal"])
    yield line(result["name"], result["detail"], figure(result["value"]), goal)


def chroma_key(result: Record) -> Iterator[str]:
    if "error" in result:
        yield from ["", f"The chroma key from a host frame {failures(result)}"]
        return
    times = result["microseconds"]
    names = {
        "pinhole_lent": f"Pinhole, lent frame to a texture ({result['route']})",
        "pinhole_copied": "Pinhole, the frame copied in first",
        "pinhole_waiting": "Pinhole, lent frame, once the fast hand-overs are used up",
        "opencv_umat": "OpenCV UMat, left on the device",
        "opencv_umat_read_back": "OpenCV UMat, read back",
        "opencv_cpu": "OpenCV CPU",
    }
    yield from heading(["Chroma key from a host frame"], ["µs", "frames/s", "times UMat's rate"])
    for key, name in names.items():
        numbers = times[key], 1e6 / times[key], times["opencv_umat"] / times[key]
        yield line(name, *map(figure, numbers))


def sections(results: Record) -> dict[str, list[str]]:
    """What the run printed, without the kernels, and its losses."""
    rows = [{key: r[key] for key in r if key != "kernels"} for r in results["rows"]]
    costs = results["costs"]
    return {
        "summary": [*machine(results["machine"]), *summary(rows)],
        "goals": list(goal_table(results)),
        "losses": list(losses(rows)),
        "chroma_key": list(chroma_key(results["chroma_key"])) if "chroma_key" in results else [],
        "costs": [text for index, one in enumerate(costs) for text in cost(one, index == 0)],
        "rows": [text for pair in zip(rows, [None, *rows], strict=False) for text in row(*pair)],
    }
