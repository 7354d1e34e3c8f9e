"""Works out from the machine code what a kernel needs, and holds that against what it is given.

Code does not show how far an indexed array reaches. Where that leaves a need open, `Extent` says
so, and the checker lets the compiler's own figure decide.
"""

import struct
from collections import Counter, namedtuple
from functools import cache, cached_property

from lib.code_objects import ARRAYS, CodeObject
from lib.data_flow import ADDRESS, NUMBER, STACK, Flow, Value
from lib.instructions import operations, registers
from lib.kernels import LDS, SCRATCH, Descriptor, processor_of, read_metadata
from lib.variables import stem

# The calling convention has these in the same registers for every callee.
IMPLICIT_INPUTS = {
    "s4": ("dispatch pointer", 0),
    "s5": ("dispatch pointer", 1),
    "s6": ("queue pointer", 0),
    "s7": ("queue pointer", 1),
    "s8": ("implicit argument pointer", 0),
    "s9": ("implicit argument pointer", 1),
    "s10": ("dispatch id", 0),
    "s11": ("dispatch id", 1),
    "s12": ("group id x", 0),
    "s13": ("group id y", 0),
    "s14": ("group id z", 0),
    "s15": ("LDS id", 0),
    "v31": ("work-item ids", 0),
}
ARRAY_WALKERS = dict(zip(["amdgcn.device.init", "amdgcn.device.fini"], ARRAYS, strict=True))
ARGUMENTS = "argument pointer", 0
DYNAMIC_LDS_TABLE = "llvm.amdgcn.dynlds.offset.table"
LDS_TABLES = {DYNAMIC_LDS_TABLE, "llvm.amdgcn.lds.offset.table"}

# The code accesses this many bytes for certain. If it is open, it may access more.
Extent = namedtuple("Extent", "size is_open")
# The same kind of shortfall in two builds has the same `kind`.
Shortfall = namedtuple("Shortfall", "kind amount text")


def reach(starts, successors):
    found, pending = set(starts), list(starts)
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return found


class Program(CodeObject):
    """A code object with its call graph. A function is known by its address."""

    def __init__(self, path):
        super().__init__(path)
        self.operations, self.mentions = cache(self.operations), cache(self.mentions)
        self.reads = cache(self.reads)

    @cached_property
    def processor(self):
        return processor_of(self)

    @cached_property
    def flow(self):
        return Flow(self, self.processor.has_scratch_buffer)

    @cached_property
    def kernels(self):
        symbols = {symbol.name: symbol for symbol in self.defined}
        return {
            key: Kernel(self, metadata, symbols.get(metadata.symbol.strip("'\"")))
            for key, metadata in read_metadata(self.notes).items()
        }

    def name(self, function):
        return stem(self.flow.functions[function].name)

    def operations(self, function):
        body = self.body(self.flow.functions[function])
        return [operation for each in body for operation in operations(each.text)]

    def through_got(self, address):
        is_slot = address in self.pointers and self.section_at(address).name == ".got"
        return (is_slot and self.pointee(address)) or address

    def mentions(self, function):
        """The addresses that its instructions compute."""
        body = self.body(self.flow.functions[function])
        return {self.through_got(each.target) for each in body if each.target is not None}

    @cached_property
    def stored_addresses(self):
        places = (at for at in self.pointers if self.section_at(at).name not in (".got", *ARRAYS))
        return set(map(self.pointee, places)) - {None}

    @cached_property
    def indirect_targets(self):
        functions = self.flow.functions.keys()
        users = [each for each in functions if self.mentions(each) & functions]
        taken = self.stored_addresses.union(*(self.flow.facts(each).used for each in users))
        return (taken & functions) - {kernel.entry for kernel in self.kernels.values()}

    def targets(self, caller, call):
        if call.target is not None:
            return {call.target}
        if array := ARRAY_WALKERS.get(self.name(caller)):
            places = (at for at in self.pointers if self.section_at(at).name == array)
            return set(map(self.pointee, places)) & self.flow.functions.keys()
        return self.indirect_targets

    def callees(self, function):
        return {
            each
            for call in self.flow.facts(function).calls
            for each in self.targets(function, call)
        }

    def reads(self, function):
        """The implicit inputs that it reads, or that its callees do."""
        used = (self.flow.facts(each).used for each in reach([function], self.callees))
        return IMPLICIT_INPUTS.keys() & set().union(*used)

    @cached_property
    def exposed_addresses(self):
        """The addresses stored or compared, by which the program could tell copies apart."""
        exposed = {each: set(self.flow.facts(each).exposed) for each in self.flow.functions}
        count = None
        while count != (count := sum(map(len, exposed.values()))):
            for function, roots in exposed.items():
                for call in self.flow.facts(function).calls:
                    passed = {x for callee in self.targets(function, call) for x in exposed[callee]}
                    roots |= Value.mix(call.state[x] for x in passed if isinstance(x, str)).roots
        found = self.stored_addresses.union(*exposed.values())
        return {root for root in found if isinstance(root, int)}


class Kernel:
    def __init__(self, program, metadata, symbol):
        self.program, self.metadata, self.processor = program, metadata, program.processor
        self.descriptor = symbol and Descriptor(program, symbol, program.processor)
        self.entry = symbol and self.descriptor.entry

    def facts(self, function):
        return self.program.flow.facts(function)

    @cached_property
    def functions(self):
        """It and all that it may call."""
        return reach([self.entry], self.program.callees)

    @cached_property
    def named_functions(self):
        """It and the functions whose addresses it computes, which takes no walk to find."""
        known = self.program.flow.functions.keys()
        return reach([self.entry], lambda function: self.program.mentions(function) & known)

    def operations(self, functions):
        return [each for function in functions for each in self.program.operations(function)]

    def names(self, functions, operand):
        return any(operand in each.sources for each in self.operations(functions))

    def arithmetic(self):
        found = self.operations(self.named_functions)
        return Counter(kind for operation in found for kind in operation.arithmetic())

    def waves(self):
        vgprs = max(self.metadata["vgpr_count"], self.descriptor.vgprs)
        return self.processor.waves(vgprs, self.metadata["sgpr_count"], self.descriptor.lanes)

    def shortfalls(self):
        for what, given, needed in [*self.registers(), *self.memory()]:
            if given < needed:
                yield Shortfall(what, needed - given, f"has {given} {what}, but needs {needed}")
        problems = [*self.contradictions(), *self.lost_inputs(), *self.undeclared_arguments()]
        for text in dict.fromkeys(problems):
            yield Shortfall(text.partition(" in ")[0], 1, text)

    def registers(self):
        """Yields each kind of register, with how many the kernel has and needs."""
        operands = {
            x for each in self.operations(self.functions) for x in each.results + each.sources
        }
        count = Counter()
        for name in registers(operands):
            count[name[0]] = max(count[name[0]], int(name[1:]) + 1)
        descriptor, metadata = self.descriptor, self.metadata
        vector = max(count["v"], count["a"])
        if self.processor.shares_registers:
            yield "VGPRs before its AGPRs", descriptor.first_agpr, count["v"]
            vector = descriptor.first_agpr + count["a"] if count["a"] else count["v"]
        # These lie above the numbered SGPRs, and the last only up to gfx9.
        words = {each.split("_")[0] for each in operands if isinstance(each, str)}
        scalar = count["s"] + (6 if "flat" in words else 2 if "vcc" in words else 0)
        yield "VGPRs", descriptor.vgprs, max(vector, metadata["vgpr_count"])
        yield "SGPRs", descriptor.sgprs, max(scalar, metadata["sgpr_count"])
        yield "VGPRs by its metadata", metadata["vgpr_count"], max(count["v"], count["a"])
        yield "AGPRs by its metadata", metadata["agpr_count"], count["a"]
        yield "SGPRs by its metadata", metadata["sgpr_count"], count["s"]

    def memory(self):
        yield "bytes of scratch", self.descriptor.scratch, self.scratch.size
        # Dynamic LDS follows the kernel's own, and only the launch knows its size.
        if not self.lds.is_open and not self.has_dynamic_lds():
            yield "bytes of LDS", self.descriptor.lds, self.lds.size

    def has_dynamic_lds(self):
        kinds = {each["value_kind"] for each in self.metadata.arguments}
        return bool(kinds & {"hidden_dynamic_lds_size", "dynamic_shared_pointer"})

    @cached_property
    def lds(self):
        accesses = [each for function in self.functions for each in self.facts(function).lds]
        ends = [each.address.offset + each.end for each in accesses if each.address.base == NUMBER]
        is_open = len(ends) < len(accesses) or self.names(self.functions, "src_shared_base")
        return Extent(max(ends, default=0), is_open)

    def frame(self, function):
        facts, base = self.facts(function), NUMBER if function == self.entry else STACK
        scale = self.descriptor.lanes if self.processor.has_scratch_buffer else 1
        tops = [each.offset // scale for each in facts.stack_pointers if each.base == base]
        if any(tops) or (tops and function == self.entry):
            return Extent(max(tops), False)
        # A function that makes no call leaves the stack pointer below its frame.
        fixed = [each for each in facts.scratch if each.address.base == base]
        size = max((each.address.offset // scale + each.end for each in fixed), default=0)
        if function == self.entry:
            is_open = len(fixed) < len(facts.scratch) or self.names([function], "src_private_base")
        else:
            indexed = (each.address for each in facts.scratch if each.address.base is None)
            is_open = STACK in facts.used | Value.mix(indexed).roots
        return Extent(size, is_open)

    @cached_property
    def stack(self):
        """The deepest chain of direct calls, and whether more may be needed as the kernel runs."""
        depths, unbounded = {}, []

        def depth(function):
            if function not in depths:
                depths[function], facts = None, self.facts(function)
                frame = self.frame(function)
                chains = [frame]
                for call in facts.calls:
                    below = call.target and depth(call.target)
                    if not below:
                        unbounded.append(function)
                    elif call.state[STACK] == Value.entry(STACK):
                        chains.append(below)
                    else:
                        chains.append(below._replace(size=frame.size + below.size))
                sizes, opens = zip(*chains, strict=True)
                depths[function] = Extent(max(sizes), any(opens))
            return depths[function]

        return depth(self.entry), bool(unbounded)

    @property
    def scratch(self):
        return self.stack[0]

    def contradictions(self):
        descriptor, metadata = self.descriptor, self.metadata
        pairs = {
            LDS: descriptor.lds,
            SCRATCH: descriptor.scratch,
            "kernarg_segment_size": descriptor.argument_size,
            "wavefront_size": descriptor.lanes,
        }
        for name, value in pairs.items():
            if metadata[name] != value:
                yield f"has another {name} in its descriptor: {value}, not {metadata[name]}"
        is_flagged = descriptor.has_dynamic_stack or "uses_dynamic_stack" not in metadata.fields
        if self.stack[1] and not (metadata.has_unknown_stack() and is_flagged):
            yield "recurses or calls through a pointer, but has no dynamic stack"
        if self.scratch.size and not descriptor.enables_scratch:
            yield "uses scratch, but does not enable it"

    def lost_inputs(self):
        program = self.program
        for function in sorted(self.functions):
            for call in self.facts(function).calls:
                wanted = {
                    (x, each)
                    for each in program.targets(function, call)
                    for x in program.reads(each)
                }
                for register, callee in sorted(wanted):
                    value = call.state[register]
                    if function != self.entry:
                        is_passed = value == Value.entry(register)
                    else:
                        is_passed = self.provides(register, value, callee)
                    if not is_passed:
                        yield (
                            f"does not pass the {IMPLICIT_INPUTS[register][0]} in {register}"
                            f" from {program.name(function)} to {program.name(callee)}"
                        )

    def provides(self, register, value, callee):
        """Whether the value is the one that the callee expects of the kernel in that register."""
        inputs, below = self.descriptor.inputs, reach([callee], self.program.callees)
        if register == "v31":
            axes = {axis for each in below for axis in self.facts(each).axes}
            sources = {"v0" if self.processor.packs_item_ids else f"v{axis}" for axis in axes}
            return max(axes, default=0) < self.descriptor.dimensions and sources <= value.roots
        if register == "s15":
            return value.base == NUMBER and self.is_lds_id(value.offset, below)
        if register == "s8":
            return (inputs.get(value.base), value.offset) == (ARGUMENTS, self.hidden_offset())
        if register == "s9":
            return (ARGUMENTS[0], 1) in map(inputs.get, value.roots)
        return (inputs.get(value.base), value.offset) == (IMPLICIT_INPUTS[register], 0)

    def is_lds_id(self, number, functions):
        """The id is the kernel's row in each table that those functions look their LDS up in."""
        program = self.program
        mentioned = {address for each in functions for address in program.mentions(each)}
        for table in filter(None, map(program.symbol_at, mentioned)):
            name = stem(table.name)
            if name in LDS_TABLES and not 0 <= 4 * number < table.size:
                return False
            if name == DYNAMIC_LDS_TABLE:
                (start,) = struct.unpack("<I", program.read(table.address + 4 * number, 4))
                if start != self.descriptor.lds:
                    return False
        return True

    def hidden_offset(self):
        ends = (int(x["offset"]) + int(x["size"]) for x in self.metadata.explicit_arguments())
        return -(-max(ends, default=0) // 8) * 8

    def undeclared_arguments(self):
        """The runtime fills in only the hidden arguments that the metadata lists."""
        hidden = self.hidden_offset()
        declared = [(int(x["offset"]), int(x["size"])) for x in self.metadata.arguments]
        for function in sorted(self.functions):
            for address, start, end in self.facts(function).loads:
                if function != self.entry:
                    origin = hidden if address.base == "s8" else None
                elif address.base in (None, NUMBER, ADDRESS):
                    continue
                elif what := self.descriptor.inputs.get(address.base):
                    origin = 0 if what == ARGUMENTS else None
                else:
                    yield f"loads through a register that it is not given in {address.base}"
                    continue
                if origin is not None and (first := origin + address.offset + start) >= hidden:
                    last = first + end - start
                    if not any(at < last and first < at + size for at, size in declared):
                        yield f"reads the hidden argument at {first - hidden}, but does not list it"
