#!/usr/bin/env python3
"""Check an AMDGPU code object against the one that the toolchain makes alone.

usage: check_code.py EXPECTED ACTUAL [--exact]

Either file may also be a host object, a program or a bundle with code objects in it. lib/checker.py
says what is checked. With --exact, nothing may differ but where things lie.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from lib.checker import check_code, summarize
from lib.checking import Mismatch, demand, expect
from lib.code_objects import embedded_code_objects


def check(expected, actual, exact, scratch):
    wanted, found = (embedded_code_objects(path.read_bytes()) for path in (expected, actual))
    expect(wanted, f"{expected} has no code object")
    demand("code objects", len(found), len(wanted))
    for theirs, ours in zip(wanted, found, strict=True):
        (scratch / "expected").write_bytes(theirs)
        (scratch / "actual").write_bytes(ours)
        print(summarize(check_code(scratch / "expected", scratch / "actual", exact=exact)))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("expected", type=Path)
    parser.add_argument("actual", type=Path)
    parser.add_argument("--exact", action="store_true")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check(scratch=Path(scratch), **vars(parser.parse_args()))
        except Mismatch as problem:
            sys.exit(f"FAIL: {problem}")


if __name__ == "__main__":
    main()
