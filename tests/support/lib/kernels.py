"""Reads what a code object says of each kernel, in its descriptor and in the metadata note."""

import re
import struct
from dataclasses import dataclass

from lib.checking import expect

FIELD = re.compile(r"^(?:  -|   ) \.(\w+): *(.*(?:\n {6}.*)*)", re.M)
FIGURE = re.compile(r"\w+_count|\w+_segment_fixed_size|uses_dynamic_stack")
LDS, SCRATCH = "group_segment_fixed_size", "private_segment_fixed_size"
# This is the default of LLVM's -amdgpu-assume-external-call-stack-size.
ASSUMED_STACK = 16384
# The inputs that a descriptor can enable, in the order of their bits, and their registers.
USER_INPUTS = {
    "scratch buffer": 4,
    "dispatch pointer": 2,
    "queue pointer": 2,
    "argument pointer": 2,
    "dispatch id": 2,
    "flat scratch": 2,
    "scratch size": 1,
}


@dataclass(frozen=True)
class Processor:
    name: str

    @property
    def generation(self):
        return int(self.name[3:-2])

    @property
    def shares_registers(self):
        """Whether a kernel's AGPRs follow its VGPRs in one file."""
        return self.name.startswith(("gfx90a", "gfx94", "gfx95"))

    @property
    def packs_item_ids(self):
        return self.shares_registers or self.generation >= 11

    @property
    def has_scratch_buffer(self):
        """With one, the stack pointer counts the bytes of a whole wave."""
        return self.name == "gfx90a" or not self.packs_item_ids

    def waves(self, vgprs, sgprs, lanes):
        """For each SIMD, as far as registers decide it."""
        if self.generation <= 9:
            most, file, granule = (8, 512, 8) if self.shares_registers else (10, 256, 4)
            most = min(most, 800 // max(sgprs, 1))
        else:
            is_large = self.name in ("gfx1100", "gfx1101", "gfx1151") or self.generation >= 12
            most, file, granule = (16, 1536, 24) if is_large else (16, 1024, 16)
            if self.name.startswith("gfx101"):
                most, granule = 20, 8
            file, granule = file * 32 // lanes, granule * 32 // lanes
        return min(most, file // (-(-max(vgprs, 1) // granule) * granule))


def processor_of(code):
    # A generic target, such as gfx10-3-generic, stands for the first processor of its family.
    name = re.search(r"amdhsa\.target:.*-(gfx[-\w]+)", code.notes)[1]
    if name.endswith("-generic"):
        major, minor, *_ = [*re.findall(r"\d+", name), "0"]
        name = f"gfx{major}{minor}0"
    return Processor(name)


def bits(word, first, count=1):
    return word >> first & (1 << count) - 1


class Descriptor:
    """What the hardware is told. The layout is in LLVM's AMDGPUUsage, under Kernel Descriptor."""

    def __init__(self, code, symbol, processor):
        fields = struct.unpack("<III4xq20xIIIHH4x", code.read(symbol.address, 64))
        self.lds, self.scratch, self.argument_size, entry = fields[:4]
        third, first, second, properties, preload = fields[4:]
        self.entry, self.words = symbol.address + entry, fields[:3] + fields[4:]
        self.lanes = 32 if bits(properties, 10) else 64
        granule = 8 if processor.shares_registers or self.lanes == 32 else 4
        self.vgprs = (bits(first, 0, 6) + 1) * granule
        self.first_agpr = (bits(third, 0, 6) + 1) * 4 if processor.shares_registers else None
        # From gfx10 on, every wave has all the SGPRs.
        self.sgprs = (bits(first, 6, 4) + 1) * 8 if processor.generation <= 9 else 128
        self.enables_scratch, self.has_dynamic_stack = bits(second, 0), bits(properties, 11)
        self.dimensions = bits(second, 11, 2) + 1
        # These say how the code runs, such as its rounding, and do not follow from the code.
        self.modes = first >> 10, second >> 24, bits(third, 16), self.lanes, preload

        user = [
            (name, part)
            for bit, (name, size) in enumerate(USER_INPUTS.items())
            for part in range(size * bits(properties, bit))
        ]
        user += [("preloaded argument", part) for part in range(len(user), bits(second, 1, 5))]
        system = [(f"group id {axis}", 0) for bit, axis in enumerate("xyz", 7) if bits(second, bit)]
        # This is what each SGPR holds as the kernel starts, and which of its words.
        self.inputs = {f"s{number}": what for number, what in enumerate(user + system)}


class Metadata:
    """What the runtime is told of one kernel."""

    def __init__(self, text):
        self.fields = dict(FIELD.findall(text))
        self.name, self.symbol = self.fields["name"], self.fields["symbol"]
        self.figures = {key: x for key, x in self.fields.items() if FIGURE.fullmatch(key)}
        self.arguments = [
            dict(re.findall(r"\.(\w+): +(.*)", entry))
            for entry in self.fields.get("args", "").split("\n      - ")[1:]
        ]

    def __getitem__(self, figure):
        return int(self.fields.get(figure, 0))

    def explicit_arguments(self):
        return [each for each in self.arguments if not each["value_kind"].startswith("hidden_")]

    def interface(self):
        """The fields that do not follow from the code."""
        derived = {*self.figures, "args", "kernarg_segment_size", "kernarg_segment_align"}
        kept = {key: value for key, value in self.fields.items() if key not in derived}
        return kept | {"args": [str(each) for each in self.explicit_arguments()]}

    def assumes_stack(self):
        """Code object v4 has no flag for a dynamic stack. The back end adds a guess instead."""
        return "uses_dynamic_stack" not in self.fields and self[SCRATCH] >= ASSUMED_STACK

    def has_unknown_stack(self):
        return self.fields.get("uses_dynamic_stack") == "true" or self.assumes_stack()


def read_metadata(notes):
    """Each kernel's, by its name, its symbol and its runtime handle."""
    found = {}
    for kernel in map(Metadata, re.findall(r"^  - \..*\n(?:    .*\n)*", notes, re.M)):
        key = kernel.name, kernel.symbol, kernel.fields.get("device_enqueue_symbol", "")
        expect(key not in found, f"the kernel {kernel.name} is described twice")
        found[key] = kernel
    return found


def printf_formats(notes):
    """The entries without their numbers, which depend on the order of the calls."""
    tables = re.findall(r"^amdhsa\.printf:\n((?:  - .*\n)*)", notes, re.M)
    return len(tables), sorted(set(re.findall(r"^  - \W?\d+:(.*)", "".join(tables), re.M)))
