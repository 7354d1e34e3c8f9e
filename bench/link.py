"""Benchmarks of the device link: the lld drop-in beside lld, and `kerf compile` beside llc."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .measure import Command, Runner, Usage
from .modules import assemble, corpus, edit_first_kernel, function, function_table
from .report import Section, Target, usage_cells
from .simulate import LLC, Stats, kerf_seconds, largest_partition_seconds

# Those of bench/corpus/gpu/build.sh.
LINK_FLAGS = (
    "-m elf64_amdgpu --no-undefined -shared -plugin-opt=mcpu=gfx90a -plugin-opt=O3 --lto-CGO3"
)
INTERNALIZE = "-plugin-opt=-amdgpu-internalize-symbols"
PARTITIONS = (1, 2, 8)
EDIT = '  call void asm sideeffect "s_nop 1", ""()\n'
COLD, EDITED, UNCHANGED = "cold", "one kernel edited", "unchanged"
PATH, LEFT_TO_LLD = "critical path", "left to lld"
SECOND, LLD_SECOND = "a second program", "lld, the second program"
# These map the edits of bench/corpus/app/build.sh to their archives.
SOURCE_EDITS = {"a line changed": "line", "a new kernel": "kernel", "a lambda put first": "lambda"}
SIMULATED_WORKERS = (16, 64)
TABLE_FUNCTIONS = 300
METHOD = (
    "The drop-in, with no variable set, beside `ld.lld`, on the bitcode that the driver would give "
    "them. `hip-app` is edited in its source, and its second program links the same library. In "
    "the other modules the edit adds an instruction to one kernel, and the second program has a "
    "kernel of its own. lld links the second program at its best count of partitions. Each link is "
    "the fastest of a few rounds; llc runs once. CPU time includes kerf's workers and its runs of "
    "lld; peak memory is the largest process's.\n\n"
    "Simulated rows are not runs. kerf's is its measured serial phases, plus its measured task "
    "times scheduled on that many workers, or, for the critical path, on as many as it can use. "
    "lld's is the measured time of its optimizer, plus that of `llc` on the largest part that its "
    "splitter makes at that count; the time to split and to link is left out."
)

Inputs = dict[str, Command]
"""The inputs of each link, in the order in which kerf's cache sees them."""


def edit_bitcode(runner: Runner, folder: Path) -> Inputs:
    source, *others = sorted(folder.glob("*.bc"))
    plain, edited = runner.scratch / "plain.bc", runner.scratch / "edited.bc"
    # Both go through text, so that the edit is the only difference.
    edit_first_kernel(source, plain, "")
    edit_first_kernel(source, edited, EDIT)
    own = assemble([function("kernelOfItsOwn")], runner.scratch / "own.bc")
    return {
        COLD: [plain, *others],
        EDITED: [edited, *others],
        UNCHANGED: [edited, *others],
        SECOND: [own, plain, *others],
    }


def edit_source(_: Runner, folder: Path) -> Inputs:
    def inputs(program: str, library: str) -> Command:
        return [folder / f"{program}.bc", "--whole-archive", folder / f"{library}.a"]

    edits = {state: inputs("blast", library) for state, library in SOURCE_EDITS.items()}
    return {COLD: inputs("blast", "mesh"), **edits, SECOND: inputs("shear", "mesh")}


@dataclass(frozen=True)
class Case:
    module: str
    flags: str
    rounds: int
    make_inputs: Callable[[Runner, Path], Inputs]
    speedups: dict[str, float]
    """Wanted over lld at its best."""


APP_EDITS = dict.fromkeys(SOURCE_EDITS, 10.0)
CASES = [
    Case("hip-app", INTERNALIZE, 5, edit_source, {COLD: 1.1, **APP_EDITS, SECOND: 8, PATH: 6}),
    Case("hip-app-g", INTERNALIZE, 5, edit_source, APP_EDITS),
    Case("hip-calls", "", 2, edit_bitcode, {COLD: 1.3, EDITED: 6, UNCHANGED: 30, PATH: 6}),
    Case(
        "hip-prim", INTERNALIZE, 2, edit_bitcode, {COLD: 1.2, EDITED: 15, UNCHANGED: 30, PATH: 10}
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
    if state in (COLD, LEFT_TO_LLD):
        # A user's cache knows the toolchain's fingerprint from the first link on.
        for entry in cache.glob("v1/llvmcache-*"):
            entry.unlink()
    settings = ["-uKERF_OPTIMIZE", "KERF_NO_CACHE=0", f"KERF_CACHE_DIR={cache}"]
    usage = runner.once(["env", *settings, f"KERF_STATS={report}", tools / "ld.lld", *arguments])
    stats: Stats = json.loads(report.read_text()) if report.exists() else {}
    outcome = "hit" if state == UNCHANGED else "miss"
    if state != LEFT_TO_LLD and stats.get("cache") != outcome:
        sys.exit(f"bench: kerf did not serve the link as a {outcome}")
    return Link(usage, stats)


def run_round(runner: Runner, commands: Inputs) -> dict[int | str, Link]:
    """lld's links by their partitions, and kerf's by their state."""
    links: dict[int | str, Link] = {n: link_with_lld(runner, commands[COLD], n) for n in PARTITIONS}
    best = min(PARTITIONS, key=lambda count: links[count].usage.wall_seconds)
    links[LLD_SECOND] = link_with_lld(runner, commands[SECOND], best)
    for state, arguments in commands.items():
        links[state] = link_with_kerf(runner, arguments, state)
    return links


def race(runner: Runner, section: Section, case: Case, module: Path) -> None:
    def aim(what: str, speedup: float) -> None:
        if wanted := case.speedups.get(what):
            label = f"{case.module}, {what}: speed over lld's best"
            section.targets.append(Target(label, speedup, "at least", wanted))

    def simulated(what: str, seconds: float) -> None:
        section.rows.append(["", f"{what} (simulated)", f"{seconds:.2f} s", "", ""])

    flags = f"{LINK_FLAGS} {case.flags} -o out".split()
    inputs = case.make_inputs(runner, module.with_suffix(".inputs"))
    commands: Inputs = {state: [*flags, *files] for state, files in inputs.items()}
    rounds = [run_round(runner, commands) for _ in range(case.rounds)]
    links = {key: fastest(each[key] for each in rounds) for key in rounds[0]}
    for count in PARTITIONS:
        what = f"lld, `--lto-partitions={count}`"
        add_row(section, case.module * (count == 1), what, links[count].usage)
    add_row(section, "", LLD_SECOND, links[LLD_SECOND].usage)
    best = fastest(links[count] for count in PARTITIONS)

    for state in commands:
        usage, stats = links[state].usage, links[state].stats
        units = len(stats["units"])
        compiled = f" ({stats['misses']} of {units} tasks run)" if units else ""
        add_row(section, "", f"kerf, {state}{compiled}", usage)
        peer = links[LLD_SECOND] if state == SECOND else best
        aim(state, peer.usage.wall_seconds / usage.wall_seconds)
    label = f"{case.module}, cold: CPU time over unsplit lld's"
    cpu = links[COLD].usage.cpu_seconds / links[1].usage.cpu_seconds
    section.targets.append(Target(label, cpu, "at most", 1.2))

    cold = links[COLD].stats
    optimizer = runner.once(["ld.lld", *commands[COLD], "--lto-emit-llvm"]).wall_seconds
    for workers in SIMULATED_WORKERS:
        part = largest_partition_seconds(runner, module, workers)
        simulated(f"lld, {workers} workers", optimizer + part)
        simulated(f"kerf, {workers} workers", kerf_seconds(cold, workers))
    path = kerf_seconds(cold, len(cold["units"]))
    simulated("kerf's critical path", path)
    aim(PATH, best.usage.wall_seconds / path)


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
