#!/usr/bin/env python3
"""Check that optimizing by parts gives the program that lld's whole-module optimizer gives.

usage: parts_check.py TOOLS INPUT... [--flag=LLD-FLAG]... [--growth RATIO] [--exact] [--groups N]

An input is bitcode, text, or a folder or an archive of bitcode. The drop-in in TOOLS links them,
and so does ld.lld. The result must pass lib/checker.py. With --exact all of a kernel's figures
must be the same, but for an indirect call's registers.

There must be two groups at least. A text module's `; Groups: N` line, or --groups, demands exactly
that many instead.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from lib.checking import Mismatch
from lib.comparisons import check_parts


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tools")
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--flag", action="append", default=[], dest="flags")
    parser.add_argument("--growth", type=float)
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--groups", type=int)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            print(check_parts(scratch=Path(scratch), **vars(parser.parse_args())))
        except Mismatch as problem:
            sys.exit(f"FAIL: {problem}")


if __name__ == "__main__":
    main()
