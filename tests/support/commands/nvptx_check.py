#!/usr/bin/env python3
"""Check that an NVPTX module splits into parts that link into the same program.

usage: nvptx_check.py KERF MODULE PARTS
       nvptx_check.py KERF MODULE compile

There must be exactly PARTS parts. They go through llc, ptxas and nvlink, from PATH, and nvlink must
give every kernel the registers, stack and shared memory that it gives it unsplit. No mutable
variable may exist twice. With `compile`, the same holds for the code object that `kerf compile`
makes, from two units or more, or from as many as the module's `; Units: N` line says.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lib.checking import Mismatch, building_reference, run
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


def build_with_kerf(kerf, module, scratch):
    nvlink = scratch / "verbose-nvlink"
    nvlink.write_text(f'#!/bin/sh\nexec "{shutil.which("nvlink")}" -v "$@"\n')
    nvlink.chmod(0o755)
    flags = [f"--mcpu={ARCH}", f"--mattr={PTX}", "-o", scratch / "actual"]
    done = Compilation([kerf, "compile", module, *flags], scratch, KERF_NVLINK=str(nvlink))
    done.demand_units(stated_count("Units", module))
    return resources(done.log)


def build_parts(kerf, module, count, scratch):
    parts = split(kerf, module, scratch / "parts", f"--parts={count}", wanted=count)
    compare_variables_in_parts(module, parts)
    return build(parts, scratch / "actual")


def check(kerf, module, how, scratch):
    with building_reference():
        expected = build([module], scratch / "expected")
    if how == "compile":
        actual = build_with_kerf(kerf, module, scratch)
    else:
        actual = build_parts(kerf, module, int(how), scratch)
    compare_variables(scratch / "expected", scratch / "actual", [module])
    if not expected:
        raise Mismatch("nvlink reported no kernel")
    for kernel in sorted(expected.keys() | actual.keys()):
        if actual.get(kernel) != expected.get(kernel):
            raise Mismatch(f"{kernel} has {actual.get(kernel)}; expected {expected.get(kernel)}")
    print(f"{len(expected)} kernels keep their resources")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(scratch))
        except Mismatch as problem:
            sys.exit(f"FAIL {sys.argv[2]}: {problem}")
