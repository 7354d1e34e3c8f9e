"""usage: inject.py SUPPORT FOLDER CLANG PROCESSOR...

Compiles victims.hip, patches each fault into a copy of the code object, and fails unless the
checker rejects that copy for the right reason. It must accept the source scheduled in another way.
"""

import re
import struct
import sys
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, sys.argv[1])

from lib.checker import check_code, summarize
from lib.checking import Mismatch, expect, run
from lib.kernels import LDS, SCRATCH
from lib.needs import Program

FLAGS = "--no-default-config -x hip -O2 -nogpuinc -nogpulib -cuid=same -mcode-object-version=5"
FLAGS += " --offload-device-only --no-gpu-bundle-output -c"
NO_OPERATION = struct.pack("<I", 0xBF800000)
# These are the first bit and the width of some of a descriptor's fields.
FIELDS = {
    LDS: (0, 32),
    SCRATCH: (32, 32),
    "first AGPR": (352, 6),
    "VGPRs": (384, 6),
    "SGPRs": (390, 4),
    "denormals": (400, 2),
    "dimensions": (427, 2),
    "dispatch pointer": (449, 1),
    "dynamic stack": (459, 1),
}
FAULTS = []


class Patch:
    def __init__(self, program):
        self.program, self.bytes = program, bytearray(program.bytes)
        self.symbols = {symbol.name: symbol for symbol in program.defined}

    def write(self, address, data):
        section = self.program.section_at(address)
        start = section.offset + address - section.address
        self.bytes[start : start + len(data)] = data

    def replace(self, old, new):
        expect(old in self.bytes and len(old) == len(new), f"cannot replace {old}")
        self.bytes = self.bytes.replace(old, new)

    def descriptor(self, kernel, field, value):
        address, (first, width) = self.symbols[f"{kernel}.kd"].address, FIELDS[field]
        section = self.program.section_at(address)
        word = int.from_bytes(
            self.bytes[section.offset + address - section.address :][:64], "little"
        )
        word = word & ~((1 << width) - 1 << first) | value << first
        self.write(address, word.to_bytes(64, "little"))

    def find_key(self, kernel, key):
        """Where the value is in the note, whose maps have their keys in order."""
        name = self.bytes.index(b".name" + bytes([0xA0 + len(kernel)]) + kernel.encode())
        search = self.bytes.rindex if key < "name" else self.bytes.index
        return search(key.encode(), *((0, name) if key < "name" else (name,))) + len(key)

    def metadata(self, kernel, key, value):
        at = self.find_key(kernel, key)
        width = {0xCC: 1, 0xCD: 2}.get(self.bytes[at], 0)
        self.bytes[at + bool(width) : at + width + 1] = value.to_bytes(width or 1, "big")

    def memory(self, kernel, figure, change):
        (found,) = (each for key, each in self.program.kernels.items() if key[0] == kernel)
        self.descriptor(kernel, figure, change(found.metadata[figure]))
        self.metadata(kernel, figure, change(found.metadata[figure]))

    def instructions(self, function, pattern):
        """The address and the size of each that matches."""
        body = self.program.body(self.symbols[function])
        found = [
            (each.address, after.address - each.address)
            for each, after in pairwise(body)
            if re.search(pattern, each.text)
        ]
        expect(found, f"{function} has no {pattern}")
        return found

    def remove(self, function, pattern):
        for address, size in self.instructions(function, pattern):
            self.write(address, NO_OPERATION * (size // 4))

    def retarget(self, function, target):
        """Makes the function's first computed address another."""
        old = next(each for each in self.program.body(self.symbols[function]) if each.target)
        (offset,) = struct.unpack("<i", self.program.read(old.address + 4, 4))
        self.write(old.address + 4, struct.pack("<i", offset + target - old.target))


def fault(reason, processors="gfx"):
    return lambda function: FAULTS.append((function, reason, processors))


@fault(r"registers has \d+ VGPRs, but needs")
def too_few_vgprs(patch):
    patch.descriptor("registers", "VGPRs", 5)
    patch.metadata("registers", "vgpr_count", 24)


@fault("has 8 SGPRs, but needs", "gfx9")
def too_few_sgprs(patch):
    patch.descriptor("registers", "SGPRs", 0)
    patch.metadata("registers", "sgpr_count", 8)


@fault("has 72 VGPRs, but needs 93", "gfx90a")
def no_room_for_agprs(patch):
    patch.descriptor("registers", "VGPRs", 8)
    patch.metadata("registers", "vgpr_count", 71)


@fault("has 32 VGPRs before its AGPRs, but needs 71", "gfx90a")
def agprs_over_vgprs(patch):
    patch.descriptor("registers", "first AGPR", 7)


@fault("(?s)has 0 VGPRs by its metadata.*has 0 bytes of scratch")
def all_figures_zero(patch):
    for field in ("VGPRs", "SGPRs"):
        patch.descriptor("stack", field, 0)
        patch.metadata("stack", f"{field[:-1].lower()}_count", 0)
    patch.memory("stack", SCRATCH, lambda _: 0)


@fault("stack may lack memory: private")
def too_little_scratch(patch):
    patch.memory("stack", SCRATCH, lambda size: size - 16)


@fault("tile may lack memory: group")
def too_little_lds(patch):
    patch.memory("tile", LDS, lambda size: size - 4)


@fault("has another group_segment_fixed_size in its descriptor")
def no_lds_in_the_descriptor(patch):
    patch.descriptor("tile", LDS, 0)


@fault("stack has more memory")
def more_scratch(patch):
    patch.memory("stack", SCRATCH, lambda size: size + 4)


@fault("tile has more memory")
def more_lds(patch):
    patch.memory("tile", LDS, lambda size: size + 4)


@fault("product loses occupancy")
def fewer_waves(patch):
    patch.descriptor("product", "VGPRs", 30)


@fault("has no dynamic stack")
def fixed_stack(patch):
    patch.descriptor("recursive", "dynamic stack", 0)


@fault("one does not pass the LDS id in s15")
def lost_lds_id(patch):
    patch.remove("one", r"s_mov_b32 s15, \d")


@fault("does not pass the LDS id in s15")
def other_lds_table(patch):
    table = patch.symbols["llvm.amdgcn.dynlds.offset.table"]
    patch.write(table.address, bytes(table.size))


@fault("items does not pass the work-item ids in v31")
def lost_item_ids(patch):
    patch.remove("items", r"v_\w+ v31,")


@fault("items does not pass the work-item ids in v31")
def item_id_not_enabled(patch):
    patch.descriptor("items", "dimensions", 0)


@fault("dispatch does not pass the dispatch pointer")
def dispatch_pointer_not_enabled(patch):
    patch.descriptor("dispatch", "dispatch pointer", 0)


@fault("hidden does not pass the implicit argument pointer in s8")
def lost_implicit_arguments(patch):
    patch.remove("hidden", r"s_add\w+ (s8|s\[8:9\]),")


@fault("hidden reads the hidden argument at 4, but does not list it")
def unlisted_hidden_argument(patch):
    name = patch.find_key("hidden", "max_flat_workgroup_size")
    at = patch.bytes.rindex(b".offset", 0, patch.bytes.rindex(b"hidden_block_count_y", 0, name))
    patch.bytes[at + len(".offset")] = 127


@fault("red green blue.* has 2 visible addresses")
def duplicated_literal(patch):
    (copy,) = patch.program.mentions(patch.symbols["letter"].address)
    patch.write(copy, b"red green blue")
    patch.retarget("which", copy)


@fault("which refers to")
def other_literal(patch):
    patch.retarget("which", *patch.program.mentions(patch.symbols["letter"].address))


@fault("the data of .* is .*two there")
def changed_literal(patch):
    patch.replace(b"two three", b"two there")


@fault("the data of counter is")
def changed_variable(patch):
    patch.write(patch.symbols["counter"].address, b"\x08")


@fault("the data of cursor is")
def changed_relocation(patch):
    place = patch.symbols["cursor"].address
    (entry,) = (x for _, x in patch.program.entries(4, "<QQq") if x[0] == place)
    patch.replace(struct.pack("<QQq", *entry), struct.pack("<QQq", *entry[:2], entry[2] + 4))


@fault("exports differ: .*spare has None")
def lost_symbol(patch):
    patch.replace(b"\0spare\0", b"\0space\0")


@fault("product does other arithmetic")
def sum_for_product(patch):
    ((address, _),) = patch.instructions("product", "v_mul_f32_e32")
    (word,) = struct.unpack("<I", patch.program.read(address, 4))
    addition = 1 if patch.program.processor.generation == 9 else 3
    patch.write(address, struct.pack("<I", word & (1 << 25) - 1 | addition << 25))


@fault("product has other modes")
def flushed_denormals(patch):
    patch.descriptor("product", "denormals", 0)


def check(folder, clang, processor):
    """Returns how many faults the checker has missed."""
    expected, actual = folder / "expected", folder / "actual"
    source = Path(__file__).with_name("victims.hip")
    command = [clang, *FLAGS.split(), f"--offload-arch={processor}", source, "-o"]
    run(*command, expected)
    run(*command, actual, "-mllvm", "-enable-post-misched=false")
    pairs = check_code(expected, actual)
    expect(not all(pair.has_same_code for pair in pairs), "the other schedule is the same")
    program, missed = Program(expected), 0
    faults = [each for each in FAULTS if processor.startswith(each[2])]
    for inject, reason, _ in faults:
        inject(patch := Patch(program))
        actual.write_bytes(patch.bytes)
        try:
            outcome = summarize(check_code(expected, actual))
        except Mismatch as problem:
            outcome = str(problem)
        if not re.search(reason, outcome):
            print(f"FAIL {processor}, {inject.__name__}: {outcome}")
            missed += 1
    print(f"{processor}: {len(faults) - missed} of {len(faults)} faults are caught")
    return missed


if __name__ == "__main__":
    _, _, root, compiler, *processors = sys.argv
    Path(root).mkdir(parents=True, exist_ok=True)
    sys.exit(sum(check(Path(root), compiler, each) for each in processors) > 0)
