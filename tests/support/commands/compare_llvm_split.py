#!/usr/bin/env python3
"""Compare the drop-in with LLVM's llvm-split on generated AMDGPU call graphs.

usage: compare_llvm_split.py DROP-IN LLVM-SPLIT FOLDER FIRST-SEED COUNT

A seed decides a module and the flags. Both tools must write the same files, define the same symbols
in each, and print the same summaries and the same graph. A seed that differs leaves its module and
both outputs in FOLDER/SEED.

LLVM is wrong in two shapes. It drops a call cycle that nothing outside it calls, so there are none.
With no-externalize-address-taken, it leaves a local function undefined where another part takes its
address, or gives it an address in each: there the functions' placement is compared, but not their
linkage or the place of the table that lists one.
"""

import random
import re
import shutil
import sys
from pathlib import Path

from generators.call_graphs import generate_module
from lib.checking import Mismatch, run

FLAG = "-amdgpu-module-splitting-"


def generate_flags(rng):
    flags = ["-mtriple=amdgcn-amd-amdhsa", f"-j{rng.choice([1, 2, 2, 3, 3, 4, 5, 8, 16])}"]
    for name, values in [
        ("max-depth", [0, 0, 1, 2, 4, 10]),
        ("large-threshold", [0, 0.1, 0.5, 1, 3]),
        ("merge-threshold", [0, 0.25, 0.5, 0.9, 1]),
    ]:
        if rng.random() < 0.6:
            flags.append(f"{FLAG}{name}={rng.choice(values)}")
    for name in ["no-externalize-globals", "no-externalize-address-taken"]:
        if rng.random() < 0.25:
            flags.append(FLAG + name)
    return flags


def read_graph(text):
    """The nodes and edges, by name and in order."""
    nodes = re.findall(r'(Node\w+) \[(.*)label="\{(.*?)\|(.*)\}"\]', text)
    names = {node: name for node, _, name, _ in nodes}
    edges = re.findall(r"(Node\w+) -> (Node\w+)(.*);", text)
    return {
        "DOT nodes": sorted(f"{name} {style} {label}" for _, style, name, label in nodes),
        "DOT edges": sorted(f"{names[tail]} {names[head]} {style}" for tail, head, style in edges),
    }


def read_definitions(parts):
    """Each definition's file, name and kind."""
    listing = run("llvm-nm", "-A", "-P", "--defined-only", *parts)
    rows = [line.rpartition("/")[2].split()[:3] for line in listing.splitlines()]
    return sorted(" ".join(row) for row in rows)


def observe(tool, module, flags, folder):
    folder.mkdir()
    graph, summaries = folder / "graph.dot", folder / "summaries.txt"
    reports = [f"{FLAG}print-module-dotcfg={graph}", f"{FLAG}print-partition-summaries={summaries}"]
    run(tool, module, "-o", folder / "part", *flags, *reports)
    parts = sorted(folder.glob("part*"))
    return {
        **read_graph(graph.read_text()),
        "files": [part.name for part in parts],
        "summaries": summaries.read_text().splitlines(),
        "definitions": read_definitions(parts),
    }


def forget_addresses(seen):
    seen["summaries"] = [line for line in seen["summaries"] if line != " - [global] table"]
    definitions = (line.replace(".copy", "").lower() for line in seen["definitions"])
    seen["definitions"] = sorted({line for line in definitions if " table " not in line})


def compare(drop_in, oracle, seed, folder):
    rng = random.Random(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    module = folder / "module.ll"
    module.write_text(generate_module(rng))
    flags = generate_flags(rng)
    expected = observe(oracle, module, flags, folder / "llvm")
    actual = observe(drop_in, module, flags, folder / "kerf")
    if FLAG + "no-externalize-address-taken" in flags and "@table" in module.read_text():
        forget_addresses(expected)
        forget_addresses(actual)
    for aspect, lines in expected.items():
        if actual[aspect] != lines:
            changed = sorted(set(lines) ^ set(actual[aspect]))[:4]
            raise Mismatch(f"{aspect} differ, with {' '.join(flags[1:])}: {changed}")
    shutil.rmtree(folder)


def main(drop_in, oracle, folder, first, count):
    failed = 0
    for seed in range(int(first), int(first) + int(count)):
        try:
            compare(drop_in, oracle, seed, Path(folder, str(seed)))
        except Mismatch as problem:
            print(f"FAIL seed {seed}: {problem}", flush=True)
            failed += 1
    print(f"{int(count) - failed} agree, {failed} differ")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
