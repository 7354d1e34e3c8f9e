"""Compares the drop-in's link with that of the toolchain's own lld."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import STDOUT

from lib.checker import check_code
from lib.checking import Mismatch, building_reference, demand, expect, run
from lib.code_objects import embedded_code_objects
from lib.comparisons import CPU, link_flags
from lib.pieces import Compilation

INTERNALIZE = "-plugin-opt=-amdgpu-internalize-symbols"
USUAL_SIZE = 5000
# All modes but "buckets" have small ones, so that even a test's few functions are a large group. An
# option that bears on calls rules out stand-ins, although this one only states LLVM's default.
COPYING = "-plugin-opt=-amdgpu-function-calls=true"
MODES = ["buckets", "stand-ins", "copies"]
# In this mode the optimizer sees the whole module, and only then is it cut.
WHOLE = "whole"
# These reasons for copies lie in the program, and not in a stand-in.
OBSTACLES = re.compile("has yet to lay out LDS|assembly cannot name|any number of arguments")


@cache
def cache_folder():
    """One process's links share a cache, so that the toolchain is probed only once."""
    return tempfile.TemporaryDirectory()


@dataclass(frozen=True)
class Toolchain:
    clang: Path
    lld: Path

    @staticmethod
    def find(folder=None):
        """Without a folder, it is the toolchain on PATH."""
        folder = Path(folder or Path(shutil.which("ld.lld")).parent)
        return Toolchain(folder / "clang", folder / "ld.lld")

    def convert(self, module, output, passes=("-disable-llvm-passes",)):
        action = "-emit-llvm" if output.suffix == ".ll" else "-emit-llvm-bc"
        flags = ["-cc1", "-triple", "amdgcn-amd-amdhsa", *passes, "-w", action]
        run(self.clang, *flags, "-x", "ir", module, "-o", output)
        return output


class Link:
    """Links the inputs with lld once, as `expected`, and then through kerf, as `actual`."""

    def __init__(self, tools, toolchain, inputs, scratch, flags=(), cpu=CPU):
        self.tools, self.toolchain, self.scratch = Path(tools), toolchain, scratch
        self.expected, self.actual = scratch / "expected", scratch / "actual"
        modules = [file for given in inputs for file in self.modules_in(given)]
        with building_reference():
            files = [self.with_suffix(module, ".bc") for module in modules]
            self.texts = [self.with_suffix(module, ".ll") for module in modules]
            self.arguments = [*link_flags(cpu), *flags, *files]
            run(toolchain.lld, *self.arguments, "-o", self.expected)

    def modules_in(self, given):
        if given.suffix == ".a":
            run("llvm-ar", "x", f"--output={self.scratch / given.stem}", given)
            given = self.scratch / given.stem
        return sorted(given.glob("*.bc")) or [given]

    def with_suffix(self, module, suffix):
        if module.suffix == suffix:
            return module
        return self.toolchain.convert(module, self.scratch / f"{module.stem}{suffix}")

    def run(self, size, flags=(), **variables):
        command = [self.tools / "ld.lld", *self.arguments, *flags, "-o", self.actual]
        variables |= {"KERF_LLD": str(self.toolchain.lld), "KERF_BUCKET_SIZE": str(size)}
        variables |= {"KERF_NO_CACHE": "0", "KERF_CACHE_DIR": cache_folder().name}
        done = Compilation(command, self.scratch, **variables)
        # Stand-ins that fail their check give right code, but would hide a fault in them.
        for reason in (done.fallback or "").split("; "):
            expect("with copies of" not in reason or OBSTACLES.search(reason), done.fallback)
        return done

    def check(self, mode, small_size=1):
        """Returns kerf's run, and the checker's pairs of kernels."""
        try:
            done = self.run(
                USUAL_SIZE if mode == "buckets" else small_size,
                [COPYING] * (mode == "copies"),
                KERF_OPTIMIZE="whole" if mode == WHOLE else "groups",
            )
            return done, check_code(self.expected, self.actual, self.texts)
        except Mismatch as problem:
            raise Mismatch(f"with {mode}: {problem}") from None


def build_code_object(command, output, **variables):
    """Runs a compiler, and leaves in `output` the code object of what it has built."""
    # A symbol may be named after a hash of the command line.
    built = output.with_name("built")
    log = run(*command, "-o", built, stderr=STDOUT, variables=variables)
    expect("kerf" not in log.replace(str(output.parent), ""), log)
    (code,) = embedded_code_objects(built.read_bytes())
    output.write_bytes(code)
    return output


def build_twice(tools, command, folder, **variables):
    """Runs a compiler whose lld is the drop-in: a miss, and then a hit with the same bytes.

    Returns the code object, and the units of the miss.
    """
    stats, units = folder / "stats.json", []
    variables |= {"KERF_CACHE_DIR": str(folder / "cache"), "KERF_NO_CACHE": "0"}
    variables |= {"COMPILER_PATH": tools, "KERF_STATS": str(stats)}
    for outcome in ("miss", "hit"):
        stats.unlink(missing_ok=True)
        build_code_object(command, folder / outcome, **variables)
        recorded = json.loads(stats.read_text())
        demand("cache", recorded["cache"], outcome)
        units += recorded["units"]
    expect((folder / "miss").read_bytes() == (folder / "hit").read_bytes(), "the hit differs")
    return folder / "miss", units
