#!/usr/bin/env python3
"""Check that generated AMDGPU programs keep their resources when optimized by parts.

usage: generated_groups.py TOOLS FOLDER FIRST-SEED COUNT

Each is several programs of generated_code.py side by side, so that there are groups to find. A seed
that fails leaves its modules in FOLDER.
"""

import re

from checking import check_seeds
from generated_code import generate_program
from parts_check import check

NAME = re.compile(r"@([fk]\d+(_alias)?)\b")


def calling_indirectly(text):
    """The functions that can reach a call through a pointer. They need every target's LDS.

    The others may have less than in a whole module, where inline assembly counts as such a call.
    """
    bodies = dict(re.findall(r"^define .*@(\w+)\(.*\n((?:  .*\n)*)", text, re.M))
    found = {name for name, body in bodies.items() if "call void %p" in body}
    for _ in bodies:
        found |= {name for name, body in bodies.items() if any(f"@{x}(" in body for x in found)}
    return found


def check_seed(tools, rng, folder, _):
    modules = [folder / f"{number}.ll" for number in range(3)]
    for module in modules:
        module.write_text(NAME.sub(rf"@\1_{module.stem}", generate_program(rng)))
    indirect = calling_indirectly("".join(module.read_text() for module in modules))
    check(tools, modules, folder, need_all_lds=indirect)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
