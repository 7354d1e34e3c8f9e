"""Checks that no mutable variable exists twice. Only constants and LDS may repeat.

A copy need not keep its name, and a program may have two statics of one name. So variables are
counted by their name without suffixes, and the count is held against the unsplit program's.
"""

import re
from collections import Counter

from lib.checking import Mismatch, run
from lib.code_objects import OBJECT, ElfFile

SUFFIX = re.compile(r"(?:\.kerf\.|_kerf_)[0-9a-f]+|\.copy(?![^.])|(?:\.|_\$_)\d+(?![^._])")
UNNAMED = re.compile(r"\d+|(?:__|__llvmsplit_)?unnamed(?:_\d+)?")
VARIABLE = re.compile(r'^@("[^"]*"|[-\w$.]+) *= *([^@%"\[{<\n]*?)\b(global|constant) ', re.M)
NOT_STORAGE = {"external", "extern_weak", "available_externally", "appending", "addrspace(3)"}


def stem(name):
    name = SUFFIX.sub("", name.removeprefix(".L"))
    return "unnamed" if UNNAMED.fullmatch(name) else name


def mutable_in_ir(modules):
    """How many mutable variables of each stem the modules have, once they are linked."""
    found = set()
    for module in modules:
        text = module.read_text() if module.suffix == ".ll" else run("llvm-dis", module, "-o", "-")
        for name, words, kind in VARIABLE.findall(text):
            words = set(words.split())
            if words & NOT_STORAGE or (
                kind == "constant" and "externally_initialized" not in words
            ):
                continue
            owner = module if words & {"internal", "private"} else None
            found.add((name.strip('"'), owner))
    return Counter(stem(name) for name, _ in found)


def mutable_in_binary(path, known):
    """Likewise for a linked file. `known` has the stems that are mutable in the IR.

    The host writes to some variables in read-only sections, and the back end adds some of its own.
    """
    binary = ElfFile(path)
    # Constants without a name have that stem too.
    named = set(known) - {"unnamed"}
    found = {
        (stem(symbol.name), symbol.section, symbol.address)
        for symbol in binary.defined
        if symbol.info & 15 == OBJECT or binary.is_cubin
        if binary.sections[symbol.section].is_mutable() or stem(symbol.name) in named
    }
    return Counter(name for name, *_ in found)


def demand_no_copies(actual, expected):
    # An optimizer may have removed from the reference a variable that kerf's result keeps.
    repeated = [
        f"{name} ({count}, expected {max(1, expected[name])})"
        for name, count in sorted(actual.items())
        if count > max(1, expected[name])
    ]
    if repeated:
        raise Mismatch(f"mutable variables are repeated: {', '.join(repeated[:4])}")


def compare_variables_in_parts(module, parts):
    """The IR also shows the private variables, which may leave no symbol."""
    demand_no_copies(mutable_in_ir(parts), mutable_in_ir([module]))


def compare_variables(expected, actual, modules):
    known = mutable_in_ir(modules)
    demand_no_copies(mutable_in_binary(actual, known), mutable_in_binary(expected, known) | known)
