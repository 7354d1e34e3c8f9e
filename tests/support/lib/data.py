"""Compares the data of two AMDGPU code objects, of which one may have copies of constants.

From LLVM 22 on, a private constant leaves no symbol. It is then known by what refers to it.
"""

import re
from collections import defaultdict
from os.path import commonprefix

from lib.checking import Mismatch, expect
from lib.variables import constants_in_ir, stem


def demand_no_exchange(what, expected, actual):
    """One optimizer may drop a thing that the other keeps, but neither replaces it."""
    if (lacks := expected - actual) and (adds := actual - expected):
        lacks, adds = (str(sorted(side, key=str)[:2])[:300] for side in (lacks, adds))
        raise Mismatch(f"{what} {adds}, expected {lacks}")


def compare_data(theirs, ours, modules):
    compare_named(theirs, ours)
    if ".rodata" in {s.name for s in theirs.sections} & {s.name for s in ours.sections}:
        pools = Pool(theirs), Pool(ours)
        compare_nameless(*pools)
        demand_one_nameless_address(*pools, modules)
    demand_one_address(theirs, ours, modules)


def compare_named(theirs, ours):
    def values(build):
        found, exports = defaultdict(set), build.exports()
        for symbol in build.data_symbols():
            name = symbol.name if symbol.name in exports else stem(symbol.name)
            found[name].add((build.is_constant(symbol.address), *build.value(symbol)))
        return found

    wanted, found = values(theirs), values(ours)
    for name in sorted(wanted.keys() & found.keys()):
        demand_no_exchange(f"the data of {name} is", wanted[name], found[name])


def demand_one_address(theirs, ours, modules):
    """A constant may have copies that are only read. The program must not see two addresses."""

    def places(build):
        found = defaultdict(set)
        for symbol in build.data_symbols():
            if build.is_constant(symbol.address):
                found[stem(symbol.name), build.value(symbol)].add(symbol.address)
        return found

    wanted = places(theirs)
    # Each OpenMP kernel may have its own description of a place, which the runtime only reads.
    has_regions = any(s.name.endswith("_kernel_environment") for s in ours.data_symbols())
    for (name, value), addresses in places(ours).items():
        if has_regions and name == "unnamed":
            continue
        if len(addresses) > (most := max(1, len(wanted[name, value]))):
            # The reference may have merged equal constants, which need not be merged.
            written = constants_in_ir(modules)
            exposed = {x.address for x in map(ours.symbol_at, ours.exposed_addresses) if x}
            count = len(addresses & exposed)
            problem = f"the constant {name}, {value[0][:40]}, has {count} visible addresses"
            expect(count <= max(most, written[value[0]] or written[name]), problem)


class Pool:
    """The read-only data. A place is an offset in it."""

    def __init__(self, build):
        section = next(each for each in build.sections if each.name == ".rodata")
        self.build, self.start, self.bytes = build, section.address, build.contents(section)
        used = build.stored_addresses.union(*map(build.mentions, build.flow.functions))
        self.nameless = self.places(at for at in used if not build.symbol_at(at))

    def places(self, addresses):
        return {at - self.start for at in addresses if 0 <= at - self.start < len(self.bytes)}

    def constants(self):
        """Each nameless one, taken to end where anything else starts, by its first bytes."""
        named = self.places(symbol.address for symbol in self.build.defined)
        starts, found = sorted(self.nameless | named), defaultdict(set)
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            if start in self.nameless:
                found[self.bytes[start : start + 4]].add(self.bytes[start:end].rstrip(b"\0"))
        return found

    def sample(self, place):
        """The string at a place, or else enough bytes that chance does not repeat them."""
        string = re.compile(rb"[\t\n -~]{2,}\0").match(self.bytes, place)
        return string[0] if string else self.bytes[place : place + 6]

    def occurrences(self, sample):
        return [found.start() for found in re.finditer(re.escape(sample), self.bytes)]

    def repeated_around(self, place, other):
        """The places around `other` whose bytes are also those around `place`."""
        after = commonprefix([self.bytes[at : at + 4096] for at in (place, other)])
        before = commonprefix([self.bytes[max(at - 4096, 0) : at][::-1] for at in (place, other)])
        return range(other - len(before), other + len(after))


def compare_nameless(theirs, ours):
    wanted, found = theirs.constants(), ours.constants()
    for start in sorted(wanted.keys() & found.keys()):
        lacks = {each for each in wanted[start] if each not in ours.bytes}
        adds = {each for each in found[start] if each not in theirs.bytes}
        demand_no_exchange("the data of a nameless constant is", lacks, adds)


def demand_one_nameless_address(theirs, ours, modules):
    for place in sorted(ours.nameless):
        sample = ours.sample(place)
        most, copies = max(1, theirs.bytes.count(sample)), ours.occurrences(sample)
        if len(copies) <= most or not any(sample):
            continue
        exposed = ours.places(ours.build.exposed_addresses) & ours.nameless
        if place in exposed:
            around = (ours.repeated_around(place, copy) for copy in copies if copy != place)
            count = 1 + sum(any(at in each for at in exposed - {place}) for each in around)
            strings = constants_in_ir(modules).items()
            written = sum(n for text, n in strings if isinstance(text, bytes) and sample in text)
            problem = f"the constant {sample[:40]} has {count} visible addresses"
            expect(count <= max(most, written), problem)
