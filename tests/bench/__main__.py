import argparse
import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import chart, chroma_key, costs, machine, nvidia, pictures, report, worker
from .table import Table

PEERS = ["opencv", *nvidia.NAMES]


def parse_arguments() -> argparse.Namespace:
    def some_of(choices: list[str]) -> dict[str, Any]:
        def parse(text: str) -> list[str]:
            words = set(text.lower().split(","))
            chosen = [choice for choice in choices if choice.lower() in words]
            if len(chosen) < len(words):
                raise argparse.ArgumentTypeError(f"choose among {','.join(choices)}")
            return chosen

        return {"type": parse, "default": choices, "metavar": ",".join(choices)}

    parser = argparse.ArgumentParser(
        "./dev bench", description="Times Pinhole beside OpenCV, NPP, cuFFT and cuBLAS."
    )
    add = parser.add_argument
    add(
        "filter",
        nargs="?",
        default="",
        help='a pattern for rows, their files, "headline" or "costs"',
    )
    add("--size", **some_of(list(pictures.SIZES)), help="the sizes to time the rows in")
    add("--peers", **some_of(PEERS), help="one that is not installed is left out")
    add("--no-peers", dest="peers", action="store_const", const=[], help="time only Pinhole")
    add("--kernels", action="store_true", help="show each kernel's device time")
    add("--json", type=Path, help="also write the figures here")
    add("--chart", type=Path, help="also draw them, as SVG")
    add("--from", type=Path, dest="saved", help="print and draw this JSON instead of measuring")
    return parser.parse_args()


def show(*lines: str) -> None:
    print(*lines, sep="\n", flush=True)


def installed(peers: list[str]) -> list[str]:
    has_cuda = "NVIDIA" in machine.context().device.platform
    return [peer for peer in peers if peer == "opencv" or (has_cuda and nvidia.is_installed(peer))]


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    start = time.monotonic()
    peers = installed(arguments.peers)
    with ThreadPoolExecutor() as threads:
        builds = threads.map(nvidia.build, set(peers) & set(nvidia.NAMES))
        table = Table(arguments.filter, arguments.size, peers)
        table.check()
        list(builds)
    print(f"Compiled and checked in {time.monotonic() - start:.0f} s", file=sys.stderr)
    results: dict[str, Any] = {"machine": machine.describe() | {"peers": peers}, "rows": []}
    show(*report.machine(results["machine"]))
    for row in table.measure(arguments.kernels):
        row |= report.derived(row, results["machine"])
        show(*report.row(row, results["rows"][-1] if results["rows"] else None))
        results["rows"].append(row)
    results["means"] = report.means(results["rows"])
    show(*report.summary(results["means"]))
    results["costs"] = []
    for cost in costs.measure(arguments.filter):
        show(*report.cost(cost, is_first=not results["costs"]))
        results["costs"].append(cost)
    if re.search(arguments.filter, "chroma key", re.IGNORECASE) and "opencv" in peers:
        results["chroma_key"] = chroma_key.measure(machine.context())
        show(*report.chroma_key(results["chroma_key"]))
    if not arguments.filter and (missing := worker.without_a_row()):
        print(f"These have no row: {', '.join(missing)}", file=sys.stderr)
    print(f"Finished in {time.monotonic() - start:.0f} s", file=sys.stderr)
    return results


def main() -> int:
    arguments = parse_arguments()
    if arguments.saved:
        results = json.loads(arguments.saved.read_text())
        show(*report.whole(results))
    else:
        results = measure(arguments)
    if arguments.json:
        arguments.json.write_text(json.dumps(results, indent=1) + "\n")
    if arguments.chart:
        arguments.chart.write_text(chart.draw(results), encoding="utf-8")
    return any("error" in result for result in results["rows"] + results["costs"])


if __name__ == "__main__":
    sys.exit(main())
