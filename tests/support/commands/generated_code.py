#!/usr/bin/env python3
"""Check that kerf compiles generated AMDGPU modules to what llc makes of them.

usage: generated_code.py KERF FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

The features are those of amdgpu_modules.py. The seed also picks the processor and the level. A seed
that fails leaves its module in FOLDER.
"""

from generators.amdgpu_modules import FEATURES, generate_module
from lib.checking import building_reference, check_seeds, run
from lib.comparisons import check_compile

CPUS = ["gfx900", "gfx90a", "gfx942:xnack+", "gfx1030", "gfx1100", "gfx1200"]
LEVELS = [2, 3, 0, 2, 1]


def check_seed(kerf, seed, folder):
    text, module = folder / "program.ll", folder / "program.bc"
    cpu, level = CPUS[seed.number % len(CPUS)], LEVELS[seed.number % len(LEVELS)]
    text.write_text(f"; This is compiled for {cpu} at -O{level}.\n{generate_module(seed)}")
    # The order of use lists decides printf's numbers. kerf loses that of a text, so both tools get
    # bitcode without it, as clang and lld write it.
    with building_reference():
        run("llvm-as", "-preserve-bc-uselistorder=false", text, "-o", module)
    check_compile(kerf, module, folder, cpu, level)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
