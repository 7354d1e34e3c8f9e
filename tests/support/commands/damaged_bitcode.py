#!/usr/bin/env python3
"""Check that every command survives bitcode with damaged bytes.

usage: damaged_bitcode.py TOOLS FOLDER FIRST-SEED COUNT

Each seed damages a generated module, and gives it to one command. Damage can leave a valid module,
so the command may succeed. Otherwise it must exit with 1, name the file, and write nothing. Either
way it must stay under the memory cap. A seed that fails leaves its module in FOLDER.
"""

import os
import resource
import subprocess
from pathlib import Path

from generators.amdgpu_modules import FEATURES, generate_module
from lib.checking import Mismatch, check_seeds, run

MEMORY_CAP = 2 << 30
COMMANDS = [
    "kerf split damaged.bc --parts 2 -o out",
    "kerf split damaged.bc --by kernel -o out",
    "kerf compile damaged.bc --mcpu gfx90a -o out",
    "kerf compile damaged.bc --mcpu gfx90a --optimize groups -o out",
    "kerf report damaged.bc -o out.html",
    "kerf why damaged.bc k1",
    "kerf verify damaged.bc ../parts",
    "./llvm-split damaged.bc -j2 -mtriple=amdgcn-amd-amdhsa -o out",
    "./sycl-post-link damaged.bc -split=kernel -properties -o out.table",
    "./ld.lld damaged.bc -m elf64_amdgpu -shared -plugin-opt=mcpu=gfx90a -o out",
]


def damage(whole, rng):
    damaged = bytearray(whole)
    for _ in range(rng.choice([1, 1, 2, 8])):
        # The magic number stays, or this would test the parser of text.
        place = rng.randrange(4, len(damaged) - 8)
        if rng.random() < 0.6:
            damaged[place] ^= 1 << rng.randrange(8)
        else:
            length = rng.randint(1, 8)
            damaged[place : place + length] = rng.choice([b"\xff" * length, rng.randbytes(length)])
    return damaged


def check_seed(tools, seed, folder):
    text, whole, work = folder / "whole.ll", folder / "whole.bc", folder / "work"
    text.write_text(generate_module(seed))
    # With debug info, since metadata is where the reader is weakest.
    run("opt", "-passes=debugify", text, "-o", whole)
    program, *arguments = COMMANDS[seed.number % len(COMMANDS)].split()
    if arguments[0] == "verify":
        run("kerf", "split", whole, "--parts", "2", "-o", folder / "parts")
    work.mkdir()
    (work / "damaged.bc").write_bytes(damage(whole.read_bytes(), seed.rng))

    command = [Path(tools, program) if "/" in program else program, *arguments]
    variables = os.environ | {"TMPDIR": str(work.resolve()), "KERF_NO_CACHE": "1", "KERF_JOBS": "2"}
    try:
        done = subprocess.run(
            command, cwd=work, env=variables, capture_output=True, errors="replace", timeout=120
        )
    except subprocess.TimeoutExpired:
        raise Mismatch(f"{command} does not end") from None
    if (peak := resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10) > MEMORY_CAP:
        raise Mismatch(f"{command} took {peak >> 20} MB")
    if done.returncode == 0:
        return
    if done.returncode != 1 or "damaged.bc" not in done.stderr:
        raise Mismatch(f"{command} exited with {done.returncode}: {done.stderr[:600]}")
    if left := [path.name for path in work.iterdir() if path.name != "damaged.bc"]:
        raise Mismatch(f"{command} left {left}")


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, FEATURES)
