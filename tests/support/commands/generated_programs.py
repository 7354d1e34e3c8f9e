#!/usr/bin/env python3
"""Check that generated x86-64 programs print the same when split.

usage: generated_programs.py KERF FOLDER FIRST-SEED COUNT

The programs are those of x86_programs.py. A seed that fails leaves its module in FOLDER.
"""

from generators.x86_programs import Program
from lib.checking import Mismatch, building_reference, check_seeds, run
from lib.host import compile_each, link_and_run
from lib.pieces import split
from lib.variables import compare_variables_in_parts


def check_seed(kerf, seed, folder):
    rng = seed.rng
    module, other, parts = folder / "program.ll", folder / "other.ll", folder / "parts"
    for path, text in zip((module, other), Program(rng).generate(), strict=True):
        path.write_text(text)
    count, strategy = rng.choice("2223349"), rng.choice(["best", "search"])
    with building_reference():
        whole, after = compile_each([module, other])
        expected = link_and_run([whole, after], folder / "expected")

    files = split(kerf, module, parts, "--parts", count, "--strategy", strategy)
    run(kerf, "verify", module, parts)
    compare_variables_in_parts(module, files)
    objects = compile_each(files)
    rng.shuffle(objects)
    actual = link_and_run([*objects, after], folder / "actual")
    if actual != expected or len(expected.split()) < 12:
        raise Mismatch(f"it prints {actual.split()}, expected {expected.split()}")


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
