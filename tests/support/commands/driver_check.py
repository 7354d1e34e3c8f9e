#!/usr/bin/env python3
"""Check that compiles through `kerf COMPILER` give what the compiler gives.

usage: driver_check.py FOLDER SOURCE NAME=BIN[,NAME=BIN]... MODE... [-- FLAG...]

Each toolchain compiles the source in each mode, which MODES lists. Messages' first lines and
dependency files must be equal, and warm bytes must equal cold. The code must pass lib/checker.py,
and 95 kernels in 100 must have the same figures. Without lld, only the device job is tried.
"""

import os
import shutil
import sys
from pathlib import Path

from lib.checker import demand_few_changes, summarize
from lib.checking import Mismatch, expect
from lib.driver import check_command

FLAGS = "--no-default-config --target=x86_64-linux-gnu -x hip -std=c++17 -O3 --offload-arch=gfx90a"
DEVICE_JOB = "--offload-device-only --no-gpu-bundle-output"
MODES = {
    "object": "--no-offload-new-driver",
    "several": "--no-offload-new-driver --offload-arch=gfx942:xnack- --offload-arch=gfx1100",
    "debug": "--no-offload-new-driver -g",
    "O0": "--no-offload-new-driver -O0",
    "remarks": "--no-offload-new-driver -Rpass-analysis=kernel-resource-usage -DDIRECT_CALLS",
    "new-driver": "--offload-new-driver",
    "bitcode": f"-fgpu-rdc {DEVICE_JOB}",
    "debug-bitcode": f"-fgpu-rdc -g {DEVICE_JOB}",
}
WITHOUT_LLD = {"bitcode", "debug-bitcode"}


def check_mode(clang, source, mode, flags, folder):
    command = [clang, *FLAGS.split(), *MODES[mode].split(), *flags, "-c", source]
    buckets, kernels = check_command(command, folder)
    if os.environ.get("KERF_BUCKET_SIZE") == "1" and mode != "O0":
        expect(buckets >= 4, f"there are only {buckets} buckets")
    demand_few_changes(kernels, 1 / 20)
    return f"{buckets} buckets, {summarize(kernels)}"


def main(root, source, toolchains, *rest):
    split = rest.index("--") if "--" in rest else len(rest)
    shutil.rmtree(root, ignore_errors=True)
    failed = False
    for name, _, programs in (entry.partition("=") for entry in toolchains.split(",")):
        for mode in rest[:split]:
            if mode not in WITHOUT_LLD and not Path(programs, "ld.lld").exists():
                continue
            clang, folder = Path(programs, "clang++"), Path(root, name, mode).absolute()
            try:
                result = check_mode(clang, Path(source).absolute(), mode, rest[split + 1 :], folder)
                print(f"{name}, {mode}: {result}", flush=True)
            except Mismatch as problem:
                print(f"FAIL {name}, {mode}: {problem}", flush=True)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
