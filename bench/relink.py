"""A SYCL link that compiles ahead of time, with and without the drop-ins."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from .measure import Command, Runner, Usage, medians
from .modules import dpcpp
from .report import USAGE_COLUMNS, Section, usage_cells

SOURCES = Path(__file__).resolve().parent / "corpus/sycl-large"
FLAGS = ["-fsycl", "-O2", "-fsycl-targets=spir64_x86_64", "-fsycl-device-code-split=per_kernel"]
UNITS, VARIANTS = 2, 5
EDITED_KERNEL = """#include <sycl/sycl.hpp>
void scale(sycl::queue &q, float *p) {
  q.single_task<class Scale>([=] { p[0] *= FACTOR; });
}
"""


def build_objects(toolchain: Path) -> Path:
    """The folder of the program's objects. They take minutes to compile, so they are kept."""
    sources = {path.name: path.read_text() for path in sorted(SOURCES.glob("*pp"))}
    # A file for each unit, so that each gets its own sycl-module-id.
    recipes = {
        f"unit{unit}.o": (f"unit{unit}.cpp", sources["unit.cpp"], f"-DUNIT={unit}")
        for unit in range(UNITS)
    }
    recipes["main.o"] = ("main.cpp", sources["main.cpp"], f"-DUNITS={UNITS}")
    recipes["before.o"] = ("scale.cpp", EDITED_KERNEL, "-DFACTOR=3")
    recipes["after.o"] = ("scale.cpp", EDITED_KERNEL, "-DFACTOR=5")
    command = [str(toolchain / "bin/icpx"), *FLAGS, "-std=c++20", f"-DVARIANTS={VARIANTS}"]
    key = repr([subprocess.check_output([command[0], "--version"]), command, sources, recipes])
    folder = toolchain.parent / "relink-objects" / hashlib.sha256(key.encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    for name, (source, text, define) in recipes.items():
        if not (folder / name).exists():
            print("bench: compiling", name, file=sys.stderr)
            (folder / source).write_text(text)
            arguments = [f"-I{SOURCES}", define, "-c", source, "-o", "unfinished.o"]
            subprocess.run([*command, *arguments], cwd=folder, check=True)
            (folder / "unfinished.o").rename(folder / name)
    return folder


def ahead_of_time(runner: Runner) -> Section:
    method = (
        f"`icpx` links about {10 * UNITS * VARIANTS} kernels for `spir64_x86_64`, an image for "
        "each. Without `-B`, an edit makes no difference."
    )
    section = Section("SYCL ahead-of-time relink", method, ["Link", *USAGE_COLUMNS])
    toolchain = dpcpp()
    objects = build_objects(toolchain)
    tools = subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n")
    cache = runner.scratch / "relink-cache"
    unchanged = [objects / "main.o", *(objects / f"unit{unit}.o" for unit in range(UNITS))]

    def link(version: str, *flags: str) -> Command:
        variables = [f"KERF_CACHE_DIR={cache}", f"OCL_ICD_VENDORS={toolchain}/etc/OpenCL/vendors"]
        compiler = toolchain / "bin/icpx"
        return ["env", *variables, compiler, *FLAGS, *flags, *unchanged, objects / version]

    def one_round() -> list[Usage]:
        shutil.rmtree(cache, ignore_errors=True)
        return [
            runner.run(link("after.o")),
            runner.run(link("before.o", "-B", tools)),
            runner.run(link("after.o", "-B", tools)),
        ]

    print("bench: timing", *link("after.o"), file=sys.stderr)
    rounds = [one_round() for _ in range(runner.repeats)]
    labels = ["Without `-B`", "kerf, empty cache", "kerf, one kernel edited"]
    for label, runs in zip(labels, zip(*rounds, strict=True), strict=True):
        section.rows.append([label, *usage_cells(medians(runs))])
    return section
