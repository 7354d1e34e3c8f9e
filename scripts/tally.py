"""Print one summary line for each JUnit report: tally.py REPORT..."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def tally(report: Path) -> str:
    if not report.exists():
        return "the runner ended without a report"
    root = ElementTree.parse(report)
    total, failed, skipped = (
        len(root.findall(f".//testcase{which}")) for which in ("", "[failure]", "[skipped]")
    )
    return f"{total - failed - skipped} passed, {failed} failed, {skipped} skipped"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        print(f"{path.stem}: {tally(path)}")
