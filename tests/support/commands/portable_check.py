#!/usr/bin/env python3
"""Check that the portable engine gives the program that the toolchain's own lld gives.

usage: portable_check.py TOOLS INPUT... [--toolchain FOLDER] [--flag=LLD-FLAG]... [--mode MODE]...
                         [--exact] [--pieces N] [--each]

An input is bitcode, text or a folder of bitcode. FOLDER has the clang and the lld, which otherwise
come from PATH. The modes are those of lib/portable.py, and by default all of them are tried.

The result must pass lib/checker.py, and nine kernels in ten must have the same figures. With
--exact, the test is instead that none has less LDS or scratch, or fewer vector registers, down to
its `; Floor: KERNEL VGPRS` line if it has one. With --pieces, at least N pieces must have code.

With --each, each input is a program by itself, and those that the toolchain cannot link are left
out. Half of them at least must remain.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from lib.checker import check_code, demand_few_changes, summarize
from lib.checking import Mismatch, NoReference, expect
from lib.portable import MODES, PortableCheck, Toolchain, demand_no_smaller_figures


def check(given, inputs, scratch):
    program = PortableCheck(
        given.tools, Toolchain.find(given.toolchain), inputs, scratch, given.flag
    )
    text = "".join(module.read_text() for module in inputs if module.suffix == ".ll")
    floors = {name: int(count) for name, count in re.findall(r"^; Floor: (\S+) (\d+)", text, re.M)}
    for mode in given.mode or MODES:
        try:
            pieces = sum(unit["functions"] > 0 for unit in program.link(mode).units)
            expect(pieces >= given.pieces, f"{pieces} pieces, expected {given.pieces} at least")
            kernels = check_code(program.expected, program.actual, program.texts)
            if given.exact:
                demand_no_smaller_figures(kernels, floors)
            else:
                demand_few_changes(kernels, 1 / 10)
        except Mismatch as problem:
            raise Mismatch(f"with {mode}: {problem}") from None
        print(f"{inputs[0].name}, {mode}: {pieces} pieces, {summarize(kernels)}")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools")
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--toolchain")
    parser.add_argument("--flag", action="append", default=[])
    parser.add_argument("--mode", action="append", choices=MODES)
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--pieces", type=int, default=0)
    parser.add_argument("--each", action="store_true")
    given = parser.parse_intermixed_args()

    programs = [[module] for module in given.inputs] if given.each else [given.inputs]
    failed = left_out = 0
    for inputs in programs:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                check(given, inputs, Path(scratch))
            except Mismatch as problem:
                is_left_out = given.each and isinstance(problem, NoReference)
                print(f"{'left out' if is_left_out else 'FAIL'} {inputs[0].name}: {problem}")
                left_out += is_left_out
                failed += not is_left_out
    print(f"{len(programs) - failed - left_out} passed, {failed} failed, {left_out} left out")
    sys.exit(1 if failed or left_out > len(programs) / 2 else 0)


if __name__ == "__main__":
    main()
