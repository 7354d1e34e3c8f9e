#!/usr/bin/env python3
"""Check that kerf's output is the same program as the unsplit module's.

usage: split_check.py split KERF MODULE...   kerf split --parts 4, llc on each part, link
       split_check.py compile KERF MODULE... [--mcpu CPU]... [-O LEVEL]...   kerf compile (AMDGPU)

llc, ld.lld, clang and the LLVM binary tools come from PATH. No mutable variable may exist twice. An
AMDGPU code object must export the same symbols as the unsplit one, have no more undefined symbols
or printf tables, and give every kernel the same name, symbol and resources. An x86-64 program must
exit 0.

There must be two parts or units at least. A text module's `; Parts: N` or `; Units: N` line, or the
option --pieces N, demands exactly that many instead. `split` also takes --toolchain CLANG, and then
prints the number.

Unsplit, an indirect call costs the registers of the module's heaviest function, target or not, so
after a split such a kernel may need fewer: in a text module, down to its `; Floor: KERNEL VGPRS`
line, if it has one.

`compile` allows no such slack: instructions, kernel descriptors, data, the metadata note and the
padding must all be llc's, for each CPU at each level.
"""

import argparse
import sys
import tempfile
from itertools import product
from pathlib import Path

from lib.checking import Mismatch
from lib.comparisons import CPU, check_compile, check_split


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=["split", "compile"])
    parser.add_argument("kerf")
    parser.add_argument("modules", nargs="+", type=Path)
    parser.add_argument("--mcpu", action="append")
    parser.add_argument("-O", action="append", dest="levels")
    parser.add_argument("--pieces", type=int)
    parser.add_argument("--toolchain")
    given = parser.parse_intermixed_args()

    runs = list(product(given.modules, given.mcpu or [CPU], given.levels or [2]))
    failed = 0
    for module, cpu, level in runs:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                if given.mode == "split":
                    check_split(given.kerf, module, Path(scratch), given.pieces, given.toolchain)
                else:
                    count = check_compile(
                        given.kerf, module, Path(scratch), cpu, level, given.pieces
                    )
                    print(f"{module.name}: {count} functions are llc's")
            except Mismatch as problem:
                print(f"FAIL {module.name} ({cpu}, -O{level}): {problem}", flush=True)
                failed += 1
    print(f"{len(runs) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
