#!/usr/bin/env python3
"""Check that kerf serves real `-fgpu-rdc` builds with toolchains that it was not built on.

usage: toolchain_check.py TOOLS FOLDER NAME=BIN[,NAME=BIN]...

Each toolchain builds a HIP program through its own driver: with an archive, with -g, and with the
new offload driver where that gives lld bitcode. kerf must print no note, and hit the cache the
second time. Against the same build without kerf, the code must pass lib/checker.py, and nine
kernels in ten must have the same figures.

Each toolchain's module is also split with --toolchain, and its own back end must give the parts'
kernels the figures of the whole. That is all that can be tried with a toolchain that has no lld.
"""

import re
import shutil
import sys
from pathlib import Path

from lib.checker import Pair, check_code, demand_few_changes, demand_same_figures, summarize
from lib.checking import Mismatch, demand, expect, run
from lib.kernels import read_metadata
from lib.links import build_code_object, build_twice

SOURCES = Path(__file__).resolve().parents[2] / "toolchains/Inputs/rdc"
FLAGS = "--no-default-config --target=x86_64-linux-gnu -O3 --offload-arch=gfx90a -fgpu-rdc -w"
FLAGS += " -std=c++17 -nogpuinc -nogpulib"
LIBRARIES = ["-L/usr/lib/x86_64-linux-gnu", "-lamdhip64", "-no-hip-rt"]


def check_build(tools, clang, folder, flags, archives=False):
    objects = [folder / f"{source.stem}.o" for source in sorted(SOURCES.glob("*.hip"))]
    for output in objects:
        run(*clang, *flags, "-c", SOURCES / f"{output.stem}.hip", "-o", output)
    if archives:
        run("llvm-ar", "rc", folder / "libcallees.a", objects.pop(0))
        objects += [f"-L{folder}", "-lcallees"]
    command = [*clang, *flags, "--hip-link", *objects, *LIBRARIES]
    expected = build_code_object(command, folder / "expected")
    # The program is small, and these buckets make a large group of its shared callees.
    actual, units = build_twice(tools, command, folder, KERF_BUCKET_SIZE="20")
    pieces = sum(unit["functions"] > 0 for unit in units)
    expect(pieces >= 4, "little was split")
    kernels = check_code(expected, actual)
    demand_few_changes(kernels, 1 / 10)
    if "-g" in flags:
        run("llvm-dwarfdump", "--verify", "--quiet", actual)
    return f"{pieces} pieces, {summarize(kernels)}"


def check_text(tools, clang, folder):
    module, parts = folder / "module.bc", folder / "parts"
    device = ["-g", "--offload-device-only", "-emit-llvm", "-c"]
    run(*clang, *device, SOURCES / "kernels.hip", "-o", module)
    kerf = Path(tools, "ld.lld").resolve()
    run(kerf, "split", module, "--toolchain", clang[0], "--parts=3", "-o", parts)

    def kernels_of(bitcode):
        triple = re.findall(rb"(amdgcn|amdgpu[\d.a-f]*)-amd-amdhsa", bitcode.read_bytes())[-1]
        triple = f"{triple.decode()}-amd-amdhsa"
        flags = ["-cc1", "-triple", triple, "-target-cpu", "gfx90a", "-O3", "-disable-llvm-passes"]
        run(clang[0], *flags, "-emit-obj", "-x", "ir", bitcode, "-o", folder / "object")
        return read_metadata(run("llvm-readelf", "--notes", folder / "object"))

    files = sorted(parts.glob("*.bc"))
    demand("parts", len(files), 3)
    wanted, found = kernels_of(module), {}
    for part in files:
        found |= kernels_of(part)
    demand("kernels", found.keys(), wanted.keys())
    demand_same_figures([Pair(wanted[key], found[key]) for key in wanted], lambda *_: True)
    return f"3 parts, {len(wanted)} kernels"


def check_toolchain(tools, root, name, programs):
    major = int(name.rpartition("-")[2])
    clang = [programs / "clang++", *FLAGS.split()]
    checks = {"text": lambda folder: check_text(tools, clang, folder)}
    if (programs / "ld.lld").exists():
        old = ["--no-offload-new-driver"]
        checks["archive"] = lambda folder: check_build(tools, clang, folder, old, archives=True)
        # Up to LLVM 19 the new driver compiles the bitcode itself, and gives lld only an object.
        driver = ["--offload-new-driver"] if major >= 20 else old
        checks["debug"] = lambda folder: check_build(tools, clang, folder, [*driver, "-g"])
    failed = False
    for what, check in checks.items():
        (root / name / what).mkdir(parents=True)
        try:
            print(f"{name}, {what}: {check(root / name / what)}", flush=True)
        except Mismatch as problem:
            print(f"FAIL {name}, {what}: {problem}", flush=True)
            failed = True
    return failed


def main(tools, root, toolchains):
    shutil.rmtree(root, ignore_errors=True)
    pairs = [entry.split("=", 1) for entry in toolchains.split(",")]
    failed = [check_toolchain(tools, Path(root), n, Path(at)) for n, at in pairs]
    sys.exit(any(failed))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
