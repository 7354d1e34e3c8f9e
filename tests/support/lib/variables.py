"""Counts the variables of modules and linked files, and checks that no mutable one exists twice.

A copy need not keep its name, and a program may have two statics of one name. So variables are
counted by their name without suffixes, and the count is held against the unsplit program's.
"""

import re
from collections import Counter
from functools import lru_cache

from lib.checking import Mismatch, run
from lib.code_objects import OBJECT, ElfFile

SUFFIX = re.compile(r"(?:\.kerf\.|_kerf_)[0-9a-f]+|\.copy(?![^.])|(?:\.|_\$_)\d+(?![^._])")
UNNAMED = re.compile(r"\d+|(?:__|__llvmsplit_)?unnamed(?:_\d+)?")
VARIABLE = re.compile(r'^@("[^"]*"|[-\w$.]+) *= *([^@%"\[{<\n]*?)\b(global|constant) (.*)', re.M)
NOT_STORAGE = {"external", "extern_weak", "available_externally", "appending", "addrspace(3)"}


def stem(name):
    name = SUFFIX.sub("", name.removeprefix(".L"))
    return "unnamed" if UNNAMED.fullmatch(name) else name


@lru_cache(maxsize=64)
def parse_variables(module, _time_of_writing):
    text = module.read_text() if module.suffix == ".ll" else run("llvm-dis", module, "-o", "-")
    return VARIABLE.findall(text)


def variables_in_ir(modules):
    """The stem, mutability and definition of each variable that the modules have once linked."""
    found = {}
    for module in modules:
        for name, words, kind, rest in parse_variables(module, module.stat().st_mtime_ns):
            if not (words := set(words.split())) & NOT_STORAGE:
                owner = module if words & {"internal", "private"} else None
                is_mutable = kind == "global" or "externally_initialized" in words
                found[name, owner] = stem(name.strip('"')), is_mutable, rest
    return found.values()


def mutable_in_ir(modules):
    """How many mutable variables of each stem the modules have."""
    return Counter(name for name, is_mutable, _ in variables_in_ir(modules) if is_mutable)


def constants_in_ir(modules):
    """How many constants there are of each stem, and how many strings with each contents."""
    found = Counter()
    for name, is_mutable, definition in variables_in_ir(modules):
        if string := re.match(r'\[\d+ x i8\] c"([^"]*)"', definition):
            escaped = re.sub(
                r"\\(\\|..)", lambda x: x[0] if x[1] == "\\" else rf"\x{x[1]}", string[1]
            )
            name = escaped.encode().decode("unicode_escape").encode("latin-1")
        found[name] += not is_mutable
    return found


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
