"""Check that kerf serves a HIP build, that a second build hits, and that the code is lld's.

usage: hip-link.py TOOLS CLANG ARGUMENT...
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

from lib.checker import check_code
from lib.checking import demand
from lib.code_objects import embedded_code_objects


def build(command, name, **variables):
    """Returns the code object in what the command writes."""
    subprocess.run([*command, "-o", "built"], env=os.environ | variables, check=True)
    (code,) = embedded_code_objects(Path("built").read_bytes())
    Path(name).write_bytes(code)
    return name


def main(tools, *command):
    expected = build([*command, "-flto-partitions=1"], "expected")
    shutil.rmtree("cache", ignore_errors=True)
    stats = Path("stats.json")
    for outcome in ("miss", "hit"):
        stats.unlink(missing_ok=True)
        actual = build(
            command, outcome, COMPILER_PATH=tools, KERF_CACHE_DIR="cache", KERF_STATS=stats
        )
        demand("cache", json.loads(stats.read_text())["cache"], outcome)
        check_code(expected, actual, exact=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
