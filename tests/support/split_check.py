#!/usr/bin/env python3
"""Check that kerf's output is the same program as the unsplit module's.

usage: split_check.py split KERF MODULE...   kerf split --parts 4, llc on each part, link
       split_check.py compile KERF MODULE... [--mcpu CPU]... [-O LEVEL]...   kerf compile (AMDGPU)

llc, ld.lld, clang and the LLVM binary tools come from PATH. An AMDGPU code object must export the
same symbols as the unsplit one, define each variable once, have no more undefined symbols or
printf tables, and give every kernel the same resources. An x86-64 program must exit 0.

Unsplit, an indirect call costs the registers of the module's heaviest function, target or not, so
after a split such a kernel may need fewer: in a text module, down to its `; Floor: KERNEL VGPRS`
line, if it has one. A `; Parts: N` line demands that many parts.

`compile` allows no such slack: instructions, kernel descriptors, data, the metadata note and the
padding must all be llc's, for each CPU at each level.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from checking import Mismatch, run, split
from code_objects import compare_code_objects

CPU = "gfx90a"
RESOURCE = re.compile(r"\.(\w+_count|\w+_segment_fixed_size|uses_dynamic_stack):\s+(\S+)")


def build(modules, output, for_host):
    cpu = [] if for_host else [f"-mcpu={CPU}"]
    objects = [f"{output}.{index}.o" for index in range(len(modules))]
    for module, target in zip(modules, objects, strict=True):
        run("llc", "-O2", "-filetype=obj", "-relocation-model=pic", *cpu, module, "-o", target)
    if for_host:
        run("clang", "-fuse-ld=lld", "-pie", "-Wl,--gc-sections", *objects, "-o", output)
    else:
        run("ld.lld", "-shared", "--no-undefined", *objects, "-o", output)


def symbols(binary, *options):
    """Each symbol's name and kind."""
    return [line.split()[:2] for line in run("llvm-nm", "-P", *options, binary).splitlines()]


def compare_symbols(expected, actual):
    def names(binary, *options):
        return {name for name, _ in symbols(binary, *options)}

    if changed := names(expected, "-D", "--defined-only") ^ names(actual, "-D", "--defined-only"):
        raise Mismatch(f"exports differ: {sorted(changed)[:4]}")
    if undefined := names(actual, "-u") - names(expected, "-u"):
        raise Mismatch(f"undefined: {sorted(undefined)[:4]}")
    variables = Counter(
        name for name, kind in symbols(actual) if kind in "bBdD" and not name.startswith("llvm.")
    )
    if repeated := [name for name, count in variables.items() if count > 1]:
        raise Mismatch(f"variables defined twice: {repeated[:4]}")


def kernel_resources(notes):
    kernels = ("." + text for text in notes.split("\n  - .")[1:])
    return {
        name[1]: dict(RESOURCE.findall(text))
        for text in kernels
        if (name := re.search(r"\n    \.name:\s+(\S+)", text))
    }


def compare_notes(expected, actual, may_shrink):
    expected_notes = run("llvm-readelf", "--notes", expected)
    actual_notes = run("llvm-readelf", "--notes", actual)
    if (tables := actual_notes.count("amdhsa.printf")) != expected_notes.count("amdhsa.printf"):
        raise Mismatch(f"{tables} printf tables")
    found = kernel_resources(actual_notes)
    for kernel, resources in kernel_resources(expected_notes).items():
        if not (ours := found.get(kernel)):
            raise Mismatch(f"{kernel} is missing")
        indirect = resources["uses_dynamic_stack"] == "true"
        shrinks = indirect and may_shrink(kernel, int(ours["vgpr_count"]))
        for name, value in resources.items():
            got = ours.get(name)
            if shrinks and name.endswith("gpr_count") and int(got) < int(value):
                continue
            if got != value:
                raise Mismatch(f"{kernel}: {name} is {got}, expected {value}")


def check(kerf, module, scratch):
    text = module.read_text() if module.suffix == ".ll" else ""
    for_host = 'target triple = "x86_64' in text
    expected, actual = scratch / "expected", scratch / "actual"

    parts = split(kerf, module, 4, scratch / "parts")
    if (wanted := re.search(r"^; Parts: (\d+)", text, re.M)) and len(parts) != int(wanted[1]):
        raise Mismatch(f"{len(parts)} parts, expected {wanted[1]}")
    build(parts, actual, for_host)
    if for_host:
        run(actual)
        return

    floors = dict(re.findall(r"^; Floor: (\S+) (\d+)", text, re.M))

    def may_shrink(kernel, vgprs):
        return not text or vgprs >= int(floors.get(kernel, sys.maxsize))

    build([module], expected, for_host)
    compare_symbols(expected, actual)
    compare_notes(expected, actual, may_shrink)


def check_compile(kerf, module, scratch, cpu=CPU, level=2):
    """Returns the number of functions. Leaves `expected` and `actual` in `scratch`."""
    expected, actual = scratch / "expected", scratch / "actual"
    processor, *modes = cpu.split(":")
    flags = [f"-O{level}", f"-mcpu={processor}", *(f"-mattr={m[-1]}{m[:-1]}" for m in modes)]
    run("llc", "-filetype=obj", "-relocation-model=pic", *flags, module, "-o", f"{expected}.o")
    run("ld.lld", "-shared", "--no-undefined", f"{expected}.o", "-o", expected)
    run(kerf, "compile", module, "--mcpu", cpu, f"-O{level}", "--no-cache", "-o", actual)
    compare_symbols(expected, actual)
    return compare_code_objects(expected, actual)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=["split", "compile"])
    parser.add_argument("kerf")
    parser.add_argument("modules", nargs="+", type=Path)
    parser.add_argument("--mcpu", action="append")
    parser.add_argument("-O", action="append", dest="levels")
    given = parser.parse_intermixed_args()

    runs = list(product(given.modules, given.mcpu or [CPU], given.levels or [2]))
    failed = 0
    for module, cpu, level in runs:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                if given.mode == "split":
                    check(given.kerf, module, Path(scratch))
                else:
                    count = check_compile(given.kerf, module, Path(scratch), cpu, level)
                    print(f"{module.name}: {count} functions are llc's")
            except Mismatch as problem:
                print(f"FAIL {module.name} ({cpu}, -O{level}): {problem}", flush=True)
                failed += 1
    print(f"{len(runs) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
