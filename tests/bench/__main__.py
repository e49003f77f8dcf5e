import argparse
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import chart, chroma_key, costs, machine, nvidia, page, pictures, report, timing, worker
from .table import Process, Table

PEERS = ["opencv", *nvidia.NAMES]


def parse_arguments() -> argparse.Namespace:
    def some_of(choices: list[str], default: list[str]) -> dict[str, Any]:
        def parse(text: str) -> list[str]:
            words = set(text.lower().split(","))
            chosen = [choice for choice in choices if choice.lower() in words]
            if len(chosen) < len(words):
                raise argparse.ArgumentTypeError(f"choose among {','.join(choices)}")
            return chosen

        return {"type": parse, "default": default, "metavar": ",".join(choices)}

    parser = argparse.ArgumentParser(
        "./dev bench", description="Times Pinhole beside OpenCV, NPP, cuFFT and cuBLAS."
    )
    add = parser.add_argument
    add("filter", nargs="?", default="", help='a pattern for rows, their files, or "costs"')
    add("--size", **some_of(list(pictures.SIZES), ["1080p", "4K"]), help="by default 1080p,4K")
    add("--peers", **some_of(PEERS, PEERS), help="one that is not installed is left out")
    add("--no-peers", dest="peers", action="store_const", const=[], help="time only Pinhole")
    add("--once", action="store_true", help="time one call of each, to see that the rows work")
    add("--kernels", action="store_true", help="show each kernel's device time")
    add("--json", type=Path, help="also write the figures here, as they come")
    add("--against", type=Path, help="compare Pinhole's times with those in this JSON")
    add("--chart", type=Path, help="also draw the figures, as SVG")
    add("--publish", action="store_true", help="put them into docs/performance.md and its chart")
    add("--from", type=Path, dest="saved", help="take the figures from this JSON, and measure none")
    return parser.parse_args()


def show(*lines: str) -> None:
    print(*lines, sep="\n", flush=True)


def installed(peers: list[str]) -> list[str]:
    has_cuda = "NVIDIA" in machine.context().device.platform
    return [peer for peer in peers if peer == "opencv" or (has_cuda and nvidia.is_installed(peer))]


def measure(arguments: argparse.Namespace) -> Iterator[report.Record]:
    """Gives the results so far after each figure, so that a run that is cut short leaves them."""
    start = time.monotonic()
    peers = installed(arguments.peers)
    with ThreadPoolExecutor() as threads:
        threads.map(nvidia.build, set(peers) & set(nvidia.NAMES))
        table = Table(arguments.filter, arguments.size, peers)
        table.check()
    print(f"Compiled and checked in {time.monotonic() - start:.0f} s", file=sys.stderr)
    about = machine.describe() | {"peers": peers}
    results: report.Record = {"machine": about, "rows": [], "costs": []}
    show(*report.machine(about))
    yield results
    for row in table.measure(arguments.kernels):
        row |= report.derived(row, about)
        show(*report.row(row, results["rows"][-1] if results["rows"] else None))
        results["rows"].append(row)
        yield results
    show(*report.summary(results["rows"]))
    if re.search(arguments.filter, "chroma key", re.IGNORECASE) and "opencv" in peers:
        results["chroma_key"] = Process("1080p").run("error", chroma_key.measure)
        show(*report.chroma_key(results["chroma_key"]))
        yield results
    show(*report.goal_table(results))
    for cost in costs.measure(arguments.filter):
        show(*report.cost(cost, is_first=not results["costs"]))
        results["costs"].append(cost)
        yield results
    if not arguments.filter and (missing := worker.without_a_row()):
        print(f"These have no row: {', '.join(missing)}", file=sys.stderr)
    print(f"Finished in {time.monotonic() - start:.0f} s", file=sys.stderr)


def main() -> int:
    arguments = parse_arguments()
    earlier = arguments.against and json.loads(arguments.against.read_text())
    if arguments.once:
        os.environ[timing.ONCE] = "1"
    if arguments.saved:
        results = json.loads(arguments.saved.read_text())
        for lines in report.sections(results).values():
            show(*lines)
    else:
        for results in measure(arguments):
            if arguments.json:
                arguments.json.write_text(json.dumps(results, indent=1) + "\n")
    if earlier:
        show(*report.comparison(earlier["rows"], results["rows"]))
    if arguments.chart:
        arguments.chart.write_text(chart.draw(results), encoding="utf-8")
    if arguments.publish:
        page.publish(results)
    figures = [*results["rows"], *results["costs"], results.get("chroma_key", {})]
    return any(map(report.failures, figures))


if __name__ == "__main__":
    sys.exit(main())
