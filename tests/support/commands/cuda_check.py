#!/usr/bin/env python3
"""Check that `kerf CLANG` gives a CUDA source the machine code and the data that clang does.

usage: cuda_check.py CLANG ARGUMENT...

Both compile for the device alone, and kerf with a cache of its own and a bucket for each kernel
unless KERF_BUCKET_SIZE is set. Code, constants and memory must agree byte for byte, and the
variables by place, size and exported name. Prints the numbers of kernels and of buckets.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from lib.checking import Mismatch, building_reference, run
from lib.code_objects import ElfFile

LOADED = (".text.", ".nv.constant", ".nv.shared", ".nv.global", ".debug_line")
SYMBOL = re.compile(r"\d+: (\w+) +(\d+) (.+?) +(LOCAL|GLOBAL|WEAK) .* (\S+)$", re.M)


def describe(cubin):
    file = ElfFile(cubin)
    sections = {
        section.name: (section.size, section.align, file.contents(section))
        for section in file.sections
        if section.name.startswith(LOADED)
    }
    # Of two literals with one value, either name may be kept.
    variables = sorted(
        (value, size, "" if binding == "LOCAL" else name)
        for value, size, kind, binding, name in SYMBOL.findall(run("llvm-readelf", "-s", cubin))
        if kind not in ("FUNC", "SECTION")
    )
    return sections | {"variables": variables}


def check(command, scratch):
    plain, ours, stats = scratch / "plain", scratch / "kerf", scratch / "stats.json"
    command = [*command, "-cuid=same", "--cuda-device-only", "-c", "-o"]
    with building_reference():
        run(*command, plain)
    size = os.environ.get("KERF_BUCKET_SIZE", "1")
    settings = [f"KERF_BUCKET_SIZE={size}", f"KERF_CACHE_DIR={scratch}/cache"]
    run("env", *settings, f"KERF_STATS={stats}", "KERF_PAUSE_MEMORY=0", "kerf", *command, ours)
    report = json.loads(stats.read_text())
    if reason := report["command"].get("reason"):
        raise Mismatch(f"kerf left the command unchanged: {reason}")
    expected, actual = describe(plain), describe(ours)
    if differing := [name for name in expected | actual if expected.get(name) != actual.get(name)]:
        raise Mismatch(f"{len(differing)} things differ: {', '.join(differing[:10])}")
    kernels = sum(name.startswith(".nv.constant0.") for name in expected)
    print(f"{kernels} kernels have clang's code; buckets: {len(report['units'])}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check(sys.argv[1:], Path(scratch))
        except Mismatch as problem:
            sys.exit(f"FAIL {sys.argv[-1]}: {problem}")
