"""Benchmarks of links whose cost could follow something other than their work."""

import os
import subprocess
from pathlib import Path

from .drop_in import COLD, COLUMNS, INTERNALIZE, LEFT_TO_LLD, LINK_FLAGS, Linkers, add_row, fastest
from .link import NEWEST
from .measure import Command, Runner, Usage
from .modules import assemble, function, toolchain
from .report import Section, Target

TINY_KERNELS, METHODS, POOL_NUMBERS, CACHE_ENTRIES = 2_000, 800, 50_000_000, 200_000
ROUNDS = 3
METHOD = (
    "The drop-in, with a cold cache, beside `ld.lld` 22 at one partition. Each link is the "
    f"fastest of {ROUNDS}. The class is compiled and linked at `-O0` with `-g`. kerf leaves the "
    "link of the variable to lld."
)
COMPILE = (
    "clang++ --no-default-config -w -fgpu-rdc -nogpuinc -nogpulib --offload-arch=gfx90a "
    "--offload-device-only -emit-llvm -c"
)
DEVICE, KERNEL = "__attribute__((device))", "__attribute__((global))"


def compile_hip(runner: Runner, lines: list[str], *flags: str) -> Path:
    source, output = runner.scratch / "shape.hip", runner.scratch / "shape.bc"
    source.write_text("\n".join(lines))
    subprocess.run([*COMPILE.split(), *flags, source, "-o", output], check=True)
    return output


def large_class() -> list[str]:
    names = [f"rate{number}(float t)" for number in range(METHODS)]
    return [
        "struct Model { float s;",
        *(f"{DEVICE} float {name} const;" for name in names),
        "};",
        *(f"{DEVICE} float Model::{name} const {{ return s * t; }}" for name in names),
        f"{KERNEL} void all(Model *m, float *r) {{",
        *(f"*r += m->rate{number}(*r);" for number in range(METHODS)),
        "}",
    ]


def arguments_for(module: Path, *flags: str) -> Command:
    return [*LINK_FLAGS.split(), INTERNALIZE, *flags, module, "-o", "out"]


def race(
    runner: Runner, section: Section, name: str, arguments: Command, state: str = COLD
) -> tuple[Usage, Usage]:
    """Returns lld's usage and kerf's."""
    linkers = Linkers(runner, toolchain(NEWEST))
    theirs = fastest(linkers.lld(arguments, 1) for _ in range(ROUNDS)).usage
    ours = fastest(linkers.kerf(arguments, state) for _ in range(ROUNDS)).usage
    add_row(section, name, "lld", theirs)
    add_row(section, "", "kerf", ours)
    return theirs, ours


def race_caches(runner: Runner, section: Section) -> None:
    def link_one_kernel(number: int) -> Usage:
        module = assemble([function(f"kernel{number}")], runner.scratch / "one.bc")
        return Linkers(runner, toolchain(NEWEST)).kerf(arguments_for(module), "new").usage

    small = min(map(link_one_kernel, range(ROUNDS)), key=lambda usage: usage.wall_seconds)
    folder = runner.cache / "v1"
    for number in range(CACHE_ENTRIES):
        os.close(os.open(folder / f"llvmcache-{number:064}", os.O_CREAT))
    # Without this file the next link counts the entries, as it does in an older release's cache.
    (folder / "usage").unlink()
    large = min(map(link_one_kernel, range(ROUNDS, 2 * ROUNDS)), key=lambda u: u.wall_seconds)
    add_row(section, "One kernel", "kerf, a small cache", small)
    add_row(section, "", f"kerf, {CACHE_ENTRIES:,} entries", large)
    ratio = large.cpu_seconds / small.cpu_seconds
    section.targets.append(
        Target("A large cache: CPU time over a small one's", ratio, "at most", 2)
    )


def odd_links(runner: Runner) -> Section:
    def limit(name: str, ratio: float, most: float) -> None:
        section.targets.append(Target(f"{name} over lld's", ratio, "at most", most))

    section = Section("Odd links", METHOD, COLUMNS)
    name = f"{TINY_KERNELS:,} tiny kernels"
    kernels = (function(f"kernel{number}") for number in range(TINY_KERNELS))
    module = assemble(kernels, runner.scratch / "tiny.bc")
    theirs, ours = race(runner, section, name, arguments_for(module))
    limit(f"{name}: CPU time", ours.cpu_seconds / theirs.cpu_seconds, 1.3)

    name = f"A class of {METHODS} methods"
    module = compile_hip(runner, large_class(), "-O0", "-g")
    arguments = arguments_for(module, "-plugin-opt=O0", "--lto-CGO0")
    theirs, ours = race(runner, section, name, arguments)
    limit(f"{name}: size", ours.output_bytes / theirs.output_bytes, 2)

    name = f"A variable of {POOL_NUMBERS * 4 // 10**6} MB"
    pool = f"{DEVICE} int pool[{POOL_NUMBERS}] = {{1}};"
    module = compile_hip(runner, [pool, f"{KERNEL} void use(int *o) {{ *o = pool[*o]++; }}"], "-O3")
    theirs, ours = race(runner, section, name, arguments_for(module), LEFT_TO_LLD)
    limit(f"{name}: time", ours.wall_seconds / theirs.wall_seconds, 2)

    race_caches(runner, section)
    return section
