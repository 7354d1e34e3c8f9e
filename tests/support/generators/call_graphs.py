"""Generates AMDGPU call graphs as text, to compare how splitters place their functions."""

LINKAGES = ["", "linkonce_odr ", "weak_odr ", "weak ", "hidden "]


def generate_module(rng):
    helpers = [f"f{number}" for number in range(rng.randint(0, 16))]
    kernels = [f"k{number}" for number in range(rng.randint(0 if helpers else 1, 14))]
    variables = [f"v{number}" for number in range(rng.randint(0, 3))]
    # Most graphs lack each of these, or nearly all would be one cluster.
    exported, recursive, indirect, hinted, addressed = (
        rng.choice([0, 0, chance]) for chance in (0.2, 0.3, 0.1, 0.2, 0.15)
    )
    sizes = rng.choice([[0], [0, 1], [0, 4, 8], [0, 1, 2, 3, 40], range(30)])
    fan_out = rng.randint(1, 3)
    called, hints, functions = set(), [], []

    for place, name in enumerate(kernels + helpers):
        later = helpers[max(0, place + 1 - len(kernels)) :]
        callees = rng.sample(later, min(len(later), rng.randint(0, fan_out)))
        called.update(callees)
        earlier = sorted(called.difference(later))
        if name in helpers and earlier and rng.random() < recursive:
            callees.append(rng.choice(earlier))
        body = [f"call void @{callee}(ptr %p)" for callee in callees]
        body += ["store volatile i32 0, ptr %p"] * rng.choice(sizes)
        if later and rng.random() < hinted:
            targets = rng.sample(later, min(len(later), rng.randint(1, 2)))
            body.append(f"call void %p(ptr %p), !callees !{len(hints)}")
            hints.append(", ".join(f"ptr @{target}" for target in targets))
        if rng.random() < indirect:
            body.append("call void %p(ptr %p)")
        if helpers and rng.random() < addressed:
            body.append(f"store ptr @{rng.choice(helpers)}, ptr %p")
        if variables and rng.random() < 0.2:
            body.append(f"store i32 1, ptr addrspace(1) @{rng.choice(variables)}")
        if rng.random() < 0.05:
            body.append("call void @elsewhere(ptr %p)")
        if rng.random() < 0.05:
            body.append('call void asm sideeffect "s_nop 0", ""()')
        rng.shuffle(body)
        if name in kernels:
            kind = rng.choice(["", "protected ", "weak_odr "]) + "amdgpu_kernel "
        else:
            kind = rng.choice(LINKAGES) if rng.random() < exported else "internal "
        lines = "".join(f"  {line}\n" for line in body)
        functions.append(f"define {kind}void @{name}(ptr %p) {{\n{lines}  ret void\n}}")

    functions.append("declare void @elsewhere(ptr)")
    rng.shuffle(functions)
    lines = ['target triple = "amdgcn-amd-amdhsa"']
    for name in variables:
        linkage = rng.choice(["internal ", "private ", "protected ", ""])
        lines.append(f"@{name} = {linkage}addrspace(1) global i32 0")
    if helpers and addressed:
        lines.append(f"@table = addrspace(1) global ptr @{rng.choice(helpers)}")
    lines += functions + [f"!{number} = !{{{hint}}}" for number, hint in enumerate(hints)]
    return "\n".join(lines) + "\n"
