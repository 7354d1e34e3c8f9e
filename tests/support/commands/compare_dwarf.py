#!/usr/bin/env python3
"""Check that `kerf compile` gives an AMDGPU module the code and the debug info that llc does.

usage: compare_dwarf.py KERF MODULE RATIO

The DWARF must verify, describe as many lines and variables, and be at most RATIO times as large.
"""

import json
import sys
import tempfile
from pathlib import Path

from lib.checking import Mismatch, run
from lib.code_objects import CodeObject
from lib.comparisons import check_compile

STATISTICS = [
    "#inlined functions",
    "#line entries",
    "#params",
    "#source variables with location",
    "sum_all_variables(#bytes in parent scope covered by DW_AT_location)",
]


def dwarf_size(path):
    return sum(s.size for s in CodeObject(path).sections if s.name.startswith(".debug_"))


def check(kerf, module, limit, scratch):
    check_compile(kerf, module, scratch)
    files = scratch / "expected", scratch / "actual"
    run("llvm-dwarfdump", "--verify", files[1])
    expected, actual = (json.loads(run("llvm-dwarfdump", "--statistics", file)) for file in files)
    for name in STATISTICS:
        if actual[name] != expected[name]:
            raise Mismatch(f"{name} is {actual[name]}, expected {expected[name]}")
    ratio = dwarf_size(files[1]) / dwarf_size(files[0])
    print(f"the DWARF is {ratio:.2f} times the size of llc's")
    if ratio > limit:
        raise Mismatch(f"that is more than {limit}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), Path(scratch))
        except Mismatch as problem:
            sys.exit(f"FAIL {sys.argv[2]}: {problem}")
