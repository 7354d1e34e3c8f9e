"""Benchmarks of `kerf split`: speed and balance beside llvm-split, and growth with size."""

from pathlib import Path

from .measure import Command, Runner
from .modules import assemble, corpus, count_instructions, deep_chain, many_kernels
from .report import USAGE_COLUMNS, Section, Target, usage_cells

PARTS = "--parts 16"
BY_KERNEL = "--by kernel"
PEERS = {
    PARTS: "llvm-split -mtriple=amdgcn-amd-amdhsa -j16",
    BY_KERNEL: "llvm-split-22 --split-by-category=kernel",
}
# What n log n gives for ten times the input, at these sizes.
NEAR_LINEAR = 13
COPYING_CLANG = """#!/bin/sh
[ "$1" = --version ] && exec echo "clang version 22"
cp module converted
"""


def kerf(mode: str, module: Path) -> Command:
    return ["kerf", "split", module, *mode.split(), "-o", "."]


def peer(mode: str, module: Path) -> Command:
    return [*PEERS[mode].split(), module, "-o", "part-"]


def race(runner: Runner, title: str, mode: str, speedups: dict[str, float]) -> Section:
    method = f"`kerf split {mode}` beside `{PEERS[mode]}`."
    section = Section(title, method, ["Module", "Tool", *USAGE_COLUMNS])
    for name, wanted in speedups.items():
        module = corpus(name)
        ours, theirs = runner.compare(kerf(mode, module), peer(mode, module))
        section.rows.append([name, "kerf", *usage_cells(ours)])
        section.rows.append(["", "llvm-split", *usage_cells(theirs)])
        speedup = theirs.wall_seconds / ours.wall_seconds
        label = f"{name}, `{mode}`: speed over llvm-split's"
        section.targets.append(Target(label, speedup, "at least", wanted))
    return section


def parts(runner: Runner) -> Section:
    return race(runner, "Linkable parts", PARTS, {"hip-prim": 1.5, "hip-calls": 2, "hip-debug": 2})


def by_kernel(runner: Runner) -> Section:
    speedups = {"hip-prim": 3.0, "hip-calls": 3.0, "hip-debug": 3.0}
    return race(runner, "An image for each kernel", BY_KERNEL, speedups)


def balance(runner: Runner) -> Section:
    method = f"Instructions in the parts of `kerf split {PARTS}` and of `{PEERS[PARTS]}`."
    columns = ["Module", "Tool", "Parts", "Largest part", "All parts"]
    section = Section("Balance", method, columns)

    def largest_part(name: str, tool: str, command: Command) -> int:
        runner.run(command)
        sizes = [count_instructions(part) for part in runner.output.glob("part-*")]
        section.rows.append([name, tool, str(len(sizes)), f"{max(sizes):,}", f"{sum(sizes):,}"])
        return max(sizes)

    for name, bound in {"hip-prim": 1.02, "hip-calls": 0.45, "hip-debug": None}.items():
        module = corpus(name)
        ours = largest_part(name, "kerf", kerf(PARTS, module))
        theirs = largest_part("", "llvm-split", peer(PARTS, module))
        if bound:
            label = f"{name}, `{PARTS}`: largest part over llvm-split's"
            section.targets.append(Target(label, ours / theirs, "at most", bound))
    return section


def growth(runner: Runner) -> Section:
    names = ["sycl-200-g", "sycl-2k-g"]
    small, large = runner.compare(*(kerf(BY_KERNEL, corpus(name)) for name in names))
    label = f"{names[1]} over {names[0]}, `{BY_KERNEL}`"
    return Section(
        "Growth with debug info",
        f"`kerf split {BY_KERNEL}` on SYCL modules of about 200 and 2,000 kernels.",
        ["Module", *USAGE_COLUMNS],
        [[names[0], *usage_cells(small)], [names[1], *usage_cells(large)]],
        [
            Target(f"{label}: CPU time", large.cpu_seconds / small.cpu_seconds, "at most", 13),
            Target(f"{label}: peak memory", large.peak_bytes / small.peak_bytes, "at most", 5),
        ],
    )


def scale(runner: Runner) -> Section:
    method = "`kerf split` on generated bitcode, at two sizes ten times apart."
    section = Section("Extreme shapes", method, ["Module", "Mode", *USAGE_COLUMNS])
    for shape, generate, size in [
        ("{:,} kernels", many_kernels, 50_000),
        ("{:,} calls deep", deep_chain, 100_000),
    ]:
        sizes = [size // 10, size]
        modules = [assemble(generate(n), runner.scratch / f"generated-{n}.bc") for n in sizes]
        for mode in (PARTS, BY_KERNEL):
            small, large = runner.compare(*(kerf(mode, module) for module in modules))
            section.rows.append([shape.format(sizes[0]), f"`{mode}`", *usage_cells(small)])
            section.rows.append([shape.format(sizes[1]), f"`{mode}`", *usage_cells(large)])
            label = f"{shape.format(size)} over a tenth of it, `{mode}`: CPU time"
            ratio = large.cpu_seconds / small.cpu_seconds
            section.targets.append(Target(label, ratio, "at most", NEAR_LINEAR))
    return section


def scale_as_text(runner: Runner) -> Section:
    method = (
        "`kerf split --toolchain` with a clang that only copies, so that this is kerf's own time."
    )
    section = Section("Splitting text", method, ["Module", *USAGE_COLUMNS])
    clang = runner.scratch / "clang"
    clang.write_text(COPYING_CLANG)
    clang.chmod(0o755)
    sizes = [5_000, 50_000]
    texts = [assemble(many_kernels(n), runner.scratch / f"text-{n}.bc") for n in sizes]
    split: Command = ["kerf", "split", "--toolchain", clang, "--parts=16", "-S", "-o", "out"]
    small, large = runner.compare(*([*split, text.with_suffix(".ll")] for text in texts))
    section.rows.append([f"{sizes[0]:,} kernels", *usage_cells(small)])
    section.rows.append([f"{sizes[1]:,} kernels", *usage_cells(large)])
    label = f"{sizes[1]:,} kernels as text over a tenth of them: CPU time"
    section.targets.append(
        Target(label, large.cpu_seconds / small.cpu_seconds, "at most", NEAR_LINEAR)
    )
    return section
