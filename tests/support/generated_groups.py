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


def check_seed(tools, rng, folder, _):
    modules = [folder / f"{number}.ll" for number in range(3)]
    for module in modules:
        module.write_text(NAME.sub(rf"@\1_{module.stem}", generate_program(rng)))
    check(tools, modules, folder)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
