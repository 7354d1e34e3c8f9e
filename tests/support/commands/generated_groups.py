#!/usr/bin/env python3
"""Check that generated AMDGPU programs keep their resources when optimized by parts.

usage: generated_groups.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

Each is two modules of amdgpu_modules.py side by side, so that there are groups to find. With
KERF_BUCKET_SIZE set, even these small groups are untied, and the modules first go through the
passes that a compiler runs before a link. A seed that fails leaves its modules in FOLDER.
"""

import os

from generators.amdgpu_modules import FEATURES, generate_module
from lib.checking import check_seeds, run
from lib.comparisons import check_parts


def check_seed(tools, seed, folder):
    texts = {folder / f"program{tag}.ll": generate_module(seed, tag) for tag in ("", "_b")}
    for module, text in texts.items():
        module.write_text(text)
        if "KERF_BUCKET_SIZE" in os.environ:
            module.write_text(run("opt", "-S", "-mcpu=gfx90a", "-passes=lto-pre-link<O3>", module))
    groups = 1 if "address-sanitizer" in seed.features else None
    check_parts(tools, list(texts), folder, groups=groups)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
