"""Benchmarks of `kerf COMPILER`: ordinary HIP compiles, and a whole build."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import Command, Runner, Usage
from .modules import toolchain
from .report import Section, Target

TOOLCHAIN = "conda-19"
ROOT = Path(__file__).resolve().parent.parent
MOST_ROUNDS = 2
SMALL_FILES = 16
PASSED_ON = 200
COLD, EDITED, HEADER = "cold", "one kernel edited", "a header edit that changes no kernel"
METHOD = (
    "conda-forge's clang 19 at `-O3` for gfx90a, with no variable set but the cache's folder. Each "
    "is the fastest of two rounds, or of five for `stencils.hip`. The limit is the speed-up if "
    "the device optimizer and back end took no time: it leaves the two front ends, side by side, "
    "and the host's own code generation. A cold cache knows the toolchain's fingerprint, as it "
    "does after any one compile.\n\n"
    f"The project has {SMALL_FILES} files that include HIP's headers and have two small kernels "
    "each. CMake's Ninja generator builds it with `-j2`."
)
SMALL_FILE = """#include <hip/hip_runtime.h>
__global__ void scale{0}(float *p, float by) {{ p[threadIdx.x] *= by + {0}; }}
__global__ void shift{0}(float *p, int n) {{ for (int i = 0; i < n; ++i) p[i] += {0}; }}
void run{0}(float *p) {{ scale{0}<<<1, 64>>>(p, 2), shift{0}<<<1, 1>>>(p, 64); }}
"""
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(small CXX)
file(GLOB sources *.cpp)
add_library(small STATIC ${sources})
target_compile_options(small PRIVATE ${HIP_FLAGS})
"""


@dataclass(frozen=True)
class Case:
    title: str
    source: Path
    flags: list[str]
    # Each edit names a file, some text of it, and what replaces that text.
    edits: dict[str, tuple[str, str, str]]
    speedups: dict[str, float]
    most_cpu: float | None = None
    most_rounds: int = MOST_ROUNDS


# The unit's one kernel that squares floats is the only user of this functor.
CASES = [
    Case(
        "`prim.hip`, unit 1",
        ROOT / "bench/corpus/gpu/prim.hip",
        ["-DUNIT=1", "-w"],
        {
            EDITED: ("prim.hip", "return x * x;", "return x * x + 1;"),
            HEADER: ("compat.h", "#pragma once", "#pragma once\nint declaredLater(int);"),
        },
        {COLD: 1.3, EDITED: 2.5, HEADER: 2.5},
        most_cpu=1.15,
    ),
    Case(
        "`stencils.hip`",
        ROOT / "examples/demo/stencils.hip",
        ["-nogpuinc", "-nogpulib"],
        {EDITED: ("stencils.hip", "2.5f", "3.5f")},
        {COLD: 1.6, EDITED: 5},
        most_rounds=5,
    ),
]


def hip_flags() -> list[str]:
    flags = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O3 -xhip --rocm-path=/usr"
    libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
    return [*flags.split(), "--offload-arch=gfx90a", libraries]


def make_cold(runner: Runner, clang: Path) -> Command:
    """Empties the cache but for the toolchain's fingerprint. Returns the words that select it."""
    cache, empty = runner.scratch / "cache", runner.scratch / "empty.hip"
    shutil.rmtree(cache, ignore_errors=True)
    empty.touch()
    settings = ["env", "KERF_NO_CACHE=0", f"KERF_CACHE_DIR={cache}"]
    runner.run([*settings, "kerf", clang, *hip_flags(), "-nogpuinc", "-c", empty])
    return settings


def fixed_seconds(stats: dict[str, Any]) -> float:
    phases = {phase["name"]: float(phase["seconds"]) for phase in stats["phases"]}
    return max(phases["front end"], phases.get("host front end", 0)) + phases["host"]


def run_round(runner: Runner, case: Case, clang: Path) -> dict[str, tuple[Usage, dict[str, Any]]]:
    folder, report = runner.scratch / "source", runner.scratch / "stats.json"
    shutil.copytree(case.source.parent, folder, dirs_exist_ok=True)
    command: Command = [clang, *hip_flags(), *case.flags, "-c", folder / case.source.name]
    results: dict[str, tuple[Usage, dict[str, Any]]] = {"": (runner.once(command), {})}
    settings = [*make_cold(runner, clang), f"KERF_STATS={report}"]
    for state in case.speedups:
        if state in case.edits:
            name, old, new = case.edits[state]
            (folder / name).write_text((folder / name).read_text().replace(old, new))
        usage = runner.once([*settings, "kerf", *command])
        stats = json.loads(report.read_text())
        if "reason" in stats["command"] or (stats["misses"] == 0) != (state == HEADER):
            sys.exit(f"bench: kerf did not serve {case.title} as expected when {state}")
        results[state] = usage, stats
    return results


def add_row(section: Section, title: str, what: str, usage: Usage, *ratios: float) -> None:
    times = [f"{usage.wall_seconds:.2f} s", f"{usage.cpu_seconds:.2f} s"]
    cells = [f"{ratio:.2f}x" for ratio in ratios]
    section.rows.append([title, what, *times, *cells, *[""] * (2 - len(cells))])


def race(runner: Runner, section: Section, case: Case, clang: Path) -> None:
    rounds = [run_round(runner, case, clang) for _ in range(min(runner.repeats, case.most_rounds))]
    best = {
        key: min((r[key] for r in rounds), key=lambda x: x[0].wall_seconds) for key in rounds[0]
    }
    alone = best[""][0]
    add_row(section, case.title, "clang", alone)
    for state, wanted in case.speedups.items():
        usage, stats = best[state]
        speedup = alone.wall_seconds / usage.wall_seconds
        what = f"kerf, {state} ({stats['misses']} of {len(stats['units'])} pieces compiled)"
        add_row(section, "", what, usage, speedup, alone.wall_seconds / fixed_seconds(stats))
        section.targets.append(Target(f"{case.title}, {state}: speed", speedup, "at least", wanted))
    if case.most_cpu:
        cost = best[COLD][0].cpu_seconds / alone.cpu_seconds
        section.targets.append(Target(f"{case.title}, cold: CPU", cost, "at most", case.most_cpu))


def build_project(runner: Runner, section: Section, clang: Path) -> None:
    source = runner.scratch / "project"
    source.mkdir()
    (source / "CMakeLists.txt").write_text(PROJECT)
    for number in range(SMALL_FILES):
        (source / f"file{number}.cpp").write_text(SMALL_FILE.format(number))

    def build(launcher: str) -> Usage:
        folder = runner.scratch / "project-build"
        shutil.rmtree(folder, ignore_errors=True)
        options = [f"-DCMAKE_CXX_COMPILER={clang}", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}"]
        options += [f"-DHIP_FLAGS={';'.join(hip_flags())}"]
        runner.run(["cmake", "-G", "Ninja", "-S", source, "-B", folder, *options])
        return runner.once([*make_cold(runner, clang), "ninja", "-C", folder, "-j2"])

    rounds = [(build(""), build("kerf")) for _ in range(min(runner.repeats, MOST_ROUNDS))]
    alone, served = (min(side, key=lambda u: u.wall_seconds) for side in zip(*rounds, strict=True))
    speedup = alone.wall_seconds / served.wall_seconds
    add_row(section, "A project of small files", "clang", alone)
    add_row(section, "", f"kerf, {COLD}", served, speedup)
    section.targets.append(
        Target("A project of small files, cold: speed", speedup, "at least", 0.95)
    )


def pass_on(runner: Runner, section: Section) -> None:
    loop = ["sh", "-c", f'for _ in $(seq {PASSED_ON}); do "$@" -c a.c; done', "sh"]
    alone, served = runner.compare([*loop, "/bin/true"], [*loop, "kerf", "/bin/true"])
    added = (served.wall_seconds - alone.wall_seconds) / PASSED_ON
    section.rows.append(
        ["A command that is passed on", "kerf adds", f"{added * 1e3:.1f} ms", "", "", ""]
    )
    label = "A command that is passed on: time added, over 5 ms"
    section.targets.append(Target(label, added / 0.005, "at most", 1))


def before_the_compiler(runner: Runner) -> Section:
    section = Section("Compiles", METHOD, ["Source", "Tool", "Wall", "CPU", "Speed-up", "Limit"])
    clang = toolchain(TOOLCHAIN) / "clang++"
    for case in CASES:
        race(runner, section, case, clang)
    build_project(runner, section, clang)
    pass_on(runner, section)
    return section
