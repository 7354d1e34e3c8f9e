"""Takes apart an AMDGPU instruction of gfx9 to gfx12, as llvm-objdump prints it."""

import re
from dataclasses import dataclass
from functools import cache

REGISTER = re.compile(r"(?<![\w.])([sva])(?:(\d+)|\[(\d+):(\d+)\])(?!\w)")
NUMBER = re.compile(r"-?(?:0x[0-9a-f]+|\d+)")
MEMORY = re.compile(
    r"(global|flat|scratch|t?buffer|ds|image|s(?=_(?:buffer_)?(?:load|store|atom)))_"
)
NO_RESULT = re.compile(r"s_(cmp|bitcmp|c?branch|set|wait|sleep|barrier|sendmsg$|prefetch)|v_cmpx")
MEMORY_RESULT = re.compile(r"load|read|rtn|permute|swizzle|append|consume|sample|gather")
ATOMIC_RESULT = re.compile(r"\b(glc|sc0|th:TH_ATOMIC_\w*RE?T\w*)\b")
TWO_RESULTS = re.compile(r"v_((add|sub)\w*_co_|div_scale|mad_(co_)?[ui]64|swap)")
KEEPS_RESULT = re.compile(r"s_(addk|mulk|cmov|bitset)|.*(mac_|_d16|dot\dc)")
FLOAT = re.compile(r"[vs]_(?:dual_)?(pk_)?(?!cmp|cvt|min|max|med)([a-z_]+?)_(f16|f32|f64)(?:_|$)")
# The back end chooses among these spellings by where the operands are.
SPELLINGS = {"sub": "add", "subrev": "add"}
SPELLINGS |= dict.fromkeys(["fmac", "fmaak", "fmamk"], "fma")
SPELLINGS |= dict.fromkeys(["mac", "madak", "madmk"], "mad")


@dataclass(frozen=True)
class Operation:
    """An operand is a tuple of registers' names, a number, or other text such as `vcc`."""

    name: str
    results: tuple
    sources: tuple
    # This is the kind of memory that it accesses, as the first word of its name says.
    memory: str | None
    offset: int

    def width(self):
        """How many bytes it accesses."""
        if found := re.search(r"_[biuf](\d+)", self.name):
            return int(found[1]) // 8
        if found := re.search(r"dword(?:x(\d+))?", self.name):
            return 4 * int(found[1] or 1)
        return 1 if "byte" in self.name else 2

    def arithmetic(self):
        """The floating-point operations that it does, whose choice decides how results round."""
        if not (found := FLOAT.match(self.name)):
            return []
        return [f"{SPELLINGS.get(found[2], found[2])}_{found[3]}"] * (2 if found[1] else 1)


def operand(text):
    if found := REGISTER.search(text):
        first, last = int(found[2] or found[3]), int(found[2] or found[4])
        return tuple(f"{found[1]}{number}" for number in range(first, last + 1))
    word = text.split()[0]
    return int(word, 0) if NUMBER.fullmatch(word) else word


def operation(text):
    name, _, rest = text.partition(" ")
    operands = tuple(operand(each) for each in rest.split(",") if each.strip())
    if memory := MEMORY.match(name):
        count = bool(
            MEMORY_RESULT.search(name) or ("atomic" in name and ATOMIC_RESULT.search(rest))
        )
    elif NO_RESULT.match(name):
        count = name.startswith("v_cmpx") and len(operands) == 3
    else:
        count = 2 if TWO_RESULTS.match(name) else 1
    results, sources = operands[:count], operands[count:]
    if KEEPS_RESULT.match(name) and not memory:
        sources = results + sources
    offsets = [int(each, 0) for each in re.findall(r"offset[01]?:(\S+)", rest)]
    found = Operation(name, results, sources, memory and memory[1], max(offsets, default=0))
    if re.match(r"ds_[a-z]+(2|_2addr)", name):
        # These count their two offsets in elements.
        stride = found.width() * (64 if re.search(r"st(ride)?64", name) else 1)
        return Operation(name, results, sources, "ds", found.offset * stride)
    return found


@cache
def operations(text):
    """A dual instruction has two, which both read before either writes."""
    return tuple(operation(half.strip()) for half in text.split("::"))


def registers(operands):
    return [name for each in operands if isinstance(each, tuple) for name in each]
