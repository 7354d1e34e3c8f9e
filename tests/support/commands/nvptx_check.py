#!/usr/bin/env python3
"""Check that an NVPTX module splits into parts that link into the same program.

usage: nvptx_check.py KERF MODULE PARTS
       nvptx_check.py KERF MODULE compile [FLAG...]

There must be exactly PARTS parts. They go through llc, ptxas and nvlink, from PATH, and nvlink must
give every kernel the registers, stack and shared memory that it gives it unsplit. No mutable
variable may exist twice.

With `compile`, the cubin of `kerf compile` must have the code, data and resources that llc and
ptxas make of the whole module, byte for byte. The FLAGs are for that ptxas. There must be two units
or more, or as many as the module's `; Units: N` line says.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from lib.checking import Mismatch, building_reference, run
from lib.code_objects import ElfFile
from lib.pieces import Compilation, split, stated_count
from lib.variables import compare_variables, compare_variables_in_parts

ARCH = "sm_80"
# llc takes the PTX version from its command line, not from the functions' target-features.
PTX = "+ptx87"
USAGE = re.compile(
    r"Function properties for '(.+)':\n.*used (\d+ registers),.* (\d+ stack), (\d+ bytes smem)"
)


def resources(log):
    return {kernel: ", ".join(figures) for kernel, *figures in USAGE.findall(log)}


def build(modules, output):
    """Compile and link the modules, and return each kernel's resources."""
    cubins = [f"{output}.{index}.cubin" for index in range(len(modules))]
    for module, cubin in zip(modules, cubins, strict=True):
        run("llc", f"-mcpu={ARCH}", f"-mattr={PTX}", module, "-o", f"{cubin}.ptx")
        run("ptxas", "-c", f"-arch={ARCH}", f"{cubin}.ptx", "-o", cubin)
    command = ["nvlink", "-v", f"-arch={ARCH}", *cubins, "-o", output]
    return resources(run(*command, stderr=subprocess.STDOUT))


def loaded_sections(cubin):
    file = ElfFile(cubin)
    return {
        section.name: (section.size, section.align, file.contents(section))
        for section in file.sections
        if section.name.startswith((".text.", ".nv.", ".rel", ".debug_line"))
    }


def check_compile(kerf, module, flags, scratch):
    ptx, expected, actual = scratch / "module.ptx", scratch / "expected", scratch / "actual"
    with building_reference():
        # Pieces are text. llc's own code depends on that, through the order of use lists.
        text = module if module.suffix == ".ll" else scratch / "module.ll"
        if text != module:
            run("llvm-dis", module, "-o", text)
        run("llc", f"-mcpu={ARCH}", f"-mattr={PTX}", text, "-o", ptx)
        run("ptxas", *flags, f"-arch={ARCH}", ptx, "-o", expected)
    command = [kerf, "compile", module, f"--mcpu={ARCH}", f"--mattr={PTX}", "-o", actual]
    size = "1" if module.suffix == ".ll" else ""
    Compilation(command, scratch, KERF_BUCKET_SIZE=size).demand_units(stated_count("Units", module))
    theirs, ours = loaded_sections(expected), loaded_sections(actual)
    if differing := [name for name in theirs | ours if theirs.get(name) != ours.get(name)]:
        raise Mismatch(f"{len(differing)} sections differ: {', '.join(differing[:10])}")
    kernels = sum(name.startswith(".nv.constant0.") for name in theirs)
    if not kernels:
        raise Mismatch("the cubin has no kernel")
    print(f"{kernels} kernels have the code of llc and ptxas")


def build_parts(kerf, module, count, scratch):
    parts = split(kerf, module, scratch / "parts", f"--parts={count}", wanted=count)
    compare_variables_in_parts(module, parts)
    return build(parts, scratch / "actual")


def check_split(kerf, module, count, scratch):
    with building_reference():
        expected = build([module], scratch / "expected")
    actual = build_parts(kerf, module, count, scratch)
    compare_variables(scratch / "expected", scratch / "actual", [module])
    if not expected:
        raise Mismatch("nvlink reported no kernel")
    for kernel in sorted(expected.keys() | actual.keys()):
        if actual.get(kernel) != expected.get(kernel):
            raise Mismatch(f"{kernel} has {actual.get(kernel)}; expected {expected.get(kernel)}")
    print(f"{len(expected)} kernels keep their resources")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    kerf, module, how, *flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            if how == "compile":
                check_compile(kerf, Path(module), flags, Path(scratch))
            else:
                check_split(kerf, Path(module), int(how), Path(scratch))
        except Mismatch as problem:
            sys.exit(f"FAIL {module}: {problem}")
