#!/usr/bin/env python3
"""Check on generated call graphs that the strategy `best` is never worse than `search`.

usage: compare_strategies.py KERF FOLDER FIRST-SEED COUNT

Under both, no part is empty, the lower bound holds, and the parts link back into one module.
"""

import random
import sys
from pathlib import Path

from generators.call_graphs import generate_module
from lib.checking import Mismatch, expect, run
from lib.plans import largest, read_plan


def check(kerf, folder, seed):
    rng = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    module = folder / "module.ll"
    module.write_text(generate_module(rng))
    count = rng.choice([2, 3, 4, 8, 16])
    costs = {}
    for strategy in ["search", "best"]:
        output = folder / strategy
        run(kerf, "split", module, f"--parts={count}", f"--strategy={strategy}", "-o", output)
        plan = read_plan(output)
        costs[strategy] = largest(plan)
        expect(len(plan["parts"]) <= count, f"{strategy} made too many parts")
        expect(all(part["cost"] for part in plan["parts"]), f"{strategy} made an empty part")
        expect(plan["lowerBound"] <= largest(plan), f"{strategy} is below its lower bound")
        run("llvm-link", "-o", folder / "linked.bc", *output.glob("*.bc"))
    expect(costs["best"] <= costs["search"], f"the largest of {count} parts costs {costs}")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    first = int(sys.argv[3])
    for seed in range(first, first + int(sys.argv[4])):
        try:
            check(sys.argv[1], Path(sys.argv[2]), seed)
        except Mismatch as problem:
            sys.exit(f"FAIL seed {seed}: {problem}")
