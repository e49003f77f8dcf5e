"""Puts a run's figures into docs/performance.md and its chart."""

import re

from . import chart, report
from .pictures import ROOT

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/images/performance.svg"


def filled(page: str, results: report.Record) -> str:
    """Each section goes between <!-- its name --> and <!-- end -->."""
    sections = report.sections(results)

    def fill(found: re.Match[str]) -> str:
        lines = "\n".join(sections[found[1]]).strip()
        return f"<!-- {found[1]} -->\n{lines}\n<!-- end -->"

    return re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", fill, page, flags=re.DOTALL)


def publish(results: report.Record) -> None:
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")
    CHART.write_text(chart.draw(results), encoding="utf-8")
