#!/usr/bin/env python3
"""Check that a plan.json agrees with itself and with the bitcode parts beside it.

usage: check_plan.py FOLDER [RIVAL-FOLDER]

The largest part must cost no more than the rival's. No symbol of the module may be renamed.
"""

import sys
from pathlib import Path

from lib.checking import Mismatch, expect, run
from lib.plans import largest, read_plan


def check(folder, rival=None):
    plan = read_plan(folder)
    parts = plan["parts"]
    files = {path.name for path in folder.iterdir()} - {"plan.json"}
    expect(files == {part["file"] for part in parts}, f"the folder has {sorted(files)}")
    for part in parts:
        defined = set(run("llvm-nm", "-j", "--defined-only", folder / part["file"]).split())
        expect(defined == set(part["symbols"]), f"{part['file']} defines {sorted(defined)}")
        expect(part["roots"] and set(part["roots"]) <= defined, f"{part['file']} lacks roots")

    total = sum(part["cost"] for part in parts)
    for name, cost in [("bottleneck", largest(plan)), ("codeSize", total)]:
        excess = plan["scores"][name] - cost / plan["cost"]
        expect(-1e-9 < excess < 0.01 + 1e-9, f"{name} is not the ratio, rounded up")
    expect(0 < plan["lowerBound"] <= largest(plan), "the lower bound is not one")
    if rival:
        expect(largest(plan) <= largest(read_plan(rival)), f"{rival} has a smaller largest part")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        check(*map(Path, sys.argv[1:]))
    except Mismatch as problem:
        sys.exit(f"FAIL {sys.argv[1]}: {problem}")
