"""Reads a linked AMDGPU code object, in all but where things lie in it.

An address is described by what is there, so a reference to the wrong symbol is a difference.
"""

import re
import struct
from bisect import bisect_right
from collections import defaultdict, namedtuple
from functools import cached_property
from itertools import chain
from pathlib import Path

from lib.checking import run

Symbol = namedtuple("Symbol", "name info other section address size")
# An instruction that computes an address has it as its target, and its text lacks the offset.
Instruction = namedtuple("Instruction", "address text target")
SYMTAB, RELA, NOBITS, DYNSYM = 2, 4, 8, 11
OBJECT, FUNCTION = 1, 2
WRITABLE, CUDA = 1, 190
ARRAYS = (".init_array", ".fini_array")
PADDING = {0xBF800000, 0xBF9F0000}
INSTRUCTION = re.compile(r"^\t(.*?)\s*// ([0-9A-F]+): (\w+)(?: (\w+))?", re.M)
# Little-endian ELF64 for HSA.
HEADER = re.compile(rb"\x7fELF\x02\x01\x01\x40")


def embedded_code_objects(contents):
    """Each runs to the end of the contents, since what follows an object does no harm."""
    return [contents[found.start() :] for found in HEADER.finditer(contents)]


class Section(namedtuple("Section", "name type flags address offset size link info align stride")):
    def is_mutable(self):
        """Only the loader writes to .data.rel.ro. The flags of a cubin's sections say nothing."""
        is_exempt = self.name.startswith((".data.rel.ro", ".got", ".nv."))
        return bool(self.flags & WRITABLE) and not is_exempt


class ElfFile:
    def __init__(self, path):
        self.path, self.bytes = path, Path(path).read_bytes()
        self.is_cubin = self.bytes[18] == CUDA
        start, self.flags, count, names = struct.unpack_from("<QI8xHH", self.bytes, 40)
        self.sections = [
            Section(*struct.unpack_from("<IIQQQQIIQQ", self.bytes, start + 64 * number))
            for number in range(count)
        ]
        self.sections = [s._replace(name=self.string(names, s.name)) for s in self.sections]
        self.dynamic = self.symbols(DYNSYM)
        # The numbers of unnamed symbols, and whether a private one is listed, mean nothing.
        self.defined = [
            s._replace(name=re.sub(r"^__unnamed_\d+$", "__unnamed", s.name))
            for s in self.symbols(SYMTAB)
            if s.size and 0 < s.section < count and not s.name.startswith(".L")
        ]
        self.defined.sort(key=lambda symbol: (symbol.address, symbol.name))

    def string(self, table, offset):
        start = self.sections[table].offset + offset
        return self.bytes[start : self.bytes.index(0, start)].decode(errors="replace")

    def contents(self, section):
        if section.type == NOBITS:
            return bytes(section.size)
        return self.bytes[section.offset : section.offset + section.size]

    def entries(self, kind, layout):
        for section in self.sections:
            if section.type == kind:
                for entry in struct.iter_unpack(layout, self.contents(section)):
                    yield section, entry

    def symbols(self, kind):
        return [
            Symbol(self.string(table.link, name), *rest)
            for table, (name, *rest) in self.entries(kind, "<IBBHQQ")
        ]

    def exports(self):
        return {s.name: (s.info, s.other, s.size) for s in self.dynamic if s.section}

    def imports(self):
        return {s.name for s in self.dynamic if s.name and not s.section}


class CodeObject(ElfFile):
    def __init__(self, path):
        super().__init__(path)
        self.pointers = {
            place: (self.dynamic[symbol].name, addend)
            for _, (place, _, symbol, addend) in self.entries(RELA, "<QIIq")
        }
        # These are the mutable places that describe() was asked about, and that have no symbol.
        self.nameless = set()

    def pointer(self, place):
        name, addend = self.pointers[place]
        return f"{name}+{addend}" if name else self.describe(addend)

    def pointee(self, place):
        """The address that the loader writes there, unless it is that of an undefined symbol."""
        name, addend = self.pointers[place]
        if not name:
            return addend
        return next(
            (s.address + addend for s in self.dynamic if s.name == name and s.section), None
        )

    def symbol_at(self, address):
        before = bisect_right(self.defined, address, key=lambda symbol: symbol.address)
        if before and address - (near := self.defined[before - 1]).address < near.size:
            return near
        return None

    def section_at(self, address):
        inside = (s for s in self.sections if s.address and 0 <= address - s.address < s.size)
        return next(inside, None)

    def read(self, address, size):
        """Stops at the end of the section."""
        section = self.section_at(address)
        size = min(size, section.address + section.size - address)
        start = section.offset + address - section.address
        return bytes(size) if section.type == NOBITS else self.bytes[start : start + size]

    def describe(self, address):
        if near := self.symbol_at(address):
            return f"{near.name}+{address - near.address}"
        if address in self.pointers:
            return f"&{self.pointer(address)}"
        if not (section := self.section_at(address)):
            return "nothing"
        if section.name == ".text":
            return ".text"
        if section.is_mutable():
            self.nameless.add(address)
        return self.describe_bytes(address)

    def describe_bytes(self, address):
        """A private symbol has left no name. Its neighbours may differ, so this stops early."""
        return f"{self.section_at(address).name}:{self.read(address, 64).split(bytes(1))[0]}"

    def operand(self, user, address):
        """Describes an address that the instruction at `user` computes."""
        if address in self.pointers and self.describe(user).startswith("amdgcn.device."):
            # These kernels walk the constructors, whose end is also the start of something else.
            target = self.pointers[address][1]
            for section in self.sections:
                if section.name in ARRAYS and 0 <= target - section.address <= section.size:
                    return f"&{section.name}+{target - section.address}"
        return self.describe(address)

    def data(self, symbol):
        section = self.sections[symbol.section]
        start = symbol.address - section.address
        data = bytearray(self.contents(section)[start : start + symbol.size])
        pointers = [
            (offset, self.pointer(symbol.address + offset))
            for offset in range(symbol.size)
            if symbol.address + offset in self.pointers
        ]
        if symbol.name.endswith(".kd"):
            pointers.append(self.describe(symbol.address + struct.unpack_from("<q", data, 16)[0]))
            data[16:24] = bytes(8)
        return data.hex(), *pointers

    def collect(self, kind, lines_of):
        """The lines of each symbol of a kind. Symbols with one name share an entry."""
        found = defaultdict(list)
        for symbol in self.defined:
            if symbol.info & 15 == kind:
                key = symbol.name, symbol.info, self.sections[symbol.section].name
                found[key].append(lines_of(symbol))
        return {key: list(chain(*sorted(lines))) for key, lines in found.items()}

    def variables(self):
        return self.collect(OBJECT, lambda symbol: [str(self.data(symbol))])

    def arrays(self):
        """The constructors and destructors, in order."""
        return {
            section.name: [self.pointer(section.address + at) for at in range(0, section.size, 8)]
            for section in self.sections
            if section.name in ARRAYS
        }

    @cached_property
    def instructions(self):
        found, counters = [], {}
        for text, address, _, literal in INSTRUCTION.findall(run("llvm-objdump", "-d", self.path)):
            address, target = int(address, 16), None
            if counter := re.match(r"s_getpc_b64 s\[(\d+):", text):
                counters[f"s{counter[1]}"] = address + 4
            elif add := re.match(r"s_add(c?)(?:_co)?(_ci)?_u32 (s\d+), \3,", text):
                high = add[1] or add[2]
                if not high and literal and add[3] in counters:
                    offset = (int(literal, 16) ^ 1 << 31) - (1 << 31)
                    text, target = add[0], counters.pop(add[3]) + offset
                    counters[f"high s{int(add[3][1:]) + 1}"] = None
                elif high and f"high {add[3]}" in counters:
                    del counters[f"high {add[3]}"]
                    text = add[0]
            found.append(Instruction(address, text, target))
        return found

    def body(self, symbol):
        ends = symbol.address, symbol.address + symbol.size
        first, last = (bisect_right(self.instructions, (end,)) for end in ends)
        return self.instructions[first:last]

    def functions(self):
        def lines(symbol):
            return [
                text if target is None else f"{text} {self.operand(address, target)}"
                for address, text, target in self.body(symbol)
            ]

        return self.collect(FUNCTION, lines)

    @cached_property
    def notes(self):
        return re.sub(r"(AMDGPU +)0x\w+", r"\1", run("llvm-readelf", "--notes", self.path))

    def metadata(self):
        """The notes' text: each kernel's by name, and the rest in no order, as inputs have none."""
        kernel = re.compile(r"^  - \..*\n(?:    .*\n)*", re.M)
        found = defaultdict(list)
        for text in sorted(kernel.findall(self.notes)):
            found[re.search(r"\.symbol: +(\S+)", text)[1]] += text.splitlines()
        return {**found, "the module": sorted(kernel.sub("", self.notes).splitlines())}

    def padding(self):
        """How many runs of padding are longer than alignment needs, and whether one is last."""
        code = b"".join(self.contents(s) for s in self.sections if s.name == ".text")
        marks = bytes(word in PADDING for (word,) in struct.iter_unpack("<I", code))
        return len(re.findall(rb"\x01{64,}\x00", marks)), marks.endswith(b"\x01" * 48)
