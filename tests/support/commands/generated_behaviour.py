#!/usr/bin/env python3
"""Check that generated x86-64 programs print the same when optimized by groups.

usage: generated_behaviour.py KERF-OPTIMIZE-GROUPS FOLDER FIRST-SEED COUNT

The reference is the whole program after LLVM's link-time pipeline. Two in three programs are those
of x86_kernels.py, and the others those of x86_programs.py. A seed that fails leaves its modules in
FOLDER.
"""

from generators.x86_kernels import KernelProgram
from generators.x86_programs import Program
from lib.checking import Mismatch, building_reference, check_seeds, run
from lib.host import compile_each, link_and_run


def check_seed(tool, seed, folder):
    rng = seed.rng
    module, other, whole = (folder / f"{name}.ll" for name in ("program", "other", "whole"))
    program = KernelProgram(rng) if seed.number % 3 else Program(rng)
    for path, text in zip((module, other), program.generate(), strict=True):
        path.write_text(text)
    with building_reference():
        optimized = run("opt", "-S", "-passes=lto<O3>", module)
        whole.write_text(optimized.replace("spir_kernel ", ""))
        reference, after = compile_each([whole, other])
        expected = link_and_run([reference, after], folder / "expected")

    groups = folder / "groups"
    groups.mkdir()
    size, way = rng.choice([(10, "summaries"), (100, "summaries"), (200, "copies")])
    print(f"{seed}, by {way}:", run(tool, module, groups, str(size), way), end="")
    objects = compile_each(sorted(groups.iterdir()))
    actual = link_and_run([*objects, after], folder / "actual")
    if actual != expected or len(expected.split()) < 12:
        raise Mismatch(f"it prints {actual.split()}, expected {expected.split()}")


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
