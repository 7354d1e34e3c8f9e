#!/usr/bin/env python3
"""Check that the kernels of generated AMDGPU modules keep their resources when split.

usage: generated_resources.py KERF FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

The features are those of amdgpu_modules.py. A seed that fails leaves its module in FOLDER.
"""

from generators.amdgpu_modules import FEATURES, generate_module, kernels_reaching
from lib.checking import check_seeds
from lib.comparisons import check_split

# The back end charges these calls the registers of the module's heaviest function.
UNKNOWN_CALLEE = r"call void (%p|@optional|@alias)"


def check_seed(kerf, seed, folder):
    module, text = folder / "program.ll", generate_module(seed)
    kernels = [*kernels_reaching(text, UNKNOWN_CALLEE), "amdgcn.device.init", "amdgcn.device.fini"]
    module.write_text("".join(f"; Floor: {kernel} 0\n" for kernel in kernels) + text)
    check_split(kerf, module, folder)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
