#!/usr/bin/env python3
"""Check that generated HIP C++ programs link through kerf as they do with lld.

usage: generated_hip.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

The features are those of hip_programs.py. The seed also picks the processor and the level. In every
mode of lib/links.py the result must pass lib/checker.py. Every fourth program is padded to fill
several buckets of the usual size, and is linked only in those.

The toolchain is that of KERF_LLD, or else the one on PATH. With the latter, the link is also
optimized whole and then cut, which as a rule gives lld's instructions, descriptors and data. But
text loses the order of use lists, and a stand-in may leave its caller more registers than the
callee would. Where the results differ, kerf's must pass the checker, and a line says so.

A seed that fails leaves its sources in FOLDER.
"""

import os
from pathlib import Path

from generators.hip_programs import FEATURES, generate_program
from lib.checker import check_code
from lib.checking import Mismatch, building_reference, check_seeds, run
from lib.comparisons import processor_for
from lib.links import INTERNALIZE, MODES, Link, Toolchain

LEVELS = [3, 2, 3, 1, 3]
FLAGS = "--no-default-config -x hip -std=c++17 -w -nogpuinc -nogpulib -fgpu-rdc -c -emit-llvm"


def compile_sources(clang, files, folder, cpu, level):
    for name, text in files.items():
        (folder / name).write_text(text)
    flags = [*FLAGS.split(), "--offload-device-only", f"--offload-arch={cpu}", f"-O{level}"]
    for source in sorted(folder.glob("*.hip")):
        output = source.with_suffix(".bc")
        run(clang, *flags, f"-cuid={source.stem}", source, "-o", output)
        yield output


def check_whole(link, seed, size):
    link.run(size, KERF_OPTIMIZE="whole").demand_units()
    try:
        check_code(link.expected, link.actual, link.texts, exact=True)
    except Mismatch as problem:
        check_code(link.expected, link.actual, link.texts)
        print(f"{seed}: the code is not lld's own: {str(problem).splitlines()[0]}")


def check_seed(tools, seed, folder):
    other = os.environ.get("KERF_LLD")
    toolchain = Toolchain.find(other and Path(other).parent)
    cpu, level = processor_for(seed, toolchain.clang), LEVELS[seed.number % len(LEVELS)]
    is_padded = seed.number % 4 == 3
    files = generate_program(seed, is_padded)
    with building_reference():
        inputs = list(compile_sources(toolchain.clang, files, folder, cpu, level))
    flags = [INTERNALIZE, f"-plugin-opt=O{level}", f"--lto-CGO{level}"]
    link = Link(tools, toolchain, inputs, folder, flags, cpu)
    for mode in ["buckets"] if is_padded else MODES:
        done, _ = link.check(mode)
        if is_padded or mode == "stand-ins":
            done.demand_groups()
    if not other:
        check_whole(link, seed, 1000 if is_padded else 1)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
