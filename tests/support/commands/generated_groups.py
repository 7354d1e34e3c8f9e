#!/usr/bin/env python3
"""Check that generated AMDGPU programs keep their resources when optimized by parts.

usage: generated_groups.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

Each is two modules of amdgpu_modules.py side by side, so that there are groups to find. A seed that
fails leaves its modules in FOLDER.
"""

from generators.amdgpu_modules import FEATURES, generate_module, kernels_reaching
from lib.checking import check_seeds
from lib.comparisons import check_parts


def check_seed(tools, seed, folder):
    texts = {folder / f"program{tag}.ll": generate_module(seed, tag) for tag in ("", "_b")}
    for module, text in texts.items():
        module.write_text(text)
    # A call through a pointer needs every target's LDS. Other kernels may have less than in a
    # whole module, where inline assembly counts as such a call.
    indirect = kernels_reaching("".join(texts.values()), "call void %p")
    groups = 1 if "address-sanitizer" in seed.features else None
    check_parts(tools, list(texts), folder, groups=groups, need_all_lds=indirect)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
