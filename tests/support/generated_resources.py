#!/usr/bin/env python3
"""Check that the kernels of generated AMDGPU modules keep their resources when split.

usage: generated_resources.py KERF FOLDER FIRST-SEED COUNT

The functions differ in linkage, registers, scratch and LDS, and in how they are called. A seed that
fails leaves its module in FOLDER.
"""

from checking import check_seeds
from split_check import check

LINKAGES = ["internal"] * 4 + ["private", "protected", "hidden", "linkonce_odr hidden", "weak", ""]


def generate_module(rng):
    helpers = [f"f{number}" for number in range(rng.randint(1, 6))]
    kernels = [f"k{number}" for number in range(rng.randint(2, 4))]
    lds, aliased, addressed, external, tail = (
        rng.choice([0, 0, chance]) for chance in (0.3, 0.3, 0.3, 0.2, 0.6)
    )
    aliases = {name: f"{name}_alias" for name in helpers if rng.random() < aliased}
    lines = ['target triple = "amdgcn-amd-amdhsa"']
    lines += [f"@lds{size} = internal addrspace(3) global [{size} x i8] poison" for size in (8, 96)]
    for name, alias in aliases.items():
        linkage = rng.choice(["internal", "protected", "hidden", "weak"])
        lines.append(f"@{alias} = {linkage} alias void (ptr), ptr @{name}")

    for place, name in enumerate(kernels + helpers):
        body = []
        if rng.random() < 0.5:
            body.append(f"%buffer = alloca [{rng.choice([8, 40])} x i32], addrspace(5)")
            body.append("store volatile ptr addrspace(5) %buffer, ptr %p")
        clobbers = ",".join(f"~{{v{number}}}" for number in rng.sample(range(32, 100), 3))
        if rng.random() < 0.6:
            body.append(f'call void asm sideeffect "", "{clobbers}"()')
        if rng.random() < lds:
            body.append(f"store volatile i8 1, ptr addrspace(3) @lds{rng.choice([8, 96])}")
        if rng.random() < addressed:
            body.append(f"store volatile ptr @{rng.choice(helpers)}, ptr %p")
        if rng.random() < external:
            body.append("call void %p(ptr %p)")
        later = helpers[max(0, place + 1 - len(kernels)) :]
        for callee in rng.sample(later, min(len(later), rng.randint(0, 2))):
            marker = "tail " if name in helpers and rng.random() < tail else ""
            spelling = rng.choice([callee, aliases.get(callee, callee)])
            body.append(f"{marker}call void @{spelling}(ptr %p)")
        if name in kernels:
            body.insert(0, "%live = load volatile <16 x i32>, ptr %p")
            body.append("store volatile <16 x i32> %live, ptr %p")
            lines.append(f"; Floor: {name} 0")
            lines.append(f"define protected amdgpu_kernel void @{name}(ptr %p) {{")
        else:
            attributes = rng.choice(["noinline nounwind", "noinline nounwind norecurse"])
            lines.append(f"define {rng.choice(LINKAGES)} void @{name}(ptr %p) {attributes} {{")
        lines += [f"  {line}" for line in body] + ["  ret void", "}"]
    return "\n".join(lines) + "\n"


def check_seed(kerf, rng, folder, _):
    module = folder / "program.ll"
    module.write_text(generate_module(rng))
    check(kerf, module, folder)


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
