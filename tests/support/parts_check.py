#!/usr/bin/env python3
"""Check that optimizing by parts gives the program that lld's whole-module optimizer gives.

usage: parts_check.py TOOLS INPUT... [--flag=LLD-FLAG]... [--growth RATIO] [--exact]

An input is bitcode, text or a folder of bitcode. The drop-in in TOOLS links them, and so does
ld.lld. Both results must export the same symbols and have the same printf tables and constructors.
No variable may be defined twice. Every kernel must have no more LDS or scratch, and room for as
many waves. With --exact all its figures must be the same, but for an indirect call's registers.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from checking import Mismatch, run
from code_objects import FUNCTION, CodeObject
from split_check import compare_notes, compare_symbols, kernel_resources

LINK = ["-shared", "--no-undefined", "-plugin-opt=mcpu=gfx90a", "-plugin-opt=O3", "--lto-CGO3"]


def waves(kernel):
    """For each SIMD of a gfx90a, as far as registers decide it."""
    vector = -(-max(int(kernel["vgpr_count"]), 1) // 8) * 8
    return min(8, 512 // vector, 800 // max(int(kernel["sgpr_count"]), 1))


def compare_kernels(expected, actual, need_all_lds):
    """Returns the number of kernels, and of those with other resource figures."""
    wanted, found = (
        kernel_resources(run("llvm-readelf", "--notes", x)) for x in (expected, actual)
    )
    if wanted.keys() != found.keys():
        raise Mismatch(f"kernels differ: {sorted(wanted.keys() ^ found.keys())[:4]}")
    lds, scratch = "group_segment_fixed_size", "private_segment_fixed_size"
    for name, theirs in wanted.items():
        ours = found[name]
        lacks_lds = name in need_all_lds and ours[lds] != theirs[lds]
        if lacks_lds or any(int(ours[kind]) > int(theirs[kind]) for kind in (lds, scratch)):
            raise Mismatch(f"{name} has other memory: {ours}, expected {theirs}")
        if waves(ours) < waves(theirs):
            raise Mismatch(f"{name} loses occupancy: {ours}, expected {theirs}")
    return len(wanted), sum(wanted[name] != found[name] for name in wanted)


def code_size(code_object):
    return sum(symbol.size for symbol in code_object.defined if symbol.info & 15 == FUNCTION)


def as_bitcode(given, scratch):
    if given.is_dir():
        return sorted(given.glob("*.bc"))
    if given.suffix != ".ll":
        return [given]
    # Unlike llvm-as, opt fills in the data layout, which lld demands.
    run("opt", given, "-o", scratch / f"{given.stem}.bc")
    return [scratch / f"{given.stem}.bc"]


def check(tools, inputs, scratch, flags=(), growth=None, exact=False, need_all_lds=()):
    expected, actual, stats = scratch / "expected", scratch / "actual", scratch / "stats.json"
    arguments = [*LINK, *flags, *(file for given in inputs for file in as_bitcode(given, scratch))]
    run("ld.lld", *arguments, "--lto-partitions=1", "-o", expected)
    os.environ.update(KERF_OPTIMIZE="parts", KERF_NO_CACHE="1", KERF_STATS=str(stats))
    run(Path(tools, "ld.lld"), *arguments, "-o", actual)
    groups = sum(unit["optimizes"] for unit in json.loads(stats.read_text())["units"]) - 1

    compare_symbols(expected, actual)
    kernels, changed = compare_kernels(expected, actual, need_all_lds)
    if exact:
        compare_notes(expected, actual, lambda *_: True)
    theirs, ours = CodeObject(expected), CodeObject(actual)
    if ours.arrays() != theirs.arrays() or ours.flags != theirs.flags:
        raise Mismatch(f"constructors or flags differ: {ours.arrays()}, {ours.flags:#x}")
    ratio = code_size(ours) / code_size(theirs) if code_size(theirs) else 1
    if growth and ratio > growth:
        raise Mismatch(f"the code is {ratio:.4f} times the size")
    return f"{groups} groups, {kernels} kernels, {changed} with other figures, code {ratio:.4f}x"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools")
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--flag", action="append", default=[])
    parser.add_argument("--growth", type=float)
    parser.add_argument("--exact", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            print(
                check(
                    given.tools, given.inputs, Path(scratch), given.flag, given.growth, given.exact
                )
            )
        except Mismatch as problem:
            sys.exit(f"FAIL: {problem}")


if __name__ == "__main__":
    main()
