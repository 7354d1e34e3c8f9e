"""Compares the portable engine's link with that of the toolchain's own lld."""

import json
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from generators.hip_programs import generate_program
from lib.checking import building_reference, demand, expect, run
from lib.comparisons import CPU, link_flags
from lib.kernels import LDS, SCRATCH
from lib.pieces import Compilation

# With buckets of one instruction, even a test's few functions are a large group. An option that
# bears on LDS then rules out stand-ins, although this one only states LLVM's default.
MODES = {
    "buckets": ("5000", []),
    "stand-ins": ("1", []),
    "copies": ("1", ["-plugin-opt=-amdgpu-super-align-lds-globals=true"]),
}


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

    def convert(self, module, output):
        action = "-emit-llvm" if output.suffix == ".ll" else "-emit-llvm-bc"
        flags = ["-cc1", "-triple", "amdgcn-amd-amdhsa", "-disable-llvm-passes", "-w", action]
        run(self.clang, *flags, "-x", "ir", module, "-o", output)
        return output


def demand_no_smaller_figures(pairs, floors):
    """For what leaves no instruction. Only an indirect call may count fewer registers."""
    for pair in pairs:
        name, theirs, ours = pair.ours.name, pair.theirs.figures, pair.ours.figures
        for figure in (LDS, SCRATCH, "uses_dynamic_stack"):
            demand(f"{name}: {figure}", ours.get(figure), theirs.get(figure))
        least = floors.get(name, int(theirs["vgpr_count"]))
        expect(int(ours["vgpr_count"]) >= least, f"{name} has {ours}, expected {theirs}")


class PortableCheck:
    """Links the inputs with lld once, and then through kerf in any of the MODES."""

    def __init__(self, tools, toolchain, inputs, scratch, flags=(), cpu=CPU):
        self.tools, self.toolchain, self.scratch = Path(tools), toolchain, scratch
        self.expected, self.actual = scratch / "expected", scratch / "actual"
        modules = [file for given in inputs for file in sorted(given.glob("*.bc")) or [given]]
        with building_reference():
            files = [self.with_suffix(module, ".bc") for module in modules]
            self.texts = [self.with_suffix(module, ".ll") for module in modules]
            self.arguments = [*link_flags(cpu), *flags, *files]
            run(toolchain.lld, *self.arguments, "-o", self.expected)

    def with_suffix(self, module, suffix):
        if module.suffix == suffix:
            return module
        return self.toolchain.convert(module, self.scratch / f"{module.stem}{suffix}")

    def link(self, mode):
        size, flags = MODES[mode]
        command = [self.tools / "ld.lld", *self.arguments, *flags, "-o", self.actual]
        variables = {"KERF_ENGINE": "portable", "KERF_LLD": str(self.toolchain.lld)}
        variables |= {"KERF_NO_CACHE": "0", "KERF_CACHE_DIR": cache_folder().name}
        done = Compilation(command, self.scratch, KERF_BUCKET_SIZE=size, **variables)
        demand(
            "engine", json.loads((self.scratch / "stats.json").read_text())["engine"], "portable"
        )
        # Stand-ins that fail their check give right code, but would hide a fault in them.
        expect("copies of its callees" not in (done.fallback or ""), done.fallback)
        return done


def compile_generated_hip(toolchain, seed, folder, cpu, is_padded):
    """Returns the bitcode of the seed's program."""
    flags = "--no-default-config -x hip -std=c++17 -w -nogpuinc -nogpulib -fgpu-rdc -c -emit-llvm"
    flags += f" --offload-device-only --offload-arch={cpu} -O3"
    for name, text in generate_program(seed, is_padded).items():
        (folder / name).write_text(text)
    sources = sorted(folder.glob("*.hip"))
    with building_reference():
        for source in sources:
            output = source.with_suffix(".bc")
            run(toolchain.clang, *flags.split(), f"-cuid={source.stem}", source, "-o", output)
    return [source.with_suffix(".bc") for source in sources]
