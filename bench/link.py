"""Benchmarks of the device link: the lld drop-in beside lld, and `kerf compile` beside llc."""

import heapq
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .measure import Command, Runner, Usage
from .modules import assemble, corpus
from .report import Section, Target, usage_cells

# Those of bench/corpus/gpu/build.sh.
LINK_FLAGS = (
    "-m elf64_amdgpu --no-undefined -shared -plugin-opt=mcpu=gfx90a -plugin-opt=O3 --lto-CGO3"
)
LLC = ["llc", "-O3", "-mcpu=gfx90a", "-relocation-model=pic", "-filetype=obj", "-o", "out.o"]
PARTITIONS = (1, 2, 8)
ROUNDS = 2
COLD, EDITED, UNCHANGED = "cold", "one kernel edited", "unchanged"
SIMULATED_WORKERS = (16, 64)
TABLE_FUNCTIONS = 300
TABLE_STEPS = 80
METHOD = (
    "The drop-in beside `ld.lld`, on the bitcode that the driver would give them. The edit adds an "
    "instruction to one kernel. Each link is the faster of two rounds; llc runs once. CPU time "
    "includes kerf's workers and its runs of lld; peak memory is the largest process's.\n\n"
    "Simulated rows are critical paths, not runs. kerf's is its measured serial phases, plus its "
    "measured unit times scheduled on that many workers, callees first. lld's is the measured time "
    "of its optimizer, plus that of `llc` on the largest part that its splitter makes at that "
    "count; the time to split and to link is left out."
)

Stats = dict[str, Any]


@dataclass(frozen=True)
class Case:
    module: str
    flags: str
    speedups: tuple[float, float, float]
    """Wanted over lld at its best: cold, after an edit, and unchanged."""


CASES = [
    Case("hip-calls", "", (1.3, 3, 30)),
    Case("hip-prim", "-plugin-opt=-amdgpu-internalize-symbols", (0.95, 2, 30)),
]


def once(runner: Runner, command: Command) -> Usage:
    return replace(runner, repeats=1).compare(command)[0]


def add_row(section: Section, module: str, what: str, usage: Usage) -> None:
    section.rows.append([module, what, *usage_cells(usage)[:3]])


def write_input(source: Path, output: Path, statement: str = "") -> None:
    """Copies bitcode through text, with `statement` added to its first kernel."""
    text = output.with_suffix(".ll")
    with (
        subprocess.Popen(["llvm-dis", source, "-o", "-"], stdout=subprocess.PIPE) as reader,
        text.open("wb") as file,
    ):
        assert reader.stdout
        in_kernel = False
        for line in reader.stdout:
            in_kernel |= line.startswith(b"define") and b" amdgpu_kernel " in line
            if in_kernel and line.startswith(b"  ret void"):
                file.write(statement.encode())
                statement = ""
            file.write(line)
    subprocess.run(["llvm-as", text, "-o", output], check=True)


def kernels_of(code_object: Path) -> set[str]:
    symbols = subprocess.check_output(["llvm-nm", "-j", code_object], text=True)
    return set(re.findall(r"^(.*)\.kd$", symbols, re.M))


def dependencies(units: Sequence[Stats], kernels: set[str]) -> list[set[int]]:
    """What each unit waits for. All of that has a lower number."""
    needs = []
    callables: set[int] = set()
    for number, unit in enumerate(units):
        needs.append(set(unit["needs"]) | (callables if unit["waitsForAllFunctions"] else set()))
        if unit["functions"] > (unit["name"] in kernels):
            callables.add(number)
    return needs


def schedule(units: Sequence[Stats], needs: Sequence[set[int]], workers: int) -> float:
    """When the last unit ends. As in kerf, the longest chain of instructions goes first."""
    followers: list[list[int]] = [[] for _ in units]
    chain = [0] * len(units)
    for unit in reversed(range(len(units))):
        longest = max((chain[follower] for follower in followers[unit]), default=0)
        chain[unit] = units[unit]["instructions"] + 1 + longest
        for needed in needs[unit]:
            followers[needed].append(unit)

    waiting = [len(needed) for needed in needs]
    ready = sorted((-chain[unit], unit) for unit, count in enumerate(waiting) if not count)
    running: list[tuple[float, int]] = []
    now = 0.0
    while ready or running:
        while ready and len(running) < workers:
            _, unit = heapq.heappop(ready)
            heapq.heappush(running, (now + units[unit]["seconds"], unit))
        now, unit = heapq.heappop(running)
        for follower in followers[unit]:
            waiting[follower] -= 1
            if not waiting[follower]:
                heapq.heappush(ready, (-chain[follower], follower))
    return now


def phase_seconds(stats: Stats, name: str) -> float:
    return float(sum(phase["seconds"] for phase in stats["phases"] if phase["name"] == name))


def largest_partition_seconds(runner: Runner, module: Path, count: int) -> float:
    runner.run(["llvm-split", "-mtriple=amdgcn-amd-amdhsa", f"-j{count}", module, "-o", "part-"])
    largest = max(runner.output.iterdir(), key=lambda part: part.stat().st_size)
    return once(runner, [*LLC, largest.replace(runner.scratch / "largest.bc")]).wall_seconds


def simulate(
    runner: Runner, section: Section, module: Path, stats: Stats, kernels: set[str]
) -> None:
    serial = stats["seconds"] - phase_seconds(stats, "compile")
    needs = dependencies(stats["units"], kernels)
    for workers in SIMULATED_WORKERS:
        ours = serial + schedule(stats["units"], needs, workers)
        theirs = phase_seconds(stats, "optimize")
        theirs += largest_partition_seconds(runner, module, workers)
        for tool, seconds in [("lld", theirs), ("kerf", ours)]:
            what = f"{tool}, {workers} workers (simulated)"
            section.rows.append(["", what, f"{seconds:.2f} s", "", ""])


@dataclass(frozen=True)
class Link:
    usage: Usage
    stats: Stats


def fastest(links: Iterable[Link]) -> Link:
    return min(links, key=lambda link: link.usage.wall_seconds)


def link_through_kerf(runner: Runner, arguments: Command, outcome: str) -> Link:
    tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
    cache, report = runner.scratch / "cache", runner.scratch / "stats.json"
    report.unlink(missing_ok=True)
    settings = ["KERF_NO_CACHE=0", f"KERF_CACHE_DIR={cache}", f"KERF_STATS={report}"]
    usage = once(runner, ["env", *settings, tools / "ld.lld", *arguments])
    stats: Stats = json.loads(report.read_text()) if report.exists() else {}
    if stats.get("cache") != outcome:
        sys.exit(f"bench: kerf did not serve the link as a {outcome}")
    return Link(usage, stats)


def run_round(runner: Runner, case: Case, module: Path) -> dict[int | str, Link]:
    """lld's links by their partitions, and kerf's by their state."""
    original, *others = sorted(module.with_suffix(".inputs").glob("*.bc"))
    edited = runner.scratch / "edited.bc"
    # Before the edit too, so that the edit is the only difference.
    write_input(original, edited)
    arguments: Command = [*f"{LINK_FLAGS} {case.flags}".split(), edited, *others, "-o", "out"]
    links: dict[int | str, Link] = {}
    for count in reversed(PARTITIONS):
        links[count] = Link(once(runner, ["ld.lld", *arguments, f"--lto-partitions={count}"]), {})
    shutil.rmtree(runner.scratch / "cache", ignore_errors=True)
    links[COLD] = link_through_kerf(runner, arguments, "miss")
    write_input(original, edited, '  call void asm sideeffect "s_nop 1", ""()\n')
    links[EDITED] = link_through_kerf(runner, arguments, "miss")
    links[UNCHANGED] = link_through_kerf(runner, arguments, "hit")
    return links


def race(runner: Runner, section: Section, case: Case, module: Path) -> None:
    rounds = [run_round(runner, case, module) for _ in range(ROUNDS)]
    links = {key: fastest(each[key] for each in rounds) for key in rounds[0]}
    for count in PARTITIONS:
        what = f"lld, `--lto-partitions={count}`"
        add_row(section, case.module * (count == 1), what, links[count].usage)
    best = fastest(links[count] for count in PARTITIONS).usage

    for state, wanted in zip((COLD, EDITED, UNCHANGED), case.speedups, strict=True):
        usage, stats = links[state].usage, links[state].stats
        units = len(stats["units"])
        compiled = f" ({stats['misses']} of {units} units compiled)" if units else ""
        add_row(section, "", f"kerf, {state}{compiled}", usage)
        label = f"{case.module}, {state}: speed over lld's best"
        speedup = best.wall_seconds / usage.wall_seconds
        section.targets.append(Target(label, speedup, "at least", wanted))
    label = f"{case.module}, cold: CPU time over unsplit lld's"
    cpu = links[COLD].usage.cpu_seconds / links[1].usage.cpu_seconds
    section.targets.append(Target(label, cpu, "at most", 1.25))
    simulate(runner, section, module, links[COLD].stats, kernels_of(runner.output / "out"))


def function_table(count: int) -> Iterator[str]:
    """One kernel calls any of `count` large functions, no two alike, through a table."""
    for number in range(count):
        yield f"define internal i32 @f{number}(ptr addrspace(1) %p, i32 %x0) {{\n"
        for i in range(TABLE_STEPS):
            yield (
                f"  %at{i} = getelementptr i32, ptr addrspace(1) %p, i32 %x{i}\n"
                f"  %v{i} = load i32, ptr addrspace(1) %at{i}\n"
                f"  %w{i} = mul i32 %v{i}, {2 * (number + i) + 101}\n"
                f"  %x{i + 1} = xor i32 %w{i}, %x{i}\n"
            )
        yield f"  ret i32 %x{TABLE_STEPS}\n}}\n"
    entries = ", ".join(f"ptr @f{number}" for number in range(count))
    yield (
        f"@table = internal addrspace(4) constant [{count} x ptr] [{entries}]\n"
        "define amdgpu_kernel void @kernel(ptr addrspace(1) %p, i32 %i) {\n"
        "  %entry = getelementptr ptr, ptr addrspace(4) @table, i32 %i\n"
        "  %f = load ptr, ptr addrspace(4) %entry\n"
        "  %x = call i32 %f(ptr addrspace(1) %p, i32 %i)\n"
        "  store i32 %x, ptr addrspace(1) %p\n  ret void\n}\n"
    )


def race_llc(runner: Runner, section: Section, count: int) -> None:
    module = assemble(function_table(count), runner.scratch / "table.bc")
    name = f"one kernel, {count} functions in a table"
    theirs = once(runner, [*LLC, module])
    flags = ["--mcpu", "gfx90a", "-O3", "--no-cache", "-o", "out"]
    ours = once(runner, ["kerf", "compile", module, *flags])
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
