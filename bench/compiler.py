"""Benchmarks of `kerf COMPILER`: files whose time goes to the device back end."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from .measure import Command, Runner, Usage
from .modules import toolchain
from .report import Section, Target, usage_cells

TOOLCHAIN = "conda-19"
ROOT = Path(__file__).resolve().parent.parent
MOST_ROUNDS = 2
PASSED_ON = 200
COLD, EDITED = "cold", "one kernel edited"
METHOD = (
    "conda-forge's clang 19 at `-O3` for gfx90a, with no variable set but the cache's folder. Each "
    "is the fastest of two rounds, or of five for `stencils.hip`. A cold cache is empty."
)


@dataclass(frozen=True)
class Case:
    title: str
    source: Path
    flags: list[str]
    # The edit is some text of the source, and what replaces it.
    edit: tuple[str, str]
    speedups: dict[str, float]
    most_rounds: int = MOST_ROUNDS


# The unit's one kernel that squares floats is the only user of the edited functor.
PRIM = Case(
    "`prim.hip`, unit 1",
    ROOT / "bench/corpus/gpu/prim.hip",
    ["-DUNIT=1", "-w"],
    ("return x * x;", "return x * x + 1;"),
    {COLD: 1.3, EDITED: 2.5},
)
STENCILS = Case(
    "`stencils.hip`",
    ROOT / "bench/corpus/stencils.hip",
    ["-nogpuinc", "-nogpulib"],
    ("2.5f", "3.5f"),
    {COLD: 1.6, EDITED: 5},
    most_rounds=5,
)


@dataclass(frozen=True)
class Served:
    usage: Usage
    compiled: int
    buckets: int


def hip_compiler() -> Command:
    flags = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O3 -xhip --rocm-path=/usr"
    libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
    return [toolchain(TOOLCHAIN) / "clang++", *flags.split(), "--offload-arch=gfx90a", libraries]


def serve(runner: Runner, command: Command) -> Served:
    """Runs the command through kerf, which must compile at least one bucket."""
    report = runner.scratch / "stats.json"
    usage = runner.once([*runner.with_cache, f"KERF_STATS={report}", "kerf", *command])
    stats = json.loads(report.read_text())
    if "reason" in stats["command"] or not stats["misses"]:
        sys.exit(f"bench: kerf compiled no bucket of {command[-1]}")
    return Served(usage, stats["misses"], len(stats["units"]))


def run_round(runner: Runner, case: Case) -> tuple[Usage, dict[str, Served]]:
    source = runner.scratch / "source" / case.source.name
    shutil.copytree(case.source.parent, source.parent, dirs_exist_ok=True)
    command = [*hip_compiler(), *case.flags, "-c", source]
    runner.empty_cache()
    alone, cold = runner.once(command), serve(runner, command)
    source.write_text(source.read_text().replace(*case.edit))
    return alone, {COLD: cold, EDITED: serve(runner, command)}


def race(runner: Runner, section: Section, case: Case) -> None:
    rounds = [run_round(runner, case) for _ in range(min(runner.repeats, case.most_rounds))]
    alone = min((usage for usage, _ in rounds), key=lambda usage: usage.wall_seconds)
    section.rows.append([case.title, "clang", *usage_cells(alone)[:2], ""])
    for state, wanted in case.speedups.items():
        best = min((served[state] for _, served in rounds), key=lambda s: s.usage.wall_seconds)
        speedup = alone.wall_seconds / best.usage.wall_seconds
        what = f"kerf, {state} ({best.compiled} of {best.buckets} buckets compiled)"
        section.rows.append(["", what, *usage_cells(best.usage)[:2], f"{speedup:.2f}x"])
        section.targets.append(Target(f"{case.title}, {state}: speed", speedup, "at least", wanted))


def pass_on(runner: Runner, section: Section) -> None:
    loop = ["sh", "-c", f'for _ in $(seq {PASSED_ON}); do "$@" -c a.c; done', "sh"]
    alone, served = runner.compare([*loop, "/bin/true"], [*loop, "kerf", "/bin/true"])
    added = (served.wall_seconds - alone.wall_seconds) / PASSED_ON
    section.rows.append(
        ["A command that is passed on", "kerf adds", f"{added * 1e3:.1f} ms", "", ""]
    )
    label = "A command that is passed on: time added, over 5 ms"
    section.targets.append(Target(label, added / 0.005, "at most", 1))


def before_the_compiler(runner: Runner) -> Section:
    section = Section("Compiles", METHOD, ["Source", "Tool", "Wall", "CPU", "Speed-up"])
    for case in PRIM, STENCILS:
        race(runner, section, case)
    pass_on(runner, section)
    return section
