"""Compares the kernels of two AMDGPU code objects, by what the metadata note says of them."""

import re

from lib.checking import Mismatch, demand, expect, run

RESOURCE = re.compile(r"\.(\w+_count|\w+_segment_fixed_size|uses_dynamic_stack):\s+(\S+)")
IDENTITY = re.compile(r"^(?:  -|   ) \.(name|symbol|device_enqueue_symbol): *(.*)", re.M)
LDS, SCRATCH = "group_segment_fixed_size", "private_segment_fixed_size"
# This is the default of LLVM's -amdgpu-assume-external-call-stack-size.
ASSUMED_STACK = 16384


def read_kernels(notes):
    """Each kernel's figures, by its name, its symbol and its runtime handle."""
    found = {}
    for text in re.findall(r"^  - \..*\n(?:    .*\n)*", notes, re.M):
        fields = dict(IDENTITY.findall(text))
        key = fields["name"], fields["symbol"], fields.get("device_enqueue_symbol", "")
        expect(key not in found, f"the kernel {key[0]} is described twice")
        found[key] = dict(RESOURCE.findall(text))
    return found


def pair_kernels(expected, actual):
    """Each kernel's name, with its figures in both. The printf tables must agree too."""
    theirs, ours = (run("llvm-readelf", "--notes", path) for path in (expected, actual))
    demand("printf tables", ours.count("amdhsa.printf"), theirs.count("amdhsa.printf"))
    demand("printf formats", printf_formats(ours), printf_formats(theirs))
    wanted, found = read_kernels(theirs), read_kernels(ours)
    if wanted.keys() != found.keys():
        lacks, adds = sorted(wanted.keys() - found.keys()), sorted(found.keys() - wanted.keys())
        raise Mismatch(f"kernels' names and symbols differ: {adds[:3]}, expected {lacks[:3]}")
    return [(key[0], wanted[key], found[key]) for key in wanted]


def printf_formats(notes):
    """The entries without their numbers, which depend on the order of the calls."""
    tables = "".join(re.findall(r"^amdhsa\.printf:\n((?:  - .*\n)*)", notes, re.M))
    return sorted(set(re.findall(r"^  - \W?\d+:(.*)", tables, re.M)))


def has_unknown_stack(figures):
    """Code object v4 has no flag for it. There the back end adds a fixed amount of scratch."""
    if "uses_dynamic_stack" in figures:
        return figures["uses_dynamic_stack"] == "true"
    return int(figures[SCRATCH]) >= ASSUMED_STACK


def demand_same_figures(kernels, may_shrink):
    """may_shrink(name, vgprs) says whether a kernel with an indirect call may have so few."""
    for kernel, theirs, ours in kernels:
        shrinks = has_unknown_stack(theirs) and may_shrink(kernel, int(ours["vgpr_count"]))
        for name in sorted(theirs.keys() | ours.keys()):
            value, got = theirs.get(name), ours.get(name)
            if shrinks and name.endswith("gpr_count") and value and got and int(got) < int(value):
                continue
            expect(got == value, f"{kernel}: {name} is {got}, expected {value}")


def waves(figures):
    """For each SIMD of a gfx90a, as far as registers decide it."""
    vector = -(-max(int(figures["vgpr_count"]), 1) // 8) * 8
    return min(8, 512 // vector, 800 // max(int(figures["sgpr_count"]), 1))


def demand_no_worse_figures(kernels, need_all_lds):
    for name, theirs, ours in kernels:
        lacks_lds = name in need_all_lds and ours[LDS] != theirs[LDS]
        if lacks_lds or any(int(ours[kind]) > int(theirs[kind]) for kind in (LDS, SCRATCH)):
            raise Mismatch(f"{name} has other memory: {ours}, expected {theirs}")
        if waves(ours) < waves(theirs):
            raise Mismatch(f"{name} loses occupancy: {ours}, expected {theirs}")
