"""Follows values through the machine code of AMDGPU functions, along every path.

A value is exact if it is a number, an address, or what a register held at the function's entry
plus a number. Exact values survive copies, spills to lanes and to the frame, and calls that leave
their register alone. Of any other value only its roots are known: the entry registers and the
addresses that it was computed from. What is loaded from memory has none.
"""

import re
from collections import namedtuple
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush

from lib.code_objects import FUNCTION, Symbol
from lib.instructions import operations, registers

NUMBER, ADDRESS, STACK = "number", "address", "s32"
# A callee may change these without restoring them.
VOLATILE = frozenset(
    f"{file}{number}"
    for file, count in [("s", 30), ("v", 40), ("a", 32)]
    for number in range(count)
)
PAIRS_WITH_IDS = ("s12", "s13"), ("s14", "s15"), ("v30", "v31")
EXITS = "s_branch", "s_setpc", "s_endpgm"
COPY = re.compile(r"s_movk?_[bi]\d+$|v_(dual_)?mov_b\d+(_e\d+)?$|v_accvgpr_|v_readfirstlane")
ADD = re.compile(r"s_(add|sub)k?_(co_|nc_)?[iu](32|64)$")
COMPARE = re.compile(r"[sv]_(dual_)?(cmp|sub)")
LOGIC = re.compile(r"s_(and|or|xor)(n2|_not1)?_(saveexec_)?b(32|64)")


class Value(namedtuple("Value", "base offset roots lanes", defaults=[frozenset()])):
    """The base is NUMBER, ADDRESS, an entry register, or None if the value is not exact."""

    @staticmethod
    @cache
    def entry(register):
        return Value(register, 0, frozenset([register]))

    @staticmethod
    def number(number):
        return Value(NUMBER, signed(number), frozenset())

    @staticmethod
    def address(address):
        return Value(ADDRESS, address, frozenset([address]))

    @staticmethod
    def mix(values):
        roots = [value.roots for value in values if value.roots]
        return Value(None, None, frozenset().union(*roots)) if roots else UNKNOWN

    def join(self, other, key):
        """An SGPR that only some paths set is undefined on the others, and holds no input."""
        is_scalar = isinstance(key, str) and key[0] == "s" and key != STACK
        kept = (each for each in (self, other) if not (is_scalar and each == Value.entry(key)))
        return Value.mix(kept)._replace(lanes=self.lanes & other.lanes)


UNKNOWN = Value(None, None, frozenset())


def signed(number, width=32):
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def branch_target(address, text):
    branch = re.fullmatch(r"s_c?branch\w* (\d+)", text)
    return branch and address + 4 + 4 * signed(int(branch[1]), 16)


class State(dict):
    """The values of registers, by name, and of the frame's words, by base and offset."""

    def __missing__(self, key):
        return Value.entry(key) if isinstance(key, str) else UNKNOWN

    def words(self, operand, count=1):
        if isinstance(operand, tuple):
            return [self[name] for name in operand]
        if isinstance(operand, int):
            return [Value.number(operand >> 32 * word) for word in range(count)]
        return [Value.number(0) if operand in ("off", "null") else UNKNOWN] * count

    def first(self, operand):
        return self.words(operand)[0]

    def absorb(self, other):
        """Makes this true of both states, and returns whether it has changed."""
        joined = {
            key: self[key].join(other[key], key)
            for key in self.keys() | other.keys()
            if self[key] != other[key]
        }
        has_changed = any(self[key] != value for key, value in joined.items())
        self.update(joined)
        return has_changed


# The target is a function's address, or None for an indirect call.
Call = namedtuple("Call", "target state")
# The address is a Value. The end is that of the accessed bytes, counted from it.
Access = namedtuple("Access", "address start end")


@dataclass
class Facts:
    """What one function does, without its callees."""

    calls: list = field(default_factory=list)
    # These are the roots of what it computes with, what it stores or compares, and its result.
    used: set = field(default_factory=set)
    exposed: set = field(default_factory=set)
    returned: set = field(default_factory=set)
    # These are the registers that a call of it may change, with its callees' too.
    changed: set = field(default_factory=set)
    # These are the work-item ids that it takes out of v31, with 0 for x.
    axes: set = field(default_factory=set)
    loads: list = field(default_factory=list)
    lds: list = field(default_factory=list)
    scratch: list = field(default_factory=list)
    stack_pointers: set = field(default_factory=set)

    def add(self, other):
        for name, found in vars(self).items():
            (found.extend if isinstance(found, list) else found.update)(getattr(other, name))


class Flow:
    """The functions of one code object, each of which is followed once, when it is asked for."""

    def __init__(self, code, has_scratch_buffer):
        self.code, self.has_scratch_buffer, self.known = code, has_scratch_buffer, {}
        self.functions = {s.address: s for s in code.defined if s.info & 15 == FUNCTION}
        computed = {each.target for each in code.instructions}
        starts = (computed | set(map(code.pointee, code.pointers))) - {None}
        for start in sorted(starts):
            section = code.section_at(start)
            if section and section.name == ".text" and not code.symbol_at(start):
                self.functions[start] = self.private_function(start, section)

    def private_function(self, start, section):
        """From LLVM 22 on it has no symbol. It ends at the first exit that no branch passes."""
        rest = Symbol("unnamed", FUNCTION, 0, None, start, section.address + section.size - start)
        furthest = start
        for address, text, _ in self.code.body(rest):
            furthest = max(furthest, branch_target(address, text) or 0)
            if text.startswith(EXITS) and address >= furthest:
                return rest._replace(size=address + 4 - start)
        return rest

    def facts(self, address):
        if address not in self.known:
            # As for the back end, a call within a cycle may change all that any call may.
            self.known[address] = Facts(changed=set(VOLATILE))
            self.known[address] = Walk(self, self.functions[address]).run()
        return self.known[address]


class Walk:
    def __init__(self, flow, symbol):
        self.flow, self.body, self.facts = flow, flow.code.body(symbol), Facts()
        self.places = {each.address: place for place, each in enumerate(self.body)}
        self.jumps, self.is_between_branches = {}, False
        for place, (address, text, target) in enumerate(self.body):
            if goal := branch_target(address, text):
                self.jumps[place] = self.places.get(goal)
            elif self.places.get(target):
                # A long branch computes its target, and jumps there at once.
                rest = range(place, min(place + 6, len(self.body)))
                far = (at for at in rest if self.body[at].text.startswith("s_setpc"))
                self.jumps[next(far, None)] = self.places[target]
        self.labels = set(self.jumps.values())

    def run(self):
        """Finds the state at each label. A block's facts are those of its last visit."""
        states, pending, blocks = {0: State()}, [0], {}
        while pending:
            start = heappop(pending)
            self.facts = blocks[start] = Facts()
            for label, state in self.block(start, State(states[start])):
                if label not in states:
                    states[label] = State(state)
                elif not states[label].absorb(state):
                    continue
                if label not in pending:
                    heappush(pending, label)
        total = Facts()
        for facts in blocks.values():
            total.add(facts)
        total.changed &= VOLATILE
        return total

    def block(self, start, state):
        """Yields each label that the code from `start` goes on to, with the state there."""
        self.is_between_branches = False
        for place in range(start, len(self.body)):
            _, text, target = self.body[place]
            if place != start and place in self.labels:
                yield place, state
                return
            if self.jumps.get(place) is not None:
                yield self.jumps[place], state
            elif text.startswith(("s_swappc", "s_setpc")):
                self.transfer(operations(text)[0], state)
            else:
                results = [x for each in operations(text) for x in self.step(each, target, state)]
                state.update(results)
                self.facts.changed.update(name for name, _ in results)
                self.facts.stack_pointers.update(x for name, x in results if name == STACK)
            if text.startswith(EXITS):
                return

    def transfer(self, operation, state):
        """Follows a call, a tail call or a return."""
        goal, is_call = state.first(operation.sources[0]), bool(operation.results)
        if is_call or operation.sources[0] != ("s30", "s31"):
            is_direct = goal.base == ADDRESS and goal.offset in self.flow.functions
            self.facts.calls.append(Call(goal.offset if is_direct else None, State(state)))
            callee = self.flow.facts(goal.offset) if is_direct else Facts(changed=set(VOLATILE))
            if not is_direct:
                self.facts.used |= goal.roots
            roots = (state[x] if isinstance(x, str) else Value.address(x) for x in callee.returned)
            result = Value.mix(roots)
            state.update(dict.fromkeys(callee.changed, UNKNOWN))
            state.update(dict.fromkeys(callee.changed & {"v0"}, result))
            self.facts.changed |= callee.changed
        if not is_call:
            self.facts.returned |= state["v0"].roots

    def step(self, operation, target, state):
        """Returns the keys that the operation writes, with their values."""
        name, sources, results = operation.name, operation.sources, registers(operation.results)
        if name.startswith(("s_or_saveexec", "s_xor_b")):
            self.is_between_branches = "saveexec" in name and sources != (-1,)
        if target is not None:
            return [(results[0], Value.address(target))]
        if operation.memory:
            return self.access(operation, results, state)
        if name.startswith("s_getpc"):
            return [(result, UNKNOWN) for result in results]
        if name.startswith("v_writelane"):
            lanes = {each for each in state[results[0]].lanes if each[0] != sources[1]}
            lanes.add((sources[1], state.first(sources[0])))
            return [(results[0], UNKNOWN._replace(lanes=frozenset(lanes)))]
        if name.startswith("v_readlane") and results:
            return [(results[0], dict(state.first(sources[0]).lanes).get(sources[1], UNKNOWN))]
        if name == "s_movk_i32" or name.startswith("s_addk"):
            is_number = isinstance(sources[-1], int)
            sources = (*sources[:-1], signed(sources[-1], 16)) if is_number else sources
        if COPY.match(name) and results:
            words = state.words(sources[0], len(results))
            if results[0][0] == "v" and registers(sources)[:1] and sources[0][0][0] == "s":
                # Between `then` and `else`, a copy may be of a value that no lane has defined.
                if self.is_between_branches and words[0] == Value.entry(sources[0][0]):
                    words = [UNKNOWN] * len(words)
                self.facts.used |= Value.mix(words).roots
            return list(zip(results, words, strict=False))
        return self.compute(name, sources, results, state)

    def compute(self, name, sources, results, state):
        # An id has 32 bits. As the upper half of a pair, its register is only undefined.
        sources = [x[:1] if x in PAIRS_WITH_IDS else x for x in sources]
        mixed = Value.mix([state[each] for each in registers(sources)])
        if ADD.match(name) and results:
            left, right = (state.first(each) for each in sources[:2])
            if left.base == NUMBER and "add" in name:
                left, right = right, left
            if right.base == NUMBER and left.base not in (None, ADDRESS):
                # The stack pointer is moved, and a frame's words are named, without any use of it.
                self.facts.used |= mixed.roots - {STACK}
                offset = left.offset + (right.offset if "add" in name else -right.offset)
                high = [(result, mixed) for result in results[1:]]
                return [(results[0], left._replace(offset=offset)), *high]
        # A mask of lanes often starts undefined, so reading one says nothing of an input.
        if LOGIC.match(name) and (
            "64" in name or "saveexec" in name or {"exec_lo", "vcc_lo"} & set(sources)
        ):
            return [(result, UNKNOWN) for result in results]
        self.facts.used |= mixed.roots
        if "v31" in mixed.roots and any(state.first(each).base == "v31" for each in sources):
            shift = sources[1] if "bfe" in name else sources[0] if "lshr" in name else 0
            self.facts.axes.add({10: 1, 20: 2}.get(shift, 0))
        if COMPARE.match(name):
            # Comparing with a number, or with an address of the same thing, tells no copies apart.
            left, right = (state.first(each) for each in sources[:2])
            if NUMBER not in (left.base, right.base) and not left.roots & right.roots:
                self.facts.exposed |= left.roots | right.roots
            mixed = UNKNOWN
        if name.startswith("v_cndmask"):
            mixed = Value.mix([state[each] for each in registers(sources[:2])])
        # A second result is a carry.
        return [(x, mixed if x[0] == results[0][0] else UNKNOWN) for x in results]

    def access(self, operation, results, state):
        address, data = self.split(operation, state)
        self.facts.used |= Value.mix(address).roots - {STACK}
        place, width = add_up(address), operation.width()
        access = Access(place, operation.offset, operation.offset + width)
        loaded = [UNKNOWN] * len(results)
        if self.is_scratch(operation, state):
            self.facts.scratch.append(access)
            if place.base is not None:
                slots = [(place[:2], access.start + at) for at in range(0, width, 4)]
                if width >= 4 and results:
                    return list(zip(results, (state[slot] for slot in slots), strict=False))
                if width >= 4 and len(data) == len(slots):
                    return list(zip(slots, data, strict=True))
        elif operation.memory == "ds" and not re.search("permute|swizzle|nop", operation.name):
            self.facts.lds.append(access)
        elif operation.memory in ("s", "global") and results and not data:
            self.facts.loads.append(access)
            code, slot = self.flow.code, place.base == ADDRESS and place.offset + access.start
            is_linked = slot in code.pointers and code.section_at(slot).name == ".got"
            if is_linked and code.pointee(slot):
                loaded[0] = Value.address(code.pointee(slot))
        self.facts.used |= Value.mix(data).roots
        self.facts.exposed |= Value.mix(data).roots
        return list(zip(results, loaded, strict=True))

    def is_scratch(self, operation, state):
        if operation.memory == "buffer" and self.flow.has_scratch_buffer and operation.sources[1:]:
            return "s0" in state.first(operation.sources[-2]).roots
        return operation.memory == "scratch"

    @staticmethod
    def split(operation, state):
        """Returns the values that add up to an access's address, and the words that it stores."""
        sources = list(operation.sources)
        is_store = not re.search("load|read", operation.name) and len(sources) > 1
        if operation.memory.endswith("buffer") and len(sources) >= 3:
            data = state.words(sources[0]) if len(sources) > 3 else []
            return [state.first(sources[-3]), state.first(sources[-1])], data
        stored = []
        if operation.memory == "ds":
            sources, stored = sources[:1], sources[1:]
        elif is_store:
            stored = [sources.pop(1)]
        return list(map(state.first, sources)), [state[name] for name in registers(stored)]


def add_up(values):
    others = [value for value in values if value.base != NUMBER] or [Value.number(0)]
    if len(others) > 1 or others[0].base is None:
        return Value.mix(others)
    numbers = sum(value.offset for value in values if value.base == NUMBER)
    return others[0]._replace(offset=others[0].offset + numbers)
