"""Whole SYCL links, with and without kerf before the compiler."""

import hashlib
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .measure import Command, Runner, Usage, medians
from .modules import dpcpp
from .report import Section, Target, usage_cells

SOURCES = Path(__file__).resolve().parent / "corpus/sycl-large"
AHEAD, PER_KERNEL = "-fsycl-targets=spir64_x86_64", "-fsycl-device-code-split=per_kernel"
VARIANTS, HITS = 10, 200
EDITED_KERNEL = """
void scale(sycl::queue &q, float *p) {
  q.single_task<class Scale>([=] { p[0] *= FACTOR; });
}
"""
METHOD = (
    f"`kerf icpx` beside `icpx`, linking one source of about {10 * VARIANTS} kernels. Ahead of "
    "time is for `spir64_x86_64`. Without kerf an edit makes no difference. The last row is the "
    f"median of {HITS} runs of the `llvm-spirv` drop-in, as under `-B`."
)


@dataclass(frozen=True)
class Case:
    name: str
    flags: list[str]
    cold: float | None = None
    """The wanted speed-up, as is the next."""
    edited: float | None = None
    cpu: float | None = None
    """The most that the cold link's CPU time may be, over that without kerf."""


CASES = [
    Case("Ahead of time", [AHEAD], cold=1.3, edited=3),
    Case("Just in time, per kernel", [PER_KERNEL], cold=1.2, cpu=1.1),
    Case("Just in time", [], cold=1),
]


def build_object(toolchain: Path, source: str, text: str, *flags: str) -> Path:
    """An object takes a minute to compile, so it is kept."""
    command = [str(toolchain / "bin/icpx"), "-fsycl", "-O2", "-std=c++20", *flags]
    version = subprocess.check_output([command[0], "--version"])
    key = repr([version, command, text, (SOURCES / "common.hpp").read_text()])
    folder = toolchain.parent / "relink-objects"
    output = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.o"
    if not output.exists():
        print("bench: compiling", source, *flags, file=sys.stderr)
        folder.mkdir(exist_ok=True)
        (folder / source).write_text(text)
        arguments = [f"-I{SOURCES}", "-c", source, "-o", "unfinished.o"]
        subprocess.run([*command, *arguments], cwd=folder, check=True)
        (folder / "unfinished.o").rename(output)
    return output


def race(runner: Runner, section: Section, toolchain: Path, case: Case) -> None:
    def link(factor: int, *before: str) -> Command:
        flags = [f"-DVARIANTS={VARIANTS}", *(flag for flag in case.flags if flag == AHEAD)]
        unit = (SOURCES / "unit.cpp").read_text() + EDITED_KERNEL
        main = (SOURCES / "main.cpp").read_text()
        objects = [
            build_object(toolchain, "unit.cpp", unit, *flags, "-DUNIT=0", f"-DFACTOR={factor}"),
            build_object(toolchain, "main.cpp", main, *flags, "-DUNITS=1"),
        ]
        variables = [f"KERF_CACHE_DIR={cache}", f"OCL_ICD_VENDORS={toolchain}/etc/OpenCL/vendors"]
        compiler: Command = [*before, toolchain / "bin/icpx", "-fsycl", "-O2"]
        return ["env", *variables, *compiler, *case.flags, *objects]

    def one_round() -> list[Usage]:
        # A user's cache knows the toolchain's fingerprint from the first link on.
        for entry in cache.glob("v1/llvmcache-*"):
            entry.unlink()
        return [runner.run(command) for command in commands]

    cache = runner.scratch / "relink-cache"
    commands = [link(3), link(3, "kerf"), link(5, "kerf")]
    print("bench: timing", *commands[0], file=sys.stderr)
    rounds = [one_round() for _ in range(runner.repeats)]
    stock, cold, edited = (medians(runs) for runs in zip(*rounds, strict=True))
    section.rows.append([case.name, "`icpx`", *usage_cells(stock)[:2], ""])
    for state, usage, wanted in [
        ("cold", cold, case.cold),
        ("one kernel edited", edited, case.edited),
    ]:
        speedup = stock.wall_seconds / usage.wall_seconds
        section.rows.append(["", f"kerf, {state}", *usage_cells(usage)[:2], f"{speedup:.2f}x"])
        if wanted:
            section.targets.append(Target(f"{case.name}, {state}", speedup, "at least", wanted))
    if case.cpu:
        ratio = cold.cpu_seconds / stock.cpu_seconds
        section.targets.append(Target(f"{case.name}, cold: CPU time", ratio, "at most", case.cpu))


def time_hit(runner: Runner, section: Section, toolchain: Path) -> None:
    image, real = runner.scratch / "image.bc", toolchain / "bin/compiler/llvm-spirv"
    module = b'target triple = "spir64"\ndefine spir_kernel void @kernel() { ret void }'
    subprocess.run(["llvm-as", "-o", image], input=module, check=True)
    tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
    cache = runner.scratch / "hit-cache"
    shutil.rmtree(cache, ignore_errors=True)
    settings = ["env", f"KERF_CACHE_DIR={cache}", f"KERF_LLVM_SPIRV={real}"]
    command: Command = [*settings, tools / "llvm-spirv", image, "-o", "out.spv"]
    milliseconds = 1000 * median(runner.run(command).wall_seconds for _ in range(HITS))
    section.rows.append(["One image", "kerf, a hit", f"{milliseconds:.1f} ms", "", ""])
    section.targets.append(Target("A hit: its time over 8 ms", milliseconds / 8, "at most", 1))


def whole_links(runner: Runner) -> Section:
    section = Section("SYCL links", METHOD, ["Link", "Tool", "Wall", "CPU", "Speed-up"])
    toolchain = dpcpp()
    for case in CASES:
        race(runner, section, toolchain, case)
    time_hit(runner, section, toolchain)
    return section
