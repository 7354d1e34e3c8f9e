#!/usr/bin/env python3
"""Check that generated AMDGPU modules link through kerf as they do with lld.

usage: generated_links.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

Each seed is two modules of amdgpu_modules.py side by side, so that there are groups to find. The
seed picks a mode of lib/links.py and the size of a bucket. Where callees are compiled apart, the
modules first go through the passes that a compiler runs before a link. The toolchain is that of
KERF_LLD, or else the one on PATH. Modules that another LLVM cannot read or link are left out. A
seed that fails leaves its modules in FOLDER.
"""

import os
from contextlib import suppress
from pathlib import Path

from generators.amdgpu_modules import FEATURES, generate_module
from lib.checking import NoReference, building_reference, check_seeds
from lib.comparisons import CPU
from lib.links import Link, Toolchain

WAYS = [("stand-ins", 1), ("copies", 1), ("stand-ins", 5), ("whole", 1), ("stand-ins", 50)]
WAYS += [("copies", 50)]
BEFORE_LINK = ["-target-cpu", CPU, "-O3", "-flto=full"]


def check_seed(tools, seed, folder):
    texts = {folder / f"program{tag}.ll": generate_module(seed, tag) for tag in ("", "_b")}
    for module, text in texts.items():
        module.write_text(text)
    other = os.environ.get("KERF_LLD")
    mode, size = WAYS[seed.number % len(WAYS)]
    toolchain = Toolchain.find(other and Path(other).parent)
    with suppress(*([NoReference] if other else [])):
        with building_reference():
            for module in texts if mode == "stand-ins" else []:
                toolchain.convert(module, module, BEFORE_LINK)
        link = Link(tools, toolchain, list(texts), folder)
        link.check("buckets")
        done, _ = link.check(mode, size)
        if size == 1 and mode != "whole":
            done.demand_groups(1 if "address-sanitizer" in seed.features else 2)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
