"""Benchmarks of the device link: the lld drop-in beside lld, and `kerf compile` beside llc."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .measure import Command, Runner, Usage
from .modules import assemble, corpus, edit_first_kernel, function, function_table
from .report import Section, Target, usage_cells
from .simulate import LLC, Stats, kerf_seconds, lld_seconds

# Those of bench/corpus/gpu/build.sh.
LINK_FLAGS = (
    "-m elf64_amdgpu --no-undefined -shared -plugin-opt=mcpu=gfx90a -plugin-opt=O3 --lto-CGO3"
)
PARTITIONS = (1, 2, 8)
EDIT = '  call void asm sideeffect "s_nop 1", ""()\n'
COLD, EDITED, UNCHANGED = "cold", "one kernel edited", "unchanged"
GROUPS_COLD, GROUPS_EDITED = f"by groups, {COLD}", f"by groups, {EDITED}"
SECOND = "by groups, a second program"
LLD_SECOND = "lld, the second program"
SIMULATED_WORKERS = (16, 64)
TABLE_FUNCTIONS = 300
METHOD = (
    "The drop-in beside `ld.lld`, on the bitcode that the driver would give them. The edit adds an "
    "instruction to one kernel. By groups is `KERF_OPTIMIZE=groups`. The second program links the "
    "same files and a kernel of its own, and lld links it at its best count of partitions. Each "
    "link is the fastest of four rounds on `hip-calls`, and of two on `hip-prim`; llc runs once. "
    "CPU time includes kerf's workers and its runs of lld; peak memory is the largest "
    "process's.\n\n"
    "Simulated rows are critical paths, not runs. kerf's is its measured serial phases, plus its "
    "measured unit times scheduled on that many workers, callees first. lld's is the measured time "
    "of its optimizer, plus that of `llc` on the largest part that its splitter makes at that "
    "count; the time to split and to link is left out."
)


@dataclass(frozen=True)
class Case:
    module: str
    flags: str
    rounds: int
    speedups: dict[str, float]
    """Wanted over lld at its best."""


CASES = [
    Case(
        "hip-calls",
        "",
        4,
        {COLD: 1.3, EDITED: 3, UNCHANGED: 30, GROUPS_COLD: 1.2, GROUPS_EDITED: 3, SECOND: 8},
    ),
    Case(
        "hip-prim",
        "-plugin-opt=-amdgpu-internalize-symbols",
        2,
        {COLD: 0.95, EDITED: 2, UNCHANGED: 30, GROUPS_COLD: 1.1, GROUPS_EDITED: 10, SECOND: 8},
    ),
]


@dataclass(frozen=True)
class Link:
    usage: Usage
    stats: Stats = field(default_factory=dict)


def fastest(links: Iterable[Link]) -> Link:
    return min(links, key=lambda link: link.usage.wall_seconds)


def add_row(section: Section, module: str, what: str, usage: Usage) -> None:
    section.rows.append([module, what, *usage_cells(usage)[:3]])


def link_with_lld(runner: Runner, arguments: Command, partitions: int) -> Link:
    return Link(runner.once(["ld.lld", *arguments, f"--lto-partitions={partitions}"]))


def link_with_kerf(runner: Runner, arguments: Command, state: str) -> Link:
    tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
    cache, report = runner.scratch / "cache", runner.scratch / "stats.json"
    report.unlink(missing_ok=True)
    if state in (COLD, GROUPS_COLD):
        shutil.rmtree(cache, ignore_errors=True)
    mode = "whole" if state in (COLD, EDITED, UNCHANGED) else "groups"
    settings = ["KERF_NO_CACHE=0", f"KERF_CACHE_DIR={cache}", f"KERF_STATS={report}"]
    usage = runner.once(["env", *settings, f"KERF_OPTIMIZE={mode}", tools / "ld.lld", *arguments])
    stats: Stats = json.loads(report.read_text()) if report.exists() else {}
    if stats.get("cache") != (outcome := "hit" if state == UNCHANGED else "miss"):
        sys.exit(f"bench: kerf did not serve the link as a {outcome}")
    return Link(usage, stats)


def run_round(runner: Runner, case: Case, module: Path) -> dict[int | str, Link]:
    """lld's links by their partitions, and kerf's by their state."""
    source, *others = sorted(module.with_suffix(".inputs").glob("*.bc"))
    plain, edited = runner.scratch / "plain.bc", runner.scratch / "edited.bc"
    # Both go through text, so that the edit is the only difference.
    edit_first_kernel(source, plain, "")
    edit_first_kernel(source, edited, EDIT)
    own = assemble([function("kernelOfItsOwn")], runner.scratch / "own.bc")
    flags = f"{LINK_FLAGS} {case.flags} -o out".split()
    before: Command = [*flags, plain, *others]
    after: Command = [*flags, edited, *others]
    second: Command = [own, *before]

    links: dict[int | str, Link] = {n: link_with_lld(runner, before, n) for n in PARTITIONS}
    best = min(PARTITIONS, key=lambda count: links[count].usage.wall_seconds)
    links[LLD_SECOND] = link_with_lld(runner, second, best)
    for state, arguments in [
        (COLD, before),
        (EDITED, after),
        (UNCHANGED, after),
        (GROUPS_COLD, before),
        (GROUPS_EDITED, after),
        (SECOND, second),
    ]:
        links[state] = link_with_kerf(runner, arguments, state)
    return links


def race(runner: Runner, section: Section, case: Case, module: Path) -> None:
    rounds = [run_round(runner, case, module) for _ in range(case.rounds)]
    links = {key: fastest(each[key] for each in rounds) for key in rounds[0]}
    for count in PARTITIONS:
        what = f"lld, `--lto-partitions={count}`"
        add_row(section, case.module * (count == 1), what, links[count].usage)
    add_row(section, "", LLD_SECOND, links[LLD_SECOND].usage)
    best = fastest(links[count] for count in PARTITIONS)

    for state, wanted in case.speedups.items():
        usage, stats = links[state].usage, links[state].stats
        units = len(stats["units"])
        compiled = f" ({stats['misses']} of {units} units compiled)" if units else ""
        add_row(section, "", f"kerf, {state}{compiled}", usage)
        peer = links[LLD_SECOND] if state == SECOND else best
        label = f"{case.module}, {state}: speed over lld's best"
        speedup = peer.usage.wall_seconds / usage.wall_seconds
        section.targets.append(Target(label, speedup, "at least", wanted))
    label = f"{case.module}, cold: CPU time over unsplit lld's"
    cpu = links[COLD].usage.cpu_seconds / links[1].usage.cpu_seconds
    section.targets.append(Target(label, cpu, "at most", 1.25))

    for workers in SIMULATED_WORKERS:
        for tool, seconds in [
            ("lld", lld_seconds(runner, module, links[COLD].stats, workers)),
            ("kerf", kerf_seconds(links[COLD].stats, workers)),
        ]:
            what = f"{tool}, {workers} workers (simulated)"
            section.rows.append(["", what, f"{seconds:.2f} s", "", ""])


def race_llc(runner: Runner, section: Section, count: int) -> None:
    module = assemble(function_table(count), runner.scratch / "table.bc")
    name = f"one kernel, {count} functions in a table"
    theirs = runner.once([*LLC, module])
    flags = ["--mcpu", "gfx90a", "-O3", "--no-cache", "-o", "out"]
    ours = runner.once(["kerf", "compile", module, *flags])
    add_row(section, name, "llc", theirs)
    add_row(section, "", "`kerf compile`, cold", ours)
    speedup = theirs.wall_seconds / ours.wall_seconds
    section.targets.append(Target(f"{name}: speed over llc's", speedup, "at least", 1.5))


def device_link(runner: Runner) -> Section:
    section = Section("Device link", METHOD, ["Module", "Tool", "Wall", "CPU", "Peak memory"])
    for case in CASES:
        race(runner, section, case, corpus(case.module))
    race_llc(runner, section, TABLE_FUNCTIONS)
    return section
