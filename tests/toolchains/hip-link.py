"""Check that kerf serves a HIP build, that a second build hits, and that the code is lld's.

usage: hip-link.py TOOLS CLANG ARGUMENT...
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

from lib.checker import check_code
from lib.links import build_code_object, build_twice


def main(tools, *command):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        expected = build_code_object([*command, "-flto-partitions=1"], folder / "expected")
        actual, _ = build_twice(tools, command, folder)
        check_code(expected, actual, exact=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
