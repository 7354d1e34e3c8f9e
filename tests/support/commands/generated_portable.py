#!/usr/bin/env python3
"""Check that generated programs link through the portable engine as they do with lld.

usage: generated_portable.py TOOLS FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

Each seed is a HIP C++ program of hip_programs.py, with these features, and two modules of
amdgpu_modules.py side by side. Both are linked in every mode of lib/portable.py. The seed picks the
HIP program's processor, and every fourth is padded to fill several buckets of the default size.
The toolchain is
that of KERF_LLD, or else the one on PATH. Modules that another LLVM cannot read or link are left
out. A seed that fails leaves its sources in FOLDER.
"""

import os
from contextlib import suppress
from pathlib import Path

from generators import amdgpu_modules, hip_programs
from lib.checker import check_code
from lib.checking import Mismatch, NoReference, Seed, check_seeds
from lib.comparisons import processor_for
from lib.portable import MODES, PortableCheck, Toolchain, compile_generated_hip


def check_modes(program, is_padded=False):
    for mode in ["buckets"] if is_padded else MODES:
        try:
            done = program.link(mode)
            if is_padded:
                done.demand_units()
            check_code(program.expected, program.actual, program.texts)
        except Mismatch as problem:
            raise Mismatch(f"with {mode}: {problem}") from None


def check_modules(tools, toolchain, seed, folder):
    texts = {
        folder / f"program{tag}.ll": amdgpu_modules.generate_module(seed, tag) for tag in ("", "_b")
    }
    for module, text in texts.items():
        module.write_text(text)
    check_modes(PortableCheck(tools, toolchain, list(texts), folder))


def check_seed(tools, seed, folder):
    other = os.environ.get("KERF_LLD")
    toolchain = Toolchain.find(other and Path(other).parent)
    cpu, is_padded = processor_for(seed, toolchain.clang), seed.number % 4 == 3
    inputs = compile_generated_hip(toolchain, seed, folder, cpu, is_padded)
    flags = ["-plugin-opt=-amdgpu-internalize-symbols"]
    check_modes(PortableCheck(tools, toolchain, inputs, folder, flags, cpu), is_padded)
    seed = Seed(seed.number, amdgpu_modules.FEATURES)
    with suppress(*([NoReference] if other else [])):
        check_modules(tools, toolchain, seed, folder)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, hip_programs.FEATURES)
