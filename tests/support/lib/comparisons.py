"""Builds a program with LLVM's tools and with kerf, in each of kerf's ways, and compares the two.

Each check leaves the results in its scratch folder, as `expected` and `actual`.
"""

import re
import sys
from functools import cache
from subprocess import STDOUT

from lib.checker import check_code, demand_same_figures
from lib.checking import building_reference, expect, run
from lib.code_objects import FUNCTION, CodeObject
from lib.pieces import Compilation, split, stated_count
from lib.variables import compare_variables_in_parts

CPU = "gfx90a"
LINK = ["-shared", "--no-undefined", f"-plugin-opt=mcpu={CPU}", "-plugin-opt=O3", "--lto-CGO3"]
PROCESSORS = [CPU, "gfx1100", "gfx942", "gfx906", "gfx1200", "gfx908", "gfx1030"]


@cache
def processors(clang):
    """Those of PROCESSORS that the compiler knows."""
    flags = "--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus"
    known = run(clang, *flags, stderr=STDOUT)
    return [name for name in PROCESSORS if name in known.split()]


def processor_for(seed, clang="clang"):
    return processors(clang)[seed.number % len(processors(clang))]


def link_flags(cpu):
    return [flag.replace(CPU, cpu) for flag in LINK]


def build(modules, output, flags=("-O2", f"-mcpu={CPU}"), for_host=False):
    objects = [f"{output}.{index}.o" for index in range(len(modules))]
    for module, target in zip(modules, objects, strict=True):
        run("llc", "-filetype=obj", "-relocation-model=pic", *flags, module, "-o", target)
    if for_host:
        run("clang", "-fuse-ld=lld", "-pie", "-Wl,--gc-sections", *objects, "-o", output)
    else:
        run("ld.lld", "-shared", "--no-undefined", *objects, "-o", output)


def either(given, stated):
    return stated if given is None else given


def check_split(kerf, module, scratch, parts=None, toolchain=None):
    """With a toolchain, costs differ and nothing is lowered, so any number of parts will do."""
    text = module.read_text() if module.suffix == ".ll" else ""
    for_host = 'target triple = "x86_64' in text
    expected, actual = scratch / "expected", scratch / "actual"
    if not for_host:
        with building_reference():
            build([module], expected)

    wanted = either(parts, stated_count("Parts", module))
    if toolchain:
        run(kerf, "split", module, "--parts=4", "--toolchain", toolchain, "-o", scratch / "parts")
        files = sorted(scratch.glob("parts/part-*.bc"))
        print(f"{module.name}: {len(files)} parts")
    else:
        files = split(kerf, module, scratch / "parts", "--parts=4", wanted=wanted)
    compare_variables_in_parts(module, files)
    if for_host:
        build(files, actual, ["-O2"], for_host=True)
        run(actual)
        return

    floors = dict(re.findall(r"^; Floor: (\S+) (\d+)", text, re.M))

    def may_shrink(kernel, vgprs):
        return not text or vgprs >= int(floors.get(kernel, sys.maxsize))

    build(files, actual)
    demand_same_figures(check_code(expected, actual, [module]), may_shrink)


def check_compile(kerf, module, scratch, cpu=CPU, level=2, units=None, exact=True):
    """Returns the number of functions."""
    expected, actual = scratch / "expected", scratch / "actual"
    processor, *modes = cpu.split(":")
    flags = [f"-O{level}", f"-mcpu={processor}", *(f"-mattr={m[-1]}{m[:-1]}" for m in modes)]
    with building_reference():
        build([module], expected, flags)
    # Each of a test's few functions is to be a bucket.
    size = "1" if module.stat().st_size < 1 << 17 else ""
    command = [kerf, "compile", module, "--mcpu", cpu, f"-O{level}", "-o", actual]
    done = Compilation(command, scratch, KERF_BUCKET_SIZE=size)
    done.demand_units(either(units, stated_count("Units", module)))
    check_code(expected, actual, [module], exact=exact)
    theirs, ours = CodeObject(expected), CodeObject(actual)
    # llc's comes before the functions that have sections of their own.
    allowed = theirs.padding(), (0, any(theirs.padding()))
    expect(ours.padding() in allowed, f"the padding is {ours.padding()}, and llc's is {allowed[0]}")
    return len({(s.name, s.info, s.section) for s in theirs.defined if s.info & 15 == FUNCTION})
