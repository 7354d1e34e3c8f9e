"""Check kerf's sycl-post-link against Intel's, through the real compiler driver.

A PROGRAM is a .cpp file, or a folder whose .cpp files link together (main.cpp has the header).
Its first line is `// flags: ...`. The second may be `// run: no`, or `// skip: MODE` for a split
mode in which it cannot run at all.

It is linked in every split mode, unless its flags name one. Both tools get the driver's own
arguments. Their images must have the same entry points and properties (the order of images and
keys, and specialization ids, are free), and the program built from kerf's images must exit 0.
So must the program that `kerf icpx` links from balanced images, cut as finely as they may be.
"""

import argparse
import os
import string
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lib.checking import Mismatch, run
from lib.sycl_programs import SPLIT_FLAG, compile_objects, link_with_both, read_header

MODES = ("auto", "per_kernel", "per_source", "off")
ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
PADDING = 0xFFFFFFFF


def decode(value):
    """The data bytes of a type-2 property value."""
    digits = value.removeprefix("2|")
    number = sum(ALPHABET.index(digit) << 6 * index for index, digit in enumerate(digits))
    return number.to_bytes(len(digits) * 6 // 8 + 1, "little")[8 : len(digits) * 6 // 8]


def describe_constants(layouts, defaults):
    """Each specialization constant's scalars and defaults, whatever ids and order it was given."""
    blob, start = decode(defaults.get("all", "")), 0
    for name, value in layouts.items():
        triples = list(struct.iter_unpack("<III", decode(value)))
        scalars = [
            (at, blob[start + at : start + at + size].hex())
            for id_, at, size in triples
            if id_ != PADDING
        ]
        start += max(at + size for _, at, size in triples)
        yield f"specialization constant {name} {scalars}"


def read_properties(path):
    """One string for each property, in a form that is free of the order of keys."""
    sets = {}
    for line in filter(None, Path(path).read_text().splitlines()):
        if line.startswith("["):
            current = sets.setdefault(line.strip("[]").removeprefix("SYCL/"), {})
        else:
            key, _, current[key] = line.partition("=")
    virtual = sets.get("virtual functions", {})
    if used := virtual.get("uses-virtual-functions-set"):
        virtual["uses-virtual-functions-set"] = sorted(decode(used).split(b","))
    layouts = sets.pop("specialization constants", {})
    defaults = sets.pop("specialization constants default values", {})
    plain = {
        f"[{name}] {key}={value}" for name, keys in sets.items() for key, value in keys.items()
    }
    return plain | set(describe_constants(layouts, defaults))


def read_images(table):
    """The table's header, and how often each set of facts describes an image."""
    header, *rows = Path(table).read_text().splitlines()
    images = Counter()
    for row in rows:
        cells = dict(zip(header.strip("[]").split("|"), row.split("|"), strict=True))
        facts = {"esimd file name"} if "_esimd" in Path(cells["Code"]).name else set()
        if "Symbols" in cells:
            facts |= {f"symbol {name}" for name in Path(cells["Symbols"]).read_text().split()}
        if "Properties" in cells:
            facts |= read_properties(cells["Properties"])
        images[frozenset(facts)] += 1
    return header, images


def difference(expected_table, actual_table):
    expected_header, expected = read_images(expected_table)
    actual_header, actual = read_images(actual_table)
    if expected_header != actual_header:
        return f"table header {actual_header}, expected {expected_header}"
    missing, extra = list(expected - actual), list(actual - expected)
    if missing and extra:
        nearest = min(extra, key=lambda image: len(image ^ missing[0]))
        lacks, adds = sorted(missing[0] - nearest), sorted(nearest - missing[0])
        return f"an image lacks {lacks[:3]}, adds {adds[:3]}"
    if missing or extra:
        return f"{actual.total()} images, expected {expected.total()}"
    return None


def act_as_tool(arguments):
    """Called by the driver: run both tools, fail the link if they disagree."""
    scratch = Path(tempfile.mkdtemp(dir=os.environ["CHECK_CALLS"]))
    redirected, tables = list(arguments), []
    for index, word in enumerate(arguments):
        if index and arguments[index - 1] == "-o":
            target, comma, table = word.rpartition(",")
            expected = scratch / f"expected{index}.table"
            redirected[index] = f"{target}{comma}{expected}"
            tables.append((expected, table))
    if not tables:
        sys.exit("MISMATCH: the driver asked for no table")
    subprocess.run([os.environ["CHECK_REFERENCE"], *redirected], check=True)
    status = subprocess.run([os.environ["CHECK_CANDIDATE"], *arguments]).returncode
    if status:
        sys.exit(f"MISMATCH: kerf exited with {status}")
    for expected, actual in tables:
        if problem := difference(expected, actual):
            sys.exit(f"MISMATCH: {problem}")


def check(tools, program, cache):
    """Print a line for each split mode, and tell whether all passed."""
    flags, note = read_header(program)
    objects = compile_objects(program, flags, cache)
    pinned = [flag.removeprefix(SPLIT_FLAG) for flag in flags if flag.startswith(SPLIT_FLAG)]
    passed = True
    for mode in pinned or [mode for mode in MODES if note != f"// skip: {mode}"]:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                binary = link_with_both(tools, [*flags, SPLIT_FLAG + mode, *objects], Path(scratch))
                if note != "// run: no":
                    run(binary)
                print(f"{mode}: passed")
            except Mismatch as problem:
                print(f"{mode}: FAILED: {problem}")
                passed = False
    if not pinned and note not in ("// run: no", "// skip: auto"):
        run_balanced([*flags, *objects])
    return passed


def run_balanced(arguments):
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "program")
        settings = {"KERF_SYCL_IMAGES": "balanced", "KERF_BUCKET_SIZE": "1"}
        command = ["kerf", "icpx", "-fsycl", *arguments, "-o", binary]
        said = run(*command, variables=settings, stderr=subprocess.STDOUT)
        if "kerf: note" in said:
            raise Mismatch(f"kerf did not serve the link: {said}")
        run(binary)
        print("balanced: passed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="holds kerf's sycl-post-link")
    parser.add_argument("--cache", type=Path, required=True, help="where object files are kept")
    parser.add_argument("program", type=Path, metavar="PROGRAM")
    arguments = parser.parse_args()
    if not check(arguments.tools, arguments.program.absolute(), arguments.cache):
        sys.exit(1)


if __name__ == "__main__":
    try:
        if sys.argv[1:2] == ["--as-tool"]:
            act_as_tool(sys.argv[2:])
        else:
            main()
    except Mismatch as problem:
        sys.exit(str(problem))
