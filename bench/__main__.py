"""Measure kerf beside its peers, and print the tables that docs/performance.md condenses."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import (
    compiler,
    cuda,
    link,
    openmp,
    orphans,
    rebuild,
    relink,
    remote,
    shapes,
    split,
    sycl,
    sycl_compile,
)
from .measure import Runner
from .report import Section, render, render_targets

CORES = 2
BENCHMARKS: dict[str, Callable[[Runner], Section]] = {
    "rebuild": rebuild.after_edits,
    "compile": compiler.before_the_compiler,
    "cuda": cuda.one_file,
    "openmp": openmp.regions,
    "parts": split.parts,
    "kernel": split.by_kernel,
    "balance": split.balance,
    "growth": split.growth,
    "scale": split.scale,
    "text": split.scale_as_text,
    "link": link.device_link,
    "link-19": link.without_resource_symbols,
    "table": link.growing_table,
    "edits": link.source_edits,
    "llc": link.beside_llc,
    "shapes": shapes.odd_links,
    "sycl": sycl.post_link,
    "sycl-compile": sycl_compile.after_edits,
    "relink": relink.whole_links,
    "remote": remote.second_machine,
}


def parse_arguments() -> argparse.Namespace:
    known = ", ".join(BENCHMARKS)
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=f"any of {known}")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each command (default: 5)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"unknown benchmark '{unknown[0]}': use {known}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    llvm = subprocess.check_output(["llvm-config", "--version"], text=True).strip()
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {model[1] if model else os.uname().machine}, LLVM {llvm}"


def main() -> None:
    arguments = parse_arguments()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    orphans.adopt()
    print(f"Measured on {describe_machine()}. Figures are medians of {arguments.repeats} runs.\n")
    targets = []
    with tempfile.TemporaryDirectory(prefix="kerf-bench-") as scratch:
        runner = Runner(Path(scratch), arguments.repeats)
        for name in arguments.names or BENCHMARKS:
            try:
                section = BENCHMARKS[name](runner)
            finally:
                runner.stop_paused()
            print(render(section), flush=True)
            targets += section.targets
    print(render_targets(targets), end="")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error}\n{error.output or ''}")
