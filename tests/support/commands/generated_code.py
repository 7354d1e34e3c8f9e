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
# If a callee saves and restores a register, llc's callers still avoid each tuple that has it. A
# stand-in leaves such a register alone, so its callers may need fewer. These seeds have that, and
# get the checks of a link: no kernel may have less than its code needs.
USE_A_SAVED_TUPLE = {5, 10}


def check_seed(kerf, seed, folder):
    text, module = folder / "program.ll", folder / "printed.ll"
    cpu, level = CPUS[seed.number % len(CPUS)], LEVELS[seed.number % len(LEVELS)]
    text.write_text(f"; This is compiled for {cpu} at -O{level}.\n{generate_module(seed)}")
    # The order of use lists decides printf's numbers, and that of a text decides the order of its
    # use lists. kerf compiles what LLVM prints, so both tools get that.
    with building_reference():
        run("opt", "-S", text, "-o", module)
    check_compile(kerf, module, folder, cpu, level, exact=seed.number not in USE_A_SAVED_TUPLE)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
