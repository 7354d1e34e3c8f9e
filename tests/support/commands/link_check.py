#!/usr/bin/env python3
"""Check that a link through kerf gives the program that the toolchain's own lld gives.

usage: link_check.py TOOLS INPUT... [--toolchain FOLDER] [--flag=LLD-FLAG]... [--mode MODE]...
                     [--size N] [--exact] [--growth RATIO] [--groups N] [--each]

An input is bitcode, text, or a folder or an archive of bitcode. FOLDER has the clang and the lld,
which otherwise come from PATH. The modes are those of lib/links.py, and by default all but `whole`
are tried. Their small buckets have N instructions, or 1.

The result must pass lib/checker.py, and nine kernels in ten must have the same figures. With
--exact all must, unless callees are copied or a call is indirect. Even then none may have other LDS
or scratch, or fewer vector registers, down to its `; Floor: KERNEL VGPRS` line if it has one.

With stand-ins there must be two groups at least. A text module's `; Groups: N` line names another
least number. So does --groups, which holds in every mode.

With --each, each input is a program by itself, and those that the toolchain cannot link are left
out. Half of them at least must remain.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from lib.checker import demand_few_changes, demand_same_figures, summarize
from lib.checking import Mismatch, NoReference, demand, expect
from lib.code_objects import FUNCTION, CodeObject
from lib.comparisons import either
from lib.kernels import LDS, SCRATCH
from lib.links import MODES, WHOLE, Link, Toolchain
from lib.pieces import stated_count


def demand_no_smaller_figures(pairs, floors):
    """For what leaves no instruction. Only an indirect call may count fewer registers."""
    for pair in pairs:
        name, theirs, ours = pair.ours.name, pair.theirs.figures, pair.ours.figures
        for figure in (LDS, SCRATCH, "uses_dynamic_stack"):
            demand(f"{name}: {figure}", ours.get(figure), theirs.get(figure))
        least = floors.get(name, int(theirs["vgpr_count"]))
        expect(int(ours["vgpr_count"]) >= least, f"{name} has {ours}, expected {theirs}")


def excuse_bounded_stacks(pairs):
    """lld takes a callee for recursive unless it is marked otherwise. kerf has the call graph.

    The checker has seen in the machine code that such a kernel needs no dynamic stack.
    """
    for pair in pairs:
        if pair.ours.figures.get("uses_dynamic_stack") == "false":
            pair.theirs.figures["uses_dynamic_stack"] = "false"


def code_size(path):
    return sum(each.size for each in CodeObject(path).defined if each.info & 15 == FUNCTION)


def check(given, inputs, scratch):
    link = Link(given.tools, Toolchain.find(given.toolchain), inputs, scratch, given.flag)
    text = "".join(module.read_text() for module in inputs if module.suffix == ".ll")
    floors = {name: int(count) for name, count in re.findall(r"^; Floor: (\S+) (\d+)", text, re.M)}
    size = code_size(link.expected)
    for mode in given.mode or MODES:
        done, kernels = link.check(mode, given.size)
        ratio = code_size(link.actual) / size if size else 1
        try:
            if mode == "stand-ins" or given.groups is not None:
                done.demand_groups(either(given.groups, stated_count("Groups", *inputs)))
            if not given.exact:
                demand_few_changes(kernels, 1 / 10)
            else:
                if mode == "stand-ins":
                    excuse_bounded_stacks(kernels)
                demand_no_smaller_figures(kernels, floors)
                if mode != "copies":
                    demand_same_figures(kernels, lambda *_: True)
            expect(ratio <= (given.growth or ratio), f"the code is {ratio:.4f} times the size")
        except Mismatch as problem:
            raise Mismatch(f"with {mode}: {problem}") from None
        summary = f"{done.count_groups()} groups, {summarize(kernels)}, code {ratio:.4f}x"
        print(f"{inputs[0].name}, {mode}: {summary}")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools")
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--toolchain")
    parser.add_argument("--flag", action="append", default=[])
    parser.add_argument("--mode", action="append", choices=[*MODES, WHOLE])
    parser.add_argument("--size", type=int, default=1)
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--growth", type=float)
    parser.add_argument("--groups", type=int)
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
