#!/usr/bin/env python3
"""Check that an NVPTX module splits into parts that link into the same program.

usage: nvptx_check.py KERF MODULE PARTS

There must be exactly PARTS parts. They go through llc, ptxas and nvlink, from PATH, and nvlink must
give every kernel the registers, stack and shared memory that it gives it unsplit.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from checking import Mismatch, run, split

ARCH = "sm_80"
# llc takes the PTX version from its command line, not from the functions' target-features.
PTX = "+ptx87"
USAGE = re.compile(
    r"Function properties for '(.+)':\n.*used (\d+ registers),.* (\d+ stack), (\d+ bytes smem)"
)


def build(modules, output):
    """Compile and link the modules, and return each kernel's resources."""
    cubins = [f"{output}.{index}.cubin" for index in range(len(modules))]
    for module, cubin in zip(modules, cubins, strict=True):
        run("llc", f"-mcpu={ARCH}", f"-mattr={PTX}", module, "-o", f"{cubin}.ptx")
        run("ptxas", "-c", f"-arch={ARCH}", f"{cubin}.ptx", "-o", cubin)
    log = run("nvlink", "-v", f"-arch={ARCH}", *cubins, "-o", output, stderr=subprocess.STDOUT)
    return {kernel: ", ".join(resources) for kernel, *resources in USAGE.findall(log)}


def check(kerf, module, count, scratch):
    parts = split(kerf, module, count, scratch / "parts")
    if len(parts) != count:
        raise Mismatch(f"{len(parts)} parts, expected {count}")
    actual = build(parts, scratch / "actual")
    expected = build([module], scratch / "expected")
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
            check(sys.argv[1], sys.argv[2], int(sys.argv[3]), Path(scratch))
        except Mismatch as problem:
            sys.exit(f"FAIL {sys.argv[2]}: {problem}")
