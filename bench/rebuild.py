"""The benchmark of everyday builds, whose time goes to headers and host code."""

import re
import shutil
import sys
from pathlib import Path
from statistics import median

from .builds import JOBS, Edit, Pair, Project
from .compiler import PRIM, ROOT, STENCILS, hip_compiler, serve
from .measure import Runner, medians
from .report import Section, Target, usage_cells

FILES = 12
MOST_CPU = 1.1
# This is the share in ggml's norm.cu. That in AMReX_TagBox.cpp is 0.62.
MOST_FRONT_END_SHARE = 0.83
KERNEL_EDITS = Edit("stage1.hip", [f"0.{375 + 10 * step}f" for step in range(8)])
HEADER_EDITS = Edit("filters.h", [f"0.{625 + 10 * step}f" for step in range(9)])
COLUMNS = ["Work", "clang", "Its CPU", "kerf", "Its CPU", "Speed-up", "Floor", "Goal"]
METHOD = (
    "conda-forge's clang 19 at `-O3` for gfx90a, with HIP's headers. The project is the demo's, "
    "with {files} sources; the front ends take {share:.0%} of the plain compile of one. The small "
    "files have two tiny kernels each. The two commands take turns, for a median of seven edits "
    "or of three other runs. A cold build starts from an empty cache and with no paused process. "
    "Each row of edits follows a cold build of the project; "
    "the header's first edit, which is not among them, took {first:.2f} s. CPU time "
    "includes paused processes and their forks. For a file's cold CPU, the two commands share one "
    "core, and the cache knows only the toolchain."
)
SMALL_FILE = """#include <hip/hip_runtime.h>
__global__ void scale{0}(float *p, float by) {{ p[threadIdx.x] *= by + {0}; }}
__global__ void shift{0}(float *p, int n) {{ for (int i = 0; i < n; ++i) p[i] += {0}; }}
void run{0}(float *p) {{ scale{0}<<<1, 64>>>(p, 2), shift{0}<<<1, 1>>>(p, 64); }}
"""


def pipeline(runner: Runner, files: int) -> Project:
    """The demo's project, with the copies of its stage that its CMakeLists.txt would make."""
    folder = runner.scratch / "pipeline"
    shutil.copytree(ROOT / "examples/demo/project", folder, dirs_exist_ok=True)
    numbers = range(1, files + 1)
    for original in folder / "stage0.h", folder / "stage0.hip":
        for number in numbers:
            text = re.sub("(stage|number = )0", rf"\g<1>{number}", original.read_text())
            original.with_stem(f"stage{number}").write_text(text)
    return Project(runner, folder, hip_compiler(), [f"stage{number}.hip" for number in numbers])


def small_files(runner: Runner, files: int) -> Project:
    folder = runner.scratch / "small"
    folder.mkdir(exist_ok=True)
    sources = [f"file{number}.hip" for number in range(files)]
    for number, source in enumerate(sources):
        (folder / source).write_text(SMALL_FILE.format(number))
    return Project(runner, folder, hip_compiler(), sources)


def add_row(section: Section, work: str, pairs: list[Pair], *aims: float) -> None:
    """The aims are the floor and the goal of the speed-up, if it has any."""
    alone, served = (medians(list(runs)) for runs in zip(*pairs, strict=True))
    speedup = alone.wall_seconds / served.wall_seconds
    times = [*usage_cells(alone)[:2], f"{served.wall_seconds:.3f} s", usage_cells(served)[1]]
    cells = [work, *times, f"{speedup:.2f}x", *(f"{aim:g}x" for aim in aims)]
    section.rows.append(cells + [""] * (len(section.columns) - len(cells)))
    if aims:
        section.targets.append(Target(f"{work}: speed", speedup, "at least", aims[0]))


def add_file_of_buckets(runner: Runner, section: Section) -> None:
    command = [*hip_compiler(), *PRIM.flags, "-c", PRIM.source]
    plain, cold = [], []
    for _ in range(min(runner.repeats, 3)):
        runner.empty_cache()
        plain.append(runner.once(command))
        cold.append(serve(runner, command))
    if cold[0].buckets < 2:
        sys.exit(f"bench: kerf did not cut {PRIM.source}")
    work = f"Cold, one file of {cold[0].buckets} buckets ({PRIM.title})"
    served = [each.usage for each in cold]
    add_row(section, work, list(zip(plain, served, strict=True)))


def add_cold_cpu(runner: Runner, section: Section, title: str, *words: str | Path) -> None:
    command = [*hip_compiler(), *words, "-c"]
    served = [*runner.with_cache, "kerf", *command, "-o", "served.o"]
    ratios = []
    for _ in range(min(runner.repeats, 3)):
        runner.keep_only_toolchain()
        alone, through_kerf = runner.cpu_on_one_core(command, served)
        ratios.append(through_kerf / alone)
    section.targets.append(Target(f"Cold CPU of {title}", median(ratios), "at most", MOST_CPU))


def after_edits(runner: Runner, files: int = FILES) -> Section:
    project, small = pipeline(runner, files), small_files(runner, files)
    share = median(project.front_end_share() for _ in range(project.rounds))
    cold, unchanged, kernel = project.cold(), project.unchanged(), project.after_each(KERNEL_EDITS)
    project.build("kerf")
    (_, first), *header = project.after_each(HEADER_EDITS)

    method = METHOD.format(files=files, share=share, first=first.wall_seconds)
    section = Section("Rebuilds", method, COLUMNS)
    add_row(section, "A kernel edited in its source", kernel, 4, 10)
    add_row(section, "The second edit of a project header", header, 3, 8)
    add_row(section, "Unchanged", unchanged, 30, 100)
    add_row(section, f"Cold at `-j{JOBS}`, files that start with the same headers", cold, 1.8, 3)
    work = f"Cold at `-j{JOBS}`, small files that share only HIP's own headers"
    add_row(section, work, small.cold(), 1, 1.5)
    add_file_of_buckets(runner, section)
    add_cold_cpu(runner, section, "a source of the project", project.folder / project.sources[0])
    for case in PRIM, STENCILS:
        add_cold_cpu(runner, section, case.title, *case.flags, case.source)
    work = "The front ends' share of the project's plain compile"
    section.targets.append(Target(work, share, "at most", MOST_FRONT_END_SHARE))
    return section
