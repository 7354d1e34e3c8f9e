"""Checks an AMDGPU code object of kerf's against the one that the toolchain makes alone.

Symbols, data and metadata must agree. A kernel is the same if its descriptor, its metadata, its
instructions and its callees' are. Any other kernel must be no worse and do the same arithmetic, and
its machine code must show that it has all that it needs (`needs.py`).
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from lib.checking import Mismatch, demand, differences, expect
from lib.code_objects import FUNCTION, OBJECT, ElfFile
from lib.data import compare_data, demand_no_exchange
from lib.kernels import LDS, SCRATCH, Metadata, printf_formats
from lib.needs import ARRAY_WALKERS, LDS_TABLES, Program
from lib.variables import compare_variables, stem

ASPECTS = ("exports", "variables", "arrays", "metadata", "functions")


@dataclass(frozen=True)
class Pair:
    """A kernel in both code objects."""

    theirs: Metadata
    ours: Metadata
    has_same_code: bool = True
    has_same_callees: bool = True
    # The compiler's kernel has these shortfalls too, so they are not kerf's doing.
    excused: tuple = ()


def check_code(expected, actual, modules=(), exact=False):
    """Returns a Pair for each kernel. With `exact`, nothing may differ but where things lie.

    The modules are the inputs' IR. They tell a variable's copies from two variables of one name.
    """
    theirs = Build(expected)
    ours = Build(actual, reference=theirs)
    compare_symbols(expected, actual, modules)
    demand("flags", ours.flags, theirs.flags)
    if exact:
        demand_identical(theirs, ours)
    demand("printf tables", printf_formats(ours.notes), printf_formats(theirs.notes))
    demand("constructors", ours.arrays(), theirs.arrays())
    if lacks := sorted(theirs.kernels.keys() ^ ours.kernels.keys()):
        adds = [key for key in lacks if key in ours.kernels]
        lacks = [key for key in lacks if key not in adds]
        raise Mismatch(f"kernels' names and symbols differ: {adds[:3]}, expected {lacks[:3]}")
    if exact:
        return [Pair(kernel.metadata, kernel.metadata) for kernel in ours.kernels.values()]
    demand("the module's metadata", ours.module_fields(), theirs.module_fields())
    compare_data(theirs, ours, modules)
    return [compare_kernel(kernel, ours.kernels[key]) for key, kernel in theirs.kernels.items()]


def summarize(pairs):
    code = sum(not pair.has_same_code for pair in pairs)
    figures = sum(pair.ours.figures != pair.theirs.figures for pair in pairs)
    excused = [f"{pair.ours.name} {text}" for pair in pairs for text in pair.excused]
    note = f" ({len(excused)} shortfalls are the compiler's too: {excused[0]})" if excused else ""
    return f"{len(pairs)} kernels, {code} with other code, {figures} with other figures{note}"


def demand_few_changes(pairs, share):
    """Callees are fitted to their bucket's calls, and an indirect call counts its bucket's code.

    Only that share of the kernels may have other figures without one of these reasons.
    """
    changed = [
        pair.ours.name
        for pair in pairs
        if pair.ours.figures != pair.theirs.figures
        if pair.has_same_callees and not pair.theirs.has_unknown_stack()
    ]
    expect(len(changed) <= len(pairs) * share, f"{len(changed)} kernels differ: {changed[:3]}")


def demand_same_figures(pairs, may_shrink):
    """For what leaves no instruction, such as the registers that inline assembly says it changes.

    may_shrink(name, vgprs) says whether a kernel with an indirect call may have so few.
    """
    for pair in pairs:
        kernel, theirs, ours = pair.ours.name, pair.theirs.figures, pair.ours.figures
        shrinks = pair.theirs.has_unknown_stack() and may_shrink(kernel, pair.ours["vgpr_count"])
        for name in sorted(theirs.keys() | ours.keys()):
            value, got = theirs.get(name), ours.get(name)
            if shrinks and name.endswith("gpr_count") and value and got and int(got) < int(value):
                continue
            expect(got == value, f"{kernel}: {name} is {got}, expected {value}")


class Build(Program):
    """Describes things without the suffixes and the numbers that depend on how a module is cut."""

    def __init__(self, path, reference=None):
        super().__init__(path)
        self.named = {stem(symbol.name) for symbol in (reference or self).defined}
        self.label, self.listing = cache(self.label), cache(self.listing)

    def module_fields(self):
        return set(re.findall(r"^amdhsa\.(?:target|version):.*(?:\n  - .*)*", self.notes, re.M))

    def is_constant(self, address):
        section = self.section_at(address)
        return bool(section) and section.name.startswith((".rodata", ".data.rel.ro"))

    def label(self, address):
        """What is at an address, and how far into it. A local constant is known by its bytes."""
        if not (symbol := self.symbol_at(address)):
            return self.describe(address), 0
        name = stem(symbol.name)
        # From LLVM 22 on, a private variable has a symbol only where kerf has had to export it.
        if ".kerf." in symbol.name and symbol.info & 15 == OBJECT and name not in self.named:
            return self.describe_bytes(address), 0
        if self.is_constant(address) and name.startswith((".str", "unnamed")):
            name = self.read(symbol.address, symbol.size)
        return name, address - symbol.address

    def value(self, symbol):
        inside = range(symbol.address, symbol.address + symbol.size)
        pointers = [
            (at - symbol.address, self.label(to) if (to := self.pointee(at)) else self.pointers[at])
            for at in sorted(self.pointers)
            if at in inside
        ]
        # clang 17 and 18 order this list anew in each compile.
        if symbol.name.startswith("__clang_gpu_used_external"):
            pointers = sorted(((0, target) for _, target in pointers), key=str)
        return self.read(symbol.address, symbol.size), tuple(pointers)

    def data_symbols(self):
        """All variables but the descriptors and the LDS tables, which go with the kernels."""
        return [
            symbol
            for symbol in self.defined
            if symbol.info & 15 == OBJECT and not symbol.name.endswith(".kd")
            if stem(symbol.name) not in LDS_TABLES
            if self.section_at(symbol.address)
        ]

    def referents(self, function):
        """The label of each address that the function computes, or loads from the GOT."""
        addresses = self.mentions(function)
        if self.name(function) in ARRAY_WALKERS:
            return dict.fromkeys(addresses, ("its array", 0))
        return {at: self.label(at) for at in addresses}

    def listing(self, function):
        labels = self.referents(function)
        return tuple(
            text if target is None else (text, labels[self.through_got(target)])
            for _, text, target in self.body(self.flow.functions[function])
        )

    def data_named_by(self, functions):
        """Each address's readings: the end of an array that is walked is the start of another."""
        found = set()
        for labels in map(self.referents, functions):
            symbols = filter(None, map(self.symbol_at, labels))
            ends = {x.address + x.size: self.label(x.address)[0] for x in symbols}
            found |= {
                frozenset([name, ends.get(address, name)])
                for address, (name, _) in labels.items()
                if address not in self.flow.functions and name != ".text"
            }
        return found


def compare_symbols(expected, actual, modules):
    """Compares the exports, unnamed ones too, the imports and the mutable variables."""

    def exports(binary):
        """The size of a function is left out, since its code may differ."""
        return {
            name: (info, other, None if info & 15 == FUNCTION else size)
            for name, (info, other, size) in binary.exports().items()
        }

    theirs, ours = ElfFile(expected), ElfFile(actual)
    if changed := list(differences(exports(theirs), exports(ours))):
        raise Mismatch(f"exports differ: {'; '.join(changed[:4])}")
    if undefined := ours.imports() - theirs.imports():
        raise Mismatch(f"undefined: {sorted(undefined)[:4]}")
    compare_variables(expected, actual, modules)


def demand_identical(theirs, ours):
    problems = []
    for aspect in ASPECTS:
        wanted = getattr(theirs, aspect)()
        if found := list(differences(wanted, getattr(ours, aspect)())):
            problems.append(f"{len(found)} of {len(wanted)} in {aspect}: " + "; ".join(found[:3]))
    expect(not problems, "\n  ".join(problems))
    # The code is the same, so it can refer to more places only if a private variable is repeated.
    demand("mutable places without a symbol", len(ours.nameless), len(theirs.nameless))


def compare_kernel(theirs, ours):
    name = ours.metadata.name
    if theirs.descriptor is None:
        # From LLVM 22 on a private kernel has no symbols, so nothing can find it or launch it.
        demand(f"the metadata of {name}", ours.metadata.interface(), theirs.metadata.interface())
        return Pair(theirs.metadata, ours.metadata)
    expect(ours.entry in ours.program.flow.functions, f"{name} lacks its descriptor or its code")
    own, callees = (
        [kernel.program.listing(kernel.entry) for kernel in (theirs, ours)],
        [
            {kernel.program.listing(each) for each in kernel.named_functions - {kernel.entry}}
            for kernel in (theirs, ours)
        ],
    )
    has_same_body, has_same_callees = own[0] == own[1], callees[0] == callees[1]
    pair = Pair(
        theirs.metadata, ours.metadata, has_same_body and has_same_callees, has_same_callees
    )
    is_same = pair.has_same_code and theirs.descriptor.words == ours.descriptor.words
    is_same &= theirs.metadata.fields == ours.metadata.fields
    # The code does not name the targets of an indirect call, nor show what is in an LDS table.
    data = [kernel.program.data_named_by(kernel.named_functions) for kernel in (theirs, ours)]
    named = [set().union(*side) for side in data]
    if is_same and not theirs.metadata.has_unknown_stack() and not named[1] & LDS_TABLES:
        return pair
    shared = named[0] & named[1] | LDS_TABLES
    unmatched = ({name for each in side if not each & shared for name in each} for side in data)
    demand_no_exchange(f"{name} refers to", *unmatched)
    found = list(ours.shortfalls())
    known = {each.kind: each.amount for each in theirs.shortfalls()} if found else {}
    problems = list(changes(theirs, ours, has_same_body))
    problems += [each.text for each in found if each.amount > known.get(each.kind, 0)]
    expect(not problems, "\n  ".join(f"{name} {problem}" for problem in problems))
    return replace(pair, excused=tuple(each.text for each in found))


def changes(theirs, ours, has_same_body):
    """Yields each way in which the kernel is worse than the compiler's, or does something else."""
    for change in differences(theirs.metadata.interface(), ours.metadata.interface()):
        yield f"has other metadata: {change}"
    if ours.descriptor.modes != theirs.descriptor.modes:
        yield f"has other modes: {ours.descriptor.modes}, expected {theirs.descriptor.modes}"
    if ours.waves() < theirs.waves():
        yield f"loses occupancy: {ours.metadata.figures}, expected {theirs.metadata.figures}"
    yield from other_memory(theirs, ours)
    if has_same_body:
        facts = ours.facts(ours.entry)
        for register in sorted(facts.used & theirs.descriptor.inputs.keys()):
            if (what := theirs.descriptor.inputs[register]) != ours.descriptor.inputs.get(register):
                yield f"is not given the {what[0]} in {register}"
        if ours.descriptor.dimensions < theirs.descriptor.dimensions and not facts.calls:
            yield "is not given all its work-item ids"
    yield from other_arithmetic(theirs, ours)


def other_memory(theirs, ours):
    for figure, extent in [(LDS, "lds"), (SCRATCH, "scratch")]:
        wanted, found = theirs.metadata[figure], ours.metadata[figure]
        if found > wanted:
            yield f"has more memory: {figure} is {found}, expected {wanted}"
        elif found < wanted and not (figure == SCRATCH and theirs.metadata.assumes_stack()):
            # What the compiler's kernel has beyond its visible need is there for its arrays.
            need, spare = getattr(ours, extent), wanted - getattr(theirs, extent).size
            if need.is_open and found - need.size < spare:
                yield f"may lack memory: {figure} is {found}, expected {wanted}"


def other_arithmetic(theirs, ours):
    """Inlining and unrolling repeat operations, so counts matter only if the shapes agree."""

    def shape(kernel):
        names = (each.name for each in kernel.operations(kernel.named_functions))
        jumps = Counter(name[:6] for name in names if name.startswith(("s_cbranch", "s_swappc")))
        return sorted(map(kernel.program.name, kernel.named_functions)), jumps

    wanted, found = theirs.arithmetic(), ours.arithmetic()
    # A callee that is fitted to fewer calls can lose what none of them uses.
    if found <= wanted and len(theirs.named_functions) > 1:
        return
    if wanted.keys() != found.keys() or (wanted != found and shape(theirs) == shape(ours)):
        yield f"does other arithmetic: {dict(found - wanted)}, expected {dict(wanted - found)}"
