#!/usr/bin/env python3
"""Edit a generated AMDGPU program at random, and check the cache after each edit.

usage: random_edits.py KERF FOLDER SEED ROUNDS [FLAG...]

Each round makes every kind of edit once. The warm result must be the cold one, byte for byte, with
one worker or three. An edit that no caller can notice must compile no more than it touches.
"""

import json
import os
import random
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from lib.checking import run


@dataclass
class Function:
    name: str
    callees: list
    indirect: bool = False
    register: int = 40
    constant: int = 1000
    attribute: str = "norecurse"
    lds: int = 0


class Program:
    def __init__(self, rng):
        self.rng, self.first_string, self.factor, self.flags = rng, 0, 77, ["-O2"]
        self.helpers, self.kernels = [], []
        for number in range(6):
            self.helpers.append(Function(f"f{number}", self.some_helpers()))
        for _ in range(3):
            self.add_kernel()
        self.kernels[0].indirect = True

    def some_helpers(self):
        return self.rng.sample(self.helpers, min(2, len(self.helpers)))

    def any_function(self):
        return self.rng.choice(self.helpers + self.kernels)

    # Each edit returns the most units that it may recompile, if that is known.

    def add_kernel(self):
        self.kernels.append(Function(f"k{len(self.kernels)}", self.some_helpers()))

    def edit_registers(self):
        self.rng.choice(self.helpers).register = self.rng.randrange(32, 120)

    def edit_attribute(self):
        choices = ["", "norecurse", "norecurse nounwind", "optsize", '"unsafe-fp-math"="true"']
        self.any_function().attribute = self.rng.choice(choices)

    def edit_lds(self):
        self.any_function().lds = self.rng.choice([4, 64, 200])

    def edit_option(self):
        choices = [["-O1"], ["-O3"], ["--mattr=+xnack"], ["--mllvm=-enable-ipra=false"]]
        self.flags = self.rng.choice(choices)

    def edit_folded_variable(self):
        self.factor += 1

    def edit_constant(self):
        self.any_function().constant += 1
        return 1

    def renumber_strings(self):
        self.first_string += self.rng.randint(1, 20)
        return 0

    def define(self, function, number):
        string, is_kernel = f"@.str.{self.first_string + number}", function in self.kernels
        kind = "amdgpu_kernel" if is_kernel else "internal"
        name = function.name
        yield f'{string} = private addrspace(4) constant [{len(name)} x i8] c"{name}"'
        if function.lds:
            yield f"@{name}.lds = internal addrspace(3) global [{function.lds} x i8] poison"
        yield f"define {kind} void @{function.name}(ptr %p) noinline {function.attribute} {{"
        yield "  %live = load volatile <8 x i32>, ptr %p"
        yield f'  call void asm sideeffect "", "~{{v{function.register}}}"()'
        yield f"  store volatile i32 {function.constant}, ptr %p"
        yield f"  store volatile ptr addrspace(4) {string}, ptr %p"
        if number % 3 == 0:
            yield "  %factor = load i32, ptr addrspace(4) @factor"
            yield "  store volatile i32 %factor, ptr %p"
        if function.lds:
            yield f"  store volatile i8 1, ptr addrspace(3) @{function.name}.lds"
        yield from (f"  call void @{callee.name}(ptr %p)" for callee in function.callees)
        if function.indirect:
            yield "  call void %p(ptr %p)"
        yield "  store volatile <8 x i32> %live, ptr %p\n  ret void\n}"

    def text(self):
        lines = ['target triple = "amdgcn-amd-amdhsa"']
        lines.append(f"@factor = internal addrspace(4) constant i32 {self.factor}")
        for number, function in enumerate(self.helpers + self.kernels):
            lines += self.define(function, number)
        return "\n".join(lines) + "\n"


EDITS = [
    Program.add_kernel,
    Program.edit_registers,
    Program.edit_attribute,
    Program.edit_lds,
    Program.edit_option,
    Program.edit_folded_variable,
    Program.edit_constant,
    Program.renumber_strings,
]


def build(kerf, program, folder, *flags):
    """Returns the code object and the number of units compiled."""
    module, output = folder / "program.ll", folder / "program.so"
    module.write_text(program.text())
    flags = ["--mcpu=gfx90a", *program.flags, *flags, "--stats=-"]
    stats = json.loads(run(kerf, "compile", module, *flags, "-o", output))
    return output.read_bytes(), stats["misses"]


def main(kerf, folder, seed, rounds, *flags):
    folder, rng = Path(folder), random.Random(int(seed))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.environ["KERF_CACHE_DIR"] = str(folder / "cache")
    program = Program(rng)
    build(kerf, program, folder, *flags)
    edits = [edit for _ in range(int(rounds)) for edit in rng.sample(EDITS, len(EDITS))]
    for step, edit in enumerate(edits):
        allowed = edit(program)
        warm_jobs, cold_jobs = rng.sample(["-j1", "-j3"], 2)
        warm, compiled = build(kerf, program, folder, warm_jobs, *flags)
        if warm != build(kerf, program, folder, cold_jobs, "--no-cache", *flags)[0]:
            sys.exit(f"FAIL step {step}, {edit.__name__}: the warm result is not the cold one")
        if allowed is not None and compiled > allowed:
            sys.exit(f"FAIL step {step}, {edit.__name__}: {compiled} units were compiled")
    print(f"{len(edits)} edits passed")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
