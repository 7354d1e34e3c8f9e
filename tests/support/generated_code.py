#!/usr/bin/env python3
"""Check that kerf compiles generated AMDGPU modules to what llc makes of them.

usage: generated_code.py KERF FOLDER FIRST-SEED COUNT

The modules are those of generated_resources.py, with cycles, inlining, strings and constructors
added. The seed also picks the processor and the level. A seed that fails leaves its module in
FOLDER.
"""

import re

from checking import check_seeds
from generated_resources import generate_module
from split_check import check_compile

CPUS = ["gfx900", "gfx90a", "gfx942:xnack+", "gfx1030", "gfx1100", "gfx1200"]
LEVELS = [2, 3, 0, 2, 1]
DEFINITION = re.compile(r"^(define .*@(\w+)\(.*\n)", re.M)


def generate_program(rng):
    text = generate_module(rng)
    helpers = [name for _, name in DEFINITION.findall(text) if name.startswith("f")]
    cycles, strings, inlined, weak = (rng.choice([0, chance]) for chance in (0.4, 0.4, 0.2, 0.1))
    added = []

    def extend(match):
        header, name = match.groups()
        body = ""
        if rng.random() < cycles:
            body += f"  call void @{rng.choice(helpers)}(ptr %p)\n"
        if rng.random() < strings:
            string = f"@.str.{rng.randrange(100)}{len(added):02}"
            value = f'[3 x i8] c"{name}\\00"'
            added.append(f"{string} = private unnamed_addr addrspace(4) constant {value}")
            body += f"  store volatile ptr addrspace(4) {string}, ptr %p\n"
        if rng.random() < weak:
            body += "  call void @optional()\n"
        if cycles:
            header = header.replace(" norecurse", "")
        if rng.random() < inlined:
            header = header.replace("noinline", rng.choice(["alwaysinline", ""]))
        return header + body

    text = DEFINITION.sub(extend, text)
    added.append("declare extern_weak void @optional()")
    if rng.random() < 0.15:
        kind = rng.choice(["ctors", "dtors"])
        added += [
            f"@llvm.global_{kind} = appending addrspace(1) global [1 x {{ i32, ptr, ptr }}]",
            "  [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]",
            "define internal void @start() {",
            f"  call void @{rng.choice(helpers)}(ptr null)",
            "  ret void\n}",
        ]
    return text + "\n".join(added) + "\n"


def check_seed(kerf, rng, folder, seed):
    module = folder / "program.ll"
    module.write_text(generate_program(rng))
    check_compile(kerf, module, folder, CPUS[seed % len(CPUS)], LEVELS[seed % len(LEVELS)])


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
