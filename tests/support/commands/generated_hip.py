#!/usr/bin/env python3
"""Check that generated HIP C++ programs link through kerf as they do with lld.

usage: generated_hip.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

The features are those of hip_programs.py. The seed also picks the processor and the level. The
drop-in in TOOLS must give the instructions, kernel descriptors, data and exports of lld at one
partition. By parts, it must pass lib/checker.py. Every eighth program is padded with kernels.

lld compiles its module in memory, and kerf gets that module as bitcode, which has lost the order of
use lists. Where the results differ, kerf's must be what llc makes of that bitcode, and a line says
so. A seed that fails leaves its sources in FOLDER.
"""

from pathlib import Path

from generators.hip_programs import FEATURES, generate_program
from lib.checker import check_code
from lib.checking import Mismatch, building_reference, check_seeds, run
from lib.comparisons import build, check_parts, processor_for
from lib.pieces import Compilation

LEVELS = [3, 2, 3, 1, 3]
CLANG = "clang++ --no-default-config -x hip -std=c++17 -w -nogpuinc -nogpulib -fgpu-rdc -c"
INTERNALIZE = "-plugin-opt=-amdgpu-internalize-symbols"


def compile_sources(seed, folder, cpu, level):
    for name, text in generate_program(seed, seed.number % 8 == 7).items():
        (folder / name).write_text(text)
    flags = ["--offload-device-only", "-emit-llvm", f"--offload-arch={cpu}", f"-O{level}"]
    for source in sorted(folder.glob("*.hip")):
        output = source.with_suffix(".bc")
        run(*CLANG.split(), *flags, f"-cuid={source.stem}", source, "-o", output)
        yield output


def check_link(tools, seed, inputs, folder, cpu, level):
    expected, actual = folder / "expected", folder / "actual"
    arguments = ["-m", "elf64_amdgpu", "-shared", "--no-undefined", INTERNALIZE, *inputs]
    arguments += [f"-plugin-opt=mcpu={cpu}", f"-plugin-opt=O{level}", f"--lto-CGO{level}"]
    with building_reference():
        run("ld.lld", *arguments, "--lto-partitions=1", "-o", expected)
    command = [Path(tools, "ld.lld"), *arguments, "-o", actual]
    Compilation(command, folder, KERF_OPTIMIZE="whole").demand_units()
    try:
        check_code(expected, actual, inputs, exact=True)
    except Mismatch as problem:
        optimized, from_bitcode = folder / "optimized.bc", folder / "expected-from-bitcode"
        with building_reference():
            run("ld.lld", *arguments, "--lto-emit-llvm", "-o", optimized)
            build([optimized], from_bitcode, [f"-O{level}", f"-mcpu={cpu}"])
        check_code(from_bitcode, actual, inputs, exact=True)
        check_code(expected, actual, inputs)
        print(f"{seed}: the code is llc's for lld's bitcode, but not lld's own: {problem}")


def check_seed(tools, seed, folder):
    cpu, level = processor_for(seed), LEVELS[seed.number % len(LEVELS)]
    with building_reference():
        inputs = list(compile_sources(seed, folder, cpu, level))
    check_link(tools, seed, inputs, folder, cpu, level)
    (folder / "by-parts").mkdir()
    check_parts(tools, inputs, folder / "by-parts", [INTERNALIZE], cpu=cpu)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
