"""Benchmarks of the portable engine: the lld drop-in in front of an lld of another LLVM."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .link import COLD, EDIT, EDITED, LINK_FLAGS, UNCHANGED, Link, add_row, fastest
from .measure import Command, Runner
from .modules import assemble, corpus, edit_first_kernel, many_kernels, toolchain
from .report import Section, Target
from .split import NEAR_LINEAR

TOOLCHAIN = "conda-22"
DRIVERS_PARTITIONS = 8
MOST_ROUNDS = 2
PEER, UNSPLIT = f"lld, `--lto-partitions={DRIVERS_PARTITIONS}`", "lld, `--lto-partitions=1`"
TEXT_KERNELS = 50_000
METHOD = (
    "The drop-in, with no variable set, beside conda-forge's `ld.lld` 22 at the driver's 8 "
    "partitions. The inputs and the edit are those of the device link's benchmark. Each link is "
    "the fastest of two rounds, or runs once under `--repeats 1`. A cold link includes probing the "
    "toolchain.\n\n"
    "The text rows are `kerf split --toolchain` with a clang that only copies, so that they show "
    "kerf's own time."
)
COPYING_CLANG = """#!/bin/sh
[ "$1" = --version ] && exec echo "clang version 22"
cp module converted
"""


@dataclass(frozen=True)
class Case:
    module: str
    flags: str
    speedups: dict[str, float]


CASES = [
    Case("hip-calls", "", {COLD: 1.2, EDITED: 3, UNCHANGED: 100}),
    Case(
        "hip-prim",
        "-plugin-opt=-amdgpu-internalize-symbols",
        {COLD: 0.95, EDITED: 4, UNCHANGED: 100},
    ),
]


def link_with_kerf(runner: Runner, lld: Path, arguments: Command, state: str) -> Link:
    tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
    cache, report = runner.scratch / "cache", runner.scratch / "stats.json"
    report.unlink(missing_ok=True)
    if state == COLD:
        shutil.rmtree(cache, ignore_errors=True)
    settings = ["KERF_NO_CACHE=0", f"KERF_CACHE_DIR={cache}", f"KERF_STATS={report}"]
    usage = runner.once(["env", *settings, f"KERF_LLD={lld}", tools / "ld.lld", *arguments])
    stats = json.loads(report.read_text()) if report.exists() else {}
    outcome = "hit" if state == UNCHANGED else "miss"
    if (stats.get("engine"), stats.get("cache")) != ("portable", outcome):
        sys.exit(f"bench: the portable engine did not serve the link as a {outcome}")
    return Link(usage, stats)


def run_round(runner: Runner, case: Case, lld: Path) -> dict[str, Link]:
    source, *others = sorted(corpus(case.module).with_suffix(".inputs").glob("*.bc"))
    plain, edited = runner.scratch / "plain.bc", runner.scratch / "edited.bc"
    edit_first_kernel(source, plain, "")
    edit_first_kernel(source, edited, EDIT)
    flags = f"{LINK_FLAGS} {case.flags} -o out".split()
    before: Command = [*flags, plain, *others]
    after: Command = [*flags, edited, *others]

    links = {
        name: Link(runner.once([lld, *before, f"--lto-partitions={partitions}"]))
        for name, partitions in [(PEER, DRIVERS_PARTITIONS), (UNSPLIT, 1)]
    }
    for state, arguments in [(COLD, before), (EDITED, after), (UNCHANGED, after)]:
        links[state] = link_with_kerf(runner, lld, arguments, state)
    return links


def race(runner: Runner, section: Section, case: Case, lld: Path) -> None:
    rounds = [run_round(runner, case, lld) for _ in range(min(runner.repeats, MOST_ROUNDS))]
    links = {key: fastest(each[key] for each in rounds) for key in rounds[0]}
    add_row(section, case.module, PEER, links[PEER].usage)
    add_row(section, "", UNSPLIT, links[UNSPLIT].usage)
    for state, wanted in case.speedups.items():
        usage, stats = links[state].usage, links[state].stats
        pieces = len(stats["units"])
        compiled = f" ({stats['misses']} of {pieces} pieces compiled)" if pieces else ""
        add_row(section, "", f"kerf, {state}{compiled}", usage)
        label = f"{case.module}, portable, {state}: speed over lld's at 8 partitions"
        speedup = links[PEER].usage.wall_seconds / usage.wall_seconds
        section.targets.append(Target(label, speedup, "at least", wanted))


def grow_text(runner: Runner, section: Section) -> None:
    clang = runner.scratch / "clang"
    clang.write_text(COPYING_CLANG)
    clang.chmod(0o755)
    sizes = [TEXT_KERNELS // 10, TEXT_KERNELS]
    texts = [assemble(many_kernels(n), runner.scratch / f"text-{n}.bc") for n in sizes]
    split: Command = ["kerf", "split", "--toolchain", clang, "--parts=16", "-S", "-o", "out"]
    small, large = runner.compare(*([*split, text.with_suffix(".ll")] for text in texts))
    add_row(section, f"{sizes[0]:,} kernels, as text", "`kerf split`", small)
    add_row(section, f"{sizes[1]:,} kernels, as text", "`kerf split`", large)
    label = f"{sizes[1]:,} kernels as text over a tenth of them: CPU time"
    ratio = large.cpu_seconds / small.cpu_seconds
    section.targets.append(Target(label, ratio, "at most", NEAR_LINEAR))


def other_toolchain(runner: Runner) -> Section:
    columns = ["Module", "Tool", "Wall", "CPU", "Peak memory"]
    section = Section("Device link with another LLVM", METHOD, columns)
    for case in CASES:
        race(runner, section, case, toolchain(TOOLCHAIN) / "ld.lld")
    grow_text(runner, section)
    return section
