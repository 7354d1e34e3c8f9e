"""The benchmark of OpenMP offload: a program of 60 target regions, and one file of 20."""

import os
import shutil
import sys
from pathlib import Path
from string import Template

from .builds import Pair
from .compiler import ROOT
from .measure import Command, Runner, Usage
from .modules import toolchain
from .rebuild import COLUMNS, add_row
from .report import Section

CORPUS = ROOT / "bench/corpus/openmp"
FILES, REGIONS = 3, 20
KINDS = "stencil sum solver tile orphan stencil atomic solver inner-sum dynamic"
# A stencil, a sum and a solver are edited in turn.
EDITED = [0, 1, 2]
APART = "KERF_OPTIMIZE=groups"
METHOD = (
    "conda-forge's clang 19 at `-O3` for gfx90a, with Debian's runtime. The links are single runs. "
    "An edit is the median of three, each to another kind of region; for the 60 regions, clang's "
    "time is that of the source's compile and of the one link."
)


def constant_of(file: int, number: int) -> str:
    return f"1.{file}{number:02}1"


def write_source(path: Path, file: int, *macros: str) -> None:
    parts = (CORPUS / "regions.txt").read_text().split("//--- ")[1:]
    bodies = {kind: Template(body) for kind, _, body in (part.partition("\n") for part in parts)}
    text = "".join(f"#define {macro}\n" for macro in macros) + '#include "common.h"\n'
    for number, kind in enumerate(2 * KINDS.split()):
        body = bodies["serial" if number == 9 else kind].substitute(
            c=constant_of(file, number),
            maps="map(to : a[0 : n * n * n]) map(tofrom : b[0 : n * n * n])",
            index=number % 8,
            size=4 + number % 3,
        )
        start = f"double k{file}_{number}(const double *a, double *b, int n)"
        text += f"{start} {{\n  double r = 0;\n{body}  return r;\n}}\n"
    path.write_text(text)


def edit(path: Path, number: int) -> None:
    old, text = constant_of(0, number), path.read_text()
    if old not in text:
        sys.exit(f"bench: {path.name} lacks {old}")
    path.write_text(text.replace(old, f"{old}5"))


def total(first: Usage, second: Usage) -> Usage:
    seconds = first.wall_seconds + second.wall_seconds, first.cpu_seconds + second.cpu_seconds
    return Usage(*seconds, max(first.peak_bytes, second.peak_bytes), second.output_bytes)


def regions(runner: Runner) -> Section:
    folder, runtime = runner.scratch / "openmp", Path(os.environ["OPENMP_RUNTIME"])
    shutil.copytree(CORPUS, folder)
    shutil.copy(runtime / "clang/19/include/omp.h", folder)
    flags = "--no-default-config --target=x86_64-linux-gnu --gcc-toolchain=/usr --sysroot=/ -O3"
    compiler: Command = [
        toolchain("conda-19") / "clang++",
        *flags.split(),
        *["-fopenmp", "--offload-arch=gfx90a", "-I.", f"-L{runtime}", "-Qunused-arguments"],
        f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}",
    ]

    def run(words: list[str], *launcher: str) -> Usage:
        return runner.once(["env", "-C", folder, *runner.with_cache, *launcher, *compiler, *words])

    write_source(folder / "f0.cpp", 0, "DEFINES_SHARED")
    write_source(folder / "f1.cpp", 1, "DEFINES_MAIN")
    write_source(folder / "f2.cpp", 2)
    write_source(folder / "one.cpp", 0, "DEFINES_SHARED", "DEFINES_MAIN")
    link, compile_first = [*(f"f{file}.o" for file in range(FILES)), "-o", "app"], ["-c", "f0.cpp"]
    run(["-c", *(f"f{file}.cpp" for file in range(FILES))])

    section = Section("OpenMP", METHOD, COLUMNS[:-1])
    plain = run(link)
    runner.empty_cache()
    add_row(section, "A cold link of 60 regions, by default", [(plain, run(link, "kerf"))])
    runner.empty_cache()
    add_row(section, "A cold link of 60 regions, apart", [(plain, run(link, APART, "kerf"))], 4)

    def rebuild() -> Usage:
        return total(run(compile_first, APART, "kerf"), run(link, APART, "kerf"))

    rebuild()
    pairs: list[Pair] = []
    for number in EDITED:
        edit(folder / "f0.cpp", number)
        pairs.append((total(run(compile_first), plain), rebuild()))
    add_row(section, "One of 60 regions edited, to the program, apart", pairs, 10)

    both, pairs = ["one.cpp", "-o", "one"], []
    run(both, APART, "kerf")
    for number in EDITED:
        edit(folder / "one.cpp", number)
        pairs.append((run(both), run(both, APART, "kerf")))
    add_row(section, f"One of {REGIONS} regions edited, in one command, apart", pairs, 2.5)
    return section
